//! Accesses, piece by piece. The target may leave out a plain read, cut it up or join it with others, and move it past
//! writes that cannot change it.

use std::cell::LazyCell;

use veriptx_ir::AddrSpace;
use veriptx_ir::semantics::{Domain, Sign};

use super::writes::Pending;
use super::{Matcher, Partner, Piece};
use crate::rules::lower::data::{Data, Lane};
use crate::rules::lower::trace::{Access, Place, Traced};
use crate::symbolic::Point;
use crate::term::Term;
use crate::verdict::Outcome;

impl<'a, 'c> Matcher<'a, 'c> {
    /// Gives the `last` of what follows.
    pub(super) fn access(&mut self, mut at: Point, step: &Traced, new: &Access) -> Outcome<Term> {
        let (t, address) = (self.t, self.translator.translate(new.place.address.bits));
        let (mut done, mut read) = (0, Data::new(new.data.width, []));
        while done < new.size() {
            let left = (done..new.size()).take_while(|&byte| !new.is_unused(byte)).count() as u64;
            if left == 0 {
                done += 1;
                continue;
            }
            let piece = Piece { step, at, address: t.add(address, t.int(64, done)), done, left };
            let part;
            (part, at.last) = match new.writes || new.is_volatile {
                true => self.ordered_piece(piece, new)?,
                false => (self.read_piece(piece, new)?, at.last),
            };
            if !new.writes {
                read.overwrite(t, 8 * done, &part);
            }
            done += part.width / 8;
        }
        if !new.writes {
            self.receive(&read, &new.data);
        }
        Ok(at.last)
    }

    /// The first piece that is used answers for the alignment of all of `new`.
    pub(super) fn may_access_piece(
        &self,
        piece: Piece<'_>,
        old: Place,
        new: &Access,
        offset: u64,
    ) -> Outcome {
        let align = if (0..piece.done).all(|byte| new.is_unused(byte)) { new.place.align } else { 1 };
        self.may_access(piece.at, old, Place { align, ..new.place }, offset.wrapping_sub(piece.done))
    }

    /// Proves what the instruction needs of its address, which is `offset` bytes into the source's access.
    pub(super) fn may_access(&self, at: Point, old: Place, new: Place, offset: u64) -> Outcome {
        let t = self.t;
        let is_in_space = [AddrSpace::GENERIC, old.origin.space].contains(&new.origin.space);
        let why =
            if old.origin.space == AddrSpace::GENERIC { ": the IR's pointer may point anywhere" } else { "" };
        self.demand(is_in_space, &format_args!("the address is in this state space{why}"))?;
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
    pub(super) fn is_at(&self, at: Point, old: &Access, offset: u64, address: Term, line: u32) -> Outcome {
        let expected =
            Lane { bits: self.t.add(old.place.address.bits, self.t.int(64, offset)), ..old.place.address };
        self.refines(at, expected, address, &format_args!("the address is that of line {line} of the IR"))
    }

    /// What the source reads at the start of `piece`, which is part of `new`.
    fn read_piece(&self, piece: Piece<'_>, new: &Access) -> Outcome<Data> {
        let mut found = self.world.frame.constant_at(self.t, piece.address, 1);
        if found.is_none() {
            self.claims.borrow_mut().read(piece, &mut |partner| {
                self.reads_alike(piece, partner).inspect(|&it| found = Some((it, partner.offset))).is_some()
            });
        }
        let (old, offset) = found.ok_or_else(|| self.failure(&"the IR reads these bytes here", None))?;
        self.may_access_piece(piece, old.place, new, offset)?;
        Ok(old.data.part(self.t, 8 * offset, 8 * piece.left.min(old.size() - offset)))
    }

    /// The source must read the bytes while they are as they are now. That it does also shows that the target's read is safe.
    fn reads_alike(&self, piece: Piece<'_>, Partner { step, offset }: Partner) -> Option<&'a Access> {
        let (t, at, step) = (self.t, piece.at, self.source.steps.get(step)?);
        let old = step.plain_read().filter(|old| offset < old.size())?;
        let pending = match &self.unfinished {
            None => &[][..],
            Some(unfinished) => (unfinished.at == at).then_some(&unfinished.pending)?,
        };
        let len = piece.left.min(old.size() - offset);
        let lacks = |write: &Pending<'_>, done: bool| {
            let is_copy = old.outlasts_write && write.step.index == step.index + 1;
            let overlap = || self.overlap(at, write.access, old, offset, len);
            is_copy
                || !write.has(0..write.access.size() as usize, done)
                || overlap().is_some_and(|it| !write.has(it, done))
        };
        // Whatever else the source does, the read finds what is there now. Numbers grow along every path.
        let is_same = LazyCell::new(|| {
            let is_same = match old.place.origin.is_lasting {
                true => t.at_most(Sign::Unsigned, step.at.last, at.last),
                false => t.eq(step.at.last, at.last),
            };
            self.prover.holds(at, is_same, Term::FALSE).is_ok()
        });
        let between = self.writes_until(at, step).or_else(|| self.writes_around(at, step));
        let there = match between {
            Some(_) => Point { last: step.at.last, ..at },
            None => is_same.then_some(at)?,
        };
        self.is_on(at, step.at.reach).ok()?;
        self.is_at(there, old, offset, piece.address, 0).ok()?;
        // Of the writes before the read none may be missing, and of those after it none may have been made.
        let is_pending = |write: &&Pending<'_>| pending.iter().any(|it| it.step.index == write.step.index);
        let is_spared = pending.iter().all(|it| lacks(it, it.step.index > step.index))
            && (between.iter().flatten().filter(|it| !is_pending(it)).all(|it| lacks(it, false)) || *is_same);
        is_spared.then_some(old)
    }
}
