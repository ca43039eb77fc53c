//! `setp`, `set` and `testp`.

use super::Decoded;
use crate::cell::low_bits;
use crate::numeric::Scalar;
use crate::numeric::ieee::{Class, Number, Predicate};
use crate::numeric::mnemonic::{Modifiers, Operand};
use crate::numeric::scalar::unary;

type BoolOp = fn(bool, bool) -> bool;

/// What `set` and `setp` share.
#[derive(Clone, Copy)]
struct Comparison {
    source: Operand,
    predicate: Predicate,
    flushes: bool,
    /// Combines the outcome with a third operand.
    combine: Option<BoolOp>,
}

pub fn setp(modifiers: &mut Modifiers<'_>, results: usize) -> Option<Decoded> {
    let first = Comparison::decode(modifiers)?;
    // The second result is that of the upper halves of pairs, and otherwise that of the opposite comparison.
    let opposite = Comparison { predicate: Predicate(!first.predicate.0), ..first };
    let second = if first.source.is_pair { (first, 1) } else { (opposite, 0) };
    let function = |(comparison, half): (Comparison, u32)| -> Scalar {
        Box::new(move |args| comparison.holds(args, half).map(u64::from))
    };
    Some((first.arity(), [(first, 0), second].into_iter().take(results).map(function).collect()))
}

pub fn set(modifiers: &mut Modifiers<'_>) -> Option<Decoded> {
    let destination = modifiers.operand()?;
    let comparison = Comparison::decode(modifiers)?;
    let is_pair = comparison.source.is_pair;
    let truth = match destination.number {
        Number::Float(format) if destination.is_pair == is_pair && (!is_pair || format.width() == 16) => {
            format.one()
        }
        Number::Integer(integer) if !is_pair => low_bits(integer.width),
        Number::Integer(integer) if integer.width == 32 => low_bits(16),
        _ => return None,
    };
    let function: Scalar = Box::new(move |args| {
        let half = |index| comparison.holds(args, index).map(|holds| if holds { truth } else { 0 });
        Some(if is_pair { half(1)? << 16 } else { 0 } | half(0)?)
    });
    Some((comparison.arity(), vec![function]))
}

pub fn testp(modifiers: &mut Modifiers<'_>) -> Option<Decoded> {
    use Class::*;
    let format = modifiers.number()?.format()?;
    let classes = modifiers.one_of::<&[Class]>(&[
        ("finite", &[Zero, Subnormal, Normal]),
        ("infinite", &[Infinite]),
        ("number", &[Zero, Subnormal, Normal, Infinite]),
        ("notanumber", &[Nan]),
        // The manual counts zeros as normal.
        ("normal", &[Zero, Normal]),
        ("subnormal", &[Subnormal]),
    ])?;
    Some((1, vec![unary(move |a| classes.contains(&format.class(a)).into())]))
}

impl Comparison {
    fn decode(modifiers: &mut Modifiers<'_>) -> Option<Self> {
        Some(Self {
            source: modifiers.operand()?,
            predicate: modifiers.take(predicate)?,
            flushes: modifiers.flag("ftz"),
            combine: modifiers.one_of::<BoolOp>(&[
                ("and", |a, b| a & b),
                ("or", |a, b| a | b),
                ("xor", |a, b| a ^ b),
            ]),
        })
    }

    fn arity(self) -> usize {
        2 + usize::from(self.combine.is_some())
    }

    /// `half` is 1 for the upper halves of pairs.
    fn holds(self, args: &[u64], half: u32) -> Option<bool> {
        let number = self.source.number;
        let [a, b] = args
            .first_chunk::<2>()?
            .map(|arg| arg >> (half * number.width()))
            .map(|bits| number.format().filter(|_| self.flushes).map_or(bits, |format| format.flush(bits)));
        let outcome = self.predicate.holds(number.compare(a, b));
        self.combine.map_or(Some(outcome), |combine| Some(combine(outcome, args.get(2)? & 1 != 0)))
    }
}

fn predicate(word: &str) -> Option<Predicate> {
    let (word, unordered) = word.strip_suffix('u').map_or((word, 0), |word| (word, Predicate::UNORDERED));
    let outcomes = match word {
        "eq" => Predicate::EQUAL,
        "ne" => Predicate::LESS | Predicate::GREATER,
        "lt" | "lo" => Predicate::LESS,
        "le" | "ls" => Predicate::LESS | Predicate::EQUAL,
        "gt" | "hi" => Predicate::GREATER,
        "ge" | "hs" => Predicate::GREATER | Predicate::EQUAL,
        "num" => !Predicate::UNORDERED,
        "nan" => Predicate::UNORDERED,
        _ => return None,
    };
    Some(Predicate(outcomes | unordered))
}
