//! The wall time of one function. All work on a function is done on one thread, which keeps its deadline.

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

thread_local! {
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Counts down one timeout, for the thread that started it. A clock never extends one that is running.
#[must_use = "the clock stops when it is dropped"]
pub struct Clock {
    outer: Option<Instant>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Clock {
    pub(super) fn start(timeout: Option<Duration>) -> Self {
        let (outer, own) = (DEADLINE.get(), timeout.and_then(|timeout| Instant::now().checked_add(timeout)));
        DEADLINE.set(outer.into_iter().chain(own).min());
        Self { outer, stays_on_its_thread: PhantomData }
    }

    pub fn is_out(&self) -> bool {
        is_out()
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        DEADLINE.set(self.outer);
    }
}

pub(super) fn until(deadline: Option<Instant>) -> Option<Duration> {
    deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

pub(super) fn time_left() -> Option<Duration> {
    until(DEADLINE.get())
}

pub(super) fn is_out() -> bool {
    time_left() == Some(Duration::ZERO)
}
