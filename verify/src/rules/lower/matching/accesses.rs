//! Reads and writes. The target may cut one of the source's into pieces, join neighbours, leave out a plain read,
//! and make one before writes that cannot change it.

use veriptx_ir::AddrSpace;
use veriptx_ir::semantics::{Domain, Sign};

use super::{Matcher, Partner, Read};
use crate::rules::lower::data::{Data, Lane};
use crate::rules::lower::trace::{Access, Action, Place, Traced};
use crate::symbolic::Point;
use crate::term::Term;
use crate::verdict::Outcome;

/// How many writes a read may be ahead of.
pub const MAX_OVERTAKEN: usize = 48;

/// An ordered access of the source, of which the target has made some pieces.
pub(super) struct Unfinished<'a> {
    at: Point,
    step: &'a Traced,
    access: &'a Access,
    is_done: Vec<bool>,
    missing: usize,
    /// Where the next piece is likely to start.
    next: u64,
}

impl<'a, 'c> Matcher<'a, 'c> {
    /// Gives the `last` of what follows.
    pub(super) fn access(&mut self, mut at: Point, step: &Traced, new: &Access) -> Outcome<Term> {
        let (t, address) = (self.t, self.translator.translate(new.place.address.bits));
        let (mut done, mut read) = (0, Data::new(new.data.width, []));
        while 8 * done < new.data.width {
            let (address, left) = (t.add(address, t.int(64, done)), new.data.width / 8 - done);
            let (old, line, offset) = match new.writes || new.is_volatile {
                true => self.ordered_partner(at, address, new)?,
                false => self.read_partner(Read { step, at, address, done, left })?,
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
                let stored = new.data.part(t, 8 * done, 8 * len);
                self.refines_all(
                    at,
                    &part,
                    &stored,
                    &format_args!("what is stored is what line {line} of the IR stores"),
                )?;
            } else {
                read.overwrite(t, 8 * done, &part);
            }
            if new.writes || new.is_volatile {
                self.demand(
                    !old.is_volatile || 8 * len == new.data.width,
                    &"volatile accesses are not joined",
                )?;
                let is_split = old.is_volatile && self.splits(old, new, len);
                self.demand(!is_split, &"a volatile access is not split")?;
                at.last = self.cover(offset, len)?.unwrap_or(at.last);
            }
            done += len;
        }
        if !new.writes {
            self.receive(&read, &new.data);
        }
        Ok(at.last)
    }

    /// Whether the `len` bytes that `new` has of `old` part an aligned word: all of `old`, or an element of it. Each element
    /// of a vector is an access of its own.
    fn splits(&self, old: &Access, new: &Access, len: u64) -> bool {
        let element =
            |it: &Access| it.data.pieces().next().map_or(8, |it| u64::from(self.t.width(it.1.bits)));
        let (width, widest) = (old.data.width, 64.min(8 * old.place.align));
        let is_word = |bits: u64| bits <= widest && bits.is_power_of_two() && width.is_multiple_of(bits);
        let word = element(old).min(widest);
        (is_word(width) && 8 * len < width) || (is_word(word) && element(new).min(8 * len) < word)
    }

    /// Proves what the instruction needs of its address, which is `offset` bytes into the source's access.
    pub(super) fn may_access(&self, at: Point, old: Place, new: Place, offset: u64) -> Outcome {
        let t = self.t;
        let is_in_space = [AddrSpace::GENERIC, old.origin.space].contains(&new.origin.space);
        self.demand(is_in_space, &"the address is in this state space")?;
        self.demand(old.origin.is_unchanging || !new.origin.is_unchanging, &"nothing writes this memory")?;
        self.demand(old.is_uniform || !new.is_uniform, &"the whole warp has one address")?;
        let needed = new.align.trailing_zeros();
        if (old.align | offset).trailing_zeros() >= needed {
            return Ok(());
        }
        let address = t.add(old.address.bits, t.int(64, offset));
        if self.source.zeros.of(t, address, None) >= needed {
            return Ok(());
        }
        let excuse = t.or(old.address.excuse(t), t.not(t.is_aligned(old.address.bits, old.align)));
        let outcome = self.prover.holds(at, t.is_aligned(address, new.align), excuse);
        outcome.map_err(|doubt| self.failure(&"the address is aligned", doubt))
    }

    /// A pointer that is poison makes the source's access undefined, so it excuses any address.
    fn is_at(&self, at: Point, old: &Access, offset: u64, address: Term, line: u32) -> Outcome {
        let expected =
            Lane { bits: self.t.add(old.place.address.bits, self.t.int(64, offset)), ..old.place.address };
        self.refines(at, expected, address, &format_args!("the address is that of line {line} of the IR"))
    }

    fn ordered_partner(&mut self, at: Point, address: Term, new: &Access) -> Outcome<(&'a Access, u32, u64)> {
        if self.unfinished.is_none() {
            let step = self.next_ordered(at)?;
            let Action::Access(access) = &step.action else {
                return Err(
                    self.failure(&format_args!("line {} of the IR is an access like this", step.line), None)
                );
            };
            let missing = (access.data.width / 8) as usize;
            self.unfinished =
                Some(Unfinished { at, step, access, is_done: vec![false; missing], missing, next: 0 });
        }
        let Some(&Unfinished { at: there, step, access: old, next, .. }) = self.unfinished.as_ref() else {
            unreachable!()
        };
        self.demand(at == there, &"the access before this one is complete")?;
        let is_alike = old.writes == new.writes && (new.is_volatile || !old.is_volatile);
        self.demand(is_alike, &format_args!("line {} of the IR is an access like this", step.line))?;
        if let Some(offset) = old.offset_of(self.t, address) {
            return Ok((old, step.line, offset));
        }
        let offset = self.claims.borrow_mut().piece(old, address, next).min(old.size() - 1);
        self.is_at(at, old, offset, address, step.line).map(|()| (old, step.line, offset))
    }

    /// Notes a piece of the unfinished access, and gives its number if that was the last.
    fn cover(&mut self, offset: u64, len: u64) -> Outcome<Option<Term>> {
        let Some(mut access) = self.unfinished.take() else { return Ok(None) };
        let bytes = &mut access.is_done[offset as usize..(offset + len) as usize];
        self.demand(!bytes.contains(&true), &"no byte is accessed twice")?;
        bytes.fill(true);
        (access.missing, access.next) = (access.missing - len as usize, offset + len);
        let number = access.step.number.filter(|_| access.missing == 0);
        self.unfinished = Some(access).filter(|it| it.missing > 0);
        Ok(number)
    }

    /// The read of the source that the target's starts in, with its line and the offset there.
    fn read_partner(&self, read: Read<'_>) -> Outcome<(&'a Access, u32, u64)> {
        let mut found = None;
        self.claims.borrow_mut().read(read, &mut |partner| {
            self.reads_alike(read, partner).inspect(|&it| found = Some(it)).is_some()
        });
        found.ok_or_else(|| self.failure(&"the IR reads these bytes here", None))
    }

    /// The source must read the bytes while they are as they are now. That it does also shows that the target's read is safe.
    fn reads_alike(
        &self,
        read: Read<'_>,
        Partner { step, offset }: Partner,
    ) -> Option<(&'a Access, u32, u64)> {
        let step = self.source.steps.get(step)?;
        let old = step.plain_read().filter(|old| offset < old.size())?;
        let (there, overtaken) = match &self.unfinished {
            None => self.writes_until(read.at, step.at.last)?,
            Some(write) if old.outlasts_write && write.step.number == self.number_after(step) => {
                (read.at, Vec::new())
            }
            Some(_) => return None,
        };
        self.is_with(there, step.at, &"")
            .and_then(|()| self.is_at(there, old, offset, read.address, 0))
            .ok()?;
        let len = read.left.min(old.size() - offset);
        let is_spared = overtaken.iter().all(|write| self.spares(read.at, write, old.place, offset, len));
        is_spared.then_some((old, step.line, offset))
    }

    /// The plain writes that take the source from `at` to the number `last`, and where it then is. With no event on the
    /// way it is sure to get there.
    fn writes_until(&self, mut at: Point, last: Term) -> Option<(Point, Vec<&'a Access>)> {
        let mut writes = Vec::new();
        while at.last != last {
            let step = self.paths.get(&at.reach)?.ordered.get(writes.len()).filter(|step| step.at == at)?;
            let Action::Access(write) = &step.action else { return None };
            writes.push(Some(write).filter(|it| !it.is_volatile && writes.len() < MAX_OVERTAKEN)?);
            at.last = step.number?;
        }
        Some((at, writes))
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
    fn number_after(&self, step: &Traced) -> Option<Term> {
        self.source.steps.get(step.index + 1)?.number
    }
}
