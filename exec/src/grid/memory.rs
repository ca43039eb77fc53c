//! Objects, and where they lie.
//!
//! Each object has slots of the address range to itself, with room to spare on both sides. So an address alone
//! names the object that it is in or near, and a stray access is caught with no provenance, in PTX as in IR.

use std::ops::Range;

use veriptx_ir::AddrSpace;

use super::footprint::Footprint;
use super::races::History;
use crate::address::{space_of, window};
use crate::cell::Cell;
use crate::finding::Site;
use crate::interpreter::{Bytes, View};

/// The generic addresses of a kernel's parameters. PTX may keep one in 32 bits.
pub(super) const PARAMETERS: Range<u64> = 3 << 30..1 << 32;
const GLOBAL_START: u64 = 1 << 40;
const GLOBAL_SLOT_BITS: u32 = 36;
/// A `wgmma` descriptor keeps no more than this of a shared address.
const SHARED_PERIOD: u64 = 1 << 18;

/// Where one of the first objects in global memory starts, each of which has one slot.
pub(crate) fn placed_address(index: usize) -> u64 {
    GLOBAL_START + ((index as u64) << GLOBAL_SLOT_BITS) + (1 << (GLOBAL_SLOT_BITS - 2))
}

#[derive(Clone)]
pub(super) enum Label {
    Named(String),
    /// Made by this instruction, whose name is worked out only for a message.
    Stack(Site),
    Heap,
}

#[derive(Clone)]
pub(super) struct Object {
    pub label: Label,
    /// A generic address.
    pub base: u64,
    /// The mask stays empty until some byte is undefined.
    pub bytes: Bytes,
    pub is_writable: bool,
    pub is_alive: bool,
    pub history: History,
    pub footprint: Footprint,
}

impl Object {
    pub fn len(&self) -> u64 {
        self.bytes.data.len() as u64
    }

    #[inline]
    pub fn span(&self, address: u64, len: u64) -> Option<Range<usize>> {
        let start = address.wrapping_sub(self.base);
        (start <= self.len() && len <= self.len() - start).then(|| start as usize..(start + len) as usize)
    }

    #[inline]
    pub fn store(&mut self, span: Range<usize>, new: View<'_>) {
        if self.bytes.undef.is_empty() && !new.is_defined() {
            self.bytes.undef.resize(self.bytes.data.len(), 0);
        }
        match self.bytes.undef.get_mut(span.clone()) {
            Some(masks) if new.undef.is_empty() => masks.fill(0),
            Some(masks) => masks.copy_from_slice(new.undef),
            None => {}
        }
        match (&mut self.bytes.data[span], new.data) {
            // A call of `memcpy` would take longer than all the rest.
            (old @ [_, _, _, _], &[a, b, c, d]) => old.copy_from_slice(&[a, b, c, d]),
            (old, new) => old.copy_from_slice(new),
        }
    }

    pub fn fill(&mut self, cell: Cell) {
        self.bytes.fill(self.len(), cell);
    }
}

/// The objects of one address space, as one thread sees it.
#[derive(Clone)]
pub(super) struct Region {
    start: u64,
    slot_bits: u32,
    max_slots: u64,
    /// The bytes that may still be allocated.
    room: u64,
    /// The object in each slot.
    slots: Vec<u32>,
    objects: Vec<Object>,
}

impl Region {
    pub fn new(space: AddrSpace) -> Self {
        let (start, slot_bits, range_bits, room) = match space {
            AddrSpace::LOCAL => (window(space), 14, 32, 512 << 10),
            AddrSpace::SHARED | AddrSpace::CONSTANT => (window(space), 19, 32, 16 << 20),
            AddrSpace::PARAM => (PARAMETERS.start, 18, 30, 16 << 20),
            _ => (GLOBAL_START, GLOBAL_SLOT_BITS, 60, 4 << 30),
        };
        Self {
            start,
            slot_bits,
            max_slots: 1 << (range_bits - slot_bits),
            room,
            slots: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// Keeps its addresses within so many bits.
    pub fn confine(&mut self, bits: u32) {
        self.max_slots = 1 << (bits - self.slot_bits);
    }

    /// A new object of zeros, if there is room.
    pub fn allocate(&mut self, label: Label, size: u64, align: u64) -> Option<&mut Object> {
        // The low bits of shared addresses are as if the objects were packed.
        let packed = self.objects.last().map_or(0, |last| (last.base + last.len()).next_multiple_of(128));
        let is_shared = self.start == window(AddrSpace::SHARED);
        self.allocate_at(
            label,
            size,
            align,
            if is_shared { SHARED_PERIOD / 2 + packed % SHARED_PERIOD } else { 0 },
        )
    }

    /// The same, `offset` bytes further into its slot.
    pub fn allocate_at(&mut self, label: Label, size: u64, align: u64, offset: u64) -> Option<&mut Object> {
        let room = self.room.checked_sub(size)?;
        let (margin, first) = (1u64 << (self.slot_bits - 2), self.slots.len() as u64);
        let base = (self.start + (first << self.slot_bits) + margin + offset)
            .checked_next_multiple_of(align.max(1))?;
        let slots = Some(((base - self.start + size + margin) >> self.slot_bits) + 1)
            .filter(|&slots| slots <= self.max_slots)?;
        self.room = room;
        self.slots.resize(slots as usize, self.objects.len() as u32);
        let bytes = Bytes { data: vec![0; size as usize], undef: Vec::new() };
        self.objects.push(Object {
            label,
            base,
            bytes,
            is_writable: true,
            is_alive: true,
            history: History::new(space_of(base)),
            footprint: Footprint::default(),
        });
        self.objects.last_mut()
    }

    #[inline]
    fn number_at(&self, address: u64) -> Option<usize> {
        Some(*self.slots.get((address.wrapping_sub(self.start) >> self.slot_bits) as usize)? as usize)
    }

    /// The object that `address` is in or near.
    #[inline]
    pub fn near(&self, address: u64) -> Option<&Object> {
        Some(&self.objects[self.number_at(address)?])
    }

    #[inline]
    pub fn near_mut(&mut self, address: u64) -> Option<&mut Object> {
        self.number_at(address).map(|number| &mut self.objects[number])
    }

    /// The address in an object of shared memory that has these low bits.
    pub fn with_low_bits(&self, bits: u64) -> Option<u64> {
        let mut offsets = self.objects.iter().map(|it| (it, bits.wrapping_sub(it.base) % SHARED_PERIOD));
        offsets.find(|(object, offset)| *offset < object.len()).map(|(object, offset)| object.base + offset)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter()
    }

    pub fn objects_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        self.objects.iter_mut()
    }

    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// Frees all but the first `count` objects, and their addresses.
    pub fn truncate(&mut self, count: usize) {
        self.room +=
            self.objects.drain(count.min(self.objects.len())..).map(|object| object.len()).sum::<u64>();
        self.slots.truncate(self.slots.partition_point(|&number| (number as usize) < count));
    }

    /// Frees an object's bytes, and keeps its addresses from being used again.
    pub fn retire(&mut self, address: u64) {
        if let Some(object) = self.near_mut(address) {
            (object.is_alive, object.history) = (false, History::new(AddrSpace::GLOBAL));
            self.room += std::mem::take(&mut object.bytes).data.len() as u64;
        }
    }
}
