//! The choices that the kernel leaves open: how much of a goal the solver sees, and what a loop's invariant may be.

mod counters;
mod effort;
mod facts;
mod floats;
mod glance;
mod invariants;
mod lower;
mod replace;
mod simulate;
mod suggest;

use std::cell::{Cell, OnceCell};

use veriptx_ir::OrderedMap;
use veriptx_verify::solver::Shape;
use veriptx_verify::term::Term;

use self::facts::Subjects;
pub(crate) use self::lower::equate;
use crate::Solver;
use crate::refute::Suggestion;

/// The terms that a query shows, nearest first.
type Slice = OrderedMap<Term, Shape>;

fn shape_in(slice: &Slice) -> impl Fn(Term) -> Shape + Copy {
    |term| slice.get(&term).copied().unwrap_or(Shape::Variable)
}

/// Those of one proof of IR.
pub(crate) struct Tactics<'s> {
    solver: &'s Solver,
    /// Most proofs never need it.
    subjects: OnceCell<Subjects>,
    /// Whether the target comes with no hints.
    is_unaided: bool,
    /// How often more than a glance was spent in vain.
    misses: Cell<u32>,
    wants_suggestion: bool,
    /// The last formula of the latest goal that had a model.
    candidate: Cell<Option<(Term, Slice)>>,
    /// Inputs that may break the goal on which the proof failed.
    pub suggestion: Cell<Option<Suggestion>>,
}

impl<'s> Tactics<'s> {
    pub fn new(solver: &'s Solver, is_unaided: bool, wants_suggestion: bool) -> Self {
        let (subjects, candidate, suggestion) = Default::default();
        Self { solver, misses: Cell::new(0), subjects, is_unaided, wants_suggestion, candidate, suggestion }
    }
}
