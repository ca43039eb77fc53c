//! Which values may stand in a root's replacement without making it poison more often.
//!
//! A class holds values with equal bits, but `add nsw` is poison where `add` is not, and `select c, x, 0` hides
//! poison that `and c, x` lets through. A value is safe if, whenever it is poison, the old root is poison too.

use egg::Id;

use super::graph::{self, Graph};
use super::operator::Operator;
use super::region::Region;
use super::set::Set;
use super::survey::Survey;

/// The class of a select's condition, and the value that it is taken to have.
pub(super) type Assumption = (Id, bool);

/// Whether a shift by this class never makes poison.
pub(super) fn is_in_range(graph: &Graph, amount: Id) -> bool {
    let known = &graph[amount].data;
    (!&known.zeros).to_count() < known.width()
}

impl Region {
    /// The members that are not poison unless their operands are.
    pub fn harmless(&self, survey: &Survey<'_>) -> Set {
        let is_harmless = |&index: &usize| {
            let member = &self.members[index];
            let Some(operator) = member.operator else { return survey.is_never_poison(member.value) };
            !survey.makes_promises(member.value)
                && (!operator.is_shift() || is_in_range(&self.graph, self.class(member.operands[1])))
        };
        (0..self.members.len()).filter(is_harmless).collect()
    }

    /// The members whose poison is certain to reach `root`, where the assumptions hold.
    pub fn reaching(&self, root: usize, assumptions: &[Assumption]) -> Set {
        let mut reaching = vec![Set::default(); root + 1];
        for index in self.members[root].cone.iter() {
            let member = &self.members[index];
            let from_operands = match (member.operator, &member.operands[..]) {
                (Some(Operator::Select), &[condition, then, otherwise]) => {
                    reaching[condition]
                        | match self.truth(self.class(condition), assumptions) {
                            Some(true) => reaching[then],
                            Some(false) => reaching[otherwise],
                            None => reaching[then] & reaching[otherwise],
                        }
                }
                (_, operands) => {
                    operands.iter().fold(Set::default(), |all, &operand| all | reaching[operand])
                }
            };
            reaching[index] = Set::of(index) | from_operands;
        }
        reaching[root]
    }

    fn truth(&self, condition: Id, assumptions: &[Assumption]) -> Option<bool> {
        let graph = &self.graph;
        let decides = |&(assumed, truth): &Assumption| {
            let is_opposite = || {
                graph::is_negation(graph, assumed, condition) || graph::is_negation(graph, condition, assumed)
            };
            if assumed == condition { Some(truth) } else { is_opposite().then_some(!truth) }
        };
        let constant = graph::constant_of(graph, condition).map(|number| number.value == 1);
        constant.or_else(|| assumptions.iter().find_map(decides))
    }

    /// The members that are poison only if one of `reaching` is.
    pub fn safe(&self, reaching: Set, harmless: Set) -> Set {
        harmless.iter().fold(reaching, |safe, index| {
            let follows = self.members[index].operands.iter().all(|&operand| safe.contains(operand));
            if follows { safe | Set::of(index) } else { safe }
        })
    }

    /// Whether a shift by `amount` is poison only if one of `reaching` is.
    pub fn is_safe_shift(&self, amount: Id, reaching: Set) -> bool {
        let shifts_by_it = |index: usize| {
            let member = &self.members[index];
            member.operator.is_some_and(Operator::is_shift) && self.class(member.operands[1]) == amount
        };
        is_in_range(&self.graph, amount) || reaching.iter().any(shifts_by_it)
    }
}
