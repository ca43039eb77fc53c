//! Dominator and post-dominator trees, by Cooper, Harvey and Kennedy's iteration.

use cranelift_entity::SecondaryMap;

use super::Cfg;
use super::graph::postorder;
use crate::Block;

/// Nodes are numbered in reverse postorder from 1. Node 0 is a virtual root above the entry, or the exits.
pub struct Dominators {
    /// 0 for a block that is not in the tree.
    number: SecondaryMap<Block, usize>,
    nodes: Vec<Node>,
}

#[derive(Clone, Default)]
struct Node {
    block: Option<Block>,
    parent: usize,
    children: Vec<Block>,
    /// In a preorder of the tree, the subtree takes `size` places from `first` on.
    first: usize,
    size: usize,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        Self::build(
            &cfg.reverse_postorder()[..1],
            |block| cfg.successors(block),
            |block| cfg.predecessors(block),
        )
    }

    /// Post-dominators, over the paths that end in `ret` or `unreachable`. A block from which every path
    /// is endless is not in the tree.
    pub fn post(cfg: &Cfg) -> Self {
        let blocks = cfg.reverse_postorder().iter().copied();
        let exits: Vec<_> = blocks.filter(|&block| cfg.successors(block).is_empty()).collect();
        Self::build(&exits, |block| cfg.predecessors(block), |block| cfg.successors(block))
    }

    fn build<'c>(
        roots: &[Block],
        next: impl Fn(Block) -> &'c [Block],
        previous: impl Fn(Block) -> &'c [Block],
    ) -> Self {
        let order = postorder(roots.iter().copied(), |block| next(block).iter().copied());
        let blocks: Vec<_> = [None].into_iter().chain(order.into_iter().rev().map(Some)).collect();
        let numbered = || blocks.iter().enumerate().filter_map(|(node, block)| Some((node, (*block)?)));
        let mut number = SecondaryMap::new();
        numbered().for_each(|(node, block)| number[block] = node);

        const UNSET: usize = usize::MAX;
        let mut parent = vec![UNSET; blocks.len()];
        roots.iter().for_each(|&root| parent[number[root]] = 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (node, block) in numbered() {
                // Latest first, so that a chain of exits to one block is climbed once and not once for each.
                let before = previous(block).iter().rev().map(|&block| number[block]);
                let common = before.filter(|&other| parent[other] != UNSET).reduce(|mut a, mut b| {
                    while a != b {
                        if a > b { a = parent[a] } else { b = parent[b] }
                    }
                    a
                });
                if let Some(common) = common.filter(|&common| common != parent[node]) {
                    parent[node] = common;
                    changed = true;
                }
            }
        }

        let mut nodes: Vec<_> =
            blocks.iter().map(|&block| Node { block, size: 1, ..Node::default() }).collect();
        for node in (1..nodes.len()).rev() {
            nodes[parent[node]].size += nodes[node].size;
        }
        let mut free = vec![1; nodes.len()];
        for (node, block) in numbered() {
            nodes[node].parent = parent[node];
            nodes[node].first = free[parent[node]];
            nodes[parent[node]].children.push(block);
            free[parent[node]] += nodes[node].size;
            free[node] = nodes[node].first + 1;
        }
        Self { number, nodes }
    }

    fn node(&self, block: Block) -> Option<&Node> {
        Some(&self.nodes[self.number[block]]).filter(|node| node.block.is_some())
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[self.node(block)?.parent].block
    }

    pub fn children(&self, block: Block) -> &[Block] {
        self.node(block).map_or(&[], |node| &node.children)
    }

    /// A block in the tree dominates itself. One that is not in it dominates nothing and is not dominated.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let nodes = self.node(above).zip(self.node(below));
        nodes.is_some_and(|(above, below)| (above.first..above.first + above.size).contains(&below.first))
    }
}
