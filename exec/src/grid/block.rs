//! A block: its threads, and what each is waiting for.

use rustc_hash::FxHashMap;
use veriptx_ir::AddrSpace;

use super::asynchronous::Mbarrier;
use super::barriers::Barrier;
use super::clock::{Epoch, Meeting, Order};
use super::host::ThreadHost;
use super::memory::Region;
use super::{Device, Private};
use crate::address::window;
use crate::cell::Cell;
use crate::finding::{Checked, Fault, Problem, Site};
use crate::program::{Action, Code, Manner, Request};
use crate::thread::{Access, Bytes, Stop, Thread, decisive};

/// A fault, with the number in the grid of the thread that it is about.
pub(super) struct Blamed {
    pub thread: u32,
    pub site: Site,
    pub fault: Box<Fault>,
}

pub(super) struct Member<'p> {
    pub thread: Thread<'p>,
    pub private: Private,
    pub waits_at: Option<&'p Request>,
}

impl Member<'_> {
    pub fn arg(&self, request: &Request, index: usize) -> Cell {
        request.args.get(index).map_or(Cell::POISON, |&slot| self.thread.get(slot))
    }

    pub fn number(&self, request: &Request, index: usize, what: &str) -> Checked<u64> {
        decisive(self.arg(request, index), what)
    }

    /// An access at the pointer that is argument `index`, by generic address.
    pub fn access(&self, request: &Request, index: usize, len: u64, align: u64) -> Checked<Access> {
        let space = request.spaces.get(index).copied().flatten().unwrap_or_default();
        let address = self.number(request, index, "the address")?.wrapping_add(window(space));
        Ok(Access {
            address,
            len,
            manner: Manner::plain(AddrSpace::GENERIC, align),
            site: self.thread.site(),
        })
    }

    pub fn answer(&mut self, request: &Request, results: impl IntoIterator<Item = Cell>) {
        request.results.iter().zip(results).for_each(|(&slot, cell)| self.thread.set(slot, cell));
    }
}

/// Masks of lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Warp {
    pub live: u32,
    pub waiting: u32,
    /// Those that wait at `activemask`.
    pub sampling: u32,
}

pub(super) struct Block<'p> {
    pub members: Vec<Member<'p>>,
    pub warps: Vec<Warp>,
    pub shared: Region,
    pub barriers: [Barrier; 16],
    /// By generic address.
    pub mbarriers: FxHashMap<u64, Mbarrier>,
    /// What the threads that have ended did. They count as having reached every later barrier.
    pub ended: Meeting,
    /// The threads that have become runnable, for the scheduler to take.
    pub woken: Vec<u16>,
}

/// The lanes of a mask, from the lowest.
pub(super) fn lanes(mask: u32) -> impl Iterator<Item = u16> + Clone {
    (0..32).filter(move |lane| mask >> lane & 1 == 1)
}

impl<'p> Block<'p> {
    pub fn new(block: u32, threads: u32, code: &'p Code, registers: &[Cell], shared: Region) -> Self {
        let member = |thread| {
            let order = Order { epoch: Epoch { block, thread, number: 1 }, ..Order::default() };
            let private = Private { local: Region::new(AddrSpace::LOCAL), order, copies: Default::default() };
            Member { thread: Thread::new(code, registers.to_vec()), private, waits_at: None }
        };
        let warp = |first: u32| Warp { live: !u32::MAX.unbounded_shl(threads - first), ..Warp::default() };
        let (barriers, mbarriers, ended, woken) = Default::default();
        let (members, warps) =
            ((0..threads as u16).map(member).collect(), (0..threads).step_by(32).map(warp).collect());
        Self { members, warps, shared, barriers, mbarriers, ended, woken }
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

    pub fn host<'a>(&'a mut self, device: &'a mut Device<'p>, thread: u16) -> ThreadHost<'a, 'p> {
        ThreadHost {
            device,
            shared: &mut self.shared,
            private: &mut self.members[usize::from(thread)].private,
        }
    }

    /// The thread's number in the grid, and the instruction that it started last.
    pub fn position(&self, device: &Device<'_>, thread: u16) -> (u32, Site) {
        (device.shape.number(self.member(thread).private.order.epoch), self.member(thread).thread.site())
    }

    pub fn blame(&self, device: &Device<'_>, thread: u16, fault: Box<Fault>) -> Blamed {
        let (thread, site) = self.position(device, thread);
        Blamed { thread, site, fault }
    }

    pub fn blame_next(&self, device: &Device<'_>, thread: u16, fault: Box<Fault>) -> Blamed {
        Blamed { site: self.member(thread).thread.next_site(), ..self.blame(device, thread, fault) }
    }

    pub fn park(&mut self, thread: u16, request: &'p Request) {
        self.member_mut(thread).waits_at = Some(request);
        self.warps[usize::from(thread / 32)].waiting |= 1 << (thread % 32);
    }

    /// Lets a thread that was parked go on.
    pub fn resume(&mut self, thread: u16, results: impl IntoIterator<Item = Cell>) {
        if let Some(request) = self.member_mut(thread).waits_at.take() {
            self.member_mut(thread).answer(request, results);
        }
        let warp = &mut self.warps[usize::from(thread / 32)];
        warp.waiting &= !(1 << (thread % 32));
        warp.sampling &= warp.waiting;
        self.woken.push(thread);
    }

    /// Gives `thread` a turn, until the device has made `limit` steps at the latest.
    pub fn run(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        scratch: &mut Bytes,
        limit: u64,
    ) -> Result<(), Blamed> {
        let (program, mut steps) = (device.program, device.steps);
        let Member { thread: interpreter, private, .. } = &mut self.members[usize::from(thread)];
        let stop = interpreter.run(
            program,
            &mut ThreadHost { device, shared: &mut self.shared, private },
            scratch,
            &mut steps,
            limit,
        );
        device.steps = steps;
        let stop = stop.map_err(|fault| self.blame(device, thread, fault))?;
        let may_be_spinning = matches!(
            stop,
            Stop::Yielded | Stop::Asks(Request { action: Action::Pause | Action::Mbarrier(_), .. })
        );
        match stop {
            Stop::Preempted | Stop::Yielded | Stop::Notifies(_) => self.woken.push(thread),
            Stop::Returned | Stop::Asks(Request { action: Action::Exit, .. }) => self.end(device, thread)?,
            Stop::Asks(request) => {
                self.park(thread, request);
                self.serve(device, thread, request).map_err(|fault| self.blame(device, thread, fault))?;
                self.gather_warp(device, thread)?;
            }
        }
        self.sample_active_lanes(thread / 32, may_be_spinning);
        Ok(())
    }

    /// Does all that a request needs no other lane for.
    fn serve(&mut self, device: &mut Device<'p>, thread: u16, request: &'p Request) -> Checked {
        let result = match request.action {
            Action::Warp(_) | Action::Matrix(_) | Action::Exit => return Ok(()),
            Action::Barrier(action) => return self.arrive(device, thread, request, action),
            Action::ActiveMask => {
                self.warps[usize::from(thread / 32)].sampling |= 1 << (thread % 32);
                return Ok(());
            }
            Action::Fence(atomicity) => {
                self.member_mut(thread).private.order.fence(atomicity);
                0
            }
            Action::Mbarrier(action) => self.use_mbarrier(device, thread, request, action)?,
            Action::Copy(action) => self.copy(device, thread, request, action).map(|()| 0)?,
            Action::Pause => 0,
            Action::Trap => return Err(Problem::Trap.fault("the kernel traps")),
            Action::Print => self.print(device, thread, request)?,
            Action::AssertionFailed => return Err(self.failed_assertion(device, thread, request)?),
            Action::Malloc => self.malloc(device, thread, request)?,
            Action::Free => self.free(device, thread, request).map(|()| 0)?,
        };
        self.resume(thread, [Cell::defined(result)]);
        Ok(())
    }

    fn end(&mut self, device: &mut Device<'p>, thread: u16) -> Result<(), Blamed> {
        self.finish_copies(device, thread, None).map_err(|fault| self.blame(device, thread, fault))?;
        if device.check_races {
            self.ended.attend(&mut self.members[usize::from(thread)].private.order);
        }
        let warp = &mut self.warps[usize::from(thread / 32)];
        warp.live &= !(1 << (thread % 32));
        // Whoever was waiting for this thread no longer is.
        lanes(warp.waiting).try_for_each(|lane| self.gather_warp(device, thread / 32 * 32 + lane))?;
        (0..self.barriers.len()).for_each(|barrier| self.open_if_complete(barrier, thread / 32));
        Ok(())
    }

    /// Says why no thread of this block can go on.
    pub fn deadlock(&self, device: &Device<'_>) -> Blamed {
        let waiting: Vec<u16> =
            (0..self.members.len() as u16).filter(|&thread| self.member(thread).waits_at.is_some()).collect();
        let first = waiting.first().copied().unwrap_or(0);
        let elsewhere = waiting
            .iter()
            .find(|&&thread| self.member(thread).thread.site() != self.member(first).thread.site());
        let message = match elsewhere {
            Some(_) => "deadlock: this thread waits for others of its block, which wait somewhere else",
            None => "deadlock: this thread waits for more threads than will ever come",
        };
        let other = elsewhere.map(|&thread| self.position(device, thread));
        self.blame(
            device,
            first,
            Box::new(Fault { problem: Problem::Deadlock, message: message.into(), other }),
        )
    }
}
