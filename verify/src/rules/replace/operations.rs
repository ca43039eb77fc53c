//! One lane of an operation that is a function of its operands, as terms.

use std::ops::Range;

use smallvec::SmallVec;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{self, Domain, Scalar, Sign};
use veriptx_ir::{
    AddrSpace, BinaryOp, Bits, CastOp, DataLayout, Flags, FloatPredicate, Function, Inst, InstData, Op, Type,
};

use crate::model::PROVENANCE_WIDTH;
use crate::rules::instructions::has_plain_value;
use crate::symbolic::{canonical_predicate, is_ieee};
use crate::term::{FloatFunction, FloatOperation, Format, Name, Term, Terms};

/// One scalar of a value.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub bits: Term,
    pub poison: Term,
    /// `None` for a number, and for a pointer that was made from one.
    pub provenance: Option<Term>,
}

impl Lane {
    pub fn plain(bits: Term) -> Self {
        Self { bits, poison: Term::FALSE, provenance: None }
    }

    pub fn scalar(self) -> Scalar<Term> {
        Scalar { bits: self.bits, poison: self.poison }
    }

    pub fn of(Scalar { bits, poison }: Scalar<Term>) -> Self {
        Self { bits, poison, provenance: None }
    }

    /// The pointer that is `offset` bytes further on.
    pub fn advanced(self, t: &Terms, offset: u64) -> Self {
        match offset {
            0 => self,
            _ => Self {
                bits: t.add(self.bits, t.like(self.bits, offset)),
                provenance: Some(self.object(t)),
                ..self
            },
        }
    }

    /// The object that it reaches as a pointer: its own, or else the one at its address.
    pub fn object(self, t: &Terms) -> Term {
        self.provenance.unwrap_or_else(|| t.apply(Name::Model("object at"), PROVENANCE_WIDTH, &[self.bits]))
    }
}

/// What a cast from `space` to a generic pointer adds to a provenance. No instruction takes it off, so a pointer to
/// `space` can stand only for a generic one that came from there, whatever is done to its address.
pub(super) fn space_tag(t: &Terms, space: AddrSpace) -> Term {
    t.apply(Name::Numbered("space", space.0), PROVENANCE_WIDTH, &[])
}

/// The type of one scalar of `ty`.
pub(super) fn lane_type(mut ty: &Type, mut lane: usize) -> Option<&Type> {
    while ty.is_aggregate() {
        let mut members = (0..ty.member_count()).filter_map(|index| ty.member(index));
        ty = members.find(|member| {
            lane.checked_sub(member.lane_count() as usize).map(|rest| lane = rest).is_none()
        })?;
    }
    Some(ty.scalar())
}

/// The scalars of a value in memory: where each starts, and its type. `None` if some are not made of whole bytes.
pub(super) fn scalars(layout: &DataLayout, ty: &Type) -> Option<Vec<(Range<u64>, Type)>> {
    let mut found = Vec::new();
    for (start, leaf) in layout.leaves(ty) {
        let size = layout.store_size(leaf.scalar());
        (leaf.vector_len().is_none() || layout.scalar_width(&leaf).is_multiple_of(8)).then_some(())?;
        found.extend(
            (0..leaf.lane_count())
                .map(|lane| (start + lane * size..start + (lane + 1) * size, leaf.scalar().clone())),
        );
    }
    Some(found)
}

/// Whether `inst` only moves lanes, to places that are known.
pub(super) fn is_routing(function: &Function, inst: Inst) -> bool {
    let is_within = |vector, index| {
        function
            .as_int(index)
            .and_then(Bits::to_u64)
            .is_some_and(|it| it < function.type_of(vector).lane_count())
    };
    let routes = match function[inst].op {
        Op::ExtractElement { vector, index } | Op::InsertElement { vector, index, .. } => {
            is_within(vector, index)
        }
        Op::ExtractValue { .. } | Op::InsertValue { .. } | Op::Shuffle { .. } => true,
        _ => false,
    };
    routes && has_plain_value(&function[inst])
}

/// The operand, and its lane, that a lane of a routing instruction is. `None` for poison.
pub(super) fn route(function: &Function, inst: Inst, lane: usize) -> Option<(usize, usize)> {
    let number = |index| Some(function.as_int(index)?.to_u64()? as usize);
    let inserted =
        |lanes: Range<usize>| Some(if lanes.contains(&lane) { (1, lane - lanes.start) } else { (0, lane) });
    match &function[inst].op {
        Op::ExtractElement { index, .. } => Some((0, number(*index)?)),
        Op::InsertElement { index, .. } => inserted(number(*index)?..number(*index)? + 1),
        Op::ExtractValue { aggregate, path } => {
            Some((0, function.type_of(*aggregate).member_lanes(path).start + lane))
        }
        Op::InsertValue { path, .. } => inserted(function[inst].ty.member_lanes(path)),
        Op::Shuffle { lhs, mask, .. } => {
            let (chosen, count) = (mask[lane]? as usize, function.type_of(*lhs).lane_count() as usize);
            Some((chosen / count, chosen % count))
        }
        _ => None,
    }
}

/// Whether the rules know what `inst` gives. It leaves nothing open, and has no effect.
pub(super) fn has_meaning(function: &Function, inst: Inst) -> bool {
    let data = &function[inst];
    is_routing(function, inst)
        || (is_exact(&data.op) && !data.flags.intersects(Flags::FAST) && has_plain_value(data))
}

pub(super) fn is_exact<V>(op: &Op<V>) -> bool {
    use CastOp::*;
    match op {
        Op::Binary { .. } | Op::IntCompare { .. } | Op::Select { .. } | Op::Gep { .. } => true,
        Op::Cast { op, .. } => {
            matches!(op, Trunc | ZExt | SExt | PtrToInt | IntToPtr | Bitcast | AddrSpaceCast)
        }
        _ => matches!(op.intrinsic(), Some(Kind::Integer(_) | Kind::Expect)),
    }
}

/// An operation, with the types of its result and its operands.
pub(super) struct Operation<'a, V> {
    pub op: &'a Op<V>,
    pub flags: Flags,
    pub ty: &'a Type,
    pub types: SmallVec<[&'a Type; 3]>,
}

impl<V> Operation<'_, V> {
    /// A lane of an operation that [`is_exact`], and whether it is undefined. `operand` is given a position and a lane.
    pub fn lane(
        &self,
        (t, layout): (&Terms, &DataLayout),
        lane: usize,
        mut operand: impl FnMut(usize, usize) -> Lane,
    ) -> Option<(Lane, Term)> {
        let (flags, width) = (self.flags, layout.scalar_width(lane_type(self.ty, lane)?));
        if let Op::Cast { op: CastOp::Bitcast, .. } = self.op {
            return Some((
                regroup(t, layout.scalar_width(self.types[0]), width, lane, |it| operand(0, it)),
                Term::FALSE,
            ));
        }
        // A scalar stands for all lanes. The overflow bits of an intrinsic come after its results.
        let own = |(position, ty): (usize, &&Type)| operand(position, lane % ty.lane_count() as usize);
        let x: SmallVec<[Lane; 3]> = self.types.iter().enumerate().map(own).collect();
        let result = match (self.op, self.op.intrinsic()) {
            (&Op::Binary { op, .. }, _) => {
                let (a, b) = (x[0].scalar(), x[1].scalar());
                let is_undefined = if op.is_division() {
                    semantics::division_is_undefined(t, op, a, b)
                } else {
                    Term::FALSE
                };
                return Some((Lane::of(semantics::binary(t, op, flags, a, b)), is_undefined));
            }
            (&Op::IntCompare { predicate, .. }, _) => {
                Lane::of(semantics::compare(t, predicate, flags, x[0].scalar(), x[1].scalar()))
            }
            (Op::Select { .. }, _) => {
                let has_provenance = x[1].provenance.or(x[2].provenance).is_some();
                let provenance = has_provenance.then(|| t.ite(x[0].bits, x[1].object(t), x[2].object(t)));
                Lane {
                    provenance,
                    ..Lane::of(semantics::select(t, x[0].scalar(), x[1].scalar(), x[2].scalar()))
                }
            }
            (Op::Gep { element, .. }, _) => {
                let (object, space) = (x[0].object(t), self.ty.address_space()?);
                let steps =
                    layout.gep_steps(element, x[1..].iter().map(|index| t.value(index.bits)?.to_u64()))?;
                let steps = steps.into_iter().zip(x[1..].iter().map(|index| index.scalar()));
                let in_bounds =
                    |address| t.apply(Name::Numbered("in bounds", space.0), 1, &[object, address]);
                Lane {
                    provenance: Some(object),
                    ..Lane::of(semantics::advance(t, flags, x[0].scalar(), steps, in_bounds))
                }
            }
            (Op::Cast { op: CastOp::AddrSpaceCast, .. }, _) => {
                let (from, to, object) =
                    (self.types[0].address_space()?, self.ty.address_space()?, x[0].object(t));
                let generic = t.to_generic(x[0].bits, from);
                let (bits, object) = match to {
                    AddrSpace::GENERIC => (generic, t.add(object, space_tag(t, from))),
                    _ => (t.apply(Name::Numbered("cast to", to.0), width, &[generic, object]), object),
                };
                Lane { bits, provenance: Some(object), ..x[0] }
            }
            (&Op::Cast { op, .. }, _) => Lane::of(semantics::int_cast(t, op, flags, x[0].scalar(), width)),
            (_, Some(Kind::Expect)) => x[0],
            (_, Some(Kind::Integer(op))) => {
                let scalars: SmallVec<[_; 3]> = x.iter().map(|it| it.scalar()).collect();
                let (value, overflow) = semantics::integer_intrinsic(t, op, &scalars);
                let is_overflow_bit = lane as u64 >= self.types[0].lane_count();
                Lane { bits: if is_overflow_bit { overflow? } else { value.bits }, ..Lane::of(value) }
            }
            _ => return None,
        };
        let range = self.op.as_call().and_then(|call| call.attributes.result.range());
        let is_outside =
            range.map_or(Term::FALSE, |(low, high)| semantics::outside_range(t, result.bits, low, high));
        Some((Lane { poison: t.or(result.poison, is_outside), ..result }, Term::FALSE))
    }
}

/// A lane of `width` bits, from lanes of `old`. It is poison if any of its bits is.
fn regroup(t: &Terms, old: u32, width: u32, lane: usize, mut operand: impl FnMut(usize) -> Lane) -> Lane {
    if old == width {
        return operand(lane);
    }
    let start = lane as u32 * width;
    let piece = |index: u32| {
        let (whole, low, high) =
            (operand(index as usize), start.max(index * old), (start + width).min((index + 1) * old));
        Lane { bits: t.extract(whole.bits, low - index * old, high - low), ..whole }
    };
    joined(t, (start / old..=(start + width - 1) / old).map(piece), width)
}

/// The low `width` bits of `pieces`, the first of which is the lowest.
pub(super) fn joined(t: &Terms, pieces: impl Iterator<Item = Lane>, width: u32) -> Lane {
    let join = |low: Lane, high: Lane| Lane {
        bits: t.concat(high.bits, low.bits),
        poison: t.or(low.poison, high.poison),
        ..low
    };
    let whole = pieces.reduce(join).unwrap_or(Lane::plain(Term::FALSE));
    Lane { bits: t.resize(Sign::Unsigned, whole.bits, width), provenance: None, ..whole }
}

/// The result that IEEE 754 gives a float operation, which is one that its flags allow. It is unknown where a denormal mode matters.
pub(super) fn ieee_result(
    t: &Terms,
    layout: &DataLayout,
    function: &Function,
    data: &InstData,
    mut arguments: Vec<Term>,
) -> Option<Term> {
    let (mut operation, mut is_negated) = (FloatOperation::of(&data.op)?, false);
    let (from, width) =
        (function.type_of(**data.op.operands().first()?).scalar().clone(), layout.scalar_width(&data.ty));
    if let FloatOperation::Compare(predicate) = &mut operation {
        let is_swapped;
        (*predicate, is_swapped, is_negated) = canonical_predicate(*predicate);
        if *predicate == FloatPredicate::False {
            return Some(t.truth(is_negated));
        }
        arguments.rotate_left(is_swapped.into());
    }
    let meaning = FloatFunction { operation, from, to: data.ty.scalar().clone() };
    (meaning.is_in_theory() && !function.attributes.function.has("strictfp")).then_some(())?;
    let [from, to] = [&meaning.from, &meaning.to].map(Format::of);
    let bits = match operation {
        FloatOperation::Neg => t.binary(BinaryOp::Xor, arguments[0], t.constant(Bits::sign_mask(width))),
        _ => t.apply(Name::Float(meaning), width, &arguments),
    };
    // Flushing may change a result that was rounded up to the least normal number, or down to minus zero.
    let is_tiny = |format: Format, float, normals: u64| {
        let magnitude = t.magnitude(float);
        let limit = t.like(magnitude, (1 << format.fraction) + normals);
        t.and(t.less(Sign::Unsigned, magnitude, limit), t.ne(float, t.like(float, 0)))
    };
    let is_subnormal =
        |&it: &Term| Some(t.and(is_tiny(from?, it, 0), t.ne(t.magnitude(it), t.like(t.magnitude(it), 0))));
    let may_flush = t.any(arguments.iter().filter_map(is_subnormal).chain(to.map(|it| is_tiny(it, bits, 1))));
    let bits = if is_ieee(function) { bits } else { t.ite(may_flush, t.unknown(width), bits) };
    Some(if is_negated { t.not(bits) } else { bits })
}
