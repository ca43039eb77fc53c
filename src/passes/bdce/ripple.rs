//! How far a change to undemanded bits spreads: from user to user, until one has all its bits demanded.

use rustc_hash::FxHashSet;
use veriptx_ir::{Bits, Inst, OrderedMap, OrderedSet};

use super::{Facts, Plan, Stage};
use crate::analysis::promises::makes_promises;
use crate::analysis::uses::operand_insts;
use crate::rewrite::Edit;

/// The uses that are followed for one plan alone. The plans of a rule that reach further become one, which
/// is followed once: a long chain of them would otherwise take quadratic time.
const MAX_OWN_USES: usize = 64;

/// The instructions that may see or give changed bits, each with its demanded bits.
pub(super) type Disturbed = OrderedMap<Inst, Vec<Bits>>;

impl Facts<'_> {
    /// The live values whose undemanded bits can reach an instruction that `is_target` accepts.
    pub(super) fn upstream_of(&self, is_target: impl Fn(Inst) -> bool) -> FxHashSet<Inst> {
        let mut pending: Vec<Inst> = self.insts.iter().copied().filter(|&inst| is_target(inst)).collect();
        let mut upstream = FxHashSet::default();
        while let Some(inst) = pending.pop() {
            let carries =
                |&operand: &Inst| self.demanded.is_live(operand) && self.demanded.has_slack(operand);
            let carriers = operand_insts(self.function, inst).filter(carries);
            pending.extend(carriers.filter(|&operand| upstream.insert(operand)));
        }
        upstream
    }
}

pub(super) struct Ripples<'f> {
    facts: &'f Facts<'f>,
    /// The values from which a change can reach a promise.
    feeding_promises: FxHashSet<Inst>,
}

impl<'f> Ripples<'f> {
    pub fn new(facts: &'f Facts<'f>) -> Self {
        Self { facts, feeding_promises: facts.upstream_of(|inst| makes_promises(&facts.function[inst])) }
    }

    /// The live users that see changed bits, going on past those that `follow` accepts.
    /// `None` if that takes more than `limit` uses.
    fn reached(
        &self,
        changed: &[Inst],
        follow: impl Fn(Inst) -> bool,
        mut limit: usize,
    ) -> Option<OrderedSet<Inst>> {
        let (mut reached, mut pending) = (OrderedSet::default(), changed.to_vec());
        while let Some(inst) = pending.pop() {
            let users = self.facts.users.of(inst);
            limit = limit.checked_sub(users.len())?;
            let live = users.iter().copied().filter(|&user| self.facts.demanded.is_live(user));
            pending.extend(live.filter(|&user| reached.insert(user) && follow(user)));
        }
        Some(reached)
    }

    pub fn disturbed(&self, plans: &[Plan]) -> Disturbed {
        let demanded = self.facts.demanded;
        let changed: Vec<Inst> = plans.iter().flat_map(|plan| &plan.changed).copied().collect();
        let reached = self.reached(&changed, |inst| demanded.has_slack(inst), usize::MAX).unwrap_or_default();
        changed.into_iter().chain(reached).map(|inst| (inst, demanded.of(inst).to_vec())).collect()
    }

    /// Makes each plan drop the flags and attributes that its changed bits could violate.
    pub fn drop_broken_promises(&self, plans: Vec<Plan>) -> Vec<Plan> {
        let (mut done, mut far_reaching) = (Vec::new(), OrderedMap::<_, Plan>::default());
        for mut plan in plans {
            if self.drop_promises_within(&mut plan, MAX_OWN_USES) {
                done.push(plan);
            } else if let Some(joint) = far_reaching.get_mut(plan.rule) {
                joint.steps.extend(plan.steps);
                joint.changed.extend(plan.changed);
            } else {
                far_reaching.insert(plan.rule, plan);
            }
        }
        for mut joint in far_reaching.into_values() {
            self.drop_promises_within(&mut joint, usize::MAX);
            done.push(joint);
        }
        done
    }

    /// Whether `limit` uses were enough.
    fn drop_promises_within(&self, plan: &mut Plan, limit: usize) -> bool {
        let leads_on = |inst: Inst| self.feeding_promises.contains(&inst);
        let is_start = |&inst: &Inst| leads_on(inst) || !self.facts.demanded.is_live(inst);
        let starts: Vec<Inst> = plan.changed.iter().copied().filter(is_start).collect();
        let Some(mut affected) = self.reached(&starts, leads_on, limit) else { return false };
        affected.extend(&plan.changed);
        let broken = affected.into_iter().filter(|&inst| makes_promises(&self.facts.function[inst]));
        plan.steps.extend(broken.map(|inst| Stage::Edit(Edit::DropPromises(inst))));
        true
    }
}
