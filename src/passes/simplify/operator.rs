//! The operators that rules and e-graphs are made of: LLVM's, without flags, and total.

use std::cmp::Ordering;

use smallvec::SmallVec;
use veriptx_ir::intrinsics::{IntegerOp, Kind};
use veriptx_ir::semantics::{self, Domain, Scalar};
use veriptx_ir::{BinaryOp, CastOp, Constant, Flags, Function, IntPredicate, Op, Type, Value};

use crate::analysis::bits::LaneOp;

/// The widths at which rules are proved. The pass leaves all others alone.
pub(super) const WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];

pub(super) type Operands<T> = SmallVec<[T; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Binary(BinaryOp),
    /// Never "greater": that is "less" with the operands exchanged.
    Compare(IntPredicate),
    Cast(CastOp),
    Select,
    Intrinsic(IntegerOp),
}

/// With the number of operands that each has here.
const INTRINSICS: [(&str, IntegerOp, usize); 13] = [
    ("abs", IntegerOp::Abs, 1),
    ("smin", IntegerOp::SMin, 2),
    ("smax", IntegerOp::SMax, 2),
    ("umin", IntegerOp::UMin, 2),
    ("umax", IntegerOp::UMax, 2),
    ("ctlz", IntegerOp::Ctlz, 1),
    ("cttz", IntegerOp::Cttz, 1),
    ("ctpop", IntegerOp::Ctpop, 1),
    ("bswap", IntegerOp::Bswap, 1),
    ("bitreverse", IntegerOp::BitReverse, 1),
    ("fshl", IntegerOp::Fshl, 3),
    ("fshr", IntegerOp::Fshr, 3),
    ("prmt", IntegerOp::Prmt, 3),
];

impl Operator {
    /// The operator with this name, on `operands`. `None` if there is none that takes so many.
    pub fn named<T>(name: &str, operands: &mut [T]) -> Option<Self> {
        let operator = (BinaryOp::from_keyword(name).map(Self::Binary))
            .or_else(|| IntPredicate::from_keyword(name).map(Self::Compare))
            .or_else(|| CastOp::from_keyword(name).map(Self::Cast))
            .or_else(|| INTRINSICS.iter().find(|row| row.0 == name).map(|row| Self::Intrinsic(row.1)))
            .or((name == "select").then_some(Self::Select))?;
        (operator.arity()? == operands.len()).then(|| operator.without_greater(operands))
    }

    pub fn of(op: &Op) -> Option<(Self, Operands<Value>)> {
        let operator = match *op {
            Op::Binary { op, .. } => Self::Binary(op),
            Op::IntCompare { predicate, .. } => Self::Compare(predicate),
            Op::Cast { op, .. } => Self::Cast(op),
            Op::Select { .. } => Self::Select,
            _ => match op.intrinsic()? {
                Kind::Integer(op) => Self::Intrinsic(op),
                _ => return None,
            },
        };
        let mut operands: Operands<_> = op.operands().into_iter().take(operator.arity()?).copied().collect();
        Some((operator.without_greater(&mut operands), operands))
    }

    /// `None` for a cast or an intrinsic that is not one of ours.
    fn arity(self) -> Option<usize> {
        match self {
            Self::Binary(_) | Self::Compare(_) => Some(2),
            Self::Cast(op) => matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt).then_some(1),
            Self::Select => Some(3),
            Self::Intrinsic(op) => INTRINSICS.iter().find(|row| row.1 == op).map(|row| row.2),
        }
    }

    fn without_greater<T>(self, operands: &mut [T]) -> Self {
        use IntPredicate::*;
        let Self::Compare(predicate @ (Ugt | Uge | Sgt | Sge)) = self else { return self };
        operands.reverse();
        Self::Compare(predicate.swapped())
    }

    /// Whether LLVM's has a last operand, a flag that makes one input poison.
    pub fn has_poison_flag(self) -> bool {
        matches!(self, Self::Intrinsic(IntegerOp::Abs | IntegerOp::Ctlz | IntegerOp::Cttz))
    }

    pub fn is_commutative(self) -> bool {
        use IntegerOp::*;
        match self {
            Self::Binary(op) => op.is_commutative(),
            Self::Compare(predicate) => matches!(predicate, IntPredicate::Eq | IntPredicate::Ne),
            Self::Intrinsic(op) => matches!(op, SMin | SMax | UMin | UMax),
            Self::Cast(_) | Self::Select => false,
        }
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr))
    }

    /// Whether the IR has it, from a first operand of `from` bits to a result of `to` bits.
    pub fn exists(self, from: u32, to: u32) -> bool {
        match self {
            Self::Cast(CastOp::Trunc) => from > to,
            Self::Cast(_) => from < to,
            Self::Intrinsic(IntegerOp::Bswap) => to >= 16,
            Self::Intrinsic(IntegerOp::Prmt) => to == 32,
            _ => true,
        }
    }

    pub fn lane_op(self, width: u32) -> LaneOp {
        match self {
            Self::Binary(op) => LaneOp::Binary(op),
            Self::Compare(predicate) => LaneOp::Compare(predicate),
            Self::Cast(CastOp::SExt) => LaneOp::SignExtend(width),
            Self::Cast(_) => LaneOp::Resize(width),
            Self::Select => LaneOp::Select,
            Self::Intrinsic(op) => LaneOp::Intrinsic(op),
        }
    }

    /// The bits of the result. Where LLVM has poison or undefined behaviour, they are SMT-LIB's.
    pub fn evaluate<D: Domain>(self, d: &D, width: u32, operands: &[D::Word]) -> D::Word {
        let flag = self.has_poison_flag().then(|| d.truth(false));
        let lane = |bits| Scalar { bits, poison: d.truth(false) };
        let lanes: Operands<_> = operands.iter().copied().chain(flag).map(lane).collect();
        let result = match self {
            Self::Binary(op) => semantics::binary(d, op, Flags::NONE, lanes[0], lanes[1]),
            Self::Compare(predicate) => semantics::compare(d, predicate, Flags::NONE, lanes[0], lanes[1]),
            Self::Cast(op) => semantics::int_cast(d, op, Flags::NONE, lanes[0], width),
            Self::Select => semantics::select(d, lanes[0], lanes[1], lanes[2]),
            Self::Intrinsic(op) => semantics::integer_intrinsic(d, op, &lanes).0,
        };
        result.bits
    }

    /// The IR's operation, with a constant on the right where it can stand there.
    pub fn build(self, function: &mut Function, width: u32, mut operands: Operands<Value>) -> Option<Op> {
        let can_turn = self.is_commutative() || matches!(self, Self::Compare(_));
        let turns = can_turn && matches!(operands[0], Value::Const(_));
        if turns {
            operands.reverse();
        }
        operands.extend(self.has_poison_flag().then(|| function.constant(Constant::zero(Type::Int(1)))));
        Some(match (self, &operands[..]) {
            (Self::Binary(op), &[lhs, rhs]) => Op::Binary { op, lhs, rhs },
            (Self::Compare(predicate), &[lhs, rhs]) => {
                Op::IntCompare { predicate: if turns { predicate.swapped() } else { predicate }, lhs, rhs }
            }
            (Self::Cast(op), &[value]) => Op::Cast { op, value },
            (Self::Select, &[condition, then, otherwise]) => Op::Select { condition, then, otherwise },
            (Self::Intrinsic(op), _) => {
                op.call(Type::Int(width), operands.iter().map(|&it| (it, function.type_of(it).clone())))?
            }
            _ => return None,
        })
    }

    fn rank(self) -> (u8, u8) {
        match self {
            Self::Binary(op) => (0, op as u8),
            Self::Compare(predicate) => (1, predicate as u8),
            Self::Cast(op) => (2, op as u8),
            Self::Select => (3, 0),
            Self::Intrinsic(op) => (4, op as u8),
        }
    }
}

impl Ord for Operator {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Operator {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
