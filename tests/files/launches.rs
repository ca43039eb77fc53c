//! `; run: run`: the file is run with the launch in its comments, under several seeds, as IR and as our PTX.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Failed;

use crate::Directives;

pub fn run(path: &Path, flags: &str, directives: &Directives<'_>) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let (launch, ptx) = (scratch.path().join("launch.json"), scratch.path().join("kernel.ptx"));
    let json: String = directives.all("launch").collect();
    fs::write(&launch, &json)?;
    let has = |word| directives.all(word).next().is_some();
    let status = if has("error") { 2 } else { i32::from(has("fault")) };
    if status == 0 && !json.contains("\"expect\"") {
        return Err("the test asserts nothing".into());
    }

    let veriptx = || Command::new(env!("CARGO_BIN_EXE_veriptx"));
    let mut runs = vec![(path, "0"), (path, "1"), (path, "2")];
    // A fault's message, and poison itself, do not survive the translation.
    if status == 0 {
        let emitted = veriptx().args(["opt", "--passes=", "-o"]).args([&ptx, path]).output()?;
        if !emitted.status.success() {
            return Err(String::from_utf8_lossy(&emitted.stderr).into());
        }
        runs.push((&ptx, "3"));
    }
    for (program, seed) in runs {
        let output = veriptx()
            .arg("run")
            .arg(program)
            .arg("--launch")
            .arg(&launch)
            .args(["--seed", seed])
            .args(flags.split_whitespace())
            .output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let mut wanted =
            ["fault", "error", "warning", "prints"].into_iter().flat_map(|word| directives.all(word));
        let is_quiet = has("warning") || !stderr.contains("warning:");
        if output.status.code() != Some(status) || !is_quiet || !wanted.all(|text| stderr.contains(text)) {
            return Err(format!("{} with seed {seed}: {}\n{stderr}", program.display(), output.status).into());
        }
    }
    Ok(())
}
