//! The machine round the threads.
//!
//! A warp runs its lanes together, and the seed picks the warp of a cluster that runs next, so a kernel can rely on no order
//! between warps that CUDA does not promise. Most blocks are clusters of their own, and have nothing to do with each other.
//! So the clusters are first run apart, on all cores. Only if they turn out to meet, or one faults, are they run interleaved.
//! A cluster has a schedule of its own, so it does the same either way.

mod apart;
mod asynchronous;
mod barriers;
mod block;
mod bulk;
mod clock;
mod cluster;
mod footprint;
mod host;
mod library;
mod mbarriers;
mod memory;
mod notes;
mod races;
mod setup;
mod shadow;
mod shape;
mod warpgroups;
mod warps;

use std::sync::atomic::Ordering::Relaxed;

use veriptx_ir::{Module, OrderedSet, Symbol};

use self::block::Blamed;
use self::cluster::{Cluster, Common};
use self::memory::Region;
pub(crate) use self::memory::placed_address;
use self::notes::Notes;
use self::races::Watched;
use self::setup::Image;
use self::shape::Shape;
use super::cell::Cell;
use super::finding::{Fault, Site};
use super::interpreter::Turn;
use super::program::{Code, Program};
use super::register::Register;
use super::{Argument, Error, Finding, Launch, Options, Outcome, Problem};

/// Interleaved clusters are started while fewer threads than this are resident.
const RESIDENT_THREADS: u32 = 8192;

/// A launch that is ready to run. Nothing changes it.
struct Plan<'p> {
    program: Program<'p>,
    kernel: usize,
    /// All that the kernel can reach.
    symbols: OrderedSet<&'p Symbol>,
    launch: &'p Launch,
    options: &'p Options,
    shape: Shape,
}

/// What all the clusters that one core runs share.
struct Device<'p> {
    plan: &'p Plan<'p>,
    code: &'p Code,
    arguments: Vec<Cell>,
    /// The address of each argument that is a buffer.
    buffers: Vec<Option<u64>>,
    global: Region,
    constant: Region,
    parameters: Region,
    /// What each block starts with.
    shared: Region,
    reserved_shared: u64,
    /// Of the resident clusters, by place.
    commons: Vec<Common>,
    /// Whether each cluster runs as if there were no other, which it must then bear out.
    is_apart: bool,
    check_races: bool,
    watched: Watched,
    steps: u64,
    notes: Notes,
    /// The registers of warps that have ended.
    spare: Vec<Vec<Register<32>>>,
}

impl Plan<'_> {
    fn finding(&self, thread: u32, site: Site, fault: Fault) -> Finding {
        let locate = |(thread, site)| self.program.locate(self.shape.id(thread), site);
        Finding {
            problem: fault.problem,
            message: fault.message,
            at: locate((thread, site)),
            other: fault.other.map(locate),
        }
    }

    fn is_stopped(&self) -> bool {
        self.options.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
    }
}

impl<'p> Device<'p> {
    /// `image` saves making another.
    fn new(
        plan: &'p Plan<'p>,
        image: Option<Image>,
        watched: Watched,
        is_apart: bool,
    ) -> Result<Self, Error> {
        let module = plan.program.module;
        let mut image =
            image.map_or_else(|| Image::new(module, &plan.symbols, plan.launch, &plan.shape), Ok)?;
        let code = plan.program.functions[plan.kernel].as_ref().expect("a function with a body is compiled");
        let (arguments, buffers) = image.pass(module, &module.functions[plan.kernel], code, plan.launch)?;
        let Image { global, constant, parameters, shared, reserved_shared, .. } = image;
        let (commons, steps, notes, spare) = Default::default();
        Ok(Self {
            plan,
            code,
            arguments,
            buffers,
            global,
            constant,
            parameters,
            shared,
            reserved_shared,
            commons,
            is_apart,
            check_races: plan.options.check_races,
            watched,
            steps,
            notes,
            spare,
        })
    }

    /// Clusters start in order, and as many are resident as fit. Any of them may run next.
    fn interleave(&mut self) -> Result<(), Blamed> {
        let (shape, mut random) = (self.plan.shape, fastrand::Rng::with_seed(self.plan.options.seed));
        // Each thread has a frame of its own, so a kernel with a huge one gets fewer.
        let by_memory = (1 << 26) / (self.code.registers.len() as u32).max(1);
        let places = RESIDENT_THREADS.min(by_memory) / (shape.block_threads() * shape.cluster_blocks());
        let (mut unstarted, mut turn) = (0..shape.clusters(), Turn::default());
        let first = unstarted.by_ref().take(places.max(1) as usize).enumerate();
        let mut resident: Vec<_> = first.map(|(place, number)| Cluster::new(self, place, number)).collect();
        while !resident.is_empty() && !self.plan.is_stopped() {
            let index = random.usize(..resident.len());
            if resident[index].take_turn(self, &mut turn)? {
                let place = resident.swap_remove(index).finish(self);
                resident.extend(unstarted.next().map(|number| Cluster::new(self, place, number)));
            }
        }
        Ok(())
    }

    fn outcome(mut self, fault: Option<Blamed>) -> Result<Outcome, Error> {
        let (plan, launch) = (self.plan, self.plan.launch);
        let fault = fault.map(|Blamed { thread, site, fault }| plan.finding(thread, site, *fault));
        if let Some(finding) = fault.clone().filter(|finding| finding.problem == Problem::Unsupported) {
            return Err(Error::Unsupported(Box::new(finding)));
        }
        let mut take = |address| self.global.near_mut(address).map(|it| std::mem::take(&mut it.bytes));
        let (arguments, undefined) = (launch.arguments.iter().zip(&self.buffers))
            .map(|(argument, address)| match address.and_then(&mut take) {
                Some(it) => {
                    (Argument { name: argument.name.clone(), bytes: it.data, is_buffer: true }, it.undef)
                }
                None => (argument.clone(), Vec::new()),
            })
            .unzip();
        let memory =
            (0..launch.memory.len()).filter_map(|index| Some(take(placed_address(index))?.data)).collect();
        let (warnings, printed) = self.notes.finish(plan);
        Ok(Outcome { arguments, memory, undefined, fault, warnings, printed, steps: self.steps })
    }
}

pub(super) fn run(module: &Module, launch: &Launch, options: &Options) -> Result<Outcome, Error> {
    let kernel = setup::find_kernel(module, launch)?;
    let shape = Shape::new(&module.functions[kernel], launch)?;
    let symbols = setup::reachable(module, &module.functions[kernel].name);
    let image = Image::new(module, &symbols, launch, &shape)?;
    let bodies =
        module.functions.values().map(|it| (it.has_body() && symbols.contains(&it.name)).then_some(it));
    let program = Program::new(module, bodies, &|name| image.addresses.get(name).copied(), None);
    let plan = Plan { program, kernel, symbols, launch, options, shape };

    let (mut image, mut watched, mut is_apart) = (Some(image), Watched::default(), shape.clusters() > 1);
    loop {
        let mut device = Device::new(&plan, image.take(), watched, is_apart)?;
        let (is_whole, fault) = match is_apart {
            true => (apart::run(&mut device), None),
            false => (true, device.interleave().err()),
        };
        watched = std::mem::take(&mut device.watched);
        if plan.is_stopped() {
            return Err(Error::Stopped);
        } else if !is_whole {
            (watched, is_apart) = (Watched::default(), false);
        } else if fault.is_some() || !std::mem::take(&mut watched.has_grown) {
            return device.outcome(fault);
        }
    }
}
