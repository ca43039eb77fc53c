//! Allocas that the target keeps in registers.
//!
//! Only the source has such an alloca, and the source makes its own choices: whatever is unspecified in it is zero.
//! It is read one slice at a time, back through every merge, so that each read is the term of the target's register.
//! Any way of cutting a read is exact, so wrong slices can only lose the proof.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::constant_offset;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Inst, Op, OrderedMap, Type};

use super::{Machine, Outcome, Partition, Partitions, Role, Sampling, Side, State, World};
use crate::hints::{Content, Slice};
use crate::model::{Data, Extent, Found, Lane, Memory, MemoryNode, Place, Pointer};
use crate::term::{Term, Terms};
use crate::{Failure, Hints};

/// A lane, and whether it is plainly one written value, with one poison for all its bytes.
type Reading = (Lane, bool);

struct Sliced {
    alloca: Inst,
    slices: Vec<Slice>,
    /// Known once the alloca has run.
    start: Cell<Option<Pointer>>,
}

#[derive(Default)]
pub(crate) struct Slices {
    objects: OrderedMap<Partition, Sliced>,
    merged: RefCell<FxHashMap<(Memory, Pointer, u32), Reading>>,
    /// The private alloca that a copy has been made from, for each provenance.
    copied: RefCell<FxHashMap<Term, Partition>>,
}

/// A slice that an open loop is assumed to leave as one value.
pub(super) type Assumed = (Partition, Pointer, Slice);

impl Slices {
    pub(super) fn new([source, target]: [&Side<'_>; 2], partitions: &Partitions, hints: &Hints) -> Self {
        let placed = target.function.parents();
        let object = |(alloca, slices): (Inst, &[Slice])| {
            let is_gone = source.parents[alloca].is_some() && placed[alloca].is_none();
            let is_alloca = is_gone && matches!(source.function[alloca].op, Op::Alloca { .. });
            let partition = is_alloca.then(|| partitions.of(source, alloca.into()))?;
            let sliced = Sliced { alloca, slices: slices.into(), start: Cell::new(None) };
            partitions.is_private_alloca(partition).then_some((partition, sliced))
        };
        Self { objects: hints.dissolved().filter_map(object).collect(), ..Self::default() }
    }

    pub fn has(&self, partition: Partition) -> bool {
        self.objects.contains_key(&partition)
    }

    /// The first byte of the alloca that has `partition`, if it is one of these.
    pub fn locate(&self, partition: Partition) -> Option<Pointer> {
        self.objects.get(&partition)?.start.get()
    }

    pub(super) fn note_start(&self, partition: Partition, start: Pointer) {
        self.objects.get(&partition).inspect(|object| object.start.set(Some(start)));
    }

    pub(super) fn note_copy(&self, partition: Partition, from: Pointer) {
        self.copied.borrow_mut().insert(from.provenance, partition);
    }
}

impl World<'_> {
    pub(super) fn zeros(&self) -> Data {
        Data::Splat(self.terms.plain(self.terms.int(8, 0)))
    }

    /// `len` bytes from `start`, cut wherever a slice starts or ends: each part's offset and length.
    fn parts(&self, partition: Partition, start: Pointer, len: u64) -> Vec<(u64, u64)> {
        let object = &self.slices.objects[&partition];
        let offset =
            object.start.get().and_then(|it| self.terms.distance(it.address, start.address)?.to_u64());
        let mut cuts = vec![0, len];
        if let Some(offset) = offset {
            let slices = &object.slices[object.slices.partition_point(|slice| slice.end() <= offset)..];
            let inside = slices.iter().take_while(|slice| slice.offset < offset.saturating_add(len));
            cuts.extend(
                inside.flat_map(|it| [it.offset, it.end()]).map(|cut| cut.saturating_sub(offset).min(len)),
            );
        }
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2).map(|pair| (pair[0], pair[1] - pair[0])).collect()
    }

    pub(super) fn read_slices(&self, partition: Partition, memory: Memory, start: Pointer, len: u32) -> Lane {
        let t = self.terms;
        let read = |(offset, len)| self.read_slice(partition, memory, t.offset(start, offset), len as u32).0;
        let mut parts: Vec<Lane> = self.parts(partition, start, len.into()).into_iter().map(read).collect();
        let undef = self.decorrelate(&mut parts, Sampling::Lanes);
        let join = |low: Lane, high: Lane| Lane {
            bits: t.concat(high.bits, low.bits),
            poison: t.or(low.poison, high.poison),
            undef,
            ..low
        };
        parts.into_iter().reduce(join).expect("a read has a byte")
    }

    fn read_slice(&self, partition: Partition, memory: Memory, start: Pointer, len: u32) -> Reading {
        let (memory, found) = match self.memories.find(memory, start, len, usize::MAX) {
            Found::Value(lane) => return (lane, true),
            Found::At(memory, found) => (memory, found),
        };
        // The bytes may have been copied from elsewhere, and are then what a load would have given there.
        let copied =
            || self.slices.copied.borrow().get(&found.provenance).copied().unwrap_or(Partition::OPEN);
        let home = if found.provenance == start.provenance { partition } else { copied() };
        let (MemoryNode::Merge { arms, .. }, true) = (self.memories.node(memory), self.slices.has(home))
        else {
            return (self.read_unwritten(home, memory, found, len), false);
        };
        if let Some(&known) = self.slices.merged.borrow().get(&(memory, found, len)) {
            return known;
        }
        let read =
            |arm: Memory| stacker::maybe_grow(64 << 10, 1 << 20, || self.read_slice(home, arm, found, len));
        let (lanes, are_whole): (Vec<_>, Vec<_>) = arms
            .iter()
            .map(|&(condition, arm)| (condition, read(arm)))
            .map(|(when, it)| ((when, it.0), it.1))
            .unzip();
        let reading = (self.terms.lane_cases(&lanes), !are_whole.contains(&false));
        self.slices.merged.borrow_mut().insert((memory, found, len), reading);
        reading
    }

    /// The writes of a copy out of slices. Those that hold one value are written as that value.
    pub(super) fn copy_slices(
        &self,
        partition: Partition,
        memory: Memory,
        [to, from]: [Pointer; 2],
        len: u64,
    ) -> Vec<(Extent, Data)> {
        let t = self.terms;
        let write = |(offset, len): (u64, u64)| {
            let from = t.offset(from, offset);
            let reading =
                (len <= Slice::MAX_LEN.into()).then(|| self.read_slice(partition, memory, from, len as u32));
            let data = reading.filter(|it| it.1).map_or(Data::Copy(memory, from), |it| Data::Value(it.0));
            (t.bytes(t.offset(to, offset), len), data)
        };
        self.parts(partition, from, len).into_iter().map(write).collect()
    }

    fn is_as_claimed(&self, state: &State, (partition, start, slice): Assumed) -> bool {
        let (lane, is_whole) = self.read_slice(partition, state.cell(partition).memory, start, slice.len);
        match slice.content {
            Content::Number => is_whole && lane.provenance == self.terms.plain(lane.bits).provenance,
            Content::Pointer => is_whole,
            Content::Bytes => false,
        }
    }

    /// The step of the induction that [`Machine::forget_slices`] starts.
    pub(super) fn confirm_slices(&self, next: &State, assumed: &[Assumed]) -> Outcome {
        match assumed.iter().all(|&it| self.is_as_claimed(next, it)) {
            true => Ok(()),
            false => Err(Failure::unknown("a loop leaves more than one value in a slice of an alloca")),
        }
    }
}

impl<R: Role> Machine<'_, R> {
    /// The offset and the length of the bytes of `object` that `write` may change, if those are plain.
    fn written_bytes(&self, object: &Sliced, write: Inst) -> Option<(u64, u64)> {
        let (layout, op) = (&self.world.surroundings.module.layout, &self.function[write].op);
        let (pointer, len) = match (op, op.intrinsic()) {
            (&Op::Store { value, pointer, .. }, _) => {
                (pointer, layout.store_size(self.function.type_of(value)))
            }
            (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
                (call.args[0], self.function.as_int(call.args[2])?.to_u64()?)
            }
            _ => return None,
        };
        // A volatile copy may change its source too.
        let is_plain = !self
            .world
            .surroundings
            .effects
            .of(self.world.surroundings.module, self.function, write)
            .is_event;
        let (base, offset) = constant_offset(layout, self.function, pointer);
        (is_plain && base == object.alloca.into() && len < 1 << 32).then_some((offset.try_into().ok()?, len))
    }

    /// Gives arbitrary contents to what `writes`, which are a loop's, may change. A slice that enters the loop as one
    /// value is assumed to come round as one.
    pub(super) fn forget_slices(&mut self, partition: Partition, writes: &[Inst]) -> Vec<Assumed> {
        let (t, world) = (self.terms, self.world);
        let (object, contents) = (&world.slices.objects[&partition], self.new_contents(partition));
        let runs: Option<Vec<_>> = writes.iter().map(|&write| self.written_bytes(object, write)).collect();
        let Some(start) = object.start.get() else {
            self.overwrite(partition, Extent::All, Data::Same(contents));
            return Vec::new();
        };
        let changes = |slice: &&Slice| {
            runs.as_ref().is_none_or(|runs| {
                runs.iter().any(|&(from, len)| from < slice.end() && slice.offset < from + len)
            })
        };
        let changing = object
            .slices
            .iter()
            .filter(changes)
            .map(|&slice| (partition, t.offset(start, slice.offset), slice));
        let assumed: Vec<Assumed> = changing.filter(|&it| world.is_as_claimed(&self.state, it)).collect();

        let extent = |&(offset, len): &(u64, u64)| t.bytes(t.offset(start, offset), len);
        for extent in runs.map_or(vec![Extent::All], |runs| runs.iter().map(extent).collect()) {
            self.overwrite(partition, extent, Data::Same(contents));
        }
        for &(_, start, slice) in &assumed {
            let ty = if slice.content == Content::Pointer { Type::PTR } else { Type::Int(8 * slice.len) };
            let lane = self.arbitrary_lane(&ty, t.unknown(Terms::packed_width(8 * slice.len)));
            let lane = if world.may_be_undef_in(partition) { world.as_origin(lane) } else { lane };
            self.overwrite(partition, t.bytes(start, slice.len.into()), Data::Value(lane));
        }
        assumed
    }
}

impl World<'_> {
    /// What one of these allocas holds when its life starts.
    pub(super) fn zeroed(&self, memory: Memory) -> Memory {
        self.memories.write(Place::default(), memory, Extent::All, self.zeros())
    }
}
