//! Accesses that the source does not make in the same place. A write could undo another thread's, and a read
//! could race with one.

use smallvec::SmallVec;
use veriptx_ir::Inst;
use veriptx_ir::semantics::Domain;

use super::Checker;
use crate::model::Memory;
use crate::rules::simulate::holes::{Hole, Holes};
use crate::rules::simulate::prover::Purpose;
use crate::rules::simulate::races::{Claim, claim, tag_claim};
use crate::rules::simulate::tags::{is_as_general, tagged};
use crate::solver::Doubt;
use crate::symbolic::{Access, Point, Site};
use crate::term::Term;
use crate::verdict::Outcome;

/// How many of the source's accesses, on each side of the target's, may make up its bytes.
const COVERING_ACCESSES: usize = 16;
const PLAINLY_COVERING_ACCESSES: usize = 160;

/// The accesses of some kind that an instruction of the source makes.
type Kind<'a> = &'a dyn Fn(Inst) -> SmallVec<[Access; 1]>;

impl Checker<'_> {
    /// The source's accesses to the partition that are nearest to the target's.
    fn near(&self, access: Access, count: usize) -> &[Inst] {
        let all = self.trace.accesses.get(&access.partition).map_or(&[][..], Vec::as_slice);
        let middle = all.partition_point(|&other| self.trace.places[&Site::Inst(other)] < self.place);
        &all[middle.saturating_sub(count)..all.len().min(middle + count)]
    }

    /// Whether it is plain that the source makes accesses of one kind to all the bytes, at this very point.
    fn is_plainly_covered(&self, at: Point, access: Access, kind: Kind<'_>) -> bool {
        let near = self.near(access, PLAINLY_COVERING_ACCESSES).iter();
        let others = near.filter(|&&inst| self.trace.steps[inst].at == Some(at)).flat_map(|&inst| kind(inst));
        let all = Holes::default().with(self.terms, [Hole { extent: access.extent, place: self.place }]);
        others
            .filter(|other| other.partition == access.partition)
            .fold(all, |left, other| left.without(self.terms, other.extent))
            .is_empty()
    }

    /// Whether the source, between the same checkpoints, makes accesses of one kind to all the bytes.
    /// It is about an arbitrary byte, so it can only be proved, and never be a condition.
    fn is_covered(&self, at: Point, access: Access, kind: Kind<'_>) -> Term {
        let t = self.terms;
        let (byte, inside) = t.any_byte(access.extent);
        let covers = |&other: &Inst| {
            let step = &self.trace.steps[other];
            let near = |other: &Access| {
                other.partition == access.partition && !t.plainly_apart(other.extent, access.extent)
            };
            let holds = t.any(kind(other).into_iter().filter(near).map(|it| t.holds(it.extent, byte)));
            step.at.filter(|_| holds != Term::FALSE).map(|there| t.and(self.is_with(at, there), holds))
        };
        t.implies(inside, t.any(self.near(access, COVERING_ACCESSES).iter().filter_map(covers)))
    }

    fn prove_claim(&self, at: Point, kind: Claim, access: Access) -> Result<(), Doubt> {
        self.prover.prove(at, self.place, claim(self.terms, kind, access).ok_or(None)?, Purpose::Hoisted)
    }

    /// Whether the tags of the target's `inst` are true of its `access`.
    pub(super) fn keeps_tags(&self, at: Point, inst: Inst, writes: bool, access: Access) -> bool {
        let t = self.terms;
        tagged(t, self.target.function, inst, access).into_iter().all(|(tag, part)| {
            let part = part.unwrap_or(access);
            let kind = |old: Inst| -> SmallVec<[Access; 1]> {
                let step = &self.trace.steps[old];
                let accesses = step.write.into_iter().chain(step.read.filter(|_| !writes));
                let parts = accesses.flat_map(|it| tagged(t, self.source.function, old, it));
                parts.filter(|it| is_as_general(tag, it.0)).filter_map(|it| it.1).collect()
            };
            let is_own = self.trace.steps[inst].at == Some(at)
                && kind(inst).iter().any(|it: &Access| it.extent == part.extent);
            let claim = || {
                let tags = self.trace.tags.iter().enumerate().filter(|it| is_as_general(tag, it.1));
                t.any(tags.map(|it| tag_claim(t, it.0, writes, part)))
            };
            is_own
                || self.is_plainly_covered(at, part, &kind)
                || self
                    .prover
                    .prove(at, self.place, self.is_covered(at, part, &kind), Purpose::Needed)
                    .is_ok()
                || self.prover.prove(at, self.place, claim(), Purpose::Hoisted).is_ok()
        })
    }

    pub(super) fn write_alone(&self, at: Point, inst: Inst, access: Access) -> Outcome {
        if access.span.is_none()
            || self.is_plainly_covered(at, access, &|it| self.trace.steps[it].write.into_iter().collect())
            || self.prove_claim(at, Claim::Owned, access).is_ok()
        {
            return Ok(());
        }
        let what = "the target writes only what the source writes between the same events";
        self.demand(
            at,
            Site::Inst(inst),
            self.is_covered(at, access, &|it| self.trace.steps[it].write.into_iter().collect()),
            what,
        )
    }

    /// The memory that such a read sees: anything, unless the source's accesses show that no other thread writes it.
    pub(super) fn read_alone(&self, at: Point, inst: Inst, access: Access) -> Outcome<Memory> {
        if self.is_plainly_covered(at, access, &|it| self.trace.steps[it].read.into_iter().collect()) {
            return Ok(access.before);
        }
        let claim = claim(self.terms, Claim::Undisturbed, access);
        let is_undisturbed = match claim {
            _ if access.span.is_none() => true,
            Some(_) => self.prove_claim(at, Claim::Undisturbed, access).is_ok(),
            None => {
                let is_read_too =
                    self.is_covered(at, access, &|it| self.trace.steps[it].read.into_iter().collect());
                self.prover.prove(at, self.place, is_read_too, Purpose::Needed).is_ok()
            }
        };
        let memories = &self.world.memories;
        let claim = if is_undisturbed { Term::TRUE } else { claim.unwrap_or(Term::FALSE) };
        // Where the source makes no access, another pointer may well write what a `noalias` one points to.
        if self.target.function.attributes.params.iter().any(|param| param.has("noalias")) {
            let t = self.terms;
            let is_restricted = access.extent.provenance().map_or(Term::TRUE, |it| t.is_restricted(it));
            let what = "a `noalias` parameter is read only where the source accesses it";
            self.demand(at, Site::Inst(inst), t.implies(is_restricted, claim), what)?;
        }
        let racing = if is_undisturbed { access.before } else { memories.arbitrary(self.terms.unknown(32)) };
        Ok(memories.merge(self.place, [(claim, access.before), (Term::TRUE, racing)].into_iter()))
    }
}
