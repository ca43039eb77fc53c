//! `cp.async` and `mbarrier`.
//!
//! A copy lands as late as it may, and its destination is uninitialised until then, so a missing wait shows.

use std::collections::VecDeque;

use super::Device;
use super::block::Block;
use super::clock::{Clock, Meeting};
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::program::{CopyAction, MbarrierAction, Request};
use crate::thread::{Access, Bytes, Host};

/// One thread's copies that have not landed, each with the number of its group.
#[derive(Default)]
pub(super) struct Copies {
    pending: VecDeque<(u64, Access, Bytes)>,
    committed_groups: u64,
}

#[derive(Default)]
pub(super) struct Mbarrier {
    phase: u32,
    expected: u64,
    pending: u64,
    pending_bytes: i64,
    /// What the arrivals so far have released, and what those of completed phases did.
    meeting: Meeting,
    completed: Clock,
}

impl<'p> Block<'p> {
    pub fn copy(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        action: CopyAction,
    ) -> Checked {
        let member = self.member_mut(thread);
        match action {
            CopyAction::Start { limited } => {
                let len = member.number(request, 2, "the size of the copy")?;
                let taken =
                    match limited.then(|| member.number(request, 3, "the size of the source")).transpose()? {
                        // A predicate says whether to ignore the source.
                        Some(ignores) if request.args[3].width == 1 => len * (1 - ignores),
                        taken => taken.unwrap_or(len),
                    };
                if ![4, 8, 16].contains(&len) || taken > len {
                    return Err(
                        Problem::Undefined.fault(format!("`cp.async` cannot copy {taken} bytes into {len}"))
                    );
                }
                let (to, from) =
                    (member.access(request, 0, len, len)?, member.access(request, 1, taken, len)?);
                let (mut host, mut bytes) = (self.host(device, thread), Bytes::default());
                bytes.fill(len, Cell::uninitialised(8));
                host.write(to, bytes.view())?;
                bytes = Bytes::default();
                if taken > 0 {
                    bytes.assign(host.read(from)?);
                }
                [&mut bytes.data, &mut bytes.undef].into_iter().for_each(|part| part.resize(len as usize, 0));
                let copies = &mut host.private.copies;
                copies.pending.push_back((copies.committed_groups, to, bytes));
            }
            CopyAction::Commit => member.private.copies.committed_groups += 1,
            CopyAction::WaitGroups => {
                let before = member.private.copies.committed_groups.saturating_sub(member.number(
                    request,
                    0,
                    "the number of groups",
                )?);
                self.finish_copies(device, thread, Some(before))?;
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
        let mut host = self.host(device, thread);
        while host.private.copies.pending.front().is_some_and(|copy| group.is_none_or(|group| copy.0 < group))
            && let Some((_, to, bytes)) = host.private.copies.pending.pop_front()
        {
            host.write(to, bytes.view())?;
        }
        Ok(())
    }

    fn mbarrier(&mut self, thread: u16, request: &Request) -> Checked<&mut Mbarrier> {
        let address = self.member(thread).access(request, 0, 8, 8)?.address;
        self.mbarriers
            .get_mut(&address)
            .ok_or_else(|| Problem::Uninitialised.fault("there is no initialised `mbarrier` at this address"))
    }

    /// Gives the state from before the arrival: the phase, over the count that was pending.
    fn arrive_on(&mut self, device: &Device<'p>, thread: u16, request: &Request, count: u64) -> Checked<u64> {
        let released = device.check_races.then(|| self.member_mut(thread).private.order.release());
        let barrier = self.mbarrier(thread, request)?;
        let state = u64::from(barrier.phase) << 32 | barrier.pending;
        released.inspect(|clock| barrier.meeting.include(clock));
        barrier.pending = barrier
            .pending
            .checked_sub(count)
            .ok_or_else(|| Problem::Undefined.fault("more arrive at this `mbarrier` than it expects"))?;
        if barrier.pending == 0 && barrier.pending_bytes == 0 {
            (barrier.phase, barrier.pending) = (barrier.phase.wrapping_add(1), barrier.expected);
            barrier.completed = barrier.meeting.clock().clone();
        }
        Ok(state)
    }

    pub fn use_mbarrier(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        action: MbarrierAction,
    ) -> Checked<u64> {
        let member = self.member(thread);
        let operand = if request.args.len() > 1 { member.number(request, 1, "the operand")? } else { 1 };
        match action {
            MbarrierAction::PendingCount => return Ok(member.number(request, 0, "the state")? & 0xffff_ffff),
            MbarrierAction::Init => {
                let (access, mut opaque) = (member.access(request, 0, 8, 8)?, Bytes::default());
                opaque.fill(8, Cell::default());
                self.host(device, thread).write(access, opaque.view())?;
                let count = operand & 0xffff_ffff;
                self.mbarriers.insert(
                    access.address,
                    Mbarrier { expected: count, pending: count, ..Mbarrier::default() },
                );
            }
            MbarrierAction::Invalidate => {
                drop(self.mbarriers.remove(&member.access(request, 0, 8, 8)?.address))
            }
            MbarrierAction::Arrive { drops, expects_bytes } => {
                let (barrier, count) =
                    (self.mbarrier(thread, request)?, if expects_bytes { 1 } else { operand });
                barrier.pending_bytes += if expects_bytes { i64::from(operand as u32) } else { 0 };
                barrier.expected = barrier.expected.saturating_sub(if drops { count } else { 0 });
                return self.arrive_on(device, thread, request, count);
            }
            MbarrierAction::ExpectBytes => {
                self.mbarrier(thread, request)?.pending_bytes += i64::from(operand as u32)
            }
            MbarrierAction::CompleteBytes => {
                self.mbarrier(thread, request)?.pending_bytes -= i64::from(operand as u32);
                self.arrive_on(device, thread, request, 0)?;
            }
            MbarrierAction::Test { by_parity } => {
                let barrier = self.mbarrier(thread, request)?;
                let is_over = if by_parity {
                    u64::from(barrier.phase & 1) != operand & 1
                } else {
                    u64::from(barrier.phase) != operand >> 32
                };
                if is_over {
                    let completed = barrier.completed.clone();
                    self.member_mut(thread).private.order.clock.join(&completed);
                }
                return Ok(is_over.into());
            }
        }
        Ok(0)
    }
}
