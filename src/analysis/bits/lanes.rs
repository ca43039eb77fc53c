//! Integer values as lanes, and how instructions move bits between them.

use smallvec::{SmallVec, smallvec};
use veriptx_ir::intrinsics::{IntegerOp, Kind};
use veriptx_ir::{BinaryOp, Bits, CastOp, Constant, ConstantKind, Function, Inst, IntPredicate, Op, Type};

/// Larger values are not tracked, since a short type can spell an enormous one.
const MAX_LANES: u64 = 256;
const MAX_BITS: u64 = 1 << 14;

/// One fact for each lane. A value that is not tracked has no lanes.
pub type Lanes<T> = SmallVec<[T; 1]>;

/// `fact(width)` for each lane of an integer or a vector of integers.
pub(super) fn each_lane<T: Clone>(ty: &Type, fact: impl FnOnce(u32) -> T) -> Lanes<T> {
    match (ty.int_width(), ty.vector_len().unwrap_or(1)) {
        (Some(width), count) if count <= MAX_LANES && count * u64::from(width) <= MAX_BITS => {
            smallvec![fact(width); count as usize]
        }
        _ => Lanes::new(),
    }
}

pub(super) fn is_tracked(ty: &Type) -> bool {
    !each_lane(ty, |_| ()).is_empty()
}

/// The lanes of a tracked constant. `None` stands for `undef`, `poison` or an expression.
pub fn constant_lanes(constant: &Constant) -> Lanes<Option<Bits>> {
    let lane = |index: usize| match constant.ty {
        Type::Vector(_) => constant.member(index as u64)?.as_int().cloned(),
        _ => constant.as_int().cloned(),
    };
    (0..each_lane(&constant.ty, |_| ()).len()).map(lane).collect()
}

/// The constant of an integer type that has these lanes.
pub fn integer_constant(ty: &Type, lanes: Lanes<Bits>) -> Constant {
    match ty {
        _ if lanes.iter().all(Bits::is_zero) => Constant::zero(ty.clone()),
        Type::Vector(_) => Constant {
            ty: ty.clone(),
            kind: ConstantKind::Members(lanes.into_iter().map(Constant::int).collect()),
        },
        _ => Constant::int(lanes[0].clone()),
    }
}

/// The same bits in lanes of another width, as a `bitcast` lays them out.
pub(super) fn regroup<'b>(lanes: impl Iterator<Item = &'b Bits>, width: u32) -> Lanes<Bits> {
    let Some(whole) = lanes.cloned().reduce(|low, high| high.concat(&low)) else { return Lanes::new() };
    (0..whole.width() / width).map(|lane| whole.extract(lane * width, width)).collect()
}

/// An operation whose result depends, in each lane, on that lane of its operands.
/// A scalar operand of a vector operation counts in every lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LaneOp {
    Binary(BinaryOp),
    Compare(IntPredicate),
    /// `trunc` or `zext` to this width.
    Resize(u32),
    SignExtend(u32),
    Select,
    Intrinsic(IntegerOp),
}

/// How an instruction's bits come from those of its operands.
pub(super) enum Flow {
    Lanewise(LaneOp),
    /// Each lane is a copy of a lane of the operand at some position, or else poison.
    Routed(Vec<Option<(usize, usize)>>),
    Bitcast,
    Phi,
    /// Any bit may depend on anything.
    Opaque,
}

impl Flow {
    pub fn of(function: &Function, inst: Inst) -> Self {
        let (op, ty) = (&function[inst].op, &function[inst].ty);
        let all_tracked =
            is_tracked(ty) && op.operands().iter().all(|&&operand| is_tracked(function.type_of(operand)));
        let Some(width) = ty.int_width().filter(|_| all_tracked) else { return Self::Opaque };
        let lane_count = |value| function.type_of(value).lane_count() as usize;
        let lane_at = |vector, index| {
            Some(function.as_int(index)?.to_count() as usize).filter(|&lane| lane < lane_count(vector))
        };
        match *op {
            Op::Binary { op, .. } => Self::Lanewise(LaneOp::Binary(op)),
            Op::IntCompare { predicate, .. } => Self::Lanewise(LaneOp::Compare(predicate)),
            Op::Cast { op: CastOp::Trunc | CastOp::ZExt, .. } => Self::Lanewise(LaneOp::Resize(width)),
            Op::Cast { op: CastOp::SExt, .. } => Self::Lanewise(LaneOp::SignExtend(width)),
            Op::Cast { op: CastOp::Bitcast, .. } => Self::Bitcast,
            Op::Select { .. } => Self::Lanewise(LaneOp::Select),
            Op::Phi { .. } => Self::Phi,
            Op::ExtractElement { vector, index } => {
                lane_at(vector, index).map_or(Self::Opaque, |lane| Self::Routed(vec![Some((0, lane))]))
            }
            Op::InsertElement { vector, index, .. } => {
                lane_at(vector, index).map_or(Self::Opaque, |inserted| {
                    let source = |lane| Some(if lane == inserted { (1, 0) } else { (0, lane) });
                    Self::Routed((0..lane_count(vector)).map(source).collect())
                })
            }
            Op::Shuffle { lhs, ref mask, .. } => {
                let count = lane_count(lhs);
                let source =
                    |&lane: &Option<u32>| lane.map(|lane| (lane as usize / count, lane as usize % count));
                Self::Routed(mask.iter().map(source).collect())
            }
            _ => match op.intrinsic() {
                Some(Kind::Integer(op)) => Self::Lanewise(LaneOp::Intrinsic(op)),
                _ => Self::Opaque,
            },
        }
    }
}

/// One lane of each operand of a [`LaneOp`].
pub(super) fn lane_of_each<T: Clone>(operands: &[Lanes<T>], lane: usize) -> SmallVec<[T; 3]> {
    operands.iter().map(|lanes| lanes[lane % lanes.len()].clone()).collect()
}
