//! CUDA C++ as an input, which clang turns into IR.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use veriptx::audit;
use veriptx::internal::{cuda, llvm};
use veriptx::pipeline::Level;
use veriptx::ptx::Arch;

use super::diagnostic::tell;
use super::input::Input;
use super::{Diagnostic, clang_ir, files};

pub const HEADING: &str = "CUDA C++";

pub fn is_source(path: &Path) -> bool {
    ["cu", "cuh"].iter().any(|it| files::has_extension(path, it))
}

pub fn find_clang() -> Result<PathBuf, Diagnostic> {
    llvm::find("clang++").ok_or_else(|| Diagnostic::error(audit::Error::Missing("clang++")))
}

pub fn cannot_run(program: &Path, why: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot run {}: {why}", program.display()))
}

#[derive(clap::Args)]
pub struct ClangArguments {
    /// A folder to look for headers in
    #[arg(short = 'I', help_heading = HEADING, value_name = "DIR")]
    include: Vec<OsString>,
    /// A macro to define
    #[arg(short = 'D', help_heading = HEADING, value_name = "NAME[=VALUE]")]
    define: Vec<OsString>,
    /// The clang++ to run [default: the newest in the first folder of PATH that has one]
    #[arg(long, help_heading = HEADING, value_name = "PROGRAM")]
    clang: Option<PathBuf>,
    /// More arguments for clang++, such as -std=c++20
    #[arg(last = true, help_heading = HEADING, value_name = "CLANG ARGUMENTS")]
    clang_arguments: Vec<OsString>,
}

impl ClangArguments {
    fn words(&self) -> impl Iterator<Item = OsString> {
        let includes = self.include.iter().flat_map(|it| ["-I".into(), it.clone()]);
        let defines = self.define.iter().flat_map(|it| ["-D".into(), it.clone()]);
        includes.chain(defines).chain(self.clang_arguments.iter().cloned())
    }

    /// Refuses arguments that would have no effect on any of `inputs`.
    pub fn check_use<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Diagnostic> {
        match self.words().next().is_none() || inputs.into_iter().any(|it| is_source(it)) {
            true => Ok(()),
            false => Err(Diagnostic::error(
                "-I, -D and what follows `--` are for clang++, which runs only on a .cu file",
            )),
        }
    }

    pub fn reader(&self, level: Level, arch: Option<Arch>) -> Reader<'_> {
        Reader { clang: self.clang.as_deref(), arguments: self.words().collect(), level, arch }
    }
}

/// Reads an input of any kind.
pub struct Reader<'a> {
    clang: Option<&'a Path>,
    arguments: Vec<OsString>,
    level: Level,
    arch: Option<Arch>,
}

impl Reader<'_> {
    /// Has the IR say which line of the source each instruction is from.
    pub fn with_lines(mut self) -> Self {
        // Without the second, a path loses the part that it shares with the working directory.
        let flags = ["-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names"];
        self.arguments.splice(..0, flags.map(OsString::from));
        self
    }

    pub fn read(&self, path: &Path) -> Result<Input, Diagnostic> {
        if !is_source(path) {
            return Input::read(path);
        }
        let name = path.display();
        path.metadata().map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
        let clang = self.clang.map_or_else(find_clang, |it| Ok(it.into()))?;
        let arch = self.arch.unwrap_or_default();
        let done = cuda::front_end(&clang, path, self.level, arch, &self.arguments).output();
        let done = done.map_err(|error| cannot_run(&clang, error))?;
        let said = String::from_utf8_lossy(&done.stderr);
        if !said.is_empty() {
            tell(said.trim_end());
        }
        if !done.status.success() {
            let why =
                if cuda::lacks_toolkit(&said) { format!(": {}", cuda::NO_TOOLKIT) } else { String::new() };
            return Err(Diagnostic::error(format!("{} cannot compile {name}{why}", clang.display())));
        }
        let ir = String::from_utf8_lossy(&done.stdout);
        let text = clang_ir::prepare(&ir);
        Ok(Input { name: format!("{name} (as IR)"), text })
    }
}
