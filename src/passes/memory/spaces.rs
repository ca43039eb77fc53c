//! Address space inference: a generic pointer that is sure to point into one space is computed and used there.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{Escapes, Flow, underlying_object};
use veriptx_ir::{
    AddrSpace, CastOp, Constant, ConstantExpr, ConstantKind, Flags, Function, Inst, InstData, Module, Op,
    OrderedMap, Type, Value,
};
use veriptx_verify::Rule;

use crate::analysis::undef::Undefs;
use crate::analysis::uses::reachable_insts;
use crate::passes::builder::Places;
use crate::passes::{Context, Pass, graph};
use crate::rewrite::{Edit, Proposal};

pub struct InferAddressSpaces;

/// The space of `ty`, if its pointers take offsets as generic ones do.
fn own_space(module: &Module, ty: &Type) -> Option<AddrSpace> {
    let &Type::Ptr(space) = ty else { return None };
    (space.is_exclusive() && module.layout.pointer_width(space) == 64).then_some(space)
}

/// A generic constant as a pointer into the space that it was cast from.
fn uncast(module: &Module, constant: &Constant) -> Option<Constant> {
    let (ConstantKind::Expr(expr), Type::Ptr(AddrSpace::GENERIC)) = (&constant.kind, &constant.ty) else {
        return None;
    };
    match &expr.op {
        Op::Cast { op: CastOp::AddrSpaceCast, value } => own_space(module, &value.ty).map(|_| value.clone()),
        Op::Gep { element, base, indices } => {
            let base = uncast(module, base)?;
            let (ty, op) =
                (base.ty.clone(), Op::Gep { element: element.clone(), base, indices: indices.clone() });
            Some(Constant { ty, kind: ConstantKind::Expr(Arc::new(ConstantExpr { op, flags: Flags::NONE })) })
        }
        _ => None,
    }
}

fn pointer_operands(function: &Function, inst: Inst) -> impl Iterator<Item = Value> {
    function[inst].op.operands().into_iter().copied().filter(|&it| *function.type_of(it) == Type::PTR)
}

struct Spaces(SecondaryMap<Inst, Option<AddrSpace>>);

impl Spaces {
    fn new(module: &Module, function: &Function, flow: &Flow) -> Self {
        let (mut this, escapes) = (Self(SecondaryMap::new()), Escapes::new(module, function));
        for &block in flow.blocks().iter().filter(|&&block| !flow.is_in_irreducible_cycle(block)) {
            for &inst in function[block].insts.iter().filter(|&&inst| function[inst].ty == Type::PTR) {
                let common = |values: Vec<Value>| {
                    let mut spaces = values.into_iter().map(|it| this.of(module, function, it));
                    // The validator sees the space of a choice only if both are in one object.
                    spaces.next()?.filter(|&first| {
                        spaces.all(|it| it == Some(first)) && escapes.root(function, inst.into()).is_some()
                    })
                };
                this.0[inst] = match &function[inst].op {
                    Op::Cast { op: CastOp::AddrSpaceCast, value } => {
                        own_space(module, function.type_of(*value))
                    }
                    Op::Gep { base, .. } => this.of(module, function, *base),
                    Op::Select { then, otherwise, .. } => common(vec![*then, *otherwise]),
                    Op::Phi { incoming } => {
                        let (back, forward): (Vec<_>, Vec<_>) =
                            incoming.iter().partition(|it| flow.cycles.is_back_edge(it.0, block));
                        let steps = |value| {
                            offsets_only(function, value) && underlying_object(function, value) == inst.into()
                        };
                        common(forward.into_iter().map(|it: &(_, Value)| it.1).collect())
                            .filter(|_| back.iter().all(|it| steps(it.1)))
                    }
                    _ => None,
                };
            }
        }
        this
    }

    fn of(&self, module: &Module, function: &Function, pointer: Value) -> Option<AddrSpace> {
        match pointer {
            Value::Inst(inst) => self.0[inst],
            _ => uncast(module, function.as_constant(pointer)?)?.ty.address_space(),
        }
    }
}

/// Whether nothing but `getelementptr`s stand between `pointer` and its object.
fn offsets_only(function: &Function, pointer: Value) -> bool {
    let base = |&it: &Value| {
        if let Some(&Op::Gep { base, .. }) = function.definition(it) { Some(base) } else { None }
    };
    std::iter::successors(Some(pointer), base).take(64).last() == Some(underlying_object(function, pointer))
}

impl Pass for InferAddressSpaces {
    fn name(&self) -> &'static str {
        "infer-address-spaces"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow, module) =
            (Proposal::by_rule(Rule::Replace), context.flow(function), context.module);
        let spaces = Spaces::new(module, function, &flow);
        let plain = reachable_insts(function, &flow.cfg).filter_map(|inst| match function[inst].op {
            Op::Load { pointer, access } if access.is_plain() => Some((inst, 0, pointer)),
            Op::Store { pointer, access, .. } if access.is_plain() => Some((inst, 1, pointer)),
            _ => None,
        });
        let is_inferred = |it: &(Inst, usize, Value)| {
            spaces.of(module, function, it.2).is_some_and(|space| it.1 == 0 || space != AddrSpace::CONSTANT)
        };
        let undefs = Undefs::new(module, function);
        let accesses: Vec<_> = plain
            .filter(is_inferred)
            .filter(|it| !function[it.0].op.operands().into_iter().any(|&operand| undefs.may_be(operand)))
            .filter(|it| proposal.may(context, "specific", it.0))
            .collect();

        // Each pointer on the way to those gets a twin in its space, which the original is then cast from.
        let (mut twins, places) = (OrderedMap::<Inst, Value>::default(), Places::new(function));
        let (mut pending, mut edits): (Vec<Value>, _) =
            (accesses.iter().map(|it| it.2).collect(), Vec::new());
        let mut made = Vec::new();
        while let Some(pointer) = pending.pop() {
            let Some(inst) = pointer.as_inst().filter(|inst| !twins.contains_key(inst)) else { continue };
            if let Op::Cast { value, .. } = function[inst].op {
                twins.insert(inst, value);
                continue;
            }
            pending.extend(pointer_operands(function, inst));
            let (ty, old) = (Type::Ptr(spaces.0[inst].unwrap_or_default()), function[inst].clone());
            let twin = function.create_inst(InstData { ty, flags: Flags::NONE, records: Vec::new(), ..old });
            let cast = function.create_inst(InstData::new(
                Op::Cast { op: CastOp::AddrSpaceCast, value: twin.into() },
                Type::PTR,
            ));
            let after =
                if matches!(function[inst].op, Op::Phi { .. }) { places.after(inst.into()) } else { inst };
            // The casts of phis come first, since what stands after the phis may use them.
            edits.insert(
                if after == inst { edits.len() } else { 0 },
                Edit::Insert { inst: twin, before: inst },
            );
            edits.insert(
                if after == inst { edits.len() } else { 1 },
                Edit::Insert { inst: cast, before: after },
            );
            edits.push(Edit::Replace { inst, with: cast.into() });
            proposal.hints.stands_for(twin, inst);
            twins.insert(inst, twin.into());
            made.push(twin);
        }
        let twin_of = |function: &mut Function, pointer: Value| match function.as_constant(pointer) {
            Some(constant) => uncast(module, constant).map_or(pointer, |it| function.constant(it)),
            None => pointer.as_inst().and_then(|inst| twins.get(&inst).copied()).unwrap_or(pointer),
        };
        for twin in made {
            let mut op = function[twin].op.clone();
            op.operands_mut().into_iter().for_each(|operand| *operand = twin_of(function, *operand));
            function[twin].op = op;
        }
        edits.extend(accesses.into_iter().map(|(inst, position, it)| Edit::SetOperand {
            inst,
            position,
            to: twin_of(function, it),
        }));
        proposal.edit(function, &edits);
        graph::remove_unused(context, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["specific"]
    }
}
