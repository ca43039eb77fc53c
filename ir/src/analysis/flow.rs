//! Control flow, dominators and loops.

use cranelift_entity::SecondaryMap;

use super::{Cfg, Cycle, Cycles, Dominators, LoopMark};
use crate::{Block, Function, Inst, Module, Op, OrderedSet, Value};

pub struct Flow {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub cycles: Cycles,
    ranks: SecondaryMap<Block, usize>,
}

/// A cycle with one entry.
pub struct Loop<'f> {
    pub flow: &'f Flow,
    pub cycle: Cycle,
    pub header: Block,
    /// In reverse postorder.
    pub blocks: Vec<Block>,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let ranks = cfg.reverse_postorder().iter().copied().zip(0..).collect();
        Self { dominators: Dominators::new(&cfg), cycles: Cycles::new(&cfg), cfg, ranks }
    }

    pub fn blocks(&self) -> &[Block] {
        self.cfg.reverse_postorder()
    }

    /// The place of `block` in [`Self::blocks`].
    pub fn rank(&self, block: Block) -> usize {
        self.ranks[block]
    }

    /// Inner loops come before those round them.
    pub fn loops(&self) -> impl Iterator<Item = Loop<'_>> {
        let headers: Vec<Block> = self.cycles.iter().map(|(_, cycle)| cycle.entries[0]).collect();
        headers.into_iter().rev().filter_map(|header| self.loop_at(header))
    }

    pub fn loop_at(&self, header: Block) -> Option<Loop<'_>> {
        let cycle = self.cycles.entered_at(header).filter(|&cycle| self.cycles[cycle].entries.len() == 1)?;
        let mut blocks = self.cycles[cycle].blocks.clone();
        blocks.sort_unstable_by_key(|&block| self.ranks[block]);
        Some(Loop { flow: self, cycle, header, blocks })
    }

    pub fn starts_cycle(&self, block: Block) -> bool {
        self.cycles.entered_at(block).is_some()
    }

    pub fn is_in_irreducible_cycle(&self, block: Block) -> bool {
        self.cycles.enclosing(block).any(|cycle| self.cycles[cycle].entries.len() > 1)
    }
}

impl Loop<'_> {
    pub fn contains(&self, block: Block) -> bool {
        self.flow.cycles.contains(self.cycle, block)
    }

    pub fn insts(&self, function: &Function) -> impl DoubleEndedIterator<Item = Inst> {
        self.blocks.iter().flat_map(|&block| function[block].insts.iter().copied())
    }

    /// The instruction that reports name for it.
    pub fn site(&self, function: &Function) -> Inst {
        *function[self.header].insts.last().expect("a block has a terminator")
    }

    pub fn latches(&self) -> Vec<Block> {
        self.flow.cfg.predecessors(self.header).iter().copied().filter(|&from| self.contains(from)).collect()
    }

    pub fn entering(&self) -> Vec<Block> {
        self.flow.cfg.predecessors(self.header).iter().copied().filter(|&from| !self.contains(from)).collect()
    }

    /// The one block that enters the loop, if it does nothing else.
    pub fn preheader(&self) -> Option<Block> {
        let [only] = self.entering()[..] else { return None };
        (self.flow.cfg.successors(only).len() == 1).then_some(only)
    }

    pub fn leaves_at(&self, block: Block) -> bool {
        self.flow.cfg.successors(block).iter().any(|&to| !self.contains(to))
    }

    /// The blocks outside that it branches to.
    pub fn exits(&self) -> OrderedSet<Block> {
        let successors = self.blocks.iter().flat_map(|&block| self.flow.cfg.successors(block));
        successors.copied().filter(|&to| !self.contains(to)).collect()
    }

    /// Whether only the loop branches to `exit`.
    pub fn owns_exit(&self, exit: Block) -> bool {
        self.flow.cfg.predecessors(exit).iter().all(|&from| self.contains(from))
    }

    /// Whether `block` runs exactly once in each iteration that comes round.
    pub fn always_passes(&self, block: Block) -> bool {
        self.flow.cycles.innermost(block) == Some(self.cycle)
            && self.latches().into_iter().all(|latch| self.flow.dominators.dominates(block, latch))
    }

    /// The one value that `phi` gets on the edges from inside the loop, or else on the others.
    pub fn incoming(&self, function: &Function, phi: Inst, from_inside: bool) -> Option<Value> {
        let Op::Phi { incoming } = &function[phi].op else { return None };
        let mut values = incoming.iter().filter(|it| self.contains(it.0) == from_inside).map(|it| it.1);
        values.next().filter(|&first| values.all(|other| other == first))
    }

    /// The blocks that may leave the loop, and that run exactly once in each whole iteration, in order.
    pub fn tests(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied().filter(|&it| self.leaves_at(it) && self.always_passes(it))
    }

    pub fn is_innermost(&self) -> bool {
        self.blocks.iter().all(|&block| self.flow.cycles.innermost(block) == Some(self.cycle))
    }

    pub fn mark<'m>(&self, module: &'m Module, function: &'m Function) -> Option<LoopMark<'m>> {
        Some(LoopMark::new(module, LoopMark::of(function, &self.flow.cfg, &self.flow.cycles, self.cycle)?))
    }
}
