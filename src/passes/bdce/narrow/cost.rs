//! What narrowing an expression saves, in instructions of a GPU.
//!
//! Registers have 32 bits, so below that width an operation saves nothing, and only casts can disappear.

use veriptx_ir::semantics::Sign;
use veriptx_ir::{BinaryOp, CastOp, Function, Inst, Op, OrderedSet, Value};

use super::Narrowing;
use super::twin::Twin;
use crate::passes::bdce::{Facts, WORD};

/// For each word that goes. A product needs each word times each other, and a wide division is a subroutine.
const MULTIPLICATION: i64 = 3;
const DIVISION: i64 = 40;

/// What an extension widens, if `value` is one.
pub(super) fn extended(function: &Function, value: Value) -> Option<(CastOp, Value)> {
    match function.definition(value)? {
        &Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), value } => Some((op, value)),
        _ => None,
    }
}

impl Narrowing {
    /// The wide values that come in from outside.
    pub(super) fn leaves(&self, function: &Function) -> OrderedSet<Value> {
        let members = self.members.iter().filter(|(_, member)| member.twin.takes_twins());
        let operands = members.flat_map(|(&inst, member)| {
            let conditions = usize::from(matches!(member.twin, Twin::Select));
            function[inst].op.operands().into_iter().skip(conditions).copied()
        });
        operands
            .filter(|operand| operand.as_inst().is_none_or(|it| !self.members.contains_key(&it)))
            .collect()
    }
}

impl Facts<'_> {
    pub(super) fn gain(&self, narrowing: &Narrowing) -> i64 {
        let Narrowing { width, members, truncations } = narrowing;
        let has_new_width = |value: Value| self.function.type_of(value).int_width() == Some(*width);
        let of_leaf = |leaf: Value| match (extended(self.function, leaf), leaf) {
            (Some((_, source)), Value::Inst(extension)) => {
                let is_inside = |user: &Inst| members.contains_key(user);
                i64::from(self.users.of(extension).iter().all(is_inside)) - i64::from(!has_new_width(source))
            }
            _ => -i64::from(self.function.as_constant(leaf).is_none()),
        };
        let of_members = members
            .iter()
            .map(|(&inst, it)| self.saving(inst, it.twin, *width) - i64::from(it.widening.is_some()));
        let of_truncations = truncations.iter().map(|&inst| i64::from(has_new_width(inst.into())));
        narrowing.leaves(self.function).into_iter().map(of_leaf).chain(of_members).chain(of_truncations).sum()
    }

    fn saving(&self, inst: Inst, twin: Twin, width: u32) -> i64 {
        let words = i64::from(self.working_width(inst).unwrap_or(width).div_ceil(WORD)) - 1;
        let is_widening_product = || {
            let operands = self.function[inst].op.operands();
            [Sign::Unsigned, Sign::Signed]
                .into_iter()
                .any(|sign| operands.iter().all(|&&it| self.known.fits(it, sign, WORD)))
        };
        match twin {
            // A byte lives in a wider register, whose other bits these have to clear first.
            Twin::Binary(BinaryOp::LShr | BinaryOp::AShr, _) | Twin::Compare(_) | Twin::Intrinsic(_)
                if width == 8 =>
            {
                words - 1
            }
            Twin::Binary(op, _) if op.is_division() => words * DIVISION - i64::from(width == 8),
            Twin::Binary(BinaryOp::Mul, _) if !is_widening_product() => words * MULTIPLICATION,
            _ => words,
        }
    }
}
