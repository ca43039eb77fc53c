//! Runs `opt` and then `llc`, and follows what they print.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};

use rustc_hash::FxHashMap;
use veriptx_ir::{Module, OrderedSet};
use veriptx_search::Solver;

use super::chain::{Chain, Event};
use super::log::{Dump, Moment, OUTPUT, Reader, Scope};
use super::{Audit, Error, step};
use crate::llvm;
use crate::pipeline::Level;
use crate::ptx::Arch;
use crate::report::{AuditReport, AuditStep, Tool};

/// From this size on, a first run finds the passes that change anything. LLVM otherwise prints the whole module twice
/// for each pass on each function, only to compare the two.
const LARGE_MODULE_BYTES: usize = 16 << 10;
/// The passes after which `-print-changed` may print nothing, since their loop is gone.
const DELETING_PASSES: &str = "loop-deletion,loop-unroll-full,simple-loop-unswitch,loop-simplifycfg";
const FIRST_PASS_OF_LLC: &str = "pre-isel-intrinsic-lowering";
/// An argument has a limit on its length.
const NUMBERS_PER_ARGUMENT: usize = 4096;

/// A program with the arguments that say what it does, and not yet what it prints.
#[derive(Clone)]
pub(super) struct Invocation {
    pub tool: Tool,
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

/// The programs of an audit.
pub(crate) struct Compiler<'a> {
    pub(super) audit: &'a Audit,
    pub(super) opt: PathBuf,
    pub(super) llc: Option<PathBuf>,
}

/// The first line of `messages` that says what went wrong.
pub(super) fn complaint<'m>(mut messages: impl Iterator<Item = &'m str> + Clone) -> Option<&'m str> {
    let is_error =
        |line: &&str| ["error", "ERROR", "Assertion", "UNREACHABLE"].iter().any(|it| line.contains(it));
    messages.clone().find(is_error).or_else(|| messages.find(|it| !it.contains("warning: ")))
}

impl Audit {
    pub(super) fn find_opt(&self) -> Result<PathBuf, Error> {
        self.opt.path.clone().or_else(|| llvm::find("opt")).ok_or(Error::Missing("opt"))
    }
}

impl<'a> Compiler<'a> {
    pub fn find(audit: &'a Audit) -> Result<Self, Error> {
        let opt = audit.find_opt()?;
        let llc =
            || audit.llc.path.clone().or_else(|| llvm::find_beside(&opt, "llc")).ok_or(Error::Missing("llc"));
        Ok(Self { audit, llc: audit.runs_llc.then(llc).transpose()?, opt })
    }

    pub fn version(&self) -> Option<String> {
        llvm::version(&self.opt)
    }

    /// That of `opt`, and that of `llc` if it is to run.
    pub(super) fn invocations(
        &self,
        module: &Module,
    ) -> Result<(Arch, Invocation, Option<Invocation>), Error> {
        let audit = self.audit;
        let stated = || Arch::of(module).map_err(|error| Error::Target(format!("{error}: give --arch")));
        let arch = audit.arch.map_or_else(|| stated().map(Option::unwrap_or_default), Ok)?;
        let invocation = |tool, program: &Path, own: &[Option<String>], others: &[OsString]| {
            let is_stated = module.triple.as_ref().is_some_and(|it| !it.is_empty());
            let machine =
                [(!is_stated).then(|| "-mtriple=nvptx64-nvidia-cuda".into()), Some(format!("-mcpu={arch}"))];
            let ours = own.iter().chain(&machine).flatten().map(OsString::from);
            Invocation {
                tool,
                program: program.into(),
                arguments: ours.chain(others.iter().cloned()).collect(),
            }
        };
        let passes = match audit.passes.as_deref() {
            Some("") => "-passes=verify".into(),
            Some(passes) => format!("-passes={passes}"),
            None => format!("-{}", audit.level),
        };
        let opt = invocation(Tool::Opt, &self.opt, &[Some("-S".into()), Some(passes)], &audit.opt.arguments);
        // llc takes the version of PTX only from its options.
        let features =
            module.functions.values().filter_map(|it| it.attributes.function.text("target-features"));
        let versions = features
            .flat_map(|it| it.split(','))
            .filter_map(|it| it.strip_prefix("+ptx")?.parse::<u32>().ok());
        let is_chosen = audit.llc.arguments.iter().any(|it| it.to_string_lossy().contains("+ptx"));
        let own = [
            Some(format!(
                "-{}",
                if matches!(audit.level, Level::Os | Level::Oz) { Level::O2 } else { audit.level }
            )),
            versions.max().filter(|_| !is_chosen).map(|version| format!("-mattr=+ptx{version}")),
            audit.contracts_fast.then(|| "-fp-contract=fast".into()),
        ];
        Ok((arch, opt, self.llc.as_deref().map(|llc| invocation(Tool::Llc, llc, &own, &audit.llc.arguments))))
    }

    /// With `only`, the steps of other passes are not judged, and only its program runs.
    pub fn audit(
        &self,
        kernel: &str,
        only: Option<(Tool, &str)>,
        solver: &Solver,
        on_step: impl FnMut(&AuditStep) + Send,
    ) -> Result<AuditReport, Error> {
        let module = super::read(kernel)?;
        let (arch, opt, llc) = self.invocations(&module)?;
        let mut pending = Vec::from_iter(llc.into_iter().chain([opt]));
        pending.retain(|it| only.is_none_or(|only| only.0 == it.tool));
        let commands = pending.iter().rev().map(ToString::to_string).collect();
        let mut events = Events { pending, running: None, ir: kernel.into(), is_written: false };
        let is_wanted = |pass: &String| only.is_none_or(|only| only.1 == pass);
        let links = Chain::new(Some(module), &mut events)
            .filter(|it| it.as_ref().map_or(true, |it| is_wanted(&it.pass)));
        let mut report =
            step::judge_all(&Audit { arch: Some(arch), ..self.audit.clone() }, links, solver, on_step)?;
        (report.commands, report.optimized) = (commands, Some(events.ir).filter(|it| it != kernel));
        Ok(report)
    }
}

/// As a shell would take it.
impl std::fmt::Display for Invocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = [self.program.as_os_str()].into_iter().chain(self.arguments.iter().map(|it| &**it));
        let words = Vec::from_iter(words.map(|it| it.to_string_lossy()));
        f.write_str(&shlex::try_join(words.iter().map(|it| &**it)).unwrap_or_default())
    }
}

impl Invocation {
    pub fn start(&self, printing: &[String], input: &str) -> Result<Run, Error> {
        let start = || {
            let output = tempfile::tempfile()?;
            let mut command = Command::new(&self.program);
            command.args(&self.arguments).args(printing).stdin(llvm::input(input.as_bytes())?);
            let mut child = command.stdout(output.try_clone()?).stderr(Stdio::piped()).spawn()?;
            let log = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
            let dumps = Reader::new(BufReader::with_capacity(1 << 16, log));
            Ok(Run {
                tool: self.tool,
                program: self.program.clone(),
                child,
                dumps,
                output,
                has_dumped: false,
            })
        };
        start().map_err(|source| Error::Io { program: self.program.clone(), source })
    }

    /// The options that print the whole module at the start, and after at least each pass that changes it.
    fn printing(&self, input: &str) -> Vec<String> {
        let is_large = input.len() >= LARGE_MODULE_BYTES;
        let options = match self.tool {
            Tool::Opt => is_large
                .then(|| self.by_number(input))
                .flatten()
                .unwrap_or_else(|| vec!["-print-changed".into(), format!("-print-after={DELETING_PASSES}")]),
            Tool::Llc => vec![
                format!("-print-before={FIRST_PASS_OF_LLC}"),
                is_large.then(|| self.by_name(input)).flatten().unwrap_or("-print-after-all".into()),
            ],
        };
        options.into_iter().chain(["-print-module-scope".into()]).collect()
    }

    /// For `opt`, from a run that prints only functions. `None` if it is too old, or fails.
    fn by_number(&self, input: &str) -> Option<Vec<String>> {
        // An opt that takes no list of numbers refuses the last.
        let trial = [
            "-print-changed",
            "-print-loop-func-scope",
            "-print-pass-numbers",
            "-print-after-pass-number=0,0",
        ];
        let mut run = self.start(&trial.map(String::from), input).ok()?;
        let mut numbers = Vec::from_iter(run.dumps.by_ref().filter_map(|it| it.number));
        numbers.extend(&run.dumps.unseen_numbers);
        run.finish().ok()?;
        let list = |numbers: &[u32]| Vec::from_iter(numbers.iter().map(u32::to_string)).join(",");
        let lists =
            numbers.chunks(NUMBERS_PER_ARGUMENT).map(|it| format!("-print-after-pass-number={}", list(it)));
        Some(lists.chain(["-print-before-pass-number=1".into()]).collect())
    }

    /// For `llc`, likewise. It can only name passes, and prints after each of their runs.
    fn by_name(&self, input: &str) -> Option<String> {
        let mut run = self.start(&["-print-after-all".into()], input).ok()?;
        let (mut names, mut last, mut functions) = (OrderedSet::default(), None, FxHashMap::default());
        for Dump { pass, scope, text, .. } in run.dumps.by_ref() {
            let header = text.lines().find(|it| it.starts_with("define ")).unwrap_or_default().to_owned();
            if scope != Scope::Functions || functions.insert(header, text.clone()) != Some(text) {
                names.insert(pass.clone());
            }
            last = Some(pass);
        }
        run.finish().ok()?;
        names.insert(last?);
        Some(format!("-print-after={}", Vec::from_iter(names).join(",")))
    }
}

/// A program at work. It is ended if it is dropped.
pub(super) struct Run {
    tool: Tool,
    program: PathBuf,
    child: Child,
    dumps: Reader<BufReader<ChildStderr>>,
    output: File,
    has_dumped: bool,
}

impl Run {
    /// What it wrote, or what it said on failing.
    pub fn finish(&mut self) -> Result<String, String> {
        self.dumps.by_ref().for_each(drop);
        let (status, mut bytes) = (self.child.wait().map_err(|error| error.to_string())?, Vec::new());
        if !status.success() {
            let said = complaint(self.dumps.messages.iter().map(String::as_str));
            return Err(said.map_or(status.to_string(), Into::into));
        }
        self.output
            .rewind()
            .and_then(|()| self.output.read_to_end(&mut bytes))
            .map_err(|error| error.to_string())?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Each program starts when the one before it has ended, on what that wrote.
struct Events {
    /// The last runs first.
    pending: Vec<Invocation>,
    running: Option<Run>,
    ir: String,
    /// Whether the last event was what `opt` wrote.
    is_written: bool,
}

impl Events {
    fn advance(&mut self, mut run: Run) -> Result<Event, Error> {
        if let Some(dump) = run.dumps.next() {
            let dump = Dump { tool: run.tool, ..dump };
            run.has_dumped = true;
            self.running = Some(run);
            return Ok(Event::Live(dump));
        }
        let failed = |run: &Run, message| Err(Error::Failed { program: run.program.clone(), message });
        match (run.finish(), run.tool) {
            (Err(message), _) if !run.has_dumped => failed(&run, message),
            (Ok(_), _) if !run.has_dumped => failed(&run, "it printed no IR to its standard error".into()),
            (Err(message), tool) => {
                self.pending.clear();
                Ok(Event::Failure(tool, format!("{tool} failed: {message}")))
            }
            (Ok(ptx), Tool::Llc) => Ok(Event::Ptx(ptx)),
            (Ok(text), tool) => {
                (self.ir, self.is_written) = (text.clone(), true);
                let (pass, unseen) = (OUTPUT.into(), std::mem::take(&mut run.dumps.unseen));
                let (moment, scope) = (Moment::After, Scope::Module);
                Ok(Event::Live(Dump { tool, moment, pass, unseen, scope, text, line: 0, number: None }))
            }
        }
    }
}

impl Iterator for Events {
    type Item = Result<Event, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if std::mem::take(&mut self.is_written) {
            return Some(Ok(Event::Written));
        }
        let start = |it: Invocation| it.start(&it.printing(&self.ir), &self.ir);
        let event = self.running.take().map(Ok).or_else(|| self.pending.pop().map(start))?;
        Some(event.and_then(|run| self.advance(run)).inspect_err(|_| self.pending.clear()))
    }
}
