//! Runs a kernel on the CPU, and compares its buffers with those that the launch file expects.

use veriptx::ir::{exec, text};
use veriptx::launch::LaunchFile;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = text::parse(include_str!("particles.ll"))?;
    let file = LaunchFile::parse(include_str!("particles.json"))?;

    let outcome = exec::run(&module, &file.launch, &exec::Options::default())?;
    if let Some(fault) = &outcome.fault {
        return Err(format!("{} in {}", fault.message, fault.at).into());
    }
    file.compare(&outcome)?;
    println!("as expected, after {} instructions", outcome.steps);
    Ok(())
}
