//! Runs passes over a module, and lets through only what the validator proves.

mod admit;

use rayon::prelude::*;
use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Function, Module, Op};
use veriptx_verify::{Failure, Solver, Stale, Validated, Validator, Verdict};

use crate::passes::{self, Context, Pass};
use crate::report::{FunctionReport, Report, RewriteReport};
use crate::rewrite::{self, Rewrite};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there is no pass named `{name}`; the passes are {}", known.join(", "))]
    UnknownPass { name: String, known: Vec<&'static str> },
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Passes in order. Functions are processed on rayon's current thread pool, and the result does not depend
/// on its size.
pub struct Pipeline {
    passes: Vec<Box<dyn Pass>>,
    solver: Solver,
}

/// What one pass made of one function.
struct Outcome<F> {
    changed: Option<F>,
    rewrites: Vec<RewriteReport>,
}

impl Pipeline {
    pub fn new(passes: Vec<Box<dyn Pass>>) -> Self {
        Self { passes, solver: Solver::default() }
    }

    /// The built-in passes in a list such as `dse,bdce`.
    pub fn parse(list: &str) -> Result<Self, Error> {
        let find = |name: &str| {
            passes::all().into_iter().find(|pass| pass.name() == name).ok_or_else(|| Error::UnknownPass {
                name: name.to_owned(),
                known: passes::all().iter().map(|pass| pass.name()).collect(),
            })
        };
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        Ok(Self::new(names.map(find).collect::<Result<_, _>>()?))
    }

    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Optimizes `module`. A rewrite that is not proved is dropped and reported, and the others stay.
    pub fn run(&self, module: Module) -> Result<(Validated<Module>, Report), Error> {
        let mut report = blank_report(&module);
        let mut module = Validated::new(module)?;
        for pass in &self.passes {
            let validator = Validator::new(&module, &self.solver);
            let context =
                Context { module: &module, effects: validator.effects(), shared: validator.shared() };
            let changed =
                for_each_function(&module, &mut report, |function| match validator.unmodelled(function) {
                    Some(construct) => Err(construct),
                    None => {
                        let _clock = self.solver.start_clock();
                        Ok(run_proved(&**pass, context, &validator, function))
                    }
                });
            module.commit(changed)?;
        }
        Ok((module, report))
    }

    /// Optimizes `module` with no proof.
    pub fn run_unproved(&self, mut module: Module) -> Result<(Module, Report), Error> {
        wellformed::check_module(&module)?;
        let mut report = blank_report(&module);
        for pass in &self.passes {
            let (effects, shared) = (ModuleEffects::new(&module), SharedObjects::new(&module));
            let context = Context { module: &module, effects: &effects, shared: &shared };
            for function in for_each_function(&module, &mut report, |function| {
                Ok(run_unproved(&**pass, context, function))
            }) {
                if cfg!(debug_assertions) {
                    wellformed::check_function(&module, &function)?;
                }
                module.functions.insert(function.name.clone(), function);
            }
        }
        Ok((module, report))
    }
}

fn defined(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.values().filter(|function| function.is_definition())
}

fn blank_report(module: &Module) -> Report {
    let blank = |function: &Function| FunctionReport {
        name: function.name.to_string(),
        unmodelled: function.verbatim.as_ref().map(|verbatim| verbatim.construct.clone()),
        rewrites: Vec::new(),
        ptx: None,
    };
    Report::new(defined(module).map(blank).collect())
}

/// Runs `work`, which may answer with a construct that has no model, and returns the functions it changed.
fn for_each_function<F: Send>(
    module: &Module,
    report: &mut Report,
    work: impl Fn(&Function) -> Result<Outcome<F>, String> + Sync,
) -> Vec<F> {
    let jobs: Vec<_> =
        defined(module).zip(&mut report.functions).filter(|job| job.1.unmodelled.is_none()).collect();
    let run = |(function, report): (&Function, &mut FunctionReport)| {
        let outcome = work(function).map_err(|construct| report.unmodelled = Some(construct)).ok()?;
        report.rewrites.extend(outcome.rewrites);
        outcome.changed
    };
    jobs.into_par_iter().filter_map(run).collect()
}

fn run_proved(
    pass: &dyn Pass,
    context: Context<'_>,
    validator: &Validator<'_>,
    original: &Function,
) -> Outcome<Validated<Function>> {
    let mut outcome = Outcome { changed: None::<Validated<Function>>, rewrites: Vec::new() };
    for _ in 0..pass.rounds() {
        let mut draft = outcome.changed.as_deref().unwrap_or(original).clone();
        let proposal = pass.propose(context, &mut draft);
        let prove = |target| match &outcome.changed {
            Some(source) => validator.prove_next(source, target, &proposal.hints),
            None => validator.prove(target, &proposal.hints),
        };
        let source = outcome.changed.as_deref().unwrap_or(original);
        let refute = |target: &Function, failure| validator.refute(source, target, failure);
        let admitted = admit::admit(&draft, &proposal.rewrites, prove, refute);
        let all_proved = admitted.failures.iter().all(Option::is_none);
        for (rewrite, failure) in proposal.rewrites.iter().zip(admitted.failures) {
            outcome.rewrites.push(describe(pass, &draft, rewrite, failure));
        }
        let Some(proved) = admitted.result else { break };
        outcome.changed = Some(proved);
        // Another round would propose what was dropped all over again.
        if !all_proved {
            break;
        }
    }
    outcome
}

fn run_unproved(pass: &dyn Pass, context: Context<'_>, original: &Function) -> Outcome<Function> {
    let mut outcome = Outcome { changed: None, rewrites: Vec::new() };
    for _ in 0..pass.rounds() {
        let mut draft = outcome.changed.as_ref().unwrap_or(original).clone();
        let rewrites = pass.propose(context, &mut draft).rewrites;
        if rewrites.is_empty() {
            break;
        }
        let unchecked =
            |rewrite| describe(pass, &draft, rewrite, Some(Failure::unknown("validation is off")));
        outcome
            .rewrites
            .extend(rewrites.iter().map(|rewrite| RewriteReport { applied: true, ..unchecked(rewrite) }));
        let mut changed = rewrite::apply(&draft, &rewrites);
        // With no proof that it is needless, aliasing metadata goes as soon as a write is touched.
        let is_write = |inst: veriptx_ir::Inst| matches!(draft[inst].op, Op::Store { .. } | Op::Call(_));
        if rewrites.iter().flat_map(|rewrite| &rewrite.edits).any(|edit| is_write(edit.site())) {
            veriptx_verify::drop_alias_metadata(&mut changed);
        }
        outcome.changed = Some(changed);
    }
    outcome
}

fn describe(
    pass: &dyn Pass,
    function: &Function,
    rewrite: &Rewrite,
    failure: Option<Failure>,
) -> RewriteReport {
    RewriteReport {
        pass: pass.name(),
        rule: rewrite.rule,
        verdict: failure.as_ref().map_or(Verdict::Proved, |failure| failure.verdict),
        applied: failure.is_none(),
        reason: failure.map(|failure| failure.reason),
        line: rewrite.edits.first().map(|edit| function[edit.site()].line).filter(|&line| line != 0),
    }
}
