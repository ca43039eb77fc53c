//! Symbolic execution of one function: the meaning of IR, as terms.
//!
//! Each block is visited once. Paths merge at joins, and a cycle is entered in an arbitrary iteration. The
//! same code runs the source and the target. They differ in their [`Role`]: the source's notes what happens,
//! and the target's proves that it matches.

mod access;
mod annotations;
mod calls;
mod constants;
mod control;
mod floats;
mod heap;
mod objects;
mod partitions;
mod promises;
mod undef;
mod unescaped;
mod values;
pub(crate) mod walk;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::analysis::{Cfg, Cycles, Escapes, ModuleEffects, SharedObjects, underlying_global};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Block, Const, ConstantKind, Function, Inst, Module, Op, OrderedSet, Symbol, Value};

pub use self::annotations::UNCOPIABLE_METADATA;
pub(crate) use self::annotations::{
    ADVISORY_METADATA, ALIAS_METADATA, Annotations, is_modelled, is_true_of_arithmetic, is_true_of_loops,
    unmodelled_part,
};
pub(crate) use self::calls::event_access;
use self::floats::Choices;
pub(crate) use self::floats::canonical_predicate;
pub use self::floats::is_ieee;
pub(crate) use self::partitions::{Partition, Partitions};
use self::undef::UndefFlow;
pub use self::undef::may_be_undef;
pub(crate) use self::undef::{Sampling, may_store_its_operands};
use self::unescaped::Unescaped;
use crate::Hints;
use crate::model::{Extent, Lane, Lanes, Memories, Memory, Origins, Place, Pointer};
use crate::term::{Term, Terms};
use crate::verdict::Outcome;

/// The module round both functions.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub module: &'a Module,
    pub effects: &'a ModuleEffects,
    pub shared: &'a SharedObjects,
    /// The [`Side::halt`] of the source, and that of the target.
    pub halts: [Option<Block>; 2],
}

/// One of the two functions, with its analyses.
pub(crate) struct Side<'a> {
    pub function: &'a Function,
    pub cfg: Cfg,
    pub cycles: Cycles,
    module: &'a Module,
    escapes: OnceCell<Escapes>,
    /// The block of each instruction that can be reached.
    pub parents: SecondaryMap<Inst, Option<Block>>,
    /// The allocas that have lifetime markers. Nothing else can end an alloca's life early.
    pub marked: FxHashSet<Inst>,
    /// A block where the execution is followed no further. Its `unreachable` is not undefined behaviour, so
    /// the target owes nothing there, and the source excuses nothing.
    pub halt: Option<Block>,
}

impl<'a> Side<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        let cfg = Cfg::new(function);
        let mut parents = function.parents();
        parents.values_mut().for_each(|parent| *parent = parent.filter(|&block| cfg.is_reachable(block)));
        let is_marker = |&inst: &Inst| {
            matches!(function[inst].op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd))
        };
        let marked = function
            .insts()
            .filter(is_marker)
            .filter_map(|inst| function[inst].op.operands()[0].as_inst())
            .collect();
        Self {
            function,
            marked,
            cycles: Cycles::new(&cfg),
            cfg,
            module,
            escapes: OnceCell::new(),
            parents,
            halt: None,
        }
    }

    pub fn escapes(&self) -> &Escapes {
        self.escapes.get_or_init(|| Escapes::new(self.module, self.function))
    }

    pub fn halting_at(self, halt: Option<Block>) -> Self {
        Self { halt, ..self }
    }

    /// Whether `inst` of this source is somewhere else in `target`. It is not if its whole block went there.
    pub fn has_moved(&self, inst: Inst, target: &Self) -> bool {
        self.parents[inst] != target.parents[inst]
            && self.parents[inst].is_none_or(|block| target.cfg.is_reachable(block))
    }

    /// The first entry of the innermost cycle round `block`, which names that cycle on both sides.
    pub fn header_of(&self, block: Block) -> Option<Block> {
        self.cycles.innermost(block).map(|cycle| self.cycles[cycle].entries[0])
    }
}

/// Why an instruction needs an unknown.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    /// The function's own free choices, in which the source can always follow the target.
    Undef,
    Sample,
    Freeze,
    Rounding,
    Latitude,
    /// What an event returns or leaves in memory. After equal histories, both sides get the same.
    Reply,
    Contents(Partition),
    Life,
    Span,
}

/// What the two executions share.
pub(crate) struct World<'a> {
    pub terms: &'a Terms,
    pub memories: Memories<'a>,
    pub surroundings: Surroundings<'a>,
    pub partitions: Partitions,
    pub choices: Choices,
    /// By the bits that each gives.
    pub frozen: RefCell<FxHashMap<Term, values::Frozen>>,
    /// The writes that are taken to have changed nothing in the earlier iterations of their loops. Each has to be proved
    /// to change nothing in the one in hand.
    pub presumed_idle: FxHashSet<Inst>,
    annotations: Annotations,
    /// Whether the target may say `noundef` of a value that the source does not say it of.
    doubts_initialisation: bool,
    /// The values that the source says so of, and whether that holds on every path.
    initialised: RefCell<FxHashMap<Term, bool>>,
    is_null_valid: bool,
    unescaped: Unescaped,
    /// Whether memory other than private allocas may come to hold `undef`.
    may_hold_undef: bool,
    tied: RefCell<FxHashMap<(Inst, Purpose, usize, u32), Term>>,
    origins: RefCell<FxHashMap<Term, Origins>>,
    globals: RefCell<OrderedSet<Option<Symbol>>>,
    /// The bytes that a term says are within their object.
    pub bounded: RefCell<FxHashMap<Term, Extent>>,
    /// When a value is `undef` in every bit, and the provenance that it then has.
    wholly_undef: RefCell<FxHashMap<Term, [Term; 2]>>,
    /// The paths that a value is joined from, and what each brings.
    joined: RefCell<FxHashMap<Term, Vec<(Term, Term)>>>,
    /// What reads have given, if they look through joins.
    resolved: RefCell<FxHashMap<(Memory, Pointer, u32), Lane>>,
    /// Whether terms are worth more work, since no hint says how the two functions are alike.
    is_unaided: bool,
    /// Each object that has been mentioned, under the terms that mention it.
    objects: RefCell<FxHashMap<Term, (Term, objects::Object)>>,
}

impl<'a> World<'a> {
    pub fn new(
        terms: &'a Terms,
        surroundings: Surroundings<'a>,
        sides: [&Side<'_>; 2],
        annotations: Annotations,
        hints: &Hints,
    ) -> Self {
        let partitions = Partitions::new(sides);
        let leaks = |side| UndefFlow::new(surroundings.module, side, &partitions, &|_| false, false).leaks;
        let may_hold_undef = sides.into_iter().any(leaks);
        let (tied, origins, globals, wholly_undef, objects) = Default::default();
        Self {
            terms,
            memories: Memories::new(terms, hints.is_unaided()),
            frozen: RefCell::default(),
            joined: RefCell::default(),
            resolved: RefCell::default(),
            is_unaided: hints.is_unaided(),
            surroundings,
            unescaped: Unescaped::new(sides, &partitions),
            partitions,
            choices: Choices::new(surroundings.module, sides, hints.nans),
            presumed_idle: FxHashSet::default(),
            bounded: RefCell::default(),
            initialised: RefCell::default(),
            is_null_valid: sides[0].function.attributes.function.has("null_pointer_is_valid"),
            doubts_initialisation: annotations::may_add_noundef(sides, hints.guesses),
            annotations,
            may_hold_undef,
            tied,
            origins,
            globals,
            wholly_undef,
            objects,
        }
    }
}

/// Where execution is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// The condition for getting here, undefined behaviour aside.
    pub reach: Term,
    /// The number of the last event or loop head on the way. The numbers grow along every path.
    pub last: Term,
}

impl Point {
    /// Whether no event or loop head lies between `now` and it.
    pub(crate) fn is_past(self, t: &Terms, now: Self) -> Term {
        let is_plain = t.extremes(self.last)[1] <= t.extremes(now.last)[0];
        if is_plain { Term::TRUE } else { t.at_most(Sign::Unsigned, self.last, now.last) }
    }
}

/// The state of one partition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    pub memory: Memory,
    /// Stands for which objects are alive. A constant means that all are, always.
    pub life: Term,
    /// Names the stretch since the last event that synchronised with other threads. Within one, no other thread
    /// writes a byte that this one touches.
    pub span: Term,
}

#[derive(Clone)]
pub(crate) struct State {
    pub at: Point,
    cells: Rc<Vec<Cell>>,
}

impl State {
    pub fn cell(&self, partition: Partition) -> Cell {
        self.cells[partition.index()]
    }

    pub fn cell_mut(&mut self, partition: Partition) -> &mut Cell {
        &mut Rc::make_mut(&mut self.cells)[partition.index()]
    }
}

/// Something that both functions must do alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    Entry,
    Inst(Inst),
    /// Where paths meet, at the start of a block.
    Join(Block),
    /// The start of the cycle with this header, and then the meeting of its back edges.
    Head(Block),
    Latch(Block),
    Return,
}

/// A point where the outside world sees values and memory.
pub(crate) struct Observation<'a> {
    pub site: Site,
    pub operands: &'a [Lanes],
    pub published: &'a [(Partition, Extent)],
    /// The provenances of the objects that are left out of that.
    pub unescaped: &'a [Term],
}

/// A plain access.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub partition: Partition,
    pub extent: Extent,
    pub before: Memory,
    /// The same as `before`, for a read.
    pub after: Memory,
    /// `None` where no other thread can write: in a private alloca, or in memory that never changes.
    pub span: Option<Term>,
}

/// Everything that is carried round a cycle.
#[derive(Clone)]
pub(crate) struct Head {
    pub state: State,
    pub phis: Vec<(Inst, Lanes)>,
    /// Which entry of the cycle is taken.
    pub entry: Term,
}

/// What makes an execution the source's or the target's. The target may put the source's terms in place of
/// its own, once it has proved that they are no more defined.
pub(crate) trait Role {
    /// Whether choices are this side's to make, and need not all be covered.
    const IS_SOURCE: bool;
    /// Whether `inst` shares its unknowns with the instruction of the same id on the other side.
    fn is_tied(&self, inst: Inst) -> bool;
    /// The same for its free choices, which the source can repeat in every iteration.
    fn may_follow(&self, inst: Inst) -> bool;
    /// Called once for each site, in order.
    fn place(&mut self, site: Site) -> Place;
    /// Paths have met at `site`.
    fn arrive(&mut self, site: Site, state: &mut State);
    /// `inst` is next.
    fn approach(&mut self, _inst: Inst, _at: &mut Point) {}

    /// Behaviour is undefined unless `condition` holds.
    fn require(&mut self, at: Point, site: Site, condition: Term) -> Outcome;
    fn parameter(&mut self, _index: u32, _lanes: &Lanes) {}
    fn operands(&mut self, at: Point, inst: Inst, operands: &mut [Lanes]);
    fn result(&mut self, at: Point, inst: Inst, result: &mut Lanes);
    /// Gives the memory to read from.
    fn read(&mut self, at: Point, inst: Inst, access: Access) -> Outcome<Memory>;
    /// Gives the memory to go on with.
    fn write(&mut self, at: Point, inst: Inst, access: Access) -> Outcome<Memory>;
    /// Gives the memory that a call which only computes a value sees, as the `index`th part of what it may read.
    fn read_by_call(&mut self, at: Point, inst: Inst, index: usize, extent: Extent, memory: Memory)
    -> Memory;
    fn observe(&mut self, state: &mut State, observation: Observation<'_>) -> Outcome;
    /// `any` is an arbitrary iteration's start, made of new unknowns.
    fn enter_cycle(&mut self, header: Block, first: &Head, any: &mut Head) -> Outcome;
    fn repeat_cycle(&mut self, header: Block, next: &Head) -> Outcome;
}

struct Machine<'a, R> {
    /// The state at each `ret` so far, and what it returns.
    returns: Vec<(State, Lanes)>,
    world: &'a World<'a>,
    terms: &'a Terms,
    side: &'a Side<'a>,
    function: &'a Function,
    role: &'a mut R,
    undef: UndefFlow,
    state: State,
    site: Site,
    place: Place,
    /// How many unknowns the instruction in hand has taken, for each purpose.
    taken: SmallVec<[(Purpose, usize); 2]>,
    params: Vec<Lanes>,
    values: SecondaryMap<Inst, Lanes>,
    constants: FxHashMap<Const, Lanes>,
    /// The generic address and the size of each object whose provenance is known.
    objects: FxHashMap<Term, objects::Object>,
    /// The objects that some event so far left out when it published everything else.
    withheld: OrderedSet<Term>,
}

/// Runs `side` from entry to every return.
pub(crate) fn execute<'a>(world: &'a World<'a>, side: &'a Side<'a>, role: &'a mut impl Role) -> Outcome {
    let (terms, function) = (world.terms, side.function);
    let at = Point { reach: Term::TRUE, last: terms.int(32, 0) };
    let (taken, params, values, constants, objects, withheld) = Default::default();
    let mut machine = Machine {
        returns: Vec::new(),
        world,
        terms,
        side,
        function,
        undef: UndefFlow::new(
            world.surroundings.module,
            side,
            &world.partitions,
            &|_| false,
            world.may_hold_undef,
        ),
        state: State { at, cells: Rc::new(world.initial_cells(side)) },
        site: Site::Entry,
        place: role.place(Site::Entry),
        role,
        taken,
        params,
        values,
        constants,
        objects,
        withheld,
    };
    machine.receive_params()?;
    machine.walk()
}

impl<R: Role> Machine<'_, R> {
    fn begin(&mut self, site: Site) {
        self.site = site;
        self.place = self.role.place(site);
        self.taken.clear();
    }

    fn require(&mut self, condition: Term) -> Outcome {
        if condition == Term::TRUE { Ok(()) } else { self.role.require(self.state.at, self.site, condition) }
    }

    /// The next unknown of the instruction in hand. Its partner on the other side gets the same.
    fn unknown(&mut self, purpose: Purpose, width: u32) -> Term {
        let Site::Inst(inst) = self.site else { return self.terms.unknown(width) };
        let is_choice = matches!(purpose, Purpose::Freeze | Purpose::Rounding);
        if !(self.role.is_tied(inst) || (is_choice && self.role.may_follow(inst))) {
            return self.terms.unknown(width);
        }
        self.unknown_of(inst, purpose, width)
    }

    /// The same, shared with `inst` on the other side.
    fn unknown_of(&mut self, inst: Inst, purpose: Purpose, width: u32) -> Term {
        let slot = self.taken.iter().position(|taken| taken.0 == purpose).unwrap_or_else(|| {
            self.taken.push((purpose, 0));
            self.taken.len() - 1
        });
        self.taken[slot].1 += 1;
        let key = (inst, purpose, self.taken[slot].1, width);
        *self.world.tied.borrow_mut().entry(key).or_insert_with(|| self.terms.unknown(width))
    }

    fn operand(&mut self, value: Value) -> Lanes {
        match value {
            Value::Param(index) => self.params[index as usize].clone(),
            Value::Inst(inst) => self.values[inst].clone(),
            Value::Const(id) => self.constants.get(&id).cloned().unwrap_or_else(|| {
                let lanes = self.constant(&self.function[id]);
                // Each use of `undef` is a choice of its own, and a bare address reaches whatever is there by then.
                let mut is_fixed = lanes.iter().all(|lane| lane.undef == 0);
                self.function[id].walk(&mut |it| {
                    is_fixed &= !matches!(it.kind, ConstantKind::Expr(_))
                        || !it.ty.holds_pointer()
                        || underlying_global(it).is_some();
                });
                if is_fixed {
                    self.constants.insert(id, lanes.clone());
                }
                lanes
            }),
        }
    }

    /// Starts on `inst`, and gives its operands.
    fn fetch(&mut self, inst: Inst) -> SmallVec<[Lanes; 3]> {
        self.begin(Site::Inst(inst));
        self.role.approach(inst, &mut self.state.at);
        let values = self.function[inst].op.operands();
        let mut operands: SmallVec<[Lanes; 3]> =
            values.into_iter().map(|&value| self.operand(value)).collect();
        self.role.operands(self.state.at, inst, &mut operands);
        operands
    }

    /// Runs an instruction that is neither a phi nor a terminator.
    fn step(&mut self, inst: Inst) -> Outcome {
        let mut operands = self.fetch(inst);
        let (function, Surroundings { module, effects, .. }) = (self.function, self.world.surroundings);
        let (data, effects) = (&function[inst], effects.of(module, function, inst));
        self.keep_operand_promises(data, &mut operands)?;
        let result = match &data.op {
            _ if effects.is_event => self.observed(inst, effects, &operands)?,
            Op::Call(call) => match call.callee.intrinsic() {
                Some(intrinsic) => self.intrinsic(inst, call, intrinsic.kind, &operands)?,
                None => self.value_call(inst, call, effects, &operands)?,
            },
            Op::Alloca { element, align, .. } => self.alloca(inst, element, *align, operands[0][0])?,
            Op::Load { pointer, access } => self.load(inst, *pointer, operands[0][0], access.align)?,
            Op::Store { value, pointer, access } => {
                self.store(
                    inst,
                    *pointer,
                    operands[1][0],
                    access.align,
                    function.type_of(*value),
                    &operands[0],
                )?;
                Lanes::new()
            }
            op => {
                let types: SmallVec<[_; 3]> =
                    op.operands().into_iter().map(|&value| function.type_of(value)).collect();
                self.require(self.defined_operation(op, &operands))?;
                self.operation(op, data.flags, &data.ty, &types, &operands)
            }
        };
        self.define(inst, &operands, result)
    }

    fn define(&mut self, inst: Inst, operands: &[Lanes], mut result: Lanes) -> Outcome {
        let data = &self.function[inst];
        self.poison_broken_promises(data, &mut result);
        self.loosen(inst, operands, &mut result);
        self.sample_lanes(&mut result);
        self.role.result(self.state.at, inst, &mut result);
        self.keep_result_promises(data, &mut result)?;
        self.keep_annotations(inst, operands, &result)?;
        self.values[inst] = result;
        Ok(())
    }
}
