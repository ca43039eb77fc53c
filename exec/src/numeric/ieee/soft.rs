//! Rounded arithmetic in software, for every format and rounding mode.

use rustc_apfloat::ieee::{self, Double, IeeeFloat, Quad, Semantics};
use rustc_apfloat::{Float, FloatConvert, Status};

use super::{Arithmetic, Class, Format, Round};
use crate::numeric::Scalar;
use crate::numeric::scalar::{binary, ternary, unary};

struct Tf32;

impl Semantics for Tf32 {
    const BITS: usize = 32 - Format::TF32_PADDING as usize;
    const EXP_BITS: usize = 8;
}

pub fn arithmetic(op: Arithmetic, format: Format, round: Round) -> Scalar {
    let rounded = move |value| encode(format, value, round);
    let exact = move |bits| quad(format.widen(bits));
    match op {
        Arithmetic::Add => binary(move |a, b| rounded(sum(exact(a), exact(b), round))),
        Arithmetic::Sub => binary(move |a, b| rounded(sum(exact(a), -exact(b), round))),
        // A quad has room for the whole product of two doubles.
        Arithmetic::Mul => binary(move |a, b| rounded((exact(a) * exact(b)).value)),
        Arithmetic::Fma => ternary(move |a, b, c| rounded(sum((exact(a) * exact(b)).value, exact(c), round))),
        Arithmetic::Div => binary(move |a, b| {
            let quotient = exact(a).div_r(exact(b), Round::TowardZero);
            rounded(sticky(quotient.value, quotient.status))
        }),
        Arithmetic::Rem => binary(move |a, b| rounded(exact(a).c_fmod(exact(b)).value)),
        Arithmetic::Sqrt => unary(move |a| match format.class(a) {
            Class::Zero => rounded(exact(a)),
            _ if format.is_negative(a) => format.nan(),
            Class::Infinite | Class::Nan => rounded(exact(a)),
            Class::Subnormal | Class::Normal => rounded(square_root(format.decompose(a))),
        }),
    }
}

pub fn narrow(format: Format, value: f64, round: Round) -> u64 {
    encode(format, quad(value), round)
}

/// `value` has at most 65 bits.
pub fn round_integer(format: Format, value: i128, round: Round) -> u64 {
    encode(format, Quad::from_i128(value).value, round)
}

fn quad(value: f64) -> Quad {
    Double::from_bits(value.to_bits().into()).convert(&mut false).value
}

/// Sets the last bit of a result that was cut short. It then rounds to any narrower format as the exact
/// result would.
fn sticky(truncated: Quad, status: Status) -> Quad {
    Quad::from_bits(truncated.to_bits() | u128::from(status.contains(Status::INEXACT)))
}

fn sum(a: Quad, b: Quad, round: Round) -> Quad {
    let sum = a.add_r(b, Round::TowardZero);
    // The sign of a zero depends on the mode.
    if sum.value.is_zero() { a.add_r(b, round).value } else { sticky(sum.value, sum.status) }
}

/// The root to 63 bits or more, the last of them sticky.
fn square_root((exponent, significand): (i32, u64)) -> Quad {
    let room = u128::from(significand).leading_zeros() as i32;
    let shift = room - (exponent - room).rem_euclid(2);
    let square = u128::from(significand) << shift;
    let root = square.isqrt();
    Quad::from_u128(root | u128::from(root * root != square)).value.scalbn((exponent - shift) / 2)
}

fn encode(format: Format, value: Quad, round: Round) -> u64 {
    fn bits<S: Semantics>(value: Quad, round: Round) -> u64 {
        let rounded: IeeeFloat<S> = value.convert_r(round, &mut false).value;
        rounded.to_bits() as u64
    }
    match format {
        _ if value.is_nan() => format.nan(),
        Format::E4M3 => bits::<ieee::Float8E4M3FNS>(value, round),
        Format::E5M2 => bits::<ieee::Float8E5M2S>(value, round),
        Format::Half => bits::<ieee::HalfS>(value, round),
        Format::BFloat => bits::<ieee::BFloatS>(value, round),
        Format::Tf32 => bits::<Tf32>(value, round) << Format::TF32_PADDING,
        Format::Single => bits::<ieee::SingleS>(value, round),
        Format::Double => bits::<ieee::DoubleS>(value, round),
    }
}
