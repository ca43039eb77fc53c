//! A counterexample as data, and as text.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use veriptx_exec::replay::{Object, Place, Use};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::print::Names;
use veriptx_ir::{Block, Function};

use super::difference::{Comparison, Difference};
use super::events;
use super::inputs::Trial;
use super::run::{Run, sample, show_byte};

/// How much of a long path, at each end, and of a long list is kept.
const MAX_STEPS: usize = 8;
const MAX_BYTES: usize = 32;
const MAX_ACTIONS: usize = 12;

/// An execution, replayed on both functions, in which the target does what the source cannot.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The first difference, in one line.
    pub difference: String,
    /// The instruction of each function that the difference is at, where it has one.
    pub source: Option<Site>,
    pub target: Option<Site>,
    /// One thread, or two if the difference is in which threads meet.
    pub threads: Vec<Thread>,
    pub objects: Vec<MemoryObject>,
    /// What other threads and unknown callees did, in order.
    pub others: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Site {
    pub function: String,
    /// As LLVM text.
    pub instruction: String,
    /// The line of the input.
    pub line: Option<u32>,
    /// `file:line` of the program that the input was compiled from, if it has debug information.
    pub origin: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Thread {
    /// The arguments, and then the special registers if either function reads one.
    pub inputs: Vec<Input>,
    pub source_path: Path,
    pub target_path: Path,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Input {
    pub name: String,
    /// A pointer is written `&object[byte]`.
    pub value: String,
}

/// The blocks that were run. Of a long path, only the two ends are kept.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Path {
    pub start: Vec<Step>,
    pub skipped: usize,
    pub end: Vec<Step>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    pub function: String,
    pub block: String,
    /// Of its first instruction.
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MemoryObject {
    pub name: String,
    pub space: &'static str,
    /// Its first offset and the one past its last, or `None` if it is larger than either function needs.
    pub extent: Option<(i64, i64)>,
    /// What the first bytes that matter hold on entry, by offset: two hexadecimal digits, or `pp` for poison.
    pub contents: BTreeMap<i64, String>,
}

fn site(run: &Run<'_>, place: Place<'_>) -> Site {
    let origin = run.subject.module.source_location(&place.data().metadata).filter(|it| it.line != 0);
    Site {
        function: place.function.name.to_string(),
        instruction: Names::new(place.function).inst(place.inst).trim().into(),
        line: Some(place.data().line).filter(|&line| line != 0),
        origin: origin.map(|it| format!("{}:{}", it.file, it.line)),
    }
}

fn path(run: &Run<'_>) -> Path {
    let step = |&(function, block): &(&Function, Block)| Step {
        function: function.name.to_string(),
        block: Names::new(function).block(block),
        line: function[block].insts.first().map(|&inst| function[inst].line).filter(|&line| line != 0),
    };
    let (start, rest) = run.path.split_at(run.path.len().min(MAX_STEPS));
    let skipped = rest.len().saturating_sub(MAX_STEPS / 2);
    Path { start: start.iter().map(step).collect(), skipped, end: rest[skipped..].iter().map(step).collect() }
}

fn thread(Comparison { script, source, target, .. }: &Comparison<'_>, is_one_of_two: bool) -> Thread {
    let (function, mut cells) = (source.function(), &script.arguments[..]);
    let names = Names::new(function);
    let argument =
        |param| Input { name: names.value(param), value: source.show(function.type_of(param), &mut cells) };
    let mut inputs: Vec<_> = function.params().map(argument).collect();
    let reads = |register: &str| {
        source.path.iter().chain(&target.path).take(1024).any(|&(function, block)| {
            let rows =
                function[block].insts.iter().filter_map(|&it| function[it].op.as_call()?.callee.intrinsic());
            rows.filter(|row| matches!(row.kind, Kind::Register(_))).any(|row| row.name.contains(register))
        })
    };
    let registers = [
        ("threadIdx", is_one_of_two || reads(".tid") || reads(".laneid"), script.thread_index()),
        ("blockDim", reads(".ntid"), script.block),
        ("blockIdx", reads(".ctaid"), script.block_index),
        ("gridDim", reads(".nctaid"), script.grid),
    ];
    let read = registers.into_iter().filter(|it| it.1);
    inputs.extend(
        read.map(|(name, _, [x, y, z])| Input { name: name.into(), value: format!("({x}, {y}, {z})") }),
    );
    Thread { inputs, source_path: path(source), target_path: path(target) }
}

/// The bytes that either side reads, and the one that `differs`, in order of address.
fn bytes_read(
    comparison: &Comparison<'_>,
    differs: Option<u64>,
    since: usize,
    wanted: impl Fn(u64) -> bool,
) -> Vec<u64> {
    let touches = [&comparison.source, &comparison.target].into_iter().flat_map(|run| run.touches());
    let reads = touches.filter(|it| it.usage == Use::Read && it.interval >= since && wanted(it.bytes.start));
    let mut bytes: Vec<_> = reads.flat_map(|it| sample(&it.bytes)).take(MAX_BYTES * 8).collect();
    bytes.extend(differs.filter(|&address| wanted(address)));
    bytes.sort_unstable();
    bytes.dedup();
    bytes.truncate(MAX_BYTES);
    bytes
}

fn object(
    comparison: &Comparison<'_>,
    differs: Option<u64>,
    object: &Object,
    is_tight: bool,
) -> MemoryObject {
    let offset = |address: u64| address.wrapping_sub(object.base) as i64;
    let bytes = bytes_read(comparison, differs, 0, |address| Object::slot_of(address) == object.slot());
    MemoryObject {
        name: object.name.to_string(),
        space: object.space_name(),
        extent: (is_tight || object.is_variable)
            .then(|| (offset(object.extent.start), offset(object.extent.end))),
        contents: bytes
            .into_iter()
            .map(|it| (offset(it), show_byte(comparison.source.byte(it, 0))))
            .collect(),
    }
}

/// Bytes by offset, as `[0] = 01 00, [8] = ff`.
fn show_bytes(bytes: impl Iterator<Item = (i64, String)>) -> String {
    let (mut text, mut next) = (String::new(), None);
    for (offset, byte) in bytes {
        text += &match next.replace(offset + 1) {
            Some(expected) if expected == offset => format!(" {byte}"),
            Some(_) => format!(", [{offset}] = {byte}"),
            None => format!("[{offset}] = {byte}"),
        };
    }
    text
}

fn others(comparison: &Comparison<'_>, differs: Option<u64>) -> Vec<String> {
    let (source, mut actions) = (&comparison.source, Vec::new());
    for (position, event) in source.events.iter().enumerate() {
        let at = format!("{} on line {}", events::show(source, event), event.place.data().line);
        for bytes in &event.changed {
            let Some(object) = source.object(bytes.start) else { continue };
            let read = bytes_read(comparison, differs, position + 1, |address| bytes.contains(&address));
            let time = event.time + event.changed.len() as u64;
            let written = read
                .iter()
                .map(|&it| (it.wrapping_sub(object.base) as i64, show_byte(source.byte(it, time))));
            actions.extend(
                (!read.is_empty())
                    .then(|| format!("at {at}, others write {}{}", object.name, show_bytes(written))),
            );
        }
        if comparison.script.stops_at == Some(position) {
            actions.push(format!("{at} never returns"));
        } else if !event.reply.is_empty() {
            actions
                .push(format!("{at} gives {}", source.show(&event.place.data().ty, &mut &event.reply[..])));
        }
        if actions.len() >= MAX_ACTIONS {
            actions.push("and so on".into());
            break;
        }
    }
    actions
}

impl Thread {
    fn show_inputs(&self) -> String {
        self.inputs.iter().map(|it| format!("{} = {}", it.name, it.value)).collect::<Vec<_>>().join(", ")
    }
}

impl Counterexample {
    /// The difference, with the first thread's inputs.
    pub(crate) fn in_one_line(&self) -> String {
        match self.threads.first().filter(|thread| !thread.inputs.is_empty()) {
            Some(thread) => format!("with {}, {}", thread.show_inputs(), self.difference),
            None => self.difference.clone(),
        }
    }

    pub(super) fn new(difference: &Difference<'_>, trial: &Trial, threads: &[&Comparison<'_>]) -> Self {
        let first = threads[0];
        let is_used = |object: &&Object| {
            let touches = first.source.touches().iter().chain(first.target.touches());
            touches
                .map(|it| it.bytes.start)
                .chain(trial.pointers())
                .any(|it| Object::slot_of(it) == object.slot())
        };
        Self {
            difference: difference.what.clone(),
            source: difference.source.map(|place| site(&first.source, place)),
            target: difference.target.map(|place| site(&first.target, place)),
            threads: threads.iter().map(|it| thread(it, threads.len() > 1)).collect(),
            objects: first
                .script
                .objects
                .values()
                .filter(is_used)
                .map(|it| object(first, difference.byte, it, trial.is_tight))
                .collect(),
            others: others(first, difference.byte),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.function)?;
        self.line.iter().try_for_each(|line| write!(f, ", line {line}"))?;
        self.origin.iter().try_for_each(|origin| write!(f, " ({origin})"))?;
        write!(f, ": {}", self.instruction)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |step: &Step| {
            let is_callee = self.start.first().is_some_and(|first| first.function != step.function);
            let function = if is_callee { format!("@{} ", step.function) } else { String::new() };
            format!("{function}{}{}", step.block, step.line.map_or(String::new(), |line| format!(":{line}")))
        };
        let gap = (self.skipped > 0).then(|| format!("({} more)", self.skipped));
        let steps: Vec<_> = self.start.iter().map(show).chain(gap).chain(self.end.iter().map(show)).collect();
        f.write_str(&steps.join(" -> "))
    }
}

impl fmt::Display for MemoryObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, in {} memory", self.name, self.space)?;
        match self.extent {
            Some((0, size)) => write!(f, ", of size {size}")?,
            Some((start, end)) => write!(f, ", from offset {start} up to {end}")?,
            None => {}
        }
        match show_bytes(self.contents.iter().map(|(&offset, byte)| (offset, byte.clone()))) {
            bytes if bytes.is_empty() => Ok(()),
            bytes => write!(f, ": {bytes}"),
        }
    }
}

/// The difference, and then one indented line for each fact.
impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.difference)?;
        let mut line = |label: &str, text: &dyn fmt::Display| write!(f, "\n  {label:<12} {text}");
        self.source.iter().try_for_each(|site| line("source:", site))?;
        self.target.iter().try_for_each(|site| line("target:", site))?;
        for thread in &self.threads {
            if !thread.inputs.is_empty() {
                line("inputs:", &thread.show_inputs())?;
            }
            if thread.source_path.start.len() > 1 || thread.target_path.start.len() > 1 {
                line("source path:", &thread.source_path)?;
                line("target path:", &thread.target_path)?;
            }
        }
        self.objects.iter().try_for_each(|object| line("object:", object))?;
        self.others.iter().try_for_each(|action| line("meanwhile:", action))
    }
}
