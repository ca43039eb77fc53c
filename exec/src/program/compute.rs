//! The operations that only read and write registers.
//!
//! The lanes whose operands are defined and narrow are computed together, by a loop that is made for the operation.
//! Any other lane goes through the same meaning, on words that know their uninitialised bits.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use veriptx_ir::semantics::{self, Scalar};
use veriptx_ir::{AddrSpace, BinaryOp, CastOp, Flags, GepStep, IntPredicate};

use super::domains::{Concrete, Narrow, Shadowed};
use crate::address::{space_of, window};
use crate::cell::{Cell, low_bits};
use crate::finding::{Checked, Problem, in_lane};
use crate::program::{Integer, IntegerKind, Operation, Slot};
use crate::register::{Register, copy, each, tabulate};

/// For a lane, the addresses that are in or just past the object at an address.
type Bounds<'a> = &'a dyn Fn(usize, AddrSpace, u64) -> Option<RangeInclusive<u64>>;

/// No product of two numbers below this overflows.
const SMALL: u64 = 1 << 31;

/// Runs `operation` in `lanes`, if it is one of those.
#[inline]
pub(crate) fn compute<const N: usize>(
    operation: &Operation,
    registers: &mut [Register<N>],
    lanes: u32,
    bounds: Bounds<'_>,
) -> Checked {
    match operation {
        &Operation::Move { to, from } => copy(registers, to as usize, from as usize, lanes),
        Operation::Integer(op) => integer(op, registers, lanes, bounds)?,
        Operation::Scalar { function, to, args } => {
            let operands = || args.iter().map(|&arg| &registers[arg as usize]);
            let tainted = lanes & operands().fold(0, |all, it| all | it.tainted);
            let (columns, mut bits): (SmallVec<[_; 4]>, _) =
                (operands().map(|it| &it.bits[..]).collect(), [0; N]);
            let poison = each(tainted)
                .filter(|&lane| operands().any(|it| it.get(lane).is_poison()))
                .fold(function.in_lanes(&columns, lanes & !tainted, &mut bits), |all, lane| all | 1 << lane);
            drop(columns);
            let result = &mut registers[to.first as usize];
            result.assign(lanes, &bits.map(|bits| bits & low_bits(to.width)));
            result.fill(tainted, Cell::uninitialised(to.width));
            result.fill(poison, Cell::POISON);
        }
        Operation::Freeze(slot) => {
            for register in &mut registers[slot.registers()] {
                for lane in each(lanes & register.tainted) {
                    let Cell { bits, undef } = register.get(lane);
                    register.set(lane, Cell::defined(bits & !undef));
                }
            }
        }
        Operation::Gather { to, from, start } => gather(registers, lanes, *to, from, *start),
        _ => {}
    }
    Ok(())
}

fn integer<const N: usize>(
    op: &Integer,
    registers: &mut [Register<N>],
    lanes: u32,
    bounds: Bounds<'_>,
) -> Checked {
    let register = |index: usize| op.args[index].first as usize;
    let tainted = op.args.iter().fold(0, |all, arg| all | registers[arg.first as usize].tainted);
    let alone = match op.kind {
        _ if !op.is_narrow => lanes,
        // The arm that is not chosen is often undefined, in PTX.
        IntegerKind::Select if op.to.first != op.args[0].first => {
            let condition = &registers[register(0)];
            let (decided, truths) = (lanes & !condition.tainted, condition.truths());
            copy(registers, op.to.first as usize, register(1), decided & truths);
            copy(registers, op.to.first as usize, register(2), decided & !truths);
            lanes & !decided
        }
        IntegerKind::Gep(ref steps, space) => match steps[..] {
            [GepStep::Scaled(size @ ..SMALL)] => {
                lanes & !step(op, (size, space), registers, lanes & !tainted, bounds)
            }
            _ => lanes,
        },
        _ => match together(op, registers, lanes & !tainted) {
            true => lanes & tainted,
            false => lanes,
        },
    };
    for lane in each(alone) {
        match op.is_narrow && tainted >> lane & 1 == 0 {
            true => one(&Narrow, op, registers, lane, bounds),
            false => one(&Shadowed::default(), op, registers, lane, bounds),
        }
        .map_err(in_lane(lane))?;
    }
    Ok(())
}

/// Evaluates `$body` with `$name` a constant, for each of the listed values that `$value` may have.
macro_rules! specialised {
    ($name:ident = $value:expr, [$($case:expr),*], $body:expr, $otherwise:expr) => {
        match $value {
            $(it if it == $case => { let $name = $case; $body })*
            _ => $otherwise,
        }
    };
}

/// Computes the common operations on defined lanes. `false` if `op` is not one.
#[inline(always)]
fn together<const N: usize>(op: &Integer, registers: &mut [Register<N>], lanes: u32) -> bool {
    use {BinaryOp::*, IntPredicate::*};
    let (d, flags, mut bits) = (&Narrow, op.flags, [0; N]);
    let [(a, width), (b, _)] =
        [op.args[0], op.args[op.args.len() - 1]].map(|it| (&registers[it.first as usize].bits, it.width));
    macro_rules! table {
        (|$lane:ident| $value:expr) => {
            tabulate(
                lanes,
                &mut bits,
                #[inline(always)]
                |$lane| {
                    let $lane = $lane % N;
                    Narrow::bits($value)
                },
            )
        };
    }
    let arg = Narrow::scalar;
    let poison = match op.kind {
        IntegerKind::Binary(op) => specialised!(
            op = op,
            [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr],
            specialised!(
                width = width,
                [32, 64],
                specialised!(
                    flags = flags,
                    [Flags::NONE, Flags::NSW, Flags::NUW | Flags::NSW],
                    table!(|it| semantics::binary(d, op, flags, arg(width, a[it]), arg(width, b[it]))),
                    table!(|it| semantics::binary(d, op, flags, arg(width, a[it]), arg(width, b[it])))
                ),
                table!(|it| semantics::binary(d, op, flags, arg(width, a[it]), arg(width, b[it])))
            ),
            return false
        ),
        IntegerKind::Compare(predicate) => specialised!(
            predicate = predicate,
            [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge],
            table!(|it| semantics::compare(d, predicate, flags, arg(width, a[it]), arg(width, b[it]))),
            return false
        ),
        IntegerKind::Cast(cast) => specialised!(
            flags = flags,
            [Flags::NONE],
            match cast {
                CastOp::SExt =>
                    table!(|it| semantics::int_cast(d, CastOp::SExt, flags, arg(width, a[it]), op.to.width)),
                _ => table!(|it| semantics::int_cast(d, CastOp::ZExt, flags, arg(width, a[it]), op.to.width)),
            },
            table!(|it| semantics::int_cast(d, cast, flags, arg(width, a[it]), op.to.width))
        ),
        _ => return false,
    };
    let result = &mut registers[op.to.first as usize];
    result.assign(lanes, &bits);
    result.fill(poison, Cell::POISON);
    true
}

/// Computes a `getelementptr` of one index in the lanes where no flag can make it poison, and gives those.
fn step<const N: usize>(
    op: &Integer,
    (size, space): (u64, AddrSpace),
    registers: &mut [Register<N>],
    lanes: u32,
    bounds: Bounds<'_>,
) -> u32 {
    let [bases, indices] = [0, 1].map(|it| &registers[op.args[it].first as usize].bits);
    let spare = 64 - op.args[1].width;
    let index = |lane: usize| (indices[lane % N] << spare) as i64 >> spare;
    let address = |lane: usize| bases[lane % N].wrapping_add((index(lane) as u64).wrapping_mul(size));
    let stays = |lane: usize, object: &RangeInclusive<u64>| {
        let least = if op.flags.contains(Flags::NUW) { 0 } else { -(SMALL as i64) };
        (least..SMALL as i64).contains(&index(lane))
            & object.contains(&bases[lane % N])
            & object.contains(&address(lane))
    };
    let (mut bits, first) = ([0; N], lanes.trailing_zeros() as usize % N);
    let object = |lane: usize| bounds(lane, space, bases[lane]);
    let others = if op.flags.is_empty() {
        tabulate(lanes, &mut bits, |lane| Some(address(lane) & low_bits(op.to.width)))
    } else if op.to.width < 64 {
        lanes
    } else if space_of(bases[first].wrapping_add(window(space))) == AddrSpace::LOCAL {
        // Each lane has a stack of its own.
        tabulate(lanes, &mut bits, |lane| stays(lane, &object(lane)?).then(|| address(lane)))
    } else {
        object(first)
            .map_or(lanes, |object| tabulate(lanes, &mut bits, |it| stays(it, &object).then(|| address(it))))
    };
    registers[op.to.first as usize].assign(lanes & !others, &bits);
    lanes & !others
}

#[inline(never)]
fn one<D: Concrete, const N: usize>(
    d: &D,
    Integer { kind, flags, to, args, .. }: &Integer,
    registers: &mut [Register<N>],
    lane: usize,
    bounds: Bounds<'_>,
) -> Checked {
    let arg = |index: usize| d.get(registers, lane, args[index]);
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
            let args: SmallVec<[_; 3]> = (0..args.len()).map(arg).collect();
            let (value, overflow) = semantics::integer_intrinsic(d, op, &args);
            if let Some(bits) = overflow {
                d.put(
                    registers,
                    lane,
                    Slot { first: to.registers().end as u32, width: 1 },
                    Scalar { bits, ..value },
                );
            }
            value
        }
        IntegerKind::Atomic(op) => {
            let bits = semantics::atomic_update(d, op, arg(0).bits, arg(1).bits).unwrap_or(arg(1).bits);
            Scalar { bits, poison: d.or(arg(0).poison, arg(1).poison) }
        }
        IntegerKind::Gep(ref steps, space) => {
            let indices = steps.iter().enumerate().map(|(index, &step)| (step, arg(index + 1)));
            let base = d.known(arg(0).bits).filter(|_| flags.contains(Flags::INBOUNDS));
            let object = base.map(|base| bounds(lane, space, base));
            // An address that is not defined is no more wrong for being out of bounds.
            let is_in = |address| match &object {
                Some(Some(object)) => d.known(address).is_none_or(|it| object.contains(&it)),
                Some(None) => false,
                None => true,
            };
            semantics::advance(d, *flags, arg(0), indices, |address| d.truth(is_in(address)))
        }
    };
    d.put(registers, lane, *to, result);
    Ok(())
}

fn gather<const N: usize>(registers: &mut [Register<N>], lanes: u32, to: Slot, from: &[Slot], start: u32) {
    let sources = || from.iter().flat_map(|slot| &registers[slot.registers()]);
    let tainted = lanes & sources().fold(0, |all, it| all | it.tainted);
    let poison = each(tainted)
        .filter(|&lane| sources().any(|it| it.get(lane).is_poison()))
        .fold(0, |all, it| all | 1 << it);
    for (low, register) in (0..).step_by(64).zip(to.registers()) {
        let (width, mut bits, mut undef, mut filled) = ((to.width - low).min(64), [0; N], [0; N], 0);
        while filled < width {
            let position = start + low + filled;
            let (part, bit) = (from[(position / from[0].width) as usize], position % from[0].width);
            let taken = (width - filled).min(part.width - bit).min(64 - bit % 64);
            let source = &registers[(part.first + bit / 64) as usize];
            let moved = |word: u64| (word >> (bit % 64) & low_bits(taken)) << filled;
            bits.iter_mut().zip(source.bits).for_each(|(bits, word)| *bits |= moved(word));
            each(tainted).for_each(|lane| undef[lane] |= moved(source.get(lane).undef));
            filled += taken;
        }
        let register = &mut registers[register];
        register.assign(lanes, &bits);
        each(tainted).for_each(|lane| register.set(lane, Cell { bits: bits[lane], undef: undef[lane] }));
        register.fill(poison, Cell::POISON);
    }
}
