//! Division by a variable, which takes a GPU twenty instructions at 32 bits, and a subroutine at 64.

mod bypass;
mod remainders;

use veriptx_ir::{BinaryOp, Function, Inst, Op, Type, Value};

pub use self::bypass::BypassSlowDivision;
pub use self::remainders::DivRemPairs;

/// Which of `wanted` `inst` is, and its operands, if it has 32 or 64 bits and divides by a variable.
fn operands(function: &Function, inst: Inst, wanted: [BinaryOp; 2]) -> Option<(usize, [Value; 2])> {
    let Op::Binary { op, lhs, rhs } = function[inst].op else { return None };
    let position = wanted.iter().position(|&it| it == op)?;
    (function[inst].flags.is_empty()
        && [Type::I32, Type::I64].contains(&function[inst].ty)
        && function.as_constant(rhs).is_none())
    .then_some((position, [lhs, rhs]))
}
