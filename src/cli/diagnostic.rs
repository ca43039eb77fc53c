//! Errors and warnings, as they appear on standard error.

use std::io::{IsTerminal, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::terminal;

/// How much of a long line is shown on each side of the fault.
const CONTEXT_BYTES: usize = 100;

pub struct Diagnostic {
    level: Level<'static>,
    message: String,
    place: Option<Box<Place>>,
    note: Option<String>,
}

struct Place {
    path: String,
    line: usize,
    column: usize,
    /// The line, or a window on it.
    excerpt: String,
    span: Range<usize>,
}

impl Diagnostic {
    pub fn error(message: impl ToString) -> Self {
        Self { level: Level::ERROR, message: message.to_string(), place: None, note: None }
    }

    pub fn warning(message: impl ToString) -> Self {
        Self { level: Level::WARNING, ..Self::error(message) }
    }

    pub fn note(message: impl ToString) -> Self {
        Self { level: Level::NOTE, ..Self::error(message) }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn with_note(self, note: String) -> Self {
        Self { note: Some(note), ..self }
    }

    /// Points at the bytes `span` of `text`.
    pub fn at(self, path: &str, text: &str, span: Range<usize>) -> Self {
        let boundary =
            |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let from = boundary(start.saturating_sub(CONTEXT_BYTES)).max(line_start);
        let to = boundary(start + CONTEXT_BYTES).min(line_end);
        let end = boundary(span.end).clamp(start, to);
        let [before, within, after] =
            [from..start, start..end, end..to].map(|part| terminal::line(&text[part]));
        let place = Place {
            path: terminal::line(path).into(),
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            span: before.len()..before.len() + within.len(),
            excerpt: [before, within, after].concat(),
        };
        Self { place: Some(Box::new(place)), ..self }
    }

    /// Points at a whole line of `text`, if there is one to point at.
    pub fn at_line(self, path: &str, text: &str, line: Option<u32>) -> Self {
        let Some(index) = line.and_then(|line| line.checked_sub(1)) else { return self };
        let start: usize = text.split_inclusive('\n').take(index as usize).map(str::len).sum();
        let indent = text[start..].len() - text[start..].trim_start_matches([' ', '\t']).len();
        self.at(path, text, start + indent..text.len())
    }

    pub fn print(&self) {
        let mut group = Group::with_title(self.level.clone().primary_title(terminal::lines(&self.message)));
        if let Some(place) = &self.place {
            let snippet = Snippet::source(&place.excerpt).line_start(place.line);
            let snippet = snippet.annotation(AnnotationKind::Primary.span(place.span.clone()));
            // The renderer counts columns from the start of the excerpt, which is wrong for a window.
            group = match place.excerpt[..place.span.start].chars().count() + 1 == place.column {
                true => group.element(snippet.path(&place.path)),
                false => group
                    .element(Origin::path(&place.path).line(place.line).char_column(place.column))
                    .element(snippet),
            };
        }
        group = group.elements(self.note.iter().map(|note| Level::NOTE.message(terminal::lines(note))));
        let renderer = if has_colour() { Renderer::styled() } else { Renderer::plain() };
        write_line(&renderer.render(&[group]));
    }
}

/// Writes text, and then the end of a line, to standard error.
pub fn tell(text: &str) {
    write_line(&terminal::lines(text));
}

pub fn has_colour() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
}

fn recording() -> MutexGuard<'static, Option<String>> {
    static RECORDING: Mutex<Option<String>> = Mutex::new(None);
    RECORDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, and gives a copy of what it wrote to standard error, for [`repeat`].
pub fn record<T>(work: impl FnOnce() -> T) -> (T, String) {
    *recording() = Some(String::new());
    (work(), recording().take().unwrap_or_default())
}

/// If standard error is closed, there is nobody left to tell.
pub fn repeat(recorded: &str) {
    let _ = std::io::stderr().write_all(recorded.as_bytes());
}

fn write_line(line: &str) {
    let line = format!("{line}\n");
    recording().iter_mut().for_each(|recorded| recorded.push_str(&line));
    repeat(&line);
}
