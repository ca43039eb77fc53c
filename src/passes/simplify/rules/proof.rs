//! What z3 has to show of each rule.
//!
//! Values, constants and the masks of known bits are all variables, so a proof covers every match. It shows that
//! both sides have the same bits, which is all that an e-graph claims. Poison is the business of extraction.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_search::{Algebra, Solver, Word};
use veriptx_verify::{Failure, Verdict};

use super::{Expr, Input, Rule, Rules, Variable, Widths};

/// A constant with such a name is taken value by value up to the width, and then all larger values at once.
/// That is exhaustive, and spares z3 shifts, products and quotients by unknown powers of two.
const SPLIT_VARIABLES: [&str; 2] = ["J", "K"];

/// One claim about one rule.
#[derive(Clone, Copy)]
pub struct Obligation<'r> {
    rule: &'r Rule,
    claim: Claim<'r>,
}

#[derive(Clone, Copy)]
enum Claim<'r> {
    HoldsAt(&'r Widths),
    /// The conditions can all be true at some width, so the other proofs are not all vacuous.
    Applies,
}

impl Rules {
    pub fn obligations(&self) -> impl Iterator<Item = Obligation<'_>> {
        self.rules.iter().flat_map(|rule| {
            let claims = rule.instances.iter().map(Claim::HoldsAt).chain([Claim::Applies]);
            claims.map(move |claim| Obligation { rule, claim })
        })
    }
}

impl Obligation<'_> {
    pub fn rule(&self) -> &'static str {
        self.rule.name.as_str()
    }

    /// Such as `zext-zext/i64,i16,i8` or `zext-zext/applies`. Widths come from the outside in, less those of truths.
    pub fn name(&self) -> String {
        let Claim::HoldsAt(widths) = self.claim else { return format!("{}/applies", self.rule()) };
        let shown = widths.iter().zip(self.rule.fixed).filter(|&(&width, fixed)| width != 0 && fixed != 1);
        let types: Vec<_> = shown.map(|(width, _)| format!("i{width}")).collect();
        format!("{}/{}", self.rule(), if types.is_empty() { "i1".into() } else { types.join(",") })
    }

    pub fn prove(&self, solver: &Solver) -> Result<(), Failure> {
        let algebra = Algebra::new(solver);
        let is_possible = |widths, question: fn(&Algebra<'_>, Case) -> Word| {
            let cases =
                self.rule.cases(&algebra, widths).ok_or_else(|| Failure::unknown("it has no meaning"))?;
            any(cases, |case| algebra.is_possible(question(&algebra, case)))
        };
        let (is_proved, otherwise) = match self.claim {
            Claim::HoldsAt(widths) => (
                !is_possible(widths, |d, case| d.and(case.applies, case.differs))?,
                "the two sides can differ",
            ),
            Claim::Applies => (
                any(&self.rule.instances, |widths| is_possible(widths, |_, case| case.applies))?,
                "the conditions are never true",
            ),
        };
        if is_proved {
            return Ok(());
        }
        let mut failure = Failure::unknown(otherwise);
        failure.verdict = Verdict::Refuted;
        Err(failure)
    }
}

fn any<T>(
    items: impl IntoIterator<Item = T>,
    test: impl FnMut(T) -> Result<bool, Failure>,
) -> Result<bool, Failure> {
    items.into_iter().map(test).find(|outcome| !matches!(outcome, Ok(false))).unwrap_or(Ok(false))
}

/// Two truths about the same variables.
#[derive(Clone, Copy)]
struct Case {
    applies: Word,
    differs: Word,
}

impl Rule {
    /// Cases that together cover every value of every variable.
    fn cases(&self, d: &Algebra<'_>, widths: &Widths) -> Option<Vec<Case>> {
        let mut choices = vec![Vec::new()];
        for variable in &self.variables {
            let forms = variable.forms(d, widths[variable.width]);
            let extend = |so_far: Vec<Word>| forms.iter().map(move |&form| [&so_far[..], &[form]].concat());
            choices = choices.into_iter().flat_map(extend).collect();
        }
        choices.iter().map(|values| self.case(d, widths, values)).collect()
    }

    fn case(&self, d: &Algebra<'_>, widths: &Widths, values: &[Word]) -> Option<Case> {
        // An analysis may know any subset of a value's bits.
        let known: Vec<Word> = values.iter().map(|&value| d.variable(d.width(value))).collect();
        let input = |input, _| {
            Some(match input {
                Input::Value(slot) | Input::Constant(slot) => values[slot],
                Input::Zeros(slot) => d.and(known[slot], d.not(values[slot])),
                Input::Ones(slot) => d.and(known[slot], values[slot]),
            })
        };
        let evaluate = |expr: &Expr| expr.evaluate(d, widths, &input);
        let exponents = self.variables.iter().zip(values).filter(|(variable, _)| variable.is_exponent);
        let in_range = exponents.map(|(_, &it)| d.less(Sign::Unsigned, it, d.like(it, d.width(it).into())));
        let conditions: Vec<Word> = self.conditions.iter().map(evaluate).collect::<Option<_>>()?;
        Some(Case {
            applies: d.all(in_range.chain(conditions)),
            differs: d.ne(evaluate(&self.pattern)?, evaluate(&self.result)?),
        })
    }
}

impl Variable {
    /// Words that together take every value.
    fn forms(&self, d: &Algebra<'_>, width: u32) -> Vec<Word> {
        let (any, limit) = (d.variable(width), d.int(width, width.into()));
        if !SPLIT_VARIABLES.contains(&self.name.as_str()) {
            return vec![any];
        }
        let large = d.ite(d.less(Sign::Unsigned, any, limit), limit, any);
        (0..width).map(|small| d.int(width, small.into())).chain([large]).collect()
    }
}
