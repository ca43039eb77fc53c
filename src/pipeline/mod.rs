//! Runs passes over a module, and lets through only what the validator proves.

mod admit;
mod journal;
mod levels;
mod rounds;
mod run;

use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Assumption, AssumptionError, Module, OrderedSet};
use veriptx_search::Solver;
use veriptx_verify::{Stale, Validated};

pub use self::levels::Level;
use self::run::Run;
use crate::passes::{self, Pass, PassOption};
use crate::report::{PassTime, Report};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there is no pass named `{name}`; the passes are {}", known.join(", "))]
    UnknownPass { name: String, known: Vec<&'static str> },
    #[error("no pass has an option named `{0}`")]
    UnknownOption(String),
    #[error("`{name}` takes {expected}, not `{value}`")]
    BadValue { name: String, value: String, expected: String },
    #[error("there is no debug output on `{name}`; the topics are {}", known.join(", "))]
    UnknownTopic { name: String, known: Vec<&'static str> },
    #[error(transparent)]
    Assumption(#[from] AssumptionError),
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Passes in order. Functions are processed on rayon's current thread pool, and the result does not depend
/// on its size.
pub struct Pipeline {
    passes: Vec<Box<dyn Pass>>,
    solver: Solver,
    assumptions: Vec<Assumption>,
    wants_remarks: bool,
    debug_only: Vec<String>,
    is_sequential: bool,
    print_after: Vec<String>,
    bisect_limit: Option<usize>,
    on_progress: Box<dyn Fn(Progress) + Send + Sync>,
    listener: Option<Listener>,
}

type Listener = Box<dyn Fn(Event<'_>) + Send + Sync>;

/// What happens while a pipeline runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A pass starts on a function. It may be at work on several at once.
    Started {
        pass: &'static str,
        function: &'a str,
    },
    Finished {
        pass: &'static str,
        function: &'a str,
    },
    /// A pass is done with the whole module.
    Timed(PassTime),
    /// What [`Pipeline::print_after`] or [`Pipeline::with_bisect_limit`] has to say.
    Logged(&'a str),
}

/// Which pass is about to run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    pub pass: &'static str,
    /// How many have run before it.
    pub done: usize,
    pub total: usize,
}

impl Pipeline {
    pub fn new(passes: Vec<Box<dyn Pass>>) -> Self {
        let (solver, assumptions, debug_only, print_after) = Default::default();
        Self {
            passes,
            solver,
            assumptions,
            wants_remarks: false,
            debug_only,
            is_sequential: false,
            print_after,
            bisect_limit: None,
            on_progress: Box::new(drop),
            listener: None,
        }
    }

    pub fn for_level(level: Level) -> Self {
        let mut this = Self::new(level.passes().filter_map(|name| find(name).ok()).collect());
        level.options().iter().for_each(|(name, value)| _ = this.set_option(name, value));
        this
    }

    /// The built-in passes in a list such as `dse,bdce`, in which `default<O2>` stands for those of a level.
    pub fn parse(list: &str) -> Result<Self, Error> {
        let mut passes = Vec::new();
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match name.strip_prefix("default<O").and_then(|rest| rest.strip_suffix('>')?.parse().ok()) {
                Some(level) => passes.extend(Self::for_level(level).passes),
                None => passes.push(find(name)?),
            }
        }
        Ok(Self::new(passes))
    }

    /// The names of the passes that will run, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.enabled().map(|pass| pass.name())
    }

    /// Takes a pass out, wherever it stands.
    pub fn disable(&mut self, name: &str) -> Result<(), Error> {
        self.check_name(name)?;
        self.passes.retain(|pass| pass.name() != name);
        Ok(())
    }

    /// Has the report's log hold the module after each run of a pass, or of any for `all`.
    pub fn print_after(&mut self, name: &str) -> Result<(), Error> {
        if name != "all" {
            self.check_name(name)?;
        }
        self.print_after.push(name.into());
        Ok(())
    }

    /// Stops optimizing after this many runs of a pass on a function or the module. The report's log numbers them.
    pub fn with_bisect_limit(self, bisect_limit: Option<usize>) -> Self {
        Self { bisect_limit, ..self }
    }

    fn check_name(&self, name: &str) -> Result<(), Error> {
        if self.passes.iter().any(|pass| pass.name() == name) { Ok(()) } else { find(name).map(drop) }
    }

    /// Has `on_progress` called before each pass.
    pub fn with_progress(self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Box::new(on_progress), ..self }
    }

    /// Has `listener` told of each event as it happens. The report's log then stays empty.
    pub fn with_listener(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    fn tell(&self, event: Event<'_>) {
        self.listener.iter().for_each(|listener| listener(event));
    }

    /// Adds a pass at the end.
    pub fn then(mut self, pass: impl Pass + 'static) -> Self {
        self.passes.push(Box::new(pass));
        self
    }

    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The proofs may use these facts, and the output is right only for launches that have them.
    pub fn assuming(self, assumptions: Vec<Assumption>) -> Self {
        Self { assumptions, ..self }
    }

    /// Has the report say what was done, and why other things had to stay.
    pub fn with_remarks(self, wants_remarks: bool) -> Self {
        Self { wants_remarks, ..self }
    }

    /// Takes one function at a time. That makes the solver's cost repeatable, as its answers always are.
    pub(crate) fn in_sequence(self) -> Self {
        Self { is_sequential: true, ..self }
    }

    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Sets an option such as `dse-memoryssa-scanlimit` in every pass that has it. An option of a built-in
    /// pass that is not in the pipeline is only checked.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut outcome = Err(Error::UnknownOption(name.into()));
        let mut set = |mut option: PassOption<'_>| {
            if option.name == name {
                outcome = option.set(value).ok_or_else(|| Error::BadValue {
                    name: name.into(),
                    value: value.into(),
                    expected: option.expected(),
                });
            }
        };
        passes::all().iter_mut().chain(&mut self.passes).for_each(|pass| pass.options(&mut set));
        outcome
    }

    /// Has the report hold the debug output on `topic`.
    pub fn debug(&mut self, topic: &str) -> Result<(), Error> {
        let topics = |pass: &dyn Pass| pass.debug_topics().iter().copied();
        let known: OrderedSet<_> =
            passes::all().iter().chain(&self.passes).flat_map(|it| topics(&**it)).collect();
        if !known.contains(topic) {
            return Err(Error::UnknownTopic { name: topic.into(), known: known.into_iter().collect() });
        }
        self.debug_only.push(topic.into());
        Ok(())
    }

    /// Optimizes `module`. A rewrite that is not proved is dropped and reported, and the others stay.
    pub fn run(&self, mut module: Module) -> Result<(Validated<Module>, Report), Error> {
        Assumption::apply_all(&self.assumptions, &mut module)?;
        let (run, module) = (Run::new(self, &module), Validated::new(module)?);
        let premises = crate::report::Premises::new(&module);
        run.proved(module).map(|(module, report)| (module, report.resting_on(&premises)))
    }

    /// Optimizes `module` with no proof.
    pub fn run_unproved(&self, mut module: Module) -> Result<(Module, Report), Error> {
        Assumption::apply_all(&self.assumptions, &mut module)?;
        wellformed::check_module(&module)?;
        Run::new(self, &module).unproved(module)
    }

    fn enabled(&self) -> impl Iterator<Item = &dyn Pass> {
        self.passes.iter().map(|pass| &**pass).filter(|pass| pass.is_enabled())
    }
}

fn find(name: &str) -> Result<Box<dyn Pass>, Error> {
    let unknown = || Error::UnknownPass {
        name: name.to_owned(),
        known: passes::all().iter().map(|pass| pass.name()).collect(),
    };
    passes::all().into_iter().find(|pass| pass.name() == name).ok_or_else(unknown)
}
