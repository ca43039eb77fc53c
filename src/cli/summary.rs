//! What `opt` tells a person about its work.

use std::collections::BTreeMap;
use std::path::Path;

use veriptx::report::Report;
use veriptx::verify::{SolverStatistics, Verdict};

use super::Diagnostic;
use super::diagnostic::tell;
use super::input::Input;
use super::{files, terminal};

/// The report has the rest.
const MAX_WARNINGS: usize = 10;

pub fn warn_of_dropped(input: &Input, report: &Report) {
    let mut dropped: Vec<_> = report.rewrites().filter(|(_, rewrite)| !rewrite.applied).collect();
    dropped.sort_by_key(|(_, rewrite)| rewrite.verdict != Verdict::Refuted);
    for (function, rewrite) in dropped.iter().take(MAX_WARNINGS) {
        let what = format!("{} `{}` in @{}", rewrite.pass, rewrite.rule, function.name);
        let reason = rewrite.reason.as_deref().unwrap_or_default();
        let message = match rewrite.verdict {
            Verdict::Refuted => format!("REFUTED and dropped, which is a bug in veriptx: {what}: {reason}"),
            _ => format!("not proved, so dropped: {what}: {reason}"),
        };
        input.locate(Diagnostic::warning(message), rewrite.line).print();
    }
    if dropped.len() > MAX_WARNINGS {
        Diagnostic::warning(format!(
            "{} more were dropped; --report lists them",
            dropped.len() - MAX_WARNINGS
        ))
        .print();
    }
}

pub fn warn_of_unproved_ptx(report: &Report) {
    if let Some(reason) = &report.ptx_reason {
        Diagnostic::warning(format!("the PTX is not proved: {reason}")).print();
    }
    let mut unproved: Vec<_> = report.functions.iter().filter(|it| it.ptx_reason.is_some()).collect();
    unproved.sort_by_key(|function| function.ptx != Some(Verdict::Refuted));
    for function in unproved.iter().take(MAX_WARNINGS) {
        let (name, reason) = (&function.name, function.ptx_reason.as_deref().unwrap_or_default());
        match &function.ptx_counterexample {
            Some(it) => {
                Diagnostic::error(format!("the PTX of @{name} is REFUTED, which is a bug in veriptx: {it}"))
            }
            None => Diagnostic::warning(format!("the PTX of @{name} is not proved: {reason}")),
        }
        .print();
    }
    if let Some(more @ 1..) = unproved.len().checked_sub(MAX_WARNINGS) {
        Diagnostic::warning(format!("the PTX of {more} more is not proved; --report lists them")).print();
    }
}

/// The debug output and the remarks, which the report has only if they were asked for.
pub fn print_explanations(input: &Input, report: &Report) {
    report.functions.iter().flat_map(|function| &function.debug).for_each(|line| tell(line));
    for remark in report.functions.iter().flat_map(|function| &function.remarks) {
        let line = remark.line.map_or(String::new(), |line| format!(":{line}"));
        let source = remark.source.as_ref().map_or(String::new(), |source| format!(" ({source})"));
        let what = remark.rule.unwrap_or("keeps");
        let text = format!("{}{line}{source}: {} {what}: {}", input.name, remark.pass, remark.message);
        tell(&terminal::line(&text));
    }
}

pub fn print_heading(input: &Input, output: &Path, functions: usize) {
    let output = if files::is_stdio(output) { "<stdout>".into() } else { output.to_string_lossy() };
    tell(&format!("{} -> {output}: {}", input.name, counted(functions, "function")));
}

pub fn print(report: &Report) {
    let mut passes: Vec<(&str, BTreeMap<&str, usize>)> = Vec::new();
    for (_, rewrite) in report.rewrites().filter(|(_, rewrite)| rewrite.applied) {
        let known = passes.iter().position(|(pass, _)| *pass == rewrite.pass);
        let index = known.unwrap_or_else(|| {
            passes.push((rewrite.pass, BTreeMap::new()));
            passes.len() - 1
        });
        *passes[index].1.entry(rewrite.rule).or_default() += 1;
    }
    let width = passes.iter().map(|(pass, _)| pass.len() + 2).max().unwrap_or(0);
    for (pass, rules) in passes {
        let rules: Vec<_> = rules.iter().map(|(rule, count)| format!("{count} {rule}")).collect();
        tell(&format!("  {:<width$}{}", format!("{pass}: "), rules.join(", ")));
    }
    for function in &report.functions {
        if let Some(construct) = &function.unmodelled {
            tell(&format!("  @{} is unchanged: no model of {construct}", terminal::line(&function.name)));
        }
    }
    if !report.assumptions.is_empty() {
        tell(&format!("  assuming {}", report.assumptions.join(", ")));
    }
    let proposed = report.rewrites().count();
    let proved = report.rewrites().filter(|(_, rewrite)| rewrite.verdict == Verdict::Proved).count();
    tell(&format!("  {proved} of {} proved", counted(proposed, "rewrite")));
    let verdicts: Vec<_> = report.functions.iter().filter_map(|function| function.ptx).collect();
    if !verdicts.is_empty() {
        let proved = verdicts.iter().filter(|&&verdict| verdict == Verdict::Proved).count();
        tell(&format!("  {proved} of {} proved down to PTX", counted(verdicts.len(), "function")));
    }
}

pub fn print_statistics(report: &Report, solver: &SolverStatistics) {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for (_, rewrite) in report.rewrites() {
        *counts.entry((rewrite.pass, rewrite.rule, rewrite.verdict)).or_default() += 1;
    }
    for ((pass, rule, verdict), count) in counts {
        tell(&format!("{count:>8} {pass:<8} {rule} ({verdict})"));
    }
    let mut totals: BTreeMap<_, u64> = BTreeMap::new();
    for (pass, counters) in report.functions.iter().flat_map(|function| &function.counters) {
        counters.iter().for_each(|(name, count)| *totals.entry((pass, name)).or_default() += count);
    }
    for ((pass, name), count) in totals {
        tell(&format!("{count:>8} {pass:<8} {name}"));
    }
    tell(&format!("{:>8} {:<8} that walked a whole function", solver.simulations, "proofs"));
    tell(&format!("{:>8} {:<8} queries", solver.queries, "z3"));
    tell(&format!("{:>8} {:<8} queries answered from the cache", solver.cache_hits, "z3"));
    tell(&format!("{:>8} {:<8} whole proofs reused", solver.reused_proofs, "cache"));
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
