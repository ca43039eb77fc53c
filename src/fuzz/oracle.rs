//! The executor as a witness: a kernel must give the same results after each step of compilation.

use std::borrow::Cow;

use veriptx_exec::{Launch, Outcome};
use veriptx_ir::Module;
use veriptx_search::Solver;
use veriptx_syntax::{ptx as ptx_reader, text};
use veriptx_verify::{Validated, Verdict};

use crate::pipeline::Pipeline;
use crate::report::Report;
use crate::{check, ptx};

const MAX_STEPS: u64 = 2_000_000;
/// PTX takes more steps than its IR, since the executor runs each of its instructions as several.
const STEP_FACTOR: u64 = 200;

/// A bug in veriptx, or one that it finds in LLVM.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    #[error("the printed module does not read back as it was: {0}")]
    RoundTrip(String),
    #[error("a rewrite was refuted: {0}")]
    Refuted(String),
    #[error("the optimized module is wrong: {0}")]
    Optimized(String),
    #[error("the PTX is wrong: {0}")]
    Ptx(String),
    #[error("a wrong function was proved: {0}")]
    Unsound(String),
    #[error("a right function was refuted: {0}")]
    WronglyRefuted(String),
    #[error("a step of LLVM was refuted: {0}")]
    Llvm(String),
    #[error("the generator is wrong: {0}")]
    Generator(String),
    #[error("veriptx panics")]
    Panic,
}

/// A module, with what it does on one launch.
pub struct Trial<'l> {
    module: Module,
    /// `None` if nothing is to be run.
    witness: Option<(&'l Launch, Outcome)>,
    /// What each module is linked with before it runs.
    library: Module,
}

impl<'l> Trial<'l> {
    /// `None` if the launch faults, so that anything would be right. The launch must have one result on every schedule.
    pub fn new(module: Module, launch: Option<&'l Launch>) -> Option<Self> {
        Self::linked(module, Module::default(), launch)
    }

    /// The same, where the definitions of `library` take the place of those that the linker may replace.
    pub(super) fn linked(module: Module, library: Module, launch: Option<&'l Launch>) -> Option<Self> {
        let witness = match launch {
            Some(launch) => Some((launch, run(&linked(&module, &library), launch, MAX_STEPS).ok()?)),
            None => None,
        };
        Some(Self { module, witness, library })
    }

    pub fn round_trip(&self) -> Result<(), Fault> {
        let printed = self.module.to_string();
        let again = text::parse(&printed).map_err(|error| Fault::RoundTrip(error.to_string()))?;
        if let Some((old, new)) =
            printed.lines().zip(again.to_string().lines()).find(|lines| lines.0 != lines.1)
        {
            return Err(Fault::RoundTrip(format!("`{old}` became `{new}`")));
        }
        self.compare(&again).map_err(Fault::RoundTrip)
    }

    pub fn optimize(&self, pipeline: &Pipeline) -> Result<(Validated<Module>, Report), Fault> {
        let (module, report) =
            pipeline.run(self.module.clone()).map_err(|error| Fault::Optimized(error.to_string()))?;
        if let Some((_, it)) = report.rewrites().find(|(_, rewrite)| rewrite.verdict == Verdict::Refuted) {
            return Err(Fault::Refuted(format!(
                "{} `{}`: {}",
                it.pass,
                it.rule,
                it.reason.as_deref().unwrap_or_default()
            )));
        }
        self.compare(&module).map_err(Fault::Optimized)?;
        Ok((module, report))
    }

    /// `check` may fail to prove `optimized`, which is right, but must not refute it.
    pub fn is_not_refuted(&self, optimized: &Module, solver: &Solver) -> Result<(), Fault> {
        let report = check::modules(&self.module, optimized, solver)
            .map_err(|error| Fault::Optimized(error.to_string()))?;
        let refuted = report.functions.into_iter().find(|it| it.verdict == Verdict::Refuted);
        refuted.map_or(Ok(()), |it| {
            Err(Fault::WronglyRefuted(format!("@{}: {}", it.name, it.reason.unwrap_or_default())))
        })
    }

    /// `module` is this one, or a version of it. Gives how many of its functions are not proved down to PTX.
    pub fn emit(&self, module: &Validated<Module>, solver: &Solver) -> Result<u64, Fault> {
        let output =
            ptx::emit(module, &ptx::Options::default()).map_err(|error| Fault::Ptx(error.to_string()))?;
        let read = ptx_reader::parse(&output.text).map_err(|error| Fault::Ptx(error.to_string()))?;
        self.compare(&read).map_err(Fault::Ptx)?;
        let judgements = ptx::prove(module, &output.text, &ptx::Options::default(), solver);
        match judgements.iter().find_map(|it| it.1.counterexample.as_ref()) {
            Some(counterexample) => Err(Fault::Ptx(counterexample.to_string())),
            None => Ok(judgements.iter().filter(|it| it.1.verdict != Verdict::Proved).count() as u64),
        }
    }

    /// Whether `other` leaves the same in every byte that this module leaves defined.
    pub(super) fn compare(&self, other: &Module) -> Result<(), String> {
        let Some((launch, expected)) = &self.witness else { return Ok(()) };
        let got = run(&linked(other, &self.library), launch, expected.steps.saturating_mul(STEP_FACTOR))?;
        for (index, (ours, theirs)) in expected.arguments.iter().zip(&got.arguments).enumerate() {
            let undefined =
                |outcome: &Outcome, at: usize| outcome.undefined[index].get(at).copied().unwrap_or(0);
            let differs = |&at: &usize| {
                ((ours.bytes[at] ^ theirs.bytes[at]) | undefined(&got, at)) & !undefined(expected, at) != 0
            };
            if let Some(at) = (0..ours.bytes.len().min(theirs.bytes.len())).find(differs) {
                let value =
                    if undefined(&got, at) == 0 { theirs.bytes[at].to_string() } else { "undefined".into() };
                return Err(format!("byte {at} of `{}` is {value}, not {}", ours.name, ours.bytes[at]));
            }
        }
        Ok(())
    }
}

fn linked<'m>(module: &'m Module, library: &Module) -> Cow<'m, Module> {
    let mut module = Cow::Borrowed(module);
    for (name, function) in &library.functions {
        if module.functions.get(name).is_some_and(|it| it.linkage.is_replaceable()) {
            module.to_mut().define(function.clone());
        }
    }
    for (name, global) in &library.globals {
        if module.globals.get(name).is_some_and(|it| it.linkage.is_replaceable()) {
            module.to_mut().globals.insert(name.clone(), global.clone());
        }
    }
    module
}

fn run(module: &Module, launch: &Launch, max_steps: u64) -> Result<Outcome, String> {
    let mut options = veriptx_exec::Options::default();
    options.max_steps = max_steps;
    let outcome = veriptx_exec::run(module, launch, &options).map_err(|error| error.to_string())?;
    outcome.fault.as_ref().map_or(Ok(()), |fault| Err(format!("{fault}, at `{}`", fault.at.instruction)))?;
    Ok(outcome)
}
