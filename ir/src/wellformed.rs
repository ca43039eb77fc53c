//! The well-formedness check.

use crate::{Function, Inst, Module, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in @{symbol}: {message}")]
pub struct Malformed {
    /// The function or global at fault.
    pub symbol: Symbol,
    pub inst: Option<Inst>,
    pub message: String,
}

pub fn check_module(_module: &Module) -> Result<(), Malformed> {
    todo!()
}

/// Checks `function` as if it stood in `module`.
pub fn check_function(_module: &Module, _function: &Function) -> Result<(), Malformed> {
    todo!()
}
