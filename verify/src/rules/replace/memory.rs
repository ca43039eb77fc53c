//! Whether the bytes of a load are the same at two points, so that it may be reused or moved.
//!
//! That holds if nothing between the two may write them, or let another thread. Two pointers are told apart by their
//! spaces, by the objects that they are computed from, or by constant offsets from one value. All this is asked of the
//! target, which has the source's writes and events.

use std::cell::OnceCell;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::analysis::{Escapes, Region, Root, constant_offset, global_offset};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, Block, CastOp, Inst, Op, Symbol, Type, Value};

use super::lockstep::{Lockstep, Side};
use super::order::Order;
use crate::rules::instructions::is_removable;
use crate::symbolic::event_access;

/// A block, and a point in it.
pub(super) type Point = (Block, u32);

#[derive(Clone, PartialEq)]
enum Object {
    /// An alloca, a `byval` copy, or what a `noalias` parameter points to, that only this function can name.
    Hidden(Root),
    /// An alloca or a `byval` copy that has escaped.
    Frame(Root),
    /// `None` for the dynamic shared arrays, which may all overlap.
    Global(Option<Symbol>),
    /// It was there before the call.
    Argument,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Base<'a> {
    Value(Value),
    Global(&'a Symbol),
}

struct Location<'a> {
    object: Object,
    space: AddrSpace,
    /// From how far after what, and how many bytes. `None` for any of the object.
    bytes: Option<(Base<'a>, i64, u64)>,
}

impl Location<'_> {
    fn may_overlap(&self, other: &Self) -> bool {
        let may_be_one = match (&self.object, &other.object) {
            (ours, theirs) if ours == theirs => true,
            (Object::Unknown, known) | (known, Object::Unknown) => !matches!(known, Object::Hidden(_)),
            (Object::Argument, known) | (known, Object::Argument) => matches!(known, Object::Global(_)),
            _ => false,
        };
        let are_apart =
            self.bytes.zip(other.bytes).is_some_and(|((a, from, len), (b, other_from, other_len))| {
                let distance = i128::from(other_from) - i128::from(from);
                a == b && (distance >= len.into() || -distance >= other_len.into())
            });
        may_be_one && self.space.may_overlap(other.space) && !are_apart
    }
}

/// An instruction that may change memory.
struct Writer<'a> {
    inst: Inst,
    at: Point,
    /// What it reaches through its operands.
    locations: SmallVec<[Location<'a>; 1]>,
    /// What it, or another thread because of it, may change besides.
    region: Region,
}

pub(super) struct Memory<'a> {
    lockstep: &'a Lockstep<'a>,
    order: Order<'a>,
    /// Those of the target and of the source. An object is hidden only if it escapes in neither.
    escapes: [Escapes; 2],
    /// In the order of their blocks' numbers, and of their points.
    writers: Vec<Writer<'a>>,
    /// Positions among those: of the writers that name each hidden object, and under `None` of all that reach another.
    reaching: FxHashMap<Option<Root>, Vec<usize>>,
}

impl<'a> Memory<'a> {
    pub fn new(lockstep: &'a Lockstep<'a>) -> Self {
        let Lockstep { module, effects, target, .. } = *lockstep;
        let (order, escapes) =
            (Order::new(lockstep), [target, lockstep.source].map(|it| Escapes::new(module, it)));
        let mut this = Self { lockstep, order, escapes, writers: Vec::new(), reaching: FxHashMap::default() };
        for inst in this.order.blocks().flat_map(|block| &target[block].insts).copied().collect::<Vec<_>>() {
            let place =
                lockstep.place(Side::Target, inst).filter(|_| !is_removable(module, effects, target, inst));
            let Some(writer) = place.map(|it| this.writer(inst, (it.block, it.point))) else { continue };
            let hidden = |it: &Location<'_>| {
                if let Object::Hidden(root) = &it.object { Some(root.clone()) } else { None }
            };
            let is_wide = !matches!(writer.region, Region::Nothing | Region::Operands);
            for key in writer.locations.iter().map(hidden).chain(is_wide.then_some(None)) {
                this.reaching.entry(key).or_default().push(this.writers.len());
            }
            this.writers.push(writer);
        }
        this
    }

    fn writer(&self, inst: Inst, at: Point) -> Writer<'a> {
        let Lockstep { module, effects, target, .. } = *self.lockstep;
        let (op, effects) = (&target[inst].op, effects.of(module, target, inst));
        let size = |value| Some(module.layout.store_size(target.type_of(value)));
        let pointers: SmallVec<[(Value, Option<u64>); 1]> = match (op, op.intrinsic()) {
            (&(Op::Store { pointer, value, .. } | Op::AtomicRmw { pointer, value, .. }), _) => {
                [(pointer, size(value))].into()
            }
            (&Op::CmpXchg { pointer, new, .. }, _) => [(pointer, size(new))].into(),
            (&Op::Load { pointer, .. }, _) => [(pointer, size(inst.into()))].into(),
            (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) if !effects.is_event => {
                [(call.args[0], target.as_int(call.args[2]).and_then(|it| it.to_u64()))].into()
            }
            (Op::Call(call), Some(Kind::LifetimeStart | Kind::LifetimeEnd)) => [(call.args[0], None)].into(),
            _ if effects.changes == Region::Nothing => SmallVec::new(),
            _ => {
                let may_write = |index| event_access(module, op, index).writes();
                let operands = op.operands().into_iter().enumerate();
                operands
                    .filter(|&(index, &it)| target.type_of(it).holds_pointer() && may_write(index))
                    .map(|it| (*it.1, None))
                    .collect()
            }
        };
        // A release changes nothing itself, but it may hand any bytes to another thread.
        let region =
            if effects.publishes == Region::Everything { Region::Everything } else { effects.changes };
        Writer {
            inst,
            at,
            locations: pointers.into_iter().map(|(pointer, len)| self.location(pointer, 0, len)).collect(),
            region,
        }
    }

    fn location(&self, pointer: Value, skipped: u64, len: Option<u64>) -> Location<'a> {
        let Lockstep { module, target, .. } = *self.lockstep;
        let source = |it: &Value| match target.definition(*it)? {
            &Op::Gep { base, .. }
            | &Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value: base } => Some(base),
            _ => None,
        };
        let chain: SmallVec<[Value; 4]> = std::iter::successors(Some(pointer), source).take(64).collect();
        let is_byval = |index: u32| target.attributes.param(index as usize).typed("byval").is_some();
        let outside = if target.is_kernel() { AddrSpace::GLOBAL } else { AddrSpace::GENERIC };
        let has_escaped = |root: &Root| self.escapes.iter().any(|it| it.has_escaped(root));
        let own = |root: Root| {
            if has_escaped(&root) { Object::Frame(root) } else { Object::Hidden(root) }
        };
        let (object, home) = match (self.escapes[0].root(target, pointer), chain.last()) {
            (Some(root @ Root::Alloca(_)), _) => (own(root), AddrSpace::LOCAL),
            (Some(root @ Root::Param(index)), _) if is_byval(index) => (own(root), AddrSpace::GENERIC),
            (Some(root @ Root::Param(index)), _) => {
                let object = if has_escaped(&root) { Object::Argument } else { Object::Hidden(root) };
                (
                    object,
                    if *target.type_of(Value::Param(index)) == Type::PTR {
                        outside
                    } else {
                        AddrSpace::GENERIC
                    },
                )
            }
            (Some(Root::Global(name)), _) => match module.globals.get(&name) {
                Some(global) => (Object::Global((!global.is_dynamic_shared()).then_some(name)), global.space),
                None => (Object::Unknown, AddrSpace::GENERIC),
            },
            (None, Some(&param @ Value::Param(_))) if matches!(target.type_of(param), Type::Ptr(_)) => {
                (Object::Argument, outside)
            }
            _ => (Object::Unknown, AddrSpace::GENERIC),
        };
        let stated = chain
            .iter()
            .filter_map(|&it| target.type_of(it).address_space())
            .find(|&it| it != AddrSpace::GENERIC);
        let (base, offset) = constant_offset(&module.layout, target, pointer);
        let (base, start) = match target.as_constant(base).and_then(|it| global_offset(&module.layout, it)) {
            Some((name, start)) => (Base::Global(name), start),
            None => (Base::Value(base), 0),
        };
        // No pointer is so narrow that these could wrap.
        let from = start
            .checked_add(offset)
            .and_then(|it| it.checked_add_unsigned(skipped))
            .filter(|it| it.unsigned_abs() < 1 << 30);
        let bytes = from.zip(len.filter(|&it| it < 1 << 30)).map(|(from, len)| (base, from, len));
        Location { object, space: stated.unwrap_or(home), bytes }
    }

    /// Whether `len` bytes, from `skipped` after the target's `pointer`, stay as they are on every way from one point to
    /// another. The first dominates the second, and `pointer` is not computed twice on the way. A write that
    /// `is_harmless` does not count.
    pub fn is_unchanged(
        &self,
        (pointer, skipped, len): (Value, u64, u64),
        [from, to]: [Point; 2],
        is_harmless: impl Fn(Inst) -> bool,
    ) -> bool {
        let (target, location) = (self.lockstep.target, self.location(pointer, skipped, Some(len)));
        let restricted = match location.object {
            Object::Hidden(Root::Param(index)) => {
                Some(target.attributes.param(index as usize)).filter(|it| it.typed("byval").is_none())
            }
            _ => None,
        };
        if location.space == AddrSpace::CONSTANT
            || restricted.is_some_and(|it| target.is_kernel() && it.has("readonly"))
        {
            return true;
        }
        let hidden = if let Object::Hidden(root) = &location.object { Some(root.clone()) } else { None };
        let is_reached = |region| match region {
            Region::Nothing | Region::Operands => false,
            Region::Space(space) => {
                (hidden.is_none() || restricted.is_some()) && location.space.may_overlap(space)
            }
            Region::Escaped => hidden.is_none(),
            Region::LeftBehind | Region::Everything => hidden.is_none() || restricted.is_some(),
        };
        let key = |(block, point): Point| (self.order.number(block), point);
        let end = self.order.end_of_loops(from.0, to.0).map_or(key(to), |end| (end, 0));
        let lists = [Some(hidden.clone()), restricted.map(|_| None)]
            .into_iter()
            .flatten()
            .filter_map(|it| self.reaching.get(&it));
        let between = lists.flat_map(|list| {
            let [first, last] =
                [key(from), end].map(|bound| list.partition_point(|&it| key(self.writers[it].at) < bound));
            list[first..last.max(first)].iter().map(|&it| &self.writers[it])
        });
        let ways = OnceCell::new();
        let mut conflicts = between
            .filter(|it| is_reached(it.region) || it.locations.iter().any(|it| it.may_overlap(&location)));
        conflicts.all(|writer| {
            let is_before = writer.at.0 == to.0 && writer.at.1 < to.1;
            is_harmless(writer.inst)
                || (!is_before
                    && !ways.get_or_init(|| self.blocks_between(from.0, to.0)).contains(writer.at.0))
        })
    }

    /// Whether two runs of bytes, each from a pointer, have none in common. No value that both are computed from is
    /// computed anew between the two.
    pub fn are_apart(&self, a: (Value, u64), b: (Value, u64)) -> bool {
        !self.location(a.0, 0, Some(a.1)).may_overlap(&self.location(b.0, 0, Some(b.1)))
    }

    /// The blocks whose ends lead to `to` with no new start of its dominator `from`.
    fn blocks_between(&self, from: Block, to: Block) -> EntitySet<Block> {
        let (mut found, mut pending) = (EntitySet::new(), vec![to]);
        while let Some(block) = pending.pop() {
            let before = self.lockstep.cfg.predecessors(block).iter().filter(|_| block != from);
            pending.extend(before.filter(|&&it| found.insert(it)));
        }
        found
    }
}
