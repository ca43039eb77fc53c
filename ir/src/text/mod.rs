//! LLVM's text form.
//!
//! Reading has three steps: `read` builds the module as it is written, `upgrade` turns older forms into
//! those of LLVM 22, and [`crate::wellformed`] checks the result. `print` is the `Display` of the IR's types.

mod decode;
mod float;
mod lexer;
mod print;
mod read;
mod rename;
mod upgrade;

use std::fmt::Display;
use std::ops::Range;

pub use self::decode::{DecodeError, decode, is_bitcode};
pub use self::print::Names;
pub use self::rename::Renaming;
pub(crate) use self::upgrade::{mangle, type_suffix};
use crate::Module;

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

/// A piece of the input as a message shows it: in backticks, on one line, and cut short if it is long.
pub(crate) fn quote(piece: impl Display) -> String {
    const LONGEST: usize = 60;
    let text = piece.to_string();
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "..." } else { "" })
}
