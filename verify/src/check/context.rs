//! What a query may assume: that the source has no undefined behaviour before its next event, and its loops'
//! invariants.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, OrderedSet};

use super::holes::{Hole, Holes};
use super::lemmas::Lemmas;
use super::source::{Loop, Trace};
use crate::execute::{Point, Site, World};
use crate::model::{Extent, Place};
use crate::term::{Term, Terms};

/// How deep in a fact a term may be, for the fact to count as being about it.
const SUBJECT_DEPTH: u32 = 6;
const FACTS_PER_TERM: usize = 4;
const MAX_FACTS: usize = 48;
/// On each side of the place of a query.
const NEARBY_FACTS: usize = 16;
const MAX_LOOPS_AHEAD: usize = 4;

/// How far a condition is taken apart, to be found among the facts with no solver.
const MAX_PARTS: usize = 96;
const MAX_CONJUNCTS: usize = 12;

/// Which facts a query gets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Horizon {
    /// Those about its terms.
    Relevant,
    /// And those from near its place.
    Nearby,
    /// And those of the loops that the source is about to enter, in their first iterations.
    FirstIterations,
}

/// `condition` holds if the source gets to `at`.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub at: Point,
    pub place: Place,
    pub condition: Term,
}

impl Fact {
    /// What it says at `at`. An event may never return, so what goes wrong after the next one excuses nothing.
    pub fn seen_from(&self, t: &Terms, at: Point) -> Term {
        t.implies(t.and(t.at_most(Sign::Unsigned, self.at.last, at.last), self.at.reach), self.condition)
    }
}

/// The conditions under which the source has no undefined behaviour, and no data race.
#[derive(Default)]
pub(super) struct Facts {
    all: Vec<Fact>,
    by_condition: FxHashSet<(Term, Point)>,
    at_point: FxHashMap<Point, Vec<Term>>,

    literals: RefCell<FxHashMap<Point, Literals>>,
    /// The facts about each term, in order. Most functions never need it.
    by_subject: OnceCell<FxHashMap<Term, SmallVec<[u32; 2]>>>,
}

/// What the facts at one point plainly say.
struct Literals {
    known: FxHashSet<(Term, bool)>,
    /// The runs of bytes that are within their objects, by [`anchor`].
    in_bounds: FxHashMap<[Option<Term>; 2], Vec<Extent>>,
}

/// What runs at a constant distance have in common.
fn anchor(t: &Terms, extent: Extent) -> [Option<Term>; 2] {
    let base = if let Extent::Bytes { start, .. } = extent { t.split_offset(start.address).0 } else { None };
    [extent.provenance(), base]
}

/// Truth values that together say what `term` having the value `truth` does. None if it cannot be taken apart.
fn parts(t: &Terms, (term, truth): (Term, bool)) -> SmallVec<[(Term, bool); 2]> {
    if let Some([inner, Term::TRUE]) = t.operands_of(BinaryOp::Xor, term) {
        return [(inner, !truth)].into_iter().collect();
    }
    t.operands_of(if truth { BinaryOp::And } else { BinaryOp::Or }, term)
        .into_iter()
        .flatten()
        .map(|it| (it, truth))
        .collect()
}

impl Facts {
    pub fn add(&mut self, at: Point, place: Place, condition: Term) {
        if self.by_condition.insert((condition, at)) {
            self.all.push(Fact { at, place, condition });
            self.at_point.entry(at).or_default().push(condition);
        }
    }

    /// `condition`, without the conjuncts that the source plainly needs at exactly this point.
    pub fn remainder(&self, world: &World<'_>, at: Point, condition: Term) -> Term {
        let (t, bounded) = (world.terms, world.bounded.borrow());
        if self.by_condition.contains(&(condition, at)) {
            return Term::TRUE;
        }
        let mut literals = self.literals.borrow_mut();
        let Literals { known, in_bounds } = literals.entry(at).or_insert_with(|| {
            let mut in_bounds: FxHashMap<_, Vec<_>> = FxHashMap::default();
            let (mut known, facts) = (FxHashSet::default(), self.at_point.get(&at).into_iter().flatten());
            let mut pending: Vec<_> = facts.map(|&fact| (fact, true)).collect();
            while let Some(literal) = pending.pop() {
                if known.insert(literal) {
                    pending.extend(parts(t, literal));
                    if let Some(&extent) = bounded.get(&literal.0).filter(|_| literal.1) {
                        in_bounds.entry(anchor(t, extent)).or_default().push(extent);
                    }
                }
            }
            Literals { known, in_bounds }
        });
        // Runs that touch or overlap are within their object together.
        let is_in_bounds = |term| {
            let Some((&extent, runs)) =
                bounded.get(&term).and_then(|it| Some((it, in_bounds.get(&anchor(t, *it))?)))
            else {
                return false;
            };
            let all = Holes::default().with(t, [Hole { extent, place: Place::default() }]);
            extent.as_run(t).is_some_and(|run| run.1 > 0)
                && runs.iter().fold(all, |left, &run| left.without(t, run)).is_empty()
        };
        let is_known = |conjunct| {
            let mut pending = vec![(conjunct, true)];
            (0..MAX_PARTS)
                .map_while(|_| match pending.pop()? {
                    literal if known.contains(&literal) => Some(true),
                    literal => {
                        let parts = parts(t, literal);
                        pending.extend(&parts);
                        Some(!parts.is_empty())
                    }
                })
                .all(|is_known| is_known)
                && pending.is_empty()
        };
        let (mut conjuncts, mut left) = (vec![condition], Vec::new());
        while let Some(conjunct) = conjuncts.pop() {
            match t.operands_of(BinaryOp::And, conjunct) {
                _ if is_in_bounds(conjunct) || is_known(conjunct) => {}
                Some(both) if conjuncts.len() + left.len() < MAX_CONJUNCTS => conjuncts.extend(both),
                _ => left.push(conjunct),
            }
        }
        t.all(left)
    }

    /// The facts about `term` that are nearest to `place`.
    fn about(&self, terms: &Terms, term: Term, place: Place) -> &[u32] {
        let facts =
            self.by_subject.get_or_init(|| self.index(terms)).get(&term).map_or(&[][..], |facts| facts);
        let after = facts.partition_point(|&fact| self.all[fact as usize].place <= place);
        let end = (after + 2).max(FACTS_PER_TERM).min(facts.len());
        &facts[end.saturating_sub(FACTS_PER_TERM)..end]
    }

    fn index(&self, terms: &Terms) -> FxHashMap<Term, SmallVec<[u32; 2]>> {
        let mut index: FxHashMap<Term, SmallVec<[u32; 2]>> = FxHashMap::default();
        for (number, fact) in (0..).zip(&self.all) {
            let mut pending = VecDeque::from([(
                if fact.condition == Term::FALSE { fact.at.reach } else { fact.condition },
                0,
            )]);
            while let Some((term, depth)) = pending.pop_front() {
                if terms.is_constant(term)
                    || index.get(&term).is_some_and(|facts| facts.last() == Some(&number))
                {
                    continue;
                }
                index.entry(term).or_default().push(number);
                if depth < SUBJECT_DEPTH {
                    pending.extend(terms.node(term).operands().iter().map(|&operand| (operand, depth + 1)));
                }
            }
        }
        index
    }
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub world: &'a World<'a>,
    pub trace: &'a Trace,
    /// What holds at the head of the source's loops, in order of place.
    pub invariants: &'a [Fact],
    pub lemmas: Option<&'a Lemmas<'a>>,
}

impl Context<'_> {
    /// What may be assumed at `at`, as far as it seems to bear on `terms`.
    pub fn about(
        &self,
        terms: impl Iterator<Item = Term>,
        at: Point,
        place: Place,
        horizon: Horizon,
    ) -> Term {
        let (t, facts) = (self.world.terms, &self.trace.facts);
        let mut chosen: OrderedSet<u32> = OrderedSet::default();
        for term in terms {
            if chosen.len() < MAX_FACTS {
                chosen.extend(facts.about(t, term, place));
            }
        }
        if horizon >= Horizon::Nearby {
            let middle = facts.all.partition_point(|fact| fact.place <= place);
            chosen.extend(
                (middle.saturating_sub(NEARBY_FACTS)..facts.all.len().min(middle + NEARBY_FACTS))
                    .map(|index| index as u32),
            );
        }
        let ahead =
            if horizon == Horizon::FirstIterations { self.loops_ahead(at, place) } else { Vec::new() };

        let is_past = |fact: &Fact| t.at_most(Sign::Unsigned, fact.at.last, at.last);
        let is_ahead = |fact: &Fact| {
            t.any(ahead.iter().map(|&(entered, it)| t.and(entered, t.eq(fact.at.last, it.any.state.at.last))))
        };
        let holds = |fact: &Fact, when| t.implies(t.and(when, fact.at.reach), fact.condition);
        let facts = chosen
            .into_iter()
            .map(|number| &facts.all[number as usize])
            .map(|fact| holds(fact, t.or(is_past(fact), is_ahead(fact))));
        let invariants = self
            .invariants
            .iter()
            .rev()
            .filter(|fact| fact.place <= place)
            .take(MAX_FACTS)
            .map(|fact| fact.seen_from(t, at));
        let first_iterations =
            ahead.iter().map(|&(entered, it)| t.implies(entered, self.is_first_iteration(it)));
        t.all(facts.chain(invariants).chain(first_iterations))
    }

    /// The next few loops, each with the condition that the source enters it with no event on the way.
    fn loops_ahead(&self, at: Point, place: Place) -> Vec<(Term, &Loop)> {
        let t = self.world.terms;
        let heads = self.trace.sites.iter().skip(place.0 as usize).filter_map(|site| match site {
            Site::Head(header) => self.trace.loops.get(header),
            _ => None,
        });
        let mut ahead: Vec<(Term, &Loop)> = Vec::new();
        for next in heads.take(MAX_LOOPS_AHEAD) {
            let entry = next.first.state.at;
            let follows_another =
                ahead.iter().map(|&(entered, it)| t.and(entered, t.eq(entry.last, it.any.state.at.last)));
            ahead.push((t.and(entry.reach, t.or(t.eq(entry.last, at.last), t.any(follows_another))), next));
        }
        ahead
    }

    fn is_first_iteration(&self, Loop { first, any, .. }: &Loop) -> Term {
        let t = self.world.terms;
        // An `undef` that enters a phi need not be the value that is used there.
        let lanes = first.phis.iter().zip(&any.phis).flat_map(|(first, any)| first.1.iter().zip(&any.1));
        let phis = lanes
            .filter(|(first, _)| first.undef == 0)
            .map(|(&first, &any)| t.eq(t.pack(first), t.pack(any)));
        let cells = self.world.partitions.all().map(|partition| {
            let (first, any) = (first.state.cell(partition), any.state.cell(partition));
            t.and(t.eq(first.life, any.life), t.eq(first.span, any.span))
        });
        t.all(phis.chain(cells).chain([t.eq(first.entry, any.entry)]))
    }
}
