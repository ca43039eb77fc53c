//! Reads and writes. The target may cut one of the source's into pieces, join neighbours, leave out a plain read,
//! and make one before writes that cannot change it.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::AddrSpace;
use veriptx_ir::semantics::{Domain, Sign};

use super::Matcher;
use crate::execute::{Outcome, Point};
use crate::ptx::data::{Data, Lane};
use crate::ptx::trace::{Access, Action, Place, Step};
use crate::term::Term;

/// How many reads of the source one of the target is compared with by looking, and by the solver.
const MAX_NEIGHBOURS: usize = 128;
const MAX_QUERIED: usize = 6;
/// How many writes a read may be ahead of.
const MAX_OVERTAKEN: usize = 48;

/// The source's plain reads, under the ordered step that they follow.
#[derive(Default)]
pub(super) struct Reads<'a> {
    after: FxHashMap<Term, Vec<(&'a Step, &'a Access)>>,
    /// The position of the one that was matched last, and the byte after that match.
    latest: FxHashMap<Term, (usize, u64)>,
    /// Each that has been matched, and at which byte.
    matched: FxHashSet<(*const Access, u64)>,
}

impl<'a> Reads<'a> {
    pub fn add(&mut self, step: &'a Step, access: &'a Access) {
        self.after.entry(step.at.last).or_default().push((step, access));
    }
}

/// An ordered access of the source, of which the target has made some pieces.
pub(super) struct Unfinished<'a> {
    at: Point,
    step: &'a Step,
    access: &'a Access,
    is_done: Vec<bool>,
    missing: usize,
    /// Where the next piece is likely to start.
    next: u64,
}

impl<'a> Matcher<'a> {
    /// Gives the `last` of what follows.
    pub(super) fn access(&mut self, mut at: Point, new: &Access) -> Outcome<Term> {
        let (t, address) = (self.t, self.translator.translate(new.place.address.bits));
        let (mut done, mut read) = (0, Data::new(new.data.width, []));
        // Where to look for the next read. The later parts of this one may lie far ahead of it.
        let mut resume = None;
        while 8 * done < new.data.width {
            let (address, left) = (t.add(address, t.int(64, done)), new.data.width / 8 - done);
            let (old, line, offset) = match new.writes || new.is_volatile {
                true => self.ordered_partner(at, address, new)?,
                false => self.likeliest_read(at, address, left)?,
            };
            let len = left.min(old.data.width / 8 - offset);
            self.may_access(
                at,
                old.place,
                Place { align: if done == 0 { new.place.align } else { 1 }, ..new.place },
                offset,
            )?;
            let part = old.data.part(t, 8 * offset, 8 * len);
            if new.writes {
                let what = format!("what is stored is what line {line} of the IR stores");
                self.refines_all(at, &part, &new.data.part(t, 8 * done, 8 * len), &what)?;
            } else {
                read.overwrite(t, 8 * done, &part);
            }
            if new.writes || new.is_volatile {
                self.demand(
                    !old.is_volatile || 8 * len == new.data.width,
                    "volatile accesses are not joined",
                )?;
                let is_native =
                    old.data.width <= 64.min(8 * old.place.align) && old.data.width.is_power_of_two();
                let is_whole = 8 * len == old.data.width;
                self.demand(is_whole || !(old.is_volatile && is_native), "a volatile access is not split")?;
                at.last = self.cover(offset, len)?.unwrap_or(at.last);
            } else {
                self.reads.latest.entry(at.last).and_modify(|it| it.1 = offset + len);
                let latest = self.reads.latest.get(&at.last).copied();
                resume = latest.into_iter().chain(resume).min_by_key(|it| it.0);
            }
            done += len;
        }
        self.reads.latest.extend(resume.map(|it| (at.last, it)));
        if !new.writes {
            self.receive(&read, &new.data);
        }
        Ok(at.last)
    }

    /// Proves what the instruction needs of its address, which is `offset` bytes into the source's access.
    pub(super) fn may_access(&self, at: Point, old: Place, new: Place, offset: u64) -> Outcome {
        let t = self.t;
        let is_in_space = [AddrSpace::GENERIC, old.origin.space].contains(&new.origin.space);
        self.demand(is_in_space, "the address is in this state space")?;
        self.demand(old.origin.is_unchanging || !new.origin.is_unchanging, "nothing writes this memory")?;
        self.demand(old.is_uniform || !new.is_uniform, "the whole warp has one address")?;
        let address = t.add(old.address.bits, t.int(64, offset));
        let known = (old.align | offset).trailing_zeros().max(t.trailing_zeros(address, 12));
        if known >= new.align.trailing_zeros() {
            return Ok(());
        }
        let excuse = t.or(old.address.excuse(t), t.not(t.is_aligned(old.address.bits, old.align)));
        let outcome = self.prover.holds(at, t.is_aligned(address, new.align), excuse);
        outcome.map_err(|doubt| self.failure("the address is aligned", doubt))
    }

    /// Where `address` plainly lies in `old`.
    fn plain_offset(&self, old: &Access, address: Term) -> Option<u64> {
        self.t
            .difference(address, old.place.address.bits, Term::FALSE)?
            .to_u64()
            .filter(|&it| it < old.data.width / 8)
    }

    /// Where it seems to lie, going by the samples that tell, or else `likely`.
    fn guessed_offset(&mut self, old: &Access, address: Term, likely: u64) -> Option<u64> {
        let (Lane { bits, .. }, excuse) = (old.place.address, old.place.address.excuse(self.t));
        let mut offset = None;
        for sample in
            self.translator.samples.iter_mut().filter_map(|it| it.value(excuse).is_zero().then_some(it))
        {
            let distance = sample.value(address).clone().sub(sample.value(bits)).to_u64()?;
            offset = Some(distance).filter(|_| offset.is_none_or(|it| it == distance));
            offset?;
        }
        offset.or(Some(likely)).filter(|&it| it < old.data.width / 8)
    }

    /// A pointer that is poison makes the source's access undefined, so it excuses any address.
    fn is_at(&self, at: Point, old: &Access, offset: u64, address: Term, line: u32) -> Outcome {
        let expected =
            Lane { bits: self.t.add(old.place.address.bits, self.t.int(64, offset)), ..old.place.address };
        self.refines(at, expected, address, &format!("the address is that of line {line} of the IR"))
    }

    fn ordered_partner(&mut self, at: Point, address: Term, new: &Access) -> Outcome<(&'a Access, u32, u64)> {
        if self.unfinished.is_none() {
            let step = self.next_ordered(at)?;
            let Action::Access(access) = &step.action else {
                return Err(
                    self.failure(&format!("line {} of the IR is an access like this", step.line), None)
                );
            };
            let missing = (access.data.width / 8) as usize;
            self.unfinished =
                Some(Unfinished { at, step, access, is_done: vec![false; missing], missing, next: 0 });
        }
        let Some(&Unfinished { at: there, step, access: old, next, .. }) = self.unfinished.as_ref() else {
            unreachable!()
        };
        self.demand(at == there, "the access before this one is complete")?;
        let is_alike = old.writes == new.writes && (new.is_volatile || !old.is_volatile);
        self.demand(is_alike, &format!("line {} of the IR is an access like this", step.line))?;
        if let Some(offset) = self.plain_offset(old, address) {
            return Ok((old, step.line, offset));
        }
        let offset = self.guessed_offset(old, address, next).unwrap_or(0);
        self.is_at(at, old, offset, address, step.line).map(|()| (old, step.line, offset))
    }

    /// Notes a piece of the unfinished access, and gives its number if that was the last.
    fn cover(&mut self, offset: u64, len: u64) -> Outcome<Option<Term>> {
        let Some(mut access) = self.unfinished.take() else { return Ok(None) };
        let bytes = &mut access.is_done[offset as usize..(offset + len) as usize];
        self.demand(!bytes.contains(&true), "no byte is accessed twice")?;
        bytes.fill(true);
        (access.missing, access.next) = (access.missing - len as usize, offset + len);
        let number = access.step.number.filter(|_| access.missing == 0);
        self.unfinished = Some(access).filter(|it| it.missing > 0);
        Ok(number)
    }

    /// The source may read the same bytes several times. The target seldom makes one of those reads twice.
    fn likeliest_read(&mut self, at: Point, address: Term, len: u64) -> Outcome<(&'a Access, u32, u64)> {
        let key = |&(old, _, offset): &(&Access, u32, u64)| (std::ptr::from_ref(old), offset);
        let partner = match self.read_partner(at, address) {
            Ok(partner) if !self.reads.matched.contains(&key(&partner)) => partner,
            now => self.later_read_partner(at, address, len).map_or(now, Ok)?,
        };
        self.reads.matched.insert(key(&partner));
        Ok(partner)
    }

    /// A read that the source makes with memory as it is now. That it does also shows that the target's is safe.
    fn read_partner(&mut self, at: Point, address: Term) -> Outcome<(&'a Access, u32, u64)> {
        let (latest, next) = self.reads.latest.get(&at.last).copied().unwrap_or((0, 0));
        let all = self.reads.after.get(&at.last).map_or(&[][..], Vec::as_slice);
        let positions =
            (latest..all.len()).take(MAX_NEIGHBOURS).chain((0..latest).rev().take(MAX_NEIGHBOURS));
        let near = || positions.clone().map(|position| (position, all[position].0, all[position].1));
        let is_usable = |step: &Step, old: &Access| {
            self.unfinished
                .as_ref()
                .is_none_or(|it| old.outlasts_write && it.step.number == self.number_after(step))
        };
        // A read that is used up is seldom read again, and one at the same address may follow it.
        let is_fresh =
            |&(position, _, old): &(usize, _, &Access)| position != latest || 8 * next < old.data.width;
        let here = || near().filter(|it| it.1.at.reach == at.reach && is_usable(it.1, it.2));
        let plain = here()
            .filter(is_fresh)
            .chain(here())
            .find_map(|it| Some((it, self.plain_offset(it.2, address)?)));
        let mut others: Vec<_> = near().filter(|it| plain.is_none() && is_usable(it.1, it.2)).collect();
        others.sort_by_key(|it| (it.1.at.reach != at.reach, !is_fresh(it)));

        let (mut found, mut queried) = (plain, 0);
        for candidate @ (position, step, old) in others {
            let Some(offset) = self.guessed_offset(old, address, if position == latest { next } else { 0 })
            else {
                continue;
            };
            if self.is_with(at, step.at, "").and_then(|()| self.is_at(at, old, offset, address, 0)).is_ok() {
                found = Some((candidate, offset));
            }
            queried += 1;
            if found.is_some() || queried == MAX_QUERIED {
                break;
            }
        }
        let ((position, step, old), offset) =
            found.ok_or_else(|| self.failure("the IR reads these bytes here", None))?;
        self.reads.latest.insert(at.last, (position, offset));
        Ok((old, step.line, offset))
    }

    /// A read that the source makes after its next plain writes, none of which changes the `len` bytes at `address`.
    /// With no event on the way the source is sure to get there, so the target's read is safe.
    fn later_read_partner(&mut self, at: Point, address: Term, len: u64) -> Option<(&'a Access, u32, u64)> {
        let path = self.paths.get(&at.reach).filter(|_| self.unfinished.is_none())?;
        let steps: Vec<_> = path.ordered.iter().take(MAX_OVERTAKEN).copied().collect();
        let (mut there, mut writes) = (at, Vec::new());
        for step in steps {
            let Action::Access(write) = &step.action else { break };
            if step.at != there || write.is_volatile {
                break;
            }
            there.last = step.number?;
            writes.push(write);
            if let Ok(partner @ (old, _, offset)) = self.read_partner(there, address) {
                self.reads.latest.remove(&there.last);
                let len = len.min(old.data.width / 8 - offset);
                return writes
                    .iter()
                    .all(|write| self.spares(at, write, old.place, offset, len))
                    .then_some(partner);
            }
        }
        None
    }

    /// Whether `write` leaves alone the `len` bytes that are `offset` bytes into `read`. All are the source's.
    fn spares(&self, at: Point, write: &Access, read: Place, offset: u64, len: u64) -> bool {
        const WRITABLE: [AddrSpace; 3] = [AddrSpace::GLOBAL, AddrSpace::SHARED, AddrSpace::LOCAL];
        let (t, written, space) = (self.t, write.place.origin.space, read.origin.space);
        let is_known = WRITABLE.contains(&space) || read.origin.is_private();
        if read.origin.is_unchanging || (is_known && WRITABLE.contains(&written) && space != written) {
            return true;
        }
        let (start, other) = (t.add(read.address.bits, t.int(64, offset)), write.place.address);
        let distance = t
            .difference(other.bits, start, Term::FALSE)
            .map_or_else(|| t.sub(other.bits, start), |it| t.constant(it));
        let is_above = t.at_most(Sign::Unsigned, t.int(64, len), distance);
        let is_below = t.at_most(Sign::Unsigned, distance, t.int(64, (write.data.width / 8).wrapping_neg()));
        self.prover
            .holds(at, t.and(is_above, is_below), t.or(read.address.excuse(t), other.excuse(t)))
            .is_ok()
    }

    /// The number of the step that follows `step` in the source, if that is ordered.
    fn number_after(&self, step: &Step) -> Option<Term> {
        self.source.steps.get(step.index + 1)?.number
    }
}
