//! Decides whether two conditions on the way out of a switch are equal, by the sets of values that meet them.
//!
//! A back end makes a tree of comparisons and tables of a switch, and z3 would need a query for each case.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::{Domain, Sign};

use super::{Operator, Term, Terms};

/// In order, and no two touch.
type Set = Vec<Range<u128>>;

struct Evaluation<'t> {
    t: &'t Terms,
    subject: Term,
    /// The condition for reaching the switch, and what it is taken to be.
    reach: (Term, bool),
    sets: FxHashMap<(Term, Side), Option<Set>>,
}

/// What the low bits of a great number are is not worked out, so a condition has two sets: where it is sure to hold,
/// and where it may.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Must,
    May,
}

/// `false` unless both conditions are made only of `reach`, and of comparisons of `tested` with constants.
pub(crate) fn are_equal(t: &Terms, [reach, tested]: [Term; 2], conditions: [Term; 2]) -> bool {
    let subject = std::iter::successors(Some(tested), |&it| inside(t, it)).last().unwrap_or(tested);
    let agree_if = |is_reached: bool| {
        let mut this = Evaluation { t, subject, reach: (reach, is_reached), sets: FxHashMap::default() };
        let [old, new] = conditions.map(|it| [Side::Must, Side::May].map(|side| this.set(it, side)));
        old[0].is_some() && old[0] == old[1] && old == new
    };
    let are_conditions = conditions.iter().all(|&it| t.width(it) == 1);
    are_conditions && t.width(tested) <= 64 && agree_if(true) && agree_if(false)
}

/// What `term` extends, or adds a constant to.
fn inside(t: &Terms, term: Term) -> Option<Term> {
    let node = t.node(term);
    match (node.operator, node.operands()) {
        (Operator::Binary(BinaryOp::Add), &[word, offset]) if t.is_constant(offset) => Some(word),
        (Operator::Concat, &[high, word]) if high == t.like(high, 0) => Some(word),
        (Operator::SignExtend, &[word]) => Some(word),
        _ => None,
    }
}

fn union(ranges: impl IntoIterator<Item = Range<u128>>) -> Set {
    let mut set: Set = ranges.into_iter().filter(|it| !it.is_empty()).collect();
    set.sort_unstable_by_key(|it| it.start);
    set.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    set
}

/// The part of `set` that lies in `window`, moved so that the window starts at `start`.
fn moved(set: &Set, window: Range<u128>, start: u128) -> impl Iterator<Item = Range<u128>> {
    let place = move |value: u128| value.clamp(window.start, window.end) - window.start + start;
    set.iter().map(move |it| place(it.start)..place(it.end))
}

impl Evaluation<'_> {
    fn end(&self, word: Term) -> u128 {
        1 << self.t.width(word)
    }

    fn everything_if(&self, truth: bool) -> Set {
        union(truth.then(|| 0..self.end(self.subject)))
    }

    fn complement(&self, set: &Set) -> Set {
        let starts = [0].into_iter().chain(set.iter().map(|it| it.end));
        let ends = set.iter().map(|it| it.start).chain([self.end(self.subject)]);
        union(starts.zip(ends).map(|(start, end)| start..end))
    }

    fn number(&self, term: Term) -> Option<u128> {
        self.t.value(term).filter(|it| it.width() <= 64)?.to_u128()
    }

    /// The values of the subject for which `condition` holds.
    fn set(&mut self, condition: Term, side: Side) -> Option<Set> {
        if let Some(known) = self.sets.get(&(condition, side)) {
            return known.clone();
        }
        let set = stacker::maybe_grow(64 << 10, 1 << 20, || self.evaluate(condition, side));
        self.sets.insert((condition, side), set.clone());
        set
    }

    fn evaluate(&mut self, condition: Term, side: Side) -> Option<Set> {
        let node = self.t.node(condition);
        match (node.operator, node.operands()) {
            (Operator::Const(_), _) => Some(self.everything_if(condition == Term::TRUE)),
            _ if condition == self.reach.0 => Some(self.everything_if(self.reach.1)),
            (Operator::Binary(BinaryOp::Xor), &[inner, Term::TRUE]) => self
                .set(inner, if side == Side::Must { Side::May } else { Side::Must })
                .map(|set| self.complement(&set)),
            (Operator::Binary(BinaryOp::And), &[a, b]) => {
                let neither = [self.set(a, side)?, self.set(b, side)?].map(|set| self.complement(&set));
                Some(self.complement(&union(neither.concat())))
            }
            (Operator::Binary(BinaryOp::Or), _) => self.any(condition, side),
            (Operator::Eq, &[word, constant]) => {
                self.number(constant).and_then(|it| self.preimage(word, union(Some(it..it + 1)), side))
            }
            (Operator::Less(Sign::Unsigned), &[word, limit]) => {
                self.preimage(word, union(Some(0..self.number(limit)?)), side)
            }
            _ => None,
        }
    }

    /// A long disjunction is taken whole, so that its parts are sorted once.
    fn any(&mut self, condition: Term, side: Side) -> Option<Set> {
        let mut pending = Vec::from(self.t.operands_of(BinaryOp::Or, condition)?);
        let (mut seen, mut ranges) = (FxHashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            match self.t.operands_of(BinaryOp::Or, term) {
                _ if !seen.insert(term) => {}
                Some(both) if term != self.reach.0 => pending.extend(both),
                _ => ranges.extend(self.set(term, side)?),
            }
        }
        Some(union(ranges))
    }

    /// The values of the subject for which `word`, of at most 64 bits, is in `set`.
    fn preimage(&self, mut word: Term, mut set: Set, side: Side) -> Option<Set> {
        let t = self.t;
        while word != self.subject {
            let node = t.node(word);
            if let Some([whole, mask]) = t.operands_of(BinaryOp::And, word) {
                let bits = self.number(mask).filter(|mask| (mask + 1).is_power_of_two())?.count_ones();
                word = (1..node.width).contains(&bits).then(|| t.extract(whole, 0, bits))?;
                set = union(moved(&set, 0..self.end(word), 0));
                continue;
            }
            if let (Operator::Extract(0), &[whole]) = (node.operator, node.operands()) {
                let great = (t.width(whole) <= 64).then(|| self.end(word)..self.end(whole))?;
                (word, set) = (whole, union(set.into_iter().chain((side == Side::May).then_some(great))));
                continue;
            }
            let (inner, end) = (inside(t, word)?, self.end(word));
            set = match node.operator {
                Operator::Concat => union(moved(&set, 0..self.end(inner), 0)),
                Operator::SignExtend => {
                    let half = self.end(inner) / 2;
                    union(moved(&set, 0..half, 0).chain(moved(&set, end - half..end, half)))
                }
                _ => {
                    let offset = self.number(node.operands()[1])?;
                    union(moved(&set, offset..end, 0).chain(moved(&set, 0..offset, end - offset)))
                }
            };
            word = inner;
        }
        Some(set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A random condition on `x`. The same seed gives the same one, for a variable and for each constant in its place.
    fn condition(t: &Terms, random: &mut fastrand::Rng, [reach, x]: [Term; 2], depth: u32) -> Term {
        let choice = random.u8(..if depth == 0 { 5 } else { 11 });
        let mut below = || condition(t, random, [reach, x], depth - 1);
        match choice {
            0 => reach,
            5 | 6 => t.not(below()),
            7 | 8 => t.and(below(), below()),
            9 | 10 => t.or(below(), below()),
            _ => {
                let masked = t.and(t.concat(t.int(2, 3), x), t.int(5, 7));
                let word = [x, t.resize(Sign::Unsigned, x, 5), t.resize(Sign::Signed, x, 5), masked]
                    [random.usize(..4)];
                let [offset, constant] = [(); 2].map(|()| t.like(word, random.u64(..32)));
                let word = t.add(word, offset);
                if choice < 3 { t.eq(word, constant) } else { t.less(Sign::Unsigned, word, constant) }
            }
        }
    }

    #[test]
    fn low_bits_pick_a_case_only_after_a_test_of_the_range() {
        let t = Terms::new(true);
        let x = t.unknown(64);
        let index = t.add(x, t.int(64, 5));
        let (case, picked) = (t.eq(x, t.like(x, 2)), t.eq(t.extract(index, 0, 32), t.int(32, 7)));
        let is_case_below = |end| {
            let edge = t.and(t.less(Sign::Unsigned, index, t.int(64, end)), picked);
            are_equal(&t, [Term::TRUE, x], [case, edge])
        };
        assert_eq!([7, 8, 1 << 32, 1 << 33].map(is_case_below), [false, true, true, false]);
    }

    #[test]
    fn numbers_are_not_taken_for_conditions() {
        let t = Terms::new(true);
        assert!(!are_equal(&t, [Term::TRUE, t.unknown(8)], [t.int(8, 5), t.int(8, 7)]));
    }

    #[test]
    fn conditions_are_equal_exactly_when_every_value_says_so() {
        let t = Terms::new(true);
        let (variables, mut equal) = ([t.unknown(1), t.unknown(3)], 0);
        for seed in 0..4000 {
            let pair = |inputs| {
                let mut random = fastrand::Rng::with_seed(seed);
                [(); 2].map(|()| condition(&t, &mut random, inputs, 3))
            };
            let agree = (0..16).map(|it| pair([t.int(1, it & 1), t.int(3, it >> 1)])).all(|[a, b]| a == b);
            assert_eq!(are_equal(&t, variables, pair(variables)), agree, "seed {seed}");
            equal += usize::from(agree);
        }
        assert!(equal > 100, "{equal}");
    }
}
