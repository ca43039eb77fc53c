//! The float's side of a conversion to or from an integer that is too wide for a [`Scalar`]. The integer is
//! passed as a word and a shift.

use veriptx_ir::Type;

use super::Scalar;
use super::ieee::{Format, NEAREST};
use super::scalar::ternary;

/// The float nearest to the first argument, shifted left by the second, and negated if the third is true.
pub fn from_shifted(ty: &Type) -> Option<Scalar> {
    let format = Format::of(ty)?;
    Some(ternary(move |word, shift, negative| {
        let word = if negative == 0 { i128::from(word) } else { -i128::from(word) };
        let rounded = format.widen(format.round_integer(word, NEAREST));
        format.narrow(libm::scalbn(rounded, shift.try_into().unwrap_or(i32::MAX)), NEAREST)
    }))
}

/// Three functions of a float: a signed word and a left shift that make its whole part, and whether that is
/// too large for `width` bits. Out of range they are poison, unless the conversion saturates.
pub fn to_shifted(ty: &Type, width: u32, signed: bool, saturates: bool) -> Option<[Scalar; 3]> {
    let format = Format::of(ty)?;
    let limit = libm::scalbn(1.0, (width - u32::from(signed)) as i32);
    let (least, least_parts) =
        if signed { (-limit, [u64::MAX, (width - 1).into(), 0]) } else { (0.0, [0; 3]) };
    let parts = move |bits| match libm::trunc(format.widen(bits)) {
        whole if whole.is_nan() => saturates.then_some([0; 3]),
        whole if whole >= limit => saturates.then_some([0, 0, 1]),
        whole if whole < least || whole.is_infinite() => saturates.then_some(least_parts),
        whole => {
            let shift = (libm::frexp(whole).1 - f64::MANTISSA_DIGITS as i32).max(0);
            Some([libm::scalbn(whole, -shift) as i64 as u64, shift as u64, 0])
        }
    };
    Some([0, 1, 2].map(|index| -> Scalar { Box::new(move |args| Some(parts(*args.first()?)?[index])) }))
}

#[test]
fn a_whole_part_out_of_range_is_poison() {
    let fits = |signed, value: f64| {
        to_shifted(&Type::F64, 100, signed, false)
            .unwrap()
            .iter()
            .all(|part| part(&[value.to_bits()]).is_some())
    };
    let half = 2f64.powi(99);
    let values = [-half.next_up(), -half, -1.0, -0.5, half.next_down(), half, 2.0 * half, f64::NAN];
    assert_eq!(values.map(|value| fits(true, value)), [false, true, true, true, true, false, false, false]);
    assert_eq!(values.map(|value| fits(false, value)), [false, false, false, true, true, true, false, false]);
}
