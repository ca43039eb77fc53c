//! Lines of code as markup. There may be a hundred thousand, so each is one element.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use maud::{Markup, html};

use super::align::Row;
use super::code::Place;
use super::frame::counted;
use super::outline::Line;

/// How many unchanged rows stay in view on each side of a change, and the fewest that are worth a fold.
const CONTEXT: usize = 3;
const MIN_FOLDED: usize = 4;
/// The browser lays out a group of this many rows only when it comes near the window.
const GROUP: usize = 100;
/// A line of more bytes scrolls in a box of its own.
const LONG: usize = 600;

/// What the report has to say at lines of the code.
#[derive(Default)]
pub struct Notes {
    /// The links back to failures.
    pub failures: BTreeMap<Place, Vec<Markup>>,
    /// The passes that rewrote the line.
    pub passes: BTreeMap<Place, BTreeSet<&'static str>>,
}

impl Notes {
    pub fn has_failure(&self, pane: usize, lines: &[Line<'_>]) -> bool {
        lines.iter().any(|it| self.failures.contains_key(&Place { pane, line: it.number }))
    }

    /// The lines of one pane.
    pub fn listing(&self, pane: usize, lines: &[Line<'_>]) -> Markup {
        html! {
            div {
                @for group in lines.chunks(GROUP) {
                    div.rows style={ "--rows:" (group.len()) } {
                        @for &line in group { (self.line(pane, line, false, &(0..0))) (self.failure(pane, line)) }
                    }
                }
            }
        }
    }

    /// The first two panes, with the rows that are far from any change or failure folded.
    pub fn comparison(&self, rows: &[Row<'_>]) -> Markup {
        let mut is_shown = vec![false; rows.len()];
        for (index, row) in rows.iter().enumerate() {
            if row.is_changed || (0..2).any(|pane| self.has_failure(pane, row.sides[pane].as_slice())) {
                is_shown[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)].fill(true);
            }
        }
        // The function's own fold is enough for one that has nothing to show.
        let can_fold = is_shown.contains(&true);
        for run in is_shown.chunk_by_mut(|a, b| a == b).filter(|run| run.len() < MIN_FOLDED || !can_fold) {
            run.fill(true);
        }
        let rows = Vec::from_iter(rows.iter().zip(is_shown));
        html! {
            @for run in rows.chunk_by(|a, b| a.1 == b.1) {
                @let groups = html! { @for group in run.chunks(GROUP) { (self.group(group.iter().map(|it| it.0))) } };
                @if run[0].1 { (groups) } @else {
                    details.fold { summary { (counted(run.len(), "unchanged line")) } (groups) }
                }
            }
        }
    }

    fn group<'r>(&self, rows: impl ExactSizeIterator<Item = &'r Row<'r>>) -> Markup {
        html! {
            div.rows.two style={ "--rows:" (rows.len()) } {
                @for row in rows {
                    @let lines = || (0..2).filter_map(|pane| Some((pane, row.sides[pane]?)));
                    @for (pane, line) in lines() { (self.line(pane, line, row.is_changed, &row.differences[pane])) }
                    @for (pane, line) in lines() { (self.failure(pane, line)) }
                }
            }
        }
    }

    fn line(&self, pane: usize, line: Line<'_>, is_changed: bool, marked: &Range<usize>) -> Markup {
        let (place, Line { number, text }) = (Place { pane, line: line.number }, line);
        let passes = self.passes.get(&place).map(|it| Vec::from_iter(it.iter().copied()).join(", "));
        let class = (text.len() > LONG).then_some("long");
        let text = html! {
            (text[..marked.start]) @if !marked.is_empty() { mark { (text[marked.clone()]) } } (text[marked.end..])
        };
        html! {
            @match (is_changed, pane) {
                (false, _) => div id=(place) class=[class] data-n=(number) data-by=[passes] { (text) },
                (true, 0) => del id=(place) class=[class] data-n=(number) data-by=[passes] { (text) },
                (true, _) => ins id=(place) class=[class] data-n=(number) { (text) },
            }
        }
    }

    fn failure(&self, pane: usize, line: Line<'_>) -> Markup {
        let notes = self.failures.get(&Place { pane, line: line.number });
        html! { @for note in notes.into_iter().flatten() { p.note.right[pane == 1] { (note) } } }
    }
}
