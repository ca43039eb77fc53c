//! Finds which rewrites of a batch can be proved together.
//!
//! The whole batch is tried first. A group that fails is split, into the rewrites that the failure points
//! at and the rest, or else into halves. Every candidate is all that was admitted so far plus one group,
//! proved against the same source, so the result is exactly a function that was proved: rewrites that are
//! right alone and wrong together cannot both get in.

use rustc_hash::FxHashSet;
use veriptx_ir::Function;
use veriptx_verify::Failure;

use crate::rewrite::{self, Rewrite};

/// Bounds the work on a batch that is mostly wrong, since each attempt checks the whole function.
const MAX_FAILED_ATTEMPTS: usize = 200;
/// How many of the rewrites that fail are searched for a counterexample.
const MAX_SEARCHES: usize = 8;

pub(super) struct Admitted<P> {
    /// The last candidate that was proved.
    pub result: Option<P>,
    /// For each rewrite, why it was dropped.
    pub failures: Vec<Option<Failure>>,
}

pub(super) fn admit<P>(
    draft: &Function,
    rewrites: &[Rewrite],
    prove: impl Fn(Function) -> Result<P, Failure>,
    refute: impl Fn(&Function, Failure) -> Failure,
) -> Admitted<P> {
    let mut admitted = Admitted { result: None, failures: vec![None; rewrites.len()] };
    let mut included = vec![false; rewrites.len()];
    let mut groups: Vec<Vec<usize>> = vec![(0..rewrites.len()).collect()];
    let (mut failed_attempts, mut searches) = (0, 0);
    while let Some(mut group) = groups.pop().filter(|group| !group.is_empty()) {
        if failed_attempts == MAX_FAILED_ATTEMPTS {
            let failure = Failure::unknown("too many other rewrites of this function failed");
            group.iter().for_each(|&index| admitted.failures[index] = Some(failure.clone()));
            continue;
        }
        group.iter().for_each(|&index| included[index] = true);
        let candidate = || {
            let chosen = rewrites.iter().zip(&included).filter(|(_, included)| **included);
            rewrite::apply(draft, chosen.map(|(rewrite, _)| rewrite))
        };
        let failure = match prove(candidate()) {
            Ok(proved) => {
                admitted.result = Some(proved);
                continue;
            }
            Err(failure) if group.len() == 1 && searches < MAX_SEARCHES => {
                searches += 1;
                refute(&candidate(), failure)
            }
            Err(failure) => failure,
        };
        failed_attempts += 1;
        group.iter().for_each(|&index| included[index] = false);
        if let [only] = group[..] {
            admitted.failures[only] = Some(failure);
            continue;
        }
        let suspects: FxHashSet<_> = failure.suspects.iter().copied().collect();
        let is_suspect = |index: &usize| rewrites[*index].sites().any(|site| suspects.contains(&site));
        let (blamed, rest): (Vec<_>, Vec<_>) = group.iter().copied().partition(is_suspect);
        if failure.is_exact && blamed.len() > 1 {
            blamed.iter().for_each(|&index| admitted.failures[index] = Some(failure.clone()));
            groups.extend(Some(rest).filter(|it| !it.is_empty()));
        } else if blamed.is_empty() || rest.is_empty() {
            let second_half = group.split_off(group.len() / 2);
            groups.extend([second_half, group]);
        } else {
            groups.extend([blamed, rest]);
        }
    }
    admitted
}
