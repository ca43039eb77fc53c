//! `veriptx audit`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use veriptx::audit::{self, Audit};
use veriptx::pipeline::Level;
use veriptx::report::html::{self, Pane};
use veriptx::report::{AuditReport, AuditStep};
use veriptx::verify::{self, Solver, Verdict};

use super::diagnostic::tell;
use super::evidence::Evidence;
use super::input::Input;
use super::outputs::Outputs;
use super::progress::Bar;
use super::solver::{CacheArguments, SolverArguments};
use super::target::{ArchArgument, ContractionArgument};
use super::{Atomics, Diagnostic, Status, check, cuda, files, terminal};

const LLVM: &str = "LLVM";
/// More threads would only hold more modules in memory.
const MAX_JOBS: usize = 256;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  veriptx audit kernel.cu -O3 -- -I include
  veriptx audit kernel.ll --passes=instcombine,gvn --no-llc
  veriptx audit opt.log          from opt -print-changed -print-module-scope 2> opt.log")]
pub struct Arguments {
    /// LLVM IR, bitcode, CUDA C++, or a saved log of -print-changed
    kernel: PathBuf,
    /// The level of opt and llc: 0 to 3, s or z
    #[arg(short = 'O', value_name = "LEVEL", default_value = "3")]
    level: Level,
    /// The passes of opt, as it takes them, in place of the level's. With an empty list only llc is audited
    #[arg(long, value_name = "LIST")]
    passes: Option<String>,
    /// Stop at what opt writes
    #[arg(long)]
    no_llc: bool,
    /// A saved log of the compilation of KERNEL, for one that does not show its first module
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Go on after a wrong step
    #[arg(short, long)]
    keep_going: bool,
    /// What an `atomicrmw` or a `cmpxchg` that is seq_cst with no scope means [default: cuda for a .cu file, else llvm]
    #[arg(long, value_name = "MEANING")]
    atomics: Option<Atomics>,
    #[command(flatten)]
    arch: ArchArgument,
    #[command(flatten)]
    contraction: ContractionArgument,
    /// Where the reduced pair of the first wrong step gets a new folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    save: PathBuf,
    /// Save the pair of every step that is not proved there too, as it is
    #[arg(long)]
    save_unproved: bool,
    /// Write each step's verdicts as JSON, or as a page if FILE ends in .html
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the steps as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print only the steps that are not proved
    #[arg(short, long)]
    quiet: bool,
    /// How many steps to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The opt to run [default: the newest in the first folder of PATH that has one]
    #[arg(long, help_heading = LLVM, value_name = "PROGRAM")]
    opt: Option<PathBuf>,
    /// The llc to run [default: the one beside opt]
    #[arg(long, help_heading = LLVM, value_name = "PROGRAM")]
    llc: Option<PathBuf>,
    /// The clang++ to run [default: the one beside opt]
    #[arg(long, help_heading = LLVM, value_name = "PROGRAM")]
    clang: Option<PathBuf>,
    /// One more argument for opt
    #[arg(long, help_heading = LLVM, value_name = "ARGUMENT", allow_hyphen_values = true)]
    opt_arg: Vec<OsString>,
    /// One more argument for llc
    #[arg(long, help_heading = LLVM, value_name = "ARGUMENT", allow_hyphen_values = true)]
    llc_arg: Vec<OsString>,
    /// Arguments for clang++, such as -I and -D
    #[arg(last = true, value_name = "CLANG ARGUMENTS")]
    clang_arguments: Vec<OsString>,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    cache: CacheArguments,
}

impl Arguments {
    fn is_cuda(&self) -> bool {
        cuda::is_source(&self.kernel)
    }

    fn audit(&self) -> Audit {
        let mut audit = Audit::default();
        (audit.level, audit.passes, audit.runs_llc) = (self.level, self.passes.clone(), !self.no_llc);
        (audit.arch, audit.contracts_fast) = (self.arch.given(), self.contraction.is_fast());
        if Atomics::are_cuda(self.atomics, &self.kernel) {
            audit.atomics = verify::Atomics::Cuda;
        }
        audit.keeps_going = self.keep_going;
        (audit.opt.path, audit.opt.arguments) = (self.opt.clone(), self.opt_arg.clone());
        (audit.llc.path, audit.llc.arguments) = (self.llc.clone(), self.llc_arg.clone());
        (audit.clang.path, audit.clang.arguments) = (self.clang.clone(), self.clang_arguments.clone());
        audit
    }

    fn inputs(&self, audit: &Audit) -> Result<Inputs, Diagnostic> {
        if files::is_stdio(&self.kernel) && self.log.as_deref().is_some_and(files::is_stdio) {
            return Err(Diagnostic::error("the kernel and the log cannot both be standard input"));
        }
        if !self.is_cuda() && !self.clang_arguments.is_empty() {
            return Err(Diagnostic::error("what follows `--` is for clang++, which runs only on a .cu file")
                .with_note("give opt and llc theirs with --opt-arg and --llc-arg".into()));
        }
        let (mut first, log) =
            (Input::read(&self.kernel)?, self.log.as_deref().map(Input::read).transpose()?);
        if self.is_cuda() {
            first.text = audit.compile_cuda(&self.kernel).map_err(Diagnostic::error)?;
            first.name += " (as IR)";
        } else if log.is_none() && audit::is_log(&first.text) {
            return Ok(Inputs::Log(first, None));
        }
        first.parse_ir()?;
        Ok(match log {
            Some(log) => Inputs::Log(log, Some(first)),
            None => Inputs::Kernel(first),
        })
    }
}

enum Inputs {
    Kernel(Input),
    /// With the kernel that it starts from.
    Log(Input, Option<Input>),
}

impl Inputs {
    fn main(&self) -> &Input {
        let (Self::Kernel(input) | Self::Log(input, _)) = self;
        input
    }

    fn judge(
        &self,
        audit: &Audit,
        solver: &Solver,
        on_step: impl FnMut(&AuditStep) + Send,
    ) -> Result<AuditReport, Diagnostic> {
        let outcome = match self {
            Self::Kernel(kernel) => audit.kernel(&kernel.text, solver, on_step),
            Self::Log(log, kernel) => {
                audit.log(&log.text, kernel.as_ref().map(|it| &*it.text), solver, on_step)
            }
        };
        outcome.map_err(|error| match error {
            audit::Error::Log { line, message } => self
                .main()
                .locate(Diagnostic::error(format!("cannot use {}: {message}", self.main().name)), line),
            error => Diagnostic::error(error),
        })
    }
}

fn line(step: &AuditStep) -> String {
    let reason = step.reason.as_ref().map_or(String::new(), |why| format!(": {why}"));
    terminal::line(&format!("{:>4} {:<7} {} {}{reason}", step.number, step.verdict, step.tool, step.title()))
        .into()
}

fn is_strong_atomic(line: &str) -> bool {
    line.contains(" seq_cst") && (line.contains(" atomicrmw ") || line.contains(" cmpxchg "))
}

fn summary(name: &str, report: &AuditReport) -> String {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    report.steps.iter().for_each(|step| *counts.entry(step.verdict).or_default() += 1);
    let counts =
        Vec::from_iter(counts.iter().map(|(verdict, count)| format!("{count} {verdict}"))).join(", ");
    let by = report.llvm.as_ref().map_or(String::new(), |version| format!(" of LLVM {version}"));
    match report.steps.len() {
        0 => format!("{name}: no pass{by} changed the module"),
        1 => format!("{name}: 1 step{by}: {counts}"),
        steps => format!("{name}: {steps} steps{by}: {counts}"),
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    let reports = || arguments.report.iter().chain(&arguments.junit).map(PathBuf::as_path);
    Outputs::check(reports().chain([Path::new("-")]))?
        .spare(arguments.log.iter().chain([&arguments.kernel]))?;
    if reports().filter(|it| files::is_stdio(it)).count() > 1 {
        return Err(Diagnostic::error("only one of --report and --junit can be standard output"));
    }
    let evidence = Evidence::new(&arguments.save, &arguments.kernel)?;
    let audit = arguments.audit();
    let inputs = arguments.inputs(&audit)?;
    super::start_threads(arguments.jobs, MAX_JOBS)?;
    let (solver, bar) = (arguments.cache.solver(&arguments.solver), Bar::new(arguments.quiet));

    // A report on standard output has it to itself.
    let is_taken = reports().any(files::is_stdio);
    let say = |text: &str| match is_taken {
        true => {
            tell(text.trim_end());
            Ok(())
        }
        false => files::write(Path::new("-"), text),
    };
    let (mut written, mut has_strong_atomics) = (Ok(()), false);
    let on_step = |step: &AuditStep| {
        has_strong_atomics |=
            step.pair.as_ref().is_some_and(|it| it.is_ptx && it.before.lines().any(is_strong_atomic));
        if written.is_ok() && !(arguments.quiet && step.verdict == Verdict::Proved) {
            written = bar.aside(|| say(&(line(step) + "\n")));
        }
        if let (Some(pair), true) = (&step.pair, arguments.save_unproved && written.is_ok()) {
            written = evidence.save(&format!("{}-{}", step.number, step.pass), &pair.files()).map(drop);
        }
    };
    let report = bar.during("auditing", || inputs.judge(&audit, &solver, on_step))?;
    written?;

    let input = inputs.main();
    files::write_report(arguments.report.as_deref(), &report, || {
        let pair = report.first_failure().and_then(|it| it.pair.as_ref());
        let panes = pair.map(|it| it.files().map(|(title, text)| Pane { title, text }));
        let kernel = matches!(inputs, Inputs::Kernel(_)).then(|| input.pane());
        html::of_audit(&report, &input.name, panes.as_ref().map_or(kernel.as_slice(), |it| it))
    })?;
    if let Some(path) = &arguments.junit {
        files::write(path, &report.junit(&input.name))?;
    }
    if let Some((step, small)) = report
        .first_wrong()
        .and_then(|step| Some((step, bar.during("reducing", || audit.reduce(step, &solver))?)))
    {
        let place = step.line.map_or(String::new(), |line| format!(", on line {line} of the log"));
        let pass = terminal::line(&step.suspects()).into_owned();
        say(&format!("\n{}'s {pass} is wrong at step {}{place}:\n", step.tool, step.number))?;
        say(&check::describe(&small.function))?;
        // The verdict stands, and so does the exit status.
        match evidence.save_bug(&report, step, &small) {
            Ok(folder) => {
                say(&format!("The reduced pair is in {}\n", terminal::line(&folder.to_string_lossy())))?
            }
            Err(error) => Diagnostic::warning(error.message()).print(),
        }
    }
    if has_strong_atomics && audit.atomics != verify::Atomics::Cuda {
        let advice = "llc lowers a seq_cst atomic as relaxed. If that is what it means, as in CUDA, give --atomics=cuda";
        Diagnostic::note(advice).print();
    }
    tell(&summary(&input.name, &report));
    Ok(Status::of([report.verdict()].into_iter()))
}
