//! Writes, and volatile reads. The target may cut one of the source's into pieces, join neighbours, and make plain ones
//! in another order if they are apart.

use std::ops::Range;

use veriptx_ir::semantics::{Domain, Sign};

use super::{Matcher, Partner, Piece};
use crate::rules::lower::data::Data;
use crate::rules::lower::trace::{Access, Traced};
use crate::symbolic::Point;
use crate::term::Term;
use crate::verdict::Outcome;

/// How many writes an access may be moved past.
const MAX_OVERTAKEN: usize = 64;

/// An ordered access of the source, and which of its bytes the target has dealt with.
pub(super) struct Pending<'a> {
    pub step: &'a Traced,
    pub access: &'a Access,
    is_done: Vec<bool>,
    missing: usize,
    /// Where the next piece is likely to start.
    next: u64,
}

/// Ordered accesses that follow each other in the source, of which the target has not made all. It stays at `at` until it has.
pub(super) struct Unfinished<'a> {
    pub at: Point,
    pub pending: Vec<Pending<'a>>,
}

impl<'a> Pending<'a> {
    pub fn new(step: &'a Traced, access: &'a Access) -> Self {
        let missing = access.size() as usize;
        Self { step, access, is_done: vec![false; missing], missing, next: 0 }
    }

    /// Whether some of `bytes` are done, or are not.
    pub fn has(&self, bytes: Range<usize>, done: bool) -> bool {
        self.is_done[bytes].contains(&done)
    }

    /// None of `bytes` is done yet.
    fn cover(&mut self, bytes: Range<usize>) {
        (self.missing, self.next) = (self.missing - bytes.len(), bytes.end as u64);
        self.is_done[bytes].fill(true);
    }
}

impl<'a, 'c> Matcher<'a, 'c> {
    /// Matches the start of `piece`, which is part of `new`. Gives what the source has there, and the `last` of what follows.
    pub(super) fn ordered_piece(&mut self, piece: Piece<'_>, new: &Access) -> Outcome<(Data, Term)> {
        if self.unfinished.is_none() {
            let step = self.next_ordered(piece.at)?;
            let access = step.access().ok_or_else(|| self.is_unlike(step))?;
            self.unfinished = Some(Unfinished { at: piece.at, pending: vec![Pending::new(step, access)] });
        }
        let due = self.due().expect("one is unfinished");
        let due = Partner { step: due.step.index, offset: due.next.min(due.access.size() - 1) };
        self.is_complete_unless(self.unfinished.as_ref().is_some_and(|it| it.at == piece.at))?;
        let (claims, mut outcome) = (self.claims, None);
        // Translating asks for claims too, so the candidates are listed first.
        let partners = claims.borrow_mut().ordered(piece, due);
        for partner in partners {
            let attempt = self.make_piece(piece, new, partner);
            if attempt.is_ok() {
                return attempt;
            }
            outcome.get_or_insert(attempt);
        }
        outcome.unwrap_or_else(|| self.make_piece(piece, new, due))
    }

    fn due(&self) -> Option<&Pending<'a>> {
        self.unfinished.as_ref()?.pending.iter().find(|it| it.missing > 0)
    }

    pub(super) fn is_complete_unless(&self, may_go_on: bool) -> Outcome {
        let Some(due) = self.due().filter(|_| !may_go_on) else { return Ok(()) };
        Err(self.failure(
            &format_args!("the access on line {} of the IR is complete before this", due.step.line),
            None,
        ))
    }

    fn is_unlike(&self, step: &Traced) -> crate::Failure {
        self.failure(&format_args!("line {} of the IR is an access like this", step.line), None)
    }

    /// Changes nothing if it fails.
    fn make_piece(&mut self, piece: Piece<'_>, new: &Access, partner: Partner) -> Outcome<(Data, Term)> {
        let (t, at, offset) = (self.t, piece.at, partner.offset);
        let pending = &self.unfinished.as_ref().expect("one is unfinished").pending;
        let newest = &pending[pending.len() - 1];
        let step = self.source.steps.get(partner.step).unwrap_or(newest.step);
        let old = step.access().filter(|it| offset < it.size()).ok_or_else(|| self.is_unlike(step))?;
        let (known, mut ahead) = (pending.iter().position(|it| it.step.index == step.index), Vec::new());
        if known.is_none() {
            // These are the next ordered steps on the path, which are sure to follow.
            let after = |it: &Traced| it.number.map(|last| Point { last, ..it.at });
            let mut there = after(newest.step).filter(|_| !newest.access.is_volatile);
            for &next in self.paths[&newest.step.at.reach].ordered.iter().take(MAX_OVERTAKEN) {
                let is_needed = Some(next.at) == there && next.index <= step.index;
                let Some(write) = next.plain_write().filter(|_| is_needed) else { break };
                ahead.push(Pending::new(next, write));
                there = after(next);
            }
            ahead.last().filter(|it| it.step.index == step.index).ok_or_else(|| self.is_unlike(step))?;
        }
        if old.writes != new.writes || (old.is_volatile && !new.is_volatile) {
            return Err(self.is_unlike(step));
        }
        let len = piece.left.min(old.size() - offset);
        let (bytes, position) =
            (offset as usize..(offset + len) as usize, known.unwrap_or(pending.len() + ahead.len() - 1));
        self.is_at(at, old, offset, piece.address, step.line)?;
        self.may_access_piece(piece, old.place, new, offset)?;
        self.demand(!old.is_volatile || len == new.size(), &"volatile accesses are not joined")?;
        self.demand(!old.is_volatile || !self.splits(old, new, len), &"a volatile access is not split")?;
        self.demand(
            known.is_none_or(|it| !pending[it].has(bytes.clone(), true)),
            &"no byte is accessed twice",
        )?;

        // An earlier write that is still to come would undo this one.
        for earlier in pending.iter().chain(&ahead).take(position).filter(|it| it.missing > 0) {
            let overlap = self.overlap(at, earlier.access, old, offset, len);
            self.demand(
                overlap.is_some_and(|it| !earlier.has(it, false)),
                &format_args!("this may come before the write on line {} of the IR", earlier.step.line),
            )?;
        }
        let part = old.data.part(t, 8 * offset, 8 * len);
        if new.writes {
            let what = &format_args!("what is stored is what line {} of the IR stores", step.line);
            self.refines_all(at, &part, &new.data.part(t, 8 * piece.done, 8 * len), what)?;
        }

        self.paths[&step.at.reach].ordered.drain(..ahead.len());
        let Unfinished { pending, .. } = self.unfinished.as_mut().expect("one is unfinished");
        pending.extend(ahead);
        pending[position].cover(bytes);
        let last =
            pending[pending.len() - 1].step.number.filter(|_| pending.iter().all(|it| it.missing == 0));
        self.unfinished.take_if(|_| last.is_some());
        Ok((part, last.unwrap_or(at.last)))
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

    /// The bytes of `write` that are among the `len` that are `offset` bytes into `other`, if that is known. Both are the source's.
    pub(super) fn overlap(
        &self,
        at: Point,
        write: &Access,
        other: &Access,
        offset: u64,
        len: u64,
    ) -> Option<Range<usize>> {
        let (t, [own, other]) = (self.t, [write.place, other.place]);
        if other.origin.is_apart_from(own.origin) {
            return Some(0..0);
        }
        let (start, excuse) = (
            t.add(other.address.bits, t.int(64, offset)),
            t.or(own.address.excuse(t), other.address.excuse(t)),
        );
        if let Some(from) = self.prover.distance(at, start, own.address.bits, excuse) {
            let within = |it: i128| it.clamp(0, write.size().into()) as usize;
            return Some(within(from.into())..within(i128::from(from) + i128::from(len)));
        }
        let distance = t.sub(own.address.bits, start);
        let is_above = t.at_most(Sign::Unsigned, t.int(64, len), distance);
        let is_below = t.at_most(Sign::Unsigned, distance, t.int(64, write.size().wrapping_neg()));
        self.prover.holds(at, t.and(is_above, is_below), excuse).ok().map(|()| 0..0)
    }

    /// The plain writes that take the source from `at` straight to `read`, if it is on the path to that too. With no event on
    /// the way it is sure to get there.
    pub(super) fn writes_until(&self, at: Point, read: &Traced) -> Option<Vec<Pending<'a>>> {
        let (mut writes, mut now) = (Vec::new(), at.last);
        while now != read.at.last {
            let step = [at.reach, read.at.reach]
                .into_iter()
                .find_map(|reach| self.ordered.get(&Point { reach, last: now }))?;
            writes.push(Pending::new(step, step.plain_write().filter(|_| writes.len() < MAX_OVERTAKEN)?));
            now = step.number?;
        }
        Some(writes)
    }

    /// Every ordered step that the source may take between `at` and `read`, whichever comes first, if all are plain writes.
    pub(super) fn writes_around(&self, at: Point, read: &Traced) -> Option<Vec<Pending<'a>>> {
        // The number of a step is one more than its index.
        let [least, most] = self.t.extremes(at.last).map(|it| usize::try_from(it).unwrap_or(usize::MAX));
        let steps = self.source.steps.get(least.min(read.index)..most.max(read.index))?;
        let is_possible =
            |it: &&Traced| it.number.is_some() && !self.t.clash(&[(it.at.reach, true), (at.reach, true)]);
        let write = |(count, step): (usize, &'a Traced)| {
            Some(Pending::new(step, step.plain_write().filter(|_| count < MAX_OVERTAKEN)?))
        };
        steps.iter().filter(is_possible).enumerate().map(write).collect()
    }
}
