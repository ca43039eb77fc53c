//! PTX's instructions on floats, as the PTX ISA manual defines them.

mod arithmetic;
mod compare;
mod convert;
mod microscaling;
#[cfg(test)]
mod tests;

use super::Scalar;
use super::ieee::Format;
use super::mnemonic::Modifiers;
use super::scalar::after;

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
