//! Makes random kernels. Each has one result whatever the order of its threads, so it can test any compiler.

use veriptx::generate::Kernel;
use veriptx::ir::{exec, text};
use veriptx::launch::LaunchFile;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for seed in 0..3 {
        // `Kernel` is `arbitrary::Arbitrary` too, for a fuzzer.
        let kernel = Kernel::from_seed(seed);
        let (module, file) = (text::parse(&kernel.text)?, LaunchFile::parse(&kernel.launch)?);
        let outcome = exec::run(&module, &file.launch, &exec::Options::default())?;
        println!(
            "kernel {seed} has {} lines, and ran {} instructions",
            kernel.text.lines().count(),
            outcome.steps
        );
        assert_eq!(outcome.fault, None);
    }
    Ok(())
}
