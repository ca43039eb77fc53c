//! Folds the constants and repetitions, and joins the blocks, that unfolding leaves behind, as an optimizer would have.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::semantics::{self, Domain, Scalar};
use veriptx_ir::{BinaryOp, Bits, Block, CastOp, Constant, Function, Inst, InstData, Op, Type, Value};

use super::unfold::{Route, is_plain_phi};
use super::variant::Variant;
use crate::term::{Term, Terms};

/// The integers that instructions are known to give.
pub(super) struct Constants {
    terms: Terms,
    pub values: SecondaryMap<Inst, Option<Bits>>,
}

impl Constants {
    pub fn new() -> Self {
        Self { terms: Terms::new(true), values: SecondaryMap::new() }
    }

    pub fn get(&self, function: &Function, value: Value) -> Option<Bits> {
        value.as_inst().map_or_else(|| function.as_int(value).cloned(), |inst| self.values[inst].clone())
    }

    /// What `inst` gives, if its operands are known, and that is neither poison nor undefined.
    pub fn evaluate(&self, function: &Function, inst: Inst) -> Option<Bits> {
        let (t, data) = (&self.terms, &function[inst]);
        let (&Type::Int(width), true) = (&data.ty, data.metadata.0.is_empty()) else { return None };
        let known =
            |value| Some(Scalar { bits: t.constant(self.get(function, value)?), poison: Term::FALSE });
        let result = match data.op {
            Op::Binary { op, lhs, rhs } => {
                let (a, b) = (known(lhs)?, known(rhs)?);
                let is_defined =
                    !op.is_division() || semantics::division_is_undefined(t, op, a, b) == Term::FALSE;
                is_defined.then(|| semantics::binary(t, op, data.flags, a, b))?
            }
            Op::IntCompare { predicate, lhs, rhs } => {
                semantics::compare(t, predicate, data.flags, known(lhs)?, known(rhs)?)
            }
            Op::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), value } => {
                semantics::int_cast(t, op, data.flags, known(value)?, width)
            }
            _ => return None,
        };
        t.value(result.bits).filter(|_| result.poison == Term::FALSE)
    }

    /// Where `block` goes, if it branches on what is known.
    pub fn destination(&self, function: &Function, block: Block) -> Option<Block> {
        match function.terminator(block) {
            &Op::Branch { condition, then, otherwise } => {
                Some(if self.get(function, condition)?.is_zero() { otherwise } else { then })
            }
            Op::Switch { value, default, cases } => {
                let value = self.get(function, *value)?;
                Some(cases.iter().find(|case| case.0 == value).map_or(*default, |case| case.1))
            }
            _ => None,
        }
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
    fn apply(&self, function: &mut Function, inst: Inst) {
        let last = |value| std::iter::successors(Some(value), |it: &Value| self.0[it.as_inst()?]).last();
        function.map_operands(inst, |value| last(value).unwrap_or(value));
    }
}

/// Whether `data` always gives the same for the same operands.
fn is_repeatable(data: &InstData) -> bool {
    let is_exact = match data.op {
        Op::Binary { .. } | Op::IntCompare { .. } | Op::Gep { .. } => true,
        Op::Select { .. } => data.flags.is_empty(),
        Op::Cast { op, .. } => matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt),
        _ => false,
    };
    is_exact && data.metadata.0.is_empty()
}

/// The operand that `data` gives as it is, whatever its flags.
fn unchanged_operand(function: &Function, data: &InstData) -> Option<Value> {
    use BinaryOp::*;
    let is = |value: Value, test: fn(&Bits) -> bool| function.as_int(value).is_some_and(test);
    let operand = match data.op {
        Op::Binary { op: Add | Sub | Or | Xor | Shl | LShr | AShr, lhs, rhs } if is(rhs, Bits::is_zero) => {
            lhs
        }
        Op::Binary { op: Add | Or | Xor, lhs, rhs } if is(lhs, Bits::is_zero) => rhs,
        Op::Gep { base, ref indices, .. } if indices.iter().all(|&index| is(index, Bits::is_zero)) => base,
        _ => return None,
    };
    data.metadata.0.is_empty().then_some(operand)
}

/// The value of a phi that has only one, besides itself.
fn only_value(phi: Inst, data: &InstData) -> Option<Value> {
    let mut values = data.op.operands().into_iter().copied().filter(|&value| value != phi.into());
    values.next().filter(|&first| is_plain_phi(data) && values.all(|other| other == first))
}

/// Leaves phis with entries for edges that are gone, and blocks that cannot be reached.
fn fold(function: &mut Function) {
    let cfg = Cfg::new(function);
    let (dominators, blocks) = (Dominators::new(&cfg), cfg.reverse_postorder());
    let (constants, mut replacements) = (Constants::new(), Replacements::default());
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
    for phi in blocks.iter().flat_map(|&block| function.phis(block)).collect::<Vec<_>>() {
        replacements.apply(function, phi);
        replacements.0[phi] = only_value(phi, &function[phi]);
    }
    for &block in blocks {
        function[block].insts.retain(|&inst| replacements.0[inst].is_none());
        function[block].insts.clone().into_iter().for_each(|inst| replacements.apply(function, inst));
    }
}

fn join_blocks(function: &mut Function, halt: Option<Block>) {
    let (cfg, mut joined) = (Cfg::new(function), EntitySet::new());
    for &block in cfg.reverse_postorder() {
        while !joined.contains(block)
            && let Some(&jump) = function[block].insts.last()
            && let Op::Jump { target } = function[jump].op
            && cfg.predecessors(target).len() == 1
            && function.phis(target).next().is_none()
            && Some(target) != halt
            // This is no back edge, so what it says of a loop means nothing.
            && function[jump].metadata.0.iter().all(|(kind, _)| **kind == *"llvm.loop")
        {
            let rest = std::mem::take(&mut function[target].insts);
            function[block].insts.pop();
            function[block].insts.extend(rest);
            cfg.successors(target).iter().for_each(|&next| rename_predecessor(function, next, target, block));
            joined.insert(target);
        }
    }
    function.layout.retain(|&block| !joined.contains(block));
}

impl Variant {
    pub fn tidy(mut self) -> Option<Self> {
        fold(&mut self.function);
        // This keeps what can be reached, and rebuilds its phis.
        let mut result = self.unfold(|_, _, _| Route::Copy(0))?;
        join_blocks(&mut result.function, result.halt);
        Some(result)
    }
}
