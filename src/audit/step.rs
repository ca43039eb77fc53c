//! Judges the steps of a chain, many at once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use rayon::prelude::*;
use veriptx_ir::Module;
use veriptx_search::Solver;
use veriptx_syntax::text::{self, ParseError};
use veriptx_verify::Verdict;
use veriptx_verify::rules::lower::Atomics;

use super::affected::{abandoned, affected};
use super::chain::{Link, Versions};
use super::snapshot::{self, Snapshot};
use super::{Audit, Error};
use crate::report::{AuditReport, AuditStep, CheckReport, Pair, Tool};
use crate::{check, link};

/// Why a step has no verdicts on functions.
enum Obstacle {
    Unknown(String),
    Fatal(Error),
}

impl From<check::Error> for Obstacle {
    fn from(error: check::Error) -> Self {
        Self::Unknown(format!("veriptx cannot read its result: {error}"))
    }
}

fn unreadable(snapshot: &Snapshot, error: &ParseError) -> Obstacle {
    match snapshot.line {
        Some(line) => Obstacle::Fatal(Error::Log {
            line: Some(line.saturating_add(error.line)),
            message: format!(
                "the module that starts on line {line} is damaged or cut short: {}",
                error.message
            ),
        }),
        None => Obstacle::Unknown(format!("veriptx cannot read the IR: {error}")),
    }
}

fn modules<'s>(audit: &Audit, snapshots: [&'s Snapshot; 2]) -> Result<[&'s Module; 2], Obstacle> {
    let [source, target] = snapshots.map(|it| it.module(audit.arch).map_err(|error| unreadable(it, error)));
    Ok([source?, target?])
}

/// With the symbols that changed, or `None` if nothing did.
type Judged = Result<Option<(Vec<String>, CheckReport)>, Obstacle>;

fn judge_ir(audit: &Audit, [before, after]: [&Snapshot; 2], tool: Tool, solver: &Solver) -> Judged {
    let changes = before.outline().changes(after.outline());
    if changes.is_empty() {
        return Ok(None);
    }
    let [source, target] = modules(audit, [before, after])?;
    let revived = &abandoned(source) - &abandoned(target);
    if let Some(name) = revived.into_iter().filter(|it| target.functions.contains_key(*it)).min() {
        return Err(Obstacle::Unknown(format!("@{name} was emptied, and is not deleted")));
    }
    let affected = affected([source, target], &changes, tool == Tool::Opt);
    let report = check::among(source, target, solver, |name| affected.contains(name))?;
    let changed = changes.symbols.iter().filter(|it| !it.starts_with("@llvm.")).map(|it| it[1..].to_owned());
    Ok(Some((changed.collect(), report)))
}

/// No step is blamed for a function that it abandons, so none may be left at the end for the linker to pick.
fn judge_leftovers(audit: &Audit, [first, last]: [&Snapshot; 2], solver: &Solver) -> Judged {
    let Ok([source, target]) = modules(audit, [first, last]) else { return Ok(None) };
    let mut left = &abandoned(target) - &abandoned(source);
    left.retain(|name| !target.functions[*name].linkage.is_local());
    if let Some(name) = left.iter().min().filter(|_| last.line.is_some()) {
        return Err(Obstacle::Unknown(format!("the log ends before @{name}, which was emptied, is deleted")));
    }
    let judge = || Ok((Vec::new(), check::among(source, target, solver, |name| left.contains(name))?));
    (!left.is_empty()).then(judge).transpose()
}

fn judge_ptx(audit: &Audit, before: &Snapshot, ptx: &str, solver: &Solver) -> Judged {
    let mut source = before.module(audit.arch).map_err(|error| unreadable(before, error))?.clone();
    if audit.contracts_fast {
        link::allow_contraction(&mut source);
    }
    link::define_builtin_variables(&mut source);
    Ok(Some((Vec::new(), check::ptx(&source, ptx, audit.atomics, solver)?)))
}

/// Both as veriptx prints them, since an input may be written in any way.
fn alike([input, read]: [&Snapshot; 2]) -> Result<[Snapshot; 2], Obstacle> {
    let [input, read] = [input, read].map(|it| text::parse(&it.text).map_err(|error| unreadable(it, &error)));
    let (input, read) = (input?, read?);
    // Printing would hide them.
    if read.functions.values().any(|it| it.lost_assumptions) {
        return Err(Obstacle::Unknown("there is no model of the bundles of llvm.assume".into()));
    }
    Ok([snapshot::retargeted(input, &read), read].map(|it| Snapshot::new(it.to_string(), None)))
}

/// `None` if it changed nothing.
fn judge(audit: &Audit, link: Link, solver: &Solver) -> Result<Option<AuditStep>, Error> {
    let started = Instant::now();
    let printed;
    let (judged, texts) = match &link.versions {
        Versions::Ir([before, after]) => {
            (judge_ir(audit, [before, after], link.tool, solver), Some([&before.text, &after.text]))
        }
        Versions::Ends([first, last]) => {
            (judge_leftovers(audit, [first, last], solver), Some([&first.text, &last.text]))
        }
        Versions::Ptx(before, ptx) => (judge_ptx(audit, before, ptx, solver), Some([&before.text, ptx])),
        Versions::Missing(why) => (Err(Obstacle::Unknown(why.clone())), None),
        Versions::Read([input, read]) => match alike([input, read]) {
            Ok(both) => {
                printed = both;
                (
                    judge_ir(audit, printed.each_ref(), link.tool, solver),
                    Some(printed.each_ref().map(|it| &it.text)),
                )
            }
            Err(obstacle) => (Err(obstacle), Some([&input.text, &read.text])),
        },
    };
    let mut step = AuditStep::new(link.tool, link.pass, link.unseen, link.line);
    match judged {
        Ok(None) => return Ok(None),
        Ok(Some((changed, report))) => step.record(changed, report),
        Err(Obstacle::Unknown(why)) => step.reason = Some(why),
        Err(Obstacle::Fatal(error)) => return Err(error),
    }
    let is_ptx = matches!(link.versions, Versions::Ptx(..));
    let pair = |[before, after]: [&String; 2]| Pair { before: before.clone(), after: after.clone(), is_ptx };
    (step.pair, step.time) = (texts.filter(|_| step.verdict != Verdict::Proved).map(pair), started.elapsed());
    Ok(Some(step))
}

/// Puts the steps back in order as they end.
struct Collector<F> {
    early: BTreeMap<usize, Result<Option<AuditStep>, Error>>,
    next: usize,
    steps: Result<Vec<AuditStep>, Error>,
    is_done: bool,
    on_step: F,
}

impl<F: FnMut(&AuditStep)> Collector<F> {
    fn add(&mut self, index: usize, outcome: Result<Option<AuditStep>, Error>, keeps_going: bool) {
        self.early.insert(index, outcome);
        while let Some(outcome) = self.early.remove(&self.next).filter(|_| !self.is_done) {
            self.next += 1;
            match (outcome, &mut self.steps) {
                (Ok(Some(mut step)), Ok(steps)) => {
                    step.number = steps.len() + 1;
                    (self.on_step)(&step);
                    let is_wrong = |it: &AuditStep| it.verdict == Verdict::Refuted;
                    self.is_done = is_wrong(&step) && !keeps_going;
                    // Two modules for each step would fill the memory.
                    let is_first =
                        !steps.iter().any(|it| it.pair.is_some() && is_wrong(it) == is_wrong(&step));
                    step.pair.take_if(|_| !is_first);
                    steps.push(step);
                }
                (Err(error), _) => (self.steps, self.is_done) = (Err(error), true),
                _ => {}
            }
        }
    }
}

pub(super) fn judge_all(
    audit: &Audit,
    mut links: impl Iterator<Item = Result<Link, Error>> + Send,
    solver: &Solver,
    on_step: impl FnMut(&AuditStep) + Send,
) -> Result<AuditReport, Error> {
    let collector =
        Collector { early: BTreeMap::new(), next: 0, steps: Ok(Vec::new()), is_done: false, on_step };
    let (collector, has_enough) = (Mutex::new(collector), AtomicBool::new(false));
    let wanted = std::iter::from_fn(|| if has_enough.load(Relaxed) { None } else { links.next() });
    wanted.enumerate().par_bridge().for_each(|(index, link)| {
        let outcome = link.and_then(|link| judge(audit, link, solver));
        let is_last = |step: &AuditStep| step.verdict == Verdict::Refuted && !audit.keeps_going;
        has_enough.fetch_or(outcome.as_ref().map_or(true, |it| it.as_ref().is_some_and(is_last)), Relaxed);
        collector.lock().unwrap_or_else(PoisonError::into_inner).add(index, outcome, audit.keeps_going);
    });
    let assumptions = [
        audit.arch.map(|arch| format!("arch={arch}")),
        audit.contracts_fast.then(|| "fp-contract=fast".into()),
        (audit.atomics == Atomics::Cuda).then(|| "atomics=cuda".into()),
    ];
    let steps = collector.into_inner().unwrap_or_else(PoisonError::into_inner).steps?;
    Ok(AuditReport::new(assumptions.into_iter().flatten().collect(), steps))
}
