//! Bit-tracking dead code elimination: work on bits that nothing looks at.
//!
//! Every rewrite keeps the demanded bits of every value, and may change the others. So the rewrites do not
//! depend on each other, and the masks are the validator's invariant whichever of them are made.

mod dead;
mod ripple;
mod simplify;

use veriptx_ir::analysis::Cfg;
use veriptx_ir::{Constant, Function, Inst, InstData, Value};

use self::ripple::Ripples;
use super::{Context, Pass};
use crate::analysis::bits::{DemandedBits, KnownBits};
use crate::analysis::uses::{Users, is_removable, reachable_insts};
use crate::rewrite::{Edit, Proposal, Rewrite};

/// The pass, and its limit.
#[derive(Clone, Debug)]
pub struct Bdce {
    /// Visits to one value. Past it, all its bits are demanded.
    pub max_iterations: u32,
}

impl Default for Bdce {
    fn default() -> Self {
        Self { max_iterations: 10 }
    }
}

impl Pass for Bdce {
    fn name(&self) -> &'static str {
        "bdce"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (plans, hints) = {
            let (Context { module, effects, .. }, function) = (context, &*function);
            let cfg = Cfg::new(function);
            let has_effect = |inst| !is_removable(module, effects, function, inst);
            let known = KnownBits::new(module, function, &cfg);
            let demanded = DemandedBits::new(module, function, &cfg, &known, has_effect, self.max_iterations);
            let (insts, users) = (reachable_insts(function, &cfg).collect(), Users::new(function, &cfg));
            let facts = Facts { function, insts, users, known: &known, demanded: &demanded };

            let feeding_dead_code = facts.upstream_of(|inst| !demanded.is_live(inst));
            let mut plans = facts.deletions(&feeding_dead_code);
            let live =
                facts.insts.iter().copied().filter(|&inst| demanded.is_live(inst) && !has_effect(inst));
            // Dead code demands nothing, yet it can divide by a changed value. It has to go first.
            let can_go_ahead =
                |plan: &Plan| !plan.changed.iter().any(|inst| feeding_dead_code.contains(inst));
            plans.extend(live.filter_map(|inst| facts.simplify(inst)).filter(can_go_ahead));

            let ripples = Ripples::new(&facts);
            let hints = ripples.hints(&plans);
            (ripples.drop_broken_promises(plans), hints)
        };
        Proposal {
            rewrites: plans.into_iter().map(|plan| plan.into_rewrite(function)).collect(),
            hints,
            ..Proposal::default()
        }
    }

    /// A simplification leaves operands unused, and a deletion lets those go ahead that had to wait for it.
    fn rounds(&self) -> usize {
        4
    }
}

/// What the rules consult.
struct Facts<'f> {
    function: &'f Function,
    /// Those that can run.
    insts: Vec<Inst>,
    users: Users,
    known: &'f KnownBits<'f>,
    demanded: &'f DemandedBits<'f>,
}

/// A rewrite whose constants are not in the function's pool yet, since the analyses borrow the function.
struct Plan {
    rule: &'static str,
    steps: Vec<Step>,
    /// The values whose undemanded bits it may change.
    changed: Vec<Inst>,
}

enum Step {
    Edit(Edit),
    Replace { inst: Inst, with: Constant },
    SetOperand { inst: Inst, position: usize, to: Constant },
}

impl Step {
    fn forward(inst: Inst, with: Value) -> Self {
        Self::Edit(Edit::Replace { inst, with })
    }

    fn redefine(inst: Inst, as_data: InstData) -> Self {
        Self::Edit(Edit::Redefine { inst, as_data: Box::new(as_data) })
    }
}

impl Plan {
    fn changing(inst: Inst, rule: &'static str, steps: Vec<Step>) -> Self {
        Self { rule, steps, changed: vec![inst] }
    }

    /// An exact plan keeps the undemanded bits too, so its users keep their flags.
    fn exact_if(self, is_exact: bool) -> Self {
        if is_exact { Self { changed: Vec::new(), ..self } } else { self }
    }

    fn into_rewrite(self, function: &mut Function) -> Rewrite {
        let edits = self.steps.into_iter().map(|step| match step {
            Step::Edit(edit) => edit,
            Step::Replace { inst, with } => Edit::Replace { inst, with: function.constant(with) },
            Step::SetOperand { inst, position, to } => {
                Edit::SetOperand { inst, position, to: function.constant(to) }
            }
        });
        Rewrite::new(self.rule, edits.collect())
    }
}
