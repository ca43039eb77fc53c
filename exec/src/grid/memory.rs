//! Objects, and where they lie.
//!
//! Each object has slots of the address range to itself, with room to spare on both sides. So an address alone
//! names the object that it is in or near, and a stray access is caught with no provenance, in PTX as in IR.

use std::ops::Range;

use veriptx_ir::AddrSpace;

use super::races::History;
use crate::address::window;
use crate::cell::Cell;
use crate::finding::Site;
use crate::thread::{Bytes, View};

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
    pub fn view(&self, span: Range<usize>) -> View<'_> {
        View { data: &self.bytes.data[span.clone()], undef: self.bytes.undef.get(span).unwrap_or(&[]) }
    }

    #[inline]
    pub fn store(&mut self, span: Range<usize>, new: View<'_>) {
        if self.bytes.undef.is_empty() && new.undef.iter().any(|&mask| mask != 0) {
            self.bytes.undef.resize(self.bytes.data.len(), 0);
        }
        match self.bytes.undef.get_mut(span.clone()) {
            Some(masks) if new.undef.is_empty() => masks.fill(0),
            Some(masks) => masks.copy_from_slice(new.undef),
            None => {}
        }
        self.bytes.data[span].copy_from_slice(new.data);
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
            _ => (1 << 40, 36, 60, 4 << 30),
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

    /// A new object of zeros, if there is room.
    pub fn allocate(&mut self, label: Label, size: u64, align: u64) -> Option<&mut Object> {
        let room = self.room.checked_sub(size)?;
        let (margin, first) = (1u64 << (self.slot_bits - 2), self.slots.len() as u64);
        let base =
            (self.start + (first << self.slot_bits) + margin).checked_next_multiple_of(align.max(1))?;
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
            history: History::default(),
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
            (object.is_alive, object.history) = (false, History::default());
            self.room += std::mem::take(&mut object.bytes).data.len() as u64;
        }
    }
}
