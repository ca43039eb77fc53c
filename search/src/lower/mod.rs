//! Judges PTX against the IR that it was compiled from.

mod both;
mod guessed;
mod stated;

use std::sync::OnceLock;
use std::time::Instant;

use veriptx_ir::analysis::{Cfg, Cycles, Visit};
use veriptx_ir::{Atomicity, Function, Module, Op, Ordering, Scope};
use veriptx_syntax::ptx;
use veriptx_verify::certificate::lowering::Certificate;
use veriptx_verify::rules::lower::{
    Atomics, Claims, Equation, Lowering, PtxError, Tactic, Trace, World, with_weaker_orderings,
};
use veriptx_verify::solver::{Doubt, Proof};

use self::both::Both;
use self::guessed::{Search, Swaps};
use self::stated::Stated;
use crate::{Counterexample, Judgement, Solver, refute, tactics};

/// How many times a search is tried again with other lanes in its registers.
const MAX_SWAPS: usize = 16;

/// Judges the functions of a PTX file against those of a module. Threads may share it.
pub struct PtxComparer<'m> {
    pub lowering: Lowering<'m>,
    text: &'m str,
    atomics: Atomics,
    solver: &'m Solver,
    /// The two modules as a replay needs them.
    runnable: OnceLock<Option<[Module; 2]>>,
}

/// Where the claims about what stands for what come from.
#[derive(Clone, Copy)]
enum Source {
    Certificate,
    Search,
    /// The search, with the entries of each cycle paired the other way round.
    SearchReversed,
    Both,
}

struct Guide<'s> {
    solver: &'s Solver,
    source: Source,
    swaps: Swaps,
}

impl Tactic for Guide<'_> {
    fn claims<'a>(&self, world: World<'a>, traces: &'a [&'a Trace; 2]) -> Box<dyn Claims + 'a> {
        match self.source {
            Source::Certificate => Box::new(Stated::new(world, *traces)),
            Source::Search | Source::SearchReversed => Box::new(Search::new(world, traces, &self.swaps)),
            Source::Both => {
                Box::new(Both(Stated::new(world, *traces), Search::new(world, traces, &self.swaps)))
            }
        }
    }

    fn equate<'g>(&self, equation: &Equation<'g>) -> Result<Proof<'g>, Doubt> {
        let is_unaided = matches!(self.source, Source::Search | Source::SearchReversed);
        let outcome = tactics::equate(self.solver, equation, is_unaided);
        if is_unaided && outcome.is_err() && equation.context.is_some() {
            self.swaps.note_failure(equation.denial.terms(), equation.sides);
        }
        outcome
    }

    fn reverses_entries(&self) -> bool {
        matches!(self.source, Source::SearchReversed)
    }
}

/// A relaxed update with no scope may be CUDA's `atomicAdd` too, as it is in Numba, and that has the scope of the device.
fn doubt_system_scope(function: &mut Function) {
    for inst in Vec::from_iter(function.insts()) {
        if let Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } = &mut function[inst].op
            && let Some(it @ Atomicity { ordering: Ordering::Relaxed, scope: Scope::System }) =
                &mut access.atomic
        {
            it.scope = Scope::Device;
        }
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
            atomics,
            solver,
            runnable: OnceLock::new(),
        })
    }

    /// Whether the PTX of the module's function `name` refines it. What `certificate` does not settle is searched for.
    pub fn judge(&self, name: &str, certificate: Option<&Certificate>) -> Judgement {
        let (started, size) =
            (Instant::now(), self.lowering.original().functions.get(name).map_or(0, Function::size));
        let _clock = self.solver.start_clock_for(size, 0);
        let prove = |certificate, source| {
            let mut guide = Guide { solver: self.solver, source, swaps: Swaps::default() };
            self.lowering.prove(name, certificate, &guide).or_else(|failure| {
                let again = || guide.swaps.advance().then(|| self.lowering.prove(name, certificate, &guide));
                std::iter::from_fn(again).take(MAX_SWAPS).find_map(Result::ok).ok_or(failure)
            })
        };
        let outcome = match certificate {
            Some(it) => prove(it, Source::Certificate).or_else(|_| prove(it, Source::Both)),
            None => {
                let (first, others) = self.guesses(name);
                prove(&first, Source::Search)
                    .or_else(|failure| others.iter().find_map(|it| prove(&it.0, it.1).ok()).ok_or(failure))
            }
        };
        let explain = |failure| {
            self.counterexample(name).map_or_else(|| Judgement::undecided(failure), Judgement::refuted)
        };
        outcome.map_or_else(explain, Judgement::from).since(started)
    }

    /// What to try first where there is no certificate, and then in turn.
    fn guesses(&self, name: &str) -> (Certificate, Vec<(Certificate, Source)>) {
        let module = self.lowering.original();
        let Some(function) = module.functions.get(name).filter(|it| it.has_body()) else {
            return Default::default();
        };
        let mut all = guessed::certificates(module, function).into_iter();
        let first = all.next().unwrap_or_default();
        let cycles = Cycles::new(&Cfg::new(function));
        let is_irreducible =
            |it: &Visit| matches!(*it, Visit::Enter(cycle) if cycles[cycle].entries.len() > 1);
        let reversed =
            cycles.walk().iter().any(is_irreducible).then(|| (first.clone(), Source::SearchReversed));
        (first, all.map(|it| (it, Source::Search)).chain(reversed).collect())
    }

    fn counterexample(&self, name: &str) -> Option<Counterexample> {
        let runnable = self.runnable.get_or_init(|| {
            let mut source = with_weaker_orderings(ptx::expand(self.lowering.original()));
            if self.atomics == Atomics::Cuda {
                source.functions.values_mut().for_each(doubt_system_scope);
            }
            Some([source, ptx::parse(self.text).ok()?])
        });
        refute::ptx::search(runnable.as_ref()?, self.lowering.symbols(), name)
    }
}
