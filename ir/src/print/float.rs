//! The spellings of floats in LLVM 22.

use std::fmt;

use crate::{Bits, FloatKind};

pub(super) fn write(f: &mut fmt::Formatter<'_>, kind: FloatKind, bits: &Bits) -> fmt::Result {
    let encoding = bits.to_u128().unwrap_or(0);
    if let Some(letter) = letter(kind) {
        let digits = kind.width() as usize / 4;
        return write!(f, "0x{letter}{:0digits$X}", swap_words(kind, encoding));
    }
    let double = if kind == FloatKind::Single { widen(encoding as u32) } else { encoding as u64 };
    let value = f64::from_bits(double);
    let short = format!("{value:.5e}");
    let exact = short.split_once('e').filter(|_| short.parse() == Ok(value));
    match exact.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => write!(f, "{digits}0e{exponent:+03}"),
        None => write!(f, "0x{double:X}"),
    }
}

/// What follows `0x` for the kinds that are not written as doubles.
pub fn letter(kind: FloatKind) -> Option<char> {
    match kind {
        FloatKind::Single | FloatKind::Double => None,
        FloatKind::Half => Some('H'),
        FloatKind::BFloat => Some('R'),
        FloatKind::X86Extended => Some('K'),
        FloatKind::Quad => Some('L'),
        FloatKind::PpcDoubleDouble => Some('M'),
    }
}

/// `0xL` and `0xM` put the low word first.
pub fn swap_words(kind: FloatKind, encoding: u128) -> u128 {
    if kind.width() == 128 { encoding.rotate_left(64) } else { encoding }
}

/// The double with a float's value, or with its NaN payload.
fn widen(encoding: u32) -> u64 {
    let value = f32::from_bits(encoding);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let (sign, fraction) = (u64::from(encoding >> 31), u64::from(encoding & 0x7f_ffff));
    sign << 63 | f64::INFINITY.to_bits() | fraction << 29
}
