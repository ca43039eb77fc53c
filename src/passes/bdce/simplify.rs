//! Cheaper ways to compute the demanded bits of one instruction.

use veriptx_ir::{BinaryOp, Bits, CastOp, Constant, Inst, InstData, Op};

use super::{Facts, Plan, Stage, WORD};
use crate::analysis::bits::{Lanes, constant_lanes, integer_constant};

impl Facts<'_> {
    /// The first rule that applies to a live instruction with no effect.
    pub(super) fn simplify(&self, inst: Inst) -> Option<Plan> {
        if self.demanded.of(inst).is_empty() {
            return None;
        }
        self.fold(inst)
            .or_else(|| self.bypass(inst))
            .or_else(|| self.forget_sign(inst))
            .or_else(|| self.zero_dead_operands(inst))
            .or_else(|| self.shrink_constant(inst))
    }

    /// Every demanded bit is known.
    fn fold(&self, inst: Inst) -> Option<Plan> {
        let known = self.known.of(inst.into());
        let mut lanes = self.demanded.of(inst).iter().zip(&known);
        lanes.all(|(wanted, known)| wanted.is_subset_of(&known.mask())).then(|| {
            let is_exact = known.iter().all(|lane| lane.mask().is_ones());
            let with =
                integer_constant(&self.function[inst].ty, known.into_iter().map(|lane| lane.ones).collect());
            Plan::changing(inst, "known-value", vec![Stage::Replace { inst, with }]).exact_if(is_exact)
        })
    }

    /// The instruction changes no demanded bit of one operand.
    fn bypass(&self, inst: Inst) -> Option<Plan> {
        let wanted = self.demanded.of(inst);
        let operand = self.demanded.stand_in(inst, wanted)?;
        let all: Lanes<Bits> = wanted.iter().map(|mask| Bits::ones(mask.width())).collect();
        let is_exact = self.demanded.stand_in(inst, &all) == Some(operand);
        let is_mask = matches!(self.function[inst].op, Op::Binary { op: BinaryOp::And, .. });
        let rule = if is_mask { "needless-mask" } else { "needless-operation" };
        Some(Plan::changing(inst, rule, vec![Stage::forward(inst, operand)]).exact_if(is_exact))
    }

    /// No copy of the sign is demanded, so zeros will do, and later passes know more of those.
    fn forget_sign(&self, inst: Inst) -> Option<Plan> {
        let (data, wanted) = (&self.function[inst], self.demanded.of(inst));
        let (rule, op) = match data.op {
            Op::Cast { op: CastOp::SExt, value } => {
                let narrow = self.function.type_of(value).int_width()?;
                let is_unseen = wanted.iter().all(|mask| mask.active_bits() <= narrow);
                is_unseen.then_some(("sext-to-zext", Op::Cast { op: CastOp::ZExt, value }))?
            }
            Op::Binary { op: BinaryOp::AShr, lhs, rhs } => {
                let greatest =
                    self.known.of_operands(inst).pop()?.into_iter().map(|amount| (!&amount.zeros).to_count());
                let is_unseen =
                    wanted.iter().zip(greatest).all(|(mask, count)| mask.leading_zeros() >= count);
                is_unseen.then_some(("ashr-to-lshr", Op::Binary { op: BinaryOp::LShr, lhs, rhs }))?
            }
            _ => return None,
        };
        Some(Plan::changing(inst, rule, vec![Stage::redefine(inst, InstData::new(op, data.ty.clone()))]))
    }

    /// Lets go of operands that others need but this instruction does not.
    fn zero_dead_operands(&self, inst: Inst) -> Option<Plan> {
        let operands = self.function[inst].op.operands().into_iter().zip(self.demanded.of_operands(inst));
        let steps =
            operands.enumerate().filter_map(|(position, (&operand, masks))| {
                let is_deleted = operand.as_inst().is_some_and(|operand| !self.demanded.is_live(operand));
                let is_free = is_deleted || self.function.as_constant(operand).is_some();
                let to = || Constant::zero(self.function.type_of(operand).clone());
                (!is_free && !masks.is_empty() && masks.iter().all(Bits::is_zero))
                    .then(|| Stage::SetOperand { inst, position, to: to() })
            });
        let steps: Vec<Stage> = steps.collect();
        (!steps.is_empty()).then(|| Plan::changing(inst, "dead-operand", steps))
    }

    /// A wide operation is done a word at a time, and a word of the constant that becomes zero saves one.
    /// Within a word all constants cost the same, and the one in the source is the likelier to match an idiom.
    fn shrink_constant(&self, inst: Inst) -> Option<Plan> {
        let (data, wanted) = (&self.function[inst], self.demanded.of(inst));
        let Op::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Mul, lhs, rhs } =
            data.op
        else {
            return None;
        };
        let (position, constant) = [(1, rhs), (0, lhs)]
            .into_iter()
            .find_map(|(at, value)| Some((at, self.function.as_constant(value)?)))?;
        let old: Lanes<Bits> = constant_lanes(constant).into_iter().collect::<Option<_>>()?;
        let shrunk = |(value, mask): (&Bits, &Bits)| {
            value & &Bits::low_mask(mask.width(), mask.active_bits().next_multiple_of(WORD))
        };
        let new: Lanes<Bits> = old.iter().zip(wanted).map(shrunk).collect();
        let cost = |lanes: &[Bits]| lanes.iter().map(costly_words).sum::<usize>();
        (wanted[0].width() > WORD && cost(&new) < cost(&old)).then(|| {
            let step = Stage::SetOperand { inst, position, to: integer_constant(&data.ty, new) };
            Plan::changing(inst, "shrunk-constant", vec![step])
        })
    }
}

/// Words of all ones are left out: they belong to a `not`, a small negative number or a mask that keeps them.
fn costly_words(value: &Bits) -> usize {
    let words = (0..value.width().div_ceil(WORD)).map(|word| value.ashr(word * WORD).sresize(WORD));
    words.filter(|word| !word.is_zero() && !word.is_ones()).count()
}
