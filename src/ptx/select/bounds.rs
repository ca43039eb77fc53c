//! How great an integer can be, and how many of its low bits are zero.
//!
//! This looks at a few instructions only, and trusts no flag, condition or phi: the proof of the PTX must see the same
//! from the terms alone.

use veriptx_ir::intrinsics::{IntegerOp, Kind};
use veriptx_ir::{BinaryOp, Bits, CastOp, Function, Op, Value};

use super::asm::register_read;
use crate::ptx::code::low_mask;

const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy)]
pub struct Bounds {
    /// As an unsigned number. It means nothing for an integer of more than 64 bits.
    pub most: u64,
    pub zeros: u32,
}

impl Bounds {
    pub fn of(function: &Function, value: Value) -> Self {
        Self::within(function, value, MAX_DEPTH)
    }

    /// Whether it has none of these bits, so that setting them is a sum.
    pub fn lacks(self, bits: u64) -> bool {
        bits & low_mask(u64::BITS - self.most.leading_zeros()) & !low_mask(self.zeros) == 0
    }

    fn within(function: &Function, value: Value, depth: u32) -> Self {
        let width = function.type_of(value).int_width().unwrap_or(u32::MAX);
        let all = low_mask(width);
        let (most, zeros) = match (function.as_int(value).and_then(Bits::to_u64), function.definition(value))
        {
            _ if width > 64 => (None, 0),
            (Some(constant), _) => (Some(constant), constant.trailing_zeros()),
            (_, Some(op)) if depth > 0 => Self::result(function, op, depth - 1),
            _ => (None, 0),
        };
        Self { most: most.filter(|&most| most <= all).unwrap_or(all), zeros: zeros.min(width) }
    }

    /// The greatest result if nothing wraps, and its zeros.
    fn result(function: &Function, op: &Op, depth: u32) -> (Option<u64>, u32) {
        use BinaryOp::*;
        let of = |value| Self::within(function, value, depth);
        let kind = op.intrinsic().or_else(|| Some(register_read(op.as_call()?)?.kind));
        match (op, kind) {
            (&Op::Binary { op, lhs, rhs }, _) => {
                let (a, b) = (of(lhs), of(rhs));
                let count = function.as_int(rhs).map(Bits::to_count).filter(|&count| count < 64);
                let is_power =
                    |it| function.as_int(it).and_then(Bits::to_u64).is_some_and(u64::is_power_of_two);
                match (op, count) {
                    (Add | Or | Xor, _) => (a.most.checked_add(b.most), a.zeros.min(b.zeros)),
                    (Sub, _) => (None, a.zeros.min(b.zeros)),
                    (Mul, _) => (a.most.checked_mul(b.most), a.zeros.saturating_add(b.zeros)),
                    (And, _) => (Some(a.most.min(b.most)), a.zeros.max(b.zeros)),
                    (Shl, Some(count)) => (a.most.checked_mul(1 << count), a.zeros + count),
                    (LShr, Some(count)) => (Some(a.most >> count), 0),
                    (UDiv, _) if is_power(rhs) => (Some(a.most / b.most), 0),
                    (URem, _) if is_power(rhs) => (Some(a.most.min(b.most - 1)), 0),
                    _ => (None, 0),
                }
            }
            (&Op::Cast { op: CastOp::ZExt, value }, _) => {
                let narrow = of(value);
                (Some(narrow.most), narrow.zeros)
            }
            (&Op::Cast { op: CastOp::SExt | CastOp::Trunc, value }, _) => (None, of(value).zeros),
            (Op::Call(call), Some(Kind::Integer(IntegerOp::UMin))) => {
                (call.args.iter().map(|&arg| of(arg).most).min(), 0)
            }
            (_, Some(Kind::Register(register))) => (register.bounds_in(function).map(|bounds| bounds.1), 0),
            _ => (None, 0),
        }
    }
}
