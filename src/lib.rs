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
//! | to | use | in `examples/` |
//! |---|---|---|
//! | parse | [`ir::text::parse`], [`ir::ptx::parse`], [`link`] | `parse.rs` |
//! | optimize | [`pipeline::Pipeline`] | `optimize.rs` |
//! | check someone's transformation | [`check`] | `check.rs` |
//! | check each step that LLVM takes | [`audit::Audit`] | `audit.rs` |
//! | emit PTX | [`ptx::emit_proved`] | `emit.rs` |
//! | run a kernel on the CPU | [`ir::exec::run`], [`launch`] | `run.rs` |
//! | generate kernels | [`generate::Kernel`] | `generate.rs` |
//! | add a pass | [`passes::Pass`], [`rewrite`], [`analysis`] | `own_pass.rs`, `own_certificate.rs` |
//!
//! Nothing here prints or exits, and bad input gives an error. What these pages show is kept from release to release.

pub mod analysis;
pub mod audit;
pub mod check;
mod cuda;
mod fuzz;
mod gate;
pub mod launch;
pub mod link;
mod llvm;
mod parallel;
pub mod passes;
pub mod pipeline;
pub mod ptx;
mod reduce;
pub mod report;
pub mod rewrite;

pub mod ir {
    //! Modules of LLVM IR. `Display` gives their text.

    pub use veriptx_ir::wellformed::Malformed;
    pub use veriptx_ir::{
        Access, AddrSpace, Assumption, AssumptionError, AtomicOp, Atomicity, Attribute, AttributeList,
        Attributes, BinaryOp, Bits, Block, BlockData, Call, Callee, CastOp, Const, Constant, ConstantKind,
        Flags, FloatKind, FloatOp, FloatPredicate, Function, Global, Inst, InstData, IntPredicate, Linkage,
        Module, Op, Ordering, Scope, Signature, Symbol, Type, Value,
    };

    pub mod text {
        //! Reads LLVM's text form.

        pub use veriptx_syntax::text::{DecodeError, ParseError, decode, parse};
    }

    pub mod ptx {
        //! Reads PTX as IR, which can be run.

        pub use veriptx_syntax::ptx::parse;
    }

    pub mod exec {
        //! Runs a kernel's whole grid on the CPU, and stops at its first fault.

        pub use veriptx_exec::{
            Argument, Buffer, Error, Finding, Launch, Location, Options, Outcome, Problem, TensorMap,
            ThreadId, run,
        };
    }
}

pub mod verify {
    //! The solver, what it proves, and what it finds wrong.

    pub use veriptx_search::{
        Counterexample, Input, Judgement, MemoryObject, Path, Site, Solver, Step, Thread,
    };
    pub use veriptx_verify::rules::lower::Atomics;
    pub use veriptx_verify::solver::{
        SolverOptions, SolverStatistics, Z3_OLDEST, is_z3_old, serve, z3_version,
    };
    pub use veriptx_verify::{Hints, Rule, Stale, Validated, Verdict};
}

pub mod generate {
    //! Random kernels that are well formed and free of races, to test a compiler with.

    pub use crate::fuzz::Kernel;
}

/// For the `veriptx` command, the fuzz targets and the tests. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub mod cuda {
        pub use crate::cuda::*;
    }

    pub mod fuzz {
        pub use crate::fuzz::*;
    }

    pub mod gate {
        pub use crate::gate::*;
    }

    pub mod llvm {
        pub use crate::llvm::{find, input, names};
    }

    pub mod ptx {
        pub use crate::ptx::proof::{Certified, emit_certified, prove_certified};
    }

    pub use crate::passes::bdce::Bdce;
    pub use crate::passes::dse::Dse;
    pub use crate::passes::simplify::{Obligation, RuleError, Rules};
    pub use crate::reduce::reduce;
}
