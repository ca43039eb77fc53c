//! Older forms, turned into what LLVM 22 makes of them, so that the rest of veriptx knows one spelling.
//!
//! What is a matter of syntax (typed pointers, `readnone`, calls of `llvm.dbg.*`) the reader does as it goes.

mod annotations;
mod intrinsics;
mod loop_marks;
mod recipes;

pub(super) use self::annotations::{ANNOTATIONS, annotations};
pub(super) use self::intrinsics::intrinsics;
pub(super) use self::loop_marks::loop_marks;
