//! Takes each register that the target carries round a loop for the lane that it is most like in the first iterations.

use veriptx_ir::AddrSpace;
use veriptx_ir::semantics::Domain;
use veriptx_verify::rules::lower::{Bond, Carried};

use super::Search;
use super::simulate::Simulation;

impl Search<'_> {
    /// Every bond that might hold, the likeliest first.
    pub(super) fn guess_bonds(&mut self, old: &[Carried], new: &[Carried]) -> Vec<Bond> {
        let (t, mut scored) = (self.world.terms, Vec::new());
        for (position, lane) in old.iter().enumerate() {
            for space in [AddrSpace::GENERIC].into_iter().chain(lane.space) {
                let window = self.world.window(space);
                let value = |run: &mut Simulation<'_>| {
                    let window = run.value(window).resize(t.width(lane.now));
                    run.value(lane.now).sub(&window)
                };
                let values: Vec<_> = self.iterations.iter_mut().map(value).collect();
                for (index, register) in new.iter().enumerate() {
                    let widths = [lane.now, register.now].map(|it| t.width(it));
                    let width = widths[0].min(widths[1]);
                    let runs = self.iterations.iter_mut().zip(&values);
                    let score =
                        runs.map(|(run, old)| run.value(register.now).resize(width) == old.resize(width));
                    let score = score.filter(|&agrees| agrees).count();
                    // A register is seldom narrower than its value, and a truth has one of its own.
                    let fits = widths[1] >= widths[0] && (widths[0] == 1) == (widths[1] == 1);
                    let rank = (fits, score, widths[0] == widths[1]);
                    scored.extend((score > 0).then_some((rank, Bond { old: position, new: index, space })));
                }
            }
        }
        scored.sort_by_key(|it| std::cmp::Reverse(it.0));
        scored.into_iter().map(|it| it.1).collect()
    }
}
