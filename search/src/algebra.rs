//! Questions about bit-vectors alone, with no function round them, such as whether a rewrite rule holds.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits};
use veriptx_verify::Failure;
use veriptx_verify::solver::{Answer, Query, Shape};
use veriptx_verify::term::{Term, Terms};

use crate::Solver;

/// A symbolic [`Domain`], so that the functions of [`veriptx_ir::semantics`] can state the question.
pub struct Algebra<'s> {
    terms: Terms,
    solver: &'s Solver,
}

/// A bit-vector. It means something only to the [`Algebra`] that made it.
#[derive(Clone, Copy)]
pub struct Word(Term);

impl<'s> Algebra<'s> {
    pub fn new(solver: &'s Solver) -> Self {
        Self { terms: Terms::new(solver.options().normalise), solver }
    }

    /// A word that may have any value.
    pub fn variable(&self, width: u32) -> Word {
        Word(self.terms.unknown(width))
    }

    /// Whether some values of the variables make `truth` true. The solver sees all of it, so both answers are exact.
    pub fn is_possible(&self, Word(truth): Word) -> Result<bool, Failure> {
        if self.terms.width(truth) != 1 {
            return Err(Failure::unknown("the question is not a truth value"));
        }
        if self.terms.is_constant(truth) {
            return Ok(truth == Term::TRUE);
        }
        let _clock = self.solver.start_clock();
        let answer = match self.solver.refute(&self.terms, truth) {
            Ok(()) => Answer::Unsatisfiable,
            // The model may be the local search's, which may be wrong.
            Err(None) => self.solver.answer(Query::new(&self.terms, truth, |_| Shape::Itself)),
            Err(Some(limit)) => Answer::Undecided(limit),
        };
        match answer {
            Answer::Unsatisfiable => Ok(false),
            Answer::Satisfiable(_) => Ok(true),
            Answer::Undecided(limit) => Err(Failure::unknown(limit.to_string())),
        }
    }
}

impl Domain for Algebra<'_> {
    type Word = Word;

    fn constant(&self, value: Bits) -> Word {
        Word(self.terms.constant(value))
    }

    fn width(&self, word: Word) -> u32 {
        self.terms.width(word.0)
    }

    fn binary(&self, op: BinaryOp, a: Word, b: Word) -> Word {
        Word(self.terms.binary(op, a.0, b.0))
    }

    fn eq(&self, a: Word, b: Word) -> Word {
        Word(self.terms.eq(a.0, b.0))
    }

    fn less(&self, sign: Sign, a: Word, b: Word) -> Word {
        Word(self.terms.less(sign, a.0, b.0))
    }

    fn ite(&self, condition: Word, then: Word, otherwise: Word) -> Word {
        Word(self.terms.ite(condition.0, then.0, otherwise.0))
    }

    fn extract(&self, word: Word, low: u32, width: u32) -> Word {
        Word(self.terms.extract(word.0, low, width))
    }

    fn concat(&self, high: Word, low: Word) -> Word {
        Word(self.terms.concat(high.0, low.0))
    }

    fn sign_extend(&self, word: Word, width: u32) -> Word {
        Word(self.terms.sign_extend(word.0, width))
    }
}
