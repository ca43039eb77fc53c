//! The operations that only read and write registers.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::semantics::{self, Scalar};
use veriptx_ir::{AddrSpace, Flags};

use super::domains::{Concrete, Narrow, Shadowed};
use crate::cell::{Cell, low_bits};
use crate::finding::{Checked, Problem};
use crate::program::{Integer, IntegerKind, Operation, Slot};

/// Runs `operation` if it is one of those. `bounds` gives the addresses that are in or just past the object
/// at an address.
#[inline]
pub(crate) fn compute(
    operation: &Operation,
    registers: &mut [Cell],
    bounds: impl Fn(AddrSpace, u64) -> Option<RangeInclusive<u64>>,
) -> Checked {
    match operation {
        &Operation::Move { to, from } => registers[to as usize] = registers[from as usize],
        Operation::Integer(op)
            if op.is_narrow && op.args.iter().all(|arg| registers[arg.first as usize].is_defined()) =>
        {
            integer(&Narrow, op, registers, &bounds)?;
        }
        Operation::Integer(op) => shadowed(op, registers, &bounds)?,
        Operation::Scalar { function, to, args } => {
            let cells = || args.iter().map(|&arg| registers[arg as usize]);
            registers[to.first as usize] = if cells().all(Cell::is_defined) {
                let bits: SmallVec<[u64; 4]> = cells().map(|cell| cell.bits).collect();
                function(&bits).map_or(Cell::POISON, |bits| Cell::defined(bits & low_bits(to.width)))
            } else if cells().any(Cell::is_poison) {
                Cell::POISON
            } else {
                Cell::uninitialised(to.width)
            };
        }
        Operation::Freeze(slot) => {
            registers[slot.registers()]
                .iter_mut()
                .for_each(|cell| *cell = Cell::defined(cell.bits & !cell.undef));
        }
        Operation::Gather { to, from, start } => gather(registers, *to, from, *start),
        _ => {}
    }
    Ok(())
}

#[inline(never)]
fn shadowed(
    op: &Integer,
    registers: &mut [Cell],
    bounds: &dyn Fn(AddrSpace, u64) -> Option<RangeInclusive<u64>>,
) -> Checked {
    integer(&Shadowed::default(), op, registers, &bounds)
}

#[inline(always)]
fn integer<D: Concrete>(
    d: &D,
    Integer { kind, flags, to, args, .. }: &Integer,
    registers: &mut [Cell],
    bounds: &impl Fn(AddrSpace, u64) -> Option<RangeInclusive<u64>>,
) -> Checked {
    let arg = |index: usize| d.get(registers, args[index]);
    let result = match *kind {
        IntegerKind::Binary(op) => {
            if op.is_division() && d.known(semantics::division_is_undefined(d, op, arg(0), arg(1))) == Some(1)
            {
                return Err(
                    Problem::Undefined.fault(format!("`{op}` divides by zero or by poison, or overflows"))
                );
            }
            semantics::binary(d, op, *flags, arg(0), arg(1))
        }
        IntegerKind::Compare(predicate) => semantics::compare(d, predicate, *flags, arg(0), arg(1)),
        IntegerKind::Cast(op) => semantics::int_cast(d, op, *flags, arg(0), to.width),
        IntegerKind::Select => semantics::select(d, arg(0), arg(1), arg(2)),
        IntegerKind::Intrinsic(op) => {
            intrinsic(d, op, *to, args, registers);
            return Ok(());
        }
        IntegerKind::Atomic(op) => {
            let bits = semantics::atomic_update(d, op, arg(0).bits, arg(1).bits).unwrap_or(arg(1).bits);
            Scalar { bits, poison: d.or(arg(0).poison, arg(1).poison) }
        }
        IntegerKind::Gep(ref steps, space) => {
            let base = arg(0);
            let object = flags
                .contains(Flags::INBOUNDS)
                .then(|| d.known(base.bits).map(|base| bounds(space, base)))
                .flatten();
            // An address that is not defined is no more wrong for being out of bounds.
            let is_out = |address| {
                Some(
                    !object
                        .as_ref()?
                        .as_ref()
                        .is_some_and(|object| d.known(address).is_none_or(|it| object.contains(&it))),
                )
            };
            let indices = steps.iter().enumerate().map(|(index, &step)| (step, arg(index + 1)));
            semantics::advance(d, *flags, base, indices, |address| d.truth(is_out(address) != Some(true)))
        }
    };
    d.put(registers, *to, result);
    Ok(())
}

#[inline(never)]
fn intrinsic<D: Concrete>(d: &D, op: IntegerOp, to: Slot, args: &[Slot], registers: &mut [Cell]) {
    let args: SmallVec<[_; 3]> = args.iter().map(|&arg| d.get(registers, arg)).collect();
    let (value, overflow) = semantics::integer_intrinsic(d, op, &args);
    d.put(registers, to, value);
    if let Some(bits) = overflow {
        d.put(registers, Slot { first: to.registers().end as u32, width: 1 }, Scalar { bits, ..value });
    }
}

fn gather(registers: &mut [Cell], to: Slot, from: &[Slot], start: u32) {
    let is_poison = from.iter().any(|slot| registers[slot.first as usize].is_poison());
    for (low, register) in (0..).step_by(64).zip(to.registers()) {
        let (width, mut cell, mut filled) = ((to.width - low).min(64), Cell::default(), 0);
        while filled < width {
            let position = start + low + filled;
            let (lane, bit) = (from[(position / from[0].width) as usize], position % from[0].width);
            let taken = (width - filled).min(lane.width - bit).min(64 - bit % 64);
            let source = registers[(lane.first + bit / 64) as usize];
            cell.bits |= (source.bits >> (bit % 64) & low_bits(taken)) << filled;
            cell.undef |= (source.undef >> (bit % 64) & low_bits(taken)) << filled;
            filled += taken;
        }
        registers[register] = if is_poison { Cell::POISON } else { cell };
    }
}
