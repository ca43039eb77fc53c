//! The part of the `replace` rule in which a load becomes a phi of what its bytes hold on each edge into its block.

use veriptx_ir::{Block, Function, Inst, Op, Value};

use super::lockstep::{Place, Side};
use super::motion::{Motion, is_as_defined, moved_value};
use super::operations::has_meaning;
use crate::rules::instructions::{gives_same_value, has_plain_value};

/// How many operations deep two addresses are compared.
const MAX_DEPTH: usize = 5;

/// An edge, by its source and the instructions of the block that it enters.
pub struct Edge<'f, F> {
    pub function: &'f Function,
    pub from: Block,
    pub is_after: F,
}

impl<F: Fn(Inst) -> bool> Edge<'_, F> {
    /// Whether `early`, on this edge, refines the value that `late` has after it.
    pub fn translates(&self, early: Value, late: Value) -> bool {
        self.translates_within(early, late, MAX_DEPTH)
    }

    fn translates_within(&self, early: Value, late: Value, depth: usize) -> bool {
        let function = self.function;
        let Some(late) = late.as_inst().filter(|&it| (self.is_after)(it)) else { return early == late };
        if let Op::Phi { incoming } = &function[late].op {
            return function[late].flags.is_empty() && incoming.contains(&(self.from, early));
        }
        early.as_inst().is_some_and(|early| {
            let (ours, theirs) = (function[early].op.operands(), function[late].op.operands());
            depth > 0
                && has_meaning(function, late)
                && gives_same_value(&function[early], &function[late])
                && ours.into_iter().zip(theirs).all(|(&a, &b)| self.translates_within(a, b, depth - 1))
        })
    }
}

impl Motion<'_> {
    /// Whether the target's `phi` has what the source's `load` reads, since each entry is the value of its access.
    pub fn is_joined(&mut self, load: Inst, phi: Inst, accesses: &[Inst]) -> Option<()> {
        let lockstep = self.lockstep;
        let (source, target) = (lockstep.source, lockstep.target);
        let (here, head) = (lockstep.place(Side::Source, load)?, lockstep.place(Side::Target, phi)?);
        let (&Op::Load { pointer, access }, Op::Phi { incoming }) = (&source[load].op, &target[phi].op)
        else {
            return None;
        };
        let size = lockstep.module.layout.store_size(&source[load].ty);
        let is_first = head.block == here.block
            && self.claims.hints.is_in_turn()
            && self.claims.hints.reused_by(load).is_none()
            && self.claims.covers(pointer, pointer)
            && lockstep.is_ready(pointer, here)
            && self.is_clear(here.block, 0, here.point)
            && self.is_unchanged((pointer, 0, size), (here.block, 0), (here.block, here.point));
        let is_plain = access.is_plain() && has_plain_value(&target[phi]) && target[phi].flags.is_empty();
        (is_first && is_plain && incoming.len() == accesses.len()).then_some(())?;
        let is_after = |it| lockstep.place(Side::Target, it).is_some_and(|it: Place| it.block == here.block);
        for (&(from, value), &earlier) in incoming.iter().zip(accesses) {
            let (end, there) = (lockstep.end_of(from)?, lockstep.place(Side::Target, earlier)?);
            let (&address, theirs) = target[earlier].op.access()?;
            let is_same = moved_value(lockstep, earlier) == Some(value)
                && theirs.is_plain()
                && Edge { function: target, from, is_after }.translates(address, pointer);
            let is_there = match lockstep.place(Side::Source, earlier) {
                Some(_) => {
                    lockstep.is_kept(earlier)
                        && lockstep.precedes(earlier, end)
                        && is_as_defined(lockstep, earlier, load, 0)
                        && self.is_unchanged(
                            (address, 0, size),
                            (there.block, there.point + 1),
                            (from, end.point),
                        )
                }
                // The source is sure to make this read next.
                None => {
                    value == earlier.into()
                        && (there.block, there.point) == (from, end.point)
                        && lockstep.cfg.successors(from).iter().all(|&to| to == here.block)
                        && theirs.align <= access.align
                        && has_plain_value(&target[earlier])
                }
            };
            (is_same && is_there).then_some(())?;
        }
        Some(())
    }
}
