//! What BDCE found and decided, in words: for `--remarks`, and for `-debug-only`.

use veriptx_ir::print::Names;
use veriptx_ir::{BinaryOp, Bits, Inst, Op};

use super::{Facts, Plan, Stage};

fn hexadecimal(masks: &[Bits]) -> String {
    let lanes: Vec<String> = masks.iter().map(|mask| format!("{mask:#X}")).collect();
    if let [only] = &lanes[..] { only.clone() } else { format!("<{}>", lanes.join(", ")) }
}

impl Facts<'_> {
    pub(super) fn explain(&self, plan: &Plan) -> String {
        let (demanded, mask) = (self.demanded, hexadecimal(self.demanded.of(plan.site)));
        match plan.steps.first() {
            Some(Stage::Narrow(narrowing)) => narrowing.describe(),
            _ if !demanded.is_live(plan.site) => "nothing needs any bit of it".into(),
            _ if plan.changed.is_empty() => "the bits that are known make it needless".into(),
            _ => format!("only its bits {mask} are demanded"),
        }
    }

    /// Why each `and` with a constant has to stay.
    pub(super) fn explain_masks(&self) -> Vec<(Inst, String)> {
        let explain = |inst: Inst| {
            let Op::Binary { op: BinaryOp::And, lhs, rhs } = self.function[inst].op else { return None };
            let cleared = &!self.function.as_int(rhs)? & &!&self.known.of(lhs).first()?.zeros;
            let seen_by = |&user: &Inst| {
                let demands =
                    self.function[user].op.operands().into_iter().zip(self.demanded.of_operands(user));
                let seen = demands
                    .filter(|it| *it.0 == inst.into())
                    .filter_map(|(_, masks)| Some(masks.first()? & &cleared));
                Some((user, seen.reduce(|a, b| &a | &b).filter(|bits| !bits.is_zero())?))
            };
            let (user, bits) = self.users.of(inst).iter().find_map(seen_by)?;
            let (what, place) = (self.function[user].op.opcode(), self.context.place_of(self.function, user));
            Some((
                inst,
                format!(
                    "it clears the bits {bits:#X}, which may be set, and the {what} at {place} demands them"
                ),
            ))
        };
        self.insts.iter().copied().filter(|&inst| self.demanded.is_live(inst)).filter_map(explain).collect()
    }

    pub(super) fn debug(&self, plans: &[Plan]) -> Vec<String> {
        let [masks, decisions] = super::DEBUG_TOPICS.map(|topic| self.context.debugs(topic));
        if !masks && !decisions {
            return Vec::new();
        }
        let (names, function) = (Names::new(self.function), &self.function.name);
        let tracked = self.insts.iter().filter(|&&inst| masks && !self.demanded.of(inst).is_empty());
        let masks = tracked.map(|&inst| {
            format!(
                "demanded-bits: @{function}: {} for {}",
                hexadecimal(self.demanded.of(inst)),
                names.inst(inst)
            )
        });
        let decisions = plans.iter().filter(|_| decisions).map(|plan| {
            format!("bdce: @{function}: {} at {}: {}", plan.rule, names.inst(plan.site), self.explain(plan))
        });
        masks.chain(decisions).collect()
    }
}
