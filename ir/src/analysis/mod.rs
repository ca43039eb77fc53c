//! The analyses that the meaning of a function depends on. Passes may use them too.

mod allocator;
mod cfg;
mod cycles;
mod dominators;
mod effects;
mod escape;
mod exposure;
mod flow;
mod graph;
mod loop_mark;
mod mentions;
mod offset;
mod shared;

pub use allocator::Allocator;
pub use cfg::Cfg;
pub use cycles::{Cycle, CycleData, Cycles, Visit};
pub use dominators::Dominators;
pub use effects::{Effects, ModuleEffects, Region};
pub use escape::{Escapes, Root, underlying_global, underlying_object};
pub use exposure::Exposure;
pub use flow::{Flow, Loop};
pub use loop_mark::LoopMark;
pub use mentions::Mentions;
pub use offset::{constant_offset, global_offset};
pub use shared::SharedObjects;
