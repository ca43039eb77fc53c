//! Invariants of the source's loops, found by guessing many and keeping those that are inductive together.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Block, Inst, Op, OrderedSet};

use super::context::{Context, Fact};
use super::prover::{Effort, Prover};
use super::source::{Loop, Trace};
use crate::execute::{Head, Partition, Side, Site, World};
use crate::model::{Lane, Pointer};
use crate::term::{Term, Terms};
use crate::{Hints, Solver};

const MAX_GUESSES_PER_LOOP: usize = 32;
const MAX_LOOPS: usize = 12;
const MAX_CELLS: usize = 8;
const MAX_CELL_BYTES: u64 = 32;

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

/// Something that has a value at the head of each iteration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Quantity {
    /// The first lane of the phi at this position.
    Phi(usize),
    Cell(FixedCell),
}

impl Quantity {
    pub fn at(self, world: &World<'_>, head: &Head) -> Lane {
        match self {
            Self::Phi(position) => head.phis[position].1[0],
            Self::Cell(FixedCell { partition, start, len }) => {
                world.read(partition, head.state.cell(partition).memory, start, len)
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Guess {
    Unchanged(Quantity),
    Equal(Quantity, Quantity),
    NonNegative(Quantity),
    NotBelowStart(Quantity),
    Below { value: Quantity, sign: Sign, bound: Lane, or_equal: bool },
}

impl Guess {
    fn at(self, world: &World<'_>, cycle: &Loop, head: &Head) -> Term {
        let t = world.terms;
        let same = |a: Lane, b: Lane| {
            t.all([
                t.eq(t.unveil(a.bits), t.unveil(b.bits)),
                t.eq(a.poison, b.poison),
                t.eq(a.provenance, b.provenance),
            ])
        };
        let unless_poison = |value: Quantity, test: &dyn Fn(Term) -> Term| {
            t.or(value.at(world, head).poison, test(value.at(world, head).bits))
        };
        match self {
            Self::Unchanged(value) => same(value.at(world, head), value.at(world, &cycle.first)),
            Self::Equal(a, b) => same(a.at(world, head), b.at(world, head)),
            Self::NonNegative(value) => unless_poison(value, &|bits| t.not(t.is_negative(bits))),
            Self::NotBelowStart(value) => unless_poison(value, &|bits| {
                t.at_most(Sign::Signed, value.at(world, &cycle.first).bits, bits)
            }),
            Self::Below { value, sign, bound, or_equal } => {
                let test = if or_equal { Terms::at_most } else { Terms::less };
                t.or(bound.poison, unless_poison(value, &|bits| test(t, sign, bits, bound.bits)))
            }
        }
    }
}

fn insts_of(source: &Side<'_>, header: Block) -> Vec<Inst> {
    let blocks = source.cycles.entered_at(header).map_or(&[][..], |cycle| &source.cycles[cycle].blocks);
    blocks.iter().flat_map(|&block| &source.function[block].insts).copied().collect()
}

/// The cells that the source's loop touches, and may change.
pub(super) fn fixed_cells(
    world: &World<'_>,
    trace: &Trace,
    source: &Side<'_>,
    header: Block,
) -> Vec<FixedCell> {
    let (t, cycle) = (world.terms, &trace.loops[&header]);
    let accesses = insts_of(source, header)
        .into_iter()
        .flat_map(|inst| [trace.steps[inst].read, trace.steps[inst].write])
        .flatten();
    let cells = accesses.filter(|access| t.extent_age(access.extent) <= cycle.born).filter_map(|access| {
        let (start, len) = access.extent.as_run(t).filter(|(_, len)| (1..=MAX_CELL_BYTES).contains(len))?;
        Some(FixedCell { partition: access.partition, start, len: len as u32 })
    });
    let varies = |cell: &FixedCell| {
        Quantity::Cell(*cell).at(world, &cycle.any) != Quantity::Cell(*cell).at(world, &cycle.first)
    };
    cells.collect::<OrderedSet<_>>().into_iter().filter(varies).take(MAX_CELLS).collect()
}

fn guesses(world: &World<'_>, trace: &Trace, source: &Side<'_>, header: Block) -> Vec<Guess> {
    let (t, cycle) = (world.terms, &trace.loops[&header]);
    let phis = (0..cycle.any.phis.len())
        .filter(|&position| cycle.any.phis[position].1.len() == 1)
        .map(Quantity::Phi);
    // Equal terms would say that two uses of an `undef` agree.
    let is_defined = |value: &Quantity| value.at(world, &cycle.any).undef == 0;
    let phis: Vec<Quantity> = phis.filter(is_defined).take(MAX_GUESSES_PER_LOOP).collect();
    let cells: Vec<Quantity> =
        fixed_cells(world, trace, source, header).into_iter().map(Quantity::Cell).collect();
    let width = |value: Quantity| t.width(value.at(world, &cycle.any).bits);

    let mut guesses: Vec<Guess> = cells.iter().map(|&cell| Guess::Unchanged(cell)).collect();
    for inst in insts_of(source, header) {
        let Op::IntCompare { predicate, .. } = source.function[inst].op else { continue };
        let sign = if predicate.is_signed() { Sign::Signed } else { Sign::Unsigned };
        let bounds = trace.steps[inst]
            .operands
            .iter()
            .flatten()
            .filter(|lane| lane.undef == 0 && t.age(t.pack(**lane)) <= cycle.born);
        for &bound in bounds {
            let values = phis.iter().filter(|&&value| width(value) == t.width(bound.bits));
            guesses.extend(values.flat_map(|&value| {
                [false, true].map(|or_equal| Guess::Below { value, sign, bound, or_equal })
            }));
        }
    }
    for (index, &phi) in phis.iter().enumerate() {
        let alike = phis[..index].iter().chain(&cells).filter(|&&other| width(other) == width(phi));
        guesses.extend(alike.map(|&other| Guess::Equal(other, phi)).chain([
            Guess::Unchanged(phi),
            Guess::NonNegative(phi),
            Guess::NotBelowStart(phi),
        ]));
    }
    guesses.truncate(MAX_GUESSES_PER_LOOP);
    guesses
}

/// The guesses that hold on entry, and on the back edges if they all hold at the head.
pub(super) fn source_invariants<'a>(
    world: &'a World<'a>,
    trace: &'a Trace,
    source: &Side<'_>,
    hints: &Hints,
    guards: &Guards,
    solver: &Solver,
) -> Vec<Fact> {
    let claim = |header, guess: Guess, head| {
        let guard = guards.get(&header).copied().unwrap_or(Term::TRUE);
        world.terms.implies(guard, guess.at(world, &trace.loops[&header], head))
    };
    let headers = trace
        .sites
        .iter()
        .filter_map(|site| if let Site::Head(header) = *site { Some(header) } else { None });
    let each_guess =
        |header| guesses(world, trace, source, header).into_iter().map(move |guess| (header, guess));
    let mut standing: Vec<(Block, Guess)> =
        headers.filter(|&it| hints.searches(it)).take(MAX_LOOPS).flat_map(each_guess).collect();
    loop {
        let assumed = |&(header, guess): &(Block, Guess)| {
            let cycle = &trace.loops[&header];
            Fact {
                at: cycle.any.state.at,
                place: trace.places[&Site::Head(header)],
                condition: claim(header, guess, &cycle.any),
            }
        };
        let invariants: Vec<Fact> = standing.iter().map(assumed).collect();
        // A loop's own guesses are stamped after its entry, so they cannot be used to prove it.
        let prover = Prover::new(Context { world, trace, invariants: &invariants, lemmas: None }, solver);
        standing.retain(|&(header, guess)| {
            let cycle = &trace.loops[&header];
            let holds_at = |site, head: &'a Head| {
                prover
                    .prove(head.state.at, trace.places[&site], claim(header, guess, head), Effort::GUESS)
                    .is_ok()
            };
            holds_at(Site::Head(header), &cycle.first)
                && cycle.next.as_ref().is_some_and(|next| holds_at(Site::Latch(header), next))
        });
        if standing.len() == invariants.len() {
            return invariants;
        }
    }
}
