//! Until a new object first escapes, no other function or thread can reach it.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cfg, Cycles, Escapes, Root};
use crate::{Block, Function, Inst, Op, Value};

/// The places where one object may have escaped already.
struct Exposed {
    /// From their start.
    blocks: FxHashSet<Block>,
    /// From this position in a block.
    from: FxHashMap<Block, usize>,
    /// The instructions that are handed a pointer to it.
    users: FxHashSet<Inst>,
}

/// Where the allocas and heap blocks of a function are still its secret.
pub struct Exposure {
    positions: SecondaryMap<Inst, Option<(Block, usize)>>,
    returns: Vec<Inst>,
    objects: FxHashMap<Root, Exposed>,
}

impl Exposure {
    /// Follows those of `roots` that the function makes, once and outside all loops.
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        cycles: &Cycles,
        escapes: &Escapes,
        roots: impl IntoIterator<Item = Root>,
    ) -> Self {
        let (positions, returns, objects) = Default::default();
        let mut this = Self { positions, returns, objects };
        let mut roots = roots.into_iter().peekable();
        for &block in cfg.reverse_postorder().iter().filter(|_| roots.peek().is_some()) {
            for (position, &inst) in function[block].insts.iter().enumerate() {
                this.positions[inst] = Some((block, position));
                this.returns.extend(matches!(function[inst].op, Op::Return { .. }).then_some(inst));
            }
        }
        for root in roots {
            let (Root::Alloca(maker) | Root::Heap(maker)) = root else { continue };
            let is_made_once = this.positions[maker]
                .is_some_and(|(block, _)| cycles.innermost(block).is_none())
                && escapes.root(function, maker.into()).as_ref() == Some(&root);
            if is_made_once && !this.objects.contains_key(&root) {
                let mut from = FxHashMap::default();
                for (block, position) in escapes.sites(&root).iter().filter_map(|&site| this.positions[site])
                {
                    from.entry(block).and_modify(|first| *first = position.min(*first)).or_insert(position);
                }
                let blocks = cfg.reachable_after(from.keys().copied()).into_iter().collect();
                this.objects.insert(root, Exposed { blocks, from, users: FxHashSet::default() });
            }
        }
        for inst in function.insts().filter(|_| !this.positions.is_empty()) {
            let root = |&operand: &Value| escapes.root(function, operand);
            for root in function[inst].op.operands().into_iter().filter_map(root) {
                this.objects.entry(root).and_modify(|exposed| _ = exposed.users.insert(inst));
            }
        }
        this
    }

    /// Whether nothing that `inst` does, or lets other threads do, can touch the object.
    pub fn is_unescaped_at(&self, root: &Root, inst: Inst) -> bool {
        self.objects.get(root).zip(self.positions[inst]).is_some_and(|(exposed, (block, position))| {
            !exposed.blocks.contains(&block)
                && exposed.from.get(&block).is_none_or(|&first| position < first)
                && !exposed.users.contains(&inst)
        })
    }

    /// Whether the caller never learns of the object.
    pub fn never_escapes(&self, root: &Root) -> bool {
        self.objects.contains_key(root) && self.returns.iter().all(|&inst| self.is_unescaped_at(root, inst))
    }
}
