//! The passes. A pass only proposes: the pipeline proves each rewrite, and keeps the old code where it cannot.

mod bdce;
mod dse;

use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::{Function, Module};

pub use self::bdce::Bdce;
pub use self::dse::Dse;
use crate::rewrite::Proposal;

/// What a pass may know of the module round its function.
#[derive(Clone, Copy)]
pub struct Context<'m> {
    /// It may hold an older version of the function itself.
    pub module: &'m Module,
    pub effects: &'m ModuleEffects,
    pub shared: &'m SharedObjects,
}

pub trait Pass: Sync {
    /// The name in `--passes=` and in reports.
    fn name(&self) -> &'static str;

    /// Proposes rewrites of `function`. The pass may add constants and detached instructions to its arenas,
    /// for the edits to refer to, and changes nothing else.
    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal;

    /// How often the pass may run in a row, while its rewrites uncover more.
    fn rounds(&self) -> usize {
        1
    }
}

/// Every built-in pass, with its default options.
pub fn all() -> Vec<Box<dyn Pass>> {
    vec![Box::new(Dse::default()), Box::new(Bdce::default())]
}
