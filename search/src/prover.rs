//! Has the kernel prove what a pass proposes, and tries other rules and settings where its own do not.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Deref;

use rustc_hash::FxHashMap;
use veriptx_ir::{Function, Inst, Module, wellformed};
use veriptx_verify::certificate::Nans;
use veriptx_verify::term::{FloatOperation, Format};
use veriptx_verify::{Failure, Hints, Rule, Validated, Validator, Verdict};

use crate::Solver;
use crate::judgement::with_strictness;
use crate::refute::{self, Subject, Suggestion};
use crate::tactics::Tactics;

/// Proves edited copies of the functions of one module. Threads may share it.
pub struct Prover<'m> {
    validator: Validator<'m>,
    solver: &'m Solver,
}

impl<'m> Deref for Prover<'m> {
    type Target = Validator<'m>;

    fn deref(&self) -> &Validator<'m> {
        &self.validator
    }
}

impl<'m> Prover<'m> {
    pub fn new(module: &'m Validated<Module>, solver: &'m Solver) -> Self {
        Self { validator: Validator::new(module, solver), solver }
    }

    /// Proves that `target` refines a `source` that was proved before, or else the module's function of its name.
    pub fn prove(
        &self,
        source: Option<&Validated<Function>>,
        target: Function,
        hints: &Hints,
    ) -> Result<Validated<Function>, Failure> {
        let original = source.map(Deref::deref).or_else(|| self.module().functions.get(&target.name));
        let _clock = self.solver.start_clock_for(original.map_or(0, Function::size) + target.size(), 0);
        let target = RefCell::new(Some(target));
        let attempt = |hints: &Hints, tactics: &Tactics<'_>| {
            let function = target.take().expect("a failure gives it back");
            self.validator.check(source, function, hints, tactics).map_err(|failed| {
                target.replace(Some(failed.1));
                failed.0
            })
        };
        let mut simulated = Cow::Borrowed(hints);
        if hints.rule() != Rule::Simulate {
            match attempt(hints, &Tactics::new(self.solver, false, false)) {
                Err(failure) if failure.is_misfit => simulated.to_mut().by_rule(Rule::Simulate),
                outcome => return outcome,
            }
        }
        self.solver.count_simulation();
        let may_differ = || {
            original
                .zip(target.borrow().as_ref())
                .is_some_and(|(old, new)| may_give_other_nans([old, new], Some))
        };
        with_retries(self.solver, &simulated, attempt, may_differ).map_err(|failed| failed.0)
    }

    /// Makes the `failure` to prove `target` against `source` a [`Verdict::Refuted`], if a counterexample is found.
    pub fn refute(&self, source: &Function, target: &Function, mut failure: Failure) -> Failure {
        let module = self.module();
        let is_well_formed = |function| wellformed::check_function(module, function).is_ok();
        if source.signature != target.signature || !is_well_formed(source) || !is_well_formed(target) {
            return failure;
        }
        let [source, target] = [source, target].map(|function| Subject { module, function });
        match refute::search(source, target, self.shared(), &[]) {
            Ok(found) => {
                (failure.verdict, failure.reason) =
                    (Verdict::Refuted, format!("{}; {}", failure.reason, found.in_one_line()));
                failure
            }
            Err(Some(strictness)) => with_strictness(failure, &strictness),
            Err(None) => failure,
        }
    }
}

/// Simulates with `hints`, then with no induction on idle writes, and then with NaNs chosen anew if they `may_differ`.
pub(crate) fn with_retries<T>(
    solver: &Solver,
    hints: &Hints,
    attempt: impl Fn(&Hints, &Tactics<'_>) -> Result<T, Failure>,
    may_differ: impl FnOnce() -> bool,
) -> Result<T, (Failure, Option<Suggestion>)> {
    let attempt = |hints: &Hints, wants_suggestion| {
        let tactics = Tactics::new(solver, hints.is_unaided(), wants_suggestion);
        attempt(hints, &tactics).map_err(|failure| (failure, tactics.suggestion.take()))
    };
    let first = match attempt(hints, hints.is_unaided()) {
        Err(_) if !hints.idle_writes().is_empty() => attempt(&hints.relaxed(Nans::ByOperands), false),
        outcome => outcome,
    };
    match first {
        Err(failed) if may_differ() => attempt(&hints.relaxed(Nans::Chosen), false).map_err(|_| failed),
        outcome => outcome,
    }
}

/// Whether the target leaves out or changes some arithmetic. `partner` gives the source's id for one of the target's.
pub(crate) fn may_give_other_nans(
    [source, target]: [&Function; 2],
    partner: impl Fn(Inst) -> Option<Inst>,
) -> bool {
    let kept: FxHashMap<Inst, Inst> = target.insts().filter_map(|new| Some((partner(new)?, new))).collect();
    let is_same = |old: Inst, new: Inst| {
        let mut operands = source[old].op.operands().into_iter().zip(target[new].op.operands());
        source[old].op.opcode() == target[new].op.opcode()
            && source[old].op.as_call().map(|it| &it.callee) == target[new].op.as_call().map(|it| &it.callee)
            && operands.all(|(&theirs, &ours)| match ours.as_inst() {
                Some(inst) => partner(inst).map(Into::into) == Some(theirs),
                None if target.as_constant(ours).is_some() => {
                    source.as_constant(theirs) == target.as_constant(ours)
                }
                None => theirs == ours,
            })
    };
    source.insts().any(|inst| {
        let data = &source[inst];
        FloatOperation::of(&data.op)
            .is_some_and(|it| !it.is_on_sign() && Format::of(data.ty.scalar()).is_some())
            && kept.get(&inst).is_none_or(|&new| !is_same(inst, new))
    })
}
