//! The rules behind a rewrite, from egg's explanation of why the old term equals the new one.

use std::rc::Rc;

use egg::{Id, TreeTerm};
use rustc_hash::FxHashSet;
use veriptx_ir::OrderedSet;

use super::graph::{Graph, Node};

/// What is credited where no rule is: the value was computed before.
const SAME_VALUE: &str = "same-value";

#[derive(Default)]
pub(super) struct Explanation {
    /// In the order of their first use.
    rules: OrderedSet<&'static str>,
    /// The last rule that was applied nearest to the root, and how far below the root that was.
    decisive: Option<(usize, &'static str)>,
}

impl Explanation {
    /// Adds the steps from one term to an equal one.
    pub fn extend(&mut self, graph: &mut Graph, from: Id, to: Id) {
        // egg panics on terms that differ.
        if graph.find(from) == graph.find(to) {
            self.read(
                &graph.explain_id_equivalence(from, to).explanation_trees,
                0,
                &mut FxHashSet::default(),
            );
        }
    }

    /// Steps are shared, and written out they can be exponentially many.
    fn read(
        &mut self,
        steps: &[Rc<TreeTerm<Node>>],
        depth: usize,
        seen: &mut FxHashSet<*const TreeTerm<Node>>,
    ) {
        for step in steps {
            if !seen.insert(Rc::as_ptr(step)) {
                continue;
            }
            if let Some(rule) = step.forward_rule.or(step.backward_rule) {
                self.rules.insert(rule.as_str());
                if self.decisive.is_none_or(|(nearest, _)| depth <= nearest) {
                    self.decisive = Some((depth, rule.as_str()));
                }
            }
            step.child_proofs.iter().for_each(|steps| self.read(steps, depth + 1, seen));
        }
    }

    pub fn credited(&self) -> &'static str {
        self.decisive.map_or(SAME_VALUE, |(_, rule)| rule)
    }

    pub fn chain(&self) -> String {
        if self.rules.is_empty() {
            SAME_VALUE.into()
        } else {
            Vec::from_iter(self.rules.iter().copied()).join(", ")
        }
    }
}
