//! What becomes of the bytes that a write leaves: a walk forward through MemorySSA.
//!
//! The users of a definition are the next accesses on every path from it, and `ret` is one of them. So the
//! walk needs no separate proof that an overwrite is always reached: a path that misses it ends at a reader,
//! or else at `unreachable` or the end of the object's life, where nothing is owed.

use std::ops::Range;

use rustc_hash::FxHashMap;
use veriptx_ir::{Bits, Inst, Op};

use super::Memory;
use crate::analysis::alias::{Footprint, Location, Overlap};
use crate::analysis::memory_ssa::{Access, AccessKind};

/// The largest write that gets a bit for each byte.
const MAX_TRACKED_BYTES: u64 = 4096;

pub(super) struct Fate {
    /// A bit for each byte that may be read. One bit stands for all of a write that is not tracked.
    pub needed: Bits,
    /// Those that the write itself may read, in a later iteration. They count unless all of it goes.
    pub reread: Bits,
    /// The first reason that some are needed.
    pub obstacle: Option<Obstacle>,
    /// A later write that covers it all, on some path.
    pub overwriter: Option<Inst>,
    /// The later writes that cover a part of it, in the order met.
    pub parts: Vec<(Inst, Range<u64>)>,
    /// Whether, on some path, it takes those to cover it.
    pub ends_by_parts: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    ReadBy(Inst),
    PublishedBy(Inst),
    /// The option that ended the search.
    Limit(&'static str),
}

/// What is left of the write, on one path.
#[derive(Clone)]
struct Remains {
    /// The bytes that are not overwritten yet.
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
}

/// The bits of `part`, among `size`.
pub(super) fn byte_mask(size: u32, part: &Range<u64>) -> Bits {
    Bits::low_mask(size, (part.end - part.start) as u32).shl(part.start as u32)
}

impl Memory<'_> {
    /// `None` for a write that has been removed.
    pub(super) fn fate(&self, write: Inst) -> Option<Fate> {
        let location = self.written(write)?;
        let start = self.ssa.access(write, location)?;
        let tracked_size =
            location.size().filter(|size| (1..=MAX_TRACKED_BYTES).contains(size)).map(|size| size as u32);
        let needed = Bits::zero(tracked_size.unwrap_or(1));
        let fate = Fate {
            reread: needed.clone(),
            needed,
            obstacle: None,
            overwriter: None,
            parts: Vec::new(),
            ends_by_parts: false,
        };
        let mut walk = Walk { memory: self, location, tracked_size, followed: FxHashMap::default(), fate };
        if let Err(option) = walk.follow(start) {
            walk.need(&Bits::ones(tracked_size.unwrap_or(1)), Obstacle::Limit(option));
        }
        Some(walk.fate)
    }
}

impl Walk<'_> {
    /// The error is the option whose limit was reached.
    fn follow(&mut self, start: Access) -> Result<(), &'static str> {
        let Memory { options, ssa, aliasing, walked, .. } = self.memory;
        let (mut scans, mut steps, mut blocks) =
            (options.scan_limit, options.walk_limit, options.path_check_limit);
        let spend =
            |left: &mut usize, cost, option| left.checked_sub(cost).map(|rest| *left = rest).ok_or(option);
        let mut pending = vec![(start, Remains { bytes: !&self.fate.needed, is_stale: false })];
        while let Some((access, remains)) = pending.pop() {
            for user in ssa.users(access) {
                spend(&mut scans, 1, "dse-memoryssa-scanlimit")?;
                walked.set(walked.get() + 1);
                let leaves_block = ssa.block(user) != ssa.block(access);
                let after = match ssa.kind(user) {
                    kind if !options.crosses_blocks && (leaves_block || kind == AccessKind::Phi) => {
                        self.need(&remains.bytes, Obstacle::Limit("enable-dse-memoryssa"));
                        None
                    }
                    // What it writes again is being followed already.
                    AccessKind::Def(write) if user == start => {
                        self.fate.reread = &self.fate.reread | &self.read_by(write, &remains);
                        remains.is_stale.then(|| remains.clone())
                    }
                    AccessKind::Def(inst) => {
                        self.note_reads(inst, &remains);
                        self.past_definition(inst, aliasing.footprint(inst), &remains)
                    }
                    AccessKind::Use(inst) => {
                        self.note_reads(inst, &remains);
                        None
                    }
                    AccessKind::Phi => self.past_phi(user, &remains),
                    AccessKind::Entry => None,
                };
                if self.fate.needed.is_ones() {
                    return Ok(());
                }
                let Some(after) = after.filter(|after| !after.bytes.is_subset_of(&self.fate.needed)) else {
                    continue;
                };
                let extra = if leaves_block { options.other_block_cost } else { 0 };
                spend(&mut steps, extra.saturating_add(1), "dse-memoryssa-walklimit")?;
                spend(&mut blocks, leaves_block.into(), "dse-memoryssa-path-check-limit")?;
                pending.push((user, after));
            }
        }
        Ok(())
    }

    fn need(&mut self, bytes: &Bits, obstacle: Obstacle) {
        if !bytes.is_zero() {
            self.fate.needed = &self.fate.needed | bytes;
            self.fate.obstacle.get_or_insert(obstacle);
        }
    }

    fn overlap(&self, other: &Location, remains: &Remains) -> Overlap {
        if remains.is_stale { self.location.overlap_by_object(other) } else { self.location.overlap(other) }
    }

    fn note_reads(&mut self, inst: Inst, remains: &Remains) {
        match self.memory.aliasing.publishes(inst, self.location) {
            true => self.need(&remains.bytes, Obstacle::PublishedBy(inst)),
            false
                if matches!(self.memory.function[inst].op, Op::Load { access, .. } if access.is_plain())
                    && self.memory.aliasing.comes_too_early(inst, self.location) => {}
            false => self.need(&self.read_by(inst, remains), Obstacle::ReadBy(inst)),
        }
    }

    /// What `inst` may read of `remains` through its operands.
    fn read_by(&self, inst: Inst, remains: &Remains) -> Bits {
        let none = Bits::zero(remains.bytes.width());
        let through = |read: &Location| match (self.overlap(read, remains), self.tracked_size) {
            (Overlap::None, _) => none.clone(),
            (Overlap::Part(part), Some(size)) => &byte_mask(size, &part) & &remains.bytes,
            (Overlap::Unknown, _)
                if !remains.is_stale && self.location.is_apart_by_ranges(read, self.memory.range_of) =>
            {
                none.clone()
            }
            _ => remains.bytes.clone(),
        };
        self.memory
            .aliasing
            .footprint(inst)
            .read_locations()
            .iter()
            .fold(none.clone(), |all, read| &all | &through(read))
    }

    /// `None` if nothing remains.
    fn past_definition(&mut self, inst: Inst, footprint: &Footprint, remains: &Remains) -> Option<Remains> {
        if footprint.ended.as_ref().is_some_and(|ended| self.overlap(ended, remains) == Overlap::Whole) {
            return None;
        }
        let mut after = remains.clone();
        match (footprint.written.as_ref().map(|written| self.overlap(written, remains)), self.tracked_size) {
            (Some(Overlap::Whole), _) => {
                self.fate.overwriter.get_or_insert(inst);
                return None;
            }
            (Some(Overlap::Part(part)), Some(size))
                if self.fate.parts.len() < self.memory.options.partial_store_limit =>
            {
                after.bytes = &after.bytes & &!&byte_mask(size, &part);
                self.fate.parts.push((inst, part));
            }
            _ => {}
        }
        self.fate.ends_by_parts |= after.bytes.is_zero();
        (!after.bytes.is_zero()).then_some(after)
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
