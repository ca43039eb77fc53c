//! The validator of veriptx: it proves that an edited function refines the original, for one arbitrary GPU
//! thread and whatever the other threads do.
//!
//! Use it through the `veriptx` crate: what that does not show may change in any release.
//!
//! This crate is trusted. It depends on `veriptx-ir` and on z3, and on nothing that a pass knows.
//! `docs/proved.md` says what a proof means, and `docs/architecture.md` how one is found.

mod algebra;
mod check;
mod compare;
mod execute;
mod hints;
mod judgement;
mod model;
mod module_edit;
mod ptx;
mod refute;
mod reshape;
mod rules;
mod solver;
mod term;
mod validated;
mod verdict;

pub use algebra::{Algebra, Word};
pub use compare::Comparer;
pub use execute::{UNCOPIABLE_METADATA, is_ieee, may_be_undef};
pub use hints::{Hints, Rule};
pub use judgement::Judgement;
pub use module_edit::{ModuleEdit, is_discardable};
pub use ptx::{Alignments, Atomics, PtxComparer, PtxError, certificate as lowering};
pub use refute::{Counterexample, Input, MemoryObject, Path, Site, Step, Thread};
pub use reshape::{Guard, Reshaping, Unfolding};
pub use rules::{Body, Callees, is_never_poison, looping_blocks, may_store_tied_bytes};
pub use solver::{Clock, Solver, SolverOptions, SolverStatistics, Z3_OLDEST, is_z3_old, serve, z3_version};
pub use term::Rule as NormaliserRule;
pub use validated::{Stale, Validated, Validator, drop_alias_metadata};
pub use verdict::{Failure, Verdict};
