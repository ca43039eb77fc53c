//! Allocas, loads, stores, atomic operations and copies.

use smallvec::smallvec;
use veriptx_ir::semantics::{self, Domain, Sign};
use veriptx_ir::{AddrSpace, AtomicOp, Atomicity, BinaryOp, Bits, Flags, FloatOp, Inst, Op, Type, Value};
use veriptx_syntax::ptx;

use super::casts::Evidence;
use super::{Access, Action, Definition, Event, Place, Tracer, unmodelled};
use crate::rules::lower::data::{Data, Lane, Lanes};
use crate::rules::lower::origins::Origin;
use crate::term::Term;
use crate::verdict::Outcome;

/// A window starts at a multiple of this, so an address is as aligned in its space as it is among the generic ones. That
/// of parameters is aligned to 16 bytes, which is all that an access to one needs.
const WINDOW_ALIGN: u64 = 1 << 16;

impl Tracer<'_> {
    pub(super) fn alloca(&mut self, inst: Inst, element: &Type, count: Value, align: u64) -> Outcome<Lane> {
        let (t, frame) = (self.t, self.world.frame);
        let address = match (if self.is_source() { &frame.source } else { &frame.target }).get(&inst.into()) {
            Some(&address) => address,
            None if !self.is_source() && ptx::is_param_array(&self.function[inst]) => t.unknown(64),
            None => {
                let (count, each) = (self.scalar(count)?, t.int(64, self.module.layout.alloc_size(element)));
                let size = count.map(t.binary(BinaryOp::Mul, t.resize(Sign::Unsigned, count.bits, 64), each));
                let (name, operands) = (format!("alloca, align {align}"), vec![Data::of(t, size)]);
                self.event(Event { name, operands, ..Event::default() }, |_| Data::unknown(t, 64, 64))
                    .lane(t, 0, 64)
                    .bits
            }
        };
        Ok(Lane::of(self.cast_pointer(address, AddrSpace::GENERIC, &self.function[inst].ty)))
    }

    pub(super) fn place(&mut self, pointer: Value, align: u64) -> Outcome<Place> {
        let (lane, space) =
            (self.scalar(pointer)?, self.function.type_of(pointer).address_space().unwrap_or_default());
        let mut origin = self.origins.and_then(|it| it.of(pointer)).unwrap_or(Origin::within(space));
        origin.space = self.world.space(origin.space);
        // PTX cuts a register down to the width of the space's addresses.
        let is_short = space == AddrSpace::SHARED && self.world.modules[0].layout.pointer_width(space) == 32;
        let address = if is_short { self.t.resize(Sign::Unsigned, lane.bits, 32) } else { lane.bits };
        let bits = self.cast_pointer(address, space, &Type::PTR);
        // Perhaps no byte of it is accessed.
        self.note_within_if(self.at.reach, bits, space, Evidence::Cast);
        Ok(Place {
            address: Lane { bits, ..lane },
            origin,
            align: align.min(WINDOW_ALIGN).max(1 << self.zeros_of(pointer, bits).min(WINDOW_ALIGN.ilog2())),
            is_uniform: false,
        })
    }

    /// What the source knows of the address, or what the target needs of it.
    pub(super) fn alignment(&self, inst: Inst, pointer: Value, stated: u64) -> u64 {
        if self.is_source() { self.world.alignments.of(inst, pointer, stated) } else { stated }
    }

    fn advanced(&self, place: Place, bytes: u64) -> Place {
        let address = Lane { bits: self.t.add(place.address.bits, self.t.int(64, bytes)), ..place.address };
        Place { address, align: 1 << (place.align | bytes).trailing_zeros(), ..place }
    }

    /// Gives `size` bytes, as unknowns of `unit` bits.
    pub(super) fn read(&mut self, place: Place, size: u64, unit: u32, manner: Manner) -> Data {
        let mut data = Data::unknown(self.t, 8 * size, unit);
        if self.is_source() || unit >= 32 {
            self.note_read(place.address.bits, &data);
        } else {
            // Each narrow element most likely stands for a read of its own.
            let element =
                |(start, lane): (u64, Lane)| (lane.bits, Definition::Element(place.address.bits, start / 8));
            self.trace.definitions.extend(data.pieces().map(element));
        }
        if self.is_source() && !self.world.is_described() && manner != Manner::Volatile && size > 0 {
            data = self.forwarded(place, &data);
            // A copy onto itself must leave the bits as they are, even those of poison. And to asm they are only bits.
            if manner == Manner::Copy || self.inst.is_some_and(|it| !self.world.original.owns(it.into())) {
                data = Data::new(data.width, data.pieces().map(|(start, lane)| (start, Lane::of(lane.bits))));
            }
        }
        self.transfer(place, data.clone(), false, manner);
        data
    }

    pub(super) fn note_read(&mut self, address: Term, data: &Data) {
        let unknowns = data.pieces().map(|(start, lane)| (lane.bits, Definition::Read(address, start)));
        self.trace.definitions.extend(unknowns);
    }

    pub(super) fn write(&mut self, place: Place, data: Data, manner: Manner) {
        self.transfer(place, data, true, manner);
    }

    fn transfer(&mut self, place: Place, data: Data, writes: bool, manner: Manner) {
        let is_volatile = manner == Manner::Volatile && !place.origin.is_private();
        // Bytes of the stack have addresses of 32 bits there, if the IR says so.
        let stack = AddrSpace::LOCAL;
        if place.origin.space == stack && self.module.layout.pointer_width(stack) == 32 && data.width > 0 {
            let (t, window) = (self.t, self.world.window(stack));
            let short = t.extract(t.sub(place.address.bits, window), 0, 32);
            self.note_lemma(t.eq(place.address.bits, t.to_generic(short, stack)));
        }
        let unused = self.inst.map_or(0, |it| ptx::unused_bytes(&self.function[it]));
        if data.width > 0 {
            self.act(Action::Access(Access {
                place,
                data,
                writes,
                is_volatile,
                outlasts_write: manner == Manner::Copy,
                unused,
            }));
        }
    }

    /// The array in `.param` that `pointer` is in, and the first bit there.
    pub(super) fn array_at(&self, pointer: Value) -> Option<(Value, u64)> {
        let function = self.function;
        let (base, offset) = match function.definition(pointer) {
            _ if self.is_source() => return None,
            Some(Op::Gep { base, indices, .. }) => {
                (*base, function.as_int(*indices.first()?).and_then(Bits::to_u64)?)
            }
            _ => (pointer, 0),
        };
        let is_array =
            base.as_inst().map_or(self.arrays.contains_key(&base), |it| ptx::is_param_array(&function[it]));
        is_array.then_some((base, offset.checked_mul(8)?))
    }

    /// What an array in `.param` holds, if it has the `width` bits from `start` on.
    pub(super) fn array(&mut self, array: Value, start: u64, width: u64) -> Outcome<&mut Data> {
        let size = match self.function.definition(array) {
            Some(Op::Alloca { element, .. }) => self.module.layout.alloc_size(element),
            _ => 0,
        };
        let data = self.arrays.entry(array).or_insert_with(|| Data::new(8 * size, []));
        if start.saturating_add(width) <= data.width {
            Ok(data)
        } else {
            unmodelled("an access past a `.param` array")
        }
    }

    pub(super) fn access(&mut self, inst: Inst) -> Outcome<Lanes> {
        let (t, function, data) = (self.t, self.function, &self.function[inst]);
        let (&pointer, access) = data.op.access().expect("an access");
        let (ty, stored) = match data.op {
            Op::Load { .. } => (&data.ty, None),
            Op::Store { value, .. } | Op::AtomicRmw { value, .. } | Op::CmpXchg { new: value, .. } => {
                (function.type_of(value), Some(self.operand(value)?))
            }
            _ => unreachable!("an access"),
        };
        let width = 8 * self.module.layout.store_size(ty);
        if let Some((array, start)) = self.array_at(pointer) {
            let stored = stored.map(|lanes| self.encode(ty, &lanes));
            let align = match (array, function.definition(array)) {
                (Value::Param(index), _) => {
                    function.attributes.param(index as usize).int("align").unwrap_or(1)
                }
                (_, Some(&Op::Alloca { align, .. })) => align,
                _ => 1,
            };
            let contents = self.array(array, start, width)?;
            match stored {
                _ if access.atomic.is_some()
                    || access.align > align
                    || !start.is_multiple_of(8 * access.align) =>
                {
                    return unmodelled("this access to a `.param` array");
                }
                Some(stored) => contents.overwrite(t, start, &stored),
                None => {
                    let (mut loaded, unused) = (contents.part(t, start, width), ptx::unused_bytes(data));
                    for byte in (0..32.min(width / 8)).filter(|it| unused >> it & 1 == 1) {
                        loaded.overwrite(t, 8 * byte, &Data::unknown(t, 8, 8));
                    }
                    return Ok(self.decode(ty, &loaded));
                }
            }
            return if let Value::Param(_) = array {
                unmodelled("a write to a parameter")
            } else {
                Ok(Lanes::new())
            };
        }

        let mut place = self.place(pointer, self.alignment(inst, pointer, access.align))?;
        place.origin.is_unchanging |= stored.is_none() && data.metadata.get("invariant.load").is_some();
        place.is_uniform = data.metadata.get(ptx::marks::UNIFORM).is_some();
        let manner = if access.volatile { Manner::Volatile } else { Manner::Plain };
        match (&data.op, stored) {
            (op, stored) if access.atomic.is_some() && !(self.is_source() && place.origin.is_private()) => {
                if self.is_source()
                    && place.origin.has_stack_source
                    && place.origin.space == AddrSpace::GENERIC
                {
                    return unmodelled("an atomic access that may or may not be to the stack");
                }
                self.atomic(op, place, ty, stored)
            }
            (Op::Load { .. }, _) => Ok(self.load(place, ty, manner)),
            (op, Some(stored)) => {
                let old =
                    if matches!(op, Op::Store { .. }) { Lanes::new() } else { self.load(place, ty, manner) };
                let (new, result) = self.updated(op, ty, old, stored)?;
                self.store(place, ty, &new, manner);
                Ok(result)
            }
            _ => unreachable!("only a load stores nothing"),
        }
    }

    /// What `op` leaves in memory that held `old`, and its result.
    pub(super) fn updated(
        &mut self,
        op: &Op,
        ty: &Type,
        old: Lanes,
        stored: Lanes,
    ) -> Outcome<(Lanes, Lanes)> {
        let t = self.t;
        Ok(match *op {
            Op::AtomicRmw { op, .. } => {
                let update =
                    |(old, new): (&Lane, &Lane)| Ok(new.map(self.atomic_result(op, ty, old.bits, new.bits)?));
                (old.iter().zip(&stored).map(update).collect::<Outcome<_>>()?, old)
            }
            Op::CmpXchg { expected, .. } => {
                let expected = self.scalar(expected)?;
                let is_same = expected.map(t.eq(old[0].bits, expected.bits));
                (
                    smallvec![Lane::of(t.ite(is_same.bits, stored[0].bits, old[0].bits))],
                    smallvec![old[0], is_same],
                )
            }
            _ => (stored, old),
        })
    }

    fn atomic_result(&mut self, op: AtomicOp, ty: &Type, old: Term, operand: Term) -> Outcome<Term> {
        let extremum = |this: &mut Self, name| {
            let args = [old, operand].map(|it| smallvec![Lane::of(it)]);
            Ok(this.float_intrinsic(name, Flags::NONE, ty, &args)?[0].bits)
        };
        match (op, semantics::atomic_update(self.t, op, old, operand)) {
            (_, Some(new)) => Ok(new),
            (AtomicOp::FAdd, _) => self.float_binary(FloatOp::Add, Flags::NONE, ty, [old, operand]),
            (AtomicOp::FSub, _) => self.float_binary(FloatOp::Sub, Flags::NONE, ty, [old, operand]),
            (AtomicOp::FMax, _) => extremum(self, "maxnum"),
            (AtomicOp::FMin, _) => extremum(self, "minnum"),
            (AtomicOp::FMaximum, _) => extremum(self, "maximum"),
            _ => extremum(self, "minimum"),
        }
    }

    /// The unknowns that a scalar or a vector is read as: its lanes, if those are whole bytes.
    fn unit(&self, leaf: &Type) -> u32 {
        Some(self.width_of(leaf)).filter(|width| width.is_multiple_of(8)).unwrap_or(64)
    }

    fn load(&mut self, place: Place, ty: &Type, manner: Manner) -> Lanes {
        let mut lanes = Lanes::new();
        for (offset, leaf) in self.module.layout.leaves(ty) {
            let size = self.module.layout.store_size(&leaf);
            let data = self.read(self.advanced(place, offset), size, self.unit(&leaf), manner);
            lanes.extend(self.decode(&leaf, &data));
        }
        lanes
    }

    /// A scalar or a vector as whole bytes. The spare bits may be any, and are zeros.
    pub(super) fn padded(&self, leaf: &Type, lanes: &[Lane]) -> Data {
        let (mut data, used) = (self.encode(leaf, lanes), self.module.layout.bit_size(leaf));
        if used < data.width {
            let zeros = Lane { bits: self.t.int((data.width - used) as u32, 0), ..lanes[lanes.len() - 1] };
            data.overwrite(self.t, used, &Data::of(self.t, zeros));
        }
        data
    }

    fn store(&mut self, place: Place, ty: &Type, mut lanes: &[Lane], manner: Manner) {
        // Its padding becomes `undef`.
        if ty.is_aggregate() {
            self.poison_since = self.trace.steps.len();
        }
        for (offset, leaf) in self.module.layout.leaves(ty) {
            let own = lanes.split_off(..leaf.lane_count() as usize).expect("lanes for each leaf");
            self.write(self.advanced(place, offset), self.padded(&leaf, own), manner);
        }
    }

    fn atomic(&mut self, op: &Op, place: Place, ty: &Type, stored: Option<Lanes>) -> Outcome<Lanes> {
        let (t, width) = (self.t, 8 * self.module.layout.store_size(ty));
        let (mut operands, mut stored) = (Vec::new(), stored.unwrap_or_default());
        let is_relaxed = |it: Atomicity| !it.ordering.acquires() && !it.ordering.releases();
        let name = match *op {
            Op::AtomicRmw { op: AtomicOp::Sub, .. } => {
                stored.iter_mut().for_each(|it| *it = it.map(t.sub(t.like(it.bits, 0), it.bits)));
                "add".into()
            }
            // A sum of `float`s may flush denormals, and a difference may not.
            Op::AtomicRmw { op: AtomicOp::FSub, .. } if *ty.scalar() == Type::F32 => "fsub".into(),
            Op::AtomicRmw { op: op @ (AtomicOp::FAdd | AtomicOp::FSub), .. } => {
                if op == AtomicOp::FSub {
                    stored =
                        self.float_instruction(&Op::FloatNeg { value: () }, Flags::NONE, ty, ty, &[stored])?;
                }
                format!("fadd of {ty}")
            }
            Op::AtomicRmw { op: AtomicOp::Xchg, .. } => "xchg".into(),
            Op::AtomicRmw { op, .. } => format!("{op} of {ty}").replace(&format!("add of i{width}"), "add"),
            // A relaxed access that is not volatile may be dropped or merged.
            Op::Load { access, .. } | Op::Store { access, .. }
                if access.volatile && access.atomic.is_some_and(is_relaxed) =>
            {
                format!("volatile {}", op.opcode())
            }
            _ => op.opcode().into(),
        };
        if let Op::CmpXchg { expected, .. } = *op {
            // Success is computed from it too, and the two uses must agree.
            operands.push(Data::of(t, Lane { undef: Term::FALSE, ..self.scalar(expected)? }));
        }
        operands.extend((!stored.is_empty()).then(|| self.padded(ty, &stored)));
        let (name, atomicity) = (format!("atomic {name}"), op.access().and_then(|(_, access)| access.atomic));
        let event = Event { name, place: Some(place), atomicity, operands, ..Event::default() };
        let width = if matches!(op, Op::Store { .. }) { 0 } else { width };
        let reply = self.event(event, |this| Data::unknown(t, width, this.unit(ty)));
        let old = if reply.width == 0 { Lanes::new() } else { self.decode(ty, &reply) };
        if matches!(op, Op::CmpXchg { .. }) { Ok(self.updated(op, ty, old, stored)?.1) } else { Ok(old) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Plain,
    Volatile,
    /// Half of a copy whose two sides are apart, or are the same.
    Copy,
}
