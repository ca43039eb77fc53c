//! Inputs for the search for a counterexample, from the model of a query that failed. Nothing here bears on
//! soundness.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign};

use super::floats;
use super::prover::Slice;
use crate::Solver;
use crate::model::{Format, Name};
use crate::refute::Suggestion;
use crate::solver::{Answer, Query, Shape};
use crate::term::{Term, Terms};

/// How many parameters are made small one by one, when they cannot all be.
const MAX_SHRUNK: usize = 8;
/// The sizes to try, in significant bits.
const SIZES: [u32; 4] = [3, 7, 12, 20];

/// Values of the parameters in `slice` with which `formula` can hold, as small as a few queries can make them.
pub(super) fn suggest(terms: &Terms, solver: &Solver, formula: Term, slice: &Slice) -> Option<Suggestion> {
    let lane_of = |term| match terms.name(term)? {
        Name::Numbered("parameter", lane) => Some((lane, term)),
        _ => None,
    };
    let mut parameters: Vec<(u32, Term)> = slice.keys().copied().filter_map(lane_of).collect();
    parameters.sort();
    if parameters.is_empty() {
        return None;
    }
    // A term that the slice was cut off at stays a variable. What is added here is shown whole.
    let mut shapes = slice.clone();
    for (&term, shape) in slice {
        let node = terms.node(term);
        let below = match shape {
            Shape::Variable => &[],
            Shape::Defined(definition) => std::slice::from_ref(definition),
            _ => node.operands(),
        };
        below.iter().for_each(|&operand| _ = shapes.entry(operand).or_insert(Shape::Variable));
    }
    let shape = |term| shapes.get(&term).copied().unwrap_or(Shape::Itself);
    // Each query would build the circuits of the float operations again.
    let mut is_costly = floats::has_circuits(terms, slice);
    let mut narrowed = |formula, condition| {
        let formula = terms.and(formula, condition);
        let answer = (!is_costly).then(|| solver.solve(Query::new(terms, formula, shape)))?;
        is_costly = matches!(answer, Answer::Undecided(_));
        matches!(answer, Answer::Satisfiable(_)).then_some(formula)
    };
    let formats = float_operands(terms, slice);
    let is_small = |term, size| match formats.get(&term) {
        Some(&format) => terms.is_short_float(format, term, size - SIZES[0]),
        None => is_small(terms, term, size),
    };
    let all_small = terms.all(parameters.iter().map(|&(_, term)| is_small(term, SIZES[0])));
    let formula = narrowed(formula, all_small).unwrap_or_else(|| {
        parameters.iter().take(MAX_SHRUNK).fold(formula, |formula, &(_, term)| {
            SIZES.iter().find_map(|&size| narrowed(formula, is_small(term, size))).unwrap_or(formula)
        })
    });
    let wanted: Vec<Term> = parameters.iter().map(|&(_, term)| term).collect();
    match solver.solve(Query::for_values(terms, formula, shape, &wanted)) {
        Answer::Satisfiable(values) => Some(parameters.iter().map(|&(lane, _)| lane).zip(values).collect()),
        _ => None,
    }
}

/// The terms that are used as floats.
fn float_operands(terms: &Terms, slice: &Slice) -> FxHashMap<Term, Format> {
    let mut formats = FxHashMap::default();
    for &term in slice.keys() {
        if let Some(Name::Float(function)) = terms.name(term)
            && let Some(format) = Format::of(&function.from)
        {
            formats.extend(terms.node(term).operands().iter().map(|&operand| (operand, format)));
        }
    }
    formats
}

/// Whether `value` is near zero, on either side.
fn is_small(terms: &Terms, value: Term, size: u32) -> Term {
    let width = terms.width(value);
    if width <= size + 1 {
        return Term::TRUE;
    }
    let below = if size == SIZES[0] { 0 } else { 1 << (size - 1) };
    terms.less(Sign::Unsigned, terms.add(value, terms.int(width, below)), terms.int(width, 1 << size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parameter_is_as_small_as_it_can_be() {
        let t = Terms::new(true);
        let [x, y] = [3, 5].map(|lane| t.apply(Name::Numbered("parameter", lane), 32, &[]));
        let bound = t.int(32, 1000);
        let (is_large, differ) = (t.less(Sign::Signed, bound, y), t.less(Sign::Signed, x, y));
        let formula = t.and(is_large, differ);
        let slice = [formula, is_large, differ, x, y].into_iter().map(|term| (term, Shape::Itself)).collect();
        let suggestion = suggest(&t, &Solver::default(), formula, &slice).unwrap();
        let values: Vec<_> =
            suggestion.iter().map(|(lane, value)| (*lane, value.to_u64().unwrap())).collect();
        assert!(matches!(values[..], [(3, 0..8), (5, 1001..2048)]), "{values:?}");
    }
}
