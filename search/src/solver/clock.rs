//! The work and the wall time that are left for one function. All of its proofs run on one thread, which keeps both.
//!
//! Work is counted in z3's resource units, but by what is asked and answered, and not by what z3 or a cache did. So it
//! runs out at the same place on every run.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use rustc_hash::{FxBuildHasher, FxHashSet};
use veriptx_verify::solver::{Limit, Query, SolverOptions};

/// For writing a query, and for searching it for a model.
const WORK_PER_BYTE: u64 = 4;

/// What a query is charged, in percent of its budget.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub answered: u64,
    pub unanswered: u64,
}

impl Price {
    pub const EASY: Self = Self { answered: 1, unanswered: 100 };
}

thread_local! {
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    /// All that this thread has spent, and how much that may become.
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static ALLOWED: Cell<Option<u64>> = const { Cell::new(None) };
    /// Hashes of the queries that the outermost clock has charged.
    static CHARGED: RefCell<FxHashSet<u64>> = RefCell::default();
}

/// Counts down a budget and a timeout, for the thread that started it. One that starts while another runs is a part of that.
#[must_use = "the clock stops when it is dropped"]
pub struct Clock {
    outer: (Option<Instant>, Option<u64>),
    spent_before: u64,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Clock {
    pub(super) fn start(timeout: Option<Duration>, work: u64) -> Self {
        let (outer, own) =
            ((DEADLINE.get(), ALLOWED.get()), timeout.and_then(|it| Instant::now().checked_add(it)));
        DEADLINE.set(outer.0.into_iter().chain(own).min());
        ALLOWED.set(outer.1.or(Some(SPENT.get().saturating_add(work))));
        Self { outer, spent_before: SPENT.get(), stays_on_its_thread: PhantomData }
    }

    /// The work since it started.
    pub fn spent(&self) -> u64 {
        SPENT.get() - self.spent_before
    }

    pub fn is_out(&self) -> bool {
        reached().is_some()
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        DEADLINE.set(self.outer.0);
        ALLOWED.set(self.outer.1);
        if self.outer.1.is_none() {
            CHARGED.with_borrow_mut(FxHashSet::clear);
        }
    }
}

pub(crate) fn spend(work: u64) {
    SPENT.set(SPENT.get().saturating_add(work));
}

/// What one query costs.
pub(super) struct Bill {
    pub hash: u64,
    price: Price,
    writing: u64,
    budget: u64,
}

pub(super) fn bill(price: Price, query: &Query, options: &SolverOptions) -> Bill {
    let hash = FxBuildHasher.hash_one(query);
    // To ask again costs nothing but the writing.
    let is_new = ALLOWED.get().is_some() && CHARGED.with_borrow_mut(|charged| charged.insert(hash));
    let budget = u64::from(is_new) * u64::from(query.budget(options));
    Bill { hash, price, writing: WORK_PER_BYTE * query.text().len() as u64, budget }
}

impl Bill {
    pub fn pay(self, is_answered: bool) {
        spend(
            self.writing
                + self.budget * if is_answered { self.price.answered } else { self.price.unanswered } / 100,
        );
    }
}

pub(super) fn time_left() -> Option<Duration> {
    DEADLINE.get().map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

/// The limit of this function that has been reached.
pub(crate) fn reached() -> Option<Limit> {
    let is_spent = ALLOWED.get().is_some_and(|allowed| SPENT.get() >= allowed);
    is_spent.then_some(Limit::Work).or((time_left() == Some(Duration::ZERO)).then_some(Limit::Timeout))
}
