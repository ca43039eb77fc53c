//! Integer arithmetic, with and without the carry flag.

use veriptx_ir::IntPredicate::{Eq, Slt, Ult};
use veriptx_ir::{BinaryOp, Bits, Value};

use super::Instruction;
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::builder::Builder;
use crate::ptx::types::Scalar;

const INTEGERS: &str = "u16 u32 u64 s16 s32 s64";
const PACKED_TOO: &str = "u16 u32 u64 s16 s32 s64 u16x2 s16x2";

fn lanewise(b: &Builder, ty: Scalar, [x, y]: [Value; 2], lane: impl Fn(Value, Value) -> Value) -> Value {
    let (xs, ys) = (b.split(x, ty.lanes), b.split(y, ty.lanes));
    b.join(&xs.into_iter().zip(ys).map(|(x, y)| lane(x, y)).collect::<Vec<_>>())
}

/// `add`, `sub`, `addc` and `subc`.
pub fn add(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let op = if i.opcode.starts_with("add") { BinaryOp::Add } else { BinaryOp::Sub };
    let ty = i.ty(if i.opcode == "add" { PACKED_TOO } else { INTEGERS })?;
    let [x, y] = body.sources(i, [ty; 2])?;
    if ty.lanes > 1 {
        return body.write(&i.operands[0], lanewise(&body.code, ty, [x, y], |x, y| body.code.add(x, y)));
    }
    accumulate(body, i, ty, op, [x, y])
}

/// Writes `x + y` or `x - y`, with the saturation or the carries that the instruction asks for.
fn accumulate(
    body: &mut Body,
    i: &mut Instruction,
    ty: Scalar,
    op: BinaryOp,
    [x, y]: [Value; 2],
) -> Result<()> {
    let (takes_carry, gives_carry) = (i.opcode.ends_with('c'), i.has("cc"));
    if !takes_carry && !gives_carry {
        let result = match ty.is_signed() && ty.width == 32 && i.has("sat") {
            true => body.code.overloaded(&format!("s{op}.sat"), &[x, y]),
            false => body.code.binary(op, x, y),
        };
        return body.write(&i.operands[0], result);
    }
    i.require(ty.width >= 32)?;
    let flag = takes_carry.then(|| body.get(body.carry));
    let b = &body.code;
    // ptxas keeps the complement of a borrow, which shows where sums and differences share the flag.
    let as_flag = |carry| if op == BinaryOp::Add { carry } else { b.not(carry) };
    let carry = b.resize(flag.map_or_else(|| b.int(1, 0), as_flag), ty.width, false);
    let partial = b.binary(op, x, y);
    let result = b.binary(op, partial, carry);
    if gives_carry {
        let wrapped = |before, after| match op {
            _ if before == after => b.int(1, 0),
            BinaryOp::Add => b.compare(Ult, after, before),
            _ => b.compare(Ult, before, after),
        };
        let flag = as_flag(b.or(wrapped(x, partial), wrapped(partial, result)));
        body.set(body.carry, flag);
    }
    body.write(&i.operands[0], result)
}

/// `mul`, `mad`, `madc`, `mul24` and `mad24`.
pub fn multiply(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let is_24 = i.opcode.ends_with("24");
    let ty = i.ty(if is_24 { "u32 s32" } else { INTEGERS })?;
    let may_widen = ty.width < 64 && matches!(i.opcode, "mul" | "mad") && !i.mentions("cc");
    let mode = i.one_of(if may_widen { "lo hi wide" } else { "lo hi" })?;
    i.require((mode == "hi" || !i.mentions("sat")) && !(is_24 && i.mentions("cc")))?;

    let (width, signed) = (ty.width, ty.is_signed());
    let product = |b: &Builder, x, y| {
        let widen = |value| b.resize(if is_24 { b.field(value, 0, 24) } else { value }, 2 * width, signed);
        match (mode, is_24) {
            ("lo", false) => b.mul(x, y),
            ("lo", true) => b.field(b.mul(widen(x), widen(y)), 0, width),
            ("hi", _) => b.field(b.mul(widen(x), widen(y)), if is_24 { 16 } else { width }, width),
            _ => b.mul(widen(x), widen(y)),
        }
    };
    if i.opcode.starts_with("mul") {
        return body.compute(i, [ty; 2], |b, [x, y]| product(b, x, y));
    }
    let sum = if mode == "wide" { Scalar::new(ty.class, 2 * width) } else { ty };
    let [x, y, z] = body.sources(i, [ty, ty, sum])?;
    accumulate(body, i, sum, BinaryOp::Add, [product(&body.code, x, y), z])
}

/// `div` and `rem`. Division by zero gives an unspecified value, and the one quotient that overflows wraps.
pub fn divide(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty(INTEGERS)?;
    let op = match (i.opcode, ty.is_signed()) {
        ("div", true) => BinaryOp::SDiv,
        ("div", false) => BinaryOp::UDiv,
        (_, true) => BinaryOp::SRem,
        (_, false) => BinaryOp::URem,
    };
    let may_be_undefined = body.is_to_be_proved();
    body.compute(i, [ty; 2], |b, [x, y]| {
        if may_be_undefined || b.known(y).is_some_and(|y| !y.is_zero() && !y.is_ones()) {
            return b.binary(op, x, y);
        }
        // The tests must see the same values as the division does, even of a register that was never written.
        let (x, y) = (if ty.is_signed() { b.freeze(x) } else { x }, b.freeze(y));
        let is_zero = b.compare(Eq, y, 0);
        let is_undefined = match ty.is_signed() {
            true => b.or(
                is_zero,
                b.and(b.compare(Eq, x, b.bits(Bits::sign_mask(ty.width))), b.compare(Eq, y, -1)),
            ),
            false => is_zero,
        };
        let result = b.binary(op, x, b.select(is_undefined, b.int(ty.width, 1), y));
        b.select(is_zero, b.unspecified(ty.width), result)
    })
}

/// `abs` and `neg`.
pub fn change_sign(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty("s16 s32 s64")?;
    body.compute(i, [ty], |b, [x]| match i.opcode {
        "abs" => b.overloaded("abs", &[x, b.int(1, 0)]),
        _ => b.sub(b.int(ty.width, 0), x),
    })
}

/// `min` and `max`.
pub fn extreme(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty(PACKED_TOO)?;
    let relu = ty.is_signed() && ty.width == 32 && i.has("relu");
    let name = format!("{}{}", if ty.is_signed() { 's' } else { 'u' }, i.opcode);
    body.compute(i, [ty; 2], |b, sources| {
        lanewise(b, ty, sources, |x, y| {
            let result = b.overloaded(&name, &[x, y]);
            if relu { b.overloaded("smax", &[result, b.int(ty.lane().width, 0)]) } else { result }
        })
    })
}

pub fn sad(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty(INTEGERS)?;
    let less = if ty.is_signed() { Slt } else { Ult };
    body.compute(i, [ty; 3], |b, [x, y, z]| {
        b.add(z, b.select(b.compare(less, x, y), b.sub(y, x), b.sub(x, y)))
    })
}

/// `dp4a` and `dp2a`.
pub fn dot_product(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (first, second) = (i.ty("u32 s32")?, i.ty("u32 s32")?);
    let count = if i.opcode == "dp4a" { 4 } else { 2 };
    let skipped = if count == 2 && i.one_of("lo hi")? == "hi" { 2 } else { 0 };
    body.compute(i, [first, second, Scalar::U32], |b, [x, y, z]| {
        (0..count).fold(z, |sum, index| {
            let x = b.resize(b.field(x, index * 32 / count, 32 / count), 32, first.is_signed());
            let y = b.resize(b.field(y, (skipped + index) * 8, 8), 32, second.is_signed());
            b.add(sum, b.mul(x, y))
        })
    })
}
