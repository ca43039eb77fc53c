//! What a query may assume: that the source has no undefined behaviour before its next event, and its loops'
//! invariants.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::Domain;

use super::holes::{Hole, Holes};
use super::lemmas::Lemmas;
use super::source::{Loop, Trace};
use crate::model::{Extent, Place};
use crate::symbolic::{Point, Site, World};
use crate::term::{Term, Terms};

const MAX_LOOPS_AHEAD: usize = 4;

/// How far a condition is taken apart, to be found among the facts with no solver.
const MAX_PARTS: usize = 96;
const MAX_CONJUNCTS: usize = 12;

/// `condition` holds if the source gets to `at`.
#[derive(Clone, Copy)]
pub struct Fact {
    pub at: Point,
    pub place: Place,
    pub condition: Term,
}

impl Fact {
    /// What it says to a target that has come to `at`, if `when` holds.
    fn given(&self, t: &Terms, at: Point, when: Term) -> Term {
        let is_on_the_way = t.consequences((at.reach, true)).binary_search(&(self.at.reach, true)).is_ok();
        t.implies(if is_on_the_way { when } else { t.and(when, self.at.reach) }, self.condition)
    }

    /// An event may never return, so what goes wrong after the next one excuses nothing.
    pub(super) fn seen_from(&self, t: &Terms, at: Point) -> Term {
        self.given(t, at, self.at.is_past(t, at))
    }
}

/// The conditions under which the source has no undefined behaviour, and no data race.
#[derive(Default)]
pub(super) struct Facts {
    pub all: Vec<Fact>,
    by_condition: FxHashSet<(Term, Point)>,
    at_point: FxHashMap<Point, Vec<Term>>,

    literals: RefCell<FxHashMap<Point, Literals>>,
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
                    pending.extend(t.conjuncts(literal));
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
                        let parts = t.conjuncts(literal);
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
    /// What the facts and the invariants at some positions say at `at`.
    pub fn assumed(
        &self,
        [chosen, invariants]: [&[usize]; 2],
        at: Point,
        place: Place,
        looks_ahead: bool,
    ) -> Term {
        let (t, facts) = (self.world.terms, &self.trace.facts);
        let ahead = if looks_ahead { self.loops_ahead(at, place) } else { Vec::new() };
        let is_ahead = |fact: &Fact| {
            t.any(ahead.iter().map(|&(entered, it)| t.and(entered, t.eq(fact.at.last, it.any.state.at.last))))
        };
        let facts = chosen
            .iter()
            .filter_map(|&position| facts.all.get(position))
            .map(|fact| fact.given(t, at, t.or(fact.at.is_past(t, at), is_ahead(fact))));
        let invariants = invariants
            .iter()
            .filter_map(|&it| self.invariants.get(it))
            .filter(|fact| fact.place <= place)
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
