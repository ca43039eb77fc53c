//! The passes on loops.

mod form;
mod licm;
mod pointers;
mod promotion;
mod reduce;
mod unfolding;
mod unroll;
mod versioning;

pub use self::form::{LoopRotate, LoopSimplify};
pub use self::licm::Licm;
pub use self::reduce::LoopReduce;
pub(super) use self::unfolding::{Removal, unfold_loops};
pub use self::unroll::LoopUnroll;
pub use self::versioning::LoopVersioning;
