//! Judges two functions that come with no certificate, and share no ids.

mod align;
mod allocas;
mod calls;
mod likeness;
mod pairing;
mod remainder;
mod reshaper;
mod samples;
mod shapes;

use std::time::Instant;

use veriptx_ir::wellformed::Malformed;
use veriptx_ir::{ConstantKind, Function, Module, Op};
use veriptx_verify::comparison::{Comparison, Pair, Refinement};
use veriptx_verify::{Failure, Hints, Verdict};

use self::reshaper::Reshaper;
use crate::judgement::with_strictness;
use crate::prover::with_retries;
use crate::refute::{self, Subject, Suggestion};
use crate::{Judgement, Solver};

/// Judges functions of one module against those of another, which may be the same. Threads may share it.
///
/// A call is taken to be to the source module's function of that name, so a verdict on a caller holds once its
/// callees are proved too.
pub struct Comparer<'m> {
    modules: [&'m Module; 2],
    comparison: Comparison<'m>,
    solver: &'m Solver,
}

impl<'m> Comparer<'m> {
    pub fn new(source: &'m Module, target: &'m Module, solver: &'m Solver) -> Result<Self, Malformed> {
        Ok(Self { modules: [source, target], comparison: Comparison::new(source, target, solver)?, solver })
    }

    /// Whether the target module's function `target` refines the source module's `source`.
    pub fn judge(&self, source: &str, target: &str) -> Judgement {
        let (started, names) = (Instant::now(), [source, target]);
        let outcome = self.comparison.prove(names, |pair| self.search(names, pair));
        outcome.map_or_else(|other| *other, Judgement::from).since(started)
    }

    fn search(
        &self,
        names: [&str; 2],
        pair: Result<&Pair<'_>, Failure>,
    ) -> Result<Refinement, Box<Judgement>> {
        let subject = |side: usize| Subject {
            module: self.modules[side],
            function: &self.modules[side].functions[names[side]],
        };
        let ([old, new], (module, effects, shared)) = ([0, 1].map(subject), self.comparison.joint());
        let clock = self.solver.start_clock_for(old.function.size() + new.function.size(), 0);
        let reshaper = Reshaper { module, effects, solver: self.solver };

        let inlined = pair.as_ref().ok().and_then(|pair| calls::with_callees_inlined(pair, effects));
        let plain = pair.clone().ok().filter(|_| inlined.is_some());
        let pair = inlined.as_ref().map_or(pair, Ok);
        // An attempt on unlike loops can take much longer to fail than the right one takes to succeed.
        if let Some(refinement) = pair.as_ref().ok().and_then(|pair| reshaper.prove_at_once(pair)) {
            return Ok(refinement);
        }
        // This failure is the one to report, since it speaks of what the user wrote.
        let as_they_are =
            pair.clone().map_err(|failure| (failure, None)).and_then(|pair| in_lockstep(self.solver, pair));
        let (failure, suggestion) = match as_they_are {
            Ok(refinement) => return Ok(refinement),
            Err(failed) => failed,
        };
        // A call that has gone may have been dead.
        if let Some(refinement) = plain.and_then(|pair| in_lockstep(self.solver, pair).ok()) {
            return Ok(refinement);
        }
        // It may be that no caller passes that input, or looks at that result.
        let can_refute =
            !(self.comparison.rests_on_callers(names[0]) && may_rely_on_callers(old.function, new.function));
        // A search is short, and costs much less than reshaping loops in vain.
        let strictness = match refute::search(old, new, shared, suggestion.as_slice()) {
            Ok(_) if !can_refute => None,
            Ok(found) => return Err(Judgement::refuted(found).into()),
            Err(strictness) => strictness,
        };
        let pair = pair.ok();
        let patiently = |pair| with_each_pairing(self.solver, pair, &Hints::unaided_and_patient()).ok();
        pair.and_then(|pair| reshaper.prove(pair).or_else(|| patiently(pair))).ok_or_else(|| {
            if let Some(found) = can_refute.then(|| refute::search_further(old, new, shared)).flatten() {
                return Judgement::refuted(found).into();
            }
            Box::new(match strictness {
                _ if clock.is_out() => Judgement::undecided(failure),
                Some(strictness) => with_strictness(failure, &strictness).into(),
                None => match pair.and_then(|pair| reshaper.prove_bounded(pair)) {
                    Some(bound) => bounded(bound, &failure),
                    None => failure.into(),
                },
            })
        })
    }
}

/// Whether `new` has other attributes than `old`, does without a parameter, or returns nothing in particular.
fn may_rely_on_callers(old: &Function, new: &Function) -> bool {
    let uses = |it: &Function, value: veriptx_ir::Value| {
        it.insts().any(|inst| it[inst].op.operands().contains(&&value))
    };
    let returns_anything = |inst: veriptx_ir::Inst| matches!(new[inst].op, Op::Return { value: Some(it) } if new.as_constant(it).is_some_and(|it| matches!(it.kind, ConstantKind::Poison | ConstantKind::Undef)));
    old.attributes.params != new.attributes.params
        || old.params().any(|it| uses(old, it) && !uses(new, it))
        || new.insts().any(returns_anything)
}

fn bounded(bound: usize, failure: &Failure) -> Judgement {
    let reason = format!(
        "right as long as no loop starts more than {bound} iterations; beyond that, {}",
        failure.reason
    );
    Judgement { verdict: Verdict::Bounded, ..Judgement::unknown(reason) }
}

/// Proves two functions whose loops run in lockstep, with each way of pairing them in turn. The failure is the first.
fn in_lockstep(solver: &Solver, pair: &Pair<'_>) -> Result<Refinement, (Failure, Option<Suggestion>)> {
    with_each_pairing(solver, pair, &Hints::unaided())
}

fn with_each_pairing(
    solver: &Solver,
    pair: &Pair<'_>,
    hints: &Hints,
) -> Result<Refinement, (Failure, Option<Suggestion>)> {
    let mut first = None;
    for pairing in pairing::candidates(&pair.module().layout, pair.functions()) {
        let partner = |inst| pairing.insts[inst];
        match with_retries(
            solver,
            hints,
            |hints, tactics| pair.simulate(&pairing, hints, tactics),
            || crate::prover::may_give_other_nans(pair.functions(), partner),
        ) {
            Ok(refinement) => return Ok(refinement),
            Err(failed) => first.get_or_insert(failed),
        };
    }
    Err(first.expect("there is always a pairing"))
}
