//! `cvt`, where either side is a float.

use super::{Decoded, clamped};
use crate::numeric::Scalar;
use crate::numeric::ieee::{self, Format, Integer, NEAREST, Number, Round};
use crate::numeric::mnemonic::Modifiers;
use crate::numeric::scalar::{flushing, paired, unary};

pub fn cvt(modifiers: &mut Modifiers<'_>) -> Option<Decoded> {
    let (to, from) = (modifiers.operand()?, modifiers.operand()?);
    let convert = one_number(from.number, to.number, modifiers)?;
    let width = to.number.width();
    let (arity, function): (_, Scalar) = match (from.is_pair, to.is_pair) {
        (false, false) => (1, convert),
        (true, true) => (1, paired(convert, from.number.width(), width)),
        // The first operand goes in the upper half.
        (false, true) => (2, Box::new(move |args| Some(convert(args)? << width | convert(args.get(1..)?)?))),
        (true, false) => return None,
    };
    Some((arity, vec![function]))
}

fn one_number(from: Number, to: Number, modifiers: &mut Modifiers<'_>) -> Option<Scalar> {
    let conversion = match (from, to) {
        (Number::Float(from), Number::Float(to)) => float_to_float(from, to, modifiers),
        (Number::Float(from), Number::Integer(to)) => {
            // The result is clamped whether or not this is said.
            modifiers.flag("sat");
            float_to_integer(from, to, modifiers.integer_rounding()?)
        }
        (Number::Integer(from), Number::Float(to)) => {
            let round = modifiers.rounding()?;
            clamped(unary(move |a| to.round_integer(from.decode(a), round)), to, modifiers)
        }
        (Number::Integer(_), Number::Integer(_)) => return None,
    };
    let flushes = modifiers.flag("ftz");
    let flushed = |number: Number| number.format().filter(|&format| flushes && format == Format::Single);
    Some(flushing(conversion, flushed(from), flushed(to)))
}

fn float_to_float(from: Format, to: Format, modifiers: &mut Modifiers<'_>) -> Scalar {
    let whole = modifiers.integer_rounding().map(ieee::integral);
    let round = modifiers.rounding().unwrap_or(NEAREST);
    let limit = if modifiers.flag("satfinite") { to.largest() } else { f64::INFINITY };
    let conversion = unary(move |a| {
        let value = from.widen(a);
        to.narrow(whole.map_or(value, |whole| whole(value)).clamp(-limit, limit), round)
    });
    clamped(conversion, to, modifiers)
}

fn float_to_integer(from: Format, to: Integer, round: Round) -> Scalar {
    let whole = ieee::integral(round);
    let of_nan = if from == Format::Double || to.width == 64 { 1 << (to.width - 1) } else { 0 };
    unary(move |a| if from.is_nan(a) { of_nan } else { to.saturate(whole(from.widen(a)) as i128) })
}
