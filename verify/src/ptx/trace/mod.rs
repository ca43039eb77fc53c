//! Runs one function symbolically on flat addresses, and lists what it does.
//!
//! There is no memory here: each read gives new unknowns. Each block is visited once, and each loop in an arbitrary
//! iteration. The same code runs both functions. The source makes its free choices as a back end is likely to, and the
//! target's are unknowns.

mod accesses;
mod calls;
mod control;
mod division;
mod expansions;
mod floats;
mod values;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{AddrSpace, Atomicity, Const, Function, Inst, Module, Op, OrderedMap, Symbol, Type, Value};

pub(super) use self::expansions::Signs;
pub(super) use self::floats::ptx_operation;
use super::alignment::Alignments;
use super::data::{Data, Lane, Lanes};
use super::frame::Frame;
use super::headers::Passing;
use super::origins::{Origin, Origins};
use super::symbols::Symbols;
use crate::Failure;
use crate::execute::{Outcome, Point};
use crate::term::{Term, Terms};

/// Where an access goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// A generic address.
    pub address: Lane,
    /// What is known of it in the source, and what the instruction needs of it in the target.
    pub origin: Origin,
    pub align: u64,
    /// The whole warp has one address: likewise known, or needed.
    pub is_uniform: bool,
}

/// A read or a write that is not atomic.
#[derive(Clone)]
pub(super) struct Access {
    pub place: Place,
    pub data: Data,
    pub writes: bool,
    pub is_volatile: bool,
    /// For a read, whether the write that follows it cannot change it.
    pub outlasts_write: bool,
}

/// Anything else that both functions must do alike: a call, an atomic access, a barrier.
#[derive(Default)]
pub(super) struct Event {
    pub name: String,
    pub place: Option<Place>,
    pub atomicity: Option<Atomicity>,
    pub operands: Vec<Data>,
    /// Of a call. Empty if the target names its callee, whose header then says it.
    pub passing: Passing,
    pub reply: Data,
}

pub(super) enum Action {
    Access(Access),
    Event(Event),
    /// The paths go on from `taken`, which in the target is an unknown that stands for `condition`.
    Branch {
        condition: Lane,
        taken: Term,
    },
    /// The target is undefined unless this holds.
    Require(Term),
    /// The start of the loop with this index, and the meeting of its back edges.
    Enter(usize),
    Repeat(usize),
    Return(Data),
}

pub(super) struct Step {
    pub index: usize,
    pub at: Point,
    pub action: Action,
    /// For a step that has a place in the order of things, the `last` of what follows.
    pub number: Option<Term>,
    /// The innermost loop round it.
    pub within: Option<usize>,
    pub line: u32,
}

/// One lane that is carried round a loop.
pub(super) struct Carried {
    pub now: Term,
    pub first: Lane,
    pub next: Lane,
    /// The space that a generic pointer is known to point into.
    pub space: Option<AddrSpace>,
}

/// What an unknown stands for.
pub(super) enum Definition {
    /// The value of the one arm whose condition holds.
    Join(Vec<(Term, Term)>),
    Any(Vec<Term>),
    /// The rest only guide guesses. This is the likeliest value.
    Like(Term),
    /// Bits of what is read at an address, from this one on.
    Read(Term, u64),
    /// What is read this many bytes after an address.
    Element(Term, u64),
    Carried {
        first: Term,
        next: Term,
    },
}

#[derive(Default)]
pub(super) struct Trace {
    pub steps: Vec<Step>,
    pub loops: Vec<Vec<Carried>>,
    pub definitions: FxHashMap<Term, Definition>,
    /// The last test on the way to each edge of the target.
    pub tests: FxHashMap<Term, Term>,
    /// The rest is of the source alone. These are the edges of its switches, under the tests that may lead to them.
    pub cases: FxHashMap<Term, Vec<Term>>,
    /// What each instruction gave.
    pub values: Vec<Term>,
    /// It is undefined unless each of these holds, where it gets to that point.
    pub facts: Vec<(Point, Term)>,
    /// The unknowns for results that are left open, under each term that they may be.
    pub choices: OrderedMap<Term, SmallVec<[Term; 1]>>,
    /// What it computes in place of each `neg` and `abs` of PTX that may stand for that.
    pub signs: FxHashMap<Term, Term>,
    /// What each parameter is passed as, unless it is `byval`.
    pub params: Vec<Data>,
}

/// What the two runs share.
#[derive(Clone, Copy)]
pub(super) struct World<'a> {
    pub terms: &'a Terms,
    pub modules: [&'a Module; 2],
    pub functions: [&'a Function; 2],
    pub symbols: &'a Symbols,
    pub frame: &'a Frame,
    /// Of the source.
    pub alignments: &'a Alignments,
    pub target_has: Signs,
}

struct Tracer<'a> {
    world: World<'a>,
    t: &'a Terms,
    module: &'a Module,
    function: &'a Function,
    /// `None` for the target.
    origins: Option<&'a Origins>,
    trace: Trace,
    at: Point,
    line: u32,
    open_loops: Vec<usize>,
    params: Vec<Lanes>,
    values: SecondaryMap<Inst, Lanes>,
    constants: FxHashMap<Const, Lanes>,
    /// What the target's arrays in `.param` hold. Only the parameters outlast a block.
    arrays: FxHashMap<Value, Data>,
    floats: floats::Memo,
    names: FxHashMap<Symbol, Term>,
}

fn unmodelled<T>(what: impl std::fmt::Display) -> Outcome<T> {
    Err(Failure::unknown(format!("there is no model of {what}")))
}

impl World<'_> {
    pub fn trace_source(self, origins: &Origins) -> Outcome<Trace> {
        let mut tracer = Tracer::new(self, Some(origins));
        tracer.receive_in_source()?;
        tracer.walk().map(|()| tracer.trace)
    }

    pub fn trace_target(self, source: &Trace) -> Outcome<Trace> {
        let mut tracer = Tracer::new(self, None);
        tracer.receive_in_target(&source.params)?;
        tracer.walk().map(|()| tracer.trace)
    }

    /// A device function's parameters are on its stack.
    fn space(self, space: AddrSpace) -> AddrSpace {
        if space == AddrSpace::PARAM && !self.functions[0].is_kernel() { AddrSpace::LOCAL } else { space }
    }

    /// Where `space` starts among generic addresses.
    pub fn window(self, space: AddrSpace) -> Term {
        self.terms.window(self.space(space))
    }
}

impl<'a> Tracer<'a> {
    fn new(world: World<'a>, origins: Option<&'a Origins>) -> Self {
        let (t, side) = (world.terms, usize::from(origins.is_none()));
        let (module, function) = (world.modules[side], world.functions[side]);
        let (trace, open_loops, params, values, constants, arrays, floats, names) = Default::default();
        let (at, line) = (Point { reach: Term::TRUE, last: t.int(32, 0) }, function.line);
        Self {
            world,
            t,
            module,
            function,
            origins,
            trace,
            at,
            line,
            open_loops,
            params,
            values,
            constants,
            arrays,
            floats,
            names,
        }
    }

    fn is_source(&self) -> bool {
        self.origins.is_some()
    }

    fn width_of(&self, ty: &Type) -> u32 {
        self.module.layout.scalar_width(ty)
    }

    fn act(&mut self, action: Action) {
        let is_ordered = match &action {
            Action::Access(access) => access.writes || access.is_volatile,
            Action::Event(_) | Action::Enter(_) => true,
            _ => false,
        };
        // The source's numbers grow along every path. The target's stand for whichever of those they are matched with.
        let number = is_ordered.then(|| match self.is_source() {
            true => self.t.int(32, self.trace.steps.len() as u64 + 1),
            false => self.t.unknown(32),
        });
        let (at, within, line) = (self.at, self.open_loops.last().copied(), self.line);
        self.trace.steps.push(Step { index: self.trace.steps.len(), at, action, number, within, line });
        self.at.last = number.unwrap_or(at.last);
    }

    /// Behaviour is undefined unless `condition` holds.
    fn require(&mut self, condition: Term) {
        match condition {
            Term::TRUE => {}
            _ if self.is_source() => self.trace.facts.push((self.at, condition)),
            _ => self.act(Action::Require(condition)),
        }
    }

    fn define(&mut self, width: u32, definition: Definition) -> Term {
        let unknown = self.t.unknown(width);
        self.trace.definitions.insert(unknown, definition);
        unknown
    }

    fn operand(&mut self, value: Value) -> Outcome<Lanes> {
        Ok(match value {
            Value::Param(index) => self.params[index as usize].clone(),
            Value::Inst(inst) => self.values[inst].clone(),
            Value::Const(id) if self.constants.contains_key(&id) => self.constants[&id].clone(),
            Value::Const(id) => {
                let lanes = self.constant(&self.function[id])?;
                if !self.function[id].has_undef() {
                    self.constants.insert(id, lanes.clone());
                }
                lanes
            }
        })
    }

    fn scalar(&mut self, value: Value) -> Outcome<Lane> {
        match self.operand(value)?[..] {
            [lane] => Ok(lane),
            _ => unmodelled("a vector in place of a scalar"),
        }
    }

    fn operands(&mut self, values: impl IntoIterator<Item = &'a Value>) -> Outcome<SmallVec<[Lanes; 3]>> {
        values.into_iter().map(|&value| self.operand(value)).collect()
    }

    /// Runs an instruction that is neither a phi nor a terminator.
    fn step(&mut self, inst: Inst) -> Outcome {
        let (function, data) = (self.function, &self.function[inst]);
        self.line = data.line;
        let lanes = match &data.op {
            Op::Alloca { element, count, align } => smallvec![self.alloca(inst, element, *count, *align)?],
            Op::Call(call) => self.call(inst, call)?,
            Op::Fence(atomicity) => {
                self.event(
                    Event { name: "fence".into(), atomicity: Some(*atomicity), ..Event::default() },
                    |_| Data::default(),
                );
                Lanes::new()
            }
            Op::VaArg { .. } => return unmodelled("va_arg"),
            op if op.access().is_some() => self.access(inst)?,
            op => {
                let types: SmallVec<[_; 3]> =
                    op.operands().into_iter().map(|&it| function.type_of(it)).collect();
                let operands = self.operands(op.operands())?;
                self.operation(op, data.flags, &data.ty, &types, &operands)?
            }
        };
        self.give(inst, lanes);
        Ok(())
    }

    fn give(&mut self, inst: Inst, mut lanes: Lanes) {
        if self.is_source() {
            self.poison_out_of_range(inst, &mut lanes);
            self.trace.values.extend(lanes.iter().map(|lane| lane.bits));
        } else {
            // The PTX reader makes no poison.
            lanes.iter_mut().for_each(|lane| *lane = Lane::of(lane.bits));
        }
        self.values[inst] = lanes;
    }
}
