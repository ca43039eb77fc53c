//! Pointers that are plainly some bytes away from another.

use crate::{CastOp, DataLayout, Function, GepStep, Op, Type, Value};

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
