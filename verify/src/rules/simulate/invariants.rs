//! What a tactic may say of a loop, and the proof of the source's invariants: of many guesses, those are kept that are
//! inductive together.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Scalar, Sign};
use veriptx_ir::{Bits, Block, DataLayout, Function, Inst, OrderedSet};

use super::Tactic;
use super::context::{Context, Fact};
use super::prover::{Prover, Purpose};
use super::source::{Loop, Trace};
use crate::Hints;
use crate::model::{Lane, Pointer};
use crate::symbolic::{Head, Partition, Side, Site, World};
use crate::term::{Term, Terms};

const MAX_GUESSES_PER_LOOP: usize = 32;
pub(super) const MAX_FORMULA_DEPTH: u32 = 32;
const MAX_CELLS: usize = 80;
pub(super) const MAX_CELL_BYTES: u64 = 32;

/// For a loop's header, a condition that no iteration changes and under which the target enters. One version of
/// a loop may need an invariant that holds only under its guard.
pub(super) type Guards = FxHashMap<Block, Term>;

/// Bytes at one address in every iteration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FixedCell {
    pub partition: Partition,
    pub start: Pointer,
    pub len: u32,
}

/// A loop of the source, as a tactic sees it.
pub struct LoopHead<'a> {
    pub terms: &'a Terms,
    pub layout: &'a DataLayout,
    pub source: &'a Function,
    pub target: &'a Function,
    pub blocks: &'a [Block],
    pub phis: Vec<Inst>,
    /// The widths of the *cells*: bytes at one address in every iteration, which the loop may change.
    pub cells: Vec<u32>,
    fixed: Vec<FixedCell>,
    cycle: &'a Loop,
    trace: &'a Trace,
}

/// What a phi of the target may be, in terms of the source.
#[derive(Clone)]
pub enum Relation {
    /// The phi at this position, resized, in the bits of a mask for each lane.
    Phi(usize, Sign, Vec<Bits>),
    /// What the cell at this position holds, unless another thread may write it.
    Cell(usize),
    /// What an instruction of the loop computes from its phis.
    Formula(Inst),
    /// What this load of the loop would get at the start of the iteration, unless another thread may write that.
    Load(Inst),
    /// The phi at this position is what an operation of the target gives, on the phi and a constant.
    Behind(usize, Inst),
    /// A function of the [variables](LoopHead::variable). A pointer stays in the object that it starts in.
    Term(Scalar<Term>),
}

impl LoopHead<'_> {
    /// What stands for the phi at `position` in a formula, and its value on entry.
    pub fn variable(&self, position: usize) -> Option<[Scalar<Term>; 2]> {
        Some([self.cycle.variables[position]?, self.cycle.first.phis[position].1[0].scalar()])
    }

    /// What the source's `inst` gives, as a formula.
    pub fn formula(&self, inst: Inst) -> Option<Scalar<Term>> {
        let lane = *self.trace.steps[inst].result.first()?;
        let known = self
            .cycle
            .variables
            .iter()
            .zip(&self.cycle.any.phis)
            .filter_map(|(it, phi)| Some(((*it)?, phi.1[0])));
        let mut meanings =
            known.flat_map(|(it, now)| [(now.bits, it.bits), (now.poison, it.poison)]).collect();
        let [bits, poison] = [lane.bits, lane.poison]
            .map(|it| self.terms.substitute(it, self.cycle.born, &mut meanings, MAX_FORMULA_DEPTH));
        Some(Scalar { bits: bits?, poison: poison? })
    }

    /// The position of the cell that the source's `inst` reads or writes.
    pub fn cell_of(&self, inst: Inst) -> Option<usize> {
        let access = self.trace.steps[inst].read.or(self.trace.steps[inst].write)?;
        self.fixed.iter().position(|it| self.terms.bytes(it.start, it.len.into()) == access.extent)
    }

    /// For guesses: the phi at `position` in any iteration and in the next, and the condition for coming to that.
    pub fn step(&self, position: usize) -> Option<([Scalar<Term>; 2], Term)> {
        let next = self.cycle.next.as_ref()?;
        let [now, then] = [&self.cycle.any, next].map(|it| it.phis[position].1.first().map(|it| it.scalar()));
        Some(([now?, then?], next.state.at.reach))
    }

    /// An operand of an instruction of the source, if the loop does not change it.
    pub fn fixed_operand(&self, inst: Inst, position: usize) -> Option<Scalar<Term>> {
        let lane = *self.trace.steps[inst].operands.get(position)?.first()?;
        (lane.undef == 0 && self.terms.age(self.terms.pack(lane)) <= self.cycle.born).then(|| lane.scalar())
    }
}

impl Loop {
    /// `formula` in the iteration that starts as `head` does. `None` unless only the variables bear on that.
    pub fn instance(&self, t: &Terms, formula: Term, head: &Head) -> Option<Term> {
        let known = self.variables.iter().zip(&head.phis).filter_map(|(it, phi)| Some(((*it)?, phi.1[0])));
        let mut meanings =
            known.flat_map(|(it, now)| [(it.bits, now.bits), (it.poison, now.poison)]).collect();
        t.substitute(formula, self.born, &mut meanings, MAX_FORMULA_DEPTH)
    }
}

/// Something that has a value at the head of each iteration, by its position.
#[derive(Clone, Copy)]
pub enum Quantity {
    Phi(usize),
    Cell(usize),
}

#[derive(Clone, Copy)]
pub enum Invariant {
    Unchanged(Quantity),
    Equal(Quantity, Quantity),
    /// A truth about the [variables](LoopHead::variable).
    Holds(Term),
}

impl FixedCell {
    pub fn at(self, world: &World<'_>, head: &Head) -> Lane {
        world.read(self.partition, head.state.cell(self.partition).memory, self.start, self.len)
    }
}

pub(super) fn loop_head<'a>(
    world: &'a World<'a>,
    [source, target]: [&'a Side<'a>; 2],
    header: Block,
    trace: &'a Trace,
    cells: &[FixedCell],
) -> LoopHead<'a> {
    let cycle = &trace.loops[&header];
    LoopHead {
        cycle,
        trace,
        terms: world.terms,
        layout: &world.surroundings.module.layout,
        source: source.function,
        target: target.function,
        blocks: blocks_of(source, header),
        phis: cycle.any.phis.iter().map(|it| it.0).collect(),
        fixed: cells.to_vec(),
        cells: cells.iter().map(|it| 8 * it.len).collect(),
    }
}

impl Invariant {
    /// `None` if it is not a statement about the loop.
    fn at(
        self,
        Context { world, .. }: Context<'_>,
        cycle: &Loop,
        cells: &[FixedCell],
        head: &Head,
    ) -> Option<Term> {
        let t = world.terms;
        let of = |quantity, head: &Head| match quantity {
            Quantity::Cell(position) => Some(cells.get(position)?.at(world, head)),
            // Equal terms would say that two uses of an `undef` agree.
            Quantity::Phi(position) => matches!(cycle.any.phis.get(position)?.1[..], [Lane { undef: 0, .. }])
                .then(|| head.phis[position].1[0]),
        };
        let same = |a: Lane, b: Lane| {
            let parts = [
                [a.bits, b.bits].map(|it| t.revealed(it)),
                [a.poison, b.poison],
                [a.provenance, b.provenance],
            ];
            (t.width(a.bits) == t.width(b.bits)).then(|| t.all(parts.map(|[a, b]| t.eq(a, b))))
        };
        match self {
            Self::Unchanged(value) => same(of(value, head)?, of(value, &cycle.first)?),
            // As above, for two cells.
            Self::Equal(Quantity::Cell(_), Quantity::Cell(_)) => None,
            Self::Equal(a, b) => same(of(a, head)?, of(b, head)?),
            Self::Holds(formula) => cycle.instance(t, formula, head).filter(|&it| t.width(it) == 1),
        }
    }
}

fn blocks_of<'a>(source: &'a Side<'_>, header: Block) -> &'a [Block] {
    source.cycles.entered_at(header).map_or(&[], |cycle| &source.cycles[cycle].blocks)
}

/// The cells that the source's loop touches, and may change.
pub(super) fn fixed_cells(
    world: &World<'_>,
    trace: &Trace,
    source: &Side<'_>,
    header: Block,
) -> Vec<FixedCell> {
    let (t, cycle) = (world.terms, &trace.loops[&header]);
    let accesses = blocks_of(source, header)
        .iter()
        .flat_map(|&block| &source.function[block].insts)
        .flat_map(|&inst| [trace.steps[inst].read, trace.steps[inst].write])
        .flatten();
    let cells = accesses.filter(|access| t.extent_age(access.extent) <= cycle.born).filter_map(|access| {
        let (start, len) = access.extent.as_run(t).filter(|(_, len)| (1..=MAX_CELL_BYTES).contains(len))?;
        Some(FixedCell { partition: access.partition, start, len: len as u32 })
    });
    let varies = |cell: &FixedCell| cell.at(world, &cycle.any) != cell.at(world, &cycle.first);
    cells.collect::<OrderedSet<_>>().into_iter().filter(varies).take(MAX_CELLS).collect()
}

/// The tactic's guesses that hold on entry, and on the back edges if they all hold at the head.
pub(super) fn source_invariants<'a>(
    context @ Context { world, trace, .. }: Context<'a>,
    sides: [&'a Side<'a>; 2],
    hints: &Hints,
    guards: Option<&Guards>,
    tactic: &dyn Tactic,
) -> Vec<Fact> {
    // They are known once a sweep has failed.
    let is_thorough = guards.is_some();
    let headers = trace
        .sites
        .iter()
        .filter_map(|site| if let Site::Head(header) = *site { Some(header) } else { None });
    // Each as it is assumed at the head, and as it is to be proved on entry and on the back edges.
    let mut standing: Vec<[Fact; 3]> = Vec::new();
    for header in headers.filter(|&it| hints.searches(it)) {
        let (cycle, cells) = (&trace.loops[&header], fixed_cells(world, trace, sides[0], header));
        let guard = guards.and_then(|it| it.get(&header)).copied().unwrap_or(Term::TRUE);
        let stated = |guess: Invariant| {
            let at = |site, head: &Head| {
                let condition = world.terms.implies(guard, guess.at(context, cycle, &cells, head)?);
                Some(Fact { at: head.state.at, place: trace.places[&site], condition })
            };
            Some([
                at(Site::Head(header), &cycle.any)?,
                at(Site::Head(header), &cycle.first)?,
                at(Site::Latch(header), cycle.next.as_ref()?)?,
            ])
        };
        let guesses = tactic.invariants(&loop_head(world, sides, header, trace, &cells), is_thorough);
        standing.extend(guesses.into_iter().filter_map(stated).take(MAX_GUESSES_PER_LOOP));
    }
    loop {
        let invariants: Vec<Fact> = standing.iter().map(|it| it[0]).collect();
        // A loop's own guesses are stamped after its entry, so they cannot be used to prove it.
        let prover = Prover::new(Context { world, trace, invariants: &invariants, lemmas: None }, tactic);
        standing.retain(|it| {
            it[1..].iter().all(|it| {
                prover
                    .prove(
                        it.at,
                        it.place,
                        it.condition,
                        if is_thorough { Purpose::Guess } else { Purpose::Probe },
                    )
                    .is_ok()
            })
        });
        if standing.len() == invariants.len() {
            return invariants;
        }
    }
}
