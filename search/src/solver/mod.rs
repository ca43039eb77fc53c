//! z3, within a budget, and with a search for models before it.

pub(crate) mod clock;
mod ladder;
pub(crate) mod sample;

use std::ops::Deref;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;
use veriptx_verify::solver::{self, Answer, Doubt, Query, Shape, SolverOptions, SolverStatistics, Z3};
use veriptx_verify::term::{Term, Terms};

pub use self::clock::Clock;
use self::clock::Price;
use self::ladder::Plan;
pub(crate) use self::ladder::literals;

/// The budget of a function is that of so many queries, and of one more for each so many instructions.
const LEAST_QUERIES: u64 = 7;
const INSTRUCTIONS_PER_QUERY: u64 = 100;

/// z3, with its limits and a cache of its answers. Threads may share it.
#[derive(Default)]
pub struct Solver {
    z3: Z3,
    /// What settled each brief question, by a hash of its text.
    plans: Mutex<FxHashMap<u64, Plan>>,
    remembered_models: AtomicU64,
    simulations: AtomicU64,
}

#[doc(hidden)]
impl Deref for Solver {
    type Target = Z3;

    fn deref(&self) -> &Z3 {
        &self.z3
    }
}

impl Solver {
    pub fn new(options: SolverOptions) -> Self {
        Self { z3: Z3::new(options), ..Self::default() }
    }

    pub fn options(&self) -> &SolverOptions {
        self.z3.options()
    }

    pub fn statistics(&self) -> SolverStatistics {
        let mut statistics = self.z3.statistics();
        statistics.cache_hits += self.remembered_models.load(Ordering::Relaxed);
        statistics.simulations = self.simulations.load(Ordering::Relaxed);
        statistics
    }

    pub(crate) fn count_simulation(&self) {
        self.simulations.fetch_add(1, Ordering::Relaxed);
    }

    /// Makes all proofs on this thread share one [`SolverOptions::timeout`], and the budget of a function of `size`
    /// instructions less what is `spent` of it, until the clock is dropped. Otherwise each has its own.
    pub fn start_clock_for(&self, size: usize, spent: u64) -> Clock {
        ladder::renew_patience();
        let queries = LEAST_QUERIES + size as u64 / INSTRUCTIONS_PER_QUERY;
        // A small limit for each query still leaves room for many easy ones, and for running the function.
        let each = u64::from(self.options().resource_limit.max(SolverOptions::default().resource_limit));
        Clock::start(self.options().timeout, (queries * each).saturating_sub(spent))
    }

    /// The same, with the least budget.
    pub fn start_clock(&self) -> Clock {
        self.start_clock_for(0, 0)
    }

    /// Shows that `formula`, which is about bit-vectors alone, cannot be true.
    #[doc(hidden)]
    pub fn refute(&self, terms: &Terms, formula: Term) -> Result<(), Doubt> {
        solver::refute(terms, formula, |it| self.decide(&[it], |term| Shape::exact(terms, term), true))
    }

    /// For a query whose model is wanted.
    pub(crate) fn answer(&self, query: Query) -> Answer {
        if let Some(limit) = clock::reached() {
            return Answer::Undecided(limit);
        }
        let bill = clock::bill(Price::EASY, &query, self.options());
        let answer = self.z3.solve(query, clock::time_left());
        bill.pay(!matches!(answer, Answer::Undecided(_)));
        answer
    }
}
