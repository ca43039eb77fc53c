//! The validator's answers.

use std::fmt;
use std::str::FromStr;

use veriptx_ir::Inst;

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

/// Stands for a proof. Only the kernel can make one.
#[derive(Debug)]
pub struct Theorem(pub(crate) ());

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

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
    /// Whether the change is of a kind that its rule is not about, so that another may prove it.
    pub is_misfit: bool,
}

impl Failure {
    pub(crate) fn at<T>(suspect: Inst, reason: &str) -> Outcome<T> {
        Err(Self { suspects: vec![suspect], ..Self::unknown(reason) })
    }

    pub(crate) fn misfit() -> Self {
        Self { is_misfit: true, ..Self::unknown("the change is not of the kind that its certificate says") }
    }

    pub fn refuted(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::Refuted, ..Self::unknown(reason) }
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
            is_misfit: false,
        }
    }
}
