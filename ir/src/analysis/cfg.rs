//! The control-flow graph of the blocks that the entry reaches.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::graph::postorder;
use crate::{Block, Function};

type Edges = SecondaryMap<Block, SmallVec<[Block; 2]>>;

/// Each edge is listed once, however many cases of a switch take it.
pub struct Cfg {
    successors: Edges,
    predecessors: Edges,
    order: Vec<Block>,
}

impl Cfg {
    /// `function` has a body.
    pub fn new(function: &Function) -> Self {
        let targets = |block| function.terminator(block).successors();
        // Taking the last successor first keeps the result close to the order of the text.
        let mut order = postorder([function.entry()], |block| targets(block).into_iter().rev());
        order.reverse();
        let (mut successors, mut predecessors) = (Edges::new(), Edges::new());
        for &block in &order {
            for target in targets(block) {
                if predecessors[target].last() != Some(&block) {
                    predecessors[target].push(block);
                    successors[block].push(target);
                }
            }
        }
        Self { successors, predecessors, order }
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        &self.successors[block]
    }

    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// Starts with the entry.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        block == self.order[0] || !self.predecessors[block].is_empty()
    }

    /// The blocks that can run after one of `blocks` has ended.
    pub fn reachable_after(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let roots = blocks.into_iter().flat_map(|block| self.successors(block)).copied();
        postorder(roots, |block| self.successors(block).iter().copied())
    }

    /// The blocks that can run before one of `blocks` starts.
    pub fn reachable_before(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let roots = blocks.into_iter().flat_map(|block| self.predecessors(block)).copied();
        postorder(roots, |block| self.predecessors(block).iter().copied())
    }
}
