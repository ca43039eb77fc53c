//! Takes extensions, and sums and products with constants, off an index, so that addresses can share a base.

use veriptx_ir::intrinsics::template::is_lone_access;
use veriptx_ir::{BinaryOp, Callee, CastOp, Flags, Inst, Op, Value};

use super::Selector;
use super::bounds::Bounds;
use crate::analysis::fold::constant_last;
use crate::ptx::code::{Sign, Style, low_mask};

/// How many instructions are folded into one index.
const MAX_FOLDED: usize = 6;
/// How many casts and offsets an address is followed through.
const MAX_FOLLOWED: u32 = 4;

/// `value`, extended or truncated to the width of a pointer, times `scale`, plus `offset`.
#[derive(Clone, Copy)]
pub(super) struct Index {
    pub value: Value,
    pub sign: Sign,
    pub scale: u64,
    pub offset: u64,
}

impl Selector<'_> {
    /// `value` is the operand of the `getelementptr` `user` at `position`.
    pub(super) fn decompose(&mut self, user: Inst, position: usize, value: Value, scale: u64) -> Index {
        let (trusts_flags, width) = (!self.is_frozen(user, MAX_FOLLOWED), self.shape_of(user.into()).width);
        let whole = Index { value, sign: Sign::Signed, scale, offset: 0 };
        let most = if self.code.style == Style::Tuned { MAX_FOLDED } else { 0 };
        let peeled = std::iter::successors(Some(whole), |index| self.peel(index, width, trusts_flags));
        let index = peeled.take(most + 1).last().unwrap_or(whole);
        if index.value != value {
            self.claim_operand(user, position, &index);
        }
        index
    }

    /// Whether poison in `inst` turns into a definite value, which a proof with no certificate takes to be the one with no flags.
    fn is_frozen(&self, inst: Inst, depth: u32) -> bool {
        self.users.of(inst.into()).iter().any(|&user| match &self.function[user].op {
            Op::Freeze { .. } => true,
            Op::Call(call) => matches!(&call.callee, Callee::Asm(asm) if !is_lone_access(&asm.text)),
            Op::Cast { .. } | Op::Gep { .. } => depth > 0 && self.is_frozen(user, depth - 1),
            _ => false,
        })
    }

    fn peel(&self, index: &Index, pointer_width: u32, trusts_flags: bool) -> Option<Index> {
        let data = &self.function[index.value.as_inst()?];
        let width = data.ty.int_width()?;
        let (is_extended, is_signed) = (width < pointer_width, index.sign == Sign::Signed);
        let has = |flag| trusts_flags && data.flags.contains(flag);
        // Below half its range, a number is the same however it is extended.
        let is_small = |value| {
            let width = self.shape_of(value).width;
            width <= 64 && Bounds::of(self.function, value).most <= low_mask(width - 1)
        };
        match data.op {
            Op::Cast { op: op @ (CastOp::SExt | CastOp::ZExt), value } => {
                let may_be_signed = (is_signed || !is_extended)
                    && (op == CastOp::SExt || has(Flags::NNEG) || is_small(value));
                let sign = if may_be_signed { Sign::Signed } else { Sign::Unsigned };
                (may_be_signed || op == CastOp::ZExt).then_some(Index { value, sign, ..*index })
            }
            Op::Binary { op, lhs, rhs } => {
                let (value, rhs) = constant_last(op, lhs, rhs);
                let bits = self.function.as_int(rhs)?;
                let constant = if is_signed { bits.sresize(64) } else { bits.resize(64) }.to_u64()?;
                // An extension only distributes over arithmetic that does not wrap.
                let is_exact = || {
                    !is_extended
                        || has(if is_signed { Flags::NSW } else { Flags::NUW })
                        || is_small(index.value)
                };
                let is_disjoint = || has(Flags::DISJOINT) || Bounds::of(self.function, value).lacks(constant);
                let (factor, addend) = match op {
                    BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add if is_disjoint() => (1, constant),
                    BinaryOp::Add if is_exact() => (1, constant),
                    BinaryOp::Sub if is_exact() => (1, constant.wrapping_neg()),
                    BinaryOp::Mul if is_exact() => (constant, 0),
                    BinaryOp::Shl if is_exact() => (1u64.checked_shl(bits.to_count())?, 0),
                    _ => return None,
                };
                let offset = index.offset.wrapping_add(index.scale.wrapping_mul(addend));
                Some(Index { value, scale: index.scale.wrapping_mul(factor), offset, ..*index })
            }
            _ => None,
        }
    }
}
