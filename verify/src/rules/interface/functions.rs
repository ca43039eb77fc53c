//! What a function shows its callers.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Attribute, Attributes, CastOp, Function, Inst, Module, Op, OrderedSet, Value};

use crate::Failure;
use crate::verdict::Outcome;

/// Checks that two functions show the same to their callers.
pub(crate) fn compare_headers(old: &Function, new: &Function) -> Outcome {
    let face = |f: &'_ Function| {
        (
            f.signature.clone(),
            f.attributes.clone(),
            f.linkage,
            f.placement.clone(),
            f.convention.clone(),
            f.metadata.clone(),
        )
    };
    if old.name != new.name || face(old) != face(new) {
        return Err(Failure::unknown("the function's name, signature, attributes or linkage changed"));
    }
    Ok(())
}

/// Checks which objects the two functions have, and which parameters they let out.
pub(crate) fn compare_objects(module: &Module, old: &Function, new: &Function) -> Outcome {
    let starts = |function: &'_ Function| {
        let markers =
            function.insts().filter(|&inst| function[inst].op.intrinsic() == Some(Kind::LifetimeStart));
        markers.map(|inst| (inst, *function[inst].op.operands()[0])).collect::<Vec<_>>()
    };
    // An alloca with a `lifetime.start` is dead until then, even if the marker is never reached.
    let marked: FxHashSet<Value> =
        starts(old).into_iter().map(|start| start.1).filter(|value| value.as_inst().is_some()).collect();
    let is_old = |(inst, object): &(Inst, Value)| {
        marked.contains(object)
            || (old.owns((*inst).into()) && old[*inst].op == new[*inst].op && object.as_inst().is_none())
    };
    if let Some((inst, _)) = starts(new).into_iter().find(|start| !is_old(start)) {
        return Failure::at(inst, "an object has a lifetime marker that it did not have");
    }

    // An id names one object on both sides.
    for inst in new.insts().filter(|&inst| old.owns(inst.into())) {
        let shape = |function: &'_ Function| match &function[inst].op {
            Op::Alloca { element, count, align } => Some((
                element.clone(),
                function.as_constant(*count).cloned(),
                *align,
                function[inst].ty.clone(),
            )),
            _ => None,
        };
        if shape(old) != shape(new) {
            return Failure::at(inst, "an alloca changed");
        }
    }

    // Poison may become any value, so refinement alone would let the target add one.
    let is_limited = |&index: &u32| old.attributes.param(index as usize).iter().any(is_captures);
    let limited = || (0..old.signature.params.len() as u32).filter(is_limited);
    let has_captures = !capturing_uses(module, new, limited(), false).is_empty();
    for index in limited().filter(|_| has_captures) {
        let [before, after] = [old, new].map(|it| capturing_uses(module, it, [index], false));
        if let Some(&(inst, _)) = after.difference(&before).next() {
            return Failure::at(inst, "a parameter may be captured, which its attribute rules out");
        }
    }
    Ok(())
}

/// Whether `op` is a volatile access through its operand at `position`, which shows the address to the world.
pub(super) fn is_volatile_at(function: &Function, op: &Op, position: usize) -> bool {
    match (op, op.intrinsic()) {
        (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
            function.as_int(call.args[3]).is_none_or(|it| !it.is_zero())
        }
        _ => {
            op.access().is_some_and(|it| it.1.volatile)
                && position == usize::from(matches!(op, Op::Store { .. }))
        }
    }
}

/// Whether a capturing use shows an address, and lets out nothing that could be accessed.
pub(super) fn only_shows_address(function: &Function, (inst, position): (Inst, usize)) -> bool {
    let op = &function[inst].op;
    matches!(op, Op::IntCompare { .. }) || is_volatile_at(function, op, position)
}

/// Whether a pointer that `op` gives is based on its operands, and on nothing else.
pub(super) fn passes_on(op: &Op) -> bool {
    use CastOp::{AddrSpaceCast, Bitcast};
    matches!(
        op,
        Op::Gep { .. } | Op::Phi { .. } | Op::Select { .. } | Op::Cast { op: Bitcast | AddrSpaceCast, .. }
    )
}

/// The operands through which one of `params` may be kept. With `is_strict`, those count too that are accessed volatile,
/// and all that go into a value which does not plainly [pass it on](passes_on).
pub(super) fn capturing_uses(
    module: &Module,
    function: &Function,
    params: impl IntoIterator<Item = u32>,
    is_strict: bool,
) -> OrderedSet<(Inst, usize)> {
    let mut pending: Vec<Value> = params.into_iter().map(Value::Param).collect();
    let mut uses: FxHashMap<Value, Vec<(Inst, usize)>> = FxHashMap::default();
    for inst in function.insts().filter(|_| !pending.is_empty()) {
        let operands = function[inst].op.operands().into_iter().enumerate();
        operands.for_each(|(position, &operand)| uses.entry(operand).or_default().push((inst, position)));
    }
    let mut captures = OrderedSet::default();
    while let Some(pointer) = pending.pop() {
        for (inst, position) in uses.remove(&pointer).unwrap_or_default() {
            match &function[inst].op {
                op if is_strict && is_volatile_at(function, op, position) => {
                    captures.extend([(inst, position)])
                }
                Op::Load { .. } => {}
                Op::Store { .. } if position == 1 => {}
                Op::AtomicRmw { .. } | Op::CmpXchg { .. } if position == 0 => {}
                Op::Call(call)
                    if position < call.args.len() && !ModuleEffects::captures(module, call, position) => {}
                // These hand the address to other lanes, which are done with it when the call is.
                op if position == 0
                    && matches!(op.intrinsic(), Some(Kind::CollectiveLoad | Kind::CollectiveStore)) => {}
                op if op.access().is_none()
                    && op.as_call().is_none()
                    && (!is_strict || passes_on(op))
                    && function[inst].ty.holds_pointer() =>
                {
                    pending.push(inst.into())
                }
                _ => captures.extend([(inst, position)]),
            }
        }
    }
    captures
}

fn is_initializes(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Other(name, _) if **name == *"initializes")
}

pub(crate) fn initializes(param: &Attributes) -> bool {
    param.iter().any(is_initializes)
}

pub(crate) fn drop_initializes(function: &mut Function) {
    function.attributes.params.iter_mut().for_each(|set| *set = set.filtered(|it| !is_initializes(it)));
}

pub fn is_captures(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Other(name, _) if **name == *"captures")
}
