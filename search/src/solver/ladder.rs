//! Which theory a question is asked in, and how hard.
//!
//! Most are easy as bits. Of the rest many are easy as integers, so those come before the whole budget does. A
//! function whose questions keep running out of budget is given up on early, by a count and not by the clock.

use std::cell::Cell;
use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;
use veriptx_verify::solver::Theory::{self, Bits, Integers};
use veriptx_verify::solver::{Doubt, Limit, Premise, Proof, Question, Shape, walk};
use veriptx_verify::term::{Operator, Term, Terms};

use super::Solver;
use super::clock::{self, Price};
use super::sample::{self, Sample};

const BRIEF_SHARE: u32 = 20;
/// As bits, and then over the integers.
const GLANCE_SHARES: [u32; 2] = [600, 200];
/// Parts of it may be asked too.
const BRIEF_PRICE: Price = Price { answered: 1, unanswered: 300 };

/// One attempt at a question that the brief one left open.
struct Rung {
    theory: Theory,
    share: u32,
    price: Price,
}

/// A unit of work on integers takes about four times as long. What only a late rung answers was hard.
const RUNGS: [Rung; 4] = [
    Rung { theory: Integers, share: 20, price: Price { answered: 100, unanswered: 400 } },
    Rung { theory: Bits, share: 5, price: Price { answered: 50, unanswered: 100 } },
    Rung { theory: Integers, share: 2, price: Price { answered: 400, unanswered: 400 } },
    Rung { theory: Bits, share: 1, price: Price { answered: 50, unanswered: 100 } },
];
/// How many of a function's questions may get no answer, before those that the proof can do without are only
/// asked briefly, and before all are.
const PATIENCE: [u32; 2] = [1, 4];

thread_local! {
    static UNANSWERED: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn renew_patience() {
    UNANSWERED.set(0);
}

type Outcome<'g> = Result<Proof<'g>, Doubt>;

/// How a brief question is settled.
#[derive(Clone)]
pub(super) enum Plan {
    Model,
    /// With its divisions as variables. z3 builds a divider even where it has no use for one.
    AnyQuotient,
    /// By the literals at these positions.
    Part(Vec<usize>),
    Whole,
}

/// `premises`, taken apart as far as a query shows them.
pub(crate) fn literals<'g>(premises: &[Premise<'g>], shape: impl Fn(Term) -> Shape) -> Vec<Premise<'g>> {
    let (mut pending, mut seen, mut found) =
        (Vec::from_iter(premises.iter().rev().copied()), FxHashSet::default(), Vec::new());
    while let Some(premise) = pending.pop() {
        match premise.parts() {
            _ if !seen.insert(premise.literal()) => {}
            parts if parts.is_empty() || !matches!(shape(premise.literal().0), Shape::Itself) => {
                found.push(premise)
            }
            parts => pending.extend(parts.into_iter().rev()),
        }
    }
    found
}

fn divides(terms: &Terms, term: Term) -> bool {
    matches!(terms.node(term).operator, Operator::Binary(op) if op.is_division())
}

impl Solver {
    /// For a question that is only a guess.
    pub(crate) fn decide_briefly<'g>(
        &self,
        premises: &[Premise<'g>],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Outcome<'g> {
        self.decide_within(BRIEF_SHARE, premises, shape)
    }

    /// For one of very many small questions.
    pub(crate) fn decide_at_a_glance<'g>(
        &self,
        premises: &[Premise<'g>],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Outcome<'g> {
        match self.decide_within(GLANCE_SHARES[0], premises, shape) {
            Err(Some(Limit::Budget)) => self.glance_at_integers(premises, shape),
            outcome => outcome,
        }
    }

    /// For a question about a wide division, which z3 is slow even to write as bits.
    pub(crate) fn decide_division<'g>(
        &self,
        premises: &[Premise<'g>],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Outcome<'g> {
        let plain = Vec::from_iter(literals(premises, shape).iter().map(|it| it.literal()));
        match sample::search(premises[0].terms(), &plain, 0, shape) {
            Sample::Conflicts(_) => self.glance_at_integers(premises, shape),
            _ => Err(None),
        }
    }

    /// A model over the integers may be none as bits, so it counts as no answer.
    fn glance_at_integers<'g>(
        &self,
        premises: &[Premise<'g>],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Outcome<'g> {
        let question =
            Question::new(&literals(premises, shape), shape, Integers).with_share(GLANCE_SHARES[1]);
        self.charging(BRIEF_PRICE, question, |it, _| it.ask(self, clock::time_left()))
            .map_err(|_| Some(Limit::Budget))
    }

    fn decide_within<'g>(
        &self,
        share: u32,
        premises: &[Premise<'g>],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Outcome<'g> {
        let (terms, all) = (premises[0].terms(), literals(premises, shape));
        let vaguer = |term| if divides(terms, term) { Shape::Variable } else { shape(term) };
        let part = |chosen: &[usize]| {
            let chosen = Vec::from_iter(
                chosen
                    .iter()
                    .filter_map(|&it| all.get(it).copied())
                    .chain(chosen.is_empty().then_some(all[0])),
            );
            Question::new(&chosen, shape, Bits).with_share(share)
        };
        let ask = |question: Question<'g>| question.ask(self, clock::time_left());
        let any_quotient = || ask(Question::new(&all, vaguer, Bits).with_share(share));
        let search = |whole: Question<'g>| {
            let plain = Vec::from_iter(all.iter().map(|it| it.literal()));
            let Sample::Conflicts(conflicts) = sample::search(terms, &plain, 0, shape) else {
                return (Plan::Model, Err(None));
            };
            let shown = walk(terms, &Vec::from_iter(plain.iter().map(|it| it.0)), shape);
            if shown.iter().any(|(&term, shape)| divides(terms, term) && matches!(shape, Shape::Itself))
                && matches!(sample::search(terms, &plain, plain.len(), vaguer), Sample::Conflicts(_))
                && let proved @ Ok(_) = any_quotient()
            {
                return (Plan::AnyQuotient, proved);
            }
            for conflict in conflicts.into_iter().filter(|it| !it.is_empty()) {
                let smaller = Some(part(&conflict))
                    .filter(|it| 5 * it.query().text().len() < 4 * whole.query().text().len());
                if let Some(proved @ Ok(_)) = smaller.map(ask) {
                    return (Plan::Part(conflict), proved);
                }
            }
            (Plan::Whole, ask(whole))
        };
        let plans = || self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        self.charging(BRIEF_PRICE, Question::new(&all, shape, Bits).with_share(share), |whole, hash| {
            let known = plans().get(&hash).cloned();
            match known {
                Some(Plan::Model) => {
                    self.remembered_models.fetch_add(1, Ordering::Relaxed);
                    Err(None)
                }
                Some(Plan::AnyQuotient) => any_quotient(),
                Some(Plan::Part(chosen)) => ask(part(&chosen)),
                Some(Plan::Whole) => ask(whole),
                None => {
                    let (plan, outcome) = search(whole);
                    plans().insert(hash, plan);
                    outcome
                }
            }
        })
    }

    /// What `settle` finds, within the budget of the function. It charges nothing itself, since a cache may skip its work.
    fn charging<'g>(
        &self,
        price: Price,
        question: Question<'g>,
        settle: impl FnOnce(Question<'g>, u64) -> Outcome<'g>,
    ) -> Outcome<'g> {
        clock::reached().map_or(Ok(()), |limit| Err(Some(limit)))?;
        let bill = clock::bill(price, question.query(), self.options());
        let outcome = settle(question, bill.hash);
        bill.pay(!matches!(outcome, Err(Some(_))));
        outcome
    }

    /// Shows that `premises` cannot all be true. Those that a proof is most likely to need come first.
    pub(crate) fn decide<'g>(
        &self,
        premises: &[Premise<'g>],
        shape: impl Fn(Term) -> Shape + Copy,
        is_needed: bool,
    ) -> Outcome<'g> {
        match self.decide_briefly(premises, shape) {
            Err(Some(Limit::Budget)) if UNANSWERED.get() < PATIENCE[usize::from(is_needed)] => {}
            outcome => return outcome,
        }
        let all = literals(premises, shape);
        let as_bits = Question::new(&all, shape, Bits);
        let mut asks_integers = !as_bits.query().has_floats();
        for Rung { theory, share, price } in RUNGS {
            let question = match theory {
                Bits => as_bits.clone(),
                Integers if asks_integers => Question::new(&all, shape, Integers),
                Integers => continue,
            };
            match self.charging(price, question.with_share(share), |it, _| it.ask(self, clock::time_left())) {
                Err(Some(Limit::Budget)) => {}
                // A model over the integers may be none as bits.
                Err(_) if theory == Integers => asks_integers = false,
                outcome => return outcome,
            }
        }
        UNANSWERED.set(UNANSWERED.get() + 1);
        Err(Some(Limit::Budget))
    }
}
