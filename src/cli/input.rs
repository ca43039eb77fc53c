//! Reading input, and saying what is wrong with it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use veriptx::ir::text::ParseError;
use veriptx::ir::{self, Module};
use veriptx::launch::{self, LaunchFile};
use veriptx::report::html::Pane;
use veriptx_syntax::text::is_bitcode;

use super::files::is_stdio;
use super::{Diagnostic, advice, bitcode};

const MAX_BYTES: u64 = 1 << 30;

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (mut bytes, too_large) = (Vec::new(), || io::Error::other("it is larger than 1 GiB"));
    let source: Box<dyn Read> = match is_stdio(path) {
        true => Box::new(io::stdin()),
        false if path.metadata()?.len() > MAX_BYTES => return Err(too_large()),
        false => Box::new(File::open(path)?),
    };
    let mut source = source.take(MAX_BYTES);
    source.read_to_end(&mut bytes)?;
    if source.limit() == 0 && source.into_inner().read(&mut [0])? > 0 { Err(too_large()) } else { Ok(bytes) }
}

/// The text of an input file, kept for pointing into.
pub struct Input {
    pub name: String,
    pub text: String,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut name = if is_stdio(path) { "<stdin>".to_owned() } else { path.display().to_string() };
        let mut bytes =
            read_bytes(path).map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
        if is_bitcode(&bytes) {
            bytes = bitcode::disassemble(&bytes)
                .map_err(|error| Diagnostic::error(format!("cannot read the bitcode in {name}: {error}")))?;
            name += " (as text)";
        }
        if let Some(advice) = advice::on_binary(&bytes) {
            return Err(Diagnostic::error(format!("{name} is {advice}")));
        }
        let text =
            ir::text::decode(bytes).map_err(|error| Diagnostic::error(format!("{name} is {error}")))?;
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
        let diagnostic = Diagnostic::error(error.message).at(&self.name, &self.text, error.span);
        advice::on_text(&self.name, &self.text)
            .into_iter()
            .fold(diagnostic, |it, advice| it.with_note(advice.into()))
    }

    pub fn parse_ir(&self) -> Result<Module, Diagnostic> {
        if self.is_ptx() {
            let error = Diagnostic::error(format!("{} is PTX, and LLVM IR is needed here", self.name));
            return Err(error.with_note(advice::ON_PTX.into()));
        }
        if self.text.trim().is_empty() {
            Diagnostic::warning(format!("{} is empty: did the step that writes it fail?", self.name)).print();
        }
        self.parse(ir::text::parse)
    }

    pub fn parse_ir_or_ptx(&self) -> Result<Module, Diagnostic> {
        self.parse(if self.is_ptx() { ir::ptx::parse } else { ir::text::parse })
    }

    pub fn parse_launch(&self) -> Result<LaunchFile, Diagnostic> {
        LaunchFile::parse_in(&self.text, Path::new(&self.name).parent().unwrap_or(Path::new(""))).map_err(
            |error| match error {
                launch::Error::Syntax { message, line } => {
                    self.locate(Diagnostic::error(message), Some(line))
                }
                error => Diagnostic::error(format!("{}: {error}", self.name)),
            },
        )
    }

    pub fn pane(&self) -> Pane<'_> {
        Pane { title: &self.name, text: &self.text }
    }

    /// Makes `diagnostic` point at a line of this input.
    pub fn locate(&self, diagnostic: Diagnostic, line: Option<u32>) -> Diagnostic {
        diagnostic.at_line(&self.name, &self.text, line)
    }
}
