//! `veriptx check`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use veriptx::ir::{Function, Module};
use veriptx::report::{CheckReport, FunctionVerdict};
use veriptx::verify::{self, Comparer, PtxComparer, PtxError, Solver};

use super::files::{self, Input};
use super::solver::{CacheArguments, SolverArguments};
use super::{Atomics, Diagnostic, Status};

#[derive(clap::Args)]
#[command(after_help = "Example: veriptx check before.ll after.ll")]
pub struct Arguments {
    /// The original IR. Alone, it must define @src and @tgt
    source: PathBuf,
    /// The transformed IR or PTX, whose functions are paired with the source's by name
    target: Option<PathBuf>,
    /// What an `atomicrmw` that is seq_cst with no scope means, against PTX
    #[arg(long, value_name = "MEANING", default_value = "llvm")]
    atomics: Atomics,
    /// Write each function's verdict and counterexample as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// How many functions to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    cache: CacheArguments,
}

fn definition<'m>(module: &'m Module, name: &str) -> Option<&'m Function> {
    module.functions.get(name).filter(|function| function.is_definition())
}

/// The functions that `module` defines and `other` does not.
fn only_in(module: &Module, other: &Module) -> Vec<String> {
    let defined = module.functions.values().filter(|it| it.is_definition());
    defined.filter(|it| definition(other, &it.name).is_none()).map(|it| it.name.to_string()).collect()
}

/// The name of each function to judge, in the source and in the target.
fn pairs<'m>(
    input: &Input,
    source: &'m Module,
    target: Option<&Module>,
) -> Result<Vec<[&'m str; 2]>, Diagnostic> {
    let Some(target) = target else {
        return match ["src", "tgt"].into_iter().find(|name| definition(source, name).is_none()) {
            Some(name) => Err(Diagnostic::error(format!(
                "{} does not define @{name}: give one file that defines @src and @tgt, or two files",
                input.name
            ))),
            None => Ok(vec![["src", "tgt"]]),
        };
    };
    // A function that no other module can name may go, and its callers are judged all the same.
    let is_judged = |it: &&Function| {
        it.is_definition() && (!it.linkage.is_local() || definition(target, &it.name).is_some())
    };
    Ok(source.functions.values().filter(is_judged).map(|it| [it.name.as_str(); 2]).collect())
}

fn describe(FunctionVerdict { name, verdict, reason, counterexample, .. }: &FunctionVerdict) -> String {
    match (counterexample, reason) {
        (Some(counterexample), _) => format!("@{name}: {verdict}: {counterexample}\n"),
        (_, Some(reason)) => format!("@{name}: {verdict}: {reason}\n"),
        _ => format!("@{name}: {verdict}\n"),
    }
}

fn check_ir(
    input: &Input,
    source: &Module,
    target: Option<&Module>,
    solver: &Solver,
) -> Result<CheckReport, Diagnostic> {
    let (pairs, target) = (pairs(input, source, target)?, target.unwrap_or(source));
    let comparer = Comparer::new(source, target, solver).map_err(Diagnostic::error)?;
    let judgements: Vec<_> =
        pairs.par_iter().map(|&[old, new]| (old.into(), comparer.judge(old, new))).collect();
    Ok(CheckReport::new(judgements, only_in(source, target), only_in(target, source)))
}

fn check_ptx(
    source: &Module,
    target: &Input,
    atomics: Atomics,
    solver: &Solver,
) -> Result<CheckReport, Diagnostic> {
    let atomics = if atomics == Atomics::Cuda { verify::Atomics::Cuda } else { verify::Atomics::AsWritten };
    let comparer = PtxComparer::new(source, &target.text, atomics, solver).map_err(|error| match error {
        PtxError::Target(error) => target.explain(error),
        error => Diagnostic::error(error),
    })?;
    let defined = || source.functions.values().filter(|it| it.is_definition());
    let judged: Vec<_> =
        defined().filter(|it| !it.linkage.is_local() || comparer.defines(&it.name)).collect();
    let judgements: Vec<_> =
        judged.par_iter().map(|it| (it.name.to_string(), comparer.judge(&it.name))).collect();
    let missing = defined().filter(|it| !comparer.defines(&it.name)).map(|it| it.name.to_string());
    Ok(CheckReport::new(judgements, missing.collect(), comparer.only_in_ptx()))
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if files::is_stdio(&arguments.source) && arguments.target.as_deref().is_some_and(files::is_stdio) {
        return Err(Diagnostic::error("only one of the two inputs can be standard input"));
    }
    let input = Input::read(&arguments.source)?;
    let source = input.parse_ir()?;
    let target = arguments.target.as_deref().map(Input::read).transpose()?;
    super::start_threads(arguments.jobs, source.functions.len())?;
    let solver = arguments.cache.solver(&arguments.solver);
    let report = match target {
        Some(target) if target.is_ptx() => check_ptx(&source, &target, arguments.atomics, &solver)?,
        _ => check_ir(&input, &source, target.map(|it| it.parse_ir()).transpose()?.as_ref(), &solver)?,
    };

    arguments.report.as_deref().map_or(Ok(()), |path| files::write_json(path, &report))?;
    if !arguments.report.as_deref().is_some_and(files::is_stdio) {
        files::write(Path::new("-"), &report.functions.iter().map(describe).collect::<String>())?;
    }
    for (side, names) in [("source", &report.only_in_source), ("target", &report.only_in_target)] {
        if !names.is_empty() {
            Diagnostic::note(format!("only the {side} defines @{}", names.join(", @"))).print();
        }
    }
    if report.functions.is_empty() {
        Diagnostic::warning("there is no function to check").print();
    }
    Ok(Status::of(report.functions.iter().map(|function| function.verdict)))
}
