//! The floating-point formats, and what can be read off an encoding.

use veriptx_ir::{FloatKind, Type};

use super::{NEAREST, Round, soft};
use crate::cell::low_bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Has no infinity, and a NaN only where exponent and fraction are all ones.
    E4M3,
    E5M2,
    Half,
    BFloat,
    /// A `float` whose last bits are [ignored](Self::TF32_PADDING).
    Tf32,
    Single,
    Double,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Zero,
    Subnormal,
    Normal,
    Infinite,
    Nan,
}

impl Format {
    pub const TF32_PADDING: u32 = 13;

    pub fn of(ty: &Type) -> Option<Self> {
        match ty.float_kind()? {
            FloatKind::Half => Some(Self::Half),
            FloatKind::BFloat => Some(Self::BFloat),
            FloatKind::Single => Some(Self::Single),
            FloatKind::Double => Some(Self::Double),
            FloatKind::X86Extended | FloatKind::Quad | FloatKind::PpcDoubleDouble => None,
        }
    }

    /// Whether the format is computed in, and not just converted to and multiplied in matrices.
    pub fn has_arithmetic(self) -> bool {
        !matches!(self, Self::E4M3 | Self::E5M2 | Self::Tf32)
    }

    pub fn width(self) -> u32 {
        match self {
            Self::E4M3 | Self::E5M2 => 8,
            Self::Half | Self::BFloat => 16,
            Self::Tf32 | Self::Single => 32,
            Self::Double => 64,
        }
    }

    fn fraction_width(self) -> u32 {
        match self {
            Self::E4M3 => 3,
            Self::E5M2 => 2,
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Tf32 | Self::Single => 23,
            Self::Double => 52,
        }
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// The bits of the exponent and the fraction.
    fn magnitude_bits(self) -> u64 {
        let padding = if self == Self::Tf32 { Self::TF32_PADDING } else { 0 };
        low_bits(self.width() - 1) & !low_bits(padding)
    }

    fn exponent_bits(self) -> u64 {
        self.magnitude_bits() & !low_bits(self.fraction_width())
    }

    /// PTX's canonical NaN.
    pub fn nan(self) -> u64 {
        self.magnitude_bits()
    }

    pub fn one(self) -> u64 {
        self.exponent_bits() & self.exponent_bits() >> 1
    }

    pub fn largest(self) -> f64 {
        self.widen(if self == Self::E4M3 { self.nan() } else { self.exponent_bits() } - 1)
    }

    pub fn class(self, bits: u64) -> Class {
        match self.abs(bits) {
            0 => Class::Zero,
            magnitude if magnitude & self.exponent_bits() == 0 => Class::Subnormal,
            magnitude if magnitude < self.exponent_bits() => Class::Normal,
            magnitude if self == Self::E4M3 && magnitude != self.nan() => Class::Normal,
            magnitude if magnitude == self.exponent_bits() => Class::Infinite,
            _ => Class::Nan,
        }
    }

    pub fn is_nan(self, bits: u64) -> bool {
        self.class(bits) == Class::Nan
    }

    /// Of a NaN.
    pub fn is_quiet(self, bits: u64) -> bool {
        bits >> (self.fraction_width() - 1) & 1 != 0
    }

    pub fn is_negative(self, bits: u64) -> bool {
        bits & self.sign_bit() != 0
    }

    pub fn abs(self, bits: u64) -> u64 {
        bits & self.magnitude_bits()
    }

    pub fn copy_sign(self, magnitude: u64, sign: u64) -> u64 {
        self.abs(magnitude) | sign & self.sign_bit()
    }

    /// A subnormal becomes the zero of its sign.
    pub fn flush(self, bits: u64) -> u64 {
        if bits & self.exponent_bits() == 0 { bits & self.sign_bit() } else { bits }
    }

    /// The exponent of the last bit of a finite value, and the integer which that scales to its magnitude.
    #[inline(always)]
    pub(super) fn decompose(self, bits: u64) -> (i32, u64) {
        let point = self.fraction_width();
        let (biased, fraction) = (self.abs(bits) >> point, self.abs(bits) & low_bits(point));
        let exponent = biased.max(1) as i32 - (self.one() >> point) as i32 - point as i32;
        (exponent, fraction | u64::from(biased != 0) << point)
    }

    /// Of a finite value.
    #[inline(always)]
    fn magnitude(self, bits: u64) -> f64 {
        let (exponent, significand) = self.decompose(bits);
        significand as i64 as f64 * f64::from_bits(((exponent + 1023) as u64) << 52)
    }

    /// The value itself, since a double holds all the others.
    #[inline]
    pub fn widen(self, bits: u64) -> f64 {
        // The most common of those that take work gets a copy with its sizes filled in.
        if self == Self::Half { Self::Half.value(bits) } else { self.value(bits) }
    }

    #[inline(always)]
    fn value(self, bits: u64) -> f64 {
        let magnitude = match self {
            Self::Double => return f64::from_bits(bits),
            Self::Single => return f32::from_bits(bits as u32).into(),
            Self::BFloat => return f32::from_bits((bits as u32) << 16).into(),
            _ if self.abs(bits) < self.exponent_bits() => self.magnitude(bits),
            _ if self.class(bits) == Class::Nan => f64::NAN,
            _ if self.class(bits) == Class::Infinite => f64::INFINITY,
            _ => self.magnitude(bits),
        };
        if self.is_negative(bits) { -magnitude } else { magnitude }
    }

    pub fn narrow(self, value: f64, round: Round) -> u64 {
        match (self, round) {
            _ if value.is_nan() => self.nan(),
            (Self::Double, _) => value.to_bits(),
            (Self::Single, NEAREST) => (value as f32).to_bits().into(),
            (Self::Half | Self::BFloat, NEAREST) => self.nearest(value),
            _ => soft::narrow(self, value, round),
        }
    }

    /// The nearest to `value`.
    pub fn encode(self, value: f64) -> u64 {
        self.narrow(value, NEAREST)
    }

    /// The nearest to a number, in a format with an infinity and no padding.
    fn nearest(self, value: f64) -> u64 {
        let point = self.fraction_width();
        let least = 1 - (self.one() >> point) as i64;
        let exponent = ((value.abs().to_bits() >> 52) as i64 - 1023).clamp(least, 2 - least);
        // Doubles this large are one last bit of the result apart, so the host's addition does the rounding.
        let offset = f64::from_bits(((exponent + 1023 + 52 - i64::from(point)) as u64) << 52);
        let significand = (value.abs() + offset).to_bits() - offset.to_bits();
        let magnitude = (((exponent - least) as u64) << point) + significand;
        magnitude.min(self.exponent_bits()) | if value.is_sign_negative() { self.sign_bit() } else { 0 }
    }

    pub fn round_integer(self, value: i128, round: Round) -> u64 {
        match i32::try_from(value) {
            Ok(exact_as_a_double) => self.narrow(exact_as_a_double.into(), round),
            Err(_) if (self, round) == (Self::Double, NEAREST) => (value as f64).to_bits(),
            Err(_) if (self, round) == (Self::Single, NEAREST) => (value as f32).to_bits().into(),
            Err(_) => soft::round_integer(self, value, round),
        }
    }
}
