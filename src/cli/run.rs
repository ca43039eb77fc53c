//! `veriptx run`.

use std::path::{Path, PathBuf};

use veriptx::ir::exec::{self, Finding, Options};

use super::diagnostic::tell;
use super::files;
use super::input::Input;
use super::outputs::Outputs;
use super::target::ArchArgument;
use super::{Diagnostic, Status};

#[derive(clap::Args)]
#[command(after_help = "Example: veriptx run examples/particles.ll --launch examples/particles.json")]
pub struct Arguments {
    /// LLVM IR or PTX, or - for standard input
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
}

/// Prints `diagnostic` at the finding's instruction, and then the other party's.
fn print(input: &Input, diagnostic: Diagnostic, finding: &Finding) {
    input.locate(diagnostic.with_note(format!("in {}", finding.at)), finding.at.line).print();
    if let Some(other) = &finding.other {
        input.locate(Diagnostic::note(format!("the other is {other}")), other.line).print();
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Diagnostic> {
    if files::is_stdio(&arguments.input) && files::is_stdio(&arguments.launch) {
        return Err(Diagnostic::error("the program and the launch cannot both be standard input"));
    }
    Outputs::check([Path::new("-")])?.spare([&arguments.input, &arguments.launch])?;
    let (input, json) = (Input::read(&arguments.input)?, Input::read(&arguments.launch)?);
    let mut module = input.parse_ir_or_ptx()?;
    arguments.arch.complete(&mut module)?;
    let file = json.parse_launch()?;
    let mut options = Options::default();
    (options.seed, options.check_races, options.max_steps) =
        (arguments.seed, !arguments.no_race_check, arguments.max_steps);

    let outcome = match exec::run(&module, &file.launch, &options) {
        Ok(outcome) => outcome,
        Err(exec::Error::Unsupported(finding)) => {
            print(&input, Diagnostic::error(&finding.message), &finding);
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
    outcome.warnings.iter().for_each(|warning| print(&input, Diagnostic::warning(&warning.message), warning));
    if let Some(fault) = &outcome.fault {
        print(&input, Diagnostic::error(&fault.message), fault);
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
