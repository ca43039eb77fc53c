//! Compares the events of two replays.
//!
//! The model wants the same events in the same order. The hardware lets barriers, fences and atomics be merged or
//! dropped where no one could tell, so a difference in those is wrong only if it shows in something else.

use veriptx_exec::replay::{Ending, Event, EventKind, Object, Touch, Use};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, Atomicity, Op, Ordering, Scope};

use super::difference::{Compared, Comparison, Finding, all_refine, wrong};
use super::run::Run;

pub(super) fn is_negotiable(event: &Event<'_>) -> bool {
    matches!(event.kind, EventKind::Atomic | EventKind::Fence | EventKind::Barrier | EventKind::MergeableCall)
}

pub(super) fn is_alike(old: &Event<'_>, new: &Event<'_>) -> bool {
    (old.kind, &old.name, old.address) == (new.kind, &new.name, new.address)
}

fn is_intrinsic(event: &Event<'_>) -> bool {
    event.place.data().op.intrinsic().is_some()
}

pub(super) fn is_block_barrier(event: &Event<'_>) -> bool {
    let op = &event.place.data().op;
    let mnemonic = op.as_call().and_then(|call| veriptx_syntax::ptx::primitive(call.callee.name()?));
    op.intrinsic() == Some(Kind::BlockBarrier) || (mnemonic == Some("bar.sync") && event.operands.len() == 1)
}

fn is_as_strong(new: Ordering, old: Ordering) -> bool {
    (new.acquires() || !old.acquires())
        && (new.releases() || !old.releases())
        && (new == Ordering::SeqCst || old != Ordering::SeqCst)
        && (new != Ordering::Unordered || old == Ordering::Unordered)
}

fn reach(scope: Scope) -> usize {
    [Scope::Thread, Scope::Block, Scope::Cluster, Scope::Device]
        .iter()
        .position(|&it| it == scope)
        .unwrap_or(4)
}

/// Whether other threads can rely on it.
fn binds(atomicity: &Atomicity) -> bool {
    atomicity.ordering != Ordering::Unordered && atomicity.scope != Scope::Thread
}

/// An event with its operands, such as `store of 4 bytes at &p[0] (1)`.
pub(super) fn show(run: &Run<'_>, event: &Event<'_>) -> String {
    let (function, op) = (event.place.function, &event.place.data().op);
    let pointer = op.access().map(|(pointer, _)| pointer);
    let mut cells = &event.operands[..];
    let operands = op.operands().into_iter().filter(|&it| Some(it) != pointer);
    let operands: Vec<_> = operands.map(|&it| run.show(function.type_of(it), &mut cells)).collect();
    let prefix = match event.kind {
        EventKind::Volatile => "volatile ",
        EventKind::Atomic if !event.name.starts_with("atomic") => "atomic ",
        _ => "",
    };
    let address = event.address.map_or(String::new(), |address| format!(" at {}", run.name_of(address)));
    match op {
        Op::Call(_) => format!("{}({})", event.name, operands.join(", ")),
        _ if operands.is_empty() => format!("{prefix}{}{address}", event.name),
        _ => format!("{prefix}{}{address} with {}", event.name, operands.join(", ")),
    }
}

impl<'a> Comparison<'a> {
    fn common_events(&self) -> usize {
        self.source.events.iter().zip(&self.target.events).take_while(|(old, new)| is_alike(old, new)).count()
    }

    /// Whether the target has the source's events, for as long as it runs.
    pub fn is_aligned(&self) -> bool {
        let (common, is_cut_short) =
            (self.common_events(), matches!(self.target.ending, Ending::Undefined(_) | Ending::Loops));
        common == self.target.events.len() && (is_cut_short || common == self.source.events.len())
    }

    /// For replays that are not aligned: the events of each that must match all the same.
    pub fn essential_events(&self, strictness: &mut Option<String>) -> Compared<'a, [Vec<&Event<'a>>; 2]> {
        let runs = [&self.source, &self.target];
        let assembly = |run: &Run<'_>| {
            run.events
                .iter()
                .filter(|it| it.kind == EventKind::Assembly)
                .map(|it| it.name.clone())
                .collect::<Vec<_>>()
        };
        if assembly(runs[0]) != assembly(runs[1]) {
            return Err(None);
        }
        self.check_lost_atomicity()?;
        self.check_lost_order()?;
        let differing = runs.into_iter().filter_map(|run| run.events.get(self.common_events()));
        if let Some(event) = differing.into_iter().find(|it| is_negotiable(it)) {
            *strictness = Some(format!(
                "the {} on line {} is dropped, added or moved",
                event.name,
                event.place.data().line
            ));
        }
        // The script means the same to both sides only if it does nothing at the events that are left out.
        let acts = |it: &Event<'_>| self.script.others_write || !it.reply.is_empty();
        if runs.iter().flat_map(|run| &run.events).any(|it| is_negotiable(it) && acts(it)) {
            return Err(None);
        }
        Ok(runs.map(|run| run.events.iter().filter(|it| !is_negotiable(it)).collect()))
    }

    /// Other threads may use the bytes of an atomic access at any time.
    fn check_lost_atomicity(&self) -> Compared<'a> {
        for event in self.source.events.iter().filter(|it| it.atomicity.as_ref().is_some_and(binds)) {
            let Some(address) = event.address else { continue };
            let is_racy = |it: &&Touch<'_>| it.is_plain && it.usage != Use::Promise;
            let is_shared = self
                .source
                .object(address)
                .is_some_and(|it| !it.is_constant && it.space() != AddrSpace::LOCAL);
            if let Some(plain) = self.target.touches_of(address).find(is_racy)
                && is_shared
                && !self.source.touches_of(address).any(|it| is_racy(&it))
            {
                let what = format!(
                    "the source's access to {} is atomic, and the target's is not",
                    self.source.name_of(address)
                );
                return wrong(what, Some(event.place), Some(plain.place));
            }
        }
        Ok(())
    }

    /// A barrier or fence is needed if it is all that stands between two accesses to memory that others share.
    fn check_lost_order(&self) -> Compared<'a> {
        let (events, position) = (&self.source.events, self.common_events());
        let Some(lost) = events.get(position) else { return Ok(()) };
        let does_its_job = |other: &Event<'_>| match lost.kind {
            EventKind::Barrier if is_block_barrier(lost) => {
                other.instance.is_some() && other.releases && !other.name.contains("warp")
            }
            _ => other.acquires || other.releases,
        };
        let count = |run: &Run<'_>| run.events.iter().filter(|it| does_its_job(it)).count();
        let is_fence = lost.kind == EventKind::Fence && lost.atomicity.as_ref().is_some_and(binds);
        if !(is_fence || is_block_barrier(lost)) || count(&self.target) >= count(&self.source) {
            return Ok(());
        }
        let first = events[..position].iter().rposition(does_its_job).map_or(0, |it| it + 1);
        let last = (position + 1..events.len()).find(|&it| does_its_job(&events[it])).unwrap_or(events.len());
        let is_shared = |it: &&Touch<'_>| {
            let object = self
                .source
                .object(it.bytes.start)
                .filter(|it| !it.is_constant && it.space() != AddrSpace::LOCAL);
            it.usage != Use::Promise && object.is_some()
        };
        let within = |first, last| {
            self.source
                .touches()
                .iter()
                .filter(move |it| (first..=last).contains(&it.interval))
                .filter(is_shared)
        };
        let needs_order = |before: &Touch<'_>, after: &Touch<'_>| {
            before.bytes != after.bytes
                && match is_fence {
                    true => {
                        (lost.releases && !after.is_plain && after.usage == Use::Write)
                            || (lost.acquires && !before.is_plain && before.usage == Use::Read)
                    }
                    false => {
                        Object::slot_of(before.bytes.start) == Object::slot_of(after.bytes.start)
                            && before.usage != after.usage
                    }
                }
        };
        // The one that is gone is this one only if the target has none between those accesses either.
        let is_gone = !self.target.events.get(position).is_some_and(does_its_job);
        for before in within(first, position).take(64).filter(|_| is_gone) {
            if let Some(after) = within(position + 1, last).take(64).find(|after| needs_order(before, after))
            {
                let [before, after] = [before, after].map(|it| it.place.data().line);
                let what = format!(
                    "the target lacks the {} that orders line {before} before line {after}",
                    lost.name
                );
                return wrong(what, Some(lost.place), None);
            }
        }
        Ok(())
    }

    /// One side has an event at `position`, and the other has none.
    pub fn mismatch(&self, old: &[&Event<'a>], new: &[&Event<'a>], position: usize) -> Compared<'a> {
        let (run, events, side) =
            if position < old.len() { (&self.source, old, "source") } else { (&self.target, new, "target") };
        let event = events[position];
        let parents = event.place.function.parents();
        let repeats = |last: &&Event<'_>| {
            is_alike(last, event)
                && last.operands == event.operands
                && last.place.function.name == event.place.function.name
                && last.place.inst != event.place.inst
                && parents[last.place.inst] == parents[event.place.inst]
        };
        if is_intrinsic(event) && events[..position].last().is_some_and(repeats) {
            return Err(Some(Finding::Strict(format!("only the {side} repeats {}", event.name))));
        }
        let what = format!("only the {side} performs {}", show(run, event));
        wrong(what, old.get(position).map(|it| it.place), new.get(position).map(|it| it.place))
    }

    pub fn compare_events(
        &self,
        old: &Event<'a>,
        new: &Event<'a>,
        strictness: &mut Option<String>,
    ) -> Compared<'a> {
        let differs = |what| wrong(what, Some(old.place), Some(new.place));
        if old.name != new.name && is_intrinsic(old) && is_intrinsic(new) {
            return Err(Some(Finding::Strict(format!("{} stands where {} did", new.name, old.name))));
        }
        if !is_alike(old, new) || !all_refine(&old.operands, &new.operands) {
            let (old, new) = (show(&self.source, old), show(&self.target, new));
            return differs(format!("the source performs {old}, and the target {new}"));
        }
        if (old.atomicity, old.failure) != (new.atomicity, new.failure) {
            let is_in_block = |it: &Event<'_>| {
                !it.acquires
                    && !it.releases
                    && it
                        .address
                        .and_then(|it| self.source.object(it))
                        .is_some_and(|it| it.space() == AddrSpace::SHARED)
            };
            match (old.atomicity.filter(binds), new.atomicity) {
                (Some(was), Some(is)) if !is_as_strong(is.ordering, was.ordering) => {
                    let (was, is) = (was.ordering.keyword(), is.ordering.keyword());
                    return differs(format!("the {} is weakened from {was} to {is}", old.name));
                }
                (Some(_), Some(_))
                    if old.failure.zip(new.failure).is_some_and(|(was, is)| !is_as_strong(is, was)) =>
                {
                    return differs(format!("the ordering of a failed {} is weakened", old.name));
                }
                (Some(was), Some(is))
                    if reach(is.scope) < reach(was.scope)
                        && (is.scope == Scope::Thread || !is_in_block(old)) =>
                {
                    let [was, is] = [was, is]
                        .map(|it| if it.scope == Scope::System { "system" } else { it.scope.keyword() });
                    return differs(format!("the scope of the {} is narrowed from {was} to {is}", old.name));
                }
                _ => {
                    *strictness = Some(format!(
                        "the ordering or scope on line {} is changed, but not for the weaker",
                        old.place.data().line
                    ))
                }
            }
        }
        if old.changed == new.changed { Ok(()) } else { Err(None) }
    }
}
