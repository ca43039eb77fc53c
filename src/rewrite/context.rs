//! What a pass is told.

use std::sync::Arc;

use veriptx_ir::analysis::{Cfg, Flow, ModuleEffects, SharedObjects};
use veriptx_ir::{Function, Inst, Module, Op};
use veriptx_verify::rules::copy::is_noduplicate;

use super::Permit;
use crate::analysis::alias::Clobbers;
use crate::analysis::cache::{FunctionAnalyses, ModuleAnalyses};
use crate::analysis::calls::CallGraph;

/// What a pass may know of the module round its function.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Context<'m> {
    /// It may hold an older version of the function itself.
    pub module: &'m Module,
    #[doc(hidden)]
    pub effects: &'m ModuleEffects,
    #[doc(hidden)]
    pub shared: &'m SharedObjects,
    /// Whether anyone will read remarks, which take time to word.
    pub wants_remarks: bool,
    /// The topics of `-debug-only`.
    pub debug_only: &'m [String],
    pub(crate) is_proving: bool,
    pub(crate) permit: Permit<'m>,
    pub(crate) analyses: Option<&'m FunctionAnalyses>,
    pub(crate) module_analyses: Option<&'m ModuleAnalyses>,
}

impl<'m> Context<'m> {
    #[doc(hidden)]
    pub fn new(module: &'m Module, effects: &'m ModuleEffects, shared: &'m SharedObjects) -> Self {
        let permit = Permit { limit: usize::MAX, refused: None };
        Self {
            module,
            effects,
            shared,
            wants_remarks: false,
            debug_only: &[],
            is_proving: false,
            permit,
            analyses: None,
            module_analyses: None,
        }
    }

    /// The edges, dominators and loops of `function` as the pass got it. After a change of edges, use [`Flow::new`].
    pub fn flow(&self, function: &Function) -> Arc<Flow> {
        self.analyses.map_or_else(|| Flow::new(function).into(), |cache| cache.flow(function))
    }

    /// Calls `work` with the alias analysis of `function` as it is now.
    pub fn with_aliasing<T>(&self, function: &Function, work: impl FnOnce(Clobbers<'_>) -> T) -> T {
        Clobbers::with(self.module, self.effects, function, &Cfg::new(function), work)
    }

    pub(crate) fn calls(&self) -> Arc<CallGraph> {
        let make = || CallGraph::new(self.module, self.effects).into();
        self.module_analyses.map_or_else(make, |cache| cache.calls.get_or_init(make).clone())
    }

    pub(crate) fn forbids_copies(&self, function: &Function, inst: Inst) -> bool {
        is_noduplicate(self.module, function, inst)
    }

    /// Whether threads must not be able to run different copies of `inst`.
    pub(crate) fn is_unique(&self, function: &Function, inst: Inst) -> bool {
        matches!(function[inst].op, Op::Alloca { .. })
            || self.forbids_copies(function, inst)
            || self.effects.of(self.module, function, inst).convergent
    }

    /// Which threads meet in an irreducible cycle depends on every edge of the function.
    pub(crate) fn must_keep_edges(&self, function: &Function, flow: &Flow) -> bool {
        flow.cycles.iter().any(|(_, cycle)| cycle.entries.len() > 1)
            && function.insts().any(|inst| self.effects.of(self.module, function, inst).convergent)
    }

    pub(crate) fn is_for_size(&self, function: &Function) -> bool {
        ["optsize", "minsize"].iter().any(|flag| function.attributes.function.has(flag))
    }

    pub fn debugs(&self, topic: &str) -> bool {
        self.debug_only.iter().any(|wanted| wanted == topic)
    }

    /// The file and the line of the program that `inst` comes from, if debug info says.
    pub(crate) fn source_of(&self, function: &Function, inst: Inst) -> Option<String> {
        let location = self.module.source_location(&function[inst].metadata).filter(|it| it.line != 0)?;
        Some(format!("{}:{}", location.file, location.line))
    }

    /// Where `inst` is, for a remark: `line 31`, with the place in the program where debug info gives one.
    pub fn place_of(&self, function: &Function, inst: Inst) -> String {
        let line = function[inst].line;
        match self.source_of(function, inst) {
            Some(source) => format!("line {line} ({source})"),
            None => format!("line {line}"),
        }
    }
}
