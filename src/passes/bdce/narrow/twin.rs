//! Which instructions have a narrow twin: one that gives their low bits, from the low bits of their operands.

use veriptx_ir::intrinsics::{IntegerOp, Kind};
use veriptx_ir::semantics::Sign::{self, Signed, Unsigned};
use veriptx_ir::{BinaryOp, Flags, Inst, IntPredicate, Op, Value};

use crate::passes::bdce::Facts;

#[derive(Clone, Copy)]
pub(super) enum Twin {
    /// With the flags that hold of the twin too.
    Binary(BinaryOp, Flags),
    Compare(IntPredicate),
    Intrinsic(IntegerOp),
    Select,
    Phi,
    /// It reads a part of what `load` reads, this many bytes on. The member is that load, or a shift of it.
    Load {
        load: Inst,
        offset: u64,
    },
}

impl Twin {
    pub fn takes_twins(&self) -> bool {
        !matches!(self, Self::Load { .. })
    }

    /// The rule, after its rank.
    pub fn rule(self) -> (u8, &'static str) {
        match self {
            Self::Binary(op, _) if op.is_division() => (3, "narrowed-division"),
            Self::Phi => (2, "narrowed-phi"),
            Self::Load { .. } => (1, "narrowed-load"),
            _ => (0, "narrowed"),
        }
    }
}

impl Facts<'_> {
    /// The width that `inst` works at.
    pub(super) fn working_width(&self, inst: Inst) -> Option<u32> {
        match self.function[inst].op {
            Op::IntCompare { lhs, .. } => self.function.type_of(lhs).int_width(),
            _ => self.function[inst].ty.int_width(),
        }
    }

    pub(super) fn twin(&self, inst: Inst, width: u32) -> Option<Twin> {
        let data = &self.function[inst];
        if self.working_width(inst)? <= width || self.demanded.of(inst).is_empty() {
            return None;
        }
        let all_fit =
            |sign| data.op.operands().into_iter().all(|&operand| self.known.fits(operand, sign, width));
        let twin = match (&data.op, data.op.intrinsic()) {
            (&Op::Binary { op, lhs, rhs }, _) => match self.part_of_load(op, lhs, rhs, width) {
                Some(part) => part,
                None => {
                    let op = self.binary_twin(op, lhs, rhs, width)?;
                    Twin::Binary(op, self.lasting_flags(inst, width, all_fit))
                }
            },
            (&Op::IntCompare { predicate, .. }, _) if all_fit(Signed) => Twin::Compare(predicate),
            (&Op::IntCompare { predicate, .. }, _) if all_fit(Unsigned) => {
                Twin::Compare(predicate.unsigned())
            }
            (Op::Select { .. }, _) => Twin::Select,
            (Op::Phi { incoming }, _) if incoming.iter().all(|edge| self.cfg.is_reachable(edge.0)) => {
                Twin::Phi
            }
            (Op::Load { .. }, _) if self.is_plain_load(inst) && self.demands_only_low(inst, width) => {
                Twin::Load { load: inst, offset: 0 }
            }
            (_, Some(Kind::Integer(op))) => Twin::Intrinsic(intrinsic_twin(op, all_fit)?),
            _ => return None,
        };
        // The validator cannot tell that two samples of an `undef` agree across widths.
        let tolerated = usize::from(matches!(twin, Twin::Binary(op, _) if !op.is_division()));
        let undefs = data.op.operands().into_iter().filter(|&&operand| self.known.undefs.may_be(operand));
        let is_literal = |operand: &Value| self.function.as_constant(*operand).is_some();
        (!undefs.clone().any(is_literal) && undefs.count() <= tolerated).then_some(twin)
    }

    fn binary_twin(&self, op: BinaryOp, lhs: Value, rhs: Value, width: u32) -> Option<BinaryOp> {
        use BinaryOp::*;
        let fits = |value, sign| self.known.fits(value, sign, width);
        let both_fit = |sign| fits(lhs, sign) && fits(rhs, sign);
        // The least number divided by -1 would be undefined in the narrow type alone.
        let cannot_overflow = || {
            self.known.fits(lhs, Signed, width - 1)
                || self.known.fits(lhs, Unsigned, width - 1)
                || self.known.range(rhs).is_some_and(|it| it.least > -1 || it.greatest < -1)
        };
        match op {
            Shl | LShr | AShr if !self.known.fits(rhs, Unsigned, width.ilog2()) => None,
            Add | Sub | Mul | And | Or | Xor | Shl => Some(op),
            LShr | AShr if fits(lhs, Unsigned) => Some(LShr),
            AShr if fits(lhs, Signed) => Some(AShr),
            UDiv | SDiv if both_fit(Unsigned) => Some(UDiv),
            URem | SRem if both_fit(Unsigned) => Some(URem),
            SDiv | SRem if both_fit(Signed) && cannot_overflow() => Some(op),
            _ => None,
        }
    }

    /// What does not wrap when wide does not when narrow, if all its values fit. Addresses are analysed by that.
    fn lasting_flags(&self, inst: Inst, width: u32, operands_fit: impl Fn(Sign) -> bool) -> Flags {
        let data = &self.function[inst];
        // The overflow of a product of two variables is too hard a question for the solver.
        let is_easy = match data.op {
            Op::Binary { op: BinaryOp::Mul | BinaryOp::Shl, rhs, .. } => {
                self.function.as_constant(rhs).is_some()
            }
            _ => true,
        };
        let lasts = |sign| is_easy && operands_fit(sign) && self.known.fits(inst.into(), sign, width);
        let lost = [(Flags::NUW, Unsigned), (Flags::NSW, Signed)]
            .into_iter()
            .filter(|&(flag, sign)| data.flags.contains(flag) && !lasts(sign));
        lost.fold(data.flags.without(Flags::EXACT), |flags, (flag, _)| flags.without(flag))
    }

    /// A shift that picks an aligned part out of a load that has no other use.
    fn part_of_load(&self, op: BinaryOp, lhs: Value, rhs: Value, width: u32) -> Option<Twin> {
        let (load, low) = (lhs.as_inst()?, self.function.as_int(rhs)?.to_count());
        let is_part = matches!(op, BinaryOp::LShr | BinaryOp::AShr)
            && low.is_multiple_of(width)
            && (1..=self.working_width(load)?.checked_sub(width)?).contains(&low);
        (is_part && self.users.of(load).len() == 1 && self.is_plain_load(load))
            .then_some(Twin::Load { load, offset: (low / 8).into() })
    }

    fn is_plain_load(&self, inst: Inst) -> bool {
        let data = &self.function[inst];
        matches!(data.op, Op::Load { access, .. } if access.is_plain())
            && data.ty.vector_len().is_none()
            && data.ty.int_width().is_some_and(|width| width.is_multiple_of(8))
            // It would be lost, and it lets the load go through the read-only cache.
            && data.metadata.get("invariant.load").is_none()
            && !self.known.undefs.may_be(inst.into())
    }
}

fn intrinsic_twin(op: IntegerOp, operands_fit: impl Fn(Sign) -> bool) -> Option<IntegerOp> {
    use IntegerOp::*;
    match op {
        SMin | SMax | UMin | UMax if operands_fit(Signed) => Some(op),
        SMin | UMin if operands_fit(Unsigned) => Some(UMin),
        SMax | UMax if operands_fit(Unsigned) => Some(UMax),
        _ => None,
    }
}
