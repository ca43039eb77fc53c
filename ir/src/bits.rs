//! Integers of any fixed width. Every operation is total, with SMT-LIB's answer where LLVM has none.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

use num_bigint::BigUint;

/// `width` bits, read as signed or unsigned by each operation. Two operands have one width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bits(Repr);

/// The width alone picks the variant, and the bits above it are zero, so equality can be derived.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Word { width: u32, value: u64 },
    Wide { width: u32, value: Arc<BigUint> },
}

impl Bits {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u64) -> Self {
        if width > 64 {
            return Self::from_big(width, value.into());
        }
        Self(Repr::Word { width, value: value & u64::MAX.unbounded_shr(64 - width) })
    }

    pub fn from_i64(width: u32, value: i64) -> Self {
        Self::new(64, value as u64).sresize(width)
    }

    pub fn from_u128(width: u32, value: u128) -> Self {
        if width <= 64 { Self::new(width, value as u64) } else { Self::from_big(width, value.into()) }
    }

    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        Self::from_big(width, BigUint::from_bytes_le(bytes))
    }

    /// Reads digits with an optional minus sign, and wraps the number to `width` bits.
    pub fn parse(width: u32, text: &str, radix: u32) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let magnitude = match u64::from_str_radix(digits, radix) {
            Ok(value) => Self::new(width, value),
            Err(_) => Self::from_big(width, BigUint::parse_bytes(digits.as_bytes(), radix)?),
        };
        Some(if digits.len() < text.len() { magnitude.neg() } else { magnitude })
    }

    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    #[inline]
    pub fn ones(width: u32) -> Self {
        !&Self::zero(width)
    }

    /// The lowest `count` bits set, or all of them.
    pub fn low_mask(width: u32, count: u32) -> Self {
        !&Self::ones(width).shl(count)
    }

    /// The highest `count` bits set, or all of them.
    pub fn high_mask(width: u32, count: u32) -> Self {
        !&Self::ones(width).lshr(count)
    }

    /// The sign bit alone, which is the least signed value.
    pub fn sign_mask(width: u32) -> Self {
        Self::high_mask(width, 1)
    }

    #[cold]
    fn from_big(width: u32, mut value: BigUint) -> Self {
        if width <= 64 {
            return Self::new(width, value.iter_u64_digits().next().unwrap_or(0));
        }
        if value.bits() > width.into() {
            value &= (BigUint::from(1u8) << width) - 1u8;
        }
        Self(Repr::Wide { width, value: Arc::new(value) })
    }

    #[cold]
    fn big(&self) -> BigUint {
        match &self.0 {
            Repr::Word { value, .. } => (*value).into(),
            Repr::Wide { value, .. } => (**value).clone(),
        }
    }

    #[inline]
    fn word(&self) -> Option<u64> {
        match self.0 {
            Repr::Word { value, .. } => Some(value),
            Repr::Wide { .. } => None,
        }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        match self.0 {
            Repr::Word { width, .. } | Repr::Wide { width, .. } => width,
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.word().or_else(|| self.big().try_into().ok())
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.word().map(u128::from).or_else(|| self.big().try_into().ok())
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        let low = self.sresize(64);
        (self.width() <= 64 || low.sext(self.width()) == *self).then_some(low.word()? as i64)
    }

    /// The unsigned value, or `u32::MAX` if it is larger: enough for a shift amount or a lane number.
    #[inline]
    pub fn to_count(&self) -> u32 {
        self.to_u64().and_then(|value| value.try_into().ok()).unwrap_or(u32::MAX)
    }

    /// As many bytes as hold the width.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes =
            self.word().map_or_else(|| self.big().to_bytes_le(), |word| word.to_le_bytes().into());
        bytes.resize(self.width().div_ceil(8) as usize, 0);
        bytes
    }

    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Word { value, .. } => value.unbounded_shr(index) & 1 == 1,
            Repr::Wide { value, .. } => value.bit(index.into()),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_ones(&self) -> bool {
        (!self).is_zero()
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width().wrapping_sub(1))
    }

    pub fn is_subset_of(&self, other: &Self) -> bool {
        (self & &!other).is_zero()
    }

    /// The number of bits up to the highest one that is set.
    pub fn active_bits(&self) -> u32 {
        self.word().map_or_else(|| self.big().bits() as u32, |word| 64 - word.leading_zeros())
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    pub fn trailing_zeros(&self) -> u32 {
        match self.word() {
            Some(word) => word.trailing_zeros().min(self.width()),
            None => self.big().trailing_zeros().map_or(self.width(), |count| count as u32),
        }
    }

    pub fn count_ones(&self) -> u32 {
        self.word().map_or_else(|| self.big().count_ones() as u32, u64::count_ones)
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        word: impl FnOnce(u64, u64) -> u64,
        wide: impl FnOnce(BigUint, BigUint) -> BigUint,
    ) -> Self {
        debug_assert_eq!(self.width(), other.width());
        match (self.word(), other.word()) {
            (Some(a), Some(b)) => Self::new(self.width(), word(a, b)),
            _ => Self::from_big(self.width(), wide(self.big(), other.big())),
        }
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_add, |a, b| a + b)
    }

    #[inline]
    pub fn sub(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_sub, |a, b| (BigUint::from(1u8) << self.width()) + a - b)
    }

    #[inline]
    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_mul, |a, b| a * b)
    }

    #[inline]
    pub fn neg(&self) -> Self {
        Self::zero(self.width()).sub(self)
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// All ones when dividing by zero.
    pub fn udiv(&self, other: &Self) -> Self {
        if other.is_zero() {
            Self::ones(self.width())
        } else {
            self.combine(other, |a, b| a / b, |a, b| a / b)
        }
    }

    /// The dividend when dividing by zero.
    pub fn urem(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self.combine(other, |a, b| a % b, |a, b| a % b) }
    }

    pub fn sdiv(&self, other: &Self) -> Self {
        let quotient = self.abs().udiv(&other.abs());
        if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() }
    }

    pub fn srem(&self, other: &Self) -> Self {
        let remainder = self.abs().urem(&other.abs());
        if self.is_negative() { remainder.neg() } else { remainder }
    }

    #[inline]
    pub fn shl(&self, count: u32) -> Self {
        match self.word() {
            Some(word) => Self::new(self.width(), word.unbounded_shl(count)),
            None => Self::from_big(self.width(), self.big() << count.min(self.width())),
        }
    }

    #[inline]
    pub fn lshr(&self, count: u32) -> Self {
        match self.word() {
            Some(word) => Self::new(self.width(), word.unbounded_shr(count)),
            None => Self::from_big(self.width(), self.big() >> count),
        }
    }

    #[inline]
    pub fn ashr(&self, count: u32) -> Self {
        if self.is_negative() { !&(!self).lshr(count) } else { self.lshr(count) }
    }

    #[inline]
    pub fn ult(&self, other: &Self) -> bool {
        match (self.word(), other.word()) {
            (Some(a), Some(b)) => a < b,
            _ => self.big() < other.big(),
        }
    }

    #[inline]
    pub fn slt(&self, other: &Self) -> bool {
        if self.is_negative() == other.is_negative() { self.ult(other) } else { self.is_negative() }
    }

    /// Truncates or zero-extends.
    #[inline]
    pub fn resize(&self, width: u32) -> Self {
        match self.word() {
            Some(word) => Self::new(width, word),
            None => Self::from_big(width, self.big()),
        }
    }

    /// Truncates or sign-extends.
    #[inline]
    pub fn sresize(&self, width: u32) -> Self {
        if width > self.width() { self.sext(width) } else { self.resize(width) }
    }

    #[inline]
    fn sext(&self, width: u32) -> Self {
        if self.is_negative() { !&(!self).resize(width) } else { self.resize(width) }
    }

    /// `width` bits, from bit `low` up.
    #[inline]
    pub fn extract(&self, low: u32, width: u32) -> Self {
        self.lshr(low).resize(width)
    }

    /// These bits above those of `low`.
    #[inline]
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width() + low.width();
        &self.resize(width).shl(low.width()) | &low.resize(width)
    }

    pub fn reverse_bits(&self) -> Self {
        let bytes: Vec<u8> = self.to_le_bytes().iter().rev().map(|byte| byte.reverse_bits()).collect();
        let padded = self.width().next_multiple_of(8);
        Self::from_le_bytes(padded, &bytes).extract(padded - self.width(), self.width())
    }

    /// The width is a whole number of bytes.
    pub fn swap_bytes(&self) -> Self {
        let mut bytes = self.to_le_bytes();
        bytes.reverse();
        Self::from_le_bytes(self.width(), &bytes)
    }

    /// The signed value in decimal, as LLVM prints it.
    pub fn to_signed_string(&self) -> String {
        if self.is_negative() { format!("-{}", self.neg()) } else { self.to_string() }
    }
}

macro_rules! bitwise {
    ($trait:ident, $method:ident, $operator:tt) => {
        impl $trait for &Bits {
            type Output = Bits;

            #[inline]
            fn $method(self, other: Self) -> Bits {
                self.combine(other, |a, b| a $operator b, |a, b| a $operator b)
            }
        }
    };
}

bitwise!(BitAnd, bitand, &);
bitwise!(BitOr, bitor, |);
bitwise!(BitXor, bitxor, ^);

impl Not for &Bits {
    type Output = Bits;

    #[inline]
    fn not(self) -> Bits {
        self.combine(self, |a, _| !a, |a, _| (BigUint::from(1u8) << self.width()) - 1u8 - a)
    }
}

/// The unsigned value in decimal.
impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Word { value, .. } => value.fmt(f),
            Repr::Wide { value, .. } => value.fmt(f),
        }
    }
}

impl fmt::UpperHex for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Word { value, .. } => value.fmt(f),
            Repr::Wide { value, .. } => value.fmt(f),
        }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self:#X}", self.width())
    }
}
