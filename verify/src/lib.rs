//! The proof kernel of veriptx. Given a source, a target and a certificate, it checks that the target refines the
//! source, for one arbitrary GPU thread and whatever the other threads do.
//!
//! Use it through the `veriptx` crate: what that does not show may change in any release.
//!
//! This crate is trusted. Where a proof needs a choice, it asks a [`Tactic`], and checks the answer. By itself it only
//! drops promises, renumbers instructions, and makes the edits of a module that it has checked. `docs/proved.md` says what
//! a proof means, and `docs/internals/architecture.md` how one goes.

pub mod certificate;
pub mod comparison;
mod model;
pub mod rules;
pub mod solver;
mod symbolic;
pub mod term;
mod validated;
mod verdict;

pub use certificate::{Hints, Rule};
pub use model::unmodelled;
pub use rules::Tactic;
pub use symbolic::{UNCOPIABLE_METADATA, is_ieee, may_be_undef};
pub use validated::{Stale, Validated, Validator, drop_alias_metadata};
pub use verdict::{Failure, Theorem, Verdict};
