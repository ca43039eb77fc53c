//! The PTX emitter.
//!
//! PTX has as many registers as one likes, and ptxas allocates and schedules them, so what is left is to
//! select instructions, replace phis and follow the calling convention. Selection is local, and each block
//! of the IR stays one labelled block, so that the output can be matched against its input.
//!
//! Each layer uses only those below it:
//!
//! | layer | job |
//! |---|---|
//! | `proof` | has the file proved, with the certificate that the layers below write as they work |
//! | `module` | the file: symbols, variables, declarations |
//! | `select` | one function: looks at the IR, folds patterns, and picks operations |
//! | `lower` | one operation on registers, at any width or alignment, as PTX instructions |
//! | `code` | registers and instructions |

mod abi;
mod arch;
mod code;
mod error;
mod lower;
mod module;
mod needs;
pub(crate) mod proof;
mod select;
mod symbols;

use veriptx_ir::Module;
use veriptx_search::{Judgement, Solver};
use veriptx_verify::{Validated, Verdict};

pub use self::arch::{Arch, UnknownArch, UnknownVersion, Version};
pub use self::error::Error;
use self::module::Certified;
use self::proof::{emit_certified, prove_certified};
use crate::pipeline::Event;
use crate::report::{PTX, PassTime, Report, Start};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub arch: Arch,
    /// The newest `.version` to write. A module that needs a newer one is an error.
    pub max_version: Option<Version>,
    /// Read an `atomicrmw` or a `cmpxchg` that is `seq_cst` with no scope as CUDA means it: relaxed, at device scope.
    pub cuda_atomics: bool,
    /// Let [`emit_proved`] give PTX that is not proved, as long as it is not refuted.
    pub allow_unproved: bool,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub text: String,
    pub warnings: Vec<String>,
}

/// Translates a validated module to PTX, which [`prove`] can then check.
///
/// ```
/// use veriptx::{ir::Module, ptx, verify::Validated};
///
/// let module = Validated::new(Module::default()).unwrap();
/// let output = ptx::emit(&module, &ptx::Options::default()).unwrap();
/// assert!(output.text.contains(".target sm_80"));
/// ```
///
/// A module that has not been validated is not accepted:
///
/// ```compile_fail,E0308
/// use veriptx::{ir::Module, ptx};
///
/// let module = Module::default();
/// let output = ptx::emit(&module, &ptx::Options::default()).unwrap();
/// ```
pub fn emit(module: &Validated<Module>, options: &Options) -> Result<Output, Error> {
    emit_certified(module, options).map(|it| it.output)
}

/// Reads `text` back, and judges each function that `module` defines against its PTX. If that is what [`emit`] gives,
/// the emitter's certificates guide the proof. For any other text they are searched for.
///
/// ```
/// use veriptx::{ir, ptx, verify};
///
/// let module = ir::text::parse("define i32 @half(i32 %x) {\n %y = sdiv i32 %x, 2\n ret i32 %y\n}").unwrap();
/// let (module, options) = (verify::Validated::new(module).unwrap(), ptx::Options::default());
/// let output = ptx::emit(&module, &options).unwrap();
/// let verdicts = ptx::prove(&module, &output.text, &options, &verify::Solver::default());
/// assert_eq!(verdicts[0].1.verdict, verify::Verdict::Proved);
/// ```
pub fn prove(module: &Module, text: &str, options: &Options, solver: &Solver) -> Vec<(String, Judgement)> {
    let certificates = proof::certificates_for(module, text, options);
    let output = Output { text: text.into(), warnings: Vec::new() };
    prove_certified(module, &Certified { output, certificates }, options, solver)
}

/// [`emit`] and [`prove`] in one. The verdicts, the time and what was assumed go into `report`.
///
/// A function whose PTX is not proved is written again with no tuning, and with a warning. It is an error if any is
/// still not proved, unless [`Options::allow_unproved`] is set.
pub fn emit_proved(
    module: &Validated<Module>,
    options: &Options,
    solver: &Solver,
    report: &mut Report,
) -> Result<Output, Error> {
    emit_proved_with_listener(module, options, solver, report, |_| {})
}

/// [`emit_proved`], which tells `listener` as the proof of each function starts and ends.
pub fn emit_proved_with_listener(
    module: &Validated<Module>,
    options: &Options,
    solver: &Solver,
    report: &mut Report,
    listener: impl Fn(Event<'_>) + Sync,
) -> Result<Output, Error> {
    let start = Start::now(solver);
    let tuned = emit_certified(module, options)?;
    let transforming = PassTime::since(start, PTX, solver).total;
    let verdicts = proof::prove_telling(module, &tuned, options, solver, &listener);
    let mut best = (tuned, verdicts);
    proof::fall_back(module, &mut best, options, solver, &listener);
    let (Certified { output, .. }, verdicts) = best;
    let proving = verdicts.iter().map(|(_, judgement)| judgement.time).sum();
    report.times.push(PassTime { transforming, proving, ..PassTime::since(start, PTX, solver) });
    report.assumptions.extend(options.cuda_atomics.then(|| "atomics=cuda".into()));
    report.add_ptx_verdicts(verdicts);
    report.ptx_reason = proof::fault_in_data(module, &output.text, solver);
    report.keep_unproved_ptx(&output.text);
    if let Some(reason) = report.ptx_reason.clone().filter(|_| !options.allow_unproved) {
        return Err(error::Problem::Unproved { verdict: Verdict::Unknown, reason }.in_module());
    }
    for function in &report.functions {
        let verdict = function.ptx.unwrap_or(Verdict::Unknown);
        if verdict == Verdict::Refuted || (verdict != Verdict::Proved && !options.allow_unproved) {
            let reason = function.ptx_reason.clone().unwrap_or_default();
            return Err(error::Problem::Unproved { verdict, reason }.at(&function.name.as_str().into(), 0));
        }
    }
    Ok(output)
}
