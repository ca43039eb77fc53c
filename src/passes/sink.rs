//! Sinking: what only one way of a branch needs is computed, or loaded, on that way.

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::Flow;
use veriptx_ir::{Block, Function, Inst, Op};
use veriptx_verify::Rule;

use super::{Context, Pass};
use crate::analysis::alias::Clobbers;
use crate::analysis::cost;
use crate::analysis::uses::Users;
use crate::rewrite::Proposal;

pub struct Sink;

/// The way out of `block` that leads to all the uses of `inst`, and that nothing else leads to.
fn only_way(
    function: &Function,
    flow: &Flow,
    parents: &SecondaryMap<Inst, Option<Block>>,
    users: &Users,
    inst: Inst,
) -> Option<Block> {
    let block = parents[inst].filter(|_| !users.of(inst).is_empty())?;
    let is_used_below = |way: Block, user: Inst| match &function[user].op {
        Op::Phi { incoming } => {
            incoming.iter().all(|edge| edge.1 != inst.into() || flow.dominators.dominates(way, edge.0))
        }
        _ => parents[user].is_some_and(|home| flow.dominators.dominates(way, home)),
    };
    flow.cfg.successors(block).iter().copied().find(|&way| {
        flow.cfg.predecessors(way) == [block]
            && flow.cycles.innermost(way) == flow.cycles.innermost(block)
            && users.of(inst).iter().all(|&user| is_used_below(way, user))
    })
}

impl Pass for Sink {
    fn name(&self) -> &'static str {
        "sink"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow, source) =
            (Proposal::by_rule(Rule::Replace), context.flow(function), function.clone());
        let (users, mut parents) = (Users::new(function, &flow.cfg), function.parents());
        Clobbers::with(context.module, context.effects, &source, &flow.cfg, |clobbers| {
            for &block in flow.blocks().iter().filter(|&&block| flow.cfg.successors(block).len() > 1) {
                // A load passes nothing but other loads, so it reads what it did.
                let mut is_quiet = true;
                for inst in function[block].insts.clone().into_iter().rev() {
                    let is_load = matches!(function[inst].op, Op::Load { access, .. } if access.is_plain());
                    is_quiet &= is_load || !clobbers.aliasing.footprint(inst).matters();
                    let is_movable = (is_load && is_quiet) || cost::is_pure(function, inst);
                    if let Some(way) =
                        only_way(function, &flow, &parents, &users, inst).filter(|_| is_movable)
                        && proposal.may(context, if is_load { "load" } else { "value" }, inst)
                    {
                        let start = function.phis(way).count();
                        function[way].insts.insert(start, inst);
                        parents[inst] = Some(way);
                    }
                }
                function[block].insts.retain(|&inst| parents[inst] == Some(block));
            }
        });
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["value", "load"]
    }
}
