//! The bridge to z3.
//!
//! A query is a self-contained SMT-LIB text with canonical names. The text is the whole question, so it is
//! also the cache key.

mod smtlib;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustc_hash::FxHashMap;

pub(crate) use self::smtlib::{Query, Shape};

/// A query is first tried in a used context, with this fraction of its budget.
const WARM_SHARE: u32 = 100;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolverOptions {
    /// The budget of one query, in z3's resource units, which count work and not time.
    pub resource_limit: u32,
    /// A backstop for one query, in case z3 does work that it does not count.
    pub time_limit: Duration,
    /// Whether terms are simplified as they are made. Without that, z3 is asked far more, and less is trusted.
    pub normalise: bool,
}

impl Default for SolverOptions {
    fn default() -> Self {
        Self { resource_limit: 20_000_000, time_limit: Duration::from_secs(60), normalise: true }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolverStatistics {
    /// Those that z3 was asked.
    pub queries: u64,
    pub cache_hits: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Unsatisfiable,
    Satisfiable,
    /// z3 stopped at a limit, or did not take the query.
    Undecided,
}

/// z3, with its limits and a cache of its answers. Threads may share it.
#[derive(Default)]
pub struct Solver {
    options: SolverOptions,
    answers: Mutex<FxHashMap<Query, Answer>>,
    queries: AtomicU64,
    cache_hits: AtomicU64,
}

impl Solver {
    pub fn new(options: SolverOptions) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn options(&self) -> &SolverOptions {
        &self.options
    }

    pub fn statistics(&self) -> SolverStatistics {
        SolverStatistics {
            queries: self.queries.load(Ordering::Relaxed),
            cache_hits: self.cache_hits.load(Ordering::Relaxed),
        }
    }

    pub(crate) fn solve(&self, query: Query) -> Answer {
        let answers = || self.answers.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(&answer) = answers().get(&query) {
            self.cache_hits.fetch_add(1, Ordering::Relaxed);
            return answer;
        }
        self.queries.fetch_add(1, Ordering::Relaxed);
        let answer = self.ask_z3(&query);
        answers().insert(query, answer);
        answer
    }

    fn ask_z3(&self, query: &Query) -> Answer {
        // A new context costs ten times as much as an easy query. A used one may search in another order, so
        // it gets so little of the budget that whatever it decides, a new one would decide too.
        match self.check(query, self.options.resource_limit / WARM_SHARE) {
            Answer::Undecided => {
                z3::with_z3_config(&z3::Config::new(), || self.check(query, self.options.resource_limit))
            }
            answer => answer,
        }
    }

    /// Asks in this thread's current context.
    fn check(&self, query: &Query, resource_limit: u32) -> Answer {
        let steps = ["simplify", "propagate-values", "solve-eqs", "simplify", "smt"].map(z3::Tactic::new);
        let solver =
            steps.into_iter().reduce(|first, then| first.and_then(&then)).expect("there are steps").solver();
        let mut params = z3::Params::new();
        // Zero would mean no limit.
        params.set_u32("rlimit", resource_limit.max(1));
        params.set_u32("timeout", self.options.time_limit.as_millis().clamp(1, u32::MAX.into()) as u32);
        solver.set_params(&params);
        solver.from_string(query.text());
        match solver.check() {
            z3::SatResult::Unsat => Answer::Unsatisfiable,
            // A text that z3 cannot read leaves it with no assertion, which is satisfiable.
            z3::SatResult::Sat if !solver.get_assertions().is_empty() => Answer::Satisfiable,
            _ => Answer::Undecided,
        }
    }
}
