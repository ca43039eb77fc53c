//! Guesses what a certificate would say, for PTX that comes with none.
//!
//! Terms are evaluated on sample inputs, and those that look alike are offered to the matcher, which proves them equal.

mod accesses;
mod choices;
mod likeness;
mod loops;
mod simulate;
mod swaps;

use std::hash::{BuildHasher, Hash, Hasher};

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{AddrSpace, OrderedSet};
use veriptx_verify::rules::lower::{
    Accepts, Bond, Claims, Definition, Equality, Lane, Partner, Piece, Trace, World,
};
use veriptx_verify::term::{Operator, Term, Terms};

use self::accesses::Accesses;
pub(super) use self::choices::certificates;
use self::simulate::Simulation;
pub(super) use self::swaps::Swaps;

/// How many values that look like a term it is compared with, and how many paths a path.
const MAX_CANDIDATES: usize = 4;
const MAX_PATHS: usize = 96;
/// How many values that look alike those are chosen from.
const MAX_LOOKALIKES: usize = 128;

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
    accesses: Accesses,
    /// The lane to take in place of each that the samples suggest.
    swapped: FxHashMap<Term, Term>,
    /// The source's phis, by the condition of their first way.
    phis: FxHashMap<Term, Vec<Term>>,
}

impl<'a> Search<'a> {
    pub fn new(world: World<'a>, traces: &'a [&'a Trace; 2], swaps: &Swaps) -> Self {
        let (t, [source, target]) = (world.terms, *traces);
        let points = source.steps.iter().map(|step| step.at).chain(source.facts.iter().map(|fact| fact.0));
        let mut samples = Simulation::samples(t);
        swaps.start_attempt(source);
        let mut this = Self {
            swapped: source.loops.iter().flatten().map(|it| (it.now, swaps.swapped(it.now))).collect(),
            world,
            source,
            target,
            accesses: Accesses::new(&source.steps, &mut samples),
            samples,
            iterations: if target.loops.is_empty() { Vec::new() } else { Simulation::iterations(t, traces) },
            lookalikes: FxHashMap::default(),
            paths: points.map(|at| at.reach).collect(),
            visited: FxHashSet::default(),
            tests: FxHashMap::default(),
            phis: FxHashMap::default(),
        };
        let mut seen = FxHashSet::default();
        for &value in source.values.iter().filter(|&&it| seen.insert(it) && !t.is_constant(it)) {
            let looks = looks(&mut this.samples, value);
            this.lookalikes.entry(looks).or_default().push(value);
            if let (Some(Definition::Join(_)), Some((condition, _))) =
                (source.definitions.get(&value), ways(t, value))
            {
                this.phis.entry(condition).or_default().push(value);
            }
        }
        this
    }

    /// The phis of the source that `meaning` plus `bias` looks like on some ways. On another it may be what a loop has ended with.
    fn phis_like(&mut self, meaning: Term, bias: Term) -> Vec<Term> {
        let t = self.world.terms;
        let (Some((condition, arms)), samples) = (ways(t, meaning), &mut self.samples) else {
            return Vec::new();
        };
        // A byte is held in a wider register.
        let fits = |width| width == t.width(meaning) || (width == 8 && t.width(meaning) == 16);
        let phis = self.phis.get(&condition).into_iter().flatten().filter(|&&it| fits(t.width(it)));
        let agreements = |&phi: &Term| {
            let own = arms.map(|it| t.extract(t.add(it, bias), 0, t.width(phi)));
            let pairs = ways(t, phi).into_iter().flat_map(|it| it.1).zip(own);
            (pairs.filter(|&(it, own)| looks(samples, it) == looks(samples, own)).count(), phi)
        };
        let mut scored = Vec::from_iter(phis.take(MAX_LOOKALIKES).map(agreements).filter(|it| it.0 > 0));
        scored.sort_by_key(|it| std::cmp::Reverse(it.0));
        scored.into_iter().take(MAX_CANDIDATES).map(|it| it.1).collect()
    }

    /// Offers the values of the source that look like `meaning`, those that are built most like it first.
    fn lookalike(&mut self, meaning: Term, mut is_it: impl FnMut(Term) -> bool) -> bool {
        let Some(all) = self.lookalikes.get_mut(&looks(&mut self.samples, meaning)) else { return false };
        let mut order = Vec::from_iter(0..all.len().min(MAX_LOOKALIKES));
        order.sort_by_cached_key(|&it| likeness::differences(self.world.terms, [all[it], meaning]));
        let found = order.into_iter().take(MAX_CANDIDATES).find(|&it| is_it(all[it]));
        found.inspect(|&position| all[position..].rotate_left(1)).is_some()
    }

    /// The values of the source that a join of two ways may be, whatever it is where it is not reached.
    fn choices(&mut self, join: Term, meaning: Term) -> Vec<Term> {
        let (t, node) = (self.world.terms, self.world.terms.node(meaning));
        let (Some(Definition::Join(_)), Operator::Ite, &[way, a, b]) =
            (self.target.definitions.get(&join), node.operator, node.operands())
        else {
            return Vec::new();
        };
        // The source has a `select`, or else no choice at all.
        let tests = t
            .conjuncts((way, true))
            .into_iter()
            .map(|(test, truth)| if truth { t.ite(test, a, b) } else { t.ite(test, b, a) });
        let is_division =
            |&it: &Term| matches!(t.node(it).operator, Operator::Binary(op) if op.is_division());
        let mut found = Vec::from_iter([a, b].into_iter().filter(is_division));
        for select in tests {
            found.extend(
                self.lookalikes
                    .get(&looks(&mut self.samples, select))
                    .and_then(|it| it.first())
                    .filter(|it| ![a, b].contains(it)),
            );
        }
        found
    }

    /// The edges of switches that an edge of the target may be.
    fn cases(&self, edge: Term) -> &'a [Term] {
        let test = self.target.tests.get(&edge).and_then(|it| self.tests.get(it.first()?));
        test.and_then(|it| self.source.tests.get(it)).map_or(&[], Vec::as_slice)
    }
}

/// The condition of a choice, and its arms.
fn ways(t: &Terms, term: Term) -> Option<(Term, [Term; 2])> {
    match (t.node(term).operator, t.node(term).operands()) {
        (Operator::Ite, &[condition, then, otherwise]) => Some((condition, [then, otherwise])),
        _ => None,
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
        let mut is_it = |value: Term, bias: Term| {
            t.width(value) <= node.width
                && accepts(Equality { value, bias: t.extract(bias, 0, t.width(value)), switch: None })
        };
        let zero = t.like(meaning, 0);
        // A truth looks like too many others.
        if node.width == 1 {
            self.tests.insert(term, meaning);
            return self.cases(term).iter().take(MAX_CANDIDATES).any(|&it| is_it(it, zero));
        }
        let is_leaf = matches!(node.operator, Operator::Const(_) | Operator::Unknown(_));
        if is_leaf || meaning.index() < self.source.term_count {
            return false;
        }
        // A choice among pointers may have been moved to the state space that they are in.
        let spaces = [AddrSpace::GLOBAL, AddrSpace::SHARED, AddrSpace::LOCAL].map(|it| self.world.window(it));
        let windows = spaces.into_iter().filter(|_| node.width == 64 && node.operator == Operator::Ite);
        let biases = || [zero].into_iter().chain(windows.clone());
        let is_join = matches!(self.target.definitions.get(&term), Some(Definition::Join(_)));
        (is_join && biases().any(|bias| self.phis_like(meaning, bias).into_iter().any(|it| is_it(it, bias))))
            || biases().any(|bias| self.lookalike(t.add(meaning, bias), |it| is_it(it, bias)))
            || self.choices(term, meaning).into_iter().any(|it| is_it(it, zero))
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
        let mut small = self.samples.iter_mut().filter(|it| it.is_small());
        small.any(|it| it.value(excuse).is_one() || it.value(old.bits).clone() == *it.value(new))
    }

    fn read(&mut self, read: Piece<'_>, accepts: Accepts<'_, Partner>) -> bool {
        self.likeliest_read(read, accepts)
    }

    fn ordered(&mut self, piece: Piece<'_>, due: Partner) -> Vec<Partner> {
        self.likeliest_writes(piece, due)
    }

    fn bonds(&mut self, [old, new]: [usize; 2]) -> Vec<Bond> {
        let (old, new) = (&self.source.loops[old], &self.target.loops[new]);
        let positions = FxHashMap::<_, _>::from_iter(old.iter().map(|it| it.now).zip(0..));
        let mut bonds = self.guess_bonds(old, new);
        for bond in &mut bonds {
            bond.old = positions.get(&self.swapped[&old[bond.old].now]).copied().unwrap_or(bond.old);
        }
        bonds
    }
}
