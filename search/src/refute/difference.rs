//! Compares two replays of one script: how they end, what they publish, and what they write.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use veriptx_exec::replay::{Cell, Ending, Event, EventKind, Object, Place, Script, Touch, Use};
use veriptx_ir::{AddrSpace, Inst, Symbol};

use super::events::is_negotiable;
use super::run::{Run, sample, show_byte};

/// What the target does that the source cannot, and where each of them is.
pub(super) struct Difference<'a> {
    pub what: String,
    pub source: Option<Place<'a>>,
    pub target: Option<Place<'a>>,
    /// The address of the byte that differs, if it is one.
    pub byte: Option<u64>,
}

pub(super) enum Finding<'a> {
    Wrong(Difference<'a>),
    /// The model forbids this, but the hardware may allow it.
    Strict(String),
}

/// Ends a comparison early, with a finding or with none.
pub(super) type Compared<'a, T = ()> = Result<T, Option<Finding<'a>>>;

pub(super) fn wrong<'a, T>(
    what: String,
    source: Option<Place<'a>>,
    target: Option<Place<'a>>,
) -> Compared<'a, T> {
    Err(Some(Finding::Wrong(Difference { what, source, target, byte: None })))
}

pub(super) fn refines(source: Cell, target: Cell) -> bool {
    source.is_poison()
        || (!target.is_poison() && (source.bits ^ target.bits) & !source.undef == 0)
        || (Object::is_on_stack(source.bits) && Object::is_on_stack(target.bits))
}

pub(super) fn all_refine(source: &[Cell], target: &[Cell]) -> bool {
    source.len() == target.len() && source.iter().zip(target).all(|(&old, &new)| refines(old, new))
}

/// The source has returned or stopped, or is known never to end.
pub(super) struct Comparison<'a> {
    pub script: &'a Script,
    pub source: Run<'a>,
    pub target: Run<'a>,
    pub unread: &'a FxHashSet<(&'a Symbol, Inst)>,
}

/// The bytes that either side wrote, and that have not been published since.
#[derive(Default)]
struct Unpublished {
    bytes: BTreeSet<u64>,
    /// How many touches of each side have been counted.
    seen: [usize; 2],
}

impl<'a> Comparison<'a> {
    pub fn difference(&self) -> Option<Finding<'a>> {
        let mut strictness = None;
        match self.compare(&mut strictness) {
            Err(Some(finding)) => Some(finding),
            _ => strictness.map(Finding::Strict),
        }
    }

    fn compare(&self, strictness: &mut Option<String>) -> Compared<'a> {
        let (source, target) = (&self.source, &self.target);
        let is_cut_short = matches!(target.ending, Ending::Undefined(_) | Ending::Loops);
        if !source.escaped().starts_with(target.escaped())
            || (!is_cut_short && source.escaped() != target.escaped())
        {
            return Err(None);
        }
        let is_aligned = self.is_aligned();
        // The script stops an event by its number, which must mean the same on both sides.
        let is_in_step = is_aligned || !source.events.iter().chain(&target.events).any(is_negotiable);
        if self.script.stops_at.is_some() && (is_cut_short || !is_in_step) {
            // A barrier that hangs shows nothing if the target has passed one, since it may be redundant.
            let is_barrier = |event: &Event<'_>| event.kind == EventKind::Barrier;
            let may_be_redundant =
                source.events.last().is_some_and(is_barrier) && target.events.iter().any(is_barrier);
            return if is_aligned && is_cut_short && !may_be_redundant {
                self.compare_failure()
            } else {
                Err(None)
            };
        }
        let [old, new] = match is_aligned {
            true => [source, target].map(|run| run.events.iter().collect::<Vec<_>>()),
            false => self.essential_events(strictness)?,
        };
        let mut unpublished = Unpublished::default();
        for position in 0..old.len().max(new.len()) {
            let (Some(old), Some(new)) = (old.get(position), new.get(position)) else {
                if is_cut_short && position >= new.len() {
                    break;
                }
                return self.mismatch(&old, &new, position);
            };
            self.compare_events(old, new, strictness)?;
            let is_published = |address| old.publishes.contains(&Object::slot_of(address));
            self.compare_memory(&mut unpublished, [old.time, new.time], Some(old), is_published, strictness)?;
        }
        match (&source.ending, &target.ending) {
            (Ending::Loops, Ending::Loops) => return Ok(()),
            _ if is_cut_short => return self.compare_failure(),
            (Ending::Loops, Ending::Returned(_)) => {
                let what = "the source loops for ever, and the target returns".into();
                return wrong(what, Some(source.end), Some(target.end));
            }
            (Ending::Returned(old), Ending::Returned(new)) => {
                if !all_refine(old, new) {
                    let ty = &source.function().signature.result;
                    let (old, new) = (source.show(ty, &mut &old[..]), target.show(ty, &mut &new[..]));
                    let what = format!("the source returns {old}, and the target returns {new}");
                    return wrong(what, Some(source.end), Some(target.end));
                }
                let is_published = |address| !Object::is_on_stack(address);
                self.compare_memory(&mut unpublished, [u64::MAX; 2], None, is_published, strictness)?;
            }
            _ => {}
        }
        if is_aligned && self.script.stops_at.is_none() { self.compare_writes() } else { Ok(()) }
    }

    /// For a target that is undefined or never ends.
    fn compare_failure(&self) -> Compared<'a> {
        let (events, done) = (&self.source.events, self.target.events.len());
        // Two relaxed reads may be merged, and the source then has the target's behaviour under another script.
        let next = events.get(done).filter(|_| self.script.others_write);
        let may_merge = next.is_some_and(|it| {
            it.kind == EventKind::MergeableCall || (it.kind == EventKind::Atomic && !it.acquires)
        });
        let is_waiting = next.is_some_and(|next| {
            next.atomicity.is_some_and(|it| it.ordering != veriptx_ir::Ordering::Unordered)
                && events[..done].last().is_some_and(|last| last.place.inst == next.place.inst)
        });
        let what = match &self.target.ending {
            Ending::Undefined(why) if !may_merge => format!("only the target has undefined behaviour: {why}"),
            Ending::Loops if !may_merge || is_waiting => {
                "the source ends, and the target loops for ever".into()
            }
            _ => return Err(None),
        };
        wrong(what, None, Some(self.target.end))
    }

    fn last_write<'r>(run: &'r Run<'a>, address: u64, time: u64) -> Option<&'r Touch<'a>> {
        run.touches_of(address)
            .filter(|it| it.usage == Use::Write && it.time <= time)
            .max_by_key(|it| it.time)
    }

    fn compare_memory(
        &self,
        unpublished: &mut Unpublished,
        times: [u64; 2],
        event: Option<&Event<'a>>,
        is_published: impl Fn(u64) -> bool,
        strictness: &mut Option<String>,
    ) -> Compared<'a> {
        if event.is_some_and(|event| event.publishes.is_empty()) {
            return Ok(());
        }
        let (source, target) = (&self.source, &self.target);
        for ((run, seen), time) in [source, target].into_iter().zip(&mut unpublished.seen).zip(times) {
            for touch in run.touches()[*seen..].iter().take_while(|touch| touch.time <= time) {
                *seen += 1;
                unpublished.bytes.extend(sample(&touch.bytes).filter(|_| touch.usage == Use::Write));
            }
        }
        let published: Vec<u64> = unpublished.bytes.iter().copied().filter(|&it| is_published(it)).collect();
        for address in published {
            unpublished.bytes.remove(&address);
            let (old, new) = (source.byte(address, times[0]), target.byte(address, times[1]));
            if refines(old, new) {
                continue;
            }
            let writes =
                [Self::last_write(source, address, times[0]), Self::last_write(target, address, times[1])];
            let is_unread = |it: &Touch<'_>| self.unread.contains(&(&it.place.function.name, it.place.inst));
            let word = |run: &Run<'_>, time| {
                (0..8).rev().fold(0, |high, at| high << 8 | run.byte((address & !7) + at, time).bits & 0xff)
            };
            let holds_allocas =
                Object::is_on_stack(word(source, times[0])) && Object::is_on_stack(word(target, times[1]));
            if writes[0].is_some_and(is_unread) || holds_allocas {
                continue;
            }
            if event.is_some_and(|event| self.is_overwritten_unseen(event, address)) {
                strictness.get_or_insert_with(|| {
                    "a store differs that no other thread could read without a race".into()
                });
                continue;
            }
            if event.is_none() && writes[0].is_some_and(|write| self.is_forwarded_last(write, address)) {
                strictness.get_or_insert_with(|| {
                    "shared memory differs when the kernel returns, and no thread may be left to read it"
                        .into()
                });
                continue;
            }
            let when = event
                .map_or("the return".into(), |it| format!("{} on line {}", it.name, it.place.data().line));
            let show =
                |byte| if byte == Cell::POISON { "poison".into() } else { format!("0x{}", show_byte(byte)) };
            let place = source.name_of(address).replace('&', "");
            let what = format!(
                "at {when}, byte {place} is {} in the source and {} in the target",
                show(old),
                show(new)
            );
            let [source, target] = writes.map(|write| write.map(|it| it.place));
            return Err(Some(Finding::Wrong(Difference { what, source, target, byte: Some(address) })));
        }
        Ok(())
    }

    /// Whether a kernel's last write to shared memory was read back in the source, and is not in the target.
    /// Forwarding then leaves a store that every thread may be done with.
    fn is_forwarded_last(&self, write: &Touch<'a>, address: u64) -> bool {
        let (source, target) = (&self.source, &self.target);
        let is_last_read =
            |run: &Run<'_>, it: &Touch<'_>| it.usage == Use::Read && it.interval == run.events.len();
        let is_same_object = |it: &Touch<'_>| Object::slot_of(it.bytes.start) == Object::slot_of(address);
        source.function().is_kernel()
            && source.object(address).is_some_and(|it| it.is_variable && it.space() == AddrSpace::SHARED)
            && source.touches_of(address).any(|it| is_last_read(source, it) && it.time > write.time)
            && !target.touches().iter().any(|it| is_last_read(target, it) && is_same_object(it))
    }

    /// Whether the source writes the byte after `event`, before it could have heard from a thread that read it.
    fn is_overwritten_unseen(&self, event: &Event<'a>, address: u64) -> bool {
        let events = &self.source.events;
        let position = events.iter().position(|other| std::ptr::eq(other, event)).unwrap_or(0);
        let hears =
            (position + 1..events.len()).find(|&later| events[later].acquires).unwrap_or(events.len());
        let is_later =
            |it: &Touch<'_>| it.usage == Use::Write && (position + 1..=hears).contains(&it.interval);
        // A run that is stopped does not show what the source would write next.
        let may_follow = hears == events.len() && self.script.stops_at.is_some();
        event.only_synchronises() && (may_follow || self.source.touches_of(address).any(is_later))
    }

    /// A write may sink past an acquire or rise past a release, but must not come from nowhere.
    fn compare_writes(&self) -> Compared<'a> {
        let (source, target) = (&self.source, &self.target);
        for touch in target.touches().iter().filter(|it| it.is_plain) {
            let is_shared = target.object(touch.bytes.start).is_some_and(|it| it.space() != AddrSpace::LOCAL);
            let is_invariant =
                touch.usage == Use::Read && touch.place.data().metadata.get("invariant.load").is_some();
            if is_invariant
                && !source
                    .touches_of(touch.bytes.start)
                    .any(|it| it.place.data().metadata.get("invariant.load").is_some())
                && let Some(write) =
                    Self::last_write(target, touch.bytes.start, u64::MAX).filter(|it| it.time > touch.time)
            {
                let what = format!(
                    "the target's `!invariant.load` reads what line {} writes",
                    write.place.data().line
                );
                return wrong(what, None, Some(touch.place));
            }
            if touch.usage != Use::Write || !is_shared {
                continue;
            }
            let (before, after) = source.events.split_at(touch.interval);
            let first = before.iter().rposition(|event| event.releases).map_or(0, |release| release + 1);
            let last = touch.interval + after.iter().position(|event| event.acquires).unwrap_or(after.len());
            let is_written = |address| {
                source
                    .touches_of(address)
                    .any(|it| it.usage == Use::Write && (first..=last).contains(&it.interval))
            };
            if let Some(address) = sample(&touch.bytes).find(|&address| !is_written(address)) {
                let place = target.name_of(address).replace('&', "");
                let what = format!(
                    "the target writes byte {place} where the source does not, so it can race with another thread"
                );
                return wrong(what, None, Some(touch.place));
            }
        }
        Ok(())
    }
}
