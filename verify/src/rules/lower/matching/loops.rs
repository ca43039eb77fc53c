//! Loops, by induction.
//!
//! Each register that the target carries round a loop is claimed to be a lane of the source. That is proved on entry
//! and on the back edges, which the two loops take together. Any other that gains a fixed step is a function of the
//! number of the iteration.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign};

use super::{Bond, Matcher};
use crate::rules::lower::data::{Data, Lane};
use crate::rules::lower::trace::{Action, Carried, Traced};
use crate::symbolic::Point;
use crate::term::Term;
use crate::verdict::Outcome;

/// How many lanes a register is compared with on entry.
const MAX_TRIES: usize = 4;

pub(super) struct Partnership {
    /// The loop of the source.
    pub partner: usize,
    bonds: Vec<Bond>,
}

impl<'a, 'c> Matcher<'a, 'c> {
    /// What the register lacks of the lane, in as many bits as both have. It is the same in every iteration.
    fn bias(&self, bond: Bond, old: Term, new: Term) -> Term {
        let width = self.t.width(old).min(self.t.width(new) - bond.low);
        self.t.resize(Sign::Unsigned, self.world.window(bond.space), width)
    }

    fn keeps(&mut self, at: Point, bond: Bond, lane: &Carried, old: Lane, new: Lane) -> Outcome {
        let bias = self.bias(bond, old.bits, new.bits);
        let new = match bond.low {
            0 => self.translator.translate_biased(new.bits, bias),
            low => {
                self.t.add(self.t.extract(self.translator.translate(new.bits), low, self.t.width(bias)), bias)
            }
        };
        let bits = self.t.extract(old.bits, 0, self.t.width(bias));
        // A lane that is a function of the iteration has been given its bits, poison or not.
        let old = if self.t.definition(lane.now).is_some() { Lane::of(bits) } else { Lane { bits, ..old } };
        self.refines(at, old, new, &"a register that is carried round this loop is a value of the IR")?;
        if let Some(space) = lane.space
            && old.excuse(self.t) != Term::FALSE
            && self.prover.equal(at, old.bits, new, Term::FALSE).is_err()
        {
            self.strays.push((self.world.space(space), lane.now));
        }
        Ok(())
    }

    /// A register that stands for poison may be outside its lane's window, and so may whatever is computed from it.
    /// Such a term is no older than the lane.
    pub(super) fn casts_no_stray(&self) -> Outcome {
        let newest = &self.translator.newest_within;
        let is_cast = self.strays.iter().any(|(space, lane)| newest.get(space) >= Some(lane));
        self.demand(!is_cast, &"each `cvta` of a pointer that a loop carries is in its window")
    }

    pub(super) fn enter(&mut self, at: Point, step: &Traced, index: usize) -> Outcome<Term> {
        let (t, entry) = (self.t, self.next_ordered(at)?);
        let (&Action::Enter(partner), Some(number), true) =
            (&entry.action, entry.number, self.is_in_same_loop(entry, step))
        else {
            return Err(self.failure(&format_args!("line {} of the IR starts this loop", entry.line), None));
        };
        // Threads need not meet in a cycle with several entries as they do in a loop.
        let is_entered_alike = self.source.entries.get(&partner) == self.target.entries.get(&index);
        self.demand(
            is_entered_alike,
            &format_args!("the loop on line {} of the IR has as many entries", entry.line),
        )?;
        let (old, new) = (&self.source.loops[partner], &self.target.loops[index]);
        // A lane that is poison is taken to be its register, so it can have only one.
        let (mut bonds, mut is_bound, mut tries) = (Vec::new(), vec![false; old.len()], FxHashMap::default());
        let mut contents = Vec::from_iter(new.iter().map(|it| Data::new(t.width(it.now).into(), [])));
        let claimed = self.claims.borrow_mut().bonds([partner, index]);
        for bond in claimed {
            let left = tries.entry((bond.new, bond.low)).or_insert(MAX_TRIES);
            let is_inside = new.get(bond.new).is_some_and(|it| bond.low < t.width(it.now));
            if is_bound.get(bond.old) != Some(&false) || *left == 0 || !is_inside {
                continue;
            }
            *left -= 1;
            if self.keeps(at, bond, &old[bond.old], old[bond.old].first, new[bond.new].first).is_ok() {
                (is_bound[bond.old], *left) = (true, 0);
                let bias = self.bias(bond, old[bond.old].now, new[bond.new].now);
                let bits = t.sub(t.extract(old[bond.old].now, 0, t.width(bias)), bias);
                contents[bond.new].overwrite(t, bond.low.into(), &Data::of(t, Lane::of(bits)));
                bonds.push(bond);
            }
        }
        for (register, data) in new.iter().zip(contents) {
            if data.pieces().next().is_some() {
                self.translator.bind(register.now, data.lane(t, 0, t.width(register.now)).bits);
            } else if let Some((step, &count)) = register.step.zip(self.source.counts.get(&partner)) {
                let [first, step] = [register.first.bits, step].map(|it| self.translator.translate(it));
                let meaning = self.translator.restated(register.now, t.stepped(first, step, count));
                self.translator.bind(register.now, meaning);
            }
        }
        self.translator.loops.insert(index, partner);
        self.partners.insert(index, Partnership { partner, bonds });
        Ok(number)
    }

    pub(super) fn repeat(&mut self, at: Point, index: usize) -> Outcome {
        let what = &"the two loops iterate together";
        let Partnership { partner, bonds } =
            self.partners.get(&index).ok_or_else(|| self.failure(what, None))?;
        let (partner, bonds) = (*partner, bonds.clone());
        self.is_with(at, *self.latches.get(&partner).ok_or_else(|| self.failure(what, None))?, what)?;
        let (old, new) = (&self.source.loops[partner], &self.target.loops[index]);
        bonds
            .into_iter()
            .try_for_each(|bond| self.keeps(at, bond, &old[bond.old], old[bond.old].next, new[bond.new].next))
    }
}
