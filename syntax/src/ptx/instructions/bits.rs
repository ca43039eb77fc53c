//! Logic, shifts and bit fields.

use std::cell::Cell;

use veriptx_ir::IntPredicate::{Eq, Ne, Slt, Uge, Ult};
use veriptx_ir::{BinaryOp, Type, Value};

use super::{Instruction, pair};
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::builder::Builder;
use crate::ptx::syntax::Operand;
use crate::ptx::types::Scalar;

const U32: Scalar = Scalar::U32;

/// A shift by a 32-bit count, which is clamped to the width.
fn clamped(b: &Builder, op: BinaryOp, value: Value, count: Value) -> Value {
    let width = b.width(value);
    let shifted = |count| b.binary(op, value, b.resize(count, width, false));
    match op {
        BinaryOp::AShr => shifted(b.at_most(count, width - 1)),
        _ => {
            b.select(b.compare(Ult, count, i64::from(width)), shifted(b.and(count, i64::from(width - 1))), 0)
        }
    }
}

/// `count` ones in the low bits, or as many as fit.
fn low_ones(b: &Builder, width: u32, count: Value) -> Value {
    b.not(clamped(b, BinaryOp::Shl, b.int(width, -1), count))
}

/// A count as `.clamp` or `.wrap` takes it.
fn limited(b: &Builder, mode: &str, count: Value) -> Value {
    if mode == "clamp" { b.at_most(count, 32) } else { b.and(count, 31) }
}

/// The low `len` bits of `value`, extended.
fn extend_low(b: &Builder, value: Value, len: Value, signed: bool) -> Value {
    let width = b.width(value);
    if !signed {
        return b.and(value, low_ones(b, width, len));
    }
    // With no bits to keep, the first shift leaves zero.
    let spare = b.sub(b.int(32, width.into()), b.at_most(len, width));
    clamped(b, BinaryOp::AShr, clamped(b, BinaryOp::Shl, value, spare), spare)
}

fn leading_zeros(b: &Builder, value: Value) -> Value {
    b.resize(b.overloaded("ctlz", &[value, b.int(1, 0)]), 32, false)
}

/// `and`, `or`, `xor`, `not` and `cnot`.
pub fn logic(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty(if i.opcode == "cnot" { "b16 b32 b64" } else { "pred b16 b32 b64" })?;
    match BinaryOp::from_keyword(i.opcode) {
        Some(op) => body.compute(i, [ty; 2], |b, [x, y]| b.binary(op, x, y)),
        None if i.opcode == "not" => body.compute(i, [ty], |b, [x]| b.not(x)),
        None => body.compute(i, [ty], |b, [x]| b.resize(b.compare(Eq, x, 0), ty.width, false)),
    }
}

pub fn lop3(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty("b32")?;
    let ([x, y, z, table], combined) = match i.any_of("and or").and_then(BinaryOp::from_keyword) {
        Some(op) => {
            let [x, y, z, table, q] = body.sources(i, [ty, ty, ty, U32, Scalar::PRED])?;
            ([x, y, z, table], Some((op, q)))
        }
        None => (body.sources(i, [ty, ty, ty, U32])?, None),
    };
    let b = &body.code;
    let table = b.known(table).and_then(|table| u8::try_from(table.to_u64()?).ok());
    let result = look_up(b, table.ok_or("the table of `lop3` is a constant from 0 to 255")?, &[x, y, z]);
    let Some((op, q)) = combined else { return body.write(&i.operands[0], result) };
    let ([d, p], test) = (pair(&i.operands[0]), b.binary(op, b.compare(Ne, result, 0), q));
    body.write(d, result)?;
    body.write(p, test)
}

/// The function whose truth table is `table`. The first input chooses between its halves.
fn look_up(b: &Builder, table: u8, inputs: &[Value]) -> Value {
    let Some((&first, rest)) = inputs.split_first() else { return b.int(32, -i64::from(table & 1)) };
    let half = 1 << rest.len();
    let (low, high) = (table & ((1 << half) - 1), table >> half);
    if low == high {
        return look_up(b, low, rest);
    }
    let only_where = |input, table| match look_up(b, table, rest) {
        value if b.known(value).is_some_and(|bits| bits.is_ones()) => input,
        value => b.and(input, value),
    };
    match (low, high) {
        (0, _) => only_where(first, high),
        (_, 0) => only_where(b.not(first), low),
        _ => b.or(only_where(first, high), only_where(b.not(first), low)),
    }
}

/// `shl` and `shr`.
pub fn shift(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty(if i.opcode == "shl" { "b16 b32 b64" } else { "b16 b32 b64 u16 u32 u64 s16 s32 s64" })?;
    let op = match i.opcode {
        "shl" => BinaryOp::Shl,
        _ if ty.is_signed() => BinaryOp::AShr,
        _ => BinaryOp::LShr,
    };
    if let (16, [_, _, Operand::Literal(count)]) = (ty.width, i.operands) {
        let count = count.encode(U32)?;
        let is_alike = count.active_bits() <= 16 || count.resize(16).active_bits() > 4;
        ensure!(is_alike, "ptxas keeps only 16 bits of this count");
    }
    body.compute(i, [ty, U32], |b, [x, count]| clamped(b, op, x, count))
}

pub fn funnel_shift(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (direction, mode, ty) = (i.one_of("l r")?, i.one_of("clamp wrap")?, i.ty("b32")?);
    body.compute(i, [ty, ty, U32], |b, [low, high, count]| {
        let wrapped = b.overloaded(&format!("fsh{direction}"), &[high, low, count]);
        match mode {
            "wrap" => wrapped,
            _ => b.select(b.compare(Ult, count, 32), wrapped, if direction == "l" { low } else { high }),
        }
    })
}

/// `popc`, `clz` and `brev`.
pub fn count(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty("b32 b64")?;
    body.compute(i, [ty], |b, [x]| match i.opcode {
        "popc" => b.resize(b.overloaded("ctpop", &[x]), 32, false),
        "clz" => leading_zeros(b, x),
        _ => b.overloaded("bitreverse", &[x]),
    })
}

pub fn bfind(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (as_shift, ty) = (i.has("shiftamt"), i.ty("u32 u64 s32 s64")?);
    let top = i64::from(ty.width - 1);
    body.compute(i, [ty], |b, [x]| {
        let x = if ty.is_signed() { b.xor(x, b.binary(BinaryOp::AShr, x, top)) } else { x };
        let zeros = leading_zeros(b, x);
        if as_shift { b.select(b.compare(Ne, x, 0), zeros, -1) } else { b.sub(b.int(32, top), zeros) }
    })
}

/// The position of the set bit that is the `offset`th from `base`, upwards or downwards.
pub fn fns(body: &mut Body, i: &mut Instruction) -> Result<()> {
    // A base above 31 has no stated result.
    if body.is_for_proof() {
        return super::primitives::translate(body, i);
    }
    let ty = i.ty("b32")?;
    body.compute(i, [ty; 3], |b, [mask, base, offset]| {
        let ones = |value| b.overloaded("ctpop", &[value]);
        // A search downwards is one upwards in the mirror image.
        let down = b.compare(Slt, offset, 0);
        let mirrored = |position| b.select(down, b.xor(position, 31), position);
        let (mask, base) =
            (b.select(down, b.overloaded("bitreverse", &[mask]), mask), mirrored(b.and(base, 31)));
        let stays = b.compare(Eq, offset, 0);
        let candidates = b.and(mask, b.shl(b.select(stays, b.int(32, 1), -1), base));
        let wanted = b.select(stays, b.int(32, 1), b.overloaded("abs", &[offset, b.int(1, 0)]));
        // The last position that has too few candidates below it.
        let position = [16, 8, 4, 2, 1].into_iter().fold(b.int(32, 0), |position, step: i64| {
            let further = b.or(position, step);
            let below = ones(b.and(candidates, b.not(b.shl(b.int(32, -1), further))));
            b.select(b.compare(Ult, below, wanted), further, position)
        });
        b.select(b.compare(Uge, ones(candidates), wanted), mirrored(position), -1)
    })
}

/// Refuses a proof the meaning of a 64-bit field whose position or length may be above 255. ptxas does not mask those.
fn check_field(body: &Body, width: u32, are_small: bool) -> Result<()> {
    ensure!(width < 64 || are_small || !body.is_to_be_proved(), "the field may be out of range");
    Ok(())
}

fn are_small(b: &Builder, values: [Value; 2]) -> bool {
    values.into_iter().all(|it| b.known(it).is_some_and(|it| it.active_bits() <= 8))
}

pub fn bfe(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (ty, is_plain) = (i.ty("u32 u64 s32 s64")?, Cell::new(false));
    let op = if ty.is_signed() { BinaryOp::AShr } else { BinaryOp::LShr };
    body.compute(i, [ty, U32, U32], |b, [x, position, len]| {
        is_plain.set(are_small(b, [position, len]));
        extend_low(b, clamped(b, op, x, b.and(position, 0xff)), b.and(len, 0xff), ty.is_signed())
    })?;
    check_field(body, ty.width, is_plain.get())
}

pub fn bfi(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (ty, is_plain) = (i.ty("b32 b64")?, Cell::new(false));
    body.compute(i, [ty, ty, U32, U32], |b, [field, into, position, len]| {
        is_plain.set(are_small(b, [position, len]));
        let position = b.and(position, 0xff);
        let placed = |value| clamped(b, BinaryOp::Shl, value, position);
        let mask = placed(low_ones(b, ty.width, b.and(len, 0xff)));
        b.or(b.and(into, b.not(mask)), b.and(placed(field), mask))
    })?;
    check_field(body, ty.width, is_plain.get())
}

pub fn bmsk(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (mode, ty) = (i.one_of("clamp wrap")?, i.ty("b32")?);
    body.compute(i, [ty; 2], |b, [position, len]| {
        clamped(b, BinaryOp::Shl, low_ones(b, 32, limited(b, mode, len)), limited(b, mode, position))
    })
}

pub fn szext(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (mode, ty) = (i.one_of("clamp wrap")?, i.ty("u32 s32")?);
    body.compute(i, [ty, U32], |b, [x, len]| extend_low(b, x, limited(b, mode, len), ty.is_signed()))
}

pub fn prmt(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty("b32")?;
    // The selectors of the default mode that each mode stands for, from 3 down to 0.
    let selectors: Option<u64> = i.take(|mode| match mode {
        "f4e" => Some(0x6543_5432_4321_3210),
        "b4e" => Some(0x0123_7012_6701_5670),
        "rc8" => Some(0x3333_2222_1111_0000),
        "ecl" => Some(0x3333_3222_3211_3210),
        "ecr" => Some(0x3210_2210_1110_0000),
        "rc16" => Some(0x3232_1010_3232_1010),
        _ => None,
    });
    body.compute(i, [ty; 3], |b, [x, y, control]| {
        let selector = selectors.map_or(control, |selectors| {
            let start = b.resize(b.shl(b.and(control, 3), 4), 64, false);
            b.and(b.resize(b.lshr(b.int(64, selectors as i64), start), 32, false), 0xffff)
        });
        b.call("llvm.nvvm.prmt", Type::I32, &[x, y, selector])
    })
}
