//! Expressions that a rule applies to, drawn at random, so that a fuzzer reaches every rule.

use fastrand::Rng;
use veriptx_ir::Bits;

use super::{Expr, Form, Input, Rule, Rules, Widths};
use crate::analysis::bits::{Known, LaneOp};
use crate::passes::simplify::number::{Number, Numbers};

/// How often constants are drawn, before the conditions are taken to be out of reach at some widths.
const ATTEMPTS: usize = 400;

/// A pattern with its constants filled in.
pub(crate) enum Example {
    /// Any value that is known to have these bits. Those with one number are the same value.
    Value(usize, Known),
    Constant(Bits),
    /// With the width of its result.
    Apply(LaneOp, u32, Vec<Example>),
}

impl Rules {
    /// An example of the rule at `index`, modulo their number.
    pub(crate) fn example(&self, index: usize, rng: &mut Rng) -> Option<Example> {
        let rule = self.rules.get(index.checked_rem(self.rules.len())?)?;
        let widths = rng.choice(&rule.instances)?;
        (0..ATTEMPTS).find_map(|_| Draw::new(rule, widths, rng).example())
    }
}

/// A choice for each variable of a rule.
struct Draw<'r> {
    rule: &'r Rule,
    widths: &'r Widths,
    constants: Vec<Bits>,
    known: Vec<Known>,
}

impl<'r> Draw<'r> {
    fn new(rule: &'r Rule, widths: &'r Widths, rng: &mut Rng) -> Self {
        let mut literals = vec![0, 1, -1];
        rule.conditions.iter().for_each(|condition| condition.collect_literals(&mut literals));
        let (mut constants, mut known) = (Vec::new(), Vec::new());
        for variable in &rule.variables {
            let width = widths[variable.width];
            let exponent = variable.is_exponent.then(|| Bits::new(width, rng.u32(..width).into()));
            constants.push(exponent.unwrap_or_else(|| number(width, &literals, rng)));
            let mask = if rule.conditions.is_empty() || rng.bool() {
                Bits::zero(width)
            } else {
                number(width, &[0], rng)
            };
            // A value that is known whole is folded before any rule sees it.
            let mask = if mask.is_ones() { Bits::zero(width) } else { mask };
            let ones = if rng.bool() { Bits::zero(width) } else { &mask & &number(width, &[-1], rng) };
            known.push(Known { zeros: &mask & &!&ones, ones });
        }
        Self { rule, widths, constants, known }
    }

    fn evaluate(&self, expr: &Expr) -> Option<Number> {
        expr.evaluate(&Numbers, self.widths, &|input, _| match input {
            Input::Value(_) => None,
            Input::Constant(slot) => Some(Number::of(&self.constants[slot])),
            Input::Zeros(slot) => Some(Number::of(&self.known[slot].zeros)),
            Input::Ones(slot) => Some(Number::of(&self.known[slot].ones)),
        })
    }

    fn example(&self) -> Option<Example> {
        let holds = |condition| self.evaluate(condition).is_some_and(|truth| truth.value == 1);
        self.rule.conditions.iter().all(holds).then(|| self.fill(&self.rule.pattern))?
    }

    fn fill(&self, expr: &Expr) -> Option<Example> {
        let width = self.widths[expr.width];
        Some(match &expr.form {
            Form::Input(Input::Value(slot)) => Example::Value(*slot, self.known[*slot].clone()),
            Form::Apply(operator, operands) if !expr.is_constant => {
                let operands = operands.iter().map(|operand| self.fill(operand)).collect::<Option<_>>()?;
                Example::Apply(operator.lane_op(width), width, operands)
            }
            _ => Example::Constant(self.evaluate(expr)?.bits()),
        })
    }
}

/// A number of a shape that conditions ask for.
fn number(width: u32, literals: &[i64], rng: &mut Rng) -> Bits {
    let plain = match rng.u8(..8) {
        0 | 1 => Bits::new(width, rng.u32(..width).into()),
        2 => Bits::from_i64(width, literals[rng.usize(..literals.len())]),
        3 => Bits::low_mask(width, rng.u32(..=width)),
        4 => Bits::high_mask(width, rng.u32(..=width)),
        5 => Bits::new(width, 1).shl(rng.u32(..width)),
        6 => Bits::new(width, rng.u64(..) & rng.u64(..)),
        _ => Bits::new(width, rng.u64(..) >> rng.u32(..64)),
    };
    if rng.u8(..8) == 0 { !&plain } else { plain }
}

impl Expr {
    fn collect_literals(&self, literals: &mut Vec<i64>) {
        literals.extend(if let Form::Literal(value) = self.form { Some(value) } else { None });
        self.operands().iter().for_each(|operand| operand.collect_literals(literals));
    }
}
