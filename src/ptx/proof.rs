//! Reads PTX back and proves it, and writes a function plainly where its tuned form is not proved.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use veriptx_ir::{Attribute, Function, Module, Symbol, wellformed};
use veriptx_search::{Judgement, PtxComparer, Solver};
use veriptx_syntax::routines;
use veriptx_verify::Verdict;
use veriptx_verify::rules::lower::Atomics;

pub use super::module::Certified;
use super::module::{self, Certificates};
use super::{Error, Options};
use crate::parallel::map_largest_first;
use crate::pipeline::Event;
use crate::report::PTX;

pub(super) type Listener<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// For each function that the module defines, in order.
pub type Verdicts = Vec<(String, Judgement)>;

/// [`emit`](super::emit), with a certificate for each function.
pub fn emit_certified(module: &Module, options: &Options) -> Result<Certified, Error> {
    module::emit(module, options, &FxHashSet::default())
}

/// The certificates for `text`, if that is just what the emitter writes for `module`.
pub(crate) fn certificates_for(module: &Module, text: &str, options: &Options) -> Certificates {
    let may_be_ours = text.starts_with(module::BANNER) && wellformed::check_module(module).is_ok();
    let own = may_be_ours.then(|| emit_certified(module, options).ok()).flatten();
    own.filter(|it| it.output.text == text).map(|it| it.certificates).unwrap_or_default()
}

/// [`prove`](super::prove), with certificates that may be for some other text, or wrong.
pub fn prove_certified(module: &Module, ptx: &Certified, options: &Options, solver: &Solver) -> Verdicts {
    prove_telling(module, ptx, options, solver, &|_| {})
}

pub(super) fn prove_telling(
    module: &Module,
    ptx: &Certified,
    options: &Options,
    solver: &Solver,
    tell: Listener<'_>,
) -> Verdicts {
    let atomics = if options.cuda_atomics { Atomics::Cuda } else { Atomics::AsWritten };
    let retargeted = retargeted(module, options);
    let comparer = PtxComparer::new(&retargeted, &ptx.output.text, atomics, solver);
    let judge = |Function { name, .. }: &Function| match &comparer {
        Ok(comparer) => comparer.judge(name, ptx.certificates.get(name)),
        Err(error) => Judgement::unknown(format!("the PTX cannot be read back: {error}")),
    };
    let judge_aloud = |function: &Function| {
        tell(Event::Started { pass: PTX, function: &function.name });
        let judgement = judge(function);
        tell(Event::Finished { pass: PTX, function: &function.name });
        (function.name.to_string(), judgement)
    };
    map_largest_first(module.definitions(), |it| it.size(), judge_aloud)
}

/// The proof learns from the IR that the GPU has no system scope, so the IR must name the GPU that the user chose.
fn retargeted<'m>(module: &'m Module, options: &Options) -> Cow<'m, Module> {
    let mut module = Cow::Borrowed(module);
    if options.arch.number() < routines::SYSTEM_SCOPE_ARCH {
        for function in module.to_mut().functions.values_mut() {
            let gpu = Attribute::Text("target-cpu".into(), options.arch.to_string().into());
            function.attributes.function = function.attributes.function.with(gpu);
        }
    }
    module
}

/// Why the PTX of a module with no function is not proved. In any other, each function's verdict covers the variables.
pub(super) fn fault_in_data(module: &Module, text: &str, solver: &Solver) -> Option<String> {
    module.definitions().next().is_none().then_some(())?;
    match PtxComparer::new(module, text, Atomics::AsWritten, solver) {
        Ok(comparer) => comparer.lowering.export_fault().map(String::from),
        Err(error) => Some(format!("the PTX cannot be read back: {error}")),
    }
}

/// Replaces `tuned` with PTX in which the functions that only a plain lowering gets proved have that.
pub(super) fn fall_back(
    module: &Module,
    tuned: &mut (Certified, Verdicts),
    options: &Options,
    solver: &Solver,
    tell: Listener<'_>,
) {
    let names = |verdicts: &Verdicts, verdict| -> FxHashSet<Symbol> {
        let all = module.definitions().zip(verdicts);
        all.filter(|it| it.1.1.verdict == verdict).map(|it| it.0.name.clone()).collect()
    };
    let mut plain = names(&tuned.1, Verdict::Unknown);
    while !plain.is_empty() {
        let Ok(mut ptx) = module::emit(module, options, &plain) else { return };
        let mut verdicts = prove_telling(module, &ptx, options, solver, tell);
        let helped = &plain & &names(&verdicts, Verdict::Proved);
        if helped == plain {
            for ((name, new), (_, old)) in verdicts.iter_mut().zip(&tuned.1) {
                new.time += old.time;
                let reason = old.reason.as_deref().filter(|_| plain.contains(name.as_str()));
                ptx.output.warnings.extend(reason.map(|reason| {
                    format!("`@{name}` has plain PTX, which may be slower, since the tuned PTX is not proved: {reason}")
                }));
            }
            *tuned = (ptx, verdicts);
            return;
        }
        plain = helped;
    }
}
