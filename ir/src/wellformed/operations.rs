//! The typing rules of operations, for instructions and constant expressions alike.

use rustc_hash::FxHashSet;

use super::{Checked, same_type};
use crate::print::quote;
use crate::{
    Access, AtomicOp, BinaryOp, CastOp, Constant, DataLayout, Flags, Function, Op, Ordering, Type, Value,
};

/// What the rules ask of operands of type `V`.
pub(super) trait Operands<V> {
    fn ty<'a>(&'a self, operand: &'a V) -> &'a Type;
    fn constant<'a>(&'a self, operand: &'a V) -> Option<&'a Constant>;
}

impl Operands<Value> for Function {
    fn ty<'a>(&'a self, operand: &'a Value) -> &'a Type {
        self.type_of(*operand)
    }

    fn constant<'a>(&'a self, operand: &'a Value) -> Option<&'a Constant> {
        self.as_constant(*operand)
    }
}

/// Constants speak for themselves.
impl Operands<Constant> for () {
    fn ty<'a>(&'a self, operand: &'a Constant) -> &'a Type {
        &operand.ty
    }

    fn constant<'a>(&'a self, operand: &'a Constant) -> Option<&'a Constant> {
        Some(operand)
    }
}

/// Checks that `op` on these operands is an operation of type `ty`. Calls and returns need more than this.
pub(super) fn check<V>(
    layout: &DataLayout,
    operands: &impl Operands<V>,
    op: &Op<V>,
    ty: &Type,
    flags: Flags,
) -> Checked {
    ensure!(*ty == Type::Void || ty.is_value(), "{} is not the type of a value", quote(ty));
    let result = match op {
        Op::Call(_) => ty.clone(),
        _ if op.access().is_some() => memory_result(layout, operands, op, ty)?,
        _ => result(layout, operands, op, ty)?,
    };
    same_type("the result", ty, &result)?;
    match Flags::KEYWORDS.iter().find(|(flag, _)| flags.without(legal_flags(op, ty)).contains(*flag)) {
        Some((_, word)) => Err(format!("this `{}` cannot have the flag `{word}`", op.opcode())),
        None => Ok(()),
    }
}

/// Fails unless `fits`, saying that `op` takes `wanted` and was `given` something else.
fn takes<V>(op: &Op<V>, wanted: &str, given: &Type, fits: bool) -> Checked {
    ensure!(fits, "`{}` takes {wanted}, not {}", op.opcode(), quote(given));
    Ok(())
}

/// The type that `op` has. Where the operands do not settle it, that is `declared`.
fn result<V>(
    layout: &DataLayout,
    operands: &impl Operands<V>,
    op: &Op<V>,
    declared: &Type,
) -> Result<Type, String> {
    let ty = |operand| operands.ty(operand);
    let pair = |lhs, rhs, wanted, fits: fn(&Type) -> bool| {
        takes(op, wanted, ty(lhs), fits(ty(lhs)))?;
        same_type("the second operand", ty(rhs), ty(lhs)).map(|()| ty(lhs))
    };
    let one = |operand, wanted, fits: fn(&Type) -> bool| pair(operand, operand, wanted, fits);
    let is_float = |ty: &Type| ty.float_kind().is_some();
    let is_int = |ty: &Type| matches!(ty, Type::Int(_));
    let is_vector = |ty: &Type| ty.vector_len().is_some();

    Ok(match op {
        Op::Binary { lhs, rhs, .. } => pair(lhs, rhs, "integers", |ty| ty.int_width().is_some())?.clone(),
        Op::FloatBinary { lhs, rhs, .. } => pair(lhs, rhs, "floats", is_float)?.clone(),
        Op::FloatNeg { value } => one(value, "a float", is_float)?.clone(),
        Op::IntCompare { lhs, rhs, .. } => {
            let fits = |ty: &Type| matches!(ty.scalar(), Type::Int(_) | Type::Ptr(_));
            pair(lhs, rhs, "integers or pointers", fits)?.with_scalar(Type::BOOL)
        }
        Op::FloatCompare { lhs, rhs, .. } => pair(lhs, rhs, "floats", is_float)?.with_scalar(Type::BOOL),
        Op::Cast { op, value } => {
            let (from, to) = (ty(value), declared);
            ensure!(
                is_legal_cast(layout, *op, from, to),
                "`{op}` cannot turn {} into {}",
                quote(from),
                quote(to)
            );
            to.clone()
        }
        Op::Select { condition, then, otherwise } => {
            if *ty(condition) != Type::BOOL {
                same_type("the condition", ty(condition), &ty(then).with_scalar(Type::BOOL))?;
            }
            same_type("the last operand", ty(otherwise), ty(then))?;
            ty(then).clone()
        }
        Op::Freeze { value } => ty(value).clone(),
        Op::Gep { element, base, indices } => gep_result(operands, element, base, indices)?,
        Op::ExtractElement { vector, index } => {
            one(index, "an integer index", is_int)?;
            one(vector, "a vector", is_vector)?.scalar().clone()
        }
        Op::InsertElement { vector, element, index } => {
            one(index, "an integer index", is_int)?;
            same_type("the element", ty(element), one(vector, "a vector", is_vector)?.scalar())?;
            ty(vector).clone()
        }
        Op::Shuffle { lhs, rhs, mask } => {
            let vector = pair(lhs, rhs, "vectors", is_vector)?;
            let lanes = vector.member_count().saturating_mul(2);
            let fits = mask.iter().flatten().all(|&lane| u64::from(lane) < lanes);
            ensure!(fits, "the mask names a lane beyond the {lanes} of the operands");
            Type::vector(mask.len() as u64, vector.scalar().clone())
        }
        Op::ExtractValue { aggregate, path } => aggregate_member(ty(aggregate), path)?.clone(),
        Op::InsertValue { aggregate, member, path } => {
            same_type("the member", ty(member), aggregate_member(ty(aggregate), path)?)?;
            ty(aggregate).clone()
        }
        Op::Phi { incoming } => {
            takes(op, "values", declared, declared.is_value())?;
            incoming.iter().try_for_each(|(_, value)| same_type("an entry", ty(value), declared))?;
            declared.clone()
        }
        Op::Alloca { element, count, align } => {
            takes(op, "a type with a size", element, element.is_sized())?;
            one(count, "an integer count", is_int)?;
            check_alignment(*align)?;
            Type::Ptr(declared.address_space().unwrap_or_default())
        }
        Op::VaArg { list } => {
            one(list, "a pointer", |ty| matches!(ty, Type::Ptr(_)))?;
            takes(op, "a type with a size", declared, declared.is_sized())?;
            declared.clone()
        }
        Op::Fence(atomicity) => {
            let ordering = atomicity.ordering;
            ensure!(ordering.acquires() || ordering.releases(), "a fence cannot be `{ordering}`");
            Type::Void
        }
        Op::Branch { condition, .. } => {
            same_type("the condition", ty(condition), &Type::BOOL).map(|()| Type::Void)?
        }
        Op::Switch { value, cases, .. } => {
            let mut seen = FxHashSet::default();
            let tested = one(value, "an integer", is_int)?;
            for (case, _) in cases {
                same_type("a case", &Type::Int(case.width()), tested)?;
                ensure!(seen.insert(case), "the case {} is listed twice", quote(case.to_signed_string()));
            }
            Type::Void
        }
        _ => Type::Void,
    })
}

fn memory_result<V>(
    layout: &DataLayout,
    operands: &impl Operands<V>,
    op: &Op<V>,
    declared: &Type,
) -> Result<Type, String> {
    let ty = |operand| operands.ty(operand);
    let (accessed, result) = match op {
        Op::Store { value, .. } => (ty(value), Type::Void),
        Op::AtomicRmw { value, .. } => (ty(value), ty(value).clone()),
        Op::CmpXchg { expected, new, .. } => {
            same_type("the new value", ty(new), ty(expected))?;
            (ty(new), Type::tuple(vec![ty(new).clone(), Type::BOOL]))
        }
        _ => (declared, declared.clone()),
    };
    takes(op, "a type with a size", accessed, accessed.is_sized())?;
    if let Some((pointer, access)) = op.access() {
        takes(op, "a pointer", ty(pointer), matches!(ty(pointer), Type::Ptr(_)))?;
        check_atomicity(layout, op, access, accessed)?;
        check_alignment(access.align)?;
    }
    Ok(result)
}

fn check_atomicity<V>(layout: &DataLayout, op: &Op<V>, access: &Access, ty: &Type) -> Checked {
    use Ordering::{AcqRel, Acquire, Release, Unordered};
    let Some(ordering) = access.atomic.map(|atomicity| atomicity.ordering) else {
        ensure!(matches!(op, Op::Load { .. } | Op::Store { .. }), "`{}` needs an ordering", op.opcode());
        return Ok(());
    };
    let (forbidden, fits): (&[_], _) = match op {
        Op::Load { .. } => (&[Release, AcqRel], true),
        Op::Store { .. } => (&[Acquire, AcqRel], true),
        Op::AtomicRmw { op: AtomicOp::Xchg, .. } => (&[Unordered], ty.vector_len().is_none()),
        Op::AtomicRmw { op, .. } if op.keyword().starts_with('f') => {
            (&[Unordered], ty.float_kind().is_some())
        }
        Op::CmpXchg { failure, .. } => {
            ensure!(![Unordered, Release, AcqRel].contains(failure), "a failure cannot be `{failure}`");
            (&[Unordered], matches!(ty, Type::Int(_) | Type::Ptr(_)))
        }
        _ => (&[Unordered], matches!(ty, Type::Int(_))),
    };
    ensure!(!forbidden.contains(&ordering), "`{}` cannot be `{ordering}`", op.opcode());
    let bits = layout.bit_size(ty);
    ensure!(
        fits && bits >= 8 && bits.is_power_of_two(),
        "this atomic operation cannot work on {}",
        quote(ty)
    );
    Ok(())
}

pub fn check_alignment(align: u64) -> Checked {
    ensure!(
        align.is_power_of_two() && align <= 1 << 32,
        "an alignment is a power of two up to 2^32, not {align}"
    );
    Ok(())
}

fn is_legal_cast(layout: &DataLayout, op: CastOp, from: &Type, to: &Type) -> bool {
    use Type::{Float, Int, Ptr};
    let same_lanes = from.vector_len() == to.vector_len();
    match (op, from.scalar(), to.scalar()) {
        (CastOp::Bitcast, Ptr(a), Ptr(b)) => a == b && from.lane_count() == to.lane_count(),
        (CastOp::Bitcast, Int(_) | Float(_), Int(_) | Float(_)) => {
            layout.bit_size(from) == layout.bit_size(to)
        }
        _ if !same_lanes => false,
        (CastOp::Trunc, Int(a), Int(b)) => a > b,
        (CastOp::ZExt | CastOp::SExt, Int(a), Int(b)) => a < b,
        (CastOp::FpTrunc, Float(a), Float(b)) => a.width() > b.width(),
        (CastOp::FpExt, Float(a), Float(b)) => a.width() < b.width(),
        (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_))
        | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_))
        | (CastOp::PtrToInt, Ptr(_), Int(_))
        | (CastOp::IntToPtr, Int(_), Ptr(_)) => true,
        (CastOp::PtrToAddr, Ptr(space), Int(width)) => layout.pointer_width(*space) == *width,
        (CastOp::AddrSpaceCast, Ptr(a), Ptr(b)) => a != b,
        _ => false,
    }
}

fn gep_result<V>(
    operands: &impl Operands<V>,
    element: &Type,
    base: &V,
    indices: &[V],
) -> Result<Type, String> {
    let mut result = operands.ty(base).clone();
    ensure!(result.address_space().is_some(), "`getelementptr` takes a pointer, not {}", quote(result));
    ensure!(element.is_sized(), "`getelementptr` takes a type with a size, not {}", quote(element));
    let mut current: Option<&Type> = None;
    for index in indices {
        let ty = operands.ty(index);
        ensure!(ty.int_width().is_some(), "an index is an integer, not {}", quote(ty));
        if let Some(len) = ty.vector_len() {
            ensure!(
                result.vector_len().is_none_or(|lanes| lanes == len),
                "the vector operands differ in length"
            );
            result = ty.with_scalar(result.scalar().clone());
        }
        current = Some(match current {
            None => element,
            Some(Type::Array(sequence) | Type::Vector(sequence)) => &sequence.element,
            Some(record @ Type::Struct(_)) => {
                let field =
                    operands.constant(index).and_then(field_number).and_then(|field| record.member(field));
                field.ok_or_else(|| {
                    format!("an index into {} is an `i32` constant that names a field", quote(record))
                })?
            }
            Some(other) => return Err(format!("there is nothing inside {} to index", quote(other))),
        });
    }
    Ok(result)
}

/// The value of an `i32`, or of every lane of a vector of them.
fn field_number(index: &Constant) -> Option<u64> {
    let first = index.member(0).unwrap_or_else(|| index.clone());
    let is_uniform = (0..index.ty.member_count()).all(|lane| index.member(lane).as_ref() == Some(&first));
    first.as_int().filter(|bits| is_uniform && bits.width() == 32)?.to_u64()
}

fn aggregate_member<'t>(aggregate: &'t Type, path: &[u32]) -> Result<&'t Type, String> {
    let step = |ty: &'t Type, &index: &u32| ty.member(index.into()).filter(|_| ty.is_aggregate());
    let member = path.iter().try_fold(aggregate, step).filter(|_| !path.is_empty());
    member.ok_or_else(|| format!("{} is not an array or struct with such a member", quote(aggregate)))
}

fn legal_flags<V>(op: &Op<V>, ty: &Type) -> Flags {
    use BinaryOp::*;
    match op {
        Op::Binary { op: Add | Sub | Mul | Shl, .. } | Op::Cast { op: CastOp::Trunc, .. } => {
            Flags::NUW | Flags::NSW
        }
        Op::Binary { op: UDiv | SDiv | LShr | AShr, .. } => Flags::EXACT,
        Op::Binary { op: Or, .. } => Flags::DISJOINT,
        Op::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } => Flags::NNEG,
        Op::IntCompare { .. } => Flags::SAMESIGN,
        Op::Gep { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        Op::FloatBinary { .. }
        | Op::FloatNeg { .. }
        | Op::FloatCompare { .. }
        | Op::Cast { op: CastOp::FpTrunc | CastOp::FpExt, .. } => Flags::FAST,
        Op::Select { .. } | Op::Phi { .. } | Op::Call(_) if holds_only_floats(ty) => Flags::FAST,
        _ => Flags::NONE,
    }
}

/// Whether `ty` is a float, or a vector, array or literal struct of one kind of them.
pub(super) fn holds_only_floats(ty: &Type) -> bool {
    match ty {
        Type::Array(array) => !matches!(array.element, Type::Struct(_)) && holds_only_floats(&array.element),
        Type::Struct(record) => record.fields.first().is_some_and(|first| {
            record.name.is_none()
                && first.float_kind().is_some()
                && record.fields.iter().all(|field| field == first)
        }),
        _ => ty.float_kind().is_some(),
    }
}
