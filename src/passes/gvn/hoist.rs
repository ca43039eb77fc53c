//! `gvn-hoist`: what every way of a branch computes or loads first is done once, before the branch. Threads that part
//! there would otherwise each wait for the others' copy.

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Function, Inst, Op, Value};
use veriptx_verify::Rule;

use super::{Key, Scope, key};
use crate::analysis::alias::Clobbers;
use crate::analysis::cost;
use crate::passes::{Context, Pass};
use crate::rewrite::{Edit, Proposal};

/// How far into each way it looks.
const MAX_DEPTH: usize = 100;

pub struct GvnHoist;

/// The instructions of `way` that could stand before it, if their operands did.
fn movable(clobbers: Clobbers<'_>, way: Block) -> Vec<Inst> {
    let (function, mut writers, mut found) = (clobbers.function, Vec::new(), Vec::new());
    let mut is_quiet = true;
    for &inst in function[way].insts.iter().take(MAX_DEPTH) {
        let (op, footprint) = (&function[inst].op, clobbers.aliasing.footprint(inst));
        is_quiet &=
            !footprint.is_event && !matches!(op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd));
        let may_move = match op {
            Op::Load { access, .. } => {
                access.is_plain() && is_quiet && writers.iter().all(|&it| clobbers.misses(it, inst))
            }
            _ => cost::is_pure(function, inst) && (is_quiet || cost::is_speculatable(function, inst)),
        };
        found.extend(may_move.then_some(inst));
        writers.extend((!may_move && footprint.matters()).then_some(inst));
    }
    found
}

impl Pass for GvnHoist {
    fn name(&self) -> &'static str {
        "gvn-hoist"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow, source) =
            (Proposal::by_rule(Rule::Replace), context.flow(function), function.clone());
        let owns_ways = |&&block: &&Block| {
            let ways = flow.cfg.successors(block);
            ways.len() > 1 && ways.iter().all(|&it| flow.cfg.predecessors(it) == [block])
        };
        let forks = Vec::from_iter(flow.blocks().iter().filter(owns_ways));
        if forks.is_empty() {
            return proposal;
        }
        let (parents, mut twins) = (source.parents(), Vec::new());
        context.with_aliasing(&source, |clobbers| {
            for &block in forks {
                let mut groups = FxHashMap::<Key, Vec<Inst>>::default();
                let (ways, mut leaders) = (flow.cfg.successors(block), FxHashMap::<Inst, Inst>::default());
                let lists = Vec::from_iter(ways.iter().map(|&it| movable(clobbers, it)));
                let mut hoisted = Vec::new();
                // Each sweep finds those whose operands the one before has moved.
                loop {
                    let before = hoisted.len();
                    groups.clear();
                    for (position, list) in lists.iter().enumerate() {
                        for &inst in list.iter().filter(|it| !leaders.contains_key(it)) {
                            let mut data = source[inst].clone();
                            let leader = |it: Value| {
                                it.as_inst().and_then(|it| leaders.get(&it)).map_or(it, |&it| it.into())
                            };
                            let is_ready = |it: &Value| {
                                it.as_inst().is_none_or(|it| {
                                    leaders.contains_key(&it) || parents[it] != parents[inst]
                                })
                            };
                            if !data.op.operands().into_iter().all(is_ready) {
                                continue;
                            }
                            // The validator knows the twin of what may be undefined by its very operands.
                            if cost::is_speculatable(&source, inst) {
                                data.op.operands_mut().into_iter().for_each(|it| *it = leader(*it));
                            }
                            let group = groups
                                .entry(Key { op: data.op.clone(), ..key(&data, Scope::Flags(data.flags)) })
                                .or_default();
                            group.extend((group.len() == position).then_some(inst));
                        }
                    }
                    let mut whole = Vec::from_iter(groups.values().filter(|it| it.len() == ways.len()));
                    whole.sort_unstable();
                    for group in whole.into_iter().filter(|it| proposal.may(context, "common", it[0])) {
                        leaders.extend(group.iter().map(|&it| (it, group[0])));
                        twins.extend(group[1..].iter().map(|&it| (it, group[0])));
                        hoisted.push(group[0]);
                    }
                    if hoisted.len() == before {
                        break;
                    }
                }
                function[ways[0]].insts.retain(|it| !leaders.contains_key(it));
                let end = function[block].insts.len() - 1;
                function[block].insts.splice(end..end, hoisted);
            }
        });
        if !twins.is_empty() {
            proposal.end_step(context, function, Rule::ReplaceInTurn);
            for &(twin, leader) in twins.iter().filter(|it| matches!(source[it.0].op, Op::Load { .. })) {
                proposal.hints.reuses(twin, leader, 0);
            }
            let edits =
                Vec::from_iter(twins.iter().map(|it| Edit::Replace { inst: it.0, with: it.1.into() }));
            proposal.edit(function, &edits);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["common"]
    }

    fn rounds(&self) -> usize {
        4
    }
}
