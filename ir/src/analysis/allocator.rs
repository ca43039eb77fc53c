//! The device's heap routines, which touch no memory but the block that they are about.

use crate::{AddrSpace, Call, Function, Module, Type};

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
        let is_on_heap = |space: &AddrSpace| [AddrSpace::GENERIC, AddrSpace::GLOBAL].contains(space);
        let routine = match (callee.name.as_str(), &call.signature.result, &call.signature.params[..]) {
            ("malloc", Type::Ptr(space), [Type::Int(_)]) if is_on_heap(space) => Some(Self::Malloc),
            ("calloc", Type::Ptr(space), [Type::Int(_), Type::Int(_)]) if is_on_heap(space) => {
                Some(Self::Calloc)
            }
            ("free", Type::Void, [Type::Ptr(space)]) if is_on_heap(space) => Some(Self::Free),
            _ => None,
        }?;
        // Inlining moves calls, so one function that disowns it speaks for all.
        let names = ["no-builtins".to_owned(), format!("no-builtin-{}", callee.name.as_str())];
        let disowns = |it: &Function| names.iter().any(|name| it.attributes.function.text(name).is_some());
        (!module.functions.values().any(disowns)).then_some(routine)
    }
}
