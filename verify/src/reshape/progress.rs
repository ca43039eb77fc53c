//! Termination: which loops must end, and the removal of those that do nothing else.
//!
//! A source that spins for ever does not allow a target that goes on. So a loop may be left out only if it
//! ends, or if never ending would be undefined.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Cfg, CycleData, Cycles};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    BinaryOp, Bits, Block, Flags, Function, Inst, InstData, IntPredicate, Metadata, Op, Type, Value,
};

use super::loops::Loop;
use super::variant::Variant;

const LOOP: &str = "llvm.loop";
const MUST_PROGRESS: &str = "llvm.loop.mustprogress";
/// The families of a loop's properties that have no bearing on behaviour.
const ADVICE: &[&str] = &[
    "disable_nonforced",
    "distribute",
    "estimated_trip_count",
    "isvectorized",
    "licm_versioning",
    "peeled",
    "unroll",
    "unroll_and_jam",
    "unswitch",
];

/// The name of each property that `inst` gives its loop, or `None` for one that cannot be read. The metadata
/// has been written out in place.
fn properties(function: &Function, inst: Inst) -> Vec<Option<&str>> {
    fn name(property: &Metadata) -> Option<&str> {
        let Metadata::Inline(node) = property else { return None };
        node.operands().next()?.as_text()
    }
    match function[inst].metadata.get(LOOP) {
        None => Vec::new(),
        Some(Metadata::Inline(node)) => node.operands().map(name).collect(),
        Some(_) => vec![None],
    }
}

fn must_progress(function: &Function, cfg: &Cfg, cycles: &Cycles, cycle: &CycleData) -> bool {
    let header = cycle.entries[0];
    let is_marked = |&latch: &Block| {
        function[latch]
            .insts
            .last()
            .is_some_and(|&last| properties(function, last).contains(&Some(MUST_PROGRESS)))
    };
    let mut latches = cfg.predecessors(header).iter().filter(|&&from| cycles.is_back_edge(from, header));
    function.attributes.function.has("mustprogress") || (cycle.entries.len() == 1 && latches.all(is_marked))
}

/// Whether it is undefined for `function` to run for ever with no event.
pub(super) fn always_progresses(function: &Function) -> bool {
    let cfg = Cfg::new(function);
    let cycles = Cycles::new(&cfg);
    cycles.iter().all(|(_, cycle)| must_progress(function, &cfg, &cycles, cycle))
}

/// `target` with nothing said of its loops. `None` if that would hide a promise which it has to keep.
pub(super) fn without_loop_metadata(target: &Function, progress_is_given: bool) -> Option<Function> {
    let is_idle = |name: &str| {
        let family = name.strip_prefix("llvm.loop.").and_then(|rest| rest.split('.').next());
        // A follow-up holds the properties of a later loop, and those may be promises.
        let is_advice = family.is_some_and(|family| ADVICE.contains(&family)) && !name.contains("followup");
        is_advice || (progress_is_given && name == MUST_PROGRESS)
    };
    let mut copy = target.clone();
    for inst in target.insts() {
        properties(target, inst).into_iter().all(|name| name.is_some_and(is_idle)).then_some(())?;
        copy[inst].metadata.remove(&[LOOP]);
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
        let must_progress = |cycle| must_progress(&self.variant.function, &self.cfg, &self.cycles, cycle);
        let mut nest = self.cycles.iter().map(|it| it.1).filter(|cycle| self.contains(cycle.entries[0]));
        must_progress(&self.cycles[self.cycle])
            || nest.all(|cycle| {
                must_progress(cycle)
                    || self.variant.loop_at(cycle.entries[0]).is_some_and(|it| it.is_counted())
            })
    }

    /// The source without this loop, if all that the loop does is end. The result may be more defined.
    pub fn remove_from_source(&self) -> Option<Variant> {
        let function = &self.variant.function;
        let mut exits =
            self.blocks().iter().flat_map(|&it| self.cfg.successors(it)).filter(|&&to| !self.contains(to));
        let exit = *exits.next().filter(|&first| exits.all(|other| other == first))?;
        let is_idle = |inst: Inst| function[inst].op.is_terminator() || only_computes(&function[inst].op);
        if !self.insts().all(is_idle) || !self.ends() {
            return None;
        }

        // What depends on the loop's values, or on the edge that left it, has to go too.
        let mut users = SecondaryMap::<Inst, Vec<Inst>>::new();
        for inst in function.insts() {
            function[inst]
                .op
                .operands()
                .iter()
                .filter_map(|it| it.as_inst())
                .for_each(|it| users[it].push(inst));
        }
        let inside: FxHashSet<_> = self.insts().collect();
        let tells_exits_apart = function.phis(exit).filter(|&phi| self.incoming(phi, true).is_none());
        let (mut pending, mut gone) =
            (self.insts().chain(tells_exits_apart).collect::<Vec<_>>(), EntitySet::new());
        while let Some(inst) = pending.pop() {
            if !inside.contains(&inst) && !only_computes(&function[inst].op) {
                return None;
            }
            if gone.insert(inst) {
                pending.extend(&users[inst]);
            }
        }

        let mut result = self.variant.clone();
        function
            .layout
            .iter()
            .for_each(|&block| result.function[block].insts.retain(|&it| !gone.contains(it)));
        result.function.append(self.header, InstData::new(Op::Jump { target: exit }, Type::Void));
        for phi in function.phis(exit) {
            let from_inside =
                result.function[phi].op.blocks_mut().into_iter().filter(|from| self.contains(**from));
            from_inside.for_each(|from| *from = self.header);
        }
        result.tidy()
    }
}
