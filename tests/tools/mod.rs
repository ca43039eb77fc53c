//! ptxas, which `./x test` puts on `PATH`.

use std::process::Command;

/// Assembles `text` for its own target. The error is what ptxas said.
pub fn assemble(text: &str) -> Result<(), String> {
    let target = text.lines().find_map(|line| line.strip_prefix(".target ")).expect("a target");
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("input.ptx");
    std::fs::write(&file, text).unwrap();
    let mut ptxas = Command::new("ptxas");
    ptxas.arg(format!("-arch={target}")).args(["-c", "-O0", "-o"]).arg(scratch.path().join("output.o"));
    let output = ptxas.arg(&file).output().expect("ptxas is on PATH");
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
