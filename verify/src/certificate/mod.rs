//! What a pass, the emitter or a search may tell the kernel. A claim is proved before it is used, so a wrong one only
//! costs time.

mod copies;
mod hints;
pub mod lowering;

pub use self::copies::{Copies, Run};
pub use self::hints::{Hints, Nans, Rule};
