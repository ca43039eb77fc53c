//! `veriptx check`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use veriptx::check;
use veriptx::ir::Module;
use veriptx::pipeline::{Level, Pipeline};
use veriptx::report::FunctionVerdict;
use veriptx::report::html;
use veriptx::verify;

use super::cuda::{self, ClangArguments};
use super::files;
use super::input::Input;
use super::outputs::Outputs;
use super::progress::Bar;
use super::solver::{CacheArguments, SolverArguments};
use super::target::TargetArguments;
use super::{Atomics, Diagnostic, Status, terminal};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  veriptx check before.ll after.ll --report verdicts.html
  veriptx check pair.ll                  one file that defines @src and @tgt
  veriptx check kernel.ll kernel.ptx     any compiler's PTX
  veriptx check old.cu new.cu -I include")]
pub struct Arguments {
    /// The original IR or CUDA C++. Alone, it must define @src and @tgt
    source: PathBuf,
    /// The transformed IR, CUDA C++ or PTX, whose functions are paired with the source's by name
    target: Option<PathBuf>,
    /// The level at which CUDA C++ is optimized, with proofs, before it is compared
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", help_heading = cuda::HEADING)]
    level: Level,
    /// What an `atomicrmw` or a `cmpxchg` that is seq_cst with no scope means, against PTX [default: cuda for a .cu file, else llvm]
    #[arg(long, value_name = "MEANING")]
    atomics: Option<Atomics>,
    #[command(flatten)]
    reading: TargetArguments,
    /// Write each function's verdict and counterexample as JSON, or as a page if FILE ends in .html
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// How many functions to work on at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    cache: CacheArguments,
    #[command(flatten)]
    clang: ClangArguments,
}

impl Arguments {
    /// The source and the target. CUDA C++ is compiled for the GPU that the PTX is for.
    fn read(&self) -> Result<(Input, Option<Input>), Diagnostic> {
        self.clang.check_use(self.target.iter().chain([&self.source]))?;
        let read = |path: &Path, arch| self.clang.reader(self.level, arch).with_lines().read(path);
        let (arch, is_cuda) = (self.reading.arch.given(), cuda::is_source(&self.source));
        let plain = (!is_cuda).then(|| Input::read(&self.source)).transpose()?;
        let target = self.target.as_deref().map(|path| read(path, arch)).transpose()?;
        let of_ptx = || veriptx_syntax::ptx::target(&target.as_ref()?.text)?.parse().ok();
        Ok((plain.map_or_else(|| read(&self.source, arch.or_else(of_ptx)), Ok)?, target))
    }

    /// Replaces CUDA C++ by what `opt` makes of it. As clang writes it, it is too far from any other version to compare.
    fn optimize(
        &self,
        path: &Path,
        input: &mut Input,
        module: &mut Module,
        pipeline: &Pipeline,
    ) -> Result<(), Diagnostic> {
        let optimized = Bar::new(false).during("optimizing", || pipeline.run(module.clone()));
        let text = optimized.map_err(Diagnostic::error)?.0.to_string();
        *input = Input { name: format!("{} (as IR after -{})", path.display(), self.level), text };
        *module = input.parse_ir()?;
        Diagnostic::note(format!(
            "{} is judged as `veriptx opt -{}` compiles it",
            path.display(),
            self.level
        ))
        .print();
        Ok(())
    }
}

pub fn describe(FunctionVerdict { name, verdict, reason, counterexample, .. }: &FunctionVerdict) -> String {
    let head = format!("@{}: {verdict}", terminal::line(name));
    match (counterexample, reason) {
        (Some(counterexample), _) => {
            // Only a verdict starts in the first column, whatever names the counterexample quotes.
            let text =
                terminal::lines(&counterexample.to_string()).replace("\n  ", "\n").replace('\n', "\n  ");
            format!("{head}: {text}\n")
        }
        (_, Some(reason)) => format!("{head}: {}\n", terminal::line(reason)),
        _ => head + "\n",
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if files::is_stdio(&arguments.source) && arguments.target.as_deref().is_some_and(files::is_stdio) {
        return Err(Diagnostic::error("only one of the two inputs can be standard input"));
    }
    let outputs = Outputs::check(arguments.report.as_deref().into_iter().chain([Path::new("-")]))?;
    outputs.spare(arguments.target.iter().chain([&arguments.source]))?;
    let (mut input, mut target) = arguments.read()?;
    let mut source = input.parse_ir()?;
    super::start_threads(arguments.jobs, source.functions.len())?;
    let pipeline =
        Pipeline::for_level(arguments.level).with_solver(arguments.cache.solver(&arguments.solver));
    let solver = pipeline.solver();
    let is_cuda = Atomics::are_cuda(arguments.atomics, &arguments.source);
    let atomics = if is_cuda { verify::Atomics::Cuda } else { verify::Atomics::AsWritten };
    let mut target_ir = target.as_ref().filter(|it| !it.is_ptx()).map(Input::parse_ir).transpose()?;
    let ptx = target.as_ref().filter(|it| it.is_ptx()).map(|it| &*it.text);
    let mut assumptions = arguments.reading.align(&mut source, target_ir.as_mut(), ptx)?;
    assumptions.extend(is_cuda.then(|| "atomics=cuda".into()));
    if cuda::is_source(&arguments.source) {
        arguments.optimize(&arguments.source, &mut input, &mut source, &pipeline)?;
        assumptions.push(format!("source=after-{}", arguments.level));
    }
    if let (Some(path), Some(input), Some(module)) = (&arguments.target, &mut target, &mut target_ir)
        && cuda::is_source(path)
    {
        arguments.optimize(path, input, module, &pipeline)?;
        assumptions.push(format!("target=after-{}", arguments.level));
    }
    let judge = || match (&target_ir, &target) {
        (Some(target), _) => check::modules(&source, target, solver),
        (None, Some(target)) => check::ptx(&source, &target.text, atomics, solver),
        (None, None) => check::pair(&source, solver),
    };
    let mut report = Bar::new(false).during("checking", judge).map_err(|error| match (error, &target) {
        (check::Error::Ptx(error), Some(target)) => target.explain(error),
        (check::Error::Missing(name), _) => Diagnostic::error(format!(
            "{} does not define @{name}: give one file that defines @src and @tgt, or two files",
            input.name
        )),
        (error, _) => Diagnostic::error(error),
    })?;
    report.assumptions = assumptions;

    files::write_report(arguments.report.as_deref(), &report, || {
        let panes = Vec::from_iter([&input].into_iter().chain(&target).map(Input::pane));
        html::of_check(&report, &report.assumptions, &panes)
    })?;
    if !arguments.report.as_deref().is_some_and(files::is_stdio) {
        files::write(Path::new("-"), &report.functions.iter().map(describe).collect::<String>())?;
    }
    for (side, names) in [("source", &report.only_in_source), ("target", &report.only_in_target)] {
        if !names.is_empty() {
            Diagnostic::note(format!("only the {side} defines @{}", terminal::line(&names.join(", @"))))
                .print();
        }
    }
    if report.functions.is_empty() {
        Diagnostic::error(format!("nothing is proved, since {} has no function to judge", input.name))
            .print();
    }
    Ok(Status::of([report.verdict()].into_iter()))
}
