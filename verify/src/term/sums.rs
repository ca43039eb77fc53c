//! Whether two sums are the same but for a constant. z3 takes a tenth of a second to reassociate one address.
//!
//! This is trusted, like the normaliser, and proved like it, as [`Rule::CompareSums`](super::Rule::CompareSums).

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use veriptx_ir::Bits;
use veriptx_ir::semantics::{Domain, Sign};

use super::{Operator, Term, Terms};

const MAX_EXCUSES: usize = 128;
/// Each doubles the work.
const MAX_CHOICES: usize = 3;

/// A term, and whether its sign is extended to the width of the sum.
type Summand = (Term, bool);

/// What holds unless the excuse does.
#[derive(Clone, Default)]
struct Promises {
    /// The operations that give the same if their operands are extended first, by their results.
    exact: FxHashMap<Summand, (BinaryOp, [Term; 2])>,
    not_negative: FxHashSet<Term>,
}

#[derive(Clone)]
struct Sum<'t> {
    terms: &'t Terms,
    promises: Promises,
    choices: Vec<(Term, bool)>,
    /// The sign is negated, so that a term that may be extended either way comes up as unsigned first.
    factors: BTreeMap<Summand, Bits>,
    constant: Bits,
}

impl Terms {
    /// `a - b`, if sums and constant factors show it to be a constant wherever `excuse` is false.
    pub fn difference(&self, a: Term, b: Term, excuse: Term) -> Option<Bits> {
        if !self.normalises.get() || self.width(a) != self.width(b) {
            return None;
        }
        let (width, promises) = (self.width(a), Promises::new(self, excuse));
        let (choices, factors) = Default::default();
        let mut sum = Sum { terms: self, promises, choices, factors, constant: Bits::zero(width) };
        sum.add((a, false), Bits::new(width, 1));
        sum.add((b, false), Bits::ones(width));
        sum.total()
    }
}

impl Promises {
    /// Reads the reasons for poison that [`veriptx_ir::semantics`] writes for flags.
    fn new(t: &Terms, excuse: Term) -> Self {
        let (mut this, mut reasons) = (Self::default(), vec![excuse]);
        for index in 0..MAX_EXCUSES {
            let Some(&reason) = reasons.get(index) else { break };
            let node = t.node(reason);
            match (node.operator, node.operands()) {
                (Operator::Binary(Or), both) => reasons.extend(both),
                (Operator::Overflows(op, sign), &[a, b]) => {
                    this.exact.insert((t.binary(op, a, b), sign == Sign::Signed), (op, [a, b]));
                }
                (Operator::Extract(bit), &[word]) if bit + 1 == t.width(word) => {
                    this.not_negative.insert(word);
                }
                (Operator::Binary(Xor), &[test, Term::TRUE]) if t.node(test).operator == Operator::Eq => {
                    let [left, right, _] = t.node(test).operands;
                    this.note_equal(t, left, right);
                }
                _ => {}
            }
        }
        this
    }

    fn note_equal(&mut self, t: &Terms, left: Term, right: Term) {
        if let Some([a, b]) = t.operands_of(And, left).filter(|_| right == t.like(right, 0)) {
            self.exact.extend([false, true].map(|is_signed| ((t.or(a, b), is_signed), (Add, [a, b]))));
        }
        for back in [LShr, AShr] {
            if let Some([shifted, count]) = t.operands_of(back, right)
                && t.operands_of(Shl, shifted) == Some([left, count])
            {
                self.exact.insert((shifted, back == AShr), (Shl, [left, count]));
            }
        }
    }
}

impl Sum<'_> {
    fn add(&mut self, (term, is_signed): Summand, factor: Bits) {
        let is_signed = is_signed && self.terms.width(term) < self.constant.width();
        self.factors.entry((term, !is_signed)).and_modify(|sum| *sum = sum.add(&factor)).or_insert(factor);
    }

    fn value(&self, (term, is_signed): Summand) -> Option<Bits> {
        let (value, width) = (self.terms.value(term)?, self.constant.width());
        Some(if is_signed { value.sresize(width) } else { value.resize(width) })
    }

    /// Puts equals for summands until none is left. The newest is in no other, so its factor is final.
    fn total(mut self) -> Option<Bits> {
        while let Some(((term, is_unsigned), factor)) = self.factors.pop_last() {
            let (t, summand) = (self.terms, (term, !is_unsigned));
            let node = t.node(term);
            match (node.operator, node.operands()) {
                _ if factor.is_zero() => {}
                (Operator::Const(_), _) => {
                    self.constant = self.constant.add(&factor.mul(&self.value(summand)?))
                }
                (Operator::Concat, &[high, low]) if high == t.like(high, 0) => self.add((low, false), factor),
                (Operator::SignExtend, &[word]) if !is_unsigned || node.width == factor.width() => {
                    self.add((word, true), factor);
                }
                (Operator::Ite, &[condition, then, otherwise]) => {
                    let mut arms = [(true, then), (false, otherwise)]
                        .into_iter()
                        .filter(|arm| !self.choices.contains(&(condition, !arm.0)));
                    let total = |(truth, arm): (bool, Term)| {
                        let mut sum = self.clone();
                        sum.choices.extend(Some((condition, truth)).filter(|it| !self.choices.contains(it)));
                        sum.add((arm, !is_unsigned), factor.clone());
                        (sum.choices.len() <= MAX_CHOICES)
                            .then(|| stacker::maybe_grow(64 << 10, 1 << 20, || sum.total()))?
                    };
                    let first = total(arms.next()?)?;
                    return arms.all(|arm| total(arm).as_ref() == Some(&first)).then_some(first);
                }
                _ => self.expand(summand, factor)?,
            }
        }
        Some(self.constant)
    }

    fn expand(&mut self, summand @ (term, is_signed): Summand, factor: Bits) -> Option<()> {
        let (node, Promises { exact, not_negative }) = (self.terms.node(term), &mut self.promises);
        let is_whole = node.width == factor.width();
        let prefers_signed = exact.contains_key(&(term, true))
            || !exact.contains_key(&summand)
            || self.factors.contains_key(&(term, false));
        if !is_signed && !is_whole && prefers_signed && not_negative.contains(&term) {
            self.add((term, true), factor);
            return Some(());
        }
        let (op, [a, b]) = match (node.operator, node.operands()) {
            (Operator::Binary(op @ (Add | Sub | Mul | Shl)), &[a, b]) if is_whole => (op, [a, b]),
            // Each is used once, since the normaliser can make a result its own operand's operand.
            _ => exact.remove(&summand)?,
        };
        let scale = match op {
            Mul => self.value((b, is_signed))?,
            Shl => Bits::new(factor.width(), 1)
                .shl(Some(self.terms.value(b)?.to_count()).filter(|&it| it < node.width)?),
            Add | Sub => {
                self.add((b, is_signed), if op == Sub { factor.neg() } else { factor.clone() });
                Bits::new(factor.width(), 1)
            }
            _ => return None,
        };
        self.add((a, is_signed), factor.mul(&scale));
        Some(())
    }
}
