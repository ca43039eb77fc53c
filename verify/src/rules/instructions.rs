//! What can be told of instructions by looking: that two do the same, or that one may go or run anywhere.

use veriptx_ir::analysis::{ModuleEffects, Region};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Attribute, AttributeList, Convention, Flags, Function, Inst, InstData, Module, Op, Value};

use crate::symbolic::{ADVISORY_METADATA, is_true_of_arithmetic};

/// Whether `data` is a function of its operands, or a free choice among some values that they leave open.
pub(super) fn is_pure(data: &InstData) -> bool {
    match &data.op {
        Op::Call(_) => matches!(
            data.op.intrinsic(),
            Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_) | Kind::Expect)
        ),
        Op::Phi { .. } | Op::Alloca { .. } | Op::Fence(_) | Op::VaArg { .. } | Op::Freeze { .. } => false,
        op => op.access().is_none() && !op.is_terminator(),
    }
}

/// Whether leaving `inst` out can only take undefined behaviour away.
pub fn is_removable(module: &Module, effects: &ModuleEffects, function: &Function, inst: Inst) -> bool {
    use Kind::*;
    let op = &function[inst].op;
    let has_plain_effect = matches!(op, Op::Store { .. })
        || matches!(
            op.intrinsic(),
            Some(Memcpy | Memmove | Memset | LifetimeStart | LifetimeEnd | Annotation)
        );
    let effects = effects.of(module, function, inst);
    !has_plain_effect && !effects.is_event && effects.changes == Region::Nothing
}

/// Whether `inst` only gives a value, and is defined whatever its operands are.
pub(super) fn is_speculatable(function: &Function, inst: Inst) -> bool {
    (is_pure(&function[inst]) || matches!(function[inst].op, Op::Freeze { .. }))
        && cannot_break_a_promise(function, inst, false)
        && !may_divide_badly(function, inst)
}

pub(super) fn may_divide_badly(function: &Function, inst: Inst) -> bool {
    matches!(function[inst].op, Op::Binary { op, rhs, .. }
        if op.is_division() && function.as_int(rhs).is_none_or(|it| it.is_zero() || it.is_ones()))
}

/// Whether `new` has no flag or metadata that `old` lacks.
pub(super) fn promises_no_more(new: &InstData, old: &InstData) -> bool {
    let is_inherited = |entry: &(_, _)| old.metadata.0.contains(entry);
    old.flags.contains(new.flags)
        && new.metadata.0.iter().all(|it| ADVISORY_METADATA.contains(&it.0.as_str()) || is_inherited(it))
}

/// Whether `new` refines `old`, given operands that do.
pub(super) fn is_same_operation(new: &InstData, old: &InstData) -> bool {
    new.ty == old.ty
        && promises_no_more(new, old)
        && (new.op == old.op || with_operands_of(new, old) == old.op)
}

/// The same, of the values of two pure instructions. What a call says of itself has no bearing on that.
pub(super) fn gives_same_value(new: &InstData, old: &InstData) -> bool {
    let mut op = with_operands_of(new, old);
    if let (Op::Call(new), Op::Call(old)) = (&mut op, &old.op) {
        (new.tail, new.attributes.function) = (old.tail, old.attributes.function.clone());
    }
    is_pure(new) && new.ty == old.ty && promises_no_more(new, old) && op == old.op
}

fn with_operands_of(new: &InstData, old: &InstData) -> Op {
    let mut op = new.op.clone();
    op.operands_mut().into_iter().zip(old.op.operands()).for_each(|(ours, theirs)| *ours = *theirs);
    op
}

/// Whether it is impossible, or undefined behaviour, that `value` is poison. A constant is not looked at.
pub fn is_never_poison(module: &Module, function: &Function, value: Value) -> bool {
    let data = match value {
        Value::Const(_) => return false,
        Value::Param(index) => return function.attributes.param(index as usize).has("noundef"),
        Value::Inst(inst) => &function[inst],
    };
    match &data.op {
        Op::Freeze { .. } => true,
        Op::Load { .. } => data.metadata.get("noundef").is_some(),
        Op::Call(call) => {
            let declared = call.callee.name().and_then(|name| module.functions.get(name));
            let has_range = call.attributes.result.range().is_some()
                || data.metadata.get("range").is_some()
                || declared.is_some_and(|it| it.attributes.result.range().is_some());
            call.attributes.result.has("noundef")
                || (matches!(data.op.intrinsic(), Some(Kind::Register(_))) && !has_range)
        }
        _ => false,
    }
}

fn is_noundef(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Flag(name) if **name == *"noundef")
}

/// Whether nothing but flags and a `range` on its result can change the value of `data`.
pub(super) fn has_plain_value(data: &InstData) -> bool {
    let is_plain = |list: &AttributeList| {
        list.params.iter().flat_map(|set| set.iter()).all(is_noundef)
            && list.result.iter().all(|it| is_noundef(it) || matches!(it, Attribute::Range(..)))
    };
    data.metadata.0.iter().all(|it| ADVISORY_METADATA.contains(&it.0.as_str()))
        && data.op.as_call().is_none_or(|call| is_plain(&call.attributes))
}

/// Whether a flag or metadata may leave `data` a choice of results. A load has none: it gives what is there.
pub(super) fn may_be_open(data: &InstData) -> bool {
    let is_known = |kind: &str| ADVISORY_METADATA.contains(&kind) || kind == "range";
    !matches!(data.op, Op::Load { .. })
        && (data.flags.intersects(Flags::FAST) || !data.metadata.0.iter().all(|it| is_known(&it.0)))
}

/// Whether no annotation of the pure `inst` can make it undefined. With `has_defined_result`, its result is known to be
/// neither poison nor `undef`.
pub(super) fn cannot_break_a_promise(function: &Function, inst: Inst, has_defined_result: bool) -> bool {
    let data = &function[inst];
    let is_harmless = |kind: &str| ADVISORY_METADATA.contains(&kind) || ["fpmath", "range"].contains(&kind);
    let Op::Call(call) = &data.op else { return data.metadata.0.iter().all(|it| is_harmless(&it.0)) };
    let AttributeList { function: own, result, params } = &call.attributes;
    let is_true = |it: &Attribute| {
        is_true_of_arithmetic(it)
            || matches!(it, Attribute::Text(..))
            || matches!(it, Attribute::Flag(name) if ["convergent", "speculatable"].contains(&name.as_str()))
    };
    let makes_poison = |it: &Attribute| match it {
        Attribute::Other(name, _) => **name == *"nofpclass",
        _ => matches!(it, Attribute::Range(..)),
    };
    // A special register is never poison, unless a range leaves out some of its values.
    let is_defined_register = match data.op.intrinsic() {
        Some(Kind::Register(register)) if data.metadata.get("range").is_none() => {
            result.range().is_none_or(|(start, end)| {
                let stated = start.to_u64().zip(end.to_u64()).zip(register.bounds_in(function));
                stated.is_some_and(|((start, end), (least, most))| start <= least && most < end)
            }) && result.iter().all(|it| is_noundef(it) || matches!(it, Attribute::Range(..)))
        }
        _ => false,
    };
    let takes_pointer = call.args.iter().any(|&arg| function.type_of(arg).holds_pointer());
    data.metadata.0.iter().all(|it| is_harmless(&it.0))
        && call.convention == Convention::C
        && call.tail.is_none_or(|tail| tail != "musttail" && !takes_pointer)
        && own.iter().all(is_true)
        && params.iter().flat_map(|set| set.iter()).all(makes_poison)
        && result
            .iter()
            .all(|it| makes_poison(it) || (is_noundef(it) && (has_defined_result || is_defined_register)))
}

pub(super) fn is_phi(function: &Function, inst: Inst) -> bool {
    matches!(function[inst].op, Op::Phi { .. })
}
