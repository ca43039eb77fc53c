//! Arithmetic on two 16-bit floats at once. Lanes that stay in pairs are never taken apart, since packing undoes that.

use veriptx_ir::{Flags, FloatOp};

use super::{Float, Lanes};
use crate::ptx::code::{Class, Code, Operand};

impl Code {
    /// `None` unless there is such an instruction from `sm_{since}` on, and the lanes make whole pairs.
    fn packed(&mut self, opcode: &str, since: u32, ty: Float, args: &[&[Operand]]) -> Option<Lanes> {
        let count = args.first()?.len();
        let is_paired = count.is_multiple_of(2) && args.iter().all(|arg| arg.len() == count);
        let pair = |code: &mut Self, index: usize| {
            let whole = |arg: &&[Operand]| {
                let whole = code.pack([arg[index], arg[index + 1]]);
                code.in_register(whole)
            };
            let wholes: Lanes = args.iter().map(whole).collect();
            let result = code.compute(Class::B32, format_args!("{opcode}.{ty}x2"), &wholes);
            code.unpack(result)
        };
        (ty.is_short() && is_paired && self.arch.has(since))
            .then(|| (0..count).step_by(2).flat_map(|index| pair(self, index)).collect())
    }

    pub fn packed_binary(
        &mut self,
        op: FloatOp,
        flags: Flags,
        ty: Float,
        args: [&[Operand]; 2],
    ) -> Option<Lanes> {
        let opcode = matches!(op, FloatOp::Add | FloatOp::Sub | FloatOp::Mul).then(|| &op.keyword()[1..])?;
        let fused = args[0].iter().zip(args[1]).map(|(&a, &b)| self.as_fused(op, ty, [a, b]));
        if let Some(fused) = fused.collect::<Option<Vec<_>>>() {
            let [a, b, c] = [0, 1, 2].map(|position| Lanes::from_iter(fused.iter().map(|it| it[position])));
            return self.packed("fma.rn", 80, ty, &[&a, &b, &c]);
        }
        let rounding = if flags.contains(Flags::CONTRACT) { "" } else { ".rn" };
        self.packed(&format!("{opcode}{rounding}"), if ty == Float::BF16 { 90 } else { 53 }, ty, &args)
    }

    /// The intrinsic `llvm.{name}`.
    pub fn packed_intrinsic(&mut self, name: &str, ty: Float, args: &[&[Operand]]) -> Option<Lanes> {
        let (opcode, since) = match (name, args.len()) {
            ("fma" | "fmuladd", 3) => ("fma.rn", if ty == Float::BF16 { 80 } else { 53 }),
            ("minnum" | "minimumnum", 2) => ("min", 80),
            ("maxnum" | "maximumnum", 2) => ("max", 80),
            ("minimum", 2) => ("min.NaN", 80),
            ("maximum", 2) => ("max.NaN", 80),
            ("fabs", 1) => ("abs", if ty == Float::BF16 { 80 } else { 53 }),
            _ => return None,
        };
        self.packed(opcode, since, ty, args)
    }

    pub fn negate_lanes(&mut self, ty: Float, lanes: &[Operand]) -> Lanes {
        let is_native = lanes.iter().all(|lane| lane.known().is_none());
        let since = if ty == Float::BF16 { 80 } else { 53 };
        let packed = is_native.then(|| self.packed("neg", since, ty, &[lanes])).flatten();
        packed.unwrap_or_else(|| lanes.iter().map(|&lane| self.float_negate(ty, lane)).collect())
    }
}
