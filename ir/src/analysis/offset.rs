//! Pointers that are plainly some bytes away from another.

use crate::{CastOp, Constant, ConstantKind, DataLayout, Function, GepStep, Op, Symbol, Type, Value};

/// Unreachable code may define a pointer by itself, and long chains would make callers quadratic.
const MAX_STEPS: usize = 64;

/// `pointer` as another of its type, plus the bytes that `getelementptr`s with constant indices add.
pub fn constant_offset(layout: &DataLayout, function: &Function, pointer: Value) -> (Value, i64) {
    let step = |&(pointer, offset): &(Value, i64)| match function.definition(pointer)? {
        _ if !matches!(function.type_of(pointer), Type::Ptr(_)) => None,
        &Op::Cast { op: CastOp::Bitcast, value } if function.type_of(value) == function.type_of(pointer) => {
            Some((value, offset))
        }
        Op::Gep { element, base, indices } => {
            let counts: Vec<i64> =
                indices.iter().map(|&it| function.as_int(it)?.to_i64()).collect::<Option<_>>()?;
            let steps = layout.gep_steps(element, counts.iter().map(|&count| Some(count as u64)))?;
            let sum = steps.into_iter().zip(counts).try_fold(offset, |sum, (step, count)| match step {
                GepStep::Field(bytes) => sum.checked_add_unsigned(bytes),
                GepStep::Scaled(size) => sum.checked_add(count.checked_mul(size.try_into().ok()?)?),
            });
            // No pointer is so narrow that this could wrap.
            Some((*base, sum.filter(|sum| sum.unsigned_abs() < 1 << 30)?))
        }
        _ => None,
    };
    std::iter::successors(Some((pointer, 0)), step).take(MAX_STEPS).last().unwrap_or((pointer, 0))
}

/// The variable that a constant pointer is into, and the offset.
pub fn global_offset<'c>(layout: &DataLayout, pointer: &'c Constant) -> Option<(&'c Symbol, i64)> {
    match &pointer.kind {
        ConstantKind::Address(name) => Some((name, 0)),
        ConstantKind::Expr(expr) => match &expr.op {
            Op::Cast { op: CastOp::AddrSpaceCast, value } if matches!(value.ty, Type::Ptr(_)) => {
                global_offset(layout, value)
            }
            Op::Gep { element, base, indices } if matches!(pointer.ty, Type::Ptr(_)) => {
                let steps = layout.gep_steps(element, indices.iter().map(|it| it.as_int()?.to_u64()))?;
                steps.into_iter().zip(indices).try_fold(
                    global_offset(layout, base)?,
                    |(name, sum), (step, index)| {
                        let bytes = match step {
                            GepStep::Field(bytes) => bytes.try_into().ok()?,
                            GepStep::Scaled(size) => {
                                index.as_int()?.to_i64()?.checked_mul(size.try_into().ok()?)?
                            }
                        };
                        Some((name, sum.checked_add(bytes)?))
                    },
                )
            }
            _ => None,
        },
        _ => None,
    }
}
