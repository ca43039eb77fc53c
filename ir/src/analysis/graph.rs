//! Graph traversal without recursion, since input decides how deep a graph goes.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// The nodes that `roots` reach, each after those that it leads to (cycles aside).
pub(super) fn postorder<N: Copy + Eq + Hash, I: Iterator<Item = N>>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> I,
) -> Vec<N> {
    let (mut order, mut stack, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for root in roots {
        if seen.insert(root) {
            stack.push((root, successors(root)));
        }
        while let Some((node, pending)) = stack.last_mut() {
            match pending.find(|&next| seen.insert(next)) {
                Some(next) => stack.push((next, successors(next))),
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
    }
    order
}
