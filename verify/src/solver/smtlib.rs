//! Terms as SMT-LIB. A term of one bit is a `Bool` there, and any other a `BitVec`.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, OrderedMap};

use super::{SolverOptions, floats};
use crate::term::{Literal, Name, Node, Operator, Term, Terms};

/// How a query shows a term.
#[derive(Clone, Copy)]
pub enum Shape {
    /// As a variable. The query is then about more cases than there are, so "unsatisfiable" still holds.
    Variable,
    /// As its operator on its operands.
    Itself,
    /// As itself, a float operation, together with what IEEE 754 says of its result.
    Ieee,
    /// As its [definition](Terms::definition), or as a variable if it has none.
    Defined,
}

impl Shape {
    /// The one that hides nothing of a term about bit-vectors.
    pub fn exact(terms: &Terms, term: Term) -> Self {
        if matches!(terms.node(term).operator, Operator::Overflows(..)) {
            Self::Defined
        } else {
            Self::Itself
        }
    }

    /// The terms that a query needs in order to show `term` so.
    pub fn below(self, terms: &Terms, term: Term) -> SmallVec<[Term; 3]> {
        match self {
            Self::Variable => SmallVec::new(),
            Self::Itself | Self::Ieee => terms.node(term).operands().into(),
            Self::Defined => terms.definition(term).into_iter().collect(),
        }
    }
}

/// Asks whether a term can be true. Names count up in the order of a walk, whatever the terms' ids.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    text: String,
    /// The variables whose values are asked for, and their widths.
    wanted: Vec<(String, u32)>,
    /// It gets this fraction of the budget.
    share: u32,
}

struct Writer<'t> {
    terms: &'t Terms,
    declarations: String,
    bindings: String,
    bound: usize,
    /// What is known of the float operations.
    meanings: String,
    names: FxHashMap<Term, String>,
    functions: FxHashMap<(Operator, Vec<u32>), usize>,
}

impl Query {
    pub fn new(terms: &Terms, formula: Term, shape: impl Fn(Term) -> Shape) -> Self {
        Self::for_values(terms, formula, shape, &[])
    }

    /// Also asks for the values of some variables.
    pub fn for_values(terms: &Terms, formula: Term, shape: impl Fn(Term) -> Shape, wanted: &[Term]) -> Self {
        Self::of_literals(terms, &[(formula, true)], shape, wanted)
    }

    /// Whether all of `literals` can hold together. There is at least one.
    pub(super) fn of_literals(
        terms: &Terms,
        literals: &[Literal],
        shape: impl Fn(Term) -> Shape,
        wanted: &[Term],
    ) -> Self {
        let (declarations, bindings, bound, meanings, names, functions) = Default::default();
        let mut writer = Writer { terms, declarations, bindings, bound, meanings, names, functions };
        let roots: Vec<Term> = wanted.iter().copied().chain(literals.iter().map(|it| it.0)).collect();
        for (term, shape) in walk(terms, &roots, shape) {
            let name = writer.write(term, terms.node(term), shape);
            writer.names.insert(term, name);
        }
        let Writer { declarations, bindings, bound, meanings, names, .. } = writer;
        let show = |(term, truth): &Literal| {
            if *truth { names[term].clone() } else { format!("(not {})", names[term]) }
        };
        let all = Vec::from_iter(literals.iter().map(show)).join(" ");
        let body =
            if literals.len() == 1 && meanings.is_empty() { all } else { format!("(and {all}{meanings})") };
        Self {
            text: format!("{declarations}(assert\n{bindings}{body}{})\n", ")".repeat(bound)),
            wanted: wanted.iter().map(|&term| (names[&term].clone(), terms.width(term))).collect(),
            share: 1,
        }
    }

    pub(super) fn from_parts(text: String, wanted: Vec<(String, u32)>) -> Self {
        Self { text, wanted, share: 1 }
    }

    /// The same question, with the budget divided by `share`.
    pub fn with_share(self, share: u32) -> Self {
        Self { share, ..self }
    }

    pub fn budget(&self, options: &SolverOptions) -> u32 {
        options.resource_limit / self.share.max(1)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn wanted(&self) -> &[(String, u32)] {
        &self.wanted
    }

    pub fn has_floats(&self) -> bool {
        self.text.contains("to_fp")
    }

    /// The query as a file for any solver, with the answer that is expected.
    pub(super) fn script(&self, status: &str) -> String {
        let logic = if self.text.contains(" Int)") {
            "QF_UFNIA"
        } else if self.has_floats() {
            "QF_UFBVFP"
        } else {
            "QF_UFBV"
        };
        let head =
            format!("(set-info :smt-lib-version 2.6)\n(set-logic {logic})\n(set-info :status {status})");
        format!("{head}\n{}(check-sat)\n(exit)\n", self.text)
    }
}

/// The terms that a query shows, each after those that it needs.
pub fn walk(terms: &Terms, roots: &[Term], shape: impl Fn(Term) -> Shape) -> OrderedMap<Term, Shape> {
    let (mut order, mut pending) = (OrderedMap::default(), roots.to_vec());
    while let Some(&term) = pending.last() {
        let (shape, before) =
            (if terms.is_constant(term) { Shape::Itself } else { shape(term) }, pending.len());
        pending.extend(shape.below(terms, term).into_iter().rev().filter(|it| !order.contains_key(it)));
        if pending.len() == before {
            pending.pop();
            order.insert(term, shape);
        }
    }
    order
}

fn sort(width: u32) -> String {
    if width == 1 { "Bool".into() } else { format!("(_ BitVec {width})") }
}

fn word(name: &str, width: u32) -> String {
    if width == 1 { format!("(ite {name} #b1 #b0)") } else { name.into() }
}

impl Writer<'_> {
    /// Writes what `term` needs, once its operands are written, and gives its name.
    fn write(&mut self, term: Term, node: Node, shape: Shape) -> String {
        let expression = match (shape, self.terms.value(term)) {
            (_, Some(value)) if node.width == 1 => return value.is_one().to_string(),
            (_, Some(value)) => return format!("(_ bv{value} {})", node.width),
            (Shape::Defined, _) => match self.terms.definition(term) {
                Some(definition) => return self.names[&definition].clone(),
                None => None,
            },
            (Shape::Itself | Shape::Ieee, _) => self.expression(term, node),
            (Shape::Variable, _) => None,
        };
        let name = format!("t{}", self.names.len());
        // Writing to a string cannot fail.
        let _ = match expression {
            Some(expression) => {
                self.bound += 1;
                writeln!(self.bindings, "(let (({name} {expression}))")
            }
            None => writeln!(self.declarations, "(declare-const {name} {})", sort(node.width)),
        };
        if let (Shape::Ieee, Some(Name::Float(function))) = (shape, self.terms.name(term)) {
            let operands: Vec<String> = node.operands().iter().map(|&operand| self.word(operand)).collect();
            let meaning = floats::meaning(&function, &operands, &word(&name, node.width));
            self.meanings.extend(meaning.map(|meaning| format!("\n{meaning}")));
        }
        name
    }

    /// `term` where a `BitVec` is needed.
    fn word(&self, term: Term) -> String {
        word(&self.names[&term], self.terms.width(term))
    }

    /// The arguments of an uninterpreted function. Those that commute are sorted, so that their order is lost.
    fn arguments(&self, term: Term, node: Node) -> String {
        let mut names: Vec<String> =
            node.operands().iter().map(|operand| self.names[operand].clone()).collect();
        if self.terms.commutes(term)
            && let [a, b, ..] = &mut names[..]
        {
            (*a, *b) = (format!("(ite (bvult {a} {b}) {a} {b})"), format!("(ite (bvult {a} {b}) {b} {a})"));
        }
        names.join(" ")
    }

    /// `None` for an operator that means nothing to the solver.
    fn expression(&mut self, term: Term, node: Node) -> Option<String> {
        let operands = node.operands();
        let call = |head: &str, show: &dyn Fn(Term) -> String| {
            operands.iter().fold(format!("({head}"), |text, &operand| text + " " + &show(operand)) + ")"
        };
        let (own, word) = (|term| self.names[&term].clone(), |term| self.word(term));
        let on_words = |head: &str| {
            if node.width == 1 { format!("(= {} #b1)", call(head, &word)) } else { call(head, &word) }
        };
        Some(match node.operator {
            Operator::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)) if node.width == 1 => {
                call(op.keyword(), &own)
            }
            // SMT-LIB's names are LLVM's, with a prefix.
            Operator::Binary(op) => on_words(&format!("bv{op}")),
            Operator::Eq => call("=", &own),
            Operator::Less(Sign::Unsigned) => call("bvult", &word),
            Operator::Less(Sign::Signed) => call("bvslt", &word),
            Operator::Ite => call("ite", &own),
            Operator::Extract(low) => on_words(&format!("(_ extract {} {low})", low + node.width - 1)),
            Operator::Concat => on_words("concat"),
            Operator::SignExtend => {
                on_words(&format!("(_ sign_extend {})", node.width - self.terms.width(operands[0])))
            }
            Operator::Apply(_) if !operands.is_empty() => {
                let mut widths: Vec<u32> =
                    operands.iter().map(|&operand| self.terms.width(operand)).collect();
                let domain: Vec<String> = widths.iter().copied().map(sort).collect();
                widths.push(node.width);
                let arguments = self.arguments(term, node);
                let count = self.functions.len();
                let number = *self.functions.entry((node.operator, widths)).or_insert(count);
                if number == count {
                    let _ = writeln!(
                        self.declarations,
                        "(declare-fun f{number} ({}) {})",
                        domain.join(" "),
                        sort(node.width)
                    );
                }
                format!("(f{number} {arguments})")
            }
            Operator::Const(_) | Operator::Unknown(_) | Operator::Apply(_) => return None,
            Operator::Overflows(..) | Operator::Read(..) | Operator::Opaque | Operator::IsUndef => {
                return None;
            }
        })
    }
}
