//! Audits LLVM: runs `opt` and `llc` on a module, or reads their log, and [checks](crate::check) each step that changed
//! the module, down to the PTX. Steps are judged on rayon's current thread pool, and come in order.
//!
//! ```
//! use veriptx::{audit::Audit, verify::{Solver, Verdict}};
//!
//! let log = "*** IR Dump At Start ***
//! ; ModuleID = 'half'
//! define i32 @half(i32 %x) {
//!   %r = sdiv i32 %x, 2
//!   ret i32 %r
//! }
//! *** IR Dump After InstCombinePass on half ***
//! ; ModuleID = 'half'
//! define i32 @half(i32 %x) {
//!   %r = ashr i32 %x, 1
//!   ret i32 %r
//! }";
//! let report = Audit::default().log(log, None, &Solver::default(), |_| {})?;
//! assert_eq!(report.verdict(), Verdict::Refuted);
//! assert_eq!(report.steps[0].pass, "InstCombinePass");
//! # Ok::<(), veriptx::audit::Error>(())
//! ```

mod affected;
mod chain;
mod compile;
mod cuda;
mod log;
mod outline;
mod reproduce;
mod snapshot;
mod step;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use veriptx_ir::Module;
use veriptx_search::Solver;
use veriptx_syntax::text::{self, ParseError};
use veriptx_verify::rules::lower::Atomics;

use self::chain::Chain;
pub(crate) use self::compile::Compiler;
pub use self::log::is_log;
pub use self::reproduce::Reproducer;
use crate::pipeline::Level;
use crate::ptx::Arch;
use crate::report::{AuditReport, AuditStep};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "{0} is not on PATH: install LLVM 22, as with `apt install llvm-22 clang-22` or `conda install llvm-tools clangxx`"
    )]
    Missing(&'static str),
    #[error("cannot run {}: {source}", program.display())]
    Io { program: PathBuf, source: io::Error },
    /// It ended before its first pass.
    #[error("{} failed: {message}", program.display())]
    Failed { program: PathBuf, message: String },
    #[error(transparent)]
    Kernel(#[from] ParseError),
    #[error("{0}")]
    Target(String),
    /// A saved log cannot be used.
    #[error("{message}")]
    Log { line: Option<u32>, message: String },
}

/// What to run, and how to read it. The default is `opt -O3` and `llc -O3`, from `PATH`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    pub level: Level,
    /// As for `opt -passes`, in place of those of the level.
    pub passes: Option<String>,
    /// By default the module's `target-cpu`.
    pub arch: Option<Arch>,
    pub runs_llc: bool,
    /// Whether the PTX may fuse any product and sum.
    pub contracts_fast: bool,
    pub atomics: Atomics,
    /// Whether the steps after a refuted one are judged too.
    pub keeps_going: bool,
    pub opt: Program,
    pub llc: Program,
    pub clang: Program,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Program {
    /// By default it is looked for on `PATH`.
    pub path: Option<PathBuf>,
    /// Besides those that the audit gives it.
    pub arguments: Vec<OsString>,
}

impl Default for Audit {
    fn default() -> Self {
        let (passes, arch, contracts_fast, atomics, keeps_going, opt, llc, clang) = Default::default();
        Self {
            level: Level::O3,
            passes,
            arch,
            runs_llc: true,
            contracts_fast,
            atomics,
            keeps_going,
            opt,
            llc,
            clang,
        }
    }
}

impl Audit {
    /// Compiles the LLVM IR `kernel`, and judges each step. `on_step` gets each as soon as those before it are done.
    pub fn kernel(
        &self,
        kernel: &str,
        solver: &Solver,
        on_step: impl FnMut(&AuditStep) + Send,
    ) -> Result<AuditReport, Error> {
        let compiler = Compiler::find(self)?;
        let mut report = compiler.audit(kernel, None, solver, on_step)?;
        report.llvm = compiler.version();
        Ok(report)
    }

    /// Judges each step of a saved log of `-print-changed` or `-print-after-all`, and runs nothing. `kernel` is the
    /// module that it started from, which some logs do not show.
    pub fn log(
        &self,
        log: &str,
        kernel: Option<&str>,
        solver: &Solver,
        on_step: impl FnMut(&AuditStep) + Send,
    ) -> Result<AuditReport, Error> {
        let kernel = kernel.map(read).transpose()?;
        step::judge_all(self, Chain::new(kernel, log::saved(log)?), solver, on_step)
    }
}

fn read(kernel: &str) -> Result<Module, Error> {
    let module = text::parse(kernel)?;
    match module.foreign_triple() {
        Some(triple) => {
            Err(Error::Target(format!("the module is for {triple}, and only nvptx64 is audited")))
        }
        None => Ok(module),
    }
}
