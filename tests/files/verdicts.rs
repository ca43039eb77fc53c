//! Tests of `veriptx check`, on a file that defines `@src` and `@tgt`.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Failed;

use crate::{Directives, check_lines};

/// `expected` is a verdict, or several with `|` between them of which any will do.
pub fn run(path: &Path, flags: &str, expected: &str, directives: &Directives<'_>) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let report = scratch.path().join("report.json");
    let mut veriptx = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    let output = veriptx
        .arg("check")
        .args(flags.split_whitespace())
        .arg(path)
        .arg("--report")
        .arg(&report)
        .output()?;
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    let report = fs::read_to_string(report).map_err(|_| format!("no report was written:\n{printed}"))?;
    let report: serde_json::Value = serde_json::from_str(&report)?;
    let verdict = report["functions"][0]["verdict"].as_str().ok_or("the report has no verdict")?;
    if !expected.split('|').any(|allowed| allowed.trim() == verdict) {
        return Err(format!("expected {expected}, but:\n{printed}").into());
    }
    let status = match verdict {
        "proved" => 0,
        "refuted" => 1,
        _ => 3,
    };
    if output.status.code() != Some(status) {
        return Err(format!("the verdict is {verdict}, but the run ended with {}", output.status).into());
    }
    Ok(check_lines(directives, &printed).map_err(|why| format!("{why}\n{printed}"))?)
}
