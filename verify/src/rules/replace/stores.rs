//! Stores that sink: those at the ends of all the ways into a block become one at its start. Nothing else changes.
//!
//! Such a way may also branch to a block that overwrites the store at once. Each store passes only what cannot tell, so
//! every read gets what it did, and the same bytes are written between any two events.

use rustc_hash::FxHashSet;
use veriptx_ir::{Block, Inst, Op, Value};

use super::lockstep::{Lockstep, Side};
use super::memory::Memory;
use crate::Hints;
use crate::rules::instructions::{has_plain_value, is_phi, is_pure, is_same_operation};

struct Sinking<'a> {
    lockstep: &'a Lockstep<'a>,
    memory: Memory<'a>,
}

pub(super) fn check(lockstep: &Lockstep<'_>, hints: &Hints) -> Option<()> {
    let (&Lockstep { source, target, .. }, this) =
        (lockstep, Sinking { lockstep, memory: Memory::new(lockstep) });
    let (mut gone, mut added) = (FxHashSet::default(), FxHashSet::default());
    for (new, olds) in hints.sunk() {
        added.extend(this.is_sunk(new, olds)?.into_iter().chain([new]));
        olds.iter().all(|&it| gone.insert(it)).then_some(())?;
    }
    let is_same = |it: Inst| {
        lockstep.is_kept(it) && target[it].op == source[it].op && is_same_operation(&target[it], &source[it])
    };
    let is_right = |&block: &Block| {
        source[block].insts.iter().all(|&it| lockstep.is_kept(it) != gone.contains(&it))
            && target[block].insts.iter().all(|&it| is_same(it) || added.contains(&it))
    };
    lockstep.cfg.reverse_postorder().iter().all(is_right).then_some(())
}

impl Sinking<'_> {
    /// `olds` has a store for each predecessor. Gives the new phi that `new` stores, if there is one.
    fn is_sunk(&self, new: Inst, olds: &[Inst]) -> Option<Option<Inst>> {
        let lockstep @ &Lockstep { source, target, ref cfg, .. } = self.lockstep;
        let start = lockstep.place(Side::Target, new).filter(|it| it.point == 0)?;
        let Op::Store { pointer, value, access } = target[new].op else { return None };
        let is_new = |it: &Inst| lockstep.place(Side::Source, *it).is_none();
        let is_here = |it: Value| {
            it.as_inst()
                .and_then(|it| lockstep.place(Side::Target, it))
                .is_some_and(|it| it.block == start.block)
        };
        let phi = value.as_inst().filter(|it| is_new(it) && is_phi(target, *it) && is_here(value));
        let is_bare = |it: Inst| has_plain_value(&target[it]) && target[it].flags.is_empty();
        let is_plain = is_new(&new) && access.is_plain() && is_bare(new) && phi.is_none_or(is_bare);
        let ways = cfg.predecessors(start.block);
        let is_outside = !is_here(pointer) && (phi.is_some() || !is_here(value));
        (is_plain && is_outside && !ways.is_empty() && ways.len() == olds.len()).then_some(())?;
        for (&way, &old) in ways.iter().zip(olds) {
            let place = lockstep.place(Side::Source, old).filter(|it| it.block == way)?;
            let Op::Store { pointer: its, value: stored, access: theirs } = source[old].op else {
                return None;
            };
            let has_value = match phi.map(|it| &target[it].op) {
                Some(Op::Phi { incoming }) => incoming.contains(&(way, stored)),
                _ => value == stored,
            };
            let overwrites = |it: Inst| {
                matches!(source[it].op, Op::Store { pointer: to, value, access }
                    if to == pointer && access.is_plain() && source.type_of(value) == source.type_of(stored))
            };
            let is_dead_in = |next: Block| {
                let first = source[next].insts.iter().find(|&&it| !self.may_pass(old, it));
                cfg.predecessors(next) == [way] && first.is_some_and(|&it| overwrites(it))
            };
            let after = &source[way].insts[place.index as usize + 1..source[way].insts.len() - 1];
            let is_free = after.iter().all(|&it| self.may_pass(old, it))
                && cfg.successors(way).iter().all(|&next| next == start.block || is_dead_in(next));
            (its == pointer && has_value && theirs.is_plain() && access.align <= theirs.align && is_free)
                .then_some(())?;
        }
        Some(phi)
    }

    /// Whether nothing can tell if the source's `store` comes before `other` or after it.
    fn may_pass(&self, store: Inst, other: Inst) -> bool {
        let Lockstep { module, source, .. } = *self.lockstep;
        let bytes = |inst: Inst| match source[inst].op {
            Op::Load { pointer, access } if access.is_plain() => Some((pointer, &source[inst].ty)),
            Op::Store { pointer, value, access } if access.is_plain() => {
                Some((pointer, source.type_of(value)))
            }
            _ => None,
        };
        let [ours, theirs] =
            [store, other].map(|it| bytes(it).map(|it| (it.0, module.layout.store_size(it.1))));
        is_pure(&source[other])
            || matches!(source[other].op, Op::Phi { .. } | Op::Freeze { .. })
            || ours.zip(theirs).is_some_and(|(a, b)| self.memory.are_apart(a, b))
    }
}
