//! Inputs for the search for a counterexample, from the model of a query that failed.

use rustc_hash::FxHashMap;
use veriptx_ir::Bits;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_verify::solver::{Answer, Query, Shape};
use veriptx_verify::term::{Format, Name, Term, Terms};

use super::{Slice, floats};
use crate::Solver;
use crate::refute::Suggestion;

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
        shape.below(terms, term).into_iter().for_each(|it| _ = shapes.entry(it).or_insert(Shape::Variable));
    }
    let shape = |term| shapes.get(&term).copied().unwrap_or(Shape::Itself);
    // Each query would build the circuits of the float operations again.
    let mut is_costly = floats::has_circuits(terms, slice);
    let mut narrowed = |formula, condition| {
        let formula = terms.and(formula, condition);
        let answer = (!is_costly).then(|| solver.answer(Query::new(terms, formula, shape)))?;
        is_costly = matches!(answer, Answer::Undecided(_));
        matches!(answer, Answer::Satisfiable(_)).then_some(formula)
    };
    let formats = float_operands(terms, slice);
    let is_small = |term, size| match formats.get(&term) {
        Some(&format) => is_short_float(terms, format, term, size - SIZES[0]),
        None => is_small(terms, term, size),
    };
    let all_small = terms.all(parameters.iter().map(|&(_, term)| is_small(term, SIZES[0])));
    let formula = narrowed(formula, all_small).unwrap_or_else(|| {
        parameters.iter().take(MAX_SHRUNK).fold(formula, |formula, &(_, term)| {
            SIZES.iter().find_map(|&size| narrowed(formula, is_small(term, size))).unwrap_or(formula)
        })
    });
    let wanted: Vec<Term> = parameters.iter().map(|&(_, term)| term).collect();
    match solver.answer(Query::for_values(terms, formula, shape, &wanted)) {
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

/// Whether `float` is easy to read: zero or from 1/2 to 16, with at most `digits` binary digits after the first.
fn is_short_float(t: &Terms, format: Format, float: Term, digits: u32) -> Term {
    let magnitude = t.magnitude(float);
    let half = t.like(magnitude, format.power_of_two(0) - (1 << format.fraction));
    let is_near_one = t.less(Sign::Unsigned, t.sub(magnitude, half), t.like(magnitude, 5 << format.fraction));
    let rest = t.constant(Bits::low_mask(t.width(float), format.fraction.saturating_sub(digits)));
    t.and(t.or(t.is_zero(magnitude), is_near_one), t.is_zero(t.and(float, rest)))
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
