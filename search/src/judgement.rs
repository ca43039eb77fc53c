//! The outcome of judging one function against another.

use std::time::{Duration, Instant};

use veriptx_verify::{Failure, Theorem, Verdict};

use crate::Counterexample;
use crate::solver::clock;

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

    /// Says that the time or the budget is up, if it is.
    pub(crate) fn undecided(failure: Failure) -> Self {
        match clock::reached().map(|limit| limit.to_string()).filter(|why| !failure.reason.ends_with(why)) {
            Some(why) => Self::unknown(format!("{}; {why}", failure.reason)),
            None => failure.into(),
        }
    }

    pub(crate) fn since(self, started: Instant) -> Self {
        Self { time: started.elapsed(), ..self }
    }
}

/// Adds a difference that was seen in a replay, and that may do no harm on a GPU.
pub(crate) fn with_strictness(mut failure: Failure, what: &str) -> Failure {
    failure.reason += &format!("; the model is stricter than the hardware here: {what}");
    failure
}

impl From<Theorem> for Judgement {
    fn from(_: Theorem) -> Self {
        Self { verdict: Verdict::Proved, reason: None, counterexample: None, time: Duration::ZERO }
    }
}

impl From<Failure> for Box<Judgement> {
    fn from(failure: Failure) -> Self {
        Self::new(failure.into())
    }
}

impl From<Failure> for Judgement {
    fn from(Failure { verdict, reason, .. }: Failure) -> Self {
        Self { verdict, reason: Some(reason), counterexample: None, time: Duration::ZERO }
    }
}
