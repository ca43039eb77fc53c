//! The race check: two accesses to a byte race if one writes, they are not both atomic, and nothing orders them.
//!
//! It goes by what orders the accesses and not by how they happened to interleave, so it finds a race on a run
//! that gave the right answer. Each byte remembers its last write and a few reads since.

use std::ops::Range;

use rustc_hash::FxHashMap;
use veriptx_ir::{Atomicity, Scope};

use super::clock::{Clock, Epoch, Order};
use crate::finding::Site;
use crate::thread::Access;

const PAGE: usize = 256;
const READS_KEPT: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    pub epoch: Epoch,
    pub site: Site,
    /// For an atomic access, whether its scope is wider than a block.
    atomic: Option<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct ByteHistory {
    write: Stamp,
    /// Whether that write left the byte as it was.
    write_was_idle: bool,
    reads: [Stamp; READS_KEPT],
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
    pages: FxHashMap<usize, Box<[ByteHistory; PAGE]>>,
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
    /// Records an access to `span`, and gives its worst race. `changes` says, for a write, whether it changes
    /// the byte at each offset.
    pub fn record(
        &mut self,
        order: &mut Order,
        access: Access,
        span: Range<usize>,
        changes: Option<&dyn Fn(usize) -> bool>,
    ) -> Option<Race> {
        let (start, atomic) = (span.start, access.manner.atomic);
        if atomic.is_some() && changes.is_none() {
            // CUDA code often has no acquire after reading a flag, and relies on the dependency instead.
            for audience in [None, Some(order.epoch.block)] {
                self.released.get(&(start, audience)).inspect(|clock| order.clock.join(clock));
            }
        }
        let stamp = Stamp { epoch: order.epoch, site: access.site, atomic: atomic.map(is_wide) };
        let conflicts = |other: Stamp| {
            let are_atomic = stamp
                .atomic
                .zip(other.atomic)
                .is_some_and(|(a, b)| (a && b) || stamp.epoch.block == other.epoch.block);
            !are_atomic && !order.follows(other.epoch)
        };
        let mut worst: Option<Race> = None;
        let mut note = |race: Race| {
            if worst.as_ref().is_none_or(|worst| worst.is_harmless && !race.is_harmless) {
                worst = Some(race);
            }
        };
        for page in span.start / PAGE..span.end.div_ceil(PAGE) {
            let bytes = self.pages.entry(page).or_insert_with(|| Box::new([ByteHistory::default(); PAGE]));
            for offset in span.start.max(page * PAGE)..span.end.min((page + 1) * PAGE) {
                let byte = &mut bytes[offset % PAGE];
                let is_idle = changes.map(|changes| !changes(offset - start));
                if conflicts(byte.write) {
                    note(Race {
                        with: byte.write,
                        with_write: true,
                        is_harmless: is_idle.unwrap_or(byte.write_was_idle),
                    });
                }
                let Some(is_harmless) = is_idle else {
                    let superseded = byte.reads.iter().position(|read| order.follows(read.epoch));
                    byte.reads[superseded.unwrap_or(usize::from(stamp.epoch.thread) % READS_KEPT)] = stamp;
                    continue;
                };
                byte.reads
                    .iter()
                    .filter(|&&read| conflicts(read))
                    .for_each(|&with| note(Race { with, with_write: false, is_harmless }));
                // After a racing write of the same value, a reader may still see what was there before both.
                let write_was_idle = is_harmless && (byte.write_was_idle || order.follows(byte.write.epoch));
                // A read that this write is not ordered after can still race with a later one.
                let reads = byte.reads.map(|read| {
                    if stamp.atomic.is_none() && order.follows(read.epoch) { Stamp::default() } else { read }
                });
                *byte = ByteHistory { write: stamp, write_was_idle, reads };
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
