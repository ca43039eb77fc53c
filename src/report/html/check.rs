//! The page of `check`.

use maud::html;
use veriptx_verify::Verdict;

use super::Pane;
use super::code::Code;
use super::failures::{self, Failure, Panes};
use super::frame::{self, milliseconds, symbol, tally, verdict};
use super::rows::Notes;
use crate::report::{CheckReport, FunctionVerdict};

/// The page on a run of `check`. `panes` are the source and the target, or one file that has `@src` and `@tgt`.
pub fn of_check(report: &CheckReport, assumptions: &[String], panes: &[Pane<'_>]) -> String {
    let code = if let [pair] = panes { Code::of_pair(*pair) } else { Code::new(panes) };
    let unproved = report.functions.iter().filter(|it| it.verdict != Verdict::Proved);
    let (failures, mut notes) = (unproved.map(|it| failure(it, &code)).collect(), Notes::default());
    let failures = failures::list(failures, &code, &mut notes);
    let functions = html! {
        table {
            tr { th { "verdict" } th { "proof" } th { "function" } }
            @for it in &report.functions {
                tr { td { (verdict(it.verdict)) } td { (milliseconds(it.time)) } td.wide { (code.name(&it.name)) } }
            }
        }
        @for (side, names) in [("source", &report.only_in_source), ("target", &report.only_in_target)] {
            @if !names.is_empty() {
                p { "Only the " (side) " defines" @for name in names { " " (symbol(name)) } "." }
            }
        }
    };
    let premises = report.functions.iter().flat_map(|it| &it.assumptions);
    frame::page(
        panes.first().map_or("", |pane| pane.title),
        &html! { "Functions: " (tally(report.functions.iter().map(|it| it.verdict))) "." },
        &[
            ("Failures", failures),
            ("Functions", Some(functions)),
            ("Code", code.show(&notes)),
            ("Assumptions", Some(frame::assumptions(assumptions, premises))),
        ],
    )
}

/// Of a function whose two versions are in the first two panes.
pub(super) fn failure(function: &FunctionVerdict, code: &Code<'_>) -> Failure {
    let FunctionVerdict { name, verdict, reason, counterexample, .. } = function;
    let what = if *verdict == Verdict::Refuted { "The target is wrong" } else { "The target is not proved" };
    let failure = Failure::new(*verdict, what.into(), html! { " in " (code.name(name)) });
    failure.explain(code, Panes { source: 0, target: 1 }, name, reason.as_deref(), counterexample.as_ref())
}
