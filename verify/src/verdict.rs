//! The validator's answers.

use std::fmt;
use std::str::FromStr;

use veriptx_ir::Inst;

use crate::refute::Suggestion;
use crate::solver::{Limit, clock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// The target refines the source, for all inputs and all trip counts.
    Proved,
    /// There is no counterexample within a stated loop bound.
    Bounded,
    /// A counterexample was found, and replayed.
    Refuted,
    /// None of these is known.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Bounded => "bounded",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
        })
    }
}

impl FromStr for Verdict {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let all = [Self::Proved, Self::Bounded, Self::Refuted, Self::Unknown];
        all.into_iter()
            .find(|it| it.to_string() == text)
            .ok_or("expected proved, bounded, refuted or unknown")
    }
}

/// Why a target is not proved.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{verdict}: {reason}")]
#[non_exhaustive]
pub struct Failure {
    /// Never [`Verdict::Proved`].
    pub verdict: Verdict,
    pub reason: String,
    /// Instructions whose change is likely to be at fault.
    pub suspects: Vec<Inst>,
    /// Whether each of `suspects` is known to be at fault, and no other.
    pub is_exact: bool,
    pub(crate) suggestions: Vec<Suggestion>,
}

impl Failure {
    /// Says that the time or the budget is up, unless that is the reason already.
    pub(crate) fn timed_out(self) -> Self {
        let why = clock::reached().unwrap_or(Limit::Timeout).to_string();
        if self.reason.ends_with(&why) { self } else { Self::unknown(format!("{}; {why}", self.reason)) }
    }

    /// Adds a difference that was seen in a replay, and that may do no harm on a GPU.
    pub(crate) fn with_strictness(self, what: &str) -> Self {
        Self {
            reason: format!("{}; the model is stricter than the hardware here: {what}", self.reason),
            ..self
        }
    }

    /// That of a rule which checks each change by itself.
    pub(crate) fn local(reason: impl Into<String>) -> Self {
        Self { is_exact: true, ..Self::unknown(reason) }
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::Unknown,
            reason: reason.into(),
            suspects: Vec::new(),
            is_exact: false,
            suggestions: Vec::new(),
        }
    }
}
