//! Runs one function symbolically on flat addresses, and lists what it does.
//!
//! There is no memory here: each read gives new unknowns. Each block is visited once, and each loop in an arbitrary
//! iteration. The same code runs both functions. The source makes its free choices as the certificate says, or else as
//! a back end is likely to. The target's are unknowns.

mod accesses;
mod calls;
mod casts;
mod choices;
mod control;
mod division;
mod expansions;
mod floats;
mod forwarding;
mod induction;
mod switches;
mod values;
mod zeros;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{
    AddrSpace, Atomicity, Block, CastOp, Const, Function, Inst, Module, Op, OrderedMap, Symbol, Type, Value,
};

use self::casts::{Casts, Evidence};
pub(super) use self::expansions::Signs;
pub(super) use self::floats::ptx_operation;
use self::induction::OpenLoop;
use self::switches::Switches;
use self::zeros::Zeros;
use super::alignment::Alignments;
use super::data::{Data, Lane, Lanes};
use super::frame::Frame;
use super::origins::{Origin, Origins};
use crate::Failure;
use crate::certificate::lowering::Certificate;
use crate::rules::interface::ptx::headers::Passing;
use crate::rules::interface::ptx::symbols::Symbols;
use crate::symbolic::Point;
use crate::term::{Literal, Term, Terms};
use crate::verdict::Outcome;

/// Where an access goes.
#[derive(Clone, Copy)]
pub struct Place {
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
pub struct Access {
    pub place: Place,
    pub data: Data,
    pub writes: bool,
    pub is_volatile: bool,
    /// For a read, whether the write that follows it cannot change it.
    pub outlasts_write: bool,
    /// A bit for each byte that a load of the target says it has no use for.
    pub unused: u32,
}

impl Access {
    pub(super) fn plain_read(place: Place, data: Data) -> Self {
        Self { place, data, writes: false, is_volatile: false, outlasts_write: false, unused: 0 }
    }

    pub fn size(&self) -> u64 {
        self.data.width / 8
    }

    pub(super) fn is_unused(&self, byte: u64) -> bool {
        byte < 32 && self.unused >> byte & 1 == 1
    }

    /// Where `address` plainly lies in it.
    pub fn offset_of(&self, t: &Terms, address: Term) -> Option<u64> {
        let start = self.place.address.bits;
        let distance = t.distance(start, address).or_else(|| t.difference(address, start, Term::FALSE));
        distance?.to_u64().filter(|&it| it < self.size())
    }
}

/// Anything else that both functions must do alike: a call, an atomic access, a barrier.
#[derive(Default)]
pub struct Event {
    pub name: String,
    pub place: Option<Place>,
    pub atomicity: Option<Atomicity>,
    pub operands: Vec<Data>,
    /// Of a call. Empty if the target names its callee, whose header then says it.
    pub passing: Passing,
    pub reply: Data,
}

pub enum Action {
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

pub struct Traced {
    pub index: usize,
    pub at: Point,
    pub action: Action,
    /// For a step that has a place in the order of things, the `last` of what follows.
    pub number: Option<Term>,
    /// The innermost loop round it.
    pub within: Option<usize>,
    pub inst: Option<Inst>,
    pub line: u32,
}

impl Traced {
    /// Whether the thread may never get past it.
    pub fn may_not_return(&self) -> bool {
        match &self.action {
            Action::Access(access) => access.is_volatile,
            action => matches!(action, Action::Event(_) | Action::Enter(_)),
        }
    }

    pub fn access(&self) -> Option<&Access> {
        if let Action::Access(access) = &self.action { Some(access) } else { None }
    }

    pub fn plain_read(&self) -> Option<&Access> {
        self.access().filter(|_| self.number.is_none())
    }

    pub fn plain_write(&self) -> Option<&Access> {
        self.access().filter(|it| it.writes && !it.is_volatile)
    }
}

/// The source is undefined unless `formula` holds, if `reach` does and it gets past this many steps.
#[derive(Clone, Copy)]
pub(super) struct Lemma {
    pub reach: Term,
    pub steps: usize,
    pub formula: Term,
}

impl Lemma {
    /// Whether it is met on the way to a point, given the `consequences` of the path condition there.
    pub fn is_on(&self, path: &[Literal]) -> bool {
        self.reach == Term::TRUE || path.binary_search(&(self.reach, true)).is_ok()
    }
}

/// The source has gone on with `new` in place of `old`, which is right if they differ only where `old` is poison.
pub(super) struct Restatement {
    pub old: Lane,
    pub new: Term,
    pub line: u32,
}

/// One lane that is carried round a loop.
pub struct Carried {
    pub now: Term,
    /// Whether `now` is poison, as far as that is kept track of.
    pub poison: Term,
    /// What it gains in each iteration, if that is always the same and there is no certificate.
    pub step: Option<Term>,
    pub first: Lane,
    pub next: Lane,
    /// The space that a generic pointer is known to point into.
    pub space: Option<AddrSpace>,
}

/// What an unknown stands for.
pub enum Definition {
    /// The value of the one arm whose condition holds.
    Join(Vec<(Term, Term)>),
    Any(Vec<Term>),
    /// A `cvta` between `space` and the generic addresses, which gives `linear` if `address` is in the window.
    Cast {
        address: Term,
        linear: Term,
        space: AddrSpace,
        to_generic: bool,
        /// The condition for coming to it.
        reach: Term,
    },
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
pub struct Trace {
    pub steps: Vec<Traced>,
    pub loops: Vec<Vec<Carried>>,
    /// How many entries each loop has, if that is more than one.
    pub entries: FxHashMap<usize, usize>,
    pub definitions: FxHashMap<Term, Definition>,
    pub arguments: Vec<Lanes>,
    pub results: SecondaryMap<Inst, Lanes>,
    /// The condition of the edge from each block of the IR that ends in a switch to each of its targets, or to nowhere.
    pub cases: FxHashMap<(Block, Option<Block>), Term>,
    /// For guesses. In the target, the last test on the way to each edge. In the source, the edges of switches that
    /// each test may lead to.
    pub tests: FxHashMap<Term, Vec<Term>>,
    /// With no certificate: each `undef` that a phi of the source takes, or each join of the target, and the loop round it.
    pub(super) open: FxHashMap<Term, Option<usize>>,
    /// For a join of the target, the path and the `last` of each way into it.
    pub(super) ways: FxHashMap<Term, Rc<[(Term, Term)]>>,
    /// The rest is of the source alone. This is the condition for reaching each switch, and what it tests.
    pub switches: FxHashMap<Block, [Term; 2]>,
    /// What each instruction gave.
    pub values: Vec<Term>,
    /// How many terms there were after its run.
    pub term_count: usize,
    pub(super) casts: Casts,
    pub(super) zeros: Zeros,
    pub(super) restatements: Vec<Restatement>,
    /// It is undefined unless each of these holds, where it gets to that point.
    pub facts: Vec<(Point, Term)>,
    /// With no certificate: the same and more, in the order of the steps.
    pub(super) lemmas: Vec<Lemma>,
    /// With no certificate: how many iterations of each loop have come before the one in hand.
    pub counts: FxHashMap<usize, Term>,
    /// Where it has `unreachable`.
    pub dead_ends: FxHashSet<Point>,
    /// The unknowns for results that are left open, under each term that they may be.
    pub choices: OrderedMap<Term, SmallVec<[Term; 1]>>,
    /// Its terms, under others that are equal: `neg` and `abs` of a constant, and other ways to divide or to find a maximum.
    pub synonyms: FxHashMap<Term, Term>,
    /// What each parameter is passed as, unless it is `byval`.
    pub params: Vec<Data>,
}

impl Trace {
    /// Empty for a constant, and for what has not been run.
    pub fn lanes(&self, value: Value) -> &[Lane] {
        match value {
            Value::Param(index) => self.arguments.get(index as usize).map_or(&[], |it| it),
            Value::Inst(inst) => &self.results[inst],
            Value::Const(_) => &[],
        }
    }
}

/// What the two runs share.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub terms: &'a Terms,
    pub modules: [&'a Module; 2],
    pub functions: [&'a Function; 2],
    /// The source before its assembly was expanded.
    pub original: &'a Function,
    /// Empty if there is none.
    pub certificate: &'a Certificate,
    pub(super) symbols: &'a Symbols,
    pub(super) frame: &'a Frame,
    /// Of the source.
    pub(super) alignments: &'a Alignments,
    pub(super) target_has: Signs,
    pub(super) reverses_entries: bool,
}

struct Tracer<'a> {
    /// The point of each `ret` so far, and what it returns.
    returns: Vec<(Point, Data)>,
    world: World<'a>,
    t: &'a Terms,
    module: &'a Module,
    function: &'a Function,
    /// `None` for the target.
    origins: Option<&'a Origins>,
    trace: Trace,
    at: Point,
    inst: Option<Inst>,
    line: u32,
    switches: Switches,
    open_loops: Vec<OpenLoop>,
    /// The poison of an earlier step may have been wiped out since, with no step to show for it.
    poison_since: usize,
    /// Those into the latest join.
    ways: Rc<[(Term, Term)]>,
    params: Vec<Lanes>,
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
    pub(super) fn trace_source(self, origins: &Origins) -> Outcome<Trace> {
        let mut tracer = Tracer::new(self, Some(origins));
        tracer.receive_in_source()?;
        tracer.run()
    }

    pub(super) fn trace_target(self, source: &Trace) -> Outcome<Trace> {
        let mut tracer = Tracer::new(self, None);
        tracer.receive_in_target(&source.params)?;
        tracer.run()
    }

    /// Whether the back end has said what it did. If not, more is kept track of.
    pub fn is_described(self) -> bool {
        !self.certificate.labels.is_empty()
    }

    /// A device function's parameters are on its stack.
    pub fn space(self, space: AddrSpace) -> AddrSpace {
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
        let (trace, open_loops, params, switches, constants, arrays, floats, names) = Default::default();
        let (at, line) = (Point { reach: Term::TRUE, last: t.int(32, 0) }, function.line);
        Self {
            world,
            t,
            module,
            function,
            origins,
            trace,
            at,
            inst: None,
            poison_since: 0,
            ways: Rc::default(),
            line,
            switches,
            open_loops,
            returns: Vec::new(),
            params,
            constants,
            arrays,
            floats,
            names,
        }
    }

    /// Runs the body, once the parameters have been received.
    fn run(mut self) -> Outcome<Trace> {
        for (param, lanes) in self.function.params().zip(std::mem::take(&mut self.params)) {
            self.note_pointer(param, &lanes);
            self.trace.arguments.push(lanes);
        }
        for (array, &address) in &self.world.frame.target {
            self.note_within(
                address,
                if array.as_inst().is_some() { AddrSpace::LOCAL } else { AddrSpace::PARAM },
            );
        }
        // Null is in no other window. llc casts it, to compare it with an argument that it has cast.
        if !self.world.is_described() {
            self.note_within(self.t.int(64, 0), AddrSpace::GLOBAL);
        }
        for Access { place, data, .. } in &self.world.frame.constants {
            self.note_read(place.address.bits, data);
        }
        self.switches = self.find_switches();
        self.walk()?;
        if !self.world.is_described() {
            self.trace.values.iter().for_each(|it| _ = self.trace.synonyms.remove(it));
        }
        self.trace.lemmas.sort_by_key(|it| it.steps);
        Ok(Trace { term_count: self.t.count(), ..self.trace })
    }

    fn is_source(&self) -> bool {
        self.origins.is_some()
    }

    fn width_of(&self, ty: &Type) -> u32 {
        self.module.layout.scalar_width(ty)
    }

    fn act(&mut self, action: Action) {
        // These use the addresses of only some lanes.
        let is_partial =
            matches!(&action, Action::Event(it) if it.name.contains("matrix") && !it.name.contains(".x4"));
        if let Action::Access(Access { place, .. }) | Action::Event(Event { place: Some(place), .. }) =
            &action
            && !is_partial
        {
            self.note_within_if(self.at.reach, place.address.bits, place.origin.space, Evidence::Access);
        }
        // To assembly poison is only bits, in a guard or in what it stores.
        let is_own = self.inst.is_some_and(|it| self.world.original.owns(it.into()));
        match &action {
            Action::Access(Access { place, .. }) => self.note_lemma(self.t.not(place.address.poison)),
            Action::Branch { condition, .. } if is_own => self.note_lemma(self.t.not(condition.poison)),
            _ => {}
        }
        if !is_own && matches!(&action, Action::Access(it) if it.writes) {
            self.poison_since = self.trace.steps.len() + 1;
        }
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
        let (at, within, inst, line) =
            (self.at, self.open_loops.last().map(|it| it.index), self.inst, self.line);
        self.trace.steps.push(Traced {
            index: self.trace.steps.len(),
            at,
            action,
            number,
            within,
            inst,
            line,
        });
        self.at.last = number.unwrap_or(at.last);
    }

    /// Behaviour is undefined unless `condition` holds.
    fn require(&mut self, condition: Term) {
        self.note_lemma(condition);
        match condition {
            Term::TRUE => {}
            _ if self.is_source() => self.trace.facts.push((self.at, condition)),
            _ => self.act(Action::Require(condition)),
        }
    }

    fn note_lemma(&mut self, formula: Term) {
        if self.is_source() && !self.world.is_described() && formula != Term::TRUE {
            self.trace.lemmas.push(Lemma { reach: self.at.reach, steps: self.trace.steps.len(), formula });
        }
    }

    fn define(&mut self, width: u32, definition: Definition) -> Term {
        let unknown = self.t.unknown(width);
        self.trace.definitions.insert(unknown, definition);
        unknown
    }

    fn operand(&mut self, value: Value) -> Outcome<Lanes> {
        Ok(match value {
            Value::Param(index) => self
                .trace
                .arguments
                .get(index as usize)
                .unwrap_or_else(|| &self.params[index as usize])
                .clone(),
            Value::Inst(inst) => self.trace.results[inst].clone(),
            Value::Const(id) if self.constants.contains_key(&id) => self.constants[&id].clone(),
            Value::Const(id) => {
                let lanes = self.constant(&self.function[id])?;
                self.note_pointer(value, &lanes);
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
        (self.inst, self.line) = (Some(inst), data.line);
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
            &Op::Cast { op: CastOp::AddrSpaceCast, value } => {
                let lanes = self.operand(value)?;
                self.cast_lanes(Some(value), &lanes, [function.type_of(value), &data.ty])
            }
            op if op.access().is_some() => self.access(inst)?,
            op => {
                let types: SmallVec<[_; 3]> =
                    op.operands().into_iter().map(|&it| function.type_of(it)).collect();
                let mut operands = self.operands(op.operands())?;
                self.restate_operands(inst, &mut operands);
                if matches!(op, Op::Select { .. }) {
                    operands[1..].iter_mut().for_each(|arm| self.settle_undefined(inst, arm));
                }
                // A vector in a register keeps its other lanes if one is poison.
                if matches!(op, Op::Cast { op: CastOp::Bitcast, .. })
                    && !self.world.original.owns(inst.into())
                {
                    let poison = self.t.all(operands[0].iter().map(|lane| lane.poison));
                    operands[0].iter_mut().for_each(|lane| lane.poison = poison);
                }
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
            self.note_pointer(inst.into(), &lanes);
            self.pass_promise_on(inst);
        } else {
            // The PTX reader makes no poison.
            lanes.iter_mut().for_each(|lane| *lane = Lane::of(lane.bits));
        }
        self.trace.results[inst] = lanes;
    }
}
