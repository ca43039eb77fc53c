//! Bit-level simplification, by equality saturation.
//!
//! Each block's integer operations are cut into small regions. A region goes into an e-graph, [`Rules`] add what
//! equals it, and each operation is replaced by the cheapest equal that is safe, if that is cheaper. What a round
//! leaves unused goes in the next.

mod choose;
mod cost;
mod explain;
mod extract;
mod graph;
mod ledger;
mod members;
mod number;
mod operator;
mod plan;
mod poison;
mod region;
mod rotations;
mod rules;
mod saturate;
mod set;
mod survey;

use veriptx_ir::analysis::Cfg;
use veriptx_ir::{Function, Inst};
use veriptx_verify::Rule;

use self::ledger::Ledger;
pub(crate) use self::members::inserted_member;
use self::operator::Operator;
use self::plan::Plan;
use self::region::Region;
pub(crate) use self::rules::Example;
pub use self::rules::{Obligation, RuleError, Rules};
use self::saturate::{Budget, saturate};
use self::set::Set;
use self::survey::Survey;
use super::{Context, OptionVisitor, Pass, PassOption};
use crate::analysis::bits::{DemandedBits, KnownBits};
use crate::analysis::uses::{is_removable, reachable_insts};
use crate::rewrite::{Edit, Proposal, Rewrite};

/// How often the search for demanded bits may visit one value.
const DEMAND_VISITS: usize = 4;

/// The pass, and its budgets. They count work and not time, so the output is the same on every run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simplify {
    pub enabled: bool,
    /// Values of the function in one e-graph: operations, their operands and constants. At most 128.
    pub region_size: usize,
    /// Nodes in one e-graph.
    pub max_nodes: usize,
    /// How often all rules are tried on one e-graph.
    pub max_iterations: usize,
}

impl Default for Simplify {
    fn default() -> Self {
        Self { enabled: true, region_size: 96, max_nodes: 1000, max_iterations: 8 }
    }
}

impl Pass for Simplify {
    fn name(&self) -> &'static str {
        "simplify"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, cfg) = (Proposal::by_rule(Rule::Replace), Cfg::new(function));
        let insts: Vec<Inst> = reachable_insts(function, &cfg).collect();
        let is_removable = |inst| is_removable(context.module, context.effects, function, inst);
        let (mut ledger, unused) = Ledger::open(function, &insts, is_removable);
        if !unused.is_empty() {
            let mut rewrite = Rewrite::new("unused", unused.into_iter().map(Edit::Erase).collect());
            rewrite.remark = context.wants_remarks.then(|| format!("{} removed in all", rewrite.edits.len()));
            proposal.rewrites.push(rewrite);
        }
        for &inst in &insts {
            let member = inserted_member(function, inst);
            if let Some(with) = member.filter(|_| ledger.is_available(inst.into())) {
                ledger.rely_on(with);
                proposal.rewrites.push(Rewrite::new("inserted-member", vec![Edit::Replace { inst, with }]));
            }
        }

        if insts.iter().all(|&inst| Operator::of(&function[inst].op).is_none()) {
            return proposal;
        }
        let known = KnownBits::new(context.module, function, &cfg);
        let has_effect = |inst| !is_removable(inst);
        let demanded = DemandedBits::new(context.module, function, &cfg, &known, has_effect, DEMAND_VISITS);
        let survey = Survey::new(context.module, function, &cfg, &known, &demanded);
        let mut plans = Vec::new();
        for &block in cfg.reverse_postorder().iter().rev() {
            let is_root = |&inst: &Inst| ledger.is_available(inst.into()) && survey.operation(inst).is_some();
            let mut pending = function[block].insts.iter().copied().filter(is_root).collect();
            while let Some(region) = Region::take(&survey, &mut pending, self.region_size.min(Set::CAPACITY))
            {
                plans.extend(self.simplify(context, &survey, region, &mut ledger, &mut proposal));
            }
        }

        let Proposal { rewrites, hints, .. } = &mut proposal;
        if !plans.is_empty() {
            known.add_to(hints);
        }
        let plans = plans.into_iter().rev();
        rewrites.extend(plans.filter_map(|plan| plan.into_rewrite(function, hints, context.wants_remarks)));
        if proposal.rewrites.is_empty() {
            rotations::propose(context, function, &insts, &mut proposal);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        Rules::built_in()
            .names()
            .chain(["constant", "same-value", "inserted-member", "rotation", "unused"])
            .collect()
    }

    fn rounds(&self) -> usize {
        4
    }

    fn is_enabled(&self) -> bool {
        self.enabled
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        visit(PassOption::switch("enable-simplify", &mut self.enabled, "Run simplify"));
        visit(PassOption::count(
            "simplify-region-size",
            &mut self.region_size,
            8..=Set::CAPACITY,
            "Values of the function in one e-graph",
        ));
        visit(PassOption::count("simplify-max-nodes", &mut self.max_nodes, 1..=5000, "Nodes in one e-graph"));
        visit(PassOption::count(
            "simplify-max-iterations",
            &mut self.max_iterations,
            0..=30,
            "How often all rules are tried on one e-graph",
        ));
    }

    fn debug_topics(&self) -> &'static [&'static str] {
        &["simplify", "simplify-rules"]
    }
}

impl Simplify {
    fn simplify(
        &self,
        context: Context<'_>,
        survey: &Survey<'_>,
        mut region: Region,
        ledger: &mut Ledger,
        proposal: &mut Proposal,
    ) -> Vec<Plan> {
        let masks = region.mask_roots(survey);
        let budget = Budget { nodes: self.max_nodes, iterations: self.max_iterations };
        let counts_rules = context.debugs("simplify-rules");
        let note_union = |rule| proposal.counters.extend(counts_rules.then_some((rule, 1)));
        let is_saturated = saturate(&mut region.graph, Rules::built_in(), budget, note_union);
        let nodes = region.graph.total_number_of_nodes();
        let counts =
            [("NumRegions", 1), ("NumNodes", nodes as u64), ("NumUnsaturated", u64::from(!is_saturated))];
        proposal.counters.extend(counts);
        if context.debugs("simplify") {
            let first = region.roots.iter().find_map(|root| region.inst(root));
            let place = first.map_or_else(String::new, |inst| context.place_of(survey.function, inst));
            let (values, state) =
                (region.members.len(), if is_saturated { "saturated" } else { "out of budget" });
            proposal.debug.push(format!("simplify: {place}: {values} values, {nodes} nodes, {state}"));
        }
        if region.graph.analysis.is_contradictory {
            Vec::new()
        } else {
            region.choose(survey, &masks, ledger)
        }
    }
}
