//! What an operation costs on a GPU, in tenths of a 32-bit addition.

use egg::Id;
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{BinaryOp, CastOp};

use super::graph::{Graph, constant_of};
use super::operator::Operator;

const REGISTER_BITS: u32 = 32;

pub(super) fn registers(width: u32) -> u32 {
    width.div_ceil(REGISTER_BITS)
}

pub(super) fn of(graph: &Graph, operator: Operator, width: u32, operands: &[Id]) -> u32 {
    use {BinaryOp::*, IntegerOp::*};
    let is_power = |&id: &Id| constant_of(graph, id).is_some_and(|number| number.exponent().is_some());
    let is_constant = |&id: &Id| constant_of(graph, id).is_some();
    let width = if let Operator::Compare(_) = operator { graph[operands[0]].data.width() } else { width };
    let in_a_register = match operator {
        // Truncation only renames a register, unless it has to set a predicate.
        Operator::Cast(CastOp::Trunc) if width > 1 => return 1,
        Operator::Cast(_) => return 10,
        // These become a shift or a mask anyway, so a rewrite would only lose their flags.
        Operator::Binary(Mul) if operands.iter().any(is_power) => 10,
        Operator::Binary(UDiv | URem) if is_power(&operands[1]) => 10,
        // A wide product takes three narrow ones.
        Operator::Binary(Mul) if width > REGISTER_BITS => return 45,
        Operator::Binary(Mul) => 15,
        Operator::Binary(SDiv | SRem) if is_power(&operands[1]) => 40,
        Operator::Binary(UDiv) if is_constant(&operands[1]) => 40,
        Operator::Binary(SDiv | URem) if is_constant(&operands[1]) => 55,
        Operator::Binary(SRem) if is_constant(&operands[1]) => 70,
        Operator::Binary(UDiv | URem) => 200 * registers(width),
        Operator::Binary(SDiv | SRem) => 250 * registers(width),
        Operator::Intrinsic(Fshl | Fshr) if width < REGISTER_BITS => 40,
        // Known bits do not flow through these, so a plain operation is better where it will do.
        Operator::Intrinsic(Fshl | Fshr | Bswap) => 11,
        Operator::Intrinsic(Prmt) => 12,
        Operator::Intrinsic(Ctlz | Cttz | Ctpop | BitReverse) => 20,
        _ => 10,
    };
    // There is no 8-bit arithmetic: it is done on wider registers, with an extension somewhere.
    in_a_register * registers(width) + if width == 8 { 5 } else { 0 }
}
