//! The body of each fuzz target.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};
use veriptx_search::Solver;
use veriptx_syntax::text;
use veriptx_verify::Validated;
use veriptx_verify::solver::SolverOptions;

use super::audit::audit;
use super::generate::{Choices, LIBRARY};
use super::soundness::{MUTANT_BUDGET, ptx_soundness, soundness};
use super::{Fault, Kernel, Tally, Trial};
use crate::launch::LaunchFile;
use crate::pipeline::Pipeline;

/// A hard query is better left undecided than paid for with a hundred other programs.
const SOLVER_BUDGET: u32 = 1_000_000;
/// The bytes at the start of an input that choose what is done to its kernel.
const PLAN_BYTES: usize = 24;
const PIPELINES: [&str; 7] =
    ["dse,bdce,simplify", "simplify", "dse", "bdce", "simplify,bdce,dse", "default<O3>", "default<O1>"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The LLVM reader neither panics nor hangs.
    ReadLl,
    /// Nor does the PTX reader.
    ReadPtx,
    /// What is printed reads back the same. The bytes are a module if they can be read as one.
    RoundTrip,
    /// No rewrite is refuted, and the optimized kernel gives the same results. Nor does `check` refute that.
    Optimize,
    /// PTX gives the results of its IR, and is not refuted.
    Ptx,
    /// A mutant that gives other results is not proved.
    Soundness,
    /// Nor is a mutant of the PTX.
    PtxSoundness,
    /// No step of the LLVM on `PATH` is refuted, and steps that are all proved keep the results.
    Audit,
}

/// A fault, with the files that show it.
#[derive(Clone, thiserror::Error)]
#[error("{fault}")]
#[non_exhaustive]
pub struct Finding {
    pub fault: Fault,
    /// Each with a name, such as `kernel.ll`.
    pub files: Vec<(&'static str, String)>,
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{self}")?;
        self.files.iter().try_for_each(|(name, text)| writeln!(f, "--- {name}\n{text}"))
    }
}

/// What became of one input.
pub(super) enum Use {
    Tested,
    Wasted,
}

impl Target {
    pub fn run(self, bytes: &[u8], tally: &mut Tally) -> Result<(), Finding> {
        let as_text = || String::from_utf8_lossy(bytes);
        let used_if = |is_read| if is_read { Use::Tested } else { Use::Wasted };
        let as_module = (self == Self::RoundTrip).then(|| text::parse(&as_text()).ok()).flatten();
        let used = match (self, as_module.and_then(|module| Trial::new(module, None))) {
            (Self::ReadLl, _) => used_if(text::parse(&as_text()).is_ok()),
            (Self::ReadPtx, _) => used_if(veriptx_syntax::ptx::parse(&as_text()).is_ok()),
            (_, Some(trial)) => {
                let files = || vec![("kernel.ll", as_text().into())];
                trial.round_trip().map(|()| Use::Tested).map_err(|fault| Finding { fault, files: files() })?
            }
            (_, None) => self.on_kernel(bytes, tally)?,
        };
        tally.programs += 1;
        tally.wasted += u64::from(matches!(used, Use::Wasted));
        Ok(())
    }

    fn on_kernel(self, bytes: &[u8], tally: &mut Tally) -> Result<Use, Finding> {
        let (plan, rest) = bytes.split_at(PLAN_BYTES.min(bytes.len()));
        let Ok(Kernel { text, launch }) = Kernel::arbitrary(&mut Unstructured::new(rest)) else {
            return Ok(Use::Wasted);
        };
        let mut files = vec![("kernel.ll", text), ("launch.json", launch)];
        self.check(&mut files, &mut Choices(&mut Unstructured::new(plan)), tally)
            .map_err(|fault| Finding { fault, files })
    }

    /// `files` are a kernel and its launch. Those that a fault needs besides are added.
    fn check(
        self,
        files: &mut Vec<(&str, String)>,
        choose: &mut Choices<'_, '_>,
        tally: &mut Tally,
    ) -> Result<Use, Fault> {
        let module = text::parse(&files[0].1).map_err(|error| Fault::Generator(error.to_string()))?;
        let launch =
            LaunchFile::parse(&files[1].1).map_err(|error| Fault::Generator(error.to_string()))?.launch;
        // PTX that is read back passes its arguments in another way than the library does.
        let library = if matches!(self, Self::Optimize | Self::Soundness) { LIBRARY } else { "" };
        let library = text::parse(library).map_err(|error| Fault::Generator(error.to_string()))?;
        let Some(trial) = Trial::linked(module.clone(), library, Some(&launch)) else {
            return Ok(Use::Wasted);
        };
        match self {
            Self::Optimize => {
                let (optimized, report) = trial.optimize(&pipeline(choose, files)?)?;
                tally.count(&report);
                trial.is_not_refuted(&optimized, &solver(MUTANT_BUDGET))?;
            }
            Self::Ptx => {
                // Proofs of rewrites are another target's business, and take most of the time.
                let pipeline =
                    if choose.chance(2) { pipeline(choose, files)? } else { Pipeline::new(Vec::new()) };
                let (module, _) =
                    pipeline.run_unproved(module).map_err(|error| Fault::Optimized(error.to_string()))?;
                trial.compare(&module).map_err(Fault::Optimized)?;
                let module = Validated::new(module).map_err(|error| Fault::Optimized(error.to_string()))?;
                tally.unproved_ptx += trial.emit(&module, &solver(SOLVER_BUDGET))?;
            }
            Self::Soundness => return soundness(&trial, module, choose, files),
            Self::PtxSoundness => return ptx_soundness(&trial, module, choose, files),
            Self::Audit => return audit(&trial, choose, files, tally),
            _ => trial.round_trip()?,
        }
        Ok(Use::Tested)
    }
}

pub(super) fn solver(budget: u32) -> Solver {
    let mut options = SolverOptions::default();
    options.resource_limit = budget;
    Solver::new(options)
}

fn pipeline(choose: &mut Choices<'_, '_>, files: &mut Vec<(&str, String)>) -> Result<Pipeline, Fault> {
    let (passes, narrow) = (choose.pick(&PIPELINES), choose.pick(&["profitable", "profitable", "all"]));
    files.push(("options.txt", format!("--passes={passes} --bdce-narrow={narrow}")));
    let configured = Pipeline::parse(passes).and_then(|mut pipeline| {
        pipeline.set_option("bdce-narrow", narrow)?;
        pipeline.debug("simplify-rules")?;
        Ok(pipeline.with_solver(solver(SOLVER_BUDGET)))
    });
    configured.map_err(|error| Fault::Generator(error.to_string()))
}
