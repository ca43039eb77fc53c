//! The types of scalars, for the operations that take both integers and floats.

use std::cmp::Ordering;

use veriptx_ir::Type;

use super::Format;
use crate::cell::low_bits;

/// Of 1 to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub width: u32,
    pub signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Integer(Integer),
    Float(Format),
}

impl Integer {
    pub fn of(ty: &Type, signed: bool) -> Option<Self> {
        ty.int_width().filter(|width| (1..=64).contains(width)).map(|width| Self { width, signed })
    }

    pub fn decode(self, bits: u64) -> i128 {
        let spare = 64 - self.width;
        if self.signed { ((bits << spare) as i64 >> spare).into() } else { (bits << spare >> spare).into() }
    }

    pub fn wrap(self, value: i128) -> u64 {
        value as u64 & low_bits(self.width)
    }

    pub fn saturate(self, value: i128) -> u64 {
        let least = if self.signed { -1 << (self.width - 1) } else { 0 };
        self.wrap(value.clamp(least, least + i128::from(low_bits(self.width))))
    }

    /// `None` if `value` is out of range.
    pub fn encode(self, value: i128) -> Option<u64> {
        Some(self.wrap(value)).filter(|&bits| self.decode(bits) == value)
    }
}

impl Number {
    pub fn width(self) -> u32 {
        match self {
            Self::Integer(integer) => integer.width,
            Self::Float(format) => format.width(),
        }
    }

    pub fn format(self) -> Option<Format> {
        match self {
            Self::Integer(_) => None,
            Self::Float(format) => Some(format),
        }
    }

    pub fn compare(self, a: u64, b: u64) -> Option<Ordering> {
        match self {
            Self::Integer(integer) => Some(integer.decode(a).cmp(&integer.decode(b))),
            Self::Float(format) => format.widen(a).partial_cmp(&format.widen(b)),
        }
    }
}
