//! The `promote` rule: an alloca whose every use is an access at a constant offset gives way to registers.
//!
//! The certificate cuts it into *slices*, and says of each read which value of the target holds each of its slices.
//! From there the check walks back, through the target's phis and the source's copies, to every write that the read may
//! see. Each must write what that value is. So the work is that of the ranges in which the registers are live.

use std::cell::LazyCell;
use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::analysis::constant_offset;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Bits, Block, ConstantKind, Inst, Op, Type, Value};

use super::claims::Claims;
use super::expression::Expressions;
use super::goal::{Bytes, Goal, Statement};
use super::lockstep::{Lockstep, Place, Side};
use super::operations::{Lane, joined, scalars};
use super::order::Order;
use super::ties::{Ties, computes_with_undef};
use crate::rules::instructions::has_plain_value;
use crate::{Failure, Hints};

/// In bytes.
const MAX_SLICE: u64 = 512;

#[derive(Clone, Copy)]
enum Write {
    /// The stored value's bytes from this offset on.
    Store(Value, u64),
    Fill(u8),
    /// A lifetime starts or ends.
    Forget,
    /// A copy from this slice.
    Copy(usize),
    /// A copy from other memory, which the target makes with this load: alone, or among others.
    Loaded {
        load: Inst,
        is_alone: bool,
    },
}

/// Those of one slice in one block.
type Writes = SmallVec<[(Inst, Write); 1]>;

/// Says that the target's `register` holds a slice just before `place`.
#[derive(Clone, Copy)]
struct Holding {
    slice: usize,
    register: Value,
    place: Place,
    /// Whether each byte counts for itself, with its own poison and provenance. Otherwise the register need only be
    /// what a load of its type would give.
    by_byte: bool,
    /// Whether the read has other slices too, so that it can tell if they agree on an `undef`.
    is_joined: bool,
}

/// The blocks that write each slice, in an order of all.
struct Shortcuts<'a>(Order<'a>, FxHashMap<usize, Vec<Block>>);

pub(super) struct Promotion<'a> {
    lockstep: &'a Lockstep<'a>,
    hints: &'a Hints,
    /// Those of each alloca are neighbours here, and leave no gap.
    slices: Vec<(Inst, Range<u64>)>,
    /// For each pointer into an alloca: its slices, and the offset.
    addresses: SecondaryMap<Inst, Option<(Range<usize>, i64)>>,
    removed: EntitySet<Inst>,
    added: EntitySet<Inst>,
    /// In order.
    writes: FxHashMap<(usize, Block), Writes>,
    reads: Vec<Holding>,
    goals: Vec<Goal>,
    ties: [Ties; 2],
}

impl<'a> Promotion<'a> {
    /// `None` if an alloca has a use that this rule does not cover, or the target does not make its copies.
    pub fn new(lockstep: &'a Lockstep<'a>, hints: &'a Hints) -> Option<Self> {
        let (slices, addresses, removed, added, writes, reads, goals) = Default::default();
        let ties = [Side::Source, Side::Target].map(Ties::new);
        let mut this =
            Self { lockstep, hints, slices, addresses, removed, added, writes, reads, goals, ties };
        for (alloca, cuts) in hints.dissolved() {
            let is_in_entry = lockstep.place(Side::Source, alloca)?.block == lockstep.source.entry();
            (is_in_entry && hints.is_in_turn() && matches!(lockstep.source[alloca].op, Op::Alloca { .. }))
                .then_some(())?;
            let (first, is_fit) =
                (this.slices.len(), |it: &[u64]| it[0] < it[1] && it[1] - it[0] <= MAX_SLICE);
            cuts.windows(2).all(is_fit).then_some(())?;
            this.slices.extend(cuts.windows(2).map(|it| (alloca, it[0]..it[1])));
            this.addresses[alloca] = Some((first..this.slices.len(), 0));
            this.removed.insert(alloca);
        }
        for &block in lockstep.cfg.reverse_postorder().iter().filter(|_| hints.dissolved().next().is_some()) {
            let is_new_access = |&it: &Inst| {
                lockstep.place(Side::Source, it).is_none() && lockstep.target[it].op.access().is_some()
            };
            let mut accesses = lockstep.target[block].insts.iter().copied().filter(is_new_access);
            lockstep.source[block].insts.iter().try_for_each(|&inst| this.visit(inst, &mut accesses))?;
        }
        // Phis come before some of their operands.
        let is_accounted_for = |inst: Inst| match this.removed.contains(inst) {
            true => lockstep.place(Side::Target, inst).is_none(),
            false => lockstep.source[inst].op.operands().into_iter().all(|&it| this.address(it).is_none()),
        };
        let mut insts = lockstep.cfg.reverse_postorder().iter().flat_map(|&it| &lockstep.source[it].insts);
        (hints.dissolved().next().is_none() || insts.all(|&it| is_accounted_for(it))).then_some(this)
    }

    pub fn removes(&self, old: Inst) -> bool {
        self.removed.contains(old)
    }

    pub fn adds(&self, new: Inst) -> bool {
        self.added.contains(new)
    }

    /// Whether `old` loads a slice that is in the register `new`.
    pub fn gives(&self, old: Inst, new: Value) -> bool {
        let is_load = self.removes(old) && matches!(self.lockstep.source[old].op, Op::Load { .. });
        is_load && self.hints.registers_of(old) == [new]
    }

    fn address(&self, pointer: Value) -> Option<(Range<usize>, i64)> {
        self.addresses[pointer.as_inst()?].clone()
    }

    /// The slices that make up `len` bytes at `pointer`, and where those start.
    fn slices_at(&self, pointer: Value, len: u64) -> Option<(Range<usize>, u64)> {
        let (own, offset) = self.address(pointer)?;
        let (start, slices) = (u64::try_from(offset).ok()?, &self.slices[own.clone()]);
        if len == 0 {
            return Some((0..0, start));
        }
        let first = slices.binary_search_by_key(&start, |it| it.1.start).ok()?;
        let last = slices.binary_search_by_key(&start.checked_add(len)?, |it| it.1.end).ok()?;
        Some((own.start + first..own.start + last + 1, start))
    }

    fn len(&self, slice: usize) -> u64 {
        self.slices[slice].1.end - self.slices[slice].1.start
    }

    fn write(&mut self, slice: usize, inst: Inst, place: Place, write: Write) {
        self.writes.entry((slice, place.block)).or_default().push((inst, write));
    }

    /// `accesses` are the new ones of the target's block.
    fn visit(&mut self, inst: Inst, accesses: &mut impl Iterator<Item = Inst>) -> Option<()> {
        let Lockstep { module, source, .. } = *self.lockstep;
        let (op, place) = (&source[inst].op, self.lockstep.place(Side::Source, inst)?);
        if op.operands().into_iter().all(|&it| self.address(it).is_none()) {
            return Some(());
        }
        self.removed.insert(inst);
        let number = |value| source.as_int(value)?.to_u64();
        match (op, op.intrinsic()) {
            (&Op::Load { pointer, access }, _) if access.is_plain() => self.load(inst, pointer, place)?,
            (&Op::Store { value, pointer, access }, _)
                if access.is_plain() && self.address(value).is_none() =>
            {
                let (slices, start) =
                    self.slices_at(pointer, module.layout.store_size(source.type_of(value)))?;
                slices.for_each(|it| {
                    self.write(it, inst, place, Write::Store(value, self.slices[it].1.start - start))
                });
            }
            (Op::Call(call), Some(Kind::LifetimeStart | Kind::LifetimeEnd)) => {
                let (slices, 0) = self.address(call.args[0])? else { return None };
                slices.for_each(|it| self.write(it, inst, place, Write::Forget));
            }
            (Op::Call(call), Some(Kind::Memset)) if number(call.args[3])? == 0 => {
                let byte = number(call.args[1])? as u8;
                self.slices_at(call.args[0], number(call.args[2])?)?
                    .0
                    .for_each(|it| self.write(it, inst, place, Write::Fill(byte)));
            }
            (Op::Call(call), Some(Kind::Memcpy | Kind::Memmove)) if number(call.args[3])? == 0 => {
                let (ends, len) = ([call.args[0], call.args[1]], number(call.args[2])?);
                match ends.map(|it| self.address(it).is_some()) {
                    [true, true] => {
                        let (to, from) = (self.slices_at(ends[0], len)?.0, self.slices_at(ends[1], len)?.0);
                        to.clone()
                            .map(|it| self.len(it))
                            .eq(from.clone().map(|it| self.len(it)))
                            .then_some(())?;
                        to.zip(from).for_each(|(to, from)| self.write(to, inst, place, Write::Copy(from)));
                    }
                    [is_inward, _] => {
                        let (outer, align) = (usize::from(is_inward), |at| {
                            call.attributes.param(at).int("align").unwrap_or(1)
                        });
                        let (slices, start) = self.slices_at(ends[1 - outer], len)?;
                        for (nth, slice) in slices.clone().enumerate() {
                            let (new, offset) = (accesses.next()?, self.slices[slice].1.start - start);
                            self.copy(
                                inst,
                                new,
                                (nth, slice, slices.len() == 1),
                                is_inward,
                                (ends[outer], offset, align(outer)),
                            )?;
                        }
                    }
                }
            }
            _ => {
                let (base, offset) = constant_offset(&module.layout, source, inst.into());
                let (slices, start) = self.address(base)?;
                self.addresses[inst] = Some((slices, start.checked_add(offset)?));
            }
        }
        Some(())
    }

    /// The type of `register`, if it is a scalar of the target that is as large as `slice`.
    fn register_type(&self, register: Value, slice: usize) -> Option<&'a Type> {
        let Lockstep { module, target, .. } = *self.lockstep;
        let ty = target.owns(register).then(|| target.type_of(register))?;
        (matches!(ty, Type::Int(_) | Type::Float(_) | Type::Ptr(_))
            && module.layout.store_size(ty) == self.len(slice))
        .then_some(ty)
    }

    /// The scalars of the load `inst`, each with its slices.
    fn parts(&self, inst: Inst, pointer: Value) -> Option<Vec<(Range<usize>, Type)>> {
        let (own, start) = self.address(pointer)?;
        let find = |offset: u64, end: fn(&Range<u64>) -> u64| {
            let offset = u64::try_from(start).ok()?.checked_add(offset)?;
            Some(own.start + self.slices[own.clone()].binary_search_by_key(&offset, |it| end(&it.1)).ok()?)
        };
        let part = |(bytes, ty): (Range<u64>, Type)| {
            Some((find(bytes.start, |it| it.start)?..find(bytes.end, |it| it.end)? + 1, ty))
        };
        scalars(&self.lockstep.module.layout, &self.lockstep.source[inst].ty)?.into_iter().map(part).collect()
    }

    fn load(&mut self, inst: Inst, pointer: Value, place: Place) -> Option<()> {
        let (mut registers, layout) = (self.hints.registers_of(inst).iter(), &self.lockstep.module.layout);
        let is_joined = registers.len() > 1;
        for (slices, ty) in self.parts(inst, pointer)? {
            for slice in slices.clone() {
                let register = *registers.next()?;
                let held = self.register_type(register, slice)?;
                // The register may have lost a provenance, or the bits above an odd width.
                let by_byte =
                    *held != ty && (ty.holds_pointer() || !layout.scalar_width(held).is_multiple_of(8));
                (!ty.holds_pointer() || !held.holds_pointer() || (slices.len() == 1 && *held == ty))
                    .then_some(())?;
                self.reads.push(Holding { slice, register, place, by_byte, is_joined });
            }
        }
        registers.next().is_none().then_some(())
    }

    /// The target's access `new` moves one slice of the source's `copy`, to or from `offset` bytes after `outer`.
    fn copy(
        &mut self,
        copy: Inst,
        new: Inst,
        (nth, slice, is_alone): (usize, usize, bool),
        is_inward: bool,
        (outer, offset, align): (Value, u64, u64),
    ) -> Option<()> {
        let (lockstep, data) = (self.lockstep, &self.lockstep.target[new]);
        let (here, there) = (lockstep.place(Side::Source, copy)?, lockstep.place(Side::Target, new)?);
        let (&pointer, access) = data.op.access()?;
        let is_alike = access.is_plain()
            && has_plain_value(data)
            && lockstep.target.type_of(pointer) == lockstep.source.type_of(outer);
        (is_alike && here.point == there.point && access.align <= 1 << (align | offset).trailing_zeros())
            .then_some(())?;
        let mut statements = vec![Statement::Operand { new: pointer, old: outer, masked: None, offset }];
        match data.op {
            Op::Load { .. } if is_inward => {
                self.register_type(new.into(), slice)?;
                self.write(slice, copy, here, Write::Loaded { load: new, is_alone });
            }
            Op::Store { value, .. } if !is_inward => {
                let (register, len) = (*self.hints.registers_of(copy).get(nth)?, self.len(slice) as u32);
                self.register_type(register, slice)?;
                (lockstep.module.layout.scalar_width(self.register_type(value, slice)?) == 8 * len)
                    .then_some(())?;
                self.reads.push(Holding {
                    slice,
                    register,
                    place: here,
                    by_byte: true,
                    is_joined: !is_alone,
                });
                let old = Bytes::Of { side: Side::Target, value: register, lane: 0, from: 0 };
                statements.extend((value != register).then_some(Statement::Bytes { new: value, old, len }));
            }
            _ => return None,
        }
        let goals = statements.into_iter().map(|statement| Goal {
            site: copy,
            here,
            towards: None,
            statement,
            lemma: None,
        });
        self.goals.extend(goals.filter(|_| lockstep.is_live(here.block)));
        self.added.insert(new);
        Some(())
    }

    /// Follows each read back to the writes that it may see.
    pub fn add_goals(&self, claims: &Claims<'_>, goals: &mut Vec<Goal>) -> Result<(), Failure> {
        goals.extend(self.goals.iter().cloned());
        let mut pending: Vec<Holding> =
            self.reads.iter().copied().filter(|it| self.lockstep.is_live(it.place.block)).collect();
        let (mut seen, mut suspects) = (FxHashSet::default(), Vec::new());
        let shortcuts = LazyCell::new(|| self.shortcuts());
        while let Some(holding @ Holding { slice, register, place, by_byte, is_joined }) = pending.pop() {
            let writes = self.writes.get(&(slice, place.block)).map_or(&[][..], |it| it);
            let last = writes[..writes.partition_point(|it| self.lockstep.precedes(it.0, place))].last();
            if !seen.insert((slice, register, by_byte, is_joined, place.block, last.map(|it| it.0))) {
                continue;
            }
            let step = match last {
                Some(&(inst, write)) => self.at_write(claims, holding, inst, write, &mut pending, goals),
                None => self.at_entry(holding, &shortcuts, &mut pending),
            };
            suspects.extend(step.is_none().then_some(self.slices[slice].0));
        }
        let failure = Failure::local("a register is not shown to hold what its alloca does");
        if suspects.is_empty() { Ok(()) } else { Err(Failure { suspects, ..failure }) }
    }

    fn shortcuts(&self) -> Shortcuts<'a> {
        let (order, mut writers) = (Order::new(self.lockstep), FxHashMap::<usize, Vec<Block>>::default());
        self.writes.keys().for_each(|&(slice, block)| writers.entry(slice).or_default().push(block));
        writers.values_mut().for_each(|blocks| blocks.sort_unstable_by_key(|&it| order.number(it)));
        Shortcuts(order, writers)
    }

    /// A block above `block`, from whose end to the start of `block` nothing writes `slice`, and `home` does not run.
    fn skip(
        &self,
        Shortcuts(order, writers): &Shortcuts<'_>,
        slice: usize,
        home: Option<Block>,
        block: Block,
    ) -> Option<Block> {
        let (number, Lockstep { source, dominators, .. }) = (|it: &Block| order.number(*it), self.lockstep);
        let writers = writers.get(&slice).map_or(&[][..], |it| it);
        let (earlier, later) = writers.split_at(writers.partition_point(|it| number(it) < number(&block)));
        let above =
            earlier.last().copied().into_iter().chain(home).max_by_key(number).unwrap_or(source.entry());
        let end = order.end_of_loops(above, block).unwrap_or(number(&block));
        let is_clear = later.first().is_none_or(|it| number(it) >= end);
        (above != block && dominators.dominates(above, block) && is_clear).then_some(above)
    }

    /// Bytes that were never written may be anything but poison.
    fn refines_unwritten(&self, register: Value) -> Option<()> {
        matches!(
            self.lockstep.target.as_constant(register)?.kind,
            ConstantKind::Scalar(_) | ConstantKind::Zero
        )
        .then_some(())
    }

    fn at_entry(
        &self,
        holding @ Holding { slice, register, place, .. }: Holding,
        shortcuts: &Shortcuts<'_>,
        pending: &mut Vec<Holding>,
    ) -> Option<()> {
        let (lockstep, block) = (self.lockstep, place.block);
        if block == lockstep.source.entry() {
            return self.refines_unwritten(register);
        }
        let home = register.as_inst().and_then(|it| lockstep.place(Side::Target, it)).map(|it| it.block);
        if let Some(above) = self.skip(shortcuts, slice, home, block) {
            pending.push(Holding { place: lockstep.end_of(above)?, ..holding });
            return Some(());
        }
        let own = register.as_inst().filter(|_| home == Some(block));
        let entries = match own.map(|it| &lockstep.target[it]) {
            None => lockstep.cfg.predecessors(block).iter().map(|&from| (from, register)).collect(),
            Some(data @ veriptx_ir::InstData { op: Op::Phi { incoming }, .. })
                if data.flags.is_empty() && has_plain_value(data) =>
            {
                incoming.clone()
            }
            Some(_) => return None,
        };
        for (from, register) in entries.into_iter().filter(|it| lockstep.is_live_edge(it.0, block)) {
            pending.push(Holding { register, place: lockstep.end_of(from)?, ..holding });
        }
        Some(())
    }

    fn at_write(
        &self,
        claims: &Claims<'_>,
        holding: Holding,
        site: Inst,
        write: Write,
        pending: &mut Vec<Holding>,
        goals: &mut Vec<Goal>,
    ) -> Option<()> {
        let (lockstep, Holding { slice, register, by_byte, is_joined, .. }) = (self.lockstep, holding);
        let (here, len) = (lockstep.place(Side::Source, site)?, self.len(slice));
        lockstep.is_ready(register, here).then_some(())?;
        let old = match write {
            Write::Forget => return self.refines_unwritten(register),
            Write::Loaded { load, is_alone } => {
                // Each load picks anew.
                let unties = is_joined && !is_alone && self.ties[1].in_load(lockstep, load);
                return (register == load.into() && !by_byte && !unties).then_some(());
            }
            Write::Copy(slice) => {
                pending.push(Holding { slice, place: here, ..holding });
                return Some(());
            }
            Write::Fill(byte) => {
                Bytes::Constant(Bits::from_le_bytes(8 * len as u32, &vec![byte; len as usize]))
            }
            Write::Store(value, 0) if claims.covers(register, value) => return Some(()),
            Write::Store(value, offset) => {
                let (ty, bytes) = (lockstep.source.type_of(value), offset..offset + len);
                let scalars = scalars(&lockstep.module.layout, ty)?;
                let Some(lane) =
                    scalars.iter().position(|it| it.0.start < bytes.end && bytes.start < it.0.end)
                else {
                    return self.refines_unwritten(register);
                };
                let whole = &scalars[lane].0;
                (whole.start <= bytes.start
                    && bytes.end <= whole.end
                    && self.may_take_part(claims, value, here, bytes.clone(), is_joined))
                .then_some(())?;
                Bytes::Of { side: Side::Source, value, lane, from: (bytes.start - whole.start) as u32 }
            }
        };
        goals.push(Goal {
            site,
            here,
            towards: None,
            statement: Statement::Bytes { new: register, old, len: len as u32 },
            lemma: None,
        });
        Some(())
    }

    /// Each register is a use of the stored `value` of its own, so they may pick different bits for an `undef` in it.
    /// That is no new behaviour among the members of an aggregate, unless one operation has tied them together.
    fn may_take_part(
        &self,
        claims: &Claims<'_>,
        value: Value,
        here: Place,
        bytes: Range<u64>,
        is_joined: bool,
    ) -> bool {
        let (offset, len) = (bytes.start, bytes.end - bytes.start);
        let is_tied = |side: Side| is_joined && self.ties[side as usize].among_members(self.lockstep);
        let lockstep @ &Lockstep { module, source, .. } = self.lockstep;
        let is_member =
            |(start, leaf): (u64, Type)| (start, module.layout.store_size(&leaf)) == (offset, len);
        // The goals show `value` as this one, and otherwise as the source computes it.
        let shown =
            claims.counterpart(value).filter(|&it| claims.is_whole(value) && lockstep.is_ready(it, here));
        let ty = source.type_of(value);
        module.layout.store_size(ty) == len
            || source.as_constant(value).is_some_and(|it| !computes_with_undef(it))
            || shown.is_some_and(|it| !lockstep.may_be_undef(Side::Target, it))
            || (module.layout.leaves(ty).into_iter().any(is_member)
                && !matches!(value, Value::Const(_))
                && !is_tied(Side::Target)
                && (shown.is_some() || !is_tied(Side::Source)))
    }
}

impl Expressions<'_> {
    /// A lane of the source's `load`, from the registers that hold its slices.
    pub fn promoted_load(&mut self, load: Inst, lane: usize) -> Option<Lane> {
        let (t, promotion) = (self.t, &self.proof.promotion);
        let Op::Load { pointer, .. } = self.proof.lockstep.source[load].op else { return None };
        let parts = promotion.parts(load, pointer)?;
        let ((slices, ty), first) =
            (parts.get(lane)?, parts[..lane].iter().map(|it| it.0.len()).sum::<usize>());
        let registers = promotion.hints.registers_of(load)[first..].iter();
        let mut piece = |(slice, &register): (usize, &Value)| {
            let held = self.lane(Side::Target, register, 0, None);
            Lane { bits: t.resize(Sign::Unsigned, held.bits, 8 * promotion.len(slice) as u32), ..held }
        };
        let pieces: Vec<Lane> = slices.clone().zip(registers).map(&mut piece).collect();
        let provenance = pieces[0].provenance.filter(|_| ty.holds_pointer());
        Some(Lane { provenance, ..joined(t, pieces.into_iter(), self.width(ty)) })
    }
}
