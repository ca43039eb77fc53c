//! Runs every `.ll` file under `tests/ll`, `proofs/pairs` and `proofs/passes` through the `veriptx` command.
//! `docs/internals/testing.md` lists the directives.

mod certificates;
mod launches;
mod miscompiles;
mod scripted;
mod twins;
mod verdicts;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{fs, io};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> io::Result<()> {
    let mut trials = Vec::new();
    for (root, folder) in [("tests/ll", ""), ("proofs", "pairs"), ("proofs", "passes")] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
        for path in files_under(&root.join(folder))? {
            let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
            trials.push(Trial::test(name, move || run(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "ll")
            && !path.to_string_lossy().ends_with(".tgt.ll")
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The lines of the form `; word: text`.
struct Directives<'t>(Vec<(&'t str, &'t str)>);

impl<'t> Directives<'t> {
    fn parse(text: &'t str) -> Self {
        let lines = text.lines().filter_map(|line| line.trim_start().strip_prefix("; ")?.split_once(':'));
        Self(lines.map(|(word, text)| (word, text.trim())).collect())
    }

    fn all(&self, wanted: &'static str) -> impl Iterator<Item = &'t str> {
        self.0.iter().filter(move |(word, _)| *word == wanted).map(|(_, text)| *text)
    }
}

fn run(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let directives = Directives::parse(&text);
    if let Some(verdict) = directives.all("verdict").chain(directives.all("expect")).next() {
        let command = directives.all("run").next().unwrap_or("check");
        let flags = command.strip_prefix("check").ok_or("only `check` gives a verdict")?;
        return verdicts::run(path, flags, verdict, &directives);
    }
    if directives.all("case").next().is_some() {
        return certificates::run(&text, directives.all("case"));
    }
    // The gate reads the same directive.
    let for_passes = directives.all("passes").map(|list| format!("opt --passes={list}"));
    let commands: Vec<String> = directives.all("run").map(String::from).chain(for_passes).collect();
    let [command] = &commands[..] else {
        return Err("expected one `; run:` line".into());
    };
    if let Some(flags) = command.strip_prefix("run") {
        return launches::run(path, flags, &directives);
    }
    if let Some(flags) = command.strip_prefix("miscompile") {
        return miscompiles::run(path, flags, &directives);
    }
    if command == "against-ptx" {
        return miscompiles::run_against_ptx(path, &directives);
    }
    if command == "scripted" {
        return scripted::run(&text);
    }
    let assertions = ["check", "check-not", "rewrites", "error", "prints"];
    if assertions.iter().all(|word| directives.all(word).next().is_none()) {
        return Err("the test asserts nothing".into());
    }

    let scratch = tempfile::tempdir()?;
    let report = scratch.path().join("report.json");
    let mut veriptx = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    let allowance = directives.all("unproved").next().map(|_| "--allow-unproved-ptx");
    let output = veriptx
        .args(command.split_whitespace())
        .args(allowance)
        .arg(path)
        .arg("--report")
        .arg(&report)
        .output()?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));

    let expected_status = if directives.all("error").next().is_some() { 2 } else { 0 };
    if output.status.code() != Some(expected_status) {
        return Err(format!("expected exit status {expected_status}, got {}\n{stderr}", output.status).into());
    }
    let mut messages = ["error", "warning", "prints"].into_iter().flat_map(|word| directives.all(word));
    if let Some(missing) = messages.find(|text| !stderr.contains(text)) {
        return Err(format!("standard error lacks `{missing}`:\n{stderr}").into());
    }
    if expected_status != 0 {
        return Ok(());
    }
    check_lines(&directives, &stdout).map_err(|why| format!("{why}\n{stdout}"))?;
    let report = fs::read_to_string(report)?;
    check_rewrites(&directives, &report).map_err(|why| format!("{why}\n{stderr}\n{stdout}"))?;
    check_ptx_verdicts(&directives, &report).map_err(|why| format!("{why}\n{stderr}\n{stdout}"))?;
    directives.all("twins").try_for_each(|suffix| twins::check(suffix, &report))?;
    check_with_oracle(&stdout, scratch.path())
}

fn check_lines(directives: &Directives<'_>, output: &str) -> Result<(), String> {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = output.lines().map(squeeze).collect();
    let (mut rest, mut forbidden) = (&lines[..], Vec::new());
    let forbid = |lines: &[String], forbidden: Vec<String>| {
        let found = forbidden.iter().find(|text| lines.iter().any(|line| line.contains(*text)));
        found.map_or(Ok(()), |text| Err(format!("found `{text}`, which a check-not forbids")))
    };
    for &(word, text) in &directives.0 {
        let text = squeeze(text);
        if word == "check-not" {
            forbidden.push(text);
        } else if word == "check" {
            let at = rest
                .iter()
                .position(|line| line.contains(&text))
                .ok_or(format!("no later line holds `{text}`"))?;
            forbid(&rest[..at], std::mem::take(&mut forbidden))?;
            rest = &rest[at + 1..];
        }
    }
    forbid(rest, forbidden)
}

fn check_rewrites(directives: &Directives<'_>, report: &str) -> Result<(), String> {
    let report: serde_json::Value = serde_json::from_str(report).map_err(|error| error.to_string())?;
    let functions = report["functions"].as_array().ok_or("the report lists no functions")?;
    let rewrites: Vec<_> = functions
        .iter()
        .chain(report["others"].as_array().into_iter().flatten())
        .filter_map(|function| function["rewrites"].as_array())
        .flatten()
        .collect();
    if let Some(dropped) = rewrites.iter().find(|rewrite| rewrite["applied"] != true) {
        return Err(format!("a rewrite was not proved: {dropped}"));
    }
    if directives.all("rewrites").next().is_none() {
        return Ok(());
    }
    let mut fired: Vec<_> = rewrites.iter().filter_map(|rewrite| rewrite["rule"].as_str()).collect();
    let mut expected: Vec<_> = directives.all("rewrites").flat_map(str::split_whitespace).collect();
    expected.retain(|rule| *rule != "none");
    fired.sort_unstable();
    expected.sort_unstable();
    if fired == expected {
        Ok(())
    } else {
        Err(format!("expected the rules {expected:?}, but {fired:?} fired"))
    }
}

/// The PTX of each function is proved, unless an `; unproved:` line names it.
fn check_ptx_verdicts(directives: &Directives<'_>, report: &str) -> Result<(), String> {
    let report: serde_json::Value = serde_json::from_str(report).map_err(|error| error.to_string())?;
    let functions = report["functions"].as_array().into_iter().flatten();
    let unproved = functions.filter(|function| function["ptx"].as_str().is_some_and(|it| it != "proved"));
    let unproved: Vec<_> = unproved.filter_map(|function| function["name"].as_str()).collect();
    let expected: Vec<_> = directives.all("unproved").flat_map(str::split_whitespace).collect();
    if unproved == expected {
        Ok(())
    } else {
        Err(format!("expected the PTX of {expected:?} to be unproved, not {unproved:?}"))
    }
}

/// ptxas must assemble PTX, and LLVM must accept IR.
fn check_with_oracle(output: &str, scratch: &Path) -> Result<(), Failed> {
    let file = scratch.join("output");
    fs::write(&file, output)?;
    let target = output.lines().find_map(|line| line.strip_prefix(".target "));
    let result: io::Result<Output> = match target {
        Some(target) => {
            let arch = format!("-arch={}", target.split(',').next().unwrap_or(target).trim());
            Command::new("ptxas")
                .args([&arch, "-c", "-O0", "-o"])
                .arg(scratch.join("cubin"))
                .arg(&file)
                .output()
        }
        None => Command::new("opt-22").args(["-passes=verify", "-disable-output"]).arg(&file).output(),
    };
    let tool = if target.is_some() { "ptxas" } else { "opt-22" };
    match result {
        Ok(result) if result.status.success() => Ok(()),
        Ok(result) => {
            Err(format!("{tool} rejects the output:\n{}\n{output}", String::from_utf8_lossy(&result.stderr))
                .into())
        }
        // `./x test` fetches ptxas, and says so when LLVM is missing. In CI both must be there.
        Err(_) if target.is_none() && std::env::var_os("CI").is_none() => Ok(()),
        Err(error) => Err(format!("cannot run {tool}: {error}").into()),
    }
}
