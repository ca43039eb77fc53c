//! Reading input and replacing output. `-` is standard input or output.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use veriptx::ir::text::{DecodeError, ParseError};
use veriptx::ir::{self, Module};
use veriptx::launch::{self, LaunchFile};

use super::Diagnostic;

pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The text of an input file, kept for pointing into.
pub struct Input {
    pub name: String,
    pub text: String,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = if is_stdio(path) { "<stdin>".to_owned() } else { path.display().to_string() };
        let mut bytes = Vec::new();
        let read = match is_stdio(path) {
            true => io::stdin().read_to_end(&mut bytes),
            false => fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
        };
        read.map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
        let text = ir::text::decode(bytes).map_err(|error| match &error {
            DecodeError::NotUtf8 { read, .. } => {
                Diagnostic::error(&error).at(&name, read, read.len() - 1..read.len())
            }
            _ => Diagnostic::error(format!("{name} is {error}")),
        })?;
        Ok(Self { name, text })
    }

    /// PTX is told by its first directive, or by the file's name.
    pub fn is_ptx(&self) -> bool {
        let is_comment = |line: &&str| line.is_empty() || line.starts_with("//");
        self.text
            .lines()
            .map(str::trim)
            .find(|line| !is_comment(line))
            .is_some_and(|line| line.starts_with(".version"))
            || self.name.ends_with(".ptx")
            || (self.text.trim_start().starts_with("/*") && self.text.contains(".version"))
    }

    fn parse(&self, read: fn(&str) -> Result<Module, ParseError>) -> Result<Module, Diagnostic> {
        read(&self.text).map_err(|error| self.explain(error))
    }

    pub fn explain(&self, error: ParseError) -> Diagnostic {
        Diagnostic::error(error.message).at(&self.name, &self.text, error.span)
    }

    pub fn parse_ir(&self) -> Result<Module, Diagnostic> {
        if self.is_ptx() {
            return Err(Diagnostic::error(format!("{} is PTX, and LLVM IR is needed here", self.name)));
        }
        self.parse(ir::text::parse)
    }

    pub fn parse_ir_or_ptx(&self) -> Result<Module, Diagnostic> {
        self.parse(if self.is_ptx() { ir::ptx::parse } else { ir::text::parse })
    }

    pub fn parse_launch(&self) -> Result<LaunchFile, Diagnostic> {
        LaunchFile::parse(&self.text).map_err(|error| match error {
            launch::Error::Syntax { message, line } => self.locate(Diagnostic::error(message), Some(line)),
            error => Diagnostic::error(format!("{}: {error}", self.name)),
        })
    }

    /// Makes `diagnostic` point at a line of this input.
    pub fn locate(&self, diagnostic: Diagnostic, line: Option<u32>) -> Diagnostic {
        diagnostic.at_line(&self.name, &self.text, line)
    }
}

/// Replaces a file in one step, so that a run that fails or is killed leaves the old one.
pub fn write(path: &Path, contents: &str) -> Result<(), Diagnostic> {
    let written = if is_stdio(path) { write_stdout(contents) } else { replace(path, contents) };
    written.map_err(|error| Diagnostic::error(format!("cannot write {}: {error}", path.display())))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<(), Diagnostic> {
    write(path, &(serde_json::to_string_pretty(value).map_err(Diagnostic::error)? + "\n"))
}

fn write_stdout(contents: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(contents.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn replace(path: &Path, contents: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, contents);
    }
    // A link stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Unlike `NamedTempFile::new_in`, this gives the permissions of any other new file.
    let mut file =
        tempfile::Builder::new().prefix(".veriptx").make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents.as_bytes())?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
