//! The options that bound the solver.

use veriptx::verify::{Solver, SolverOptions};

#[derive(clap::Args)]
pub struct SolverArguments {
    /// The work that one z3 query may take, in z3's resource units
    #[arg(long, value_name = "UNITS", default_value_t = SolverOptions::default().resource_limit, value_parser = clap::value_parser!(u32).range(1..))]
    solver_budget: u32,
    /// Do not simplify terms before z3 sees them: slower, and less is trusted
    #[arg(long)]
    no_normaliser: bool,
}

impl SolverArguments {
    pub fn solver(&self) -> Solver {
        let mut options = SolverOptions::default();
        options.resource_limit = self.solver_budget;
        options.normalise = !self.no_normaliser;
        Solver::new(options)
    }
}
