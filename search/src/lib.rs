//! Finds what the proof kernel of veriptx asks for: how much of a goal z3 should see, invariants, pairings and loop
//! shapes. It also finds counterexamples.
//!
//! Use it through the `veriptx` crate: what that does not show may change in any release.
//!
//! This crate is not trusted. The kernel checks all that it finds, so a bug here can cost a proof, and cannot make one.

mod algebra;
mod compare;
mod induction;
mod inline;
mod judgement;
mod lower;
mod prover;
mod refute;
mod solver;
mod tactics;
mod unfold;

pub use algebra::{Algebra, Word};
pub use compare::Comparer;
pub use induction::{Counter, Induction};
pub use inline::Splicer;
pub use judgement::Judgement;
pub use lower::PtxComparer;
pub use prover::Prover;
pub use refute::{Counterexample, Input, MemoryObject, Path, Site, Step, Thread};
pub use solver::{Clock, Solver};
pub use unfold::{Guard, Reshaping, Unfolding};
