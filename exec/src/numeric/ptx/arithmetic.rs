//! The instructions whose operands and result have one type.

use std::cmp::Ordering;

use super::{Decoded, clamped};
use crate::cell::low_bits;
use crate::numeric::Scalar;
use crate::numeric::ieee::{self, Arithmetic, Format, NEAREST};
use crate::numeric::mnemonic::Modifiers;
use crate::numeric::scalar::{after, before, binary, flushing, paired, unary};

pub fn decode(opcode: &str, modifiers: &mut Modifiers<'_>) -> Option<Decoded> {
    let ty = modifiers.operand()?;
    let format = ty.number.format().filter(|format| format.has_arithmetic())?;
    let flushed = modifiers.flag("ftz").then_some(format);
    let (arity, operation) = match modifiers.flag("approx") {
        true => approximate(opcode, format, flushed.is_some())?,
        false => exact(opcode, format, modifiers)?,
    };
    let operation = clamped(flushing(operation, flushed, flushed), format, modifiers);
    Some((
        arity,
        vec![if ty.is_pair { paired(operation, format.width(), format.width()) } else { operation }],
    ))
}

fn exact(opcode: &str, format: Format, modifiers: &mut Modifiers<'_>) -> Option<(usize, Scalar)> {
    let mut rounded = |op| ieee::arithmetic(op, format, modifiers.rounding().unwrap_or(NEAREST));
    Some(match opcode {
        "add" => (2, rounded(Arithmetic::Add)),
        "sub" => (2, rounded(Arithmetic::Sub)),
        "mul" => (2, rounded(Arithmetic::Mul)),
        "fma" | "mad" => (3, rounded(Arithmetic::Fma)),
        "sqrt" => (1, rounded(Arithmetic::Sqrt)),
        "rcp" => (1, reciprocal(format, rounded(Arithmetic::Div))),
        "div" => {
            let divide = rounded(Arithmetic::Div);
            // `.full` may be two units out in the last place, so the exact quotient will do.
            modifiers.flag("full");
            (2, divide)
        }
        "abs" => (1, unary(move |a| format.abs(a))),
        "neg" => (1, unary(move |a| a ^ format.sign_bit())),
        "copysign" => (2, binary(move |sign, magnitude| format.copy_sign(magnitude, sign))),
        "min" => (2, extremum(format, Ordering::Less, modifiers)?),
        "max" => (2, extremum(format, Ordering::Greater, modifiers)?),
        _ => return None,
    })
}

/// The manual bounds the error of these, and we give the rounded result unless it says otherwise.
fn approximate(opcode: &str, format: Format, flushes: bool) -> Option<(usize, Scalar)> {
    let function: fn(f64) -> f64 = match opcode {
        "div" => return Some((2, fast_division(format))),
        "rcp" => f64::recip,
        "sqrt" => f64::sqrt,
        "rsqrt" => |x| x.sqrt().recip(),
        "ex2" => libm::exp2,
        "lg2" => libm::log2,
        "sin" => libm::sin,
        "cos" => libm::cos,
        "tanh" => libm::tanh,
        _ => return None,
    };
    let operation = ieee::through_double(format, function);
    if format == Format::Double && flushes {
        // `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` read and write only the upper word.
        let upper_word = |bits| bits & !low_bits(32);
        return Some((1, after(before(operation, upper_word), upper_word)));
    }
    Some((1, operation))
}

fn reciprocal(format: Format, divide: Scalar) -> Scalar {
    Box::new(move |args| divide(&[format.one(), *args.first()?]))
}

/// `div.approx` multiplies by a reciprocal, which is zero for a divisor beyond 2^126.
fn fast_division(format: Format) -> Scalar {
    binary(move |a, b| {
        let (a, b) = (format.widen(a), format.widen(b));
        let vanishes = b.abs() > f32::MIN_POSITIVE.recip().into();
        format.narrow(if vanishes { a * 0.0_f64.copysign(b) } else { a / b }, NEAREST)
    })
}

fn extremum(format: Format, wanted: Ordering, modifiers: &mut Modifiers<'_>) -> Option<Scalar> {
    let choose = ieee::extremum(format, wanted, modifiers.flag("NaN"));
    match (modifiers.flag("xorsign"), modifiers.flag("abs")) {
        (false, false) => Some(choose),
        (true, true) => Some(Box::new(move |args| {
            let &[a, b] = args.first_chunk()?;
            let chosen = choose(&[format.abs(a), format.abs(b)])?;
            Some(if format.is_nan(chosen) { chosen } else { format.copy_sign(chosen, a ^ b) })
        })),
        _ => None,
    }
}
