//! Guesses which shapes make two functions alike, the cheapest and likeliest first.

use std::iter::{once, once_with};

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Cycles};
use veriptx_ir::{Block, Function, Inst, Op};

use super::Reshaper;
use super::loops::{Beyond, Loop, Unfolding};
use super::unfold::Route;
use super::variant::Variant;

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
type Pair = [Variant; 2];
const SOURCE: usize = 0;
const TARGET: usize = 1;

pub(super) struct Search<'a> {
    reshaper: Reshaper<'a>,
    failures_left: usize,
    cases: usize,
}

/// The convergent operation of the source that each of the target's stands for, over all cases.
///
/// Each case is proved for one thread, and threads in different cases still have to meet.
#[derive(Default)]
struct Meetings {
    in_source: FxHashMap<Inst, Inst>,
    in_target: FxHashMap<Inst, Inst>,
}

impl Meetings {
    /// Whether the correspondence is still one to one.
    fn add(&mut self, target: &Variant, paired: &Function) -> bool {
        let mut pairs = target
            .function
            .insts()
            .zip(paired.insts())
            .filter(|(new, _)| target.convergent.contains_key(new));
        pairs.all(|(new, old)| {
            *self.in_source.entry(new).or_insert(old) == old
                && *self.in_target.entry(old).or_insert(new) == new
        })
    }
}

impl<'a> Search<'a> {
    pub fn new(reshaper: Reshaper<'a>, failures_left: usize) -> Self {
        Self { reshaper, failures_left, cases: 0 }
    }

    pub fn prove(&mut self, pair: &Pair) -> bool {
        (versions(pair).is_some() && self.prove_by_cases(pair, &mut Meetings::default()))
            || self.first_proved(shapes(pair)).is_some()
    }

    fn prove_by_cases(&mut self, pair: &Pair, meetings: &mut Meetings) -> bool {
        let Some((branch, ways)) = versions(pair) else {
            // Meetings are compared by id.
            let shapes = shapes(pair).filter(|pair| !pair.iter().any(|side| side.renames_instances));
            return self
                .first_proved(shapes)
                .is_some_and(|([_, target], paired)| meetings.add(&target, &paired));
        };
        // An execution passes the branch at most once, so it is whole in some case.
        ways.into_iter().all(|way| {
            self.cases += 1;
            let route = |_, from, to| if from == branch && to != way { Route::Halt } else { Route::Copy(0) };
            let case = pair[TARGET].unfold(route).and_then(Variant::tidy).filter(|_| self.cases <= MAX_CASES);
            case.is_some_and(|case| self.prove_by_cases(&with(pair, TARGET, case), meetings))
        })
    }

    fn first_proved(&mut self, shapes: impl Iterator<Item = Pair>) -> Option<(Pair, Function)> {
        let mut shapes = shapes.filter(|[source, target]| target.loop_count() <= source.loop_count());
        while self.failures_left > 0 {
            let pair = shapes.next()?;
            match self.reshaper.in_lockstep(&pair) {
                Some(paired) => return Some((pair, paired)),
                None => self.failures_left -= 1,
            }
        }
        None
    }
}

fn with(pair: &Pair, side: usize, variant: Variant) -> Pair {
    if side == SOURCE { [variant, pair[TARGET].clone()] } else { [pair[SOURCE].clone(), variant] }
}

fn on_both(pair: &Pair, change: impl Fn(usize, &Variant) -> Option<Variant>) -> Option<Pair> {
    Some([change(SOURCE, &pair[SOURCE])?, change(TARGET, &pair[TARGET])?])
}

/// The side that has less of `measure`, and by how much.
fn lesser(pair: &Pair, measure: impl Fn(&Variant) -> usize) -> (usize, usize) {
    let [source, target] = pair.each_ref().map(measure);
    (if source <= target { SOURCE } else { TARGET }, source.abs_diff(target))
}

/// A branch of the target, outside all loops, that chooses between loops. With it come all its successors.
fn versions([source, target]: &Pair) -> Option<(Block, Vec<Block>)> {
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

fn shapes(pair: &Pair) -> impl Iterator<Item = Pair> {
    let counts_differ = lesser(pair, Variant::loop_count).1 > 0;
    let bases: Vec<Pair> = with_as_many_loops(pair).map(|base| rotated(&base).unwrap_or(base)).collect();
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
fn with_as_many_loops(pair: &Pair) -> impl Iterator<Item = Pair> {
    let (side, excess) = lesser(pair, Variant::loop_count);
    let (other, wanted) = (1 - side, pair[side].loop_count());
    let reduced = move |step: &dyn Fn(&Variant) -> Option<Variant>| {
        let fewer = pair[other].repeat(|it| (it.loop_count() > wanted).then(|| step(it))?)?;
        (excess > 0 && fewer.loop_count() == wanted).then(|| with(pair, other, fewer))
    };
    let remove = move |it: &Variant| {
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

fn flatten_cheapest(variant: &Variant, side: usize) -> Option<Variant> {
    let counted = variant.loops().filter_map(|it| Some((it.trip_count()?, it)));
    let (count, cheapest) = counted.min_by_key(|(count, it)| count * it.size())?;
    cheapest.flatten(count, NEVER_BEYOND[side])
}

/// Applies `change` to each loop that it can, the inner ones first. `None` if there is none.
fn each_loop(variant: &Variant, change: impl Fn(Loop<'_>) -> Option<Variant>) -> Option<Variant> {
    variant.headers().into_iter().rev().fold(None, |changed: Option<Variant>, header| {
        let current = changed.as_ref().unwrap_or(variant);
        current.loop_at(header).and_then(&change).filter(|it| it.size() <= 4 * variant.size()).or(changed)
    })
}

/// Whether the two differ in their number of loops, or in which of them test at the bottom.
pub(super) fn tests_differ(pair: &Pair) -> bool {
    let [old, new] = pair.each_ref().map(|it| it.loops().map(|it| it.tests_at_the_bottom()));
    old.ne(new)
}

/// Both sides with their tests at the bottom, if they differ in that.
fn rotated(pair: &Pair) -> Option<Pair> {
    if !tests_differ(pair) {
        return None;
    }
    let rotate = |it: Loop<'_>| {
        let rotated = (!it.tests_at_the_bottom()).then(|| it.unfold(Unfolding::Rotate))??;
        (rotated.size() <= it.variant.size() + MAX_ROTATED).then_some(rotated)
    };
    on_both(pair, |_, variant| each_loop(variant, rotate).or_else(|| Some(variant.clone())))
}

/// Unrolls each innermost loop whose partner does several times its work.
fn unrolled_by_factors(pair: &Pair) -> Option<Pair> {
    let work = |it: &Loop<'_>| {
        let ops = || it.insts().map(|inst| &it.variant.function[inst].op);
        let effects = ops().filter(|op| op.access().is_some() || op.as_call().is_some()).count();
        let is_arithmetic =
            |op: &&Op| !op.is_terminator() && !matches!(op, Op::Phi { .. } | Op::IntCompare { .. });
        if effects > 0 { effects } else { ops().filter(is_arithmetic).count().max(1) }
    };
    let is_innermost =
        |it: &Loop<'_>| it.blocks().iter().all(|&block| it.cycles.innermost(block) == Some(it.cycle));
    let [old, new] = pair
        .each_ref()
        .map(|it| it.loops().filter(is_innermost).map(|it| (it.header, work(&it))).collect::<Vec<_>>());
    let mut result: Option<Pair> = None;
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
fn shifted(pair: Pair) -> impl Iterator<Item = Pair> {
    let (side, lack) = lesser(&pair, Variant::size);
    let headers = pair[side].headers();
    // `None` stands for all loops, and a count of 0 for a rotation.
    let places = once(None).filter(|_| headers.len() > 1).chain(headers.iter().copied().map(Some));
    let shifts: Vec<_> = places.flat_map(|place| [1, 2, 3, 4, 0].map(|count| (place, count))).collect();
    let shift = move |(place, count): (Option<Block>, usize)| {
        let shift = |it: Loop<'_>| match count {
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
