//! Rewrites the target's terms in those of the source.
//!
//! An unknown of the target becomes what it has been matched with. A term that is proved to equal a value of the source
//! becomes that value, so whatever is computed from it is the same term on both sides again.

use std::hash::{BuildHasher, Hash, Hasher};

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::semantics::Domain;

use crate::model::Name;
use crate::ptx::prover::Prover;
use crate::ptx::simulate::Simulation;
use crate::ptx::trace::{Definition, Trace, ptx_operation};
use crate::term::{Operator, Term, Terms};

/// How many values that look like a term it is compared with.
const MAX_CANDIDATES: usize = 4;

pub(super) struct Translator<'a> {
    terms: &'a Terms,
    prover: &'a Prover<'a>,
    source: &'a Trace,
    target: &'a Trace,
    /// The terms from this number on are not the source's.
    first_new: usize,
    meanings: FxHashMap<Term, Term>,
    values: FxHashSet<Term>,
    /// The term that each choice of the source is settled as.
    settled: FxHashMap<Term, Term>,
    pub samples: Vec<Simulation<'a>>,
    /// The source's values, by a hash of what they are in the samples. Those that have been matched come last.
    lookalikes: FxHashMap<u64, Vec<Term>>,
}

impl<'a> Translator<'a> {
    pub fn new(prover: &'a Prover<'a>, [source, target]: [&'a Trace; 2], first_new: usize) -> Self {
        let (terms, (meanings, values, settled, lookalikes)) = (prover.terms, Default::default());
        let samples = Simulation::samples(terms);
        let mut this =
            Self { terms, prover, source, target, first_new, meanings, values, settled, samples, lookalikes };
        for &value in &source.values {
            if this.values.insert(value) && !terms.is_constant(value) {
                let looks = this.looks(value);
                this.lookalikes.entry(looks).or_default().push(value);
            }
        }
        this
    }

    /// From now on, `term` of the target means `meaning`.
    pub fn bind(&mut self, term: Term, meaning: Term) {
        self.meanings.insert(term, meaning);
    }

    pub fn looks(&mut self, term: Term) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        self.samples.iter_mut().for_each(|sample| sample.value(term).hash(&mut hasher));
        hasher.finish()
    }

    pub fn translate(&mut self, root: Term) -> Term {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let before = pending.len();
            if !self.meanings.contains_key(&term) {
                pending.extend(self.parts(term).into_iter().filter(|it| !self.meanings.contains_key(it)));
                if pending.len() > before {
                    continue;
                }
                let rebuilt = self.rebuild(term);
                let rebuilt = self.source.signs.get(&rebuilt).copied().unwrap_or(rebuilt);
                let known = self.case_for(term, rebuilt).or_else(|| self.choice_for(rebuilt));
                let meaning = known.or_else(|| self.value_for(rebuilt)).unwrap_or(rebuilt);
                self.meanings.insert(term, meaning);
            }
            pending.pop();
        }
        self.meanings[&root]
    }

    fn parts(&self, term: Term) -> SmallVec<[Term; 4]> {
        match self.target.definitions.get(&term) {
            Some(Definition::Join(arms)) => arms.iter().flat_map(|arm| [arm.0, arm.1]).collect(),
            Some(Definition::Any(edges)) => edges[..].into(),
            _ => self.terms.node(term).operands().into(),
        }
    }

    fn rebuild(&self, term: Term) -> Term {
        let (t, node) = (self.terms, self.terms.node(term));
        let parts: SmallVec<[Term; 4]> = self.parts(term).iter().map(|it| self.meanings[it]).collect();
        match (self.target.definitions.get(&term), t.name(term)) {
            (Some(Definition::Join(_)), _) => t.joined(parts.chunks(2).map(|arm| (arm[0], arm[1])).collect()),
            (Some(Definition::Any(_)), _) => t.reached(parts.to_vec()),
            _ if parts.is_empty() => term,
            (_, Some(Name::Ptx(name))) => ptx_operation(t, name, node.width, &parts),
            _ => t.make(node.operator, node.width, &parts),
        }
    }

    /// The edge of a switch that an edge of the target is.
    fn case_for(&self, edge: Term, rebuilt: Term) -> Option<Term> {
        let test = *self.target.tests.get(&edge)?;
        let cases = self.source.cases.get(self.meanings.get(&test)?)?;
        cases.iter().copied().take(MAX_CANDIDATES).find(|&case| self.prover.are_equal(case, rebuilt))
    }

    /// A result that the source leaves open may be settled once, as any one of its forms.
    fn choice_for(&mut self, term: Term) -> Option<Term> {
        let choices = self.source.choices.get(&term).filter(|_| !self.values.contains(&term))?;
        let choice = *choices.iter().find(|it| self.settled.get(it).is_none_or(|&form| form == term))?;
        self.settled.insert(choice, term);
        Some(choice)
    }

    fn value_for(&mut self, term: Term) -> Option<Term> {
        let (t, node) = (self.terms, self.terms.node(term));
        // A truth looks like too many others.
        let is_hopeless =
            node.width == 1 || matches!(node.operator, Operator::Const(_) | Operator::Unknown(_));
        if is_hopeless || term.index() < self.first_new {
            return None;
        }
        let looks = self.looks(term);
        let candidates = self.lookalikes.get_mut(&looks)?;
        let is_it = |&it: &Term| t.width(it) == node.width && self.prover.are_equal(it, term);
        let position = candidates.iter().take(MAX_CANDIDATES).position(is_it)?;
        candidates[position..].rotate_left(1);
        candidates.last().copied()
    }
}
