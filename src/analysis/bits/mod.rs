//! What is known of the bits of integers, flowing forward, and which are demanded, flowing backward.
//!
//! Both analyses keep one fact for each lane of a vector. [`LaneOp`] names the operations that work lane by
//! lane, and `forward`, `range` and `backward` hold their transfer functions, which know nothing of the IR's graph.

mod backward;
mod conditions;
mod demanded;
mod fact;
mod forward;
mod induction;
mod known;
mod lanes;
mod proofs;
mod range;
#[cfg(test)]
mod tests;

pub use self::demanded::DemandedBits;
pub use self::forward::Known;
pub use self::known::KnownBits;
pub use self::lanes::{LaneOp, Lanes, constant_lanes, integer_constant};
pub use self::proofs::Transfer;
pub use self::range::{Range, decide};
