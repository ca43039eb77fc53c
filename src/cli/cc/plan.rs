//! The jobs that clang's driver would run, as `clang -###` prints them.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::{Command, Stdio};

use veriptx::internal::cuda;

use super::job::Job;
use super::options::CommandLine;
use crate::cli::Diagnostic;
use crate::cli::cuda::cannot_run;
use crate::cli::diagnostic::tell;

/// How the lines start that the driver prints of itself, after the one with its version.
const BANNER: [&str; 6] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    " (in-process)",
];
const VERSION: &str = "clang version ";
/// clang's default GPU, from version 19 on and before it.
const DEFAULT_ARCHS: [&str; 2] = ["sm_52", "sm_35"];

#[derive(Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
    /// All the other lines.
    messages: Vec<String>,
    /// The exit status, if the driver refuses the command line.
    pub failure: Option<u8>,
}

impl Plan {
    /// The temporary files of the plan are in `scratch`.
    pub fn ask(line: &CommandLine, defaults: &[OsString], scratch: &Path) -> Result<Self, Diagnostic> {
        let run = |command: &mut Command| {
            let done = command.env("TMPDIR", scratch).stdin(Stdio::null()).output();
            done.map_err(|error| cannot_run(&line.clang, error))
        };
        let done = run(Command::new(&line.clang).arg("-###").args(defaults).args(&line.arguments))?;
        let unreadable =
            || Diagnostic::error(format!("cannot read what `{} -###` prints", line.clang.display()));
        let mut plan = Self::parse(&done.stderr).ok_or_else(unreadable)?;
        // There is no banner after an unknown argument, or with one such as -dumpversion.
        if !plan.messages.iter().any(|it| it.contains(VERSION)) {
            let version = run(Command::new(&line.clang).arg("--version"))?.stdout;
            if !String::from_utf8_lossy(&version).contains(VERSION) {
                return Err(Diagnostic::error(format!("{} is not clang", line.clang.display())).with_note(
                    "veriptx cc works only with clang++. In CMake, set CMAKE_CUDA_COMPILER to it".into(),
                ));
            }
        }
        // Before version 18, the status is 0 after an error too.
        let has_error = plan.messages.iter().any(|it| it.contains(": error: "));
        if has_error || !done.status.success() {
            plan.failure = Some(done.status.code().and_then(|it| u8::try_from(it).ok()).unwrap_or(1).max(1));
        }
        Ok(plan)
    }

    fn parse(mut text: &[u8]) -> Option<Self> {
        let mut plan = Self::default();
        while !text.is_empty() {
            let mut words = Vec::new();
            while let Some(rest) = text.strip_prefix(b" \"") {
                let word;
                (word, text) = unquote(rest)?;
                words.push(word);
            }
            let end = text.iter().position(|&it| it == b'\n').unwrap_or(text.len());
            match words.split_first() {
                None => plan.messages.push(String::from_utf8_lossy(&text[..end]).into()),
                Some((program, rest)) if end == 0 => {
                    plan.jobs.push(Job { program: program.into(), arguments: rest.into() })
                }
                Some(_) => return None,
            }
            text = text.get(end + 1..).unwrap_or_default();
        }
        Some(plan)
    }

    pub fn is_for_default_arch(&self) -> bool {
        let is_default =
            |job: &Job| DEFAULT_ARCHS.iter().any(|it| job.value("-target-cpu") == Some(it.as_ref()));
        self.jobs.iter().any(|job| job.is_cuda() && is_default(job))
    }

    /// Whether `-v` is for the driver, and not a word that it hands on, as in `-Xcuda-ptxas -v`.
    pub fn is_verbose(&self) -> bool {
        self.jobs.iter().any(|it| it.is_compiler() && it.has("-v"))
    }

    /// Prints the driver's warnings and errors.
    pub fn print_messages(&self) {
        let is_verbose = self.is_verbose();
        let is_banner = |line: &str| line.contains(VERSION) || BANNER.iter().any(|it| line.starts_with(it));
        self.messages.iter().filter(|it| is_verbose || !is_banner(it)).for_each(|it| tell(it));
        if self.messages.iter().any(|it| cuda::lacks_toolkit(it)) {
            Diagnostic::note(format!("clang fails because {}", cuda::NO_TOOLKIT)).print();
        }
    }
}

/// The word up to the closing quote, and what follows that. It may hold any byte, a line's end too.
fn unquote(text: &[u8]) -> Option<(OsString, &[u8])> {
    let (mut word, mut bytes) = (Vec::new(), text.iter());
    loop {
        match *bytes.next()? {
            b'"' => return Some((OsString::from_vec(word), bytes.as_slice())),
            b'\\' => word.push(*bytes.next()?),
            byte => word.push(byte),
        }
    }
}
