//! Floating-point arithmetic.
//!
//! What the target lacks for a 16-bit type is done in `float`. That has more than twice the digits, so
//! rounding twice gives the same sum, product, quotient or root as rounding once.

use std::fmt::{self, Display};

use veriptx_ir::{Flags, FloatKind, FloatOp, FloatPredicate, Type};

use crate::ptx::code::{Class, Code, Operand};

/// The floating-point types of PTX. It prints as the type suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    F16,
    BF16,
    F32,
    F64,
}

impl Float {
    /// The type of a float, or of each float in a vector.
    pub fn of(ty: &Type) -> Option<Self> {
        match ty.float_kind()? {
            FloatKind::Half => Some(Self::F16),
            FloatKind::BFloat => Some(Self::BF16),
            FloatKind::Single => Some(Self::F32),
            FloatKind::Double => Some(Self::F64),
            _ => None,
        }
    }

    pub fn class(self) -> Class {
        match self {
            Self::F16 | Self::BF16 => Class::B16,
            Self::F32 => Class::B32,
            Self::F64 => Class::B64,
        }
    }

    pub(super) fn is_short(self) -> bool {
        self.class() == Class::B16
    }

    fn sign_bit(self) -> u64 {
        1 << (self.class().bits() - 1)
    }

    /// A constant, for `float` or `double`.
    pub(super) fn literal(self, value: f64) -> Operand {
        if self == Self::F64 { Operand::u64(value.to_bits()) } else { Operand::u32((value as f32).to_bits()) }
    }
}

impl Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if *self == Self::BF16 { "bf" } else { "f" }, self.class().bits())
    }
}

impl Code {
    /// `value` as a floating-point instruction takes it. None takes a 16-bit immediate.
    pub fn float_operand(&mut self, value: Operand) -> Operand {
        match value {
            Operand::Immediate(class @ (Class::B32 | Class::B64), bits) => Operand::Float(class, bits),
            _ => self.in_register(value),
        }
    }

    pub(super) fn ftz(&self, ty: Float) -> &'static str {
        if self.flushes && ty == Float::F32 { ".ftz" } else { "" }
    }

    /// Like [`Self::compute_here`], on floats.
    pub(super) fn compute_float(&mut self, class: Class, opcode: impl Display, args: &[Operand]) -> Operand {
        let args: Vec<_> = args.iter().map(|&arg| self.float_operand(arg)).collect();
        self.compute_here(class, opcode, &args)
    }

    pub(super) fn arithmetic(&mut self, opcode: impl Display, ty: Float, args: &[Operand]) -> Operand {
        let ftz = self.ftz(ty);
        self.compute_float(ty.class(), format_args!("{opcode}{ftz}.{ty}"), args)
    }

    /// Runs `body` with subnormal numbers kept, as those of other types than `float` always are.
    pub(super) fn without_flushing<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let flushes = std::mem::replace(&mut self.flushes, false);
        let result = body(self);
        self.flushes = flushes;
        result
    }

    /// Runs `operation` on `ty` if that is `float` or `double`, and else in `float`.
    fn promoted<const N: usize>(
        &mut self,
        ty: Float,
        args: [Operand; N],
        operation: impl FnOnce(&mut Self, Float, [Operand; N]) -> Operand,
    ) -> Operand {
        if !ty.is_short() {
            return operation(self, ty, args);
        }
        self.without_flushing(|code| {
            let args = args.map(|arg| code.convert_float(ty, Float::F32, arg));
            let result = operation(code, Float::F32, args);
            code.convert_float(Float::F32, ty, result)
        })
    }

    pub fn float_binary(&mut self, op: FloatOp, flags: Flags, ty: Float, args: [Operand; 2]) -> Operand {
        let opcode = match op {
            FloatOp::Add => "add",
            FloatOp::Sub => "sub",
            FloatOp::Mul => "mul",
            FloatOp::Div => {
                return self.promoted(ty, args, |code, ty, args| code.float_divide(flags, ty, args));
            }
            FloatOp::Rem => unreachable!("`frem` is a routine at each type that registers hold"),
        };
        if let Some(fused) = self.as_fused(op, ty, args) {
            return self.fused_multiply_add(ty, fused);
        }
        if ty == Float::BF16 && !self.arch.has(90) {
            return self.promoted(ty, args, |code, ty, args| code.float_binary(op, Flags::NONE, ty, args));
        }
        // ptxas may fuse an instruction that does not name its rounding.
        let rounding = if flags.contains(Flags::CONTRACT) { "" } else { ".rn" };
        self.arithmetic(format_args!("{opcode}{rounding}"), ty, &args)
    }

    /// The operands of the `fma` that does `op`, where that is all the arithmetic on `ty` that there is.
    pub(super) fn as_fused(&self, op: FloatOp, ty: Float, [a, b]: [Operand; 2]) -> Option<[Operand; 3]> {
        let [one, minus_one, minus_zero] =
            [0x3F80, 0xBF80, 0x8000].map(|it| Operand::immediate(Float::BF16.class(), it));
        match op {
            _ if ty != Float::BF16 || !self.arch.has(80) || self.arch.has(90) => None,
            FloatOp::Add => Some([a, one, b]),
            FloatOp::Sub => Some([b, minus_one, a]),
            FloatOp::Mul => Some([a, b, minus_zero]),
            FloatOp::Div | FloatOp::Rem => None,
        }
    }

    fn float_divide(&mut self, flags: Flags, ty: Float, [lhs, rhs]: [Operand; 2]) -> Operand {
        let mode = precision(flags, ty);
        if lhs == ty.literal(1.0) {
            return self.arithmetic(format_args!("rcp.{mode}"), ty, &[rhs]);
        }
        self.arithmetic(format_args!("div.{mode}"), ty, &[lhs, rhs])
    }

    pub fn fused_multiply_add(&mut self, ty: Float, args: [Operand; 3]) -> Operand {
        self.arithmetic("fma.rn", ty, &args)
    }

    /// Whether `neg` and `abs` take `ty`. Otherwise the sign is a bit like any other.
    fn has_signs(&self, ty: Float) -> bool {
        match ty {
            Float::F16 => self.arch.has(53),
            Float::BF16 => self.arch.has(80),
            _ => true,
        }
    }

    pub fn float_negate(&mut self, ty: Float, value: Operand) -> Operand {
        if !self.has_signs(ty) || value.known().is_some() {
            return self.xor(value, Operand::immediate(ty.class(), ty.sign_bit()));
        }
        self.compute(ty.class(), format_args!("neg.{ty}"), &[value])
    }

    pub(super) fn float_abs(&mut self, ty: Float, value: Operand) -> Operand {
        if !self.has_signs(ty) || value.known().is_some() {
            return self.and(value, Operand::immediate(ty.class(), ty.sign_bit() - 1));
        }
        self.compute(ty.class(), format_args!("abs.{ty}"), &[value])
    }

    fn copy_sign(&mut self, ty: Float, magnitude: Operand, sign: Operand) -> Operand {
        if !ty.is_short() {
            return self.compute_float(ty.class(), format_args!("copysign.{ty}"), &[sign, magnitude]);
        }
        let magnitude = self.and(magnitude, Operand::immediate(ty.class(), ty.sign_bit() - 1));
        let sign = self.and(sign, Operand::immediate(ty.class(), ty.sign_bit()));
        self.or(magnitude, sign)
    }

    pub fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        ty: Float,
        lhs: Operand,
        rhs: Operand,
    ) -> Operand {
        use FloatPredicate::*;
        if ty == Float::BF16 && !self.arch.has(90) {
            let [lhs, rhs] = [lhs, rhs].map(|operand| self.convert_float(ty, Float::F32, operand));
            return self.without_flushing(|code| code.float_compare(predicate, Float::F32, lhs, rhs));
        }
        let (relation, unordered) = match predicate {
            False => return Operand::FALSE,
            True => return Operand::TRUE,
            Ord => ("num", ""),
            Uno => ("nan", ""),
            Oeq | Ogt | Oge | Olt | Ole | One => (&predicate.keyword()[1..], ""),
            Ueq | Ugt | Uge | Ult | Ule | Une => (&predicate.keyword()[1..], "u"),
        };
        let ftz = self.ftz(ty);
        self.compute_float(Class::Pred, format_args!("setp.{relation}{unordered}{ftz}.{ty}"), &[lhs, rhs])
    }

    /// One lane of the intrinsic `llvm.{name}`, whose arguments and result all have the type `ty`.
    pub fn float_intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        ty: Float,
        args: &[Operand],
    ) -> Option<Operand> {
        // The hardware only approximates these, and only in `float`.
        let mut approximate = |opcode, x| {
            (ty != Float::F64).then(|| self.promoted(ty, [x], |code, ty, x| code.arithmetic(opcode, ty, &x)))
        };
        let may_approximate = flags.contains(Flags::AFN);
        Some(match (name, args) {
            ("exp2", &[x]) => approximate("ex2.approx", x)?,
            ("log2", &[x]) if may_approximate => approximate("lg2.approx", x)?,
            ("sin", &[x]) if may_approximate => approximate("sin.approx", x)?,
            ("cos", &[x]) if may_approximate => approximate("cos.approx", x)?,
            ("tanh", &[x]) if may_approximate && ty == Float::F32 => {
                self.without_flushing(|code| code.arithmetic("tanh.approx", ty, &[x]))
            }
            ("fabs", &[x]) => self.float_abs(ty, x),
            ("copysign", &[magnitude, sign]) => self.copy_sign(ty, magnitude, sign),
            ("fma" | "fmuladd", &[a, b, c]) => self.fused_multiply_add(ty, [a, b, c]),
            ("sqrt", &[x]) => self.promoted(ty, [x], |code, ty, x| {
                code.arithmetic(format_args!("sqrt.{}", precision(flags, ty)), ty, &x)
            }),
            ("floor", &[x]) => self.round_to_integer("rmi", ty, x),
            ("ceil", &[x]) => self.round_to_integer("rpi", ty, x),
            ("trunc", &[x]) => self.round_to_integer("rzi", ty, x),
            ("rint" | "nearbyint" | "roundeven", &[x]) => self.round_to_integer("rni", ty, x),
            ("minnum" | "minimumnum", &[a, b]) => self.float_extremum("min", false, ty, [a, b]),
            ("maxnum" | "maximumnum", &[a, b]) => self.float_extremum("max", false, ty, [a, b]),
            ("minimum", &[a, b]) => self.float_extremum("min", true, ty, [a, b]),
            ("maximum", &[a, b]) => self.float_extremum("max", true, ty, [a, b]),
            _ => return None,
        })
    }

    fn round_to_integer(&mut self, mode: &str, ty: Float, value: Operand) -> Operand {
        if ty == Float::BF16 {
            return self.promoted(ty, [value], |code, ty, [value]| code.round_to_integer(mode, ty, value));
        }
        let ftz = self.ftz(ty);
        self.compute_float(ty.class(), format_args!("cvt.{mode}{ftz}.{ty}.{ty}"), &[value])
    }

    /// PTX orders the zeros, and prefers a number to a NaN.
    fn float_extremum(&mut self, opcode: &str, keeps_nan: bool, ty: Float, args: [Operand; 2]) -> Operand {
        if ty.is_short() && !self.arch.has(80) {
            return self
                .promoted(ty, args, |code, ty, args| code.float_extremum(opcode, keeps_nan, ty, args));
        }
        let (ftz, nan) = (self.ftz(ty), if keeps_nan { ".NaN" } else { "" });
        self.compute_float(ty.class(), format_args!("{opcode}{ftz}{nan}.{ty}"), &args)
    }
}

/// The mode of a division or a square root.
fn precision(flags: Flags, ty: Float) -> &'static str {
    if ty == Float::F32 && flags.contains(Flags::AFN) { "approx" } else { "rn" }
}
