//! The passes on loops.

mod form;
mod licm;
mod promotion;
mod reduce;
mod unroll;
mod versioning;

pub use self::form::{LoopRotate, LoopSimplify};
pub use self::licm::Licm;
pub use self::reduce::LoopReduce;
pub use self::unroll::LoopUnroll;
pub use self::versioning::LoopVersioning;
