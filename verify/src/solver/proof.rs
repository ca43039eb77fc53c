//! How a tactic, which is not trusted, closes a goal.
//!
//! A rule hands it *premises*: that the goal is false, and what may be assumed. The tactic takes them apart, chooses
//! some, and chooses how much of each z3 sees. All of that can only add models. If z3 finds none, it gets a [`Proof`].
//!
//! The lifetime `'g` names the goal. A tactic has to work for any, so it cannot mix the premises or proofs of two.

use std::marker::PhantomData;
use std::time::Duration;

use smallvec::{SmallVec, smallvec};
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::Domain;

use super::{Answer, Limit, Literal, Query, Shape, Z3};
use crate::term::{Term, Terms};

type Goal<'g> = PhantomData<fn(&'g ()) -> &'g ()>;

/// The premises of a goal contradict each other.
pub struct Proof<'g>(Goal<'g>);

/// Why there is no proof: a limit, or else a model, which may not be a real execution.
pub type Doubt = Option<Limit>;

#[derive(Clone, Copy)]
pub struct Premise<'g> {
    terms: &'g Terms,
    literal: Literal,
    goal: Goal<'g>,
}

impl<'g> Premise<'g> {
    pub(crate) fn new(terms: &'g Terms, formula: Term) -> Self {
        Self { terms, literal: (formula, true), goal: PhantomData }
    }

    pub fn terms(self) -> &'g Terms {
        self.terms
    }

    pub fn literal(self) -> Literal {
        self.literal
    }

    pub fn formula(self) -> Term {
        if self.literal.1 { self.literal.0 } else { self.terms.not(self.literal.0) }
    }

    /// One that says nothing.
    pub fn truth(self) -> Self {
        Self::new(self.terms, Term::TRUE)
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(self.terms, self.terms.and(self.formula(), other.formula()))
    }

    /// Premises that together say the same. None if it cannot be taken apart.
    pub fn parts(self) -> SmallVec<[Self; 2]> {
        parts(self.terms, self.literal).into_iter().map(|literal| Self { literal, ..self }).collect()
    }

    /// A proof, if it is the constant false.
    pub fn absurdity(self) -> Option<Proof<'g>> {
        (self.formula() == Term::FALSE).then_some(Proof(self.goal))
    }
}

pub(crate) fn parts(t: &Terms, (term, truth): Literal) -> SmallVec<[Literal; 2]> {
    if let Some([inner, Term::TRUE]) = t.operands_of(BinaryOp::Xor, term) {
        return smallvec![(inner, !truth)];
    }
    let both = t.operands_of(if truth { BinaryOp::And } else { BinaryOp::Or }, term);
    both.into_iter().flatten().map(|it| (it, truth)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Theory {
    Bits,
    Integers,
}

/// Whether some premises can hold together.
#[derive(Clone)]
pub struct Question<'g>(Query, Goal<'g>);

impl<'g> Question<'g> {
    /// There is at least one premise.
    pub fn new(premises: &[Premise<'g>], shape: impl Fn(Term) -> Shape, theory: Theory) -> Self {
        let (terms, literals) = (premises[0].terms, Vec::from_iter(premises.iter().map(|it| it.literal)));
        let query = match theory {
            Theory::Bits => Query::of_literals(terms, &literals, shape, &[]),
            Theory::Integers => Query::over_integers(terms, &literals, shape),
        };
        Self(query, PhantomData)
    }

    pub fn with_share(self, share: u32) -> Self {
        Self(self.0.with_share(share), self.1)
    }

    pub fn query(&self) -> &Query {
        &self.0
    }

    pub fn ask(self, z3: &Z3, time_left: Option<Duration>) -> Result<Proof<'g>, Doubt> {
        match z3.solve(self.0, time_left) {
            Answer::Unsatisfiable => Ok(Proof(self.1)),
            Answer::Satisfiable(_) => Err(None),
            Answer::Undecided(limit) => Err(Some(limit)),
        }
    }
}

/// Whether `tactic` shows that `formula` cannot be true.
pub fn refute(
    terms: &Terms,
    formula: Term,
    tactic: impl for<'g> FnOnce(Premise<'g>) -> Result<Proof<'g>, Doubt>,
) -> Result<(), Doubt> {
    tactic(Premise::new(terms, formula)).map(drop)
}
