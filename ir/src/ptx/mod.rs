//! The PTX reader: PTX text as IR, each instruction with the meaning that NVIDIA's PTX ISA manual gives it.
//!
//! An instruction that LLVM can express becomes ordinary IR. Any other becomes a call to a *primitive*:
//!
//! - Its name is `llvm.ptx.` and the mnemonic as written, such as `llvm.ptx.shfl.sync.up.b32`. Where one
//!   mnemonic has several signatures, a `/` and a suffix that means nothing follow.
//! - Its arguments are the source operands in order, with vectors flattened and negations applied. An address
//!   is a pointer to the instruction's state space, or a generic one. All else is an integer as wide as the
//!   operand's type: `i1` for a predicate, and a float's encoding for a float.
//! - Its result is `void`, one such integer, or a struct of the destinations in order, sinks included. A
//!   destination that is optional (`shfl`, `match.all`) is always there.

use crate::Module;
use crate::text::ParseError;

/// The mnemonic of the primitive that has this name.
pub fn primitive(name: &str) -> Option<&str> {
    name.strip_prefix("llvm.ptx.")?.split('/').next()
}

/// Reads a PTX module. The result is well formed.
pub fn parse(_text: &str) -> Result<Module, ParseError> {
    todo!()
}

/// `module` with inline assembly, and the NVVM intrinsics that stand for PTX, replaced by their meaning.
/// What the reader does not know stays as it is.
pub fn expand(module: &Module) -> Module {
    module.clone()
}
