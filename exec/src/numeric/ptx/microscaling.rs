//! `cvt` to and from the formats of the OCP's microscaling: floats of 6 and 4 bits, and scale factors.

use super::Decoded;
use crate::numeric::Scalar;
use crate::numeric::ieee::{Format, NEAREST, Round};
use crate::numeric::mnemonic::Modifiers;
use crate::numeric::scalar::{paired, unary};

/// A format so small that its numbers can be listed.
#[derive(Clone, Copy)]
enum Small {
    /// The bits of the exponent and of the fraction. It has no infinity and no NaN.
    Float(u32, u32),
    /// `ue8m0`: a power of two, or with all bits set a NaN.
    Scale,
}

impl Small {
    /// The bits that each of a pair takes.
    fn width(self) -> u32 {
        if let Self::Float(2, 1) = self { 4 } else { 8 }
    }

    fn value(self, code: u64) -> f64 {
        match self {
            Self::Scale if code == 0xff => f64::NAN,
            Self::Scale => libm::scalbn(1.0, code as i32 - 127),
            Self::Float(exponent, fraction) => {
                let biased = code >> fraction & ((1 << exponent) - 1);
                let digits = code & ((1 << fraction) - 1) | u64::from(biased != 0) << fraction;
                let power = biased.max(1) as i32 - ((1 << (exponent - 1)) - 1) - fraction as i32;
                libm::scalbn(digits as f64, power)
                    * if code >> (exponent + fraction) & 1 == 0 { 1.0 } else { -1.0 }
            }
        }
    }

    /// A float is the nearest, and a scale is rounded up or down. The positive codes are in the order of their values.
    fn code(self, value: f64, rounds_up: bool, saturates: bool) -> u64 {
        let count_below =
            |codes: u64, is_below: &dyn Fn(u64) -> bool| (0..codes).filter(|&it| is_below(it)).count() as u64;
        match self {
            Self::Scale if value.is_nan() => 0xff,
            Self::Scale => {
                let code = match rounds_up {
                    true => count_below(0xff, &|code| self.value(code) < value.abs()),
                    false if value.is_infinite() => 0xff,
                    false => count_below(0xfe, &|code| self.value(code + 1) <= value.abs()),
                };
                if saturates { code.min(0xfe) } else { code }
            }
            Self::Float(exponent, fraction) => {
                let sign = 1 << (exponent + fraction);
                let is_passed = |code| {
                    let middle = (self.value(code) + self.value(code + 1)) / 2.0;
                    value.is_nan() || value.abs() > middle || (value.abs() == middle && code % 2 == 1)
                };
                count_below(sign - 1, &is_passed)
                    | if value.is_sign_negative() && !value.is_nan() { sign } else { 0 }
            }
        }
    }
}

/// `None`, with no modifier taken, if neither side has such a format.
pub fn cvt(modifiers: &mut Modifiers<'_>) -> Option<Decoded> {
    let formats = [
        ("e2m1x2", Small::Float(2, 1)),
        ("e2m3x2", Small::Float(2, 3)),
        ("e3m2x2", Small::Float(3, 2)),
        ("ue8m0x2", Small::Scale),
    ];
    let is_result = formats.iter().any(|it| modifiers.last() != Some(it.0) && modifiers.mentions(it.0));
    let small = modifiers.one_of(&formats)?;
    let other = modifiers.operand()?;
    let (format, round): (Format, _) = (other.number.format()?, modifiers.rounding()?);
    let (relu, saturates) = (modifiers.flag("relu"), modifiers.flag("satfinite"));
    let clamp = move |value: f64| if relu && value <= 0.0 { 0.0 } else { value };
    if !is_result {
        let widen = unary(move |code| format.narrow(clamp(small.value(code)), NEAREST));
        return other.is_pair.then(|| (1, vec![paired(widen, small.width(), format.width())]));
    }
    let rounds_up = round == Round::TowardPositive;
    let narrow = unary(move |bits| small.code(clamp(format.widen(bits)), rounds_up, saturates));
    Some(match other.is_pair {
        true => (1, vec![paired(narrow, format.width(), small.width())]),
        // The first operand goes in the upper half.
        false => (
            2,
            vec![
                Box::new(move |args: &[u64]| Some(narrow(args)? << small.width() | narrow(args.get(1..)?)?))
                    as Scalar,
            ],
        ),
    })
}
