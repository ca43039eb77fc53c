//! The targets that look for a wrong `proved`.

use veriptx_ir::{Function, Module, wellformed};
use veriptx_search::Prover;
use veriptx_verify::{Hints, Rule, Validated, Verdict};

use super::generate::Choices;
use super::miscompile::{clear_unset_registers, miscompile};
use super::mutate::{mend_copies, mutate, mutate_module};
use super::targets::{Use, solver};
use super::{Fault, Trial};
use crate::passes::{self, Context};
use crate::pipeline::Pipeline;
use crate::ptx::proof::{Certified, emit_certified, prove_certified};
use crate::{check, ptx, rewrite};

/// A wrong mutant gives satisfiable queries, and finding their models would take most of the time.
pub(super) const MUTANT_BUDGET: u32 = 200_000;

/// What a kernel goes through first, so that later passes have work.
const PREPARATIONS: [&str; 3] = ["", "sroa,simplifycfg", "sroa,simplifycfg,loop-rotate,loop-simplify"];

/// The steps of the first pass from a random one on that has work in `function`, each with its certificate.
fn honest_steps(
    prover: &Prover<'_>,
    function: &Function,
    choose: &mut Choices<'_, '_>,
) -> Vec<(Function, Hints)> {
    let (all, context) = (passes::all(), Context::new(prover.module(), prover.effects(), prover.shared()));
    let steps = all[choose.below(all.len() as u32) as usize..].iter().find_map(|pass| {
        let mut draft = function.clone();
        let mut proposal = pass.propose(Context { is_proving: true, ..context }, &mut draft);
        proposal.add_claims();
        proposal.steps.push((rewrite::apply(&draft, &proposal.rewrites), proposal.hints));
        (!proposal.made.is_empty() || !proposal.rewrites.is_empty()).then_some(proposal.steps)
    });
    steps.unwrap_or_else(|| vec![(function.clone(), Hints::default())])
}

/// Running is cheaper than proving, so the validator is asked only about a mutant that is seen to be wrong.
pub(super) fn soundness(
    trial: &Trial<'_>,
    module: Module,
    choose: &mut Choices<'_, '_>,
    files: &mut Vec<(&str, String)>,
) -> Result<Use, Fault> {
    let prepared = Pipeline::parse(choose.pick(&PREPARATIONS)).and_then(|it| it.run_unproved(module));
    let source = Validated::new(prepared.map_err(|error| Fault::Optimized(error.to_string()))?.0);
    let (source, solver) =
        (source.map_err(|error| Fault::Optimized(error.to_string()))?, solver(MUTANT_BUDGET));
    trial.compare(&source).map_err(Fault::Optimized)?;

    // A mutation among real rewrites gets the help of their certificate.
    let prover = Prover::new(&source, &solver);
    let mut steps = honest_steps(&prover, &source.functions["k"], choose);
    steps.truncate(1 + choose.below(steps.len() as u32) as usize);
    let Some((mutant, mut hints)) = steps.pop() else { return Ok(Use::Wasted) };
    let mut earlier = steps.into_iter();
    let Ok(last) =
        earlier.try_fold(None, |last, (step, hints)| prover.prove(last.as_ref(), step, &hints).map(Some))
    else {
        return Ok(Use::Wasted);
    };
    if choose.chance(4) {
        hints.by_rule(choose.pick(&[Rule::Simulate, Rule::Replace, Rule::ReplaceInTurn, Rule::Copy]));
    }

    let (is_unaided, mut target) = (choose.chance(6), Module::clone(&source));
    target.define(mutant);
    let difference = loop {
        let mut candidate = target.clone();
        match is_unaided && choose.chance(2) {
            true => mutate_module(&mut candidate, choose),
            false => mutate(&mut candidate.functions["k"], choose),
        }
        if wellformed::check_module(&candidate).is_ok() {
            target = candidate;
            if let Err(difference) = trial.compare(&target) {
                break difference;
            }
        }
        if choose.is_spent() {
            return Ok(Use::Wasted);
        }
    };
    let is_proved = if is_unaided {
        check::modules(&source, &target, &solver).is_ok_and(|it| it.verdict() == Verdict::Proved)
    } else {
        mend_copies(&mut hints, &target.functions["k"]);
        // A proof may take a promise off its target, so it is the result that has to be right.
        prover.prove(last.as_ref(), target.functions["k"].clone(), &hints).is_ok_and(|proved| {
            target.define(Function::clone(&proved));
            trial.compare(&target).is_err()
        })
    };
    files.extend([("source.ll", source.to_string()), ("mutant.ll", target.to_string())]);
    if is_proved { Err(Fault::Unsound(difference)) } else { Ok(Use::Tested) }
}

pub(super) fn ptx_soundness(
    trial: &Trial<'_>,
    module: Module,
    choose: &mut Choices<'_, '_>,
    files: &mut Vec<(&str, String)>,
) -> Result<Use, Fault> {
    let (source, options) = (
        Validated::new(module).map_err(|error| Fault::Generator(error.to_string()))?,
        ptx::Options::default(),
    );
    let honest = emit_certified(&source, &options).map_err(|error| Fault::Ptx(error.to_string()))?;
    let (mut lines, solver) =
        (Vec::from_iter(honest.output.text.lines().map(String::from)), solver(MUTANT_BUDGET));
    while !choose.is_spent() {
        let mut candidate = lines.clone();
        miscompile(&mut candidate, choose);
        let text = candidate.join("\n");
        let Ok(mut mutant) = veriptx_syntax::ptx::parse(&text) else { continue };
        clear_unset_registers(&mut mutant);
        let Err(difference) = trial.compare(&mutant) else {
            lines = candidate;
            continue;
        };
        // With the certificates of the honest PTX, and with none.
        let output = ptx::Output { text: text.clone(), warnings: Vec::new() };
        let is_proved = [honest.certificates, Default::default()].into_iter().any(|certificates| {
            let mutant = Certified { output: output.clone(), certificates };
            prove_certified(&source, &mutant, &options, &solver)
                .iter()
                .all(|it| it.1.verdict == Verdict::Proved)
        });
        files.push(("mutant.ptx", text));
        return if is_proved { Err(Fault::Unsound(difference)) } else { Ok(Use::Tested) };
    }
    Ok(Use::Wasted)
}
