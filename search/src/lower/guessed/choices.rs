//! The choices that LLVM's back end makes where the IR leaves one, as a certificate.

use veriptx_ir::analysis::underlying_object;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Bits, CastOp, Function, Inst, Module, Op, Value};
use veriptx_verify::certificate::lowering::Certificate;
use veriptx_verify::rules::lower::Lifetimes;

/// From this size on, llc makes a copy or a fill a loop over bytes.
const LOOPED_BYTES: u64 = 128;
/// Among how many allocas those that share a slot are looked for.
const MAX_COLOURED: usize = 64;

/// Those to try, the likeliest first.
pub(in crate::lower) fn certificates(module: &Module, function: &Function) -> Vec<Certificate> {
    let mut as_llvm = Certificate::default();
    for inst in function.insts() {
        if let (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) =
            (&function[inst].op, function[inst].op.intrinsic())
        {
            let size = call.args.get(2).and_then(|&it| function.as_int(it)).and_then(Bits::to_u64);
            as_llvm.steps.insert(inst, if size.is_some_and(|it| it < LOOPED_BYTES) { 16 } else { 1 });
        }
    }
    let framed = Certificate { frame: frame(module, function), ..as_llvm.clone() };
    let mut all = vec![Certificate::default()];
    if !as_llvm.steps.is_empty() {
        all.insert(0, as_llvm);
    }
    all.extend(Some(framed).filter(|it| !it.frame.is_empty()));
    all
}

/// Some bytes of the stack.
struct Slot {
    /// They are never alive together.
    values: Vec<Value>,
    size: u64,
    align: u64,
}

/// Where llc puts each object. Empty if that is just the allocas, one after another.
fn frame(module: &Module, function: &Function) -> Vec<(Value, u64)> {
    let alloca = |&inst: &Inst| {
        let Op::Alloca { element, count, align } = &function[inst].op else { return None };
        let count = function.as_int(*count).and_then(Bits::to_u64)?;
        let size = module.layout.alloc_size(element).checked_mul(count)?;
        Some(Slot { values: vec![inst.into()], size, align: *align })
    };
    let allocas = Vec::from_iter(function[function.entry()].insts.iter().filter_map(alloca));
    let (count, copies) = (allocas.len(), copies(module, function));
    let allocas = if (2..=MAX_COLOURED).contains(&count) { coloured(function, allocas) } else { allocas };
    if copies.is_empty() && allocas.len() == count {
        return Vec::new();
    }
    let place = |end: &mut u64, Slot { values, size, align }| {
        let offset = end.checked_next_multiple_of(align)?;
        *end = offset.checked_add(size)?;
        Some(values.into_iter().map(move |it| (it, offset)))
    };
    copies.into_iter().chain(allocas).scan(0, place).flatten().collect()
}

/// LLVM's stack colouring: each slot, the largest first, takes in all the smaller ones that it can.
fn coloured(function: &Function, mut slots: Vec<Slot>) -> Vec<Slot> {
    let (lifetimes, mut order) = (Lifetimes::new(function), Vec::from_iter(0..slots.len()));
    order.sort_by_key(|&it| std::cmp::Reverse(slots[it].size));
    for (position, &host) in order.iter().enumerate() {
        for &guest in &order[position + 1..] {
            let (own, other) = (&slots[host].values, &slots[guest].values);
            let is_apart = |&a: &Value| other.iter().all(|&b| lifetimes.are_disjoint(a, b));
            if !own.is_empty() && !other.is_empty() && own.iter().all(is_apart) {
                let values = std::mem::take(&mut slots[guest].values);
                slots[host].values.extend(values);
                slots[host].align = slots[host].align.max(slots[guest].align);
            }
        }
    }
    slots.retain(|it| !it.values.is_empty());
    slots
}

/// llc copies a parameter that is not only loaded from, and puts each copy before all that is on the stack so far.
fn copies(module: &Module, function: &Function) -> Vec<Slot> {
    let only_loads = |op: &Op| {
        matches!(op, Op::Load { .. } | Op::Gep { .. })
            || matches!(op.intrinsic(), Some(Kind::Memcpy | Kind::Memmove))
            || matches!(op, Op::Cast { op: CastOp::AddrSpaceCast, .. })
    };
    let is_copied = |param: Value| {
        let is_written = |op: &Op| {
            let mut users = op.operands().into_iter().enumerate();
            users.any(|(position, &it)| {
                underlying_object(function, it) == param
                    && (!only_loads(op) || (op.as_call().is_some() && position == 0))
            })
        };
        function.insts().any(|inst| is_written(&function[inst].op))
    };
    let copy = |(index, param)| {
        let attributes = function.attributes.param(index);
        let ty = attributes
            .typed("byval")
            .filter(|_| attributes.text("nvvm.grid_constant").is_none() && is_copied(param))?;
        let align = attributes.int("align").unwrap_or(module.layout.align(ty));
        Some(Slot { values: vec![param], size: module.layout.alloc_size(ty), align })
    };
    let mut slots = Vec::from_iter(function.params().enumerate().filter_map(copy));
    slots.reverse();
    slots
}
