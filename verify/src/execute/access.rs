//! Objects, and plain accesses to them.

use cranelift_entity::EntityRef;
use smallvec::smallvec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, BinaryOp, Inst, Type, Value};

use super::{Access, Machine, Outcome, Partition, Purpose, Role};
use crate::model::{Data, Extent, Lane, Lanes, Memory, Name, ObjectKind, Pointer};
use crate::term::Term;

#[derive(Clone, Copy)]
pub(super) struct Object {
    pub base: Term,
    pub size: Term,
    pub is_immortal: bool,
}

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

impl<R: Role> Machine<'_, R> {
    pub(super) fn alloca(&mut self, inst: Inst, element: &Type, align: u64, count: Lane) -> Outcome<Lanes> {
        let (t, ty) = (self.terms, &self.function[inst].ty);
        self.require(self.world.is_well_defined(count))?;
        let number = (self.params.len() + inst.index()) as u32;
        let provenance = t.provenance(AddrSpace::LOCAL, ObjectKind::Frame, Some(number), 0);
        let bits = self.aligned_address(Name::Numbered("alloca", number), self.width_of(ty), align);
        let each = t.int(64, self.world.surroundings.module.layout.alloc_size(element));
        let size = t.binary(BinaryOp::Mul, t.resize(Sign::Unsigned, count.bits, 64), each);
        if !t.is_constant(size) {
            // This names the size in the source, and so holds the target to it.
            self.require(t.eq(size, t.apply(Name::Numbered("size of alloca", number), 64, &[])))?;
        }
        let base = t.to_generic(bits, ty.address_space().unwrap_or_default());
        self.objects.insert(provenance, Object { base, size, is_immortal: false });
        Ok(smallvec![Lane { provenance, ..t.plain(bits) }])
    }

    /// Whether `len` bytes from a generic address lie in the object.
    pub(super) fn in_bounds(&self, provenance: Term, address: Term, len: Term) -> Term {
        let t = self.terms;
        let of_object = |what| t.apply(Name::Model(what), 64, &[provenance]);
        let (base, size) = self
            .objects
            .get(&provenance)
            .map_or_else(|| (of_object("base"), of_object("size")), |it| (it.base, it.size));
        let offset = t.sub(address, base);
        t.and(t.at_most(Sign::Unsigned, offset, size), t.at_most(Sign::Unsigned, len, t.sub(size, offset)))
    }

    pub(super) fn target(&self, pointer: Value, lane: Lane) -> Target {
        let space = self.function.type_of(pointer).address_space().unwrap_or_default();
        self.target_in(self.world.partitions.of(self.side, pointer), space, lane)
    }

    pub(super) fn target_in(&self, partition: Partition, space: AddrSpace, lane: Lane) -> Target {
        let settled = self.terms.settle(lane, space);
        let start = Pointer { provenance: self.terms.assuming_space(settled.provenance, space), ..settled };
        Target { partition, space, lane, start }
    }

    /// Whether `len` bytes may be read, or written.
    pub(super) fn is_accessible(&self, target: Target, len: Term, writes: bool) -> Term {
        let t = self.terms;
        let provenance = t.settle(target.lane, target.space).provenance;
        let life = self.state.cell(self.world.partitions.keeper(target.partition)).life;
        let is_immortal =
            t.is_constant(life) || self.objects.get(&provenance).is_some_and(|object| object.is_immortal);
        // A dead alloca may be read but not written, so a read must not excuse a write.
        let permission = Name::Model(if writes { "may be written" } else { "may be read" });
        t.all([
            self.world.is_well_defined(target.lane),
            t.is_in_space(provenance, target.space),
            self.in_bounds(provenance, target.start.address, len),
            if is_immortal { Term::TRUE } else { t.apply(permission, 1, &[life, provenance]) },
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
        let memory = match target.space {
            AddrSpace::CONSTANT if target.partition == Partition::OPEN => {
                self.world.memories.arbitrary(self.terms.apply(Name::Model("constant memory"), 32, &[]))
            }
            _ => self.state.cell(target.partition).memory,
        };
        self.role.read(
            self.state.at,
            inst,
            Access { partition: target.partition, extent, before: memory, after: memory },
        )
    }

    pub(super) fn may_hold_undef(&self, partition: Partition) -> bool {
        self.world.may_hold_undef || self.world.partitions.is_private_alloca(partition)
    }

    pub(super) fn load(&mut self, inst: Inst, pointer: Value, lane: Lane, align: u64) -> Outcome<Lanes> {
        let (t, ty, target) = (self.terms, &self.function[inst].ty, self.target(pointer, lane));
        let extent = self.touch(target, ty, align, false)?;
        let memory = self.memory_for(inst, target, extent)?;
        let read = |piece: Piece| {
            let (mut lane, is_forwarded) =
                self.world.memories.read(memory, t.offset(target.start, piece.offset), piece.len());
            if !is_forwarded && self.may_hold_undef(target.partition) {
                // Two loads of one `undef` need not agree, so the solver must not see that they read the same bytes.
                lane = self.world.as_origin(Lane { bits: t.veil(lane.bits), ..lane });
            }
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
        let access = Access { partition, extent, before, after: self.state.cell(partition).memory };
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
        mut value: &[Lane],
    ) -> Outcome {
        let (t, target) = (self.terms, self.target(pointer, lane));
        let extent = self.touch(target, ty, align, true)?;
        let pieces = self.pieces(ty);
        let mut writes = Vec::new();
        if pieces.iter().map(|piece| u64::from(piece.len())).sum::<u64>()
            < self.world.surroundings.module.layout.store_size(ty)
        {
            writes.push((extent, Data::Same(self.new_contents(target.partition))));
        }
        for piece in pieces {
            let mut lane = self
                .regroup(value.split_off(..piece.lanes).expect("a lane for each piece"), piece.width())[0];
            lane.bits = self.with_spare_bits(lane.bits);
            writes
                .push((t.bytes(t.offset(target.start, piece.offset), piece.len().into()), Data::Value(lane)));
        }
        self.write(inst, target.partition, extent, writes)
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
        self.write(inst, to.partition, written, [(written, Data::Copy(memory, from.start))])
    }

    /// `lifetime.start` and `lifetime.end` both leave the object with no contents to rely on.
    pub(super) fn mark_lifetime(&mut self, inst: Inst, marker: &'static str, object: Target) -> Outcome {
        let extent = match self.world.partitions.is_private_alloca(object.partition) {
            true => Extent::All,
            false => Extent::Object(object.start.provenance),
        };
        let life = &mut self.state.cell_mut(self.world.partitions.keeper(object.partition)).life;
        *life = self.terms.apply(Name::Model(marker), 32, &[*life, object.start.provenance]);
        let contents = self.new_contents(object.partition);
        self.write(inst, object.partition, extent, [(extent, Data::Same(contents))])
    }
}
