//! What all pages have in common: the frame, and the way that verdicts, names and numbers are written.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use veriptx_verify::Verdict;

use crate::report::Premise;

/// How much of a name or of a line is quoted. A mangled name may have thousands of characters.
const MAX_QUOTED: usize = 120;

/// `sections` are headings with what comes under them. One with nothing is left out.
pub fn page(title: &str, summary: &Markup, sections: &[(&str, Option<Markup>)]) -> String {
    let title = format!("veriptx: {title}");
    let sections =
        || sections.iter().filter_map(|(name, body)| Some((name, name.to_lowercase(), body.as_ref()?)));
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
                header { h1 { (title) } p { (summary) } }
                nav { @for (name, id, _) in sections() { a href={ "#" (id) } { (name) } } }
                main { @for (name, id, body) in sections() { section id=(id) { h2 { (name) } (body) } } }
            }
        }
    };
    page.into_string()
}

pub fn assumptions<'a>(given: &[String], premises: impl Iterator<Item = &'a Premise>) -> Markup {
    html! {
        ul {
            @for assumption in given { li { code { (assumption) } } }
            @for premise in BTreeSet::from_iter(premises) { li { code { (premise.name()) } ": " (premise.description()) } }
            li { "The validator, Z3 " (veriptx_verify::solver::z3_version()) " and ptxas are right. docs/proved.md has the whole model." }
        }
    }
}

/// Such as `3 proved, 1 unknown`.
pub fn tally(verdicts: impl Iterator<Item = Verdict>) -> Markup {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    html! {
        @if counts.is_empty() { "none" }
        @for (index, (&outcome, count)) in counts.iter().enumerate() { @if index > 0 { ", " } (count) " " (verdict(outcome)) }
    }
}

pub fn verdict(verdict: Verdict) -> Markup {
    html! { span class=(verdict) { (verdict) } }
}

pub fn symbol(name: &str) -> Markup {
    html! { code { "@" (clip(name)) } }
}

/// Leaves out the middle, since instances of one template often differ only near the end.
pub fn clip(text: &str) -> String {
    let (mut starts, half) = (text.char_indices().map(|it| it.0), MAX_QUOTED / 2);
    match (starts.nth(half), starts.nth_back(half - 1)) {
        (Some(start), Some(end)) => format!("{}…{}", &text[..start], &text[end..]),
        _ => text.into(),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", 1e3 * time.as_secs_f64())
}
