//! What the solver says of a query.

use std::fmt;

use veriptx_ir::Bits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Unsatisfiable,
    /// With a value for each variable that the query wants.
    Satisfiable(Vec<Bits>),
    Undecided(Limit),
}

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Budget,
    /// z3 did not take the query, or gave up within its limits.
    Refused,
    QueryTime,
    /// The time for the whole function.
    Timeout,
    /// The work for the whole function.
    Work,
    Memory,
    Crash,
    Garbled,
    NoWorker,
    NotWritten,
}

impl Answer {
    /// Whether asking again would give the same.
    pub(super) fn is_repeatable(&self) -> bool {
        !matches!(self, Self::Undecided(limit) if !matches!(limit, Limit::Budget | Limit::Refused))
    }

    /// SMT-LIB's word for it.
    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::Unsatisfiable => "unsat",
            Self::Satisfiable(_) => "sat",
            Self::Undecided(_) => "unknown",
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Budget => "z3 ran out of its budget",
            Self::Refused => "z3 gave up on the query",
            Self::QueryTime => "z3 ran past the time limit for one query",
            Self::Timeout => "the timeout for this function has passed",
            Self::Work => "the budget for this function is spent (--solver-budget scales it)",
            Self::Memory => "z3 reached the memory limit",
            Self::Crash => "z3 crashed, or was stopped at the memory limit",
            Self::Garbled => "the z3 process gave an answer that makes no sense",
            Self::NoWorker => "the z3 process could not be started",
            Self::NotWritten => "the query could not be written to the folder for SMT-LIB",
        })
    }
}
