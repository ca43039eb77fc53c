//! Saboteur emitters: our own PTX with one mistake put in, which the proof must catch.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Failed;

use crate::{Directives, check_lines};

/// The `.ptx` file beside this one is wrong, and `check` must say why it is not proved.
pub fn run_against_ptx(path: &Path, directives: &Directives<'_>) -> Result<(), Failed> {
    let mut veriptx = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    let output = veriptx.arg("check").arg(path).arg(path.with_extension("ptx")).output()?;
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    if output.status.success() || directives.all("check").next().is_none() {
        return Err(format!("expected a reason why this is not proved:\n{printed}").into());
    }
    Ok(check_lines(directives, &printed).map_err(|why| format!("{why}\n{printed}"))?)
}

/// The file's PTX must be proved, and not after any one of its `; miscompile:` lines.
pub fn run(path: &Path, flags: &str, directives: &Directives<'_>) -> Result<(), Failed> {
    let (scratch, veriptx) = (tempfile::tempdir()?, || Command::new(env!("CARGO_BIN_EXE_veriptx")));
    let mut opt = veriptx();
    let emitted = opt
        .args(["opt", "-O0", "--emit=ptx", "--validate=strict"])
        .args(flags.split_whitespace())
        .arg(path)
        .output()?;
    if !emitted.status.success() {
        return Err(
            format!("the honest PTX is not proved:\n{}", String::from_utf8_lossy(&emitted.stderr)).into()
        );
    }
    let (honest, file) =
        (String::from_utf8(emitted.stdout)?.replace("\n\t", " "), scratch.path().join("wrong.ptx"));
    if directives.all("miscompile").next().is_none() {
        return Err("the test asserts nothing".into());
    }
    for directive in directives.all("miscompile") {
        let parts =
            directive.split_once(": ").and_then(|(verdict, edit)| Some((verdict, edit.split_once(" => ")?)));
        let (verdict, (old, new)) = parts.ok_or("expected `; miscompile: VERDICT: OLD => NEW`")?;
        if !honest.contains(old) {
            return Err(format!("the PTX lacks `{old}`:\n{honest}").into());
        }
        fs::write(&file, honest.replacen(old, new, 1))?;
        let checked = veriptx().arg("check").args([path, &file]).output()?;
        let expected = match verdict {
            "refuted" => 1,
            "unknown" => 3,
            "proved" => 0,
            _ => return Err(format!("`{verdict}` is no verdict").into()),
        };
        if checked.status.code() != Some(expected) {
            let printed = String::from_utf8_lossy(&checked.stdout) + String::from_utf8_lossy(&checked.stderr);
            return Err(format!("`{directive}`, but:\n{printed}\n{honest}").into());
        }
    }
    Ok(())
}
