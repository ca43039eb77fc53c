//! The outcome of judging one function against another.

use std::time::{Duration, Instant};

use crate::solver::Digest;
use crate::{Counterexample, Failure, Solver, Verdict};

/// What is known of one pair of functions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    pub verdict: Verdict,
    /// Why the verdict is not [`Verdict::Proved`].
    pub reason: Option<String>,
    /// There is one exactly when the verdict is [`Verdict::Refuted`].
    pub counterexample: Option<Counterexample>,
    /// How long it took to reach.
    pub time: Duration,
}

impl Judgement {
    pub fn unknown(reason: impl Into<String>) -> Self {
        Failure::unknown(reason).into()
    }

    pub(crate) fn refuted(found: Counterexample) -> Self {
        let unexplained = Self::unknown(found.difference.clone());
        Self { verdict: Verdict::Refuted, counterexample: Some(found), ..unexplained }
    }

    /// `Proved` if an earlier run has proved `obligation` or `prove` does, and else what that gives.
    pub(crate) fn reach(
        solver: &Solver,
        obligation: impl FnOnce() -> Digest,
        prove: impl FnOnce() -> Result<(), Box<Self>>,
    ) -> Self {
        let started = Instant::now();
        match solver.reusing(obligation, || prove().map(|()| Verdict::Proved)) {
            Ok(verdict) => Self { verdict, reason: None, counterexample: None, time: started.elapsed() },
            Err(other) => Self { time: started.elapsed(), ..*other },
        }
    }
}

impl From<Failure> for Judgement {
    fn from(Failure { verdict, reason, .. }: Failure) -> Self {
        Self { verdict, reason: Some(reason), counterexample: None, time: Duration::ZERO }
    }
}
