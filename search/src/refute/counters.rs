//! Finds faults that take thousands of iterations to show.
//!
//! A value that follows a counter is a line, `start + step * iteration`. Where such a line meets a constant, or the end of
//! its type, something may change: in `i == 5000`, `i & 4095` or `trunc i to i16`. Short runs then show how the number
//! of iterations follows each input, and that is solved for an input that takes the loop just past the point.

use std::cell::Cell as Counter;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use veriptx_exec::replay::{Cell, Ending, Object, Role, reachable};
use veriptx_ir::analysis::{Cfg, Cycles};
use veriptx_ir::{BinaryOp, Function, Inst, Op, Type, Value};

use super::inputs::{Inputs, Trial};
use super::{Counterexample, Search, Subject, lowered};

/// Random inputs get as far as the first, and a replay cannot afford more than the last.
const ITERATIONS: std::ops::RangeInclusive<f64> = 24.0..=300_000.0;
const MAX_STEPS_PER_RUN: u64 = 8_000_000;
const MAX_STEPS: u64 = 24_000_000;
const MAX_STEPS_OF_PROBES: u64 = 400_000;
const MAX_POINTS: usize = 4;
const MAX_DIALS: usize = 4;
const MAX_BASES: usize = 64;

#[derive(Clone, Copy)]
struct Line {
    start: f64,
    step: f64,
}

/// The iterations at which something may change. A start that is not constant counts as 0, and such a step as 1.
#[derive(Default)]
struct Points {
    at_constants: BTreeSet<u64>,
    at_wraps: BTreeSet<u64>,
}

fn number(function: &Function, value: Value) -> Option<f64> {
    Some(function.as_int(value)?.to_i64()? as f64)
}

fn line_of_phi(function: &Function, phi: Inst) -> Line {
    let incoming = function[phi].op.operands();
    let step = |&&next: &&Value| match *function.definition(next)? {
        Op::Binary { op: BinaryOp::Add, lhs, rhs } => number(function, rhs).or(number(function, lhs)),
        Op::Binary { op: BinaryOp::Sub, rhs, .. } => number(function, rhs).map(|it| -it),
        _ => None,
    };
    Line {
        start: incoming.iter().find_map(|&&it| number(function, it)).unwrap_or(0.0),
        step: incoming.iter().find_map(step).unwrap_or(1.0),
    }
}

impl Points {
    fn of(subject: Subject<'_>) -> Self {
        let mut this = Self::default();
        reachable(subject.module, subject.function).into_iter().for_each(|it| this.add_function(it));
        this
    }

    fn add(set: &mut BTreeSet<u64>, iteration: f64) {
        set.extend(ITERATIONS.contains(&iteration.abs()).then(|| iteration.abs().ceil() as u64));
    }

    fn add_function(&mut self, function: &Function) {
        let (cfg, mut lines) = (Cfg::new(function), FxHashMap::<Value, Line>::default());
        let cycles = Cycles::new(&cfg);
        for &block in cfg.reverse_postorder() {
            for &inst in &function[block].insts {
                let (op, ty) = (&function[inst].op, &function[inst].ty);
                let line = match op {
                    Op::Phi { .. } if cycles.entered_at(block).is_some() => Some(line_of_phi(function, inst)),
                    _ => op.operands().into_iter().find_map(|it| lines.get(it).copied()),
                };
                let Some(line) = line.and_then(|line| self.follow(function, op, line)) else { continue };
                let exact_bits = match *ty.scalar() {
                    Type::Int(width @ 2..) => [width - 1, width],
                    Type::Float(kind) if kind.width() <= 32 => [if kind.width() == 16 { 11 } else { 24 }; 2],
                    _ => continue,
                };
                for end in exact_bits.map(|bits| f64::from(bits).exp2()) {
                    Self::add(&mut self.at_wraps, (end - line.start) / line.step);
                    // A sum of the counter grows with the square.
                    let is_sum = matches!(op, Op::Binary { op: BinaryOp::Add, lhs, rhs }
                        if lines.contains_key(lhs) && lines.contains_key(rhs));
                    Self::add(
                        &mut self.at_wraps,
                        if is_sum { (2.0 * end / line.step.abs()).sqrt() } else { 0.0 },
                    );
                }
                lines.insert(inst.into(), line);
            }
        }
    }

    /// Notes where `op` turns, if it takes `line`, and gives the line of its result.
    fn follow(&mut self, function: &Function, op: &Op, line @ Line { start, step }: Line) -> Option<Line> {
        use BinaryOp::*;
        let mut turns_at = |value: f64| Self::add(&mut self.at_constants, (value - start) / step);
        let constant = op.operands().into_iter().find_map(|&it| number(function, it));
        let scaled = |factor: f64| Line { start: start * factor, step: step * factor };
        match (op, constant) {
            (Op::Switch { cases, .. }, _) => {
                cases.iter().filter_map(|it| it.0.to_i64()).for_each(|it| turns_at(it as f64));
                None
            }
            (Op::Load { .. } | Op::Store { .. } | Op::Gep { .. }, _) => None,
            (Op::Binary { op: Add, .. }, Some(by)) => Some(Line { start: start + by, step }),
            (Op::Binary { op: Sub, .. }, Some(by)) => Some(Line { start: start - by, step }),
            (Op::Binary { op: Mul, .. }, Some(by)) => Some(scaled(by)),
            (Op::Binary { op: Shl, .. }, Some(by)) => Some(scaled(by.exp2())),
            (&Op::Binary { op: op @ (LShr | AShr | UDiv | SDiv), .. }, Some(by)) => {
                let divisor = if op.is_division() { by } else { by.exp2() };
                turns_at(divisor);
                Some(scaled(divisor.recip()))
            }
            _ => {
                constant.into_iter().for_each(turns_at);
                Some(line)
            }
        }
    }
}

/// The points that only one side has come first, since the two must differ in something.
fn points([source, target]: [Subject<'_>; 2]) -> Vec<u64> {
    let [old, new] = [source, target].map(Points::of);
    let spread = |points: BTreeSet<u64>| {
        // One run passes all that lie close together.
        let mut points = Vec::from_iter(points.into_iter().rev());
        points.dedup_by(|lower, kept| *lower + *lower / 4 >= *kept);
        points.truncate(MAX_POINTS);
        points.into_iter().rev()
    };
    let differing = &(&old.at_constants ^ &new.at_constants) | &(&old.at_wraps ^ &new.at_wraps);
    let furthest = differing.last().copied();
    let common = spread(&old.at_constants & &new.at_constants).filter(|&it| Some(it) > furthest);
    spread(differing).chain(common).collect()
}

/// An input that a bound may come from.
#[derive(Clone, Copy)]
enum Knob {
    Argument(usize),
    /// A pointer, as the end of what another begins.
    End {
        pointer: usize,
        start: usize,
    },
    AllIntegers,
    /// Every word of memory, with the number in each part of so many bits.
    Memory(u32),
    /// For a loop that is long by itself.
    Nothing,
}

fn integers(trial: &Trial) -> Vec<usize> {
    (0..trial.spaces.len()).filter(|&it| trial.spaces[it].is_none() && !trial.is_float[it]).collect()
}

fn set_integer(trial: &mut Trial, index: usize, value: u64) {
    trial.script.arguments[index] = Cell::defined(value.min(!u64::MAX.unbounded_shl(trial.widths[index])));
}

impl Knob {
    fn all(trial: &Trial) -> Vec<Self> {
        let is_shareable = |&index: &usize| {
            let slot = trial.spaces[index]
                .map(|space| Object::slot_of(Object::generic(space, trial.script.arguments[index].bits)));
            slot.and_then(|slot| trial.script.objects.get(&slot)).is_some_and(|it| !it.is_exclusive)
        };
        let pointers = Vec::from_iter((0..trial.spaces.len()).filter(is_shareable));
        let ends = pointers.windows(2).filter(|it| trial.spaces[it[0]] == trial.spaces[it[1]]);
        let ends = ends.map(|it| Self::End { pointer: it[1], start: it[0] });
        let others = [Self::AllIntegers, Self::Memory(32), Self::Memory(64)];
        integers(trial).into_iter().map(Self::Argument).chain(ends).chain(others).collect()
    }

    fn turned(self, base: &Trial, value: u64) -> Trial {
        let mut trial = base.clone();
        match self {
            Self::Argument(index) => set_integer(&mut trial, index, value),
            Self::End { pointer, start } => {
                let start = trial.script.arguments[start].bits;
                trial.script.arguments[pointer] = Cell::defined(start.wrapping_add(16 * value));
            }
            Self::AllIntegers => integers(base).into_iter().for_each(|it| set_integer(&mut trial, it, value)),
            Self::Memory(bits) => trial.script.words = vec![Cell::defined(value | value.unbounded_shl(bits))],
            Self::Nothing => {}
        }
        trial.partner.1.clone_from(&trial.script.arguments);
        trial
    }
}

/// With `knob` at `value`, the source's longest loop has `iterations`. Each one more takes `rate`.
struct Dial {
    base: Trial,
    knob: Knob,
    value: u64,
    iterations: u64,
    rate: f64,
}

/// A trial with nothing in it that would end a loop early or make its result poison.
fn calm(trial: Trial, number: usize) -> Trial {
    let mut trial = Trial { is_tight: false, ..lowered::without_poison(trial) };
    if let Some(&value) = [1, 0, 3].get(number % 4) {
        integers(&trial).into_iter().for_each(|index| set_integer(&mut trial, index, value));
    }
    let script = &mut trial.script;
    if number.is_multiple_of(3) {
        script.words = [0x1_0000_0002, 0x3_0000_0001].map(Cell::defined).into();
    }
    (script.others_write, script.thread, script.grid, script.block_index) = (false, 0, [1; 3], [0; 3]);
    trial
}

impl Search<'_> {
    fn dial(&self, base: &Trial, knob: Knob, steps: &Counter<u64>) -> Option<Dial> {
        let mut last: Option<(u64, u64)> = None;
        for value in (4..24).map(|bits| 1u64 << bits) {
            let trial = knob.turned(base, value);
            let run = self.run(Role::Source, &trial.script, steps);
            matches!(run.ending, Ending::Returned(_)).then_some(())?;
            let iterations = u64::from(run.iterations);
            if let Some((lower, fewer)) = last.filter(|it| it.1 >= 6 && it.1 + 1 < iterations) {
                let (span, more) = (value - lower, iterations - fewer);
                // Where the counts are rounded, it is better to go too far.
                let rate = span as f64 / if span.is_multiple_of(more) { more } else { more - 1 } as f64;
                return Some(Dial { base: base.clone(), knob, value, iterations, rate });
            }
            last = Some((value, iterations));
        }
        None
    }

    fn dials(&self, inputs: &mut Inputs<'_>) -> Vec<Dial> {
        let (mut dials, steps) = (Vec::new(), Counter::new(0));
        for number in 0..MAX_BASES {
            let Some(mut base) = inputs.draw(number).map(|it| calm(it, number)) else { break };
            base.script.max_steps = 1000 + 100 * inputs.size;
            match self.run(Role::Source, &base.script, &steps).ending {
                Ending::TooLong => {
                    dials.push(Dial { base, knob: Knob::Nothing, value: 0, iterations: 0, rate: 0.0 })
                }
                Ending::Returned(_) => {
                    dials.extend(Knob::all(&base).into_iter().find_map(|knob| self.dial(&base, knob, &steps)))
                }
                _ => {}
            }
            if dials.len() == MAX_DIALS || steps.get() > MAX_STEPS_OF_PROBES {
                break;
            }
        }
        dials.sort_by_key(|it| matches!(it.knob, Knob::Nothing));
        dials
    }

    pub(super) fn find_in_long_runs(&mut self) -> Option<Counterexample> {
        let ([source, target], points) = (self.subjects, points(self.subjects));
        let mut inputs = Inputs::new(source, target, &self.variables, &[]).filter(|_| !points.is_empty())?;
        let (dials, size) = (self.dials(&mut inputs), inputs.size);
        (self.steps, self.budget) = (0, MAX_STEPS);
        dials.iter().flat_map(|dial| points.iter().map(move |point| (dial, point + 2))).find_map(
            |(dial, wanted)| {
                let further = (wanted.saturating_sub(dial.iterations) as f64 * dial.rate).ceil() as u64;
                let mut trial = dial.knob.turned(&dial.base, dial.value + further);
                trial.script.max_steps = (4 * size * wanted).min(MAX_STEPS_PER_RUN);
                self.attempt(&trial)
            },
        )
    }
}
