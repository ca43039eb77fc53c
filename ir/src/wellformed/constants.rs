//! Constants.

use super::{Checked, operations, same_type};
use crate::print::quote;
use crate::{AddrSpace, BinaryOp, CastOp, Constant, ConstantKind, DataLayout, Module, Op, Type};

/// Checks `constant` and all that is inside it.
pub(super) fn check_constant(module: &Module, constant: &Constant) -> Checked {
    let mut checked = Ok(());
    constant.walk(&mut |part| {
        if checked.is_ok() {
            checked = check_constant_shape(&module.layout, part).and_then(|()| check_address(module, part));
        }
    });
    checked
}

/// Checks that the outermost part of `constant` is a value of its type.
pub fn check_constant_shape(layout: &DataLayout, Constant { ty, kind }: &Constant) -> Checked {
    let fits = match kind {
        ConstantKind::Scalar(bits) => {
            matches!(ty, Type::Int(_) | Type::Float(_)) && layout.scalar_width(ty) == bits.width()
        }
        ConstantKind::Zero => !matches!(ty, Type::Int(_) | Type::Float(_)),
        ConstantKind::Undef | ConstantKind::Poison => true,
        ConstantKind::Members(members) => {
            let (given, wanted) = (members.len() as u64, ty.member_count());
            ensure!(given == wanted, "{} has {wanted} members, not {given}", quote(ty));
            for (index, member) in (0..).zip(members.iter()) {
                same_type("a member", &member.ty, ty.member(index).unwrap_or(&Type::Void))?;
            }
            ty.is_aggregate() || ty.vector_len().is_some()
        }
        ConstantKind::Bytes(bytes) => {
            matches!(ty, Type::Array(array) if array.element == Type::I8 && array.len == bytes.len() as u64)
        }
        ConstantKind::Address(_) => matches!(ty, Type::Ptr(_)),
        ConstantKind::Expr(expr) => {
            ensure!(is_expression(&expr.op), "LLVM 22 has no constant `{}` expression", expr.op.opcode());
            operations::check(layout, &(), &expr.op, ty, expr.flags)?;
            true
        }
    };
    ensure!(fits && ty.is_value(), "this constant is not of type {}", quote(ty));
    Ok(())
}

fn is_expression(op: &Op<Constant>) -> bool {
    use CastOp::{AddrSpaceCast, Bitcast, IntToPtr, PtrToAddr, PtrToInt, Trunc};
    matches!(
        op,
        Op::Gep { .. }
            | Op::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor, .. }
            | Op::Cast { op: Trunc | PtrToInt | PtrToAddr | IntToPtr | Bitcast | AddrSpaceCast, .. }
    )
}

fn check_address(module: &Module, constant: &Constant) -> Checked {
    let ConstantKind::Address(name) = &constant.kind else { return Ok(()) };
    let shown = || quote(format_args!("@{name}"));
    let ty = if let Some(global) = module.globals.get(name) {
        Type::Ptr(global.space)
    } else if let Some(alias) = module.aliases.get(name) {
        alias.target.ty.clone()
    } else {
        let function = module.functions.get(name).ok_or_else(|| format!("{} is not defined", shown()))?;
        // Only the text of a verbatim function knows its address space.
        if function.verbatim.is_some() { constant.ty.clone() } else { Type::Ptr(AddrSpace::GENERIC) }
    };
    ensure!(ty == constant.ty, "{} has type {}, not {}", shown(), quote(ty), quote(&constant.ty));
    Ok(())
}
