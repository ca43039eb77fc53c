//! Guesses at the invariants of a loop. The kernel keeps those that are inductive.

use veriptx_ir::semantics::Sign;
use veriptx_ir::{BinaryOp, Bits, CastOp, Function, Inst, Op, OrderedSet};
use veriptx_verify::rules::simulate::{Invariant, LoopHead, Quantity, Relation};

const MAX_MASKS: usize = 4;
const MAX_PHIS: usize = 32;

/// What the target's `phi` may be, the likeliest first.
pub(super) fn relations(head: &LoopHead<'_>, phi: Inst) -> Vec<Relation> {
    let widths = |function: &Function, inst: Inst| {
        Vec::from_iter(function[inst].ty.lane_types().iter().map(|it| head.layout.scalar_width(it)))
    };
    let new = widths(head.target, phi);
    let whole = |position, sign| Relation::Phi(position, sign, new.iter().copied().map(Bits::ones).collect());
    let own = head.phis.iter().position(|&it| it == phi);
    let mut relations = Vec::from_iter(own.map(|own| whole(own, Sign::Unsigned)));
    if let [width] = new[..] {
        relations.extend((0..head.cells.len()).filter(|&it| head.cells[it] == width).map(Relation::Cell));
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

/// A cell or a phi is unchanged, two are equal, or a counter keeps to a bound.
pub(super) fn of_source(head: &LoopHead<'_>) -> Vec<Invariant> {
    let (phis, cells) =
        ((0..head.phis.len().min(MAX_PHIS)).map(Quantity::Phi), (0..head.cells.len()).map(Quantity::Cell));
    let mut guesses = Vec::from_iter(cells.clone().map(Invariant::Unchanged));
    for &inst in head.blocks.iter().flat_map(|&block| &head.source[block].insts) {
        let Op::IntCompare { predicate, .. } = head.source[inst].op else { continue };
        let sign = if predicate.is_signed() { Sign::Signed } else { Sign::Unsigned };
        for (bound, value) in
            [(inst, 0), (inst, 1)].into_iter().flat_map(|bound| phis.clone().map(move |it| (bound, it)))
        {
            guesses.extend([false, true].map(|or_equal| Invariant::Below { value, sign, bound, or_equal }));
        }
    }
    for (index, phi) in phis.clone().enumerate() {
        guesses
            .extend(phis.clone().take(index).chain(cells.clone()).map(|other| Invariant::Equal(other, phi)));
        guesses.extend([
            Invariant::Unchanged(phi),
            Invariant::NonNegative(phi),
            Invariant::NotBelowStart(phi),
        ]);
    }
    guesses
}
