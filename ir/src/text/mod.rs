//! LLVM's text form.

use std::ops::Range;

use crate::Module;

/// Why a text is not a well-formed module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    pub message: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    pub line: u32,
    pub column: u32,
}

/// Reads a module, and checks that it is well formed.
pub fn parse(_text: &str) -> Result<Module, ParseError> {
    todo!()
}
