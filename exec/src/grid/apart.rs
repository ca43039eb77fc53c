//! Runs each cluster as if there were no other, on several cores. Each core has a copy of global memory.

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use super::Device;
use super::cluster::Cluster;
use super::footprint::Footprint;
use crate::interpreter::{Bytes, Turn};

/// The copies of global memory may take this much, or else four times the buffers.
const SMALL_MEMORY: u64 = 256 << 20;
/// The cores tell each other of their steps this seldom.
const STEPS_AT_A_TIME: u64 = 1 << 20;

#[derive(Default)]
struct Progress {
    next_cluster: AtomicU64,
    steps: AtomicU64,
    has_failed: AtomicBool,
}

/// Whether all the clusters ran to their ends, with no fault and no byte that one wrote and another touched. `device`
/// then holds all that they did.
pub(super) fn run(device: &mut Device<'_>) -> bool {
    let (plan, progress) = (device.plan, &Progress::default());
    let cores =
        plan.options.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let copies = (SMALL_MEMORY / device.global.objects().map(|it| it.len()).sum::<u64>().max(1)).max(4);
    let others = thread::scope(|scope| {
        let start = |_| {
            let watched = device.watched.clone();
            let work = move || {
                let mut device = Device::new(plan, None, watched, true).ok()?;
                device.work(progress);
                let objects = device.global.objects_mut();
                let objects: Vec<(Bytes, Footprint)> = objects
                    .map(|it| (std::mem::take(&mut it.bytes), std::mem::take(&mut it.footprint)))
                    .collect();
                Some((objects, device.notes, device.watched, device.steps))
            };
            // With fewer threads it only takes longer.
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        let threads: Vec<_> =
            (1..copies.min(cores as u64).min(plan.shape.clusters().into())).filter_map(start).collect();
        device.work(progress);
        threads.into_iter().map(|it| it.join().ok().flatten()).collect::<Option<Vec<_>>>()
    });
    let Some(others) = others.filter(|_| !progress.has_failed.load(Relaxed)) else { return false };
    for (objects, notes, watched, steps) in others {
        for (object, (bytes, footprint)) in device.global.objects_mut().zip(objects) {
            if !object.footprint.merge(&footprint) {
                return false;
            }
            footprint.written().for_each(|span| object.store(span.clone(), bytes.part(span)));
        }
        device.notes.merge(notes);
        device.watched.merge(watched);
        device.steps += steps;
    }
    device.steps < plan.options.max_steps && !device.notes.is_full()
}

impl Device<'_> {
    fn work(&mut self, progress: &Progress) {
        let (plan, mut turn, mut told) = (self.plan, Turn::default(), 0);
        while let Ok(number) = progress.next_cluster.fetch_add(1, Relaxed).try_into()
            && number < plan.shape.clusters()
        {
            let mut cluster = Cluster::new(self, 0, number);
            loop {
                let is_done = cluster.take_turn(self, &mut turn);
                let mut fails = is_done.is_err() || plan.is_stopped() || progress.has_failed.load(Relaxed);
                if self.steps - told > STEPS_AT_A_TIME {
                    let steps = self.steps - std::mem::replace(&mut told, self.steps);
                    fails |= progress.steps.fetch_add(steps, Relaxed) >= plan.options.max_steps;
                }
                if fails {
                    return progress.has_failed.store(true, Relaxed);
                }
                if matches!(is_done, Ok(true)) {
                    break;
                }
            }
            cluster.finish(self);
            // What it has in common with later clusters shows in the footprints.
            self.global.objects_mut().for_each(|it| it.history.clear());
        }
    }
}
