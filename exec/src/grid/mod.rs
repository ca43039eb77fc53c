//! The machine round the threads.
//!
//! Blocks start in order, and as many are resident as fit. Any thread that is not waiting may run next, chosen
//! by the seed, so a kernel can rely on no order that CUDA does not promise.

mod asynchronous;
mod barriers;
mod block;
mod clock;
mod host;
mod library;
mod memory;
mod races;
mod setup;
mod shadow;
mod warps;

use veriptx_ir::{Module, OrderedMap};

use self::block::{Blamed, Block};
use self::clock::{Epoch, Order};
use self::memory::Region;
use self::races::Watched;
use self::setup::Image;
use super::cell::Cell;
use super::finding::{Fault, Site};
use super::program::{Code, Program};
use super::thread::Bytes;
use super::{Error, Finding, Launch, Options, Outcome, Problem, ThreadId};

/// Blocks are started while fewer threads than this are resident.
const RESIDENT_THREADS: u32 = 8192;
/// The most instructions that a thread runs in one turn, as a power of two.
const LONGEST_TURN: u32 = 11;
const MAX_WARNINGS: usize = 100;

#[derive(Clone, Copy)]
struct Shape {
    grid: [u32; 3],
    block: [u32; 3],
}

impl Shape {
    fn block_threads(&self) -> u32 {
        self.block.iter().product()
    }

    /// The number of a thread in the whole grid.
    fn number(&self, epoch: Epoch) -> u32 {
        epoch.block * self.block_threads() + u32::from(epoch.thread)
    }

    fn id(&self, number: u32) -> ThreadId {
        let split = |index: u32, [x, y, _]: [u32; 3]| [index % x, index / x % y, index / x / y];
        ThreadId {
            block: split(number / self.block_threads(), self.grid),
            thread: split(number % self.block_threads(), self.block),
        }
    }
}

/// The first of each kind at each instruction.
#[derive(Default)]
struct Warnings(OrderedMap<(Problem, Site), Warning>);

struct Warning {
    by: Epoch,
    message: String,
    other: Option<(Epoch, Site)>,
}

impl Warnings {
    fn add(
        &mut self,
        problem: Problem,
        by: Epoch,
        site: Site,
        other: Option<(Epoch, Site)>,
        message: impl FnOnce() -> String,
    ) {
        if self.0.len() < MAX_WARNINGS {
            self.0.entry((problem, site)).or_insert_with(|| Warning { by, message: message(), other });
        }
    }
}

/// What all blocks share.
struct Device<'p> {
    program: &'p Program<'p>,
    shape: Shape,
    global: Region,
    constant: Region,
    shared_bytes: u64,
    reserved_shared: u64,
    check_races: bool,
    watched: Watched,
    steps: u64,
    printed: String,
    warnings: Warnings,
}

/// What the machine keeps for one thread, besides its registers.
struct Private {
    local: Region,
    order: Order,
    copies: asynchronous::Copies,
}

impl Device<'_> {
    fn finding(&self, thread: u32, site: Site, fault: Fault) -> Finding {
        let locate = |(thread, site)| self.program.locate(self.shape.id(thread), site);
        Finding {
            problem: fault.problem,
            message: fault.message,
            at: locate((thread, site)),
            other: fault.other.map(locate),
        }
    }
}

pub(super) fn run(module: &Module, launch: &Launch, options: &Options) -> Result<Outcome, Error> {
    let (outcome, watched) = run_watching(module, launch, options, Watched::default())?;
    if outcome.fault.is_some() || !watched.has_grown {
        return Ok(outcome);
    }
    drop(outcome);
    // The seed gives the same run, so no other page can be wanted.
    Ok(run_watching(module, launch, options, watched)?.0)
}

fn run_watching(
    module: &Module,
    launch: &Launch,
    options: &Options,
    watched: Watched,
) -> Result<(Outcome, Watched), Error> {
    let number = setup::find_kernel(module, launch)?;
    let kernel = &module.functions[number];
    let shape = setup::shape(kernel, launch)?;
    let mut image = Image::new(module, launch)?;
    let program = Program::new(module, &|name| image.addresses.get(name).copied());
    let code = program.functions[number].as_ref().expect("a function with a body is compiled");
    let (registers, buffers) = image.pass(module, kernel, code, launch)?;

    let Image { global, constant, shared, reserved_shared, .. } = image;
    let (steps, printed, warnings) = Default::default();
    let (shared_bytes, check_races) = (launch.shared_bytes, options.check_races);
    let mut device = Device {
        program: &program,
        shape,
        global,
        constant,
        shared_bytes,
        reserved_shared,
        check_races,
        watched,
        steps,
        printed,
        warnings,
    };
    let fault = schedule(&mut device, code, &registers, &shared, options).err();
    let fault = fault.map(|Blamed { thread, site, fault }| device.finding(thread, site, *fault));
    if let Some(finding) = fault.clone().filter(|finding| finding.problem == Problem::Unsupported) {
        return Err(Error::Unsupported(Box::new(finding)));
    }

    let warnings = std::mem::take(&mut device.warnings.0).into_iter().map(
        |((problem, site), Warning { by, message, other })| {
            let other = other.map(|(epoch, site)| (shape.number(epoch), site));
            device.finding(shape.number(by), site, Fault { problem, message, other })
        },
    );
    let warnings = warnings.collect();
    let (mut arguments, mut undefined) = (launch.arguments.clone(), vec![Vec::new(); launch.arguments.len()]);
    for (index, address) in buffers.into_iter().enumerate() {
        if let Some(object) = address.and_then(|address| device.global.near_mut(address)) {
            Bytes { data: arguments[index].bytes, undef: undefined[index] } =
                std::mem::take(&mut object.bytes);
        }
    }
    let Device { printed, steps, watched, .. } = device;
    Ok((Outcome { arguments, undefined, fault, warnings, printed, steps }, watched))
}

fn schedule<'p>(
    device: &mut Device<'p>,
    code: &'p Code,
    registers: &[Cell],
    shared: &Region,
    options: &Options,
) -> Result<(), Blamed> {
    let (mut random, mut scratch) = (fastrand::Rng::with_seed(options.seed), Bytes::default());
    let (threads, mut unstarted) = (device.shape.block_threads(), 0..device.shape.grid.iter().product());
    // Each thread has a frame of its own, so a kernel with a huge one gets fewer blocks.
    let by_memory = (1 << 26) / (registers.len() as u32).max(1);
    let places = (RESIDENT_THREADS.min(by_memory) / threads).max(1).min(unstarted.end);
    let mut resident: Vec<Option<Block<'p>>> = (0..places).map(|_| None).collect();
    let mut vacant: Vec<usize> = (0..resident.len()).rev().collect();
    let mut runnable: Vec<(usize, u16)> = Vec::new();
    loop {
        while let Some(&place) = vacant.last()
            && let Some(number) = unstarted.next()
        {
            vacant.pop();
            resident[place] = Some(Block::new(number, threads, code, registers, shared.clone()));
            runnable.extend((0..threads as u16).map(|thread| (place, thread)));
        }
        if runnable.is_empty() {
            return resident.iter().flatten().next().map_or(Ok(()), |block| Err(block.deadlock(device)));
        }
        let (place, thread) = runnable.swap_remove(random.usize(..runnable.len()));
        let block = resident[place].as_mut().expect("a runnable thread is resident");
        if device.steps >= options.max_steps {
            let fault = Problem::StepLimit
                .fault(format!("the kernel is still running after {} instructions", options.max_steps));
            return Err(block.blame_next(device, thread, fault));
        }
        let turn = 1 << random.u32(..=LONGEST_TURN).max(random.u32(..=LONGEST_TURN));
        block.run(device, thread, &mut scratch, device.steps.saturating_add(turn))?;
        runnable.extend(block.woken.drain(..).map(|thread| (place, thread)));
        if block.is_done() {
            resident[place] = None;
            vacant.push(place);
        }
    }
}
