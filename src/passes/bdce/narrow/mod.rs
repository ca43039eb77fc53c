//! Computes whole expressions in fewer bits, where a GPU gains by it.
//!
//! A *member* of an expression gets a twin that computes its low bits from the low bits of its operands. Where
//! something outside still needs the wide value, an extension of the twin must do: because the value fits, or
//! because its high bits are not demanded.

mod build;
mod cost;
mod twin;

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::Sign;
use veriptx_ir::{CastOp, Inst, Op, OrderedMap, OrderedSet};

use self::twin::Twin;
use super::{Facts, Plan, Stage};
use crate::analysis::uses::operand_insts;

/// The width of a register comes first, since that is where the gain is.
const WIDTHS: [u32; 3] = [32, 16, 8];

/// One connected expression.
pub(super) struct Narrowing {
    width: u32,
    /// Each after its operands, phis aside.
    members: OrderedMap<Inst, Member>,
    /// The users that only cut a member down to the new width or less.
    truncations: Vec<Inst>,
}

struct Member {
    twin: Twin,
    /// How the wide value is made again, if something outside needs it.
    widening: Option<Widening>,
}

#[derive(Clone, Copy, PartialEq)]
enum Widening {
    Exact(Sign),
    /// It gets zeros for high bits that are not demanded.
    Loose,
}

impl Facts<'_> {
    /// The plans for one width. Those for another would overlap them, and wait for the next round.
    pub(super) fn narrowings(&self, wherever_legal: bool) -> Vec<Plan> {
        let mut widths = WIDTHS;
        if wherever_legal {
            widths.reverse();
        }
        let plans_at = |width| -> Vec<Plan> {
            let chosen = self.expressions(width).into_iter().filter(|it| wherever_legal || self.gain(it) > 0);
            chosen.filter_map(Narrowing::into_plan).collect()
        };
        widths.into_iter().map(plans_at).find(|plans| !plans.is_empty()).unwrap_or_default()
    }

    fn expressions(&self, width: u32) -> Vec<Narrowing> {
        let mut twins: FxHashMap<Inst, Twin> =
            self.insts.iter().filter_map(|&inst| Some((inst, self.twin(inst, width)?))).collect();
        // A member that cannot be widened stays wide if a user does, and its operands may then have to as well.
        let mut pending = self.insts.clone();
        while let Some(inst) = pending.pop() {
            let is_stuck = twins.contains_key(&inst)
                && self.is_needed_wide(inst, width, |user| twins.get(&user).is_some_and(Twin::takes_twins))
                && self.widening(inst, width).is_none();
            if is_stuck {
                twins.remove(&inst);
                pending.extend(operand_insts(self.function, inst));
            }
        }

        let order: FxHashMap<Inst, usize> =
            self.insts.iter().copied().zip(0..).filter(|it| twins.contains_key(&it.0)).collect();
        let mut expressions = Vec::new();
        for &first in &self.insts {
            let mut members = self.connected(first, &mut twins);
            members.sort_by_cached_key(|inst, _| order[inst]);
            expressions.extend((!members.is_empty()).then(|| self.expression(members, width)));
        }
        expressions
    }

    /// Takes `first`, and all that it exchanges narrow values with, out of `twins`.
    fn connected(&self, first: Inst, twins: &mut FxHashMap<Inst, Twin>) -> OrderedMap<Inst, Twin> {
        let (mut members, mut pending) = (OrderedMap::default(), vec![first]);
        while let Some(inst) = pending.pop() {
            let Some(twin) = twins.remove(&inst) else { continue };
            let operands = operand_insts(self.function, inst).filter(|_| twin.takes_twins());
            pending.extend(operands.filter(|&it| !self.is_comparison(it)));
            let users = self.users.of(inst).iter().filter(|_| !self.is_comparison(inst));
            pending.extend(users.filter(|user| twins.get(user).is_some_and(Twin::takes_twins)));
            members.insert(inst, twin);
        }
        members
    }

    fn expression(&self, twins: OrderedMap<Inst, Twin>, width: u32) -> Narrowing {
        let is_inside = |user: Inst| twins.get(&user).is_some_and(Twin::takes_twins);
        let widening =
            |inst| self.is_needed_wide(inst, width, is_inside).then(|| self.widening(inst, width)).flatten();
        let widenings: Vec<_> = twins.keys().map(|&inst| widening(inst)).collect();
        let users = twins.keys().flat_map(|&inst| self.users.of(inst)).copied();
        let truncations: OrderedSet<Inst> = users.filter(|&user| self.truncates(user, width)).collect();
        let members = twins
            .into_iter()
            .zip(widenings)
            .map(|((inst, twin), widening)| (inst, Member { twin, widening }));
        Narrowing { width, members: members.collect(), truncations: truncations.into_iter().collect() }
    }

    /// A comparison's twin gives the very same value.
    fn is_comparison(&self, inst: Inst) -> bool {
        matches!(self.function[inst].op, Op::IntCompare { .. })
    }

    fn truncates(&self, inst: Inst, width: u32) -> bool {
        let data = &self.function[inst];
        matches!(data.op, Op::Cast { op: CastOp::Trunc, .. })
            && data.ty.int_width().is_some_and(|to| to <= width)
    }

    fn is_needed_wide(&self, inst: Inst, width: u32, is_inside: impl Fn(Inst) -> bool) -> bool {
        !self.is_comparison(inst)
            && self.users.of(inst).iter().any(|&user| !is_inside(user) && !self.truncates(user, width))
    }

    fn widening(&self, inst: Inst, width: u32) -> Option<Widening> {
        let exact = [Sign::Unsigned, Sign::Signed]
            .into_iter()
            .find(|&sign| self.known.fits(inst.into(), sign, width));
        exact.map(Widening::Exact).or_else(|| self.demands_only_low(inst, width).then_some(Widening::Loose))
    }

    fn demands_only_low(&self, inst: Inst, width: u32) -> bool {
        self.demanded.of(inst).iter().all(|mask| mask.active_bits() <= width)
    }
}

impl Narrowing {
    pub fn describe(&self) -> String {
        match self.members.len() {
            1 => format!("done in {} bits", self.width),
            count => format!("an expression of {count} instructions is done in {} bits", self.width),
        }
    }

    /// Its rule is named for the member that gains most, and reports show that one.
    fn into_plan(self) -> Option<Plan> {
        let (site, (_, rule)) =
            self.members.iter().map(|(&inst, member)| (inst, member.twin.rule())).max_by_key(|it| it.1.0)?;
        let changed =
            self.members.iter().filter(|it| it.1.widening == Some(Widening::Loose)).map(|it| *it.0).collect();
        Some(Plan { rule, site, steps: vec![Stage::Narrow(self)], changed })
    }
}
