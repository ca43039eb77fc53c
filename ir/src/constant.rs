//! Constants.

use std::sync::Arc;

use crate::{Bits, Flags, Op, Symbol, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// An integer, or the encoding of a float.
    Scalar(Bits),
    /// `null` or `zeroinitializer`. A scalar zero is always [`Self::Scalar`].
    Zero,
    Undef,
    Poison,
    /// The members of a vector, array or struct. A `splat` is spelled out.
    Members(Arc<[Constant]>),
    /// An array of `i8`, written `c"..."`.
    Bytes(Arc<[u8]>),
    /// The address of a global variable, alias or function.
    Address(Symbol),
    Expr(Arc<ConstantExpr>),
}

/// A cast, `getelementptr` or binary operation on constants.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ConstantExpr {
    pub op: Op<Constant>,
    pub flags: Flags,
}

impl Constant {
    pub fn int(value: Bits) -> Self {
        Self { ty: Type::Int(value.width()), kind: ConstantKind::Scalar(value) }
    }

    pub fn zero(ty: Type) -> Self {
        let kind = match ty {
            Type::Int(width) => ConstantKind::Scalar(Bits::zero(width)),
            Type::Float(kind) => ConstantKind::Scalar(Bits::zero(kind.width())),
            _ => ConstantKind::Zero,
        };
        Self { ty, kind }
    }

    pub fn poison(ty: Type) -> Self {
        Self { ty, kind: ConstantKind::Poison }
    }

    /// The value of a scalar integer.
    pub fn as_int(&self) -> Option<&Bits> {
        match (&self.ty, &self.kind) {
            (Type::Int(_), ConstantKind::Scalar(bits)) => Some(bits),
            _ => None,
        }
    }

    /// The field or element at `index`. An expression has none.
    pub fn member(&self, index: u64) -> Option<Constant> {
        let ty = self.ty.member(index)?.clone();
        match &self.kind {
            ConstantKind::Zero => Some(Self::zero(ty)),
            ConstantKind::Undef | ConstantKind::Poison => Some(Self { ty, kind: self.kind.clone() }),
            ConstantKind::Members(members) => members.get(index as usize).cloned(),
            ConstantKind::Bytes(bytes) => Some(Self::int(Bits::new(8, (*bytes.get(index as usize)?).into()))),
            ConstantKind::Scalar(_) | ConstantKind::Address(_) | ConstantKind::Expr(_) => None,
        }
    }

    /// Whether `undef` is written anywhere in it.
    pub fn has_undef(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= part.kind == ConstantKind::Undef);
        found
    }

    /// Visits this constant and every constant written inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Constant)) {
        visit(self);
        match &self.kind {
            ConstantKind::Members(members) => members.iter().for_each(|member| member.walk(visit)),
            ConstantKind::Expr(expr) => {
                expr.op.operands().into_iter().for_each(|operand| operand.walk(visit))
            }
            _ => {}
        }
    }

    /// Visits the name of every global that this constant mentions.
    pub fn for_each_global<'a>(&'a self, mut visit: impl FnMut(&'a Symbol)) {
        self.walk(&mut |constant| {
            if let ConstantKind::Address(name) = &constant.kind {
                visit(name);
            }
        });
    }
}
