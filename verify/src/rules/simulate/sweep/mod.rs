//! The target's sweep: each thing that it does is matched with the source's record, and proved.

mod blame;
mod choices;
mod cycles;
mod joins;
mod lives;
mod memory;
mod races;
mod values;

use std::cell::{Cell, RefCell};

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Block, Inst, InstData, Op, Value};

use self::cycles::Assumed;
pub(super) use self::cycles::Invariants;
use self::joins::Selectors;
use self::memory::Unseen;
use super::context::Context;
use super::holes::{Differences, Holes};
use super::invariants::Guards;
use super::prover::{Prover, Purpose};
use super::shape::{meets_in_irreducible_cycle, same_event};
use super::source::{Record, Trace};
use super::{ALIAS_METADATA, Findings, tags};
use crate::model::{Extent, Lane, Lanes, Memory, Place};
use crate::rules::simulate::Tactic;
use crate::symbolic::{
    Access, Head, Observation, Partition, Point, Role, Side, Site, State, Surroundings, World,
};
use crate::term::{Term, Terms};
use crate::verdict::Outcome;
use crate::{Failure, Hints};

pub(super) struct Checker<'a> {
    world: &'a World<'a>,
    terms: &'a Terms,
    trace: &'a Trace,
    source: &'a Side<'a>,
    target: &'a Side<'a>,
    hints: &'a Hints,
    prover: Prover<'a>,
    differences: Differences<'a>,
    /// The place of the latest site that the source has too.
    place: Place,
    /// The writes that are claimed to change nothing and are not looked at yet, the last first.
    idle_claims: Vec<(Place, Inst)>,
    /// Those of them that are proved.
    idle: EntitySet<Inst>,
    /// The instructions that a change can reach before a value is whole again.
    affected: EntitySet<Inst>,
    /// The instructions whose value is not shown to match the source's.
    diverged: EntitySet<Inst>,
    /// Where matching first failed. It need not be a fault, but any fault is likely to start there.
    suspects: Vec<Inst>,
    invariants: Invariants,
    pub guards: Guards,
    /// A failure that a wrong guess at a loop may have caused. The sweep goes on to the back edges, which show that.
    pub deferred: RefCell<Option<Failure>>,
    assumed: FxHashMap<Block, Assumed>,
    /// The provenance with which each phi of a loop starts.
    homes: FxHashMap<Inst, Term>,
    /// The target's values, for guesses.
    scalars: FxHashMap<Value, Lane>,
    /// The target's value that each of the source's free choices is settled as.
    settled: FxHashMap<Term, Term>,
    selectors: Selectors,
    /// The starts of a life that the target makes just where the source does.
    kept_starts: FxHashSet<Inst>,
    /// The pairs of paths on which the source has been looked for.
    sought: FxHashSet<[Term; 2]>,
    /// Whether each branch in a cycle must go as the source's does, and whether one may not.
    keeps_paths: bool,
    has_strayed: bool,
    keeps_alias_metadata: bool,
    /// Whether the target's scopes of aliasing are declared where the source's are.
    keeps_scopes: bool,
    unkept_tag: Option<Inst>,
    /// Whether a write that the target lacks, or has otherwise, was excused by what the bytes hold.
    compared_contents: bool,
    /// Whether no pointer was taken for one of another origin, and no access is new.
    keeps_bases: Cell<bool>,
}

/// Whether the target has no metadata of these `kinds` on `inst` that the source has not.
fn inherits(source: &Side<'_>, target: &Side<'_>, inst: Inst, kinds: &[&str]) -> bool {
    kinds.iter().all(|kind| {
        let node = target.function[inst].metadata.get(kind);
        node.is_none() || (source.parents[inst].is_some() && node == source.function[inst].metadata.get(kind))
    })
}

const SCOPES: &[&str] = &["alias.scope", "noalias"];

fn is_scoped(data: &InstData) -> bool {
    SCOPES.iter().any(|kind| data.metadata.get(kind).is_some())
}

/// The declarations that bound the scopes of aliasing, each with its block.
fn declarations<'a>(side: &Side<'a>) -> Vec<(&'a Op, Option<Block>)> {
    let all = side.function.insts().map(|inst| (&side.function[inst].op, side.parents[inst]));
    all.filter(|it| it.0.intrinsic() == Some(Kind::Annotation)).collect()
}

impl<'a> Checker<'a> {
    pub fn new(
        context: Context<'a>,
        source: &'a Side<'a>,
        target: &'a Side<'a>,
        hints: &'a Hints,
        tactic: &'a dyn Tactic,
        invariants: Invariants,
    ) -> Self {
        let Context { world, trace, .. } = context;
        let guessed: Vec<Inst> = source
            .function
            .insts()
            .filter(|&inst| hints.is_unaided() && trace.steps[inst].write.is_some())
            .collect();
        let left_out =
            hints.idle_writes().iter().chain(&guessed).filter(|&&write| target.parents[write].is_none());
        let mut idle_claims: Vec<_> =
            left_out.filter_map(|&write| Some((*trace.places.get(&Site::Inst(write))?, write))).collect();
        idle_claims.sort_by(|a, b| b.cmp(a));
        Self {
            world,
            terms: world.terms,
            trace,
            source,
            target,
            hints,
            prover: Prover::new(context, tactic),
            differences: Differences::new(&world.memories),
            place: Place::default(),
            idle_claims,
            idle: EntitySet::new(),
            affected: values::affected(source, target, hints),
            diverged: EntitySet::new(),
            suspects: Vec::new(),
            invariants,
            guards: Guards::default(),
            deferred: RefCell::default(),
            assumed: FxHashMap::default(),
            homes: FxHashMap::default(),
            scalars: FxHashMap::default(),
            settled: FxHashMap::default(),
            keeps_scopes: declarations(source) == declarations(target),
            keeps_alias_metadata: target
                .function
                .insts()
                .all(|it| inherits(source, target, it, ALIAS_METADATA)),
            unkept_tag: None,
            selectors: Selectors::default(),
            sought: FxHashSet::default(),
            kept_starts: FxHashSet::default(),
            keeps_paths: meets_in_irreducible_cycle(
                world.surroundings.module,
                world.surroundings.effects,
                target,
            ),
            has_strayed: false,
            compared_contents: false,
            keeps_bases: Cell::new(true),
        }
    }

    /// The proof, or else the weaker invariants to sweep again with.
    pub fn finish(mut self) -> Result<Findings, Invariants> {
        match self.invariants.take_weakened() {
            true => Err(self.invariants),
            false => Ok(Findings {
                unkept_tag: self
                    .unkept_tag
                    .or_else(|| self.target.function.insts().find(|&it| !self.may_keep_tags(it)))
                    .or_else(|| self.tag_of_another_life()),
                keeps_alias_metadata: self.keeps_alias_metadata
                    && self.keeps_scopes
                    && !(self.compared_contents || self.differences.relied_on_contents),
                keeps_initializes: !self.compared_contents && self.keeps_bases.get(),
                keeps_bases: self.keeps_bases.get(),
            }),
        }
    }

    /// Proves an obligation, which `what` states.
    fn demand(&self, at: Point, site: Site, goal: Term, what: &str) -> Outcome {
        self.demand_for(Purpose::Needed, at, site, goal, what)
    }

    fn demand_for(&self, purpose: Purpose, at: Point, site: Site, goal: Term, what: &str) -> Outcome {
        if self.deferred.borrow().is_some() {
            return Ok(());
        }
        self.prover
            .prove(at, self.place, goal, purpose)
            .or_else(|doubt| self.defer(self.failure(site, what, doubt)))
    }

    fn defer(&self, failure: Failure) -> Outcome {
        if !self.assumed.values().any(|it| it.is_guessed) {
            return Err(failure);
        }
        self.deferred.borrow_mut().get_or_insert(failure);
        Ok(())
    }

    /// Whether the source is at `there`, between the same checkpoints, whenever the target is at `here`.
    fn is_with(&self, here: Point, there: Point) -> Term {
        let t = self.terms;
        let reached = if here.reach == there.reach { Term::TRUE } else { there.reach };
        t.and(reached, t.eq(here.last, there.last))
    }

    /// Whether what is not proved at the accesses of `inst` allows its metadata on aliasing.
    fn may_keep_tags(&self, inst: Inst) -> bool {
        let (Surroundings { module, effects, .. }, function) =
            (self.world.surroundings, self.target.function);
        let data = &function[inst];
        let is_plain = (data.op.access().is_some()
            || matches!(data.op.intrinsic(), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)))
            && !effects.of(module, function, inst).is_event;
        (is_plain || inherits(self.source, self.target, inst, &tags::KINDS))
            && (!is_scoped(data) || (self.keeps_scopes && inherits(self.source, self.target, inst, SCOPES)))
    }

    fn note_change(
        &mut self,
        (at, inst): (Point, Inst),
        writes: bool,
        partner: Option<Access>,
        access: Access,
    ) {
        let is_same = partner.is_some_and(|it| it.extent == access.extent);
        self.keeps_alias_metadata &= is_same;
        if self.hints.is_unaided() && self.unkept_tag.is_none() {
            let is_in_scope = !is_scoped(&self.target.function[inst])
                || (is_same && !self.source.has_moved(inst, self.target));
            self.unkept_tag = (!(is_in_scope && self.keeps_tags(at, inst, writes, access))).then_some(inst);
        }
        *self.keeps_bases.get_mut() &=
            partner.is_some_and(|it| self.terms.plainly_covers(it.extent, access.extent));
    }

    /// What the source did at `inst`, if it certainly goes there too.
    fn partner(&self, at: Point, inst: Inst) -> Option<&'a Record> {
        let step = &self.trace.steps[inst];
        let purpose = if self.hints.guesses { Purpose::Local } else { Purpose::Choice };
        self.prover.prove(at, self.place, self.is_with(at, step.at?), purpose).is_ok().then_some(step)
    }
}

impl Role for Checker<'_> {
    const IS_SOURCE: bool = false;

    fn is_tied(&self, inst: Inst) -> bool {
        // One unknown cannot stand for a single choice on one side and a choice per iteration on the other.
        let blocks = self.source.parents[inst].zip(self.target.parents[inst]);
        blocks.is_some_and(|(old, new)| self.source.header_of(old) == self.target.header_of(new))
    }

    fn may_follow(&self, inst: Inst) -> bool {
        let Some((old, new)) = self.source.parents[inst].zip(self.target.parents[inst]) else { return false };
        let cycles = &self.source.cycles;
        self.target
            .header_of(new)
            .is_none_or(|header| cycles.entered_at(header).is_some_and(|cycle| cycles.contains(cycle, old)))
    }

    fn place(&mut self, site: Site) -> Place {
        let has_moved = matches!(site, Site::Inst(inst) if self.source.has_moved(inst, self.target));
        let original =
            if let Site::Inst(inst) = site { self.hints.original(inst).map(Site::Inst) } else { None };
        let is_write = |it: &Site| matches!(*it, Site::Inst(inst) if self.trace.steps[inst].write.is_some());
        let partner = original.filter(is_write).or((!has_moved).then_some(site));
        self.place = partner.and_then(|it| self.trace.places.get(&it)).copied().unwrap_or(self.place);
        while let Some((place, write)) = self.idle_claims.pop_if(|claim| claim.0 < self.place) {
            self.check_idle_claim(place, write);
        }
        self.place
    }

    fn arrive(&mut self, site: Site, state: &mut State) {
        self.rejoin(site, state);
    }

    fn approach(&mut self, inst: Inst, at: &mut Point) {
        if self.hints.guesses {
            self.narrow(inst, at);
        }
    }

    fn require(&mut self, at: Point, site: Site, condition: Term) -> Outcome {
        let condition = self.trace.facts.remainder(self.world, at, condition);
        let what = "the target has no undefined behaviour that the source lacks";
        self.demand_for(Purpose::Hoisted, at, site, condition, what)
    }

    fn operands(&mut self, at: Point, inst: Inst, operands: &mut [Lanes]) {
        self.prover.share([at.reach]);
        operands.iter().flatten().for_each(|&lane| self.prover.share_lane(lane));
        self.settle_choices_of_operands(at, inst, operands);
        self.match_operands(at, inst, operands);
        self.resample_stored(inst, operands);
        self.note_branch(inst, operands);
        self.note_start(at, inst);
    }

    fn parameter(&mut self, index: u32, lanes: &Lanes) {
        self.scalars.extend(lanes.first().map(|&it| (Value::Param(index), it)));
    }

    fn result(&mut self, at: Point, inst: Inst, result: &mut Lanes) {
        self.settle_choices_of_result(at, inst, result);
        self.match_result(at, inst, result);
        self.scalars.extend(result.first().filter(|_| self.hints.guesses).map(|&it| (inst.into(), it)));
    }

    fn read(&mut self, at: Point, inst: Inst, access: Access) -> Outcome<Memory> {
        let partner =
            self.partner(at, inst).and_then(|step| step.read).filter(|it| it.partition == access.partition);
        self.note_change((at, inst), false, partner, access);
        let Some(partner) =
            partner.filter(|partner| self.terms.plainly_covers(partner.extent, access.extent))
        else {
            return self.read_alone(at, inst, access);
        };
        match self.memories_agree(at, partner.before, access.before, access.extent, Unseen::NONE) {
            Ok(()) => Ok(partner.before),
            Err((hole, _)) => {
                self.suspects.extend(self.inst_at(hole.place));
                Ok(access.before)
            }
        }
    }

    fn write(&mut self, at: Point, inst: Inst, access: Access) -> Outcome<Memory> {
        let partner =
            self.partner(at, inst).and_then(|step| step.write).filter(|it| it.partition == access.partition);
        self.note_change((at, inst), true, partner, access);
        if !partner.is_some_and(|partner| self.terms.plainly_covers(partner.extent, access.extent)) {
            self.write_alone(at, inst, access)?;
        }
        let matched =
            partner.filter(|partner| self.differences.between(partner.after, access.after).is_empty());
        Ok(matched.map_or(access.after, |partner| partner.after))
    }

    fn read_by_call(
        &mut self,
        at: Point,
        inst: Inst,
        index: usize,
        extent: Extent,
        memory: Memory,
    ) -> Memory {
        let seen = self.partner(at, inst).and_then(|step| step.call_reads.get(index).copied());
        seen.filter(|&seen| self.memories_agree(at, seen, memory, extent, Unseen::NONE).is_ok())
            .unwrap_or(memory)
    }

    fn observe(
        &mut self,
        state: &mut State,
        Observation { site, operands, published, unescaped }: Observation<'_>,
    ) -> Outcome {
        let is_same = match site {
            Site::Inst(inst) => {
                self.is_tied(inst) && same_event(self.source.function, self.target.function, inst)
            }
            _ => true,
        };
        let Some(seen) = self.trace.sightings.get(&site).filter(|_| is_same) else {
            return self.demand(
                state.at,
                site,
                Term::FALSE,
                "the target does nothing observable that the source does not",
            );
        };
        let at = state.at;
        self.demand(
            at,
            site,
            self.is_with(at, seen.state.at),
            "both functions get here after the same events",
        )?;
        for (&old, &new) in seen.operands.iter().flatten().zip(operands.iter().flatten()) {
            let what =
                if site == Site::Return { "the same value is returned" } else { "the operands are the same" };
            self.demand(at, site, self.refines(old, new, None), what)?;
        }
        // Which objects are alive together bears on their addresses, which an operand may show.
        if !self.source.marked.is_empty() {
            self.same_lifetimes(at, site, seen.state.cell(Partition::OPEN), state.cell(Partition::OPEN))?;
        }
        for &(partition, extent) in published {
            let (old, new) = (seen.state.cell(partition), state.cell(partition));
            let unseen = Unseen { frames: site == Site::Return, unescaped };
            if let Err((hole, doubt)) = self.memories_agree(at, old.memory, new.memory, extent, unseen) {
                self.defer(self.memory_failure(site, hole, doubt))?;
            }
            if extent == Extent::All {
                let holes = self.differences.between(old.memory, new.memory);
                let left = Holes::default().with(self.terms, holes.iter().filter(|&hole| unseen.hides(hole)));
                state.cell_mut(partition).memory =
                    self.differences.differing_in(self.place, old.memory, new.memory, left);
            }
            let keeper = self.world.partitions.keeper(partition);
            self.same_lifetimes(at, site, seen.state.cell(keeper), state.cell(keeper))?;
        }
        state.at.last = seen.number;
        Ok(())
    }

    fn enter_cycle(&mut self, header: Block, first: &Head, any: &mut Head) -> Outcome {
        self.assume_invariant(header, first, any)
    }

    fn repeat_cycle(&mut self, header: Block, next: &Head) -> Outcome {
        self.restore_invariant(header, next)?;
        // There is no more to learn once a guess is given up, or none is left.
        let may_learn = !self.invariants.weakened && self.assumed.values().any(|it| it.is_guessed);
        self.deferred.get_mut().take_if(|_| !may_learn).map_or(Ok(()), Err)
    }
}
