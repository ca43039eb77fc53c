//! Guesses what a certificate would say, for PTX that comes with none.
//!
//! Terms are evaluated on sample inputs, and those that look alike are offered to the matcher, which proves them equal.

mod loops;
mod reads;
mod simulate;

use std::hash::{BuildHasher, Hash, Hasher};

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use veriptx_ir::OrderedSet;
use veriptx_ir::semantics::Domain;
use veriptx_verify::rules::lower::{
    Accepts, Access, Bond, Claims, Equality, Lane, Partner, Read, Trace, World,
};
use veriptx_verify::term::{Operator, Term};

use self::reads::Reads;
use self::simulate::Simulation;

/// How many values that look like a term it is compared with, and how many paths a path.
const MAX_CANDIDATES: usize = 4;
const MAX_PATHS: usize = 96;

pub(super) struct Search<'a> {
    world: World<'a>,
    source: &'a Trace,
    target: &'a Trace,
    samples: Vec<Simulation<'a>>,
    /// Empty if there is no loop.
    iterations: Vec<Simulation<'a>>,
    /// The source's values, by a hash of what they are in the samples. Those that have been matched come last.
    lookalikes: FxHashMap<u64, Vec<Term>>,
    paths: OrderedSet<Term>,
    visited: FxHashSet<Term>,
    /// What the target's branches test, in the source's terms.
    tests: FxHashMap<Term, Term>,
    reads: Reads<'a>,
}

impl<'a> Search<'a> {
    pub fn new(world: World<'a>, traces: &'a [&'a Trace; 2]) -> Self {
        let (t, [source, target]) = (world.terms, *traces);
        let points = source.steps.iter().map(|step| step.at).chain(source.facts.iter().map(|fact| fact.0));
        let mut this = Self {
            world,
            source,
            target,
            samples: Simulation::samples(t),
            iterations: if target.loops.is_empty() { Vec::new() } else { Simulation::iterations(t, traces) },
            lookalikes: FxHashMap::default(),
            paths: points.map(|at| at.reach).collect(),
            visited: FxHashSet::default(),
            tests: FxHashMap::default(),
            reads: Reads::new(source),
        };
        let mut seen = FxHashSet::default();
        for &value in source.values.iter().filter(|&&it| seen.insert(it) && !t.is_constant(it)) {
            let looks = looks(&mut this.samples, value);
            this.lookalikes.entry(looks).or_default().push(value);
        }
        this
    }

    /// The edges of switches that an edge of the target may be.
    fn cases(&self, edge: Term) -> &'a [Term] {
        let test = self.target.tests.get(&edge).and_then(|it| self.tests.get(it.first()?));
        test.and_then(|it| self.source.tests.get(it)).map_or(&[], Vec::as_slice)
    }
}

fn looks(samples: &mut [Simulation<'_>], term: Term) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    samples.iter_mut().for_each(|sample| sample.value(term).hash(&mut hasher));
    hasher.finish()
}

impl Claims for Search<'_> {
    fn value(&mut self, term: Term, meaning: Term, accepts: Accepts<'_, Equality>) -> bool {
        let (t, node) = (self.world.terms, self.world.terms.node(meaning));
        let mut is_it = |&value: &Term| {
            t.width(value) == node.width && accepts(Equality { value, bias: t.like(value, 0), switch: None })
        };
        // A truth looks like too many others.
        if node.width == 1 {
            self.tests.insert(term, meaning);
            return self.cases(term).iter().take(MAX_CANDIDATES).any(is_it);
        }
        let is_leaf = matches!(node.operator, Operator::Const(_) | Operator::Unknown(_));
        if is_leaf || meaning.index() < self.source.term_count {
            return false;
        }
        let Some(candidates) = self.lookalikes.get_mut(&looks(&mut self.samples, meaning)) else {
            return false;
        };
        let found = candidates.iter().take(MAX_CANDIDATES).position(&mut is_it);
        found.inspect(|&position| candidates[position..].rotate_left(1)).is_some()
    }

    fn path(&mut self, reach: Term, accepts: Accepts<'_, Term>) -> bool {
        let own = looks(&mut self.samples, reach);
        let unvisited = self.paths.iter().copied().filter(|it| !self.visited.contains(it));
        unvisited.filter(|&other| looks(&mut self.samples, other) == own).take(MAX_PATHS).any(accepts)
    }

    fn reached(&mut self, reach: Term) {
        self.visited.insert(reach);
    }

    fn may_be(&mut self, old: Lane, new: Term) -> bool {
        let excuse = old.excuse(self.world.terms);
        self.samples
            .iter_mut()
            .all(|it| it.value(excuse).is_one() || it.value(old.bits).clone() == *it.value(new))
    }

    fn read(&mut self, read: Read<'_>, accepts: Accepts<'_, Partner>) -> bool {
        self.likeliest_read(read, accepts)
    }

    fn piece(&mut self, old: &Access, address: Term, next: u64) -> u64 {
        self.guessed_offset(old, address, next).unwrap_or(0)
    }

    fn bonds(&mut self, [old, new]: [usize; 2]) -> Vec<Bond> {
        self.guess_bonds(&self.source.loops[old], &self.target.loops[new])
    }
}
