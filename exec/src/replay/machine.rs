//! Drives the interpreter through one replay, and steps in wherever it does too little.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::Cycle;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{BinaryOp, Block, CastOp, Function, Inst, Module, Op, Value};

use super::memory::Memory;
use super::{Body, Cell, Choice, Ending, Event, Object, Place, Replayer, Script, Trace, callees, freedom};
use crate::finding::{Checked, Problem, Site};
use crate::interpreter::{Access, Interpreter, Stop, Turn, decisive};
use crate::program::{Manner, Moment, Watch};

const MAX_CALL_DEPTH: usize = 64;
/// Two replays are compared in time that may grow with the square of this.
const MAX_EVENTS: usize = 20_000;
/// Shorter loops are run as they are, so that one inside an endless loop comes to its end.
const ITERATIONS_BEFORE_WIDENING: u32 = 32;

/// Ends the replay with no conclusion.
pub(super) fn abandon<T>() -> Checked<T> {
    Err(Problem::Unsupported.fault(""))
}

pub(super) fn watch(module: &Module, function: &Function, inst: Inst) -> Watch {
    use BinaryOp::*;
    match &function[inst].op {
        Op::Fence(_) | Op::VaArg { .. } => Watch::Instead,
        Op::Call(call) if !callees::is_interpreted(module, call) => Watch::Instead,
        _ if !function[inst].flags.is_empty() => Watch::Around,
        Op::Binary { op: Add | Sub | Mul | And | Or | Xor, .. }
        | Op::Cast { op: CastOp::Trunc | CastOp::ZExt | CastOp::SExt, .. }
        | Op::Phi { .. }
        | Op::Jump { .. } => Watch::Nothing,
        _ => Watch::Around,
    }
}

/// Where a call is in its function.
struct Activation<'a> {
    body: &'a Body<'a>,
    block: Block,
    iterations: SecondaryMap<Cycle, u32>,
    /// The instruction that was watched last.
    site: Site,
}

/// With the registers, all that decides what a thread does next.
#[derive(PartialEq)]
struct State {
    site: Site,
    calls: u64,
    memory: u64,
    events: usize,
    choices: u32,
}

pub(super) struct Machine<'a> {
    pub replayer: &'a Replayer<'a>,
    pub script: &'a Script,
    pub thread: Interpreter<'a, 1>,
    pub memory: Memory<'a>,
    pub events: Vec<Event<'a>>,
    /// How often each event has happened, by name.
    pub occurrences: FxHashMap<String, u64>,
    pub choices: u32,
    /// How often each `freeze` has run.
    pub freezes: FxHashMap<Site, u32>,
    pub open_choices: Vec<(Choice, u64)>,
    /// How many of the script's `fixed` were used.
    pub fixed_choices: u32,
    pub ending: Option<Ending>,
    /// The last values of the phis of long loops, if those are to be widened.
    last_values: Option<FxHashMap<(Site, Inst), Vec<Cell>>>,
    /// Whether the replay has come to stand for many at once.
    pub is_widened: bool,
    iterations: u32,
    path: Vec<(&'a Function, Block)>,
    activations: Vec<Activation<'a>>,
    /// Counts the calls and returns.
    calls: u64,
    back_edges: u64,
    /// The state at the last back edge whose number is a power of two, as in Brent's search for cycles.
    landmark: Option<(State, Vec<Cell>)>,
}

impl<'a> Machine<'a> {
    pub fn run(replayer: &'a Replayer<'a>, script: &'a Script, widens: bool) -> Trace<'a> {
        let code = replayer.program.functions[replayer.root].as_ref().expect("the root has a body");
        let mut arguments = script.arguments.clone();
        arguments.resize(code.params.last().map_or(0, |last| last.registers().end), Cell::default());
        let mut machine = Self {
            replayer,
            script,
            thread: Interpreter::new(code, 1, &arguments, Vec::new()),
            memory: Memory::new(replayer, script),
            events: Vec::new(),
            occurrences: FxHashMap::default(),
            choices: 0,
            freezes: FxHashMap::default(),
            open_choices: Vec::new(),
            fixed_choices: 0,
            ending: None,
            last_values: widens.then(FxHashMap::default),
            is_widened: false,
            iterations: 0,
            path: Vec::new(),
            activations: Vec::new(),
            calls: 0,
            back_edges: 0,
            landmark: None,
        };
        let ending = machine.drive().unwrap_or_else(|fault| match fault.problem {
            Problem::Undefined | Problem::Poison => Ending::Undefined(fault.message),
            _ => Ending::Abandoned,
        });
        let Self { path, events, memory, choices, open_choices, iterations, thread, .. } = machine;
        let steps = memory.steps + code.registers.len() as u64 / 16;
        Trace {
            path,
            events,
            ending,
            end: replayer.place(thread.site()),
            choices,
            open_choices,
            iterations,
            steps,
            memory,
        }
    }

    fn drive(&mut self) -> Checked<Ending> {
        let mut turn = Turn { limit: u64::MAX, ..Turn::default() };
        loop {
            let events = self.events.len();
            match self.thread.run(&self.replayer.program, &mut self.memory, &mut turn, 1)? {
                Stop::Notifies(moment) => self.step_in(moment)?,
                Stop::Yielded => {}
                _ => return abandon(),
            }
            if self.is_widened && self.events.len() > events {
                return abandon();
            }
            if let Some(ending) = self.ending.take() {
                return Ok(ending);
            }
        }
    }

    fn step_in(&mut self, moment: Moment) -> Checked {
        let site = self.thread.site();
        let place = self.replayer.place(site);
        match (moment, &place.data().op) {
            (Moment::Block, _) => self.enter_block(site)?,
            (Moment::Before, &Op::Return { value }) => self.leave(place, value)?,
            (Moment::Before, op) => {
                self.activations.last_mut().into_iter().for_each(|activation| activation.site = site);
                self.settle_operands(place)?;
                match op {
                    Op::Call(call) => self.keep_argument_promises(call)?,
                    _ if op.access().is_some_and(|(_, access)| !access.is_plain()) => self.access(place)?,
                    _ => {}
                }
            }
            (Moment::Instead, &Op::Fence(atomicity)) => self.fence(place, atomicity),
            (Moment::Instead, op @ Op::Call(call)) if op.intrinsic() == Some(Kind::Memset) => {
                self.memset(place, call)?
            }
            (Moment::Instead, Op::Call(call)) => self.call(place, call)?,
            (Moment::Instead, _) => return abandon(),
            (Moment::After, _) => {
                self.settle_result(place)?;
                self.keep_result_promises(place)?;
            }
        }
        Ok(())
    }

    fn enter_block(&mut self, site: Site) -> Checked {
        let (number, first) = self.replayer.program.instruction(site);
        let body = &self.replayer.bodies[&number];
        let (function, block) = (body.function, body.starts[&first]);
        self.path.push((function, block));
        self.memory.steps += function[block].insts.len() as u64;
        if self.activations.len() > MAX_CALL_DEPTH {
            return abandon();
        }
        if self.memory.steps > self.script.max_steps || self.events.len() > MAX_EVENTS {
            self.ending = Some(Ending::TooLong);
            return Ok(());
        }
        let Some(activation) = self.activations.last_mut().filter(|_| block != function.entry()) else {
            self.calls += 1;
            self.activations.push(Activation { body, block, iterations: SecondaryMap::new(), site });
            return self.keep_parameter_promises(function);
        };
        let from = std::mem::replace(&mut activation.block, block);
        for cycle in body.cycles.enclosing(block).filter(|&cycle| !body.cycles.contains(cycle, from)) {
            activation.iterations[cycle] = 0;
        }
        if let Some(cycle) = body.cycles.innermost(block).filter(|_| body.cycles.is_back_edge(from, block)) {
            activation.iterations[cycle] += 1;
            let iterations = activation.iterations[cycle];
            self.iterations = self.iterations.max(iterations);
            if iterations >= ITERATIONS_BEFORE_WIDENING && self.last_values.is_some() {
                function.phis(block).for_each(|phi| self.widen(site, phi));
            }
            self.look_for_repetition(site);
        }
        Ok(())
    }

    /// Opens the bits of a phi from the lowest that has changed on. From here the replay keeps every choice open, so if
    /// its state comes back, all the executions that it stands for stay in the loop.
    fn widen(&mut self, site: Site, phi: Inst) {
        (self.is_widened, self.memory.keeps_choices) = (true, true);
        let last = self.last_values.as_mut().and_then(|it| it.remove(&(site, phi)));
        let mut last = last.into_iter().flatten();
        self.update(phi.into(), |cell, _| match last.next() {
            Some(old) if !cell.is_poison() => {
                let undef =
                    u64::MAX.unbounded_shl((old.bits ^ cell.bits | old.undef | cell.undef).trailing_zeros());
                Cell { bits: cell.bits & !undef, undef }
            }
            _ => cell,
        });
        let cells = self.get(phi.into());
        self.last_values.get_or_insert_default().insert((site, phi), cells);
    }

    fn look_for_repetition(&mut self, site: Site) {
        let (calls, memory, events) = (self.calls, self.memory.version, self.events.len());
        let state = State { site, calls, memory, events, choices: self.choices + self.fixed_choices };
        let registers = self.thread.frame().1.iter().map(|it| it.get(0));
        self.back_edges += 1;
        if self
            .landmark
            .as_ref()
            .is_some_and(|it| it.0 == state && registers.clone().eq(it.1.iter().copied()))
        {
            self.ending = Some(Ending::Loops);
        } else if self.back_edges.is_power_of_two() {
            self.landmark = Some((state, registers.collect()));
        }
    }

    fn leave(&mut self, place: Place<'a>, value: Option<Value>) -> Checked {
        let attributes = &place.function.attributes;
        if attributes.function.has("noreturn") {
            return Err(Problem::Undefined.fault("a `noreturn` function returns"));
        }
        let mut result = value.map(|value| self.get(value)).unwrap_or_default();
        let is_kept =
            self.keep_promises(&place.function.signature.result, &[&attributes.result], &mut result)?;
        self.calls += 1;
        self.activations.pop();
        match self.activations.is_empty() {
            true => self.ending = Some(Ending::Returned(result)),
            false => self.excuse(is_kept)?,
        }
        Ok(())
    }

    fn memset(&mut self, place: Place<'a>, call: &veriptx_ir::Call) -> Checked {
        let [pointer, byte, len, is_volatile] = [0, 1, 2, 3].map(|index| self.get(call.args[index])[0]);
        let len = decisive(len, "the length")?;
        if is_volatile != Cell::default() {
            return abandon();
        }
        if len == 0 {
            return Ok(());
        }
        let space = place.function.type_of(call.args[0]).address_space().unwrap_or_default();
        let manner = Manner::plain(space, call.attributes.param(0).int("align").unwrap_or(1));
        let address = decisive(pointer, "the address")?;
        self.memory.set_bytes(Access { address, len, manner, site: self.thread.site() }, byte)
    }

    /// The calls and loop iterations that the thread is in, down to the instruction in hand.
    pub fn instance(&self) -> Vec<u32> {
        let of = |it: &Activation<'_>| {
            let iterations = it.body.cycles.enclosing(it.block).map(|cycle| it.iterations[cycle]);
            [it.block.index() as u32, it.site].into_iter().chain(iterations).collect::<Vec<_>>()
        };
        self.activations.iter().flat_map(of).collect()
    }

    pub fn function(&self) -> &'a Function {
        self.replayer.place(self.thread.site()).function
    }

    pub fn get(&mut self, value: Value) -> Vec<Cell> {
        let (code, registers) = self.thread.frame();
        let slots = code.values.get(&value).into_iter().flatten();
        slots.flat_map(|slot| &registers[slot.registers()]).map(|it| it.get(0)).collect()
    }

    /// Changes each cell of `value`, given its width.
    pub fn update(&mut self, value: Value, mut change: impl FnMut(Cell, u32) -> Cell) {
        let (code, registers) = self.thread.frame();
        for slot in code.values.get(&value).into_iter().flatten() {
            let words = &mut registers[slot.registers()];
            for (low, word) in (0..).step_by(64).zip(&mut *words) {
                let width = (slot.width - low).min(64);
                word.set(0, freedom::narrowed(change(word.get(0), width), width));
            }
            if words.iter().any(|word| word.get(0) == Cell::POISON) {
                words.iter_mut().for_each(|word| word.set(0, Cell::POISON));
            }
        }
    }

    pub fn set(&mut self, value: Value, cells: &[Cell]) {
        let mut cells = cells.iter().copied();
        self.update(value, |old, _| cells.next().unwrap_or(old));
    }

    /// The generic address in `value`, if it is one defined pointer.
    pub fn address(&mut self, value: Value) -> Option<u64> {
        let &veriptx_ir::Type::Ptr(space) = self.function().type_of(value) else { return None };
        let pointer = self.get(value).pop().filter(|cell| cell.is_defined())?;
        Some(Object::generic(space, pointer.bits))
    }
}
