//! The calls into z3, in whichever process runs it.

use std::time::{Duration, Instant};

use veriptx_ir::Bits;
use z3::ast::{BV, Bool};

use super::{Answer, Limit, Query, until};

/// A query is first tried in a used context, with this fraction of its budget.
const WARM_SHARE: u32 = 100;
/// A unit of work on floats takes longer, so a query with them gets this fraction of the budget.
const FLOAT_SHARE: u32 = 4;
const STEPS: &[&str] = &["simplify", "propagate-values", "solve-eqs", "simplify", "smt"];
/// Floats become circuits, which the SAT solver is far better at than the SMT core.
const FLOAT_STEPS: &[&str] =
    &["simplify", "propagate-values", "solve-eqs", "fpa2bv", "simplify", "ackermannize_bv", "qfbv"];

/// The answer, and the resource units that it took.
pub(super) fn decide(query: &Query, budget: u32, deadline: Option<Instant>) -> (Answer, u64) {
    let budget = if query.has_floats() { budget / FLOAT_SHARE } else { budget };
    // A new context costs ten times as much as an easy query. A used one may search in another order, so it gets
    // so little of the budget that whatever it decides, a new one would decide too. It may find another model.
    let mut wasted = 0;
    if query.wanted().is_empty() {
        match check(query, budget / WARM_SHARE, deadline) {
            (Answer::Undecided(Limit::Budget | Limit::Refused), cost) => wasted = cost,
            decided => return decided,
        }
    }
    let (answer, cost) = z3::with_z3_config(&z3::Config::new(), || check(query, budget, deadline));
    (answer, wasted + cost)
}

/// Asks in this thread's current context.
fn check(query: &Query, budget: u32, deadline: Option<Instant>) -> (Answer, u64) {
    let steps = if query.has_floats() { FLOAT_STEPS } else { STEPS }.iter().map(|step| z3::Tactic::new(step));
    let solver = steps.reduce(|first, then| first.and_then(&then)).expect("there are steps").solver();
    let mut params = z3::Params::new();
    // Zero would mean no limit.
    params.set_u32("rlimit", budget.max(1));
    if let Some(time) = until(deadline) {
        params.set_u32("timeout", u32::try_from(time.as_millis() + 1).unwrap_or(u32::MAX));
    }
    solver.set_params(&params);
    solver.from_string(query.text());
    let before = work_done(&solver);
    let result = solver.check();
    let cost = work_done(&solver).wrapping_sub(before);
    let answer = match result {
        z3::SatResult::Unsat => Answer::Unsatisfiable,
        // A text that z3 cannot read leaves it with no assertion, which is satisfiable.
        z3::SatResult::Sat if solver.get_assertions().is_empty() => Answer::Undecided(Limit::Refused),
        z3::SatResult::Sat => {
            let values = query.wanted().iter().map(|(name, width)| value(&solver.get_model()?, name, *width));
            values.collect::<Option<_>>().map_or(Answer::Undecided(Limit::Refused), Answer::Satisfiable)
        }
        z3::SatResult::Unknown => {
            Answer::Undecided(limit(&solver.get_reason_unknown().unwrap_or_default(), deadline))
        }
    };
    (answer, cost.into())
}

/// The resource units that the solver's context has ever spent, modulo 2^32.
fn work_done(solver: &z3::Solver) -> u32 {
    match solver.get_statistics().value("rlimit count") {
        Some(z3::StatisticsValue::UInt(count)) => count,
        Some(z3::StatisticsValue::Double(count)) => count as u64 as u32,
        None => 0,
    }
}

/// Such as `4.13.3.0`. Costs are comparable only within one version.
pub fn z3_version() -> &'static str {
    z3::full_version().trim_start_matches("Z3 ")
}

/// An older one is about ten times slower on small queries, and decides fewer.
pub const Z3_OLDEST: &str = "4.13.3";

/// Whether the Z3 in use is older than [`Z3_OLDEST`].
pub fn is_z3_old() -> bool {
    is_older(z3_version(), Z3_OLDEST)
}

fn is_older(version: &str, than: &str) -> bool {
    let numbers =
        |text: &str| Vec::from_iter(text.split(['.', ' ']).map_while(|part| part.parse::<u32>().ok()));
    numbers(version) < numbers(than)
}

fn limit(reason: &str, deadline: Option<Instant>) -> Limit {
    // z3 says "canceled" at either of its limits.
    if until(deadline) == Some(Duration::ZERO) || reason.contains("timeout") {
        Limit::QueryTime
    } else if reason.contains("mem") {
        Limit::Memory
    } else if reason.contains("resource") || reason.contains("cancel") {
        Limit::Budget
    } else {
        Limit::Refused
    }
}

fn value(model: &z3::Model, name: &str, width: u32) -> Option<Bits> {
    if width == 1 {
        return model.eval(&Bool::new_const(name), true)?.as_bool().map(Bits::from_bool);
    }
    match model.eval(&BV::new_const(name, width), true)?.to_string().split_at_checked(2)? {
        ("#x", digits) => Bits::parse(width, digits, 16),
        ("#b", digits) => Bits::parse(width, digits, 2),
        _ => None,
    }
}

#[test]
fn versions_compare_by_their_numbers() {
    let versions = ["4.8.12.0", "4.13.2.0", "4.13.3.0", "4.100.0.0", "5.5.0.0 a1b2"];
    assert_eq!(versions.map(|it| is_older(it, Z3_OLDEST)), [true, true, false, false, false]);
}
