//! Small random changes to a function, of the kinds that a wrong pass would make. Instructions keep their ids, as
//! they do under a pass. The result need not be well formed.

use veriptx_ir::{
    AtomicOp, Attribute, BinaryOp, Bits, CastOp, Constant, ConstantKind, Flags, FloatOp, FloatPredicate,
    Function, Inst, IntPredicate, Linkage, Metadata, MetadataNode, Module, Op, Type, Value,
};
use veriptx_verify::Hints;

use super::generate::Choices;
use crate::rewrite::{self, Edit, Rewrite};

pub(super) fn mutate(function: &mut Function, choose: &mut Choices<'_, '_>) {
    let (kind, insts) = (choose.below(11), Vec::from_iter(function.insts()));
    // Most instructions are address arithmetic, and those with an effect deserve as much attention.
    let effects: Vec<Inst> = insts.iter().copied().filter(|&inst| function[inst].ty == Type::Void).collect();
    let inst = if choose.chance(2) { choose.pick(&effects) } else { choose.pick(&insts) };
    match kind {
        0 | 1 => bypass(function, inst, choose),
        2 => relocate(function, inst, choose),
        3 | 4 => change_operand(function, inst, &insts, choose),
        5 => promise_more(function, inst, choose),
        6 => promise_of_value(function, inst, choose),
        7 => leave_open(function, inst, choose),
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
        Op::FloatBinary { .. } | Op::FloatCompare { .. } => {
            data.flags = choose.pick(&[Flags::NNAN, Flags::NINF, Flags::FAST])
        }
        Op::Gep { .. } => data.flags = choose.pick(&[Flags::NUSW, Flags::NUW]),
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

/// Has a load or a call say something of its result.
fn promise_of_value(function: &mut Function, inst: Inst, choose: &mut Choices<'_, '_>) {
    let (data, end) = (&mut function[inst], 1 + u64::from(choose.below(255)));
    let range = data.ty.int_width().map(|width| [0, end].map(|it| Bits::new(width, it)));
    let tuple = |members: &[Bits]| {
        let fields =
            members.iter().map(|it| (None, Metadata::Constant(Constant::int(it.clone()).into()))).collect();
        Metadata::Inline(MetadataNode { distinct: false, kind: None, fields }.into())
    };
    match (&mut data.op, range.filter(|_| choose.chance(2))) {
        (Op::Call(call), Some([start, end])) => {
            call.attributes.result = call.attributes.result.with(Attribute::Range(start, end))
        }
        (Op::Call(call), None) => {
            call.attributes.result = call.attributes.result.with(Attribute::Flag("noundef".into()))
        }
        (_, range) => {
            let kind = if range.is_some() { "range" } else { choose.pick(&["noundef", "invariant.load"]) };
            data.metadata.remove(&[kind]);
            data.metadata.0.push((kind.into(), tuple(range.as_ref().map_or(&[], |it| it))));
        }
    }
}

/// Makes an operand `undef` or poison.
fn leave_open(function: &mut Function, inst: Inst, choose: &mut Choices<'_, '_>) {
    let operands = function[inst].op.operands();
    let position = choose.below(operands.len() as u32) as usize;
    let Some(ty) = operands.get(position).map(|&&it| function.type_of(it).clone()) else { return };
    drop(operands);
    let open =
        function.constant(Constant { ty, kind: choose.pick(&[ConstantKind::Undef, ConstantKind::Poison]) });
    *function[inst].op.operands_mut()[position] = open;
}

/// Changes something other than the kernel: a variable, a linkage, or the body of a callee.
pub(super) fn mutate_module(module: &mut Module, choose: &mut Choices<'_, '_>) {
    let linkage = choose.pick(&[Linkage::Internal, Linkage::External, Linkage::Weak, Linkage::LinkOnceOdr]);
    let callees = Vec::from_iter(module.definitions().filter(|it| !it.is_kernel()).map(|it| it.name.clone()));
    let (variable, callee) = (choose.below(module.globals.len() as u32) as usize, choose.pick(&callees));
    let (variable, callee) = (&mut module.globals[variable], &mut module.functions[&callee]);
    match choose.below(5) {
        0 => variable.linkage = linkage,
        1 => variable.initializer = Some(Constant::zero(variable.ty.clone())),
        2 => variable.placement.align = Some(1),
        3 => callee.linkage = linkage,
        _ => mutate(callee, choose),
    }
}

/// Has a certificate go along with `mutant`, as that of a pass with a bug would: what is gone has one of its operands.
pub(super) fn mend_copies(hints: &mut Hints, mutant: &Function) {
    let (Some(mut copies), parents) = (hints.unfolding().cloned(), mutant.parents()) else { return };
    for value in copies.0.values_mut().flatten().flat_map(|run| &mut run.values) {
        let gone = value.as_inst().filter(|&it| parents[it].is_none());
        let alike = gone.and_then(|it| {
            mutant[it].op.operands().into_iter().find(|&&operand| *mutant.type_of(operand) == mutant[it].ty)
        });
        *value = alike.copied().unwrap_or(*value);
    }
    hints.copies(copies);
}

fn change_operation(op: &mut Op, choose: &mut Choices<'_, '_>) {
    match op {
        Op::Binary { op, .. } => *op = choose.pick(BinaryOp::ALL),
        Op::IntCompare { predicate, .. } => *predicate = choose.pick(IntPredicate::ALL),
        Op::Cast { op, .. } => *op = if *op == CastOp::ZExt { CastOp::SExt } else { CastOp::ZExt },
        Op::FloatBinary { op, .. } => *op = choose.pick(FloatOp::ALL),
        Op::FloatCompare { predicate, .. } => *predicate = choose.pick(FloatPredicate::ALL),
        Op::AtomicRmw { op, .. } => *op = choose.pick(AtomicOp::ALL),
        Op::ExtractValue { path, .. } | Op::InsertValue { path, .. } => path[0] ^= 1,
        Op::Shuffle { mask, .. } => mask.reverse(),
        Op::Phi { incoming } => {
            let values = Vec::from_iter(incoming.iter().rev().map(|it| it.1));
            incoming.iter_mut().zip(values).for_each(|(entry, value)| entry.1 = value);
        }
        Op::Call(call) => call.args.reverse(),
        Op::Select { then, otherwise, .. } => std::mem::swap(then, otherwise),
        Op::Branch { then, otherwise, .. } => std::mem::swap(then, otherwise),
        Op::Load { access, .. } | Op::Store { access, .. } => access.volatile ^= true,
        _ => {}
    }
}
