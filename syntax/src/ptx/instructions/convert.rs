//! `cvt`.

use veriptx_ir::{Bits, CastOp, Type, Value};

use super::{Instruction, is_among};
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::builder::Builder;
use crate::ptx::types::{Class, Scalar};

pub fn cvt(body: &mut Body, i: &mut Instruction) -> Result<()> {
    if i.has("pack") {
        return pack(body, i);
    }
    let (Some(to), Some(from)) = (i.take(Scalar::named), i.take(Scalar::named)) else {
        return Err(i.unknown());
    };
    let is_number = |ty: Scalar| ty.is_float() || (ty.is_integer() && ty.lanes == 1);
    i.require(is_number(to) && is_number(from) && from.lanes <= to.lanes)?;
    // A packed result is made of as many scalars as it has lanes.
    let count = (to.lanes / from.lanes) as usize;
    // Four of them are a vector. A stochastic rounding takes its random bits last.
    let (listed, is_stochastic) = (if count == 4 { 1 } else { count }, i.mentions("rs"));
    let wanted = 1 + listed + usize::from(is_stochastic);
    ensure!(i.operands.len() == wanted, "{}", i.miscounted(wanted));
    let mut sources = match count {
        4 => body.read_lanes(&i.operands[1], from, count)?,
        _ => i.operands[1..=count].iter().map(|it| body.read_low(it, from)).collect::<Result<Vec<_>>>()?,
    };
    sources.extend(is_stochastic.then(|| body.read(&i.operands[wanted - 1], Scalar::U32)).transpose()?);

    let b = &body.code;
    let result = if to.is_integer() && from.is_integer() {
        let value = if i.has("sat") { saturate(b, sources[0], from, to) } else { sources[0] };
        b.resize(value, to.width, from.is_signed())
    } else if let Some(op) = plain_cast(i, from, to).filter(|_| !body.flushes_denormals()) {
        i.has("rn");
        b.bitcast(b.cast(op, b.bitcast(sources[0], from.to_type()), to.to_type()), Type::Int(to.width))
    } else {
        i.modifiers
            .retain(|word| !is_among(word, "rn rz rm rp rs rna rni rzi rmi rpi ftz sat relu satfinite"));
        i.check_modifiers_used()?;
        body.call_primitive(i.mnemonic, Type::Int(to.width), &sources)?
    };
    body.write_extended(&i.operands[0], result, to)
}

/// The cast of LLVM's that does just this, if there is one.
fn plain_cast(i: &Instruction, from: Scalar, to: Scalar) -> Option<CastOp> {
    match (from.class, to.class, &i.modifiers[..]) {
        _ if to.lanes > 1 => None,
        (Class::Float(_), Class::Float(_), []) if from.width < to.width => Some(CastOp::FpExt),
        (Class::Float(_), Class::Float(_), ["rn"]) if from.width > to.width => Some(CastOp::FpTrunc),
        (Class::Signed, Class::Float(_), ["rn"]) => Some(CastOp::SiToFp),
        (Class::Unsigned, Class::Float(_), ["rn"]) => Some(CastOp::UiToFp),
        _ => None,
    }
}

/// Clamps a value of type `from` to the range of `to`.
fn saturate(b: &Builder, mut value: Value, from: Scalar, to: Scalar) -> Value {
    let magnitude = |ty: Scalar| ty.width - u32::from(ty.is_signed());
    if from.is_signed() && !(to.is_signed() && to.width >= from.width) {
        let least = if to.is_signed() { -1 << magnitude(to) } else { 0 };
        value = b.overloaded("smax", &[value, b.int(from.width, least)]);
    }
    if magnitude(to) < magnitude(from) {
        let most = b.bits(Bits::low_mask(from.width, magnitude(to)));
        value = b.overloaded(if from.is_signed() { "smin" } else { "umin" }, &[value, most]);
    }
    value
}

/// `cvt.pack`: two saturated values, the first above the second, and above them the low bits of a third.
fn pack(body: &mut Body, i: &mut Instruction) -> Result<()> {
    i.one_of("sat")?;
    let (sign, width) = i.one_of("u16 s16 u8 s8 u4 s4 u2 s2")?.split_at(1);
    let class = if sign == "s" { Class::Signed } else { Class::Unsigned };
    let (to, from) = (Scalar::new(class, width.parse().map_err(|_| i.unknown())?), i.ty("s32")?);
    let both =
        |b: &Builder, x, y| b.join(&[y, x].map(|value| b.field(saturate(b, value, from, to), 0, to.width)));
    if to.width == 16 {
        return body.compute(i, [from; 2], |b, [x, y]| both(b, x, y));
    }
    let rest = i.ty("b32")?;
    body.compute(i, [from, from, rest], |b, [x, y, z]| {
        b.or(b.shl(z, i64::from(2 * to.width)), b.resize(both(b, x, y), 32, false))
    })
}
