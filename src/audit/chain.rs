//! Pairs each dump with the one before it, so that no change between the input and the output goes unjudged.

use std::sync::Arc;

use veriptx_ir::Module;

use super::Error;
use super::log::{Dump, Moment, OUTPUT};
use super::snapshot::Snapshot;
use crate::report::Tool;

/// The steps that have no pass of their own: how a program read its input, and all from the last IR to the PTX.
const INPUT: &str = "input";
pub(super) const PTX: &str = "ptx";
const UNSEEN: &str = "(not printed)";

/// What a compilation shows.
pub(super) enum Event {
    Saved(Dump),
    Live(Dump),
    /// `opt` has ended, and the last dump is what it wrote.
    Written,
    Ptx(String),
    /// A program failed after its first pass, or its last result is lost.
    Failure(Tool, String),
}

pub(super) enum Versions {
    Ir([Arc<Snapshot>; 2]),
    /// The first was given to the program that printed the second.
    Read([Arc<Snapshot>; 2]),
    /// What `opt` read, and what it wrote.
    Ends([Arc<Snapshot>; 2]),
    Ptx(Arc<Snapshot>, String),
    /// Why one of the two is not known.
    Missing(String),
}

/// A step that may have changed the module.
pub(super) struct Link {
    pub tool: Tool,
    pub pass: String,
    pub unseen: Vec<String>,
    pub line: Option<u32>,
    pub versions: Versions,
}

pub(super) struct Chain<I> {
    events: I,
    first: Option<Arc<Snapshot>>,
    last: Option<Arc<Snapshot>>,
    /// That of `last`, unless that is the input.
    tool: Option<Tool>,
}

impl<I> Chain<I> {
    pub fn new(input: Option<Module>, events: I) -> Self {
        let last = input.map(|it| Arc::new(Snapshot::new(it.to_string(), None)));
        Self { events, first: last.clone(), last, tool: None }
    }

    fn link(&mut self, event: Event) -> Option<Link> {
        let of_no_pass = |tool, pass: &str, versions| Link {
            tool,
            pass: pass.into(),
            unseen: Vec::new(),
            line: None,
            versions,
        };
        let (line, Dump { tool, moment, pass, mut unseen, text, .. }) = match event {
            Event::Saved(dump) => (Some(dump.line), dump),
            Event::Live(dump) => (None, dump),
            Event::Written => {
                return Some(of_no_pass(
                    Tool::Opt,
                    OUTPUT,
                    Versions::Ends([self.first.take()?, self.last.clone()?]),
                ));
            }
            Event::Ptx(text) => {
                return Some(of_no_pass(Tool::Llc, PTX, Versions::Ptx(self.last.take()?, text)));
            }
            Event::Failure(tool, why) => return Some(of_no_pass(tool, OUTPUT, Versions::Missing(why))),
        };
        let earlier = self.tool.replace(tool);
        if earlier.is_some() && self.last.as_ref().is_some_and(|last| last.text == text) {
            self.first = self.first.take().or(self.last.clone());
            return None;
        }
        let after = Arc::new(Snapshot::new(text, line));
        let before = self.last.replace(after.clone());
        self.first.get_or_insert_with(|| after.clone());
        let is_first = earlier != Some(tool);
        let pass = match moment {
            // The log goes on with another compilation.
            Moment::Start if earlier.is_some() => return None,
            Moment::Start | Moment::Before if is_first => INPUT.into(),
            Moment::After if pass != OUTPUT => pass,
            Moment::After => unseen.pop().unwrap_or(pass),
            _ => unseen.pop().unwrap_or(UNSEEN.into()),
        };
        let versions = match before {
            None if pass == INPUT || pass == OUTPUT => return None,
            None => Versions::Missing(
                "the log does not show the module before it: give that too, as in `KERNEL --log LOG`".into(),
            ),
            Some(before) if is_first => Versions::Read([before, after]),
            Some(before) => Versions::Ir([before, after]),
        };
        Some(Link { tool, pass, unseen, line, versions })
    }
}

impl<I: Iterator<Item = Result<Event, Error>>> Iterator for Chain<I> {
    type Item = Result<Link, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let link @ Some(_) = self.events.next()?.map(|event| self.link(event)).transpose() {
                return link;
            }
        }
    }
}
