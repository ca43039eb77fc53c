//! What a loop of one block surely writes to an array, if it counts with constants. libdevice's `sin` fills its array so.

use std::ops::Range;

use rustc_hash::FxHashMap;
use veriptx_ir::{BinaryOp, Block, CastOp, DataLayout, Function, Inst, IntPredicate, Op, Value};

const MAX_ITERATIONS: usize = 256;
const MAX_DEPTH: u32 = 12;

/// From 0 to `i32::MAX`, so that neither widths nor signs matter.
#[derive(Clone, Copy)]
enum Known {
    Number(i32),
    /// So far into the array.
    Address(i32),
}

struct Iteration<'f> {
    function: &'f Function,
    array: Inst,
    phis: FxHashMap<Value, Known>,
}

impl Iteration<'_> {
    fn evaluate(&self, value: Value, depth: u32) -> Option<Known> {
        use Known::{Address, Number};
        (depth < MAX_DEPTH && self.function.type_of(value).int_width().is_none_or(|it| it >= 32))
            .then_some(())?;
        if let Some(bits) = self.function.as_int(value) {
            return i32::try_from(bits.to_u64()?).ok().map(Number);
        }
        let of = |value| self.evaluate(value, depth + 1);
        match *self.function.definition(value)? {
            Op::Alloca { .. } if value == self.array.into() => Some(Address(0)),
            // It adds the start of a window, so a mere number does not come through.
            Op::Cast { op: CastOp::AddrSpaceCast, value } => of(value).filter(|it| matches!(it, Address(_))),
            Op::Cast { op: CastOp::IntToPtr | CastOp::PtrToInt, value } => of(value),
            Op::Cast { op: CastOp::ZExt | CastOp::SExt, value } => of(value),
            Op::Binary { op, lhs, rhs } => match (op, of(lhs)?, of(rhs)?) {
                (BinaryOp::Add, Number(a), Number(b)) => a.checked_add(b).map(Number),
                (BinaryOp::Add, Address(a), Number(b)) | (BinaryOp::Add, Number(a), Address(b)) => {
                    a.checked_add(b).map(Address)
                }
                (BinaryOp::Mul, Number(a), Number(b)) => a.checked_mul(b).map(Number),
                (BinaryOp::Shl, Number(a), Number(b @ ..31)) => a.checked_mul(1 << b).map(Number),
                _ => None,
            },
            _ => self.phis.get(&value).copied(),
        }
    }

    fn holds(&self, condition: Value) -> Option<bool> {
        let &Op::IntCompare { predicate, lhs, rhs } = self.function.definition(condition)? else {
            return None;
        };
        match (predicate, self.evaluate(lhs, 0)?, self.evaluate(rhs, 0)?) {
            (IntPredicate::Ne, Known::Number(a), Known::Number(b)) => Some(a != b),
            (IntPredicate::Ult | IntPredicate::Slt, Known::Number(a), Known::Number(b)) => Some(a < b),
            _ => None,
        }
    }

    /// Gives the phis of `block` their values on its own edge, or else on its only other one.
    fn enter(&mut self, block: Block, is_again: bool) {
        let known = |phi: Inst| {
            let Op::Phi { incoming } = &self.function[phi].op else { return None };
            let [_, _] = incoming[..] else { return None };
            Some((phi.into(), self.evaluate(incoming.iter().find(|it| (it.0 == block) == is_again)?.1, 0)?))
        };
        self.phis = self.function.phis(block).filter_map(known).collect();
    }
}

/// The bytes of `array` that `store`, which is in `block`, has written once control leaves that.
pub(super) fn filled(
    layout: &DataLayout,
    function: &Function,
    array: Inst,
    block: Block,
    store: Inst,
) -> Option<Vec<Range<i64>>> {
    let &Op::Store { value, pointer, .. } = &function[store].op else { return None };
    let &Op::Branch { condition, then, .. } = function.terminator(block) else { return None };
    (then == block).then_some(())?;
    let (mut now, mut bytes) = (Iteration { function, array, phis: FxHashMap::default() }, Vec::new());
    for count in 0..MAX_ITERATIONS {
        now.enter(block, count > 0);
        let Known::Address(start) = now.evaluate(pointer, 0)? else { return None };
        bytes.push(start.into()..i64::from(start) + layout.store_size(function.type_of(value)) as i64);
        if !now.holds(condition)? {
            return Some(bytes);
        }
    }
    None
}
