//! Calls, and the language in which the intrinsic table gives signatures.

use super::{Checked, annotations, same_type};
use crate::intrinsics::{self, IntegerOp, Intrinsic, Kind, overloaded_types, words};
use crate::print::quote;
use crate::{Call, Callee, ConstantKind, FloatKind, Function, Module, Op, Signature, Type};

pub(super) fn check(module: &Module, caller: &Function, call: &Call, ty: &Type) -> Checked {
    same_type("the result", ty, &call.signature.result)?;
    let types = argument_types(caller, call)?;
    let Signature { params, variadic, .. } = &*call.signature;
    let (given, wanted) = (types.len(), params.len());
    ensure!(
        given == wanted || (*variadic && given > wanted),
        "this call takes {wanted} arguments, not {given}"
    );
    types.iter().zip(params).try_for_each(|(given, wanted)| same_type("an argument", given, wanted))?;
    annotations::check_attributes(&call.attributes, ty, &types)?;
    call.metadata_args.iter().try_for_each(|(_, metadata)| annotations::check_metadata(module, metadata))?;

    let is_intrinsic = call.callee.name().is_some_and(|name| name.starts_with("llvm."));
    ensure!(is_intrinsic || call.metadata_args.is_empty(), "only an intrinsic takes metadata");
    match &call.callee {
        Callee::Direct(name, row) => {
            let shown = || quote(format_args!("@{name}"));
            let declared = module.functions.get(name).map(|callee| &callee.signature);
            let implied = || needs_no_declaration(module, call).then_some(&call.signature);
            let signature =
                declared.or_else(implied).ok_or_else(|| format!("{} is not a function", shown()))?;
            ensure!(
                *row == intrinsics::lookup(name),
                "the call of {} has the wrong row of the table",
                shown()
            );
            // Any other function may be called as what it is not: that is only undefined behaviour.
            let matches = !is_intrinsic || *signature == call.signature;
            ensure!(matches, "{} is declared as {}", shown(), quote(signature));
            row.map_or(Ok(()), |row| check_intrinsic(caller, call, row))
        }
        Callee::Indirect(pointer) => same_type("the callee", caller.type_of(*pointer), &Type::PTR),
        Callee::Asm(_) => Ok(()),
    }
}

/// An intrinsic that a pass may bring in, under a name that spells its signature. [`Module::define`] declares those.
fn needs_no_declaration(module: &Module, call: &Call) -> bool {
    let Callee::Direct(name, Some(Intrinsic { kind, name: stem, .. })) = &call.callee else { return false };
    let is_spelled = match (kind, &call.signature.params[..]) {
        (Kind::Integer(op), _) => op.name_at(&call.signature).as_ref() == Some(name),
        (Kind::LifetimeStart | Kind::LifetimeEnd, [Type::Ptr(space)]) => {
            **name == format!("llvm.{stem}.p{}", space.0)
        }
        (Kind::Pure, [ty @ Type::Float(FloatKind::Single)]) => {
            ["llvm.nvvm.rsqrt.approx.f", "llvm.nvvm.rsqrt.approx.ftz.f"].contains(&name.as_str())
                && call.signature.result == *ty
                && !call.signature.variadic
        }
        (Kind::Memcpy, params) => {
            **name == *"llvm.memcpy.p0.p0.i64" && params == [Type::PTR, Type::PTR, Type::I64, Type::BOOL]
        }
        _ => false,
    };
    is_spelled && !module.globals.contains_key(name) && !module.aliases.contains_key(name)
}

/// The types of the values and the metadata, merged in order.
fn argument_types<'a>(caller: &'a Function, call: &Call) -> Result<Vec<&'a Type>, String> {
    let mut values = call.args.iter().map(|&arg| caller.type_of(arg));
    let mut types = Vec::with_capacity(call.args.len());
    for (position, _) in &call.metadata_args {
        types.extend(values.by_ref().take(position.saturating_sub(types.len())));
        ensure!(types.len() == *position, "the metadata arguments are out of place");
        types.push(&Type::Metadata);
    }
    types.extend(values);
    Ok(types)
}

fn check_intrinsic(caller: &Function, call: &Call, row: &Intrinsic) -> Checked {
    let Intrinsic { name, signature: pattern, .. } = *row;
    if pattern.is_empty() {
        return Ok(());
    }
    let Signature { result, params, .. } = &*call.signature;
    let fits = overloaded_types(pattern, &call.signature).is_some();
    ensure!(fits, "`llvm.{name}` is `{pattern}`, not {}", quote(&call.signature));
    let words = words(pattern).skip(1).zip(params).filter(|(_, ty)| **ty != Type::Metadata);
    for ((word, _), &arg) in words.zip(&call.args) {
        let is_number = caller.as_constant(arg).is_some_and(|c| matches!(c.kind, ConstantKind::Scalar(_)));
        ensure!(
            is_number || !word.starts_with("imm "),
            "`llvm.{name}` is `{pattern}`, and `imm` must be a constant"
        );
    }

    use IntegerOp::*;
    match (row.kind, params.first()) {
        (
            Kind::Integer(
                UAddOverflow | SAddOverflow | USubOverflow | SSubOverflow | UMulOverflow | SMulOverflow,
            ),
            Some(ty),
        ) => {
            same_type("the result", result, &Type::tuple(vec![ty.clone(), ty.with_scalar(Type::BOOL)]))?;
        }
        (Kind::Integer(Bswap), Some(ty)) => {
            let fits = ty.int_width().is_some_and(|width| width % 16 == 0);
            ensure!(fits, "`llvm.bswap` takes an even number of bytes, not {}", quote(ty));
        }
        (Kind::LifetimeStart | Kind::LifetimeEnd, _) => {
            let is_object = |&arg| {
                matches!(caller.definition(arg), Some(Op::Alloca { .. }))
                    || caller.as_constant(arg).is_some_and(|constant| constant.kind == ConstantKind::Poison)
            };
            ensure!(call.args.iter().all(is_object), "`llvm.{name}` takes an `alloca`");
        }
        _ => {}
    }
    Ok(())
}
