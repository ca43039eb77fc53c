//! The body of each fuzz target.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};
use veriptx_ir::{Module, wellformed};
use veriptx_search::{Comparer, Prover, Solver};
use veriptx_syntax::text;
use veriptx_verify::solver::SolverOptions;
use veriptx_verify::{Hints, Rule, Validated, Verdict};

use super::generate::Choices;
use super::miscompile::{clear_unset_registers, miscompile};
use super::mutate::mutate;
use super::{Fault, Kernel, Tally, Trial};
use crate::launch::LaunchFile;
use crate::passes::{self, Context};
use crate::pipeline::Pipeline;
use crate::ptx::proof::{Certified, emit_certified, prove_certified};
use crate::{ptx, rewrite};

/// A hard query is better left undecided than paid for with a hundred other programs.
const SOLVER_BUDGET: u32 = 1_000_000;
/// A wrong mutant gives satisfiable queries, and finding their models would take most of the time.
const MUTANT_BUDGET: u32 = 200_000;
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
    /// No rewrite is refuted, and the optimized kernel gives the same results.
    Optimize,
    /// PTX gives the results of its IR, and is not refuted.
    Ptx,
    /// A mutant that gives other results is not proved.
    Soundness,
    /// Nor is a mutant of the PTX.
    PtxSoundness,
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
enum Use {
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
        let Some(trial) = Trial::new(module.clone(), Some(&launch)) else { return Ok(Use::Wasted) };
        match self {
            Self::Optimize => tally.count(&trial.optimize(&pipeline(choose, files)?)?.1),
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
            _ => trial.round_trip()?,
        }
        Ok(Use::Tested)
    }
}

fn solver(budget: u32) -> Solver {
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

/// Running is cheaper than proving, so the validator is asked only about a mutant that is seen to be wrong.
fn soundness(
    trial: &Trial<'_>,
    module: Module,
    choose: &mut Choices<'_, '_>,
    files: &mut Vec<(&str, String)>,
) -> Result<Use, Fault> {
    let (source, solver) =
        (Validated::new(module).map_err(|error| Fault::Generator(error.to_string()))?, solver(MUTANT_BUDGET));
    let validator = Prover::new(&source, &solver);
    let (mut mutant, mut hints) = (source.functions["k"].clone(), Hints::default());
    // A mutation among real rewrites gets the help of their hints.
    if let Some(pass) = passes::all().get(choose.below(24) as usize) {
        let mut draft = mutant.clone();
        let context =
            Context { is_proving: true, ..Context::new(&source, validator.effects(), validator.shared()) };
        let mut proposal = pass.propose(context, &mut draft);
        proposal.add_claims();
        if let Some((first, own)) = proposal.steps.into_iter().next() {
            (draft, proposal.hints) = (first, own);
        }
        if !proposal.made.is_empty() || !proposal.rewrites.is_empty() {
            (mutant, hints) = (rewrite::apply(&draft, &proposal.rewrites), proposal.hints);
        }
    }
    if choose.chance(3) {
        hints.by_rule(choose.pick(&[Rule::Simulate, Rule::Replace, Rule::ReplaceInTurn, Rule::Copy]));
    }
    let is_unaided = choose.chance(8);
    let mut target = Module::clone(&source);
    let difference = loop {
        let mut candidate = mutant.clone();
        mutate(&mut candidate, choose);
        if wellformed::check_function(&source, &candidate).is_ok() {
            target.define(candidate.clone());
            mutant = candidate;
            if let Err(difference) = trial.compare(&target) {
                break difference;
            }
        }
        if choose.is_spent() {
            return Ok(Use::Wasted);
        }
    };
    let is_proved = match is_unaided {
        true => Comparer::new(&source, &target, &solver)
            .is_ok_and(|it| it.judge("k", "k").verdict == Verdict::Proved),
        false => validator.prove(None, mutant, &hints).is_ok(),
    };
    files.push(("mutant.ll", target.to_string()));
    if is_proved { Err(Fault::Unsound(difference)) } else { Ok(Use::Tested) }
}

fn ptx_soundness(
    trial: &Trial<'_>,
    module: Module,
    choose: &mut Choices<'_, '_>,
    files: &mut Vec<(&str, String)>,
) -> Result<Use, Fault> {
    let (source, options) = (
        Validated::new(module).map_err(|error| Fault::Generator(error.to_string()))?,
        ptx::Options::default(),
    );
    let honest = emit_certified(&source, &options).map_err(|error| Fault::Ptx(error.to_string()))?;
    let (mut lines, solver) =
        (Vec::from_iter(honest.output.text.lines().map(String::from)), solver(MUTANT_BUDGET));
    while !choose.is_spent() {
        let mut candidate = lines.clone();
        miscompile(&mut candidate, choose);
        let text = candidate.join("\n");
        let Ok(mut mutant) = veriptx_syntax::ptx::parse(&text) else { continue };
        clear_unset_registers(&mut mutant);
        let Err(difference) = trial.compare(&mutant) else {
            lines = candidate;
            continue;
        };
        // With the certificates of the honest PTX, and with none.
        let output = ptx::Output { text: text.clone(), warnings: Vec::new() };
        let is_proved = [honest.certificates, Default::default()].into_iter().any(|certificates| {
            let mutant = Certified { output: output.clone(), certificates };
            prove_certified(&source, &mutant, &options, &solver)
                .iter()
                .all(|it| it.1.verdict == Verdict::Proved)
        });
        files.push(("mutant.ptx", text));
        return if is_proved { Err(Fault::Unsound(difference)) } else { Ok(Use::Tested) };
    }
    Ok(Use::Wasted)
}
