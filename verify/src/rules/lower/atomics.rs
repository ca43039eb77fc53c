//! The trusted table for orderings that PTX lacks, after NVIDIA's "PTX atomics ABI".

use veriptx_ir::{Atomicity, Function, InstData, Op, Ordering, Scope, Type};

/// Makes each `seq_cst` access a `seq_cst` fence and a weaker access, and gives a `cmpxchg` one ordering.
pub(super) fn expand_orderings(function: &mut Function) {
    for block in function.layout.clone() {
        for inst in std::mem::take(&mut function[block].insts) {
            let (op, line) = (function[inst].op.clone(), function[inst].line);
            if let Some(Atomicity { ordering, scope }) = op.access().and_then(|(_, access)| access.atomic) {
                let failure = if let Op::CmpXchg { failure, .. } = op { failure } else { ordering };
                let ordering = match (ordering, failure) {
                    (Ordering::SeqCst, _) | (_, Ordering::SeqCst) => {
                        let fence = Op::Fence(Atomicity { ordering: Ordering::SeqCst, scope });
                        function.append(block, InstData { line, ..InstData::new(fence, Type::Void) });
                        if matches!(op, Op::Store { .. }) { Ordering::Relaxed } else { Ordering::Acquire }
                    }
                    (Ordering::Relaxed, Ordering::Acquire) => Ordering::Acquire,
                    (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                    _ => ordering,
                };
                set_atomicity(&mut function[inst].op, Atomicity { ordering, scope });
            }
            function[block].insts.push(inst);
        }
    }
}

fn set_atomicity(op: &mut Op, atomicity: Atomicity) {
    if let Op::CmpXchg { failure: failure @ Ordering::SeqCst, .. } = op {
        *failure = Ordering::Acquire;
    }
    if let Op::Load { access, .. }
    | Op::Store { access, .. }
    | Op::AtomicRmw { access, .. }
    | Op::CmpXchg { access, .. } = op
    {
        access.atomic = Some(atomicity);
    }
}

/// Whether `new` gives all the guarantees of `old`.
pub(super) fn is_as_strong(new: Atomicity, old: Atomicity) -> bool {
    let reach = |scope| Scope::ALL.iter().position(|&it| it == scope);
    let has = |test: fn(Ordering) -> bool| test(new.ordering) || !test(old.ordering);
    has(Ordering::acquires)
        && has(Ordering::releases)
        && has(|ordering| ordering == Ordering::SeqCst)
        && reach(new.scope) >= reach(old.scope)
}
