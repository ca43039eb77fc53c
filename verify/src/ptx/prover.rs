//! Turns an obligation of the PTX proof into small queries.
//!
//! A query shows what the two sides of an equation do not have in common, and takes the rest for variables. That can
//! only add counterexamples, so the first query with none is a proof, and one with some is asked again with more shown.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::semantics::{Domain, Sign, overflow_by_widening};
use veriptx_ir::{BinaryOp, OrderedMap};

use crate::Solver;
use crate::execute::Point;
use crate::solver::{Answer, Limit, Shape};
use crate::term::{Operator, Term, Terms};

const MAX_TERMS: usize = 4000;
const MAX_FACTS: usize = 24;
/// How many reasons for poison are looked at, and how deep each may be.
const MAX_EXCUSES: usize = 48;
const EXCUSE_DEPTH: u32 = 6;
/// How far below what they have in common the queries look, for a guess and for an obligation.
const GUESS_DEPTHS: [u32; 2] = [0, 3];
const DEPTHS: [u32; 4] = [0, 3, 8, 40];
/// From this depth on, a query gets the path condition and the source's freedom from undefined behaviour.
const DEPTH_OF_CONTEXT: u32 = 8;

/// How many operations with constants an index is followed through.
const MAX_CHAIN: usize = 10;
/// How deep a term is looked into for its bounds.
const BOUNDS_DEPTH: u32 = 24;
/// How many operations on a wide register one on a narrow value may stand for.
const NARROWING_DEPTH: u32 = 2;

/// Why a goal is not proved: a limit, or else a model, which may not be a real execution.
pub(super) type Doubt = Option<Limit>;

pub(super) struct Prover<'a> {
    terms: &'a Terms,
    solver: &'a Solver,
    /// In the order of the source.
    facts: &'a [(Point, Term)],
    stated: FxHashSet<(Point, Term)>,
}

struct Slice<'t> {
    terms: &'t Terms,
    shown: OrderedMap<Term, Shape>,
}

impl Terms {
    /// `term`, with unknowns for all that lies more than `depth` levels down.
    fn top(&self, term: Term, depth: u32, tops: &mut FxHashMap<Term, Term>) -> Term {
        let node = self.node(term);
        if let Some(&known) = tops.get(&term).or(node.operands().is_empty().then_some(&term)) {
            return known;
        }
        let top = depth.checked_sub(1).map_or_else(
            || self.unknown(node.width),
            |below| {
                let operands: Vec<_> = node.operands().iter().map(|&it| self.top(it, below, tops)).collect();
                self.make(node.operator, node.width, &operands)
            },
        );
        tops.insert(term, top);
        top
    }

    /// The conditions under which an extension would not distribute over the operations with constants that give `term`.
    fn hazards(&self, term: Term) -> impl Iterator<Item = Term> {
        let inner = |&term: &Term| match (self.node(term).operator, self.node(term).operands()) {
            (Operator::SignExtend, &[word]) => Some(word),
            (Operator::Concat, &[high, word]) if self.is_constant(high) => Some(word),
            (Operator::Binary(_), &[word, constant]) if self.is_constant(constant) => Some(word),
            _ => None,
        };
        let own = |term: Term| match (self.node(term).operator, self.node(term).operands()) {
            (Operator::Binary(op @ (BinaryOp::Add | BinaryOp::Mul)), &[a, b]) => {
                [Sign::Signed, Sign::Unsigned].map(|sign| self.overflows(op, sign, a, b)).to_vec()
            }
            (Operator::Binary(BinaryOp::Or), &[a, b]) => vec![self.not(self.is_zero(self.and(a, b)))],
            _ => Vec::new(),
        };
        let chain = std::iter::successors(Some(term), inner).take(MAX_CHAIN);
        let narrow = chain.filter(move |&it| {
            self.width(it) < self.width(term) || self.operands_of(BinaryOp::Or, it).is_some()
        });
        narrow.flat_map(move |it| own(it).into_iter().chain([self.is_negative(it)]))
    }
}

impl Slice<'_> {
    /// Shows `term`, and gives what it is made of.
    fn show(&mut self, term: Term) -> Vec<Term> {
        let (t, node) = (self.terms, self.terms.node(term));
        match (node.operator, node.operands()) {
            _ if self.shown.len() > MAX_TERMS => return Vec::new(),
            (Operator::Overflows(op, sign), &[a, b]) => {
                let definition = overflow_by_widening(t, op, sign, a, b);
                [a, b].into_iter().for_each(|it| _ = self.shown.entry(it).or_insert(Shape::Variable));
                self.shown.insert(term, Shape::Defined(definition));
                self.reveal(vec![definition], 8);
            }
            // z3 would move a product across the equation, and multiply by a negative number.
            (Operator::Binary(BinaryOp::Mul), &[a, b])
                if t.value(b).is_some_and(|it| it.count_ones() == 1) =>
            {
                let zeros = t.value(b).map_or(0, |it| it.trailing_zeros());
                let shift = t.binary(BinaryOp::Shl, a, t.like(a, zeros.into()));
                self.shown.entry(a).or_insert(Shape::Variable);
                self.shown.insert(term, Shape::Defined(shift));
                self.reveal(vec![shift], 3);
            }
            _ => _ = self.shown.insert(term, Shape::Itself),
        }
        node.operands().to_vec()
    }

    /// Shows `depth` levels from `level` down, as far as they are not in the slice yet.
    fn reveal(&mut self, mut level: Vec<Term>, depth: u32) {
        for _ in 0..depth {
            let mut show_new =
                |term| if self.shown.contains_key(&term) { Vec::new() } else { self.show(term) };
            level = level.into_iter().flat_map(&mut show_new).collect();
        }
        level.into_iter().for_each(|term| _ = self.shown.entry(term).or_insert(Shape::Variable));
    }

    fn deepen(&mut self, depth: u32) {
        for _ in 0..depth {
            let variables = self.shown.iter().filter(|it| matches!(it.1, Shape::Variable));
            for term in variables.map(|it| *it.0).collect::<Vec<_>>() {
                let below = self.show(term);
                self.reveal(below, 0);
            }
        }
    }

    /// Shows the terms that are in only one of `sides`.
    fn show_difference(&mut self, sides: [Term; 2]) {
        const BOTH: u8 = 3;
        let (t, mut pending) = (self.terms, BTreeMap::<Term, u8>::new());
        sides.into_iter().zip([1, 2]).for_each(|(side, mark)| *pending.entry(side).or_default() |= mark);
        while let Some((term, marks)) = pending.pop_last() {
            let node = t.node(term);
            // These cost the solver nothing, and often are why the two are equal.
            let is_cheap = match node.operator {
                Operator::SignExtend | Operator::Extract(_) => true,
                Operator::Concat | Operator::Eq | Operator::Binary(BinaryOp::Add | BinaryOp::And) => {
                    node.operands().iter().any(|&it| t.is_constant(it))
                }
                _ => false,
            };
            // If all that is left is on one side, nothing below can be common.
            let is_alone =
                marks != BOTH && pending.iter().all(|(&it, &other)| other == marks || t.is_constant(it));
            if !is_cheap && (marks == BOTH || (is_alone && self.shown.len() > 16)) {
                self.shown.entry(term).or_insert(Shape::Variable);
            } else {
                self.show(term).into_iter().for_each(|it| *pending.entry(it).or_default() |= marks);
            }
        }
    }

    /// Whether `term` is computed from the slice in a few steps.
    fn is_about(&self, term: Term, depth: u32) -> bool {
        let node = self.terms.node(term);
        self.terms.is_constant(term)
            || self.shown.contains_key(&term)
            || (depth > 0
                && !node.operands().is_empty()
                && node.operands().iter().all(|&it| self.is_about(it, depth - 1)))
    }

    /// Those reasons for `excuse` that bear on the slice.
    fn relevant(&self, excuse: Term) -> Term {
        let (t, mut pending, mut seen) = (self.terms, vec![excuse], FxHashSet::default());
        let mut reasons = Vec::new();
        while let Some(term) = pending.pop().filter(|_| seen.len() < 4 * MAX_EXCUSES) {
            match t.operands_of(BinaryOp::Or, term) {
                _ if !seen.insert(term) => {}
                Some(both) => pending.extend(both),
                None => reasons.extend(self.is_about(term, EXCUSE_DEPTH).then_some(term)),
            }
        }
        t.any(reasons.into_iter().take(MAX_EXCUSES))
    }
}

impl<'a> Prover<'a> {
    pub fn new(terms: &'a Terms, solver: &'a Solver, facts: &'a [(Point, Term)]) -> Self {
        Self { terms, solver, facts, stated: facts.iter().copied().collect() }
    }

    /// Whether two terms are equal unless `excuse` holds, if that needs no query. Otherwise gives the terms to ask about.
    fn compare(&self, sides: [Term; 2], excuse: Term) -> Result<bool, [Term; 2]> {
        let (t, [a, b]) = (self.terms, sides);
        if let Some(distance) = t.difference(a, b, excuse) {
            return Ok(distance.is_zero());
        }
        let narrowed = |depth| sides.map(|it| t.narrowed(it, depth));
        let is_other = |depth| matches!(narrowed(depth), [x, y] if x == b || y == a || x == y);
        if (1..=NARROWING_DEPTH).any(is_other) || t.are_wired_alike(a, b) {
            return Ok(true);
        }
        Err(narrowed(NARROWING_DEPTH))
    }

    /// Whether two terms are equal whatever happens, as far as a few small queries show.
    pub fn are_equal(&self, a: Term, b: Term) -> bool {
        self.compare([a, b], Term::FALSE).unwrap_or_else(|[a, b]| {
            let mut slice = Slice { terms: self.terms, shown: OrderedMap::default() };
            slice.show_difference([a, b]);
            let mut answers = GUESS_DEPTHS.into_iter().map(|depth| {
                slice.deepen(depth);
                self.ask(&mut slice, self.terms.ne(a, b), false)
            });
            answers.find(|answer| *answer != Err(None)) == Some(Ok(()))
        })
    }

    /// Proves that `new` equals `old`, or `excuse` holds, when the target is at `at`.
    pub fn equal(&self, at: Point, old: Term, new: Term, excuse: Term) -> Result<(), Doubt> {
        let t = self.terms;
        if old == new || excuse == Term::TRUE || at.reach == Term::FALSE {
            return Ok(());
        }
        let [old, new] = match self.compare([old, new], excuse) {
            Ok(true) => return Ok(()),
            Ok(false) => [old, new],
            Err(narrowed) => narrowed,
        };
        let (mut slice, mut shown_depth) = (Slice { terms: t, shown: OrderedMap::default() }, 0);
        slice.show_difference([old, new]);
        let mut doubt = None;
        for depth in DEPTHS {
            slice.deepen(depth - std::mem::replace(&mut shown_depth, depth));
            let (excuse, context) = match depth {
                ..DEPTH_OF_CONTEXT => (slice.relevant(excuse), Term::TRUE),
                _ => (excuse, t.and(at.reach, self.facts_at(at))),
            };
            let assumed = t.and(t.not(excuse), context);
            slice.reveal(
                vec![assumed],
                MAX_EXCUSES as u32 * u32::from(depth < DEPTH_OF_CONTEXT) + EXCUSE_DEPTH + depth,
            );
            match self.ask(&mut slice, t.and(t.ne(old, new), assumed), true) {
                Err(None) => {}
                Err(limit) if depth < DEPTH_OF_CONTEXT && doubt.is_none() => doubt = limit,
                outcome => return outcome,
            }
        }
        Err(doubt)
    }

    /// Proves that `new`, which is `old` with its constants multiplied out, equals it anywhere unless `poison` holds.
    pub fn distributes(&self, old: Term, new: Term, poison: Term) -> Result<(), Doubt> {
        let t = self.terms;
        let is_plain = |excuse| t.difference(old, new, excuse).is_some_and(|it| it.is_zero());
        // What cannot happen may be added to an excuse, and then tells the comparison of sums as much as a flag does.
        let mut tops = FxHashMap::default();
        let is_impossible = |&hazard: &Term| t.are_contradictory(&[t.top(hazard, BOUNDS_DEPTH, &mut tops)]);
        if is_plain(poison) || is_plain(t.or(t.any(t.hazards(old).filter(is_impossible)), poison)) {
            return Ok(());
        }
        self.equal(Point { reach: Term::TRUE, last: t.int(32, 0) }, old, new, poison)
    }

    pub fn holds(&self, at: Point, goal: Term, excuse: Term) -> Result<(), Doubt> {
        if goal == Term::TRUE || self.stated.contains(&(at, goal)) {
            Ok(())
        } else {
            self.equal(at, Term::TRUE, goal, excuse)
        }
    }

    /// An event may never return, so what goes wrong in the source after its next step excuses nothing.
    fn facts_at(&self, at: Point) -> Term {
        let t = self.terms;
        let is_past = |there: Point| t.at_most(Sign::Unsigned, there.last, at.last);
        let here = self.facts.iter().filter(|fact| fact.0.reach == at.reach);
        let before = self.facts.iter().rev().filter(|fact| fact.0.reach < at.reach);
        let facts = here.chain(before).filter(|fact| is_past(fact.0) != Term::FALSE).take(MAX_FACTS);
        t.all(facts.map(|&(there, condition)| t.implies(t.and(is_past(there), there.reach), condition)))
    }

    /// `Ok` if `formula` cannot be true.
    fn ask(&self, slice: &mut Slice<'_>, formula: Term, is_needed: bool) -> Result<(), Doubt> {
        slice.reveal(vec![formula], 6);
        let shape = |term| slice.shown.get(&term).copied().unwrap_or(Shape::Variable);
        let answer = match formula {
            Term::FALSE => Answer::Unsatisfiable,
            _ if is_needed => self.solver.decide(self.terms, &[formula], shape, true),
            _ => self.solver.decide_briefly(self.terms, &[formula], shape),
        };
        match answer {
            Answer::Unsatisfiable => Ok(()),
            Answer::Satisfiable(_) => Err(None),
            Answer::Undecided(limit) => Err(Some(limit)),
        }
    }
}
