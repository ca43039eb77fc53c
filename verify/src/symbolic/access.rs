//! Objects, and plain accesses to them.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, Inst, Type, Value};

use super::{Access, Cell, Machine, Outcome, Partition, Purpose, Role, World};
use crate::model::{Data, Extent, Found, Lane, Lanes, Memory, MemoryNode, Pointer};
use crate::term::{Name, Term};

const MAX_JOINS: u32 = 24;

/// A pointer operand.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub partition: Partition,
    pub space: AddrSpace,
    pub lane: Lane,
    pub start: Pointer,
}

/// A part of a value that is stored on its own: a scalar, or a vector whose lanes are not whole bytes.
struct Piece {
    offset: u64,
    lanes: usize,
    lane_width: u32,
    is_pointer: bool,
}

impl Piece {
    fn width(&self) -> u32 {
        self.lanes as u32 * self.lane_width
    }

    fn len(&self) -> u32 {
        self.width().div_ceil(8)
    }
}

impl World<'_> {
    /// `len` bytes, as a load gives them.
    pub fn read(&self, partition: Partition, memory: Memory, start: Pointer, len: u32) -> Lane {
        self.read_within(partition, memory, start, len, if self.is_unaided { MAX_JOINS } else { 0 })
    }

    /// Looks through so many `joins`, and puts together what several writes left, as a register would hold it.
    fn read_within(
        &self,
        partition: Partition,
        memory: Memory,
        start: Pointer,
        len: u32,
        joins: u32,
    ) -> Lane {
        let t = self.terms;
        let (memory, at) = match self.memories.find(memory, start, len) {
            Found::Value(lane) => return lane,
            Found::At(memory, at) => (memory, at),
        };
        // What was copied from elsewhere holds no more `undef` than that does.
        let is_copied = self.is_unaided && t.is_in_frame(at.provenance) == Term::FALSE;
        let partition = if is_copied { Partition::OPEN } else { partition };
        let opaque = || self.with_undef_of(partition, start, len, self.memories.opaque(memory, at, len));
        if joins == 0 || at != start {
            return opaque();
        }
        let key = (memory, start, len);
        if let Some(&known) = self.resolved.borrow().get(&key) {
            return known;
        }
        let read = |memory, offset: u32, len, joins| {
            self.read_within(partition, memory, t.offset(start, offset.into()), len, joins)
        };
        let lane = match self.memories.node(memory) {
            MemoryNode::Merge { arms, .. } if arms.iter().all(|arm| arm.0 != Term::TRUE) => {
                Some(self.on_paths(&Vec::from_iter(
                    arms.iter().map(|arm| (arm.0, read(arm.1, 0, len, joins - 1))),
                )))
            }
            MemoryNode::Write { extent, .. } if extent.provenance() == Some(start.provenance) => {
                let span = t.relative_span(t.bytes(start, len.into()), extent);
                let seam =
                    span.and_then(|it| [it.0, it.1].into_iter().find(|it| (1..len.into()).contains(it)));
                let parts = seam
                    .map(|it| it as u32)
                    .map(|it| [read(memory, 0, it, joins), read(memory, it, len - it, joins)]);
                parts.filter(|[low, high]| low.undef | high.undef == 0).map(|[low, high]| Lane {
                    bits: t.concat(high.bits, low.bits),
                    poison: t.or(low.poison, high.poison),
                    ..low
                })
            }
            _ => None,
        };
        *self.resolved.borrow_mut().entry(key).insert_entry(lane.unwrap_or_else(opaque)).get()
    }

    fn with_undef_of(&self, partition: Partition, start: Pointer, len: u32, lane: Lane) -> Lane {
        if !self.may_be_undef_in(partition) {
            return lane;
        }
        // Two loads of one `undef` need not agree, so the solver must not see that they read the same bytes.
        let opaque = Lane { bits: self.terms.opaque(lane.bits), ..lane };
        match self.partitions.starts_undef(partition)
            && lane == self.memories.opaque(self.initial_memory(partition), start, len)
        {
            true => self.as_wholly_undef(Lane { poison: Term::FALSE, ..opaque }),
            false => self.as_origin(opaque),
        }
    }

    pub(super) fn may_be_undef_in(&self, partition: Partition) -> bool {
        self.may_hold_undef || self.partitions.is_private_alloca(partition)
    }
}

impl<R: Role> Machine<'_, R> {
    pub(super) fn settle(&self, lane: Lane, space: AddrSpace) -> Pointer {
        self.terms.settle(lane, space, self.state.cell(Partition::OPEN).life)
    }

    pub(super) fn target(&self, pointer: Value, lane: Lane) -> Target {
        let space = self.function.type_of(pointer).address_space().unwrap_or_default();
        self.target_in(self.world.partitions.of(self.side, pointer), space, lane)
    }

    pub(super) fn target_in(&self, partition: Partition, space: AddrSpace, lane: Lane) -> Target {
        let settled = self.settle(lane, space);
        let start = Pointer { provenance: self.terms.assuming_space(settled.provenance, space), ..settled };
        Target { partition, space, lane, start }
    }

    fn is_constant(&self, target: Target) -> bool {
        self.terms.is_in_space(target.start.provenance, AddrSpace::CONSTANT) == Term::TRUE
    }

    /// No object has the generic address zero.
    fn is_not_null(&self, target: Target) -> Term {
        let may_be = target.space != AddrSpace::GENERIC || self.world.is_null_valid;
        if may_be { Term::TRUE } else { self.terms.not(self.terms.is_zero(target.lane.bits)) }
    }

    /// Whether `len` bytes may be read, or written.
    pub(super) fn is_accessible(&self, target: Target, len: Term, writes: bool) -> Term {
        let t = self.terms;
        let provenance = self.settle(target.lane, target.space).provenance;
        let life = self.state.cell(self.world.partitions.keeper(target.partition)).life;
        let is_immortal =
            t.is_constant(life) || self.objects.get(&provenance).is_some_and(|object| object.is_immortal);
        let in_bounds = self.in_bounds(provenance, target.start.address, len);
        self.world
            .bounded
            .borrow_mut()
            .insert(in_bounds, Extent::Bytes { start: Pointer { provenance, ..target.start }, len });
        // A dead alloca may be read, and its markers have left nothing there to rely on.
        let is_stacked = self.objects.contains_key(&provenance) && t.is_in_frame(provenance) == Term::TRUE;
        let may_be =
            |what| if is_immortal { Term::TRUE } else { t.apply(Name::Model(what), 1, &[life, provenance]) };
        t.all([
            t.truth(!(writes && self.is_constant(target))),
            self.world.is_well_defined(target.lane),
            if R::IS_SOURCE { self.is_initialised(target.lane) } else { Term::TRUE },
            if R::IS_SOURCE && self.world.is_unaided { self.is_not_null(target) } else { Term::TRUE },
            t.is_in_space(provenance, target.space),
            in_bounds,
            if is_stacked { Term::TRUE } else { may_be("may be read") },
            if writes { may_be("may be written") } else { Term::TRUE },
        ])
    }

    /// The bytes of an access to a `ty`, which must be there and be aligned.
    pub(super) fn touch(&mut self, target: Target, ty: &Type, align: u64, writes: bool) -> Outcome<Extent> {
        let t = self.terms;
        let len = t.int(64, self.world.surroundings.module.layout.store_size(ty));
        let is_accessible =
            if len == t.int(64, 0) { Term::TRUE } else { self.is_accessible(target, len, writes) };
        self.require(t.and(is_accessible, t.is_aligned(target.lane.bits, align)))?;
        Ok(Extent::Bytes { start: target.start, len })
    }

    fn pieces(&self, ty: &Type) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (offset, leaf) in self.world.surroundings.module.layout.leaves(ty) {
            let (lanes, lane_width, is_pointer) =
                (leaf.lane_count(), self.width_of(&leaf), leaf.holds_pointer());
            if lane_width.is_multiple_of(8) {
                let offsets = (0..lanes).map(|lane| offset + lane * u64::from(lane_width / 8));
                pieces.extend(offsets.map(|offset| Piece { offset, lanes: 1, lane_width, is_pointer }));
            } else {
                pieces.push(Piece { offset, lanes: lanes as usize, lane_width, is_pointer });
            }
        }
        pieces
    }

    /// The memory that `inst` reads `extent` from.
    fn memory_for(&mut self, inst: Inst, target: Target, extent: Extent) -> Outcome<Memory> {
        let (partition, cell) = (target.partition, self.state.cell(target.partition));
        let is_constant = self.is_constant(target) && partition == Partition::OPEN;
        let fixed = self.objects.get(&target.start.provenance).and_then(|object| object.contents);
        let fixed = fixed.or_else(|| is_constant.then(|| self.world.constant_memory()));
        let span =
            Some(cell.span).filter(|_| fixed.is_none() && self.world.partitions.is_contested(partition));
        let memory = fixed.unwrap_or(cell.memory);
        self.role.read(self.state.at, inst, Access { partition, extent, before: memory, after: memory, span })
    }

    pub(super) fn load(&mut self, inst: Inst, pointer: Value, lane: Lane, align: u64) -> Outcome<Lanes> {
        let (t, ty, target) = (self.terms, &self.function[inst].ty, self.target(pointer, lane));
        let extent = self.touch(target, ty, align, false)?;
        // No pointer that was made apart from an object reaches it before it escapes.
        for object in if R::IS_SOURCE && extent.as_run(t).is_some_and(|it| it.1 > 0) {
            self.unescaped()
        } else {
            Vec::new()
        } {
            self.require(t.ne(target.start.provenance, object))?;
        }
        let memory = self.memory_for(inst, target, extent)?;
        let read = |piece: Piece| {
            let mut lane =
                self.world.read(target.partition, memory, t.offset(target.start, piece.offset), piece.len());
            let mut bits = t.extract(lane.bits, 0, piece.width());
            if piece.width() < t.width(lane.bits) {
                // Only a store of the same type leaves bytes that such a load is sure to understand.
                let is_as_stored = t.eq(lane.bits, self.with_spare_bits(bits));
                let misread = t.apply(Name::Model("misread"), piece.width() + 1, &[lane.bits]);
                lane.poison = t.or(lane.poison, t.and(t.not(is_as_stored), t.is_negative(misread)));
                bits = t.ite(is_as_stored, bits, t.extract(misread, 0, piece.width()));
            }
            let provenance = if piece.is_pointer { lane.provenance } else { t.plain(bits).provenance };
            self.regroup(&[Lane { bits, provenance, ..lane }], piece.lane_width)
        };
        Ok(self.pieces(ty).into_iter().flat_map(read).collect())
    }

    /// `bits` as whole bytes. What a store puts in the spare bits is not specified.
    fn with_spare_bits(&self, bits: Term) -> Term {
        let t = self.terms;
        match t.width(bits).next_multiple_of(8) - t.width(bits) {
            0 => bits,
            spare => t.concat(t.apply(Name::Model("spare bits"), spare, &[bits]), bits),
        }
    }

    /// Arbitrary contents for a partition.
    pub(super) fn new_contents(&mut self, partition: Partition) -> Memory {
        let name = self.unknown(Purpose::Contents(partition), 32);
        self.world.memories.arbitrary(name)
    }

    /// Contents that the semantics leave open.
    fn unspecified(&mut self, partition: Partition) -> Data {
        Data::Same(self.new_contents(partition))
    }

    pub(super) fn overwrite(&mut self, partition: Partition, extent: Extent, data: Data) {
        let memory = &mut self.state.cell_mut(partition).memory;
        *memory = self.world.memories.write(self.place, *memory, extent, data);
    }

    /// Makes the writes of one instruction, which together cover `extent`.
    fn write(
        &mut self,
        inst: Inst,
        partition: Partition,
        extent: Extent,
        writes: impl IntoIterator<Item = (Extent, Data)>,
    ) -> Outcome {
        let before = self.state.cell(partition).memory;
        writes.into_iter().for_each(|(extent, data)| self.overwrite(partition, extent, data));
        let Cell { memory: after, span, .. } = self.state.cell(partition);
        let access = Access {
            partition,
            extent,
            before,
            after,
            span: Some(span).filter(|_| !self.world.partitions.is_private_alloca(partition)),
        };
        self.state.cell_mut(partition).memory = self.role.write(self.state.at, inst, access)?;
        Ok(())
    }

    pub(super) fn store(
        &mut self,
        inst: Inst,
        pointer: Value,
        lane: Lane,
        align: u64,
        ty: &Type,
        value: &[Lane],
    ) -> Outcome {
        let target = self.target(pointer, lane);
        let extent = self.touch(target, ty, align, true)?;
        let filled: u64 = self.pieces(ty).iter().map(|piece| u64::from(piece.len())).sum();
        let has_padding = filled < self.world.surroundings.module.layout.store_size(ty);
        let padding = has_padding.then(|| (extent, self.unspecified(target.partition)));
        let writes = self.writes_of(target.start, ty, value);
        self.write(inst, target.partition, extent, padding.into_iter().chain(writes))
    }

    /// The writes that put a value at `start`, padding aside.
    pub(super) fn writes_of(&self, start: Pointer, ty: &Type, mut value: &[Lane]) -> Vec<(Extent, Data)> {
        let t = self.terms;
        let write = |piece: Piece| {
            let lane = self
                .regroup(value.split_off(..piece.lanes).expect("a lane for each piece"), piece.width())[0];
            let lane = Lane { bits: self.with_spare_bits(lane.bits), ..lane };
            (t.bytes(t.offset(start, piece.offset), piece.len().into()), Data::Value(lane))
        };
        self.pieces(ty).into_iter().map(write).collect()
    }

    /// The bytes of a `memset` or a copy, which must be there unless there are none.
    pub(super) fn touch_block(&mut self, target: Target, len: Lane, writes: bool) -> Outcome<Extent> {
        let t = self.terms;
        let wide = t.resize(Sign::Unsigned, len.bits, 64);
        self.require(t.and(
            self.world.is_well_defined(len),
            t.or(t.is_zero(wide), self.is_accessible(target, wide, writes)),
        ))?;
        Ok(Extent::Bytes { start: target.start, len: wide })
    }

    pub(super) fn memset(&mut self, inst: Inst, to: Target, byte: Lane, len: Lane) -> Outcome {
        let extent = self.touch_block(to, len, true)?;
        self.write(inst, to.partition, extent, [(extent, Data::Splat(byte))])
    }

    pub(super) fn copy(
        &mut self,
        inst: Inst,
        to: Target,
        from: Target,
        len: Lane,
        may_overlap: bool,
    ) -> Outcome {
        let t = self.terms;
        let (written, read) = (self.touch_block(to, len, true)?, self.touch_block(from, len, false)?);
        if !may_overlap && to.partition == from.partition && !t.plainly_apart(written, read) {
            let overlap = t.or(t.holds(written, from.start), t.holds(read, to.start));
            self.require(t.or(t.eq(to.start.address, from.start.address), t.not(overlap)))?;
        }
        let memory = self.memory_for(inst, from, read)?;
        let data = self.world.memories.copy_of(memory, from.start, t.resize(Sign::Unsigned, len.bits, 64));
        self.write(inst, to.partition, written, [(written, data)])
    }

    /// `lifetime.start` and `lifetime.end` both leave the object with no contents to rely on.
    pub(super) fn mark_lifetime(&mut self, inst: Inst, marker: &'static str, object: Target) -> Outcome {
        let extent = match self.world.partitions.is_private_alloca(object.partition) {
            true => Extent::All,
            false => Extent::Object(object.start.provenance),
        };
        let life = &mut self.state.cell_mut(self.world.partitions.keeper(object.partition)).life;
        *life = self.terms.apply(Name::Model(marker), 32, &[*life, object.start.provenance]);
        let contents = self.unspecified(object.partition);
        self.write(inst, object.partition, extent, [(extent, contents)])
    }
}
