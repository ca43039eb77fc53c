//! `veriptx check`.

use std::path::PathBuf;

use rayon::prelude::*;
use veriptx::verify::{Comparer, Verdict};

use super::diagnostic::tell;
use super::files::{self, Input};
use super::solver::SolverArguments;
use super::{Diagnostic, Status};

#[derive(clap::Args)]
#[command(after_help = "Example: veriptx check before.ll after.ll")]
pub struct Arguments {
    /// The original IR. Alone, it must define @src and @tgt
    source: PathBuf,
    /// The transformed IR, whose functions are paired with the source's by name
    target: Option<PathBuf>,
    /// Write each function's verdict as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    solver: SolverArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    let source = Input::read(&arguments.source)?.parse_ir()?;
    let target = arguments.target.as_deref().map(|path| Input::read(path)?.parse_ir()).transpose()?;
    let pairs: Vec<(&str, &str)> = match target {
        Some(_) => source
            .functions
            .values()
            .filter(|it| it.has_body() || it.verbatim.is_some())
            .map(|it| (&*it.name, &*it.name))
            .collect(),
        None => vec![("src", "tgt")],
    };
    let solver = arguments.solver.solver();
    let comparer =
        Comparer::new(&source, target.as_ref().unwrap_or(&source), &solver).map_err(Diagnostic::error)?;
    let judgements: Vec<_> = pairs.par_iter().map(|(old, new)| (old, comparer.judge(old, new))).collect();
    let entry = |(name, it): &(&&str, veriptx::verify::Judgement)| serde_json::json!({"name": name, "verdict": it.verdict.to_string(), "reason": it.reason});
    if let Some(path) = &arguments.report {
        files::write(
            path,
            &serde_json::json!({"schema": 1, "functions": judgements.iter().map(entry).collect::<Vec<_>>()})
                .to_string(),
        )?;
    }
    for (name, judgement) in &judgements {
        tell(&format!(
            "@{name}: {}{}",
            judgement.verdict,
            judgement.reason.as_ref().map_or(String::new(), |it| format!(": {it}"))
        ));
    }
    let any = |test: fn(Verdict) -> bool| judgements.iter().any(|(_, judgement)| test(judgement.verdict));
    Ok(match () {
        () if any(|verdict| verdict == Verdict::Refuted) => Status::Refuted,
        () if any(|verdict| verdict != Verdict::Proved) => Status::Undecided,
        () => Status::Done,
    })
}
