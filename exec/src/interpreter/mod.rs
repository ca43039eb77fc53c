//! The interpreter of `N` threads that run the same code. It knows values, control flow and calls, and leaves the rest
//! to its [`Host`].
//!
//! Lanes that are at one place form a *strand*, and run each operation together. A branch may part a strand. The one
//! that is furthest behind goes first, so the parts meet again where their paths join.

mod bytes;
mod strand;

use std::ops::RangeInclusive;

use veriptx_ir::AddrSpace;

pub(super) use self::bytes::{Bytes, View};
use self::strand::Strand;
use super::cell::Cell;
use super::finding::{Checked, Problem, Site};
use super::program::{Code, Manner, Moment, Program, Request, Special};
use super::register::Register;

#[derive(Clone, Copy)]
pub(super) struct Access {
    /// In the space of `manner`.
    pub address: u64,
    pub len: u64,
    pub manner: Manner,
    pub site: Site,
}

/// The world of the running threads, each by its lane.
pub(super) trait Host {
    fn read(&mut self, lane: usize, access: Access) -> Checked<View<'_>>;
    /// Fails as `write` would, before that many bytes are made ready.
    fn probe(&mut self, lane: usize, access: Access) -> Checked;
    fn write(&mut self, lane: usize, access: Access, bytes: View<'_>) -> Checked;
    /// The addresses in, or just past, the object that `address` is in or near.
    fn bounds(&self, lane: usize, space: AddrSpace, address: u64) -> Option<RangeInclusive<u64>>;
    /// Gives the generic address of a new object on the stack.
    fn allocate(&mut self, lane: usize, size: u64, align: u64, site: Site) -> Checked<u64>;
    /// A function that allocates is called.
    fn push_frame(&mut self, lane: usize);
    /// It returns, and what it allocated is gone.
    fn pop_frame(&mut self, lane: usize);
    fn set_alive(&mut self, lane: usize, address: u64, alive: bool);
    fn special(&self, lane: usize, which: Special) -> u64;
}

/// Why a strand stopped running.
pub(super) enum Stop<'p> {
    /// Its steps ran out.
    Preempted,
    /// It may be waiting for another thread's write.
    Yielded,
    /// It has parted, or may have met another.
    Regroups,
    /// Each lane goes on once the request's results are set.
    Asks(&'p Request),
    Notifies(Moment),
    Returned,
}

/// What one turn of a strand may do, and has done.
#[derive(Default)]
pub(super) struct Turn {
    /// Counted over all lanes.
    pub steps: u64,
    pub limit: u64,
    /// Decides the order of the lanes in an atomic update.
    pub shuffle: u32,
    /// Only saves allocations.
    pub scratch: Bytes,
}

pub(super) struct Interpreter<'p, const N: usize> {
    /// A lane uses only its own part of each, so strands in different calls may share them.
    registers: Vec<Register<N>>,
    /// The one in hand.
    strand: Strand<'p>,
    others: Vec<Strand<'p>>,
}

/// The bits of a value that decides where a thread goes, or what it touches.
#[inline]
pub(super) fn decisive(cell: Cell, what: &str) -> Checked<u64> {
    match cell {
        _ if cell.is_defined() => Ok(cell.bits),
        _ if cell.is_poison() => Err(Problem::Poison.fault(format!("{what} is poison"))),
        _ => {
            Err(Problem::Uninitialised.fault(format!("{what} depends on a value that was never initialised")))
        }
    }
}

impl<'p, const N: usize> Interpreter<'p, N> {
    /// `arguments` are the registers of the parameters, and the same in all `lanes`. `registers` only saves allocations.
    pub fn new(code: &'p Code, lanes: u32, arguments: &[Cell], mut registers: Vec<Register<N>>) -> Self {
        registers.resize_with(code.registers.len(), Register::default);
        code.load_constants(&mut registers, Register::<N>::ALL);
        registers.iter_mut().zip(arguments).for_each(|(register, &cell)| register.fill(lanes, cell));
        Self { registers, strand: Strand::new(code, lanes), others: Vec::new() }
    }

    pub fn into_registers(self) -> Vec<Register<N>> {
        self.registers
    }

    /// Takes a strand of `runnable` lanes in hand: the one that is furthest behind, or else the one that `luck` picks.
    /// There must be one.
    pub fn choose(&mut self, runnable: u32, luck: Option<usize>) {
        if self.others.is_empty() && self.strand.lanes & !runnable == 0 {
            return;
        }
        let all = &mut self.others;
        let last = self.strand.split_off(self.strand.lanes);
        match all.iter_mut().find(|it| it.is_with(&last)) {
            Some(other) => other.lanes |= last.lanes,
            None => all.push(last),
        }
        all.retain(|it| it.lanes != 0);
        let mut ready = (0..all.len()).filter(|&it| all[it].lanes & runnable != 0);
        let chosen = match luck {
            Some(luck) => ready.nth(luck % ready.clone().count()),
            None => ready.min_by(|&a, &b| all[a].position().cmp(all[b].position())),
        };
        let chosen = chosen.expect("a runnable lane is in a strand");
        self.strand = match all[chosen].lanes & !runnable {
            0 => all.remove(chosen),
            _ => all[chosen].split_off(runnable),
        };
        // Lanes that waited are not merged with the others until they come round here.
        for other in all.iter_mut().filter(|it| it.lanes & runnable != 0) {
            if other.is_with(&self.strand) {
                self.strand.lanes |= other.lanes & runnable;
                other.lanes &= !runnable;
            }
        }
        all.retain(|it| it.lanes != 0);
    }

    /// Runs the strand in hand. If other lanes are `runnable`, it goes no further than the next block.
    pub fn run(
        &mut self,
        program: &'p Program<'_>,
        host: &mut impl Host,
        turn: &mut Turn,
        runnable: u32,
    ) -> Checked<Stop<'p>> {
        let is_alone = runnable == self.strand.lanes;
        self.strand.run(program, host, turn, &mut self.registers, &mut self.others, is_alone)
    }

    /// Those of the strand in hand.
    pub fn lanes(&self) -> u32 {
        self.strand.lanes
    }

    /// Ends the strand in hand.
    pub fn retire(&mut self) {
        self.strand.lanes = 0;
    }

    /// The instruction that the strand in hand started last.
    pub fn site(&self) -> Site {
        self.strand.site(1)
    }

    pub fn next_site(&self) -> Site {
        self.strand.site(0)
    }

    /// The first register of the function that the strand in hand is in.
    pub fn base(&self) -> usize {
        self.strand.frame().1
    }

    pub fn registers(&self) -> &[Register<N>] {
        &self.registers
    }

    pub fn registers_mut(&mut self) -> &mut [Register<N>] {
        &mut self.registers
    }

    /// The function that the strand in hand is in, and its registers.
    pub fn frame(&mut self) -> (&'p Code, &mut [Register<N>]) {
        let (code, base) = self.strand.frame();
        (code, &mut self.registers[base..][..code.registers.len()])
    }
}
