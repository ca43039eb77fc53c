//! Addresses as base + index * scale + constant, modulo the width of the pointer.

use smallvec::SmallVec;
use veriptx_ir::{BinaryOp, Bits, CastOp, Constant, Flags, Function, Op, Value};

use crate::analysis::bits::Range;

/// Past this many indices, a pointer is a base of its own.
const MAX_TERMS: usize = 8;
/// How many instructions of an index are looked through.
const MAX_INDEX_DEPTH: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Base {
    Value(Value),
    Constant(Constant),
    /// Where the dynamic shared arrays of this alignment start.
    DynamicShared(u64),
}

/// An integer, extended or truncated to the width of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Index {
    value: Value,
    signed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Address {
    base: Base,
    /// Each index with its scale, sorted.
    terms: SmallVec<[(Index, u64); 2]>,
    offset: u64,
    width: u32,
}

/// How many bytes one address lies after another.
pub(super) enum Distance {
    Exactly(i64),
    /// `rest` plus some multiple of `period`, which is a power of two.
    Periodic {
        period: u64,
        rest: u64,
    },
    Unknown,
}

impl Address {
    pub fn new(base: Base, width: u32) -> Self {
        Self { base, terms: SmallVec::new(), offset: 0, width }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn base(&self) -> &Base {
        &self.base
    }

    /// The bits of all the scales together, and the constant.
    pub fn strides_and_offset(&self) -> (u64, u64) {
        (self.terms.iter().fold(0, |all, term| all | term.1), self.offset)
    }

    /// Whether this is `value` with nothing added.
    pub fn is_exactly(&self, value: Value) -> bool {
        self.base == Base::Value(value) && self.terms.is_empty() && self.offset == 0
    }

    /// The values that this address is computed from.
    pub fn leaves(&self) -> impl Iterator<Item = Value> {
        let base = if let Base::Value(value) = self.base { Some(value) } else { None };
        self.terms.iter().map(|(index, _)| index.value).chain(base)
    }

    fn wrap(&self, value: u64) -> u64 {
        value & u64::MAX >> (64 - self.width)
    }

    pub fn add_bytes(&mut self, bytes: u64) {
        self.offset = self.wrap(self.offset.wrapping_add(bytes));
    }

    pub fn add_constant(&mut self, index: &Bits, scale: u64) {
        self.add_bytes(extend(index, true).wrapping_mul(scale));
    }

    /// Adds an index of a `getelementptr`. Fails if the address gets too many.
    pub fn add_index(&mut self, function: &Function, value: Value, mut scale: u64) -> Option<()> {
        let mut index = Index { value, signed: true };
        for _ in 0..MAX_INDEX_DEPTH {
            let Some((inner, factor, addend)) = self.peel(function, index) else { break };
            self.add_bytes(addend.wrapping_mul(scale));
            (index, scale) = (inner, scale.wrapping_mul(factor));
        }
        match function.as_int(index.value) {
            Some(constant) => self.add_bytes(extend(constant, index.signed).wrapping_mul(scale)),
            None => self.add_term(index, scale),
        }
        (self.terms.len() <= MAX_TERMS).then_some(())
    }

    fn add_term(&mut self, index: Index, mut scale: u64) {
        let place = self.terms.partition_point(|&(other, _)| other < index);
        if self.terms.get(place).is_some_and(|&(other, _)| other == index) {
            scale = scale.wrapping_add(self.terms.remove(place).1);
        }
        let scale = self.wrap(scale);
        if scale != 0 {
            self.terms.insert(place, (index, scale));
        }
    }

    /// Writes `index` as `inner * factor + addend`. Under an extension, that needs a flag against wrapping.
    fn peel(&self, function: &Function, index: Index) -> Option<(Index, u64, u64)> {
        let data = &function[index.value.as_inst()?];
        let is_wide = |value| function.type_of(value).int_width().is_some_and(|width| width >= self.width);
        let inner = |value, signed| Index { value, signed: signed || is_wide(value) };
        match data.op {
            Op::Cast { op: CastOp::SExt, value } if index.signed => Some((inner(value, true), 1, 0)),
            Op::Cast { op: CastOp::ZExt, value } => {
                Some((inner(value, data.flags.contains(Flags::NNEG)), 1, 0))
            }
            Op::Binary { op, lhs, rhs } => {
                let swap = op.is_commutative() && function.as_int(lhs).is_some();
                let (value, constant) = if swap { (rhs, lhs) } else { (lhs, rhs) };
                let constant = function.as_int(constant)?;
                let no_wrap = if index.signed { Flags::NSW } else { Flags::NUW };
                let is_linear = is_wide(index.value) || data.flags.contains(no_wrap);
                let number = extend(constant, index.signed);
                let (factor, addend) = match op {
                    BinaryOp::Or if data.flags.contains(Flags::DISJOINT) => (1, number),
                    BinaryOp::Add if is_linear => (1, number),
                    BinaryOp::Sub if is_linear => (1, number.wrapping_neg()),
                    BinaryOp::Mul if is_linear => (number, 0),
                    BinaryOp::Shl if is_linear => (1u64.unbounded_shl(constant.to_count()), 0),
                    _ => return None,
                };
                Some((inner(value, index.signed), factor, addend))
            }
            _ => None,
        }
    }

    /// The least and the greatest that `other - self` can be, by the ranges of the indices.
    pub fn bounds_to(&self, other: &Self, range: impl Fn(Value) -> Option<Range>) -> Option<[i128; 2]> {
        if self.base != other.base || self.width != other.width {
            return None;
        }
        let signed = |value: u64| i128::from((value << (64 - self.width)) as i64 >> (64 - self.width));
        let mut bounds = [signed(other.offset.wrapping_sub(self.offset)); 2];
        let terms = [(self, -1), (other, 1)]
            .into_iter()
            .flat_map(|(it, sign)| it.terms.iter().map(move |term| (term, sign)));
        for (&(index, scale), sign) in terms {
            let range = range(index.value).filter(|range| index.signed || range.least >= 0)?;
            let ends = [range.least, range.greatest].map(|end| end * signed(scale) * sign);
            bounds =
                [bounds[0].checked_add(ends[0].min(ends[1]))?, bounds[1].checked_add(ends[0].max(ends[1]))?];
        }
        // Further apart, they could meet by wrapping.
        bounds.iter().all(|bound| bound.unsigned_abs() < 1 << (self.width - 2)).then_some(bounds)
    }

    /// `other - self`, given that each value is the same in both.
    pub fn distance_to(&self, other: &Self) -> Distance {
        if self.base != other.base || self.width != other.width {
            return Distance::Unknown;
        }
        let bytes = other.offset.wrapping_sub(self.offset);
        if self.terms == other.terms {
            let unused = 64 - self.width;
            return Distance::Exactly((bytes << unused) as i64 >> unused);
        }
        let scale_in = |address: &Self, wanted: Index| {
            address.terms.iter().find(|(index, _)| *index == wanted).map_or(0, |&(_, scale)| scale)
        };
        let indices = self.terms.iter().chain(&other.terms).map(|&(index, _)| index);
        let scales = indices.map(|index| scale_in(other, index).wrapping_sub(scale_in(self, index)));
        // Only a power of two divides the modulus too, so only its multiples survive wrapping.
        let all = scales.fold(0, |all, scale| all | scale);
        let period = all & all.wrapping_neg();
        Distance::Periodic { period, rest: bytes & period.wrapping_sub(1) }
    }
}

/// The low 64 bits of `value`, extended if it has fewer.
fn extend(value: &Bits, signed: bool) -> u64 {
    let word = if signed { value.sresize(64) } else { value.resize(64) };
    word.to_u64().unwrap_or_default()
}
