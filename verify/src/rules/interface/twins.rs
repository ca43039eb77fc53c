//! Whether a call of one function may call another, because the two are written alike.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{LoopMark, ModuleEffects};
use veriptx_ir::{Attachments, Block, Function, Inst, Module, Value};

/// Whether `new` is sure to run as `old` may. Threads could meet in one function that do not in two, so neither may
/// have a convergent operation.
pub fn is_twin(module: &Module, effects: &ModuleEffects, old: &Function, new: &Function) -> bool {
    let face = |it: &'_ Function| {
        let Function { signature, attributes, convention, metadata, .. } = it;
        (signature.clone(), attributes.clone(), convention.clone(), without(metadata, &["dbg"]))
    };
    let sizes = |it: &Function| Vec::from_iter(it.layout.iter().map(|&block| it[block].insts.len()));
    // To LLVM, a name such as `sqrtf` or `__nvvm_reflect` may mean something else than its body.
    let is_plain =
        |it: &Function| it.name.starts_with("_Z") || (it.linkage.is_local() && !it.name.starts_with("__"));
    let is_usable = |it: &Function| {
        it.has_body() && !it.is_kernel() && is_plain(it) && crate::unmodelled(module, it).is_none()
    };
    // A call of the one within the other would become recursion.
    let is_leaf =
        || old.insts().filter_map(|it| old[it].op.as_call()).all(|it| it.callee.intrinsic().is_some());
    let may_share = || !old.attributes.function.has("norecurse") || is_leaf();
    let are_alike = face(old) == face(new) && sizes(old) == sizes(new) && may_share();
    if !(are_alike
        && is_usable(old)
        && is_usable(new)
        && !old.linkage.is_replaceable()
        && new.linkage.is_exact())
    {
        return false;
    }
    let blocks: FxHashMap<Block, Block> =
        old.layout.iter().copied().zip(new.layout.iter().copied()).collect();
    let insts: FxHashMap<Inst, Inst> = old.insts().zip(new.insts()).collect();
    old.insts().zip(new.insts()).all(|(inst, twin)| {
        let (theirs, ours, mut op) = (&old[inst], &new[twin], old[inst].op.clone());
        op.blocks_mut().into_iter().for_each(|it| *it = blocks[it]);
        let mut has_same_constants = true;
        for (operand, &other) in op.operands_mut().into_iter().zip(ours.op.operands()) {
            match *operand {
                Value::Inst(it) => *operand = insts[&it].into(),
                Value::Const(it) => {
                    has_same_constants &= new.as_constant(other) == Some(&old[it]);
                    *operand = other;
                }
                Value::Param(_) => {}
            }
        }
        has_same_constants
            && (&op, &theirs.ty, theirs.flags) == (&ours.op, &ours.ty, ours.flags)
            && have_same_promises(module, &theirs.metadata, &ours.metadata)
            && !effects.of(module, old, inst).convergent
    })
}

fn without(metadata: &Attachments, kinds: &[&str]) -> Attachments {
    let mut rest = metadata.clone();
    rest.remove(kinds);
    rest
}

/// Each loop has a mark of its own, so those are compared by what they promise.
fn have_same_promises(module: &Module, old: &Attachments, new: &Attachments) -> bool {
    let promise = |it: &Attachments| match it.get(LoopMark::KIND).map(|mark| LoopMark::new(module, mark)) {
        Some(mark) => mark.is_otherwise_advice().then(|| mark.must_progress()),
        None => Some(false),
    };
    let ignored = ["dbg", LoopMark::KIND];
    promise(old).is_some_and(|it| promise(new) == Some(it))
        && without(old, &ignored) == without(new, &ignored)
}
