//! `veriptx cc`, which stands in for clang++.
//!
//! clang's driver [plans](plan) the jobs, so each flag means what it means to clang. They are run as planned, but for
//! the one that writes PTX: [that](device) stops at unoptimized IR, and `veriptx opt` does the rest.

mod device;
mod job;
mod link;
mod options;
mod plan;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use veriptx::internal::cuda;
use veriptx::ptx::Arch;

use self::device::Step;
use self::job::Job;
use self::options::CommandLine;
use self::plan::Plan;
use super::cuda::cannot_run;
use super::{Diagnostic, diagnostic, signals};

#[derive(clap::Args)]
#[command(
    override_usage = "veriptx cc [-Xveriptx OPTION]... [CLANG] [CLANG ARGUMENTS]...",
    after_help = "-Xveriptx OPTION gives an option to `veriptx opt`, as does each word of VERIPTX_FLAGS.
In one, {source} and {arch} stand for the file and the GPU that are being compiled.
A link to veriptx that is named veriptx-cc is this command, for tools that want one word.

Examples:
  veriptx cc -O3 --offload-arch=sm_80,sm_90 -c kernel.cu -Xveriptx --cache=.veriptx
  cmake -B build -DCMAKE_CUDA_COMPILER=clang++ -DCMAKE_CUDA_COMPILER_LAUNCHER='veriptx;cc'

Exit status: that of clang, or 3 if device code is not proved."
)]
pub struct Arguments {
    /// The arguments of clang++. The first may be the clang++ to run [default: the newest on PATH]
    #[arg(
        required = true,
        allow_hyphen_values = true,
        trailing_var_arg = true,
        value_name = "CLANG ARGUMENTS"
    )]
    words: Vec<OsString>,
}

enum Outcome {
    Exited(u8),
    /// There is no device code to generate, so clang does it all.
    LeftToClang(Box<Command>),
}

/// The process's command line, with `cc` put in if it was started as `veriptx-cc`.
pub fn command_line() -> impl Iterator<Item = OsString> {
    let mut words = std::env::args_os();
    let program = words.next();
    let is_cc = program.as_ref().is_some_and(|it| Path::new(it).ends_with("veriptx-cc"));
    program.into_iter().chain(is_cc.then(|| "cc".into())).chain(words)
}

/// Gives the exit status.
pub fn run(arguments: &Arguments) -> Result<u8, Diagnostic> {
    let line = CommandLine::parse(&arguments.words)?;
    let outcome = signals::put_off(|| {
        let scratch = tempfile::Builder::new().prefix("veriptx-").tempdir();
        let scratch =
            scratch.map_err(|it| Diagnostic::error(format!("cannot make a temporary folder: {it}")))?;
        build(&line, scratch.path())
    });
    match outcome? {
        Outcome::Exited(status) => Ok(status),
        Outcome::LeftToClang(mut clang) => Err(cannot_run(&line.clang, clang.exec())),
    }
}

/// Keeps clang from warning of `arguments`, which the user did not give.
fn unremarked(arguments: Vec<OsString>) -> Vec<OsString> {
    [vec!["--start-no-unused-arguments".into()], arguments, vec!["--end-no-unused-arguments".into()]].concat()
}

fn build(line: &CommandLine, scratch: &Path) -> Result<Outcome, Diagnostic> {
    let mut defaults = unremarked(cuda::toolkit_arguments(&line.arguments));
    let mut plan = Plan::ask(line, &defaults, scratch)?;
    // CUDA 13 has dropped clang's default GPU. To name one sooner would have C++ with OpenMP offloaded to it.
    if plan.is_for_default_arch() && !cuda::names_arch(&line.arguments) {
        defaults.extend(unremarked(vec![format!("--cuda-gpu-arch={}", Arch::default()).into()]));
        plan = Plan::ask(line, &defaults, scratch)?;
    }
    if let Some(status) = plan.failure {
        plan.print_messages();
        return Ok(Outcome::Exited(status));
    }
    let steps = device::steps(&plan.jobs)?;
    plan.jobs.iter().try_for_each(link::check)?;
    if line.has("-###") || steps.iter().all(|it| matches!(it, Step::AsPlanned(_))) {
        let needs_toolkit = plan.jobs.iter().any(|it| it.is_cuda() || link::is_device_link(it));
        let mut clang = Command::new(&line.clang);
        clang.args(if needs_toolkit { defaults } else { Vec::new() }).args(&line.arguments);
        clang.envs(plan.jobs.iter().find_map(link::search_path).map(|path| ("PATH", path)));
        return Ok(Outcome::LeftToClang(clang.into()));
    }
    line.options.check_reports(steps.iter().filter_map(Step::unit))?;
    plan.print_messages();

    // Only the driver writes an entry of a compilation database, and not while it plans.
    let writes_entry = line.arguments.iter().any(|it| it.as_encoded_bytes().starts_with(b"-MJ"));
    let entry = writes_entry.then(|| {
        let quiet = ["-fdriver-only", "-w"].map(OsString::from).to_vec();
        Job { program: line.clang.clone(), arguments: [quiet, defaults, line.arguments.clone()].concat() }
    });
    let is_on_colour = |word: &str| word.starts_with("-f") && word.contains("color");
    let has_colour =
        diagnostic::has_colour() && !line.arguments.iter().any(|it| is_on_colour(&it.to_string_lossy()));
    let runner = job::Runner { scratch, is_verbose: plan.is_verbose(), has_colour };
    for step in entry.iter().map(Step::AsPlanned).chain(steps) {
        let status = match step {
            Step::AsPlanned(job) => runner.run(&device::with_line_info(job), None)?,
            Step::Proved(unit) => unit.compile(&line.options, &runner)?,
        };
        if status != 0 {
            return Ok(Outcome::Exited(status));
        }
    }
    Ok(Outcome::Exited(0))
}
