//! A verified optimizer for NVIDIA GPU code. It reads LLVM IR, proves every rewrite with z3, and writes IR or
//! PTX.
//!
//! ```
//! use veriptx::{ir, pipeline::Pipeline};
//!
//! let module = ir::text::parse(
//!     "define void @f(ptr %p) {
//!        store i32 1, ptr %p
//!        store i32 2, ptr %p
//!        ret void
//!      }",
//! )?;
//! let (validated, report) = Pipeline::parse("dse,bdce")?.run(module)?;
//! assert_eq!(report.functions[0].rewrites[0].rule, "overwritten");
//! assert!(!validated.to_string().contains("store i32 1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing in this crate is trusted with the correctness of IR: a bug here can cost an optimization, and
//! [`verify`] keeps it from costing more.

mod analysis;
pub mod fuzz;
pub mod gate;
pub mod launch;
pub mod link;
mod parallel;
pub mod passes;
pub mod pipeline;
pub mod ptx;
pub mod reduce;
pub mod report;
pub mod rewrite;

pub use veriptx_ir as ir;
pub use veriptx_verify as verify;
