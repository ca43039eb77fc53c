//! Termination: which loops must end, and the removal of those that do nothing else.
//!
//! A source that spins for ever does not allow a target that goes on. So a loop may be left out only if it
//! ends, or if never ending would be undefined.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Cfg, Cycles, Loop, LoopMark, ModuleEffects};
use veriptx_ir::{BinaryOp, Bits, Block, Flags, Function, Inst, IntPredicate, Module, Op, Value};

use crate::rules::instructions::is_removable;

/// Whether it is undefined for `function` to run for ever with no event.
pub(crate) fn always_progresses(module: &Module, function: &Function) -> bool {
    let cfg = Cfg::new(function);
    let cycles = Cycles::new(&cfg);
    let is_marked = |cycle| {
        LoopMark::of(function, &cfg, &cycles, cycle)
            .is_some_and(|it| LoopMark::new(module, it).must_progress())
    };
    function.attributes.function.has("mustprogress") || cycles.iter().all(|(cycle, _)| is_marked(cycle))
}

/// `target` with nothing said of its loops. `None` if that would hide a promise which it has to keep.
pub(crate) fn without_loop_marks(
    module: &Module,
    target: &Function,
    progress_is_given: bool,
) -> Option<Function> {
    let mut copy = target.clone();
    for inst in target.insts() {
        let mark = target[inst].metadata.get(LoopMark::KIND).map(|mark| LoopMark::new(module, mark));
        mark.is_none_or(|it| it.is_otherwise_advice() && (progress_is_given || !it.must_progress()))
            .then_some(())?;
        copy[inst].metadata.remove(&[LoopMark::KIND]);
    }
    Some(copy)
}

/// The flags and the step of the addition that advances `value`, if that is a counter or its next value.
fn counter<'f>(function: &'f Function, it: &Loop<'_>, value: Value) -> Option<(Flags, &'f Bits)> {
    function.phis(it.header).find_map(|phi| {
        let next = it.incoming(function, phi, true)?.as_inst()?;
        let Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs, rhs } = function[next].op else {
            return None;
        };
        let is_it = lhs == phi.into() && (value == lhs || value == next.into());
        Some((function[next].flags, function.as_int(rhs).filter(|step| is_it && !step.is_zero())?))
    })
}

/// Whether a counter limits the number of iterations.
fn is_counted(function: &Function, it: &Loop<'_>) -> bool {
    use IntPredicate::*;
    let inside = it.insts(function).collect::<FxHashSet<_>>();
    let limits = |test: Block| {
        let &Op::Branch { condition, then, .. } = function.terminator(test) else { return false };
        let Some(&Op::IntCompare { predicate, lhs, rhs }) = function.definition(condition) else {
            return false;
        };
        let leaves_if_equal = matches!(predicate, Eq | Ule | Uge | Sle | Sge) != it.contains(then);
        [(lhs, rhs), (rhs, lhs)].into_iter().any(|(value, limit)| {
            let is_fixed = limit.as_inst().is_none_or(|inst| !inside.contains(&inst));
            // One that may not wrap ends as poison, to be branched on. An odd step comes to every value.
            counter(function, it, value).is_some_and(|(flags, step)| {
                flags.intersects(Flags::NSW | Flags::NUW) || (step.bit(0) && is_fixed && leaves_if_equal)
            })
        })
    };
    it.tests().any(limits)
}

/// Whether all that the loop does is compute values, and then end or be undefined.
pub fn is_idle(module: &Module, effects: &ModuleEffects, function: &Function, it: &Loop<'_>) -> bool {
    let only_computes =
        |inst: Inst| function[inst].op.is_terminator() || is_removable(module, effects, function, inst);
    let must_progress = |it: &Loop<'_>| it.mark(module, function).is_some_and(|mark| mark.must_progress());
    let ends = |&header: &Block| {
        it.flow.loop_at(header).is_some_and(|inner| must_progress(&inner) || is_counted(function, &inner))
    };
    it.insts(function).all(only_computes)
        && (function.attributes.function.has("mustprogress")
            || must_progress(it)
            || it.blocks.iter().filter(|&&block| it.flow.starts_cycle(block)).all(ends))
}
