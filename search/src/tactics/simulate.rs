//! Turns an obligation of the `simulate` rule into small queries.
//!
//! A query shows only what lies near the goal: beyond a few values that both functions share, terms become
//! variables. The first query with no model is a proof, and one with a model is tried again with more shown.

use std::collections::VecDeque;

use veriptx_ir::semantics::Domain;
use veriptx_ir::{BinaryOp, Inst};
use veriptx_verify::rules::simulate::{
    Claim, Invariant, LoopHead, Obligation, Purpose, Relation, Tactic, Values,
};
use veriptx_verify::solver::{Doubt, Limit, Premise, Proof, Shape};
use veriptx_verify::term::{Operator, Term, Terms};

use super::effort::Effort;
use super::floats::{self, Floats};
use super::suggest::suggest;
use super::{Slice, Tactics, invariants, shape_in};
use crate::solver::sample::{self, Sample};
use crate::solver::{clock, literals};

/// What it costs of a function's budget to run one instruction.
const WORK_PER_INSTRUCTION: u64 = 50;

struct Slicer<'a, 'g> {
    tactics: &'a Tactics<'a>,
    terms: &'g Terms,
    goal: &'a Obligation<'g>,
}

struct Attempt<'g> {
    effort: Effort,
    context: Premise<'g>,
    slice: Slice,
    /// Whether the proof cannot do without the goal.
    is_needed: bool,
}

impl Tactic for Tactics<'_> {
    fn simulate<'g>(&self, goal: &Obligation<'g>) -> Result<Proof<'g>, Doubt> {
        self.candidate.take();
        Slicer { tactics: self, terms: goal.denial.terms(), goal }.prove()
    }

    fn relations(&self, head: &LoopHead<'_>, phi: Inst, values: Values<'_>) -> Vec<Relation> {
        invariants::relations(head, phi, values)
    }

    fn invariants(&self, head: &LoopHead<'_>, is_thorough: bool) -> Vec<Invariant> {
        invariants::of_source(head, is_thorough)
    }

    fn spend(&self, instructions: usize) -> Result<(), Limit> {
        clock::reached().map_or(Ok(()), Err)?;
        clock::spend(WORK_PER_INSTRUCTION * instructions as u64);
        Ok(())
    }

    fn note_failure(&self, terms: &Terms) {
        if let Some((formula, slice)) = self.candidate.take() {
            self.suggestion.set(suggest(terms, self.solver, formula, &slice));
        }
    }
}

impl<'g> Slicer<'_, 'g> {
    fn prove(&self) -> Result<Proof<'g>, Doubt> {
        let (goal, denial, efforts) =
            (self.goal, self.goal.denial.formula(), Effort::for_purpose(self.goal.purpose));
        let is_about_values = !matches!(goal.purpose, Purpose::Paths | Purpose::Sums);
        if (self.tactics.is_unaided && is_about_values) || goal.purpose == Purpose::Probe {
            let outcome = self.tactics.glance(goal);
            if outcome.is_ok() {
                return outcome;
            }
        }
        let (mut doubt, mut has_floats) = (None, false);
        for &effort in efforts.iter().filter(|effort| effort.in_context || denial != Term::TRUE) {
            if effort.floats != Floats::Uninterpreted && !has_floats {
                break;
            }
            let mut context = if effort.in_context { goal.reach } else { goal.reach.truth() };
            let depth = if effort.in_context { effort.depth.min(8) } else { effort.depth };
            let mut slice = self.slice(&[denial, context.formula()], Effort { depth, ..effort });
            let claims = goal.claims_about(slice.keys().copied().filter(|_| effort.with_lemmas));
            if effort.in_context {
                context = context.and(self.tactics.facts_about(goal, &slice, effort.horizon));
                context = context
                    .and(goal.axioms_about(self.slice(&[denial, context.formula()], effort).into_keys()));
                slice = self.slice(&[denial, context.formula()], effort);
            }
            if let Some(proof) = Premise::clash(&[goal.denial, context]) {
                return Ok(proof);
            }
            has_floats = has_floats || floats::are_in(self.terms, &slice);
            let attempt =
                Attempt { effort, context, slice, is_needed: efforts.iter().any(|it| it.depth == u32::MAX) };
            match if claims.is_empty() {
                self.ask(&attempt, &[])
            } else {
                self.ask_with_claims(&attempt, &claims)
            } {
                Err(limit) if limit.is_none() || !effort.in_context => doubt = limit,
                outcome => return outcome,
            }
        }
        Err(doubt)
    }

    /// The terms to show of the attempt, with `known` among its premises.
    fn with(&self, attempt: &Attempt<'g>, known: impl Iterator<Item = Term>) -> Slice {
        let (effort, mut slice) = (attempt.effort, attempt.slice.clone());
        // A lemma is there so that the solver need not see below its value.
        for fact in known {
            self.extend(&mut slice, &[fact], Effort { depth: 0, max_terms: 2 * effort.max_terms, ..effort });
        }
        floats::interpreted(self.terms, slice, effort.floats)
    }

    fn note_model(&self, formulas: impl Iterator<Item = Term>, mut slice: Slice) {
        if self.tactics.wants_suggestion {
            let join = |rest, next| {
                let both = self.terms.and(rest, next);
                slice.entry(both).or_insert(Shape::Itself);
                both
            };
            let all = formulas.reduce(join);
            self.tactics.candidate.set(all.map(|it| (it, slice)));
        }
    }

    fn ask(&self, attempt: &Attempt<'g>, known: &[Premise<'g>]) -> Result<Proof<'g>, Doubt> {
        let slice = self.with(attempt, known.iter().map(|it| it.formula()));
        let premises = [&[self.goal.denial], known, &[attempt.context]].concat();
        let outcome = self.tactics.solver.decide(&premises, shape_in(&slice), attempt.is_needed);
        if let Err(None) = outcome {
            self.note_model(premises.iter().map(|it| it.formula()), slice);
        }
        outcome
    }

    /// A claim costs a proof of its own, and that of those which it rests on. So those that seem to matter go first.
    fn ask_with_claims(&self, attempt: &Attempt<'g>, claims: &[Claim<'g>]) -> Result<Proof<'g>, Doubt> {
        let slice = self.with(attempt, claims.iter().map(|claim| claim.condition));
        let own = [self.goal.denial, attempt.context];
        let mut all = Vec::from_iter(literals(&own, shape_in(&slice)).iter().map(|it| it.literal()));
        let kept = all.len();
        all.extend(claims.iter().map(|claim| (claim.condition, true)));
        let Sample::Conflicts(choices) = sample::search(self.terms, &all, kept, shape_in(&slice)) else {
            self.note_model(own.iter().map(|it| it.formula()), slice);
            return Err(None);
        };
        let ask = |choice: &[usize]| {
            self.ask(
                attempt,
                &Vec::from_iter(choice[kept..].iter().filter_map(|&it| self.goal.settle(claims[it - kept]))),
            )
        };
        let smaller = choices.iter().filter(|it| it.len() < all.len()).find_map(|it| ask(it).ok());
        smaller.map_or_else(|| ask(&Vec::from_iter(0..all.len())), Ok)
    }

    fn slice(&self, roots: &[Term], effort: Effort) -> Slice {
        let mut slice = Slice::default();
        self.extend(&mut slice, roots, effort);
        slice
    }

    /// A breadth-first walk from `roots`, in which only shared values and reads count as a step.
    fn extend(&self, slice: &mut Slice, roots: &[Term], effort: Effort) {
        let (mut level, mut next, mut depth) = (VecDeque::from(roots.to_vec()), VecDeque::new(), 0);
        loop {
            let Some(term) = level.pop_front() else {
                if next.is_empty() || depth == effort.depth {
                    next.into_iter().for_each(|term| _ = slice.entry(term).or_insert(Shape::Variable));
                    return;
                }
                (level, next, depth) = (next, level, depth + 1);
                continue;
            };
            if slice.len() >= effort.max_terms {
                return;
            }
            if slice.contains_key(&term) {
                continue;
            }
            let shape =
                if effort.is_logic && !self.is_logic(term) { Shape::Variable } else { self.shape(term) };
            slice.insert(term, shape);
            for operand in shape.below(self.terms, term) {
                if self.is_a_step(operand) { next.push_back(operand) } else { level.push_back(operand) }
            }
        }
    }

    fn is_logic(&self, term: Term) -> bool {
        let node = self.terms.node(term);
        matches!(node.operator, Operator::Const(_) | Operator::Ite | Operator::Eq)
            || (node.width == 1 && matches!(node.operator, Operator::Binary(_)))
    }

    fn is_a_step(&self, term: Term) -> bool {
        let node = self.terms.node(term);
        // Offsets and constant pieces cost the solver nothing, and addresses make no sense without them.
        let is_cheap = matches!(node.operator, Operator::Binary(BinaryOp::Add) | Operator::Concat)
            && node.operands().iter().any(|&operand| self.terms.is_constant(operand));
        // The normaliser takes other pieces of such a value straight from the whole.
        let is_piece = matches!(node.operator, Operator::Extract(_))
            && matches!(
                self.terms.node(node.operands()[0]).operator,
                Operator::Unknown(_) | Operator::Read(..)
            );
        matches!(node.operator, Operator::Read(..)) || (!is_cheap && !is_piece && self.goal.is_shared(term))
    }

    fn shape(&self, term: Term) -> Shape {
        match self.terms.node(term).operator {
            Operator::Overflows(..) => Shape::Defined,
            Operator::Read(..) => {
                if self.terms.definition(term).is_none() {
                    self.goal.unfold(term);
                }
                Shape::Defined
            }
            Operator::Opaque | Operator::IsUndef => Shape::Variable,
            _ => Shape::Itself,
        }
    }
}
