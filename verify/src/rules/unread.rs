//! Calls that do nothing but write to allocas that nothing reads.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Escapes, Root};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Function, Inst, MemoryAttribute, ModRef, Module, Op};

/// Leaving any of them out can only take undefined behaviour away, if its result is not used.
pub fn unread_calls(module: &Module, function: &Function) -> FxHashSet<Inst> {
    let mut calls =
        FxHashSet::from_iter(function.insts().filter(|&it| is_confined(module, &function[it].op)));
    if calls.is_empty() {
        return calls;
    }
    let escapes = Escapes::new(module, function);
    let mut readers = Vec::new();
    for inst in function.insts() {
        let op = &function[inst].op;
        let is_blind = match op {
            Op::Store { access, .. } => access.is_plain(),
            Op::Call(_) => matches!(op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd)),
            _ => op.access().is_none() && !matches!(op, Op::VaArg { .. }),
        };
        let roots =
            op.operands().into_iter().filter(|_| !is_blind).filter_map(|&it| escapes.root(function, it));
        readers.extend(roots.map(|root| (root, inst)));
    }
    calls.retain(|&inst| {
        let is_unread = |root: Root| {
            matches!(root, Root::Alloca(_))
                && !escapes.has_escaped(&root)
                && readers.iter().all(|it| it.0 != root || it.1 == inst)
        };
        let mut pointers =
            function[inst].op.operands().into_iter().filter(|&&it| function.type_of(it).holds_pointer());
        pointers.all(|&it| escapes.root(function, it).is_some_and(is_unread))
    });
    calls
}

/// Whether `op` calls a function that is declared to return, and to write nothing but what its arguments point to.
fn is_confined(module: &Module, op: &Op) -> bool {
    let Some(call) = op.as_call() else { return false };
    let callee =
        call.callee.name().filter(|it| !it.starts_with("llvm.")).and_then(|it| module.functions.get(it));
    let Some(callee) = callee.filter(|it| !it.is_definition() && it.signature == call.signature) else {
        return false;
    };
    let sets = [&call.attributes.function, &callee.attributes.function];
    let has = |flag| sets.iter().any(|it| it.has(flag));
    let is_narrow = |MemoryAttribute { arguments, inaccessible, errno, target, other }| {
        arguments.writes() && [inaccessible, errno, other].iter().chain(&target).all(|it| *it == ModRef::None)
    };
    has("willreturn")
        && has("nounwind")
        && !has("convergent")
        && sets.iter().filter_map(|it| it.memory()).any(is_narrow)
}
