//! `veriptx opt`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;
use veriptx::ir::{Assumption, Module};
use veriptx::pipeline::{self, Pipeline};
use veriptx::ptx;
use veriptx::report::Report;
use veriptx::verify::{Solver, Validated};

use super::files::{self, Input};
use super::link::LinkArguments;
use super::pass_options::PassOptions;
use super::solver::SolverArguments;
use super::{Atomics, Diagnostic, Status, summary};

#[derive(clap::Args)]
#[command(after_help = "Example: veriptx opt kernel.ll --emit=ptx --arch=sm_80 -o kernel.ptx")]
pub struct Arguments {
    /// LLVM IR as text, or - for standard input
    input: PathBuf,
    /// Where to write, or - for standard output
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// Optimization level: 0 runs no pass, and 1 to 3 run dse, bdce and simplify
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// The passes to run, in order, such as dse,bdce
    #[arg(long, value_name = "LIST", conflicts_with = "level")]
    passes: Option<String>,
    /// What to write [default: by the output's extension, else ll]
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Format>,
    /// The GPU to write PTX for, from sm_70 to sm_90a
    #[arg(long, default_value_t)]
    arch: ptx::Arch,
    /// How PTX treats an `atomicrmw` that is seq_cst with no scope
    #[arg(long, value_name = "MEANING", default_value = "llvm")]
    atomics: Atomics,
    #[command(flatten)]
    libraries: LinkArguments,
    /// A fact about every launch, which the proofs may use: block=X,Y,Z, grid=X,Y,Z or arg-align=BYTES
    #[arg(long, value_name = "FACT")]
    assume: Vec<Assumption>,
    /// Prove each rewrite, and drop those that are not proved (the default)
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    validate: Option<Validation>,
    /// Apply rewrites with no proof. Not allowed with PTX
    #[arg(long, conflicts_with = "validate")]
    no_validate: bool,
    #[command(flatten)]
    solver: SolverArguments,
    /// Write every rewrite and its verdict as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Say what was done, and why a store or a mask had to stay
    #[arg(long)]
    remarks: bool,
    /// Print what a pass finds and decides, such as demanded-bits,bdce
    #[arg(long, value_name = "TOPICS", value_delimiter = ',')]
    debug_only: Vec<String>,
    /// Print how often each rule fired, the passes' counters, and the solver's work
    #[arg(long)]
    stats: bool,
    /// Print only errors and warnings
    #[arg(short, long)]
    quiet: bool,
    /// How many functions to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pass_options: PassOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Ll,
    Ptx,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Validation {
    On,
    /// Fail, and write no output, if any rewrite or any function's PTX is not proved
    Strict,
}

impl Arguments {
    fn emit_ptx(
        &self,
        input: &Input,
        module: &Validated<Module>,
        report: &mut Report,
        solver: &Solver,
    ) -> Result<String, Diagnostic> {
        let mut options = ptx::Options::default();
        options.arch = self.arch;
        options.cuda_atomics = self.atomics == Atomics::Cuda;
        let output = ptx::emit(module, &options)
            .map_err(|error| input.locate(Diagnostic::error(&error), error.line()))?;
        output.warnings.iter().for_each(|warning| Diagnostic::warning(warning).print());
        report.assumptions.extend(options.cuda_atomics.then(|| "atomics=cuda".into()));
        report.add_ptx_verdicts(ptx::prove(module, &output.text, &options, solver));
        Ok(output.text)
    }

    fn format(&self) -> Format {
        let named_ptx =
            self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ptx"));
        self.emit.unwrap_or(if named_ptx { Format::Ptx } else { Format::Ll })
    }

    fn pipeline(&self) -> Result<Pipeline, pipeline::Error> {
        let level = if self.level == 0 { "" } else { veriptx::pipeline::DEFAULT_PASSES };
        let mut pipeline = Pipeline::parse(self.passes.as_deref().unwrap_or(level))?;
        self.pass_options.apply(&mut pipeline)?;
        self.debug_only.iter().try_for_each(|topic| pipeline.debug(topic))?;
        Ok(pipeline
            .assuming(self.assume.clone())
            .with_remarks(self.remarks)
            .with_solver(self.solver.solver()))
    }

    fn write_report(&self, report: &Report) -> Result<(), Diagnostic> {
        self.report.as_deref().map_or(Ok(()), |path| files::write_json(path, report))
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if arguments.no_validate && arguments.format() == Format::Ptx {
        return Err(Diagnostic::error("PTX is written only from validated IR: remove --no-validate"));
    }
    let pipeline = arguments.pipeline().map_err(Diagnostic::error)?;
    let input = Input::read(&arguments.input)?;
    let mut module = input.parse_ir()?;
    arguments.libraries.link(&mut module, arguments.arch, arguments.format() == Format::Ptx)?;
    super::start_threads(arguments.jobs, module.functions.len())?;

    let (text, report) = if arguments.no_validate {
        let (module, report) = pipeline.run_unproved(module).map_err(Diagnostic::error)?;
        (module.to_string(), report)
    } else {
        let (module, mut report) = pipeline.run(module).map_err(Diagnostic::error)?;
        summary::warn_of_dropped(&input, &report);
        let is_strict = arguments.validate == Some(Validation::Strict);
        let refuse = |report: &Report, status, why: &str| {
            arguments.write_report(report)?;
            Diagnostic::error(why).print();
            Ok(status)
        };
        let status = Status::of(report.rewrites().map(|it| it.1.verdict));
        if is_strict && status != Status::Done {
            return refuse(
                &report,
                status,
                "not every rewrite is proved, so with --validate=strict nothing is written",
            );
        }
        let text = match arguments.format() {
            Format::Ll => module.to_string(),
            Format::Ptx => arguments.emit_ptx(&input, &module, &mut report, pipeline.solver())?,
        };
        summary::warn_of_unproved_ptx(&report);
        match Status::of(report.functions.iter().filter_map(|it| it.ptx)) {
            Status::Refuted => {
                return refuse(&report, Status::Refuted, "the PTX is wrong, so nothing is written");
            }
            Status::Undecided if is_strict => {
                let why = "not all the PTX is proved, so with --validate=strict nothing is written";
                return refuse(&report, Status::Undecided, why);
            }
            _ => (text, report),
        }
    };
    // The report goes first: if it cannot be written, the run fails with the old output in place.
    arguments.write_report(&report)?;
    files::write(&arguments.output, &text)?;
    summary::print_explanations(&input, &report);
    if !arguments.quiet {
        summary::print(&input, &arguments.output, &report);
    }
    if arguments.stats {
        summary::print_statistics(&report, &pipeline.solver().statistics());
    }
    Ok(Status::Done)
}
