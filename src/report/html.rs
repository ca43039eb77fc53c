//! A report as one page, which loads nothing and has no script.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use veriptx_search::Counterexample;
use veriptx_verify::Verdict;

use super::{AuditReport, CheckReport, FunctionReport, PTX, Premise, Report, RewriteReport, rules};

/// A program that the page shows, beside the others. Reports count lines in the first.
#[derive(Clone, Copy, Debug)]
pub struct Pane<'a> {
    pub title: &'a str,
    pub text: &'a str,
}

/// For some lines of the first pane, the id of what they lead to.
type Marks = BTreeMap<usize, String>;

/// The page on a run of `opt`.
pub fn of_optimization(report: &Report, panes: &[Pane<'_>]) -> String {
    let symbols = Vec::from_iter(report.functions.iter().chain(&report.others));
    let (outline, mut marks) = (Outline::new(panes), Marks::new());
    for (number, (_, rewrite)) in report.rewrites().enumerate() {
        if let Some(line) = rewrite.line {
            marks.entry(line as usize).or_insert(format!("rewrite-{number}"));
        }
    }
    let firsts = symbols.iter().scan(0, |next, it| Some(std::mem::replace(next, *next + it.rewrites.len())));
    let used = BTreeSet::from_iter(report.rewrites().map(|(_, it)| (it.pass, it.rule)));
    let summary = html! {
        (tally("Rewrites", report.rewrites().map(|(_, it)| it.verdict)))
        (tally("PTX", report.functions.iter().filter_map(|it| it.ptx)))
    };
    let body = html! {
        @for (symbol, first) in symbols.iter().zip(firsts) { (rewrites_of(symbol, first, &outline)) }
        @if !used.is_empty() {
            h2 { "Rules" }
            table {
                @for (pass, rule) in used {
                    tr id=(rule_id(pass, rule)) { td { (pass) } td { code { (rule) } } td { (rules::describe(pass, rule).unwrap_or_default()) } }
                }
            }
        }
    };
    let premises = symbols.iter().flat_map(|it| &it.assumptions).collect();
    page(title_of(panes), panes, &marks, &summary, &report.assumptions, &premises, &body)
}

/// The page on a run of `check`.
pub fn of_check(report: &CheckReport, assumptions: &[String], panes: &[Pane<'_>]) -> String {
    let (outline, mut marks) = (Outline::new(panes), Marks::new());
    for (number, function) in report.functions.iter().enumerate() {
        let line = function.counterexample.as_ref().and_then(|it| it.source.as_ref()?.line);
        marks.extend(line.map(|line| (line as usize, format!("function-{number}"))));
    }
    let body = html! {
        @for (number, function) in report.functions.iter().enumerate() {
            h2 id={ "function-" (number) } { (outline.heading(&function.name)) }
            (judgement(function.verdict, function.time, function.reason.as_deref(), function.counterexample.as_ref()))
        }
        @for (side, names) in [("source", &report.only_in_source), ("target", &report.only_in_target)] {
            @if !names.is_empty() { p { "Only the " (side) " defines @" (names.join(", @")) "." } }
        }
    };
    let summary = tally("Functions", report.functions.iter().map(|it| it.verdict));
    let premises = report.functions.iter().flat_map(|it| &it.assumptions).collect();
    page(title_of(panes), panes, &marks, &summary, assumptions, &premises, &body)
}

/// The page on a run of `audit`. If a step is refuted, `panes` are the two sides of the first.
pub fn of_audit(report: &AuditReport, title: &str, panes: &[Pane<'_>]) -> String {
    let (wrong, outline) = (report.first_wrong(), Outline::new(panes));
    let found = wrong.and_then(|it| it.refuted()?.counterexample.as_ref());
    let line = found.and_then(|it| it.source.as_ref()?.line);
    let marks = Marks::from_iter(line.map(|line| (line as usize, "wrong".into())));
    let body = html! {
        @if let Some((step, function)) = wrong.and_then(|it| Some((it, it.refuted()?))) {
            h2 #wrong { (step.suspects()) " is wrong at step " (step.number) ", in " (outline.heading(&function.name)) }
            (judgement(function.verdict, function.time, None, found))
        }
        h2 { "Steps" @if let Some(version) = &report.llvm { " of LLVM " (version) } }
        @for command in &report.commands { p { code { (command) } } }
        table {
            tr { th { "step" } th { "verdict" } th { "tool" } th { "pass" } th { "proof" } }
            @for step in &report.steps {
                tr id={ "step-" (step.number) } {
                    td { (step.number) } td { (verdict(step.verdict)) } td { (step.tool) }
                    td {
                        code { (step.title()) }
                        @if step.functions.is_empty() { p { (step.reason.as_deref().unwrap_or_default()) } }
                        @for function in &step.functions {
                            @if let Some(found) = &function.counterexample { pre { "@" (function.name) ": " (found) } }
                            @else if let Some(reason) = &function.reason { p { code { "@" (function.name) } ": " (reason) } }
                        }
                    }
                    td { (milliseconds(step.time)) }
                }
            }
        }
    };
    let summary = tally("Steps", report.steps.iter().map(|it| it.verdict));
    let premises = report.steps.iter().flat_map(|it| &it.functions).flat_map(|it| &it.assumptions).collect();
    page(title, panes, &marks, &summary, &report.assumptions, &premises, &body)
}

fn title_of<'a>(panes: &[Pane<'a>]) -> &'a str {
    panes.first().map_or("", |pane| pane.title)
}

fn page(
    title: &str,
    panes: &[Pane<'_>],
    marks: &Marks,
    summary: &Markup,
    assumptions: &[String],
    premises: &BTreeSet<&Premise>,
    body: &Markup,
) -> String {
    let title = format!("veriptx: {title}");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { h1 { (title) } p { (summary) a href="#assumptions" { "Assumptions" } } }
                div.panes {
                    @for (index, pane) in panes.iter().enumerate() {
                        section {
                            h2 { (pane.title) }
                            pre {
                                @for (line, text) in (1..).zip(pane.text.lines()) {
                                    @match marks.get(&line).filter(|_| index == 0) {
                                        Some(id) => a id=(line_id(index, line)) href={ "#" (id) } { (text) },
                                        None => span id=(line_id(index, line)) { (text) },
                                    }
                                }
                            }
                        }
                    }
                }
                main {
                    (body)
                    h2 #assumptions { "Assumptions" }
                    ul {
                        @for assumption in assumptions { li { code { (assumption) } } }
                        @for premise in premises { li { code { (premise.name()) } ": " (premise.description()) } }
                        li { "The validator, Z3 " (veriptx_verify::solver::z3_version()) " and ptxas are right. docs/proved.md has the whole model." }
                    }
                }
            }
        }
    };
    page.into_string()
}

/// `first` is the number of its first rewrite among those of the report.
fn rewrites_of(symbol: &FunctionReport, first: usize, outline: &Outline<'_>) -> Markup {
    let mut proofs = vec![None; symbol.rewrites.len()];
    for obligation in &symbol.obligations {
        proofs.get_mut(obligation.rewrites.clone()).unwrap_or_default().fill(Some(obligation));
    }
    let ptx_time = symbol.obligations.iter().filter(|it| it.pass == PTX).map(|it| it.time).sum();
    html! {
        h2 { (outline.heading(&symbol.name)) }
        @if let Some(construct) = &symbol.unmodelled { p { "Unchanged: there is no model of " (construct) "." } }
        @if let Some(ptx) = symbol.ptx {
            "PTX: " (judgement(ptx, ptx_time, symbol.ptx_reason.as_deref(), symbol.ptx_counterexample.as_ref()))
        }
        @if symbol.rewrites.is_empty() { p { "No rewrites." } } @else {
            table {
                tr { th { "line" } th { "pass" } th { "rule" } th { "verdict" } th { "proof" } th {} }
                @for (number, (rewrite, proof)) in (first..).zip(symbol.rewrites.iter().zip(proofs)) {
                    @let RewriteReport { pass, rule, applied, .. } = *rewrite;
                    tr id={ "rewrite-" (number) } {
                        td { (link_to_line(rewrite.line)) }
                        td { (pass) }
                        td { a href={ "#" (rule_id(pass, rule)) } { code { (rule) } } }
                        td { (verdict(rewrite.verdict)) }
                        td {
                            @if let Some(proof) = proof {
                                (milliseconds(proof.time))
                                @if proof.rewrites.len() > 1 { " for " (proof.rewrites.len()) " together" }
                            }
                        }
                        td { @if !applied { "Dropped: " } (rewrite.reason.as_deref().unwrap_or_default()) }
                    }
                }
            }
        }
    }
}

fn judgement(
    outcome: Verdict,
    time: Duration,
    reason: Option<&str>,
    found: Option<&Counterexample>,
) -> Markup {
    let line = found.and_then(|it| it.source.as_ref()?.line);
    html! {
        (verdict(outcome)) " in " (milliseconds(time))
        @if line.is_some() { ", at line " (link_to_line(line)) }
        @if let Some(found) = found { pre { (found) } } @else if let Some(reason) = reason { p { (reason) } }
    }
}

/// For each pane, the line on which it defines each function, of IR or of PTX.
struct Outline<'a>(Vec<(&'a str, BTreeMap<&'a str, usize>)>);

impl<'a> Outline<'a> {
    fn new(panes: &[Pane<'a>]) -> Self {
        let defined = |line: &'a str| match line.strip_prefix("define ") {
            Some(rest) => Some(rest.split_once('@')?.1.split('(').next()?.trim_matches('"')),
            None if line.starts_with('.') && line.contains(".entry ") => {
                line.split(['(', ' ']).rfind(|it| !it.is_empty())
            }
            None => None,
        };
        let lines = |text: &'a str| {
            text.lines().zip(1..).filter_map(|(text, line)| Some((defined(text)?, line))).collect()
        };
        Self(panes.iter().map(|pane| (pane.title, lines(pane.text))).collect())
    }

    /// A function's name, with a link to it in each pane.
    fn heading(&self, name: &str) -> Markup {
        html! {
            code { "@" (name) }
            @for (index, (title, lines)) in self.0.iter().enumerate() {
                @if let Some(&line) = lines.get(name) { " " small { a href={ "#" (line_id(index, line)) } { (title) } } }
            }
        }
    }
}

fn tally(what: &str, verdicts: impl Iterator<Item = Verdict>) -> Markup {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    html! {
        @for (index, (outcome, count)) in counts.iter().enumerate() {
            @if index == 0 { (what) ": " } (count) " " (verdict(*outcome)) @if index + 1 < counts.len() { ", " } @else { ". " }
        }
    }
}

fn verdict(verdict: Verdict) -> Markup {
    html! { span class=(verdict) { (verdict) } }
}

fn link_to_line(line: Option<u32>) -> Markup {
    html! { @if let Some(line) = line { a href={ "#" (line_id(0, line as usize)) } { (line) } } }
}

fn line_id(pane: usize, line: usize) -> String {
    format!("line-{pane}-{line}")
}

fn rule_id(pass: &str, rule: &str) -> String {
    format!("rule-{pass}.{rule}")
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", 1e3 * time.as_secs_f64())
}
