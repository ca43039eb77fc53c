//! Finds the read of the source that a load stands for, among those near the one that was matched last.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_verify::rules::lower::{
    Accepts, Access, Action, MAX_OVERTAKEN, Partner, Point, Read, Trace, Traced,
};
use veriptx_verify::term::Term;

use super::Search;

/// How many reads of the source one of the target is compared with by looking, and by the solver.
const MAX_NEIGHBOURS: usize = 128;
const MAX_QUERIED: usize = 6;

#[derive(Default)]
pub(super) struct Reads<'a> {
    /// The source's plain reads, under the ordered step that they follow.
    after: FxHashMap<Term, Vec<(&'a Traced, &'a Access)>>,
    /// The number of the write that the source makes at each point.
    writes: FxHashMap<Point, Term>,
    /// The position of the read that was matched last, and the byte after that match.
    latest: FxHashMap<Term, (usize, u64)>,
    /// The same for the earliest part of the load in hand, whose later parts may lie far ahead of the next load.
    resume: Option<(usize, u64)>,
    /// Each step that has been matched, and at which byte.
    matched: FxHashSet<(usize, u64)>,
}

impl<'a> Reads<'a> {
    pub fn new(source: &'a Trace) -> Self {
        let mut this = Self::default();
        for step in &source.steps {
            match (&step.action, step.number) {
                (Action::Access(read), None) => {
                    this.after.entry(step.at.last).or_default().push((step, read))
                }
                (Action::Access(_), Some(number)) => _ = this.writes.insert(step.at, number),
                _ => {}
            }
        }
        this
    }
}

impl Search<'_> {
    /// Where `address` seems to lie in `old`, going by the samples that tell, or else `likely`.
    pub(super) fn guessed_offset(&mut self, old: &Access, address: Term, likely: u64) -> Option<u64> {
        let (start, excuse) = (old.place.address.bits, old.place.address.excuse(self.world.terms));
        let mut offset = None;
        for sample in self.samples.iter_mut().filter_map(|it| it.value(excuse).is_zero().then_some(it)) {
            let distance = sample.value(address).clone().sub(sample.value(start)).to_u64()?;
            offset = Some(distance).filter(|_| offset.is_none_or(|it| it == distance));
            offset?;
        }
        offset.or(Some(likely)).filter(|&it| it < old.size())
    }

    /// The source may read the same bytes several times. The target seldom makes one of those reads twice.
    pub(super) fn likeliest_read(&mut self, read: Read<'_>, accepts: Accepts<'_, Partner>) -> bool {
        let now = self.read_at(read.at, read.address, accepts);
        let is_new = now.is_some_and(|it| !self.reads.matched.contains(&(it.step, it.offset)));
        let found = if is_new { now } else { self.later_read(read, accepts).or(now) };
        let Some(Partner { step, offset }) = found else { return false };
        let size = self.source.steps[step].plain_read().map_or(0, Access::size);
        let (reads, len) = (&mut self.reads, read.left.min(size - offset));
        reads.matched.insert((step, offset));
        let latest = reads.latest.get_mut(&read.at.last).map(|it| {
            it.1 = offset + len;
            *it
        });
        reads.resume = latest.into_iter().chain(reads.resume.filter(|_| read.done > 0)).min_by_key(|it| it.0);
        reads.latest.extend(reads.resume.filter(|_| len == read.left).map(|it| (read.at.last, it)));
        true
    }

    /// One that the source makes after its next writes.
    fn later_read(&mut self, read: Read<'_>, accepts: Accepts<'_, Partner>) -> Option<Partner> {
        let mut there = read.at;
        for _ in 0..MAX_OVERTAKEN {
            there.last = *self.reads.writes.get(&there)?;
            if let Some(partner) = self.read_at(there, read.address, accepts) {
                self.reads.latest.remove(&there.last);
                return Some(partner);
            }
        }
        None
    }

    fn read_at(&mut self, at: Point, address: Term, accepts: Accepts<'_, Partner>) -> Option<Partner> {
        let (latest, next) = self.reads.latest.get(&at.last).copied().unwrap_or((0, 0));
        let all = self.reads.after.get(&at.last)?;
        let positions =
            (latest..all.len()).take(MAX_NEIGHBOURS).chain((0..latest).rev().take(MAX_NEIGHBOURS));
        let mut near: Vec<_> =
            positions.map(|position| (position, all[position].0, all[position].1)).collect();
        // A read that is used up is seldom read again, and one at the same address may follow it.
        near.sort_by_key(|&(position, step, old)| {
            (step.at.reach != at.reach, position == latest && next >= old.size())
        });
        let t = self.world.terms;
        let here = near.iter().take_while(|it| it.1.at.reach == at.reach);
        let plain =
            here.filter_map(|&(position, step, old)| Some((position, step, old.offset_of(t, address)?)));
        let guessed = near.iter().filter_map(|&(position, step, old)| {
            Some((
                position,
                step,
                self.guessed_offset(old, address, if position == latest { next } else { 0 })?,
            ))
        });
        let (position, partner) = (plain.chain(guessed.take(MAX_QUERIED)))
            .map(|(position, step, offset)| (position, Partner { step: step.index, offset }))
            .find(|it| accepts(it.1))?;
        self.reads.latest.insert(at.last, (position, partner.offset));
        Some(partner)
    }
}
