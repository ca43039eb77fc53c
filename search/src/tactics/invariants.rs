//! Guesses at the invariants of a loop. The kernel keeps those that are inductive.

use rustc_hash::FxHashSet;
use veriptx_ir::semantics::{Domain, Scalar, Sign};
use veriptx_ir::{BinaryOp, Bits, CastOp, Function, Inst, Op, OrderedSet};
use veriptx_verify::rules::simulate::{Invariant, LoopHead, Quantity, Relation, Values};
use veriptx_verify::term::Terms;

use super::counters;

const MAX_MASKS: usize = 4;
const MAX_CELLS: usize = 8;
const MAX_FORMULAS: usize = 6;
const MAX_PHIS: usize = 32;

/// What the target's `phi` may be, the likeliest first.
pub(super) fn relations(head: &LoopHead<'_>, phi: Inst, values: Values<'_>) -> Vec<Relation> {
    let widths = |function: &Function, inst: Inst| {
        Vec::from_iter(function[inst].ty.lane_types().iter().map(|it| head.layout.scalar_width(it)))
    };
    let new = widths(head.target, phi);
    let whole = |position, sign| Relation::Phi(position, sign, new.iter().copied().map(Bits::ones).collect());
    let own = head.phis.iter().position(|&it| it == phi);
    let mut relations = Vec::from_iter(own.map(|own| whole(own, Sign::Unsigned)));
    if let [width] = new[..] {
        let is_load =
            |it: &Inst| head.source.owns((*it).into()) && matches!(head.source[*it].op, Op::Load { .. });
        relations
            .extend(Some(phi).filter(is_load).filter(|&it| head.cell_of(it).is_none()).map(Relation::Load));
        let uses = |user: Inst| head.target[user].op.operands().first() == Some(&&phi.into());
        relations.extend(
            head.phis
                .iter()
                .enumerate()
                .filter(|it| *it.1 != phi && uses(*it.1))
                .map(|(at, &it)| Relation::Behind(at, it)),
        );
        relations.extend((head.source.owns(phi.into()) && own.is_none()).then_some(Relation::Formula(phi)));
        let cells = head.cell_of(phi).into_iter().chain(0..head.cells.len()).collect::<OrderedSet<_>>();
        relations.extend(
            cells.into_iter().filter(|&it| head.cells[it] == width).take(MAX_CELLS).map(Relation::Cell),
        );
        for own in own.into_iter() {
            relations.extend(
                likely_masks(head.source, width).map(|it| Relation::Phi(own, Sign::Unsigned, vec![it])),
            );
        }
    }
    for (position, &other) in head.phis.iter().enumerate().filter(|it| *it.1 != phi) {
        let is_narrower = widths(head.source, other).iter().zip(&new).any(|(old, new)| old < new);
        relations.push(whole(position, Sign::Unsigned));
        relations.extend(is_narrower.then(|| whole(position, Sign::Signed)));
    }
    // An operation on a phi may have moved into the phi.
    let (t, insts) = (head.terms, head.blocks.iter().flat_map(|&block| &head.source[block].insts));
    let results =
        insts.filter(|&&it| head.source[it].ty == head.target[phi].ty).filter_map(|&it| head.formula(it));
    let truths = (0..head.phis.len())
        .filter_map(|it| Some(head.variable(it)?[0]))
        .filter(|it| new == [1] && t.width(it.bits) == 1);
    let both =
        |it: Scalar<_>| [it].into_iter().chain((new == [1]).then(|| Scalar { bits: t.not(it.bits), ..it }));
    let formulas = Vec::from_iter(truths.chain(results).take(MAX_FORMULAS).flat_map(both));
    relations.extend(counters::formulas(head, phi, values).into_iter().chain(formulas).map(Relation::Term));
    relations
}

/// The sets of bits that `function` keeps of some value of this width, the largest first.
fn likely_masks(function: &Function, width: u32) -> impl Iterator<Item = Bits> {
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
    masks.into_iter().take(MAX_MASKS)
}

/// Whether the target has another instruction for one of the loop's, or for one that uses its values.
fn has_changed(head: &LoopHead<'_>) -> bool {
    let (source, target, parents) = (head.source, head.target, head.target.parents());
    let own: FxHashSet<Inst> =
        head.blocks.iter().flat_map(|&block| source[block].insts.iter().copied()).collect();
    let is_concerned = |inst: &Inst| {
        own.contains(inst)
            || source[*inst].op.operands().iter().any(|it| it.as_inst().is_some_and(|it| own.contains(&it)))
    };
    let is_same = |inst: Inst| {
        let (old, new) = (&source[inst], &target[inst]);
        parents[inst].is_some()
            && old.flags == new.flags
            && (old.op == new.op || old.op.operands() == new.op.operands() && old.op.is_terminator())
    };
    !source.insts().filter(is_concerned).all(is_same)
}

/// Counters keep to their bounds and to each other. A thorough search also tries that a cell or a phi is unchanged, that two
/// are equal, and that any phi is below any bound.
pub(super) fn of_source(head: &LoopHead<'_>, is_thorough: bool) -> Vec<Invariant> {
    if !is_thorough && !has_changed(head) {
        return Vec::new();
    }
    let (t, counters, mut truths) = (head.terms, counters::counters(head), OrderedSet::default());
    for (index, counter) in counters.iter().enumerate().take(MAX_PHIS) {
        truths.extend(counter.bounds(head));
        truths.extend(
            counters[..index]
                .iter()
                .find_map(|it| counter.keeps_pace_with(t, it).or_else(|| it.keeps_pace_with(t, counter))),
        );
    }
    truths
        .extend((0..head.phis.len().min(MAX_PHIS)).filter_map(|it| counters::known_bits(head, it)).flatten());
    let mut guesses = Vec::from_iter(truths.iter().copied().map(Invariant::Holds));
    if !is_thorough || !has_changed(head) && head.cells.is_empty() {
        return guesses;
    }
    let (phis, cells) =
        (0..head.phis.len().min(MAX_PHIS), (0..head.cells.len().min(MAX_CELLS)).map(Quantity::Cell));
    guesses.extend(cells.clone().map(Invariant::Unchanged));
    let mut fresh = |truth| truths.insert(truth).then_some(Invariant::Holds(truth));
    for &inst in head.blocks.iter().flat_map(|&block| &head.source[block].insts) {
        let Op::IntCompare { predicate, .. } = head.source[inst].op else { continue };
        let sign = if predicate.is_signed() { Sign::Signed } else { Sign::Unsigned };
        for bound in (0..2).filter_map(|position| head.fixed_operand(inst, position)) {
            let variables = phis.clone().filter_map(|it| head.variable(it));
            for [now, _] in variables.filter(|it| t.width(it[0].bits) == t.width(bound.bits)) {
                let tests = [Terms::less, Terms::at_most].map(|test| test(t, sign, now.bits, bound.bits));
                guesses.extend(
                    tests.into_iter().filter_map(|it| fresh(t.or(now.poison, t.or(bound.poison, it)))),
                );
            }
        }
    }
    for index in phis {
        let (phi, others) = (Quantity::Phi(index), (0..index).map(Quantity::Phi).chain(cells.clone()));
        guesses.extend(others.map(|other| Invariant::Equal(other, phi)).chain([Invariant::Unchanged(phi)]));
        if let Some([now, first]) =
            head.variable(index).filter(|_| head.source[head.phis[index]].ty.int_width().is_some())
        {
            let tests = [t.not(t.is_negative(now.bits)), t.at_most(Sign::Signed, first.bits, now.bits)];
            guesses.extend(tests.into_iter().filter_map(|it| fresh(t.or(now.poison, it))));
        }
    }
    guesses
}
