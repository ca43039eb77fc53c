//! A rotation as people write it, with no mask. By 0 it is poison, so this is no equality, and no e-graph can hold it.

use veriptx_ir::{BinaryOp, Function, Inst, Op, Type, Value};

use crate::analysis::undef::Undefs;
use crate::passes::Context;
use crate::passes::builder::Builder;
use crate::rewrite::{Edit, Proposal, Rewrite};

/// The intrinsic and its operands, if `inst` is `x << n | x >> (width - n)` or the mirror of that.
fn rotation(function: &Function, inst: Inst) -> Option<(&'static str, [Value; 3])> {
    let binary = |value: Value| match *function.definition(value)? {
        Op::Binary { op, lhs, rhs } => Some((op, lhs, rhs)),
        _ => None,
    };
    let (Type::Int(width @ (32 | 64)), (BinaryOp::Or, a, b)) = (&function[inst].ty, binary(inst.into())?)
    else {
        return None;
    };
    [(a, b), (b, a)].into_iter().find_map(|(first, second)| {
        let ((op, x, count), (other, y, rest)) = (binary(first)?, binary(second)?);
        let name = match (op, other) {
            (BinaryOp::Shl, BinaryOp::LShr) => "fshl",
            (BinaryOp::LShr, BinaryOp::Shl) => "fshr",
            _ => return None,
        };
        let (BinaryOp::Sub, whole, part) = binary(rest)? else { return None };
        (x == y && part == count && function.as_int(whole)?.to_u64()? == u64::from(*width))
            .then_some((name, [x, x, count]))
    })
}

pub(super) fn propose(
    context: Context<'_>,
    function: &mut Function,
    insts: &[Inst],
    proposal: &mut Proposal,
) {
    let undefs = Undefs::new(context.module, function);
    let found = insts.iter().filter_map(|&it| Some((it, rotation(function, it)?)));
    for (inst, (name, args)) in Vec::from_iter(found.filter(|it| !undefs.may_be(it.0.into()))) {
        let (ty, mut builder) = (function[inst].ty.clone(), Builder::new(function, inst));
        let with = builder.call(&format!("llvm.{name}.{ty}"), args.into(), ty);
        builder.edits.insert(0, Edit::Replace { inst, with });
        proposal.rewrites.push(Rewrite::new("rotation", builder.edits));
    }
    proposal.add_claims();
}
