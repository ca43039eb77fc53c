//! Whether a function plainly keeps to the attributes that say what it accesses, and through which parameters.
//!
//! The model knows the object that a pointer reaches, and not the parameter that it is based on. So once a pointer
//! has given way to another into the same object, these attributes have to be seen to hold.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{ModuleEffects, underlying_global};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, CastOp, Function, ModRef, Module, Op, Value};

use super::functions::{capturing_uses, only_shows_address, passes_on};
use super::inferred::allowed;

/// What `op` may do through its operand at `position`.
fn access(module: &Module, op: &Op, position: usize) -> ModRef {
    match (op, op.intrinsic()) {
        // An ordered access counts as a write, since it may let other threads write.
        (Op::Load { access, .. }, _) => ModRef::new(true, !access.is_plain()),
        (Op::Store { access, .. }, _) => ModRef::new(position == 1 && !access.is_plain(), position == 1),
        (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, _) => ModRef::new(position == 0, position == 0),
        (_, Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => ModRef::new(position == 1, position == 0),
        (Op::Call(call), _) => {
            let sets = Vec::from_iter(ModuleEffects::param_attributes(module, call, position));
            let has = |flag| sets.iter().any(|set| set.has(flag));
            let own =
                ModRef::new(!has("writeonly") && !has("readnone"), !has("readonly") && !has("readnone"));
            match sets.iter().any(|set| set.typed("byval").is_some()) {
                true => ModRef::Read,
                false => own.intersect(allowed(module, call, |it| it.arguments)),
            }
        }
        _ => ModRef::None,
    }
}

/// Whether a pointer may have given way to one that is based on another parameter, unseen by a proof. Pointers that
/// are made from integers are told apart only by their addresses.
pub(crate) fn may_change_a_base([source, target]: [&Function; 2]) -> bool {
    let is_made = |op: &Op| matches!(op, Op::Cast { op: CastOp::IntToPtr, .. });
    let is_changed = |inst: veriptx_ir::Inst| {
        let op = &target[inst].op;
        let old = if source.owns(inst.into()) { source[inst].op.operands() } else { Default::default() };
        op.operands().into_iter().enumerate().any(|(position, new)| {
            old.get(position) != Some(&new) && (is_made(op) || target.type_of(*new).holds_pointer())
        })
    };
    [source, target].iter().any(|it| it.insts().any(|inst| is_made(&it[inst].op)))
        && target.insts().any(is_changed)
}

pub(crate) fn are_kept(module: &Module, function: &Function) -> bool {
    let memory = function.attributes.function.memory();
    let (arguments, other) =
        memory.map_or((ModRef::ReadWrite, ModRef::ReadWrite), |it| (it.arguments, it.other));
    let through = |index: usize| {
        let has = |flag| function.attributes.param(index).has(flag);
        let own = ModRef::new(!has("writeonly") && !has("readnone"), !has("readonly") && !has("readnone"));
        own.intersect(arguments)
    };
    // A pointer of unknown origin may be any that was let out.
    let let_out = (0..function.signature.params.len()).filter(|&index| {
        let uses = || capturing_uses(module, function, [index as u32], true).into_iter();
        let is_kept_in = || {
            function.attributes.param(index).captures_nothing()
                && uses().all(|it| only_shows_address(function, it))
        };
        function.signature.params[index].holds_pointer() && !through(index).covers(other) && !is_kept_in()
    });
    let unknown = let_out.map(through).fold(other, ModRef::intersect);

    let mut pending: Vec<(Value, ModRef)> = Vec::new();
    for op in function.insts().map(|inst| &function[inst].op) {
        let operands = op.operands().into_iter().enumerate();
        let pointers = operands.filter(|(_, value)| function.type_of(**value).holds_pointer());
        pending.extend(pointers.map(|(position, &value)| (value, access(module, op, position))));
    }
    let is_constant = |pointer: Value| {
        let global = function.as_constant(pointer).and_then(|it| module.globals.get(underlying_global(it)?));
        global.is_some_and(|it| it.constant || it.space == AddrSpace::CONSTANT)
    };
    let mut seen = FxHashSet::default();
    while let Some((pointer, needed)) = pending.pop() {
        if !seen.insert((pointer, needed.reads(), needed.writes())) {
            continue;
        }
        let allowed = match (pointer, function.definition(pointer)) {
            (Value::Param(index), _) => through(index as usize),
            (_, None) if !needed.writes() && is_constant(pointer) => continue,
            (_, None) if function.as_constant(pointer).and_then(underlying_global).is_some() => other,
            (_, Some(Op::Alloca { .. })) => continue,
            (_, Some(op)) if passes_on(op) => {
                let bases = op.operands().into_iter().filter(|&&it| function.type_of(it).holds_pointer());
                pending.extend(bases.map(|&base| (base, needed)));
                continue;
            }
            _ => unknown,
        };
        if !allowed.covers(needed) {
            return false;
        }
    }
    true
}
