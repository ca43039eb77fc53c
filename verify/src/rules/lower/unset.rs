//! Registers that are set on some paths only. ptxas takes what it knows of the value on those paths for true on all, and
//! so leaves out masks and extensions. Such a register may therefore be copied, but not computed with.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::analysis::underlying_object;
use veriptx_ir::{AddrSpace, CastOp, Constant, Function, Inst, Op, Value};

/// The line of an instruction of the PTX that computes with one.
pub(super) fn first_computation(function: &Function) -> Option<u32> {
    let is_unset = |it: &&Value| function.as_constant(**it).is_some_and(Constant::has_undef);
    let is_join = |&it: &Inst| matches!(function[it].op, Op::Phi { .. } | Op::Select { .. });
    let is_on_stack = |pointer| {
        function.type_of(pointer).address_space() == Some(AddrSpace::LOCAL)
            || matches!(function.definition(underlying_object(function, pointer)), Some(Op::Alloca { .. }))
    };
    let joins = function.insts().filter(is_join);
    let mut pending = Vec::from_iter(joins.filter(|&it| function[it].op.operands().iter().any(is_unset)));
    let mut users = FxHashMap::<Value, SmallVec<[Inst; 2]>>::default();
    for inst in function.insts().filter(|_| !pending.is_empty()) {
        function[inst].op.operands().into_iter().for_each(|&it| users.entry(it).or_default().push(inst));
    }
    while let Some(value) = pending.pop().map(Value::from) {
        for user in users.remove(&value).unwrap_or_default() {
            match function[user].op {
                Op::Select { condition, .. } if condition != value => pending.push(user),
                Op::Phi { .. } | Op::InsertElement { .. } | Op::Cast { op: CastOp::Bitcast, .. } => {
                    pending.push(user)
                }
                // What goes on the stack may stay in a register.
                Op::Store { pointer, .. } if pointer != value && !is_on_stack(pointer) => {}
                Op::Return { .. } => {}
                // One that ignores its accumulator is still given it.
                Op::Call(ref call) if call.callee.name().is_some_and(|it| it.contains("wgmma.")) => {}
                _ => return Some(function[user].line),
            }
        }
    }
    None
}
