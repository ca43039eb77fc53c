//! Finds adjacent stores in a block that can become one, at the place of the last.
//!
//! The scan keeps the stores that could still sink to where it is. When something stands in the way of one, it is
//! now or never for the aligned window round that store. Bytes that a `memset` has just filled can close a gap.

use std::ops::Range;

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Bits, Block, Inst, Op, Type, Value};

use super::fate::byte_mask;
use super::trim::WIDEST_ACCESS;
use super::{Memory, bytes};
use crate::analysis::alias::{Alignments, Location, Overlap};

/// The most stores, and the most fills, that are kept in view.
const MAX_PENDING: usize = 64;
const MAX_FILL_BYTES: u64 = 4096;

/// Stores that make up one aligned window.
pub(super) struct Merge {
    /// In the order of the block.
    pub members: Vec<Member>,
    /// A byte for each of the window's: what the constants and the fills put there, and zero elsewhere.
    pub constant: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Member {
    pub store: Inst,
    pub pointer: Value,
    /// `None` for a constant.
    pub value: Option<Value>,
    /// Its bytes in the window.
    pub bytes: Range<u64>,
}

/// Why two adjacent stores stay apart.
pub(super) enum Hindrance {
    /// They need this alignment. The flag says whether it is enough for the base pointer to have it.
    Alignment(u64, bool),
    MayBeUndef,
}

struct Pending<'f> {
    store: Inst,
    pointer: Value,
    value: Value,
    location: &'f Location,
    size: u64,
    position: usize,
}

/// A `memset` of a constant.
struct Fill<'f> {
    location: &'f Location,
    byte: u8,
    /// The bytes that nothing has written since.
    intact: Bits,
    position: usize,
}

pub(super) struct Merger<'f> {
    memory: &'f Memory<'f>,
    alignments: &'f Alignments<'f>,
    pending: Vec<Pending<'f>>,
    fills: Vec<Fill<'f>>,
    pub merges: Vec<Merge>,
    /// A store, its neighbour, and what is in the way.
    pub missed: Vec<(Inst, Inst, Hindrance)>,
}

impl<'f> Merger<'f> {
    pub fn new(memory: &'f Memory<'f>, alignments: &'f Alignments<'f>) -> Self {
        let (pending, fills, merges, missed) = Default::default();
        Self { memory, alignments, pending, fills, merges, missed }
    }

    /// The writes that `is_free` refuses are being rewritten in another way.
    pub fn scan(&mut self, block: Block, is_free: impl Fn(Inst) -> bool) {
        let Memory { function, aliasing, .. } = *self.memory;
        for (position, &inst) in function[block].insts.iter().enumerate() {
            if aliasing.footprint(inst).matters() {
                while let Some(index) = self.pending.iter().position(|it| self.stops(inst, it.location)) {
                    self.settle(index);
                }
                self.wear_fills(inst);
                if is_free(inst) {
                    self.admit(inst, position);
                }
            }
        }
        while !self.pending.is_empty() {
            self.settle(0);
        }
        self.fills.clear();
    }

    /// Whether a store to `location` cannot sink past `inst`.
    fn stops(&self, inst: Inst, location: &Location) -> bool {
        let (aliasing, op) = (self.memory.aliasing, &self.memory.function[inst].op);
        let footprint = aliasing.footprint(inst);
        op.access().is_some_and(|(_, access)| access.atomic.is_some())
            || (footprint.is_event && location.private_object().is_none())
            || aliasing.publishes(inst, location)
            || aliasing.may_change(inst, location)
            || footprint.read_locations().iter().any(|read| location.overlap(read) != Overlap::None)
    }

    fn wear_fills(&mut self, inst: Inst) {
        let (aliasing, written) = (self.memory.aliasing, self.memory.written(inst));
        self.fills.retain_mut(|fill| match written.map(|written| fill.location.overlap(written)) {
            Some(Overlap::Part(part)) => {
                fill.intact = &fill.intact & &!&byte_mask(fill.intact.width(), &part);
                true
            }
            _ => !aliasing.footprint(inst).is_event && !aliasing.may_change(inst, fill.location),
        });
    }

    fn admit(&mut self, inst: Inst, position: usize) {
        let function = self.memory.function;
        let Some((location, Some(size))) = self.memory.written(inst).map(|it| (it, it.size())) else {
            return;
        };
        match (&function[inst].op, function[inst].op.intrinsic()) {
            (&Op::Store { value, pointer, .. }, _)
                if size < WIDEST_ACCESS && self.memory.can_be_resized(inst) =>
            {
                let ty = function.type_of(value);
                if matches!(ty, Type::Ptr(_)) || bytes::lane_size(ty).is_some_and(u64::is_power_of_two) {
                    self.pending.push(Pending { store: inst, pointer, value, location, size, position });
                }
            }
            (Op::Call(call), Some(Kind::Memset)) if (1..=MAX_FILL_BYTES).contains(&size) => {
                let byte = function.as_int(call.args[1]).map(|byte| byte.to_count() as u8);
                self.fills.extend(byte.map(|byte| Fill {
                    location,
                    byte,
                    intact: Bits::ones(size as u32),
                    position,
                }));
            }
            _ => {}
        }
        if self.pending.len() > MAX_PENDING {
            self.settle(0);
        }
        if self.fills.len() > MAX_PENDING {
            self.fills.remove(0);
        }
    }

    /// Merges the pending store at `index` with as many others as it can, or else gives it up.
    fn settle(&mut self, index: usize) {
        let (function, first) = (self.memory.function, &self.pending[index]);
        let neighbour = |other| {
            let Pending { pointer, location, .. } = self.pending[other];
            let distance =
                first.location.distance_to(location).filter(|it| it.unsigned_abs() < WIDEST_ACCESS)?;
            (function.type_of(pointer) == function.type_of(first.pointer))
                .then_some((distance, &self.pending[other]))
        };
        let near: Vec<(i64, &Pending<'_>)> = (0..self.pending.len()).filter_map(neighbour).collect();
        let merge = (near.len() > 1).then(|| self.widest_merge(first, &near)).flatten();
        match merge {
            Some(merge) => {
                self.pending.retain(|it| merge.members.iter().all(|member| member.store != it.store));
                self.merges.push(merge);
            }
            None => {
                let wants_remark = self.memory.context.wants_remarks;
                let missed =
                    near.iter().filter(|_| wants_remark).find_map(|&other| self.hindrance(first, other));
                self.missed.extend(missed);
                self.pending.remove(index);
            }
        }
    }

    fn widest_merge(&self, first: &Pending<'_>, near: &[(i64, &Pending<'_>)]) -> Option<Merge> {
        let alignment = self.alignments.of(first.location, first.store);
        let sizes = [2, 4, 8, WIDEST_ACCESS].into_iter().filter(|&size| size <= alignment.modulus);
        let windows = sizes.filter_map(|size| self.window(first, near, alignment.residue % size, size));
        // The narrower of two windows with the same stores writes less.
        windows.reduce(|best, wider| if wider.members.len() > best.members.len() { wider } else { best })
    }

    /// The window of `size` bytes in which `first` has the offset `lead`, if it can be written whole.
    fn window(
        &self,
        first: &Pending<'_>,
        near: &[(i64, &Pending<'_>)],
        lead: u64,
        size: u64,
    ) -> Option<Merge> {
        let function = self.memory.function;
        let mut merge = Merge { members: Vec::new(), constant: vec![0; size as usize] };
        let mut last = 0;
        for &(distance, it) in near {
            let Some(start) = lead.checked_add_signed(distance).filter(|start| start + it.size <= size)
            else {
                continue;
            };
            let stored = bytes::stored_by(function, it.store);
            if let Some(stored) = &stored {
                merge.constant[start as usize..][..stored.len()].copy_from_slice(stored);
            }
            let value = stored.is_none().then_some(it.value);
            merge.members.push(Member {
                store: it.store,
                pointer: it.pointer,
                value,
                bytes: start..start + it.size,
            });
            last = it.position;
        }
        if merge.members.len() < 2 || lead + first.size > size {
            return None;
        }
        for gap in (0..size).filter(|byte| !merge.members.iter().any(|member| member.bytes.contains(byte))) {
            let holds = |fill: &&Fill<'_>| {
                let at = fill
                    .location
                    .distance_to(first.location)
                    .and_then(|to| to.checked_add(gap as i64 - lead as i64));
                let at = at.and_then(|at| u32::try_from(at).ok()).filter(|&at| at < fill.intact.width());
                fill.position < last && at.is_some_and(|at| fill.intact.bit(at))
            };
            merge.constant[gap as usize] = self.fills.iter().find(holds)?.byte;
        }
        let mut values = merge.members.iter().filter_map(|member| member.value);
        (merge.element(function).is_some() && !values.any(|value| self.memory.undefs.may_be(value)))
            .then_some(merge)
    }

    /// What keeps `first` from merging with a store of its size that touches it.
    fn hindrance(
        &self,
        first: &Pending<'_>,
        (distance, other): (i64, &Pending<'_>),
    ) -> Option<(Inst, Inst, Hindrance)> {
        let size = 2 * first.size;
        if distance.unsigned_abs() != first.size || other.size != first.size || !size.is_power_of_two() {
            return None;
        }
        let lower = if distance > 0 { first } else { other };
        let alignment = self.alignments.of(lower.location, first.store);
        let hindrance = match alignment.modulus < size {
            true => {
                Hindrance::Alignment(size, self.alignments.given_base(lower.location, size).bytes() >= size)
            }
            false if [first, other].iter().any(|it| self.memory.undefs.may_be(it.value)) => {
                Hindrance::MayBeUndef
            }
            false => return None,
        };
        Some((first.store, other.store, hindrance))
    }
}
