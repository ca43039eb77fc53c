//! The analyses that passes decide by. None is trusted.

pub mod alias;
pub mod bits;
pub mod cache;
pub mod calls;
pub mod cost;
pub mod fold;
pub mod memory_ssa;
pub mod undef;
pub mod uniformity;
pub mod uses;
