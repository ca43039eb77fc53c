//! Jump threading: an edge on which the next branch is decided gets its own copy of that block, with no branch.

use rustc_hash::FxHashMap;
use veriptx_ir::{Bits, Block, Function, Inst, Op, Value};
use veriptx_search::Reshaping;

use super::graph::{incoming, last_of};
use super::{Context, OptionVisitor, Pass, PassOption, choices};
use crate::analysis::{cost, fold};
use crate::rewrite::Proposal;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JumpThreading {
    /// The most instructions in a block that is copied.
    pub threshold: usize,
}

impl Default for JumpThreading {
    fn default() -> Self {
        Self { threshold: 6 }
    }
}

/// Whether the constants that `from` gives the phis of `block` decide where it goes.
fn is_decided(function: &Function, from: Block, block: Block) -> bool {
    let mut values: FxHashMap<Inst, Bits> = FxHashMap::default();
    let get = |values: &FxHashMap<Inst, Bits>, value: Value| {
        value.as_inst().map_or_else(|| function.as_int(value), |inst| values.get(&inst)).cloned()
    };
    for &inst in &function[block].insts {
        let value = match function[inst].op {
            Op::Phi { .. } => incoming(function, inst, from).and_then(|it| function.as_int(it).cloned()),
            // The validator folds no more than this as it copies.
            Op::Binary { .. } | Op::IntCompare { .. } | Op::Cast { .. } => {
                fold::integer(&function[inst], |it| get(&values, it))
            }
            _ => None,
        };
        values.extend(value.map(|value| (inst, value)));
    }
    fold::destination(function.terminator(block), |it| get(&values, it)).is_some()
}

impl Pass for JumpThreading {
    fn name(&self) -> &'static str {
        "jump-threading"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::default(), context.flow(function));
        let mut threads: Vec<(Inst, Vec<(Block, Block)>)> = Vec::new();
        for &block in
            flow.blocks().iter().filter(|&&it| !flow.starts_cycle(it) && flow.cfg.predecessors(it).len() > 1)
        {
            let decided =
                flow.cfg.predecessors(block).iter().filter(|&&from| is_decided(function, from, block));
            let (edges, insts): (Vec<_>, _) =
                (decided.map(|&from| (from, block)).collect(), &function[block].insts);
            if edges.is_empty() || cost::size_of(function, insts.iter().copied()) > self.threshold {
                continue;
            }
            match insts.iter().any(|&inst| context.is_unique(function, inst)) {
                true => proposal.keep(context, last_of(function, block), || {
                    "a copy would split a convergent operation".into()
                }),
                false => threads.push((last_of(function, block), edges)),
            }
        }
        threads.retain(|thread| proposal.may(context, "threaded", thread.0));
        if threads.is_empty() {
            return choices::access_on_each_way(context, function, &flow, 2 * self.threshold);
        }
        let all = Reshaping::Duplicate(threads.iter().flat_map(|thread| thread.1.clone()).collect());
        if proposal.unfold(context, function, all) {
            return proposal;
        }
        // One of them would take a convergent operation out of its loop.
        proposal.made.clear();
        for (site, edges) in threads {
            if proposal.reshape(context, function, "threaded", site, Reshaping::Duplicate(edges)) {
                break;
            }
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["threaded", "pointer-choice"]
    }

    fn rounds(&self) -> usize {
        12
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        let help = "Instructions in the largest block that is copied";
        visit(PassOption::count("jump-threading-threshold", &mut self.threshold, 0..=100, help));
    }
}
