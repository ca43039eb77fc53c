//! Loops, by induction.
//!
//! The invariant at a loop's head says that paired phis agree on the hinted bits, and that the memories agree
//! outside some holes. It is proved on entry, assumed of an arbitrary iteration, and proved again on the back
//! edges. A part that fails there is given up, and the sweep starts again. The two loops take their back edges
//! together, so the target ends wherever the source does.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Bits, Block, Inst};

use super::Checker;
use crate::Failure;
use crate::check::holes::{Hole, Holes};
use crate::check::prover::Effort;
use crate::check::source::Loop;
use crate::execute::{Head, Outcome, Partition, Site};
use crate::model::{Extent, Lanes};

/// What earlier sweeps found cannot be assumed.
#[derive(Default)]
pub(in crate::check) struct Invariants {
    unrelated_phis: FxHashSet<Inst>,
    holes: FxHashMap<(Block, Partition), Holes>,
    /// Whether the current sweep assumed something that has been given up since.
    weakened: bool,
}

impl Invariants {
    pub fn take_weakened(&mut self) -> bool {
        std::mem::take(&mut self.weakened)
    }
}

fn value_of(head: &Head, position: usize, phi: Inst) -> Option<&Lanes> {
    let same_position = head.phis.get(position).filter(|it| it.0 == phi);
    same_position.or_else(|| head.phis.iter().find(|it| it.0 == phi)).map(|it| &it.1)
}

impl<'a> Checker<'a> {
    fn source_loop(&self, header: Block) -> Outcome<&'a Loop> {
        self.trace
            .loops
            .get(&header)
            .ok_or_else(|| Failure::unknown("a loop of the target is not a loop of the source"))
    }

    /// Proves that the source starts an iteration whenever the target does, and in the same way.
    fn keep_step(&self, site: Site, old: &Head, new: &Head) -> Outcome {
        let goal =
            self.terms.and(self.is_with(new.state.at, old.state.at), self.terms.eq(old.entry, new.entry));
        self.demand(new.state.at, site, goal, "the two loops iterate together")
    }

    /// The bits of a phi that the invariant is about. A hint counts only where a change can get to.
    fn invariant_mask(&self, phi: Inst, lane: usize, width: u32) -> Bits {
        if self.affected.contains(phi) { self.hints.mask(phi, lane, width) } else { Bits::ones(width) }
    }

    fn phi_agrees(&self, old: &Head, new: &Head, position: usize) -> bool {
        let (phi, lanes) = &new.phis[position];
        let Some(before) = value_of(old, position, *phi).filter(|before| self.have_one_shape(before, lanes))
        else {
            return false;
        };
        before.iter().zip(lanes).enumerate().all(|(lane, (&old_lane, &new_lane))| {
            let mask = self.invariant_mask(*phi, lane, self.terms.width(old_lane.bits));
            self.prover
                .prove(new.state.at, self.place, self.refines(old_lane, new_lane, Some(&mask)), Effort::LOCAL)
                .is_ok()
        })
    }

    pub(super) fn assume_invariant(&mut self, header: Block, first: &Head, any: &mut Head) -> Outcome {
        let (source, site) = (self.source_loop(header)?, Site::Head(header));
        self.keep_step(site, &source.first, first)?;
        (any.state.at.last, any.entry) = (source.any.state.at.last, source.any.entry);

        for (position, (phi, lanes)) in any.phis.iter_mut().enumerate() {
            let is_related = !self.invariants.unrelated_phis.contains(phi)
                && self.phi_agrees(&source.first, first, position);
            let Some(before) = value_of(&source.any, position, *phi).filter(|_| is_related) else {
                self.invariants.unrelated_phis.insert(*phi);
                self.diverged.insert(*phi);
                self.suspects.push(*phi);
                continue;
            };
            for (lane, (&old, new)) in before.iter().zip(lanes).enumerate() {
                *new = self.blend(old, *new, &self.invariant_mask(*phi, lane, self.terms.width(old.bits)));
            }
        }

        let mut assumed = Vec::new();
        for partition in self.world.partitions.all() {
            let [old, old_any, new, new_any] =
                [&source.first, &source.any, first, any].map(|head| head.state.cell(partition));
            if old == old_any && new == new_any {
                continue;
            }
            let learned = self.invariants.holes.get(&(header, partition)).cloned().unwrap_or_default();
            let holes = self.differences.between(old.memory, new.memory).with(self.terms, learned.iter());
            self.same_life(first.state.at, site, old.life, new.life)?;
            let cell = any.state.cell_mut(partition);
            cell.memory = self.differences.perforate(self.place, old_any.memory, holes.clone());
            cell.life = if self.terms.is_constant(new.life) { new.life } else { old_any.life };
            assumed.push((partition, holes));
        }
        self.assumed.insert(header, assumed);
        Ok(())
    }

    pub(super) fn restore_invariant(&mut self, header: Block, next: &Head) -> Outcome {
        let (t, source, site) = (self.terms, self.source_loop(header)?, Site::Latch(header));
        let source_next =
            source.next.as_ref().ok_or_else(|| Failure::unknown("the source's loop has no back edge"))?;
        self.keep_step(site, source_next, next)?;

        for (position, &(phi, _)) in next.phis.iter().enumerate() {
            if !self.invariants.unrelated_phis.contains(&phi) && !self.phi_agrees(source_next, next, position)
            {
                self.invariants.unrelated_phis.insert(phi);
                self.invariants.weakened = true;
            }
        }

        for (partition, allowed) in self.assumed.remove(&header).unwrap_or_default() {
            let (old, new) = (source_next.state.cell(partition), next.state.cell(partition));
            self.same_life(next.state.at, site, old.life, new.life)?;
            let holes = self.differences.between(old.memory, new.memory);
            for hole in holes.iter().filter(|hole| !allowed.covers(t, hole.extent)) {
                // An invariant can only name bytes that are the same in every iteration.
                let wider = [hole.extent].into_iter().chain(hole.extent.provenance().map(Extent::Object));
                let extent = wider
                    .into_iter()
                    .find(|&extent| t.extent_age(extent) <= source.born)
                    .unwrap_or(Extent::All);
                let learned = self.invariants.holes.entry((header, partition)).or_default();
                *learned = std::mem::take(learned).with(t, [Hole { extent, ..hole }]);
                self.invariants.weakened = true;
            }
        }
        Ok(())
    }
}
