//! Edits to the control-flow graph, for the passes that change a function in place.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Flow, Loop, LoopMark};
use veriptx_ir::{Block, Function, Inst, InstData, Metadata, MetadataNode, Module, Op, Type, Value};
use veriptx_verify::Rule;

use super::Context;
use crate::analysis::uses::{is_removable, operand_insts};
use crate::rewrite::{Edit, Proposal};

pub(super) fn last_of(function: &Function, block: Block) -> Inst {
    *function[block].insts.last().expect("a block has a terminator")
}

pub(super) fn incoming(function: &Function, phi: Inst, from: Block) -> Option<Value> {
    let Op::Phi { incoming } = &function[phi].op else { return None };
    incoming.iter().find(|edge| edge.0 == from).map(|edge| edge.1)
}

/// Whether a phi of `block` has just one entry for each of `ways`, which are its predecessors.
pub(super) fn has_single_edges(function: &Function, ways: &[Block], block: Block) -> bool {
    ways.iter()
        .all(|&it| function.terminator(it).successors().into_iter().filter(|&to| to == block).count() == 1)
}

/// Calls `edit` with each phi of `block`, and its entries.
pub(super) fn edit_phis(
    function: &mut Function,
    block: Block,
    mut edit: impl FnMut(Inst, &mut Vec<(Block, Value)>),
) {
    for phi in function.phis(block).collect::<Vec<_>>() {
        if let Op::Phi { incoming } = &mut function[phi].op {
            edit(phi, incoming);
        }
    }
}

pub(super) fn rename_predecessor(function: &mut Function, block: Block, old: Block, new: Block) {
    edit_phis(function, block, |_, edges| {
        edges.iter_mut().filter(|it| it.0 == old).for_each(|it| it.0 = new)
    });
}

/// Ends `block` in another way. Each phi that it still leads to keeps its value, once for each edge.
pub(super) fn set_terminator(function: &mut Function, block: Block, op: Op) {
    let (last, now) = (last_of(function, block), op.successors());
    for to in std::mem::replace(&mut function[last].op, op).successors() {
        edit_phis(function, to, |_, edges| {
            let value = edges.iter().find(|edge| edge.0 == block).copied();
            edges.retain(|edge| edge.0 != block);
            edges.extend(now.iter().filter(|&&it| it == to).filter_map(|_| value));
        });
    }
    function[last].metadata.remove(&["prof", "unpredictable"]);
}

/// Whether there was any.
pub(super) fn remove_unreachable(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let has_any = cfg.reverse_postorder().len() < function.layout.len();
    function.layout.retain(|&block| cfg.is_reachable(block));
    for &block in cfg.reverse_postorder().iter().filter(|_| has_any) {
        edit_phis(function, block, |_, edges| edges.retain(|edge| cfg.is_reachable(edge.0)));
    }
    has_any
}

/// Leads the edges from `sources` to `block` through a new block, which is given.
pub(super) fn split_predecessors(
    function: &mut Function,
    block: Block,
    sources: &[Block],
    name: &str,
) -> Block {
    let middle = function.create_block(function[block].name.as_ref().map(|it| format!("{it}.{name}").into()));
    for phi in function.phis(block).collect::<Vec<_>>() {
        let Op::Phi { incoming } = function[phi].op.clone() else { continue };
        let (moved, mut kept): (Vec<_>, Vec<_>) =
            incoming.into_iter().partition(|edge| sources.contains(&edge.0));
        let value = match moved.iter().all(|edge| edge.1 == moved[0].1) {
            true => moved[0].1,
            false => function
                .append(middle, InstData::new(Op::Phi { incoming: moved }, function[phi].ty.clone()))
                .into(),
        };
        kept.push((middle, value));
        function[phi].op = Op::Phi { incoming: kept };
    }
    function.append(middle, InstData::new(Op::Jump { target: block }, Type::Void));
    for &source in sources {
        let last = last_of(function, source);
        function[last].op.blocks_mut().into_iter().filter(|to| **to == block).for_each(|to| *to = middle);
    }
    let position = function.layout.iter().position(|&it| it == block).unwrap_or(function.layout.len());
    function.layout.insert(position, middle);
    middle
}

/// The instructions that only give a value that nothing uses, each before its operands.
pub(super) fn unused(context: Context<'_>, function: &Function) -> Vec<Inst> {
    let mut uses = SecondaryMap::<Inst, u32>::new();
    function.insts().flat_map(|inst| operand_insts(function, inst)).for_each(|operand| uses[operand] += 1);
    let may_go = |inst: Inst| is_removable(context.module, context.effects, function, inst);
    let mut found: Vec<Inst> = function.insts().filter(|&inst| uses[inst] == 0 && may_go(inst)).collect();
    let mut next = 0;
    while let Some(&inst) = found.get(next) {
        for operand in operand_insts(function, inst) {
            uses[operand] -= 1;
            found.extend((uses[operand] == 0 && may_go(operand)).then_some(operand));
        }
        next += 1;
    }
    found
}

/// What a pass has left with no use goes with it.
pub(super) fn remove_unused(context: Context<'_>, function: &mut Function) {
    let edits: Vec<_> = unused(context, function).into_iter().map(Edit::Erase).collect();
    crate::rewrite::edit(function, &edits);
}

/// The same, after replacements that build on each other. One may rest on a value that the next leaves unused, so
/// those go in a step of their own.
pub(super) fn remove_unused_in_turn(context: Context<'_>, function: &mut Function, proposal: &mut Proposal) {
    let edits: Vec<_> = unused(context, function).into_iter().map(Edit::Erase).collect();
    if !edits.is_empty() {
        proposal.end_step(context, function, Rule::Replace);
        proposal.edit(function, &edits);
    }
}

/// The mark of each loop, by its header. Marks stand on back edges, which come and go.
pub(super) struct LoopMarks(FxHashMap<Block, Metadata>);

impl LoopMarks {
    pub fn new(function: &Function, flow: &Flow) -> Self {
        let mark = |it: Loop<'_>| {
            Some((it.header, LoopMark::of(function, &flow.cfg, &flow.cycles, it.cycle)?.clone()))
        };
        Self(flow.loops().filter_map(mark).collect())
    }

    /// Gives a loop the property `name`, in place of all whose names start with `family`.
    pub fn set(&mut self, module: &Module, header: Block, family: &str, name: &str) {
        let tuple = |operands: Vec<Metadata>| {
            let fields = operands.into_iter().map(|operand| (None, operand)).collect();
            MetadataNode { distinct: false, kind: None, fields }
        };
        let is_kept = |it: &&MetadataNode| {
            it.operands().next().and_then(Metadata::as_text).is_none_or(|it| !it.starts_with(family))
        };
        let old = self.0.get(&header).map(|mark| LoopMark::new(module, mark));
        let kept = old.iter().flat_map(LoopMark::properties).filter(is_kept).cloned();
        // The first operand of a mark is its name, and the others are its properties.
        let nodes = [tuple(Vec::new())]
            .into_iter()
            .chain(kept)
            .chain([tuple(vec![Metadata::Text(name.as_bytes().into())])]);
        let mark = tuple(nodes.map(|node| Metadata::Inline(Arc::new(node))).collect());
        self.0.insert(header, Metadata::Inline(Arc::new(mark)));
    }

    /// Puts each mark on the back edges that its loop has now. One that the validator has no model of cannot move,
    /// and is dropped.
    pub fn restore(&self, module: &Module, function: &mut Function) {
        self.restore_in(module, function, &Flow::new(function));
    }

    /// The same, with the function's `flow` at hand.
    pub fn restore_in(&self, module: &Module, function: &mut Function, flow: &Flow) {
        for &block in flow.blocks() {
            let mut closed =
                flow.cfg.successors(block).iter().filter(|&&to| flow.cycles.is_back_edge(block, to));
            let mark =
                closed.next().filter(|_| closed.next().is_none()).and_then(|header| self.0.get(header));
            let mark = mark.filter(|mark| {
                LoopMark::new(module, mark).is_otherwise_advice() && !flow.is_in_irreducible_cycle(block)
            });
            let last = last_of(function, block);
            if function[last].metadata.get(LoopMark::KIND) != mark {
                function[last].metadata.remove(&[LoopMark::KIND]);
                function[last].metadata.0.extend(mark.map(|mark| (LoopMark::KIND.into(), mark.clone())));
            }
        }
    }
}
