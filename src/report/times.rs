//! Where the time of a run went. None of this is in the JSON, which is the same on every run.

use std::ops::Range;
use std::time::{Duration, Instant};

use veriptx_search::Solver;
use veriptx_verify::solver::SolverStatistics;

/// One run of a pass, or of the PTX emitter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassTime {
    pub pass: &'static str,
    /// By the clock on the wall.
    pub total: Duration,
    /// Summed over all threads, as is `proving`.
    pub transforming: Duration,
    pub proving: Duration,
    /// Those that z3 was asked.
    pub queries: u64,
    /// The queries and whole proofs that a cache answered.
    pub cache_hits: u64,
}

impl PassTime {
    /// What has happened since `start`. The time is not split.
    pub(crate) fn since(start: Start, pass: &'static str, solver: &Solver) -> Self {
        let (now, hits) = (solver.statistics(), |it: SolverStatistics| it.cache_hits + it.reused_proofs);
        Self {
            pass,
            total: start.time.elapsed(),
            transforming: Duration::ZERO,
            proving: Duration::ZERO,
            queries: now.queries - start.solver.queries,
            cache_hits: hits(now) - hits(start.solver),
        }
    }
}

/// The beginning of a [`PassTime`].
#[derive(Clone, Copy)]
pub(crate) struct Start {
    time: Instant,
    solver: SolverStatistics,
}

impl Start {
    pub fn now(solver: &Solver) -> Self {
        Self { time: Instant::now(), solver: solver.statistics() }
    }
}

/// The proof of what one round of a pass proposed for one function, or of the function's PTX.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obligation {
    pub pass: &'static str,
    /// Positions in the function's `rewrites`.
    pub rewrites: Range<usize>,
    pub time: Duration,
}
