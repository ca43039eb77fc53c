//! The refinement check.
//!
//! The source is executed first, and everything that it does is recorded. The target is then executed against
//! that record, in one sweep. Wherever it differs, the difference is proved harmless on the spot and the
//! source's term takes over, so each query is about the neighbourhood of one change.
//!
//! The two run in lockstep from one *checkpoint* (an event, the head of a loop, the return) to the next.
//! Every obligation has one form: if the target is here, and the source has no undefined behaviour before its
//! next checkpoint, then this holds. By induction on checkpoints, the obligations together give refinement.

mod context;
mod floats;
mod guesses;
mod holes;
mod interface;
mod lemmas;
pub(crate) mod permissions;
mod prover;
mod races;
mod source;
mod suggest;
mod sweep;

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Attribute, Attributes, Function, Inst, Op};

use self::context::Context;
use self::guesses::Guards;
pub(crate) use self::interface::{compare_faces, compare_headers, unmodelled, unmodelled_values};
use self::lemmas::Lemmas;
use self::source::Trace;
use self::sweep::{Checker, Invariants};
pub(crate) use crate::execute::{ALIAS_METADATA, Surroundings};
use crate::execute::{Annotations, Nans, Side, World, execute};
use crate::term::Terms;
use crate::{Failure, Hints, Solver};

/// Each round weakens a loop's invariant. Nested loops can need a round for each level.
const MAX_ROUNDS: usize = 32;

pub(crate) struct Proof {
    /// Whether `!tbaa` and the like are as true of the target as they were of the source.
    pub keeps_alias_metadata: bool,
    /// The same for `initializes`, under which it matters that a byte is written, whatever it holds.
    pub keeps_initializes: bool,
    /// Whether each access is sure to be based on the parameter that it was.
    keeps_bases: bool,
}

impl Proof {
    /// For a target that has to stand as it is, with all that it promises.
    pub fn covers_annotations_of(&self, target: &Function) -> Result<(), Failure> {
        let is_tagged =
            |inst: Inst| ALIAS_METADATA.iter().any(|kind| target[inst].metadata.get(kind).is_some());
        if !self.keeps_initializes && target.attributes.params.iter().any(initializes) {
            Err(Failure::unknown("an access changed, and `initializes` may no longer hold"))
        } else if !self.keeps_alias_metadata && target.insts().any(is_tagged) {
            Err(Failure::unknown(
                "all is proved but the target's `!tbaa`, `!alias.scope` and `!noalias`, which have no model",
            ))
        } else {
            Ok(())
        }
    }
}

fn is_initializes(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Other(name, _) if **name == *"initializes")
}

pub(crate) fn initializes(param: &Attributes) -> bool {
    param.iter().any(is_initializes)
}

pub(crate) fn drop_initializes(function: &mut Function) {
    function.attributes.params.iter_mut().for_each(|set| *set = set.filtered(|it| !is_initializes(it)));
}

/// Both functions are well formed in the module.
pub(crate) fn refines(
    surroundings: Surroundings<'_>,
    source: &Function,
    target: &Function,
    hints: &Hints,
    solver: &Solver,
) -> Result<Proof, Failure> {
    let attempt = |nans, idle| refines_with(nans, idle, surroundings, [source, target], hints, solver);
    let first = match attempt(Nans::ByOperands, hints.idle_writes()) {
        Err(_) if !hints.idle_writes().is_empty() => attempt(Nans::ByOperands, &[]),
        outcome => outcome,
    };
    let proof = match first {
        Err(failure) if Nans::may_differ(source, target) => attempt(Nans::Chosen, &[]).map_err(|_| failure),
        outcome => outcome,
    }?;
    let keeps_bases = proof.keeps_bases && !permissions::may_change_a_base([source, target]);
    if !keeps_bases && !permissions::are_kept(surroundings.module, target) {
        return Err(Failure::unknown(
            "an access changed, and it is not plain that the function's attributes allow all its accesses",
        ));
    }
    Ok(proof)
}

/// Those of `idle` that the target leaves out are shown to change nothing by induction round their loops.
fn refines_with(
    nans: Nans,
    idle: &[Inst],
    surroundings: Surroundings<'_>,
    [source, target]: [&Function; 2],
    hints: &Hints,
    solver: &Solver,
) -> Result<Proof, Failure> {
    let module = surroundings.module;
    if let Some(construct) = unmodelled(module, source).or_else(|| unmodelled(module, target)) {
        return Err(Failure::unknown(format!("there is no model of {construct}")));
    }
    let source = Side { halt: surroundings.halts[0], ..Side::new(module, source) };
    let target = Side { halt: surroundings.halts[1], ..Side::new(module, target) };
    interface::compare(module, surroundings.effects, &source, &target)?;
    let annotations = Annotations::new(module, &source, &target)?;

    let terms = Terms::new(solver.options().normalise);
    let mut world = World::new(&terms, surroundings, [&source, &target], annotations, nans, hints);
    let is_in_loop = |write: Inst| source.parents[write].and_then(|it| source.header_of(it)).is_some();
    let is_store = |write: Inst| match &source.function[write].op {
        Op::Store { access, .. } => access.is_plain(),
        op => {
            op.intrinsic() == Some(Kind::Memset)
                && !surroundings.effects.of(module, source.function, write).is_event
        }
    };
    world
        .presumed_idle
        .extend(idle.iter().filter(|&&it| target.parents[it].is_none() && is_in_loop(it) && is_store(it)));
    let trace = Trace::record(&world, &source, &target, hints.guesses)?;
    let context = Context { world: &world, trace: &trace, invariants: &[], lemmas: None };
    let lemmas = hints.has_claims().then(|| Lemmas::new(context, source.function, hints, solver));
    let attempt = |invariants, guards: &mut Guards| {
        sweep(
            Context { invariants, lemmas: lemmas.as_ref(), ..context },
            [&source, &target],
            hints,
            solver,
            guards,
        )
    };
    let mut guards = Guards::default();
    let failure = match attempt(&[], &mut guards) {
        Err(failure) if hints.guesses => failure,
        outcome => return outcome,
    };
    let invariants = guesses::source_invariants(&world, &trace, &source, hints, &guards, solver);
    if invariants.is_empty() { Err(failure) } else { attempt(&invariants, &mut guards) }
}

/// Sweeps the target until the invariants that relate the two functions' loops hold.
fn sweep<'a>(
    context: Context<'a>,
    [source, target]: [&'a Side<'a>; 2],
    hints: &'a Hints,
    solver: &'a Solver,
    guards: &mut Guards,
) -> Result<Proof, Failure> {
    let mut invariants = Invariants::default();
    for _ in 0..MAX_ROUNDS {
        let mut checker = Checker::new(context, source, target, hints, solver, invariants);
        let swept = execute(context.world, target, &mut checker).and_then(|()| checker.confirm_idle());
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
