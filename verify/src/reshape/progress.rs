//! Termination: which loops must end, and the removal of those that do nothing else.
//!
//! A source that spins for ever does not allow a target that goes on. So a loop may be left out only if it
//! ends, or if never ending would be undefined.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Cfg, Cycles, LoopMark};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    BinaryOp, Bits, Block, Flags, Function, Inst, InstData, IntPredicate, Module, Op, Type, Value,
};

use super::loops::Loop;
use super::variant::Variant;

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
pub(super) fn without_loop_metadata(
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

/// Whether leaving `op` out can do no more than take away undefined behaviour.
fn only_computes(op: &Op) -> bool {
    match op {
        Op::Load { access, .. } => access.is_plain(),
        Op::Call(_) => matches!(op.intrinsic(), Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_))),
        Op::Alloca { .. } | Op::Fence(_) | Op::VaArg { .. } => false,
        _ => op.access().is_none() && !op.is_terminator(),
    }
}

impl Loop<'_> {
    /// The flags and the step of the addition that advances `value`, if that is a counter or its next value.
    fn counter(&self, value: Value) -> Option<(Flags, &Bits)> {
        let function = &self.variant.function;
        function.phis(self.header).find_map(|phi| {
            let next = self.incoming(phi, true)?.as_inst()?;
            let Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs, rhs } = function[next].op else {
                return None;
            };
            let is_it = lhs == phi.into() && (value == lhs || value == next.into());
            Some((function[next].flags, function.as_int(rhs).filter(|step| is_it && !step.is_zero())?))
        })
    }

    /// Whether a counter limits the number of iterations.
    fn is_counted(&self) -> bool {
        use IntPredicate::*;
        let (function, inside) = (&self.variant.function, self.insts().collect::<FxHashSet<_>>());
        let limits = |test: Block| {
            let &Op::Branch { condition, then, .. } = function.terminator(test) else { return false };
            let Some(&Op::IntCompare { predicate, lhs, rhs }) = function.definition(condition) else {
                return false;
            };
            let leaves_if_equal = matches!(predicate, Eq | Ule | Uge | Sle | Sge) != self.contains(then);
            [(lhs, rhs), (rhs, lhs)].into_iter().any(|(value, limit)| {
                let is_fixed = limit.as_inst().is_none_or(|inst| !inside.contains(&inst));
                // One that may not wrap ends as poison, to be branched on. An odd step comes to every value.
                self.counter(value).is_some_and(|(flags, step)| {
                    flags.intersects(Flags::NSW | Flags::NUW) || (step.bit(0) && is_fixed && leaves_if_equal)
                })
            })
        };
        self.tests().into_iter().any(limits)
    }

    /// Whether the loop, which has no event, ends or is undefined.
    fn ends(&self) -> bool {
        let Variant { function, progressing, .. } = self.variant;
        let must_progress = |cycle| {
            LoopMark::of(function, &self.cfg, &self.cycles, cycle)
                .is_some_and(|mark| progressing.contains(mark))
        };
        let is_counted = |header| self.variant.loop_at(header).is_some_and(|it| it.is_counted());
        let mut nest = self.cycles.iter().filter(|it| self.contains(it.1.entries[0]));
        function.attributes.function.has("mustprogress")
            || must_progress(self.cycle)
            || nest.all(|(cycle, it)| must_progress(cycle) || is_counted(it.entries[0]))
    }

    /// The one block that it leaves for, if all that it does is end.
    fn idle_exit(&self) -> Option<Block> {
        let function = &self.variant.function;
        let mut exits =
            self.blocks().iter().flat_map(|&it| self.cfg.successors(it)).filter(|&&to| !self.contains(to));
        let exit = *exits.next().filter(|&first| exits.all(|other| other == first))?;
        let is_idle = |inst: Inst| function[inst].op.is_terminator() || only_computes(&function[inst].op);
        (self.insts().all(is_idle) && self.ends()).then_some(exit)
    }
}

impl Variant {
    /// The source without the loops at `headers`, if all that they do is end. The result may be more defined.
    pub fn without_loops(&self, headers: &[Block]) -> Option<Self> {
        let function = &self.function;
        let loops: Vec<_> = self
            .loops_at(headers.iter().copied())
            .map(|it| Some((it.as_ref()?.idle_exit()?, it?)))
            .collect::<Option<_>>()?;

        // What depends on a loop's values, or on the edge that left it, has to go too.
        let mut users = SecondaryMap::<Inst, Vec<Inst>>::new();
        for inst in function.insts() {
            function[inst]
                .op
                .operands()
                .iter()
                .filter_map(|it| it.as_inst())
                .for_each(|it| users[it].push(inst));
        }
        let (mut inside, mut gone, mut pending) = (EntitySet::new(), EntitySet::new(), Vec::new());
        for (exit, it) in &loops {
            it.insts().all(|inst| inside.insert(inst)).then_some(())?;
            pending.extend(
                it.insts().chain(function.phis(*exit).filter(|&phi| it.incoming(phi, true).is_none())),
            );
        }
        while let Some(inst) = pending.pop() {
            if !inside.contains(inst) && !only_computes(&function[inst].op) {
                return None;
            }
            if gone.insert(inst) {
                pending.extend(&users[inst]);
            }
        }

        let mut result = self.clone();
        function
            .layout
            .iter()
            .for_each(|&block| result.function[block].insts.retain(|&it| !gone.contains(it)));
        for &(exit, ref it) in &loops {
            result.function.append(it.header, InstData::new(Op::Jump { target: exit }, Type::Void));
            for phi in function.phis(exit) {
                let from_inside =
                    result.function[phi].op.blocks_mut().into_iter().filter(|from| it.contains(**from));
                from_inside.for_each(|from| *from = it.header);
            }
        }
        result.tidy()
    }
}
