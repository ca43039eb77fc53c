//! The sixteen barriers of a block.
//!
//! As in hardware, a barrier counts warps: one arrives once all its threads that have not ended have.

use super::Device;
use super::block::Block;
use super::clock::Meeting;
use super::warps::reduce;
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::program::{BarrierAction, Reduction, Request};

#[derive(Default)]
pub(super) struct Barrier {
    /// The first to arrive, and the first of each warp.
    first: Option<(u16, u32)>,
    first_of_warp: [Option<(u16, u32)>; 32],
    /// How many warps complete it. `None` means all.
    expected: Option<u64>,
    /// The lanes that have arrived, in warps that have not.
    partial: [u32; 32],
    arrived_warps: u64,
    waiting: Vec<u16>,
    reduction: Option<(Reduction, Vec<Cell>)>,
    meeting: Meeting,
}

impl<'p> Block<'p> {
    pub fn arrive(
        &mut self,
        device: &Device<'p>,
        thread: u16,
        request: &Request,
        action: BarrierAction,
    ) -> Checked {
        let (number, warp) =
            (self.number(thread, request, 0, "the barrier's number")?, usize::from(thread / 32));
        if number >= 16 {
            return Err(Problem::Undefined.fault(format!("there is no barrier {number}: a block has 16")));
        }
        let count =
            action.counts.then(|| self.number(thread, request, 1, "the barrier's count")).transpose()?;
        let predicate = self.arg(thread, request, request.args.len() - 1);
        if self.barriers.len() <= number as usize {
            self.barriers.resize_with(number as usize + 1, Barrier::default);
        }
        let (barrier, member) = (&mut self.barriers[number as usize], &mut self.members[usize::from(thread)]);
        if let Some(count) = count.filter(|count| count % 32 != 0) {
            return Err(
                Problem::Undefined.fault(format!("a barrier counts whole warps, and not {count} threads"))
            );
        }

        let me = (thread, member.site);
        let (first, first_of_warp) =
            (*barrier.first.get_or_insert(me), *barrier.first_of_warp[warp].get_or_insert(me));
        // With a count, whole warps may take different roles.
        let (other, site) = if action.counts { first_of_warp } else { first };
        if action.aligned && site != me.1 {
            let message = "threads reach different barrier instructions, which must be one for all of them";
            return Err(
                Problem::DivergentBarrier.fault_with(Some((self.position(device, other).0, site)), message)
            );
        }

        barrier.expected = count.filter(|&count| count != 0).map(|count| count / 32);
        barrier.partial[warp] |= 1 << (thread % 32);
        if let Some(reduction) = action.reduction {
            barrier.reduction.get_or_insert((reduction, Vec::new())).1.push(predicate);
        }
        if device.check_races {
            barrier.meeting.attend(&mut member.order);
        }
        if action.waits {
            barrier.waiting.push(thread)
        } else {
            self.resume(thread, [])
        }
        Ok(())
    }

    /// Looks at the barriers again, after threads of `warp` have arrived or ended.
    pub fn open_complete_barriers(&mut self, warp: usize) {
        (0..self.barriers.len()).for_each(|number| self.open_if_complete(number, warp));
    }

    fn open_if_complete(&mut self, number: usize, warp: usize) {
        let barrier = &mut self.barriers[number];
        if barrier.first.is_none() {
            return;
        }
        if barrier.partial[warp] != 0 && self.warps[warp].live & !barrier.partial[warp] == 0 {
            (barrier.partial[warp], barrier.first_of_warp[warp]) = (0, None);
            barrier.arrived_warps += 1;
        }
        let live: u32 = self.warps.iter().map(|warp| warp.live.count_ones()).sum();
        let all_wait = barrier.waiting.len() == live as usize;
        let ended_warps = self.warps.iter().filter(|warp| warp.live == 0).count() as u64;
        let is_complete = barrier.expected.map_or(all_wait, |expected| {
            barrier.arrived_warps >= expected || (all_wait && barrier.arrived_warps + ended_warps >= expected)
        });
        if !is_complete {
            return;
        }

        let done = std::mem::take(barrier);
        // The lanes of a warp that is still arriving belong to the barrier's next use.
        let (late, released): (Vec<u16>, Vec<u16>) =
            done.waiting.iter().partition(|&&thread| done.partial[usize::from(thread / 32)] != 0);
        if done.partial != [0; 32] {
            let first = done.first_of_warp.into_iter().flatten().next();
            *barrier = Barrier {
                first,
                first_of_warp: done.first_of_warp,
                expected: done.expected,
                partial: done.partial,
                waiting: late,
                ..Barrier::default()
            };
            barrier.meeting.include(done.meeting.clock());
        }
        let mut clock = done.meeting.clock().clone();
        clock.join(self.ended.clock());
        let result = done.reduction.map(|(reduction, predicates)| reduce(reduction, predicates));
        for thread in released {
            self.member_mut(thread).order.clock = clock.clone();
            self.resume(thread, result);
        }
    }
}
