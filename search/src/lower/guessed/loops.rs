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
        // Of those that look the same, the two functions are likely to compute the next values in one order.
        let [old, new] = [old, new].map(|lanes| {
            let mut lanes = Vec::from_iter(lanes.iter().enumerate());
            lanes.sort_by_key(|it| it.1.next.bits);
            lanes
        });
        for (position, lane) in old {
            for space in [AddrSpace::GENERIC].into_iter().chain(lane.space) {
                let window = self.world.window(space);
                let value = |run: &mut Simulation<'_>| {
                    let window = run.value(window).resize(t.width(lane.now));
                    run.value(lane.now).sub(&window)
                };
                let values: Vec<_> = self.iterations.iter_mut().map(value).collect();
                for &(index, register) in &new {
                    // Both are functions of the number of the iteration.
                    if lane.step.is_some() && register.step.is_some() {
                        continue;
                    }
                    let widths = [lane.now, register.now].map(|it| t.width(it));
                    let width = widths[0].min(widths[1]);
                    let may_be_packed = width >= 8 && lane.step.is_none() && register.step.is_none();
                    for low in (0..if may_be_packed { widths[1] / width } else { 1 }).map(|it| it * width) {
                        let (mut scores, mut misses) = ([0; 2], 0);
                        for (run, old) in self.iterations.iter_mut().zip(&values) {
                            let agrees = run.value(register.now).extract(low, width) == old.resize(width);
                            scores[usize::from(run.is_unmasked)] += usize::from(agrees);
                            misses += usize::from(!agrees && !run.is_unmasked);
                        }
                        // A register is seldom narrower than its value, and a truth has one of its own.
                        let fits = widths[1] >= widths[0] && (widths[0] == 1) == (widths[1] == 1);
                        let rank = (fits, scores, widths[0] == widths[1], low == 0);
                        let is_likely =
                            if register.step.is_some() || low > 0 { misses == 0 } else { scores[0] > 0 };
                        scored.extend(
                            is_likely.then_some((rank, Bond { old: position, new: index, low, space })),
                        );
                    }
                }
            }
        }
        scored.sort_by_key(|it| std::cmp::Reverse(it.0));
        scored.into_iter().map(|it| it.1).collect()
    }
}
