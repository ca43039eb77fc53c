//! The race check: two accesses to a byte race if one writes, they are not both atomic, and nothing orders them.
//!
//! It goes by what orders the accesses and not by how they happened to interleave, so it finds a race on a run
//! that gave the right answer. Shared memory remembers every read that a write could race with. Global memory is mostly
//! only read, so it remembers one, and none once an object has had many reads and no write. If a page or an object is
//! written after it forgot a read, the launch is run again with that one watched.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{AddrSpace, Atomicity, Scope};

use super::clock::{Clock, Order, Reach};
use super::shadow::{PAGE, Page, Stamp};
use crate::address::space_of;
use crate::interpreter::{Access, View};

/// An object that is read so often before any write is taken for an input.
const READS_OF_AN_INPUT: u32 = 1 << 16;
const REACHES: [Reach; 3] = [Reach::Block, Reach::Cluster, Reach::Grid];

/// The parts of global memory that must not forget reads, each by its first address.
#[derive(Clone, Default)]
pub(super) struct Watched {
    pages: FxHashSet<u64>,
    objects: FxHashSet<u64>,
    /// Whether another has been written after it forgot one. It is then among these, for the next run.
    pub has_grown: bool,
}

impl Watched {
    pub fn merge(&mut self, other: Self) {
        self.pages.extend(other.pages);
        self.objects.extend(other.objects);
        self.has_grown |= other.has_grown;
    }
}

/// What becomes of the plain reads of an object.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    /// They are kept, so far, and there has been no write.
    Counted(u32),
    Forgotten,
    Kept,
}

/// An earlier access that the one in hand races with.
pub(super) struct Race {
    pub with: Stamp,
    pub with_write: bool,
    /// Whether the order of the two makes no difference, since the write stores what is there.
    pub is_harmless: bool,
}

#[derive(Clone)]
pub(super) struct History {
    reads: Reads,
    /// By the offset of their first byte.
    pages: FxHashMap<usize, Page>,
    /// What atomic writes have released, by offset, to each group of blocks.
    released: FxHashMap<(usize, Reach, u32), Clock>,
}

fn reach(atomicity: Atomicity) -> Reach {
    match atomicity.scope {
        Scope::Device | Scope::System => Reach::Grid,
        Scope::Cluster => Reach::Cluster,
        _ => Reach::Block,
    }
}

impl Order {
    pub fn fence(&mut self, atomicity: Atomicity) {
        if atomicity.ordering.releases() {
            let clock = self.release();
            self.fenced[..=reach(atomicity) as usize].fill(Some(clock));
        }
    }
}

/// A bit for each of the `size` bytes from `offset` on that a write leaves as they are.
#[inline]
fn idle_bytes([old, new]: [View<'_>; 2], offset: usize, size: usize) -> u8 {
    let cells = [old, new].map(|view| view.raw(offset, size));
    let differing = (cells[0].bits ^ cells[1].bits | cells[0].undef ^ cells[1].undef).to_le_bytes();
    differing.iter().rev().fold(0, |idle, &byte| idle << 1 | u8::from(byte == 0)) & u8::MAX >> (8 - size)
}

impl History {
    pub fn new(space: AddrSpace) -> Self {
        let (pages, released) = Default::default();
        Self {
            reads: if space == AddrSpace::SHARED { Reads::Kept } else { Reads::Counted(0) },
            pages,
            released,
        }
    }

    pub fn clear(&mut self) {
        if !self.pages.is_empty() {
            self.pages.clear();
        }
    }

    /// Whether there is no need to record `access`, if it is a read.
    #[inline(always)]
    pub fn ignores(&self, access: Access) -> bool {
        self.reads == Reads::Forgotten && access.manner.atomic.is_none()
    }

    /// Records an access to `span` of the object at `base`, and gives its worst race. A write has a `change`: the old
    /// bytes and the new.
    #[inline(always)]
    pub fn record(
        &mut self,
        order: &mut Order,
        watched: &mut Watched,
        access: Access,
        (base, span): (u64, Range<usize>),
        change: Option<[View<'_>; 2]>,
    ) -> Option<Race> {
        let (start, atomic) = (span.start, access.manner.atomic);
        self.reads = match self.reads {
            Reads::Kept => Reads::Kept,
            reads if change.is_some() => {
                watched.has_grown |= reads == Reads::Forgotten && watched.objects.insert(base);
                Reads::Kept
            }
            reads if atomic.is_some() => reads,
            Reads::Counted(count @ ..READS_OF_AN_INPUT) => Reads::Counted(count + 1),
            _ if watched.objects.contains(&base) => Reads::Kept,
            _ => Reads::Forgotten,
        };
        if atomic.is_some() && change.is_none() && !self.released.is_empty() {
            // CUDA code often has no acquire after reading a flag, and relies on the dependency instead.
            for reach in REACHES {
                let key = (start, reach, order.group(reach, order.epoch.block));
                self.released.get(&key).inspect(|clock| order.clock.join(clock));
            }
        }
        let stamp = Stamp::new(order.epoch, access.site, atomic.map(reach));
        let mut worst: Option<Race> = None;
        let mut note = |with, with_write, is_harmless: bool| {
            if worst.as_ref().is_none_or(|worst| worst.is_harmless && !is_harmless) {
                worst = Some(Race { with, with_write, is_harmless });
            }
        };
        let mut first = span.start / PAGE * PAGE;
        while first < span.end {
            let address = base + first as u64;
            let keeps_all = || space_of(base) == AddrSpace::SHARED || watched.pages.contains(&address);
            let page = self.pages.entry(first).or_insert_with(|| Page::new(keeps_all()));
            if change.is_some() && page.has_forgotten {
                watched.has_grown |= watched.pages.insert(address);
            }
            let (granules, size) = page.granules(span.start.max(first) - first..PAGE.min(span.end - first));
            let all = u8::MAX >> (8 - size);
            for granule in granules {
                let last = page.last_write(granule);
                let idle = change.map(|change| idle_bytes(change, first + granule * size - start, size));
                // Compilers have all the threads of a block that hold a value store it.
                let is_repeated = || idle == Some(all) && last.epoch().block == order.epoch.block;
                if stamp.conflicts(order, last) && !is_repeated() {
                    note(last, true, idle.unwrap_or(last.idle) & all == all);
                }
                let Some(idle) = idle else {
                    page.note_read(granule, stamp, order);
                    continue;
                };
                if let Some(read) = page.racing_read(granule, stamp, order) {
                    note(read, false, idle == all);
                }
                // After a racing write of the same value, a reader may still see what was there before both.
                let mut write = stamp;
                write.idle = if order.follows(last.epoch()) { idle } else { idle & last.idle };
                page.note_write(granule, write, order);
            }
            first += PAGE;
        }
        if let (Some(atomicity), Some(_)) = (atomic, change) {
            self.release(order, start, atomicity, access.manner.is_update);
        }
        worst
    }

    fn release(&mut self, order: &mut Order, offset: usize, atomicity: Atomicity, is_update: bool) {
        let own = atomicity.ordering.releases().then(|| order.release());
        for audience in REACHES.into_iter().filter(|&it| it != Reach::Cluster || order.cluster_blocks > 1) {
            let key = (offset, audience, order.group(audience, order.epoch.block));
            // An update carries on what the writes before it released, and a store does not.
            if !is_update {
                self.released.remove(&key);
            }
            let clock = own.as_ref().or(order.fenced[audience as usize].as_ref());
            clock
                .filter(|_| audience <= reach(atomicity))
                .inspect(|it| self.released.entry(key).or_default().join(it));
        }
    }
}
