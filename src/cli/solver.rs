//! The options that bound the solver.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use veriptx::verify::{self, Solver, SolverOptions};

use super::Diagnostic;

/// The hidden command that makes this program a worker of another instance of itself.
pub const WORKER_COMMAND: &str = "solver-worker";
const HEADING: &str = "The solver";
/// A worker needs about this much before its first query.
const LEAST_MEMORY_MIB: i64 = 128;

#[derive(clap::Args)]
pub struct SolverArguments {
    /// The work that one z3 query may take, in z3's resource units
    #[arg(long, help_heading = HEADING, value_name = "UNITS", default_value_t = SolverOptions::default().resource_limit, value_parser = clap::value_parser!(u32).range(1..))]
    solver_budget: u32,
    /// The wall time for proving one function, past which its verdict is `unknown`
    #[arg(long, help_heading = HEADING, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The memory of each z3 process
    #[arg(long, help_heading = HEADING, value_name = "MIB", default_value_t = SolverOptions::default().memory_limit, value_parser = clap::value_parser!(u32).range(LEAST_MEMORY_MIB..))]
    memory_limit: u32,
    /// Write each query into this folder, as SMT-LIB that another solver can check
    #[arg(long, help_heading = HEADING, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(folder))]
    dump_smt: Option<PathBuf>,
    /// Do not simplify terms before z3 sees them: slower, and less is trusted
    #[arg(long, help_heading = HEADING)]
    no_normaliser: bool,
}

/// Apart from the others, since the gate must prove everything anew.
#[derive(clap::Args)]
pub struct CacheArguments {
    /// Keep proofs in this folder, and reuse those of earlier runs
    #[arg(long, help_heading = HEADING, value_name = "DIR", conflicts_with = "dump_smt", value_parser = PathBufValueParser::new().try_map(folder))]
    cache: Option<PathBuf>,
}

impl CacheArguments {
    pub fn solver(&self, others: &SolverArguments) -> Solver {
        let mut options = others.options();
        options.cache = self.cache.clone();
        Solver::new(options)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let positive = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    positive
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or("expected a positive number of seconds")
}

fn folder(path: PathBuf) -> std::io::Result<PathBuf> {
    std::fs::create_dir_all(&path).map(|()| path)
}

impl SolverArguments {
    pub fn solver(&self) -> Solver {
        Solver::new(self.options())
    }

    pub fn options(&self) -> SolverOptions {
        if verify::is_z3_old() {
            let (ours, oldest) = (verify::z3_version(), verify::Z3_OLDEST);
            Diagnostic::warning(format!(
                "Z3 {ours} is slow and proves less: install {oldest} or newer, or build veriptx with ./x"
            ))
            .print();
        }
        let mut options = SolverOptions::default();
        options.resource_limit = self.solver_budget;
        options.timeout = self.timeout;
        options.memory_limit = self.memory_limit;
        // If the system cannot say where this program is, its name is looked up as the shell would.
        let program = std::env::current_exe().unwrap_or_else(|_| env!("CARGO_BIN_NAME").into());
        options.worker = Some((program, vec![WORKER_COMMAND.into()]));
        options.dump = self.dump_smt.clone();
        options.normalise = !self.no_normaliser;
        options
    }
}
