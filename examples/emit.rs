//! Compiles a module to PTX, which is read back and proved.

use veriptx::ir::text;
use veriptx::pipeline::{Level, Pipeline};
use veriptx::ptx;
use veriptx::verify::Verdict;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pipeline = Pipeline::for_level(Level::O1);
    let (module, mut report) = pipeline.run(text::parse(include_str!("particles.ll"))?)?;

    let mut options = ptx::Options::default();
    options.arch = "sm_86".parse()?;
    let output = ptx::emit_proved(&module, &options, pipeline.solver(), &mut report)?;

    // The text comes back whatever the verdicts are.
    assert!(report.functions.iter().all(|function| function.ptx == Some(Verdict::Proved)));
    print!("{}", output.text);
    Ok(())
}
