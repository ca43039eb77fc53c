//! Tests of `veriptx check`, on a file that defines `@src` and `@tgt`, or has its target beside it.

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
        .args(["tgt.ll", "ptx"].map(|it| path.with_extension(it)).into_iter().find(|it| it.exists()))
        .arg("--report")
        .arg(&report)
        .output()?;
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    let report = fs::read_to_string(report).map_err(|_| format!("no report was written:\n{printed}"))?;
    let report: serde_json::Value = serde_json::from_str(&report)?;
    let functions = report["functions"].as_array().ok_or("the report lists no functions")?;
    let is_given = |verdict: &&str| functions.iter().any(|it| it["verdict"] == *verdict);
    let verdict = ["refuted", "unknown", "bounded", "proved"].into_iter().find(is_given);
    let verdict = verdict.ok_or("the report has no verdict")?;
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
