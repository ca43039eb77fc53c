//! Runs of bytes, and how two of them overlap.

use std::ops::Range;

use veriptx_ir::analysis::{Region, Root};
use veriptx_ir::print::Names;
use veriptx_ir::{AddrSpace, Inst, Symbol, Value};

use super::address::{Address, Base, Distance};
use crate::analysis::bits;

/// The allocation that a pointer points into.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Object {
    /// An `alloca`, or the copy behind a `byval` parameter.
    Stack {
        root: Value,
        escaped: bool,
    },
    /// What a `noalias` parameter that has not escaped points to.
    Restricted(u32),
    /// What a call of `malloc` or `calloc` outside all loops gave.
    Heap(Inst),
    Global(Symbol),
    /// Every `extern` shared array that has no size.
    DynamicShared,
    /// Something that existed before the call, so nothing on this function's stack.
    Argument,
    Unknown,
}

impl Object {
    /// Whether only pointers that are seen to derive from it can reach it.
    pub(super) fn is_hidden(&self) -> bool {
        matches!(self, Self::Stack { escaped: false, .. } | Self::Restricted(_))
    }

    fn may_be(&self, other: &Self) -> bool {
        match (self, other) {
            _ if self == other => true,
            (Self::Unknown, known) | (known, Self::Unknown) => !known.is_hidden(),
            (Self::Argument, known) | (known, Self::Argument) => {
                matches!(known, Self::Global(_) | Self::DynamicShared)
            }
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pointer {
    pub object: Object,
    /// Where the bytes lie, which for a generic pointer may be known from its origin.
    pub space: AddrSpace,
    pub address: Address,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    Bytes(u64),
    /// As many bytes as a value says.
    Dynamic(Value),
    /// Any bytes of the object, before the pointer too.
    Anywhere,
    /// All the bytes of the object.
    Object,
}

/// The bytes that an instruction touches through one pointer.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) pointer: Pointer,
    pub(super) extent: Extent,
    /// It is every byte of an `alloca` that is made only once.
    pub(super) fills_object: bool,
}

/// Which bytes of one location another has too.
#[derive(Clone, Debug, PartialEq)]
pub enum Overlap {
    None,
    /// These and no others, counted from its start.
    Part(Range<u64>),
    Whole,
    Unknown,
}

impl Location {
    pub fn size(&self) -> Option<u64> {
        if let Extent::Bytes(size) = self.extent { Some(size) } else { None }
    }

    /// The `alloca` or `byval` parameter that holds these bytes, if no other code can reach it.
    pub fn private_object(&self) -> Option<Value> {
        if let Object::Stack { root, escaped: false } = self.pointer.object { Some(root) } else { None }
    }

    /// The call that allocated these bytes.
    pub fn heap_block(&self) -> Option<Inst> {
        if let Object::Heap(maker) = self.pointer.object { Some(maker) } else { None }
    }

    /// The object, if the function makes it and others may learn of it.
    pub(super) fn shareable_root(&self) -> Option<Root> {
        match self.pointer.object {
            Object::Stack { root: Value::Inst(alloca), escaped: true } => Some(Root::Alloca(alloca)),
            Object::Heap(maker) => Some(Root::Heap(maker)),
            _ => None,
        }
    }

    /// The pointer that its address is reckoned from, as the text spells it.
    pub fn base_name(&self, names: &Names<'_>) -> Option<String> {
        match (self.pointer.address.base(), &self.pointer.object) {
            (Base::Value(value), _) => Some(names.value(*value)),
            (_, Object::Global(name)) => Some(format!("@{name}")),
            _ => None,
        }
    }

    /// How many bytes after this location `other` starts, given that no leaf has changed between the two.
    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        match self.pointer.address.distance_to(&other.pointer.address) {
            Distance::Exactly(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Whether no values in the ranges of their indices make the two overlap.
    pub fn is_apart_by_ranges(&self, other: &Self, range: impl Fn(Value) -> Option<bits::Range>) -> bool {
        let sizes = self.size().zip(other.size()).filter(|sizes| sizes.0.max(sizes.1) < 1 << 30);
        let bounds = sizes.and_then(|_| self.pointer.address.bounds_to(&other.pointer.address, range));
        sizes
            .zip(bounds)
            .is_some_and(|((ours, theirs), [least, most])| least >= ours.into() || -most >= theirs.into())
    }

    /// The values that decide which bytes these are.
    pub fn leaves(&self) -> impl Iterator<Item = Value> {
        let length = if let Extent::Dynamic(length) = self.extent { Some(length) } else { None };
        self.pointer.address.leaves().chain(length)
    }

    pub(super) fn outlives_function(&self) -> bool {
        !matches!(self.pointer.object, Object::Stack { .. })
    }

    /// Whether `region` may hold these bytes, leaving aside the operands of its instruction.
    pub(super) fn is_in(&self, region: Region) -> bool {
        let Pointer { object, space, .. } = &self.pointer;
        match region {
            Region::Nothing | Region::Operands => false,
            Region::Space(other) => !object.is_hidden() && space.may_overlap(other),
            Region::Escaped => !object.is_hidden(),
            Region::LeftBehind | Region::Everything => self.private_object().is_none(),
        }
    }

    /// What holds whatever the leaves are, so also between different iterations of a loop.
    pub fn overlap_by_object(&self, other: &Self) -> Overlap {
        let (ours, theirs) = (&self.pointer, &other.pointer);
        if !ours.space.may_overlap(theirs.space) || !ours.object.may_be(&theirs.object) {
            Overlap::None
        } else if other.fills_object && ours.object == theirs.object {
            Overlap::Whole
        } else {
            Overlap::Unknown
        }
    }

    /// The bytes of this location that `other` has, given that no leaf has changed between the two.
    pub fn overlap(&self, other: &Self) -> Overlap {
        let by_object = self.overlap_by_object(other);
        match (by_object, self.extent, other.extent) {
            (Overlap::Unknown, _, Extent::Object)
                if self.pointer.address.base() == other.pointer.address.base() =>
            {
                return Overlap::Whole;
            }
            (
                Overlap::Unknown,
                Extent::Bytes(_) | Extent::Dynamic(_),
                Extent::Bytes(_) | Extent::Dynamic(_),
            ) => {}
            (by_object, ..) => return by_object,
        }
        match (self.pointer.address.distance_to(&other.pointer.address), self.size(), other.size()) {
            (Distance::Exactly(0), ..) if self.extent == other.extent => Overlap::Whole,
            (Distance::Exactly(distance), ours, theirs) => overlap_at(distance.into(), ours, theirs),
            (Distance::Periodic { period, rest }, Some(ours), Some(theirs))
                if ours <= rest && rest.saturating_add(theirs) <= period =>
            {
                Overlap::None
            }
            _ => Overlap::Unknown,
        }
    }
}

/// How a run of `theirs` bytes from `start` overlaps a run of `ours` bytes from 0.
fn overlap_at(start: i128, ours: Option<u64>, theirs: Option<u64>) -> Overlap {
    let (size, end) = (ours.map(i128::from), theirs.map(|size| start + i128::from(size)));
    match (size, end) {
        (Some(size), _) if size <= start => Overlap::None,
        (_, Some(end)) if end <= start.max(0) => Overlap::None,
        (Some(size), Some(end)) if start <= 0 && size <= end => Overlap::Whole,
        (Some(size), Some(end)) => Overlap::Part(start.max(0) as u64..end.min(size) as u64),
        _ => Overlap::Unknown,
    }
}
