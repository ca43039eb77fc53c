//! Judges PTX against the IR that it was compiled from.

mod both;
mod guessed;
mod stated;

use std::sync::OnceLock;
use std::time::Instant;

use veriptx_ir::{Function, Module};
use veriptx_syntax::ptx;
use veriptx_verify::certificate::lowering::Certificate;
use veriptx_verify::rules::lower::{
    Atomics, Claims, Equation, Lowering, PtxError, Tactic, Trace, World, with_weaker_orderings,
};
use veriptx_verify::solver::{Doubt, Proof};

use self::both::Both;
use self::guessed::Search;
use self::stated::Stated;
use crate::{Counterexample, Judgement, Solver, refute, tactics};

/// Judges the functions of a PTX file against those of a module. Threads may share it.
pub struct PtxComparer<'m> {
    pub lowering: Lowering<'m>,
    text: &'m str,
    solver: &'m Solver,
    /// The two modules as a replay needs them.
    runnable: OnceLock<Option<[Module; 2]>>,
}

/// Where the claims about what stands for what come from.
#[derive(Clone, Copy)]
enum Source {
    Certificate,
    Search,
    Both,
}

struct Guide<'s>(&'s Solver, Source);

impl Tactic for Guide<'_> {
    fn claims<'a>(&self, world: World<'a>, traces: &'a [&'a Trace; 2]) -> Box<dyn Claims + 'a> {
        match self.1 {
            Source::Certificate => Box::new(Stated::new(world, *traces)),
            Source::Search => Box::new(Search::new(world, traces)),
            Source::Both => Box::new(Both(Stated::new(world, *traces), Search::new(world, traces))),
        }
    }

    fn equate<'g>(&self, equation: &Equation<'g>) -> Result<Proof<'g>, Doubt> {
        tactics::equate(self.0, equation)
    }
}

impl<'m> PtxComparer<'m> {
    pub fn new(
        module: &'m Module,
        text: &'m str,
        atomics: Atomics,
        solver: &'m Solver,
    ) -> Result<Self, PtxError> {
        Ok(Self {
            lowering: Lowering::new(module, text, atomics, solver)?,
            text,
            solver,
            runnable: OnceLock::new(),
        })
    }

    /// Whether the PTX of the module's function `name` refines it. What `certificate` does not settle is searched for.
    pub fn judge(&self, name: &str, certificate: Option<&Certificate>) -> Judgement {
        let (started, size) =
            (Instant::now(), self.lowering.original().functions.get(name).map_or(0, Function::size));
        let _clock = self.solver.start_clock_for(size, 0);
        let prove = |certificate, source| self.lowering.prove(name, certificate, &Guide(self.solver, source));
        let none = Certificate::default();
        let outcome = match certificate {
            Some(it) => prove(it, Source::Certificate).or_else(|_| prove(it, Source::Both)),
            None => prove(&none, Source::Search),
        };
        let explain = |failure| {
            self.counterexample(name).map_or_else(|| Judgement::undecided(failure), Judgement::refuted)
        };
        outcome.map_or_else(explain, Judgement::from).since(started)
    }

    fn counterexample(&self, name: &str) -> Option<Counterexample> {
        let runnable = self.runnable.get_or_init(|| {
            Some([with_weaker_orderings(ptx::expand(self.lowering.original())), ptx::parse(self.text).ok()?])
        });
        refute::ptx::search(runnable.as_ref()?, self.lowering.symbols(), name)
    }
}
