//! The form that the other passes want of a loop: a preheader, one latch, exits of its own, and its test at the bottom.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Flow, Loop};
use veriptx_ir::{Block, Function};
use veriptx_search::Unfolding;
use veriptx_verify::Rule;

use super::unfold_loops;
use crate::analysis::cost;
use crate::passes::graph::{self, LoopMarks};
use crate::passes::{Context, OptionVisitor, Pass, PassOption};
use crate::rewrite::Proposal;

pub struct LoopSimplify;

/// The edges of `it` that have to go through a new block: the rule, where they lead, and where they come from.
pub(super) fn flaws(it: &Loop<'_>) -> Vec<(&'static str, Block, Vec<Block>)> {
    let from_inside = |exit: Block| {
        it.flow.cfg.predecessors(exit).iter().copied().filter(|&from| it.contains(from)).collect()
    };
    let exits = it
        .exits()
        .into_iter()
        .filter(|&exit| !it.owns_exit(exit))
        .map(|exit| ("exit", exit, from_inside(exit)));
    let preheader = it.preheader().is_none().then(|| ("preheader", it.header, it.entering()));
    let latch =
        Some(it.latches()).filter(|latches| latches.len() > 1).map(|latches| ("latch", it.header, latches));
    preheader.into_iter().chain(latch).chain(exits).collect()
}

impl Pass for LoopSimplify {
    fn name(&self) -> &'static str {
        "loop-simplify"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, mut flow) = (Proposal::by_rule(Rule::Copy), context.flow(function));
        if context.must_keep_edges(function, &flow) {
            return proposal;
        }
        let marks = LoopMarks::new(function, &flow);
        for header in flow.loops().map(|it| it.header).collect::<Vec<_>>() {
            let Some(it) = flow.loop_at(header) else { continue };
            let (site, before) = (it.site(function), proposal.made.len());
            for (rule, block, sources) in flaws(&it) {
                if proposal.may(context, rule, site) {
                    graph::split_predecessors(function, block, &sources, rule);
                }
            }
            if proposal.made.len() > before {
                flow = Flow::new(function).into();
            }
        }
        marks.restore(context.module, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["preheader", "latch", "exit"]
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoopRotate {
    /// The most instructions that are copied in front of the loop.
    pub max_header_size: usize,
}

impl Default for LoopRotate {
    fn default() -> Self {
        Self { max_header_size: 16 }
    }
}

impl Pass for LoopRotate {
    fn name(&self) -> &'static str {
        "loop-rotate"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let mut proposal = Proposal::default();
        let headers: FxHashSet<Block> = context.flow(function).loops().map(|it| it.header).collect();
        unfold_loops(context, function, &mut proposal, |function, it, proposal| {
            let (flow, header) = (it.flow, it.header);
            // The blocks that would have joined the latch if they were not in its way.
            let tests_at_the_bottom = it.latches().into_iter().any(|mut latch| {
                while let (&[before], &[_]) = (flow.cfg.predecessors(latch), &function[latch].insts[..]) {
                    latch = before;
                    if latch == header {
                        return true;
                    }
                }
                it.leaves_at(latch)
            });
            if !headers.contains(&header) || !it.leaves_at(header) || tests_at_the_bottom {
                return None;
            }
            let (site, insts) = (it.site(function), &function[header].insts);
            if insts.iter().any(|&inst| context.is_unique(function, inst)) {
                proposal.keep(context, site, || {
                    "its test at the top: a convergent operation comes before it".into()
                });
            } else if cost::size_of(function, insts.iter().copied()) > self.max_header_size {
                proposal.keep(context, site, || {
                    "its test at the top: more than `rotation-max-header-size` comes before it".into()
                });
            } else {
                return Some(("rotated", Unfolding::Rotate));
            }
            None
        });
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["rotated"]
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        let help = "Instructions before a loop's test that may be copied";
        visit(PassOption::count("rotation-max-header-size", &mut self.max_header_size, 0..=1000, help));
    }
}
