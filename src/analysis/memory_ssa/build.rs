//! Building MemorySSA as Cytron et al. do: phis on iterated dominance frontiers, then renaming.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::{Block, Function, Inst, OrderedMap, OrderedSet, Value};

use super::{Access, AccessData, AccessKind, Chain, MemorySsa};
use crate::analysis::alias::{Aliasing, Location};

/// Objects times joins can be quadratic, so objects get chains only while the inputs of their phis number
/// less than this for each instruction.
const PHI_INPUTS_PER_INST: usize = 16;

type Frontiers = SecondaryMap<Block, Vec<Block>>;

impl MemorySsa {
    pub fn new(function: &Function, cfg: &Cfg, dominators: &Dominators, aliasing: &Aliasing) -> Self {
        let (of_block, of_inst, chains) = Default::default();
        let mut this = Self { accesses: PrimaryMap::new(), of_block, of_inst, chains };
        this.push(AccessKind::Entry, Chain::REST, function.entry(), 0);
        this.place_phis(function, cfg, dominators, aliasing);
        for &block in cfg.reverse_postorder() {
            function[block].insts.iter().for_each(|&inst| this.place_accesses(block, inst, aliasing));
        }
        for (user, position, input) in this.reaching_definitions(cfg, dominators) {
            this.link(user, position, input);
        }
        this
    }

    fn push(&mut self, kind: AccessKind, chain: Chain, block: Block, inputs: usize) -> Access {
        let inputs = smallvec![Self::ENTRY; inputs];
        let access =
            self.accesses.push(AccessData { kind, chain, block, inputs, users: OrderedSet::default() });
        self.of_block[block].push(access);
        access
    }

    /// Also decides which objects get a chain.
    fn place_phis(&mut self, function: &Function, cfg: &Cfg, dominators: &Dominators, aliasing: &Aliasing) {
        let mut defining: OrderedMap<Option<Value>, Vec<Block>> = OrderedMap::default();
        for &block in cfg.reverse_postorder() {
            let pieces = function[block].insts.iter().flat_map(|&inst| aliasing.footprint(inst).pieces());
            for (location, changes) in pieces {
                let blocks = defining.entry(location.and_then(Location::private_object)).or_default();
                blocks.extend(changes.then_some(block));
            }
        }

        let frontiers = frontiers(cfg, dominators);
        let mut budget = PHI_INPUTS_PER_INST * function.insts().count();
        let mut rest = Vec::new();
        for (object, blocks) in defining {
            let Some(object) = object.filter(|_| budget > 0) else {
                rest.extend(blocks);
                continue;
            };
            let chain = Chain::new(self.chains.len() + 1);
            self.chains.insert(object, chain);
            budget = budget.saturating_sub(self.place_phis_of(chain, blocks, cfg, &frontiers));
        }
        self.place_phis_of(Chain::REST, rest, cfg, &frontiers);
    }

    /// Returns the number of inputs that the new phis have.
    fn place_phis_of(
        &mut self,
        chain: Chain,
        defining: Vec<Block>,
        cfg: &Cfg,
        frontiers: &Frontiers,
    ) -> usize {
        let (mut pending, mut joins, mut total) = (defining, OrderedSet::default(), 0);
        pending.dedup();
        while let Some(block) = pending.pop() {
            pending.extend(frontiers[block].iter().filter(|&&join| joins.insert(join)));
        }
        for join in joins {
            let inputs = cfg.predecessors(join).len();
            self.push(AccessKind::Phi, chain, join, inputs);
            total += inputs;
        }
        total
    }

    fn place_accesses(&mut self, block: Block, inst: Inst, aliasing: &Aliasing) {
        let pieces = aliasing.footprint(inst).pieces();
        let mut touched: Vec<_> =
            pieces.map(|(location, changes)| (self.chain_of(location), changes)).collect();
        // A definition sorts before a use of its chain, and stands for both.
        touched.sort_by_key(|&(chain, changes)| (chain, !changes));
        touched.dedup_by_key(|(chain, _)| *chain);
        for (chain, changes) in touched {
            let kind = if changes { AccessKind::Def(inst) } else { AccessKind::Use(inst) };
            let access = self.push(kind, chain, block, 1);
            self.of_inst[inst].push(access);
        }
    }

    /// Each access that stands, the position of one of its inputs, and the definition that belongs there.
    pub(super) fn reaching_definitions(
        &self,
        cfg: &Cfg,
        dominators: &Dominators,
    ) -> Vec<(Access, usize, Access)> {
        enum Task {
            Visit(Block),
            Restore(Chain, Access),
        }
        let mut edge_positions = FxHashMap::default();
        for &block in cfg.reverse_postorder() {
            let edges = cfg.predecessors(block).iter().enumerate();
            edge_positions.extend(edges.map(|(position, &from)| ((from, block), position)));
        }
        let standing = |block: Block| {
            self.of_block[block].iter().copied().filter(|&access| !self.inputs(access).is_empty())
        };

        let mut current = SecondaryMap::with_default(Self::ENTRY);
        let (mut links, mut tasks) = (Vec::new(), vec![Task::Visit(self.block(Self::ENTRY))]);
        while let Some(task) = tasks.pop() {
            let block = match task {
                Task::Visit(block) => block,
                Task::Restore(chain, access) => {
                    current[chain] = access;
                    continue;
                }
            };
            for access in standing(block) {
                let AccessData { kind, chain, .. } = self.accesses[access];
                if kind != AccessKind::Phi {
                    links.push((access, 0, current[chain]));
                }
                if !matches!(kind, AccessKind::Use(_)) {
                    tasks.push(Task::Restore(chain, std::mem::replace(&mut current[chain], access)));
                }
            }
            for &next in cfg.successors(block) {
                let phis =
                    self.of_block[next].iter().take_while(|&&access| self.kind(access) == AccessKind::Phi);
                let position = edge_positions[&(block, next)];
                links.extend(phis.map(|&phi| (phi, position, current[self.accesses[phi].chain])));
            }
            tasks.extend(dominators.children(block).iter().rev().map(|&child| Task::Visit(child)));
        }
        links
    }
}

/// For each block, the joins that it reaches without dominating them.
fn frontiers(cfg: &Cfg, dominators: &Dominators) -> Frontiers {
    let mut frontiers = Frontiers::new();
    for &join in cfg.reverse_postorder() {
        for &from in cfg.predecessors(join) {
            for block in std::iter::successors(Some(from), |&block| dominators.parent(block)) {
                if Some(block) == dominators.parent(join) || frontiers[block].last() == Some(&join) {
                    break;
                }
                frontiers[block].push(join);
            }
        }
    }
    frontiers
}
