//! The passes. A pass only proposes: the pipeline proves each rewrite, and keeps the old code where it cannot.

pub(crate) mod bdce;
mod builder;
mod correlated;
mod dce;
pub(crate) mod dse;
mod global;
mod graph;
mod gvn;
mod inline;
mod loops;
mod memory;
mod options;
mod sccp;
pub(crate) mod simplify;
mod simplifycfg;
mod sink;
mod sroa;
mod threading;

use std::sync::Arc;

use veriptx_ir::analysis::{Flow, ModuleEffects, SharedObjects};
use veriptx_ir::{Function, Inst, Module, Op};

pub(crate) use self::bdce::Bdce;
pub(crate) use self::correlated::CorrelatedPropagation;
pub(crate) use self::dce::{Adce, Dce};
pub(crate) use self::dse::Dse;
pub(crate) use self::global::{DeadArgumentElimination, FunctionAttrs, GlobalDce, GlobalOpt};
pub(crate) use self::gvn::Gvn;
pub(crate) use self::inline::Inline;
pub(crate) use self::loops::{Licm, LoopReduce, LoopRotate, LoopSimplify, LoopUnroll, LoopVersioning};
pub(crate) use self::memory::{InferAddressSpaces, LoadStoreVectorizer, MemcpyOpt, SeparateOffsets};
pub use self::options::{OptionVisitor, PassOption};
pub(crate) use self::sccp::Sccp;
pub(crate) use self::simplify::Simplify;
pub(crate) use self::simplifycfg::SimplifyCfg;
pub(crate) use self::sink::Sink;
pub(crate) use self::sroa::Sroa;
pub(crate) use self::threading::JumpThreading;
use crate::analysis::cache::{FunctionAnalyses, ModuleAnalyses};
use crate::analysis::calls::CallGraph;
use crate::report;
use crate::rewrite::{ModuleRewrite, Permit, Proposal};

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

    /// That of `function` as the pass got it.
    pub(crate) fn flow(&self, function: &Function) -> Arc<Flow> {
        self.analyses.map_or_else(|| Flow::new(function).into(), |cache| cache.flow(function))
    }

    pub(crate) fn calls(&self) -> Arc<CallGraph> {
        let make = || CallGraph::new(self.module, self.effects).into();
        self.module_analyses.map_or_else(make, |cache| cache.calls.get_or_init(make).clone())
    }

    pub(crate) fn forbids_copies(&self, function: &Function, inst: Inst) -> bool {
        function[inst].op.as_call().is_some_and(|call| {
            let callee = call.callee.name().and_then(|name| self.module.functions.get(name));
            call.attributes.function.has("noduplicate")
                || callee.is_some_and(|it| it.attributes.function.has("noduplicate"))
        })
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

    /// Where `inst` is, for a remark: `line 31`, with the place in the program where debug info gives one.
    pub fn place_of(&self, function: &Function, inst: Inst) -> String {
        let line = function[inst].line;
        match report::source_of(self.module, &function[inst]) {
            Some(source) => format!("line {line} ({source})"),
            None => format!("line {line}"),
        }
    }
}

/// An optimization. It is not trusted: what it proposes is proved or dropped. `examples/own_pass.rs` has one.
pub trait Pass: Sync {
    /// The name in `--passes=` and in reports.
    fn name(&self) -> &'static str;

    /// Proposes rewrites of `function`, and may add constants and detached instructions to its arenas for the edits to
    /// refer to. Or else changes it in place, as far as [`Proposal::may`] allows.
    fn propose(&self, _context: Context<'_>, _function: &mut Function) -> Proposal {
        Proposal::default()
    }

    /// Proposes changes to the module, after its functions have had theirs.
    #[doc(hidden)]
    fn propose_for_module(&self, _module: &Module) -> Vec<ModuleRewrite> {
        Vec::new()
    }

    /// False for a pass that has only `propose_for_module`.
    #[doc(hidden)]
    fn works_on_functions(&self) -> bool {
        true
    }

    /// Whether every block keeps its edges, so that dominators and loops need not be found again.
    fn keeps_control_flow(&self) -> bool {
        true
    }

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

    /// Shows `visit` each of its options, which may be read and set.
    fn options(&mut self, _visit: OptionVisitor<'_>) {}

    /// What `-debug-only` may name, to get [`Proposal::debug`].
    fn debug_topics(&self) -> &'static [&'static str] {
        &[]
    }
}

/// Every built-in pass, with its default options.
pub fn all() -> Vec<Box<dyn Pass>> {
    vec![
        Box::new(Dse::default()),
        Box::new(Bdce::default()),
        Box::new(Simplify::default()),
        Box::new(Inline::always()),
        Box::new(Inline::default()),
        Box::new(Sroa),
        Box::new(SimplifyCfg::default()),
        Box::new(Gvn::early()),
        Box::new(Gvn::default()),
        Box::new(CorrelatedPropagation),
        Box::new(Sccp),
        Box::new(JumpThreading::default()),
        Box::new(Sink),
        Box::new(Dce),
        Box::new(Adce),
        Box::new(LoopSimplify),
        Box::new(LoopRotate::default()),
        Box::new(Licm),
        Box::new(LoopReduce),
        Box::new(LoopVersioning::default()),
        Box::new(LoopUnroll::default()),
        Box::new(InferAddressSpaces),
        Box::new(SeparateOffsets),
        Box::new(MemcpyOpt),
        Box::new(LoadStoreVectorizer),
        Box::new(GlobalOpt),
        Box::new(FunctionAttrs),
        Box::new(DeadArgumentElimination),
        Box::new(GlobalDce),
    ]
}
