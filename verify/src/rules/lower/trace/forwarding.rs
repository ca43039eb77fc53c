//! What a read of the source is sure to find, for PTX that comes with no certificate. A back end may leave such a read out.
//!
//! The `last` of a point names the state of memory. The search goes back from there one plain write at a time, and along
//! each way into a join, but never past an event or the head of a loop. Before that it looks for one write that nothing
//! since has disturbed, which costs no more where there are many joins.

use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::Domain;

use super::{Access, Action, Definition, Place, Tracer};
use crate::rules::lower::data::{Data, Lane};
use crate::symbolic::Point;
use crate::term::{Operator, Term};

/// How many steps back a read looks, and through how many joins.
const MAX_STEPS: usize = 96;
const MAX_JOINS: u32 = 12;
/// How far back it looks for one write that has all of it.
const MAX_DISTANCE: usize = 512;
/// How many choices and addresses a write's pointer is followed through.
const MAX_ADDRESSES: usize = 32;

/// An earlier access, where it starts from the bytes in hand, and the index of its step.
type Found = (Access, i64, usize);

impl Tracer<'_> {
    /// What is read at `place`. Where that is not known, it is the new unknowns `fresh`.
    pub(super) fn forwarded(&mut self, place: Place, fresh: &Data) -> Data {
        let size = fresh.width / 8;
        if let Some((parameter, offset)) = self.world.frame.constant_at(self.t, place.address.bits, size) {
            return parameter.data.part(self.t, 8 * offset, fresh.width);
        }
        match self.undisturbed_write(place, size as i64) {
            Some(write) => self.overlaid(fresh.clone(), vec![write], fresh),
            None => self.contents(self.at, place, fresh, &mut MAX_JOINS.clone()),
        }
    }

    /// A write on the way here that has all the `size` bytes at `place`, if no step since may change one, on any path.
    fn undisturbed_write(&self, place: Place, size: i64) -> Option<Found> {
        let mut ordered = self.trace.steps.iter().rev().take(MAX_DISTANCE).filter(|it| it.number.is_some());
        let is_harmless =
            |it: &Access| place.origin.is_apart_from(it.place.origin) || self.misses(it, place, size);
        let (t, latest) = (self.t, ordered.find(|it| !it.plain_write().is_some_and(is_harmless))?);
        let write = latest.plain_write()?;
        let start = t.difference(write.place.address.bits, place.address.bits, Term::FALSE)?.to_i64()?;
        let is_on_the_way = latest.at.reach == Term::TRUE
            || t.consequences((self.at.reach, true)).binary_search(&(latest.at.reach, true)).is_ok();
        (is_on_the_way && start <= 0 && size <= start + write.size() as i64)
            .then(|| (write.clone(), start, latest.index))
    }

    fn contents(&mut self, at: Point, place: Place, fresh: &Data, fuel: &mut u32) -> Data {
        let size = fresh.width as i64 / 8;
        let (found, before) = self.latest_accesses(at, place, size);
        let is_whole =
            found.iter().any(|(other, start, _)| *start <= 0 && size <= start + other.size() as i64);
        let joined = before
            .filter(|_| !is_whole)
            .and_then(|last| self.joined_contents(Point { last, ..at }, place, fresh, fuel));
        self.overlaid(joined.unwrap_or_else(|| fresh.clone()), found, fresh)
    }

    /// `data` with the bytes of each access over it, where that starts. The latest comes first.
    fn overlaid(&self, mut data: Data, found: Vec<Found>, fresh: &Data) -> Data {
        let (t, size) = (self.t, fresh.width as i64 / 8);
        for (other, at, index) in found.into_iter().rev() {
            let (from, to) = (8 * at.max(0) as u64, 8 * (at + other.size() as i64).min(size) as u64);
            let part = other.data.part(t, 8 * (-at).max(0) as u64, to - from);
            data.overwrite(t, from, &fresh.part(t, from, to - from));
            for (start, lane) in part.pieces() {
                // Where the source stored poison, the target may have stored anything.
                let any = fresh.lane(t, from + start, t.width(lane.bits)).bits;
                let bits = if other.writes { t.ite(lane.excuse(t), any, lane.bits) } else { lane.bits };
                let lane = if index < self.poison_since { Lane::of(bits) } else { Lane { bits, ..lane } };
                data.overwrite(t, from + start, &Data::of(t, lane));
            }
        }
        data
    }

    /// The accesses to some of the `size` bytes at `place`, the latest first, with where each starts from there. Also the
    /// `last` before them, unless a step that may change the bytes has ended the search.
    fn latest_accesses(&self, at: Point, place: Place, size: i64) -> (Vec<Found>, Option<Term>) {
        let (t, mut last, mut found) = (self.t, at.last, Vec::new());
        let path = t.consequences((at.reach, true));
        for step in self.trace.steps.iter().rev().take(MAX_STEPS) {
            let is_beside = || step.at.last == last && path.binary_search(&(step.at.reach, true)).is_ok();
            let is_latest = step.number == Some(last);
            let other = match &step.action {
                Action::Access(it) if !it.is_volatile && (is_latest || (!it.writes && is_beside())) => it,
                _ if is_latest => return (found, None),
                _ => continue,
            };
            if !place.origin.is_apart_from(other.place.origin) {
                match t
                    .difference(other.place.address.bits, place.address.bits, Term::FALSE)
                    .and_then(|it| it.to_i64())
                {
                    Some(start) if -(other.size() as i64) < start && start < size => {
                        found.push((other.clone(), start, step.index))
                    }
                    None if other.writes && !self.misses(other, place, size) => return (found, None),
                    _ => {}
                }
            }
            last = step.at.last;
        }
        (found, Some(last))
    }

    /// Whether `write` is at one of a few addresses, at each of which it is clear of the `size` bytes at `place`.
    fn misses(&self, write: &Access, place: Place, size: i64) -> bool {
        let (t, address) = (self.t, write.place.address.bits);
        // The start of a window, or an offset, may have been added to the choice.
        let [choice, rest] = t.operands_of(BinaryOp::Add, address).unwrap_or([address, t.int(64, 0)]);
        let [choice, rest] =
            if t.node(rest).operator == Operator::Ite { [rest, choice] } else { [choice, rest] };
        let mut pending = vec![choice];
        for _ in 0..MAX_ADDRESSES {
            let Some(arm) = pending.pop() else { return true };
            let (node, start) =
                (t.node(arm), t.difference(t.add(arm, rest), place.address.bits, Term::FALSE));
            match start.and_then(|it| it.to_i64()) {
                Some(start) if start <= -(write.size() as i64) || size <= start => {}
                None if node.operator == Operator::Ite => pending.extend(&node.operands()[1..]),
                _ => return false,
            }
        }
        false
    }

    /// The same as `contents`, if memory is as it was at a join on the way to `at`. Poison is taken for its bits.
    fn joined_contents(&mut self, at: Point, place: Place, fresh: &Data, fuel: &mut u32) -> Option<Data> {
        let (t, Some(Definition::Join(ways))) = (self.t, self.trace.definitions.get(&at.last)) else {
            return None;
        };
        let (ways, reach) = (ways.clone(), t.reached(ways.iter().map(|it| it.0).collect()));
        let is_on_the_way =
            reach == Term::TRUE || t.consequences((at.reach, true)).binary_search(&(reach, true)).is_ok();
        *fuel = fuel.checked_sub(ways.len() as u32).filter(|_| is_on_the_way)?;
        let arm = |(reach, last)| (reach, self.contents(Point { reach, last }, place, fresh, fuel));
        let arms = Vec::from_iter(ways.into_iter().map(arm));
        let piece = |(start, lane): (u64, Lane)| {
            let bits =
                arms.iter().map(|(reach, data)| (*reach, data.lane(t, start, t.width(lane.bits)).bits));
            (start, Lane::of(self.choose(bits.collect())))
        };
        Some(Data::new(fresh.width, fresh.pieces().map(piece)))
    }
}
