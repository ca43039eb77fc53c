//! Dead code elimination: what nothing uses (`dce`), and what no effect depends on, branches and loops too (`adce`).

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Dominators, Flow, Loop};
use veriptx_ir::{Block, Function, Inst, Op};
use veriptx_verify::Rule;

use super::graph::{self, LoopMarks};
use super::loops::{Removal, unfold_loops};
use super::{Context, Pass};
use crate::analysis::uses::{Users, is_removable, operand_insts};
use crate::rewrite::{self, Edit, Proposal};

pub struct Dce;

impl Pass for Dce {
    fn name(&self) -> &'static str {
        "dce"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let mut proposal = Proposal::by_rule(Rule::Replace);
        let unused = graph::unused(context, function);
        let gone = unused.into_iter().take_while(|&inst| proposal.may(context, "unused", inst));
        rewrite::edit(function, &gone.map(Edit::Erase).collect::<Vec<_>>());
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["unused"]
    }
}

pub struct Adce;

impl Pass for Adce {
    fn name(&self) -> &'static str {
        "adce"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        let live = Liveness::new(context, function, &flow).insts;
        let (users, parents) = (Users::new(function, &flow.cfg), function.parents());
        let is_idle = |it: &Loop<'_>| {
            let is_idle = it.insts(function).all(|inst| {
                function[inst].op.is_terminator()
                    || is_removable(context.module, context.effects, function, inst)
            });
            let is_outside =
                |&user: &Inst| live.contains(user) && parents[user].is_some_and(|home| !it.contains(home));
            is_idle && !it.insts(function).any(|inst| users.of(inst).iter().any(is_outside))
        };
        let idle: FxHashSet<Block> = flow.loops().filter(is_idle).map(|it| it.header).collect();
        let remove = |_: &Function, it: &Loop<'_>, _: &mut Proposal| {
            idle.contains(&it.header).then_some(("dead-loop", Removal))
        };
        if !unfold_loops(context, function, &mut proposal, remove).is_empty() {
            return proposal;
        }

        let (marks, post) = (LoopMarks::new(function, &flow), Dominators::post(&flow.cfg));
        let is_dead = |inst: &Inst| !live.contains(*inst) && !matches!(function[*inst].op, Op::Jump { .. });
        let dead = flow.blocks().iter().flat_map(|&block| &function[block].insts).copied().filter(is_dead);
        let (branches, values): (Vec<_>, Vec<_>) = dead.partition(|&inst| function[inst].op.is_terminator());
        // A dead branch may use a dead value, so they go together.
        let (rule, site) =
            branches.first().map_or(("dead-value", values.first()), |it| ("dead-branch", Some(it)));
        if !site.is_some_and(|&site| proposal.may(context, rule, site)) {
            return proposal;
        }
        if !branches.is_empty() {
            proposal.hints.by_rule(Rule::Copy);
        }
        graph::remove_unreachable(function);
        rewrite::edit(function, &values.into_iter().map(Edit::Erase).collect::<Vec<_>>());
        let parents = function.parents();
        for block in branches.iter().filter_map(|&branch| parents[branch]) {
            // Every way leads to the same live code, with nothing live on it. The shortest is the likeliest to stay.
            let successors = flow.cfg.successors(block);
            let target = post.parent(block).filter(|it| successors.contains(it)).unwrap_or(successors[0]);
            graph::set_terminator(function, block, Op::Jump { target });
        }
        graph::remove_unreachable(function);
        marks.restore(context.module, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["dead-value", "dead-branch", "dead-loop"]
    }

    fn rounds(&self) -> usize {
        16
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }
}

/// What the effects depend on, by data and by control.
struct Liveness {
    insts: EntitySet<Inst>,
}

impl Liveness {
    fn new(context: Context<'_>, function: &Function, flow: &Flow) -> Self {
        let (post, parents) = (Dominators::post(&flow.cfg), function.parents());
        let mut deciders = SecondaryMap::<Block, Vec<Inst>>::new();
        let mut pending = Vec::new();
        for &block in flow.blocks() {
            let (last, successors) = (graph::last_of(function, block), flow.cfg.successors(block));
            for &next in successors.iter().filter(|_| successors.len() > 1) {
                let above = std::iter::successors(Some(next), |&it| post.parent(it));
                above.take_while(|&it| Some(it) != post.parent(block)).for_each(|it| deciders[it].push(last));
            }
            // A loop may never end, and its shape names the instances of convergent operations.
            let cycle = flow.cycles.innermost(block);
            let shapes_loop =
                successors.iter().any(|&to| flow.starts_cycle(to) || flow.cycles.innermost(to) != cycle);
            let is_endless = successors.iter().any(|&to| !post.dominates(to, to));
            pending.extend((successors.is_empty() || shapes_loop || is_endless).then_some(last));
            let has_effect =
                |&inst: &Inst| inst != last && !is_removable(context.module, context.effects, function, inst);
            pending.extend(function[block].insts.iter().copied().filter(has_effect));
        }
        let (mut insts, mut blocks) = (EntitySet::new(), EntitySet::new());
        while let Some(inst) = pending.pop() {
            if !insts.insert(inst) {
                continue;
            }
            pending.extend(operand_insts(function, inst));
            if let Op::Phi { incoming } = &function[inst].op {
                pending.extend(incoming.iter().map(|edge| graph::last_of(function, edge.0)));
            }
            pending.extend(
                parents[inst].filter(|&it| blocks.insert(it)).into_iter().flat_map(|it| &deciders[it]),
            );
        }
        Self { insts }
    }
}
