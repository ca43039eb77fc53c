//! Gives the text of a rule its variables and its widths, and refuses one that makes no sense.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::OrderedSet;

use super::syntax::{self, RuleText, Tree};
use super::{Expr, Form, Input, Rule, RuleError, SLOTS, Variable, Widths};
use crate::passes::simplify::operator::{Operator, WIDTHS};

pub(super) fn rules(text: &str) -> Result<Vec<Rule>, RuleError> {
    let mut names = FxHashSet::default();
    let check = |text: RuleText<'_>| {
        let rule = match names.insert(text.name.to_owned()) {
            true => Scope::default().rule(&text),
            false => Err("another rule has this name".into()),
        };
        rule.map_err(|message| RuleError { rule: text.name.into(), message })
    };
    syntax::read(text)?.into_iter().map(check).collect()
}

/// One rule's names. Each expression starts with a width of its own, and those that must be equal are joined.
#[derive(Default)]
struct Scope<'t> {
    variables: Vec<Variable>,
    /// Whether the pattern is over, so that no new variable may come.
    is_closed: bool,
    /// A union-find forest.
    same_width: Vec<usize>,
    /// The widths after a colon, whether names or numbers.
    named_widths: FxHashMap<&'t str, usize>,
}

impl<'t> Scope<'t> {
    fn rule(mut self, text: &RuleText<'t>) -> Result<Rule, String> {
        let mut pattern = self.expr(&text.pattern)?;
        self.is_closed = true;
        let mut result = self.expr(&text.result)?;
        let mut conditions = text.conditions.iter().map(|it| self.expr(it)).collect::<Result<Vec<_>, _>>()?;
        self.join(pattern.width, result.width);
        conditions.iter().for_each(|condition| self.annotate(condition.width, "1"));
        if pattern.is_constant || pattern.operands().is_empty() {
            return Err("the pattern must be an operation on some value".into());
        }
        if !conditions.iter().all(|condition| condition.is_constant) {
            return Err("a condition can only ask of constants and known bits".into());
        }

        let mut distinct = OrderedSet::default();
        self.renumber(&mut pattern, &mut distinct);
        let in_pattern = distinct.len();
        conditions.iter_mut().chain([&mut result]).for_each(|expr| self.renumber(expr, &mut distinct));
        if distinct.len().max(self.variables.len()) > SLOTS {
            return Err(format!("a rule may have {SLOTS} variables and {SLOTS} widths"));
        }
        let fixed = self.fixed_widths(&distinct)?;
        if fixed[in_pattern..distinct.len()].contains(&0) {
            return Err("the pattern does not settle every width".into());
        }
        let mut variables = std::mem::take(&mut self.variables);
        variables.iter_mut().for_each(|it| it.width = distinct.insert_full(self.root(it.width)).0);

        let mut instances = choices(fixed, distinct.len());
        instances.retain(|widths| {
            conditions.iter().chain([&pattern, &result]).all(|expr| is_well_typed(expr, widths))
        });
        if instances.is_empty() {
            return Err("it is well typed at no width".into());
        }
        Ok(Rule { name: text.name.into(), pattern, result, conditions, instances, fixed, variables })
    }

    fn expr(&mut self, tree: &Tree<'t>) -> Result<Expr, String> {
        let width = self.same_width.len();
        self.same_width.push(width);
        let head = tree.head.split_once(':').map_or(tree.head, |(head, annotation)| {
            self.annotate(width, annotation);
            head
        });
        let mut operands = tree.operands.iter().map(|it| self.expr(it)).collect::<Result<Vec<_>, _>>()?;
        let form = match (head, &operands[..]) {
            (_, []) => self.atom(head, width)?,
            ("width-of", [operand]) => Form::Width(operand.width),
            ("zeros" | "ones", &[Expr { form: Form::Input(Input::Value(slot)), width: of_value, .. }])
                if self.is_closed =>
            {
                self.join(width, of_value);
                Form::Input(if head == "zeros" { Input::Zeros(slot) } else { Input::Ones(slot) })
            }
            _ => {
                let operator = Operator::named(head, &mut operands)
                    .ok_or_else(|| format!("there is no `{head}` of these operands"))?;
                self.join_operands(operator, width, &operands);
                Form::Apply(operator, operands)
            }
        };
        let is_constant = match &form {
            Form::Apply(_, operands) => operands.iter().all(|operand| operand.is_constant),
            form => !matches!(form, Form::Input(Input::Value(_))),
        };
        Ok(Expr { form, width, is_constant })
    }

    fn atom(&mut self, word: &str, width: usize) -> Result<Form, String> {
        let hexadecimal = || u64::from_str_radix(word.strip_prefix("0x")?, 16).ok().map(u64::cast_signed);
        if let Some(value) = word.parse().ok().or_else(hexadecimal) {
            return Ok(Form::Literal(value));
        }
        let name = word.strip_prefix("2^").unwrap_or(word);
        let is_exponent = name != word;
        Ok(match name.as_bytes() {
            b"width" if !is_exponent => Form::Width(width),
            [b'a'..=b'z'] if !is_exponent => Form::Input(Input::Value(self.variable(name, width, false)?)),
            [b'A'..=b'Z'] if !is_exponent => Form::Input(Input::Constant(self.variable(name, width, false)?)),
            [b'A'..=b'Z'] => Form::PowerOfTwo(self.variable(name, width, true)?),
            _ => return Err(format!("`{word}` is neither a number nor a variable")),
        })
    }

    fn variable(&mut self, name: &str, width: usize, is_exponent: bool) -> Result<usize, String> {
        if let Some(slot) = self.variables.iter().position(|variable| variable.name == name) {
            self.join(width, self.variables[slot].width);
            return Ok(slot);
        }
        if self.is_closed {
            return Err(format!("the pattern does not bind `{name}`"));
        }
        self.variables.push(Variable { name: name.into(), width, is_exponent });
        Ok(self.variables.len() - 1)
    }

    fn join_operands(&mut self, operator: Operator, width: usize, operands: &[Expr]) {
        match operator {
            Operator::Cast(_) => {}
            Operator::Compare(_) => {
                self.annotate(width, "1");
                self.join(operands[0].width, operands[1].width);
            }
            Operator::Select => {
                self.annotate(operands[0].width, "1");
                operands[1..].iter().for_each(|arm| self.join(width, arm.width));
            }
            _ => operands.iter().for_each(|operand| self.join(width, operand.width)),
        }
    }

    fn annotate(&mut self, width: usize, name: &'t str) {
        let named = *self.named_widths.entry(name).or_insert(width);
        self.join(width, named);
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.same_width[a.max(b)] = a.min(b);
    }

    fn root(&self, width: usize) -> usize {
        if self.same_width[width] == width { width } else { self.root(self.same_width[width]) }
    }

    fn renumber(&self, expr: &mut Expr, distinct: &mut OrderedSet<usize>) {
        expr.width = distinct.insert_full(self.root(expr.width)).0;
        match &mut expr.form {
            Form::Width(width) => *width = distinct.insert_full(self.root(*width)).0,
            Form::Apply(_, operands) => operands.iter_mut().for_each(|it| self.renumber(it, distinct)),
            _ => {}
        }
    }

    fn fixed_widths(&self, distinct: &OrderedSet<usize>) -> Result<Widths, String> {
        let mut fixed = Widths::default();
        for (name, &width) in &self.named_widths {
            let (Ok(bits), Some(index)) = (name.parse(), distinct.get_index_of(&self.root(width))) else {
                continue;
            };
            if !WIDTHS.contains(&bits) || std::mem::replace(&mut fixed[index], bits) != 0 {
                return Err("it is well typed at no width".into());
            }
        }
        Ok(fixed)
    }
}

/// Every way to fill in the first `count` widths.
fn choices(fixed: Widths, count: usize) -> Vec<Widths> {
    (0..count).filter(|&index| fixed[index] == 0).fold(vec![fixed], |so_far, index| {
        let with = |mut widths: Widths, width| {
            widths[index] = width;
            widths
        };
        so_far.into_iter().flat_map(|widths| WIDTHS.map(|width| with(widths, width))).collect()
    })
}

fn is_well_typed(expr: &Expr, widths: &Widths) -> bool {
    expr.all(&|part| match &part.form {
        Form::Apply(operator, operands) => operator.exists(widths[operands[0].width], widths[part.width]),
        _ => true,
    })
}
