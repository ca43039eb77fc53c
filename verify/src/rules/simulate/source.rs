//! The record of the source's execution.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Scalar};
use veriptx_ir::{Block, Inst, Metadata, OrderedSet};

use super::context::Facts;
use super::races::{Claim, claim, tag_claim};
use super::tags::tagged;
use crate::Hints;
use crate::model::{Extent, Lane, Lanes, Memory, Place};
use crate::symbolic::{Access, Head, Observation, Partition, Point, Role, Side, Site, State, World, execute};
use crate::term::{Age, Term, Terms};
use crate::verdict::Outcome;

/// What one instruction did.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// `None` if it cannot be reached.
    pub at: Option<Point>,
    pub operands: SmallVec<[Lanes; 2]>,
    pub result: Lanes,
    pub read: Option<Access>,
    pub write: Option<Access>,
    /// What a call that only computes a value saw.
    pub call_reads: Vec<Memory>,
}

/// The source at an [`Observation`].
pub(super) struct Sighting {
    pub state: State,
    pub operands: Vec<Lanes>,
    /// The checkpoint's.
    pub number: Term,
}

/// The source round one cycle.
pub(super) struct Loop {
    pub first: Head,
    pub any: Head,
    pub next: Option<Head>,
    /// A term no newer than this is the same in every iteration.
    pub born: Age,
    /// What stands for each phi in a formula, if it is a scalar. Equal terms would say that two uses of an `undef` agree.
    pub variables: Vec<Option<Scalar<Term>>>,
}

#[derive(Default)]
pub(super) struct Trace {
    pub steps: SecondaryMap<Inst, Record>,
    pub sightings: FxHashMap<Site, Sighting>,
    pub loops: FxHashMap<Block, Loop>,
    /// Where paths meet, if the target has other edges.
    pub states: FxHashMap<Site, State>,
    pub facts: Facts,
    pub places: FxHashMap<Site, Place>,
    /// The site at each place.
    pub sites: Vec<Site>,
    /// The instructions that read or write each partition, in order.
    pub accesses: FxHashMap<Partition, Vec<Inst>>,
    /// The tags that claims are made under.
    pub tags: OrderedSet<Metadata>,
}

struct Recorder<'a> {
    terms: &'a Terms,
    trace: Trace,
    /// Writes that the target leaves out and that nothing can read. The source may as well not make them.
    unread: FxHashSet<Inst>,
    /// Whether the target has an access somewhere that the source has not. If not, claims would go unused.
    notes_claims: bool,
    notes_states: bool,
    /// The source, if the target's tags are to be proved.
    tagged: Option<&'a Side<'a>>,
    checkpoints: u64,
    /// The age when the latest site began.
    began: Age,
}

impl Trace {
    pub fn record<'a>(
        world: &'a World<'a>,
        source: &'a Side<'a>,
        target: &Side<'_>,
        hints: &Hints,
    ) -> Outcome<Self> {
        let surroundings = world.surroundings;
        let mut unread =
            surroundings.shared.unread_writes(surroundings.module, source.function, source.escapes());
        // That is a claim about all threads, and others may read beyond a halt.
        unread.retain(|&inst| target.parents[inst].is_none() && source.halt.is_none());
        let has_moved = |inst: Inst| {
            let is_access =
                target.function[inst].op.access().is_some() || target.function[inst].op.as_call().is_some();
            is_access && source.has_moved(inst, target)
        };
        let notes_claims = hints.guesses || target.function.insts().any(has_moved);
        let notes_states = source
            .cfg
            .reverse_postorder()
            .iter()
            .any(|&it| source.cfg.successors(it) != target.cfg.successors(it));
        let mut recorder = Recorder {
            notes_states,
            tagged: hints.is_unaided().then_some(source),
            terms: world.terms,
            trace: Self::default(),
            unread,
            notes_claims,
            checkpoints: 0,
            began: Age::default(),
        };
        execute(world, source, &mut recorder)?;
        Ok(recorder.trace)
    }
}

impl Recorder<'_> {
    fn next_checkpoint(&mut self) -> Term {
        self.checkpoints += 1;
        self.terms.int(32, self.checkpoints)
    }

    fn note_claim(&mut self, at: Point, kind: Claim, access: Access) {
        if let Some(claim) = self.notes_claims.then(|| claim(self.terms, kind, access)).flatten() {
            self.trace.facts.add(at, self.place_now(), claim);
        }
    }

    /// Outside loops, the target's access is held against the source's with no claim.
    fn note_tags(&mut self, at: Point, inst: Inst, writes: bool, access: Access) {
        let Some(side) =
            self.tagged.filter(|it| it.parents[inst].is_some_and(|block| it.header_of(block).is_some()))
        else {
            return;
        };
        for (tag, part) in tagged(self.terms, side.function, inst, access) {
            let Some(part) = part else { continue };
            let number = self.trace.tags.insert_full(tag.clone()).0;
            let claims = [false, writes].map(|writes| tag_claim(self.terms, number, writes, part));
            self.trace.facts.add(at, self.place_now(), self.terms.all(claims));
        }
    }

    fn place_now(&self) -> Place {
        Place(self.trace.sites.len() as u32 - 1)
    }
}

impl Role for Recorder<'_> {
    const IS_SOURCE: bool = true;

    fn is_tied(&self, _: Inst) -> bool {
        true
    }

    fn may_follow(&self, _: Inst) -> bool {
        true
    }

    fn place(&mut self, site: Site) -> Place {
        self.began = self.terms.now();
        self.trace.sites.push(site);
        self.trace.places.insert(site, self.place_now());
        self.place_now()
    }

    fn arrive(&mut self, site: Site, state: &mut State) {
        self.trace.states.extend(self.notes_states.then(|| (site, state.clone())));
    }

    fn require(&mut self, at: Point, _: Site, condition: Term) -> Outcome {
        self.trace.facts.add(at, self.place_now(), condition);
        Ok(())
    }

    fn operands(&mut self, at: Point, inst: Inst, operands: &mut [Lanes]) {
        let step = &mut self.trace.steps[inst];
        (step.at, step.operands) = (Some(at), operands.iter().cloned().collect());
    }

    fn result(&mut self, at: Point, inst: Inst, result: &mut Lanes) {
        let step = &mut self.trace.steps[inst];
        step.at.get_or_insert(at);
        step.result = result.clone();
    }

    fn read(&mut self, at: Point, inst: Inst, access: Access) -> Outcome<Memory> {
        self.note_claim(at, Claim::Undisturbed, access);
        self.note_tags(at, inst, false, access);
        self.trace.steps[inst].read = Some(access);
        self.trace.accesses.entry(access.partition).or_default().push(inst);
        Ok(access.before)
    }

    fn write(&mut self, at: Point, inst: Inst, access: Access) -> Outcome<Memory> {
        if self.unread.contains(&inst) {
            return Ok(access.before);
        }
        self.note_claim(at, Claim::Undisturbed, access);
        self.note_claim(at, Claim::Owned, access);
        self.note_tags(at, inst, true, access);
        self.trace.steps[inst].write = Some(access);
        self.trace.accesses.entry(access.partition).or_default().push(inst);
        Ok(access.after)
    }

    fn read_by_call(&mut self, _: Point, inst: Inst, _: usize, _: Extent, memory: Memory) -> Memory {
        self.trace.steps[inst].call_reads.push(memory);
        memory
    }

    fn observe(&mut self, state: &mut State, observation: Observation<'_>) -> Outcome {
        let number = self.next_checkpoint();
        let sighting = Sighting { state: state.clone(), operands: observation.operands.to_vec(), number };
        self.trace.sightings.insert(observation.site, sighting);
        state.at.last = number;
        Ok(())
    }

    fn enter_cycle(&mut self, header: Block, first: &Head, any: &mut Head) -> Outcome {
        any.state.at.last = self.next_checkpoint();
        let variable = |(_, lanes): &(Inst, Lanes)| match lanes[..] {
            [Lane { bits, undef: 0, .. }] => Some(Scalar {
                bits: self.terms.unknown(self.terms.width(bits)),
                poison: self.terms.unknown(1),
            }),
            _ => None,
        };
        let (first, variables) = (first.clone(), any.phis.iter().map(variable).collect());
        self.trace
            .loops
            .insert(header, Loop { first, any: any.clone(), next: None, born: self.began, variables });
        Ok(())
    }

    fn repeat_cycle(&mut self, header: Block, next: &Head) -> Outcome {
        self.trace.loops.entry(header).and_modify(|it| it.next = Some(next.clone()));
        Ok(())
    }
}
