//! Turns an equation of the PTX proof into small queries.
//!
//! A query shows what the two sides do not have in common, and takes the rest for variables. The first query with no model
//! is a proof, and one with a model is asked again with more shown.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use veriptx_ir::BinaryOp;
use veriptx_verify::rules::lower::Equation;
use veriptx_verify::solver::{Doubt, Premise, Proof, Shape};
use veriptx_verify::term::{Operator, Term, Terms};

use super::{Slice, shape_in};
use crate::Solver;

const MAX_TERMS: usize = 4000;
/// How many reasons for poison are looked at, and how deep each may be.
const MAX_EXCUSES: usize = 48;
const EXCUSE_DEPTH: u32 = 6;
/// How far below what they have in common the queries look, for a guess and for an obligation.
const GUESS_DEPTHS: [u32; 2] = [0, 3];
const DEPTHS: [u32; 4] = [0, 3, 8, 40];
/// From this depth on, a query gets the path condition and the source's freedom from undefined behaviour.
const DEPTH_OF_CONTEXT: u32 = 8;
/// How much deeper each query looks than the last, where there is no certificate.
const UNAIDED_DEPTHS: [u32; 4] = [0, 1, 5, 34];

struct Slicer<'t> {
    terms: &'t Terms,
    shown: Slice,
    /// Whether a product of two variables is a variable. z3 seldom needs more, and seldom finishes if it is shown more.
    hides_products: bool,
}

pub(crate) fn equate<'g>(
    solver: &Solver,
    equation: &Equation<'g>,
    is_unaided: bool,
) -> Result<Proof<'g>, Doubt> {
    let (mut slicer, mut shown_depth) =
        (Slicer { terms: equation.denial.terms(), shown: Slice::default(), hides_products: false }, 0);
    slicer.show_difference(equation.sides);
    slicer.hides_products = is_unaided;
    if let Some((lemmas, context)) = equation.lemmas.zip(equation.context) {
        return slicer.equate_unaided(solver, equation, &|| [lemmas(), context().parts().to_vec()].concat());
    }
    let mut doubt = None;
    for &depth in if equation.context.is_some() { &DEPTHS[..] } else { &GUESS_DEPTHS } {
        slicer.deepen(depth - std::mem::replace(&mut shown_depth, depth));
        let assumed = match equation.context.filter(|_| depth >= DEPTH_OF_CONTEXT) {
            Some(context) => equation.unexcused.and(context()),
            None => slicer.relevant(equation.unexcused),
        };
        slicer.reveal(
            vec![assumed.formula()],
            MAX_EXCUSES as u32 * u32::from(depth < DEPTH_OF_CONTEXT) + EXCUSE_DEPTH + depth,
        );
        let premise = equation.denial.and(assumed);
        slicer.reveal(vec![premise.formula()], 6);
        let outcome = match Premise::clash(&[premise]) {
            Some(proof) => Ok(proof),
            None if equation.context.is_some() => solver.decide(&[premise], shape_in(&slicer.shown), true),
            None => solver.decide_briefly(&[premise], shape_in(&slicer.shown)),
        };
        match outcome {
            Err(None) => {}
            Err(limit) if equation.context.is_some() && depth < DEPTH_OF_CONTEXT && doubt.is_none() => {
                doubt = limit
            }
            outcome => return outcome,
        }
    }
    Err(doubt)
}

impl Slicer<'_> {
    /// For PTX with no certificate, where more is known than a query can take. Each round shows more of the two sides,
    /// and assumes what is known of the terms that it shows.
    fn equate_unaided<'g>(
        &mut self,
        solver: &Solver,
        equation: &Equation<'g>,
        known: &dyn Fn() -> Vec<Premise<'g>>,
    ) -> Result<Proof<'g>, Doubt> {
        let (known, mut outcome, mut asked) = (LazyCell::new(known), Err(None), (0, 0));
        self.reveal(vec![equation.denial.formula()], 3);
        for (round, depth) in UNAIDED_DEPTHS.into_iter().enumerate() {
            let is_last = round + 1 == UNAIDED_DEPTHS.len();
            self.hides_products = !is_last;
            self.deepen(depth);
            let (mut premises, sides) = (vec![equation.denial], self.shown.clone());
            if round == 0 {
                premises.push(self.relevant(equation.unexcused));
                self.reveal(vec![premises[1].formula()], MAX_EXCUSES as u32 + EXCUSE_DEPTH);
            } else {
                let is_relevant = |it: &&Premise<'g>| {
                    self.touches(
                        it.literal().0,
                        if is_last { 12 } else { EXCUSE_DEPTH },
                        &mut FxHashSet::default(),
                    )
                };
                premises.extend(known.iter().filter(is_relevant).take(MAX_EXCUSES * round));
                premises.extend(equation.context.filter(|_| is_last).map(|it| it()));
                self.reveal(
                    premises.iter().map(|it| it.formula()).collect(),
                    if is_last { 40 } else { EXCUSE_DEPTH + 2 },
                );
            }
            if let Some(proof) = Premise::clash(&premises) {
                return Ok(proof);
            }
            if std::mem::replace(&mut asked, (premises.len(), self.shown.len())) != asked
                || outcome.as_ref().is_err_and(Option::is_some)
            {
                outcome = match is_last {
                    true => solver.decide(&premises, shape_in(&self.shown), true),
                    false => solver.decide_briefly(&premises, shape_in(&self.shown)),
                };
            }
            if outcome.is_ok() {
                break;
            }
            self.shown = sides;
        }
        outcome
    }

    /// Whether something that is not far below `term` is in the slice.
    fn touches(&self, term: Term, depth: u32, seen: &mut FxHashSet<Term>) -> bool {
        let t = self.terms;
        if t.is_constant(term) || !seen.insert(term) {
            return false;
        }
        self.shown.contains_key(&term)
            || (depth > 0 && t.node(term).operands().iter().any(|&it| self.touches(it, depth - 1, seen)))
    }

    /// Shows `term`, and gives what it is made of.
    fn show(&mut self, term: Term) -> Vec<Term> {
        let (t, node) = (self.terms, self.terms.node(term));
        match (node.operator, node.operands()) {
            _ if self.shown.len() > MAX_TERMS => return Vec::new(),
            (Operator::Binary(BinaryOp::Mul) | Operator::Overflows(BinaryOp::Mul, _), &[_, factor])
                if self.hides_products && !t.is_constant(factor) =>
            {
                self.shown.entry(term).or_insert(Shape::Variable);
                return Vec::new();
            }
            (Operator::Unknown(_) | Operator::Apply(_), _) if t.definition(term).is_some() => {
                self.shown.insert(term, Shape::Defined);
                return Vec::from_iter(t.definition(term));
            }
            // z3 would move a product across the equation, and multiply by a negative number. So that is a shift.
            (operator @ (Operator::Overflows(..) | Operator::Binary(BinaryOp::Mul)), operands)
                if t.definition(term).is_some() =>
            {
                let is_product = operator == Operator::Binary(BinaryOp::Mul);
                operands[..2 - usize::from(is_product)]
                    .iter()
                    .for_each(|&it| _ = self.shown.entry(it).or_insert(Shape::Variable));
                self.shown.insert(term, Shape::Defined);
                self.reveal(Vec::from_iter(t.definition(term)), if is_product { 3 } else { 8 });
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
            if t.definition(term).is_some() && node.operands().is_empty() {
                // Its definition is newer, and so has had its turn.
                self.reveal(vec![term], 4);
            } else if !is_cheap && (marks == BOTH || (is_alone && self.shown.len() > 16)) {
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

    /// Those parts of `unexcused` that bear on the slice.
    fn relevant<'g>(&self, unexcused: Premise<'g>) -> Premise<'g> {
        let (mut pending, mut seen, mut found) = (vec![unexcused], FxHashSet::default(), Vec::new());
        while let Some(premise) = pending.pop().filter(|_| seen.len() < 4 * MAX_EXCUSES) {
            match premise.parts() {
                _ if !seen.insert(premise.literal()) => {}
                parts if parts.is_empty() => {
                    found.extend(self.is_about(premise.literal().0, EXCUSE_DEPTH).then_some(premise))
                }
                parts => pending.extend(parts),
            }
        }
        found.into_iter().take(MAX_EXCUSES).fold(unexcused.truth(), Premise::and)
    }
}
