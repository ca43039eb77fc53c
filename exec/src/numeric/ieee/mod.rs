//! IEEE 754 arithmetic on encodings, with the same bits on every host.
//!
//! `soft` defines each rounded operation. The host does the common ones that round to nearest,
//! because it gives the same bits but for NaNs, and every NaN that we compute is [`Format::nan`].

mod format;
mod number;
mod soft;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

pub use rustc_apfloat::Round;

pub use self::format::{Class, Format};
pub use self::number::{Integer, Number};
use super::Scalar;
use super::scalar::{binary, ternary, unary};

pub const NEAREST: Round = Round::NearestTiesToEven;

/// The operations whose result is the exact one, rounded once.
#[derive(Clone, Copy, Debug)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    /// C's `fmod`.
    Rem,
    Fma,
    Sqrt,
}

macro_rules! on_host {
    ($op:expr, $float:ident, $format:expr, $fmod:path, $fma:path) => {{
        let read = |bits: u64| $float::from_bits(bits as _);
        let write = |value: $float| if value.is_nan() { $format.nan() } else { value.to_bits().into() };
        match $op {
            Arithmetic::Add => binary(move |a, b| write(read(a) + read(b))),
            Arithmetic::Sub => binary(move |a, b| write(read(a) - read(b))),
            Arithmetic::Mul => binary(move |a, b| write(read(a) * read(b))),
            Arithmetic::Div => binary(move |a, b| write(read(a) / read(b))),
            Arithmetic::Rem => binary(move |a, b| write($fmod(read(a), read(b)))),
            Arithmetic::Fma => ternary(move |a, b, c| write($fma(read(a), read(b), read(c)))),
            Arithmetic::Sqrt => unary(move |a| write(read(a).sqrt())),
        }
    }};
}

pub fn arithmetic(op: Arithmetic, format: Format, round: Round) -> Scalar {
    match (format, round) {
        (Format::Single, NEAREST) => on_host!(op, f32, Format::Single, libm::fmodf, libm::fmaf),
        (Format::Double, NEAREST) => on_host!(op, f64, Format::Double, libm::fmod, libm::fma),
        (Format::Half | Format::BFloat, NEAREST) => in_double(op, format),
        _ => soft::arithmetic(op, format, round),
    }
}

/// A double has over twice the bits of `format`, so rounding to it first changes no result of these.
fn in_double(op: Arithmetic, format: Format) -> Scalar {
    let (read, write) = (move |bits| format.widen(bits), move |value| format.narrow(value, NEAREST));
    match op {
        Arithmetic::Add => binary(move |a, b| write(read(a) + read(b))),
        Arithmetic::Sub => binary(move |a, b| write(read(a) - read(b))),
        Arithmetic::Mul => binary(move |a, b| write(read(a) * read(b))),
        Arithmetic::Fma => ternary(move |a, b, c| write(sticky_sum(read(a) * read(b), read(c)))),
        _ => soft::arithmetic(op, format, NEAREST),
    }
}

/// The sum, with its last bit set if it is not exact. It then rounds to a narrower format as the exact sum would.
fn sticky_sum(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let error = (a - (sum - (sum - a))) + (b - (sum - a));
    match error {
        _ if sum.to_bits() & 1 == 1 => sum,
        _ if error > 0.0 => sum.next_up(),
        _ if error < 0.0 => sum.next_down(),
        _ => sum,
    }
}

/// `function` worked out in double precision, and rounded to nearest.
pub fn through_double(format: Format, function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Scalar {
    unary(move |a| format.narrow(function(format.widen(a)), NEAREST))
}

/// Rounding to a whole number.
pub fn integral(round: Round) -> fn(f64) -> f64 {
    match round {
        Round::NearestTiesToEven => libm::roundeven,
        Round::NearestTiesToAway => libm::round,
        Round::TowardZero => libm::trunc,
        Round::TowardNegative => libm::floor,
        Round::TowardPositive => libm::ceil,
    }
}

/// The operand that lies to the `wanted` side of the other, with -0 below +0. One NaN is passed over, unless
/// `nan_wins`.
pub fn extremum(format: Format, wanted: Ordering, nan_wins: bool) -> Scalar {
    binary(move |a, b| match (format.is_nan(a), format.is_nan(b)) {
        (false, false) if format.widen(a).total_cmp(&format.widen(b)) == wanted => a,
        (false, false) => b,
        (false, true) if !nan_wins => a,
        (true, false) if !nan_wins => b,
        _ => format.nan(),
    })
}

/// The outcomes of a comparison for which a predicate holds.
#[derive(Clone, Copy)]
pub struct Predicate(pub u8);

impl Predicate {
    pub const LESS: u8 = 1;
    pub const EQUAL: u8 = 2;
    pub const GREATER: u8 = 4;
    pub const UNORDERED: u8 = 8;

    pub fn holds(self, order: Option<Ordering>) -> bool {
        let outcome = match order {
            Some(Ordering::Less) => Self::LESS,
            Some(Ordering::Equal) => Self::EQUAL,
            Some(Ordering::Greater) => Self::GREATER,
            None => Self::UNORDERED,
        };
        self.0 & outcome != 0
    }
}
