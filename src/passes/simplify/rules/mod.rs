//! Rules as data. The `.rules` files here are read once, and both the e-graph and the prover use the result.
//!
//! `docs/internals/simplify.md` describes their language.

mod example;
mod parse;
mod proof;
mod syntax;

use std::sync::LazyLock;

use veriptx_ir::semantics::Domain;
use veriptx_ir::{BinaryOp, Bits, OrderedMap};

pub(crate) use self::example::Example;
pub use self::proof::Obligation;
use super::operator::{Operands, Operator};

const BUILT_IN: &str = concat!(
    include_str!("prelude.rules"),
    include_str!("bitwise.rules"),
    include_str!("arithmetic.rules"),
    include_str!("shifts.rules"),
    include_str!("permutes.rules"),
    include_str!("casts.rules"),
    include_str!("comparisons.rules"),
    include_str!("selects.rules"),
);

/// How many variables one rule may have, and how many widths.
pub(super) const SLOTS: usize = 6;

/// A value for each width of a rule, or 0 where it has none.
pub(super) type Widths = [u32; SLOTS];

#[derive(Clone, Debug, thiserror::Error)]
#[error("in `{rule}`: {message}")]
pub struct RuleError {
    rule: String,
    message: String,
}

pub struct Rules {
    rules: Vec<Rule>,
    /// Indices, by the operator at the top of the pattern.
    by_operator: OrderedMap<Operator, Vec<usize>>,
}

impl Rules {
    /// The rules of the pass.
    pub fn built_in() -> &'static Self {
        static RULES: LazyLock<Rules> =
            LazyLock::new(|| Rules::parse(BUILT_IN).expect("the built-in rules are well formed"));
        &RULES
    }

    /// A rule of the pass as it is written, on one line and without its name.
    pub(crate) fn built_in_text(name: &str) -> Option<String> {
        let mut lines = BUILT_IN.lines();
        let first = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
        let all = [first].into_iter().chain(lines.take_while(|line| line.starts_with(' ')));
        Some(Vec::from_iter(all.flat_map(str::split_whitespace)).join(" "))
    }

    pub fn parse(text: &str) -> Result<Self, RuleError> {
        let rules = parse::rules(text)?;
        let mut by_operator: OrderedMap<_, Vec<_>> = OrderedMap::default();
        for (index, rule) in rules.iter().enumerate() {
            if let Form::Apply(operator, _) = rule.pattern.form {
                by_operator.entry(operator).or_default().push(index);
            }
        }
        Ok(Self { rules, by_operator })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.rules.iter().map(|rule| rule.name.as_str())
    }

    pub(super) fn for_operator(&self, operator: Operator) -> impl Iterator<Item = &Rule> {
        self.by_operator.get(&operator).into_iter().flatten().map(|&index| &self.rules[index])
    }
}

/// Says that `pattern` equals `result` wherever all `conditions` are true.
pub(super) struct Rule {
    pub name: egg::Symbol,
    pub pattern: Expr,
    pub result: Expr,
    pub conditions: Vec<Expr>,
    /// Every choice of widths at which it is well typed. It is proved at each, and used at no other.
    pub instances: Vec<Widths>,
    /// The widths that the text gives as numbers.
    pub fixed: Widths,
    variables: Vec<Variable>,
}

struct Variable {
    name: String,
    /// An index into [`Widths`].
    width: usize,
    /// Whether it is the `K` of a `2^K`, and so less than the width.
    is_exponent: bool,
}

pub(super) struct Expr {
    pub form: Form,
    /// An index into [`Widths`].
    pub width: usize,
    /// Whether it is a number once the pattern has matched.
    pub is_constant: bool,
}

pub(super) enum Form {
    Input(Input),
    /// Two to the power of this constant variable.
    PowerOfTwo(usize),
    Literal(i64),
    /// One of the [`Widths`], as a number.
    Width(usize),
    Apply(Operator, Vec<Expr>),
}

/// What a match says of the variable with this index.
#[derive(Clone, Copy)]
pub(super) enum Input {
    Value(usize),
    Constant(usize),
    /// The bits of a value that are known to be clear.
    Zeros(usize),
    Ones(usize),
}

impl Expr {
    /// `input` is told the width that it has to give. `None` if an input or a width is missing.
    pub fn evaluate<D: Domain>(
        &self,
        d: &D,
        widths: &Widths,
        input: &impl Fn(Input, u32) -> Option<D::Word>,
    ) -> Option<D::Word> {
        let width_at = |index: usize| Some(widths[index]).filter(|&width| width != 0);
        let width = width_at(self.width)?;
        Some(match self.form {
            Form::Input(which) => input(which, width)?,
            Form::PowerOfTwo(slot) => {
                d.binary(BinaryOp::Shl, d.int(width, 1), input(Input::Constant(slot), width)?)
            }
            Form::Literal(value) => d.constant(Bits::from_i64(width, value)),
            Form::Width(index) => d.int(width, width_at(index)?.into()),
            Form::Apply(operator, ref operands) => {
                let operands: Option<Operands<_>> =
                    operands.iter().map(|operand| operand.evaluate(d, widths, input)).collect();
                let operands = operands.filter(|operands| operator.exists(d.width(operands[0]), width))?;
                operator.evaluate(d, width, &operands)
            }
        })
    }

    fn operands(&self) -> &[Expr] {
        if let Form::Apply(_, operands) = &self.form { operands } else { &[] }
    }

    /// Whether `test` accepts this and everything in it.
    fn all(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) && self.operands().iter().all(|operand| operand.all(test))
    }
}
