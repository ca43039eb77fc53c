//! The device's heap routines, which touch no memory but the block that they are about.

use crate::{Call, Module, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocator {
    Malloc,
    Calloc,
    Free,
}

impl Allocator {
    /// The routine that `call` calls, unless the module has its own or says that it is not the library's.
    pub fn of(module: &Module, call: &Call) -> Option<Self> {
        let callee = module.functions.get(call.callee.name()?)?;
        let is_own = callee.has_body() || callee.verbatim.is_some();
        if is_own || [&callee.attributes, &call.attributes].iter().any(|list| list.function.has("nobuiltin"))
        {
            return None;
        }
        match (callee.name.as_str(), &call.signature.result, &call.signature.params[..]) {
            ("malloc", Type::Ptr(_), [Type::Int(_)]) => Some(Self::Malloc),
            ("calloc", Type::Ptr(_), [Type::Int(_), Type::Int(_)]) => Some(Self::Calloc),
            ("free", Type::Void, [Type::Ptr(_)]) => Some(Self::Free),
            _ => None,
        }
    }
}
