//! Bit-tracking dead code elimination: work on bits that nothing looks at.
//!
//! Every rewrite keeps the demanded bits of every value, and may change the others. So the rewrites do not
//! depend on each other, and the masks are the validator's invariant whichever of them are made.

mod dead;
mod narrow;
mod remarks;
mod ripple;
mod simplify;

use veriptx_ir::analysis::Cfg;
use veriptx_ir::{Constant, Function, Inst, InstData, Value};
use veriptx_verify::{Hints, Rule};

use self::narrow::Narrowing;
use self::ripple::{Disturbed, Ripples};
use super::builder::{Builder, Places};
use super::{Context, OptionVisitor, Pass, PassOption};
use crate::analysis::bits::{DemandedBits, KnownBits};
use crate::analysis::uses::{Users, is_removable, reachable_insts};
use crate::rewrite::{Edit, Proposal, Rewrite};

/// The width of a GPU register, and of the immediate that an instruction can carry for nothing.
const WORD: u32 = 32;
const DEBUG_TOPICS: [&str; 2] = ["demanded-bits", "bdce"];

/// The pass, and its options.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bdce {
    pub enabled: bool,
    /// A longer function is left alone.
    pub max_instructions: usize,
    /// Visits to one value. Past it, all its bits are demanded.
    pub max_iterations: usize,
    /// Whether to narrow wherever it is legal, and not only where a GPU gains by it.
    pub narrows_all: bool,
}

impl Default for Bdce {
    fn default() -> Self {
        Self { enabled: true, max_instructions: 1_000_000, max_iterations: 10, narrows_all: false }
    }
}

impl Pass for Bdce {
    fn name(&self) -> &'static str {
        "bdce"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let mut proposal = Proposal::default();
        if function.insts().nth(self.max_instructions).is_some() {
            return proposal;
        }
        let cfg = Cfg::new(function);
        let has_effect = |inst| !is_removable(context.module, context.effects, function, inst);
        let known = KnownBits::new(context.module, function, &cfg);
        let demanded =
            DemandedBits::new(context.module, function, &cfg, &known, has_effect, self.max_iterations);
        let (insts, users) = (reachable_insts(function, &cfg).collect(), Users::new(function, &cfg));
        let facts = Facts { context, function, cfg: &cfg, insts, users, known: &known, demanded: &demanded };

        // Narrowing rests on the bits of whole expressions, so it waits until nothing else changes them.
        let mut plans = facts.simplifications(has_effect);
        if plans.is_empty() {
            plans = facts.narrowings(self.narrows_all);
        }
        let ripples = Ripples::new(&facts);
        let disturbed = ripples.disturbed(&plans);
        if !plans.is_empty() {
            proposal.hints = facts.hints(&disturbed);
        }
        proposal.debug = facts.debug(&plans);
        if context.wants_remarks {
            proposal.kept = facts.explain_masks();
        }
        let plans = ripples.drop_broken_promises(plans);
        let remarks: Vec<_> =
            plans.iter().map(|plan| context.wants_remarks.then(|| facts.explain(plan))).collect();

        let places = Places::new(function);
        for (plan, remark) in plans.into_iter().zip(remarks) {
            let rewrite = plan.into_rewrite(function, &places, &disturbed, &mut proposal.hints);
            proposal.rewrites.push(Rewrite { remark, ..rewrite });
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        let simplifying =
            ["needless-mask", "needless-operation", "known-value", "sext-to-zext", "ashr-to-lshr"];
        let deleting = ["dead-operand", "shrunk-constant", "dead-bits", "unused"];
        [&simplifying[..], &deleting, &["narrowed", "narrowed-load", "narrowed-phi", "narrowed-division"]]
            .concat()
    }

    /// A simplification leaves operands unused, a deletion lets those go ahead that had to wait for it, and a
    /// narrowed value may let its users follow.
    fn rounds(&self) -> usize {
        10
    }

    fn is_enabled(&self) -> bool {
        self.enabled
    }

    #[rustfmt::skip]
    fn options(&mut self, visit: OptionVisitor<'_>) {
        use PassOption as O;
        visit(O::switch("enable-bdce", &mut self.enabled, "Run bdce"));
        visit(O::opposite("disable-bdce", &mut self.enabled, "Do not run bdce"));
        visit(O::count("bdce-max-instructions", &mut self.max_instructions, 1..=usize::MAX, "The longest function to work on"));
        visit(O::count("bdce-max-iterations", &mut self.max_iterations, 1..=usize::MAX, "Visits to a value, before all its bits are demanded"));
        visit(O::choice("bdce-narrow", &mut self.narrows_all, ["profitable", "all"], "What to narrow"));
    }

    fn debug_topics(&self) -> &'static [&'static str] {
        &DEBUG_TOPICS
    }
}

/// What the rules consult.
struct Facts<'f> {
    context: Context<'f>,
    function: &'f Function,
    cfg: &'f Cfg,
    /// Those that can run.
    insts: Vec<Inst>,
    users: Users,
    known: &'f KnownBits<'f>,
    demanded: &'f DemandedBits<'f>,
}

impl Facts<'_> {
    fn simplifications(&self, has_effect: impl Fn(Inst) -> bool) -> Vec<Plan> {
        let feeding_dead_code = self.upstream_of(|inst| !self.demanded.is_live(inst));
        let mut plans = self.deletions(&feeding_dead_code);
        let live =
            self.insts.iter().copied().filter(|&inst| self.demanded.is_live(inst) && !has_effect(inst));
        // Dead code demands nothing, yet it can divide by a changed value. It has to go first.
        let can_go_ahead = |plan: &Plan| !plan.changed.iter().any(|inst| feeding_dead_code.contains(inst));
        plans.extend(live.filter_map(|inst| self.simplify(inst)).filter(can_go_ahead));
        plans
    }

    /// The masks of the values that may change. For the rest, the validator's default of all bits is true.
    fn hints(&self, disturbed: &Disturbed) -> Hints {
        let mut hints = Hints::default();
        hints.by_rule(Rule::Replace);
        for (&inst, masks) in disturbed.iter().filter(|it| self.demanded.has_slack(*it.0)) {
            hints.agree_on_bits(inst, masks.clone());
        }
        self.known.add_to(&mut hints);
        hints
    }
}

/// A rewrite whose constants are not in the function's pool yet, since the analyses borrow the function.
struct Plan {
    rule: &'static str,
    site: Inst,
    steps: Vec<Stage>,
    /// The values whose undemanded bits it may change.
    changed: Vec<Inst>,
}

enum Stage {
    Edit(Edit),
    Replace { inst: Inst, with: Constant },
    SetOperand { inst: Inst, position: usize, to: Constant },
    Narrow(Narrowing),
}

impl Stage {
    fn forward(inst: Inst, with: Value) -> Self {
        Self::Edit(Edit::Replace { inst, with })
    }

    fn redefine(inst: Inst, as_data: InstData) -> Self {
        Self::Edit(Edit::Redefine { inst, as_data: Box::new(as_data) })
    }
}

impl Plan {
    fn changing(inst: Inst, rule: &'static str, steps: Vec<Stage>) -> Self {
        Self { rule, site: inst, steps, changed: vec![inst] }
    }

    /// An exact plan keeps the undemanded bits too, so its users keep their flags.
    fn exact_if(self, is_exact: bool) -> Self {
        if is_exact { Self { changed: Vec::new(), ..self } } else { self }
    }

    fn into_rewrite(
        self,
        function: &mut Function,
        places: &Places,
        disturbed: &Disturbed,
        hints: &mut Hints,
    ) -> Rewrite {
        let mut builder = Builder::new(function, self.site);
        for step in self.steps {
            let edit = match step {
                Stage::Edit(edit) => edit,
                Stage::Replace { inst, with } => {
                    Edit::Replace { inst, with: builder.function.constant(with) }
                }
                Stage::SetOperand { inst, position, to } => {
                    Edit::SetOperand { inst, position, to: builder.function.constant(to) }
                }
                Stage::Narrow(narrowing) => {
                    narrowing.build(&mut builder, places, disturbed, hints);
                    continue;
                }
            };
            builder.edits.push(edit);
        }
        // Reports show the first edit. The order of insertions matters, and that of removals does not.
        let removes_site = |edit: &Edit| matches!(*edit, Edit::Erase(inst) | Edit::Replace { inst, .. } if inst == self.site);
        builder.edits.sort_by_key(|edit| !removes_site(edit));
        Rewrite::new(self.rule, builder.edits)
    }
}
