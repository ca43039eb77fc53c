//! The spellings of floats. We read those of every LLVM version, and write those of LLVM 22.

use std::fmt;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::{Bits, FloatKind};

/// The encoding that `text` spells. `payload` is the number in `+nan(0x1)`.
pub(super) fn parse(kind: FloatKind, text: &str, payload: Option<u128>) -> Option<Bits> {
    let raw = text.strip_prefix("f0x").or_else(|| text.strip_prefix("0x")?.strip_prefix(letter(kind)?));
    let is_decimal = text.contains('.') && !text.contains('x');
    let encoding = match (raw, kind) {
        (Some(digits), _) if digits.len() > kind.width() as usize / 4 => return None,
        (Some(digits), _) if text.starts_with('f') => hex(digits)?,
        (Some(digits), _) => swap_words(kind, hex(digits)?),
        // The standard library is quicker for the commonest case.
        (None, FloatKind::Single) if is_decimal => text.parse::<f32>().ok()?.to_bits().into(),
        (None, FloatKind::Double) if is_decimal => text.parse::<f64>().ok()?.to_bits().into(),
        (None, FloatKind::Half) => encode::<Half>(text, payload)?,
        (None, FloatKind::BFloat) => encode::<BFloat>(text, payload)?,
        (None, FloatKind::Single) => encode::<Single>(text, payload)?,
        (None, FloatKind::Double) => encode::<Double>(text, payload)?,
        (None, FloatKind::X86Extended) => encode::<X87DoubleExtended>(text, payload)?,
        (None, FloatKind::Quad) => encode::<Quad>(text, payload)?,
        // The first of the two doubles is the low word, and the second is zero.
        (None, FloatKind::PpcDoubleDouble) => encode::<Double>(text, payload)?,
    };
    Some(Bits::from_u128(kind.width(), encoding))
}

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
fn letter(kind: FloatKind) -> Option<char> {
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
fn swap_words(kind: FloatKind, encoding: u128) -> u128 {
    if kind.width() == 128 { encoding.rotate_left(64) } else { encoding }
}

pub(super) fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn encode<F: Float>(text: &str, payload: Option<u128>) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let value = match magnitude {
        "inf" => F::INFINITY,
        "qnan" | "nan" => F::qnan(payload),
        "snan" => F::snan(payload),
        _ if !magnitude.starts_with(|c: char| c.is_ascii_digit()) => return None,
        _ if magnitude.contains('.') => magnitude.parse().ok()?,
        _ => narrow(hex(text.strip_prefix("0x")?)?.try_into().ok()?)?,
    };
    Some(if text.starts_with('-') { -value } else { value }.to_bits())
}

/// The value of a double's encoding, if `F` holds it exactly.
fn narrow<F: Float>(encoding: u64) -> Option<F>
where
    Double: FloatConvert<F>,
{
    let double = Double::from_bits(encoding.into());
    if !double.is_nan() {
        let mut inexact = false;
        let value = double.convert(&mut inexact).value;
        return (!inexact).then_some(value);
    }
    // A conversion would quieten a signalling NaN.
    let dropped = Double::PRECISION.checked_sub(F::PRECISION)? as u32;
    let fraction = encoding & ((1 << (Double::PRECISION - 1)) - 1);
    let infinity = if double.is_negative() { -F::INFINITY } else { F::INFINITY };
    (fraction.trailing_zeros() >= dropped)
        .then(|| F::from_bits(infinity.to_bits() | u128::from(fraction >> dropped)))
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
