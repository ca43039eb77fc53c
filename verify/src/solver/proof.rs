//! How a tactic, which is not trusted, closes a goal.
//!
//! A rule hands it *premises*: that the goal is false, and what may be assumed. The tactic takes them apart, chooses
//! some, and chooses how much of each z3 sees. All of that can only add models. If z3 finds none, it gets a [`Proof`].
//!
//! The lifetime `'g` names the goal. A tactic has to work for any, so it cannot mix the premises or proofs of two.

use std::marker::PhantomData;
use std::time::Duration;

use smallvec::SmallVec;
use veriptx_ir::semantics::Domain;

use super::{Answer, Limit, Literal, Query, Shape, Z3};
use crate::term::{Operator, Term, Terms};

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
        self.terms.conjuncts(self.literal).into_iter().map(|literal| Self { literal, ..self }).collect()
    }

    pub fn consequences(self) -> impl Iterator<Item = Self> {
        self.terms
            .consequences(self.literal)
            .to_vec()
            .into_iter()
            .map(move |literal| Self { literal, ..self })
    }

    /// `claim`, if `refute` shows that it cannot be false. That gets its denial, and then the premises.
    pub fn lemma(
        premises: &[Self],
        claim: Literal,
        refute: impl for<'c> FnOnce(&[Premise<'c>]) -> Result<Proof<'c>, Doubt>,
    ) -> Result<Self, Doubt> {
        let any = *premises.first().filter(|it| it.terms.width(claim.0) == 1).ok_or(None)?;
        refute(&[&[Self { literal: (claim.0, !claim.1), ..any }], premises].concat())?;
        Ok(Self { literal: claim, ..any })
    }

    /// A proof, if logic alone gives one.
    pub fn clash(premises: &[Self]) -> Option<Proof<'g>> {
        let first = premises.first()?;
        first.terms.clash(&Vec::from_iter(premises.iter().map(|it| it.literal))).then_some(Proof(first.goal))
    }

    /// A proof, if the first says that two sums differ which do not, or if the ranges of the terms give one.
    pub fn plain_contradiction(premises: &[Self]) -> Option<Proof<'g>> {
        let (first, t) = (premises.first()?, premises.first()?.terms);
        let (node, formulas) =
            (t.node(first.literal.0), Vec::from_iter(premises.iter().rev().map(|it| it.formula())));
        let are_equal = match (node.operator, node.operands(), first.literal.1) {
            (Operator::Eq, &[a, b], false) => {
                let excuse = t.any(premises[1..].iter().map(|it| t.not(it.formula())));
                t.difference(a, b, excuse).is_some_and(|it| it.is_zero()) || t.are_wired_alike(a, b)
            }
            _ => false,
        };
        (are_equal || t.are_contradictory(&formulas)).then_some(Proof(first.goal))
    }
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
