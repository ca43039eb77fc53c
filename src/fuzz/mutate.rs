//! Small random changes to a function, of the kinds that a wrong pass would make. Instructions keep their ids, as
//! they do under a pass. The result need not be well formed.

use veriptx_ir::{
    Attribute, BinaryOp, Bits, CastOp, Constant, Flags, Function, Inst, IntPredicate, Op, Type, Value,
};

use super::generate::Choices;
use crate::rewrite::{self, Edit, Rewrite};

pub(super) fn mutate(function: &mut Function, choose: &mut Choices<'_, '_>) {
    let (kind, insts) = (choose.below(8), Vec::from_iter(function.insts()));
    // Most instructions are address arithmetic, and those with an effect deserve as much attention.
    let effects: Vec<Inst> = insts.iter().copied().filter(|&inst| function[inst].ty == Type::Void).collect();
    let inst = if choose.chance(2) { choose.pick(&effects) } else { choose.pick(&insts) };
    match kind {
        0 | 1 => bypass(function, inst, choose),
        2 => relocate(function, inst, choose),
        3 | 4 => change_operand(function, inst, &insts, choose),
        5 => promise_more(function, inst, choose),
        _ => change_operation(&mut function[inst].op, choose),
    }
}

/// Removes it, and gives its users one of its operands.
fn bypass(function: &mut Function, inst: Inst, choose: &mut Choices<'_, '_>) {
    let operands = function[inst].op.operands().into_iter().copied();
    let alike: Vec<Value> = operands.filter(|&it| *function.type_of(it) == function[inst].ty).collect();
    let edit =
        if alike.is_empty() { Edit::Erase(inst) } else { Edit::Replace { inst, with: choose.pick(&alike) } };
    *function = rewrite::apply(function, [&Rewrite::new("mutation", vec![edit])]);
}

/// Moves it, to somewhere near in the text, which may be in another block.
fn relocate(function: &mut Function, inst: Inst, choose: &mut Choices<'_, '_>) {
    let (insts, parents) = (Vec::from_iter(function.insts()), function.parents());
    let from = insts.iter().position(|&it| it == inst).unwrap_or(0);
    let before = insts[(from + choose.below(25) as usize).saturating_sub(12).min(insts.len() - 1)];
    if let Some((old, new)) = parents[inst].zip(parents[before]).filter(|_| before != inst) {
        function[old].insts.retain(|&it| it != inst);
        let place = function[new].insts.iter().position(|&it| it == before).unwrap_or(0);
        function[new].insts.insert(place, inst);
    }
}

fn change_operand(function: &mut Function, inst: Inst, insts: &[Inst], choose: &mut Choices<'_, '_>) {
    let operands: Vec<Value> = function[inst].op.operands().into_iter().copied().collect();
    let position = choose.below(operands.len() as u32) as usize;
    let Some(&old) = operands.get(position) else { return };
    let new = match function.as_int(old).cloned() {
        Some(bits) => {
            let (one, bit) = (Bits::new(bits.width(), 1), choose.below(bits.width()));
            function.constant(Constant::int(choose.pick(&[
                bits.add(&one),
                bits.sub(&one),
                &bits ^ &one.shl(bit),
            ])))
        }
        None => {
            let earlier = insts.iter().take_while(|&&it| it != inst).map(|&it| Value::Inst(it));
            let mut alike: Vec<Value> =
                earlier.chain([old]).filter(|&it| function.type_of(it) == function.type_of(old)).collect();
            choose.pick(&alike.split_off(alike.len().saturating_sub(6)))
        }
    };
    *function[inst].op.operands_mut()[position] = new;
}

fn promise_more(function: &mut Function, inst: Inst, choose: &mut Choices<'_, '_>) {
    let data = &mut function[inst];
    match &mut data.op {
        Op::Load { access, .. } | Op::Store { access, .. } => access.align *= 2,
        Op::Call(call) => {
            let align = Attribute::Int("align".into(), 16);
            call.attributes.params.iter_mut().take(1).for_each(|first| *first = first.with(align.clone()));
        }
        _ => {
            data.flags = choose.pick(&[
                Flags::NSW,
                Flags::NUW,
                Flags::EXACT,
                Flags::DISJOINT,
                Flags::NNEG,
                Flags::SAMESIGN,
            ])
        }
    }
}

fn change_operation(op: &mut Op, choose: &mut Choices<'_, '_>) {
    match op {
        Op::Binary { op, .. } => *op = choose.pick(BinaryOp::ALL),
        Op::IntCompare { predicate, .. } => *predicate = choose.pick(IntPredicate::ALL),
        Op::Cast { op, .. } => *op = if *op == CastOp::ZExt { CastOp::SExt } else { CastOp::ZExt },
        Op::Select { then, otherwise, .. } => std::mem::swap(then, otherwise),
        Op::Branch { then, otherwise, .. } => std::mem::swap(then, otherwise),
        Op::Load { access, .. } | Op::Store { access, .. } => access.volatile ^= true,
        _ => {}
    }
}
