//! Which float operations a query gives their meaning to. Each costs z3 a circuit, so most have none.

use veriptx_verify::solver::Shape;
use veriptx_verify::term::{FloatFunction, FloatOperation, Name, Terms};

use super::Slice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Floats {
    Uninterpreted,
    /// All comparisons, and this many of the other operations, nearest to the goal first.
    Nearest(usize),
}

pub(super) fn are_in(terms: &Terms, slice: &Slice) -> bool {
    slice.keys().any(|&term| matches!(terms.name(term), Some(Name::Float(_))))
}

fn needs_circuit(function: &FloatFunction) -> bool {
    !matches!(
        function.operation,
        FloatOperation::Compare(_) | FloatOperation::Minimum | FloatOperation::Maximum
    )
}

pub(super) fn has_circuits(terms: &Terms, slice: &Slice) -> bool {
    let mut meant = slice.iter().filter(|(_, shape)| matches!(shape, Shape::Ieee));
    meant
        .any(|(&term, _)| matches!(terms.name(term), Some(Name::Float(function)) if needs_circuit(&function)))
}

pub(super) fn interpreted(terms: &Terms, mut slice: Slice, floats: Floats) -> Slice {
    let Floats::Nearest(mut left) = floats else { return slice };
    for (&term, shape) in slice.iter_mut().filter(|(_, shape)| matches!(shape, Shape::Itself)) {
        let Some(Name::Float(function)) = terms.name(term) else { continue };
        let cost = usize::from(needs_circuit(&function));
        if cost <= left {
            (*shape, left) = (Shape::Ieee, left - cost);
        }
    }
    slice
}
