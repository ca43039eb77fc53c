//! What a replay did.

use std::ops::Range;

use veriptx_ir::{Atomicity, Block, Function, Inst, InstData, Ordering};

use super::memory::Memory;
use super::{Cell, Choice, Object};

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub function: &'a Function,
    pub inst: Inst,
}

impl<'a> Place<'a> {
    pub fn data(self) -> &'a InstData {
        &self.function[self.inst]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    /// The bytes are only promised to be there.
    Promise,
}

/// One access to memory.
#[derive(Clone, Debug)]
pub struct Touch<'a> {
    pub place: Place<'a>,
    pub usage: Use,
    /// Generic addresses.
    pub bytes: Range<u64>,
    /// Neither atomic nor volatile.
    pub is_plain: bool,
    /// How many events came before it. An atomic access comes after its own event.
    pub interval: usize,
    pub time: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Atomic,
    Volatile,
    Fence,
    /// A barrier of a warp, block or cluster that has no result.
    Barrier,
    /// An operation on the registers of a warp.
    Collective,
    /// A call that writes only through its arguments, or reads nothing else, so that LLVM may merge or drop it.
    MergeableCall,
    Assembly,
    /// Any other call, or an operation that moves data by itself.
    Call,
}

#[derive(Clone, Debug)]
pub struct Event<'a> {
    pub place: Place<'a>,
    pub kind: EventKind,
    /// The callee, or the operation and its size.
    pub name: String,
    /// The generic address of an atomic or volatile access.
    pub address: Option<u64>,
    pub atomicity: Option<Atomicity>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure: Option<Ordering>,
    pub acquires: bool,
    pub releases: bool,
    pub may_not_return: bool,
    pub operands: Vec<Cell>,
    /// What the script answered.
    pub reply: Vec<Cell>,
    /// The slots of the objects that others may read.
    pub publishes: Vec<u64>,
    /// What others wrote.
    pub changed: Vec<Range<u64>>,
    /// Threads meet at a convergent event if this is the same: its calls, loop iterations and instruction.
    pub instance: Option<Vec<u32>>,
    /// The time just before it.
    pub time: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned(Vec<Cell>),
    /// The last event does not return.
    Stopped,
    Undefined(String),
    /// The thread came back to a state that it had been in, with no event on the way.
    Loops,
    /// It ran out of steps.
    TooLong,
    /// It did something that a replay cannot follow.
    Abandoned,
}

/// An access to an object that is not the thread's own, which a GPU could stop at too.
#[derive(Clone, Debug)]
pub enum BadAccess {
    Misaligned,
    NearNull,
    /// These bytes are not all in the object.
    Outside(Range<u64>),
}

pub struct Trace<'a> {
    pub path: Vec<(&'a Function, Block)>,
    pub events: Vec<Event<'a>>,
    pub ending: Ending,
    /// The last instruction that was started.
    pub end: Place<'a>,
    /// How many of the script's `choices` were used.
    pub choices: u32,
    /// The first few results of `freeze` that had open bits, with those bits.
    pub open_choices: Vec<(Choice, u64)>,
    /// The most times that a loop came round without being left.
    pub iterations: u32,
    pub steps: u64,
    pub(super) memory: Memory<'a>,
}

impl<'a> Trace<'a> {
    pub fn touches(&self) -> &[Touch<'a>] {
        &self.memory.touches
    }

    /// The access that the replay ended at.
    pub fn bad_access(&self) -> Option<&BadAccess> {
        self.memory.bad_access.as_ref()
    }

    /// What a byte held at `time`.
    pub fn byte(&self, address: u64, time: u64) -> Cell {
        self.memory.byte(address, time)
    }

    /// The object that `address` is in or near.
    pub fn object(&self, address: u64) -> Option<&Object> {
        self.memory.object(address)
    }

    /// The slots of the stack objects that callees were given, in order.
    pub fn escaped(&self) -> &[u64] {
        &self.memory.escaped
    }
}

impl Event<'_> {
    /// Whether whatever happens to memory at it is the doing of other threads, which must not race with this one.
    pub fn only_synchronises(&self) -> bool {
        matches!(self.kind, EventKind::Atomic | EventKind::Volatile | EventKind::Fence | EventKind::Barrier)
    }
}
