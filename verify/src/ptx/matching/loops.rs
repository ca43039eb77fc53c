//! Loops, by induction.
//!
//! Each register that the target carries round a loop is taken for the lane of the source that it is most like in the
//! first iterations. That is proved on entry and on the back edges, which the two loops take together.

use veriptx_ir::semantics::{Domain, Sign};

use super::Matcher;
use crate::execute::{Outcome, Point};
use crate::ptx::data::Lane;
use crate::ptx::simulate::Simulation;
use crate::ptx::trace::{Action, Carried, Step};
use crate::term::Term;

/// How many lanes a register is compared with on entry.
const MAX_TRIES: usize = 4;

pub(super) struct Partnership {
    /// The loop of the source.
    pub partner: usize,
    bonds: Vec<Bond>,
}

/// The low `width` bits of a register of the target are those of a lane of the source, less a window.
#[derive(Clone, Copy)]
struct Bond {
    old: usize,
    new: usize,
    window: Term,
    width: u32,
}

impl<'a> Matcher<'a> {
    fn as_register(&self, bond: Bond, old: Term) -> Term {
        self.t.extract(self.t.sub(old, bond.window), 0, bond.width)
    }

    fn keeps(&mut self, at: Point, bond: Bond, old: Lane, new: Lane) -> Outcome {
        let new = self.translator.translate(self.t.extract(new.bits, 0, bond.width));
        let old = Lane { bits: self.as_register(bond, old.bits), ..old };
        self.refines(at, old, new, "a register that is carried round this loop is a value of the IR")
    }

    /// Every bond that might hold, the likeliest first.
    fn guess_bonds(&mut self, old: &[Carried], new: &[Carried]) -> Vec<Bond> {
        let (t, mut scored) = (self.t, Vec::new());
        for (position, lane) in old.iter().enumerate() {
            for window in [t.like(lane.now, 0)].into_iter().chain(lane.space.map(|it| self.world.window(it)))
            {
                let value = |run: &mut Simulation<'_>| run.value(lane.now).clone().sub(run.value(window));
                let values: Vec<_> = self.iterations.iter_mut().map(value).collect();
                for (index, register) in new.iter().enumerate() {
                    let widths = [lane.now, register.now].map(|it| t.width(it));
                    let width = widths[0].min(widths[1]);
                    let runs = self.iterations.iter_mut().zip(&values);
                    let score =
                        runs.map(|(run, old)| run.value(register.now).resize(width) == old.resize(width));
                    let score = score.filter(|&agrees| agrees).count();
                    // A register is seldom narrower than its value, and a truth has one of its own.
                    let fit = (
                        widths[1] >= widths[0] && (widths[0] == 1) == (widths[1] == 1),
                        widths[0] == widths[1],
                    );
                    scored.extend((score > 0).then_some((
                        (fit.0, score, fit.1),
                        Bond { old: position, new: index, window, width },
                    )));
                }
            }
        }
        scored.sort_by_key(|it| std::cmp::Reverse(it.0));
        scored.into_iter().map(|it| it.1).collect()
    }

    pub(super) fn enter(&mut self, at: Point, step: &Step, index: usize) -> Outcome<Term> {
        let (t, entry) = (self.t, self.next_ordered(at)?);
        let (&Action::Enter(partner), Some(number), true) =
            (&entry.action, entry.number, self.is_in_same_loop(entry, step))
        else {
            return Err(self.failure(&format!("line {} of the IR starts this loop", entry.line), None));
        };
        let (old, new) = (&self.source.loops[partner], &self.target.loops[index]);
        // A lane that is poison is taken to be its register, so it can have only one.
        let (mut bonds, mut is_bound, mut tries) =
            (Vec::new(), vec![false; old.len()], vec![MAX_TRIES; new.len()]);
        for bond in self.guess_bonds(old, new) {
            if is_bound[bond.old] || tries[bond.new] == 0 {
                continue;
            }
            tries[bond.new] -= 1;
            if self.keeps(at, bond, old[bond.old].first, new[bond.new].first).is_ok() {
                (is_bound[bond.old], tries[bond.new]) = (true, 0);
                let (register, low) = (new[bond.new].now, self.as_register(bond, old[bond.old].now));
                let spare = t.width(register) - bond.width;
                let whole = if spare == 0 {
                    t.resize(Sign::Unsigned, low, bond.width)
                } else {
                    t.concat(t.unknown(spare), low)
                };
                self.translator.bind(register, whole);
                bonds.push(bond);
            }
        }
        self.partners.insert(index, Partnership { partner, bonds });
        Ok(number)
    }

    pub(super) fn repeat(&mut self, at: Point, index: usize) -> Outcome {
        let what = "the two loops iterate together";
        let Partnership { partner, bonds } =
            self.partners.get(&index).ok_or_else(|| self.failure(what, None))?;
        let (partner, bonds) = (*partner, bonds.clone());
        let latch =
            self.source.steps.iter().find(|step| matches!(step.action, Action::Repeat(it) if it == partner));
        self.is_with(at, latch.ok_or_else(|| self.failure(what, None))?.at, what)?;
        let (old, new) = (&self.source.loops[partner], &self.target.loops[index]);
        bonds.into_iter().try_for_each(|bond| self.keeps(at, bond, old[bond.old].next, new[bond.new].next))
    }
}
