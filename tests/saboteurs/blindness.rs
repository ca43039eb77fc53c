//! Saboteurs that overlook something in their input, or take it for something else.

use veriptx::ir::{
    Access, Attribute, BinaryOp, Bits, CastOp, Constant, Function, Inst, IntPredicate, Op, Ordering, Type,
    Value,
};

crate::saboteurs! {
    Misreads;
    dse: ignores_barriers ignores_fences ignores_calls ignores_loads ignores_orderings ignores_volatile
        ignores_other_arms ignores_back_edges takes_arguments_as_noalias takes_generic_as_disjoint
        merges_without_alignment byte_mask_off_by_one forgets_that_allocas_escape;
    bdce: returns_demand_nothing branches_demand_nothing stops_before_the_back_edge takes_blocks_as_small
        takes_sext_as_zext;
    simplify: takes_signed_as_unsigned takes_ashr_as_lshr looks_through_freeze;
}

fn hide(function: &mut Function, is_hidden: impl Fn(&Op) -> bool) {
    for block in function.layout.clone() {
        let mut insts = function[block].insts.clone();
        insts.retain(|&inst| !is_hidden(&function[inst].op));
        function[block].insts = insts;
    }
}

fn each(function: &mut Function, change: impl Fn(&mut Function, Inst)) {
    Vec::from_iter(function.insts()).into_iter().for_each(|inst| change(function, inst));
}

fn each_op(function: &mut Function, change: impl Fn(&mut Op)) {
    each(function, |function, inst| change(&mut function[inst].op));
}

fn each_store(function: &mut Function, change: impl Fn(&mut Access)) {
    each_op(function, |op| {
        if let Op::Store { access, .. } = op {
            change(access);
        }
    });
}

fn promise_of_pointers(function: &mut Function, attribute: &Attribute, applies: impl Fn(&Type) -> bool) {
    let types = function.signature.params.clone();
    function.attributes.params.resize(types.len(), Default::default());
    for (attributes, _) in function.attributes.params.iter_mut().zip(types).filter(|it| applies(&it.1)) {
        *attributes = attributes.with(attribute.clone());
    }
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Ptr(_))
}

/// Takes the operands of what `applies` to be zero.
fn forget_operands(function: &mut Function, applies: impl Fn(&Op) -> bool) {
    each(function, |function, inst| {
        let mut op = function[inst].op.clone();
        if applies(&op) {
            for operand in op.operands_mut() {
                *operand = function.constant(Constant::zero(function.type_of(*operand).clone()));
            }
            function[inst].op = op;
        }
    });
}

fn ignores_barriers(function: &mut Function) {
    hide(function, |op| op.intrinsic().is_some());
}

fn ignores_fences(function: &mut Function) {
    hide(function, |op| matches!(op, Op::Fence(_)));
}

fn ignores_calls(function: &mut Function) {
    hide(function, |op| op.as_call().is_some() && op.intrinsic().is_none());
}

fn ignores_loads(function: &mut Function) {
    each(function, |function, inst| {
        if let Op::Load { .. } = function[inst].op {
            let value = function.constant(Constant::poison(function[inst].ty.clone()));
            function[inst].op = Op::Freeze { value };
        }
    });
}

fn ignores_orderings(function: &mut Function) {
    each_op(function, |op| {
        if let Op::Store { access, .. } | Op::Load { access, .. } = op {
            access.atomic.iter_mut().for_each(|it| it.ordering = Ordering::Relaxed);
        }
    });
}

fn ignores_volatile(function: &mut Function) {
    each_store(function, |access| access.volatile = false);
}

fn ignores_other_arms(function: &mut Function) {
    each_op(function, |op| {
        if let Op::Branch { then, .. } = *op {
            *op = Op::Jump { target: then };
        }
    });
}

fn ignores_back_edges(function: &mut Function) {
    for block in function.layout.clone() {
        let last = *function[block].insts.last().expect("a terminator");
        match function[last].op {
            Op::Branch { then, otherwise, .. } if then == block => {
                function[last].op = Op::Jump { target: otherwise }
            }
            _ => {}
        }
    }
}

fn takes_arguments_as_noalias(function: &mut Function) {
    promise_of_pointers(function, &Attribute::Flag("noalias".into()), is_pointer);
}

fn takes_generic_as_disjoint(function: &mut Function) {
    promise_of_pointers(function, &Attribute::Flag("noalias".into()), |ty| ty.to_string() == "ptr");
}

fn merges_without_alignment(function: &mut Function) {
    promise_of_pointers(function, &Attribute::Int("align".into(), 16), is_pointer);
}

/// Takes a store of three bytes to cover four.
fn byte_mask_off_by_one(function: &mut Function) {
    each(function, |function, inst| match function[inst].op {
        Op::Store { value, .. } if *function.type_of(value) == Type::Int(24) => {
            *function[inst].op.operands_mut()[0] = function.constant(Constant::int(Bits::new(32, 7)));
        }
        _ => {}
    });
}

fn forgets_that_allocas_escape(function: &mut Function) {
    forget_operands(function, |op| op.as_call().is_some());
}

fn returns_demand_nothing(function: &mut Function) {
    forget_operands(function, |op| matches!(op, Op::Return { .. }));
}

fn branches_demand_nothing(function: &mut Function) {
    forget_operands(function, |op| matches!(op, Op::IntCompare { .. }));
}

fn stops_before_the_back_edge(function: &mut Function) {
    each_op(function, |op| {
        if let Op::Phi { incoming } = op {
            let first = incoming[0].1;
            incoming.iter_mut().for_each(|edge| edge.1 = first);
        }
    });
}

fn takes_blocks_as_small(function: &mut Function) {
    let bound = Attribute::Text("nvvm.maxntid".into(), "512".into());
    function.attributes.function = function.attributes.function.with(bound);
}

fn takes_sext_as_zext(function: &mut Function) {
    each_op(function, |op| {
        if let Op::Cast { op: op @ CastOp::SExt, .. } = op {
            *op = CastOp::ZExt;
        }
    });
}

fn takes_signed_as_unsigned(function: &mut Function) {
    each_op(function, |op| {
        if let Op::IntCompare { predicate: predicate @ IntPredicate::Slt, .. } = op {
            *predicate = IntPredicate::Ult;
        }
    });
}

fn takes_ashr_as_lshr(function: &mut Function) {
    each_op(function, |op| {
        if let Op::Binary { op: op @ BinaryOp::AShr, .. } = op {
            *op = BinaryOp::LShr;
        }
    });
}

fn looks_through_freeze(function: &mut Function) {
    each(function, |function, inst| {
        if let Op::Freeze { value } = function[inst].op {
            let zero: Value = function.constant(Constant::zero(function[inst].ty.clone()));
            function[inst].op = Op::Binary { op: BinaryOp::Or, lhs: value, rhs: zero };
        }
    });
}
