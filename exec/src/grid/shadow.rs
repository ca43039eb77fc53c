//! What the race check remembers of a page of memory: for each *granule*, the last write and the reads since.
//!
//! A granule is as wide as the page's accesses have been, so an array of words costs one entry for each word.

use std::iter::repeat_n;
use std::ops::Range;

use super::clock::{Epoch, Order, Reach};
use crate::finding::Site;

pub(super) const PAGE: usize = 256;
/// A granule has at most eight bytes, one for each bit of [`Stamp::idle`].
const WIDEST: u32 = 3;

/// An access. The default is one that everything is ordered after.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    block: u32,
    number: u32,
    thread: u16,
    pub site: Site,
    pub atomic: Option<Reach>,
    /// For a write, the bytes of the granule that it left as they were.
    pub idle: u8,
}

impl Stamp {
    pub fn new(Epoch { block, thread, number }: Epoch, site: Site, atomic: Option<Reach>) -> Self {
        Self { block, number, thread, site, atomic, idle: 0 }
    }

    pub fn epoch(self) -> Epoch {
        Epoch { block: self.block, thread: self.thread, number: self.number }
    }

    /// Whether this access, the latest of `order`, races with `earlier` if one of them writes.
    #[inline]
    pub fn conflicts(self, order: &Order, earlier: Self) -> bool {
        let reaches = |reach| order.group(reach, self.block) == order.group(reach, earlier.block);
        !order.follows(earlier.epoch()) && !self.atomic.min(earlier.atomic).is_some_and(reaches)
    }

    /// Whether every later write that races with the read `earlier` races with this access too.
    #[inline]
    pub fn supersedes(self, order: &Order, earlier: Self) -> bool {
        let is_as_exposed =
            self.atomic.is_none() || (self.atomic, self.block) == (earlier.atomic, earlier.block);
        earlier.number == 0 || (is_as_exposed && order.follows(earlier.epoch()))
    }
}

/// Each list has an entry for each granule, or is still empty.
#[derive(Clone)]
pub(super) struct Page {
    /// Of the size of a granule.
    shift: u32,
    writes: Vec<Stamp>,
    reads: Vec<Stamp>,
    more_reads: Vec<Vec<Stamp>>,
    /// Whether it keeps more than one read of a granule.
    keeps_all: bool,
    pub has_forgotten: bool,
}

#[cold]
fn weed(reads: &mut Vec<Stamp>, latest: Stamp, order: &Order) {
    reads.retain(|&it| !latest.supersedes(order, it));
    reads.sort_unstable_by_key(|it| (it.block, it.thread, it.atomic, !it.number));
    reads.dedup_by_key(|it| (it.block, it.thread, it.atomic));
    reads.reserve(reads.len().max(1));
}

impl Page {
    pub fn new(keeps_all: bool) -> Self {
        let (writes, reads, more_reads) = Default::default();
        Self { shift: WIDEST, writes, reads, more_reads, keeps_all, has_forgotten: false }
    }

    /// The granules that make up `bytes`, and their size. Those that are too wide are split first.
    #[inline]
    pub fn granules(&mut self, bytes: Range<usize>) -> (Range<usize>, usize) {
        let shift = (bytes.start | bytes.end).trailing_zeros();
        if shift < self.shift {
            self.split(shift);
        }
        (bytes.start >> self.shift..bytes.end >> self.shift, 1 << self.shift)
    }

    #[cold]
    fn split(&mut self, shift: u32) {
        let parts = 1 << (std::mem::replace(&mut self.shift, shift) - shift);
        let halves = |it: &Stamp| {
            let stamp = *it;
            (0..parts).map(move |part| Stamp { idle: stamp.idle >> (part << shift), ..stamp })
        };
        self.writes = self.writes.iter().flat_map(halves).collect();
        self.reads = self.reads.iter().flat_map(halves).collect();
        self.more_reads = self.more_reads.drain(..).flat_map(|it| repeat_n(it, parts)).collect();
    }

    fn entry<T: Clone + Default>(list: &mut Vec<T>, shift: u32, granule: usize) -> &mut T {
        if list.is_empty() {
            *list = vec![T::default(); PAGE >> shift];
        }
        &mut list[granule]
    }

    #[inline]
    pub fn last_write(&self, granule: usize) -> Stamp {
        self.writes.get(granule).copied().unwrap_or_default()
    }

    #[inline]
    pub fn racing_read(&self, granule: usize, write: Stamp, order: &Order) -> Option<Stamp> {
        let races = |read: &&Stamp| write.conflicts(order, **read);
        self.reads
            .get(granule)
            .filter(races)
            .or_else(|| self.more_reads.get(granule)?.iter().find(races))
            .copied()
    }

    #[inline(always)]
    pub fn note_read(&mut self, granule: usize, read: Stamp, order: &Order) {
        let first = Self::entry(&mut self.reads, self.shift, granule);
        if read.supersedes(order, *first) {
            *first = read;
        } else if !self.keeps_all {
            self.has_forgotten = true;
        } else {
            let more = Self::entry(&mut self.more_reads, self.shift, granule);
            // Weeding only a full list, and leaving it half empty, keeps the cost of a read small.
            if more.len() == more.capacity() {
                weed(more, read, order);
            }
            more.push(read);
        }
    }

    /// A read that `write` is not ordered after can still race with a later one.
    #[inline]
    pub fn note_write(&mut self, granule: usize, write: Stamp, order: &Order) {
        *Self::entry(&mut self.writes, self.shift, granule) = write;
        let is_over = |read: Stamp| write.atomic.is_none() && order.follows(read.epoch());
        if let Some(first) = self.reads.get_mut(granule).filter(|it| is_over(**it)) {
            *first = Stamp::default();
        }
        if let Some(more) = self.more_reads.get_mut(granule) {
            more.retain(|&it| !is_over(it));
        }
    }
}
