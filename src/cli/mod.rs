//! The command line. Everything that prints or exits is under this module.

mod advice;
mod audit;
mod bitcode;
mod cc;
mod check;
mod clang_ir;
mod cuda;
mod diagnostic;
mod evidence;
mod files;
mod input;
mod kernel_name;
mod link;
mod manual;
mod opt;
mod outputs;
mod pass_options;
mod progress;
mod prove;
mod rebuild;
mod reduce;
mod run;
mod signals;
mod solver;
mod source_lines;
mod summary;
mod target;
mod terminal;
mod times;

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{Parser, Subcommand, ValueEnum};
use veriptx::verify::Verdict;

use self::diagnostic::Diagnostic;

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (Z3 {})", env!("CARGO_PKG_VERSION"), veriptx::verify::z3_version()));

/// A verified optimizer for NVIDIA GPU code.
#[derive(Parser)]
#[command(
    version = VERSION.as_str(),
    after_help = "Examples:
  veriptx opt kernel.ll -O3 -o kernel.ptx
  veriptx cc -O3 -c kernel.cu
  veriptx check before.ll after.ll
  veriptx audit kernel.cu
  veriptx run kernel.ptx --launch launch.json

Exit status: 0 done and proved, 1 refuted or a fault, 2 bad input or usage, 3 not decided."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Optimize LLVM IR or CUDA C++, prove each rewrite, and write IR or PTX.
    Opt(Box<opt::Arguments>),
    /// Compile as clang++ does, but with device code that veriptx has optimized and proved.
    Cc(cc::Arguments),
    /// Prove that one version of some IR refines another, or find a counterexample.
    Check(Box<check::Arguments>),
    /// Check every step that LLVM's opt and llc take on a kernel, and name the pass that is wrong.
    Audit(Box<audit::Arguments>),
    /// Run a kernel on the CPU, from CUDA C++, IR or PTX, and stop at its first fault.
    Run(run::Arguments),
    /// Check that a folder of proofs, pairs and kernels keeps the verdicts and costs of its baseline.
    Prove(prove::Arguments),
    /// Shrink LLVM IR to the few lines that still show a failure.
    Reduce(reduce::Arguments),
    /// Print completions for a shell.
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder.
    Man { folder: std::path::PathBuf },
    #[command(name = solver::WORKER_COMMAND, hide = true)]
    SolverWorker,
}

/// The exit statuses, which scripts rely on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    Refuted = 1,
    BadInput = 2,
    Undecided = 3,
}

impl Status {
    /// What the worst of `verdicts` earns.
    fn of(verdicts: impl Iterator<Item = Verdict>) -> Self {
        verdicts.fold(Self::Done, |status, verdict| match verdict {
            Verdict::Proved => status,
            _ if status == Self::Refuted || verdict == Verdict::Refuted => Self::Refuted,
            _ => Self::Undecided,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Atomics {
    /// As it is written
    Llvm,
    /// As CUDA means it: relaxed, at device scope
    Cuda,
}

impl Atomics {
    /// Unless a meaning is `given`, it is that of the language of `input`.
    fn are_cuda(given: Option<Self>, input: &std::path::Path) -> bool {
        given.map_or(cuda::is_source(input), |it| it == Self::Cuda)
    }
}

/// Starts the threads that share `tasks` tasks: one for each core, unless `jobs` says otherwise.
fn start_threads(jobs: Option<NonZeroUsize>, tasks: usize) -> Result<(), Diagnostic> {
    let count = jobs.map_or(0, |jobs| jobs.get().min(tasks.max(1)));
    rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .use_current_thread()
        .build_global()
        .map_err(Diagnostic::error)
}

/// Exits if they are wrong, or ask for help.
fn arguments() -> Arguments {
    Arguments::try_parse_from(pass_options::respell(cc::command_line())).unwrap_or_else(|error| {
        // clap quotes an argument as it is, and a pattern may have matched a file of any name.
        let is_plain = |word: &str| terminal::lines(word) == word;
        if error.use_stderr() && !std::env::args_os().all(|word| is_plain(&word.to_string_lossy())) {
            diagnostic::tell(error.to_string().trim_end());
            std::process::exit(Status::BadInput as i32);
        }
        error.exit()
    })
}

pub fn main() -> ExitCode {
    let result = match arguments().command {
        Command::Opt(arguments) => opt::run(&arguments),
        Command::Cc(arguments) => match cc::run(&arguments) {
            Ok(status) => return ExitCode::from(status),
            Err(error) => Err(error),
        },
        Command::Check(arguments) => check::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Prove(arguments) => prove::run(&arguments),
        Command::Reduce(arguments) => reduce::run(&arguments),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { folder } => manual::man_pages(&folder),
        Command::SolverWorker => veriptx::verify::serve(),
    };
    let status = result.unwrap_or_else(|error: Diagnostic| {
        error.print();
        Status::BadInput
    });
    ExitCode::from(status as u8)
}
