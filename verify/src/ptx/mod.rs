//! Proves that PTX refines the IR that it was compiled from.
//!
//! PTX has flat addresses and no provenance, so it cannot be held to the memory model that proves passes. But a back end
//! leaves accesses as they are, and so no model of memory is needed: both functions are run symbolically into lists of
//! steps (`trace`), and each step of the PTX is matched with one of the IR (`matching`). What stands for what is claimed by
//! the back end (`certificate`) or guessed (`search`), and then proved (`prover`).

mod alignment;
mod atomics;
mod cases;
pub mod certificate;
mod data;
mod exports;
mod frame;
mod headers;
mod matching;
mod origins;
mod prover;
mod replay;
mod search;
mod symbols;
mod trace;
mod wiring;

use std::borrow::Cow;
use std::sync::OnceLock;

use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Function, Module, Symbol};
use veriptx_syntax::text::ParseError;
use veriptx_syntax::{ptx, routines};

pub use self::alignment::Alignments;
use self::certificate::{Certificate, Stated};
use self::frame::Frame;
use self::origins::{Origins, Subject};
use self::search::Search;
use self::symbols::Symbols;
use self::trace::{Signs, World};
use crate::execute::Outcome;
use crate::solver::Digest;
use crate::term::Terms;
use crate::{Counterexample, Failure, Judgement, Solver, check};

/// What an `atomicrmw` or a `cmpxchg` that is `seq_cst` with no scope means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Atomics {
    #[default]
    AsWritten,
    /// Relaxed, at device scope. Clang writes CUDA's `atomicAdd` and its kin that way.
    Cuda,
}

#[derive(Debug, thiserror::Error)]
pub enum PtxError {
    #[error(transparent)]
    Source(#[from] Malformed),
    #[error(transparent)]
    Target(#[from] ParseError),
}

/// Judges the functions of a PTX file against those of a module. Threads may share it.
///
/// A call is matched by the name of its callee, so a verdict on a caller holds once its callees are proved too.
pub struct PtxComparer<'m> {
    /// With routines in place of what PTX lacks.
    original: Cow<'m, Module>,
    text: &'m str,
    solver: &'m Solver,
    /// With its assembly and its orderings expanded.
    source: Module,
    target: Module,
    symbols: Symbols,
    export_fault: Option<String>,
    /// The two modules as a replay needs them.
    runnable: OnceLock<Option<[Module; 2]>>,
    atomics: Atomics,
    digest: OnceLock<Digest>,
}

fn with_weaker_orderings(mut module: Module) -> Module {
    module.functions.values_mut().for_each(atomics::expand_orderings);
    module
}

impl<'m> PtxComparer<'m> {
    pub fn new(
        original: &'m Module,
        text: &'m str,
        atomics: Atomics,
        solver: &'m Solver,
    ) -> Result<Self, PtxError> {
        let arch = ptx::target(text).and_then(headers::arch_number).unwrap_or(u32::MAX);
        // PTX also runs on later GPUs than its target, so only the IR can say that the GPU is an old one.
        let is_for_old_gpu = |it: &Function| {
            let stated = it.attributes.function.text("target-cpu").and_then(headers::arch_number);
            stated.is_some_and(|it| it.max(arch) < routines::SYSTEM_SCOPE_ARCH)
        };
        let has_system_scope = !original.definitions().all(is_for_old_gpu);
        let expand = |()| {
            let cuda_atomics = atomics == Atomics::Cuda;
            let original =
                routines::expand(original, routines::Target { arch, cuda_atomics, has_system_scope });
            (with_weaker_orderings(ptx::expand_for_proof(&original)), original)
        };
        let (source, target) =
            rayon::join(|| wellformed::check_module(original).map(expand), || ptx::parse_for_proof(text));
        let ((source, original), target, (runnable, digest)) = (source?, target?, Default::default());
        let symbols = Symbols::new(&source, &target);
        let export_fault = exports::compare([&source, &target], text, &symbols).err();
        Ok(Self { export_fault, original, text, solver, source, target, symbols, runnable, atomics, digest })
    }

    fn partner(&self, name: &Symbol) -> Option<&Function> {
        self.target.functions.get(&self.symbols.in_target(name)).filter(|it| it.has_body())
    }

    /// Whether the PTX defines the module's function `name`.
    pub fn defines(&self, name: &str) -> bool {
        self.partner(&name.into()).is_some()
    }

    /// How the PTX differs from the module in what the host and other modules see. No function is proved if it does.
    pub fn export_fault(&self) -> Option<&str> {
        self.export_fault.as_deref()
    }

    /// The functions that the PTX defines and the module does not.
    pub fn only_in_ptx(&self) -> Vec<String> {
        let known: rustc_hash::FxHashSet<_> =
            self.source.definitions().map(|it| self.symbols.in_target(&it.name)).collect();
        self.target
            .definitions()
            .filter(|it| !known.contains(&it.name))
            .map(|it| it.name.to_string())
            .collect()
    }

    /// Whether the PTX of the module's function `name` refines it.
    pub fn judge(&self, name: &str) -> Judgement {
        self.judge_with(name, &Certificate::default())
    }

    /// The same, with what the back end says of that PTX. Only what the certificate does not settle is searched for.
    pub fn judge_with(&self, name: &str, certificate: &Certificate) -> Judgement {
        let obligation = || {
            let texts =
                self.digest.get_or_init(|| Digest::of(&[&Digest::of_module(&self.original), &self.text]));
            Digest::of(&[&"ptx", texts, &name, &format_args!("{:?}", self.atomics)])
        };
        let clock = self.solver.start_clock_for(self.source.functions.get(name).map_or(0, Function::size), 0);
        Judgement::reach(self.solver, obligation, || {
            self.prove(&name.into(), certificate).map_err(|failure| {
                Box::new(match self.counterexample(name) {
                    Some(found) => Judgement::refuted(found),
                    None if clock.is_out() => Judgement::unknown(failure.timed_out().reason),
                    None => Judgement::unknown(failure.reason),
                })
            })
        })
    }

    fn counterexample(&self, name: &str) -> Option<Counterexample> {
        let runnable = self.runnable.get_or_init(|| {
            Some([with_weaker_orderings(ptx::expand(&self.original)), ptx::parse(self.text).ok()?])
        });
        replay::search(runnable.as_ref()?, &self.symbols, name)
    }

    fn prove(&self, name: &Symbol, certificate: &Certificate) -> Outcome {
        let sources = self.original.functions.get(name).zip(self.source.functions.get(name));
        let (original, source) = sources
            .filter(|it| it.1.has_body())
            .ok_or_else(|| Failure::unknown("the IR has no body for it"))?;
        let target = self.partner(name).ok_or_else(|| Failure::unknown("the PTX has no such function"))?;
        let fault = self.symbols.fault(name).or(self.export_fault.as_ref());
        fault.map_or(Ok(()), |fault| Err(Failure::unknown(fault)))?;
        let in_target = target.attributes.function.text(ptx::marks::UNMODELLED);
        if let Some(construct) = check::unmodelled_values(&self.source, source).or(in_target) {
            return Err(Failure::unknown(format!("there is no model of {construct}")));
        }

        let (modules, functions) = ([&self.source, &self.target], [source, target]);
        let terms = Terms::new(true);
        let frame = Frame::new(&terms, modules, functions)?;
        let origins =
            Origins::new(&Subject { module: &self.source, function: source, original, homes: &frame.homes });
        let alignments = Alignments::new(&self.source.layout, original);
        let world = World {
            terms: &terms,
            modules,
            functions,
            original,
            certificate,
            symbols: &self.symbols,
            frame: &frame,
            alignments: &alignments,
            target_has: Signs::of(target),
        };
        let old = world.trace_source(&origins)?;
        let traces = [&old, &world.trace_target(&old)?];
        let (stated, search) = (|| Stated::new(world, traces), || Search::new(world, &traces));
        if certificate.labels.is_empty() {
            return matching::prove(world, traces, search(), self.solver);
        }
        matching::prove(world, traces, stated(), self.solver)
            .or_else(|_| matching::prove(world, traces, (stated(), search()), self.solver))
    }
}
