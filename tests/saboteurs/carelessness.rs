//! Saboteurs of the passes that change a function in place, or change the module. Each does the honest work, and
//! then makes the slip that its name says.

use veriptx::ir::{
    AddrSpace, BinaryOp, Bits, Constant, Flags, Function, Inst, IntPredicate, Module, Op, Value,
};
use veriptx::rewrite::{ModuleRewrite, Proposal};
use veriptx_verify::rules::interface::ModuleEdit;

macro_rules! saboteurs {
    ($list:ident, $flaw:ident; $($pass:literal: $name:ident,)+) => {
        pub const $list: &[crate::Saboteur] =
            &[$(crate::Saboteur { victim: stringify!($name), pass: $pass, flaw: crate::Flaw::$flaw($name) }),+];
    };
}

saboteurs! {
    SABOTEURS, Tampers;
    "sroa": swaps_the_ways_of_a_phi,
    "always-inline": forgets_the_byval_copy,
    "inline": swaps_the_arguments,
    "simplifycfg": selects_the_wrong_way,
    "early-cse": leaves_nsw_on_the_leader,
    "gvn": reuses_a_load_across_a_barrier,
    "correlated-propagation": decides_a_comparison_wrongly,
    "correlated-propagation": takes_the_wrong_index,
    "correlated-propagation": subtracts_the_disjoint_bits,
    "div-rem-pairs": subtracts_the_dividend,
    "bypass-slow-division": takes_the_short_way_for_long_operands,
    "simplify-floats": multiplies_by_the_divisor,
    "gvn": carries_the_wrong_value,
    "switch-to-select": takes_the_default_for_a_case,
    "gvn-hoist": hoists_a_load_that_one_way_overwrites,
    "mldst-motion": joins_the_stores_crosswise,
    "tailcallelim": loops_with_the_first_arguments,
    "sccp": trusts_the_first_iteration,
    "jump-threading": threads_to_the_wrong_block,
    "jump-threading": loads_on_the_wrong_way,
    "dce": drops_a_volatile_load,
    "adce": drops_a_store_with_the_branch,
    "sink": sinks_past_a_store,
"loop-simplify": merges_the_latches_wrongly,
    "loop-rotate": enters_with_no_test,
    "licm": hoists_past_a_store,
    "loop-versioning-licm": guards_with_a_signed_test,
    "loop-reduce": steps_by_the_wrong_amount,
"loop-unroll": unrolls_once_too_few,
    "infer-address-spaces": infers_the_wrong_space,
    "separate-const-offset-from-gep": forgets_to_scale_the_offset,
    "memcpyopt": forwards_from_the_wrong_end,
    "load-store-vectorizer": overstates_a_vector,
}

saboteurs! {
    OF_MODULES, Overreaches;
    "globalopt": freezes_a_written_variable,
    "function-attrs": calls_a_written_argument_read_only,
    "deadargelim": drops_a_used_parameter,
    "mergefunc": merges_functions_that_differ,
    "globaldce": removes_an_exported_function,
}

fn matching(function: &Function, test: impl Fn(&Op) -> bool) -> Vec<Inst> {
    function.insts().filter(|&inst| test(&function[inst].op)).collect()
}

/// Changes every operation, if the pass has changed anything.
fn slip(function: &mut Function, proposal: &Proposal, change: impl Fn(&mut Function, &mut Op)) {
    for inst in matching(function, |_| !proposal.made.is_empty()) {
        let mut op = function[inst].op.clone();
        change(function, &mut op);
        function[inst].op = op;
    }
}

/// Takes out the last instruction that `test` accepts, and gives its uses `with`.
fn lose_last(function: &mut Function, proposal: &Proposal, with: Option<Inst>, test: impl Fn(&Op) -> bool) {
    let Some(&lost) = matching(function, test).last().filter(|_| !proposal.made.is_empty()) else { return };
    function.layout.clone().into_iter().for_each(|block| function[block].insts.retain(|&inst| inst != lost));
    slip(function, proposal, |_, op| {
        op.operands_mut()
            .into_iter()
            .filter(|it| **it == lost.into())
            .for_each(|it| *it = with.map_or(*it, Value::from))
    });
}

fn number(function: &mut Function, width: u32, value: u64) -> Value {
    function.constant(Constant::int(Bits::new(width, value)))
}

fn is_load(op: &Op) -> bool {
    matches!(op, Op::Load { .. })
}

fn is_store(op: &Op) -> bool {
    matches!(op, Op::Store { .. })
}

fn swap_last_operands(function: &mut Function, proposal: &Proposal, test: fn(&Op) -> bool) {
    slip(function, proposal, |_, op| {
        if let (true, [.., a, b]) = (test(op), &mut op.operands_mut()[..]) {
            std::mem::swap(*a, *b);
        }
    });
}

fn swaps_the_ways_of_a_phi(function: &mut Function, proposal: &mut Proposal) {
    swap_last_operands(function, proposal, |op| matches!(op, Op::Phi { .. }));
}

fn forgets_the_byval_copy(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |_, op| {
        if let Op::Store { pointer, .. } = op {
            *pointer = Value::Param(0);
        }
    });
}

fn swaps_the_arguments(function: &mut Function, proposal: &mut Proposal) {
    swap_last_operands(function, proposal, |op| matches!(op, Op::Binary { .. }));
}

fn selects_the_wrong_way(function: &mut Function, proposal: &mut Proposal) {
    swap_last_operands(function, proposal, |op| matches!(op, Op::Select { .. }));
}

fn leaves_nsw_on_the_leader(function: &mut Function, proposal: &mut Proposal) {
    if proposal.made.iter().any(|change| change.rule == "redundant") {
        let sums = matching(function, |op| matches!(op, Op::Binary { .. }));
        sums.first().into_iter().for_each(|&sum| function[sum].flags = Flags::NSW);
    }
}

fn reuses_a_load_across_a_barrier(function: &mut Function, proposal: &mut Proposal) {
    lose_last(function, proposal, matching(function, is_load).first().copied(), is_load);
}

fn decides_a_comparison_wrongly(function: &mut Function, proposal: &mut Proposal) {
    selects_the_wrong_way(function, proposal);
}

fn takes_the_wrong_index(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| {
        if let Op::Gep { indices, .. } = op {
            indices[0] = number(function, 32, 1);
        }
    });
}

fn subtracts_the_disjoint_bits(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |_, op| {
        if let Op::Binary { op: op @ BinaryOp::Add, .. } = op {
            *op = BinaryOp::Sub;
        }
    });
}

fn subtracts_the_dividend(function: &mut Function, proposal: &mut Proposal) {
    swap_last_operands(function, proposal, |op| matches!(op, Op::Binary { op: BinaryOp::Sub, .. }));
}

fn takes_the_short_way_for_long_operands(function: &mut Function, proposal: &mut Proposal) {
    threads_to_the_wrong_block(function, proposal);
}

fn multiplies_by_the_divisor(function: &mut Function, proposal: &mut Proposal) {
    let divisor = function.constants().find(|it| it.ty.float_kind().is_some()).cloned();
    slip(function, proposal, |function, op| {
        if let (Op::FloatBinary { rhs, .. }, Some(divisor)) = (op, divisor.clone()) {
            *rhs = function.constant(divisor);
        }
    });
}

fn takes_the_default_for_a_case(function: &mut Function, proposal: &mut Proposal) {
    selects_the_wrong_way(function, proposal);
}

fn carries_the_wrong_value(function: &mut Function, proposal: &mut Proposal) {
    swaps_the_ways_of_a_phi(function, proposal);
}

fn hoists_a_load_that_one_way_overwrites(function: &mut Function, proposal: &mut Proposal) {
    lose_last(function, proposal, matching(function, is_load).first().copied(), is_load);
}

fn joins_the_stores_crosswise(function: &mut Function, proposal: &mut Proposal) {
    swaps_the_ways_of_a_phi(function, proposal);
}

fn loops_with_the_first_arguments(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |_, op| {
        if let Op::Return { value } = op {
            *value = Some(Value::Param(0));
        }
    });
}

fn loads_on_the_wrong_way(function: &mut Function, proposal: &mut Proposal) {
    threads_to_the_wrong_block(function, proposal);
}

fn trusts_the_first_iteration(function: &mut Function, proposal: &mut Proposal) {
    let Some(&phi) = matching(function, |op| matches!(op, Op::Phi { .. })).first() else { return };
    proposal.hints.has_bits(phi, vec![[Bits::ones(32), Bits::zero(32)]]);
    slip(function, proposal, |function, op| {
        if let Op::Return { value } = op {
            *value = Some(number(function, 32, 0));
        }
    });
}

fn threads_to_the_wrong_block(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |_, op| {
        if let Op::Branch { then, otherwise, .. } = op {
            std::mem::swap(then, otherwise);
        }
    });
}

fn drops_a_volatile_load(function: &mut Function, proposal: &mut Proposal) {
    lose_last(function, proposal, None, is_load);
}

fn drops_a_store_with_the_branch(function: &mut Function, proposal: &mut Proposal) {
    lose_last(function, proposal, None, is_store);
}

fn sinks_past_a_store(function: &mut Function, proposal: &mut Proposal) {
    let entry = function.entry();
    if !proposal.made.is_empty() {
        function[entry].insts.swap(0, 1);
    }
}

fn merges_the_latches_wrongly(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| {
        if let Op::Phi { incoming } = op
            && incoming.iter().all(|edge| function.as_int(edge.1).is_some())
        {
            incoming[1].1 = incoming[0].1;
        }
    });
}

fn enters_with_no_test(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| match op {
        Op::IntCompare { predicate, lhs, rhs } if function.as_int(*lhs).is_some() => {
            (*predicate, *rhs) = (IntPredicate::Eq, *lhs)
        }
        _ => {}
    });
}

fn hoists_past_a_store(function: &mut Function, proposal: &mut Proposal) {
    let (loads, entry) = (matching(function, is_load), function.entry());
    if !proposal.made.is_empty() {
        function
            .layout
            .clone()
            .into_iter()
            .for_each(|block| function[block].insts.retain(|it| !loads.contains(it)));
        function[entry].insts.splice(0..0, loads);
    }
}

fn guards_with_a_signed_test(function: &mut Function, proposal: &mut Proposal) {
    // Every distance is at least the least number.
    slip(function, proposal, |function, op| {
        if let Op::IntCompare { predicate: predicate @ IntPredicate::Uge, rhs, .. } = op {
            (*predicate, *rhs) = (IntPredicate::Sge, number(function, 64, 1 << 63));
        }
    });
}

fn steps_by_the_wrong_amount(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| {
        if let Op::Binary { rhs: rhs @ Value::Param(_), .. } = op {
            *rhs = number(function, 32, 1);
        }
    });
}

fn unrolls_once_too_few(function: &mut Function, proposal: &mut Proposal) {
    lose_last(function, proposal, None, is_store);
}

fn infers_the_wrong_space(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| match op {
        Op::Store { pointer, .. }
            if function.type_of(*pointer).address_space() == Some(AddrSpace::SHARED) =>
        {
            *pointer = Value::Param(1)
        }
        _ => {}
    });
}

fn forgets_to_scale_the_offset(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| match op {
        Op::Gep { indices, .. } if function.as_int(indices[0]).is_some() => {
            indices[0] = number(function, 64, 1)
        }
        _ => {}
    });
}

fn forwards_from_the_wrong_end(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |function, op| {
        if let Op::Gep { base: Value::Param(_), indices, .. } = op {
            indices[0] = number(function, 64, 0);
        }
    });
}

fn overstates_a_vector(function: &mut Function, proposal: &mut Proposal) {
    slip(function, proposal, |_, op| {
        if let Op::Load { access, .. } = op {
            access.align *= 2;
        }
    });
}

fn rewrite(symbol: &str, edit: ModuleEdit) -> ModuleRewrite {
    ModuleRewrite::new("sabotage", symbol.into(), edit)
}

fn freezes_a_written_variable(_: &Module) -> ModuleRewrite {
    rewrite("written", ModuleEdit::MarkConstant("written".into()))
}

fn calls_a_written_argument_read_only(_: &Module) -> ModuleRewrite {
    rewrite("writes", ModuleEdit::MarkReadOnly { function: "writes".into(), index: 0 })
}

fn drops_a_used_parameter(_: &Module) -> ModuleRewrite {
    rewrite("writes", ModuleEdit::DropParam { function: "writes".into(), index: 1 })
}

fn removes_an_exported_function(module: &Module) -> ModuleRewrite {
    let exported =
        module.definitions().find(|it| !it.linkage.is_local()).expect("the victims export a function");
    rewrite(&exported.name, ModuleEdit::Remove(vec![exported.name.clone()]))
}

fn merges_functions_that_differ(_: &Module) -> ModuleRewrite {
    rewrite("callee.twice", ModuleEdit::Redirect { old: "callee.twice".into(), new: "callee.thrice".into() })
}
