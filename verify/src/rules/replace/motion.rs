//! The part of the `replace` rule that is about *where* a value is computed: moved instructions, and reused loads.

use std::cell::OnceCell;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Access, Block, Inst, Op, Type, Value};

use super::claims::Claims;
use super::expression::Expressions;
use super::goal::Statement;
use super::lockstep::{Lockstep, Place, Side};
use super::memory::{Memory, Point};
use super::operations::{Lane, has_meaning, scalars};
use crate::rules::instructions::{
    has_plain_value, is_never_poison, is_pure, is_same_operation, is_speculatable, promises_no_more,
};
use crate::symbolic::ALIAS_METADATA;

pub(super) struct Motion<'a> {
    pub lockstep: &'a Lockstep<'a>,
    pub claims: &'a Claims<'a>,
    memory: OnceCell<Memory<'a>>,
    /// Of the blocks that were asked about: the point of the first instruction that [`Self::is_barrier`].
    barriers: FxHashMap<Block, Option<u32>>,
}

fn point(place: Place) -> Point {
    (place.block, place.point)
}

impl<'a> Motion<'a> {
    pub fn new(lockstep: &'a Lockstep<'a>, claims: &'a Claims<'a>) -> Self {
        Self { lockstep, claims, memory: OnceCell::new(), barriers: FxHashMap::default() }
    }

    /// Whether a proof rested on what memory holds.
    pub fn has_looked_at_memory(&self) -> bool {
        self.memory.get().is_some()
    }

    pub fn is_unchanged(&self, bytes: (Value, u64, u64), from: Point, to: Point) -> bool {
        self.memory().is_some_and(|it| it.is_unchanged(bytes, [from, to], |_| false))
    }

    fn memory(&self) -> Option<&Memory<'a>> {
        // What the `promote` rule adds or leaves out has no point of its own.
        self.claims
            .hints
            .dissolved()
            .next()
            .is_none()
            .then(|| self.memory.get_or_init(|| Memory::new(self.lockstep)))
    }

    /// Whether `inst`, which has the same operation and operands on both sides, may stand at `new` in place of `old`.
    pub fn may_move(&mut self, inst: Inst, old: Place, new: Place) -> bool {
        let lockstep @ &Lockstep { module, target, ref dominators, .. } = self.lockstep;
        let (data, cycles) = (&target[inst], lockstep.cycles());
        let (is_hoisted, is_sunk) =
            (dominators.dominates(new.block, old.block), dominators.dominates(old.block, new.block));
        match data.op {
            Op::Load { pointer, access } if access.is_plain() => {
                let bytes = (pointer, 0, module.layout.store_size(&data.ty));
                let [from, to] = if is_hoisted { [new, old] } else { [old, new] };
                // Between the two, the object can neither be born nor die.
                (is_hoisted || is_sunk)
                    && if is_hoisted {
                        self.is_sure_to_run(inst, new, old)
                    } else {
                        self.is_straight(old, new)
                    }
                    && self.is_unchanged(bytes, point(from), point(to))
            }
            _ if is_hoisted => {
                is_speculatable(target, inst) || (is_pure(data) && self.is_sure_to_run(inst, new, old))
            }
            // A free choice may be made once for several iterations, but not several times for one.
            _ => {
                let is_round_old =
                    |cycle| cycles[cycle].entries.len() == 1 && cycles.contains(cycle, old.block);
                is_sunk
                    && is_pure(data)
                    && (has_meaning(target, inst) || cycles.enclosing(new.block).all(is_round_old))
            }
        }
    }

    /// Whether `inst` may never return, or may begin or end the life of an object.
    fn is_barrier(&self, inst: Inst) -> bool {
        let Lockstep { module, effects, source, .. } = *self.lockstep;
        effects.of(module, source, inst).is_event
            || matches!(source[inst].op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd))
    }

    /// Whether the source has no barrier in `block`, from the point `from` on and before `to`.
    pub fn is_clear(&mut self, block: Block, from: u32, to: u32) -> bool {
        let insts = self.lockstep.source[block].insts.iter().copied();
        let point = |inst| self.lockstep.place(Side::Source, inst).map_or(0, |it| it.point);
        if from > 0 {
            return !insts
                .rev()
                .take_while(|&it| point(it) >= from)
                .any(|it| point(it) < to && self.is_barrier(it));
        }
        let known = self.barriers.get(&block).copied();
        let first = known.unwrap_or_else(|| insts.into_iter().find(|&it| self.is_barrier(it)).map(point));
        self.barriers.insert(block, first);
        first.is_none_or(|first| first >= to)
    }

    /// Whether the source goes on from `from` to `inst`, which is at `to`, or else to one just like it on each way of a
    /// branch.
    fn is_sure_to_run(&mut self, inst: Inst, from: Place, to: Place) -> bool {
        let lockstep @ &Lockstep { module, source, ref cfg, .. } = self.lockstep;
        let is_twin =
            |&&it: &&Inst| source[it].op == source[inst].op && is_same_operation(&source[inst], &source[it]);
        let twin_on = |way: Block| {
            let twin = source[way].insts.iter().find(is_twin)?;
            lockstep.place(Side::Source, *twin).filter(|_| cfg.predecessors(way) == [from.block])
        };
        // What a load promises of its value has to hold of what each twin reads.
        let bytes = self.lockstep.target[inst]
            .op
            .access()
            .map(|it| (*it.0, 0, module.layout.store_size(&source[inst].ty)));
        let is_reached = |this: &mut Self, twin: Place| {
            this.is_clear(twin.block, 0, twin.point)
                && bytes.is_none_or(|it| this.is_unchanged(it, point(from), point(twin)))
        };
        let ways = cfg.successors(from.block);
        self.is_sure_to_come(from, to)
            || (ways.contains(&to.block)
                && self.is_clear(from.block, from.point, u32::MAX)
                && ways.iter().all(|&way| twin_on(way).is_some_and(|it| is_reached(self, it))))
    }

    /// Whether every way on from `from` comes to `to`, past no barrier and round no loop. Undefined behaviour of the
    /// source there then excuses the target's here.
    fn is_sure_to_come(&mut self, from: Place, to: Place) -> bool {
        let lockstep = self.lockstep;
        let (mut seen, mut pending) = (EntitySet::new(), vec![(from.block, from.point)]);
        while let Some((block, start)) = pending.pop() {
            let successors = if block == to.block { &[][..] } else { lockstep.cfg.successors(block) };
            let goes_on = block == to.block
                || (!successors.is_empty()
                    && !successors.iter().any(|&it| lockstep.cycles().is_back_edge(block, it)));
            if !goes_on || !self.is_clear(block, start, if block == to.block { to.point } else { u32::MAX }) {
                return false;
            }
            pending.extend(successors.iter().filter(|&&it| seen.insert(it)).map(|&it| (it, 0)));
        }
        true
    }

    /// Whether the only way to `to` is straight from `from`, past no barrier.
    fn is_straight(&mut self, from: Place, to: Place) -> bool {
        let (mut block, mut end) = (to.block, to.point);
        while block != from.block {
            let (&[before], true) = (self.lockstep.cfg.predecessors(block), self.is_clear(block, 0, end))
            else {
                return false;
            };
            (block, end) = (before, u32::MAX);
        }
        self.is_clear(block, from.point, end)
    }

    /// The source's `load` reads what an earlier access of the target left or found. Gives what is left to prove of its
    /// address, and whether `new` is that very value.
    pub fn reused(&self, load: Inst, new: Value) -> Option<(Option<Statement>, bool)> {
        let lockstep @ &Lockstep { module, source, target, .. } = self.lockstep;
        let (earlier, offset) = self
            .claims
            .hints
            .reused_by(load)
            .filter(|it| lockstep.is_kept(it.0) && self.claims.hints.is_in_turn())?;
        let (here, there) = (lockstep.place(Side::Source, load)?, lockstep.place(Side::Target, earlier)?);
        let ((&old, theirs), (&pointer, ours)) = (source[load].op.access()?, target[earlier].op.access()?);
        let (value, ty) = (moved_value(lockstep, earlier)?, &source[load].ty);
        let is_whole = offset == 0 && target.type_of(value) == ty;
        let is_alike = ours.is_plain() && theirs.is_plain() && target.type_of(pointer) == source.type_of(old);
        let bytes = (pointer, offset, module.layout.store_size(ty));
        (is_alike && is_as_defined(lockstep, earlier, load, offset) && lockstep.precedes(earlier, here))
            .then_some(())?;
        // Two accesses that are aligned to their one size have all bytes in common, or none.
        let is_aligned = |access: Access| bytes.2.is_power_of_two() && access.align >= bytes.2;
        let stores_it = |write: Inst| {
            matches!(target[write].op, Op::Store { value: stored, access, .. }
                if stored == value && is_whole && access.is_plain() && is_aligned(access) && is_aligned(*ours))
        };
        self.memory()?
            .is_unchanged(bytes, [(there.block, there.point + 1), point(here)], stores_it)
            .then_some(())?;
        let address = Statement::Address { new: pointer, old, offset };
        Some((
            (offset != 0 || !self.claims.covers(pointer, old)).then_some(address),
            is_whole && new == value,
        ))
    }
}

/// Whether the value of the target's `earlier` access is poison no more than the source's `load`, at `offset` in it.
pub(super) fn is_as_defined(lockstep: &Lockstep<'_>, earlier: Inst, load: Inst, offset: u64) -> bool {
    let Lockstep { module, source, target, .. } = *lockstep;
    let (mut promises, ty) = (target[earlier].clone(), &source[load].ty);
    promises.metadata.remove(ALIAS_METADATA);
    // A load is poison if any of its bytes is, so it may be where a load of fewer is not.
    let is_as_wide = || module.layout.store_size(ty) == module.layout.store_size(&promises.ty);
    matches!(promises.op, Op::Store { .. })
        || is_never_poison(module, target, earlier.into())
        || (offset == 0 && promises.ty == *ty && promises_no_more(&promises, &source[load]))
        || (is_as_wide() && has_plain_value(&promises))
}

/// What the target's `access` loads or stores.
pub(super) fn moved_value(lockstep: &Lockstep<'_>, access: Inst) -> Option<Value> {
    match lockstep.target[access].op {
        Op::Load { .. } => Some(access.into()),
        Op::Store { value, .. } => Some(value),
        _ => None,
    }
}

impl Expressions<'_> {
    /// A lane of a `load` that [`Motion::reused`] has passed, from the value of the earlier access.
    pub fn reused_load(&mut self, load: Inst, lane: usize) -> Option<Lane> {
        let (t, lockstep) = (self.t, self.proof.lockstep);
        let (earlier, offset) = self.proof.claims.hints.reused_by(load)?;
        let (value, ty) = (moved_value(lockstep, earlier)?, &lockstep.source[load].ty);
        if offset == 0 && lockstep.target.type_of(value) == ty {
            return Some(self.lane(Side::Target, value, lane, None));
        }
        let (layout, width) = (&lockstep.module.layout, self.width(ty));
        let is_number = |ty: &Type| {
            matches!(ty, Type::Int(_) | Type::Float(_)) && layout.scalar_width(ty).is_multiple_of(8)
        };
        let end = offset.checked_add(layout.store_size(ty)).filter(|_| is_number(ty))?;
        let mut parts = scalars(layout, lockstep.target.type_of(value))?.into_iter().enumerate();
        let (index, (bytes, _)) =
            parts.find(|(_, (bytes, ty))| is_number(ty) && bytes.start <= offset && end <= bytes.end)?;
        let whole = self.lane(Side::Target, value, index, None);
        Some(Lane { bits: t.extract(whole.bits, 8 * (offset - bytes.start) as u32, width), ..whole })
    }
}
