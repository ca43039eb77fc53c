//! Which theory a question is asked in, and how hard.
//!
//! Most are easy as bits. Of the rest many are easy as integers, so those come before the whole budget does. A
//! function whose questions keep running out of budget is given up on early, by a count and not by the clock.

use std::cell::Cell;

use super::{Answer, Limit, Query, Shape, Solver};
use crate::term::{Term, Terms};

const BRIEF_SHARE: u32 = 20;
const INTEGER_SHARE: u32 = 2;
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
        formula: Term,
        shape: impl Fn(Term) -> Shape + Copy,
    ) -> Answer {
        self.solve(Query::new(terms, formula, shape).with_share(BRIEF_SHARE))
    }

    /// Whether `formula` can be true.
    pub(crate) fn decide(
        &self,
        terms: &Terms,
        formula: Term,
        shape: impl Fn(Term) -> Shape + Copy,
        is_needed: bool,
    ) -> Answer {
        let (as_bits, out_of_budget) =
            (|| Query::new(terms, formula, shape), Answer::Undecided(Limit::Budget));
        let answer = self.decide_briefly(terms, formula, shape);
        if answer != out_of_budget || UNANSWERED.get() >= PATIENCE[usize::from(is_needed)] {
            return answer;
        }
        // A model over the integers may be none as bits.
        if !as_bits().has_floats()
            && self.solve(Query::over_integers(terms, formula, shape).with_share(INTEGER_SHARE))
                == Answer::Unsatisfiable
        {
            return Answer::Unsatisfiable;
        }
        let answer = self.solve(as_bits());
        UNANSWERED.set(UNANSWERED.get() + u32::from(answer == out_of_budget));
        answer
    }
}
