//! The calling convention. It is llc's, so that host code and other modules need not know who compiled what.

use std::fmt::Display;

use veriptx_ir::{AddrSpace, AttributeList, Attributes, DataLayout, Signature, Type};

use super::code::Sign;
use super::error::{Result, unsupported};
use super::lower::{Space, check_type};

/// Twice what any GPU allows a kernel. Arguments are copied with no loop, so there must be a limit.
const MAX_SLOT_BYTES: u64 = 1 << 16;
/// The greatest alignment that PTX allows a parameter.
const MAX_ALIGN: u64 = 128;
/// The alignment of aggregates when every caller is known, which lets them move in vectors.
const PRIVATE_ALIGN: u64 = 16;

#[derive(Clone, Copy)]
pub enum Form {
    /// An integer of this width, which a narrower value is extended to.
    Scalar(u32, Sign),
    /// The value as it lies in memory.
    Bytes,
    /// The memory that a `byval` pointer points to.
    Pointee,
}

/// A parameter or a result, which is a variable in the `.param` space.
pub struct Slot {
    pub form: Form,
    pub size: u64,
    pub align: u64,
    /// The type of a scalar in a declaration.
    scalar_type: String,
}

impl Slot {
    pub fn declare(&self, name: impl Display) -> String {
        match self.form {
            Form::Scalar(..) => format!(".param .{} {name}", self.scalar_type),
            _ => format!(".param .align {} .b8 {name}[{}]", self.align, self.size.max(1)),
        }
    }
}

/// What decides the convention, besides the signature.
#[derive(Clone, Copy, Default)]
pub struct Audience {
    pub is_kernel: bool,
    /// Only this module calls the function, and only by name.
    pub is_private: bool,
}

pub struct Abi {
    pub params: Vec<Slot>,
    pub result: Option<Slot>,
}

impl Abi {
    pub fn new(
        layout: &DataLayout,
        signature: &Signature,
        attributes: &AttributeList,
        audience: Audience,
    ) -> Result<Self> {
        if audience.is_kernel && (signature.variadic || signature.result != Type::Void) {
            return unsupported("a kernel that is variadic or returns a value");
        }
        let params = signature
            .params
            .iter()
            .enumerate()
            .map(|(index, ty)| slot(layout, ty, attributes.param(index), audience));
        let result = Some(&signature.result).filter(|ty| **ty != Type::Void);
        Ok(Self {
            params: params.collect::<Result<_>>()?,
            result: result.map(|ty| slot(layout, ty, &attributes.result, audience)).transpose()?,
        })
    }

    pub fn params_size(&self) -> u64 {
        self.params.iter().fold(0, |end, slot| end.next_multiple_of(slot.align) + slot.size)
    }

    /// What follows `.func` or `.callprototype`, up to the last parenthesis.
    pub fn declare(
        &self,
        name: &str,
        result_name: &str,
        separator: &str,
        param_name: impl Fn(usize) -> String,
    ) -> String {
        let result = self.result.as_ref().map(|slot| format!("({}) ", slot.declare(result_name)));
        let params = self.params.iter().enumerate();
        let params: Vec<_> =
            params.map(|(index, slot)| format!("{separator}{}", slot.declare(param_name(index)))).collect();
        format!("{}{name}({})", result.unwrap_or_default(), params.join(","))
    }
}

pub const RESULT_NAME: &str = "func_retval0";

pub fn param_name(function: &str, index: usize) -> String {
    format!("{function}_param_{index}")
}

fn slot(layout: &DataLayout, ty: &Type, attributes: &Attributes, audience: Audience) -> Result<Slot> {
    check_type(ty)?;
    let pointee = attributes.typed("byval").filter(|_| matches!(ty, Type::Ptr(_)));
    let home = if audience.is_kernel { AddrSpace::PARAM } else { AddrSpace::LOCAL };
    if pointee.is_some() && ![Type::PTR, Type::Ptr(home)].contains(ty) {
        return unsupported(format!("a `byval` parameter of type `{ty}`"));
    }
    let is_scalar = matches!(ty, Type::Int(..=64) | Type::Ptr(_)) || [Type::F32, Type::F64].contains(ty);
    if is_scalar && pointee.is_none() {
        let bits = layout.scalar_width(ty).next_power_of_two().max(if audience.is_kernel { 8 } else { 32 });
        let scalar_type = match ty {
            _ if !audience.is_kernel => format!("b{bits}"),
            Type::Ptr(space) => {
                let space = Space::of(*space)
                    .ok()
                    .filter(|space| !matches!(space, Space::Generic | Space::Cluster | Space::Param));
                let space = space.map(|space| format!(" {space}")).unwrap_or_default();
                format!("u{bits} .ptr{space} .align {}", attributes.int("align").unwrap_or(1))
            }
            Type::Float(_) => format!("f{bits}"),
            _ => format!("u{bits}"),
        };
        let sign = if attributes.has("signext") { Sign::Signed } else { Sign::Unsigned };
        let size = u64::from(bits / 8);
        return Ok(Slot { form: Form::Scalar(bits, sign), size, align: size, scalar_type });
    }
    let contents = pointee.unwrap_or(ty);
    let size = layout.alloc_size(contents);
    if size > MAX_SLOT_BYTES {
        return unsupported(format!("a parameter of more than {MAX_SLOT_BYTES} bytes"));
    }
    let natural =
        layout.align(contents).clamp(if audience.is_private { PRIVATE_ALIGN } else { 1 }, MAX_ALIGN);
    let stated = pointee.and(attributes.int("align")).unwrap_or(1);
    let forced = attributes.int("alignstack").filter(|_| pointee.is_none() || audience.is_kernel);
    let align = forced.unwrap_or(natural.max(stated)).max(1);
    let form = if pointee.is_some() { Form::Pointee } else { Form::Bytes };
    Ok(Slot { form, size, align, scalar_type: String::new() })
}
