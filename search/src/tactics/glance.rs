//! A first attempt at a goal of the `simulate` rule, for a target that comes with no hints.
//!
//! Such a goal says that one of many things may go wrong: each flag of each instruction behind a value is one. Nearly all
//! are ruled out by the very same flag in the source, and the rest by a few ranges. So they are taken one by one, each with
//! only what is known of its own terms, and z3 never sees the bounds of an object for the sake of an index.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;
use veriptx_ir::OrderedSet;
use veriptx_verify::rules::simulate::Obligation;
use veriptx_verify::solver::{Doubt, Literal, Premise, Proof, Shape};
use veriptx_verify::term::{Operator, Term, Terms};

use super::facts::Horizon;
use super::{Slice, Tactics, shape_in};

const MAX_CASES: usize = 48;
const MAX_LITERALS: usize = 600;
const MAX_RELEVANT: usize = 40;
/// How deep in a literal a term may be, for the literal to be about it.
const SUBJECT_DEPTH: u32 = 3;
/// How many terms below a case z3 is shown, in each attempt.
const SHOWN: [usize; 3] = [0, 24, 120];
const MAX_CONE: usize = 160;
/// How small a question has to be to get more than a glance, and how often that may be in vain.
const MAX_INSISTED: usize = 24;
const MAX_MISSES: u32 = 1;

/// What holds at a goal, taken apart.
struct Known<'g> {
    terms: &'g Terms,
    premises: Vec<Premise<'g>>,
    literals: FxHashSet<Literal>,
    /// Those that are no conjunction, each with the terms that it is about.
    atoms: Vec<(Premise<'g>, Vec<Term>)>,
}

fn by_logic<'c>(premises: &[Premise<'c>]) -> Result<Proof<'c>, Doubt> {
    Premise::clash(premises).ok_or(None)
}

/// The operands of `term`, as far as arithmetic goes.
fn below(t: &Terms, term: Term) -> impl Iterator<Item = Term> {
    let node = t.node(term);
    let is_leaf = matches!(node.operator, Operator::Read(..) | Operator::Opaque | Operator::IsUndef);
    (0..if is_leaf { 0 } else { node.operands().len() })
        .map(move |at| node.operands()[at])
        .filter(|&it| !t.is_constant(it))
}

/// The first terms on a breadth-first walk from `roots`, each with its depth.
fn cone(t: &Terms, roots: impl IntoIterator<Item = Term>, limit: usize, depth: u32) -> Vec<Term> {
    let (mut seen, mut pending) =
        (OrderedSet::default(), VecDeque::from_iter(roots.into_iter().map(|it| (it, 0))));
    while let Some((term, level)) = pending.pop_front().filter(|_| seen.len() < limit) {
        if seen.insert(term) && level < depth {
            pending.extend(below(t, term).map(|it| (it, level + 1)));
        }
    }
    seen.into_iter().collect()
}

/// The terms that only one of `sides` is made of, and those just below them.
fn unshared(t: &Terms, sides: [Term; 2]) -> [Vec<Term>; 2] {
    let (mut pending, mut own) = (BTreeMap::from([(sides[0], 1u8), (sides[1], 2)]), Vec::new());
    let mut shared = Vec::new();
    while let Some((term, marks)) = pending.pop_last().filter(|_| own.len() < MAX_CONE) {
        if marks == 3 {
            shared.push(term);
        } else {
            own.push(term);
            below(t, term).for_each(|it| *pending.entry(it).or_default() |= marks);
        }
    }
    [own, shared]
}

fn show(t: &Terms, slice: &mut Slice, term: Term) {
    let node = t.node(term);
    let shape = match node.operator {
        Operator::Overflows(..) => Shape::Defined,
        Operator::Read(..) | Operator::Opaque | Operator::IsUndef => Shape::Variable,
        _ => Shape::Itself,
    };
    if slice.insert(term, shape).is_none() {
        let mut pending = Vec::from_iter(shape.below(t, term));
        while let Some(part) = pending.pop() {
            // A definition is shown down to the operands.
            if t.is_constant(part)
                || (matches!(shape, Shape::Defined) && node.operands().iter().all(|&it| it < part))
            {
                pending.extend(
                    slice
                        .insert(part, Shape::Itself)
                        .is_none()
                        .then(|| t.node(part).operands().to_vec())
                        .into_iter()
                        .flatten(),
                );
            }
        }
    }
}

impl<'g> Known<'g> {
    fn add(&mut self, premise: Premise<'g>) {
        let mut pending = vec![premise];
        while let Some(premise) = pending.pop().filter(|_| self.premises.len() < MAX_LITERALS) {
            if self.literals.insert(premise.literal()) {
                self.premises.push(premise);
                match premise.parts() {
                    parts if parts.is_empty() => {
                        self.atoms.push((premise, cone(self.terms, [premise.literal().0], 24, SUBJECT_DEPTH)))
                    }
                    parts => pending.extend(parts),
                }
            }
        }
    }

    /// The ways for `literal` to hold that are not ruled out.
    fn cases(&self, literal: Literal) -> Option<Vec<Literal>> {
        let (mut pending, mut seen, mut cases) = (vec![literal], FxHashSet::default(), Vec::new());
        while let Some(case @ (term, truth)) = pending.pop() {
            if seen.insert(case) && !self.literals.contains(&(term, !truth)) {
                match self.terms.disjuncts(case) {
                    parts if parts.is_empty() => cases.push(case),
                    parts => pending.extend(parts),
                }
            }
            (cases.len() <= MAX_CASES && seen.len() < MAX_LITERALS).then_some(())?;
        }
        // Equal values help with the rest, of which the oldest are nearest to where the two functions part.
        cases.sort_unstable_by_key(|&it| (it.1 || self.terms.node(it.0).operator != Operator::Eq, it));
        Some(cases)
    }

    /// Adds what is left of each disjunction from `start` on, where that is one literal.
    fn propagate(&mut self, start: usize) {
        for index in start..self.atoms.len() {
            let literal = self.atoms[index].0.literal();
            if let Some(&[only]) = self.cases(literal).as_deref().filter(|it| **it != [literal]) {
                Premise::lemma(&self.premises, only, by_logic).into_iter().for_each(|it| self.add(it));
            }
        }
    }

    /// Those about any of `terms`, the nearest first.
    fn about(&self, terms: &[Term], focus: Literal, takes_choices: bool) -> Vec<Premise<'g>> {
        let ranks: rustc_hash::FxHashMap<Term, usize> = terms.iter().copied().zip(0..).collect();
        let rank = |subjects: &[Term]| subjects.iter().filter_map(|it| ranks.get(it)).min().copied();
        let is_wanted = |it: Literal| it != focus && (takes_choices || self.terms.disjuncts(it).is_empty());
        let atoms = self.atoms.iter().filter(|it| is_wanted(it.0.literal()));
        let mut found = Vec::from_iter(atoms.filter_map(|it| Some((rank(&it.1)?, it.0))));
        found.sort_by_key(|it| it.0);
        found.into_iter().take(MAX_RELEVANT).map(|it| it.1).collect()
    }
}

impl Tactics<'_> {
    pub(super) fn glance<'g>(&self, goal: &Obligation<'g>) -> Result<Proof<'g>, Doubt> {
        let t = goal.denial.terms();
        let mut known =
            Known { terms: t, premises: Vec::new(), literals: FxHashSet::default(), atoms: Vec::new() };
        known.add(goal.denial);
        let atoms = known.atoms.iter().map(|it| it.0.literal());
        let focus = atoms.max_by_key(|&it| (t.disjuncts(it).len(), it)).ok_or(None)?;
        goal.reach.consequences().collect::<Vec<_>>().into_iter().rev().for_each(|it| known.add(it));
        let cases = known.cases(focus).ok_or(None)?;

        let near = cone(t, cases.iter().map(|it| it.0), MAX_CONE, u32::MAX);
        let slice = Slice::from_iter(near.into_iter().map(|it| (it, Shape::Itself)));
        known.add(self.facts_about(goal, &slice, Horizon::Relevant));
        known.add(goal.axioms_about(slice.into_keys()));
        (0..2).for_each(|_| known.propagate(0));
        if let Some(proof) = Premise::clash(&known.premises) {
            return Ok(proof);
        }
        for case in known.cases(focus).ok_or(None)? {
            let denied = self.deny(&known, focus, case, goal.denial.truth())?;
            known.premises.push(denied);
            known.add(denied);
        }
        by_logic(&known.premises)
    }

    /// Where two values first part, more work now spares harder questions about all that is made of them.
    fn decide_small<'g>(
        &self,
        premises: &[Premise<'g>],
        slice: &Slice,
        is_nearest: bool,
    ) -> Result<Proof<'g>, Doubt> {
        match self.solver.decide_at_a_glance(premises, shape_in(slice)) {
            Err(Some(_)) if is_nearest && slice.len() <= MAX_INSISTED && self.misses.get() < MAX_MISSES => {
                self.solver
                    .decide_briefly(premises, shape_in(slice))
                    .inspect_err(|_| self.misses.update(|it| it + 1))
            }
            outcome => outcome,
        }
    }

    /// That `case` does not hold.
    fn deny<'g>(
        &self,
        known: &Known<'g>,
        focus: Literal,
        case: Literal,
        truth: Premise<'g>,
    ) -> Result<Premise<'g>, Doubt> {
        let (t, claim) = (known.terms, (case.0, !case.1));
        let near = cone(t, [case.0], MAX_CONE, u32::MAX);
        let with = |premises: Vec<Premise<'g>>| [premises, vec![truth]].concat();
        let plain = with(known.about(&near, focus, false));
        if let Ok(denied) = Premise::lemma(&plain, claim, |all| Premise::plain_contradiction(all).ok_or(None))
        {
            return Ok(denied);
        }
        let node = t.node(case.0);
        let [own, shared] = match (node.operator, node.operands()) {
            (Operator::Eq, &[a, b]) if !t.is_constant(b) => unshared(t, [a, b]),
            _ => [cone(t, [case.0], 12, 2), cone(t, [case.0], 32, 3)],
        };
        let mut last = 0;
        for count in SHOWN {
            let mut slice = Slice::default();
            let opened = [case.0].into_iter().chain(own.iter().copied()).chain(cone(
                t,
                shared.iter().copied(),
                count,
                u32::MAX,
            ));
            let opened = Vec::from_iter(opened);
            if std::mem::replace(&mut last, opened.len()) == opened.len() {
                break;
            }
            let subjects =
                Vec::from_iter(opened.iter().copied().chain(opened.iter().flat_map(|&it| below(t, it))));
            let premises = with(known.about(&subjects, focus, count > 0));
            opened.iter().for_each(|&it| show(t, &mut slice, it));
            let frontier: FxHashSet<Term> = subjects.into_iter().collect();
            for premise in &premises {
                let mut pending = vec![(premise.literal().0, 0)];
                while let Some((term, depth)) = pending.pop() {
                    if depth == 0 || (!frontier.contains(&term) && depth <= SUBJECT_DEPTH) {
                        show(t, &mut slice, term);
                        pending.extend(below(t, term).map(|it| (it, depth + 1)));
                    }
                }
            }
            let outcome = Premise::lemma(&premises, claim, |all| self.decide_small(all, &slice, count == 0));
            match outcome {
                Err(None) => {}
                outcome => return outcome,
            }
        }
        Err(None)
    }
}
