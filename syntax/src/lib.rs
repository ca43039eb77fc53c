//! Reads LLVM's text form and PTX as IR.
//!
//! Use it through the `veriptx` crate: what that does not show may change in any release.
//!
//! This crate is trusted: a proof is about what it reads.

pub mod ptx;
pub mod routines;
pub mod text;
