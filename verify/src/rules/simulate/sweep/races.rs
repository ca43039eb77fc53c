//! Accesses that the source does not make in the same place. A write could undo another thread's, and a read
//! could race with one.

use veriptx_ir::Inst;
use veriptx_ir::semantics::Domain;

use super::Checker;
use crate::model::Memory;
use crate::rules::simulate::holes::{Hole, Holes};
use crate::rules::simulate::prover::Purpose;
use crate::rules::simulate::races::{Claim, claim};
use crate::rules::simulate::source::Record;
use crate::solver::Doubt;
use crate::symbolic::{Access, Point, Site};
use crate::term::Term;
use crate::verdict::Outcome;

/// How many of the source's accesses, on each side of the target's, may make up its bytes.
const COVERING_ACCESSES: usize = 16;
const PLAINLY_COVERING_ACCESSES: usize = 160;

impl Checker<'_> {
    /// The source's accesses to the partition that are nearest to the target's.
    fn near(&self, access: Access, count: usize) -> &[Inst] {
        let all = self.trace.accesses.get(&access.partition).map_or(&[][..], Vec::as_slice);
        let middle = all.partition_point(|&other| self.trace.places[&Site::Inst(other)] < self.place);
        &all[middle.saturating_sub(count)..all.len().min(middle + count)]
    }

    /// Whether it is plain that the source makes accesses of one kind to all the bytes, at this very point.
    fn is_plainly_covered(&self, at: Point, access: Access, kind: fn(&Record) -> Option<Access>) -> bool {
        let steps = self.near(access, PLAINLY_COVERING_ACCESSES).iter().map(|&inst| &self.trace.steps[inst]);
        let others = steps.filter(|step| step.at == Some(at)).filter_map(kind);
        let all = Holes::default().with(self.terms, [Hole { extent: access.extent, place: self.place }]);
        others
            .filter(|other| other.partition == access.partition)
            .fold(all, |left, other| left.without(self.terms, other.extent))
            .is_empty()
    }

    /// Whether the source, between the same checkpoints, makes accesses of one kind to all the bytes.
    /// It is about an arbitrary byte, so it can only be proved, and never be a condition.
    fn is_covered(&self, at: Point, access: Access, kind: fn(&Record) -> Option<Access>) -> Term {
        let t = self.terms;
        let (byte, inside) = t.any_byte(access.extent);
        let covers = |&other: &Inst| {
            let step = &self.trace.steps[other];
            let other = kind(step).filter(|other| {
                other.partition == access.partition && !t.plainly_apart(other.extent, access.extent)
            })?;
            Some(t.and(self.is_with(at, step.at?), t.holds(other.extent, byte)))
        };
        t.implies(inside, t.any(self.near(access, COVERING_ACCESSES).iter().filter_map(covers)))
    }

    fn prove_claim(&self, at: Point, kind: Claim, access: Access) -> Result<(), Doubt> {
        self.prover.prove(at, self.place, claim(self.terms, kind, access).ok_or(None)?, Purpose::Hoisted)
    }

    pub(super) fn write_alone(&self, at: Point, inst: Inst, access: Access) -> Outcome {
        if access.span.is_none()
            || self.is_plainly_covered(at, access, |step| step.write)
            || self.prove_claim(at, Claim::Owned, access).is_ok()
        {
            return Ok(());
        }
        let what = "the target writes only what the source writes between the same events";
        self.demand(at, Site::Inst(inst), self.is_covered(at, access, |step| step.write), what)
    }

    /// The memory that such a read sees: anything, unless the source's accesses show that no other thread writes it.
    pub(super) fn read_alone(&self, at: Point, inst: Inst, access: Access) -> Outcome<Memory> {
        if self.is_plainly_covered(at, access, |step| step.read) {
            return Ok(access.before);
        }
        let claim = claim(self.terms, Claim::Undisturbed, access);
        let is_undisturbed = match claim {
            _ if access.span.is_none() => true,
            Some(_) => self.prove_claim(at, Claim::Undisturbed, access).is_ok(),
            None => {
                let is_read_too = self.is_covered(at, access, |step| step.read);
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
