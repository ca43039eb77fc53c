//! Finds the accesses of the source that one of the target may stand for, by where they go in the samples.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_verify::rules::lower::{Accepts, Partner, Piece, Traced};
use veriptx_verify::term::Term;

use super::Search;
use super::simulate::Simulation;

/// How many accesses of the source a piece is compared with, of those that look right and of those that do not.
const MAX_LIKELY: usize = 6;
const MAX_UNLIKELY: usize = 2;
/// How many steps after the one that is due a write may be.
const MAX_AHEAD: usize = 256;

#[derive(Default)]
pub(super) struct Accesses {
    /// For each sample, the address and the step of each access of the source.
    places: Vec<BTreeSet<(u64, usize)>>,
    widest: u64,
    /// The source's plain reads, under the ordered step that they follow.
    after: FxHashMap<Term, Vec<usize>>,
    /// Each read that has been matched, and at which byte.
    matched: FxHashSet<(usize, u64)>,
    /// The one that was matched last.
    latest: usize,
}

fn address(sample: &mut Simulation<'_>, term: Term) -> u64 {
    sample.value(term).to_u64().unwrap_or(0)
}

impl Accesses {
    pub fn new(steps: &[Traced], samples: &mut [Simulation<'_>]) -> Self {
        let mut this = Self { places: vec![BTreeSet::new(); samples.len()], ..Self::default() };
        for (step, access) in steps.iter().filter_map(|it| Some((it, it.access()?))) {
            for (places, sample) in this.places.iter_mut().zip(&mut *samples) {
                places.insert((address(sample, access.place.address.bits), step.index));
            }
            this.widest = this.widest.max(access.size());
            if step.plain_read().is_some() {
                this.after.entry(step.at.last).or_default().push(step.index);
            }
        }
        this
    }
}

impl Search<'_> {
    /// The places in the accesses that `is_wanted` keeps at which `piece` starts in some samples, and in how many it does not.
    /// Those in which arithmetic wraps need not agree.
    fn places(&mut self, piece: Piece<'_>, is_wanted: impl Fn(&Traced) -> bool) -> Vec<(usize, Partner)> {
        let (steps, mut votes) = (&self.source.steps, FxHashMap::<_, usize>::default());
        for (places, sample) in self.accesses.places.iter().zip(&mut self.samples) {
            let own = address(sample, piece.address);
            for &(start, step) in
                places.range((own.saturating_sub(self.accesses.widest), 0)..=(own, usize::MAX))
            {
                if steps[step].access().is_some_and(|it| own - start < it.size()) && is_wanted(&steps[step]) {
                    *votes.entry((step, own - start)).or_default() += 1;
                }
            }
        }
        let most = votes.values().copied().max().unwrap_or(0);
        let likely = votes.into_iter().filter(|it| 2 * it.1 > most);
        likely.map(|((step, offset), count)| (most - count, Partner { step, offset })).collect()
    }

    /// The source may read the same bytes several times. The target seldom makes one of those reads twice, or moves it far.
    pub(super) fn likeliest_read(&mut self, piece: Piece<'_>, accepts: Accepts<'_, Partner>) -> bool {
        let (at, steps) = (piece.at, &self.source.steps);
        let mut likely = self.places(piece, |it| it.plain_read().is_some());
        let Accesses { after, matched, latest, .. } = &mut self.accesses;
        likely.sort_by_key(|&(doubts, Partner { step, offset })| {
            let (there, is_old) = (steps[step].at, matched.contains(&(step, offset)));
            (
                doubts,
                there.reach != at.reach,
                is_old,
                there.last != at.last,
                step < *latest,
                step.abs_diff(*latest),
                offset,
            )
        });
        let here = after.get(&at.last).into_iter().flatten().copied();
        let unmatched = here.filter(|&it| steps[it].at.reach == at.reach && !matched.contains(&(it, 0)));
        let unlikely = unmatched.take(MAX_UNLIKELY).map(|step| Partner { step, offset: 0 });
        let found =
            likely.into_iter().take(MAX_LIKELY).map(|it| it.1).chain(unlikely).find(|&it| accepts(it));
        let Some(Partner { step, offset }) = found else { return false };
        matched.insert((step, offset));
        *latest = step;
        true
    }

    pub(super) fn likeliest_writes(&mut self, piece: Piece<'_>, due: Partner) -> Vec<Partner> {
        let (steps, near) = (&self.source.steps, due.step..due.step + MAX_AHEAD);
        let is_near = |it: &Traced| {
            it.number.is_some() && near.contains(&it.index) && it.at.reach == steps[due.step].at.reach
        };
        let mut likely = self.places(piece, is_near);
        likely.sort_by_key(|&(doubts, it)| (doubts, it.step, it.offset));
        let mut partners = Vec::from_iter(likely.into_iter().take(MAX_LIKELY).map(|it| it.1));
        if partners.iter().all(|it| it.step != due.step) {
            partners.push(due);
        }
        partners
    }
}
