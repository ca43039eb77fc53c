//! A cluster: the blocks that are sure to run at once, what they have in common, and the order of their warps.

use rustc_hash::FxHashMap;

use super::Device;
use super::block::{Blamed, Block};
use super::clock::{Clock, Meeting};
use super::mbarriers::Mbarrier;
use super::memory::Region;
use crate::finding::{Checked, Problem};
use crate::interpreter::Turn;
use crate::program::{ClusterAction, Request};

/// The most instructions that a warp runs in one turn, as a power of two.
const LONGEST_TURN: u32 = 11;
/// How often the waits at `mbarrier`s time out, with nothing happening between, before that is a deadlock.
const MAX_TIMEOUTS: u32 = 1000;

/// What the blocks of a cluster reach of each other.
#[derive(Default)]
pub(super) struct Common {
    pub number: u32,
    /// By rank. It is gone once the block has ended.
    pub shared: Vec<Option<Region>>,
    /// By rank and generic address.
    pub mbarriers: FxHashMap<(usize, u64), Mbarrier>,
    barrier: Barrier,
    /// Whether a phase of one of the barriers has ended, since those that wait last looked.
    pub has_news: bool,
    pub steps: u64,
}

/// `barrier.cluster`. It counts threads.
#[derive(Default)]
struct Barrier {
    phase: u32,
    live: u32,
    pending: u32,
    meeting: Meeting,
    completed: Clock,
}

impl Common {
    /// A thread has ended, after so many arrivals at the cluster's barrier.
    pub fn leave(&mut self, arrivals: u32) {
        self.barrier.live -= 1;
        if arrivals == self.barrier.phase {
            self.count_arrival();
        }
    }

    fn count_arrival(&mut self) {
        let barrier = &mut self.barrier;
        barrier.pending = barrier.pending.saturating_sub(1);
        if barrier.pending == 0 {
            (barrier.phase, barrier.pending, self.has_news) = (barrier.phase + 1, barrier.live, true);
            barrier.completed = barrier.meeting.clock().clone();
        }
    }
}

impl<'p> Block<'p> {
    /// `None` if the thread must wait.
    pub fn use_cluster(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        action: ClusterAction,
    ) -> Checked<Option<u64>> {
        let (common, shape) = (&mut device.commons[self.place], &device.plan.shape);
        let has_arrived = self.member(thread).cluster_arrivals > common.barrier.phase;
        match action {
            ClusterAction::Arrive if has_arrived => {
                return Err(
                    Problem::Undefined.fault("a thread arrives twice in one phase of the cluster's barrier")
                );
            }
            ClusterAction::Arrive => {
                let member = self.member_mut(thread);
                member.cluster_arrivals += 1;
                common.barrier.meeting.attend(&mut member.order);
                common.count_arrival();
            }
            ClusterAction::Wait if has_arrived => return Ok(None),
            ClusterAction::Wait => self.acquire(thread, &common.barrier.completed),
            ClusterAction::Map => {
                let (address, rank) = (
                    self.number(thread, request, 0, "the address")?,
                    self.number(thread, request, 1, "the rank")?,
                );
                let mapped = shape.in_peer(address, rank).map(Some);
                return mapped
                    .ok_or_else(|| Problem::OutOfBounds.fault(format!("the cluster has no block {rank}")));
            }
            ClusterAction::Rank => {
                return Ok(Some(
                    shape.owner(self.rank, self.number(thread, request, 0, "the address")?).0 as u64,
                ));
            }
        }
        Ok(Some(0))
    }
}

pub(super) struct Cluster<'p> {
    place: usize,
    blocks: Vec<Block<'p>>,
    random: fastrand::Rng,
    timeouts: u32,
}

impl<'p> Cluster<'p> {
    pub fn new(device: &mut Device<'p>, place: usize, number: u32) -> Self {
        let shape = device.plan.shape;
        let (size, threads) = (shape.cluster_blocks(), shape.cluster_blocks() * shape.block_threads());
        device.commons.resize_with(device.commons.len().max(place + 1), Common::default);
        device.commons[place] = Common {
            number,
            shared: vec![Some(device.shared.clone()); size as usize],
            barrier: Barrier { live: threads, pending: threads, ..Barrier::default() },
            ..Common::default()
        };
        let blocks = (0..size).map(|rank| Block::new(device, place, number * size + rank)).collect();
        let seed = fastrand::Rng::with_seed(device.plan.options.seed).u64(..).wrapping_add(number.into());
        Self { place, blocks, random: fastrand::Rng::with_seed(seed).fork(), timeouts: 0 }
    }

    /// Gives up its place.
    pub fn finish(self, device: &mut Device<'p>) -> usize {
        let warps = self.blocks.into_iter().flat_map(|block| block.warps);
        device.spare.extend(warps.map(|warp| warp.interpreter.into_registers()));
        self.place
    }

    /// Lets one of its warps run for a while, and says whether all have ended.
    pub fn take_turn(&mut self, device: &mut Device<'p>, turn: &mut Turn) -> Result<bool, Blamed> {
        let warps = self.blocks[0].warps.len();
        let (count, luck) = (self.blocks.len() * warps, self.random.u64(..));
        let start = self.random.usize(..count);
        let mut all = (start..count).chain(0..start).map(|it| (it / warps, it % warps));
        let Some((rank, warp)) = all.find(|&(rank, warp)| self.blocks[rank].warps[warp].runnable() != 0)
        else {
            return self.stall(device);
        };
        let length = 32 << self.random.u32(..=LONGEST_TURN).max(self.random.u32(..=LONGEST_TURN));
        let room = device.plan.options.max_steps.saturating_sub(device.steps);
        (turn.steps, turn.limit, turn.shuffle) = (0, room.min(length), luck as u32);
        let ran = self.blocks[rank].run(device, warp, turn, (luck >> 32) as usize);
        let common = &mut device.commons[self.place];
        device.steps += turn.steps;
        common.steps += turn.steps;
        ran?;
        if std::mem::take(&mut common.has_news) {
            self.timeouts = 0;
            self.blocks.iter_mut().try_for_each(|block| block.poll(device, false))?;
        }
        Ok(false)
    }

    /// No warp can run, and no other cluster can change that.
    fn stall(&mut self, device: &mut Device<'p>) -> Result<bool, Blamed> {
        match self.blocks.iter().find(|block| !block.is_done()) {
            None => return Ok(true),
            Some(block) if self.timeouts == MAX_TIMEOUTS => return Err(block.deadlock(device)),
            Some(_) => self.timeouts += 1,
        }
        self.blocks.iter_mut().try_for_each(|block| block.poll(device, true)).map(|()| false)
    }
}
