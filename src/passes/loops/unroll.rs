//! Loop unrolling: in full where the count is known and that pays, and as `#pragma unroll` says.

use veriptx_ir::analysis::{Flow, Loop, underlying_object};
use veriptx_ir::{Block, Function, Metadata, Op};
use veriptx_search::{Induction, Unfolding};
use veriptx_verify::Rule;

use super::{pointers, unfold_loops};
use crate::analysis::cost;
use crate::passes::graph::LoopMarks;
use crate::passes::{Context, OptionVisitor, Pass, PassOption};
use crate::rewrite::Proposal;

/// Unrolling a loop that indexes an alloca can move the array from local memory to registers.
const PRIVATE_ARRAY_BONUS: usize = 8;

/// No loop is unrolled that would take a function past so many instructions.
const MAX_FUNCTION_SIZE: usize = 500_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoopUnroll {
    /// The most instructions in a fully unrolled loop.
    pub threshold: usize,
    /// The same, under `#pragma unroll`.
    pub pragma_threshold: usize,
}

impl Default for LoopUnroll {
    fn default() -> Self {
        Self { threshold: 300, pragma_threshold: 16_384 }
    }
}

impl LoopUnroll {
    /// The rule, how many copies of the body it makes, and how.
    fn plan(
        &self,
        context: Context<'_>,
        function: &Function,
        it: &Loop<'_>,
    ) -> Result<(&'static str, usize, Unfolding), &'static str> {
        let mark = it.mark(context.module, function);
        let property =
            |name: &str| mark.as_ref().and_then(|mark| mark.property(&format!("llvm.loop.{name}")));
        let count =
            property("unroll.count").and_then(|it| it.operands().nth(1).and_then(Metadata::as_int)?.to_u64());
        let count = count.map(|count| usize::try_from(count).unwrap_or(usize::MAX));
        let is_asked = count.is_some() || property("unroll.full").or(property("unroll.enable")).is_some();
        let size = cost::size_of(function, it.insts(function)).max(1);
        let indexes_alloca = it.insts(function).any(|inst| {
            let is_alloca = |it| matches!(function.definition(underlying_object(function, it)), Some(Op::Alloca { .. }));
            matches!(function[inst].op, Op::Gep { base, .. } if cost::of(function, inst) > 0 && is_alloca(base))
        });
        let budget = match () {
            () if property("unroll.disable").is_some() || count.is_some_and(|it| it <= 1) => {
                return Err("its pragma forbids it");
            }
            () if it.insts(function).any(|inst| context.forbids_copies(function, inst)) => {
                return Err("a call is `noduplicate`");
            }
            () if is_asked => self.pragma_threshold,
            () if context.is_for_size(function) || property("disable_nonforced").is_some() => size,
            () if indexes_alloca => self.threshold * PRIVATE_ARRAY_BONUS,
            () => self.threshold,
        };
        let most = (budget / size).max(1);
        let limit = most.min(count.unwrap_or(most));
        let by_pointer =
            || pointers::trip_count(&context.module.layout, function, it).filter(|&it| it <= limit);
        match (it.trip_count(function, limit).or_else(by_pointer), count) {
            (Some(trips), _) => Ok(("full", trips, Unfolding::Peel(trips))),
            (None, Some(count)) if count <= most => Ok(("partial", count, Unfolding::Unroll(count))),
            (None, Some(_)) => Err("it would be larger than `pragma-unroll-threshold`"),
            (None, None) => Err("its count is not known, or it would be larger than the threshold"),
        }
    }
}

impl Pass for LoopUnroll {
    fn name(&self) -> &'static str {
        "loop-unroll"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, mut size) = (Proposal::default(), function.size());
        let done = unfold_loops(context, function, &mut proposal, |function, it, proposal| {
            let plan = self.plan(context, function, it).and_then(|(rule, copies, how)| {
                let grown = size + copies * it.insts(function).count();
                size = Some(grown)
                    .filter(|&it| it <= MAX_FUNCTION_SIZE)
                    .ok_or("the function would be too large")?;
                Ok((rule, how))
            });
            plan.map_err(|why| proposal.keep(context, it.site(function), || format!("rolled: {why}"))).ok()
        });
        let settled =
            if done.is_empty() { Vec::new() } else { pointers::settle_tests(context.module, function) };
        if !settled.is_empty() {
            proposal.hints.by_rule(Rule::ReplaceInTurn);
            proposal.edit(function, &settled);
            proposal.end_step(context, function, Rule::Simulate);
        }
        let partial: Vec<Block> =
            done.into_iter().filter(|it| matches!(it.1, Unfolding::Unroll(_))).map(|it| it.0).collect();
        if !partial.is_empty() {
            let mut marks = LoopMarks::new(function, &Flow::new(function));
            partial.into_iter().for_each(|it| {
                marks.set(context.module, it, "llvm.loop.unroll.", "llvm.loop.unroll.disable")
            });
            marks.restore(context.module, function);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["full", "partial"]
    }

    /// A count may be known only once the loop round it is unrolled.
    fn rounds(&self) -> usize {
        3
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        visit(PassOption::count(
            "unroll-threshold",
            &mut self.threshold,
            0..=10_000,
            "Instructions in a fully unrolled loop",
        ));
        let help = "Instructions in a loop that is unrolled as its pragma says";
        visit(PassOption::count("pragma-unroll-threshold", &mut self.pragma_threshold, 0..=50_000, help));
    }
}
