//! Takes over the jobs that generate device code. A plan that would get any by another way is refused.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use veriptx::internal::llvm;
use veriptx::pipeline::Level;
use veriptx::ptx::Arch;

use super::job::{Job, Runner};
use super::options::Options;
use crate::cli::{Diagnostic, clang_ir};

/// What the compiler can be told to do that generates no code.
const HARMLESS: [&str; 6] = ["-E", "-Eonly", "-fsyntax-only", "-emit-pch", "-analyze", "-ast-dump"];
const GENERATING: [&str; 4] = ["-S", "-emit-obj", "-emit-llvm", "-emit-llvm-bc"];

pub enum Step<'a> {
    AsPlanned(&'a Job),
    Proved(Unit<'a>),
}

impl Step<'_> {
    pub fn unit(&self) -> Option<&Unit<'_>> {
        match self {
            Self::AsPlanned(_) => None,
            Self::Proved(unit) => Some(unit),
        }
    }
}

/// One source file for one GPU.
pub struct Unit<'a> {
    /// What would have written its PTX.
    job: &'a Job,
    /// The file's name, with no folder.
    pub source: &'a OsStr,
    pub arch: Arch,
    pub level: Level,
    /// The newest version of PTX that the toolkit takes, such as `88`.
    pub ptx_version: Option<&'a str>,
    pub output: &'a OsStr,
}

pub fn refuse(what: impl std::fmt::Display, advice: &str) -> Diagnostic {
    Diagnostic::error(format!("{what}, so its device code would not be proved")).with_note(advice.into())
}

pub const ON_LTO: &str = "remove -foffload-lto. -fgpu-rdc links device code without it";

pub fn steps(jobs: &[Job]) -> Result<Vec<Step<'_>>, Diagnostic> {
    let steps: Vec<_> = jobs.iter().map(|job| step(job, jobs)).collect::<Result<_, _>>()?;
    let is_ours = |word: &OsString| steps.iter().filter_map(Step::unit).any(|it| it.output == word);
    let is_ptxas = |job: &&Job| job.has("--gpu-name") && job.has("--output-file");
    match jobs.iter().filter(is_ptxas).all(|job| job.arguments.iter().any(is_ours)) {
        true => Ok(steps),
        false => Err(refuse("this would assemble PTX that veriptx did not write", "give the CUDA source")),
    }
}

/// For `-g -O0`, clang has ptxas look for debug sections. Our PTX has only line numbers, so it is asked for those.
pub fn with_line_info(job: &Job) -> Job {
    let mut job = job.clone();
    if let Some(at) = job.arguments.windows(2).position(|it| it == ["-g", "--dont-merge-basicblocks"]) {
        job.arguments.splice(at..=at, ["-O0".into(), "-lineinfo".into()]);
    }
    job
}

fn is_for_device(job: &Job) -> bool {
    let is_nvptx = job.value("-triple").is_some_and(|it| it.as_encoded_bytes().starts_with(b"nvptx"));
    job.is_compiler() && (is_nvptx || job.has("-fcuda-is-device"))
}

fn step<'a>(job: &'a Job, all: &[Job]) -> Result<Step<'a>, Diagnostic> {
    let action = job.flags().rfind(|it| HARMLESS.contains(it) || GENERATING.contains(it));
    if !is_for_device(job) || action.is_some_and(|it| HARMLESS.contains(&it)) {
        return Ok(Step::AsPlanned(job));
    }
    let source = job.value("-main-file-name").unwrap_or("the input".as_ref());
    let (name, output) = (source.display(), job.value("-o"));
    // OpenMP's runtime for the device is bitcode, which the linker would compile.
    let is_cuda = job.has("-fcuda-is-device") && !job.flags().any(|it| it.starts_with("-fopenmp-is-"));
    if !is_cuda || job.value("-triple") != Some("nvptx64-nvidia-cuda".as_ref()) {
        let what = format!("{name} is not compiled as CUDA for nvptx64");
        return Err(refuse(what, "OpenMP offloading, HIP, SPIR-V and 32-bit code need clang++ itself"));
    }
    if job.flags().any(|it| it.starts_with("-flto")) {
        return Err(refuse(format!("{name} would be optimized by the linker"), ON_LTO));
    }
    // With -save-temps, the front end is a job of its own.
    let is_compiled_later =
        all.iter().any(|it| is_for_device(it) && it.arguments.last().map(|it| &**it) == output);
    match (action, output) {
        (Some("-S"), Some(output)) => Unit::new(job, source, output).map(Step::Proved),
        (Some("-emit-llvm-bc"), _) if is_compiled_later && job.has("-disable-llvm-passes") => {
            Ok(Step::AsPlanned(job))
        }
        (Some("-emit-llvm" | "-emit-llvm-bc"), _) => Err(refuse(
            format!("{name} would be written as LLVM's IR"),
            "remove -emit-llvm. `veriptx opt FILE.cu -o FILE.ll` writes IR that is proved",
        )),
        _ => Err(refuse(format!("clang does not plan to write {name} as PTX"), "-### shows its plan")),
    }
}

impl<'a> Unit<'a> {
    fn new(job: &'a Job, source: &'a OsStr, output: &'a OsStr) -> Result<Self, Diagnostic> {
        let arch = job.value("-target-cpu").unwrap_or_default().to_string_lossy();
        let level = |flag: &str| match flag.strip_prefix("-O")? {
            "" | "g" => Some(Level::O1),
            "fast" => Some(Level::O3),
            number if number.parse::<u32>().is_ok_and(|it| it > 3) => Some(Level::O3),
            other => other.parse().ok(),
        };
        Ok(Self {
            job,
            source,
            arch: arch.parse().map_err(Diagnostic::error)?,
            level: job.flags().rev().find_map(level).unwrap_or(Level::O0),
            ptx_version: job.values("-target-feature").rev().find_map(|it| it.to_str()?.strip_prefix("+ptx")),
            output,
        })
    }

    /// The planned job, cut short so that it writes to `ir` what it would have optimized.
    fn front_end(&self, ir: &Path) -> Job {
        let mut job = self.job.clone();
        for index in 1..job.arguments.len() {
            if self.job.arguments[index] == "-S" {
                job.arguments[index] = "-emit-llvm".into();
            } else if self.job.arguments[index - 1] == "-o" {
                job.arguments[index] = ir.into();
            }
        }
        job.arguments.insert(1, "-disable-llvm-passes".into());
        job
    }

    /// Gives the exit status. The PTX is written only if it is proved.
    pub fn compile(&self, options: &Options, runner: &Runner<'_>) -> Result<u8, Diagnostic> {
        let no_ir =
            |error| Diagnostic::error(format!("clang gave no IR for {}: {error}", self.source.display()));
        // A folder of its own, so that the IR of an earlier unit cannot pass for this one's.
        let folder = tempfile::tempdir_in(runner.scratch).map_err(no_ir)?;
        let ir = folder.path().join("device.ll");
        if let failure @ 1.. = runner.run(&self.front_end(&ir), None)? {
            return Ok(failure);
        }
        let ir = fs::read_to_string(ir).map_err(no_ir)?;
        let ir = clang_ir::prepare(&ir);
        let program = std::env::current_exe().unwrap_or_else(|_| env!("CARGO_BIN_NAME").into());
        let opt = Job { program, arguments: options.for_unit(self, runner.is_verbose) };
        // On standard input it has the same name in every run, as the cache needs.
        let status = runner.run(&opt, Some(llvm::input(ir.as_bytes()).map_err(no_ir)?))?;
        if status != 0 {
            Diagnostic::note(format!("{} is not compiled for {}", self.source.display(), self.arch)).print();
        }
        Ok(status)
    }
}
