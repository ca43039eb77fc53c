//! Judges a transformation that comes with no hints: each function is proved, refuted by a replayed counterexample, or
//! left undecided. Functions are judged on rayon's current thread pool.

mod names;

use veriptx_ir::wellformed::Malformed;
use veriptx_ir::{Function, Module, Op, Symbol};
use veriptx_search::{Comparer, Judgement, PtxComparer, Solver};
use veriptx_syntax::text::ParseError;
use veriptx_verify::Verdict;
use veriptx_verify::rules::interface::is_discardable;
use veriptx_verify::rules::lower::{Atomics, PtxError};

use crate::parallel::map_largest_first;
use crate::pipeline::Pipeline;
use crate::ptx::Options;
use crate::ptx::proof::certificates_for;
use crate::report::{CheckReport, Premises};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Ptx(ParseError),
    /// One half of a [`pair`].
    #[error("@{0} is not defined")]
    Missing(&'static str),
}

fn defined(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.values().filter(|function| function.is_definition())
}

fn defines(module: &Module, name: &str) -> bool {
    module.functions.get(name).is_some_and(Function::is_definition)
}

fn only_in(module: &Module, is_in_other: impl Fn(&str) -> bool) -> Vec<String> {
    defined(module).filter(|it| !is_in_other(&it.name)).map(|it| it.name.to_string()).collect()
}

fn judge_each(
    source: &Module,
    is_in_target: impl Fn(&str) -> bool,
    is_wanted: impl Fn(&Symbol) -> bool,
    judge: impl Fn(&str) -> Judgement + Sync,
) -> Vec<(String, Judgement)> {
    // A function that neither the host nor another module can name may go, and its callers are judged all the same.
    let judged =
        defined(source).filter(|it| it.is_kernel() || !it.linkage.is_local() || is_in_target(&it.name));
    let judged = judged.filter(|it| is_wanted(&it.name));
    map_largest_first(judged, |it| it.size(), |it| (it.name.to_string(), judge(&it.name)))
}

/// Judges each function of `target` against the one of the same name in `source`.
pub fn modules(source: &Module, target: &Module, solver: &Solver) -> Result<CheckReport, Error> {
    among(source, target, solver, |_| true)
}

/// The same, for the functions that are wanted.
pub(crate) fn among(
    source: &Module,
    target: &Module,
    solver: &Solver,
    is_wanted: impl Fn(&Symbol) -> bool,
) -> Result<CheckReport, Error> {
    let renamed = names::restored(source, target);
    let target = renamed.as_ref().unwrap_or(target);
    // Each module that calls a `linkonce` function has a copy of its own.
    let is_spare = |name: &Symbol| !target.functions.contains_key(name) && is_discardable(source, name);
    let is_wanted = |name: &Symbol| is_wanted(name) && !is_spare(name);
    let (comparer, is_in_target) =
        (Comparer::new(source, target, solver)?, |name: &str| defines(target, name));
    let judgements = judge_each(source, is_in_target, is_wanted, |name| comparer.judge(name, name));
    let added = only_in(target, |name| defines(source, name));
    Ok(CheckReport::new(judgements, only_in(source, is_in_target), added)
        .resting_on(source)
        .resting_on(target))
}

/// Judges the `@tgt` of `module` against its `@src`.
pub fn pair(module: &Module, solver: &Solver) -> Result<CheckReport, Error> {
    if let Some(name) = ["src", "tgt"].into_iter().find(|name| !defines(module, name)) {
        return Err(Error::Missing(name));
    }
    let judgement = Comparer::new(module, module, solver)?.judge("src", "tgt");
    let (mut report, premises) =
        (CheckReport::new([("src".into(), judgement)], Vec::new(), Vec::new()), Premises::new(module));
    report.functions[0].assumptions.extend(premises.of("src").chain(premises.of("tgt")));
    Ok(report)
}

/// Judges any compiler's PTX against the module that it was made from.
pub fn ptx(source: &Module, text: &str, atomics: Atomics, solver: &Solver) -> Result<CheckReport, Error> {
    let comparer = PtxComparer::new(source, text, atomics, solver).map_err(|error| match error {
        PtxError::Source(error) => Error::Malformed(error),
        PtxError::Target(error) => Error::Ptx(error),
    })?;
    let arch = veriptx_syntax::ptx::target(text).and_then(|it| it.parse().ok()).unwrap_or_default();
    let options = Options { arch, cuda_atomics: atomics == Atomics::Cuda, ..Options::default() };
    let certificates = certificates_for(source, text, &options);
    let judge = |name: &str| comparer.judge(name, certificates.get(name));
    let is_in_ptx = |name: &str| comparer.lowering.defines(name);
    let mut judgements = judge_each(source, is_in_ptx, |_| true, judge);
    prove_after_sroa(source, text, atomics, solver, &mut judgements);
    Ok(CheckReport::new(judgements, only_in(source, is_in_ptx), comparer.lowering.only_in_ptx())
        .resting_on(source))
}

/// A back end keeps some allocas in registers. PTX that refines what `sroa` is proved to make of the source refines that too.
fn prove_after_sroa(
    source: &Module,
    text: &str,
    atomics: Atomics,
    solver: &Solver,
    judgements: &mut [(String, Judgement)],
) -> Option<()> {
    let has_alloca = |it: &Function| it.insts().any(|inst| matches!(it[inst].op, Op::Alloca { .. }));
    let may_help = |it: &&mut (String, Judgement)| {
        it.1.verdict == Verdict::Unknown && source.functions.get(&*it.0).is_some_and(has_alloca)
    };
    let open = Some(Vec::from_iter(judgements.iter_mut().filter(may_help))).filter(|it| !it.is_empty())?;
    let (promoted, _) = Pipeline::parse("sroa").ok()?.run(source.clone()).ok()?;
    let comparer = PtxComparer::new(&promoted, text, atomics, solver).ok()?;
    for (name, judgement) in open {
        let again = comparer.judge(name, None);
        if again.verdict == Verdict::Proved {
            *judgement = again;
        }
    }
    Some(())
}
