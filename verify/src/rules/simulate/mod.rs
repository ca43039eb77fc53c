//! The `simulate` rule, which takes any change.
//!
//! The source is executed first, and everything that it does is recorded. The target is then executed against
//! that record, in one sweep. Wherever it differs, the difference is proved harmless on the spot and the
//! source's term takes over, so each query is about the neighbourhood of one change.
//!
//! The two run in lockstep from one *checkpoint* (an event, the head of a loop, the return) to the next.
//! Every obligation has one form: if the target is here, and the source has no undefined behaviour before its
//! next checkpoint, then this holds. By induction on checkpoints, the obligations together give refinement.

mod context;
mod holes;
mod invariants;
mod lemmas;
mod prover;
mod races;
mod shape;
mod source;
mod sweep;
mod tags;

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Function, Inst, Op};

use self::context::Context;
pub use self::context::Fact;
use self::invariants::Guards;
pub use self::invariants::{Invariant, LoopHead, Quantity, Relation};
use self::lemmas::Lemmas;
pub use self::prover::{Claim, Obligation, Purpose, Tactic, Values};
use self::source::Trace;
use self::sweep::{Checker, Invariants};
use super::interface::{initializes, permissions};
use crate::model::unmodelled;
use crate::symbolic::{ALIAS_METADATA, Annotations, Side, Surroundings, World, execute};
use crate::term::Terms;
use crate::{Failure, Hints};

/// Each round weakens a loop's invariant. Nested loops can need a round for each level.
const MAX_ROUNDS: usize = 32;

/// What a proof has found out besides.
pub(crate) struct Findings {
    /// Whether `!tbaa` and the like are as true of the target as they were of the source.
    pub keeps_alias_metadata: bool,
    /// The same for `initializes`, under which it matters that a byte is written, whatever it holds.
    pub keeps_initializes: bool,
    /// With no hints, the first instruction of the target whose own such metadata is not shown to be true.
    unkept_tag: Option<Inst>,
    /// Whether each access is sure to be based on the parameter that it was.
    keeps_bases: bool,
}

impl Findings {
    /// For a target that has to stand as it is, with all that it promises.
    pub fn covers_annotations_of(&self, target: &Function) -> Result<(), Failure> {
        if !self.keeps_initializes && target.attributes.params.iter().any(initializes) {
            Err(Failure::unknown("an access changed, and `initializes` may no longer hold"))
        } else if target.insts().any(|inst| target[inst].metadata.get("invariant.group").is_some()) {
            Err(Failure::unknown("all is proved but the target's `!invariant.group`, which has no model"))
        } else if let Some(inst) = self.unkept_tag {
            let line = target[inst].line;
            Err(Failure::unknown(format!(
                "all is proved but the `!tbaa`, `!alias.scope` or `!noalias` on line {line}"
            )))
        } else {
            Ok(())
        }
    }
}

/// Both functions are well formed in the module.
pub(crate) fn refines(
    surroundings: Surroundings<'_>,
    [source, target]: [&Function; 2],
    hints: &Hints,
    (tactic, normalises): (&dyn Tactic, bool),
) -> Result<Findings, Failure> {
    let proof = simulate(surroundings, [source, target], hints, tactic, Terms::new(normalises))?;
    let keeps_bases = proof.keeps_bases && !permissions::may_change_a_base([source, target]);
    if !keeps_bases && !permissions::are_kept(surroundings.module, target) {
        return Err(Failure::unknown(
            "an access changed, and it is not plain that the function's attributes allow all its accesses",
        ));
    }
    Ok(proof)
}

fn spend(tactic: &dyn Tactic, side: &Side<'_>) -> Result<(), Failure> {
    tactic.spend(side.function.size()).map_err(|limit| Failure::unknown(limit.to_string()))
}

fn simulate(
    surroundings: Surroundings<'_>,
    [source, target]: [&Function; 2],
    hints: &Hints,
    tactic: &dyn Tactic,
    terms: Terms,
) -> Result<Findings, Failure> {
    let module = surroundings.module;
    if let Some(construct) = unmodelled(module, source).or_else(|| unmodelled(module, target)) {
        return Err(Failure::unknown(format!("there is no model of {construct}")));
    }
    let source = Side::new(module, source).halting_at(surroundings.halts[0]);
    let target = Side::new(module, target).halting_at(surroundings.halts[1]);
    shape::compare(module, surroundings.effects, &source, &target)?;
    let annotations = Annotations::new(module, &source, &target)?;

    let mut world = World::new(&terms, surroundings, [&source, &target], annotations, hints);
    let is_in_loop = |write: Inst| source.parents[write].and_then(|it| source.header_of(it)).is_some();
    let is_store = |write: Inst| match &source.function[write].op {
        Op::Store { access, .. } => access.is_plain(),
        op => {
            op.intrinsic() == Some(Kind::Memset)
                && !surroundings.effects.of(module, source.function, write).is_event
        }
    };
    // These are shown to change nothing by induction round their loops.
    let idle = if hints.presumes_nothing { &[] } else { hints.idle_writes() };
    world
        .presumed_idle
        .extend(idle.iter().filter(|&&it| target.parents[it].is_none() && is_in_loop(it) && is_store(it)));
    spend(tactic, &source)?;
    let trace = Trace::record(&world, &source, &target, hints)?;
    let context = Context { world: &world, trace: &trace, invariants: &[], lemmas: None };
    let lemmas = hints.has_claims().then(|| Lemmas::new(context, source.function, hints, tactic));
    let attempt = |invariants, guards: &mut Guards| {
        sweep(
            Context { invariants, lemmas: lemmas.as_ref(), ..context },
            [&source, &target],
            hints,
            tactic,
            guards,
        )
    };
    let mut guards = Guards::default();
    let find = |guards: Option<&Guards>| {
        invariants::source_invariants(context, [&source, &target], hints, guards, tactic)
    };
    let plain = if hints.is_unaided() { find(None) } else { Vec::new() };
    let failure = match attempt(&plain, &mut guards) {
        Err(failure) if hints.guesses => failure,
        outcome => return outcome,
    };
    let more = find(Some(&guards));
    if more.len() <= plain.len() && guards.is_empty() {
        Err(failure)
    } else {
        attempt(&more, &mut Guards::default())
    }
}

/// Sweeps the target until the invariants that relate the two functions' loops hold.
fn sweep<'a>(
    context: Context<'a>,
    [source, target]: [&'a Side<'a>; 2],
    hints: &'a Hints,
    tactic: &'a dyn Tactic,
    guards: &mut Guards,
) -> Result<Findings, Failure> {
    let mut invariants = Invariants::default();
    for _ in 0..MAX_ROUNDS {
        spend(tactic, target)?;
        let mut checker = Checker::new(context, source, target, hints, tactic, invariants);
        let swept = execute(context.world, target, &mut checker).and_then(|()| checker.confirm_idle());
        let swept = checker.deferred.take().map_or(swept, Err);
        guards.extend(checker.guards.drain());
        match checker.finish() {
            Ok(_) if swept.is_ok() && context.lemmas.is_some_and(|lemmas| !lemmas.confirm()) => {
                invariants = Invariants::default();
            }
            Ok(proof) => return swept.map(|()| proof),
            // A failure may be due to a guess that has been given up since.
            Err(weaker) => invariants = weaker,
        }
    }
    Err(Failure::unknown(format!("no loop invariant was found in {MAX_ROUNDS} rounds")))
}
