//! The page of `opt`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use indexmap::IndexMap;
use maud::{Markup, html};
use veriptx_verify::Verdict;

use super::Pane;
use super::code::{Code, link};
use super::failures::{self, Failure, Panes};
use super::frame::{self, counted, milliseconds, symbol, tally, verdict};
use super::rows::Notes;
use crate::report::{FunctionReport, PTX, Report, RewriteReport, rules};

/// An instruction keeps its line of the input through every pass.
const INPUT: usize = 0;
const PTX_PANE: usize = 2;

type Rewrite<'r> = (&'r FunctionReport, &'r RewriteReport);

/// The page on a run of `opt`. `panes` are the input, the result, and any PTX.
pub fn of_optimization(report: &Report, panes: &[Pane<'_>]) -> String {
    let withheld = report.unproved_ptx.as_deref().filter(|_| panes.len() == PTX_PANE);
    let withheld = withheld.map(|text| Pane { title: "PTX", text });
    let (code, mut notes) = (Code::new(&[panes, withheld.as_slice()].concat()), Notes::default());
    for (_, rewrite) in report.rewrites().filter(|it| it.1.applied) {
        if let Some(place) = code.place(INPUT, rewrite.line) {
            notes.passes.entry(place).or_default().insert(rewrite.pass);
        }
    }
    let failures = ptx_failures(report, &code).into_iter().chain(rewrite_failures(report, &code));
    let failures = failures::list(failures.collect(), &code, &mut notes);
    let has_ptx = report.functions.iter().any(|it| it.ptx.is_some());
    let summary = html! {
        "Rewrites: " (tally(report.rewrites().map(|it| it.1.verdict))) "."
        @if has_ptx { " PTX: " (tally(report.functions.iter().filter_map(|it| it.ptx))) "." }
    };
    let ptx = code.listing(PTX_PANE, &notes).map(|listing| {
        html! {
            @if withheld.is_some() { p { "This PTX was not written, since not all of it is proved." } }
            (listing)
        }
    });
    let premises = report.functions.iter().chain(&report.others).flat_map(|it| &it.assumptions);
    frame::page(
        code.title(INPUT),
        &summary,
        &[
            ("Failures", failures),
            ("Passes", Some(passes(report, &code))),
            ("Code", code.show(&notes)),
            ("PTX", ptx),
            ("Assumptions", Some(frame::assumptions(&report.assumptions, premises))),
        ],
    )
}

fn ptx_failures(report: &Report, code: &Code<'_>) -> Vec<Failure> {
    let failure = |verdict, context| {
        let what = if verdict == Verdict::Refuted { "The PTX is wrong" } else { "The PTX is not proved" };
        Failure::new(verdict, what.into(), context)
    };
    let panes = Panes { source: INPUT, target: PTX_PANE };
    let of_function = |FunctionReport { name, ptx, ptx_reason, ptx_counterexample, .. }: &FunctionReport| {
        let failure = failure(ptx.filter(|&it| it != Verdict::Proved)?, html! { " in " (code.name(name)) });
        Some(failure.explain(code, panes, name, ptx_reason.as_deref(), ptx_counterexample.as_ref()))
    };
    let of_data =
        |why| failure(Verdict::Unknown, Markup::default()).explain(code, panes, "", Some(why), None);
    report.functions.iter().filter_map(of_function).chain(report.ptx_reason.as_deref().map(of_data)).collect()
}

/// Rewrites of one rule that a function lost for one reason are one failure.
fn rewrite_failures(report: &Report, code: &Code<'_>) -> Vec<Failure> {
    let dropped = report.rewrites().filter(|it| !it.1.applied);
    let groups =
        grouped(dropped, |(function, it)| (&function.name, it.pass, it.rule, it.verdict, &it.reason));
    let mut failures = Vec::new();
    for ((name, pass, rule, verdict, reason), rewrites) in groups {
        let times = if rewrites.len() > 1 { format!(" {} times", rewrites.len()) } else { String::new() };
        let what = format!("{pass} {rule} was dropped{times}");
        let places = BTreeSet::from_iter(rewrites.iter().filter_map(|it| code.place(INPUT, it.1.line)));
        let failure = Failure::new(verdict, what, html! { " in " (code.name(name)) });
        let failure = Failure { places: Vec::from_iter(places), ..failure };
        failures.push(failure.explain(
            code,
            Panes { source: INPUT, target: INPUT },
            name,
            reason.as_deref(),
            None,
        ));
    }
    let unproved = report.rewrites().filter(|(_, it)| it.applied && it.verdict != Verdict::Proved);
    for ((verdict, reason), rewrites) in grouped(unproved, |(_, it)| (it.verdict, it.reason.as_deref())) {
        let what = format!("{} applied with no proof", counted(rewrites.len(), "rewrite"));
        let why = html! { p { (reason.unwrap_or_default()) } };
        failures.push(Failure { why, ..Failure::new(verdict, what, Markup::default()) });
    }
    failures
}

/// The rewrites of each pass, in the order in which the passes first ran.
fn passes(report: &Report, code: &Code<'_>) -> Markup {
    let mut passes = grouped(report.rewrites(), |it| it.1.pass);
    passes.sort_by_cached_key(|pass, _| report.times.iter().position(|it| it.pass == *pass));
    let with_ptx = Vec::from_iter(report.functions.iter().filter_map(|it| Some((it, it.ptx?))));
    let heading = |pass: &str, verdicts: Markup| {
        let time = report.functions.iter().chain(&report.others).map(|it| proof_time(it, pass)).sum();
        html! { summary { span { (pass) } small { (verdicts) } small.time { (milliseconds(time)) } } }
    };
    html! {
        @if passes.is_empty() { p { "No rewrites." } }
        @else { p.faint { "Times are those of the proofs. The numbers after a rule are lines of the input." } }
        @for (pass, rewrites) in &passes {
            details.pass id={ "pass-" (pass) } {
                (heading(pass, tally(rewrites.iter().map(|it| it.1.verdict))))
                (rewrites_of(pass, rewrites, code))
            }
        }
        @if !with_ptx.is_empty() {
            details.pass id={ "pass-" (PTX) } {
                (heading(PTX, tally(with_ptx.iter().map(|it| it.1))))
                table {
                    @for (function, outcome) in with_ptx {
                        tr {
                            td { (verdict(outcome)) } td { (milliseconds(proof_time(function, PTX))) }
                            td.wide { (link(code.definition_in(PTX_PANE, &function.name), &symbol(&function.name))) }
                        }
                    }
                }
            }
        }
        @for function in &report.functions {
            @if let Some(construct) = &function.unmodelled {
                p { (code.name(&function.name)) " is unchanged: there is no model of " (construct) "." }
            }
        }
    }
}

/// What the rules of `pass` mean, and then where each was used, function by function.
fn rewrites_of(pass: &str, rewrites: &[Rewrite<'_>], code: &Code<'_>) -> Markup {
    html! {
        table {
            @for (rule, uses) in grouped(rewrites.iter().copied(), |it| it.1.rule) {
                tr { td { (uses.len()) } td { code { (rule) } } td.wide { (rules::describe(pass, rule).unwrap_or_default()) } }
            }
        }
        @for rewrites in rewrites.chunk_by(|a, b| a.0.name == b.0.name) {
            @let function = rewrites[0].0;
            div.uses {
                p { (code.name(&function.name)) " " small { (milliseconds(proof_time(function, pass))) } }
                @for ((rule, outcome), uses) in grouped(rewrites.iter().copied(), |it| (it.1.rule, it.1.verdict)) {
                    p { code { (rule) } @if outcome != Verdict::Proved { ", " (verdict(outcome)) } ":" (lines(&uses, code)) }
                }
            }
        }
    }
}

/// Inlining and unrolling copy a line, so each is named once, with a count.
fn lines(rewrites: &[Rewrite<'_>], code: &Code<'_>) -> Markup {
    let mut counts = BTreeMap::<_, usize>::new();
    rewrites.iter().for_each(|it| *counts.entry(code.place(INPUT, it.1.line)).or_default() += 1);
    html! {
        @for (place, count) in counts {
            " " @if let Some(place) = place { a href={ "#" (place) } { (place.line) } } @else { "no line" }
            @if count > 1 { "×" (count) }
        }
    }
}

fn proof_time(function: &FunctionReport, pass: &str) -> Duration {
    function.obligations.iter().filter(|it| it.pass == pass).map(|it| it.time).sum()
}

fn grouped<'r, K: std::hash::Hash + Eq>(
    rewrites: impl Iterator<Item = Rewrite<'r>>,
    key: impl Fn(Rewrite<'r>) -> K,
) -> IndexMap<K, Vec<Rewrite<'r>>> {
    let mut groups = IndexMap::<K, Vec<_>>::new();
    rewrites.for_each(|rewrite| groups.entry(key(rewrite)).or_default().push(rewrite));
    groups
}
