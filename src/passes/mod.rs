//! The passes. A pass only proposes: the pipeline proves each rewrite, and keeps the old code where it cannot.

mod bdce;
mod builder;
mod dse;
mod options;
pub mod simplify;

use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::{Function, Inst, Module};

pub use self::bdce::Bdce;
pub use self::dse::Dse;
pub use self::options::{OptionVisitor, PassOption};
pub use self::simplify::Simplify;
use crate::report;
use crate::rewrite::Proposal;

/// What a pass may know of the module round its function.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Context<'m> {
    /// It may hold an older version of the function itself.
    pub module: &'m Module,
    pub effects: &'m ModuleEffects,
    pub shared: &'m SharedObjects,
    /// Whether anyone will read remarks, which take time to word.
    pub wants_remarks: bool,
    /// The topics of `-debug-only`.
    pub debug_only: &'m [String],
}

impl<'m> Context<'m> {
    pub fn new(module: &'m Module, effects: &'m ModuleEffects, shared: &'m SharedObjects) -> Self {
        Self { module, effects, shared, wants_remarks: false, debug_only: &[] }
    }

    pub fn debugs(&self, topic: &str) -> bool {
        self.debug_only.iter().any(|wanted| wanted == topic)
    }

    /// Where `inst` is, for a remark: `line 31`, with the place in the program where debug info gives one.
    pub fn place_of(&self, function: &Function, inst: Inst) -> String {
        let line = function[inst].line;
        match report::source_of(self.module, &function[inst]) {
            Some(source) => format!("line {line} ({source})"),
            None => format!("line {line}"),
        }
    }
}

pub trait Pass: Sync {
    /// The name in `--passes=` and in reports.
    fn name(&self) -> &'static str;

    /// Proposes rewrites of `function`. The pass may add constants and detached instructions to its arenas,
    /// for the edits to refer to, and changes nothing else.
    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal;

    /// The names of its rules, for a fuzzer to see that each fires.
    fn rules(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// How often the pass may run in a row, while its rewrites uncover more.
    fn rounds(&self) -> usize {
        1
    }

    /// False once an option has switched the pass off.
    fn is_enabled(&self) -> bool {
        true
    }

    fn options(&mut self, _visit: OptionVisitor<'_>) {}

    /// What `-debug-only` may name, to get [`Proposal::debug`].
    fn debug_topics(&self) -> &'static [&'static str] {
        &[]
    }
}

/// Every built-in pass, with its default options.
pub fn all() -> Vec<Box<dyn Pass>> {
    vec![Box::new(Dse::default()), Box::new(Bdce::default()), Box::new(Simplify::default())]
}
