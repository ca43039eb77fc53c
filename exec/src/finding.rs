//! What the executor has to say about a kernel.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    OutOfBounds,
    Misaligned,
    /// A branch, an address or the like depends on poison.
    Poison,
    /// The same for a value that was never initialised. As a warning: such a value was only read or stored.
    Uninitialised,
    /// As a warning: a race that does not change the bytes.
    DataRace,
    DivergentBarrier,
    Deadlock,
    StepLimit,
    /// `trap`, or a failed `assert`.
    Trap,
    /// Any other undefined behaviour, such as a division by zero.
    Undefined,
    /// The executor cannot run this.
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadId {
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

/// An instruction, and the thread that ran it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    pub thread: ThreadId,
    pub function: String,
    /// As LLVM text.
    pub instruction: String,
    /// The line of the `.ll` or `.ptx` input.
    pub line: Option<u32>,
    /// `file:line` of the program that the input was compiled from, if it has debug information.
    pub source: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub problem: Problem,
    pub message: String,
    pub at: Location,
    /// The other party to a race, a divergent barrier or a deadlock.
    pub other: Option<Location>,
}

impl fmt::Display for ThreadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y, z], [bx, by, bz]) = (self.thread, self.block);
        write!(f, "thread ({x}, {y}, {z}) of block ({bx}, {by}, {bz})")
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, in @{}", self.thread, self.function)?;
        self.source.iter().try_for_each(|source| write!(f, " at {source}"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.message)
    }
}

/// An instruction of the program, as an index into its table of sites.
pub(super) type Site = u32;

/// A finding, before it is known which thread it is about.
#[derive(Debug)]
pub(super) struct Fault {
    pub problem: Problem,
    pub message: String,
    /// The number of a thread in the grid, and where it was.
    pub other: Option<(u32, Site)>,
    /// The lane that it is about, if it is not about all that were running.
    pub lane: Option<usize>,
}

pub(super) fn in_lane(lane: usize) -> impl Fn(Box<Fault>) -> Box<Fault> {
    move |mut fault| {
        fault.lane = Some(lane);
        fault
    }
}

/// Boxed, since it is on the interpreter's every path.
pub(super) type Checked<T = ()> = Result<T, Box<Fault>>;

impl Problem {
    #[cold]
    pub(super) fn fault(self, message: impl Into<String>) -> Box<Fault> {
        Box::new(Fault { problem: self, message: message.into(), other: None, lane: None })
    }

    /// One that another thread has a part in.
    pub(super) fn fault_with(self, other: Option<(u32, Site)>, message: impl Into<String>) -> Box<Fault> {
        Box::new(Fault { other, ..*self.fault(message) })
    }
}
