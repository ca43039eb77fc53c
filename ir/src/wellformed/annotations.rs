//! Attributes and metadata.

use std::borrow::Borrow;

use super::operations::holds_only_floats;
use super::{Checked, check_alignment, constants};
use crate::print::quote;
use crate::{
    Attachments, Attribute, AttributeList, Bits, Constant, ConstantKind, InstData, Metadata, Module, Op, Type,
};

pub(super) fn check_attributes(list: &AttributeList, result: &Type, params: &[impl Borrow<Type>]) -> Checked {
    list.result.iter().try_for_each(|attribute| check_attribute(attribute, result))?;
    for (index, attributes) in list.params.iter().enumerate().filter(|(_, attributes)| !attributes.is_empty())
    {
        let ty = params.get(index).ok_or("there are attributes for a parameter beyond the last")?;
        attributes.iter().try_for_each(|attribute| check_attribute(attribute, ty.borrow()))?;
    }
    ensure!(list.function.int("align").is_none(), "`align` does not apply to a call");
    list.function.int("alignstack").map_or(Ok(()), check_alignment)
}

/// Checks an attribute of a parameter or result of type `ty`.
fn check_attribute(attribute: &Attribute, ty: &Type) -> Checked {
    let is_pointer = matches!(ty, Type::Ptr(_));
    let fits = match attribute {
        Attribute::Range(low, high) => {
            ensure!(low != high || low.is_zero(), "the bounds of {} are equal", quote(attribute));
            ty.int_width() == Some(low.width()) && low.width() == high.width()
        }
        Attribute::Int(name, value) if name.starts_with("align") => {
            check_alignment(*value)?;
            **name == *"alignstack" || ty.address_space().is_some()
        }
        Attribute::Int(_, bytes) => is_pointer && *bytes > 0,
        Attribute::Typed(name, pointee) => {
            ensure!(pointee.is_sized() || **name == *"elementtype", "{} has no size", quote(attribute));
            is_pointer
        }
        Attribute::Flag(name) | Attribute::Other(name, _) => match name.as_str() {
            "signext" | "zeroext" | "allocalign" => matches!(ty, Type::Int(_)),
            "noundef" => *ty != Type::Void,
            "nofpclass" => holds_only_floats(ty),
            "nonnull" | "noalias" | "readnone" | "readonly" | "writable" | "captures" | "initializes"
            | "nest" | "dead_on_unwind" | "dead_on_return" | "allocptr" => is_pointer,
            _ => true,
        },
        Attribute::Memory(_) => false,
        Attribute::Text(..) => true,
    };
    ensure!(fits, "{} does not apply to {}", quote(attribute), quote(ty));
    Ok(())
}

pub(super) fn check_metadata(module: &Module, metadata: &Metadata) -> Checked {
    match metadata {
        Metadata::Ref(id) => ensure!(module.metadata.contains_key(id), "`!{}` is not defined", id.0),
        Metadata::Inline(node) => node.operands().try_for_each(|operand| check_metadata(module, operand))?,
        Metadata::Constant(constant) => constants::check_constant(module, constant)?,
        Metadata::Null | Metadata::Text(_) | Metadata::Word(_) => {}
    }
    Ok(())
}

pub(super) fn check_attachments(module: &Module, attachments: &Attachments) -> Checked {
    attachments.0.iter().try_for_each(|(kind, metadata)| {
        check_metadata(module, metadata)?;
        ensure!(module.node(metadata).is_some(), "{} is not a node", quote(format_args!("!{kind}")));
        Ok(())
    })
}

/// Checks the metadata that promises something of an instruction's result.
pub(super) fn check_promises(module: &Module, data: &InstData) -> Checked {
    if let Some(bound) = data.metadata.get("fpmath") {
        let operands = Vec::from_iter(module.node(bound).into_iter().flat_map(|it| it.operands()));
        let is_float = |it: &Constant| it.ty == Type::F32 && matches!(it.kind, ConstantKind::Scalar(_));
        ensure!(
            matches!(operands[..], [Metadata::Constant(it)] if is_float(it)),
            "`!fpmath` takes one float"
        );
    }
    let (is_load, is_pointer) = (matches!(data.op, Op::Load { .. }), matches!(data.ty, Type::Ptr(_)));
    for (kind, metadata) in &data.metadata.0 {
        let numbers = || module.node(metadata)?.operands().map(Metadata::as_int).collect::<Option<Vec<_>>>();
        let count = || match numbers()?[..] {
            [number] if number.width() == 64 => number.to_u64(),
            _ => None,
        };
        match kind.as_str() {
            "range" => {
                ensure!(is_load || data.op.as_call().is_some(), "`!range` applies to loads and calls");
                let fits = numbers().is_some_and(|bounds| is_range_list(&bounds, &data.ty));
                ensure!(fits, "`!range` holds pairs of different bounds of type {}", quote(data.ty.scalar()));
            }
            "nonnull" => ensure!(is_load && is_pointer, "`!nonnull` applies to loads of pointers"),
            "align" => {
                ensure!(is_load && is_pointer, "`!align` applies to loads of pointers");
                check_alignment(count().ok_or("`!align` holds one `i64`")?)?;
            }
            "dereferenceable" | "dereferenceable_or_null" => {
                ensure!(
                    is_pointer && count().is_some(),
                    "`!{kind}` applies to pointers, and holds one `i64`"
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_range_list(bounds: &[&Bits], ty: &Type) -> bool {
    !bounds.is_empty()
        && bounds.iter().all(|bound| Some(bound.width()) == ty.int_width())
        && bounds.chunks(2).all(|pair| matches!(pair, [low, high] if low != high))
}
