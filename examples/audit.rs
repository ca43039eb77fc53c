//! Has the LLVM on `PATH` compile a kernel, and checks each step that it takes.

use veriptx::audit::{Audit, Error};
use veriptx::verify::Solver;

fn main() -> Result<(), Error> {
    let (audit, solver) = (Audit::default(), Solver::default());
    let outcome = audit.kernel(include_str!("particles.ll"), &solver, |step| {
        println!("{} {}: {}", step.tool, step.title(), step.verdict);
    });
    match outcome {
        Ok(report) => {
            if let Some(small) = report.first_wrong().and_then(|step| audit.reduce(step, &solver)) {
                println!("{}\nbecame\n{}", small.pair.before, small.pair.after);
            }
        }
        Err(advice @ Error::Missing(_)) => eprintln!("{advice}"),
        Err(error) => return Err(error),
    }
    Ok(())
}
