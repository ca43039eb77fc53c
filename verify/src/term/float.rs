//! Float operations as functions of bits, and the tests on a float's encoding that need no theory.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Bits, CastOp, Flags, FloatKind, FloatOp, FloatPredicate, Op, Type};

use super::{Term, Terms};

/// The layout of one of IEEE 754's binary formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub exponent: u32,
    pub fraction: u32,
}

impl Format {
    /// `None` for a type that is left uninterpreted.
    pub fn of(ty: &Type) -> Option<Self> {
        let (exponent, fraction) = match ty.float_kind()? {
            FloatKind::Half => (5, 10),
            FloatKind::BFloat => (8, 7),
            FloatKind::Single => (8, 23),
            FloatKind::Double => (11, 52),
            FloatKind::X86Extended | FloatKind::Quad | FloatKind::PpcDoubleDouble => return None,
        };
        Some(Self { exponent, fraction })
    }

    fn infinity(self) -> u64 {
        ((1 << self.exponent) - 1) << self.fraction
    }

    /// The encoding of 2^`power`, or of infinity if that is too large.
    pub fn power_of_two(self, power: u32) -> u64 {
        let bias = (1 << (self.exponent - 1)) - 1;
        (bias + u64::from(power)).min(2 * bias + 1) << self.fraction
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    TowardZero,
    TiesToEven,
    TiesAway,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOperation {
    Binary(FloatOp),
    Compare(FloatPredicate),
    Cast(CastOp),
    Sqrt,
    Fma,
    /// Fused or not, as it chooses.
    MulAdd,
    ToWhole(Rounding),
    /// These give a NaN if either operand is one, and put -0 below 0.
    Minimum,
    Maximum,
    Neg,
    Abs,
    CopySign,
}

impl FloatOperation {
    pub fn of(op: &Op) -> Option<Self> {
        use CastOp::*;
        Some(match *op {
            Op::FloatBinary { op, .. } => Self::Binary(op),
            Op::FloatCompare { predicate, .. } => Self::Compare(predicate),
            Op::FloatNeg { .. } => Self::Neg,
            Op::Cast { op: op @ (FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp), .. } => Self::Cast(op),
            _ => match op.as_call()?.callee.intrinsic()?.name {
                "sqrt" => Self::Sqrt,
                "fma" => Self::Fma,
                "fmuladd" => Self::MulAdd,
                "floor" => Self::ToWhole(Rounding::Down),
                "ceil" => Self::ToWhole(Rounding::Up),
                "trunc" => Self::ToWhole(Rounding::TowardZero),
                "rint" | "nearbyint" | "roundeven" => Self::ToWhole(Rounding::TiesToEven),
                "round" => Self::ToWhole(Rounding::TiesAway),
                "minimum" => Self::Minimum,
                "maximum" => Self::Maximum,
                "fabs" => Self::Abs,
                "copysign" => Self::CopySign,
                _ => return None,
            },
        })
    }

    /// Whether the first two operands may change places.
    pub fn commutes(self) -> bool {
        use FloatPredicate::{Oeq, One, Ord};
        matches!(
            self,
            Self::Binary(FloatOp::Add | FloatOp::Mul)
                | Self::Compare(Oeq | One | Ord)
                | Self::Fma
                | Self::MulAdd
                | Self::Minimum
                | Self::Maximum
        )
    }

    /// Whether it keeps all bits but the sign, even of a NaN or a denormal.
    pub fn is_on_sign(self) -> bool {
        matches!(self, Self::Neg | Self::Abs | Self::CopySign)
    }
}

/// An operation, with the scalar types of its operands and its result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FloatFunction {
    pub operation: FloatOperation,
    pub from: Type,
    pub to: Type,
}

impl FloatFunction {
    /// Whether SMT-LIB has this operation. Its remainder is not that of `frem`.
    pub fn is_in_theory(&self) -> bool {
        let is_known = |ty: &Type| Format::of(ty).is_some() || ty.int_width().is_some_and(|it| it <= 128);
        is_known(&self.from)
            && is_known(&self.to)
            && !matches!(self.operation, FloatOperation::Binary(FloatOp::Rem) | FloatOperation::MulAdd)
    }
}

/// How far a result may be from IEEE's. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Latitude {
    /// The fast-math flags that leave the result open, and do not make poison.
    pub flags: Flags,
    /// The encoding of `!fpmath`'s bound, which grows with the bound.
    pub error: Option<u64>,
}

impl Latitude {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    pub fn is_within(self, wider: Self) -> bool {
        wider.flags.contains(self.flags) && self.error <= wider.error
    }
}

impl Terms {
    /// All bits but the sign. Their order is that of the magnitudes, with the NaNs last.
    pub fn magnitude(&self, float: Term) -> Term {
        self.extract(float, 0, self.width(float) - 1)
    }

    pub fn is_nan(&self, format: Format, float: Term) -> Term {
        let magnitude = self.magnitude(float);
        self.less(Sign::Unsigned, self.like(magnitude, format.infinity()), magnitude)
    }

    pub fn is_infinite(&self, format: Format, float: Term) -> Term {
        let magnitude = self.magnitude(float);
        self.eq(magnitude, self.like(magnitude, format.infinity()))
    }

    /// `float`, or if that is a NaN, the NaN that `choice` picks.
    pub fn with_any_nan(&self, format: Format, float: Term, choice: Term) -> Term {
        let ones = self.constant(Bits::ones(self.width(float)));
        self.ite(self.is_nan(format, float), self.ite(self.is_nan(format, choice), choice, ones), float)
    }

    /// Whether `float`, rounded toward zero, is an integer of this width.
    pub fn fits_integer(&self, format: Format, float: Term, sign: Sign, width: u32) -> Term {
        let power = if sign == Sign::Signed { width - 1 } else { width };
        let bound = format.power_of_two(power);
        // The least magnitude that is one or more past the least integer.
        let negative_bound = match sign {
            Sign::Unsigned => format.power_of_two(0),
            Sign::Signed => (bound + (1 << format.fraction.saturating_sub(power))).min(format.infinity()),
        };
        let magnitude = self.magnitude(float);
        let [bound, negative_bound] = [bound, negative_bound].map(|it| self.like(magnitude, it));
        self.less(Sign::Unsigned, magnitude, self.ite(self.is_negative(float), negative_bound, bound))
    }
}
