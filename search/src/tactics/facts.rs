//! Chooses the facts about the source that a query gets.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::OrderedSet;
use veriptx_verify::rules::simulate::{Fact, Obligation};
use veriptx_verify::solver::Premise;
use veriptx_verify::term::{Term, Terms};

use super::{Slice, Tactics};

/// How deep in a fact a term may be, for the fact to count as being about it.
const SUBJECT_DEPTH: u32 = 6;
const FACTS_PER_TERM: usize = 4;
const MAX_FACTS: usize = 48;
const MAX_INVARIANTS: usize = 32;
/// On each side of the place of a query.
const NEARBY_FACTS: usize = 16;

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

/// The positions of the facts about each term, in order.
pub(super) type Subjects = FxHashMap<Term, SmallVec<[u32; 2]>>;

fn index(terms: &Terms, facts: &[Fact]) -> Subjects {
    let mut index: Subjects = FxHashMap::default();
    for (number, fact) in (0..).zip(facts) {
        let mut pending =
            VecDeque::from([(if fact.condition == Term::FALSE { fact.at.reach } else { fact.condition }, 0)]);
        while let Some((term, depth)) = pending.pop_front() {
            if terms.is_constant(term) || index.get(&term).is_some_and(|facts| facts.last() == Some(&number))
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

impl Tactics<'_> {
    /// What may be assumed at `goal`, as far as it seems to bear on `slice`.
    pub(super) fn facts_about<'g>(
        &self,
        goal: &Obligation<'g>,
        slice: &Slice,
        horizon: Horizon,
    ) -> Premise<'g> {
        let (facts, mut chosen) = (goal.facts(), OrderedSet::<usize>::default());
        let subjects = self.subjects.get_or_init(|| index(goal.denial.terms(), facts));
        for about in slice.keys().filter_map(|term| subjects.get(term)) {
            let after = about.partition_point(|&fact| facts[fact as usize].place <= goal.place);
            let end = (after + 2).max(FACTS_PER_TERM).min(about.len());
            if chosen.len() < MAX_FACTS {
                chosen.extend(about[end.saturating_sub(FACTS_PER_TERM)..end].iter().map(|&it| it as usize));
            }
        }
        if horizon >= Horizon::Nearby {
            let middle = facts.partition_point(|fact| fact.place <= goal.place);
            chosen.extend(middle.saturating_sub(NEARBY_FACTS)..middle + NEARBY_FACTS);
        }
        let (t, all) = (goal.denial.terms(), goal.invariants());
        // An invariant is about the newest unknowns in it, which are its loop's phis.
        let ages: FxHashSet<_> = slice.keys().map(|&it| t.age(it)).collect();
        let bears = |fact: &Fact| {
            let (newest, head) = (t.age(fact.condition), t.age(fact.at.reach));
            fact.place <= goal.place
                && (horizon >= Horizon::Nearby || ages.iter().any(|&it| head < it && it <= newest))
        };
        let mut invariants = OrderedSet::from_iter((0..all.len()).rev().filter(|&it| bears(&all[it])));
        // One may tie a phi of the slice to another, of which the rest of its loop's speak.
        let loops: FxHashSet<_> = invariants.iter().map(|&it| all[it].place).collect();
        invariants.extend((0..all.len()).rev().filter(|&it| loops.contains(&all[it].place)));
        let invariants = Vec::from_iter(invariants.into_iter().take(MAX_INVARIANTS));
        goal.assume(&Vec::from_iter(chosen), &invariants, horizon == Horizon::FirstIterations)
    }
}
