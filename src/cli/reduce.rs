//! `veriptx reduce`.

use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io, panic};

use veriptx::internal::fuzz::{Fault, Trial};
use veriptx::internal::reduce;
use veriptx::ir::Module;
use veriptx::ir::exec::Launch;
use veriptx::pipeline::Pipeline;

use super::diagnostic::tell;
use super::files;
use super::input::Input;
use super::outputs::Outputs;
use super::pass_options::PassOptions;
use super::solver::SolverArguments;
use super::{Diagnostic, Status};

#[derive(clap::Args)]
#[command(
    after_help = "Example: veriptx reduce big.ll --test 'llc \"$1\" 2>&1 | grep -q \"Cannot select\"' -o small.ll"
)]
pub struct Arguments {
    /// LLVM IR as text, or - for standard input
    input: PathBuf,
    /// Where to write, or - for standard output
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// A shell command that exits with 0 if the file "$1" still fails [default: look for a fault of veriptx]
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["launch", "passes"])]
    test: Option<String>,
    /// Count it as a fault if optimizing, or writing PTX, changes the results of this launch
    #[arg(long, value_name = "FILE")]
    launch: Option<PathBuf>,
    /// The passes to look for a fault in
    #[arg(long, value_name = "LIST", default_value = "default<O2>")]
    passes: String,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    pass_options: PassOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if files::is_stdio(&arguments.input) && arguments.launch.as_deref().is_some_and(files::is_stdio) {
        return Err(Diagnostic::error("the program and the launch cannot both be standard input"));
    }
    if files::has_extension(&arguments.output, "ptx") {
        return Err(files::cannot_write(&arguments.output, "`reduce` writes LLVM IR. Name a .ll file"));
    }
    Outputs::check([&*arguments.output])?.spare(arguments.launch.iter().chain([&arguments.input]))?;
    let input = Input::read(&arguments.input)?;
    let module = input.parse_ir()?;
    let small = match &arguments.test {
        Some(command) => by_command(module, command)?,
        None => by_own_fault(module, arguments)?,
    };
    let text = small.to_string();
    files::write(&arguments.output, &text)?;
    tell(&format!("{}: {} lines, and now {}", input.name, input.text.lines().count(), text.lines().count()));
    Ok(Status::Done)
}

fn by_command(module: Module, command: &str) -> Result<Module, Diagnostic> {
    let cannot_run = |error: io::Error| Diagnostic::error(format!("cannot run the test: {error}"));
    let scratch = tempfile::tempdir().map_err(cannot_run)?;
    let path = scratch.path().join("candidate.ll");
    let fails =
        |module: &Module| fs::write(&path, module.to_string()).and_then(|()| succeeds(command, &path));
    if !fails(&module).map_err(cannot_run)? {
        return Err(Diagnostic::error(
            "the test does not exit with 0 on the input, so there is nothing to keep",
        ));
    }
    Ok(reduce(module, |candidate| fails(candidate).unwrap_or(false)))
}

fn succeeds(command: &str, file: &Path) -> io::Result<bool> {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", command, "test"])
        .arg(file)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Ok(shell.status()?.success())
}

fn by_own_fault(module: Module, arguments: &Arguments) -> Result<Module, Diagnostic> {
    let launch = arguments.launch.as_deref().map(|path| Input::read(path)?.parse_launch()).transpose()?;
    let launch = launch.as_ref().map(|file| &file.launch);
    let mut pipeline = Pipeline::parse(&arguments.passes).map_err(Diagnostic::error)?;
    arguments.pass_options.apply(&mut pipeline).map_err(Diagnostic::error)?;
    let pipeline = pipeline.with_solver(arguments.solver.solver());
    if Trial::new(module.clone(), launch).is_none() {
        return Err(Diagnostic::error("the launch does not run to its end on the input: see veriptx run"));
    }
    let Some(first) = fault(&module, launch, &pipeline) else {
        return Err(Diagnostic::error(
            "veriptx shows no fault on the input: say what to keep with --test or --launch",
        ));
    };
    tell(&format!("keeping this: {first}"));
    panic::set_hook(Box::new(|_| {}));
    let is_same_kind = |fault: Fault| discriminant(&fault) == discriminant(&first);
    Ok(reduce(module, |candidate| fault(candidate, launch, &pipeline).is_some_and(is_same_kind)))
}

fn fault(module: &Module, launch: Option<&Launch>, pipeline: &Pipeline) -> Option<Fault> {
    let check = || {
        let trial = Trial::new(module.clone(), launch)?;
        let optimized = trial.round_trip().and_then(|()| trial.optimize(pipeline));
        optimized
            .and_then(|(module, _)| {
                if launch.is_some() { trial.emit(&module, pipeline.solver()).map(drop) } else { Ok(()) }
            })
            .err()
    };
    panic::catch_unwind(panic::AssertUnwindSafe(check)).unwrap_or(Some(Fault::Panic))
}
