//! What z3 has to show of each rule.
//!
//! Values, constants and the masks of known bits are all variables, so a proof covers every match. It shows that
//! both sides have the same bits, which is all that an e-graph claims. Poison is the business of extraction.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_verify::{Algebra, Failure, Solver, Verdict, Word};

use super::{Expr, Input, Rule, Rules, Widths};

/// A constant with this name is taken value by value up to the width, and then all larger values at once.
/// That is exhaustive, and spares z3 a product or a quotient by an unknown power of two.
const SPLIT_VARIABLE: &str = "K";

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

    /// Such as `zext-zext/i64,i16,i8` or `zext-zext/applies`. Widths are in the order of the text.
    pub fn name(&self) -> String {
        let Claim::HoldsAt(widths) = self.claim else { return format!("{}/applies", self.rule()) };
        let types: Vec<_> = widths.iter().filter(|&&it| it != 0).map(|width| format!("i{width}")).collect();
        format!("{}/{}", self.rule(), types.join(","))
    }

    pub fn prove(&self, solver: &Solver) -> Result<(), Failure> {
        let algebra = Algebra::new(solver);
        let is_possible = |widths, question: fn(&Algebra<'_>, Case) -> Word| {
            let cases = self.rule.cases(&algebra, widths).ok_or_else(|| Failure::unknown("it has no meaning"))?;
            any(cases, |case| algebra.is_possible(question(&algebra, case)))
        };
        let (is_proved, otherwise) = match self.claim {
            Claim::HoldsAt(widths) => {
                (!is_possible(widths, |d, case| d.and(case.applies, case.differs))?, "the two sides can differ")
            }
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
        let mut values: Vec<Word> = self.variables.iter().map(|it| d.variable(widths[it.width])).collect();
        let mut cases = vec![self.case(d, widths, &values)?];
        if let Some(slot) = self.variables.iter().position(|variable| variable.name == SPLIT_VARIABLE) {
            let width = d.width(values[slot]);
            let is_large = d.at_most(Sign::Unsigned, d.int(width, width.into()), values[slot]);
            cases[0].applies = d.and(cases[0].applies, is_large);
            for small in 0..width {
                values[slot] = d.int(width, small.into());
                cases.push(self.case(d, widths, &values)?);
            }
        }
        Some(cases)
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
