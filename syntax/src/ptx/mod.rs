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

/// Fails with a message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

mod body;
mod builder;
mod debug;
mod inline;
mod instructions;
pub mod marks;
mod module;
pub mod names;
mod sampler;
mod syntax;
mod types;
mod variables;

use std::ops::Range;

use veriptx_ir::{InstData, Metadata, Module, wellformed};

pub use self::body::SLOT_ARRAY_BYTES;
pub use self::sampler::sampler_fields;
use crate::text::ParseError;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Running,
    Proof,
}

/// Where the text is at fault, and why.
struct Fault {
    span: Range<usize>,
    message: String,
}

/// A bare message is about the statement in hand.
type Result<T, E = String> = std::result::Result<T, E>;

/// The mnemonic of the primitive that has this name.
pub fn primitive(name: &str) -> Option<&str> {
    name.strip_prefix("llvm.ptx.")?.split('/').next()
}

/// The architecture that a PTX module names, such as `sm_80`.
pub fn target(text: &str) -> Option<&str> {
    syntax::target(text)
}

/// Reads a PTX module. The result is well formed.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    parse_for(Purpose::Running, text)
}

/// Reads a module that is to be proved right. It keeps more of what the text demands, and refuses less:
///
/// - A division by zero, or one that overflows, is undefined.
/// - A kernel's `.param` addresses are in `addrspace(101)`, and [`is_param_array`] knows the arrays of a call.
/// - What IR cannot say is kept as [`marks`].
/// - An instruction that is not known, or that IR has nothing as weak as, is a primitive named after its text, which nothing can run.
pub fn parse_for_proof(text: &str) -> Result<Module, ParseError> {
    parse_for(Purpose::Proof, text)
}

pub fn is_param_array(data: &InstData) -> bool {
    data.metadata.get(marks::PARAM_ARRAY).is_some()
}

/// A bit for each byte that a load says it has no use for.
pub fn unused_bytes(data: &InstData) -> u32 {
    match data.metadata.get(marks::UNUSED_BYTES) {
        Some(Metadata::Inline(node)) => {
            node.operands().find_map(Metadata::as_text).and_then(|it| it.parse().ok())
        }
        _ => None,
    }
    .unwrap_or(0)
}

fn parse_for(purpose: Purpose, text: &str) -> Result<Module, ParseError> {
    let read = || {
        let unit = syntax::unit(text)?;
        let module = module::translate(&unit, purpose)?;
        wellformed::check_module(&module).map_err(|malformed| {
            let routines = unit.routines.iter().map(|routine| (routine.name, &routine.place));
            let mut all =
                routines.chain(unit.variables.iter().map(|variable| (variable.name, &variable.place)));
            let span = all
                .find(|(name, _)| **name == *malformed.symbol)
                .map_or(0..0, |(_, place)| place.span.clone());
            Fault { span, message: malformed.message }
        })?;
        Ok(module)
    };
    read().map_err(|fault: Fault| ParseError::new(text, fault.span, fault.message))
}

/// `module` with inline assembly, and the NVVM intrinsics that stand for PTX, replaced by their meaning.
/// What the reader does not know stays as it is.
pub fn expand(module: &Module) -> Module {
    inline::expand(module, Purpose::Running)
}

/// The same, with the instructions that are not known as [`parse_for_proof`] has them.
pub fn expand_for_proof(module: &Module) -> Module {
    inline::expand(module, Purpose::Proof)
}
