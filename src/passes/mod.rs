//! The passes. A pass only proposes: the pipeline proves each rewrite, and keeps the old code where it cannot.

pub(crate) mod bdce;
mod builder;
mod choices;
mod correlated;
mod dce;
mod division;
pub(crate) mod dse;
mod floats;
mod global;
mod graph;
mod gvn;
mod inline;
mod loops;
mod memory;
mod merge;
mod options;
mod recursion;
mod sccp;
pub(crate) mod simplify;
mod simplifycfg;
mod sink;
mod sroa;
mod switches;
mod threading;

use veriptx_ir::{Function, Module};

pub(crate) use self::bdce::Bdce;
pub(crate) use self::correlated::CorrelatedPropagation;
pub(crate) use self::dce::{Adce, Dce};
pub(crate) use self::division::{BypassSlowDivision, DivRemPairs};
pub(crate) use self::dse::Dse;
pub(crate) use self::floats::SimplifyFloats;
pub(crate) use self::global::{DeadArgumentElimination, FunctionAttrs, GlobalDce, GlobalOpt};
pub(crate) use self::gvn::{Gvn, GvnHoist};
pub(crate) use self::inline::Inline;
pub(crate) use self::loops::{Licm, LoopReduce, LoopRotate, LoopSimplify, LoopUnroll, LoopVersioning};
pub(crate) use self::memory::{
    InferAddressSpaces, LoadStoreVectorizer, MemcpyOpt, SeparateOffsets, StoreMotion,
};
pub(crate) use self::merge::MergeFunctions;
pub use self::options::{OptionVisitor, PassOption};
pub(crate) use self::recursion::TailCallElimination;
pub(crate) use self::sccp::Sccp;
pub(crate) use self::simplify::Simplify;
pub(crate) use self::simplifycfg::SimplifyCfg;
pub(crate) use self::sink::Sink;
pub(crate) use self::sroa::Sroa;
pub(crate) use self::switches::SwitchToSelect;
pub(crate) use self::threading::JumpThreading;
pub use crate::rewrite::Context;
use crate::rewrite::{ModuleRewrite, Proposal};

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
        Box::new(SwitchToSelect),
        Box::new(Gvn::early()),
        Box::new(Gvn::default()),
        Box::new(GvnHoist),
        Box::new(TailCallElimination),
        Box::new(CorrelatedPropagation { is_early: true }),
        Box::new(CorrelatedPropagation::default()),
        Box::new(Sccp),
        Box::new(JumpThreading::default()),
        Box::new(SimplifyFloats),
        Box::new(DivRemPairs),
        Box::new(BypassSlowDivision),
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
        Box::new(StoreMotion),
        Box::new(LoadStoreVectorizer),
        Box::new(GlobalOpt),
        Box::new(FunctionAttrs),
        Box::new(DeadArgumentElimination),
        Box::new(MergeFunctions),
        Box::new(GlobalDce),
    ]
}
