//! What becomes of the bytes that a write leaves: a walk forward through MemorySSA.
//!
//! The users of a definition are the next accesses on every path from it, and `ret` is one of them. So the
//! walk needs no separate proof that an overwrite is always reached: a path that misses it ends at a reader,
//! or else at `unreachable` or the end of the object's life, where nothing is owed.

use std::ops::Range;

use rustc_hash::FxHashMap;
use veriptx_ir::{Bits, Inst};

use super::Memory;
use crate::analysis::alias::{Footprint, Location, Overlap};
use crate::analysis::memory_ssa::{Access, AccessKind};

/// The largest write that gets a bit for each byte.
const MAX_TRACKED_BYTES: u64 = 4096;

/// Why nothing reads a write. Where paths differ, the greatest names the rewrite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    NeverRead,
    Overwritten,
    OverwrittenByParts,
}

/// What is left of the write, on one path.
#[derive(Clone)]
struct Remains {
    /// A bit for each byte that is not overwritten yet. One bit stands for all of a write that is not tracked.
    bytes: Bits,
    /// A loop has gone round, so the write's address, computed now, would name other bytes.
    is_stale: bool,
}

struct Walk<'m> {
    memory: &'m Memory<'m>,
    location: &'m Location,
    tracked_size: Option<u32>,
    /// The bytes that have been followed through each phi, stale or not.
    followed: FxHashMap<(Access, bool), Bits>,
    fate: Fate,
    partial_overwrites: usize,
}

impl Memory<'_> {
    /// `None` if the bytes of `write` may be read, or if a limit is reached.
    pub(super) fn fate(&self, write: Inst) -> Option<Fate> {
        let location = self.aliasing.footprint(write).written.as_ref()?;
        let start = self.ssa.access(write, location)?;
        let tracked_size =
            location.size().filter(|size| (1..=MAX_TRACKED_BYTES).contains(size)).map(|size| size as u32);
        let (followed, fate) = (FxHashMap::default(), Fate::NeverRead);
        let mut walk = Walk { memory: self, location, tracked_size, followed, fate, partial_overwrites: 0 };

        let limits = self.limits;
        let (mut scans, mut steps, mut blocks) =
            (limits.scan_limit, limits.walk_limit, limits.path_check_limit);
        let whole = Remains { bytes: Bits::ones(tracked_size.unwrap_or(1)), is_stale: false };
        let mut pending = vec![(start, whole)];
        while let Some((access, remains)) = pending.pop() {
            for user in self.ssa.users(access) {
                scans = scans.checked_sub(1)?;
                let after = match self.ssa.kind(user) {
                    // What it reads goes with it, and what it writes again is being followed already.
                    _ if user == start => remains.is_stale.then(|| remains.clone()),
                    AccessKind::Def(inst) | AccessKind::Use(inst) if walk.is_read_by(inst, &remains) => {
                        return None;
                    }
                    AccessKind::Def(inst) => walk.past_definition(self.aliasing.footprint(inst), &remains),
                    AccessKind::Phi => walk.past_phi(user, &remains),
                    AccessKind::Use(_) | AccessKind::Entry => None,
                };
                let Some(after) = after else { continue };
                steps = steps.checked_sub(1)?;
                if self.ssa.block(user) != self.ssa.block(access) {
                    steps = steps.checked_sub(limits.other_block_cost)?;
                    blocks = blocks.checked_sub(1)?;
                }
                pending.push((user, after));
            }
        }
        Some(walk.fate)
    }
}

impl Walk<'_> {
    fn overlap(&self, other: &Location, remains: &Remains) -> Overlap {
        if remains.is_stale { self.location.overlap_by_object(other) } else { self.location.overlap(other) }
    }

    fn mask(&self, part: Range<u64>) -> Option<Bits> {
        Some(Bits::low_mask(self.tracked_size?, (part.end - part.start) as u32).shl(part.start as u32))
    }

    fn is_read_by(&self, inst: Inst, remains: &Remains) -> bool {
        let footprint = self.memory.aliasing.footprint(inst);
        footprint.publishes(self.location)
            || footprint.read_locations().iter().any(|read| match self.overlap(read, remains) {
                Overlap::None => false,
                Overlap::Part(part) => self.mask(part).is_none_or(|mask| !(&mask & &remains.bytes).is_zero()),
                Overlap::Whole | Overlap::Unknown => true,
            })
    }

    /// `None` if nothing remains.
    fn past_definition(&mut self, footprint: &Footprint, remains: &Remains) -> Option<Remains> {
        if footprint.ended.as_ref().is_some_and(|ended| self.overlap(ended, remains) == Overlap::Whole) {
            return None;
        }
        let mut after = remains.clone();
        match footprint.written.as_ref().map(|written| self.overlap(written, remains)) {
            Some(Overlap::Whole) => {
                self.fate = self.fate.max(Fate::Overwritten);
                return None;
            }
            Some(Overlap::Part(part)) if self.partial_overwrites < self.memory.limits.partial_store_limit => {
                self.partial_overwrites += 1;
                if let Some(mask) = self.mask(part) {
                    after.bytes = &after.bytes & &!&mask;
                }
            }
            _ => {}
        }
        if after.bytes.is_zero() {
            self.fate = Fate::OverwrittenByParts;
            return None;
        }
        Some(after)
    }

    /// `None` if these bytes have been this way before.
    fn past_phi(&mut self, phi: Access, remains: &Remains) -> Option<Remains> {
        let Memory { aliasing, ssa, .. } = self.memory;
        let is_stale = remains.is_stale || aliasing.renews(ssa.block(phi), self.location.leaves());
        let followed =
            self.followed.entry((phi, is_stale)).or_insert_with(|| Bits::zero(remains.bytes.width()));
        let bytes = &remains.bytes & &!&*followed;
        *followed = &*followed | &bytes;
        (!bytes.is_zero()).then_some(Remains { bytes, is_stale })
    }
}
