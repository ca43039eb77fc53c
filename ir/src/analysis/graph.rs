//! Graph traversal without recursion, since input decides how deep a graph goes.

use cranelift_entity::{EntityRef, EntitySet};

/// The nodes that `roots` reach, each after those that it leads to (cycles aside).
pub(super) fn postorder<N: EntityRef, I: Iterator<Item = N>>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> I,
) -> Vec<N> {
    let (mut order, mut stack, mut seen) = (Vec::new(), Vec::new(), EntitySet::new());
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
