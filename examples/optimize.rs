//! Optimizes a module, and lists what was proved.

use veriptx::ir::text;
use veriptx::pipeline::{Level, Pipeline};
use veriptx::verify::Verdict;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = text::parse(include_str!("particles.ll"))?;
    let before = module.functions["spawn"].size();

    let mut pipeline = Pipeline::for_level(Level::O2);
    pipeline.set_option("dse-memoryssa-scanlimit", "300")?;
    let (optimized, report) = pipeline.run(module)?;

    let proved = report.rewrites().filter(|(_, rewrite)| rewrite.verdict == Verdict::Proved).count();
    let after = optimized.functions["spawn"].size();
    println!("{proved} proved rewrites took @spawn from {before} instructions to {after}");
    assert!(after < before);
    Ok(())
}
