//! Loops, by induction.
//!
//! The invariant at a loop's head relates each phi to a phi or a memory cell of the source, and says that the memories agree
//! outside some holes. It is proved on entry, assumed of an arbitrary iteration, and proved again on the back
//! edges. A part that fails there is given up, and the sweep starts again. The two loops take their back edges
//! together, so the target ends wherever the source does.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits, Block, CastOp, Inst, Op, OrderedSet};

use super::Checker;
use super::memory::Unseen;
use crate::Failure;
use crate::check::guesses::{FixedCell, Quantity, fixed_cells};
use crate::check::holes::{Hole, Holes};
use crate::check::prover::Effort;
use crate::check::races::{Claim, claim};
use crate::check::source::Loop;
use crate::execute::{Access, Head, Outcome, Partition, Site};
use crate::model::{Extent, Lane, Lanes};
use crate::term::Term;

const MAX_GUESSED_MASKS: usize = 4;
const MAX_FORMULA_DEPTH: u32 = 32;

/// What earlier sweeps found cannot be assumed.
#[derive(Default)]
pub(in crate::check) struct Invariants {
    /// How many of each phi's relations have been given up.
    given_up: FxHashMap<Inst, usize>,
    holes: FxHashMap<(Block, Partition), Holes>,
    /// Whether the current sweep assumed something that has been given up since.
    weakened: bool,
}

impl Invariants {
    pub fn take_weakened(&mut self) -> bool {
        std::mem::take(&mut self.weakened)
    }
}

/// What a phi of the target may be, in terms of the source.
#[derive(Clone)]
enum Relation {
    /// The source's phi at this position, resized, in the bits of a mask for each lane.
    Phi(usize, Sign, Vec<Bits>),
    /// What a cell holds, unless another thread may write it.
    Cell(FixedCell),
    /// What the source computes at an instruction of the loop with this header, from its phis.
    Formula(Block, Inst),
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

    /// What `phi` may be, the likeliest first.
    fn relations(&self, header: Block, source: &Loop, phi: Inst, lanes: &Lanes) -> Vec<Relation> {
        if let Some(old) = self.hints.tracked_by(phi) {
            let is_alike = self.have_one_shape(&self.trace.steps[old].result, lanes) && lanes.len() == 1;
            return Vec::from_iter(
                (is_alike && self.formula(header, old, &source.first).is_some())
                    .then_some(Relation::Formula(header, old)),
            );
        }
        let widths = || lanes.iter().map(|lane| self.terms.width(lane.bits));
        let whole = |position, sign| Relation::Phi(position, sign, widths().map(Bits::ones).collect());
        let positions =
            (0..source.any.phis.len()).filter(|&position| source.any.phis[position].1.len() == lanes.len());
        let original = self.hints.original(phi).unwrap_or(phi);
        let own = positions.clone().find(|&position| source.any.phis[position].0 == original);
        if !self.hints.guesses {
            // A hint counts only where a change can get to.
            let hinted = |position| {
                Relation::Phi(
                    position,
                    Sign::Unsigned,
                    widths().enumerate().map(|(lane, width)| self.hints.mask(phi, lane, width)).collect(),
                )
            };
            return own
                .map(|own| if self.affected.contains(phi) { hinted(own) } else { whole(own, Sign::Unsigned) })
                .into_iter()
                .collect();
        }

        let mut relations: Vec<Relation> = own.map(|own| whole(own, Sign::Unsigned)).into_iter().collect();
        if let [lane] = lanes[..] {
            let width = self.terms.width(lane.bits);
            let cells = fixed_cells(self.world, self.trace, self.source, header).into_iter();
            relations.extend(cells.filter(|cell| 8 * cell.len == width).map(Relation::Cell));
            let masks = own
                .into_iter()
                .flat_map(|own| self.likely_masks(width).into_iter().map(move |mask| (own, mask)));
            relations.extend(masks.map(|(own, mask)| Relation::Phi(own, Sign::Unsigned, vec![mask])));
        }
        for position in positions.filter(|&position| Some(position) != own) {
            let is_narrower = source.any.phis[position]
                .1
                .iter()
                .zip(widths())
                .any(|(old, width)| self.terms.width(old.bits) < width);
            relations.extend(
                [whole(position, Sign::Unsigned)]
                    .into_iter()
                    .chain(is_narrower.then(|| whole(position, Sign::Signed))),
            );
        }
        relations
    }

    /// The sets of bits that the source keeps of some value of this width, the largest first.
    fn likely_masks(&self, width: u32) -> Vec<Bits> {
        let function = self.source.function;
        let kept = |inst: Inst| match function[inst].op {
            Op::Binary { op: BinaryOp::And, rhs, .. } => {
                function.as_int(rhs).filter(|mask| mask.width() == width).cloned()
            }
            Op::Cast { op: CastOp::Trunc, .. } => Some(Bits::low_mask(width, function[inst].ty.int_width()?)),
            _ => None,
        };
        let mut masks: OrderedSet<Bits> =
            function.insts().filter_map(kept).filter(|mask| !mask.is_ones()).collect();
        masks.sort_by_cached_key(Bits::leading_zeros);
        masks.into_iter().take(MAX_GUESSED_MASKS).collect()
    }

    /// The scalar that `inst` gives in the iteration that starts as `head` does, if only the loop's phis bear on that.
    fn formula(&self, header: Block, inst: Inst, head: &Head) -> Option<Lane> {
        let (t, source) = (self.terms, self.trace.loops.get(&header)?);
        let lane = *self.trace.steps[inst].result.first().filter(|lane| lane.undef == 0)?;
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

    fn bonds(&self, relation: &Relation, source: &Head, phi: Inst) -> Vec<Bond> {
        let t = self.terms;
        match relation {
            Relation::Phi(position, sign, masks) => {
                let resized = |&old: &Lane, mask: &Bits| {
                    self.converted((source.phis[*position].0, old), phi, *sign, mask.width())
                };
                let lanes = source.phis[*position].1.iter().zip(masks);
                lanes
                    .map(|(old, mask)| Bond {
                        applies: Term::TRUE,
                        old: resized(old, mask),
                        mask: mask.clone(),
                    })
                    .collect()
            }
            &Relation::Formula(header, inst) => {
                Vec::from_iter(self.formula(header, inst, source).map(|old| Bond {
                    applies: Term::TRUE,
                    old,
                    mask: Bits::ones(t.width(old.bits)),
                }))
            }
            &Relation::Cell(cell @ FixedCell { partition, start, len }) => {
                let (state, mut old) =
                    (source.state.cell(partition), Quantity::Cell(cell).at(self.world, source));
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
                vec![Bond {
                    applies: claim(t, Claim::Undisturbed, access).unwrap_or(Term::TRUE),
                    old,
                    mask: Bits::ones(8 * len),
                }]
            }
        }
    }

    fn holds(&self, relation: &Relation, old: &Head, new: &Head, position: usize) -> bool {
        let (phi, lanes) = &new.phis[position];
        let bonds = self.bonds(relation, old, *phi);
        bonds.len() == lanes.len()
            && bonds.into_iter().zip(lanes).all(|(Bond { applies, old, mask }, &lane)| {
                let goal = self.terms.implies(applies, self.refines(old, lane, Some(&mask)));
                self.prover
                    .prove(
                        new.state.at,
                        self.place,
                        goal,
                        if self.hints.guesses { Effort::FULL } else { Effort::LOCAL },
                    )
                    .is_ok()
            })
    }

    pub(super) fn assume_invariant(&mut self, header: Block, first: &Head, any: &mut Head) -> Outcome {
        let (source, site) = (self.source_loop(header)?, Site::Head(header));
        if self.target.halt.is_some() && self.terms.age(first.state.at.reach) <= source.born {
            self.guards.insert(header, first.state.at.reach);
        }
        self.keep_step(site, &source.first, first)?;
        (any.state.at.last, any.entry) = (source.any.state.at.last, source.any.entry);

        for (position, (phi, lanes)) in any.phis.iter_mut().enumerate() {
            let relations = self.relations(header, source, *phi, lanes);
            let mut untried =
                relations.iter().enumerate().skip(self.invariants.given_up.get(phi).copied().unwrap_or(0));
            let found = untried.find(|(_, relation)| self.holds(relation, &source.first, first, position));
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
                Relation::Formula(..) => true,
                Relation::Cell(_) => false,
            };
            for (Bond { applies, mut old, mask }, new) in
                self.bonds(relation, &source.any, *phi).into_iter().zip(lanes)
            {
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
                continue;
            }
            let learned = self.invariants.holes.get(&(header, partition)).cloned().unwrap_or_default();
            let holes = self.differences.between(old.memory, new.memory).with(self.terms, learned.iter());
            self.same_era(first.state.at, site, old, new)?;
            let cell = any.state.cell_mut(partition);
            cell.memory =
                self.differences.perforate(self.place, old_any.memory, new_any.memory, holes.clone());
            cell.life = if self.terms.is_constant(new.life) { new.life } else { old_any.life };
            cell.span = old_any.span;
            assumed.push((partition, holes));
        }
        self.assumed.insert(header, assumed);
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
        for (position, (phi, lanes)) in next.phis.iter().enumerate() {
            let (relations, tried) =
                (self.relations(header, source, *phi, lanes), self.invariants.given_up[phi]);
            if relations.get(tried).is_some_and(|relation| !self.holds(relation, source_next, next, position))
            {
                self.invariants.given_up.insert(*phi, tried + 1);
                self.invariants.weakened = true;
            }
        }
        self.keep_step(site, source_next, next)?;

        for (partition, allowed) in self.assumed.remove(&header).unwrap_or_default() {
            let (old, new) = (source_next.state.cell(partition), next.state.cell(partition));
            self.same_era(next.state.at, site, old, new)?;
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
