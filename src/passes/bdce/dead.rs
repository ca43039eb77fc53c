//! Deleting what has no demanded bit and no effect.

use rustc_hash::FxHashSet;
use veriptx_ir::{Constant, Inst};

use super::{Facts, Plan, Stage};
use crate::analysis::uses::operand_insts;
use crate::rewrite::Edit;

impl Facts<'_> {
    /// One plan for each connected piece of dead code, since what stayed of a piece would compute on poison.
    /// Pieces also connect through `feeding_dead_code`, which can carry a changed bit from one to another.
    pub(super) fn deletions(&self, feeding_dead_code: &FxHashSet<Inst>) -> Vec<Plan> {
        let is_dead = |inst: Inst| !self.demanded.is_live(inst);
        let mut unplaced: FxHashSet<Inst> =
            self.insts.iter().copied().filter(|&inst| is_dead(inst)).collect();
        unplaced.extend(feeding_dead_code);

        let mut plans = Vec::new();
        for &last in self.insts.iter().rev().filter(|&&inst| is_dead(inst)) {
            if !unplaced.remove(&last) {
                continue;
            }
            let (mut piece, mut pending) = (Vec::new(), vec![last]);
            while let Some(inst) = pending.pop() {
                piece.extend(is_dead(inst).then_some(inst));
                let neighbours =
                    operand_insts(self.function, inst).chain(self.users.of(inst).iter().copied());
                pending.extend(neighbours.filter(|neighbour| unplaced.remove(neighbour)));
            }
            plans.push(self.delete(last, piece));
        }
        plans.reverse();
        plans
    }

    fn delete(&self, site: Inst, piece: Vec<Inst>) -> Plan {
        let is_used = |inst: Inst| self.users.of(inst).iter().any(|&user| self.demanded.is_live(user));
        let changed: Vec<Inst> = piece.iter().copied().filter(|&inst| is_used(inst)).collect();
        // Poison would spread to the bits that the users do need.
        let step = |inst: Inst| match is_used(inst) {
            true => Stage::Replace { inst, with: Constant::zero(self.function[inst].ty.clone()) },
            false => Stage::Edit(Edit::Erase(inst)),
        };
        let rule = if changed.is_empty() { "unused" } else { "dead-bits" };
        Plan { rule, site, steps: piece.into_iter().map(step).collect(), changed }
    }
}
