//! PTX's instructions on floats, as the PTX ISA manual defines them.

mod arithmetic;
mod compare;
mod convert;
mod microscaling;
#[cfg(test)]
mod tests;

use super::Scalar;
use super::ieee::{Format, Number};
use super::mnemonic::Modifiers;
use super::scalar::{after, binary};

/// How many arguments an instruction takes, and a function of them for each result.
type Decoded = (usize, Vec<Scalar>);

/// A PTX primitive that computes on one thread's registers: one function of all arguments for each result.
pub fn primitive(mnemonic: &str, arguments: usize, results: usize) -> Option<Vec<Scalar>> {
    let (opcode, mut modifiers) = Modifiers::split(mnemonic)?;
    let (arity, functions) = match opcode {
        "cvt" => microscaling::cvt(&mut modifiers).or_else(|| convert::cvt(&mut modifiers)),
        "set" => compare::set(&mut modifiers),
        "setp" => compare::setp(&mut modifiers, results),
        "testp" => compare::testp(&mut modifiers),
        _ => arithmetic::decode(opcode, &mut modifiers),
    }?;
    (modifiers.is_empty() && arity == arguments && functions.len() == results).then_some(functions)
}

/// What `cp.reduce` makes of the old element and the new, and the bytes in one.
pub fn reduction(op: &str, ty: &str) -> Option<(u64, Scalar)> {
    let mnemonic = format!("{op}.{}", if ty == "tf32" { "f32" } else { ty });
    let number = Modifiers::split(&mnemonic)?.1.number()?;
    let less = move |a, b| number.compare(a, b).is_some_and(|it| it.is_lt());
    let function = match (number, op) {
        (Number::Float(_), _) => primitive(&mnemonic, 2, 1)?.pop()?,
        (_, "add") => binary(u64::wrapping_add),
        (_, "min") => binary(move |a, b| if less(a, b) { a } else { b }),
        (_, "max") => binary(move |a, b| if less(a, b) { b } else { a }),
        (_, "and") => binary(|a, b| a & b),
        (_, "or") => binary(|a, b| a | b),
        (_, "xor") => binary(|a, b| a ^ b),
        (_, "inc") => binary(|a, b| if a >= b { 0 } else { a + 1 }),
        (_, "dec") => binary(|a, b| if a == 0 || a > b { b } else { a - 1 }),
        _ => return None,
    };
    Some((u64::from(number.width() / 8), function))
}

/// Applies `.sat` and `.relu` to a result.
fn clamped(mut operation: Scalar, format: Format, modifiers: &mut Modifiers<'_>) -> Scalar {
    if modifiers.flag("sat") {
        let is_zeroed = move |bits| format.is_nan(bits) || format.is_negative(bits);
        operation = after(operation, move |bits| if is_zeroed(bits) { 0 } else { bits.min(format.one()) });
    }
    if modifiers.flag("relu") {
        operation = after(operation, move |bits| if format.is_negative(bits) { 0 } else { bits });
    }
    operation
}
