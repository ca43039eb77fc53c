//! Lets the source choose the NaN that the target has.
//!
//! An arithmetic instruction of the source chooses its NaN once in each iteration of its loop. So its choice can
//! be settled as one value of the target in that loop, and then as no other: bits that are only moved stay.

use veriptx_ir::Inst;
use veriptx_ir::semantics::Domain;

use super::Checker;
use crate::model::{Lane, Lanes};
use crate::rules::simulate::prover::Purpose;
use crate::symbolic::Point;

impl Checker<'_> {
    pub(super) fn settle_nans_of_operands(&mut self, at: Point, inst: Inst, operands: &mut [Lanes]) {
        for (old, new) in self.trace.steps[inst].operands.iter().zip(operands) {
            old.iter().zip(new).for_each(|(&old, new)| self.settle_nan(at, inst, old, new));
        }
    }

    /// A result that is poison less often than the source's is kept, since it may stand for others too.
    pub(super) fn settle_nans_of_result(&mut self, at: Point, inst: Inst, result: &mut Lanes) {
        let lanes =
            self.trace.steps[inst].result.iter().zip(result).filter(|(old, new)| old.poison == new.poison);
        lanes.for_each(|(&old, new)| self.settle_nan(at, inst, old, new));
    }

    /// Replaces `new` by `old`, if it refines that once the source has chosen its NaN.
    fn settle_nan(&mut self, at: Point, inst: Inst, old: Lane, new: &mut Lane) {
        let (t, choices) = (self.terms, &self.world.choices);
        let Some(choice) = choices.nan_choice(old.bits) else { return };
        let is_free = choice.is_of_source
            && self.target.parents[inst].is_some_and(|block| self.target.header_of(block) == choice.header)
            && self.settled_nans.get(&old.bits).is_none_or(|&settled| settled == new.bits);
        if !is_free || new.undef != 0 || new.bits == old.bits || t.width(new.bits) != t.width(old.bits) {
            return;
        }
        let value = choices.without_nan_choice(t.revealed(new.bits));
        let are_nans = t.all([choice.value, value].map(|it| t.is_nan(choice.format, it)));
        let bits = t.ite(are_nans, choice.value, value);
        let goal = self.refines(Lane { bits: choice.value, ..old }, Lane { bits, ..*new }, None);
        if self.is_in_the_past(at, inst) && self.prover.prove(at, self.place, goal, Purpose::Local).is_ok() {
            self.settled_nans.insert(old.bits, new.bits);
            *new = old;
        }
    }
}
