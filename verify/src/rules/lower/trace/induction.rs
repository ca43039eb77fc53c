//! Induction variables, for PTX that comes with no certificate. A back end replaces them with others.
//!
//! A lane that gains the same step in every iteration is its first value plus the step times the number of the
//! iteration. The two loops iterate together, so they share that number, and need no invariant between such lanes.

use std::cell::{LazyCell, RefCell};

use rustc_hash::FxHashMap;
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::{Domain, Sign};

use super::{Carried, Definition, Lemma, Tracer};
use crate::rules::lower::polynomials::Polynomials;
use crate::symbolic::Point;
use crate::term::{Age, Literal, Operator, Term, Terms};

/// How many operations a step, or what is known of an iteration, may be above the lanes.
const MAX_DEPTH: u32 = 24;
/// How much of what is known at the end of an iteration is used.
const MAX_LITERALS: usize = 128;
/// How many iterations a lane may lag behind a counter.
const MAX_STAGES: usize = 5;

/// A loop whose back edges are still to come.
pub(super) struct OpenLoop {
    pub index: usize,
    /// What is no newer than this is the same in every iteration.
    age: Age,
    /// Where an iteration starts, and how many steps and lemmas there were then.
    head: Point,
    steps: usize,
    lemmas: usize,
}

impl Terms {
    /// The value of a lane after `count` steps.
    pub(in crate::rules::lower) fn stepped(&self, first: Term, step: Term, count: Term) -> Term {
        self.add(
            first,
            self.binary(BinaryOp::Mul, self.resize(Sign::Unsigned, count, self.width(step)), step),
        )
    }
}

impl Tracer<'_> {
    /// Before the unknowns of a loop's lanes are made. Gives the age of all that is older.
    pub(super) fn count_iterations(&mut self) -> Age {
        let (t, age) = (self.t, self.t.now());
        if self.is_source() && !self.world.is_described() {
            let count = t.unknown(64);
            let definition = Definition::Carried { first: t.int(64, 0), next: t.add(count, t.int(64, 1)) };
            self.trace.definitions.insert(count, definition);
            self.trace.counts.insert(self.trace.loops.len(), count);
        }
        age
    }

    pub(super) fn open_loop(&mut self, index: usize, age: Age) {
        let (steps, lemmas) = (self.trace.steps.len(), self.trace.lemmas.len());
        self.open_loops.push(OpenLoop { index, age, head: self.at, steps, lemmas });
    }

    /// At the meeting of the back edges, once each lane has its next value.
    pub(super) fn solve_recurrences(&mut self, open: &OpenLoop) {
        if self.world.is_described() {
            return;
        }
        let (t, count) = (self.t, self.trace.counts.get(&open.index).copied());
        let has_one_entry = !self.trace.entries.contains_key(&open.index);
        // What holds in each iteration that takes a back edge.
        let to_latch = t.consequences((self.at.reach, true));
        let lemmas =
            Vec::from_iter(self.trace.lemmas[open.lemmas..].iter().copied().filter(|it| it.is_on(&to_latch)));
        let formulas = [self.at.reach].into_iter().chain(lemmas.iter().rev().map(|it| it.formula));
        let completed = LazyCell::new(|| {
            let literals = formulas.flat_map(|it| t.plain_consequences(it)).take(MAX_LITERALS);
            RefCell::new(Polynomials::assuming(t, &Vec::from_iter(literals)))
        });
        let mut known = Vec::new();
        for lane in &mut self.trace.loops[open.index] {
            lane.step = step(t, lane, open.age).filter(|_| has_one_entry);
            let Some(count) = count else { continue };
            if lane.step.is_some_and(|it| t.width(it) < 64) {
                known.push(t.not(has_wrapped(t, lane, count, &mut completed.borrow_mut())));
            }
            if lane.poison != Term::FALSE {
                t.define(lane.poison, poison(t, lane, count));
            }
            if let Some(step) = lane.step {
                t.define(lane.now, t.stepped(lane.first.bits, step, count));
            }
        }
        if let Some(count) = count {
            if has_one_entry {
                define_followers(t, &self.trace.loops[open.index], count, open.age);
            }
            self.recall_iterations(open, count, &lemmas, known);
        }
    }

    /// Each earlier iteration took a back edge, and met `lemmas` on its way there. `known` holds at the head of each.
    fn recall_iterations(&mut self, open: &OpenLoop, count: Term, lemmas: &[Lemma], mut known: Vec<Term>) {
        let (t, lanes) = (self.t, &self.trace.loops[open.index]);
        let in_iteration = |number: Term, term: Term| {
            let value = |it: &Carried| Some((it.now, t.stepped(it.first.bits, it.step?, number)));
            let mut values = FxHashMap::from_iter(lanes.iter().filter_map(value).chain([(count, number)]));
            t.substitute(term, open.age, &mut values, MAX_DEPTH).filter(|_| t.age(term) > open.age)
        };
        let formula = |(term, truth): Literal| if truth { term } else { t.not(term) };
        let (zero, mut recalled) = (t.int(64, 0), Vec::new());
        // In the first iteration this is the lemma itself, and any other has come after the first.
        for &lemma in lemmas {
            let first = t.plain_consequences(lemma.formula).filter_map(|it| in_iteration(zero, formula(it)));
            recalled.push(Lemma { formula: t.all(first), ..lemma });
        }
        for test @ (term, _) in t.plain_consequences(self.at.reach) {
            let distance = |number| match *t.node(term).operands() {
                [a, b] if (2..=64).contains(&t.width(a)) => in_iteration(t.int(64, number), t.sub(a, b)),
                _ => None,
            };
            let last = distance(0).zip(distance(1)).and_then(|it| last_iteration(t, test, it));
            for number in last.into_iter().chain([t.sub(count, t.int(64, 1))]) {
                let is_earlier = t.less(Sign::Unsigned, number, count);
                known.extend(in_iteration(number, formula(test)).map(|it| t.implies(is_earlier, it)));
            }
        }
        known.extend(lanes.iter().filter_map(|it| Some(t.eq(it.now, t.definition(it.now)?))));
        recalled.push(Lemma { reach: open.head.reach, steps: open.steps, formula: t.all(known) });
        self.trace.lemmas.extend(recalled.into_iter().filter(|it| it.formula != Term::TRUE));
    }
}

fn step(t: &Terms, lane: &Carried, age: Age) -> Option<Term> {
    let mut from_zero = FxHashMap::from_iter([(lane.now, t.like(lane.now, 0))]);
    let step = t.substitute(lane.next.bits, age, &mut from_zero, MAX_DEPTH)?;
    (Polynomials::assuming(t, &[]).difference(lane.next.bits, t.add(lane.now, step)) == Some(0))
        .then_some(step)
}

/// A pipelined loop carries what the iteration before computed from its counters. Such a lane is a function of `count`
/// too, if its first value is what an iteration before the first would have computed.
fn define_followers(t: &Terms, lanes: &[Carried], count: Term, age: Age) {
    let in_iteration =
        |number, term| t.substitute(term, age, &mut FxHashMap::from_iter([(count, number)]), MAX_DEPTH);
    let (before, mut earlier) = (t.sub(count, t.int(64, 1)), FxHashMap::default());
    for lane in (0..MAX_STAGES).flat_map(|_| lanes) {
        if t.definition(lane.now).is_none()
            && lane.first.excuse(t) != Term::TRUE
            && let Some(value) = t.substitute(lane.next.bits, age, &mut earlier, MAX_DEPTH)
            && let Some(first) = in_iteration(t.int(64, 0), value)
            && Polynomials::assuming(t, &[]).difference(first, lane.first.bits) == Some(0)
        {
            t.define(lane.now, value);
        }
        earlier.extend(t.definition(lane.now).and_then(|it| Some((lane.now, in_iteration(before, it)?))));
    }
}

/// When a lane is sure to be poison. If it stays so once it is, and is so once it wraps, then it is either poison or
/// has come from its first value with no wrapping.
fn poison(t: &Terms, lane: &Carried, count: Term) -> Term {
    let promises = t.consequences((lane.next.poison, false));
    if lane.step.is_none() || !promises.contains(&(lane.poison, false)) {
        return Term::FALSE;
    }
    t.or(lane.first.poison, has_wrapped(t, lane, count, &mut Polynomials::assuming(t, &promises)))
}

/// A condition that is false if what `polynomials` assume has held in each earlier iteration. It says that the lane has
/// wrapped, with a sign for which they rule that out.
fn has_wrapped(t: &Terms, lane: &Carried, count: Term, polynomials: &mut Polynomials<'_>) -> Term {
    let Some(step) = lane.step.filter(|_| t.width(lane.now) < 64) else { return Term::FALSE };
    t.any([Sign::Signed, Sign::Unsigned].into_iter().filter_map(|sign| {
        let [first, step, now, next] =
            [lane.first.bits, step, lane.now, lane.next.bits].map(|it| t.resize(sign, it, 64));
        let is_exact = polynomials.difference(next, t.add(now, step)) == Some(0);
        is_exact.then(|| t.ne(now, t.stepped(first, step, count)))
    }))
}

/// The iteration in which a comparison is likely to end the loop, given how its operands differ in the first two. Any
/// number would give a true lemma.
fn last_iteration(t: &Terms, (test, truth): Literal, (first, second): (Term, Term)) -> Option<Term> {
    let step = t.value(t.like(first, Polynomials::assuming(t, &[]).difference(second, first)?))?;
    let (gap, step) = (if step.is_negative() { first } else { t.sub(t.like(first, 0), first) }, step.abs());
    let gap = match (t.node(test).operator, truth) {
        _ if step.is_zero() => return None,
        (Operator::Eq, false) => gap,
        (Operator::Less(_), _) => t.sub(t.add(gap, t.constant(step.clone())), t.like(gap, truth.into())),
        _ => return None,
    };
    let quotient = match step.count_ones() {
        1 => t.shifted_down(gap, step.trailing_zeros()),
        _ => t.binary(BinaryOp::UDiv, gap, t.constant(step)),
    };
    Some(t.resize(Sign::Unsigned, quotient, 64))
}
