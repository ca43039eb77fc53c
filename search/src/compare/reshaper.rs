//! Proves functions whose loops differ, by bringing them into shapes whose loops run in lockstep.

use veriptx_ir::Module;
use veriptx_ir::analysis::{Cfg, Cycles, ModuleEffects};
use veriptx_verify::comparison::{Pair, Refinement};

use super::align::aligned;
use super::in_lockstep;
use super::remainder::{Remainder, remainders};
use super::shapes::{self, MAX_FAILURES, Search};
use crate::Solver;
use crate::unfold::{Beyond, MAX_LOOPS, Variant};

/// The bounds to try for [`Reshaper::prove_bounded`], until the functions are small enough.
const BOUNDS: [usize; 4] = [8, 4, 3, 2];

#[derive(Clone, Copy)]
pub(super) struct Reshaper<'m> {
    pub module: &'m Module,
    pub effects: &'m ModuleEffects,
    pub solver: &'m Solver,
}

impl<'m> Reshaper<'m> {
    /// If the two have loops that plainly differ, proves them in their likeliest shape.
    pub fn prove_at_once(self, pair: &Pair<'_>) -> Option<Refinement> {
        let pair = pair.without_loop_marks(false)?;
        let [source, target] = self.variants(&pair)?;
        if let Some(refinement) = self.prove_with_remainders(&pair, &target) {
            return Some(refinement);
        }
        let aligned = aligned(&source, &target)?;
        let loops = |function| Cycles::new(&Cfg::new(function)).iter().count();
        let is_as_it_was = aligned.steps.len() == source.steps.len()
            && pair.functions().map(loops) == [source.loop_count(), target.loop_count()];
        (!is_as_it_was).then_some(())?;
        let followed = shapes::follow(&pair, &[aligned, target]);
        in_lockstep(self.solver, &followed?).ok()
    }

    /// Proves a target that has a loop with a remainder, where the source has none.
    fn prove_with_remainders(self, pair: &Pair<'_>, target: &Variant<'m>) -> Option<Refinement> {
        let [old, new] = pair.functions().map(remainders);
        (old.len() < new.len()).then_some(())?;
        let source = Variant::new(self.module, self.effects, pair.functions()[0].clone())?;
        let attempt = |remainder: &Remainder| {
            let (goal, split) = remainder.follow(pair, &source, |it| in_lockstep(self.solver, it).ok())?;
            let split = aligned(&split, target)
                .filter(|_| split.loop_count() != target.loop_count())
                .unwrap_or(split);
            in_lockstep(self.solver, &shapes::follow(&goal, &[split, target.clone()])?).ok()
        };
        new.iter().rev().take(old.len() + 1).find_map(attempt)
    }

    /// Proves that some shape of the target refines some shape of the source.
    pub fn prove(self, pair: &Pair<'_>) -> Option<Refinement> {
        let pair = pair.without_loop_marks(false)?;
        Search::new(self.solver, MAX_FAILURES).prove(&pair, &self.variants(&pair)?)
    }

    /// Proves the executions in which no loop starts more than some number of iterations, and gives that number.
    pub fn prove_bounded(self, pair: &Pair<'_>) -> Option<usize> {
        let pair = pair.without_loop_marks(true)?;
        let [source, target] = self.variants(&pair)?;
        // A source that goes further is assumed not to, as undefined behaviour is.
        let unrolled = |bound| {
            Some((
                bound,
                [source.loop_free(bound, Beyond::Undefined)?, target.loop_free(bound, Beyond::Halt)?],
            ))
        };
        let (bound, variants) = BOUNDS.into_iter().find_map(unrolled)?;
        // Nothing is learnt if every execution goes further.
        ((!source.returns() || variants[0].returns()) && variants.iter().all(Variant::keeps_meetings))
            .then_some(())?;
        in_lockstep(self.solver, &pair.unrelated(variants.each_ref().map(Variant::shape))?)
            .ok()
            .map(|_| bound)
    }

    /// `None` if there is no loop to reshape, or there are too many to search.
    fn variants(self, pair: &Pair<'_>) -> Option<[Variant<'m>; 2]> {
        let [source, target] = pair.functions().map(|it| Variant::new(self.module, self.effects, it.clone()));
        let (source, target) = (source?, target?);
        (1..=MAX_LOOPS)
            .contains(&source.loop_count().max(target.loop_count()))
            .then(|| [source.tidy(), target.tidy()])
    }
}
