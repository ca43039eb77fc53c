//! Partial redundancy: a load at a join, or at the head of a loop, becomes a phi of what the ways into it have loaded or
//! stored. One way that has not may get a load of its own.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::Flow;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Function, Inst, InstData, Op, Value};
use veriptx_verify::rules::replace::Edge;

use crate::analysis::alias::Clobbers;
use crate::passes::builder::Builder;
use crate::passes::{Context, graph};
use crate::rewrite::{Edit, Proposal};

/// How many accesses are passed on each way back, and how many blocks.
const MAX_ACCESSES: usize = 24;
const MAX_BLOCKS: usize = 12;
const MAX_WAYS: usize = 4;

struct Search<'a> {
    clobbers: Clobbers<'a>,
    flow: &'a Flow,
    parents: SecondaryMap<Inst, Option<Block>>,
    /// Of each block, those that touch memory or are events.
    accesses: FxHashMap<Block, Vec<Inst>>,
}

impl Search<'_> {
    fn accesses_of(&self, block: Block) -> &[Inst] {
        self.accesses.get(&block).map_or(&[], |it| it)
    }

    /// The last access of the bytes of `load` above the edge from `from`, if they have not changed since.
    fn available(&self, load: Inst, from: Block) -> Option<Inst> {
        let (function, pointer) = (self.clobbers.function, self.clobbers.place(load)?.0);
        let edge = Edge { function, from, is_after: |it| self.parents[it] == self.parents[load] };
        let is_same = |&it: &Inst| {
            let is_as_defined = match function[it].op {
                Op::Store { value, .. } => *function.type_of(value) == function[load].ty,
                _ => function[it].ty == function[load].ty && function[it].metadata.get("range").is_none(),
            };
            it != load
                && is_as_defined
                && self.clobbers.place(it).is_some_and(|it| edge.translates(it.0, pointer))
        };
        let above = std::iter::successors(Some(from), |&it| self.flow.dominators.parent(it)).take(MAX_BLOCKS);
        let earlier = above
            .flat_map(|it| self.accesses_of(it).iter().rev().copied())
            .take(MAX_ACCESSES)
            .find(is_same)?;
        let (home, mut seen, mut pending) = (self.parents[earlier]?, EntitySet::new(), vec![from]);
        for _ in 0..MAX_BLOCKS {
            let Some(block) = pending.pop() else { return Some(earlier) };
            let mut since = self.accesses_of(block).iter().rev().take_while(|&&it| it != earlier).enumerate();
            since
                .all(|(count, &it)| count < MAX_ACCESSES && self.clobbers.misses(it, earlier))
                .then_some(())?;
            let before = self.flow.cfg.predecessors(block).iter().filter(|_| block != home);
            pending.extend(before.filter(|&&it| seen.insert(it)));
        }
        None
    }

    /// The loads that `block` is sure to make before anything changes their bytes.
    fn first_loads(&self, block: Block) -> impl Iterator<Item = Inst> {
        let (function, all) = (self.clobbers.function, self.accesses_of(block));
        let is_quiet = move |&(_, &it): &(usize, &Inst)| {
            !self.clobbers.aliasing.footprint(it).is_event
                && !matches!(function[it].op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd))
        };
        let is_first = move |&(at, &load): &(usize, &Inst)| {
            matches!(function[load].op, Op::Load { access, .. } if access.is_plain())
                && all[..at].iter().all(|&it| self.clobbers.misses(it, load))
        };
        all.iter().enumerate().take(MAX_ACCESSES).take_while(is_quiet).filter(is_first).map(|it| *it.1)
    }

    /// Computes at the end of `from` what `value` will be in `block`. `None` if that takes more than arithmetic.
    fn translate(
        &self,
        builder: &mut Builder<'_>,
        value: Value,
        [from, block]: [Block; 2],
        depth: usize,
    ) -> Option<Value> {
        let source = self.clobbers.function;
        let Some(inst) = value.as_inst().filter(|&it| self.parents[it] == Some(block)) else {
            return Some(value);
        };
        let mut op = source[inst].op.clone();
        match op {
            Op::Phi { .. } => return graph::incoming(source, inst, from),
            Op::Binary { op, .. } if !op.is_division() => {}
            Op::Gep { .. } | Op::Cast { .. } if source[inst].ty.float_kind().is_none() => {}
            _ => return None,
        }
        for operand in op.operands_mut() {
            *operand = self.translate(builder, *operand, [from, block], depth.checked_sub(1)?)?;
        }
        let copy = builder.insert(op, source[inst].ty.clone());
        builder.function[copy].flags = source[inst].flags;
        Some(copy.into())
    }

    /// A new load of the same bytes at the end of `from`.
    fn load_early(
        &self,
        function: &mut Function,
        load: Inst,
        [from, block]: [Block; 2],
    ) -> Option<(Inst, Vec<Edit>)> {
        let Op::Load { pointer, access } = function[load].op else { return None };
        (self.flow.cfg.successors(from) == [block] && !self.flow.cycles.is_back_edge(from, block))
            .then_some(())?;
        let mut builder = Builder::new(function, graph::last_of(function, from));
        let pointer = self.translate(&mut builder, pointer, [from, block], 4)?;
        let early = builder.insert(Op::Load { pointer, access }, self.clobbers.function[load].ty.clone());
        let is_after = |it| self.parents[it] == Some(block);
        let edge = Edge { function: builder.function, from, is_after };
        edge.translates(pointer, self.clobbers.place(load)?.0).then_some((early, builder.edits))
    }
}

pub(super) fn eliminate(
    context: Context<'_>,
    clobbers: Clobbers<'_>,
    flow: &Flow,
    function: &mut Function,
    proposal: &mut Proposal,
) -> Vec<Edit> {
    let source = clobbers.function;
    // A phi needs entries for the ways that never run too.
    if source.layout.len() != flow.blocks().len() {
        return Vec::new();
    }
    let matter = |&block: &Block| {
        (
            block,
            source[block]
                .insts
                .iter()
                .copied()
                .filter(|&it| clobbers.aliasing.footprint(it).matters())
                .collect(),
        )
    };
    let search = Search {
        clobbers,
        flow,
        parents: source.parents(),
        accesses: flow.blocks().iter().map(matter).collect(),
    };
    // What one change rests on has to stay until it is proved.
    let (mut edits, mut gone, mut relied_on) = (Vec::new(), EntitySet::new(), EntitySet::new());
    for &block in flow.blocks() {
        let ways = flow.cfg.predecessors(block);
        if !(2..=MAX_WAYS).contains(&ways.len()) || !graph::has_single_edges(source, ways, block) {
            continue;
        }
        for load in search.first_loads(block).filter(|&it| !relied_on.contains(it)).collect::<Vec<_>>() {
            let found = Vec::from_iter(ways.iter().map(|&from| search.available(load, from)));
            let mut missing = ways.iter().zip(&found).filter(|it| it.1.is_none()).map(|it| *it.0);
            let is_clear = !relied_on.contains(load) && !found.iter().flatten().any(|&it| gone.contains(it));
            let early = match (missing.next(), missing.next()) {
                (None, _) if is_clear => None,
                (Some(from), None) if is_clear => match search.load_early(function, load, [from, block]) {
                    None => continue,
                    early => early,
                },
                _ => continue,
            };
            if !proposal.may(context, "partial-load", load) {
                continue;
            }
            let accesses = Vec::from_iter(found.iter().filter_map(|it| it.or(early.as_ref().map(|it| it.0))));
            let value =
                |&it: &Inst| if let Op::Store { value, .. } = function[it].op { value } else { it.into() };
            let incoming = ways.iter().copied().zip(accesses.iter().map(value)).collect();
            let phi = function.create_inst(InstData::new(Op::Phi { incoming }, source[load].ty.clone()));
            edits.extend(early.into_iter().flat_map(|it| it.1));
            edits.insert(0, Edit::Insert { inst: phi, before: source[block].insts[0] });
            edits.push(Edit::Replace { inst: load, with: phi.into() });
            gone.insert(load);
            relied_on.extend(found.into_iter().flatten());
            proposal.hints.reuses_on_edges(load, accesses);
        }
    }
    edits
}
