//! Reads floats as every version of LLVM spells them.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};
use veriptx_ir::print::float::{letter, swap_words};
use veriptx_ir::{Bits, FloatKind};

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
