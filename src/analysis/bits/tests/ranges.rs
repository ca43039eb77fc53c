//! Ranges against plain arithmetic, on every range of small operands.

use veriptx_ir::semantics::Sign;
use veriptx_ir::{Bits, IntPredicate};

use super::{Table, compare, known_in};
use crate::analysis::bits::Range;

fn all_ranges(width: u32) -> Vec<Range> {
    let Range { least, greatest, .. } = Range::full(width).unwrap();
    (least..=greatest)
        .flat_map(|from| (from..=greatest).filter_map(move |to| Range::new(width, from, to)))
        .collect()
}

fn members(range: Range) -> impl Iterator<Item = Bits> + Clone {
    (range.least..=range.greatest).map(move |value| Bits::from_i64(range.width, value as i64))
}

fn holds(range: Range, value: &Bits) -> bool {
    (range.least..=range.greatest).contains(&value.to_i64().unwrap().into())
}

/// Each way to pick one of each.
fn product<T: Clone>(choices: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    choices.fold(vec![Vec::new()], |picks, choice| {
        picks
            .iter()
            .flat_map(|pick| choice.iter().map(|one| [&pick[..], std::slice::from_ref(one)].concat()))
            .collect()
    })
}

#[test]
fn ranges_hold_for_all_small_inputs() {
    let mut claims = 0;
    for table in Table::all() {
        for ranges in product(table.case.operands.iter().map(|&width| all_ranges(width))) {
            let Some(claim) = table.case.op.range(table.case.result, &ranges) else { continue };
            claims += 1;
            for inputs in product(ranges.iter().map(|&range| members(range).collect())) {
                let result =
                    table.results[Table::pack(&inputs)].map(|it| Bits::new(table.case.result, it as u64));
                assert!(
                    result.is_none_or(|it| holds(claim, &it)),
                    "{:?} on {inputs:?} of {ranges:?}",
                    table.case
                );
            }
        }
    }
    assert!(claims > 10_000, "only {claims} ranges were claimed");
}

#[test]
fn a_range_agrees_with_its_members_on_bits_and_on_fitting() {
    for range in all_ranges(5) {
        let known = range.known();
        assert!(members(range).all(|value| known_in(&value, &known.mask()) == known), "{range:?}");
        assert!(members(range).all(|value| holds(Range::of_known(&known).unwrap(), &value)), "{range:?}");
        assert_eq!(range.fits(Sign::Signed, 3), members(range).all(|it| it.resize(3).sresize(5) == it));
        assert_eq!(range.fits(Sign::Unsigned, 3), members(range).all(|it| it.resize(3).resize(5) == it));
    }
}

#[test]
fn a_comparison_that_holds_bounds_its_subject() {
    for (&predicate, bound) in
        IntPredicate::ALL.iter().flat_map(|it| all_ranges(4).into_iter().map(move |bound| (it, bound)))
    {
        for (x, y) in
            members(Range::full(4).unwrap()).flat_map(|x| members(bound).map(move |y| (x.clone(), y)))
        {
            let truth = compare(predicate, &x, &y);
            assert!(!truth || Range::satisfying(predicate, bound).is_none_or(|range| holds(range, &x)));
            assert_eq!(
                (compare(predicate.swapped(), &y, &x), compare(predicate.negated(), &x, &y)),
                (truth, !truth)
            );
        }
    }
}
