//! Does to the source's loops what an optimizer seems to have done, one loop at a time.

use rustc_hash::FxHashSet;

use super::likeness::Looks;
use crate::unfold::{Beyond, Loop, MAX_LOOPS, Unfolding, Variant};

/// Counts to try on a loop whose own is not constant.
const SHORT_COUNTS: [usize; 8] = [1, 2, 3, 4, 5, 6, 7, 8];
const FACTORS: [usize; 5] = [2, 3, 4, 8, 16];

/// For each loop, how deep it is and whether it tests at the bottom.
fn forest(variant: &Variant<'_>) -> Vec<(usize, bool)> {
    variant.loops().map(|it| (it.depth(), it.tests_at_the_bottom())).collect()
}

struct Goal {
    looks: Looks,
    forest: Vec<(usize, bool)>,
}

impl Goal {
    /// What may have been done to `it`. With `is_sure`, only what leaves nothing to prove.
    fn moves<'m>(
        &self,
        it: &Loop<'_, 'm>,
        (looks, own): (&Looks, &[(usize, bool)]),
        is_sure: bool,
    ) -> Vec<Variant<'m>> {
        let (has_more_loops, lack) =
            (own.len() > self.forest.len(), self.looks.effects.saturating_sub(looks.effects));
        let tops = |forest: &[(usize, bool)]| forest.iter().filter(|it| !it.1).count();
        let (count, mut moves) = (it.trip_count(), Vec::new());
        let may_go = has_more_loops || (lack > 0 && !it.shape().is_innermost());
        if is_sure {
            moves.extend(count.filter(|_| may_go).and_then(|count| it.flatten(count, Beyond::Halt)));
            moves.extend(has_more_loops.then(|| it.variant.without_loops(&[it.header])).flatten());
            let is_turned = !it.tests_at_the_bottom() && (tops(own) > tops(&self.forest) || has_more_loops);
            moves.extend(is_turned.then(|| it.unfold(Unfolding::Rotate)).flatten());
            return moves;
        }
        let fits = |copies: &usize| (copies - 1) * it.effects() <= 2 * lack;
        if may_go && count.is_none() {
            moves.extend(
                SHORT_COUNTS
                    .iter()
                    .filter(|it| fits(it))
                    .filter_map(|&count| it.flatten(count, Beyond::Halt)),
            );
        }
        if lack > 0 && it.effects() > 0 {
            moves.extend(
                [1, 2]
                    .into_iter()
                    .filter(|it| fits(&(it + 1)))
                    .filter_map(|count| it.unfold(Unfolding::Peel(count))),
            );
            moves.extend(
                FACTORS
                    .iter()
                    .filter(|it| fits(it))
                    .filter_map(|&factor| it.unfold(Unfolding::Unroll(factor))),
            );
        }
        moves
    }

    /// The move that takes `source` nearest, if any helps.
    fn step<'m>(&self, source: &Variant<'m>) -> Option<Variant<'m>> {
        let (looks, own) = (Looks::new(&source.function), forest(source));
        let is_odd = |marks: &[u64; 3]| marks.iter().any(|&it| looks.surplus(&self.looks, it) > 0);
        let odd: FxHashSet<_> = looks.marks.iter().filter(|it| is_odd(&it.1)).map(|it| it.0).collect();
        let loops = Vec::from_iter(source.loops().filter(|it| it.blocks.iter().any(|it| odd.contains(it))));
        let cost = |looks: &Looks, forest: &[(usize, bool)]| {
            let misfit = forest.len().abs_diff(self.forest.len()) + usize::from(forest != self.forest);
            looks.distance(&self.looks) + 12 * misfit
        };
        let now = cost(&looks, &own);
        let best = |is_sure| {
            let moves = loops.iter().flat_map(|it| self.moves(it, (&looks, &own), is_sure));
            moves.map(|it| (cost(&Looks::new(&it.function), &forest(&it)), it)).min_by_key(|it| it.0)
        };
        let sure = best(true);
        let is_good = sure.as_ref().is_some_and(|it| 2 * it.0 < now);
        let best = sure.into_iter().chain((!is_good).then(|| best(false)).flatten()).min_by_key(|it| it.0)?;
        (best.0 < now || own.len() > self.forest.len()).then_some(best.1)
    }
}

/// `source` in the shape that looks most like `target`, if that has loops like its.
pub(super) fn aligned<'m>(source: &Variant<'m>, target: &Variant<'m>) -> Option<Variant<'m>> {
    let goal = Goal { looks: Looks::new(&target.function), forest: forest(target) };
    let last = std::iter::successors(Some(source.clone()), |it| goal.step(it)).take(MAX_LOOPS).last()?;
    (last.loop_count() >= target.loop_count()).then_some(last)
}
