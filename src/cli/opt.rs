//! `veriptx opt`.

use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use veriptx::ir::{Assumption, Module};
use veriptx::pipeline::{self, Level, Pipeline};
use veriptx::ptx;
use veriptx::report::Report;
use veriptx::report::html::{self, Pane};
use veriptx::verify::{Solver, Validated, Verdict};

use super::cuda::{self, ClangArguments};
use super::files;
use super::input::Input;
use super::link::LinkArguments;
use super::outputs::Outputs;
use super::pass_options::PassOptions;
use super::progress::Bar;
use super::rebuild::{Build, Key};
use super::solver::{CacheArguments, SolverArguments};
use super::target::{PtxArguments, TargetArguments};
use super::{Atomics, Diagnostic, Status, diagnostic, summary, times};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  veriptx opt kernel.ll -O3 --arch=sm_86 -o kernel.ptx
  veriptx opt kernel.cu -I include -o kernel.ptx -- -std=c++20
  veriptx opt kernel.ll --passes=dse,bdce --remarks -o out.ll
  veriptx opt a.ll b.bc --cache .veriptx --report proof.html -o both.ptx")]
pub struct Arguments {
    /// CUDA C++, LLVM IR as text or bitcode, or - for standard input
    #[arg(required_unless_present = "print_pipeline", default_value = "-", hide_default_value = true)]
    input: PathBuf,
    /// More modules of the program. Their kernels join the first, with all that is used
    more: Vec<PathBuf>,
    /// What messages call the input
    #[arg(long, hide = true)]
    name: Option<String>,
    /// Where to write, or - for standard output
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// Optimization level: 0 to 3, or s or z for small code
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2")]
    level: Level,
    /// The passes to run, in order, such as dse,bdce
    #[arg(long, value_name = "LIST", conflicts_with = "level")]
    passes: Option<String>,
    /// Passes to leave out
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    disable_pass: Vec<String>,
    /// Print the passes that would run, and stop
    #[arg(long, help_heading = "Seeing what happens")]
    print_pipeline: bool,
    /// Print the module after each run of these passes, or of all
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Seeing what happens")]
    print_after: Vec<String>,
    /// Print each pass's time in transforming and in proving, and the slowest proofs
    #[arg(long, help_heading = "Seeing what happens")]
    time_passes: bool,
    /// Number each run of a pass on a function, and skip those after the Nth. -1 skips none
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(-1..), help_heading = "Seeing what happens")]
    opt_bisect_limit: Option<i64>,
    /// What to write [default: by the output's extension, else ll]
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Format>,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    ptx: PtxArguments,
    /// How PTX treats an `atomicrmw` or a `cmpxchg` that is seq_cst with no scope [default: cuda for a .cu file, else llvm]
    #[arg(long, value_name = "MEANING")]
    atomics: Option<Atomics>,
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
    /// Write PTX even if it is not proved, with a warning. It may then be wrong
    #[arg(long)]
    allow_unproved_ptx: bool,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    cache: CacheArguments,
    /// Write every rewrite and its verdict as JSON, or as a page if FILE ends in .html
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Say what was done, and why a store or a mask had to stay
    #[arg(long, help_heading = "Seeing what happens")]
    remarks: bool,
    /// Print what a pass finds and decides, such as demanded-bits,bdce
    #[arg(long, value_name = "TOPICS", value_delimiter = ',', help_heading = "Seeing what happens")]
    debug_only: Vec<String>,
    /// Print how often each rule fired, the passes' counters, and the solver's work
    #[arg(long, help_heading = "Seeing what happens")]
    stats: bool,
    /// Print only errors and warnings
    #[arg(short, long)]
    quiet: bool,
    /// How many functions to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    clang: ClangArguments,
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
    /// Fail, and write no output, if any rewrite is not proved
    Strict,
}

impl Arguments {
    /// `None` if it is withheld for want of a proof.
    fn emit_ptx(
        &self,
        input: &Input,
        module: &Validated<Module>,
        arch: ptx::Arch,
        report: &mut Report,
        solver: &Solver,
        bar: &Bar,
    ) -> Result<Option<String>, Diagnostic> {
        let mut options = self.ptx.options(arch);
        options.cuda_atomics = Atomics::are_cuda(self.atomics, &self.input);
        options.allow_unproved = self.allow_unproved_ptx;
        let emit = || ptx::emit_proved_with_listener(module, &options, solver, report, |it| bar.hear(it));
        match bar.during("writing and proving PTX", emit) {
            Ok(output) => {
                output.warnings.iter().for_each(|warning| Diagnostic::warning(warning).print());
                Ok(Some(output.text))
            }
            Err(error) if error.is_unproved() => Ok(None),
            Err(error) => Err(input.locate(Diagnostic::error(&error), error.line())),
        }
    }

    fn format(&self) -> Format {
        let named_ptx = files::has_extension(&self.output, "ptx");
        self.emit.unwrap_or(if named_ptx { Format::Ptx } else { Format::Ll })
    }

    fn pipeline(&self) -> Result<Pipeline, pipeline::Error> {
        let mut pipeline =
            self.passes.as_deref().map_or_else(|| Ok(Pipeline::for_level(self.level)), Pipeline::parse)?;
        self.disable_pass.iter().try_for_each(|name| pipeline.disable(name))?;
        self.print_after.iter().try_for_each(|name| pipeline.print_after(name))?;
        self.pass_options.apply(&mut pipeline)?;
        self.debug_only.iter().try_for_each(|topic| pipeline.debug(topic))?;
        Ok(pipeline
            .assuming(self.assume.clone())
            .with_remarks(self.remarks)
            .with_bisect_limit(self.opt_bisect_limit.map(|limit| limit.try_into().unwrap_or(usize::MAX)))
            .with_solver(self.cache.solver(&self.solver)))
    }

    /// `None` if the run is to be made whatever the cache holds. Times and statistics are of the work that is done.
    fn key(&self, input: &Input, solver: &Solver, outputs: &Outputs<'_>) -> Option<Key> {
        (solver.options().cache.is_some() && !self.time_passes && !self.stats).then_some(())?;
        let is_for_ptx = self.format() == Format::Ptx;
        let libdevice = self.libraries.libdevice(is_for_ptx);
        outputs.spare(&libdevice).ok()?;
        let others = self.more.iter().chain(self.libraries.paths()).chain(&libdevice);
        // The key has only the bytes of these, and not those of their headers.
        others.clone().all(|it| !cuda::is_source(it)).then_some(())?;
        let formats = format!("{is_for_ptx} {:?}", self.report.as_deref().map(files::is_page));
        Key::new(input, &others.map(PathBuf::as_path).collect::<Vec<&Path>>(), &formats)
    }

    fn repeat(&self, input: &Input, build: &Build) -> Result<(), Diagnostic> {
        diagnostic::repeat(&build.warnings);
        self.write_report(build)?;
        files::write(&self.output, &build.output)?;
        diagnostic::repeat(&build.explanations);
        if !self.quiet {
            summary::print_heading(input, &self.output, build.functions);
            diagnostic::repeat(&build.summary);
        }
        Ok(())
    }

    fn load(&self, input: &Input, outputs: &Outputs<'_>) -> Result<(Module, ptx::Arch), Diagnostic> {
        let mut module = input.parse_ir()?;
        let arch = self.target.arch.of(&module)?;
        let reader = self.clang.reader(self.level, Some(arch));
        self.libraries.link(&mut module, &self.more, arch, self.format() == Format::Ptx, outputs, &reader)?;
        self.target.apply(&mut module);
        Ok((module, arch))
    }

    fn write_report(&self, build: &Build) -> Result<(), Diagnostic> {
        self.report.iter().zip(&build.report).try_for_each(|(path, text)| files::write(path, text))
    }

    fn report_text(&self, input: &Input, compiled: &Compiled) -> Result<Option<String>, Diagnostic> {
        let page = || {
            let ir = compiled.module.to_string();
            let mut panes = vec![input.pane(), Pane { title: "optimized", text: &ir }];
            panes.extend(compiled.ptx.as_deref().map(|text| Pane { title: "PTX", text }));
            html::of_optimization(&compiled.report, &panes)
        };
        self.report.as_deref().map(|path| files::report_text(path, &compiled.report, page)).transpose()
    }

    fn compile(
        &self,
        input: &Input,
        module: Module,
        arch: ptx::Arch,
        pipeline: &Pipeline,
        bar: &Bar,
    ) -> Result<Compiled, Diagnostic> {
        if self.no_validate {
            let (module, mut report) =
                bar.during("", || pipeline.run_unproved(module)).map_err(Diagnostic::error)?;
            report.assumptions.extend(self.target.assumptions());
            return Ok(Compiled { module, report, ptx: None });
        }
        let (module, mut report) = bar.during("", || pipeline.run(module)).map_err(Diagnostic::error)?;
        report.assumptions.extend(self.target.assumptions());
        summary::warn_of_dropped(input, &report);
        let mut ptx = None;
        if self.format() == Format::Ptx && self.refusal(&report).is_none() {
            ptx = self.emit_ptx(input, &module, arch, &mut report, pipeline.solver(), bar)?;
            summary::warn_of_unproved_ptx(&report);
        }
        Ok(Compiled { module: module.into_inner(), report, ptx })
    }

    /// Why no output may be written.
    fn refusal(&self, report: &Report) -> Option<(Status, &'static str)> {
        let is_strict = self.validate == Some(Validation::Strict);
        let rewrites = Status::of(report.rewrites().map(|it| it.1.verdict));
        let of_data = report.ptx_reason.as_ref().map(|_| Verdict::Unknown);
        match Status::of(report.functions.iter().filter_map(|it| it.ptx).chain(of_data)) {
            _ if is_strict && rewrites != Status::Done => {
                Some((rewrites, "not every rewrite is proved, so with --validate=strict nothing is written"))
            }
            Status::Refuted => Some((Status::Refuted, "the PTX is wrong, so nothing is written")),
            Status::Undecided if !self.allow_unproved_ptx => Some((
                Status::Undecided,
                "not all the PTX is proved, so nothing is written. --allow-unproved-ptx writes it all the same",
            )),
            _ => None,
        }
    }
}

struct Compiled {
    module: Module,
    report: Report,
    ptx: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if arguments.no_validate && arguments.format() == Format::Ptx {
        return Err(Diagnostic::error("PTX is written only from validated IR: remove --no-validate"));
    }
    if arguments.allow_unproved_ptx && arguments.validate == Some(Validation::Strict) {
        return Err(Diagnostic::error(
            "--validate=strict writes only what is proved: remove --allow-unproved-ptx",
        ));
    }
    let bar = Bar::new(arguments.quiet).telling_times(arguments.time_passes);
    let (pipeline, listener) = (arguments.pipeline().map_err(Diagnostic::error)?, bar.clone());
    let pipeline = pipeline.with_progress(bar.follower()).with_listener(move |event| listener.hear(event));
    if arguments.print_pipeline {
        files::write("-".as_ref(), &format!("{}\n", pipeline.names().collect::<Vec<_>>().join(",")))?;
        return Ok(Status::Done);
    }
    let outputs = Outputs::check(arguments.report.as_deref().into_iter().chain([&*arguments.output]))?;
    let inputs = || arguments.more.iter().chain([&arguments.input]).chain(arguments.libraries.paths());
    outputs.spare(inputs())?;
    arguments.clang.check_use(inputs())?;
    let solver = pipeline.solver();
    if !arguments.no_validate && solver.options().cache.is_none() {
        solver.warm_up();
    }
    let mut input =
        arguments.clang.reader(arguments.level, arguments.target.arch.given()).read(&arguments.input)?;
    input.name = arguments.name.clone().unwrap_or(input.name);
    let key = arguments.key(&input, solver, &outputs);
    if let Some(build) = key.as_ref().and_then(|key| key.find(solver)) {
        return arguments.repeat(&input, &build).map(|()| Status::Done);
    }

    let (compiled, warnings) = diagnostic::record(|| {
        let (module, arch) = arguments.load(&input, &outputs)?;
        super::start_threads(arguments.jobs, module.functions.len())?;
        arguments.compile(&input, module, arch, &pipeline, &bar)
    });
    // The process is about to end, and freeing a large module takes a while.
    let compiled = ManuallyDrop::new(compiled?);
    let Compiled { module, report, ptx } = &*compiled;
    let mut build = Build { warnings, report: arguments.report_text(&input, &compiled)?, ..Build::default() };
    // The report goes first: if it cannot be written, the run fails with the old output in place.
    arguments.write_report(&build)?;
    if let Some((status, why)) = arguments.refusal(report) {
        Diagnostic::error(why).print();
        return Ok(status);
    }
    (build.output, build.functions) =
        (ptx.clone().unwrap_or_else(|| module.to_string()), report.functions.len());
    files::write(&arguments.output, &build.output)?;
    ((), build.explanations) = diagnostic::record(|| summary::print_explanations(&input, report));
    if !arguments.quiet {
        summary::print_heading(&input, &arguments.output, build.functions);
        ((), build.summary) = diagnostic::record(|| summary::print(report));
    }
    key.inspect(|key| key.keep(solver, &build));
    if arguments.time_passes {
        times::print(report);
    }
    if arguments.stats {
        summary::print_statistics(report, &solver.statistics());
    }
    Ok(Status::Done)
}
