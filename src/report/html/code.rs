//! The code that a page shows, function by function, and the links into it.

use std::fmt;

use maud::{Markup, html};

use super::Pane;
use super::align::align;
use super::frame::{clip, counted, symbol};
use super::outline::{Line, Outline};
use super::rows::Notes;

/// If more functions than this have changed, they start folded, and serve as a table of contents.
const MAX_OPEN: usize = 4;
const OUTSIDE: &str = "Outside the functions";

/// A line of a pane. It prints as the id of that line: `a12` in the first pane, `b12` in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub pane: usize,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ["a", "b", "c"].get(self.pane).unwrap_or(&"z"), self.line)
    }
}

struct Side<'a> {
    title: &'a str,
    outline: Outline<'a>,
    /// Those that the page shows, in order.
    lines: Vec<Line<'a>>,
}

impl<'a> Side<'a> {
    fn new(title: &'a str, outline: Outline<'a>) -> Self {
        let mut lines = Vec::from_iter(outline.functions.values().flatten().chain(&outline.rest).copied());
        lines.sort_by_key(|line| line.number);
        Self { title, outline, lines }
    }
}

pub struct Code<'a>(Vec<Side<'a>>);

impl<'a> Code<'a> {
    pub fn new(panes: &[Pane<'a>]) -> Self {
        Self(panes.iter().map(|pane| Side::new(pane.title, Outline::new(pane.text))).collect())
    }

    /// Of one file, in which `@src` is compared with `@tgt`.
    pub fn of_pair(pane: Pane<'a>) -> Self {
        let [mut source, mut target] = [pane.text; 2].map(Outline::new);
        target.functions.extend(source.functions.shift_remove("tgt").map(|lines| ("src".into(), lines)));
        target.functions.shift_remove("tgt");
        Self(vec![Side::new("@src", source), Side::new("@tgt", target)])
    }

    pub fn title(&self, pane: usize) -> &str {
        self.0.get(pane).map_or("", |side| side.title)
    }

    /// The line, if the page shows it.
    pub fn text(&self, place: Place) -> Option<&'a str> {
        let lines = &self.0.get(place.pane)?.lines;
        Some(lines[lines.binary_search_by_key(&place.line, |line| line.number).ok()?].text)
    }

    pub fn place(&self, pane: usize, line: Option<u32>) -> Option<Place> {
        Some(Place { pane, line: line? as usize }).filter(|&place| self.text(place).is_some())
    }

    pub fn definition_in(&self, pane: usize, name: &str) -> Option<Place> {
        Some(Place { pane, line: self.0.get(pane)?.outline.functions.get(name)?.first()?.number })
    }

    pub fn definition(&self, name: &str) -> Option<Place> {
        (0..self.0.len()).find_map(|pane| self.definition_in(pane, name))
    }

    /// A function's name, as a link to its first line.
    pub fn name(&self, name: &str) -> Markup {
        link(self.definition(name), &symbol(name))
    }

    /// The first two panes, or the only one. `None` if there is none.
    pub fn show(&self, notes: &Notes) -> Option<Markup> {
        let (before, after) = match &self.0[..] {
            [] => return None,
            [_] => return self.listing(0, notes),
            [before, after, ..] => (before, after),
        };
        let ([old, new], is_ptx) = ([before, after].map(|it| &it.outline.functions), after.outline.is_ptx);
        let shared = old.iter().filter_map(|(name, old)| Some((symbol(name), [&old[..], new.get(name)?])));
        let mut parts = Vec::from_iter(shared.map(|(title, sides)| Part::pair(title, sides, is_ptx, notes)));
        Part::open_if_few(&mut parts);
        for (pane, side, other) in [(0, before, new), (1, after, old)] {
            let alone = side.outline.functions.iter().filter(|(name, _)| !other.contains_key(*name));
            let alone =
                Vec::from_iter(alone.map(|(name, lines)| Part::alone(symbol(name), pane, lines, notes)));
            parts.extend((!alone.is_empty()).then(|| Part::group(side.title, &alone)));
        }
        let rest = [before, after].map(|it| &it.outline.rest[..]);
        if rest.iter().any(|lines| !lines.is_empty()) {
            parts.push(Part::pair(html! { (OUTSIDE) }, rest, is_ptx, notes));
        }
        Some(html! {
            p.faint {
                @if is_ptx { "The PTX is shown beside its function. Their lines are not matched." }
                @else { "Comments, spacing and the renumbering of values, blocks and debug locations are not marked as changes." }
            }
            div.titles { strong { (before.title) } strong { (after.title) } }
            @for part in &parts { (part.show()) }
        })
    }

    /// One pane by itself.
    pub fn listing(&self, pane: usize, notes: &Notes) -> Option<Markup> {
        let Outline { functions, rest, .. } = &self.0.get(pane)?.outline;
        let functions = functions.iter().map(|(name, lines)| (symbol(name), lines));
        let all = functions.chain((!rest.is_empty()).then(|| (html! { (OUTSIDE) }, rest)));
        Some(html! { @for (title, lines) in all { (Part::alone(title, pane, lines, notes).show()) } })
    }
}

pub fn link(place: Option<Place>, label: &Markup) -> Markup {
    html! { @if let Some(place) = place { a href={ "#" (place) } { (label) } } @else { (label) } }
}

/// A function, or several, under one fold.
struct Part {
    title: Markup,
    size: Markup,
    body: Markup,
    differs: bool,
    is_open: bool,
}

impl Part {
    fn pair(title: Markup, sides: [&[Line<'_>]; 2], is_ptx: bool, notes: &Notes) -> Self {
        let is_open = (0..2).any(|pane| notes.has_failure(pane, sides[pane]));
        if is_ptx {
            let size = html! { (sides[0].len()) " and " (counted(sides[1].len(), "line")) };
            let body = html! { div.beside { @for pane in 0..2 { (notes.listing(pane, sides[pane])) } } };
            return Self { title, size, body, differs: true, is_open };
        }
        let rows = align(sides[0], sides[1]);
        let changed =
            |side: usize| rows.iter().filter(|row| row.is_changed && row.sides[side].is_some()).count();
        let differs = rows.iter().any(|row| row.is_changed);
        let size = html! {
            @if differs { span.removed { "−" (changed(0)) } " " span.added { "+" (changed(1)) } } @else { "unchanged" }
        };
        Self { title, size, body: notes.comparison(&rows), differs, is_open }
    }

    fn alone(title: Markup, pane: usize, lines: &[Line<'_>], notes: &Notes) -> Self {
        let (size, body) = (html! { (counted(lines.len(), "line")) }, notes.listing(pane, lines));
        Self { title, size, body, differs: false, is_open: notes.has_failure(pane, lines) }
    }

    /// The functions that one side has alone, which after inlining may be thousands.
    fn group(side: &str, parts: &[Self]) -> Self {
        Self {
            title: html! { "Only in " (clip(side)) },
            size: html! { (counted(parts.len(), "function")) },
            body: html! { div.group { @for part in parts { (part.show()) } } },
            differs: false,
            is_open: false,
        }
    }

    fn open_if_few(parts: &mut [Self]) {
        if parts.iter().filter(|it| it.differs).count() <= MAX_OPEN {
            parts.iter_mut().for_each(|it| it.is_open |= it.differs);
        }
    }

    fn show(&self) -> Markup {
        html! {
            details.part open[self.is_open] { summary { span { (self.title) } small { (self.size) } } (self.body) }
        }
    }
}
