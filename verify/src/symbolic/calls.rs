//! Calls and events.

use std::rc::Rc;

use smallvec::SmallVec;
use veriptx_ir::analysis::{Allocator, Effects, ModuleEffects, Region};
use veriptx_ir::intrinsics::{IntegerOp, Kind, Register};
use veriptx_ir::semantics::{self, Domain};
use veriptx_ir::{AddrSpace, Call, Flags, Inst, ModRef, Module, Op, Type};

use super::annotations::{is_plain_call, unmodelled_part};
use super::{Machine, Observation, Outcome, Partition, Purpose, Role, Sampling, Site};
use crate::model::{Data, Extent, Lane, Lanes};
use crate::term::{FloatOperation, Name, Term, Terms};

type Footprint = Vec<(Partition, Extent)>;

impl<R: Role> Machine<'_, R> {
    /// An intrinsic that is not an event.
    pub(super) fn intrinsic(
        &mut self,
        inst: Inst,
        call: &Call,
        kind: Kind,
        args: &[Lanes],
    ) -> Outcome<Lanes> {
        let t = self.terms;
        let target = |index: usize| self.target(call.args[index], args[index][0]);
        match kind {
            Kind::Integer(op) => return Ok(self.integer_intrinsic(op, args)),
            Kind::Register(register) => return self.register(inst, call, register),
            Kind::Pure => {
                let lanes = self.pure(inst, call, args);
                return Ok(self.space_test(call, args, lanes));
            }
            Kind::Expect => return Ok(args[0].clone()),
            Kind::Assume => self.require(t.and(self.world.is_well_defined(args[0][0]), args[0][0].bits))?,
            Kind::Annotation => {}
            Kind::LifetimeStart | Kind::LifetimeEnd if call.args[0].as_inst().is_none() => {}
            Kind::LifetimeStart => self.mark_lifetime(inst, "lifetime starts", target(0))?,
            Kind::LifetimeEnd => self.mark_lifetime(inst, "lifetime ends", target(0))?,
            Kind::Memset => self.memset(inst, target(0), args[1][0], args[2][0])?,
            Kind::Memcpy | Kind::Memmove => {
                self.copy(inst, target(0), target(1), args[2][0], kind == Kind::Memmove)?
            }
            Kind::Volatile
            | Kind::Collective
            | Kind::CollectiveLoad
            | Kind::CollectiveStore
            | Kind::BlockBarrier
            | Kind::Synchronise
            | Kind::Exit => unreachable!("{kind:?} is always an event"),
        }
        Ok(Lanes::new())
    }

    fn integer_intrinsic(&mut self, op: IntegerOp, args: &[Lanes]) -> Lanes {
        let t = self.terms;
        let results = self.lanewise(args, |_, lanes, undef| {
            let scalars: SmallVec<[_; 3]> = lanes.iter().map(|lane| lane.scalar()).collect();
            let (value, overflow) = semantics::integer_intrinsic(t, op, &scalars);
            let lane = |bits| Lane { poison: value.poison, undef, ..t.plain(bits) };
            (lane(value.bits), overflow.map(lane))
        });
        results.iter().map(|result| result.0).chain(results.iter().filter_map(|result| result.1)).collect()
    }

    fn register(&mut self, inst: Inst, call: &Call, register: Register) -> Outcome<Lanes> {
        let mut lanes = self.pure(inst, call, &[]);
        if let (Some(bounds), [lane]) = (register.bounds_in(self.function), lanes.as_mut_slice()) {
            lane.bits = self.terms.within(lane.bits, bounds);
        }
        self.world.initialised.borrow_mut().extend(lanes.iter().map(|it| (it.bits, true)));
        Ok(lanes)
    }

    /// `result`, or what `isspacep` says of a pointer into an object whose space is plain.
    fn space_test(&self, call: &Call, args: &[Lanes], mut result: Lanes) -> Lanes {
        const SPACES: [(&str, AddrSpace); 3] =
            [("global", AddrSpace::GLOBAL), ("shared", AddrSpace::SHARED), ("local", AddrSpace::LOCAL)];
        let (t, name) =
            (self.terms, call.callee.name().and_then(|it| it.strip_prefix("llvm.nvvm.isspacep.")));
        if let (Some(tested), [pointer], [lane]) =
            (SPACES.iter().find(|it| Some(it.0) == name), args, &mut result[..])
            && let Lane { bits, poison, provenance, undef: 0 } = pointer[0]
            && let Some(own) = SPACES.iter().find(|it| t.is_in_space(provenance, it.1) == Term::TRUE)
        {
            let is_inside = t.and(t.not(poison), self.in_bounds(provenance, bits, t.int(64, 1)));
            lane.bits = t.ite(is_inside, t.truth(own == tested), lane.bits);
        }
        result
    }

    /// An uninterpreted function of the arguments.
    fn pure(&mut self, inst: Inst, call: &Call, args: &[Lanes]) -> Lanes {
        let (t, data) = (self.terms, &self.function[inst]);
        if let Some(operation) = FloatOperation::of(&data.op) {
            return self.float_operation(operation, data.flags, &data.ty, &data.ty, args);
        }
        if let Some(lanes) =
            self.saturating_conversion(call, args).or_else(|| self.as_own_operation(call, data.flags, args))
        {
            return lanes;
        }
        let mut lanes: Vec<Lane> = args.iter().flatten().copied().collect();
        let undef = self.world.decorrelate(&mut lanes, Sampling::Lanes);
        let types = call.args.iter().flat_map(|&arg| self.function.type_of(arg).lane_types());
        let excluded = |(lane, ty): (&Lane, Type)| self.breaks_math_flags(data.flags, &ty, lane.bits);
        let is_excluded = t.any(lanes.iter().zip(types).map(excluded));
        let any_poison = t.any(lanes.iter().map(|lane| lane.poison));

        let mut arguments: SmallVec<[Term; 4]> = lanes.iter().map(|&lane| t.pack(lane)).collect();
        // These may give either zero at each call.
        let choosers = ["minnum", "maxnum", "vector.reduce.fmin", "vector.reduce.fmax"];
        let always_chooses = call.callee.intrinsic().is_some_and(|row| choosers.contains(&row.name));
        let callee = call.callee.name().expect("an intrinsic has a name");
        let name = |flags| Name::Intrinsic(callee.clone(), flags, call.signature.clone());
        let name =
            name(self.open_by_math_flags(&name(Flags::NONE), data.flags, always_chooses, &mut arguments));
        let result = |(index, ty): (usize, Type)| {
            let arguments: SmallVec<[Term; 4]> =
                arguments.iter().copied().chain((index > 0).then(|| t.int(32, index as u64))).collect();
            let lane = self.arbitrary_lane(
                &ty,
                t.apply(name.clone(), Terms::packed_width(self.width_of(&ty)), &arguments),
            );
            // Whether poison passes through is left open, but none comes from nowhere.
            let poison = t.or(t.and(any_poison, lane.poison), is_excluded);
            let poison = t.or(poison, self.breaks_math_flags(data.flags, &ty, lane.bits));
            Lane { poison, undef, ..lane }
        };
        data.ty.lane_types().into_iter().enumerate().map(result).collect()
    }

    /// The lane of type `ty` that a packed unknown stands for.
    pub(super) fn arbitrary_lane(&self, ty: &Type, packed: Term) -> Lane {
        let lane = self.terms.unpack(packed);
        if ty.holds_pointer() { lane } else { Lane { poison: lane.poison, ..self.terms.plain(lane.bits) } }
    }

    /// A call that will return and writes nothing: a function of its arguments and of the memory that it reads.
    pub(super) fn value_call(
        &mut self,
        inst: Inst,
        call: &Call,
        effects: Effects,
        operands: &[Lanes],
    ) -> Outcome<Lanes> {
        let (t, module) = (self.terms, self.world.surroundings.module);
        let reached = self.reached_through_operands(inst, operands)?;
        let read = self.footprint(effects.publishes, reached.iter().filter(|it| it.1.reads()).map(|it| it.0));
        let mut lanes: Vec<Lane> = operands.iter().flatten().copied().collect();
        let undef = self.world.decorrelate(&mut lanes, Sampling::Lanes);
        let mut arguments: Vec<Term> = lanes.iter().map(|&lane| t.pack(lane)).collect();
        for (index, (partition, extent)) in read.into_iter().enumerate() {
            let cell = self.state.cell(partition);
            let memory = self.role.read_by_call(self.state.at, inst, index, extent, cell.memory);
            let life = self.state.cell(self.world.partitions.keeper(partition)).life;
            arguments.extend([self.world.memories.snapshot(memory, extent), life, cell.span]);
        }
        let callee = call.callee.name().and_then(|name| module.functions.get(name));
        // A body may make a free choice at each call.
        if callee.is_none_or(|callee| callee.has_body()) {
            arguments.push(self.unknown(Purpose::Freeze, 32));
        }

        let flags = self.function[inst].flags;
        if !flags.is_empty() {
            arguments.push(self.unknown(Purpose::Rounding, 32));
        }

        let reads = effects.publishes != Region::Nothing;
        let name = |role| Name::Call(role, flags, Rc::new(unmodelled_part(self.function, call, reads)));
        // A body may be that of the function in hand, or call it.
        let is_speculatable = callee.is_some_and(|callee| {
            !(reads || callee.has_body())
                && callee.attributes.function.has("speculatable")
                && is_plain_call(call, callee)
        });
        if !is_speculatable {
            self.require(t.apply(name("is defined"), 1, &arguments))?;
        }
        let result = |(index, ty): (u64, Type)| {
            let arguments = [&arguments[..], &[t.int(32, index)]].concat();
            let lane = self.arbitrary_lane(
                &ty,
                t.apply(name("gives"), Terms::packed_width(self.width_of(&ty)), &arguments),
            );
            Lane { undef, ..lane }
        };
        Ok((0..).zip(self.function[inst].ty.lane_types()).map(result).collect())
    }

    /// An event.
    pub(super) fn observed(&mut self, inst: Inst, effects: Effects, operands: &[Lanes]) -> Outcome<Lanes> {
        let reached = self.reached_through_operands(inst, operands)?;
        let mut published =
            self.footprint(effects.publishes, reached.iter().filter(|it| it.1.reads()).map(|it| it.0));
        let changed =
            self.footprint(effects.changes, reached.iter().filter(|it| it.1.writes()).map(|it| it.0));
        let call = self.function[inst].op.as_call();
        let allocator = call.and_then(|call| Allocator::of(self.world.surroundings.module, call));
        let unescaped = &self.unescaped();
        if allocator.is_none() {
            self.publish_newly_escaped(unescaped, &mut published);
        }
        let observation = Observation { site: Site::Inst(inst), operands, published: &published, unescaped };
        self.role.observe(&mut self.state, observation)?;
        let before = self.state.cell(Partition::OPEN).memory;

        for partition in self.world.partitions.synchronised_by(effects) {
            self.state.cell_mut(partition).span = self.unknown(Purpose::Span, 32);
        }
        let is_published = |changed: &(Partition, Extent)| {
            allocator == Some(Allocator::Free)
                || published.contains(changed)
                || published.contains(&(changed.0, Extent::All))
        };
        for change @ (partition, extent) in changed {
            let (contents, kept) = (self.new_contents(partition), self.state.cell(partition).memory);
            // An acquire publishes nothing. The bytes that no other thread wrote keep what this one stored.
            self.overwrite(
                partition,
                extent,
                if is_published(&change) { Data::Same(contents) } else { Data::Scattered(contents) },
            );
            if allocator == Some(Allocator::Free) {
                let arms = [
                    (self.is_stray_null(operands[0][0]), kept),
                    (Term::TRUE, self.state.cell(partition).memory),
                ];
                self.state.cell_mut(partition).memory =
                    self.world.memories.merge(self.place, arms.into_iter());
            }
        }
        if self.state.cell(Partition::OPEN).memory != before {
            unescaped
                .iter()
                .for_each(|&it| self.overwrite(Partition::OPEN, Extent::Object(it), Data::Same(before)));
        }
        if effects.frees {
            let (before, reply) = (self.state.cell(Partition::OPEN).life, self.unknown(Purpose::Life, 32));
            self.state.cell_mut(Partition::OPEN).life =
                self.terms.apply(Name::Model("after an event"), 32, &[before, reply]);
        }

        let data = &self.function[inst];
        let reply = |ty: Type| {
            let packed = self.unknown(Purpose::Reply, Terms::packed_width(self.width_of(&ty)));
            let lane = self.arbitrary_lane(&ty, packed);
            if self.undef.may_be_undef(inst) { self.world.as_origin(lane) } else { lane }
        };
        let mut result: Lanes = data.ty.lane_types().into_iter().map(reply).collect();
        if let (Op::CmpXchg { weak: false, .. }, [old, success]) = (&data.op, result.as_mut_slice())
            && old.undef | operands[1][0].undef == 0
        {
            let (t, expected) = (self.terms, operands[1][0]);
            let is_open = t.or(old.poison, expected.poison);
            *success =
                t.lane_cases(&[(is_open, *success), (Term::TRUE, t.plain(t.eq(old.bits, expected.bits)))]);
        }
        if let (Some(allocator), [pointer]) = (allocator, result.as_mut_slice()) {
            *pointer = self.allocate(inst, allocator, *pointer);
        }
        Ok(result)
    }

    /// The memory that an instruction names, with what it may do to it.
    fn reached_through_operands(
        &mut self,
        inst: Inst,
        operands: &[Lanes],
    ) -> Outcome<Vec<((Partition, Extent), ModRef)>> {
        let (function, module) = (self.function, self.world.surroundings.module);
        let op = &function[inst].op;
        if let Some((&pointer, access)) = op.access() {
            let (position, ty) = match *op {
                Op::Store { value, .. } => (1, function.type_of(value)),
                Op::CmpXchg { new, .. } => (0, function.type_of(new)),
                _ => (0, &function[inst].ty),
            };
            let target = self.target(pointer, operands[position][0]);
            let extent = self.touch(target, ty, access.align, !matches!(op, Op::Load { .. }))?;
            return Ok(vec![((target.partition, extent), ModRef::ReadWrite)]);
        }
        let mut reached = Vec::new();
        for (index, (&value, lanes)) in op.operands().into_iter().zip(operands).enumerate() {
            let access = event_access(module, op, index);
            let partition = self.world.partitions.of(self.side, value);
            for (lane, ty) in lanes.iter().zip(function.type_of(value).lane_types()) {
                let Some(space) = ty.address_space() else { continue };
                let object = || Extent::Object(self.settle(*lane, space).provenance);
                reached.push((
                    (partition, if partition == Partition::OPEN { object() } else { Extent::All }),
                    access,
                ));
            }
        }
        Ok(reached)
    }

    fn footprint(&self, region: Region, operands: impl Iterator<Item = (Partition, Extent)>) -> Footprint {
        let everywhere = |extent| {
            self.world.partitions.restricted().chain([Partition::OPEN]).map(|it| (it, extent)).collect()
        };
        let mut footprint: Footprint = match region {
            Region::Nothing => return Vec::new(),
            Region::Operands => Vec::new(),
            Region::Space(space) => everywhere(Extent::Space(space)),
            Region::Escaped => vec![(Partition::OPEN, Extent::All)],
            Region::LeftBehind | Region::Everything => everywhere(Extent::All),
        };
        for (partition, extent) in operands {
            if !footprint.contains(&(partition, Extent::All)) {
                footprint.push((partition, extent));
            }
        }
        footprint
    }

    /// What the caller sees.
    pub(super) fn returned_memory(&self) -> Footprint {
        self.footprint(Region::Everything, std::iter::empty())
    }
}

/// What the event `op` may do to the bytes behind its operand at `index`.
pub(crate) fn event_access(module: &Module, op: &Op, index: usize) -> ModRef {
    // A copy is an event only if it is volatile, and then what it reads may change, `readonly` or not.
    let call = op.as_call().filter(|_| !matches!(op.intrinsic(), Some(Kind::Memcpy | Kind::Memmove)));
    call.map_or(ModRef::ReadWrite, |call| ModuleEffects::argument(module, call, index))
}
