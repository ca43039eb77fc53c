//! A choice between pointers, as `std::max` and `c ? a : b` on structs make one, keeps its allocas in memory.
//!
//! So it stays a phi, and each way into it gets its own copy of the accesses. `sroa` then makes it a choice between values.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Flow, underlying_object};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Function, Inst, Op, Type, Value};
use veriptx_search::Reshaping;
use veriptx_verify::Rule;

use super::{Context, graph};
use crate::analysis::cost;
use crate::analysis::uses::Users;
use crate::rewrite::{Edit, Proposal};

/// How many phis a pointer is followed back through.
const MAX_DEPTH: usize = 3;

/// Whether `pointer` may be one into an object that passes `test`.
fn may_point_to(function: &Function, pointer: Value, depth: usize, test: &impl Fn(Value) -> bool) -> bool {
    let object = underlying_object(function, pointer);
    match function.definition(object) {
        Some(Op::Phi { incoming }) if depth > 0 && incoming.len() <= 4 => {
            incoming.iter().any(|edge| may_point_to(function, edge.1, depth - 1, test))
        }
        _ => test(object),
    }
}

fn is_alloca(function: &Function, object: Value) -> bool {
    matches!(function.definition(object), Some(Op::Alloca { .. }))
}

/// Whether `phi` chooses an alloca, or may once `function` is inlined.
pub(super) fn may_choose_alloca(context: Context<'_>, function: &Function, phi: Inst) -> bool {
    let is_called = || context.calls().of(&function.name).is_some_and(|it| it.call_count > 0);
    let is_private = |object| {
        is_alloca(function, object)
            || (matches!(object, Value::Param(_)) && !function.is_kernel() && is_called())
    };
    function[phi].ty == Type::PTR && may_point_to(function, phi.into(), MAX_DEPTH, &is_private)
}

/// The instructions after the phis of `block`, up to the last use of `phi`, if it is only accessed, and only there.
fn head(function: &Function, users: &Users, block: Block, phi: Inst) -> Option<Vec<Inst>> {
    let body = &function[block].insts[function.phis(block).count()..];
    let mut waiting = FxHashSet::from_iter(users.of(phi).iter().copied());
    for (position, &inst) in body.iter().enumerate() {
        match &function[inst].op {
            _ if !waiting.remove(&inst) => continue,
            Op::Gep { .. } => waiting.extend(users.of(inst)),
            Op::Load { .. } => {}
            Op::Store { value, .. } if underlying_object(function, *value) != phi.into() => {}
            op if matches!(op.intrinsic(), Some(Kind::Memcpy | Kind::Memmove | Kind::Memset)) => {}
            _ => return None,
        }
        if waiting.is_empty() {
            return Some(body[..=position].to_vec());
        }
    }
    None
}

/// Whether `inst` can go to the block before with no solver.
fn is_movable(function: &Function, inst: Inst) -> bool {
    matches!(function[inst].op, Op::Load { access, .. } if access.is_plain())
        || (cost::is_pure(function, inst) && cost::is_speculatable(function, inst))
}

/// Moves the phis and the head of each block into a new one before it, in steps that each fit a rule. Gives the new edges.
fn detach(
    context: Context<'_>,
    function: &mut Function,
    flow: &Flow,
    heads: &[(Block, Vec<Inst>)],
    proposal: &mut Proposal,
) -> Vec<(Block, Block)> {
    let (mut middles, mut edges, mut edits) = (Vec::new(), Vec::new(), Vec::new());
    for &(block, _) in heads {
        let sources = flow.cfg.predecessors(block);
        let middle = graph::split_predecessors(function, block, sources, "choice");
        edges.extend(sources.iter().map(|&from| (from, middle)));
        let only = |inst| Some(Edit::Replace { inst, with: graph::incoming(function, inst, middle)? });
        edits.extend(function.phis(block).filter_map(only));
        middles.push(middle);
    }
    proposal.end_step(context, function, Rule::ReplaceInTurn);
    proposal.edit(function, &edits);
    proposal.end_step(context, function, Rule::Replace);
    for ((block, head), middle) in heads.iter().zip(middles) {
        function[*block].insts.drain(..head.len());
        let end = function[middle].insts.len() - 1;
        function[middle].insts.splice(end..end, head.iter().copied());
    }
    proposal.end_step(context, function, Rule::Copy);
    edges
}

/// Copies at most `limit` instructions for each way.
pub(super) fn access_on_each_way(
    context: Context<'_>,
    function: &mut Function,
    flow: &Flow,
    limit: usize,
) -> Proposal {
    let mut proposal = Proposal::by_rule(Rule::Copy);
    let is_choice = |&(_, phi): &(Block, Inst)| {
        function[phi].ty == Type::PTR
            && may_point_to(function, phi.into(), MAX_DEPTH, &|it| is_alloca(function, it))
    };
    let joins =
        flow.blocks().iter().filter(|&&it| !flow.starts_cycle(it) && flow.cfg.predecessors(it).len() > 1);
    let choices: Vec<_> = joins
        .flat_map(|&block| function.phis(block).map(move |phi| (block, phi)))
        .filter(is_choice)
        .collect();
    if choices.is_empty() || context.must_keep_edges(function, flow) {
        return Proposal::default();
    }
    let (users, mut heads, mut whole) = (Users::new(function, &flow.cfg), Vec::new(), Vec::new());
    let is_short = |insts: &[Inst]| cost::size_of(function, insts.iter().copied()) <= limit;
    // A loop keeps its one latch. Copies of a branch would never become one `select` again.
    let may_be_copied = |block: Block| {
        let (insts, mut exits) = (&function[block].insts, flow.cfg.successors(block).iter());
        is_short(insts)
            && exits.len() <= 1
            && !exits.any(|&to| flow.cycles.is_back_edge(block, to))
            && !insts.iter().any(|&inst| context.is_unique(function, inst))
    };
    let mut last = None;
    for (block, phi) in choices {
        let Some(head) = head(function, &users, block, phi).filter(|_| last != Some(block)) else { continue };
        let moves = is_short(&head) && head.iter().all(|&inst| is_movable(function, inst));
        if (moves || may_be_copied(block)) && proposal.may(context, "pointer-choice", phi) {
            last = Some(block);
            match moves {
                true => heads.push((block, head)),
                false => whole.extend(flow.cfg.predecessors(block).iter().map(|&from| (from, block))),
            }
        }
    }
    let mut changed = function.clone();
    if !heads.is_empty() {
        whole.extend(detach(context, &mut changed, flow, &heads, &mut proposal));
    }
    if whole.is_empty() || !proposal.unfold(context, &mut changed, Reshaping::Duplicate(whole)) {
        return Proposal::default();
    }
    *function = changed;
    proposal
}
