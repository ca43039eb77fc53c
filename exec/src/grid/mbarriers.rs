//! `mbarrier`: a barrier in shared memory that counts arrivals, and the bytes of copies.

use super::Device;
use super::asynchronous::FIRST_MBARRIER_AGENT;
use super::block::Block;
use super::clock::{AGENTS, Clock, Meeting};
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::interpreter::{Bytes, Host};
use crate::program::{MbarrierAction, Request};

#[derive(Default)]
pub(super) struct Mbarrier {
    phase: u32,
    expected: u64,
    pending: u64,
    pending_bytes: i64,
    /// What the arrivals so far have released, and what those of completed phases did.
    meeting: Meeting,
    completed: Clock,
    /// The one that does the copies that it counts.
    pub agent: u16,
}

impl<'p> Block<'p> {
    pub fn mbarrier<'d>(&self, device: &'d mut Device<'p>, address: u64) -> Checked<&'d mut Mbarrier> {
        let key = device.plan.shape.owner(self.rank, address);
        let barrier = device.commons[self.place].mbarriers.get_mut(&key);
        barrier
            .ok_or_else(|| Problem::Uninitialised.fault("there is no initialised `mbarrier` at this address"))
    }

    /// Counts `bytes` of copies as done, and with them all in `clock`.
    pub fn complete_bytes(
        &self,
        device: &mut Device<'p>,
        address: u64,
        bytes: u64,
        clock: &Clock,
    ) -> Checked {
        let barrier = self.mbarrier(device, address)?;
        barrier.pending_bytes = barrier.pending_bytes.wrapping_sub(bytes as i64);
        barrier.meeting.include(clock);
        self.count(device, address, 0).map(drop)
    }

    /// Gives the state from before: the phase, over the count that was pending.
    fn count(&self, device: &mut Device<'p>, address: u64, arrivals: u64) -> Checked<u64> {
        let barrier = self.mbarrier(device, address)?;
        let state = u64::from(barrier.phase) << 32 | barrier.pending;
        barrier.pending = barrier
            .pending
            .checked_sub(arrivals)
            .ok_or_else(|| Problem::Undefined.fault("more arrive at this `mbarrier` than it expects"))?;
        if barrier.pending == 0 && barrier.pending_bytes == 0 {
            (barrier.phase, barrier.pending) = (barrier.phase.wrapping_add(1), barrier.expected);
            barrier.completed = barrier.meeting.clock().clone();
            device.commons[self.place].has_news = true;
        }
        Ok(state)
    }

    pub fn arrive_on(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        count: u64,
    ) -> Checked<u64> {
        let address = self.access(thread, request, 0, 8, 8)?.address;
        if device.check_races {
            self.mbarrier(device, address)?.meeting.attend(&mut self.member_mut(thread).order);
        }
        self.count(device, address, count)
    }

    pub fn use_mbarrier(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        action: MbarrierAction,
    ) -> Checked<u64> {
        let operand =
            if request.args.len() > 1 { self.number(thread, request, 1, "the operand")? } else { 1 };
        let access = self.access(thread, request, 0, 8, 8)?;
        let (address, key) = (access.address, device.plan.shape.owner(self.rank, access.address));
        match action {
            MbarrierAction::PendingCount => return Ok(address & 0xffff_ffff),
            MbarrierAction::Init => {
                let mut opaque = Bytes::default();
                opaque.fill(8, Cell::default());
                self.host(device, thread).write(0, access, opaque.view())?;
                let (all, count) = (&mut device.commons[self.place].mbarriers, operand & 0xffff_ffff);
                let neighbours = all.keys().filter(|it| it.0 == key.0).count() as u16;
                let agent = FIRST_MBARRIER_AGENT + neighbours % (AGENTS - FIRST_MBARRIER_AGENT);
                all.insert(key, Mbarrier { expected: count, pending: count, agent, ..Mbarrier::default() });
            }
            MbarrierAction::Invalidate => drop(device.commons[self.place].mbarriers.remove(&key)),
            MbarrierAction::Arrive { drops, expects_bytes } => {
                let (barrier, count) =
                    (self.mbarrier(device, address)?, if expects_bytes { 1 } else { operand });
                barrier.pending_bytes += if expects_bytes { i64::from(operand as u32) } else { 0 };
                barrier.expected = barrier.expected.saturating_sub(if drops { count } else { 0 });
                return self.arrive_on(device, thread, request, count);
            }
            MbarrierAction::ExpectBytes => {
                self.mbarrier(device, address)?.pending_bytes += i64::from(operand as u32)
            }
            MbarrierAction::CompleteBytes => {
                self.mbarrier(device, address)?.pending_bytes -= i64::from(operand as u32);
                self.arrive_on(device, thread, request, 0)?;
            }
            MbarrierAction::Test { by_parity, .. } => {
                let barrier = self.mbarrier(device, address)?;
                let is_over = if by_parity {
                    u64::from(barrier.phase & 1) != operand & 1
                } else {
                    u64::from(barrier.phase) != operand >> 32
                };
                if is_over {
                    self.acquire(thread, &barrier.completed);
                }
                return Ok(is_over.into());
            }
        }
        Ok(0)
    }
}
