//! Control flow: joins, cycles and returns.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Allocator, Cycle, Cycles, Region, underlying_object};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{BinaryOp, Block, Function, Inst, InstData, Op, OrderedMap, OrderedSet, Type, Value};

use super::walk::{self, Arrival, Onward, Walker};
use super::{Cell, Head, Machine, Observation, Outcome, Partition, Point, Role, Site, State, Surroundings};
use crate::model::{Data, Extent, Lane, Lanes};
use crate::term::{Term, Terms};

/// A cycle that writes more objects and fixed places than this is taken to write all.
const MAX_WRITTEN_EXTENTS: usize = 32;

type Edge = walk::Edge<State>;

impl State {
    fn given(&self, t: &Terms, condition: Term) -> Self {
        Self { at: Point { reach: t.and(self.at.reach, condition), ..self.at }, cells: self.cells.clone() }
    }
}

impl<R: Role> Walker for Machine<'_, R> {
    type State = State;

    fn enter(&mut self, _: &Cycles, cycle: Cycle, edges: Vec<Edge>) -> Onward<State> {
        self.start_iteration(cycle, &edges)
    }

    fn visit(&mut self, block: Block, arrival: Arrival<State>) -> Onward<State> {
        let function = self.function;
        self.begin(Site::Join(block));
        match arrival {
            Arrival::Start => {}
            Arrival::Iteration(state) => self.state = state,
            Arrival::Edges(edges) => {
                self.state = self.join(&edges.iter().map(|edge| &edge.state).collect::<Vec<_>>());
                for phi in function.phis(block) {
                    self.begin(Site::Inst(phi));
                    let value = self.phi(block, phi, &edges);
                    self.define(phi, &[], value)?;
                }
            }
        }
        let Some((&terminator, body)) = function[block].insts.split_last() else { return Ok(Vec::new()) };
        body[function.phis(block).count()..].iter().try_for_each(|&inst| self.step(inst))?;
        self.leave(block, terminator)
    }

    fn repeat(&mut self, cycles: &Cycles, cycle: Cycle, edges: Vec<Edge>) -> Outcome {
        let header = cycles[cycle].entries[0];
        let next = self.head(Site::Latch(header), cycle, &edges);
        self.role.repeat_cycle(header, &next)
    }
}

impl<R: Role> Machine<'_, R> {
    pub(super) fn walk(&mut self) -> Outcome {
        walk::walk(self, &self.side.cycles)?;
        let returns = std::mem::take(&mut self.returns);
        if returns.is_empty() {
            return Ok(());
        }
        self.begin(Site::Return);
        self.state = self.join(&returns.iter().map(|(state, _)| state).collect::<Vec<_>>());
        let values: Vec<_> = returns.into_iter().map(|(state, value)| (state.at.reach, value)).collect();
        let (operands, published, unescaped) =
            (&[self.choose(&values)], &self.returned_memory(), &self.unescaped());
        self.role.observe(&mut self.state, Observation { site: Site::Return, operands, published, unescaped })
    }

    /// The state of whichever of `states` is reached. At most one is.
    fn join(&mut self, states: &[&State]) -> State {
        let mut state = self.merge(states);
        self.role.arrive(self.site, &mut state);
        state
    }

    fn merge(&self, states: &[&State]) -> State {
        let t = self.terms;
        let arms = || states.iter().map(|state| (state.at.reach, state));
        // Branches nest, so neighbours are the most likely to be two sides of one.
        let reach = t.any(states.iter().rev().map(|state| state.at.reach));
        let at = Point { reach, last: t.cases(arms().map(|(reach, state)| (reach, state.at.last))) };
        if states.iter().all(|state| Rc::ptr_eq(&state.cells, &states[0].cells)) {
            return State { at, cells: states[0].cells.clone() };
        }
        let cell = |partition: Partition| match states[0].cell(partition) {
            first if states.iter().all(|state| state.cell(partition) == first) => first,
            _ => Cell {
                memory: self
                    .world
                    .memories
                    .merge(self.place, arms().map(|(reach, state)| (reach, state.cell(partition).memory))),
                life: t.cases(arms().map(|(reach, state)| (reach, state.cell(partition).life))),
                span: t.cases(arms().map(|(reach, state)| (reach, state.cell(partition).span))),
            },
        };
        State { at, cells: Rc::new(self.world.partitions.all().map(cell).collect()) }
    }

    fn choose(&self, arms: &[(Term, Lanes)]) -> Lanes {
        let lane = |index| {
            self.world.on_paths(&arms.iter().map(|(reach, lanes)| (*reach, lanes[index])).collect::<Vec<_>>())
        };
        (0..arms[0].1.len()).map(lane).collect()
    }

    /// The value of a phi, over those of `edges` that lead to its block.
    fn phi(&mut self, block: Block, phi: Inst, edges: &[Edge]) -> Lanes {
        let data = &self.function[phi];
        let Op::Phi { incoming } = &data.op else { unreachable!("not a phi") };
        let incoming: FxHashMap<Block, Value> = incoming.iter().copied().collect();
        let edges = edges.iter().filter(|edge| edge.to == block);
        let arms: Vec<_> =
            edges.map(|edge| (edge.state.at.reach, self.operand(incoming[&edge.from]))).collect();
        let chosen = self.choose(&arms);
        self.with_math_flags(data.flags, &data.ty, chosen)
    }

    fn leave(&mut self, block: Block, terminator: Inst) -> Onward<State> {
        let (t, function) = (self.terms, self.function);
        let mut operands = self.fetch(terminator);
        match &function[terminator].op {
            Op::Return { .. } => {
                let mut value = operands.pop().unwrap_or_default();
                self.keep_attributes(
                    &function.signature.result,
                    Partition::OPEN,
                    &[&function.attributes.result],
                    &mut value,
                )?;
                // The frame ends here.
                let promises = ["dereferenceable", "dereferenceable_or_null"]
                    .map(|it| function.attributes.result.int(it));
                if let (false, true, [lane]) = (R::IS_SOURCE, promises != [None; 2], &value[..]) {
                    let space = function.signature.result.address_space().unwrap_or_default();
                    let is_null = if promises[0].is_none() { t.is_zero(lane.bits) } else { Term::FALSE };
                    let provenance = self.settle(*lane, space).provenance;
                    self.require(t.or(is_null, t.not(t.is_in_frame(provenance))))?;
                }
                self.returns.push((self.state.clone(), value));
            }
            Op::Jump { .. } => {}
            Op::Branch { .. } | Op::Switch { .. } => {
                self.require(self.world.is_well_defined(operands[0][0]))?
            }
            _ if self.side.halt == Some(block) => {}
            _ => self.require(Term::FALSE)?,
        }

        let mut conditions: OrderedMap<Block, Term> = OrderedMap::default();
        let bits = operands.first().map_or(Term::TRUE, |lanes| lanes[0].bits);
        for (to, condition) in walk::exits(t, &function[terminator].op, bits) {
            conditions.entry(to).and_modify(|other| *other = t.or(*other, condition)).or_insert(condition);
        }
        Ok(conditions.into_iter().map(|(to, condition)| (to, self.state.given(t, condition))).collect())
    }

    /// What `edges`, which all lead to entries of `cycle`, carry into an iteration.
    fn head(&mut self, site: Site, cycle: Cycle, edges: &[Edge]) -> Head {
        let (t, entries) = (self.terms, &self.side.cycles[cycle].entries);
        self.begin(site);
        let state = self.join(&edges.iter().map(|edge| &edge.state).collect::<Vec<_>>());
        let number = |block: Block| t.int(32, block.as_u32().into());
        let entry = t.cases(edges.iter().map(|edge| (edge.state.at.reach, number(edge.to))));
        let mut phis = Vec::new();
        for &block in entries {
            for phi in self.function.phis(block) {
                self.site = Site::Inst(phi);
                self.taken.clear();
                phis.push((phi, self.phi(block, phi, edges)));
            }
        }
        self.site = site;
        Head { state, phis, entry }
    }

    fn start_iteration(&mut self, cycle: Cycle, edges: &[Edge]) -> Onward<State> {
        let (t, entries) = (self.terms, &self.side.cycles[cycle].entries);
        let first = self.head(Site::Head(entries[0]), cycle, edges);

        let entry = t.unknown(32);
        self.state = first.state.clone();
        self.forget_what_changes_in(cycle);
        let any_value = |(phi, entering): &(Inst, Lanes)| {
            let any_lane = |(ty, entering): (Type, &Lane)| {
                let mut lane = self.arbitrary_lane(&ty, t.unknown(Terms::packed_width(self.width_of(&ty))));
                // Offsets keep a pointer in its object.
                if self.comes_round(cycle, *phi, |it| offset_base(self.function, it))
                    && t.has_provenance(entering.provenance) == Term::TRUE
                {
                    lane.provenance = entering.provenance;
                }
                if self.comes_round(cycle, *phi, |it| wrapping_base(self.function, it)) && entering.undef == 0
                {
                    lane.poison = entering.poison;
                }
                if self.undef.may_be_undef(*phi) { self.world.as_origin(lane) } else { lane }
            };
            // A value from before the loop may be what enters it, under another name.
            let is_entering = |value: Value| match value {
                Value::Inst(inst) => {
                    self.side.parents[inst].is_some_and(|it| !self.side.cycles.contains(cycle, it))
                        && self.values[inst] == *entering
                }
                Value::Param(index) => self.params[index as usize] == *entering,
                Value::Const(constant) => self.constants.get(&constant) == Some(entering),
            };
            match self.comes_round(cycle, *phi, |it| if is_entering(it) { (*phi).into() } else { it }) {
                true => (*phi, entering.clone()),
                false => (
                    *phi,
                    self.function[*phi].ty.lane_types().into_iter().zip(entering).map(any_lane).collect(),
                ),
            }
        };
        let phis = first.phis.iter().map(any_value).collect();
        let mut any = Head {
            state: self.state.clone(),
            phis,
            entry: if entries.len() > 1 { entry } else { first.entry },
        };
        self.role.enter_cycle(entries[0], &first, &mut any)?;

        any.phis.into_iter().for_each(|(phi, lanes)| self.values[phi] = lanes);
        let is_taken = |block: Block| t.eq(any.entry, t.int(32, block.as_u32().into()));
        let no_other = t.not(t.any(entries[1..].iter().map(|&block| is_taken(block))));
        let condition = |block| if block == entries[0] { no_other } else { is_taken(block) };
        Ok(entries.iter().map(|&block| (block, any.state.given(t, condition(block)))).collect())
    }

    /// Whether `origin` makes `phi` itself of what each back edge gives it.
    fn comes_round(&self, cycle: Cycle, phi: Inst, origin: impl Fn(Value) -> Value) -> bool {
        let (data, cycles) = (&self.function[phi], &self.side.cycles);
        let Op::Phi { incoming } = &data.op else { return false };
        let mut back = incoming.iter().filter(|edge| cycles.contains(cycle, edge.0));
        cycles[cycle].entries.len() == 1
            && data.flags.is_empty()
            && back.all(|edge| origin(edge.1) == phi.into())
    }

    /// Gives arbitrary contents to all the memory that some iteration of `cycle` may change.
    fn forget_what_changes_in(&mut self, cycle: Cycle) {
        let (function, side, partitions) = (self.function, self.side, &self.world.partitions);
        let Surroundings { module, effects, .. } = self.world.surroundings;
        let mut written: OrderedMap<Partition, Option<OrderedSet<Extent>>> = OrderedMap::default();
        let (mut mortal, mut synchronised): (OrderedSet<Partition>, OrderedSet<Partition>) =
            Default::default();
        let insts = side.cycles[cycle].blocks.iter().flat_map(|&block| &function[block].insts);
        for &inst in insts.filter(|it| !self.world.presumed_idle.contains(it)) {
            let (op, effects) = (&function[inst].op, effects.of(module, function, inst));
            let operands = op.operands();
            let pointers = match (op, op.intrinsic()) {
                _ if effects.changes != Region::Nothing => &operands[..],
                (Op::Store { .. }, _) => &operands[1..],
                (_, Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => &operands[..1],
                (_, Some(Kind::LifetimeStart | Kind::LifetimeEnd)) => {
                    mortal.insert(partitions.keeper(partitions.of(side, *operands[0])));
                    &operands[..]
                }
                _ => &[],
            };
            for &&pointer in pointers.iter().filter(|&&&value| function.type_of(value).holds_pointer()) {
                let partition = partitions.of(side, pointer);
                let extents = written.entry(partition).or_insert_with(|| Some(OrderedSet::default()));
                let extent = self.written_in(cycle, inst, pointer, partition);
                extents
                    .take_if(|all| extent.is_none_or(|it| all.insert(it) && all.len() > MAX_WRITTEN_EXTENTS));
            }
            if !matches!(effects.changes, Region::Nothing | Region::Operands) {
                let others = partitions.restricted().filter(|_| effects.changes != Region::Escaped);
                written.extend(others.chain([Partition::OPEN]).map(|partition| (partition, None)));
            }
            mortal.extend(effects.frees.then_some(Partition::OPEN));
            synchronised.extend(partitions.synchronised_by(effects));
            if op.as_call().is_some_and(|call| Allocator::of(module, call).is_some()) {
                written.insert(Partition::OPEN, None);
            }
        }

        for (partition, extents) in written {
            let contents = self.new_contents(partition);
            let extents = extents.unwrap_or_else(|| OrderedSet::from_iter([Extent::All]));
            extents.into_iter().for_each(|extent| self.overwrite(partition, extent, Data::Same(contents)));
        }
        for partition in synchronised {
            self.state.cell_mut(partition).span = self.terms.unknown(32);
        }
        for partition in mortal {
            self.state.cell_mut(partition).life = self.terms.unknown(32);
        }
    }

    /// All that `inst` can change through `pointer` in any iteration of `cycle`, if that is less than its partition.
    fn written_in(
        &mut self,
        cycle: Cycle,
        inst: Inst,
        pointer: Value,
        partition: Partition,
    ) -> Option<Extent> {
        let (t, function, side) = (self.terms, self.function, self.side);
        let layout = &self.world.surroundings.module.layout;
        let &Type::Ptr(space) = function.type_of(pointer) else { return None };
        let is_fixed = |value: Value| {
            value.as_inst().and_then(|it| side.parents[it]).is_none_or(|it| !side.cycles.contains(cycle, it))
        };
        if let Op::Store { value, access, .. } = &function[inst].op
            && access.is_plain()
            && is_fixed(pointer)
        {
            let lane = self.operand(pointer)[0];
            if lane.undef == 0 {
                return Some(t.bytes(
                    self.target_in(partition, space, lane).start,
                    layout.store_size(function.type_of(*value)),
                ));
            }
        }
        if partition != Partition::OPEN {
            return None;
        }
        let object = underlying_object(function, pointer);
        if let (&Type::Ptr(home), true) = (function.type_of(object), is_fixed(object)) {
            let lane = self.operand(object)[0];
            // With no provenance, the object would depend on the casts between here and the access.
            if t.has_provenance(lane.provenance) == Term::TRUE {
                return Some(Extent::Object(self.settle(lane, home).provenance));
            }
        }
        (space.is_exclusive() && function[inst].op.access().is_some()).then_some(Extent::Space(space))
    }
}

/// The end of the chain of operands that `step` picks.
fn base_of(function: &Function, value: Value, step: impl Fn(&InstData) -> Option<Value>) -> Value {
    const MAX_STEPS: usize = 64;
    let chain = std::iter::successors(Some(value), |it| step(&function[it.as_inst()?]));
    chain.take(MAX_STEPS).last().unwrap_or(value)
}

/// `pointer` with its offsets taken off.
fn offset_base(function: &Function, pointer: Value) -> Value {
    base_of(function, pointer, |data| if let Op::Gep { base, .. } = data.op { Some(base) } else { None })
}

/// `number` without the constants that are added to it in a way that makes no poison.
fn wrapping_base(function: &Function, number: Value) -> Value {
    base_of(function, number, |data| match data.op {
        Op::Binary { op: BinaryOp::Add, lhs, rhs } if data.flags.is_empty() && data.metadata.0.is_empty() => {
            function.as_int(rhs).map(|_| lhs)
        }
        _ => None,
    })
}
