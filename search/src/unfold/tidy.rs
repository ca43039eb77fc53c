//! Folds the constants and repetitions, and joins the blocks, that unfolding leaves behind, as an optimizer would have.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::semantics::fold;
use veriptx_ir::{Bits, Block, Constant, Function, Inst, InstData, Op, OrderedSet, Value};
use veriptx_verify::certificate::{Copies, Run};
use veriptx_verify::rules::copy::{is_plain_phi, is_repeatable, unchanged_operand};

use super::copier::Draft;
use super::variant::Variant;

/// The integers that instructions are known to give.
#[derive(Default)]
pub(super) struct Constants(pub SecondaryMap<Inst, Option<Bits>>);

impl Constants {
    pub fn get(&self, function: &Function, value: Value) -> Option<Bits> {
        value.as_inst().map_or_else(|| function.as_int(value).cloned(), |inst| self.0[inst].clone())
    }

    /// What `inst` gives, if its operands are known, and that is neither poison nor undefined.
    pub fn evaluate(&self, function: &Function, inst: Inst) -> Option<Bits> {
        let data =
            Some(&function[inst]).filter(|it| it.metadata.0.is_empty() && it.op.as_call().is_none())?;
        fold::integer(data, |it| self.get(function, it))
    }

    /// Where `block` goes, if it branches on what is known.
    pub fn destination(&self, function: &Function, block: Block) -> Option<Block> {
        fold::destination(function.terminator(block), |it| self.get(function, it))
    }
}

/// Makes the phis of `block` name `new` as the predecessor that was `old`.
pub(super) fn rename_predecessor(function: &mut Function, block: Block, old: Block, new: Block) {
    for phi in function.phis(block).collect::<Vec<_>>() {
        function[phi].op.blocks_mut().into_iter().filter(|from| **from == old).for_each(|from| *from = new);
    }
}

/// What the instructions that are left out stand for.
#[derive(Default)]
struct Replacements(SecondaryMap<Inst, Option<Value>>);

impl Replacements {
    fn last(&self, value: Value) -> Value {
        std::iter::successors(Some(value), |it: &Value| self.0[it.as_inst()?]).last().unwrap_or(value)
    }

    fn apply(&self, function: &mut Function, inst: Inst) {
        function.map_operands(inst, |value| self.last(value));
    }

    fn finish(self, function: &mut Function, copies: &mut Copies) {
        for block in function.layout.clone() {
            function[block].insts.retain(|&inst| self.0[inst].is_none());
            function[block].insts.clone().into_iter().for_each(|inst| self.apply(function, inst));
            if let Some(run) = &mut copies.0[block] {
                run.values.iter_mut().for_each(|value| *value = self.last(*value));
                run.carried.retain(|it| self.0[it.1].is_none());
            }
        }
    }
}

/// The value of a phi that has only one, besides itself.
fn only_value(phi: Inst, data: &InstData) -> Option<Value> {
    let mut values = data.op.operands().into_iter().copied().filter(|&value| value != phi.into());
    values.next().filter(|&first| is_plain_phi(data) && values.all(|other| other == first))
}

/// Leaves phis with entries for edges that are gone, and blocks that cannot be reached.
fn fold(function: &mut Function, replacements: &mut Replacements) {
    let cfg = Cfg::new(function);
    let (dominators, blocks) = (Dominators::new(&cfg), cfg.reverse_postorder());
    let constants = Constants::default();
    // Copying what a loop does not change would otherwise give it a phi.
    let mut earlier = FxHashMap::<_, (Block, Inst)>::default();
    for &block in blocks {
        for inst in function[block].insts.clone() {
            replacements.apply(function, inst);
            if let Some(bits) = constants.evaluate(function, inst) {
                replacements.0[inst] = Some(function.constant(Constant::int(bits)));
            } else if let Some(operand) = unchanged_operand(function, &function[inst]) {
                replacements.0[inst] = Some(operand);
            } else if let data = &function[inst]
                && is_repeatable(data)
            {
                let twin =
                    earlier.entry((data.op.clone(), data.ty.clone(), data.flags)).or_insert((block, inst));
                match twin.1 != inst && dominators.dominates(twin.0, block) {
                    true => replacements.0[inst] = Some(twin.1.into()),
                    false => *twin = (block, inst),
                }
            }
        }
        if let Some((target, &last)) =
            constants.destination(function, block).zip(function[block].insts.last())
        {
            function[last].op = Op::Jump { target };
            function[last].metadata.remove(&["prof", "unpredictable"]);
        }
    }
}

/// Keeps what can be reached, in breadth-first order, and the phis that have a choice to make.
fn prune(function: &mut Function, replacements: &mut Replacements) {
    let (mut reached, mut edges) =
        (OrderedSet::from_iter([function.entry()]), SecondaryMap::<Block, Vec<Block>>::new());
    let mut index = 0;
    while let Some(&block) = reached.get_index(index) {
        for to in function.terminator(block).successors() {
            reached.insert(to);
            edges[to].push(block);
        }
        index += 1;
    }
    function.layout = reached.into_iter().collect();
    for block in Cfg::new(function).reverse_postorder().to_vec() {
        for phi in function.phis(block).collect::<Vec<_>>() {
            let Op::Phi { incoming } = &function[phi].op else { continue };
            let values: FxHashMap<Block, Value> = incoming.iter().copied().collect();
            let incoming = edges[block].iter().map(|from| (*from, replacements.last(values[from]))).collect();
            function[phi].op = Op::Phi { incoming };
            replacements.0[phi] = only_value(phi, &function[phi]);
        }
    }
}

fn join_blocks(function: &mut Function, copies: &mut Copies) {
    let (cfg, mut joined) = (Cfg::new(function), EntitySet::new());
    for &block in cfg.reverse_postorder() {
        while !joined.contains(block)
            && let Some(&jump) = function[block].insts.last()
            && let Op::Jump { target } = function[jump].op
            && cfg.predecessors(target).len() == 1
            && function.phis(target).next().is_none()
            && copies.0[target].is_some()
            // This is no back edge, so what it says of a loop means nothing.
            && function[jump].metadata.0.iter().all(|(kind, _)| **kind == *"llvm.loop")
        {
            let rest = std::mem::take(&mut function[target].insts);
            function[block].insts.pop();
            function[block].insts.extend(rest);
            cfg.successors(target).iter().for_each(|&next| rename_predecessor(function, next, target, block));
            joined.insert(target);
            if let (Some(rest), Some(run)) = (copies.0[target].take(), &mut copies.0[block]) {
                run.path.extend(rest.path);
                run.values.extend(rest.values);
            }
        }
    }
    function.layout.retain(|&block| !joined.contains(block));
}

impl<'m> Draft<'m> {
    pub fn tidy(mut self) -> Variant<'m> {
        let (Self { function, copies, variant }, mut replacements) = (&mut self, Replacements::default());
        fold(function, &mut replacements);
        prune(function, &mut replacements);
        replacements.finish(function, copies);
        variant.halt = variant.halt.filter(|halt| function.layout.contains(halt));
        join_blocks(function, copies);
        self.finish()
    }
}

impl Variant<'_> {
    pub fn tidy(self) -> Self {
        let (function, mut copies) = (Function::clone(&self.function), Copies::default());
        for &block in function.layout.iter().filter(|&&it| Some(it) != self.halt) {
            let values = function[block].insts.iter().map(|&inst| inst.into()).collect();
            copies.0[block] = Some(Run { path: vec![block], values, carried: Vec::new() });
        }
        Draft { variant: self, function, copies }.tidy()
    }
}
