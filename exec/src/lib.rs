//! Runs a kernel's whole grid on the CPU, and stops it at the first thing that a GPU would get silently wrong.
//!
//! `program` compiles each function to operations on scalars, `interpreter` runs a warp through them, and `grid`
//! is the machine round the threads: memory, scheduling, barriers and the race check. [`replay`] runs
//! one thread alone, in a world that a script describes.

mod address;
mod cell;
mod finding;
mod grid;
mod interpreter;
mod numeric;
mod program;
mod register;
pub mod replay;
mod tensor_map;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use veriptx_ir::Module;
use veriptx_ir::wellformed::{self, Malformed};

pub use self::finding::{Finding, Location, Problem, ThreadId};
pub use self::numeric::Format as FloatFormat;
pub use self::tensor_map::TensorMap;

/// What the host would pass to `cuLaunchKernel`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    pub kernel: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The size of `extern` shared memory.
    pub shared_bytes: u64,
    pub arguments: Vec<Argument>,
    /// The blocks in a cluster. By default as the kernel requires, or else one.
    pub cluster: Option<[u32; 3]>,
    /// What [`Launch::place`] was given.
    pub memory: Vec<Buffer>,
}

/// Global memory at an address that the caller knows, so that any argument may point anywhere in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// For messages.
    pub name: String,
    pub bytes: Vec<u8>,
    /// How far past a multiple of 256 it starts, as a slice of an allocation does.
    pub misalignment: u8,
    pub is_writable: bool,
}

impl Launch {
    pub fn new(kernel: impl Into<String>, grid: [u32; 3], block: [u32; 3], arguments: Vec<Argument>) -> Self {
        Self {
            kernel: kernel.into(),
            grid,
            block,
            shared_bytes: 0,
            arguments,
            cluster: None,
            memory: Vec::new(),
        }
    }

    /// Puts `buffer` in global memory, and gives its address.
    pub fn place(&mut self, buffer: Buffer) -> u64 {
        let address = grid::placed_address(self.memory.len()) + u64::from(buffer.misalignment);
        self.memory.push(buffer);
        address
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// For messages.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Whether the bytes are put in global memory and their address is passed. If not, they are passed themselves.
    pub is_buffer: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Decides the order in which threads run, and nothing else.
    pub seed: u64,
    pub check_races: bool,
    /// How many instructions all threads together may run.
    pub max_steps: u64,
    /// The most cores to use. By default all. The outcome is the same for any number.
    pub jobs: Option<NonZeroUsize>,
    /// Once this is set, the run ends with [`Error::Stopped`].
    pub stop: Option<Arc<AtomicBool>>,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, check_races: true, max_steps: 1_000_000_000, jobs: None, stop: None }
    }
}

/// What a launch did, up to its end or its first fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The launch's arguments, with the buffers as the kernel left them.
    pub arguments: Vec<Argument>,
    /// The bytes of the launch's `memory`, as the kernel left them.
    pub memory: Vec<Vec<u8>>,
    /// For each argument, the bits of each byte that are poison or were never initialised. Empty if there are none.
    pub undefined: Vec<Vec<u8>>,
    pub fault: Option<Finding>,
    /// At most one for each instruction.
    pub warnings: Vec<Finding>,
    /// What `printf` wrote, block by block.
    pub printed: String,
    /// The IR instructions that were run.
    pub steps: u64,
}

/// Why a launch cannot be run. None of these is the kernel's fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// `field` is the part of the launch that does not fit, such as `block` or `args[2]`.
    #[error("{field}: {message}")]
    Launch { field: String, message: String },
    #[error("{}", .0.message)]
    Unsupported(Box<Finding>),
    #[error("{0}")]
    TooLarge(String),
    #[error("the run was stopped")]
    Stopped,
}

pub fn run(module: &Module, launch: &Launch, options: &Options) -> Result<Outcome, Error> {
    wellformed::check_module(module)?;
    grid::run(&veriptx_syntax::ptx::expand(&veriptx_syntax::routines::expand_masked(module)), launch, options)
}
