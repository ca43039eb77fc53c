//! What `isspacep` says of a pointer whose state space is plain.

use veriptx_ir::{
    AddrSpace, CastOp, Constant, ConstantKind, Flags, Function, Inst, Linkage, Module, Op, Value,
};

const SPACES: [(&str, AddrSpace); 3] =
    [("global", AddrSpace::GLOBAL), ("shared", AddrSpace::SHARED), ("local", AddrSpace::LOCAL)];

/// The space that the call `op` tests for, and the pointer that it tests.
fn space_test(op: &Op) -> Option<(AddrSpace, Value)> {
    let call = op.as_call().filter(|it| it.callee.intrinsic().is_some())?;
    let name = call.callee.name()?.strip_prefix("llvm.nvvm.isspacep.")?;
    Some((SPACES.iter().find(|it| it.0 == name)?.1, *call.args.first()?))
}

/// The result of `inst` unless it is poison, if it tests a pointer that is in bounds of a variable, an alloca or
/// what a kernel is passed.
pub fn known_space_test(module: &Module, function: &Function, inst: Inst) -> Option<bool> {
    let (tested, pointer) = space_test(&function[inst].op)?;
    let back = |&it: &Value| base(&function[it.as_inst()?].op, function[it.as_inst()?].flags).copied();
    let origin = std::iter::successors(Some(pointer), back).take(64).last()?;
    let space = match origin {
        Value::Inst(it) => matches!(function[it].op, Op::Alloca { .. }).then_some(AddrSpace::LOCAL)?,
        Value::Param(index) => {
            let is_global =
                matches!(function.type_of(origin).address_space()?, AddrSpace::GENERIC | AddrSpace::GLOBAL);
            let is_copy = function.attributes.param(index as usize).typed("byval").is_some();
            (function.is_kernel() && is_global && !is_copy).then_some(AddrSpace::GLOBAL)?
        }
        Value::Const(it) => variable_space(module, &function[it])?,
    };
    // A cast to another space may give any address.
    let is_straight = std::iter::successors(Some(pointer), back)
        .take(64)
        .all(|it| [Some(AddrSpace::GENERIC), Some(space)].contains(&function.type_of(it).address_space()));
    (is_straight && SPACES.iter().any(|it| it.1 == space)).then_some(space == tested)
}

/// The pointer that `op` keeps in the bounds of, or casts.
fn base<V>(op: &Op<V>, flags: Flags) -> Option<&V> {
    match op {
        Op::Gep { base, .. } if flags.contains(Flags::INBOUNDS) => Some(base),
        Op::Cast { op: CastOp::AddrSpaceCast, value } => Some(value),
        _ => None,
    }
}

fn variable_space(module: &Module, pointer: &Constant) -> Option<AddrSpace> {
    let space = match &pointer.kind {
        // A weak reference may be null.
        ConstantKind::Address(name) => {
            module.globals.get(name).filter(|it| it.linkage != Linkage::ExternWeak)?.space
        }
        ConstantKind::Expr(expr) => variable_space(module, base(&expr.op, expr.flags)?)?,
        _ => return None,
    };
    [AddrSpace::GENERIC, space].contains(&pointer.ty.address_space()?).then_some(space)
}
