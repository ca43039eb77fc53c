//! What is known at a point of the source: its path condition, and the lemmas on the way there.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::OrderedSet;
use veriptx_ir::semantics::Domain;

use super::trace::{Lemma, Trace};
use crate::symbolic::Point;
use crate::term::{Literal, Operator, Term, Terms};

const MAX_LITERALS: usize = 320;

pub(super) struct Knowledge<'a> {
    terms: &'a Terms,
    lemmas: &'a [Lemma],
    /// From each point, the source is sure to get as far as this step, wherever its path leads.
    horizons: FxHashMap<Point, usize>,
}

impl Terms {
    /// What follows from `formula`, and is no conjunction of other such things.
    pub(super) fn plain_consequences(&self, formula: Term) -> impl Iterator<Item = Literal> {
        let all = self.consequences((formula, true)).to_vec();
        all.into_iter().rev().filter(|&it| self.conjuncts(it).is_empty() && !self.is_constant(it.0))
    }
}

impl<'a> Knowledge<'a> {
    pub fn new(terms: &'a Terms, source: &'a Trace) -> Self {
        let (mut horizons, mut horizon) = (FxHashMap::default(), source.steps.len());
        for step in source.steps.iter().rev() {
            horizon = if step.may_not_return() { step.index } else { horizon };
            horizons.entry(step.at).or_insert(horizon);
        }
        Self { terms, lemmas: &source.lemmas, horizons }
    }

    /// Literals that hold when the source is at `at` and `excuse` does not, the nearest first.
    pub fn literals(&self, at: Point, excuse: Term) -> Vec<Literal> {
        let (t, path) = (self.terms, self.terms.consequences((at.reach, true)));
        let horizon = self.horizons.get(&at).copied().unwrap_or_else(|| t.extremes(at.last)[0] as usize);
        let is_on_the_way = |it: &&Lemma| it.steps <= horizon && it.is_on(&path);
        let lemmas = self.lemmas.iter().rev().filter(is_on_the_way).map(|it| it.formula);
        let (mut found, mut seen) = (OrderedSet::default(), FxHashSet::default());
        for formula in [t.not(excuse), at.reach].into_iter().chain(lemmas) {
            let mut pending = vec![formula];
            while let Some(formula) = pending.pop().filter(|_| found.len() < MAX_LITERALS) {
                for literal @ (term, truth) in
                    seen.insert(formula).then(|| t.plain_consequences(formula)).into_iter().flatten()
                {
                    match t.definition(term).filter(|_| matches!(t.node(term).operator, Operator::Unknown(_)))
                    {
                        Some(meaning) => pending.push(if truth { meaning } else { t.not(meaning) }),
                        None => _ = found.insert(literal),
                    }
                }
            }
        }
        found.into_iter().collect()
    }
}
