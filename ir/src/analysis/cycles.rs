//! The nesting of cycles, reducible or not.
//!
//! This is Steensgaard's forest: a cycle is a strongly connected component, and the cycles inside it are
//! those that remain once the edges into its entries are cut. Those edges are its back edges.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashSet;

use super::Cfg;
use super::graph::postorder;
use crate::Block;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycle(u32);
entity_impl!(Cycle, "cycle");

pub struct CycleData {
    pub parent: Option<Cycle>,
    /// The blocks with a predecessor outside. A reducible cycle has one, its header.
    pub entries: Vec<Block>,
    /// Those of nested cycles too.
    pub blocks: Vec<Block>,
}

/// One step of a walk that keeps each cycle together, and follows every edge but the back edges forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    Enter(Cycle),
    Block(Block),
    Leave(Cycle),
}

pub struct Cycles {
    cycles: PrimaryMap<Cycle, CycleData>,
    innermost: SecondaryMap<Block, Option<Cycle>>,
    entered: SecondaryMap<Block, Option<Cycle>>,
    walk: Vec<Visit>,
}

impl Cycles {
    pub fn new(cfg: &Cfg) -> Self {
        enum Task {
            Component(Vec<Block>),
            Leave(Cycle),
        }
        let (cycles, innermost, entered, walk) = Default::default();
        let mut this = Self { cycles, innermost, entered, walk };
        let mut passed = EntitySet::new();
        let goes_back = |&block: &Block| {
            passed.insert(block) && cfg.successors(block).iter().any(|&to| passed.contains(to))
        };
        if !cfg.reverse_postorder().iter().any(goes_back) {
            this.walk.extend(cfg.reverse_postorder().iter().copied().map(Visit::Block));
            return this;
        }
        let outermost = this.components(cfg, None, &cfg.reverse_postorder()[..1]);
        let mut tasks: Vec<_> = outermost.into_iter().rev().map(Task::Component).collect();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Leave(cycle) => this.walk.push(Visit::Leave(cycle)),
                Task::Component(blocks) if !this.is_cyclic(cfg, &blocks) => {
                    this.walk.push(Visit::Block(blocks[0]))
                }
                Task::Component(blocks) => {
                    let cycle = this.add(cfg, blocks);
                    this.walk.push(Visit::Enter(cycle));
                    tasks.push(Task::Leave(cycle));
                    let inner = this.components(cfg, Some(cycle), &this.cycles[cycle].entries);
                    tasks.extend(inner.into_iter().rev().map(Task::Component));
                }
            }
        }
        this
    }

    fn is_cyclic(&self, cfg: &Cfg, blocks: &[Block]) -> bool {
        blocks.len() > 1
            || (self.entered[blocks[0]].is_none() && cfg.successors(blocks[0]).contains(&blocks[0]))
    }

    fn add(&mut self, cfg: &Cfg, blocks: Vec<Block>) -> Cycle {
        let (cycle, parent) = (self.cycles.next_key(), self.innermost[blocks[0]]);
        blocks.iter().for_each(|&block| self.innermost[block] = Some(cycle));
        let is_entry =
            |block: &Block| cfg.predecessors(*block).iter().any(|&from| self.innermost[from] != Some(cycle));
        let mut entries: Vec<_> = blocks.iter().copied().filter(is_entry).collect();
        entries.sort();
        entries.iter().for_each(|&entry| self.entered[entry] = Some(cycle));
        self.cycles.push(CycleData { parent, entries, blocks })
    }

    /// Kosaraju's components of the inside of `cycle` without its back edges, in topological order.
    fn components(&self, cfg: &Cfg, cycle: Option<Cycle>, roots: &[Block]) -> Vec<Vec<Block>> {
        let is_interior = |block: Block| self.innermost[block] == cycle && self.entered[block].is_none();
        let forward = |block| cfg.successors(block).iter().rev().copied().filter(|&next| is_interior(next));
        let mut placed = FxHashSet::default();
        let mut components = Vec::new();
        for leader in postorder(roots.iter().copied(), forward).into_iter().rev() {
            if !placed.insert(leader) {
                continue;
            }
            let (mut component, mut pending) = (Vec::new(), vec![leader]);
            while let Some(block) = pending.pop() {
                component.push(block);
                if is_interior(block) {
                    let inside =
                        cfg.predecessors(block).iter().filter(|&&from| self.innermost[from] == cycle);
                    pending.extend(inside.filter(|&&from| placed.insert(from)));
                }
            }
            components.push(component);
        }
        components
    }

    /// Outer cycles come before those inside them.
    pub fn iter(&self) -> impl Iterator<Item = (Cycle, &CycleData)> {
        self.cycles.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.cycles.is_empty()
    }

    pub fn innermost(&self, block: Block) -> Option<Cycle> {
        self.innermost[block]
    }

    /// The cycles round `block`, from the inside out.
    pub fn enclosing(&self, block: Block) -> impl Iterator<Item = Cycle> {
        std::iter::successors(self.innermost[block], |&cycle| self.cycles[cycle].parent)
    }

    pub fn contains(&self, cycle: Cycle, block: Block) -> bool {
        self.enclosing(block).any(|other| other == cycle)
    }

    /// The cycle that `block` is an entry of.
    pub fn entered_at(&self, block: Block) -> Option<Cycle> {
        self.entered[block]
    }

    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.entered[to].is_some_and(|cycle| self.contains(cycle, from))
    }

    /// Every reachable block once.
    pub fn walk(&self) -> &[Visit] {
        &self.walk
    }
}

impl std::ops::Index<Cycle> for Cycles {
    type Output = CycleData;

    fn index(&self, cycle: Cycle) -> &CycleData {
        &self.cycles[cycle]
    }
}
