//! A block: its threads, and what each is waiting for.

use veriptx_ir::AddrSpace;

use super::Device;
use super::asynchronous::Copies;
use super::barriers::Barrier;
use super::clock::{Clock, Epoch, Joins, Meeting, Order};
use super::host::WarpHost;
use super::memory::Region;
use crate::address::window;
use crate::cell::{Cell, low_bits};
use crate::finding::{Checked, Fault, Problem, Site};
use crate::interpreter::{Access, Interpreter, Stop, Turn, decisive};
use crate::program::{Action, Manner, MbarrierAction, Request, Slot};
use crate::register::each;

/// A fault, with the number in the grid of the thread that it is about.
pub(super) struct Blamed {
    pub thread: u32,
    pub site: Site,
    pub fault: Box<Fault>,
}

/// What the machine keeps for one thread, besides its registers.
pub(super) struct Member<'p> {
    pub order: Order,
    pub local: Region,
    /// How many objects `local` had at each call that allocates.
    pub frames: Vec<usize>,
    /// Most threads never start anything asynchronous.
    pub copies: Option<Box<Copies>>,
    pub cluster_arrivals: u32,
    pub waits_at: Option<&'p Request>,
    /// Where it last stopped, and the first register of that function.
    pub site: Site,
    base: usize,
}

/// The numbers are masks of lanes.
pub(super) struct Warp<'p> {
    pub interpreter: Interpreter<'p, 32>,
    pub live: u32,
    pub waiting: u32,
    /// Those that wait at `activemask`.
    pub sampling: u32,
    /// Those that wait for a phase of an `mbarrier`, or of the cluster's barrier.
    polling: u32,
    /// Whether the lanes that ran last may be waiting for others of the warp, which must then get a chance.
    may_be_spinning: bool,
}

impl Warp<'_> {
    pub fn runnable(&self) -> u32 {
        self.live & !self.waiting
    }
}

pub(super) struct Block<'p> {
    /// Of its cluster.
    pub place: usize,
    pub rank: usize,
    pub members: Vec<Member<'p>>,
    pub warps: Vec<Warp<'p>>,
    /// Those up to the highest that was used.
    pub barriers: Vec<Barrier>,
    /// What the threads that have ended did. They count as having reached every later barrier.
    pub ended: Meeting,
    joins: Joins,
}

/// The threads that are the lanes of a mask, in the warp that starts at `first`.
pub(super) fn threads(first: u16, mask: u32) -> impl Iterator<Item = u16> + Clone {
    each(mask).map(move |lane| first + lane as u16)
}

impl<'p> Block<'p> {
    pub fn new(device: &mut Device<'p>, place: usize, block: u32) -> Self {
        let (count, cluster_blocks) = (device.plan.shape.block_threads(), device.plan.shape.cluster_blocks());
        let clock = Clock::default();
        let member = |thread| Member {
            order: Order::new(Epoch { block, thread, number: 1 }, clock.clone(), cluster_blocks),
            local: Region::new(AddrSpace::LOCAL),
            frames: Vec::new(),
            copies: None,
            cluster_arrivals: 0,
            waits_at: None,
            site: 0,
            base: 0,
        };
        let warp = |first: u32| {
            let (live, registers) =
                (!u32::MAX.unbounded_shl(count - first), device.spare.pop().unwrap_or_default());
            let interpreter = Interpreter::new(device.code, live, &device.arguments, registers);
            Warp { interpreter, live, waiting: 0, sampling: 0, polling: 0, may_be_spinning: false }
        };
        let (barriers, ended, joins) = Default::default();
        let (members, warps) =
            ((0..count as u16).map(member).collect(), (0..count).step_by(32).map(warp).collect());
        Self { place, rank: (block % cluster_blocks) as usize, members, warps, barriers, ended, joins }
    }

    pub fn is_done(&self) -> bool {
        self.warps.iter().all(|warp| warp.live == 0)
    }

    pub fn member(&self, thread: u16) -> &Member<'p> {
        &self.members[usize::from(thread)]
    }

    pub fn member_mut(&mut self, thread: u16) -> &mut Member<'p> {
        &mut self.members[usize::from(thread)]
    }

    /// One in which `thread` is lane 0.
    pub fn host<'a>(&'a mut self, device: &'a mut Device<'p>, thread: u16) -> WarpHost<'a, 'p> {
        WarpHost {
            device,
            place: self.place,
            rank: self.rank,
            members: &mut self.members[usize::from(thread)..],
        }
    }

    /// A register of a thread that waits.
    #[inline]
    pub fn get(&self, thread: u16, slot: Slot) -> Cell {
        let registers = self.warps[usize::from(thread / 32)].interpreter.registers();
        registers[self.member(thread).base + slot.first as usize].get(usize::from(thread % 32))
    }

    #[inline]
    pub fn arg(&self, thread: u16, request: &Request, index: usize) -> Cell {
        request.args.get(index).map_or(Cell::POISON, |&slot| self.get(thread, slot))
    }

    #[inline]
    pub fn number(&self, thread: u16, request: &Request, index: usize, what: &str) -> Checked<u64> {
        decisive(self.arg(thread, request, index), what)
    }

    /// An access at the pointer that is argument `index`, by generic address.
    pub fn access(
        &self,
        thread: u16,
        request: &Request,
        index: usize,
        len: u64,
        align: u64,
    ) -> Checked<Access> {
        let space = request.spaces.get(index).copied().flatten().unwrap_or_default();
        let address = self.number(thread, request, index, "the address")?.wrapping_add(window(space));
        Ok(Access {
            address,
            len,
            manner: Manner::plain(AddrSpace::GENERIC, align),
            site: self.member(thread).site,
        })
    }

    /// Orders all that `thread` will do after `clock`.
    pub fn acquire(&mut self, thread: u16, clock: &Clock) {
        self.joins.join(&mut self.members[usize::from(thread)].order.clock, clock);
    }

    /// The thread's number in the grid, and the instruction at which it last stopped.
    pub fn position(&self, device: &Device<'_>, thread: u16) -> (u32, Site) {
        (device.plan.shape.number(self.member(thread).order.epoch), self.member(thread).site)
    }

    pub fn blame(&self, device: &Device<'_>, thread: u16, fault: Box<Fault>) -> Blamed {
        let (thread, site) = self.position(device, thread);
        Blamed { thread, site, fault }
    }

    /// Lets a thread that waits go on. The results that are left out are zero.
    #[inline]
    pub fn resume(&mut self, thread: u16, results: impl IntoIterator<Item = Cell>) {
        let (member, lane) = (&mut self.members[usize::from(thread)], usize::from(thread % 32));
        let (warp, mut results) = (&mut self.warps[usize::from(thread / 32)], results.into_iter());
        for slot in member.waits_at.take().map_or(&[][..], |request| &request.results) {
            let cell = results.next().unwrap_or_default();
            let mask = if cell.is_poison() { u64::MAX } else { low_bits(slot.width) };
            warp.interpreter.registers_mut()[member.base + slot.first as usize]
                .set(lane, Cell { bits: cell.bits & mask, undef: cell.undef & mask });
        }
        warp.waiting &= !(1 << lane);
        warp.sampling &= warp.waiting;
        warp.polling &= warp.waiting;
    }

    /// Gives a warp a turn. `luck` picks the lanes that start, if the last to run may have been spinning.
    pub fn run(
        &mut self,
        device: &mut Device<'p>,
        index: usize,
        turn: &mut Turn,
        luck: usize,
    ) -> Result<(), Blamed> {
        let (plan, warp, first) = (device.plan, &mut self.warps[index], 32 * index as u16);
        let (runnable, mut luck) = (warp.runnable(), warp.may_be_spinning.then_some(luck));
        let members = &mut self.members[32 * index..];
        let mut host = WarpHost { device, place: self.place, rank: self.rank, members };
        let (stop, site) = loop {
            warp.interpreter.choose(runnable, luck.take());
            if turn.limit == 0 {
                let message =
                    format!("the kernel is still running after {} instructions", plan.options.max_steps);
                break (Err(Problem::StepLimit.fault(message)), warp.interpreter.next_site());
            }
            match warp.interpreter.run(&plan.program, &mut host, turn, runnable) {
                Ok(Stop::Regroups) => {}
                stop => break (stop, warp.interpreter.site()),
            }
        };
        let (lanes, base) = (warp.interpreter.lanes(), warp.interpreter.base());
        let is_polling = matches!(
            stop,
            Ok(Stop::Yielded | Stop::Asks(Request { action: Action::Pause | Action::Mbarrier(_), .. }))
        );
        warp.may_be_spinning = is_polling || matches!(stop, Ok(Stop::Preempted));
        let mut stop_at = |request| {
            for member in each(lanes).map(|lane| 32 * index + lane) {
                let member = &mut self.members[member];
                (member.site, member.base, member.waits_at) = (site, base, request);
            }
        };
        match stop {
            Err(fault) => {
                stop_at(None);
                let lane = fault.lane.unwrap_or(lanes.trailing_zeros() as usize);
                return Err(self.blame(device, first + lane as u16, fault));
            }
            Ok(Stop::Preempted | Stop::Yielded | Stop::Regroups | Stop::Notifies(_)) => {}
            Ok(Stop::Returned | Stop::Asks(Request { action: Action::Exit, .. })) => {
                stop_at(None);
                self.end(device, first, lanes)?;
            }
            Ok(Stop::Asks(request)) => {
                stop_at(Some(request));
                self.warps[index].waiting |= lanes;
                match request.action {
                    Action::Warp(_) | Action::Matrix(_) | Action::CopyTensorMap => {
                        self.gather(device, first, lanes)?
                    }
                    Action::ActiveMask => self.warps[index].sampling |= lanes,
                    _ => self.serve(device, first, lanes, false)?,
                }
                if let Action::Barrier(_) = request.action {
                    self.open_complete_barriers(index);
                }
            }
        }
        self.sample_active_lanes(first, is_polling);
        Ok(())
    }

    /// Lets those go on whose phase has ended, and all that can if their time is up.
    pub fn poll(&mut self, device: &mut Device<'p>, times_out: bool) -> Result<(), Blamed> {
        (0..self.warps.len())
            .try_for_each(|it| self.serve(device, 32 * it as u16, self.warps[it].polling, times_out))
    }

    /// Does what each of `lanes` asks, which needs no other lane.
    fn serve(
        &mut self,
        device: &mut Device<'p>,
        first: u16,
        lanes: u32,
        times_out: bool,
    ) -> Result<(), Blamed> {
        for thread in threads(first, lanes) {
            let Some(request) = self.member(thread).waits_at else { continue };
            let result = match request.action {
                Action::Barrier(action) => {
                    self.arrive(device, thread, request, action)
                        .map_err(|it| self.blame(device, thread, it))?;
                    continue;
                }
                Action::Cluster(action) => self.use_cluster(device, thread, request, action),
                Action::Mbarrier(action) => {
                    let waits = !times_out && matches!(action, MbarrierAction::Test { waits: true, .. });
                    self.use_mbarrier(device, thread, request, action)
                        .map(|it| Some(it).filter(|&it| it != 0 || !waits))
                }
                _ => self.serve_at_once(device, thread, request).map(Some),
            };
            match result.map_err(|fault| self.blame(device, thread, fault))? {
                Some(result) => self.resume(thread, [Cell::defined(result)]),
                None => self.warps[usize::from(first / 32)].polling |= 1 << (thread % 32),
            }
        }
        Ok(())
    }

    fn serve_at_once(&mut self, device: &mut Device<'p>, thread: u16, request: &Request) -> Checked<u64> {
        match request.action {
            Action::Fence(atomicity) => self.member_mut(thread).order.fence(atomicity),
            Action::Copy(action) => self.copy(device, thread, request, action)?,
            Action::Bulk(ref action) => self.bulk(device, thread, request, action)?,
            Action::Trap => return Err(Problem::Trap.fault("the kernel traps")),
            Action::Print => return self.print(device, thread, request),
            Action::AssertionFailed => return Err(self.failed_assertion(device, thread, request)?),
            Action::Malloc => return self.malloc(device, thread, request),
            Action::Free => self.free(device, thread, request)?,
            _ => {}
        }
        Ok(0)
    }

    fn end(&mut self, device: &mut Device<'p>, first: u16, lanes: u32) -> Result<(), Blamed> {
        for thread in threads(first, lanes) {
            self.finish_copies(device, thread, None).map_err(|fault| self.blame(device, thread, fault))?;
            let member = &mut self.members[usize::from(thread)];
            if device.check_races {
                self.ended.attend(&mut member.order);
            }
            device.commons[self.place].leave(member.cluster_arrivals);
        }
        let index = usize::from(first / 32);
        self.warps[index].interpreter.retire();
        self.warps[index].live &= !lanes;
        // Whoever was waiting for these threads no longer is.
        self.gather(device, first, self.warps[index].waiting)?;
        self.open_complete_barriers(index);
        if self.is_done() {
            device.commons[self.place].shared[self.rank] = None;
        }
        Ok(())
    }

    /// Says why no thread of this block can go on.
    pub fn deadlock(&self, device: &Device<'_>) -> Blamed {
        let waiting = (0..self.members.len() as u16).filter(|&thread| self.member(thread).waits_at.is_some());
        let is_at_mbarrier = |&thread: &u16| {
            matches!(self.member(thread).waits_at, Some(Request { action: Action::Mbarrier(_), .. }))
        };
        let first = waiting.clone().find(is_at_mbarrier).or(waiting.clone().next()).unwrap_or(0);
        let elsewhere = waiting.clone().find(|&thread| self.member(thread).site != self.member(first).site);
        let message = match elsewhere {
            _ if is_at_mbarrier(&first) => {
                "deadlock: this thread waits for a phase of an `mbarrier` that never ends"
            }
            Some(_) => "deadlock: this thread waits for others of its block, which wait somewhere else",
            None => "deadlock: this thread waits for more threads than will ever come",
        };
        let other = elsewhere.map(|thread| self.position(device, thread));
        self.blame(device, first, Problem::Deadlock.fault_with(other, message))
    }
}
