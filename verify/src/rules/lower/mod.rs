//! The `lower` rule: PTX refines the IR that it was compiled from.
//!
//! PTX has flat addresses and no provenance, so it cannot be held to the memory model that proves passes. But a back end
//! leaves accesses as they are, and so no model of memory is needed: both functions are run symbolically into lists of
//! steps (`trace`), and each step of the PTX is matched with one of the IR (`matching`). What stands for what is claimed by
//! the tactic, and then proved (`prover`).

mod alignment;
mod atomics;
mod counted;
mod data;
mod frame;
mod knowledge;
mod lifetimes;
mod matching;
mod origins;
mod polynomials;
mod prover;
mod trace;
mod unset;
mod unwritten;

use std::borrow::Cow;

use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Function, Module, Symbol};
use veriptx_syntax::text::ParseError;
use veriptx_syntax::{ptx, routines};

pub use self::alignment::Alignments;
pub use self::data::Lane;
use self::frame::Frame;
pub use self::lifetimes::Lifetimes;
pub use self::matching::{Accepts, Bond, Claims, Equality, Partner, Piece};
use self::origins::{Origins, Subject};
pub use self::prover::Equation;
use self::trace::Signs;
pub use self::trace::{Access, Action, Carried, Definition, Trace, Traced, World};
pub use self::unset::arrays_read_unwritten;
use crate::certificate::lowering::Certificate;
use crate::model::unmodelled_values;
use crate::rules::interface;
use crate::rules::interface::dependencies::Dependencies;
use crate::rules::interface::ptx::headers;
pub use crate::rules::interface::ptx::symbols::Symbols;
use crate::solver::{Digest, Doubt, Proof, Z3};
pub use crate::symbolic::Point;
use crate::term::Terms;
use crate::verdict::Outcome;
use crate::{Failure, Theorem, Verdict};

/// Makes the choices that a proof of PTX needs. It is not trusted.
pub trait Tactic {
    fn claims<'a>(&self, world: World<'a>, traces: &'a [&'a Trace; 2]) -> Box<dyn Claims + 'a>;

    fn equate<'g>(&self, equation: &Equation<'g>) -> Result<Proof<'g>, Doubt>;

    /// Whether the target has the entries of a cycle in the opposite order to the source.
    fn reverses_entries(&self) -> bool;
}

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

/// Proves the functions of a PTX file against those of a module. Threads may share it.
///
/// A call is matched by the name of its callee, so a verdict on a caller holds once its callees are proved too.
pub struct Lowering<'m> {
    /// With routines in place of what PTX lacks.
    original: Cow<'m, Module>,
    z3: &'m Z3,
    /// With its assembly and its orderings expanded.
    source: Module,
    target: Module,
    symbols: Symbols,
    export_fault: Option<String>,
    atomics: Atomics,
    /// Those of `original`, `source` and `target`.
    dependencies: [Dependencies; 3],
}

/// `module` with each `seq_cst` as the fence and the weaker access that PTX has for it.
pub fn with_weaker_orderings(mut module: Module) -> Module {
    module.functions.values_mut().for_each(atomics::expand_orderings);
    module
}

impl<'m> Lowering<'m> {
    pub fn new(original: &'m Module, text: &'m str, atomics: Atomics, z3: &'m Z3) -> Result<Self, PtxError> {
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
        let ((source, original), target, dependencies) = (source?, target?, Default::default());
        let symbols = Symbols::new(&source, &target);
        let export_fault = interface::ptx::compare([&source, &target], text, &symbols).err();
        Ok(Self { export_fault, original, z3, source, target, symbols, atomics, dependencies })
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

    /// The module with routines in place of what PTX lacks.
    pub fn original(&self) -> &Module {
        &self.original
    }

    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Proves that the PTX of the module's function `name` refines it.
    pub fn prove(&self, name: &str, certificate: &Certificate, tactic: &dyn Tactic) -> Outcome<Theorem> {
        let name = &Symbol::from(name);
        let sources = self.original.functions.get(name).zip(self.source.functions.get(name));
        let (original, source) = sources
            .filter(|it| it.1.has_body())
            .ok_or_else(|| Failure::unknown("the IR has no body for it"))?;
        let target = self.partner(name).ok_or_else(|| Failure::unknown("the PTX has no such function"))?;
        let fault = self.symbols.fault(name).or(self.export_fault.as_ref());
        fault.map_or(Ok(()), |fault| Err(Failure::unknown(fault)))?;
        let in_target = target.attributes.function.text(ptx::marks::UNMODELLED);
        if let Some(construct) = unmodelled_values(&self.source, source).or(in_target) {
            return Err(Failure::unknown(format!("there is no model of {construct}")));
        }
        if let Some(fault) = unset::fault(&self.target.layout, source, target) {
            return Err(Failure::unknown(fault));
        }

        let key = || {
            // The source is run with the addresses that the PTX gives its variables.
            let facts = |name: &Symbol| {
                let new = self.symbols.in_target(name);
                let placed =
                    self.target.globals.get(&new).map(|it| (it.space, it.placement.align, it.ty.to_string()));
                format!("{new} {placed:?} {:?}", self.symbols.fault(name))
            };
            let [first, second, third] = &self.dependencies;
            Digest::of(&[
                &format_args!("ptx {:?}", self.atomics),
                &first.digest(&self.original, &[original], facts),
                &second.digest(&self.source, &[source], facts),
                &third.digest(&self.target, &[target], |_| String::new()),
            ])
        };
        let prove = || self.check([original, source, target], certificate, tactic).map(|()| Verdict::Proved);
        self.z3.reusing(key, prove).map(|_| Theorem(()))
    }

    fn check(
        &self,
        [original, source, target]: [&Function; 3],
        certificate: &Certificate,
        tactic: &dyn Tactic,
    ) -> Outcome {
        let (modules, functions) = ([&self.source, &self.target], [source, target]);
        let terms = Terms::new(true);
        let frame = Frame::new(&terms, modules, functions, certificate)?;
        let origins =
            Origins::new(&Subject { module: &self.source, function: source, original, frame: &frame });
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
            reverses_entries: tactic.reverses_entries(),
        };
        let old = world.trace_source(&origins)?;
        matching::prove(world, [&old, &world.trace_target(&old)?], tactic)
    }
}
