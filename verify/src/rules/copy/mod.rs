//! The `copy` rule: each path of the target is a path of the source, and the same threads meet on it.
//!
//! | file | the target has |
//! |---|---|
//! | `edges.rs` | other edges, but no instruction twice |
//! | `unfold.rs`, with `meetings.rs` | copies of blocks: a loop is unrolled, rotated or versioned, or a jump threaded |
//! | `inline/` | copies of callees |
//! | `tail.rs` | a loop in place of its last calls of itself |

pub(crate) mod edges;
pub(crate) mod inline;
mod meetings;
mod progress;
pub(crate) mod tail;
pub(crate) mod unfold;

pub use self::inline::{Body, Callees, looping_blocks, needs_markers};
pub use self::progress::is_idle;
pub(crate) use self::progress::{always_progresses, without_loop_marks};
pub use self::tail::{may_loop, tail_call};
pub use self::unfold::{is_noduplicate, is_plain_phi, is_repeatable, mortal_objects, unchanged_operand};
