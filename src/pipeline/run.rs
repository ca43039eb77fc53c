//! One run of a pipeline over a module.

use std::mem::take;
use std::time::Instant;

use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::{Assumption, Function, Module, OrderedMap, Symbol, wellformed};
use veriptx_search::Prover;
use veriptx_verify::{Failure, Validated};

use super::journal::Journal;
use super::rounds::Unit;
use super::{Error, Event, Pipeline, Progress};
use crate::analysis::cache::ModuleAnalyses;
use crate::parallel::map_largest_first;
use crate::passes::{Context, Pass};
use crate::report::{PassTime, Report, Start};
use crate::rewrite::ModuleRewrite;

pub(super) struct Run<'p> {
    pipeline: &'p Pipeline,
    units: OrderedMap<Symbol, Unit>,
    /// How often a pass has been run on a function or the module, for `--opt-bisect-limit`.
    steps: usize,
    log: Vec<String>,
    times: Vec<PassTime>,
}

fn defined(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.values().filter(|function| function.is_definition())
}

impl<'p> Run<'p> {
    pub fn new(pipeline: &'p Pipeline, module: &Module) -> Self {
        let units = defined(module).map(|it| (it.name.clone(), Unit::new(Journal::new(it)))).collect();
        Self { pipeline, units, steps: 0, log: Vec::new(), times: Vec::new() }
    }

    pub fn proved(mut self, mut module: Validated<Module>) -> Result<(Validated<Module>, Report), Error> {
        let solver = &self.pipeline.solver;
        let mut passes = self.pipeline.enabled().peekable();
        while passes.peek().is_some() {
            // What is known of the module holds until a pass changes it.
            let (validator, analyses) = (Prover::new(&module, solver), ModuleAnalyses::default());
            let (pass, started, changed, rewrites) = loop {
                let Some(pass) = passes.next() else { return Ok(self.finish(module)) };
                let started = self.begin_pass(pass);
                let facts = (validator.effects(), validator.shared(), &analyses);
                let changed = self.for_each_function(pass, &module, facts, |unit, context, function| {
                    // No pass can take a model away.
                    if let Some(construct) = (unit.greatest_size == 0)
                        .then(|| veriptx_verify::unmodelled(&module, function))
                        .flatten()
                    {
                        unit.journal.report.unmodelled = Some(construct);
                        return None;
                    }
                    unit.greatest_size = unit.greatest_size.max(function.size());
                    let clock = solver.start_clock_for(unit.greatest_size, unit.spent);
                    let changed = unit.run_proved(pass, context, &validator, function);
                    unit.spent += clock.spent();
                    changed
                });
                let rewrites = changed.is_empty().then(|| pass.propose_for_module(&module));
                if rewrites.as_ref().is_none_or(|it| !it.is_empty()) {
                    break (pass, started, changed, rewrites);
                }
                self.end_pass(pass, &module, started);
            };
            self.wake_callers(&module, !changed.is_empty());
            module.commit(changed)?;
            let rewrites = rewrites.unwrap_or_else(|| pass.propose_for_module(&module));
            self.edit_module(pass, rewrites, |rewrite| match module.edit(&rewrite.edit) {
                Ok(()) => (true, None),
                Err(failure) => (false, Some(failure)),
            });
            self.end_pass(pass, &module, started);
        }
        Ok(self.finish(module))
    }

    pub fn unproved(mut self, mut module: Module) -> Result<(Module, Report), Error> {
        for pass in self.pipeline.enabled() {
            let started = self.begin_pass(pass);
            let facts =
                (&ModuleEffects::new(&module), &SharedObjects::new(&module), &ModuleAnalyses::default());
            let changed = self.for_each_function(pass, &module, facts, |unit, context, it| {
                unit.run_unproved(pass, context, it)
            });
            self.wake_callers(&module, !changed.is_empty());
            for function in changed {
                if cfg!(debug_assertions) {
                    wellformed::check_function(&module, &function)?;
                }
                module.define(function);
            }
            self.edit_module(pass, pass.propose_for_module(&module), |rewrite| {
                rewrite.edit.apply_unchecked(&mut module);
                (true, Some(Failure::unknown("validation is off")))
            });
            self.end_pass(pass, &module, started);
        }
        let report = self.report(&module);
        Ok((module, report))
    }

    fn log(&mut self, text: String) {
        self.pipeline.tell(Event::Logged(&text));
        self.log.extend(self.pipeline.listener.is_none().then_some(text));
    }

    /// Whether `pass` may run once more, on `what`.
    fn may_run(&mut self, pass: &dyn Pass, what: &str) -> bool {
        let Some(limit) = self.pipeline.bisect_limit else { return true };
        self.steps += 1;
        let verb = if self.steps <= limit { "running" } else { "NOT running" };
        self.log(format!("BISECT: {verb} pass ({}) {} on {what}", self.steps, pass.name()));
        self.steps <= limit
    }

    /// Runs `work` on each function that has a model, and returns those that it changed.
    fn for_each_function<F: Send>(
        &mut self,
        pass: &dyn Pass,
        module: &Module,
        (effects, shared, analyses): (&ModuleEffects, &SharedObjects, &ModuleAnalyses),
        work: impl Fn(&mut Unit, Context<'_>, &Function) -> Option<F> + Sync,
    ) -> Vec<F> {
        let pipeline @ Pipeline { wants_remarks, debug_only, is_sequential, .. } = self.pipeline;
        let functions =
            module.definitions().filter(|it| pass.works_on_functions() && self.may_run(pass, &it.name));
        let chosen: rustc_hash::FxHashSet<&Symbol> = functions.map(|function| &function.name).collect();
        let has_work = |(name, unit): &(&Symbol, &mut Unit)| {
            chosen.contains(name)
                && unit.journal.report.unmodelled.is_none()
                && !unit.idle.contains(pass.name())
        };
        let jobs: Vec<_> = self.units.iter_mut().filter(has_work).collect();

        let job = |(name, unit): (&Symbol, &mut Unit)| {
            let context = Context::new(module, effects, shared);
            let context = Context {
                wants_remarks: *wants_remarks,
                debug_only,
                module_analyses: Some(analyses),
                ..context
            };
            pipeline.tell(Event::Started { pass: pass.name(), function: name });
            let started = Instant::now();
            let changed = work(unit, context, &module.functions[name]);
            unit.working += started.elapsed();
            pipeline.tell(Event::Finished { pass: pass.name(), function: name });
            changed
        };
        match is_sequential {
            true => jobs.into_iter().filter_map(job).collect(),
            false => map_largest_first(jobs, |job| module.functions[job.0].size(), job)
                .into_iter()
                .flatten()
                .collect(),
        }
    }

    /// What a call does is worked out from its callee, so a function that calls a body may have new work.
    fn wake_callers(&mut self, module: &Module, has_changed: bool) {
        let has_body = |name: &Symbol| module.functions.get(name).is_some_and(Function::has_body);
        let calls = |it: &&Function| {
            it.insts().filter_map(|inst| it[inst].op.as_call()?.callee.name()).any(&has_body)
        };
        if has_changed {
            for caller in module.definitions().filter(calls) {
                self.units.entry(caller.name.clone()).and_modify(|unit| unit.idle.clear());
            }
        }
    }

    fn edit_module(
        &mut self,
        pass: &dyn Pass,
        rewrites: Vec<ModuleRewrite>,
        mut make: impl FnMut(&ModuleRewrite) -> (bool, Option<Failure>),
    ) {
        if rewrites.is_empty() || !self.may_run(pass, "the module") {
            return;
        }
        for rewrite in rewrites {
            let unit = self
                .units
                .entry(rewrite.symbol.clone())
                .or_insert_with(|| Unit::new(Journal::of_symbol(&rewrite.symbol)));
            unit.journal.record_one(pass.name(), rewrite.rule, None, make(&rewrite));
        }
        self.units.values_mut().for_each(|unit| unit.idle.clear());
    }

    fn begin_pass(&self, pass: &dyn Pass) -> Start {
        let (done, total) = (self.times.len(), self.pipeline.enabled().count());
        (self.pipeline.on_progress)(Progress { pass: pass.name(), done, total });
        Start::now(&self.pipeline.solver)
    }

    fn end_pass(&mut self, pass: &dyn Pass, module: &Module, started: Start) {
        let mut time = PassTime::since(started, pass.name(), &self.pipeline.solver);
        for unit in self.units.values_mut() {
            time.transforming += take(&mut unit.working).saturating_sub(unit.proving);
            time.proving += take(&mut unit.proving);
        }
        self.times.push(time);
        self.pipeline.tell(Event::Timed(time));
        if self.pipeline.print_after.iter().any(|name| name == pass.name() || name == "all") {
            self.log(format!("; *** IR Dump After {} ***\n{module}", pass.name()));
        }
    }

    fn finish(self, module: Validated<Module>) -> (Validated<Module>, Report) {
        let report = self.report(&module);
        (module, report)
    }

    fn report(self, module: &Module) -> Report {
        let (mut functions, mut others) = (Vec::new(), Vec::new());
        for (name, unit) in self.units {
            match module.functions.get(&name).filter(|it| it.is_definition()) {
                Some(function) => functions.push(unit.journal.close(function)),
                None => others.extend(Some(unit.journal.report).filter(|it| !it.rewrites.is_empty())),
            }
        }
        let assumptions = self.pipeline.assumptions.iter().map(Assumption::to_string).collect();
        Report { others, log: self.log, times: self.times, ..Report::new(assumptions, functions) }
    }
}
