//! `veriptx run`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use veriptx::ir::exec::{self, Finding, Location, Options};
use veriptx::pipeline::Level;

use super::cuda::{self, ClangArguments};
use super::diagnostic::tell;
use super::files;
use super::input::Input;
use super::outputs::Outputs;
use super::target::ArchArgument;
use super::{Diagnostic, Status, kernel_name, source_lines};

#[derive(clap::Args)]
#[command(after_help = "Example: veriptx run examples/particles.ll --launch examples/particles.json")]
pub struct Arguments {
    /// CUDA C++, LLVM IR or PTX, or - for standard input
    input: PathBuf,
    /// The kernel, grid and arguments, as JSON
    #[arg(long, value_name = "FILE")]
    launch: PathBuf,
    #[command(flatten)]
    arch: ArchArgument,
    /// Decides the order in which threads run
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// Do not look for data races, which is faster
    #[arg(long)]
    no_race_check: bool,
    /// Stop after this many instructions, over all threads
    #[arg(long, value_name = "N", default_value_t = Options::default().max_steps)]
    max_steps: u64,
    /// The most cores to use [default: all]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// For the Python package: print the kernel's symbol and the module as they would be run, and stop
    #[arg(long, hide = true)]
    prepare: bool,
    #[command(flatten)]
    clang: ClangArguments,
}

/// Prints `diagnostic` at the finding's instruction, and then the other party's.
fn print(input: &Input, is_cuda: bool, diagnostic: Diagnostic, finding: &Finding) {
    let locate = |diagnostic, at: &Location| match is_cuda.then(|| source_lines::find(at)).flatten() {
        Some((source, line)) => source.locate(diagnostic, Some(line)),
        None => input.locate(diagnostic, at.line),
    };
    let describe = |at: &Location| match kernel_name::demangle(&at.function).filter(|_| is_cuda) {
        Some(name) => at.to_string().replacen(&format!("@{}", at.function), &name, 1),
        None => at.to_string(),
    };
    locate(diagnostic.with_note(format!("in {}", describe(&finding.at))), &finding.at).print();
    if let Some(other) = &finding.other {
        locate(Diagnostic::note(format!("the other is {}", describe(other))), other).print();
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if files::is_stdio(&arguments.input) && files::is_stdio(&arguments.launch) {
        return Err(Diagnostic::error("the program and the launch cannot both be standard input"));
    }
    Outputs::check([Path::new("-")])?.spare([&arguments.input, &arguments.launch])?;
    arguments.clang.check_use([&arguments.input])?;
    let reader = arguments.clang.reader(Level::default(), arguments.arch.given()).with_lines();
    let (input, json) = (reader.read(&arguments.input)?, Input::read(&arguments.launch)?);
    let mut module = input.parse_ir_or_ptx()?;
    arguments.arch.complete(&mut module)?;
    let mut file = json.parse_launch()?;
    file.launch.kernel = kernel_name::resolve(&module, &file.launch.kernel)
        .map_err(|error| Diagnostic::error(format!("{}: {error}", json.name)))?;
    let is_cuda = cuda::is_source(&arguments.input);
    if is_cuda {
        module = source_lines::blame_callers(module)?;
    }
    if arguments.prepare {
        return files::write(Path::new("-"), &format!("{}\n{module}", file.launch.kernel))
            .map(|()| Status::Done);
    }
    let print = |diagnostic, finding: &Finding| print(&input, is_cuda, diagnostic, finding);
    let mut options = Options::default();
    (options.seed, options.check_races, options.max_steps, options.jobs) =
        (arguments.seed, !arguments.no_race_check, arguments.max_steps, arguments.jobs);

    let outcome = match exec::run(&module, &file.launch, &options) {
        Ok(outcome) => outcome,
        Err(exec::Error::Unsupported(finding)) => {
            print(Diagnostic::error(&finding.message), &finding);
            return Ok(Status::BadInput);
        }
        Err(error @ exec::Error::Launch { .. }) => {
            return Err(Diagnostic::error(format!("{}: {error}", json.name)));
        }
        Err(error) => return Err(Diagnostic::error(error)),
    };
    // Standard output is for the buffers.
    if !outcome.printed.is_empty() {
        tell(outcome.printed.strip_suffix('\n').unwrap_or(&outcome.printed));
    }
    outcome.warnings.iter().for_each(|warning| print(Diagnostic::warning(&warning.message), warning));
    if let Some(fault) = &outcome.fault {
        print(Diagnostic::error(&fault.message), fault);
        return Ok(Status::Refuted);
    }
    files::write(Path::new("-"), &(file.show_buffers(&outcome) + "\n"))?;
    if let Err(difference) = file.compare(&outcome) {
        Diagnostic::error(format!("wrong result: {difference}")).print();
        return Ok(Status::Refuted);
    }
    if file.has_expectations() {
        tell(&format!("{}: the result is as expected, after {} instructions", input.name, outcome.steps));
    }
    Ok(Status::Done)
}
