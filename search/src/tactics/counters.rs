//! The phis that a loop steps evenly, and what follows from that.

use veriptx_ir::semantics::{Domain, Scalar, Sign};
use veriptx_ir::{BinaryOp, Bits, Flags, Function, GepStep, Inst, IntPredicate, Op, Value};
use veriptx_verify::rules::simulate::{LoopHead, Values};
use veriptx_verify::term::{Operator, Term, Terms};

/// How many instructions may lie between a phi and its next value.
const MAX_CHAIN: usize = 16;
const MAX_TESTS: usize = 4;
const MAX_DESCENT: usize = 12;

/// A phi of the source.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub phi: Inst,
    pub now: Scalar<Term>,
    pub first: Scalar<Term>,
    pub step: Scalar<Term>,
    pub next: Value,
}

/// What `value` adds to `phi`. `fixed` gives an operand that no iteration changes.
fn offset_from(
    head: &LoopHead<'_>,
    (function, phi): (&Function, Inst),
    mut value: Value,
    fixed: &dyn Fn(Inst, usize) -> Option<Scalar<Term>>,
) -> Option<Scalar<Term>> {
    let (t, width) = (head.terms, head.layout.scalar_width(&function[phi].ty));
    let mut sum = Scalar { bits: t.int(width, 0), poison: Term::FALSE };
    let mut add = |part: Scalar<Term>, scale: u64| {
        let scaled =
            t.binary(BinaryOp::Mul, t.resize(Sign::Signed, part.bits, width), t.like(sum.bits, scale));
        sum = Scalar { bits: t.add(sum.bits, scaled), poison: t.or(sum.poison, part.poison) };
    };
    for _ in 0..MAX_CHAIN {
        let inst = value.as_inst()?;
        value = match function[inst].op {
            _ if inst == phi => return Some(sum),
            Op::Binary { op, lhs, rhs }
                if matches!(op, BinaryOp::Add | BinaryOp::Sub)
                    || function[inst].flags.contains(Flags::DISJOINT) =>
            {
                let second = fixed(inst, 1);
                add(
                    second.or_else(|| fixed(inst, 0).filter(|_| op != BinaryOp::Sub))?,
                    if op == BinaryOp::Sub { u64::MAX } else { 1 },
                );
                if second.is_some() { lhs } else { rhs }
            }
            Op::Gep { ref element, base, ref indices } => {
                let constants = indices.iter().map(|&it| function.as_int(it)?.to_u64());
                for (step, position) in head.layout.gep_steps(element, constants)?.into_iter().zip(1..) {
                    match step {
                        GepStep::Field(bytes) => {
                            add(Scalar { bits: t.int(64, 1), poison: Term::FALSE }, bytes)
                        }
                        GepStep::Scaled(size) => add(fixed(inst, position)?, size),
                    }
                }
                base
            }
            _ => return None,
        };
    }
    None
}

/// The step of `phi`, and its next value.
fn step_of(
    head: &LoopHead<'_>,
    (function, phi): (&Function, Inst),
    fixed: &dyn Fn(Inst, usize) -> Option<Scalar<Term>>,
) -> Option<(Scalar<Term>, Value)> {
    let Op::Phi { incoming } = &function[phi].op else { return None };
    incoming.iter().find_map(|&(_, next)| Some((offset_from(head, (function, phi), next, fixed)?, next)))
}

pub(super) fn counters(head: &LoopHead<'_>) -> Vec<Counter> {
    let counter = |(position, &phi): (usize, &Inst)| {
        let [now, first] = head.variable(position)?;
        let (step, next) = step_of(head, (head.source, phi), &|inst, at| head.fixed_operand(inst, at))?;
        Some(Counter { phi, now, first, step, next })
    };
    head.phis.iter().enumerate().filter_map(counter).collect()
}

impl Counter {
    /// What a value is that starts as `first` and has this `step`, if that is a multiple of the counter's.
    fn scaled(&self, t: &Terms, first: Scalar<Term>, step: Scalar<Term>) -> Vec<Scalar<Term>> {
        let width = t.width(first.bits);
        let with_sign = |sign| {
            let wide = |it| t.resize(sign, it, width);
            let (own, travelled) = (
                t.resize(Sign::Signed, self.step.bits, width),
                t.sub(wide(self.now.bits), wide(self.first.bits)),
            );
            let factor = match (t.value(own), t.value(step.bits)) {
                _ if own == step.bits => t.like(own, 1),
                (Some(own), Some(step)) if !own.is_zero() && step.apply(BinaryOp::SRem, &own).is_zero() => {
                    t.constant(step.apply(BinaryOp::SDiv, &own))
                }
                (Some(one), None) if one.is_one() || one.is_ones() => t.binary(BinaryOp::Mul, step.bits, own),
                _ => return None,
            };
            let bits = match t.value(factor) {
                Some(it) if it.is_ones() => t.sub(first.bits, travelled),
                _ => t.add(first.bits, t.binary(BinaryOp::Mul, travelled, factor)),
            };
            Some(Scalar { bits, poison: t.any([self.now, self.first, first, step].map(|it| it.poison)) })
        };
        let signs = if width > t.width(self.now.bits) {
            &[Sign::Signed, Sign::Unsigned][..]
        } else {
            &[Sign::Signed]
        };
        signs.iter().copied().filter_map(with_sign).collect()
    }

    /// That it has come as far as `other`, in proportion.
    pub fn keeps_pace_with(&self, t: &Terms, other: &Self) -> Option<Term> {
        let expected = *other.scaled(t, self.first, self.step).first()?;
        let is_same = t.eq(self.now.bits, expected.bits);
        let is_exact = t.width(self.now.bits) <= t.width(other.now.bits);
        Some(if is_exact { is_same } else { t.or(t.or(self.now.poison, expected.poison), is_same) })
    }

    /// That it lies between its start and each bound that it is tested against, and on the grid of its steps.
    pub fn bounds(&self, head: &LoopHead<'_>) -> Vec<Term> {
        use IntPredicate::{Eq, Ne, Sge, Sle, Uge, Ule};
        let (t, function, now, first) = (head.terms, head.source, self.now.bits, self.first.bits);
        let (step, mut guesses) = (t.value(self.step.bits), Vec::new());
        let descends = step.as_ref().is_some_and(Bits::is_negative);
        let ordered = |a, b| if descends { (b, a) } else { (a, b) };
        let is_before = |sign, a, b, or_equal| {
            let (a, b) = ordered(a, b);
            if or_equal { t.at_most(sign, a, b) } else { t.less(sign, a, b) }
        };
        for &block in head.blocks {
            let &Op::Branch { condition, then, otherwise } = function.terminator(block) else { continue };
            let Some(test) = condition.as_inst() else { continue };
            let Op::IntCompare { predicate, lhs, rhs } = function[test].op else { continue };
            let stays = head.blocks.contains(&then);
            for (value, position) in [(lhs, 1), (rhs, 0)] {
                let is_tested = (value == self.next || value == self.phi.into())
                    && stays != head.blocks.contains(&otherwise);
                let Some(bound) = head.fixed_operand(test, position).filter(|_| is_tested) else { continue };
                let kept = if stays { predicate } else { predicate.negated() };
                let or_equal = value != self.next || matches!(kept, Sle | Sge | Ule | Uge);
                let signs: &[Sign] = match predicate {
                    Eq | Ne if t.is_constant(bound.bits) && t.is_constant(first) => &[Sign::Signed],
                    Eq | Ne => &[Sign::Signed, Sign::Unsigned],
                    _ if predicate.is_signed() => &[Sign::Signed],
                    _ => &[Sign::Unsigned],
                };
                for &sign in signs {
                    guesses.push(t.or(bound.poison, is_before(sign, now, bound.bits, or_equal)));
                    guesses.push(is_before(sign, first, now, true));
                }
            }
        }
        if guesses.is_empty() && function[self.phi].ty.int_width().is_some() {
            guesses.push(is_before(Sign::Signed, first, now, true));
        }
        let zeros = step.map_or(0, |it| it.trailing_zeros()).min(t.width(now));
        guesses.extend((zeros > 0).then(|| t.eq(t.extract(now, 0, zeros), t.extract(first, 0, zeros))));
        let mut guesses = Vec::from_iter(guesses.into_iter().map(|it| t.or(self.now.poison, it)));
        guesses.push(t.implies(self.now.poison, t.or(self.first.poison, self.step.poison)));
        guesses.push(t.implies(self.first.poison, self.now.poison));
        guesses
    }
}

/// That the phi at `position` keeps the zeros and the range that it has on entry and on coming round.
pub(super) fn known_bits(head: &LoopHead<'_>, position: usize) -> Option<Vec<Term>> {
    let (t, [variable, first], ([now, next], reach)) =
        (head.terms, head.variable(position)?, head.step(position)?);
    let width = head.source[head.phis[position]].ty.int_width().filter(|it| (2..=64).contains(it))?;
    let has = |bits, zeros| t.is_zero(t.and(bits, t.like(bits, zeros)));
    let (mut zeros, [least, most]) = t.bounds(&[], first.bits)?;
    let tests = t.consequences((reach, true));
    let tests = tests
        .iter()
        .rev()
        .filter(|it| matches!(t.node(it.0).operator, Operator::Less(_) | Operator::Eq))
        .take(MAX_TESTS);
    let tests = Vec::from_iter(tests.map(|&(test, truth)| if truth { test } else { t.not(test) }));
    // Each round may lose one bit of a counter, so a long descent is cut short.
    for round in 0.. {
        let kept = zeros & t.bounds(&[&[has(now.bits, zeros)], &tests[..]].concat(), next.bits)?.0;
        if kept == zeros {
            break;
        }
        zeros = if round < MAX_DESCENT { kept } else { kept & !kept.wrapping_add(1) };
    }
    let [low, high] = t.bounds(&tests, next.bits)?.1;
    let number = |it: i128| t.constant(Bits::from_i64(width, it as i64));
    let (limit, [least, most]) = (1 << (width - 2), [least.min(low), most.max(high)]);
    let guesses = [
        (zeros != 0).then(|| has(variable.bits, zeros)),
        (least > -limit).then(|| t.at_most(Sign::Signed, number(least), variable.bits)),
        (most < limit).then(|| t.at_most(Sign::Signed, variable.bits, number(most))),
    ];
    Some(guesses.into_iter().flatten().map(|it| t.or(variable.poison, it)).collect())
}

/// What the target's `phi` is, if it keeps pace with a counter of the source.
pub(super) fn formulas(head: &LoopHead<'_>, phi: Inst, values: Values<'_>) -> Vec<Scalar<Term>> {
    let (t, function) = (head.terms, head.target);
    let fixed = |inst: Inst, position: usize| {
        let value = *function[inst].op.operands()[position];
        let constant =
            function.as_int(value).map(|it| Scalar { bits: t.constant(it.clone()), poison: Term::FALSE });
        constant.or_else(|| values(value).filter(|_| value != phi.into()))
    };
    let Some((first, (step, _))) = values(phi.into()).zip(step_of(head, (function, phi), &fixed)) else {
        return Vec::new();
    };
    counters(head).iter().flat_map(|it| it.scaled(t, first, step)).collect()
}
