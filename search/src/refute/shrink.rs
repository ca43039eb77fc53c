//! Makes a counterexample easier to read: smaller numbers, plainer memory, and less interference.

use veriptx_exec::replay::Cell;

use super::Counterexample;
use super::inputs::Trial;

/// Arguments beyond these are left as they are.
const MAX_CELLS: usize = 32;

struct Shrinker<F> {
    trial: Trial,
    found: Counterexample,
    attempt: F,
}

impl<F: FnMut(&Trial) -> Option<Counterexample>> Shrinker<F> {
    /// Keeps the change if the trial still fails with it.
    fn keep(&mut self, change: impl FnOnce(&mut Trial)) -> bool {
        let mut trial = self.trial.clone();
        change(&mut trial);
        let Some(found) = (self.attempt)(&trial) else { return false };
        (self.trial, self.found) = (trial, found);
        true
    }

    /// Tries the smallest numbers, and then bisects between them and `now`.
    fn lower(&mut self, now: u64, bisects: bool, set: impl Fn(&mut Trial, u64)) {
        if (0..now.min(3)).any(|small| self.keep(|trial| set(trial, small))) || !bisects {
            return;
        }
        let (mut passes, mut fails) = (2u64, now);
        for _ in 0..12 {
            let bits = (passes.ilog2() + fails.max(1).ilog2()) / 2;
            let middle = if fails / 4 > passes { 1 << bits } else { passes.midpoint(fails) };
            if middle <= passes || middle >= fails {
                return;
            }
            *(if self.keep(|trial| set(trial, middle)) { &mut fails } else { &mut passes }) = middle;
        }
    }
}

pub(super) fn shrink(
    trial: Trial,
    found: Counterexample,
    attempt: impl FnMut(&Trial) -> Option<Counterexample>,
) -> Counterexample {
    let mut it = Shrinker { trial, found, attempt };
    it.keep(|trial| trial.script.others_write = false);
    it.keep(|trial| (trial.script.grid, trial.script.block_index) = ([1; 3], [0; 3]));
    for index in 0..it.trial.script.arguments.len().min(MAX_CELLS) {
        let now = it.trial.script.arguments[index].bits;
        let set = |trial: &mut Trial, value| {
            (trial.script.arguments[index], trial.partner.1[index]) =
                (Cell::defined(value), Cell::defined(value))
        };
        match it.trial.spaces[index] {
            // The base of the object is where the low bits are clear, unless that is outside a variable.
            Some(_) if now % 256 != 0 && now != u64::MAX => {
                it.keep(|trial| set(trial, now.wrapping_add(128) & !255));
            }
            Some(_) => {}
            None => it.lower(now, now != u64::MAX && !it.trial.is_float[index], set),
        }
    }
    it.lower(it.trial.script.thread.into(), true, |trial, thread| trial.script.thread = thread as u32);
    if !it.keep(|trial| trial.script.words = vec![Cell::default()]) {
        for index in 0..it.trial.script.words.len() {
            it.lower(it.trial.script.words[index].bits, false, |trial, word| {
                trial.script.words[index] = Cell::defined(word)
            });
        }
    }
    it.keep(|trial| trial.is_tight = true);
    it.found
}
