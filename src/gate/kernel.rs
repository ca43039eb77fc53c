//! A kernel of a gate: it is optimized and written as PTX, and what is proved on the way is recorded.

use std::collections::BTreeMap;

use veriptx_ir::{Assumption, Module};
use veriptx_search::Solver;
use veriptx_verify::{Validated, Verdict};

use super::Entry;
use crate::pipeline::Pipeline;
use crate::ptx;
use crate::report::Report;

const DEFAULT_PASSES: &str = "default<O2>";

pub(super) struct Kernel {
    pub module: Module,
    pub passes: Option<String>,
    pub assumptions: Vec<Assumption>,
}

/// A verdict other than `proved`, and why.
type Shortfall = (Verdict, String);

fn worst(shortfalls: impl Iterator<Item = Shortfall>) -> Option<Shortfall> {
    shortfalls.min_by_key(|(verdict, _)| *verdict != Verdict::Refuted)
}

fn verdict_of(shortfall: Option<&Shortfall>) -> Verdict {
    shortfall.map_or(Verdict::Proved, |it| it.0)
}

impl Kernel {
    /// With the reason for the worst verdict other than `proved`.
    pub fn compile(&self, solver: Solver) -> (Entry, Option<String>) {
        // The list was read when the gate was opened.
        let pipeline = Pipeline::parse(self.passes.as_deref().unwrap_or(DEFAULT_PASSES));
        let pipeline = pipeline.unwrap_or_else(|_| Pipeline::new(Vec::new()));
        let pipeline = pipeline.assuming(self.assumptions.clone()).with_solver(solver).in_sequence();
        let outcome = pipeline.run(self.module.clone());
        // The PTX is proved on any thread, so its cost would not be repeatable.
        let mut entry = Entry::new(Verdict::Unknown, pipeline.solver().statistics().cost);
        (entry.rewrites, entry.ptx) = (Some(BTreeMap::new()), Some(Verdict::Unknown));
        match outcome {
            Ok((module, mut report)) => {
                let of_rewrites = record_rewrites(&mut entry, &report);
                let of_ptx = record_ptx(&mut entry, &module, &mut report, pipeline.solver());
                (entry, worst(of_rewrites.into_iter().chain(of_ptx)).map(|(_, reason)| reason))
            }
            Err(error) => (entry, Some(error.to_string())),
        }
    }
}

fn record_rewrites(entry: &mut Entry, report: &Report) -> Option<Shortfall> {
    let counts = entry.rewrites.get_or_insert_default();
    for (_, it) in report.rewrites().filter(|(_, it)| it.reason.is_none()) {
        *counts.entry(format!("{}/{}", it.pass, it.rule)).or_default() += 1;
    }
    let unmodelled = report.functions.iter().filter_map(|it| Some((it.name.clone(), it.unmodelled.clone()?)));
    entry.unmodelled = unmodelled.collect();
    let shortfall = worst(report.rewrites().filter_map(|(function, it)| {
        Some((
            it.verdict,
            format!("{} `{}` in @{}: {}", it.pass, it.rule, function.name, it.reason.as_ref()?),
        ))
    }));
    entry.verdict = verdict_of(shortfall.as_ref());
    shortfall
}

fn record_ptx(
    entry: &mut Entry,
    module: &Validated<Module>,
    report: &mut Report,
    solver: &Solver,
) -> Option<Shortfall> {
    let emitted = ptx::Arch::of(module).map_err(|error| error.to_string()).and_then(|arch| {
        let options = ptx::Options { arch: arch.unwrap_or_default(), ..Default::default() };
        match ptx::emit_proved(module, &options, solver, report) {
            Err(error) if !error.is_unproved() => Err(error.to_string()),
            _ => Ok(()),
        }
    });
    let shortfall = match emitted {
        Err(why) => Some((Verdict::Unknown, format!("there is no PTX: {why}"))),
        _ => worst(report.functions.iter().filter_map(|it| {
            Some((it.ptx?, format!("the PTX of @{}: {}", it.name, it.ptx_reason.as_ref()?)))
        })),
    };
    let unproved = report.functions.iter().filter(|it| it.ptx != Some(Verdict::Proved));
    entry.unproved_ptx = unproved.map(|it| it.name.clone()).collect();
    entry.ptx = Some(verdict_of(shortfall.as_ref()));
    shortfall
}
