//! Floating-point arithmetic.
//!
//! What the target lacks for a 16-bit type is done in `float`. That has more than twice the digits, so
//! rounding twice gives the same sum, product, quotient or root as rounding once.

use std::fmt::{self, Display};

use veriptx_ir::{Flags, FloatKind, FloatOp, FloatPredicate, Type};

use crate::ptx::code::{Class, Code, Operand, Sign, low_mask};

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

    fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
        }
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
            FloatOp::Rem => return self.promoted(ty, args, Self::float_remainder),
        };
        if ty == Float::BF16 && !self.arch.has(90) {
            return self.promoted(ty, args, |code, ty, args| code.float_binary(op, Flags::NONE, ty, args));
        }
        // ptxas may fuse an instruction that does not name its rounding.
        let rounding = if flags.contains(Flags::CONTRACT) { "" } else { ".rn" };
        self.arithmetic(format_args!("{opcode}{rounding}"), ty, &args)
    }

    fn float_divide(&mut self, flags: Flags, ty: Float, [lhs, rhs]: [Operand; 2]) -> Operand {
        let mode = precision(flags, ty);
        if lhs == ty.literal(1.0) {
            return self.arithmetic(format_args!("rcp.{mode}"), ty, &[rhs]);
        }
        self.arithmetic(format_args!("div.{mode}"), ty, &[lhs, rhs])
    }

    /// C's `fmod`, by long division, in which every step is exact. `x - trunc(x / y) * y` is not.
    fn float_remainder(&mut self, ty: Float, [x, y]: [Operand; 2]) -> Operand {
        self.without_flushing(|code| {
            let [dividend, divisor] = [x, y].map(|operand| code.float_abs(ty, operand));
            let is_finite = code.float_compare(FloatPredicate::Olt, ty, dividend, ty.literal(f64::INFINITY));
            let is_nonzero = code.float_compare(FloatPredicate::Ogt, ty, divisor, ty.literal(0.0));
            let is_defined = code.and(is_finite, is_nonzero);
            let start = code.select(is_defined, dividend, ty.literal(f64::NAN));
            let [rest, step] = [start, divisor].map(|start| code.variable(start));
            let [shrink, done] = [code.label(), code.label()];

            let grow = code.here();
            let doubled = code.arithmetic("add.rn", ty, &[step, step]);
            let fits = code.float_compare(FloatPredicate::Ole, ty, doubled, rest);
            code.branch(fits, false, shrink);
            code.assign(step, doubled);
            code.jump(grow);

            code.place(shrink);
            let is_unfinished = code.float_compare(FloatPredicate::Oge, ty, rest, divisor);
            code.branch(is_unfinished, false, done);
            let fits = code.float_compare(FloatPredicate::Ole, ty, step, rest);
            let reduced = code.arithmetic("sub.rn", ty, &[rest, step]);
            let next_rest = code.select(fits, reduced, rest);
            let halved = code.arithmetic("mul.rn", ty, &[step, ty.literal(0.5)]);
            code.assign(rest, next_rest);
            code.assign(step, halved);
            code.jump(shrink);

            code.place(done);
            code.copy_sign(ty, rest, x)
        })
    }

    pub fn fused_multiply_add(&mut self, ty: Float, args: [Operand; 3]) -> Operand {
        if ty == Float::BF16 && !self.arch.has(80) {
            return self.promoted(ty, args, |code, ty, args| {
                code.round_to_odd(|code, mode| code.arithmetic(format_args!("fma.{mode}"), ty, &args))
            });
        }
        self.arithmetic("fma.rn", ty, &args)
    }

    pub fn float_negate(&mut self, ty: Float, value: Operand) -> Operand {
        if ty == Float::BF16 || value.known().is_some() {
            return self.xor(value, Operand::immediate(ty.class(), ty.sign_bit()));
        }
        self.compute(ty.class(), format_args!("neg.{ty}"), &[value])
    }

    pub(super) fn float_abs(&mut self, ty: Float, value: Operand) -> Operand {
        if ty == Float::BF16 || value.known().is_some() {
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
            ("tanh", &[x]) if may_approximate && ty != Float::F64 => self.promoted(ty, [x], |code, ty, x| {
                code.without_flushing(|code| code.arithmetic("tanh.approx", ty, &x))
            }),
            ("fabs", &[x]) => self.float_abs(ty, x),
            ("copysign", &[magnitude, sign]) => self.copy_sign(ty, magnitude, sign),
            ("fma" | "fmuladd", &[a, b, c]) => self.fused_multiply_add(ty, [a, b, c]),
            ("sqrt", &[x]) => self.promoted(ty, [x], |code, ty, x| {
                code.arithmetic(format_args!("sqrt.{}", precision(flags, ty)), ty, &x)
            }),
            ("canonicalize", &[x]) => {
                self.promoted(ty, [x], |code, ty, [x]| code.arithmetic("mul.rn", ty, &[x, ty.literal(1.0)]))
            }
            ("floor", &[x]) => self.round_to_integer("rmi", ty, x),
            ("ceil", &[x]) => self.round_to_integer("rpi", ty, x),
            ("trunc", &[x]) => self.round_to_integer("rzi", ty, x),
            ("rint" | "nearbyint" | "roundeven", &[x]) => self.round_to_integer("rni", ty, x),
            ("round", &[x]) => self.promoted(ty, [x], |code, ty, [x]| {
                // Rounding the sum towards zero keeps a number just short of a half from reaching it.
                let half = code.copy_sign(ty, ty.literal(0.5), x);
                let sum = code.arithmetic("add.rz", ty, &[x, half]);
                code.round_to_integer("rzi", ty, sum)
            }),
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
    pub(super) fn float_extremum(
        &mut self,
        opcode: &str,
        keeps_nan: bool,
        ty: Float,
        args: [Operand; 2],
    ) -> Operand {
        if ty.is_short() && !self.arch.has(80) {
            return self
                .promoted(ty, args, |code, ty, args| code.float_extremum(opcode, keeps_nan, ty, args));
        }
        if keeps_nan && ty != Float::F64 && self.arch.has(80) {
            let ftz = self.ftz(ty);
            return self.compute_float(ty.class(), format_args!("{opcode}{ftz}.NaN.{ty}"), &args);
        }
        let number = self.arithmetic(opcode, ty, &args);
        if !keeps_nan {
            return number;
        }
        let has_nan = self.float_compare(FloatPredicate::Uno, ty, args[0], args[1]);
        self.select(has_nan, ty.literal(f64::NAN), number)
    }

    /// `llvm.is.fpclass`. Read as unsigned integers, the floats of each class and sign make one range.
    pub fn is_float_class(&mut self, ty: Float, value: Operand, classes: u64) -> Operand {
        let least_normal = 1 << ty.fraction_bits();
        let infinity = ty.sign_bit() - least_normal;
        let quiet = infinity + least_normal / 2;
        // The bits of `classes` for the positive and the negative ones, and the range of their magnitudes.
        let ranges = [
            (6, 5, 0, 1),
            (7, 4, 1, least_normal),
            (8, 3, least_normal, infinity),
            (9, 2, infinity, infinity + 1),
            (0, 0, infinity + 1, quiet),
            (1, 1, quiet, ty.sign_bit()),
        ];
        let class = ty.class().max(Class::B32);
        let bits = self.resize(value, class);
        let magnitude = self.and(bits, Operand::immediate(class, low_mask(value.bits() - 1)));
        let mut result = Operand::FALSE;
        for (positive, negative, start, end) in ranges {
            let (tested, first) = match (classes >> positive & 1, classes >> negative & 1) {
                (0, 0) => continue,
                (1, 1) => (magnitude, start),
                (1, _) => (bits, start),
                _ => (bits, ty.sign_bit() + start),
            };
            let distance = self.add(tested, Operand::immediate(class, first.wrapping_neg()));
            let is_inside =
                self.set_predicate("lt", Sign::Unsigned, distance, Operand::immediate(class, end - start));
            result = self.or(result, is_inside);
        }
        result
    }
}

/// The mode of a division or a square root.
fn precision(flags: Flags, ty: Float) -> &'static str {
    if ty == Float::F32 && flags.contains(Flags::AFN) { "approx" } else { "rn" }
}
