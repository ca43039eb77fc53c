//! The analyses that passes decide by. A mistake in one can only cost a rewrite.

pub(crate) mod alias;
pub(crate) mod bits;
pub(crate) mod cache;
pub(crate) mod calls;
pub(crate) mod cost;
pub(crate) mod fold;
pub(crate) mod memory_ssa;
pub(crate) mod promises;
pub(crate) mod undef;
pub(crate) mod uniformity;
pub(crate) mod uses;

pub use veriptx_ir::analysis::{Cfg, Dominators, Flow, Loop};

pub use self::alias::Clobbers;
