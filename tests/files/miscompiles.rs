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

/// Another compiler's PTX, if that lies beside the file, or else our own. It must be proved.
fn honest_ptx(path: &Path, flags: &str) -> Result<String, Failed> {
    let (mut veriptx, beside) = (Command::new(env!("CARGO_BIN_EXE_veriptx")), path.with_extension("ptx"));
    let given = fs::read_to_string(&beside).ok();
    match given {
        Some(_) => veriptx.arg("check").args([path, &beside]),
        None => veriptx.args(["opt", "-O0", "--emit=ptx", "--validate=strict"]).arg(path),
    };
    let output = veriptx.args(flags.split_whitespace()).output()?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8_lossy(&output.stderr));
    if !output.status.success() {
        return Err(format!("the honest PTX is not proved:\n{stdout}{stderr}").into());
    }
    Ok(given.unwrap_or(stdout))
}

/// The file's PTX must be proved, and not after any one of its `; miscompile:` lines.
pub fn run(path: &Path, flags: &str, directives: &Directives<'_>) -> Result<(), Failed> {
    let (scratch, veriptx) = (tempfile::tempdir()?, || Command::new(env!("CARGO_BIN_EXE_veriptx")));
    let (honest, file) = (honest_ptx(path, flags)?.replace("\n\t", " "), scratch.path().join("wrong.ptx"));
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
            "refuted" => &[1][..],
            "unknown" => &[3],
            "not proved" => &[1, 3],
            "proved" => &[0],
            _ => return Err(format!("`{verdict}` is no verdict").into()),
        };
        if checked.status.code().is_none_or(|it| !expected.contains(&it)) {
            let printed = String::from_utf8_lossy(&checked.stdout) + String::from_utf8_lossy(&checked.stderr);
            return Err(format!("`{directive}`, but:\n{printed}\n{honest}").into());
        }
    }
    Ok(())
}
