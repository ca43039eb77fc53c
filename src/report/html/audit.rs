//! The page of `audit`.

use maud::{Markup, html};
use veriptx_verify::Verdict;

use super::code::Code;
use super::failures::{self, Failure};
use super::frame::{self, milliseconds, symbol, tally, verdict};
use super::rows::Notes;
use super::{Pane, check};
use crate::report::{AuditReport, AuditStep};

/// The page on a run of `audit`. `panes` are the two sides of [`AuditReport::first_failure`], or else any input.
pub fn of_audit(report: &AuditReport, title: &str, panes: &[Pane<'_>]) -> String {
    let (code, mut notes) = (Code::new(panes), Notes::default());
    let shown = report.first_failure().filter(|_| panes.len() > 1).map(|it| it.number);
    // The lines of any other step are those of a module that the report has not kept.
    let no_code = Code::new(&[]);
    let unproved = report.steps.iter().filter(|it| it.verdict != Verdict::Proved);
    let failures =
        unproved.flat_map(|it| failures_of(it, if Some(it.number) == shown { &code } else { &no_code }));
    let failures = failures::list(failures.collect(), &code, &mut notes);
    let has_others = report.steps.iter().any(|it| it.verdict != Verdict::Proved && Some(it.number) != shown);
    let failures = failures.map(|list| html! {
        (list)
        @if has_others { p.faint { "A line with no link is in a module that " code { "--save-unproved" } " keeps." } }
    });
    let code = code.show(&notes).map(|code| {
        html! {
            @if let Some(number) = shown { p { "Before and after " a href={ "#step-" (number) } { "step " (number) } "." } }
            @else { p { "The input." } }
            (code)
        }
    });
    let premises = report.steps.iter().flat_map(|it| &it.functions).flat_map(|it| &it.assumptions);
    frame::page(
        title,
        &html! { "Steps: " (tally(report.steps.iter().map(|it| it.verdict))) "." },
        &[
            ("Failures", failures),
            ("Steps", Some(steps(report))),
            ("Code", code),
            ("Assumptions", Some(frame::assumptions(&report.assumptions, premises))),
        ],
    )
}

fn failures_of(step: &AuditStep, code: &Code<'_>) -> Vec<Failure> {
    let what = |verdict| {
        let outcome = if verdict == Verdict::Refuted { "wrong" } else { "not proved" };
        format!("{} is {outcome} at step {}", step.suspects(), step.number)
    };
    let unproved = step.functions.iter().filter(|it| it.verdict != Verdict::Proved);
    let mut failures =
        Vec::from_iter(unproved.map(|it| Failure { what: what(it.verdict), ..check::failure(it, code) }));
    if failures.is_empty() {
        let why = html! { p { (step.reason.as_deref().unwrap_or_default()) } };
        failures.push(Failure { why, ..Failure::new(step.verdict, what(step.verdict), Markup::default()) });
    }
    failures
}

fn steps(report: &AuditReport) -> Markup {
    html! {
        @if let Some(version) = &report.llvm { p { "LLVM " (version) } }
        @for command in &report.commands { p { code { (command) } } }
        table {
            tr { th { "step" } th { "verdict" } th { "proof" } th { "tool" } th { "pass" } }
            @for step in &report.steps {
                tr id={ "step-" (step.number) } {
                    td { (step.number) } td { (verdict(step.verdict)) } td { (milliseconds(step.time)) } td { (step.tool) }
                    td.wide {
                        (step.suspects())
                        @if let [first, others @ ..] = &step.changed[..] {
                            " on " (symbol(first)) @if !others.is_empty() { " and " (others.len()) " more" }
                        }
                    }
                }
            }
        }
    }
}
