//! The `audit` target, whose subject is LLVM.

use veriptx_syntax::text;
use veriptx_verify::Verdict;
use veriptx_verify::rules::lower::Atomics;

use super::generate::Choices;
use super::targets::{Use, solver};
use super::{Fault, Tally, Trial};
use crate::audit::Audit;
use crate::pipeline::Level;
use crate::report::Tool;

/// Counterexamples come from replays, and a proof that is hard is not worth the time.
const SOLVER_BUDGET: u32 = 200_000;
const MAX_PASSES: u32 = 6;
/// In an order that no level has, these meet code that they were not tested on.
const PASSES: &str = "sroa instcombine<no-verify-fixpoint> aggressive-instcombine instsimplify simplifycfg early-cse<memssa> gvn \
    newgvn gvn-hoist gvn-sink dse bdce adce sccp memcpyopt mldst-motion sink reassociate nary-reassociate slsr \
    jump-threading correlated-propagation constraint-elimination speculative-execution div-rem-pairs vector-combine \
    slp-vectorizer load-store-vectorizer infer-alignment separate-const-offset-from-gep flatten-cfg loop-unroll \
    loop-sink loop-mssa(licm) loop(loop-rotate) loop(indvars) loop(loop-idiom) loop(loop-deletion) loop(loop-reduce) \
    loop-mssa(simple-loop-unswitch<nontrivial>)";

fn plan(choose: &mut Choices<'_, '_>) -> Audit {
    let mut audit = Audit { atomics: Atomics::Cuda, ..Audit::default() };
    audit.level = choose.pick(&[Level::O3, Level::O1, Level::Oz]);
    audit.runs_llc = choose.chance(3);
    if !choose.chance(3) {
        let all = Vec::from_iter(PASSES.split_whitespace());
        let passes = Vec::from_iter((0..=choose.below(MAX_PASSES)).map(|_| choose.pick(&all))).join(",");
        audit.passes = Some(format!("function({}{passes})", choose.pick(&["sroa,", ""])));
    }
    audit
}

/// `files` start with the kernel of `trial`.
pub(super) fn audit(
    trial: &Trial<'_>,
    choose: &mut Choices<'_, '_>,
    files: &mut Vec<(&str, String)>,
    tally: &mut Tally,
) -> Result<Use, Fault> {
    let (audit, solver) = (plan(choose), solver(SOLVER_BUDGET));
    let report =
        audit.kernel(&files[0].1, &solver, |_| {}).map_err(|error| Fault::Generator(error.to_string()))?;
    files.push(("options.txt", report.commands.join("\n")));
    tally.steps += report.steps.len() as u64;
    tally.undecided_steps += report.steps.iter().filter(|it| it.verdict != Verdict::Proved).count() as u64;
    if let Some((step, small)) =
        report.first_wrong().and_then(|step| Some((step, audit.reduce(step, &solver)?)))
    {
        files.extend(small.pair.files().map(|(name, text)| (name, text.into())));
        return Err(Fault::Llvm(format!(
            "{}: {}",
            step.suspects(),
            small.function.reason.unwrap_or_default()
        )));
    }
    // The executor knows nothing of the proofs, so it tests them too.
    let is_proved = report.steps.iter().all(|it| it.tool != Tool::Opt || it.verdict == Verdict::Proved);
    let optimized = report.optimized.as_deref().and_then(|it| text::parse(it).ok()).filter(|_| is_proved);
    optimized.map_or(Ok(()), |it| trial.compare(&it)).map_err(Fault::Unsound)?;
    Ok(if report.steps.is_empty() { Use::Wasted } else { Use::Tested })
}
