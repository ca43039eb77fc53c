//! Reads of the stack that may come before a write. ptxas may turn any `.local` array into registers, even one with a
//! variable index. Bytes that some paths do not write are then a partly set register.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::Cfg;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, BinaryOp, Bits, Block, CastOp, DataLayout, Function, Inst, Op, Value};
use veriptx_syntax::ptx::marks;

use super::counted;
use super::unset::{Users, loaded_space};

/// A longer sum counts as an unknown offset.
const MAX_STEPS: u32 = 64;

struct Touch {
    inst: Inst,
    bytes: Range<i64>,
    writes: bool,
}

/// The arrays that ptxas may turn into registers.
pub(super) fn loose_arrays(function: &Function) -> impl Iterator<Item = Inst> {
    let entry = function[function.entry()].insts.iter().copied();
    entry.filter(|&it| function[it].metadata.get(marks::LOOSE).is_some())
}

/// `address` as another value plus a constant.
fn place(function: &Function, address: Value, steps: u32) -> (Value, i64) {
    let constant = |value| function.as_int(value).and_then(Bits::to_i64);
    let from = |value| place(function, value, steps - 1);
    let moved = |(base, offset): (Value, i64), by| Some((base, offset.checked_add(by)?));
    let step = |op: &Op| match *op {
        Op::Cast { op: CastOp::AddrSpaceCast | CastOp::IntToPtr | CastOp::PtrToInt, value } => {
            Some(from(value))
        }
        Op::Cast { op: CastOp::Trunc | CastOp::ZExt, value } => Some(from(value)),
        // The reader's are in bytes.
        Op::Gep { base, ref indices, .. } => moved(from(base), constant(*indices.first()?)?),
        Op::Binary { op: BinaryOp::Add, lhs, rhs } => moved(from(lhs), constant(rhs)?),
        Op::Binary { op: BinaryOp::Or, lhs, rhs } => {
            let (bits, (base, offset)) = (constant(rhs)?, from(lhs));
            let &Op::Alloca { align, .. } = function.definition(base)? else { return None };
            ((bits as u64) < align).then_some((base, offset | bits))
        }
        _ => None,
    };
    function.definition(address).filter(|_| steps > 0).and_then(step).unwrap_or((address, 0))
}

/// Each read that may get bytes of a loose array that nothing has written, with that array.
pub(super) fn reads(layout: &DataLayout, function: &Function, users: &Users) -> Vec<(Inst, Inst)> {
    let cfg = Cfg::new(function);
    // The loads that an address could come to through memory.
    let is_stray = |&inst: &Inst| {
        let base = function[inst].op.access().map(|it| place(function, *it.0, MAX_STEPS).0);
        let is_known = |it| matches!(function.definition(it), None | Some(Op::Alloca { .. }));
        matches!(loaded_space(function, inst), Some(AddrSpace::GENERIC | AddrSpace::LOCAL))
            && !base.is_some_and(is_known)
    };
    let (strays, mut found) = (Vec::from_iter(function.insts().filter(is_stray)), Vec::new());
    for array in loose_arrays(function) {
        let mut touches = touches(layout, function, users, array, &strays);
        touches.sort_by_key(|it| users.place(it.inst).1);
        // All bytes from one of these to the next fare alike.
        let cuts = BTreeSet::from_iter(touches.iter().flat_map(|it| [it.bytes.start, it.bytes.end]));
        let mut by_block = FxHashMap::<Block, Vec<Touch>>::default();
        touches.into_iter().for_each(|it| by_block.entry(users.place(it.inst).0).or_default().push(it));
        let mut early = BTreeSet::new();
        for byte in cuts {
            let (mut pending, mut seen) = (vec![function.entry()], FxHashSet::default());
            'paths: while let Some(block) = pending.pop() {
                for touch in by_block.get(&block).into_iter().flatten().filter(|it| it.bytes.contains(&byte))
                {
                    if touch.writes {
                        continue 'paths;
                    }
                    early.insert(touch.inst);
                }
                pending.extend(cfg.successors(block).iter().filter(|&&it| seen.insert(it)));
            }
        }
        found.extend(early.into_iter().map(|read| (read, array)));
    }
    found
}

/// What may read `array`, and what surely writes it.
fn touches(
    layout: &DataLayout,
    function: &Function,
    users: &Users,
    array: Inst,
    strays: &[Inst],
) -> Vec<Touch> {
    let Op::Alloca { element, .. } = &function[array].op else { return Vec::new() };
    let whole = 0..layout.alloc_size(element) as i64;
    let bytes = |pointer, value| {
        let (base, start) = place(function, pointer, MAX_STEPS);
        let size = layout.store_size(function.type_of(value)) as i64;
        (base == array.into()).then(|| start..start.saturating_add(size))
    };
    let read = |inst, bytes: Option<_>| Touch { inst, bytes: bytes.unwrap_or(whole.clone()), writes: false };
    let (mut touches, mut is_stored) = (Vec::new(), false);
    let (mut pending, mut seen) = (vec![Value::from(array)], FxHashSet::default());
    while let Some(address) = pending.pop() {
        for &inst in users.of(address) {
            let op = &function[inst].op;
            match *op {
                Op::Load { pointer, .. } => touches.push(read(inst, bytes(pointer, inst.into()))),
                Op::Store { value, .. } if value == address => is_stored = true,
                Op::Store { value, pointer, .. } => {
                    touches.extend(bytes(pointer, value).map(|bytes| Touch { inst, bytes, writes: true }));
                    let block = users.place(inst).0;
                    let filled = counted::filled(layout, function, array, block, inst).unwrap_or_default();
                    // A read in the loop comes before that is all written.
                    let inst = *function[block].insts.last().expect("a block has a terminator");
                    touches.extend(filled.into_iter().map(|bytes| Touch { inst, bytes, writes: true }))
                }
                // ptxas inlines no function, so an array that one is given is in memory, as if that wrote all of it.
                Op::Call(ref call) if !call.callee.name().is_some_and(|it| it.starts_with("llvm.")) => {
                    let is_given =
                        call.args.iter().any(|&it| place(function, it, MAX_STEPS).0 == array.into());
                    touches.extend(is_given.then(|| Touch { inst, bytes: whole.clone(), writes: true }))
                }
                _ => {
                    let is_pure = matches!(op.intrinsic(), Some(Kind::Integer(_) | Kind::Pure));
                    if op.access().is_some() || (op.as_call().is_some() && !is_pure) {
                        touches.push(read(inst, None));
                        is_stored = true;
                    }
                    pending.extend(seen.insert(inst).then_some(Value::from(inst)));
                }
            }
        }
    }
    touches.extend(strays.iter().filter(|_| is_stored).map(|&it| read(it, None)));
    touches
}
