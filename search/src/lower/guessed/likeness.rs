//! How alike two terms are built, which tells apart those that the samples do not.

use std::collections::BTreeMap;

use veriptx_verify::term::{Term, Terms};

const MAX_DIFFERENCES: usize = 40;

/// How many terms are below only one of `sides`, as far as they are counted.
pub(super) fn differences(t: &Terms, sides: [Term; 2]) -> usize {
    const BOTH: u8 = 3;
    let (mut pending, mut count) = (BTreeMap::<Term, u8>::new(), 0);
    sides.into_iter().zip([1, 2]).for_each(|(side, mark)| *pending.entry(side).or_default() |= mark);
    // The newest is below no other, so its marks are final.
    while let Some((term, marks)) = pending.pop_last().filter(|_| count < MAX_DIFFERENCES) {
        if marks != BOTH {
            count += 1;
            t.node(term).operands().iter().for_each(|&it| *pending.entry(it).or_default() |= marks);
        }
    }
    count
}
