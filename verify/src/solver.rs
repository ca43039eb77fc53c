#[derive(Default)]
pub struct SolverOptions;
#[derive(Default)]
pub struct Solver;
#[derive(Default)]
pub struct SolverStatistics {
    pub queries: u64,
    pub cache_hits: u64,
}
impl Solver {
    pub fn statistics(&self) -> SolverStatistics {
        Default::default()
    }
}
