//! Loops that step a pointer until it meets another into the same object, as a range-based `for` does.

use veriptx_ir::analysis::{Loop, constant_offset};
use veriptx_ir::{Bits, Constant, DataLayout, Function, Inst, IntPredicate, Module, Op, OrderedMap, Type};

use crate::analysis::undef::Undefs;
use crate::passes::builder::Builder;
use crate::rewrite::Edit;

/// Each copy's pointer is an offset of the one before, and only so many are followed.
const MAX_TRIPS: i64 = 48;

/// How often the loop runs, if its latch tests such a pointer.
pub(super) fn trip_count(layout: &DataLayout, function: &Function, it: &Loop<'_>) -> Option<usize> {
    let [latch] = it.latches()[..] else { return None };
    let &Op::Branch { condition, then, .. } = function.terminator(latch) else { return None };
    let &Op::IntCompare { predicate, lhs, rhs } = function.definition(condition)? else { return None };
    (predicate == if then == it.header { IntPredicate::Ne } else { IntPredicate::Eq }).then_some(())?;
    let split = |pointer| constant_offset(layout, function, pointer);
    [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(next, end)| {
        let ((base, step), (object, last)) = (split(next), split(end));
        let phi = function
            .phis(it.header)
            .find(|&phi| base == phi.into() && it.incoming(function, phi, true) == Some(next))?;
        let (start, first) = split(it.incoming(function, phi, false)?);
        let trips =
            (last - first).checked_div(step).filter(|it| it * step == last - first && start == object)?;
        (1..=MAX_TRIPS).contains(&trips).then_some(trips as usize)
    })
}

/// Settles the tests of whether two constant offsets from one pointer are equal. Each offset is taken from that pointer
/// itself, so that no proof follows a long chain. The edits build on each other.
pub(super) fn settle_tests(module: &Module, function: &mut Function) -> Vec<Edit> {
    let (undefs, split) = (Undefs::new(module, function), |it| constant_offset(&module.layout, function, it));
    let (mut answers, mut offsets) = (Vec::new(), OrderedMap::default());
    for inst in function.insts() {
        if let Op::IntCompare { predicate: predicate @ (IntPredicate::Eq | IntPredicate::Ne), lhs, rhs } =
            function[inst].op
            && let [a, b] = [lhs, rhs].map(split)
            && a.0 == b.0
            && lhs != rhs
            && !undefs.may_be(a.0)
        {
            answers.push((inst, (a.1 == b.1) == (predicate == IntPredicate::Eq)));
            let is_chained = |it: &Inst| matches!(function[*it].op, Op::Gep { base, .. } if base != a.0);
            offsets.extend(
                [(lhs, a), (rhs, b)]
                    .into_iter()
                    .filter_map(|it| Some((it.0.as_inst().filter(is_chained)?, it.1))),
            );
        }
    }
    let mut edits = Vec::new();
    for (inst, (base, offset)) in offsets {
        let mut builder = Builder::new(function, inst);
        let indices = vec![builder.int(64, offset as u64)];
        builder.redefine(Op::Gep { element: Type::Int(8), base, indices });
        edits.append(&mut builder.edits);
    }
    let replace =
        |(inst, it)| Edit::Replace { inst, with: function.constant(Constant::int(Bits::from_bool(it))) };
    edits.into_iter().chain(answers.into_iter().map(replace)).collect()
}
