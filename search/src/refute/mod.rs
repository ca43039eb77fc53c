//! Looks for an execution of the target that the source does not allow.
//!
//! Both functions are replayed on inputs that `inputs` draws, and `difference` compares what they did. A
//! difference counts only if `excuses` finds nothing wrong with the source's run. It is then shrunk.

mod convergence;
mod counterexample;
mod difference;
mod events;
mod excuses;
mod inputs;
mod lowered;
pub(crate) mod ptx;
mod run;
mod shrink;
mod variables;

use rustc_hash::FxHashSet;
use veriptx_exec::replay::{self, Ending, Object, Replayer, Role, Script, Variables};
use veriptx_ir::analysis::{Escapes, SharedObjects};
use veriptx_ir::{AddrSpace, Attribute, Bits, Function, Inst, Module, Symbol};

pub use self::counterexample::{Counterexample, Input, MemoryObject, Path, Site, Step, Thread};
use self::difference::{Comparison, Finding};
use self::inputs::{Inputs, Trial};
use self::run::Run;

const MAX_TRIALS: usize = 2000;
/// The instructions that all the replays of a search may run, and again those of shrinking.
const MAX_STEPS: u64 = 400_000;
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

/// The same for a target that was read from PTX.
pub(crate) fn search_lowered(
    source: Subject<'_>,
    target: Subject<'_>,
    shared: &SharedObjects,
) -> Option<Counterexample> {
    Search::new(source, target, shared, true)?.find(&[]).ok()
}

struct Search<'m> {
    subjects: [Subject<'m>; 2],
    replayers: [Replayer<'m>; 2],
    variables: Variables,
    /// The source's stores to shared memory that nothing can read.
    unread: FxHashSet<(&'m Symbol, Inst)>,
    is_lowered: bool,
    steps: u64,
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
        let variables =
            Variables::new(&all, |global| variables::contents_of(global, [source.module, target.module]))?;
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
            steps: 0,
            strictness: None,
        })
    }

    fn find(mut self, suggestions: &[Suggestion]) -> Result<Counterexample, Option<String>> {
        let [source, target] = self.subjects;
        let mut inputs = Inputs::new(source, target, &self.variables, suggestions).ok_or(None)?;
        for number in 0..MAX_TRIALS {
            let trial = inputs.draw(number).ok_or(None)?;
            let trial = if self.is_lowered { lowered::without_poison(trial) } else { trial };
            if let Some(found) = self.attempt(&trial) {
                self.steps = 0;
                return Ok(shrink::shrink(trial, found, |trial| self.attempt(trial)));
            }
            if self.steps > MAX_STEPS {
                break;
            }
        }
        Err(self.strictness)
    }

    fn attempt(&mut self, trial: &Trial) -> Option<Counterexample> {
        if self.steps > MAX_STEPS || (self.is_lowered && lowered::has_poison(&trial.script)) {
            return None;
        }
        let steps = std::cell::Cell::new(0);
        let found = self.examine(trial, &steps);
        self.steps += steps.get();
        match found? {
            Ok(counterexample) => Some(counterexample),
            Err(strictness) => {
                self.strictness.get_or_insert(strictness);
                None
            }
        }
    }

    fn run<'a>(&'a self, role: Role, script: &'a Script, steps: &std::cell::Cell<u64>) -> Run<'a> {
        let side = usize::from(role == Role::Target);
        let trace = self.replayers[side].run(script);
        steps.set(steps.get() + trace.steps + SETUP_STEPS);
        Run::new(self.subjects[side], trace)
    }

    /// Both replays, if the source's came to a proper end.
    fn run_both<'a>(&'a self, script: &'a Script, steps: &std::cell::Cell<u64>) -> Option<Comparison<'a>> {
        let source = self.run(Role::Source, script, steps);
        matches!(source.ending, Ending::Returned(_) | Ending::Stopped).then_some(())?;
        let target = self.run(Role::Target, script, steps);
        let both = Comparison { script, source, target, unread: &self.unread };
        (both.target.ending != Ending::Abandoned && (!self.is_lowered || both.is_plain())).then_some(both)
    }

    /// Fits a script to what the source does with it.
    fn fit(&self, trial: &Trial, steps: &std::cell::Cell<u64>) -> Script {
        let mut script = trial.script.clone();
        if !trial.is_tight {
            return script;
        }
        let source = self.run(Role::Source, &trial.script, steps);
        if matches!(source.ending, Ending::Undefined(_))
            && !source.function().attributes.function.has("willreturn")
        {
            script.stops_at = source.events.iter().rposition(|event| event.may_not_return);
        }
        for object in script.objects.values_mut().filter(|object| !object.is_variable) {
            let touches =
                source.touches().iter().filter(|it| script.stops_at.is_none_or(|last| it.interval <= last));
            let needed = touches.map(|it| it.bytes.clone()).chain(trial.pointers().map(|it| it..it));
            let needed = needed.filter(|bytes| Object::slot_of(bytes.start) == object.slot());
            let hull = needed.reduce(|all, bytes| all.start.min(bytes.start)..all.end.max(bytes.end));
            object.extent = hull.unwrap_or(object.base..object.base);
        }
        script
    }

    fn examine(&self, trial: &Trial, steps: &std::cell::Cell<u64>) -> Option<Result<Counterexample, String>> {
        let script = self.fit(trial, steps);
        let first = self.run_both(&script, steps)?;
        let finding = first.difference();
        if let Some(Finding::Wrong(difference)) = &finding {
            let differs_too = |choices| {
                let script = Script { choices, ..script.clone() };
                self.run_both(&script, steps).is_some_and(|other| {
                    other.source.choices <= MAX_CHOICES
                        && matches!(other.difference(), Some(Finding::Wrong(_)))
                        && !other.is_excused()
                })
            };
            let is_forced = first.source.choices == 0 || (0..1 << MAX_CHOICES).all(differs_too);
            return (is_forced && !first.is_excused())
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
