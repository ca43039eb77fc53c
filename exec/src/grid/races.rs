//! The race check: two accesses to a byte race if one writes, they are not both atomic, and nothing orders them.
//!
//! It goes by what orders the accesses and not by how they happened to interleave, so it finds a race on a run
//! that gave the right answer. Shared memory remembers every read that a write could race with. Global memory is mostly
//! only read, so it remembers one. If a page is written after it forgot another, the launch is run again with that page watched.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{AddrSpace, Atomicity, Scope};

use super::clock::{Clock, Order};
use super::shadow::{PAGE, Page, Stamp};
use crate::address::space_of;
use crate::thread::Access;

/// The pages of global memory that keep all their reads, each by its first address.
#[derive(Default)]
pub(super) struct Watched {
    pages: FxHashSet<u64>,
    /// Whether another has been written after it forgot a read. It is then in `pages`, for the next run.
    pub has_grown: bool,
}

/// An earlier access that the one in hand races with.
pub(super) struct Race {
    pub with: Stamp,
    pub with_write: bool,
    /// Whether the order of the two makes no difference, since the write stores what is there.
    pub is_harmless: bool,
}

#[derive(Clone, Default)]
pub(super) struct History {
    /// By the offset of their first byte.
    pages: FxHashMap<usize, Page>,
    /// What atomic writes have released, by offset, to one block or to all.
    released: FxHashMap<(usize, Option<u32>), Clock>,
}

fn is_wide(atomicity: Atomicity) -> bool {
    matches!(atomicity.scope, Scope::Device | Scope::System)
}

impl Order {
    pub fn fence(&mut self, atomicity: Atomicity) {
        if atomicity.ordering.releases() {
            let clock = self.release();
            self.fenced[..=usize::from(is_wide(atomicity))].fill(Some(clock));
        }
    }
}

impl History {
    /// Records an access to `span` of the object at `base`, and gives its worst race. `changes` says, for a write, whether it changes
    /// the byte at each offset.
    pub fn record(
        &mut self,
        order: &mut Order,
        watched: &mut Watched,
        access: Access,
        (base, span): (u64, Range<usize>),
        changes: Option<&dyn Fn(usize) -> bool>,
    ) -> Option<Race> {
        let (start, atomic) = (span.start, access.manner.atomic);
        if atomic.is_some() && changes.is_none() {
            // CUDA code often has no acquire after reading a flag, and relies on the dependency instead.
            for audience in [None, Some(order.epoch.block)] {
                self.released.get(&(start, audience)).inspect(|clock| order.clock.join(clock));
            }
        }
        let stamp = Stamp::new(order.epoch, access.site, atomic.map(is_wide));
        let mut worst: Option<Race> = None;
        let mut note = |with, with_write, is_harmless: bool| {
            if worst.as_ref().is_none_or(|worst| worst.is_harmless && !is_harmless) {
                worst = Some(Race { with, with_write, is_harmless });
            }
        };
        for first in (span.start / PAGE * PAGE..span.end).step_by(PAGE) {
            let address = base + first as u64;
            let keeps_all = || space_of(base) == AddrSpace::SHARED || watched.pages.contains(&address);
            let page = self.pages.entry(first).or_insert_with(|| Page::new(keeps_all()));
            if changes.is_some() && page.has_forgotten {
                watched.has_grown |= watched.pages.insert(address);
            }
            let (granules, size) = page.granules(span.start.max(first) - first..PAGE.min(span.end - first));
            let all = u8::MAX >> (8 - size);
            for granule in granules {
                let last = page.last_write(granule);
                let idle = changes.map(|changes| {
                    let offset = first + granule * size - start;
                    (0..size).fold(0, |idle, byte| idle | u8::from(!changes(offset + byte)) << byte)
                });
                if stamp.conflicts(order, last) {
                    note(last, true, idle.unwrap_or(last.idle) & all == all);
                }
                let Some(idle) = idle else {
                    page.note_read(granule, stamp, order);
                    continue;
                };
                if let Some(read) = page.reads(granule).find(|&read| stamp.conflicts(order, read)) {
                    note(read, false, idle == all);
                }
                // After a racing write of the same value, a reader may still see what was there before both.
                let mut write = stamp;
                write.idle = if order.follows(last.epoch()) { idle } else { idle & last.idle };
                page.note_write(granule, write, order);
            }
        }
        if let (Some(atomicity), Some(_)) = (atomic, changes) {
            self.release(order, start, atomicity, access.manner.is_update);
        }
        worst
    }

    fn release(&mut self, order: &mut Order, offset: usize, atomicity: Atomicity, is_update: bool) {
        let own = atomicity.ordering.releases().then(|| order.release());
        let to_all = if is_wide(atomicity) { own.as_ref().or(order.fenced[1].as_ref()) } else { None };
        for (audience, clock) in
            [(Some(order.epoch.block), own.as_ref().or(order.fenced[0].as_ref())), (None, to_all)]
        {
            // An update carries on what the writes before it released, and a store does not.
            if !is_update {
                self.released.remove(&(offset, audience));
            }
            clock.inspect(|clock| self.released.entry((offset, audience)).or_default().join(clock));
        }
    }
}
