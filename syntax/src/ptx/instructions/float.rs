//! The float arithmetic that is exactly an operation of LLVM's. The rest is left to primitives.

use veriptx_ir::{CastOp, Flags, FloatOp, InstData, Op, Type, Value};

use super::{Instruction, primitives};
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::builder::Builder;
use crate::ptx::types::Scalar;

impl Body<'_> {
    /// Whether LLVM's operations on `float` may flush denormals here. Those of PTX never do unasked.
    pub(super) fn flushes_denormals(&self) -> bool {
        let attributes = &self.code.function().attributes.function;
        let mode = attributes.text("denormal-fp-math-f32").or_else(|| attributes.text("denormal-fp-math"));
        mode.is_some_and(|mode| mode.split(',').any(|part| part != "ieee"))
    }
}

/// `add`, `sub`, `mul`, `div`, `fma`, `mad` and `sqrt`.
pub fn arithmetic(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let flags = match (i.opcode, &i.modifiers[..]) {
        _ if i.mentions("f32") && body.flushes_denormals() => None,
        ("add" | "sub" | "fma", ["rn", "f32", "f16" | "bf16"]) => return mixed(body, i),
        (_, ["rn", "f32" | "f64"]) => Some(Flags::NONE),
        // With no rounding modifier, the assembler may fuse a product with a sum.
        ("add" | "sub" | "mul", ["f32" | "f64"]) => Some(Flags::CONTRACT),
        _ => None,
    };
    let Some(flags) = flags else { return primitives::translate(body, i) };
    i.has("rn");
    let ty = i.ty("f32 f64")?;
    match (i.opcode, FloatOp::from_keyword(&format!("f{}", i.opcode))) {
        (_, Some(op)) => on_floats(body, i, ty, |b, [lhs, rhs]| {
            b.append(InstData { flags, ..b.data(Op::FloatBinary { op, lhs, rhs }, ty.to_type()) })
        }),
        ("sqrt", _) => on_floats(body, i, ty, |b, [x]| b.overloaded("sqrt", &[x])),
        _ => on_floats(body, i, ty, |b, [x, y, z]| b.overloaded("fma", &[x, y, z])),
    }
}

/// All operands but the last are short, and are widened first.
fn mixed(body: &mut Body, i: &mut Instruction) -> Result<()> {
    i.has("rn");
    let (wide, short) = (i.ty("f32")?, i.ty("f16 bf16")?);
    let widened = |b: &Builder, bits| b.cast(CastOp::FpExt, b.bitcast(bits, short.to_type()), Type::F32);
    match FloatOp::from_keyword(&format!("f{}", i.opcode)) {
        Some(op) => body.compute(i, [short, wide], |b, [x, y]| {
            let (lhs, rhs) = (widened(b, x), b.bitcast(y, Type::F32));
            b.bitcast(b.emit(Op::FloatBinary { op, lhs, rhs }, Type::F32), Type::I32)
        }),
        None => body.compute(i, [short, short, wide], |b, [x, y, z]| {
            b.bitcast(
                b.overloaded("fma", &[widened(b, x), widened(b, y), b.bitcast(z, Type::F32)]),
                Type::I32,
            )
        }),
    }
}

fn on_floats<const N: usize>(
    body: &mut Body,
    i: &Instruction,
    ty: Scalar,
    formula: impl FnOnce(&Builder, [Value; N]) -> Value,
) -> Result<()> {
    body.compute(i, [ty; N], |b, sources| {
        b.bitcast(formula(b, sources.map(|bits| b.bitcast(bits, ty.to_type()))), Type::Int(ty.width))
    })
}
