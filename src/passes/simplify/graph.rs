//! The e-graph: its nodes, and the known bits that each class carries.

use std::sync::LazyLock;

use egg::{DidMerge, Id, Language, Symbol};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{BinaryOp, Bits};

use super::number::{Number, Numbers};
use super::operator::{Operands, Operator};
use crate::analysis::bits::Known;

/// What explanations call the step from a class whose bits are all known to that constant.
static FOLDING: LazyLock<Symbol> = LazyLock::new(|| "constant".into());

pub(super) type Graph = egg::EGraph<Node, Facts>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node {
    pub head: Head,
    pub width: u32,
    pub operands: Operands<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Head {
    Constant(u64),
    /// A value that the graph does not look into, by its index in the region.
    Leaf(usize),
    Apply(Operator),
}

impl Node {
    pub fn constant(number: Number) -> Self {
        Self { head: Head::Constant(number.value as u64), width: number.width, operands: Operands::new() }
    }

    pub fn apply(operator: Operator, width: u32, operands: impl IntoIterator<Item = Id>) -> Self {
        Self { head: Head::Apply(operator), width, operands: operands.into_iter().collect() }
    }

    /// The same node with its operands exchanged, if that means the same.
    fn commuted(&self) -> Option<Self> {
        let Head::Apply(operator) = self.head else { return None };
        operator
            .is_commutative()
            .then(|| Self::apply(operator, self.width, self.operands.iter().rev().copied()))
    }
}

impl Language for Node {
    type Discriminant = Head;

    fn discriminant(&self) -> Head {
        self.head
    }

    fn matches(&self, other: &Self) -> bool {
        (self.head, self.width) == (other.head, other.width)
    }

    fn children(&self) -> &[Id] {
        &self.operands
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.operands
    }
}

#[derive(Default)]
pub(super) struct Facts {
    /// What to say of the next new node, instead of what follows from its operands.
    given: Option<Known>,
    /// Whether two facts about one class disagree. They hold only of values that are not poison, so code that is
    /// always poison can cause it, and the graph then equates what differs.
    pub is_contradictory: bool,
}

impl egg::Analysis<Node> for Facts {
    type Data = Known;

    fn make(graph: &mut Graph, node: &Node, _: Id) -> Known {
        let given = graph.analysis.given.take();
        let operator = match node.head {
            Head::Constant(value) => return Known::constant(Bits::new(node.width, value)),
            Head::Leaf(_) => return given.unwrap_or_else(|| Known::nothing(node.width)),
            Head::Apply(operator) => operator,
        };
        let numbers: Option<Operands<_>> = node.operands.iter().map(|&id| constant_of(graph, id)).collect();
        match numbers {
            Some(numbers) => Known::constant(operator.evaluate(&Numbers, node.width, &numbers).bits()),
            None => given.unwrap_or_else(|| {
                let operands: Operands<_> = node.operands.iter().map(|&id| graph[id].data.clone()).collect();
                operator.lane_op(node.width).known(node.width, &operands)
            }),
        }
    }

    fn merge(&mut self, a: &mut Known, b: Known) -> DidMerge {
        self.is_contradictory |= !(&(&a.zeros & &b.ones) | &(&a.ones & &b.zeros)).is_zero();
        let both = a.both(&b);
        let changed = DidMerge(both != *a, both != b);
        *a = both;
        changed
    }

    fn modify(graph: &mut Graph, id: Id) {
        if let Some(number) = constant_of(graph, id) {
            let constant = graph.add_uncanonical(Node::constant(number));
            if graph.find(constant) != graph.find(id) {
                graph.union_trusted(id, constant, *FOLDING);
            }
        }
    }
}

pub(super) fn new() -> Graph {
    Graph::default().with_explanations_enabled().without_explanation_length_optimization()
}

/// Adds `node`, or finds it with its operands exchanged: there is no rule for that, since it would double the
/// graph. The result names the very term, as explanations need.
pub(super) fn add(graph: &mut Graph, node: Node) -> Id {
    let present = node.commuted().filter(|commuted| graph.lookup(commuted.clone()).is_some());
    graph.add_uncanonical(present.unwrap_or(node))
}

/// The same for a value of the function, whose own analysis also knows ranges, loops and assumptions.
pub(super) fn add_known(graph: &mut Graph, node: Node, known: Option<Known>) -> Id {
    graph.analysis.given = known;
    let id = add(graph, node);
    graph.analysis.given = None;
    id
}

pub(super) fn constant_of(graph: &Graph, id: Id) -> Option<Number> {
    graph[id].data.as_constant().map(Number::of)
}

/// Whether the graph has the truth value `b` as the opposite of `a`.
pub(super) fn is_negation(graph: &Graph, a: Id, b: Id) -> bool {
    let Some(truth) = graph.lookup(Node::constant(Numbers.truth(true))) else { return false };
    let class_of = |operands| graph.lookup(Node::apply(Operator::Binary(BinaryOp::Xor), 1, operands));
    [[a, truth], [truth, a]].into_iter().any(|operands| class_of(operands) == Some(graph.find(b)))
}
