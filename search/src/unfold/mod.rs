//! Gives a function another shape by copying its blocks, and writes the certificates of the `copy` rule as it goes.

mod copier;
mod loops;
mod removal;
mod steps;
mod tidy;
mod variant;

pub(crate) use self::copier::Route;
pub use self::loops::Unfolding;
pub(crate) use self::loops::{Beyond, Loop, split_edge};
pub use self::steps::{Guard, Reshaping};
pub(crate) use self::variant::{MAX_LOOPS, Variant};
