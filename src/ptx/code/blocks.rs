//! How the blocks stand to each other. Each is named by its position in the output.

use std::ops::Range;

/// How deep a detour may be nested in others.
const MAX_DETOURS: usize = 3;

pub struct Nesting {
    /// The nearest block that dominates it, which comes before it. The entry names itself.
    pub dominator: usize,
    /// The nearest block that every path from it comes to, if that is a later one.
    pub meeting: Option<usize>,
    /// Whether control may get from there to the end of the function without it.
    pub is_optional: bool,
    pub ends_in_switch: bool,
    /// The innermost loop round it.
    pub cycle: Option<Range<usize>>,
}

pub(super) struct Blocks {
    pub nestings: Vec<Nesting>,
    /// For each block, its own number in a walk of the dominator tree, and those of the blocks below it.
    subtrees: Vec<Range<usize>>,
}

impl Blocks {
    pub fn new(nestings: Vec<Nesting>) -> Self {
        let mut sizes = vec![1; nestings.len()];
        (1..nestings.len()).rev().for_each(|block| sizes[nestings[block].dominator] += sizes[block]);
        let (mut subtrees, mut next) = (Vec::new(), vec![0; nestings.len()]);
        for (block, nesting) in nestings.iter().enumerate() {
            let start = next[nesting.dominator];
            next[nesting.dominator] += sizes[block];
            next[block] = start + 1;
            subtrees.push(start..start + sizes[block]);
        }
        Self { nestings, subtrees }
    }

    pub fn len(&self) -> usize {
        self.nestings.len()
    }

    pub fn dominates(&self, above: usize, below: usize) -> bool {
        self.subtrees[above].contains(&self.subtrees[below].start)
    }

    /// Whether control may pass `one` on its way to `other`, as it may a short detour before it.
    pub fn leads_to(&self, one: usize, other: usize) -> bool {
        let meetings = std::iter::successors(Some(one), |&block| self.nestings[block].meeting);
        meetings.take(MAX_DETOURS + 1).any(|block| self.dominates(block, other))
    }

    pub fn common_dominator(&self, one: usize, other: usize) -> usize {
        let mut block = one.min(other);
        while !self.dominates(block, one.max(other)) {
            block = self.nestings[block].dominator;
        }
        block
    }
}
