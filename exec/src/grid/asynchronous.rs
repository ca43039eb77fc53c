//! What a thread starts and later waits for, in groups.
//!
//! A `cp.async` lands as late as it may, and its destination is uninitialised until then, so a missing wait shows.
//! A bulk copy or a `wgmma` is done at once, but by an *agent* that only the wait is ordered after, so there a missing
//! wait is a race.

use std::collections::VecDeque;

use super::Device;
use super::block::Block;
use super::clock::{Clock, Order};
use super::host::WarpHost;
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::interpreter::{Access, Bytes, Host};
use crate::program::{CopyAction, Queue, Request};

/// The agents from this one on each serve an `mbarrier`.
pub(super) const FIRST_MBARRIER_AGENT: u16 = 3;

#[derive(Default)]
pub(super) struct Copies {
    /// The `cp.async`s that have not landed, each with the number of its group.
    pending: VecDeque<(u64, Access, Bytes)>,
    /// By [`Queue`].
    committed_groups: [u64; 3],
    /// For the other queues, the latest work of each group that has not been waited for.
    issued: [VecDeque<(u64, Clock)>; 3],
}

impl<'p> Block<'p> {
    fn copies(&mut self, thread: u16) -> &mut Copies {
        self.member_mut(thread).copies.get_or_insert_default()
    }

    /// Has an agent of `thread` do `work`, after all that the thread has done and all in `after`. Gives what there is to
    /// acquire when the work is done.
    pub fn delegate<T>(
        &mut self,
        device: &mut Device<'p>,
        (thread, agent): (u16, u16),
        after: Option<&Clock>,
        work: impl FnOnce(&mut WarpHost<'_, 'p>) -> Checked<T>,
    ) -> Checked<(T, Clock)> {
        let own = &mut self.member_mut(thread).order;
        let epoch = own.epoch.of_agent(agent);
        let mut order = Order::new(epoch, own.release(), own.cluster_blocks);
        after.inspect(|clock| order.clock.join(clock));
        std::mem::swap(own, &mut order);
        let result = work(&mut self.host(device, thread));
        self.member_mut(thread).order = order;
        let mut done = Clock::default();
        done.learn(epoch);
        Ok((result?, done))
    }

    /// Adds work to the group that `thread` will commit next.
    pub fn enqueue(&mut self, thread: u16, queue: Queue, done: Clock) {
        let copies = self.copies(thread);
        let (group, issued) = (copies.committed_groups[queue as usize], &mut copies.issued[queue as usize]);
        if issued.back().is_some_and(|it| it.0 == group) {
            issued.pop_back();
        }
        issued.push_back((group, done));
    }

    pub fn copy(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        action: CopyAction,
    ) -> Checked {
        match action {
            CopyAction::Start { limited } => {
                let len = self.number(thread, request, 2, "the size of the copy")?;
                let taken = match limited
                    .then(|| self.number(thread, request, 3, "the size of the source"))
                    .transpose()?
                {
                    // A predicate says whether to ignore the source.
                    Some(ignores) if request.args[3].width == 1 => len * (1 - ignores),
                    taken => taken.unwrap_or(len),
                };
                if ![4, 8, 16].contains(&len) || taken > len {
                    return Err(
                        Problem::Undefined.fault(format!("`cp.async` cannot copy {taken} bytes into {len}"))
                    );
                }
                let (to, from) = (
                    self.access(thread, request, 0, len, len)?,
                    self.access(thread, request, 1, taken, len)?,
                );
                let (mut host, mut bytes) = (self.host(device, thread), Bytes::default());
                bytes.fill(len, Cell::uninitialised(8));
                host.write(0, to, bytes.view())?;
                bytes.fill(0, Cell::default());
                if taken > 0 {
                    bytes.assign(host.read(0, from)?);
                }
                [&mut bytes.data, &mut bytes.undef].into_iter().for_each(|part| part.resize(len as usize, 0));
                let copies = self.copies(thread);
                copies.pending.push_back((copies.committed_groups[Queue::Copies as usize], to, bytes));
            }
            CopyAction::Commit(queue) => self.copies(thread).committed_groups[queue as usize] += 1,
            CopyAction::WaitGroups(queue) => {
                let left = self.number(thread, request, 0, "the number of groups")?;
                let before = self.copies(thread).committed_groups[queue as usize].saturating_sub(left);
                if queue == Queue::Copies {
                    self.finish_copies(device, thread, Some(before))?;
                }
                let issued = &mut self.copies(thread).issued[queue as usize];
                let count = issued.partition_point(|it| it.0 < before);
                let latest = issued.drain(..count).next_back();
                latest.inspect(|(_, done)| self.acquire(thread, done));
            }
            CopyAction::WaitAll => self.finish_copies(device, thread, None)?,
            CopyAction::Arrive { counts } => {
                self.finish_copies(device, thread, None)?;
                // Without `.noinc`, the arrival is one that it has just added to those expected.
                self.arrive_on(device, thread, request, counts.into())?;
            }
        }
        Ok(())
    }

    /// Lands the copies of the groups before `group`, or all.
    pub fn finish_copies(&mut self, device: &mut Device<'p>, thread: u16, group: Option<u64>) -> Checked {
        while let Some(copies) = &mut self.member_mut(thread).copies
            && copies.pending.front().is_some_and(|copy| group.is_none_or(|group| copy.0 < group))
            && let Some((_, to, bytes)) = copies.pending.pop_front()
        {
            self.host(device, thread).write(0, to, bytes.view())?;
        }
        Ok(())
    }
}
