//! Guesses which blocks and instructions of the target are the source's.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::{FxBuildHasher, FxHashMap};
use veriptx_ir::analysis::{Cfg, Cycles, Visit};
use veriptx_ir::intrinsics::Kind as IntrinsicKind;
use veriptx_ir::{Block, Constant, DataLayout, Function, Inst, Op, Symbol, Type, Value};
use veriptx_verify::comparison::Pairing;

use super::allocas;
use super::samples::samples;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Guide {
    /// Names first, as an optimizer keeps them.
    Names,
    Structure,
}

/// An injective map from the target's ids to the source's.
struct Matching<E: EntityRef> {
    partners: SecondaryMap<E, Option<E>>,
    taken: EntitySet<E>,
}

impl<E: EntityRef> Matching<E> {
    fn new() -> Self {
        Self { partners: SecondaryMap::new(), taken: EntitySet::new() }
    }

    fn pair(&mut self, old: E, new: E) -> bool {
        let is_free = self.partners[new].is_none() && self.taken.insert(old);
        self.partners[new] = self.partners[new].or(is_free.then_some(old));
        is_free
    }

    /// Pairs, in order, those that are left and have equal keys. A key may depend on the pairs before it.
    fn pair_by<K: Eq + Hash>(&mut self, old: &[E], new: &[E], key: impl Fn(&Self, E, bool) -> Option<K>) {
        let mut waiting: FxHashMap<K, VecDeque<E>> = FxHashMap::default();
        for &old in old.iter().filter(|&&old| !self.taken.contains(old)) {
            key(self, old, false).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(old));
        }
        for &new in new {
            if self.partners[new].is_none()
                && let Some(old) = key(self, new, true).and_then(|key| waiting.get_mut(&key)?.pop_front())
            {
                self.pair(old, new);
            }
        }
    }
}

struct Shape<'f> {
    function: &'f Function,
    cfg: Cfg,
    cycles: Cycles,
    blocks: Vec<Block>,
    insts: Vec<Inst>,
    parents: SecondaryMap<Inst, Option<Block>>,
    allocas: Vec<Inst>,
    samples: SecondaryMap<Inst, [u64; 2]>,
}

impl<'f> Shape<'f> {
    fn new(layout: &DataLayout, function: &'f Function, allocas: Vec<Inst>) -> Self {
        let cfg = Cfg::new(function);
        let cycles = Cycles::new(&cfg);
        let blocks: Vec<Block> = cycles
            .walk()
            .iter()
            .filter_map(|&step| if let Visit::Block(block) = step { Some(block) } else { None })
            .collect();
        let insts = blocks.iter().flat_map(|&block| function[block].insts.clone()).collect();
        Self {
            samples: samples(layout, function, &blocks, &allocas),
            allocas,
            function,
            cfg,
            cycles,
            blocks,
            insts,
            parents: function.parents(),
        }
    }

    /// Skips the blocks that only split an edge.
    fn past_splits(&self, mut block: Block) -> Block {
        while let ([_], &[next]) = (self.cfg.predecessors(block), self.cfg.successors(block)) {
            block = next;
        }
        block
    }
}

fn match_blocks(sides: [&Shape<'_>; 2], guide: Guide) -> Matching<Block> {
    let [old, new] = sides;
    let mut blocks = Matching::new();
    let depth =
        |side: &Shape<'_>, block| side.cycles.entered_at(block).map(|_| side.cycles.enclosing(block).count());
    if guide == Guide::Names {
        blocks.pair_by(&old.blocks, &new.blocks, |_, block, is_new| {
            let side = sides[usize::from(is_new)];
            Some((side.function[block].name.clone()?, depth(side, block)))
        });
    }
    blocks.pair(old.function.entry(), new.function.entry());
    blocks.pair_by(&old.blocks, &new.blocks, |_, block, is_new| depth(sides[usize::from(is_new)], block));
    for &block in &new.blocks {
        let Some(partner) = blocks.partners[block] else { continue };
        let (before, after) = (old.cfg.successors(partner), new.cfg.successors(block));
        for (&before, &after) in before.iter().zip(after).filter(|_| before.len() == after.len()) {
            let is_join = |side: &Shape<'_>, block| side.cfg.predecessors(block).len() > 1;
            match is_join(old, before) == is_join(new, after) {
                true => blocks.pair(before, after),
                false => blocks.pair(old.past_splits(before), new.past_splits(after)),
            };
        }
    }
    blocks
}

#[derive(PartialEq, Eq, Hash)]
enum Operand {
    Constant(Constant),
    Value(Value),
}

/// What two instructions must share to be paired at all.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    opcode: &'static str,
    ty: Type,
    callee: Option<Symbol>,
    is_plain: bool,
    object: Option<(Type, Option<Constant>)>,
}

fn kind(function: &Function, inst: Inst) -> Kind {
    let op = &function[inst].op;
    Kind {
        opcode: op.opcode(),
        ty: function[inst].ty.clone(),
        callee: op.as_call().and_then(|call| call.callee.name().cloned()),
        is_plain: op.access().is_none_or(|(_, access)| access.is_plain()),
        object: match op {
            Op::Alloca { element, count, .. } => {
                Some((element.clone(), function.as_constant(*count).cloned()))
            }
            _ => None,
        },
    }
}

/// A hash of how `value` is computed, to some depth, whatever the order of operands.
fn outline(function: &Function, value: Value, depth: u32) -> u64 {
    const MAX_OPERANDS: usize = 3;
    let Value::Inst(inst) = value else {
        return function
            .as_constant(value)
            .map_or(FxBuildHasher.hash_one(value), |it| FxBuildHasher.hash_one(it));
    };
    let op = &function[inst].op;
    let operands = op.operands().into_iter().take(if depth == 0 { 0 } else { MAX_OPERANDS });
    let below = operands.map(|&operand| outline(function, operand, depth - 1)).fold(0, u64::wrapping_add);
    FxBuildHasher.hash_one((op.opcode(), below))
}

fn match_insts(sides: [&Shape<'_>; 2], blocks: &Matching<Block>, guide: Guide) -> Matching<Inst> {
    let [old, new] = sides;
    let side = |is_new: bool| sides[usize::from(is_new)];
    let home = |inst: Inst, is_new: bool| {
        side(is_new).parents[inst].and_then(|block| if is_new { blocks.partners[block] } else { Some(block) })
    };
    let operands = |insts: &Matching<Inst>, inst: Inst, is_new: bool, from: usize| {
        let function = side(is_new).function;
        let operand = |&value: &Value| match value {
            Value::Const(constant) => Some(Operand::Constant(function[constant].clone())),
            Value::Inst(inst) if is_new => Some(Operand::Value(insts.partners[inst]?.into())),
            value => Some(Operand::Value(value)),
        };
        let is_phi = matches!(function[inst].op, Op::Phi { .. });
        function[inst]
            .op
            .operands()
            .into_iter()
            .skip(from)
            .filter(|_| !is_phi)
            .map(operand)
            .collect::<Option<Vec<_>>>()
    };
    let kind_of = |inst, is_new| kind(side(is_new).function, inst);
    let is_store = |inst: Inst, is_new| matches!(side(is_new).function[inst].op, Op::Store { .. });

    let mut insts = Matching::new();
    old.allocas.iter().zip(&new.allocas).for_each(|(&old, &new)| _ = insts.pair(old, new));
    if guide == Guide::Names {
        insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
            let data = &side(is_new).function[inst];
            // A name such as `.not` is given anew to other instructions.
            Some((kind_of(inst, is_new), home(inst, is_new)?, side(is_new).samples[inst], data.name.clone()?))
        });
    }
    let op_of = |inst: Inst, is_new| &side(is_new).function[inst].op;
    // A truth has too few values to be told by them.
    let looks = |inst: Inst, is_new| match op_of(inst, is_new) {
        op @ Op::IntCompare { .. } => {
            let operands = op.operands().into_iter().filter_map(|it| it.as_inst());
            [operands.map(|it| side(is_new).samples[it][0]).fold(0, u64::wrapping_add), 1]
        }
        _ => side(is_new).samples[inst],
    };
    let only_computes = |inst: Inst, is_new| {
        let op = op_of(inst, is_new);
        let is_call = op.as_call().is_some() && !matches!(op.intrinsic(), Some(IntrinsicKind::Integer(_)));
        !(is_call
            || op.access().is_some()
            || op.is_terminator()
            || matches!(op, Op::Alloca { .. } | Op::Fence(_)))
    };
    let [old_back, new_back] = sides.map(|side| side.insts.iter().rev().copied().collect::<Vec<_>>());
    let like = |inst, is_new| Some((kind_of(inst, is_new), home(inst, is_new)?, looks(inst, is_new)));
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        like(inst, is_new).filter(|_| !is_store(inst, is_new))
    });
    insts.pair_by(&old_back, &new_back, |_, inst, is_new| like(inst, is_new));
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        let place = side(is_new).samples[inst][1];
        matches!(op_of(inst, is_new), Op::Load { .. })
            .then(|| Some((kind_of(inst, is_new), home(inst, is_new)?, place)))?
    });
    // Another operation may give the same value, and a phi may give what the source loads.
    let ty = |inst: Inst, is_new| side(is_new).function[inst].ty.clone();
    let is_value = |inst, is_new: bool| {
        only_computes(inst, is_new) || (!is_new && matches!(op_of(inst, is_new), Op::Load { .. }))
    };
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        only_computes(inst, is_new)
            .then(|| Some((ty(inst, is_new), home(inst, is_new)?, looks(inst, is_new))))?
    });
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        let is_access = op_of(inst, is_new).access().is_some();
        (only_computes(inst, is_new) || is_access).then(|| (kind_of(inst, is_new), looks(inst, is_new)))
    });
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        is_value(inst, is_new).then(|| (ty(inst, is_new), looks(inst, is_new)[0]))
    });
    // The phis of a block come in no particular order.
    for depth in [7, 3, 1] {
        insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
            let function = side(is_new).function;
            let outline =
                matches!(function[inst].op, Op::Phi { .. }).then(|| outline(function, inst.into(), depth))?;
            Some((kind_of(inst, is_new), home(inst, is_new)?, outline))
        });
    }
    // Of several like stores it is the last that is likely to be left, so those are taken from the end.
    insts.pair_by(&old.insts, &new.insts, |insts, inst, is_new| {
        Some((kind_of(inst, is_new), home(inst, is_new)?, operands(insts, inst, is_new, 0)?))
            .filter(|_| !is_store(inst, is_new))
    });
    for from in [0, 1] {
        insts.pair_by(&old_back, &new_back, |insts, inst, is_new| {
            Some((kind_of(inst, is_new), home(inst, is_new)?, operands(insts, inst, is_new, from)?))
                .filter(|_| is_store(inst, is_new))
        });
    }
    insts.pair_by(&old_back, &new_back, |_, inst, is_new| {
        let writes = is_store(inst, is_new)
            || matches!(op_of(inst, is_new).intrinsic(), Some(IntrinsicKind::Memset | IntrinsicKind::Memcpy));
        writes.then(|| Some((home(inst, is_new)?, side(is_new).samples[inst][1])))?
    });
    insts.pair_by(&old.insts, &new.insts, |insts, inst, is_new| {
        let mut operands = operands(insts, inst, is_new, 0).filter(|_| only_computes(inst, is_new))?;
        operands.retain(|it| matches!(it, Operand::Value(_)));
        Some((ty(inst, is_new), home(inst, is_new)?, operands)).filter(|it| !it.2.is_empty())
    });
    // A counter is known by the constant that it starts from, however many other phis have come or gone.
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        let function = side(is_new).function;
        let Op::Phi { incoming } = &function[inst].op else { return None };
        let constant = incoming.iter().find_map(|edge| function.as_constant(edge.1))?;
        Some((kind_of(inst, is_new), home(inst, is_new)?, constant.clone()))
    });
    // What is left has moved, or has other operands.
    insts.pair_by(&old.insts, &new.insts, |insts, inst, is_new| {
        Some((
            kind_of(inst, is_new),
            operands(insts, inst, is_new, 0).filter(|operands| !operands.is_empty())?,
        ))
    });
    let is_arithmetic = |inst: Inst, is_new| {
        matches!(
            side(is_new).function[inst].op,
            Op::Binary { .. } | Op::Cast { .. } | Op::IntCompare { .. } | Op::Select { .. } | Op::Gep { .. }
        )
    };
    insts.pair_by(&old_back, &new_back, |_, inst, is_new| {
        Some((kind_of(inst, is_new), home(inst, is_new)?)).filter(|_| !is_arithmetic(inst, is_new))
    });
    insts.pair_by(&old.insts, &new.insts, |_, inst, is_new| {
        let op = &side(is_new).function[inst].op;
        let is_observable = op.as_call().is_some()
            || op.access().is_some_and(|(_, access)| !access.is_plain())
            || matches!(op, Op::Fence(_) | Op::Alloca { .. });
        is_observable.then(|| kind_of(inst, is_new))
    });
    insts
}

/// The different pairings that the guides give, the likelier first.
pub(super) fn candidates(layout: &DataLayout, [source, target]: [&Function; 2]) -> Vec<Pairing> {
    let (old, new) = allocas::paired([source, target]).into_iter().map(<(Inst, Inst)>::from).unzip();
    let (old, new) = (Shape::new(layout, source, old), Shape::new(layout, target, new));
    let mut pairings = Vec::from([Guide::Names, Guide::Structure].map(|guide| {
        let blocks = match_blocks([&old, &new], guide);
        Pairing { insts: match_insts([&old, &new], &blocks, guide).partners, blocks: blocks.partners }
    }));
    pairings.dedup();
    pairings
}

/// For each instruction of the target, one of the source that seems to give the same value.
pub(super) fn values_of(layout: &DataLayout, functions: [&Function; 2]) -> SecondaryMap<Inst, Option<Inst>> {
    let (old, new) = allocas::paired(functions).into_iter().map(<(Inst, Inst)>::from).unzip();
    let sides = [Shape::new(layout, functions[0], old), Shape::new(layout, functions[1], new)];
    let mut insts = Matching::new();
    insts.pair_by(&sides[0].insts, &sides[1].insts, |_, inst, is_new| {
        let side = &sides[usize::from(is_new)];
        let data = &side.function[inst];
        // The values in a loop are others once it is unrolled, but its first copy keeps the names.
        let look = if data.name.is_some() { 0 } else { side.samples[inst][0] };
        Some((data.op.opcode(), &data.ty, &data.name, look))
    });
    insts.partners
}
