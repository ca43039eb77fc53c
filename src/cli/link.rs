//! `--link`, and the search for libdevice.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use veriptx::ir::Module;
use veriptx::ir::text::{self, DecodeError};
use veriptx::link::{self, Reflection};
use veriptx::ptx::Arch;

use super::Diagnostic;
use super::files::{self, Input};

/// The versions of LLVM whose text is read, the best first.
const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 14..=22;
const HOW_TO_GET_LIBDEVICE: &str = "install a CUDA toolkit and set CUDA_HOME, or run `pip install nvidia-cuda-nvcc-cu12`, \
                                    or give --link libdevice.10.bc";

#[derive(clap::Args)]
pub struct LinkArguments {
    /// LLVM IR or bitcode to take the functions and variables from that the input uses and only declares
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
    /// Do not look for libdevice, and leave calls of __nv_* as they are
    #[arg(long)]
    no_libdevice: bool,
}

impl LinkArguments {
    /// IR that is to be written as IR is left alone, unless `--link` is given.
    pub fn link(&self, module: &mut Module, arch: Arch, is_for_ptx: bool) -> Result<(), Diagnostic> {
        if self.link.is_empty() && !is_for_ptx {
            return Ok(());
        }
        let reflection = Reflection::new(module, arch);
        reflection.resolve(module);
        link_files(module, &self.link, &reflection)?;
        let Some(first) = link::libdevice_calls(module).first().map(ToString::to_string) else {
            return Ok(());
        };
        if is_for_ptx && !self.no_libdevice {
            let warn = |why: &str| {
                Diagnostic::warning(format!("@{first} and its kin stay `.extern`, since libdevice {why}"))
            };
            match link::find_libdevice().map(|path| link_files(module, &[path], &reflection)) {
                Some(Ok(())) => {}
                Some(Err(error)) => warn("cannot be linked").with_note(error.message().into()).print(),
                None => warn("was not found").with_note(HOW_TO_GET_LIBDEVICE.into()).print(),
            }
        }
        Ok(())
    }
}

fn link_files(module: &mut Module, paths: &[PathBuf], reflection: &Reflection) -> Result<(), Diagnostic> {
    if paths.is_empty() {
        return Ok(());
    }
    let mut libraries = paths.iter().map(|path| read(path)?.parse_ir()).collect::<Result<Vec<_>, _>>()?;
    libraries.iter_mut().for_each(|library| reflection.resolve(library));
    link::link(module, &libraries).map_err(|error| {
        Diagnostic::error(format!("cannot link {}: {error}", paths[error.library].display()))
    })
}

fn read(path: &Path) -> Result<Input, Diagnostic> {
    let is_bitcode = path.is_file()
        && std::fs::read(path).is_ok_and(|bytes| text::decode(bytes) == Err(DecodeError::Bitcode));
    match () {
        () if files::is_stdio(path) => Err(Diagnostic::error("--link takes a file, not standard input")),
        () if is_bitcode => {
            Ok(Input { name: format!("{} (as text)", path.display()), text: disassemble(path)? })
        }
        () => Input::read(path),
    }
}

fn disassemble(path: &Path) -> Result<String, Diagnostic> {
    let fail =
        |why: String| Diagnostic::error(format!("cannot read the bitcode in {}: {why}", path.display()));
    let mut complaint = None;
    // An older LLVM refuses newer bitcode, so each is given its turn.
    for program in LLVM_VERSIONS.rev().map(|version| format!("llvm-dis-{version}")).chain(["llvm-dis".into()])
    {
        let file = std::fs::File::open(path).map_err(|error| fail(error.to_string()))?;
        let why = match Command::new(&program).args(["-o", "-"]).stdin(Stdio::from(file)).output() {
            Ok(done) if done.status.success() => {
                return text::decode(done.stdout).map_err(|it| fail(it.to_string()));
            }
            Ok(done) => {
                String::from_utf8_lossy(&done.stderr).lines().next().unwrap_or("it failed").to_owned()
            }
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => format!("{program}: {error}"),
        };
        complaint.get_or_insert(why);
    }
    Err(fail(
        complaint.unwrap_or_else(|| "llvm-dis is not on PATH. Install LLVM, or give the file as .ll".into()),
    ))
}
