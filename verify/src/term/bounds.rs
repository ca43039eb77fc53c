//! Whether formulas contradict each other, as far as the known bits and the ranges of their terms show.
//!
//! z3 takes seconds to bound a product or a quotient, and a millisecond for anything. This is trusted, like the
//! normaliser, and proved like it, as [`Rule::Bounds`](super::Rule::Bounds).

use rustc_hash::FxHashMap;
use veriptx_ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use veriptx_ir::semantics::Domain;
use veriptx_ir::semantics::Sign::{self, Signed, Unsigned};

use super::{Literal, Operator, Term, Terms};

/// What one formula shows may help with an earlier one.
const ROUNDS: usize = 2;

/// The least and the greatest of some numbers.
type Range = [i128; 2];

/// What is known of a word of at most 64 bits. Of a wider one, nothing is.
#[derive(Clone, Copy)]
struct Bounds {
    width: u32,
    zeros: u64,
    ones: u64,
    /// One for each [`Sign`].
    ranges: [Range; 2],
}

/// No value fits.
struct Contradiction;

fn low_mask(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count.min(64)).unwrap_or(0)
}

fn full_range(sign: Sign, width: u32) -> Range {
    let size = 1 << width.min(64);
    if sign == Signed { [-size / 2, size / 2 - 1] } else { [0, size - 1] }
}

fn hull(corners: [i128; 4]) -> Range {
    corners.into_iter().fold([i128::MAX, i128::MIN], |[least, most], it| [least.min(it), most.max(it)])
}

impl Bounds {
    fn any(width: u32) -> Self {
        Self { width, zeros: 0, ones: 0, ranges: [Unsigned, Signed].map(|sign| full_range(sign, width)) }
    }

    fn exactly(width: u32, value: u64) -> Self {
        Self::any(width).with_bits(!value, value)
    }

    fn range(&self, sign: Sign) -> Range {
        self.ranges[sign as usize]
    }

    fn value(&self) -> Option<u64> {
        (self.width <= 64 && self.zeros | self.ones == low_mask(self.width)).then_some(self.ones)
    }

    fn with_bits(self, zeros: u64, ones: u64) -> Self {
        let all = low_mask(self.width);
        Self { zeros: self.zeros | (zeros & all), ones: self.ones | (ones & all), ..self }
    }

    fn within(mut self, sign: Sign, [least, most]: Range) -> Self {
        let own = &mut self.ranges[sign as usize];
        *own = [own[0].max(least), own[1].min(most)];
        self
    }

    /// `exact` bounds a result before it wraps.
    fn unless_wrapped(self, sign: Sign, exact: Option<Range>) -> Self {
        exact.filter(|&it| self.fits(sign, it)).map_or(self, |it| self.within(sign, it))
    }

    fn fits(&self, sign: Sign, [least, most]: Range) -> bool {
        let full = full_range(sign, self.width);
        full[0] <= least && most <= full[1]
    }

    fn both(self, other: Self) -> Self {
        let bits = self.with_bits(other.zeros, other.ones);
        bits.within(Unsigned, other.range(Unsigned)).within(Signed, other.range(Signed))
    }

    fn either(self, other: Self) -> Self {
        let ranges = [0, 1].map(|i| {
            let [a, b] = [self.ranges[i], other.ranges[i]];
            [a[0].min(b[0]), a[1].max(b[1])]
        });
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, ranges, ..self }
    }

    /// Lets the bits and the two ranges sharpen each other.
    fn tightened(mut self) -> Result<Self, Contradiction> {
        if self.width > 64 {
            return Ok(Self::any(self.width));
        }
        let (size, top) = (1i128 << self.width, 1u64 << (self.width - 1));
        let signed = |bits: u64| i128::from(bits) - if bits & top == 0 { 0 } else { size };
        for _ in 0..2 {
            let (least, most) = (self.ones, !self.zeros & low_mask(self.width));
            self = self.within(Unsigned, [least.into(), most.into()]);
            self = self.within(Signed, [signed(least | (most & top)), signed(most & (least | !top))]);
            self = match self.range(Signed) {
                range if range[0] >= 0 => self.within(Unsigned, range),
                range if range[1] < 0 => self.within(Unsigned, range.map(|it| it + size)),
                _ => self,
            };
            if self.zeros & self.ones != 0 || self.ranges.iter().any(|[least, most]| least > most) {
                return Err(Contradiction);
            }
            let [least, most] = self.range(Unsigned).map(|it| it as u64);
            let common = !low_mask(64 - (least ^ most).leading_zeros());
            self = self.with_bits(!least & common, least & common);
            if common & top != 0 {
                self = self.within(Signed, [signed(least), signed(most)]);
            }
        }
        Ok(self)
    }

    /// Bounds on the result of `op` among all integers.
    fn exact(&self, op: BinaryOp, sign: Sign, other: &Self) -> Option<Range> {
        let ([a, b], [c, d]) = (self.range(sign), other.range(sign));
        let times = |[c, d]: Range| {
            Some(hull([a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?]))
        };
        match op {
            Add => Some([a + c, b + d]),
            Sub => Some([a - d, b - c]),
            Mul => times([c, d]),
            Shl => {
                let counts = other.range(Unsigned);
                times((counts[1] < self.width.into()).then(|| counts.map(|it| 1 << it))?)
            }
            _ => None,
        }
    }

    /// The bits of a sum are known where those of its operands and its carry are.
    fn sum(self, a: Self, b: Self, carry: u64) -> Self {
        let most = (!a.zeros).wrapping_add(!b.zeros).wrapping_add(carry);
        let least = a.ones.wrapping_add(b.ones).wrapping_add(carry);
        let carries = !(most ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
        let known = (a.zeros | a.ones) & (b.zeros | b.ones) & carries;
        self.with_bits(!most & known, least & known)
    }

    fn shifted(self, op: BinaryOp, count: u32) -> Self {
        let (result, high) = (Self::any(self.width), !low_mask(self.width.saturating_sub(count)));
        let down = |bits: u64| bits.checked_shr(count).unwrap_or(0);
        let spread = |bits: u64| down(bits) | if bits >> (self.width - 1) == 1 { high } else { 0 };
        let up = |bits: u64| bits.checked_shl(count).unwrap_or(0);
        let lowered = |sign| self.range(sign).map(|it| it >> count);
        match op {
            Shl => result.with_bits(up(self.zeros) | low_mask(count), up(self.ones)),
            LShr => {
                result.with_bits(down(self.zeros) | high, down(self.ones)).within(Unsigned, lowered(Unsigned))
            }
            _ => result.with_bits(spread(self.zeros), spread(self.ones)).within(Signed, lowered(Signed)),
        }
    }

    fn binary(op: BinaryOp, a: Self, b: Self) -> Self {
        let result = Self::any(a.width).unless_wrapped(Unsigned, a.exact(op, Unsigned, &b));
        let result = result.unless_wrapped(Signed, a.exact(op, Signed, &b));
        let ([a_least, a_most], [b_least, b_most]) = (a.range(Unsigned), b.range(Unsigned));
        let ([low, high], [b_low, b_high]) = (a.range(Signed), b.range(Signed));
        match op {
            Add => result.sum(a, b, 0),
            Sub => result.sum(a, Self { zeros: b.ones, ones: b.zeros, ..b }, 1),
            Mul => {
                let [a_known, b_known] = [a, b].map(|it| (it.zeros | it.ones).trailing_ones());
                let [a_zeros, b_zeros] = [a, b].map(|it| it.zeros.trailing_ones());
                let known = low_mask((a_known + b_zeros).min(b_known + a_zeros));
                let product = (a.ones & low_mask(a_known)).wrapping_mul(b.ones & low_mask(b_known));
                result.with_bits(!product & known, product & known)
            }
            And => {
                result.with_bits(a.zeros | b.zeros, a.ones & b.ones).within(Unsigned, [0, a_most.min(b_most)])
            }
            Or => result
                .with_bits(a.zeros & b.zeros, a.ones | b.ones)
                .within(Unsigned, [a_least.max(b_least), a_most + b_most]),
            Xor => result
                .with_bits((a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)),
            Shl | LShr | AShr => {
                let [first, last] = [b_least, b_most].map(|it| it.min(a.width.into()) as u32);
                result.both(
                    (first..last).fold(a.shifted(op, last), |all, count| all.either(a.shifted(op, count))),
                )
            }
            UDiv if b_least > 0 => result.within(Unsigned, [a_least / b_most, a_most / b_least]),
            URem if b_least > 0 => result.within(Unsigned, [0, a_most.min(b_most - 1)]),
            URem => result.within(Unsigned, [0, a_most]),
            SDiv if b_low > 0 => {
                result.within(Signed, hull([low / b_low, low / b_high, high / b_low, high / b_high]))
            }
            SRem => {
                let limit = if b_least > 0 { b_high.max(-b_low) - 1 } else { i128::MAX };
                result.within(Signed, [low.min(0).max(-limit), high.max(0).min(limit)])
            }
            UDiv | SDiv => result,
        }
    }
}

struct Reasoner<'t> {
    terms: &'t Terms,
    /// Whether it reads the definitions of unknowns, and what a choice says of its arms.
    looks_closer: bool,
    assumed: FxHashMap<Term, Bounds>,
    /// What was worked out since the last assumption.
    derived: FxHashMap<Term, Bounds>,
}

impl Terms {
    /// Whether `formulas` plainly cannot all be true.
    pub fn are_contradictory(&self, formulas: &[Term]) -> bool {
        formulas.contains(&Term::FALSE)
            || (self.normalises.get() && self.derived(formulas, Term::TRUE).is_err())
    }

    /// The bits of `term` that `formulas` show to be zero, and its signed range.
    pub fn bounds(&self, formulas: &[Term], term: Term) -> Option<(u64, [i128; 2])> {
        self.derived(formulas, term).ok().map(|it| (it.zeros, it.range(Signed)))
    }

    fn derived(&self, formulas: &[Term], term: Term) -> Result<Bounds, Contradiction> {
        let mut reasoner = Reasoner::new(self);
        std::iter::repeat_n(formulas, ROUNDS).flatten().try_for_each(|&it| reasoner.assume(it, true))?;
        reasoner.of(term)
    }

    /// The formula that says what is derived of `term` from `formulas`, for the proof of this rule.
    pub fn within_bounds(&self, formulas: &[Term], term: Term) -> Term {
        let Ok(bounds) = self.derived(formulas, term) else { return Term::FALSE };
        let number = |value: u64| self.like(term, value);
        let is_within = |sign| {
            let [least, most] = bounds.range(sign).map(|it| number(it as u64));
            self.and(self.at_most(sign, least, term), self.at_most(sign, term, most))
        };
        let has_bits = [(bounds.zeros, 0), (bounds.ones, bounds.ones)]
            .map(|(mask, value)| self.eq(self.and(term, number(mask)), number(value)));
        self.all(has_bits.into_iter().chain([Unsigned, Signed].map(is_within)))
    }
}

/// The bounds of many terms, wherever some literals hold.
pub(crate) struct Ranges<'t>(Reasoner<'t>);

impl<'t> Ranges<'t> {
    pub fn new(terms: &'t Terms, literals: &[Literal]) -> Self {
        let mut reasoner = Reasoner { looks_closer: true, ..Reasoner::new(terms) };
        // Literals that cannot hold make any answer right.
        _ = std::iter::repeat_n(literals, ROUNDS).flatten().try_for_each(|it| reasoner.assume(it.0, it.1));
        reasoner.derived.clear();
        Self(reasoner)
    }

    fn bounds(&mut self, term: Term) -> Bounds {
        self.0.of(term).unwrap_or(Bounds::any(self.0.terms.width(term)))
    }

    /// The least and the greatest value of a term of at most 64 bits.
    pub fn of(&mut self, term: Term, sign: Sign) -> Range {
        self.bounds(term).range(sign)
    }

    pub fn zeros(&mut self, term: Term) -> u64 {
        self.bounds(term).zeros
    }

    pub fn cannot_wrap(&mut self, op: BinaryOp, sign: Sign, a: Term, b: Term) -> bool {
        let (a, b) = (self.bounds(a), self.bounds(b));
        a.exact(op, sign, &b).is_some_and(|it| a.fits(sign, it))
    }
}

impl<'t> Reasoner<'t> {
    fn new(terms: &'t Terms) -> Self {
        Self { terms, looks_closer: false, assumed: FxHashMap::default(), derived: FxHashMap::default() }
    }

    fn narrow(&mut self, term: Term, by: &dyn Fn(Bounds) -> Bounds) -> Result<(), Contradiction> {
        let narrower = by(self.of(term)?).tightened()?;
        self.assumed.insert(term, narrower);
        self.derived.insert(term, narrower);
        let t = self.terms;
        let node = t.node(term);
        // What is said of some bits of a word is said of the word.
        match (node.operator, node.operands()) {
            (Operator::Extract(low), &[word]) if t.width(word) <= 64 => {
                self.narrow(word, &|it| it.with_bits(narrower.zeros << low, narrower.ones << low))
            }
            (Operator::Binary(And), &[word, mask]) if node.width <= 64 => {
                let kept = self.of(mask)?.ones;
                self.narrow(word, &|it| it.with_bits(narrower.zeros & kept, narrower.ones))
            }
            _ => Ok(()),
        }
    }

    fn assume(&mut self, formula: Term, truth: bool) -> Result<(), Contradiction> {
        let t = self.terms;
        self.derived.clear();
        self.narrow(formula, &|it| it.both(Bounds::exactly(1, truth.into())))?;
        let node = t.node(formula);
        match (node.operator, node.operands()) {
            (Operator::Binary(Xor), &[inner, Term::TRUE]) => self.assume(inner, !truth),
            (Operator::Binary(op @ (And | Or)), &[a, b]) => {
                for (one, other) in [(a, b), (b, a)] {
                    if truth == (op == And) || self.of(other)?.value() == Some((!truth).into()) {
                        stacker::maybe_grow(64 << 10, 1 << 20, || self.assume(one, truth))?;
                    }
                }
                Ok(())
            }
            (Operator::Less(sign), &[a, b]) if t.width(a) <= 64 => {
                let (low, high) = if truth { (a, b) } else { (b, a) };
                let (gap, [least, most]) = (i128::from(truth), full_range(sign, t.width(a)));
                let (floor, ceiling) = (self.of(low)?.range(sign)[0], self.of(high)?.range(sign)[1]);
                self.narrow(low, &|it| it.within(sign, [least, ceiling - gap]))?;
                self.narrow(high, &|it| it.within(sign, [floor + gap, most]))
            }
            (Operator::Eq, &[a, b]) if t.width(a) <= 64 => {
                [(a, b), (b, a)].into_iter().try_for_each(|(one, other)| {
                    let other = self.of(other)?;
                    let without_end = |it: Bounds, sign| match (it.range(sign), other.range(sign)) {
                        ([least, most], [point, end]) if point == end => it.within(
                            sign,
                            [least + i128::from(least == point), most - i128::from(most == point)],
                        ),
                        _ => it,
                    };
                    self.narrow(one, &|it| {
                        if truth { it.both(other) } else { without_end(without_end(it, Unsigned), Signed) }
                    })
                })
            }
            _ => Ok(()),
        }
    }

    fn of(&mut self, term: Term) -> Result<Bounds, Contradiction> {
        if let Some(&known) = self.derived.get(&term) {
            return Ok(known);
        }
        let own = stacker::maybe_grow(64 << 10, 1 << 20, || self.derive(term))?;
        let bounds = self.assumed.get(&term).map_or(own, |&assumed| own.both(assumed)).tightened()?;
        self.derived.insert(term, bounds);
        Ok(bounds)
    }

    fn derive(&mut self, term: Term) -> Result<Bounds, Contradiction> {
        let (t, node) = (self.terms, self.terms.node(term));
        let any = Bounds::any(node.width);
        let truth =
            |holds: bool, fails: bool| if holds || fails { Bounds::exactly(1, holds.into()) } else { any };
        if node.width > 64 || node.operands().iter().any(|&operand| t.width(operand) > 64) {
            return Ok(any);
        }
        Ok(match (node.operator, node.operands()) {
            (Operator::Const(_), _) => {
                t.value(term).and_then(|it| it.to_u64()).map_or(any, |it| Bounds::exactly(node.width, it))
            }
            (Operator::Binary(op), &[a, b]) => Bounds::binary(op, self.of(a)?, self.of(b)?),
            (Operator::Eq, &[a, b]) => {
                let is_exact =
                    self.comes_back(a, b)? || self.comes_back(b, a)? || self.differ_in_sign_only(a, b)?;
                let (a, b) = (self.of(a)?, self.of(b)?);
                truth(
                    is_exact || (a.value().is_some() && a.value() == b.value()),
                    a.both(b).tightened().is_err(),
                )
            }
            (Operator::Less(sign), &[a, b]) => {
                let (a, b) = (self.of(a)?.range(sign), self.of(b)?.range(sign));
                truth(a[1] < b[0], a[0] >= b[1])
            }
            (Operator::Overflows(op, sign), &[a, b]) => {
                let (a, b) = (self.of(a)?, self.of(b)?);
                truth(false, a.exact(op, sign, &b).is_some_and(|it| a.fits(sign, it)))
            }
            (Operator::Ite, &[condition, then, otherwise]) => match self.of(condition)?.value() {
                Some(truth) => self.of(if truth == 1 { then } else { otherwise })?,
                None => self.arm(condition, true, then)?.either(self.arm(condition, false, otherwise)?),
            },
            (Operator::Unknown(_), _) if self.looks_closer => {
                t.definition(term).map_or(Ok(any), |it| self.of(it))?
            }
            (Operator::Extract(low), &[word]) => {
                let word = self.of(word)?;
                let lowered = |sign| Some(word.range(sign).map(|it| it >> low));
                let bits = any.with_bits(word.zeros >> low, word.ones >> low);
                bits.unless_wrapped(Unsigned, lowered(Unsigned)).unless_wrapped(Signed, lowered(Signed))
            }
            (Operator::Concat, &[high, low]) => {
                let (high, low) = (self.of(high)?, self.of(low)?);
                let range =
                    [0, 1].map(|end| (high.range(Unsigned)[end] << low.width) + low.range(Unsigned)[end]);
                any.with_bits(high.zeros << low.width | low.zeros, high.ones << low.width | low.ones)
                    .within(Unsigned, range)
            }
            (Operator::SignExtend, &[word]) => {
                let word = self.of(word)?;
                any.with_bits(word.zeros, word.ones).within(Signed, word.range(Signed))
            }
            _ => any,
        })
    }

    /// The bounds of `arm` where it is chosen, which is where `condition` has this truth.
    fn arm(&mut self, condition: Term, truth: bool, arm: Term) -> Result<Bounds, Contradiction> {
        let (own, node) = (self.of(arm)?, self.terms.node(condition));
        let (Operator::Less(sign), &[a, b], true) = (node.operator, node.operands(), self.looks_closer)
        else {
            return Ok(own);
        };
        let ((low, high), gap) = (if truth { (a, b) } else { (b, a) }, i128::from(truth));
        let [mut least, mut most] = own.range(sign);
        if arm == low {
            most = self.of(high)?.range(sign)[1] - gap;
        } else if arm == high {
            least = self.of(low)?.range(sign)[0] + gap;
        }
        Ok(own.within(sign, [least, most]).tightened().unwrap_or(own))
    }

    /// Whether the two are the signed and the unsigned form of one operation, on operands that are not negative.
    fn differ_in_sign_only(&mut self, a: Term, b: Term) -> Result<bool, Contradiction> {
        let t = self.terms;
        let is_twin =
            |signed: Term, unsigned: Term| match (t.node(signed).operator, t.node(signed).operands()) {
                (Operator::SignExtend, &[word]) => unsigned == t.resize(Unsigned, word, t.width(signed)),
                _ => [(SDiv, UDiv), (SRem, URem), (AShr, LShr)].into_iter().any(|(one, other)| {
                    t.operands_of(one, signed).is_some_and(|it| t.operands_of(other, unsigned) == Some(it))
                }),
            };
        let Some((signed, _)) = [(a, b), (b, a)].into_iter().find(|it| is_twin(it.0, it.1)) else {
            return Ok(false);
        };
        t.node(signed)
            .operands()
            .iter()
            .try_fold(true, |all, &it| Ok(all && self.of(it)?.range(Signed)[0] >= 0))
    }

    /// Whether `back` narrows `word` and extends it again, or shifts it up and down, and nothing is lost. That is how
    /// `nuw` and `nsw` are tested.
    fn comes_back(&mut self, word: Term, back: Term) -> Result<bool, Contradiction> {
        let (t, node) = (self.terms, self.terms.node(back));
        let extension = match (node.operator, node.operands()) {
            (Operator::Concat, &[high, low]) if t.value(high).is_some_and(|it| it.is_zero()) => {
                Some((Unsigned, low))
            }
            (Operator::SignExtend, &[low]) => Some((Signed, low)),
            _ => None,
        };
        if let Some((sign, low)) = extension
            && (t.node(low).operator, t.node(low).operands()) == (Operator::Extract(0), &[word])
        {
            return Ok(Bounds::any(t.width(low)).fits(sign, self.of(word)?.range(sign)));
        }
        for (op, sign) in [(LShr, Unsigned), (AShr, Signed)] {
            if let Some([shifted, count]) = self.terms.operands_of(op, back)
                && self.terms.operands_of(Shl, shifted) == Some([word, count])
            {
                let word = self.of(word)?;
                return Ok(word.exact(Shl, sign, &self.of(count)?).is_some_and(|it| word.fits(sign, it)));
            }
        }
        Ok(false)
    }
}
