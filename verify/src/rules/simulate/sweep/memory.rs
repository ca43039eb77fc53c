//! The obligations about memory.

use veriptx_ir::semantics::Domain;
use veriptx_ir::{Inst, Op};

use super::Checker;
use crate::Failure;
use crate::model::{Extent, Lane, Memory, Place};
use crate::rules::simulate::holes::Hole;
use crate::rules::simulate::prover::Purpose;
use crate::rules::simulate::source::Record;
use crate::solver::Doubt;
use crate::symbolic::{Access, Cell, Point, Site};
use crate::term::Term;
use crate::verdict::Outcome;

/// The longest write that is compared as one value.
const MAX_WHOLE_BYTES: u64 = 64;

/// The objects that nobody can see any more, or yet.
#[derive(Clone, Copy)]
pub(super) struct Unseen<'a> {
    /// Whether the function's own allocas and `byval` copies are among them.
    pub frames: bool,
    /// The provenances of the others.
    pub unescaped: &'a [Term],
}

impl Unseen<'_> {
    pub const NONE: Self = Self { frames: false, unescaped: &[] };

    pub fn hides(self, hole: Hole) -> bool {
        hole.extent.provenance().is_some_and(|object| self.unescaped.contains(&object))
    }
}

impl Checker<'_> {
    /// Proves that the bytes of `extent` in `new` refine those in `old`.
    pub(super) fn memories_agree(
        &mut self,
        at: Point,
        old: Memory,
        new: Memory,
        extent: Extent,
        unseen: Unseen<'_>,
    ) -> Result<(), (Hole, Doubt)> {
        let (t, holes) = (self.terms, self.differences.between(old, new));
        for hole in holes.iter().filter(|&hole| !t.plainly_apart(hole.extent, extent) && !unseen.hides(hole))
        {
            let (inner, outer) = if matches!(extent, Extent::Bytes { .. }) {
                (extent, hole.extent)
            } else {
                (hole.extent, extent)
            };
            let (byte, inside) = t.any_byte(inner);
            let is_dead = if unseen.frames { t.is_in_frame(byte.provenance) } else { Term::FALSE };
            let matters = t.all([inside, t.holds(outer, byte), t.not(is_dead)]);
            let may_be_apart = is_dead != Term::FALSE || !t.plainly_covers(outer, inner);
            if may_be_apart && self.prover.prove(at, self.place, t.not(matters), Purpose::Addresses).is_ok() {
                continue;
            }
            self.compared_contents = true;
            let [old, new] = [old, new].map(|memory| self.world.memories.byte(memory, byte));
            let goal = t.implies(matters, self.refines(old, new, None));
            self.prover.prove(at, self.place, goal, Purpose::Needed).map_err(|doubt| (hole, doubt))?;
        }
        Ok(())
    }

    /// Proves, if it can, that a write which the target leaves out changes nothing in the source.
    pub(super) fn check_idle_claim(&mut self, place: Place, write: Inst) {
        let (t, memories) = (self.terms, &self.world.memories);
        let Record { at: Some(at), write: Some(Access { extent, before, after, .. }), .. } =
            self.trace.steps[write]
        else {
            return;
        };
        let run = extent.as_run(t).filter(|(_, len)| (1..=MAX_WHOLE_BYTES).contains(len));
        let whole =
            run.map(|(start, len)| [after, before].map(|memory| memories.read(memory, start, len as u32)));
        // A value that is loaded and stored back is a copy, and leaves in place a pointer that it was read from.
        let function = self.source.function;
        let is_copy = matches!(function[write].op, Op::Store { value, .. } if matches!(function.definition(value), Some(Op::Load { .. })));
        let refines = |old: Lane, new: Lane| {
            let counts = if is_copy { t.has_provenance(old.provenance) } else { Term::TRUE };
            self.refines(old, Lane { provenance: t.ite(counts, new.provenance, old.provenance), ..new }, None)
        };
        // One written value has one poison for all its bytes, so comparing it whole loses nothing.
        let goal = match whole {
            Some([(old, true), (new, _)]) => refines(old, new),
            _ => {
                let (byte, inside) = t.any_byte(extent);
                t.implies(inside, refines(memories.byte(after, byte), memories.byte(before, byte)))
            }
        };
        let purpose = if self.hints.is_unaided() { Purpose::Addresses } else { Purpose::Needed };
        if self.prover.prove(at, place, goal, purpose).is_ok() {
            self.differences.note_idle(place);
            self.compared_contents = true;
            self.idle.insert(write);
        } else {
            self.suspects.push(write);
        }
    }

    /// Completes the induction on the writes that were presumed to change nothing.
    pub fn confirm_idle(&self) -> Outcome {
        let suspects =
            Vec::from_iter(self.world.presumed_idle.iter().copied().filter(|&it| !self.idle.contains(it)));
        let failure = Failure::unknown("it is not proved that a write in a loop changes nothing");
        if suspects.is_empty() { Ok(()) } else { Err(Failure { suspects, ..failure }) }
    }

    /// Proves that no object is dead in the target and alive in the source, and that both are in one span.
    pub(super) fn same_lifetimes(&self, at: Point, site: Site, old: Cell, new: Cell) -> Outcome {
        let t = self.terms;
        let life = if t.is_constant(new.life) { Term::TRUE } else { t.eq(old.life, new.life) };
        self.demand(at, site, t.and(life, t.eq(old.span, new.span)), "the same objects are alive")
    }
}
