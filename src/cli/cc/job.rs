//! One program of a build, and how it is run.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fmt, thread};

use super::link;
use crate::cli::cuda::cannot_run;
use crate::cli::diagnostic::tell;
use crate::cli::{Diagnostic, signals};

const TICK: Duration = Duration::from_millis(5);
/// Ctrl-C reaches the child too, which gets this long to remove its own files.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Job {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

impl Job {
    pub fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|it| it == flag)
    }

    /// The arguments that are text, as all flags are.
    pub fn flags(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.arguments.iter().filter_map(|it| it.to_str())
    }

    /// What follows each `flag`.
    pub fn values(&self, flag: &str) -> impl DoubleEndedIterator<Item = &OsStr> {
        self.arguments.windows(2).filter(move |pair| pair[0] == flag).map(|pair| &*pair[1])
    }

    /// What follows the last `flag`, which is the one that counts.
    pub fn value(&self, flag: &str) -> Option<&OsStr> {
        self.values(flag).next_back()
    }

    /// Whether it is clang's compiler proper, and not an assembler or a linker.
    pub fn is_compiler(&self) -> bool {
        self.arguments.first().is_some_and(|it| it == "-cc1")
    }

    pub fn is_cuda(&self) -> bool {
        self.is_compiler() && self.value("-x").is_some_and(|it| it.as_encoded_bytes().starts_with(b"cuda"))
    }
}

/// As `clang -v` shows it, which CMake reads.
impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " {:?}", self.program.to_string_lossy())?;
        self.arguments.iter().map(|it| it.to_string_lossy()).try_for_each(|word| {
            match word.is_empty() || word.contains([' ', '"', '\\', '$', '\n']) {
                true => write!(f, " {word:?}"),
                false => write!(f, " {word}"),
            }
        })
    }
}

pub struct Runner<'a> {
    /// For temporary files, those of the jobs too.
    pub scratch: &'a Path,
    pub is_verbose: bool,
    /// The driver could not see the terminal, as its plan went into a pipe.
    pub has_colour: bool,
}

impl Runner<'_> {
    /// Gives the exit status.
    pub fn run(&self, job: &Job, input: Option<File>) -> Result<u8, Diagnostic> {
        if self.is_verbose {
            tell(&job.to_string());
        }
        let mut command = Command::new(&job.program);
        command
            .args(&job.arguments)
            .args((self.has_colour && job.is_compiler()).then_some("-fcolor-diagnostics"));
        command.env("TMPDIR", self.scratch).stdin(input.map_or_else(Stdio::inherit, Stdio::from));
        command.envs(link::search_path(job).map(|path| ("PATH", path)));
        let status = command.spawn().and_then(wait).map_err(|error| match error.kind() {
            ErrorKind::NotFound if link::is_device_link(job) => cannot_run(&job.program, error)
                .with_note("it is part of clang, which Debian and Ubuntu pack as clang-tools".into()),
            _ => cannot_run(&job.program, error),
        })?;
        let code = status.code().and_then(|it| u8::try_from(it).ok());
        code.ok_or_else(|| Diagnostic::error(format!("{} was ended by {status}", job.program.display())))
    }
}

/// Ends `child` if this program is told to end.
fn wait(mut child: Child) -> io::Result<ExitStatus> {
    while !signals::is_pending() {
        match child.try_wait()? {
            Some(status) => return Ok(status),
            None => thread::sleep(TICK),
        }
    }
    thread::sleep(GRACE);
    child.kill().and_then(|()| child.wait())?;
    Err(ErrorKind::Interrupted.into())
}
