//! Looks for an execution of the target that the source does not allow.
//!
//! Both functions are replayed on inputs that `inputs` draws, and `difference` compares what they did. A
//! difference counts only if `excuses` finds nothing wrong with the source's run. It is then shrunk.
//!
//! [`search`] is short. [`search_further`] reasons about free choices and counters, and is for when all proofs have failed.

mod choices;
mod convergence;
mod counterexample;
mod counters;
mod difference;
mod events;
mod excuses;
mod inputs;
mod lowered;
pub(crate) mod ptx;
mod run;
mod shrink;
mod signature;
mod variables;

use std::borrow::Cow;
use std::cell::Cell;

use rustc_hash::FxHashSet;
use veriptx_exec::replay::{self, Ending, Object, Replayer, Role, Script, Variables};
use veriptx_ir::analysis::{Cfg, Cycles, Escapes, LoopMark, SharedObjects};
use veriptx_ir::{AddrSpace, Attribute, Bits, Function, Inst, Module, Symbol};
use veriptx_syntax::routines;

pub use self::counterexample::{Counterexample, Input, MemoryObject, Path, Site, Step, Thread};
use self::difference::{Comparison, Difference, Finding};
use self::inputs::{Inputs, Trial};
use self::run::Run;

const MAX_TRIALS: usize = 2000;
/// The instructions that all the replays of a search may run, and again those of shrinking.
const MAX_STEPS: u64 = 400_000;
const MAX_STEPS_FURTHER: u64 = 2_000_000;
/// A loop must run for a while before it is widened, and again until its state comes back.
const ENDLESS_FACTOR: u64 = 4;
/// What it costs to start a replay.
const SETUP_STEPS: u64 = 16;
/// The source must differ from the target whichever way it goes at this many free branches.
const MAX_CHOICES: u32 = 3;

/// A function, and the module that it is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}

/// Values that z3 gave for some parameters, by lane, counted over all parameters.
pub(crate) type Suggestion = Vec<(u32, Bits)>;

/// The two functions have one signature. The error is a difference that the model forbids and the hardware may
/// not, if one was seen.
pub(crate) fn search(
    source: Subject<'_>,
    target: Subject<'_>,
    shared: &SharedObjects,
    suggestions: &[Suggestion],
) -> Result<Counterexample, Option<String>> {
    Search::new(source, target, shared, false).ok_or(None)?.find(suggestions)
}

/// Looks for what [`search`] cannot find.
pub(crate) fn search_further(
    source: Subject<'_>,
    target: Subject<'_>,
    shared: &SharedObjects,
) -> Option<Counterexample> {
    let with_branches = |it: Subject<'_>| {
        let is_masked = |name: &Symbol| name.starts_with("llvm.masked.");
        let mut module = it.module.functions.keys().any(is_masked).then(|| it.module.clone())?;
        module.define(it.function.clone());
        Some(routines::expand_masked(&module).into_owned())
    };
    let modules = [source, target].map(with_branches);
    let has_masks = modules.iter().any(Option::is_some);
    let [source, target] = [(source, &modules[0]), (target, &modules[1])].map(|(it, module)| {
        module
            .as_ref()
            .map_or(it, |module| Subject { module, function: &module.functions[&it.function.name] })
    });
    let frozen =
        [(source, Role::Source), (target, Role::Target)].map(|it| choices::with_undef_frozen(it.0, it.1));
    let is_new = has_masks || frozen.iter().any(|it| matches!(it, Cow::Owned(_)));
    let [source, target] =
        [(source, &frozen[0]), (target, &frozen[1])].map(|(it, function)| Subject { function, ..it });
    let mut search = Search::new(source, target, shared, false)?;
    is_new.then(|| search.find(&[]).ok()).flatten().or_else(|| search.find_further())
}

/// Both searches, for a target that was read from PTX.
pub(crate) fn search_lowered(
    source: Subject<'_>,
    target: Subject<'_>,
    shared: &SharedObjects,
) -> Option<Counterexample> {
    let mut search = Search::new(source, target, shared, true)?;
    search.find(&[]).ok().or_else(|| search.find_further())
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    /// The inputs are like those of a real launch, which gets further into a large kernel.
    Ordinary,
    /// The source's choices are taken apart, bit by bit.
    Choices,
    /// A run that is too long is shown never to end, or is stopped at an event that need not return.
    Endless,
}

struct Search<'m> {
    subjects: [Subject<'m>; 2],
    replayers: [Replayer<'m>; 2],
    variables: Variables,
    /// The source's stores to shared memory that nothing can read.
    unread: FxHashSet<(&'m Symbol, Inst)>,
    is_lowered: bool,
    /// Whether a loop of the source that never ends is a behaviour, and not undefined.
    may_loop: bool,
    mode: Mode,
    steps: u64,
    budget: u64,
    strictness: Option<String>,
}

/// Whether a replay would be true to how the two functions are called.
fn can_replay(source: Subject<'_>, target: Subject<'_>) -> bool {
    let (layout, old, new) = (&source.module.layout, source.function, target.function);
    let frees_memory = |attribute: &Attribute| {
        matches!(attribute, Attribute::Flag(name) | Attribute::Other(name, _)
            if ["dead_on_return", "initializes", "writable"].contains(&name.as_str()))
    };
    let is_passed_alike =
        |index| old.attributes.param(index).typed("byval") == new.attributes.param(index).typed("byval");
    *layout == target.module.layout
        && !layout.as_str().starts_with('E')
        && layout.pointer_width(AddrSpace::GENERIC) == 64
        && !old.attributes.params.iter().flat_map(|set| set.iter()).any(frees_memory)
        && (0..old.signature.params.len()).all(is_passed_alike)
}

fn must_progress(module: &Module, function: &Function) -> bool {
    let says_so = |it: &veriptx_ir::Attributes| it.has("mustprogress") || it.has("willreturn");
    let mut calls = function.insts().filter_map(|inst| function[inst].op.as_call());
    let mut marks = function.layout.iter().filter_map(|&block| LoopMark::at(function, block));
    says_so(&function.attributes.function)
        || calls.any(|call| call.callee.intrinsic().is_none() && says_so(&call.attributes.function))
        || marks.any(|mark| LoopMark::new(module, mark).must_progress())
}

impl<'m> Search<'m> {
    fn new(
        source: Subject<'m>,
        target: Subject<'m>,
        shared: &SharedObjects,
        is_lowered: bool,
    ) -> Option<Self> {
        can_replay(source, target).then_some(())?;
        let bodies = |it: Subject<'m>| {
            replay::reachable(it.module, it.function).into_iter().map(move |function| (it.module, function))
        };
        // The replay could not tell an input that breaks what the reader left out.
        bodies(source).all(|(_, function)| !function.lost_assumptions).then_some(())?;
        let all: Vec<_> = bodies(source).chain(bodies(target)).collect();
        let modules = [source.module, target.module];
        let variables = Variables::new(modules, &all, |it| variables::contents_of(it, modules, is_lowered))?;
        let replayer = |it: Subject<'m>, role| Replayer::new(it.module, it.function, role, &variables);
        let replayers = [replayer(source, Role::Source)?, replayer(target, Role::Target)?];
        let unread = bodies(source).flat_map(|(module, function)| {
            let writes = shared.unread_writes(module, function, &Escapes::new(module, function));
            writes.into_iter().map(|inst| (&function.name, inst))
        });
        let unread = unread.collect();
        Some(Self {
            subjects: [source, target],
            replayers,
            variables,
            unread,
            is_lowered,
            may_loop: !bodies(source).any(|(module, function)| must_progress(module, function)),
            mode: Mode::Plain,
            steps: 0,
            budget: MAX_STEPS,
            strictness: None,
        })
    }

    fn find_further(&mut self) -> Option<Counterexample> {
        let mut bodies = self.subjects.iter().flat_map(|it| replay::reachable(it.module, it.function));
        let has_loop = bodies.any(|it| !Cycles::new(&Cfg::new(it)).is_empty());
        let has_freeze = choices::has_freeze(self.subjects[0]);
        let modes = [
            (true, Mode::Ordinary, MAX_STEPS_FURTHER),
            (has_freeze, Mode::Choices, MAX_STEPS_FURTHER),
            (has_loop, Mode::Endless, MAX_STEPS),
        ];
        let found = modes.into_iter().filter(|it| it.0).find_map(|(_, mode, budget)| {
            (self.mode, self.steps, self.budget) = (mode, 0, budget);
            self.find(&[]).ok()
        });
        self.mode = Mode::Plain;
        found.or_else(|| self.find_in_long_runs())
    }

    fn find(&mut self, suggestions: &[Suggestion]) -> Result<Counterexample, Option<String>> {
        let [source, target] = self.subjects;
        let mut inputs = Inputs::new(source, target, &self.variables, suggestions).ok_or(None)?;
        inputs.is_ordinary = self.mode == Mode::Ordinary;
        for number in 0..MAX_TRIALS {
            let trial = inputs.draw(number).ok_or(None)?;
            let trial = if self.is_lowered { lowered::without_poison(trial) } else { trial };
            if let Some(found) = self.attempt(&trial) {
                self.steps = 0;
                return Ok(shrink::shrink(trial, found, |trial| self.attempt(trial)));
            }
            if self.steps > self.budget {
                break;
            }
        }
        Err(self.strictness.take())
    }

    fn attempt(&mut self, trial: &Trial) -> Option<Counterexample> {
        if self.steps > self.budget || (self.is_lowered && lowered::has_poison(&trial.script)) {
            return None;
        }
        let steps = Cell::new(0);
        let found = match self.mode {
            Mode::Choices => self.examine_choices(trial, &steps).map(Ok),
            // With no room in its objects, a target that goes on would only be out of bounds.
            Mode::Endless if trial.is_tight => None,
            Mode::Plain | Mode::Ordinary | Mode::Endless => self.examine(trial, &steps),
        };
        self.steps += steps.get();
        match found? {
            Ok(counterexample) => Some(counterexample),
            Err(strictness) => {
                self.strictness.get_or_insert(strictness);
                None
            }
        }
    }

    fn run<'a>(&'a self, role: Role, script: &'a Script, steps: &Cell<u64>) -> Run<'a> {
        let side = usize::from(role == Role::Target);
        let mut trace = self.replayers[side].run(script);
        steps.set(steps.get() + trace.steps + SETUP_STEPS);
        if self.mode == Mode::Endless && trace.ending == Ending::TooLong {
            steps.set(steps.get() + trace.steps);
            trace = self.replayers[side].run_endless(script).unwrap_or(trace);
        }
        Run::new(self.subjects[side], trace)
    }

    /// Both replays, if the source's came to a proper end.
    fn run_both<'a>(&'a self, script: &'a Script, steps: &Cell<u64>) -> Option<Comparison<'a>> {
        let source = self.run(Role::Source, script, steps);
        let is_proper = matches!(source.ending, Ending::Returned(_) | Ending::Stopped);
        (is_proper || (source.ending == Ending::Loops && self.may_loop)).then_some(())?;
        let target = self.run(Role::Target, script, steps);
        let both = Comparison { script, source, target, unread: &self.unread };
        let has_ended = !matches!(both.target.ending, Ending::Abandoned | Ending::TooLong);
        (has_ended && (!self.is_lowered || both.is_plain())).then_some(both)
    }

    /// Fits a script to what the source does with it.
    fn fit(&self, trial: &Trial, steps: &Cell<u64>) -> Script {
        let mut script = trial.script.clone();
        if self.mode == Mode::Endless {
            script.max_steps = ENDLESS_FACTOR * script.max_steps.min(MAX_STEPS / 100);
        } else if !trial.is_tight {
            return script;
        }
        let loose = script.clone();
        let source = self.run(Role::Source, &loose, steps);
        let needs_stop = match source.ending {
            Ending::Undefined(_) => trial.is_tight,
            Ending::TooLong => self.mode == Mode::Endless,
            _ => false,
        };
        let will_return = |function: &Function| function.attributes.function.has("willreturn");
        if needs_stop && !will_return(source.function()) {
            script.stops_at =
                source.events.iter().rposition(|it| it.may_not_return && !will_return(it.place.function));
        }
        for object in script.objects.values_mut().filter(|object| trial.is_tight && !object.is_variable) {
            let touches =
                source.touches().iter().filter(|it| script.stops_at.is_none_or(|last| it.interval <= last));
            let needed = touches.map(|it| it.bytes.clone()).chain(trial.pointers().map(|it| it..it));
            let needed = needed.filter(|bytes| Object::slot_of(bytes.start) == object.slot());
            let hull = needed.reduce(|all, bytes| all.start.min(bytes.start)..all.end.max(bytes.end));
            object.extent = hull.unwrap_or(object.base..object.base);
        }
        script
    }

    /// Whether the source still differs whichever way it goes at its free branches, and has no excuse.
    fn is_forced(&self, first: &Comparison<'_>, steps: &Cell<u64>) -> bool {
        let differs_too = |choices| {
            let script = Script { choices, ..first.script.clone() };
            self.run_both(&script, steps).is_some_and(|other| {
                other.source.choices <= MAX_CHOICES
                    && matches!(other.difference(), Some(Finding::Wrong(_)))
                    && !other.is_excused()
            })
        };
        (first.source.choices == 0 || (0..1 << MAX_CHOICES).all(differs_too)) && !first.is_excused()
    }

    fn wrong_run<'a>(
        &'a self,
        script: &'a Script,
        steps: &Cell<u64>,
    ) -> Option<(Comparison<'a>, Difference<'a>)> {
        let both = self.run_both(script, steps)?;
        let Finding::Wrong(difference) = both.difference()? else { return None };
        self.is_forced(&both, steps).then_some((both, difference))
    }

    fn examine(&self, trial: &Trial, steps: &Cell<u64>) -> Option<Result<Counterexample, String>> {
        let script = self.fit(trial, steps);
        let first = self.run_both(&script, steps)?;
        let finding = first.difference();
        if let Some(Finding::Wrong(difference)) = &finding {
            return self
                .is_forced(&first, steps)
                .then(|| Ok(Counterexample::new(difference, trial, &[&first])));
        }
        if first.source.events.iter().any(|event| event.instance.is_some()) && !trial.is_tight {
            let partner = trial.partner_script();
            if let Some(second) = self.run_both(&partner, steps)
                && let Some(difference) = convergence::difference(&first, &second)
                && [&first, &second].iter().all(|it| it.source.choices == 0 && !it.is_excused())
            {
                return Some(Ok(Counterexample::new(&difference, trial, &[&first, &second])));
            }
        }
        match finding? {
            Finding::Strict(what) => Some(Err(what)),
            Finding::Wrong(_) => None,
        }
    }
}
