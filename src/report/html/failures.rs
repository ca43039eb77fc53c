//! What is not proved. Each failure links to the lines that it is about, and they link back.

use maud::{Markup, html};
use veriptx_search::Counterexample;
use veriptx_verify::Verdict;

use super::code::{Code, Place, link};
use super::frame::{clip, verdict};
use super::rows::Notes;

/// How many failures are in view at first, and how many lines each quotes.
const MAX_SHOWN: usize = 10;
const MAX_QUOTED: usize = 3;

pub struct Failure {
    pub verdict: Verdict,
    /// Such as `dse overwritten was dropped`.
    pub what: String,
    /// What follows that in the heading, such as a link to the function.
    pub context: Markup,
    pub places: Vec<Place>,
    pub why: Markup,
}

/// The panes in which a proof counts the lines of its source and of its target.
#[derive(Clone, Copy)]
pub struct Panes {
    pub source: usize,
    pub target: usize,
}

impl Failure {
    /// One that is about no line yet.
    pub fn new(verdict: Verdict, what: String, context: Markup) -> Self {
        Self { verdict, what, context, places: Vec::new(), why: Markup::default() }
    }

    /// Adds why `function` is not proved, and the lines that this names. With no line, it is about the function's first.
    pub fn explain(
        mut self,
        code: &Code<'_>,
        panes: Panes,
        function: &str,
        reason: Option<&str>,
        found: Option<&Counterexample>,
    ) -> Self {
        let named = if let Some(found) = found {
            self.why = html! { pre { (found) } };
            let sites = [(panes.source, &found.source), (panes.target, &found.target)];
            sites.into_iter().filter_map(|(pane, site)| code.place(pane, site.as_ref()?.line)).collect()
        } else {
            let pieces = pieces(reason.unwrap_or_default(), panes, code);
            self.why = html! { p { @for (text, place) in &pieces { (link(*place, &html! { (text) })) } } };
            Vec::from_iter(pieces.into_iter().filter_map(|it| it.1))
        };
        for place in named {
            if !self.places.contains(&place) {
                self.places.push(place);
            }
        }
        if self.places.is_empty() {
            self.places.extend(code.definition(function));
        }
        self
    }

    fn show(&self, number: usize, code: &Code<'_>) -> Markup {
        let (quoted, others) = self.places.split_at(self.places.len().min(MAX_QUOTED));
        html! {
            article id={ "failure-" (number) } {
                h3 { (verdict(self.verdict)) " " (self.what) (self.context) }
                @for &place in quoted {
                    p.quote {
                        (link(Some(place), &html! { (code.title(place.pane)) ", line " (place.line) }))
                        " " code { (clip(code.text(place).unwrap_or_default().trim())) }
                    }
                }
                @if !others.is_empty() {
                    p { "Also at" @for &place in others { " " (link(Some(place), &html! { (place.line) })) } }
                }
                (self.why)
            }
        }
    }
}

/// Splits a reason at each `line 12` in it. A proof names a line of its target, unless the words after it say otherwise.
fn pieces<'r>(reason: &'r str, panes: Panes, code: &Code<'_>) -> Vec<(&'r str, Option<Place>)> {
    let (mut pieces, mut next) = (Vec::new(), 0);
    for (start, word) in reason.match_indices("line ") {
        let digits = start + word.len();
        let end = digits + reason[digits..].bytes().take_while(u8::is_ascii_digit).count();
        let is_of_source = [" of the IR", " writes it"].iter().any(|it| reason[end..].starts_with(it));
        let pane = if is_of_source { panes.source } else { panes.target };
        let place = code.place(pane, reason[digits..end].parse().ok());
        if place.is_some() && !reason[..start].ends_with(char::is_alphanumeric) {
            pieces.extend([(&reason[next..start], None), (&reason[start..end], place)]);
            next = end;
        }
    }
    pieces.push((&reason[next..], None));
    pieces
}

/// Lists the failures, with those that are refuted first, and notes each at its lines. `None` if there are none.
pub fn list(mut failures: Vec<Failure>, code: &Code<'_>, notes: &mut Notes) -> Option<Markup> {
    failures.sort_by_key(|it| it.verdict != Verdict::Refuted);
    let mut shown = Vec::new();
    for (failure, number) in failures.iter().zip(1..) {
        let back =
            html! { (verdict(failure.verdict)) " " a href={ "#failure-" (number) } { (failure.what) } };
        failure.places.iter().for_each(|&place| notes.failures.entry(place).or_default().push(back.clone()));
        shown.push(failure.show(number, code));
    }
    let (first, others) = shown.split_at(shown.len().min(MAX_SHOWN));
    (!first.is_empty()).then(|| {
        html! {
            @for failure in first { (failure) }
            @if !others.is_empty() { details { summary { (others.len()) " more" } @for failure in others { (failure) } } }
        }
    })
}
