//! Bytes that one pick of an `undef` decides together.
//!
//! Each use of `sext i8 undef to i64` is some number from -128 to 127, so its halves agree. Two uses need not. A rewrite
//! that moves such *tied* bytes piece by piece, and then joins them, can therefore give a number that the source cannot.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Constant, ConstantKind, Function, Inst, Op, Value};

use super::lockstep::{Lockstep, Side};
use crate::symbolic::may_store_its_operands;

/// What is known of one side, once it is asked.
pub(super) struct Ties {
    side: Side,
    among_members: OnceCell<bool>,
    in_memory: OnceCell<bool>,
}

impl Ties {
    pub fn new(side: Side) -> Self {
        Self { side, among_members: OnceCell::new(), in_memory: OnceCell::new() }
    }

    /// Whether the bytes of `load` may be tied, to each other or to their neighbours.
    pub fn in_load(&self, lockstep: &Lockstep<'_>, load: Inst) -> bool {
        let may_be_undef = |it| lockstep.may_be_undef(self.side, it);
        may_be_undef(load.into())
            && *self
                .in_memory
                .get_or_init(|| may_store_tied_bytes(lockstep.function(self.side), may_be_undef))
    }

    /// Whether the members of some aggregate may be tied.
    pub fn among_members(&self, lockstep: &Lockstep<'_>) -> bool {
        let (function, may_be_undef) =
            (lockstep.function(self.side), |it| lockstep.may_be_undef(self.side, it));
        let ties_members = |inst: Inst| match function[inst].op {
            _ if uses_tied_constant(function, inst) => true,
            _ if !function[inst].ty.is_aggregate() => false,
            Op::Load { .. } => self.in_load(lockstep, inst),
            Op::Select { condition, .. } => may_be_undef(condition),
            Op::Phi { .. } | Op::ExtractValue { .. } | Op::InsertValue { .. } => false,
            _ => may_be_undef(inst.into()),
        };
        *self.among_members.get_or_init(|| function.insts().any(ties_members))
    }
}

/// Whether `function` may write bytes that it has computed from an `undef`. One that is only passed on ties none.
pub fn may_store_tied_bytes(function: &Function, may_be_undef: impl Fn(Value) -> bool) -> bool {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    for inst in function.insts() {
        let op = &function[inst].op;
        let computes = match (op, op.intrinsic()) {
            (&Op::Store { value, .. }, _) => {
                pending.extend(value.as_inst());
                false
            }
            (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, _) => {
                may_be_undef(inst.into()) || op.operands().into_iter().any(|&it| may_be_undef(it))
            }
            (Op::Call(call), Some(Kind::Memset)) => may_be_undef(call.args[1]),
            (Op::Call(call), _) if may_store_its_operands(function, call) => {
                call.args.iter().any(|&it| may_be_undef(it))
            }
            _ => false,
        };
        if computes || uses_tied_constant(function, inst) {
            return true;
        }
    }
    while let Some(inst) = pending.pop() {
        match &function[inst].op {
            _ if !seen.insert(inst) || !may_be_undef(inst.into()) => {}
            Op::Load { .. } => {}
            &Op::Select { condition, .. } if may_be_undef(condition) => return true,
            op @ (Op::Phi { .. } | Op::Select { .. } | Op::ExtractValue { .. } | Op::InsertValue { .. }) => {
                pending.extend(op.operands().into_iter().filter_map(|it| it.as_inst()));
            }
            _ => return true,
        }
    }
    false
}

pub(super) fn computes_with_undef(constant: &Constant) -> bool {
    let mut found = false;
    constant.walk(&mut |it| found |= matches!(it.kind, ConstantKind::Expr(_)) && it.has_undef());
    found
}

fn uses_tied_constant(function: &Function, inst: Inst) -> bool {
    function[inst]
        .op
        .operands()
        .into_iter()
        .filter_map(|&it| function.as_constant(it))
        .any(computes_with_undef)
}
