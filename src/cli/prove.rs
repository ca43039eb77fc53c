//! `veriptx prove`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use veriptx::internal::gate::{self, Baseline, Gate, Outcome, Shard};

use super::diagnostic::tell;
use super::outputs::Outputs;
use super::progress::Bar;
use super::solver::SolverArguments;
use super::{Diagnostic, Status, files};

#[derive(clap::Args)]
#[command(after_help = "Example: veriptx prove kernels --bless, and from then on: veriptx prove kernels")]
pub struct Arguments {
    /// A folder of kernels and of pairs, with its baseline.json
    #[arg(default_value = "proofs")]
    folder: PathBuf,
    /// Write the baseline from this run
    #[arg(long)]
    bless: bool,
    /// Run only the Ith of N equal parts
    #[arg(long, value_name = "I/N", conflicts_with = "bless")]
    shard: Option<Shard>,
    /// Write the outcomes as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// How many items to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    solver: SolverArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    let (folder, path) = (arguments.folder.display(), arguments.folder.join(Baseline::FILE));
    let gate = Gate::open(&arguments.folder).map_err(Diagnostic::error)?;
    let outputs =
        Outputs::check(arguments.junit.as_deref().into_iter().chain(arguments.bless.then_some(&*path)))?;
    outputs.spare(gate.files().iter().chain((!arguments.bless).then_some(&path)))?;
    let baseline = match Baseline::read(&path).map_err(Diagnostic::error)? {
        Some(baseline) => baseline,
        None if arguments.bless => Baseline::default(),
        None => {
            return Err(Diagnostic::error(format!(
                "{folder} has no {}: write one with --bless",
                Baseline::FILE
            )));
        }
    };
    let z3 = veriptx::verify::z3_version();
    if baseline.z3 != z3 && !arguments.bless {
        Diagnostic::warning(format!(
            "costs are not compared: the baseline is from {}, and this is {z3}",
            baseline.z3
        ))
        .print();
    }
    if baseline.predates_ptx() && !arguments.bless {
        Diagnostic::warning(
            "the baseline does not guard PTX or what has no model: write it anew with --bless",
        )
        .print();
    }
    super::start_threads(arguments.jobs, gate.size())?;

    let (bar, shard) = (Bar::new(false), arguments.shard.unwrap_or(Shard::WHOLE));
    let mut outcomes =
        bar.during("proving", || gate.run(&baseline, shard, &arguments.solver.options(), bar.setter()));
    if outcomes.is_empty() && arguments.shard.is_none() {
        return Err(Diagnostic::error(format!("{folder} holds no .ll file")));
    }
    if arguments.bless {
        outcomes.iter_mut().for_each(Outcome::bless);
    }
    if let Some(path) = &arguments.junit {
        files::write(path, &gate::junit(&outcomes))?;
    }
    let mut failures = 0;
    for Outcome { name, regression, .. } in &outcomes {
        if let Some((kind, why)) = regression {
            Diagnostic::error(format!("{kind}: {name}: {why}")).print();
            failures += 1;
        }
    }
    let entries = || outcomes.iter().filter_map(|outcome| outcome.entry.as_ref());
    let cost: u64 = entries().map(|entry| entry.cost).sum();
    tell(&format!("{folder}: {} items, {cost} resource units, {failures} failed", entries().count()));
    if failures > 0 {
        return Ok(Status::Refuted);
    }
    if arguments.bless {
        files::write(&path, &Baseline::of(&outcomes).to_string())?;
        tell(&format!("wrote {}", path.display()));
    }
    Ok(Status::Done)
}
