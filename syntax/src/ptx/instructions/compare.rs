//! Comparison and selection.

use veriptx_ir::{BinaryOp, FloatKind, FloatPredicate, IntPredicate, Op, Type, Value};

use super::{Instruction, pair};
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::builder::Builder;
use crate::ptx::types::{Class, Scalar};

const SELECTED: &str = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";
const COMPARED: &str = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2";

fn int_predicate(word: &str, class: Class) -> Option<IntPredicate> {
    use IntPredicate::*;
    Some(match (word, class) {
        ("eq", _) => Eq,
        ("ne", _) => Ne,
        ("lt", Class::Signed) => Slt,
        ("le", Class::Signed) => Sle,
        ("gt", Class::Signed) => Sgt,
        ("ge", Class::Signed) => Sge,
        ("lt" | "lo", Class::Unsigned) => Ult,
        ("le" | "ls", Class::Unsigned) => Ule,
        ("gt" | "hi", Class::Unsigned) => Ugt,
        ("ge" | "hs", Class::Unsigned) => Uge,
        _ => return None,
    })
}

fn float_predicate(word: &str) -> Option<FloatPredicate> {
    match (word, word.strip_suffix('u')) {
        ("num", _) => Some(FloatPredicate::Ord),
        ("nan", _) => Some(FloatPredicate::Uno),
        ("eq" | "ne" | "lt" | "le" | "gt" | "ge", _) => FloatPredicate::from_keyword(&format!("o{word}")),
        (_, Some(stem @ ("eq" | "ne" | "lt" | "le" | "gt" | "ge"))) => {
            FloatPredicate::from_keyword(&format!("u{stem}"))
        }
        _ => None,
    }
}

/// Takes `.ftz` if the type has it, and gives the bits of that type's exponent.
fn flushed_exponent(i: &mut Instruction, ty: Scalar) -> Option<i64> {
    match ty.class {
        Class::Float(FloatKind::Single) if i.has("ftz") => Some(0x7f80_0000),
        Class::Float(FloatKind::Half) if i.has("ftz") => Some(0x7c00),
        _ => None,
    }
}

fn compare_floats(
    body: &mut Body,
    predicate: FloatPredicate,
    ty: Scalar,
    exponent: Option<i64>,
    operands: [Value; 2],
) -> Result<Value> {
    let [lhs, rhs] = operands.map(|bits| {
        let b = &body.code;
        // A comparison cannot tell the signs of zeros apart.
        let bits = exponent
            .map_or(bits, |mask| b.select(b.compare(IntPredicate::Ne, b.and(bits, mask), 0), bits, 0));
        if ty == Scalar::F32 && body.flushes_denormals() {
            let wide = body.call_primitive("cvt.f64.f32", Type::I64, &[bits])?;
            return Ok(body.code.bitcast(wide, Type::F64));
        }
        Result::<_>::Ok(b.bitcast(bits, ty.to_type()))
    });
    Ok(body.code.emit(Op::FloatCompare { predicate, lhs: lhs?, rhs: rhs? }, Type::BOOL))
}

/// What `setp` and `set` share: the comparison of each lane, and the predicate that it is combined with.
struct Comparison {
    lanes: Vec<Value>,
    combined: Option<(BinaryOp, Value)>,
}

impl Comparison {
    fn new(body: &mut Body, i: &mut Instruction) -> Result<Self> {
        let ty = i.ty(COMPARED)?;
        let ([x, y], combined) = match i.any_of("and or xor").and_then(BinaryOp::from_keyword) {
            Some(op) => body.sources(i, [ty, ty, Scalar::PRED]).map(|[x, y, c]| ([x, y], Some((op, c))))?,
            None => (body.sources(i, [ty; 2])?, None),
        };
        if !ty.is_float() {
            let predicate = i.take(|word| int_predicate(word, ty.class)).ok_or_else(|| i.unknown())?;
            return Ok(Self { lanes: vec![body.code.compare(predicate, x, y)], combined });
        }
        let (predicate, exponent) =
            (i.take(float_predicate).ok_or_else(|| i.unknown())?, flushed_exponent(i, ty));
        let pairs = body.code.split(x, ty.lanes).into_iter().zip(body.code.split(y, ty.lanes));
        let lanes = pairs.map(|(x, y)| compare_floats(body, predicate, ty.lane(), exponent, [x, y]));
        Ok(Self { lanes: lanes.collect::<Result<_>>()?, combined })
    }

    fn combine(&self, b: &Builder, truth: Value) -> Value {
        self.combined.map_or(truth, |(op, other)| b.binary(op, truth, other))
    }
}

/// A second destination gets the opposite comparison, or that of the second lane.
pub fn setp(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let comparison = Comparison::new(body, i)?;
    let ([p, q], first) = (pair(&i.operands[0]), comparison.lanes[0]);
    body.write(p, comparison.combine(&body.code, first))?;
    if body.register_width(q).is_none() {
        return body.write(q, first);
    }
    let second = comparison.lanes.get(1).copied().unwrap_or_else(|| body.code.not(first));
    body.write(q, comparison.combine(&body.code, second))
}

/// True is 1.0 in a float, and all ones in an integer.
pub fn set(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty("u16 s16 u32 s32 f32 f16 f16x2 bf16 bf16x2")?;
    let comparison = Comparison::new(body, i)?;
    let lanes = comparison.lanes.len() as u32;
    i.require(if ty.is_float() { ty.lanes == lanes } else { ty.width >= 16 * lanes })?;
    let truth = match ty.class {
        Class::Float(FloatKind::Single) => 0x3f80_0000,
        Class::Float(FloatKind::Half) => 0x3c00,
        Class::Float(_) => 0x3f80,
        _ => -1,
    };
    let b = &body.code;
    let lane = |&lane| b.select(comparison.combine(b, lane), b.int(ty.width / lanes, truth), 0);
    body.write(&i.operands[0], b.join(&comparison.lanes.iter().map(lane).collect::<Vec<_>>()))
}

pub fn selp(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty(SELECTED)?;
    body.compute(i, [ty, ty, Scalar::PRED], |b, [x, y, condition]| b.select(condition, x, y))
}

/// The first source if the third is at least zero.
pub fn slct(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (ty, tested) = (i.ty(SELECTED)?, i.ty("s32 f32")?);
    let [x, y, z] = body.sources(i, [ty, ty, tested])?;
    let zero = body.code.int(32, 0);
    let condition = match tested.is_float() {
        true => compare_floats(body, FloatPredicate::Oge, tested, flushed_exponent(i, tested), [z, zero])?,
        false => body.code.compare(IntPredicate::Sge, z, zero),
    };
    body.write(&i.operands[0], body.code.select(condition, x, y))
}
