//! Two threads must meet at a convergent operation in the target exactly when they do in the source.

use rustc_hash::FxHashMap;
use veriptx_exec::replay::{Ending, Event, EventKind};

use super::difference::{Comparison, Difference};
use super::events::is_block_barrier;
use super::run::Run;

/// For each event of `first`, the position of the event of `second` that it meets.
fn meetings(first: &Run<'_>, second: &Run<'_>) -> Vec<Option<usize>> {
    let instances = second.events.iter().enumerate().filter_map(|(at, it)| Some((it.instance.as_ref()?, at)));
    let positions: FxHashMap<_, _> = instances.collect();
    first.events.iter().map(|event| positions.get(event.instance.as_ref()?).copied()).collect()
}

fn barriers<'r, 'a>(run: &'r Run<'a>) -> impl Iterator<Item = &'r Event<'a>> {
    run.events.iter().filter(|it| is_block_barrier(it))
}

/// The two are threads of one block.
pub(super) fn difference<'a>(first: &Comparison<'a>, second: &Comparison<'a>) -> Option<Difference<'a>> {
    let returns = |it: &Comparison<'_>| matches!(it.target.ending, Ending::Returned(_));
    if first.script.thread == second.script.thread || !returns(first) || !returns(second) {
        return None;
    }
    let threads = format!("threads {} and {}", first.script.thread, second.script.thread);
    let instances = |run| barriers(run).map(|it| &it.instance).collect::<Vec<_>>();
    let source_is_uniform = instances(&first.source) == instances(&second.source);
    let counts = [first, second].map(|it| barriers(&it.target).count());
    if source_is_uniform && counts[0] != counts[1] && barriers(&first.source).next().is_some() {
        return Some(Difference {
            byte: None,
            what: format!(
                "{threads} pass the same barriers in the source, but {} and {} in the target",
                counts[0], counts[1]
            ),
            source: barriers(&first.source).next().map(|it| it.place),
            target: barriers(&first.target).chain(barriers(&second.target)).next().map(|it| it.place),
        });
    }
    if !first.is_aligned() || !second.is_aligned() {
        return None;
    }
    let in_one_warp = first.script.thread / 32 == second.script.thread / 32;
    let (old, new) = (meetings(&first.source, &second.source), meetings(&first.target, &second.target));
    let (position, event) = first.source.events.iter().enumerate().find(|&(position, event)| {
        // Threads that reach different aligned barriers are in error already.
        let counts = if is_block_barrier(event) { old[position].is_some() } else { in_one_warp };
        let is_named_barrier = event.kind == EventKind::Barrier && !is_block_barrier(event);
        old[position] != new[position] && counts && !is_named_barrier
    })?;
    let what = match (old[position], new[position]) {
        (None, _) => format!("{threads} meet at {} in the target, and not in the source", event.name),
        _ => format!("{threads} meet at {} in the source, and not in the target", event.name),
    };
    Some(Difference {
        byte: None,
        what,
        source: Some(event.place),
        target: Some(first.target.events[position].place),
    })
}
