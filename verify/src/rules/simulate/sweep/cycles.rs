//! Loops, by induction.
//!
//! The invariant at a loop's head relates each phi to a phi or a memory cell of the source, and says that the memories agree
//! outside some holes. It is proved on entry, assumed of an arbitrary iteration, and proved again on the back
//! edges. A part that fails there is given up, and the sweep starts again. The two loops take their back edges
//! together, so the target ends wherever the source does.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{self, Domain, Scalar, Sign};
use veriptx_ir::{Bits, Block, CastOp, Inst, Op};

use super::Checker;
use super::memory::Unseen;
use crate::Failure;
use crate::model::{Extent, Lane, Lanes, Pointer};
use crate::rules::simulate::holes::{Hole, Holes};
use crate::rules::simulate::invariants::{
    FixedCell, MAX_CELL_BYTES, MAX_FORMULA_DEPTH, Relation, fixed_cells, loop_head,
};
use crate::rules::simulate::prover::Purpose;
use crate::rules::simulate::races::{Claim, claim};
use crate::rules::simulate::source::Loop;
use crate::symbolic::{Access, Head, Partition, Site};
use crate::term::Term;
use crate::verdict::Outcome;

/// What earlier sweeps found cannot be assumed.
#[derive(Default)]
pub(in crate::rules::simulate) struct Invariants {
    /// How many of each phi's relations have been given up.
    given_up: FxHashMap<Inst, usize>,
    holes: FxHashMap<(Block, Partition), Holes>,
    /// Whether the current sweep assumed something that has been given up since.
    pub(super) weakened: bool,
}

impl Invariants {
    pub fn take_weakened(&mut self) -> bool {
        std::mem::take(&mut self.weakened)
    }
}

/// The invariant of a loop that is open.
#[derive(Default)]
pub(super) struct Assumed {
    cells: Vec<FixedCell>,
    /// By the position of the target's phi.
    related: Vec<(usize, Relation)>,
    holes: Vec<(Partition, Holes)>,
    /// Whether some relation is only a guess.
    pub is_guessed: bool,
}

/// One lane of a relation, at one head: if `applies`, the phi refines `old` in the bits of `mask`.
struct Bond {
    applies: Term,
    old: Lane,
    mask: Bits,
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

    /// The cells that a relation may name.
    fn cells(&self, header: Block) -> Vec<FixedCell> {
        if self.hints.guesses { fixed_cells(self.world, self.trace, self.source, header) } else { Vec::new() }
    }

    /// What `phi` may be, the likeliest first.
    fn relations(
        &self,
        header: Block,
        cells: &[FixedCell],
        first: &Head,
        phi: Inst,
        lanes: &Lanes,
    ) -> Vec<Relation> {
        let source = &self.trace.loops[&header];
        if let Some(old) = self.hints.tracked_by(phi) {
            return vec![Relation::Formula(old)];
        }
        if self.hints.guesses {
            let entering = |value| first.phis.iter().find(|it| value == it.0.into())?.1.first().copied();
            let values = |value| entering(value).or(self.scalars.get(&value).copied()).map(Lane::scalar);
            let head = loop_head(self.world, [self.source, self.target], header, self.trace, cells);
            return self.prover.tactic.relations(&head, phi, &values);
        }
        // A hint counts only where a change can get to.
        let mask = |(index, lane): (usize, &Lane)| match self.terms.width(lane.bits) {
            width if self.affected.contains(phi) => self.hints.mask(phi, index, width),
            width => Bits::ones(width),
        };
        let own = source.any.phis.iter().position(|it| it.0 == self.hints.original(phi).unwrap_or(phi));
        Vec::from_iter(
            own.map(|own| Relation::Phi(own, Sign::Unsigned, lanes.iter().enumerate().map(mask).collect())),
        )
    }

    /// `lane` in the iteration that starts as `head` does, if only the loop's phis bear on it.
    fn formula(&self, header: Block, lane: Lane, head: &Head) -> Option<Lane> {
        let (t, source) = (self.terms, self.trace.loops.get(&header).filter(|_| lane.undef == 0)?);
        let lanes = source.any.phis.iter().zip(&head.phis).flat_map(|(any, now)| any.1.iter().zip(&now.1));
        let parts = lanes.filter(|(any, _)| any.undef == 0).flat_map(|(any, now)| {
            [(any.bits, now.bits), (any.poison, now.poison), (any.provenance, now.provenance)]
        });

        let mut meanings: FxHashMap<Term, Term> = parts.filter(|part| t.age(part.0) > source.born).collect();
        let mut moved = |term| t.substitute(term, source.born, &mut meanings, MAX_FORMULA_DEPTH);
        Some(Lane {
            bits: moved(lane.bits)?,
            poison: moved(lane.poison)?,
            provenance: moved(lane.provenance)?,
            undef: 0,
        })
    }

    fn cell_bond(
        &self,
        cell @ FixedCell { partition, start, len }: FixedCell,
        source: &Head,
        phi: Inst,
    ) -> Bond {
        let (t, state, mut old) = (self.terms, source.state.cell(partition), cell.at(self.world, source));
        if !self.target.function[phi].ty.holds_pointer() {
            old.provenance = t.plain(old.bits).provenance;
        }
        let span = Some(state.span).filter(|_| self.world.partitions.is_contested(partition));
        let access = Access {
            partition,
            extent: t.bytes(start, len.into()),
            before: state.memory,
            after: state.memory,
            span,
        };
        Bond {
            applies: claim(t, Claim::Undisturbed, access).unwrap_or(Term::TRUE),
            old,
            mask: Bits::ones(8 * len),
        }
    }

    /// That the source's phi at `position` is refined by what the target's `user` gives, if its phi has these `lanes`.
    fn is_behind(&self, (position, user): (usize, Inst), source: &Head, lanes: &Lanes) -> Option<Term> {
        let (t, function) = (self.terms, self.target.function);
        let (&[old], &[new]) = (&source.phis.get(position)?.1[..], &lanes[..]) else { return None };
        let data = function.owns(user.into()).then(|| &function[user])?;
        let result = match data.op {
            Op::Binary { op, rhs, .. } => {
                let constant = function.as_int(rhs).filter(|it| it.width() == t.width(new.bits))?;
                semantics::binary(
                    t,
                    op,
                    data.flags,
                    new.scalar(),
                    t.plain(t.constant(constant.clone())).scalar(),
                )
            }
            Op::Cast { op, .. } => {
                let width = data.ty.int_width().filter(|&it| op != CastOp::SExt || it > t.width(new.bits))?;
                semantics::int_cast(t, op, data.flags, new.scalar(), width)
            }
            _ => return None,
        };
        (old.undef | new.undef == 0 && t.width(old.bits) == t.width(result.bits))
            .then(|| self.refines(old, new.with_scalar(result), None))
    }

    /// `None` if the relation does not fit `phi`.
    fn bonds(
        &self,
        (header, cells): (Block, &[FixedCell]),
        relation: &Relation,
        source: &Head,
        (phi, lanes): (Inst, &Lanes),
    ) -> Option<Vec<Bond>> {
        let t = self.terms;
        let bonds = match relation {
            Relation::Phi(position, sign, masks) => {
                let (inst, old) = source.phis.get(*position).filter(|it| it.1.len() == masks.len())?;
                let bond = |(&old, mask): (&Lane, &Bits)| Bond {
                    applies: Term::TRUE,
                    old: self.converted((*inst, old), phi, *sign, mask.width()),
                    mask: mask.clone(),
                };
                old.iter().zip(masks).map(bond).collect()
            }
            &Relation::Formula(inst) => {
                let &[lane] = &self.trace.steps[inst].result[..] else { return None };
                let old = self.formula(header, lane, source)?;
                vec![Bond { applies: Term::TRUE, old, mask: Bits::ones(t.width(old.bits)) }]
            }
            &Relation::Term(Scalar { bits, poison }) => {
                let cycle = self.trace.loops.get(&header)?;
                let [bits, poison] = [bits, poison].map(|it| cycle.instance(t, it, source));
                let provenance = *self.homes.get(&phi).filter(|&&it| t.age(it) <= cycle.born)?;
                let old = Lane {
                    bits: bits?,
                    poison: poison.filter(|&it| t.width(it) == 1)?,
                    provenance,
                    undef: 0,
                };
                vec![Bond { applies: Term::TRUE, old, mask: Bits::ones(t.width(old.bits)) }]
            }
            &Relation::Cell(position) => vec![self.cell_bond(*cells.get(position)?, source, phi)],
            &Relation::Load(inst) => {
                let Access { partition, extent, .. } = self.trace.steps[inst].read?;
                let (start, len) = extent.as_run(t).filter(|it| (1..=MAX_CELL_BYTES).contains(&it.1))?;
                let start = self.formula(
                    header,
                    Lane { provenance: start.provenance, ..t.plain(start.address) },
                    source,
                )?;
                let start = Pointer { provenance: start.provenance, address: start.bits };
                vec![self.cell_bond(FixedCell { partition, start, len: len as u32 }, source, phi)]
            }
            Relation::Behind(..) => return None,
        };
        bonds
            .iter()
            .map(|it: &Bond| it.mask.width())
            .eq(lanes.iter().map(|it| t.width(it.bits)))
            .then_some(bonds)
    }

    fn holds(
        &self,
        cycle: (Block, &[FixedCell]),
        relation: &Relation,
        old: &Head,
        new: &Head,
        position: usize,
    ) -> bool {
        let (phi, lanes) = &new.phis[position];
        let purpose = if self.hints.guesses { Purpose::Needed } else { Purpose::Local };
        let prove = |goal| self.prover.prove(new.state.at, self.place, goal, purpose).is_ok();
        if let &Relation::Behind(position, user) = relation {
            return self.is_behind((position, user), old, lanes).is_some_and(prove);
        }
        self.bonds(cycle, relation, old, (*phi, lanes)).is_some_and(|bonds| {
            bonds.into_iter().zip(lanes).all(|(Bond { applies, old, mask }, &lane)| {
                prove(self.terms.implies(applies, self.refines(old, lane, Some(&mask))))
            })
        })
    }

    pub(super) fn assume_invariant(&mut self, header: Block, first: &Head, any: &mut Head) -> Outcome {
        let (source, site) = (self.source_loop(header)?, Site::Head(header));
        if self.target.halt.is_some() && self.terms.age(first.state.at.reach) <= source.born {
            self.guards.insert(header, first.state.at.reach);
        }
        self.keep_step(site, &source.first, first)?;
        (any.state.at.last, any.entry) = (source.any.state.at.last, source.any.entry);

        self.homes
            .extend(first.phis.iter().filter_map(|(phi, lanes)| Some((*phi, lanes.first()?.provenance))));
        let (cells, mut related) = (self.cells(header), Vec::new());
        for (position, (phi, lanes)) in any.phis.iter_mut().enumerate() {
            let relations = self.relations(header, &cells, first, *phi, lanes);
            let mut untried =
                relations.iter().enumerate().skip(self.invariants.given_up.get(phi).copied().unwrap_or(0));
            let found = untried
                .find(|(_, relation)| self.holds((header, &cells), relation, &source.first, first, position));
            self.invariants.given_up.insert(*phi, found.map_or(relations.len(), |found| found.0));
            let Some((_, relation)) = found else {
                self.diverged.extend((!self.hints.guesses).then_some(*phi));
                self.suspects.push(*phi);
                continue;
            };
            // A `noundef` that cleared the source's mark says nothing on a path that does not pass it.
            let may_be_elsewhere = match *relation {
                Relation::Phi(position, ..) => {
                    self.source.parents[source.any.phis[position].0] != self.target.parents[*phi]
                }
                Relation::Formula(_) | Relation::Term(_) => true,
                Relation::Cell(_) | Relation::Load(_) | Relation::Behind(..) => false,
            };
            related.push((position, relation.clone()));
            if let &Relation::Behind(position, user) = relation {
                let condition = self.is_behind((position, user), &source.any, lanes).unwrap_or(Term::TRUE);
                self.prover.links.borrow_mut().push(self.terms.implies(any.state.at.reach, condition));
            }
            let bonds = self.bonds((header, &cells), relation, &source.any, (*phi, lanes));
            for (Bond { applies, mut old, mask }, new) in bonds.into_iter().flatten().zip(lanes) {
                if may_be_elsewhere {
                    old.undef |= new.undef;
                }
                let related = self.blend(old, *new, &mask);
                *new = if applies == Term::TRUE {
                    related
                } else {
                    self.terms.lane_cases(&[(applies, related), (Term::TRUE, *new)])
                };
            }
        }

        let mut assumed = Vec::new();
        for partition in self.world.partitions.all() {
            let [old, old_any, new, new_any] =
                [&source.first, &source.any, first, any].map(|head| head.state.cell(partition));
            if old == old_any && new == new_any {
                // The loop may never end, and which objects are alive together bears on their addresses.
                if partition == Partition::OPEN {
                    self.same_lifetimes(first.state.at, site, old, new)?;
                }
                continue;
            }
            let learned = self.invariants.holes.get(&(header, partition)).cloned().unwrap_or_default();
            let holes = self.differences.between(old.memory, new.memory).with(self.terms, learned.iter());
            self.same_lifetimes(first.state.at, site, old, new)?;
            let cell = any.state.cell_mut(partition);
            cell.memory =
                self.differences.differing_in(self.place, old_any.memory, new_any.memory, holes.clone());
            cell.life = if self.terms.is_constant(new.life) { new.life } else { old_any.life };
            cell.span = old_any.span;
            assumed.push((partition, holes));
        }
        let is_guessed = self.hints.guesses && !related.is_empty();
        self.assumed.insert(header, Assumed { cells, related, holes: assumed, is_guessed });
        Ok(())
    }

    /// Notes a branch in a cycle that may not go where the source's does, if paths have to be kept.
    pub(super) fn note_branch(&mut self, inst: Inst, operands: &[Lanes]) {
        let (old, new) = (self.source.function, self.target.function);
        let is_in_cycle = || self.target.parents[inst].and_then(|it| self.target.header_of(it)).is_some();
        if self.keeps_paths && new[inst].op.is_terminator() && is_in_cycle() {
            let bits = |operands: &[Lanes]| Vec::from_iter(operands.iter().flatten().map(|lane| lane.bits));
            let is_same = !self.source.has_moved(inst, self.target)
                && old[inst].op == new[inst].op
                && bits(&self.trace.steps[inst].operands) == bits(operands);
            self.has_strayed |= !is_same;
        }
    }

    pub(super) fn restore_invariant(&mut self, header: Block, next: &Head) -> Outcome {
        if self.has_strayed {
            return Err(Failure::unknown("a branch changed, and threads meet in an irreducible cycle"));
        }
        let (t, source, site) = (self.terms, self.source_loop(header)?, Site::Latch(header));
        let source_next =
            source.next.as_ref().ok_or_else(|| Failure::unknown("the source's loop has no back edge"))?;
        let Assumed { cells, related, holes, .. } = self.assumed.remove(&header).unwrap_or_default();
        for (position, relation) in related {
            if !self.holds((header, &cells), &relation, source_next, next, position) {
                *self.invariants.given_up.entry(next.phis[position].0).or_default() += 1;
                self.invariants.weakened = true;
            }
        }
        if self.deferred.get_mut().is_some() {
            return Ok(());
        }
        self.keep_step(site, source_next, next)?;

        for (partition, allowed) in holes {
            let (old, new) = (source_next.state.cell(partition), next.state.cell(partition));
            self.same_lifetimes(next.state.at, site, old, new)?;
            let holes = self.differences.between(old.memory, new.memory);
            for hole in holes.iter().filter(|hole| !allowed.covers(t, hole.extent)) {
                let agrees = |this: &mut Self| {
                    this.memories_agree(next.state.at, old.memory, new.memory, hole.extent, Unseen::NONE)
                        .is_ok()
                };
                if self.hints.is_unaided() && agrees(self) {
                    continue;
                }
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
