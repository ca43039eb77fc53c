//! Lets the source choose the NaN, or the frozen value, that the target has.
//!
//! An instruction of the source chooses once in each iteration of its loop. So its choice can be settled as one value of
//! the target in that loop, and then as no other: bits that are only moved stay.

use veriptx_ir::semantics::Domain;
use veriptx_ir::{Inst, Op, Value};

use super::Checker;
use crate::model::{Lane, Lanes};
use crate::rules::simulate::prover::Purpose;
use crate::symbolic::Point;

impl Checker<'_> {
    pub(super) fn settle_choices_of_operands(&mut self, at: Point, inst: Inst, operands: &mut [Lanes]) {
        // A constant index has to stay one, since it may pick a field.
        let is_gep = matches!(self.target.function[inst].op, Op::Gep { .. });
        let pairs = self.trace.steps[inst]
            .operands
            .iter()
            .zip(operands)
            .zip(self.target.function[inst].op.operands());
        for ((old, new), _) in pairs.filter(|it| !(is_gep && matches!(it.1, Value::Const(_)))) {
            old.iter().zip(new).for_each(|(&old, new)| self.settle(at, inst, old, new));
        }
    }

    /// A result that is poison less often than the source's is kept, since it may stand for others too.
    pub(super) fn settle_choices_of_result(&mut self, at: Point, inst: Inst, result: &mut Lanes) {
        let lanes =
            self.trace.steps[inst].result.iter().zip(result).filter(|(old, new)| old.poison == new.poison);
        lanes.for_each(|(&old, new)| self.settle(at, inst, old, new));
    }

    fn settle(&mut self, at: Point, inst: Inst, old: Lane, new: &mut Lane) {
        self.settle_nan(at, inst, old, new);
        if self.hints.guesses {
            self.settle_freeze(at, inst, old, new);
        }
    }

    /// Replaces the number `new` by `old`, if that is a `freeze` that the target has not, and can give it.
    fn settle_freeze(&mut self, at: Point, inst: Inst, old: Lane, new: &mut Lane) {
        let (t, [source, target]) = (self.terms, [self.source, self.target]);
        let Some(frozen) = self.world.frozen.borrow().get(&old.bits).copied() else { return };
        // The target's instruction of that id would have the same choice.
        let is_tied = target.parents[frozen.inst].is_some()
            && matches!(target.function[frozen.inst].op, Op::Freeze { .. } | Op::Call(_));
        let loops = [(source, frozen.inst), (target, inst)]
            .map(|(side, it)| side.parents[it].map(|it| side.header_of(it)));
        let is_free = !is_tied
            && !source.function[frozen.inst].ty.holds_pointer()
            && (loops[0] == loops[1] || t.is_constant(new.bits))
            && self.settled.get(&old.bits).is_none_or(|&settled| settled == new.bits);
        if !is_free || new.undef != 0 || new.bits == old.bits || t.width(new.bits) != t.width(old.bits) {
            return;
        }
        let bits = t.ite(frozen.is_open, frozen.kept, new.bits);
        let goal = self.refines(Lane { bits: frozen.kept, ..old }, Lane { bits, ..*new }, None);
        if self.is_in_the_past(at, inst) && self.prover.prove(at, self.place, goal, Purpose::Local).is_ok() {
            self.settled.insert(old.bits, new.bits);
            *new = old;
        }
    }

    /// Replaces `new` by `old`, if it refines that once the source has chosen its NaN.
    fn settle_nan(&mut self, at: Point, inst: Inst, old: Lane, new: &mut Lane) {
        let (t, choices) = (self.terms, &self.world.choices);
        let Some(choice) = choices.nan_choice(old.bits) else { return };
        let is_free = choice.is_of_source
            && self.target.parents[inst].is_some_and(|block| self.target.header_of(block) == choice.header)
            && self.settled.get(&old.bits).is_none_or(|&settled| settled == new.bits);
        if !is_free || new.undef != 0 || new.bits == old.bits || t.width(new.bits) != t.width(old.bits) {
            return;
        }
        let value = choices.without_nan_choice(t.revealed(new.bits));
        let are_nans = t.all([choice.value, value].map(|it| t.is_nan(choice.format, it)));
        let bits = t.ite(are_nans, choice.value, value);
        let goal = self.refines(Lane { bits: choice.value, ..old }, Lane { bits, ..*new }, None);
        if self.is_in_the_past(at, inst) && self.prover.prove(at, self.place, goal, Purpose::Local).is_ok() {
            self.settled.insert(old.bits, new.bits);
            *new = old;
        }
    }
}
