//! Types, constants and flags.

use std::fmt::{self, Display, Formatter, Write};

use super::{GlobalName, commas, quoted, separated, show, when, write_name_or_number};
use crate::print::float;
use crate::{AddrSpace, Bits, Constant, ConstantExpr, ConstantKind, Flags, Op, Signature, StructType, Type};

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Metadata => f.write_str("metadata"),
            Self::Int(32) => f.write_str("i32"),
            Self::Int(64) => f.write_str("i64"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Float(kind) => f.write_str(kind.keyword()),
            Self::Ptr(AddrSpace::GENERIC) => f.write_str("ptr"),
            Self::Ptr(space) => write!(f, "ptr addrspace({})", space.0),
            Self::Vector(vector) => write!(f, "<{} x {}>", vector.len, vector.element),
            Self::Array(array) => write!(f, "[{} x {}]", array.len, array.element),
            Self::Struct(record) => match &record.name {
                Some(name) => write_name_or_number(f, '%', name),
                None => write_struct_body(f, record),
            },
        }
    }
}

pub(super) fn write_struct_body(f: &mut Formatter<'_>, record: &StructType) -> fmt::Result {
    if record.opaque { f.write_str("opaque") } else { write_fields(f, record.packed, &record.fields) }
}

fn write_fields(f: &mut Formatter<'_>, packed: bool, fields: &[impl Display]) -> fmt::Result {
    let padding = when(!fields.is_empty(), " ");
    write!(f, "{}{{{padding}{}{padding}}}{}", when(packed, "<"), commas(fields), when(packed, ">"))
}

/// The function type, `i32 (ptr, ...)`.
impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}{})", self.result, commas(&self.params), dots(self))
    }
}

/// What ends the parameters of a variadic function.
pub(super) fn dots(signature: &Signature) -> &'static str {
    when(signature.variadic, if signature.params.is_empty() { "..." } else { ", ..." })
}

/// The type and the value, `i32 7`.
impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.ty)?;
        write_constant(f, self)
    }
}

/// The value alone.
pub(super) fn write_constant(f: &mut Formatter<'_>, Constant { ty, kind }: &Constant) -> fmt::Result {
    match (kind, ty) {
        (ConstantKind::Scalar(bits), Type::Float(kind)) => float::write(f, *kind, bits),
        (ConstantKind::Scalar(bits), _) => integer(bits).fmt(f),
        (ConstantKind::Zero, Type::Ptr(_)) => f.write_str("null"),
        (ConstantKind::Zero, _) => f.write_str("zeroinitializer"),
        (ConstantKind::Undef, _) => f.write_str("undef"),
        (ConstantKind::Poison, _) => f.write_str("poison"),
        (ConstantKind::Members(members), Type::Struct(record)) => write_fields(f, record.packed, members),
        (ConstantKind::Members(members), Type::Vector(_)) => match &members[..] {
            [first @ Constant { kind: ConstantKind::Scalar(bits), .. }, rest @ ..]
                if rest.iter().all(|member| member == first) =>
            {
                if bits.is_zero() {
                    f.write_str("zeroinitializer")
                } else {
                    write!(f, "splat ({first})")
                }
            }
            members => write!(f, "<{}>", commas(members)),
        },
        (ConstantKind::Members(members), _) => write!(f, "[{}]", commas(members.iter())),
        (ConstantKind::Bytes(bytes), _) => write!(f, "c{}", quoted(bytes)),
        (ConstantKind::Address(name), _) => GlobalName(name).fmt(f),
        (ConstantKind::Expr(expr), _) => write_expression(f, expr, ty),
    }
}

fn write_expression(f: &mut Formatter<'_>, expr: &ConstantExpr, ty: &Type) -> fmt::Result {
    write!(f, "{}{} (", expr.op.opcode(), flags(expr.flags))?;
    if let Op::Gep { element, .. } = &expr.op {
        write!(f, "{element}, ")?;
    }
    separated(f, ", ", expr.op.operands())?;
    if let Op::Cast { .. } = expr.op {
        write!(f, " to {ty}")?;
    }
    f.write_char(')')
}

pub(super) fn integer(bits: &Bits) -> impl Display {
    show(move |f| if bits.width() == 1 { bits.is_one().fmt(f) } else { signed(bits).fmt(f) })
}

pub(super) fn signed(bits: &Bits) -> impl Display {
    show(move |f| if bits.is_negative() { write!(f, "-{}", bits.neg()) } else { bits.fmt(f) })
}

/// Each flag after a space.
pub(super) fn flags(flags: Flags) -> impl Display {
    show(move |f| {
        if flags.is_empty() {
            return Ok(());
        }
        let is_fast = flags.contains(Flags::FAST);
        let rest = if is_fast { flags.without(Flags::FAST) } else { flags };
        let mut words = Flags::KEYWORDS.iter().filter(|(flag, _)| rest.contains(*flag));
        f.write_str(when(is_fast, " fast"))?;
        words.try_for_each(|(_, word)| write!(f, " {word}"))
    })
}
