//! The work and the wall time that are left for one function. All of its proofs run on one thread, which keeps both.
//!
//! Work is counted in z3's resource units, but by what is asked and answered, and not by what z3 or a cache did. So it
//! runs out at the same place on every run.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::Limit;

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

/// Whether a clock runs that has not met this query yet. To ask again costs nothing.
pub(super) fn is_first_time(query: u64) -> bool {
    ALLOWED.get().is_some() && CHARGED.with_borrow_mut(|charged| charged.insert(query))
}

pub(super) fn until(deadline: Option<Instant>) -> Option<Duration> {
    deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

pub(super) fn time_left() -> Option<Duration> {
    until(DEADLINE.get())
}

/// The limit of this function that has been reached.
pub(crate) fn reached() -> Option<Limit> {
    let is_spent = ALLOWED.get().is_some_and(|allowed| SPENT.get() >= allowed);
    is_spent.then_some(Limit::Work).or((time_left() == Some(Duration::ZERO)).then_some(Limit::Timeout))
}
