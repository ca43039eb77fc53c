//! Guesses which shapes make two functions alike, the cheapest and likeliest first.

use std::iter::{once, once_with};

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Cfg, Cycles};
use veriptx_ir::{Block, Op};
use veriptx_verify::comparison::{self, Refinement};

use super::in_lockstep;
use crate::Solver;
use crate::unfold::{Beyond, Loop, Route, Unfolding, Variant};

/// How many failures end the search, and how many cases a target may be split into.
pub(super) const MAX_FAILURES: usize = 8;
const MAX_CASES: usize = 64;
/// A test with more instructions than this before it is as good as at the bottom.
const MAX_ROTATED: usize = 48;
/// Bounds to try on loops whose counts are not constant.
const SHORT_BOUNDS: [usize; 2] = [4, 8];
/// A bound that is not enough has to fail the proof.
const NEVER_BEYOND: [Beyond; 2] = [Beyond::Halt, Beyond::Undefined];

/// A source and a target.
type Pair<'m> = [Variant<'m>; 2];
const SOURCE: usize = 0;
const TARGET: usize = 1;

pub(super) struct Search<'s> {
    solver: &'s Solver,
    failures_left: usize,
    cases: usize,
}

/// `goal`, after the steps that `pair` has taken from it.
pub(super) fn follow<'c>(goal: &comparison::Pair<'c>, pair: &Pair<'_>) -> Option<comparison::Pair<'c>> {
    let mut steps =
        [SOURCE, TARGET].into_iter().flat_map(|side| pair[side].steps.iter().map(move |step| (side, step)));
    steps.try_fold(goal.clone(), |goal, (side, step)| goal.reshaped(side, step))
}

impl<'s> Search<'s> {
    pub fn new(solver: &'s Solver, failures_left: usize) -> Self {
        Self { solver, failures_left, cases: 0 }
    }

    pub fn prove(&mut self, goal: &comparison::Pair<'_>, pair: &Pair<'_>) -> Option<Refinement> {
        let by_cases = versions(pair).and_then(|_| self.prove_by_cases(goal, pair));
        by_cases.or_else(|| self.first_proved(goal, shapes(pair)))
    }

    fn prove_by_cases(&mut self, goal: &comparison::Pair<'_>, pair: &Pair<'_>) -> Option<Refinement> {
        let Some((branch, ways)) = versions(pair) else {
            // The meetings of different cases are compared by id.
            return self.first_proved(
                goal,
                shapes(pair).filter(|pair| !pair.iter().any(|side| side.renames_instances)),
            );
        };
        self.cases += ways.len();
        (self.cases <= MAX_CASES).then_some(())?;
        let case = |way| {
            let route = |_, from, to| if from == branch && to != way { Route::Halt } else { Route::Copy(0) };
            Some(pair[TARGET].restarted().unfold(route)?.tidy())
        };
        follow(goal, pair)?.by_cases(
            branch,
            |way| case(way)?.steps.pop(),
            |way, goal| self.prove_by_cases(&goal, &[pair[SOURCE].restarted(), case(way)?.restarted()]),
        )
    }

    fn first_proved<'m>(
        &mut self,
        goal: &comparison::Pair<'_>,
        shapes: impl Iterator<Item = Pair<'m>>,
    ) -> Option<Refinement> {
        let mut shapes = shapes.filter(|[source, target]| target.loop_count() <= source.loop_count());
        while self.failures_left > 0 {
            match follow(goal, &shapes.next()?).and_then(|goal| in_lockstep(self.solver, &goal).ok()) {
                Some(refinement) => return Some(refinement),
                None => self.failures_left -= 1,
            }
        }
        None
    }
}

fn with<'m>(pair: &Pair<'m>, side: usize, variant: Variant<'m>) -> Pair<'m> {
    if side == SOURCE { [variant, pair[TARGET].clone()] } else { [pair[SOURCE].clone(), variant] }
}

fn on_both<'m>(
    pair: &Pair<'m>,
    change: impl Fn(usize, &Variant<'m>) -> Option<Variant<'m>>,
) -> Option<Pair<'m>> {
    Some([change(SOURCE, &pair[SOURCE])?, change(TARGET, &pair[TARGET])?])
}

/// The side that has less of `measure`, and by how much.
fn lesser<'m>(pair: &Pair<'m>, measure: impl Fn(&Variant<'m>) -> usize) -> (usize, usize) {
    let [source, target] = pair.each_ref().map(measure);
    (if source <= target { SOURCE } else { TARGET }, source.abs_diff(target))
}

/// A branch of the target, outside all loops, that chooses between loops. With it come all its successors.
fn versions<'m>([source, target]: &Pair<'m>) -> Option<(Block, Vec<Block>)> {
    let cfg = Cfg::new(&target.function);
    let cycles = Cycles::new(&cfg);
    if cycles.iter().count() <= source.loop_count() {
        return None;
    }
    let leads_to = |header: Block| cfg.reachable_before([header]).into_iter().collect::<FxHashSet<_>>();
    let before: Vec<_> = target.headers().into_iter().map(leads_to).collect();
    let has_own_loop = |way, other| before.iter().any(|it| it.contains(way) && !it.contains(other));
    let chooses = |&block: &Block| {
        let ways = cfg.successors(block);
        let differ = |a, b| has_own_loop(a, b) && has_own_loop(b, a);
        cycles.innermost(block).is_none()
            && ways.len() <= MAX_CASES
            && ways.iter().any(|a| ways.iter().any(|b| differ(a, b)))
    };
    let branch = cfg.reverse_postorder().iter().copied().find(chooses)?;
    Some((branch, cfg.successors(branch).to_vec()))
}

fn shapes<'m>(pair: &Pair<'m>) -> impl Iterator<Item = Pair<'m>> {
    let counts_differ = lesser(pair, Variant::loop_count).1 > 0;
    let bases: Vec<Pair<'m>> = with_as_many_loops(pair).map(|base| rotated(&base).unwrap_or(base)).collect();
    let rearranged = bases.clone();
    let adjusted =
        bases.into_iter().flat_map(|base| unrolled_by_factors(&base).into_iter().chain(shifted(base)));
    let counted = once_with(|| {
        let flat = on_both(pair, |side, variant| variant.repeat(|it| flatten_cheapest(it, side)))?;
        let has_changed = |side: usize| flat[side].loop_count() != pair[side].loop_count();
        (has_changed(SOURCE) && has_changed(TARGET)).then(|| rotated(&flat).unwrap_or(flat))
    });
    let short = SHORT_BOUNDS
        .into_iter()
        .filter(move |_| counts_differ)
        .filter_map(|bound| on_both(pair, |side, variant| variant.loop_free(bound, NEVER_BEYOND[side])));
    // What the target does in front of a loop, the source may do only in its first iteration.
    let started =
        once_with(|| on_both(pair, |_, variant| each_loop(variant, |it| it.unfold(Unfolding::Peel(1)))));
    rearranged.into_iter().chain(adjusted).chain(counted.flatten()).chain(short).chain(started.flatten())
}

/// Ways to do away with the loops that only one side has.
fn with_as_many_loops<'m>(pair: &Pair<'m>) -> impl Iterator<Item = Pair<'m>> {
    let (side, excess) = lesser(pair, Variant::loop_count);
    let (other, wanted) = (1 - side, pair[side].loop_count());
    let reduced = move |step: &dyn Fn(&Variant<'m>) -> Option<Variant<'m>>| {
        let fewer = pair[other].repeat(|it| (it.loop_count() > wanted).then(|| step(it))?)?;
        (excess > 0 && fewer.loop_count() == wanted).then(|| with(pair, other, fewer))
    };
    let remove = move |it: &Variant<'m>| {
        it.loops().filter(|_| other == SOURCE).find_map(|found| it.without_loops(&[found.header]))
    };
    let removed = reduced(&remove);
    let flattened = reduced(&|it| flatten_cheapest(it, other)).or_else(|| {
        reduced(&|it| remove(it).or_else(|| flatten_cheapest(it, other))).filter(|_| removed.is_none())
    });
    // The loops that are left over may be ones that the source never gets to.
    let unchanged = (removed.is_none() && flattened.is_none()).then(|| pair.clone());
    [removed, flattened, unchanged].into_iter().flatten()
}

fn flatten_cheapest<'m>(variant: &Variant<'m>, side: usize) -> Option<Variant<'m>> {
    let counted = variant.loops().filter_map(|it| Some((it.trip_count()?, it)));
    let (count, cheapest) = counted.min_by_key(|(count, it)| count * it.size())?;
    cheapest.flatten(count, NEVER_BEYOND[side])
}

/// Applies `change` to each loop that it can, the inner ones first. `None` if there is none.
fn each_loop<'m>(
    variant: &Variant<'m>,
    change: impl Fn(Loop<'_, 'm>) -> Option<Variant<'m>>,
) -> Option<Variant<'m>> {
    variant.headers().into_iter().rev().fold(None, |changed: Option<Variant<'m>>, header| {
        let current = changed.as_ref().unwrap_or(variant);
        current.loop_at(header).and_then(&change).filter(|it| it.size() <= 4 * variant.size()).or(changed)
    })
}

/// Whether the two differ in their number of loops, or in which of them test at the bottom.
fn tests_differ<'m>(pair: &Pair<'m>) -> bool {
    let [old, new] = pair.each_ref().map(|it| it.loops().map(|it| it.tests_at_the_bottom()));
    old.ne(new)
}

/// Both sides with their tests at the bottom, if they differ in that.
fn rotated<'m>(pair: &Pair<'m>) -> Option<Pair<'m>> {
    if !tests_differ(pair) {
        return None;
    }
    let rotate = |it: Loop<'_, 'm>| {
        let rotated = (!it.tests_at_the_bottom()).then(|| it.unfold(Unfolding::Rotate))??;
        (rotated.size() <= it.variant.size() + MAX_ROTATED).then_some(rotated)
    };
    on_both(pair, |_, variant| each_loop(variant, rotate).or_else(|| Some(variant.clone())))
}

/// Unrolls each innermost loop whose partner does several times its work.
fn unrolled_by_factors<'m>(pair: &Pair<'m>) -> Option<Pair<'m>> {
    let work = |it: &Loop<'_, 'm>| {
        let ops = || it.insts().map(|inst| &it.variant.function[inst].op);
        let effects = ops().filter(|op| op.access().is_some() || op.as_call().is_some()).count();
        let is_arithmetic =
            |op: &&Op| !op.is_terminator() && !matches!(op, Op::Phi { .. } | Op::IntCompare { .. });
        if effects > 0 { effects } else { ops().filter(is_arithmetic).count().max(1) }
    };
    let is_innermost = |it: &Loop<'_, 'm>| it.shape().is_innermost();
    let [old, new] = pair
        .each_ref()
        .map(|it| it.loops().filter(is_innermost).map(|it| (it.header, work(&it))).collect::<Vec<_>>());
    let mut result: Option<Pair<'m>> = None;
    for (&old, &new) in old.iter().zip(&new) {
        let (side, (header, less), more) =
            if old.1 < new.1 { (SOURCE, old, new.1) } else { (TARGET, new, old.1) };
        let factor = (more + less / 2) / less;
        if factor > 1 {
            let current = result.as_ref().unwrap_or(pair);
            result =
                Some(with(current, side, current[side].loop_at(header)?.unfold(Unfolding::Unroll(factor))?));
        }
    }
    result
}

/// Moves iterations, or parts of one, in front of the loops of the side that has less there.
fn shifted<'m>(pair: Pair<'m>) -> impl Iterator<Item = Pair<'m>> {
    let (side, lack) = lesser(&pair, Variant::size);
    let headers = pair[side].headers();
    // `None` stands for all loops, and a count of 0 for a rotation.
    let places = once(None).filter(|_| headers.len() > 1).chain(headers.iter().copied().map(Some));
    let shifts: Vec<_> = places.flat_map(|place| [1, 2, 3, 4, 0].map(|count| (place, count))).collect();
    let shift = move |(place, count): (Option<Block>, usize)| {
        let shift = |it: Loop<'_, 'm>| match count {
            _ if place.is_some_and(|header| header != it.header) => None,
            0 => it.unfold(Unfolding::Rotate),
            _ => it.unfold(Unfolding::Peel(count)),
        };
        let shifted = with(&pair, side, each_loop(&pair[side], shift)?);
        let gap = lesser(&shifted, Variant::size).1;
        (gap < lack).then_some((gap, shifted))
    };
    let mut nearer: Vec<_> = shifts.into_iter().take(MAX_CASES).filter_map(shift).collect();
    nearer.sort_by_key(|it| it.0);
    nearer.into_iter().take(MAX_FAILURES / 2).map(|it| it.1)
}
