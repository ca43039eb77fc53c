//! Runs passes over a module, and lets through only what the validator proves.

mod admit;
mod journal;

use rayon::prelude::*;
use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Assumption, AssumptionError, Function, Module, Op, OrderedSet};
use veriptx_verify::{Failure, Solver, Stale, Validated, Validator};

use self::journal::Journal;
use crate::passes::{self, Context, Pass, PassOption};
use crate::report::Report;
use crate::rewrite;

/// The passes that run unless others are named.
pub const DEFAULT_PASSES: &str = "dse,bdce,simplify";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there is no pass named `{name}`; the passes are {}", known.join(", "))]
    UnknownPass { name: String, known: Vec<&'static str> },
    #[error("no pass has an option named `{0}`")]
    UnknownOption(String),
    #[error("`{name}` takes {expected}, not `{value}`")]
    BadValue { name: String, value: String, expected: String },
    #[error("there is no debug output on `{name}`; the topics are {}", known.join(", "))]
    UnknownTopic { name: String, known: Vec<&'static str> },
    #[error(transparent)]
    Assumption(#[from] AssumptionError),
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
    assumptions: Vec<Assumption>,
    wants_remarks: bool,
    debug_only: Vec<String>,
    is_sequential: bool,
}

impl Pipeline {
    pub fn new(passes: Vec<Box<dyn Pass>>) -> Self {
        let (solver, assumptions, debug_only) = Default::default();
        Self { passes, solver, assumptions, wants_remarks: false, debug_only, is_sequential: false }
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

    /// The proofs may use these facts, and the output is right only for launches that have them.
    pub fn assuming(self, assumptions: Vec<Assumption>) -> Self {
        Self { assumptions, ..self }
    }

    /// Has the report say what was done, and why other things had to stay.
    pub fn with_remarks(self, wants_remarks: bool) -> Self {
        Self { wants_remarks, ..self }
    }

    /// Takes one function at a time. That makes the solver's cost repeatable, as its answers always are.
    pub(crate) fn in_sequence(self) -> Self {
        Self { is_sequential: true, ..self }
    }

    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Sets an option such as `dse-memoryssa-scanlimit` in every pass that has it. An option of a built-in
    /// pass that is not in the pipeline is only checked.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut outcome = Err(Error::UnknownOption(name.into()));
        let mut set = |mut option: PassOption<'_>| {
            if option.name == name {
                outcome = option.set(value).ok_or_else(|| Error::BadValue {
                    name: name.into(),
                    value: value.into(),
                    expected: option.expected(),
                });
            }
        };
        passes::all().iter_mut().chain(&mut self.passes).for_each(|pass| pass.options(&mut set));
        outcome
    }

    /// Has the report hold the debug output on `topic`.
    pub fn debug(&mut self, topic: &str) -> Result<(), Error> {
        let topics = |pass: &dyn Pass| pass.debug_topics().iter().copied();
        let known: OrderedSet<_> =
            passes::all().iter().chain(&self.passes).flat_map(|it| topics(&**it)).collect();
        if !known.contains(topic) {
            return Err(Error::UnknownTopic { name: topic.into(), known: known.into_iter().collect() });
        }
        self.debug_only.push(topic.into());
        Ok(())
    }

    /// Optimizes `module`. A rewrite that is not proved is dropped and reported, and the others stay.
    pub fn run(&self, mut module: Module) -> Result<(Validated<Module>, Report), Error> {
        Assumption::apply_all(&self.assumptions, &mut module)?;
        let mut journals = journals(&module);
        let mut module = Validated::new(module)?;
        for pass in self.enabled() {
            let validator = Validator::new(&module, &self.solver);
            let context = self.context(&module, validator.effects(), validator.shared());
            let changed = self.for_each_function(&module, &mut journals, |function, journal| {
                if let Some(construct) = validator.unmodelled(function) {
                    journal.report.unmodelled = Some(construct);
                    return None;
                }
                let _clock = self.solver.start_clock();
                run_proved(pass, context, &validator, function, journal)
            });
            module.commit(changed)?;
        }
        let report = self.report(&module, journals);
        Ok((module, report))
    }

    /// Optimizes `module` with no proof.
    pub fn run_unproved(&self, mut module: Module) -> Result<(Module, Report), Error> {
        Assumption::apply_all(&self.assumptions, &mut module)?;
        wellformed::check_module(&module)?;
        let mut journals = journals(&module);
        for pass in self.enabled() {
            let (effects, shared) = (ModuleEffects::new(&module), SharedObjects::new(&module));
            let context = self.context(&module, &effects, &shared);
            for function in self.for_each_function(&module, &mut journals, |function, journal| {
                run_unproved(pass, context, function, journal)
            }) {
                if cfg!(debug_assertions) {
                    wellformed::check_function(&module, &function)?;
                }
                module.define(function);
            }
        }
        let report = self.report(&module, journals);
        Ok((module, report))
    }

    /// Runs `work` on each function that has a model, and returns those that it changed.
    fn for_each_function<F: Send>(
        &self,
        module: &Module,
        journals: &mut [Journal],
        work: impl Fn(&Function, &mut Journal) -> Option<F> + Sync,
    ) -> Vec<F> {
        let jobs: Vec<_> =
            defined(module).zip(journals).filter(|job| job.1.report.unmodelled.is_none()).collect();
        let together = if self.is_sequential { usize::MAX } else { 1 };
        jobs.into_par_iter()
            .with_min_len(together)
            .filter_map(|(function, journal)| work(function, journal))
            .collect()
    }

    fn report(&self, module: &Module, journals: Vec<Journal>) -> Report {
        let closed = defined(module).zip(journals).map(|(function, journal)| journal.close(function));
        Report::new(self.assumptions.iter().map(Assumption::to_string).collect(), closed.collect())
    }

    fn enabled(&self) -> impl Iterator<Item = &dyn Pass> {
        self.passes.iter().map(|pass| &**pass).filter(|pass| pass.is_enabled())
    }

    fn context<'m>(
        &'m self,
        module: &'m Module,
        effects: &'m ModuleEffects,
        shared: &'m SharedObjects,
    ) -> Context<'m> {
        Context { module, effects, shared, wants_remarks: self.wants_remarks, debug_only: &self.debug_only }
    }
}

fn defined(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.values().filter(|function| function.is_definition())
}

fn journals(module: &Module) -> Vec<Journal> {
    defined(module).map(Journal::new).collect()
}

fn run_proved(
    pass: &dyn Pass,
    context: Context<'_>,
    validator: &Validator<'_>,
    original: &Function,
    journal: &mut Journal,
) -> Option<Validated<Function>> {
    let mut changed: Option<Validated<Function>> = None;
    for _ in 0..pass.rounds() {
        let source = changed.as_deref().unwrap_or(original);
        let mut draft = source.clone();
        let proposal = pass.propose(context, &mut draft);
        let prove = |target| match &changed {
            Some(source) => validator.prove_next(source, target, &proposal.hints),
            None => validator.prove(target, &proposal.hints),
        };
        let refute = |target: &Function, failure| validator.refute(source, target, failure);
        let admitted = admit::admit(&draft, &proposal.rewrites, prove, refute);
        let all_proved = admitted.failures.iter().all(Option::is_none);
        let outcomes = admitted.failures.into_iter().map(|failure| (failure.is_none(), failure));
        journal.record(pass, context, &draft, proposal, outcomes);
        let Some(proved) = admitted.result else { break };
        changed = Some(proved);
        // Another round would propose what was dropped all over again.
        if !all_proved {
            break;
        }
    }
    changed
}

fn run_unproved(
    pass: &dyn Pass,
    context: Context<'_>,
    original: &Function,
    journal: &mut Journal,
) -> Option<Function> {
    let mut changed: Option<Function> = None;
    for _ in 0..pass.rounds() {
        let mut draft = changed.as_ref().unwrap_or(original).clone();
        let proposal = pass.propose(context, &mut draft);
        let result = (!proposal.rewrites.is_empty()).then(|| apply_unproved(&draft, &proposal.rewrites));
        let outcomes = std::iter::repeat((true, Some(Failure::unknown("validation is off"))));
        journal.record(pass, context, &draft, proposal, outcomes);
        let Some(result) = result else { break };
        changed = Some(result);
    }
    changed
}

fn apply_unproved(draft: &Function, rewrites: &[rewrite::Rewrite]) -> Function {
    let mut result = rewrite::apply(draft, rewrites);
    // With no proof that it is needless, aliasing metadata goes as soon as a write is touched.
    let is_write = |inst: veriptx_ir::Inst| matches!(draft[inst].op, Op::Store { .. } | Op::Call(_));
    if rewrites.iter().flat_map(|rewrite| &rewrite.edits).any(|edit| is_write(edit.site())) {
        veriptx_verify::drop_alias_metadata(&mut result);
    }
    result
}
