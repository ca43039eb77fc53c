//! The analyses that passes decide by. None is trusted.

pub mod alias;
pub mod bits;
pub mod memory_ssa;
pub mod undef;
pub mod uses;
