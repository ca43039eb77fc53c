//! Runs one function as one thread. A [`Script`] plays the caller, the other threads and the unknown callees.
//!
//! A replay errs on one side only, so that a difference between two of them is a real one. As the [`Role::Source`],
//! a function keeps every free choice open, as undefined bits. As the [`Role::Target`], it makes each choice. What
//! cannot be treated so ends the replay as [`Ending::Abandoned`].

mod callees;
mod events;
mod freedom;
mod machine;
mod memory;
mod promises;
mod script;
mod trace;

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Cycles, ModuleEffects};
use veriptx_ir::{Block, Function, Inst, Module};

use self::machine::Machine;
pub use self::script::{Choice, Contents, Object, Script, Variables};
pub use self::trace::{BadAccess, Ending, Event, EventKind, Place, Touch, Trace, Use};
pub use super::cell::Cell;
use super::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    Target,
}

/// A function that a replay can reach.
struct Body<'m> {
    function: &'m Function,
    cycles: Cycles,
    /// The block that each first instruction starts.
    starts: FxHashMap<Inst, Block>,
}

/// A function, made ready for many replays.
pub struct Replayer<'m> {
    module: &'m Module,
    role: Role,
    program: Program<'m>,
    /// By number in the module.
    bodies: FxHashMap<usize, Body<'m>>,
    root: usize,
    /// Has no summaries, since bodies are run.
    effects: ModuleEffects,
}

/// `function`, and every function with a body that it calls, directly or not.
pub fn reachable<'m>(module: &'m Module, function: &'m Function) -> Vec<&'m Function> {
    let mut found = veriptx_ir::OrderedMap::from_iter([(&function.name, function)]);
    let mut next = 0;
    while let Some((_, &caller)) = found.get_index(next) {
        let names = caller.insts().filter_map(|inst| caller[inst].op.as_call()?.callee.name());
        for callee in names.filter_map(|name| module.functions.get(name)).filter(|it| it.has_body()) {
            found.entry(&callee.name).or_insert(callee);
        }
        next += 1;
    }
    found.into_values().collect()
}

impl<'m> Replayer<'m> {
    /// `function` is well formed, and stands in for the module's function of its name.
    pub fn new(
        module: &'m Module,
        function: &'m Function,
        role: Role,
        variables: &Variables,
    ) -> Option<Self> {
        let root = module.functions.get_index_of(&function.name).filter(|_| function.has_body())?;
        let body = |function: &'m Function| {
            let starts = function.layout.iter().filter_map(|&it| Some((*function[it].insts.first()?, it)));
            let body = Body { function, cycles: Cycles::new(&Cfg::new(function)), starts: starts.collect() };
            Some((module.functions.get_index_of(&function.name)?, body))
        };
        let bodies: FxHashMap<_, _> = reachable(module, function).into_iter().filter_map(body).collect();
        let mut program = Program::new(
            module,
            (0..module.functions.len()).map(|number| Some(bodies.get(&number)?.function)),
            &|name| variables.address_of(name),
            Some(&|function, inst| machine::watch(module, function, inst)),
        );
        if role == Role::Target {
            let constants = program.functions.iter_mut().flatten().flat_map(|code| &mut code.registers);
            constants.for_each(|it| it.set(0, freedom::chosen(it.get(0))));
        }
        Some(Self { module, role, program, bodies, root, effects: ModuleEffects::new(&Module::default()) })
    }

    pub fn run<'a>(&'a self, script: &'a Script) -> Trace<'a> {
        Machine::run(self, script, false)
    }

    /// A replay that ends as [`Ending::Loops`], if a loop is seen to go on whatever the high bits of its counters are.
    /// So one that steps by 2 is known never to reach an odd bound, without 2^31 iterations.
    pub fn run_endless<'a>(&'a self, script: &'a Script) -> Option<Trace<'a>> {
        Some(Machine::run(self, script, true)).filter(|trace| trace.ending == Ending::Loops)
    }

    fn place(&self, site: super::finding::Site) -> Place<'m> {
        let (function, inst) = self.program.instruction(site);
        Place { function: self.bodies[&function].function, inst }
    }
}
