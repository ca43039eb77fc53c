//! Applies rules to a graph until nothing is new, or a budget is spent.
//!
//! egg's own patterns cannot leave a width open or compute a constant, and its runner keeps a clock. So the
//! matching and the loop are here, and egg keeps the classes, the congruence, the analysis and the explanations.

use egg::Id;

use super::graph::{self, Graph, Head, Node};
use super::number::{Number, Numbers};
use super::operator::Operands;
use super::rules::{Expr, Form, Input, Rule, Rules, SLOTS, Widths};

/// Matches that one iteration may find, for each node of the budget.
const MATCHES_PER_NODE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub nodes: usize,
    pub iterations: usize,
}

/// Whether the graph was saturated within the budget.
pub(super) fn saturate(
    graph: &mut Graph,
    rules: &Rules,
    budget: Budget,
    mut note_union: impl FnMut(&'static str),
) -> bool {
    graph.rebuild();
    for _ in 0..budget.iterations {
        let mut has_grown = false;
        for (rule, found) in search(graph, rules, MATCHES_PER_NODE * budget.nodes) {
            if graph.total_size() >= budget.nodes {
                graph.rebuild();
                return false;
            }
            if found.apply(graph, rule) == Some(true) {
                note_union(rule.name.as_str());
                has_grown = true;
            }
        }
        graph.rebuild();
        if !has_grown {
            return true;
        }
    }
    false
}

fn search<'r>(graph: &Graph, rules: &'r Rules, limit: usize) -> Vec<(&'r Rule, Match)> {
    let mut matches = Vec::new();
    for class in graph.classes().filter(|class| class.data.as_constant().is_none()) {
        for node in &class.nodes {
            let Head::Apply(operator) = node.head else { continue };
            for rule in rules.for_operator(operator) {
                if matches.len() >= limit {
                    return matches;
                }
                let mut start = Match::new(class.id, rule);
                if start.bind_width(&rule.pattern, node.width).is_some() {
                    start.match_node(graph, &rule.pattern, node, None, &mut |found| {
                        matches.extend(found.satisfies(graph, rule).then_some((rule, found)));
                    });
                }
            }
        }
    }
    matches
}

/// The parts of a pattern that are still to match, each with its class.
struct Pending<'p> {
    pattern: &'p Expr,
    class: Id,
    rest: Option<&'p Pending<'p>>,
}

#[derive(Clone, Copy)]
struct Match {
    class: Id,
    values: [Option<Id>; SLOTS],
    /// Their widths are the rule's to say.
    constants: [Option<u64>; SLOTS],
    widths: Widths,
}

impl Match {
    fn new(class: Id, rule: &Rule) -> Self {
        Self { class, values: [None; SLOTS], constants: [None; SLOTS], widths: rule.fixed }
    }

    fn match_node(
        self,
        graph: &Graph,
        pattern: &Expr,
        node: &Node,
        rest: Option<&Pending<'_>>,
        found: &mut dyn FnMut(Self),
    ) {
        let Form::Apply(operator, patterns) = &pattern.form else { return };
        if node.head != Head::Apply(*operator) {
            return;
        }
        self.match_operands(graph, patterns, &node.operands, rest, found);
        if let (true, &[a, b]) = (operator.is_commutative(), &node.operands[..])
            && a != b
        {
            self.match_operands(graph, patterns, &[b, a], rest, found);
        }
    }

    fn match_operands(
        self,
        graph: &Graph,
        patterns: &[Expr],
        classes: &[Id],
        rest: Option<&Pending<'_>>,
        found: &mut dyn FnMut(Self),
    ) {
        match (patterns, classes) {
            ([patterns @ .., pattern], &[ref classes @ .., class]) => {
                self.match_operands(graph, patterns, classes, Some(&Pending { pattern, class, rest }), found);
            }
            _ => self.match_pending(graph, rest, found),
        }
    }

    fn match_pending(mut self, graph: &Graph, pending: Option<&Pending<'_>>, found: &mut dyn FnMut(Self)) {
        let Some(&Pending { pattern, class, rest }) = pending else { return found(self) };
        let class = &graph[class];
        if self.bind_width(pattern, class.data.width()).is_none() {
            return;
        }
        let number = class.data.as_constant().map(Number::of);
        let has_matched = match pattern.form {
            Form::Input(Input::Value(slot)) => *self.values[slot].get_or_insert(class.id) == class.id,
            _ if pattern.is_constant => {
                number.is_some_and(|number| self.bind_constant(graph, pattern, number))
            }
            _ => {
                // How a constant came about is of no use.
                for node in class.nodes.iter().filter(|_| number.is_none()) {
                    self.match_node(graph, pattern, node, rest, found);
                }
                false
            }
        };
        if has_matched {
            self.match_pending(graph, rest, found);
        }
    }

    fn bind_width(&mut self, pattern: &Expr, width: u32) -> Option<()> {
        let bound = std::mem::replace(&mut self.widths[pattern.width], width);
        (bound == 0 || bound == width).then_some(())
    }

    fn bind_constant(&mut self, graph: &Graph, pattern: &Expr, number: Number) -> bool {
        let mut bind = |slot: usize, Number { value, .. }| {
            *self.constants[slot].get_or_insert(value as u64) == value as u64
        };
        match pattern.form {
            Form::Input(Input::Constant(slot)) => bind(slot, number),
            Form::PowerOfTwo(slot) => number.exponent().is_some_and(|exponent| bind(slot, exponent)),
            _ => self.evaluate(graph, pattern) == Some(number),
        }
    }

    fn evaluate(&self, graph: &Graph, expr: &Expr) -> Option<Number> {
        expr.evaluate(&Numbers, &self.widths, &|input, width| match input {
            Input::Value(_) => None,
            Input::Constant(slot) => Some(Number { width, value: self.constants[slot]?.into() }),
            Input::Zeros(slot) => Some(Number::of(&graph[self.values[slot]?].data.zeros)),
            Input::Ones(slot) => Some(Number::of(&graph[self.values[slot]?].data.ones)),
        })
    }

    fn satisfies(&self, graph: &Graph, rule: &Rule) -> bool {
        let holds = |condition| self.evaluate(graph, condition).is_some_and(|truth| truth.value == 1);
        rule.instances.contains(&self.widths) && rule.conditions.iter().all(holds)
    }

    /// Whether two classes became one.
    fn apply(&self, graph: &mut Graph, rule: &Rule) -> Option<bool> {
        let result = self.instantiate(graph, &rule.result)?;
        if graph.find(result) == graph.find(self.class) {
            return Some(false);
        }
        // Naming the term that matched makes an explanation tell how its parts came to be in their classes.
        let pattern = self.instantiate(graph, &rule.pattern)?;
        let pattern = if graph.find(pattern) == graph.find(self.class) { pattern } else { self.class };
        Some(graph.union_trusted(pattern, result, rule.name))
    }

    fn instantiate(&self, graph: &mut Graph, expr: &Expr) -> Option<Id> {
        let node = match &expr.form {
            Form::Input(Input::Value(slot)) => return self.values[*slot],
            Form::Apply(operator, operands) if !expr.is_constant => {
                let operands: Option<Operands<_>> =
                    operands.iter().map(|it| self.instantiate(graph, it)).collect();
                Node::apply(*operator, self.widths[expr.width], operands?)
            }
            _ => Node::constant(self.evaluate(graph, expr)?),
        };
        Some(graph::add(graph, node))
    }
}
