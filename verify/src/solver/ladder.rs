//! Which theory a question is asked in, and how hard.
//!
//! Most are easy as bits. Of the rest many are easy as integers, so those come before the whole budget does. A
//! function whose questions keep running out of budget is given up on early, by a count and not by the clock.

use std::cell::Cell;

use super::clock::Price;
use super::sample::{self, Sample};
use super::smtlib::{Literal, walk};
use super::{Answer, Limit, Query, Shape, Solver};
use crate::term::{Operator, Term, Terms};

const BRIEF_SHARE: u32 = 20;
/// Parts of it may be asked too.
const BRIEF_PRICE: Price = Price { answered: 1, unanswered: 300 };

/// One attempt at a question that the brief one left open.
struct Rung {
    is_integers: bool,
    share: u32,
    price: Price,
}

/// A unit of work on integers takes about four times as long. What only a late rung answers was hard.
const RUNGS: [Rung; 4] = [
    Rung { is_integers: true, share: 20, price: Price { answered: 100, unanswered: 400 } },
    Rung { is_integers: false, share: 5, price: Price { answered: 50, unanswered: 100 } },
    Rung { is_integers: true, share: 2, price: Price { answered: 400, unanswered: 400 } },
    Rung { is_integers: false, share: 1, price: Price { answered: 50, unanswered: 100 } },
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

impl Solver {
    /// For a question that is only a guess.
    pub(crate) fn decide_briefly(
        &self,
        terms: &Terms,
        formulas: &[Term],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Answer {
        let literals = sample::literals(terms, formulas, shape);
        let brief =
            |literals: &[Literal]| Query::of_literals(terms, literals, shape, &[]).with_share(BRIEF_SHARE);
        self.charging(BRIEF_PRICE, brief(&literals), |whole| {
            let Sample::Conflicts(conflicts) = sample::search(terms, &literals, 0, shape) else {
                return Answer::Satisfiable(Vec::new());
            };
            if self.conflict_for_any_quotient(terms, &literals, shape) {
                return Answer::Unsatisfiable;
            }
            let parts = conflicts
                .iter()
                .filter(|it| !it.is_empty())
                .map(|it| brief(&Vec::from_iter(it.iter().map(|&it| literals[it]))));
            let mut parts = parts.filter(|part| 5 * part.text().len() < 4 * whole.text().len());
            match parts.any(|part| self.solve_part(part) == Answer::Unsatisfiable) {
                true => Answer::Unsatisfiable,
                false => self.ask_z3(whole),
            }
        })
    }

    /// Asks on behalf of a query that is charged already.
    fn solve_part(&self, query: Query) -> Answer {
        self.remembering(query, |query| self.ask_z3(query))
    }

    /// Whether `literals` conflict with their divisions as variables. z3 builds a divider even where it has no use for one.
    fn conflict_for_any_quotient(
        &self,
        terms: &Terms,
        literals: &[Literal],
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> bool {
        let divides = |term| matches!(terms.node(term).operator, Operator::Binary(op) if op.is_division());
        let shown = walk(terms, &Vec::from_iter(literals.iter().map(|it| it.0)), shape);
        let vaguer = |term| if divides(term) { Shape::Variable } else { shape(term) };
        shown.iter().any(|(&term, shape)| divides(term) && matches!(shape, Shape::Itself))
            && matches!(sample::search(terms, literals, literals.len(), vaguer), Sample::Conflicts(_))
            && self.solve_part(Query::of_literals(terms, literals, vaguer, &[]).with_share(BRIEF_SHARE))
                == Answer::Unsatisfiable
    }

    /// Whether all of `formulas` can be true. Those that a proof is most likely to need come first.
    pub(crate) fn decide(
        &self,
        terms: &Terms,
        formulas: &[Term],
        shape: impl Fn(Term) -> Shape + Copy,
        is_needed: bool,
    ) -> Answer {
        let (answer, out_of_budget) =
            (self.decide_briefly(terms, formulas, shape), Answer::Undecided(Limit::Budget));
        if answer != out_of_budget || UNANSWERED.get() >= PATIENCE[usize::from(is_needed)] {
            return answer;
        }
        let literals = sample::literals(terms, formulas, shape);
        let as_bits = Query::of_literals(terms, &literals, shape, &[]);
        let mut asks_integers = !as_bits.has_floats();
        for Rung { is_integers, share, price } in RUNGS {
            if !is_integers {
                match self.solve_at(price, as_bits.clone().with_share(share)) {
                    Answer::Undecided(Limit::Budget) => {}
                    answer => return answer,
                }
            } else if asks_integers {
                match self.solve_at(price, Query::over_integers(terms, &literals, shape).with_share(share)) {
                    Answer::Unsatisfiable => return Answer::Unsatisfiable,
                    // A model over the integers may be none as bits.
                    answer => asks_integers = answer == out_of_budget,
                }
            }
        }
        UNANSWERED.set(UNANSWERED.get() + 1);
        out_of_budget
    }
}
