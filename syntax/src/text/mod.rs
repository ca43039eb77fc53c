//! LLVM's text form.
//!
//! Reading has three steps: `read` builds the module as it is written, `upgrade` turns older forms into
//! those of LLVM 22, and [`veriptx_ir::wellformed`] checks the result. It is printed by `Display`.

mod decode;
mod float;
mod lexer;
mod read;
mod rename;
mod upgrade;

use std::ops::Range;

use veriptx_ir::Module;

pub use self::decode::{DecodeError, decode, is_bitcode};
pub use self::rename::Renaming;

/// Why a text is not a well-formed module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    pub message: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    pub line: u32,
    /// Counted in characters, from 1.
    pub column: u32,
}

impl ParseError {
    pub(crate) fn new(text: &str, span: Range<usize>, message: String) -> Self {
        let before = &text[..span.start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = count_lines(before) + 1;
        Self { message, span, line, column: before[line_start..].chars().count() as u32 + 1 }
    }
}

/// Reads a module, and checks that it is well formed.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    read::module(text).map_err(|fault| ParseError::new(text, fault.span, fault.message))
}

fn count_lines(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}
