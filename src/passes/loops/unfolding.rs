//! Unfolds the loops of a function from the inside out. Each step copies the whole function, so one step takes all the
//! loops that it can.

use cranelift_entity::EntitySet;
use veriptx_ir::analysis::{Flow, Loop};
use veriptx_ir::{Block, Function, Inst};
use veriptx_search::{Reshaping, Unfolding};

use crate::passes::Context;
use crate::rewrite::Proposal;

/// What can be done to many loops in one step.
pub(in crate::passes) trait Batched: Copy {
    /// Why the validator may refuse it.
    const REFUSAL: &str;

    fn step(plans: Vec<(Block, Self)>) -> Reshaping;
}

impl Batched for Unfolding {
    const REFUSAL: &str = "the copies would be too large, or would change which threads meet";

    fn step(plans: Vec<(Block, Self)>) -> Reshaping {
        Reshaping::Unfold(plans)
    }
}

#[derive(Clone, Copy)]
pub(in crate::passes) struct Removal;

impl Batched for Removal {
    const REFUSAL: &str = "it is not known to end, or it has several exits";

    fn step(plans: Vec<(Block, Self)>) -> Reshaping {
        Reshaping::Remove(plans.into_iter().map(|plan| plan.0).collect())
    }
}

/// What to do to a loop, and under which rule.
pub(in crate::passes) type Plan<How = Unfolding> = (&'static str, How);

/// Asks `choose` once about each loop, copies included, after those inside it are unfolded. Gives what was done.
pub(in crate::passes) fn unfold_loops<How: Batched>(
    context: Context<'_>,
    function: &mut Function,
    proposal: &mut Proposal,
    mut choose: impl FnMut(&Function, &Loop<'_>, &mut Proposal) -> Option<Plan<How>>,
) -> Vec<(Block, How)> {
    let (mut flow, mut asked, mut done) = (context.flow(function), EntitySet::new(), Vec::new());
    loop {
        let (mut batch, mut waiting) = (Vec::new(), EntitySet::new());
        for it in flow.loops() {
            if !waiting.contains(it.cycle)
                && asked.insert(it.header)
                && let Some(plan) = choose(function, &it, proposal)
            {
                waiting.extend(flow.cycles.enclosing(it.header));
                batch.push((it.header, it.site(function), plan));
            }
        }
        if batch.is_empty() {
            return done;
        }
        unfold_all(context, function, proposal, &batch, &mut done);
        flow = Flow::new(function).into();
    }
}

/// Halves a batch that the validator refuses.
fn unfold_all<How: Batched>(
    context: Context<'_>,
    function: &mut Function,
    proposal: &mut Proposal,
    batch: &[(Block, Inst, Plan<How>)],
    done: &mut Vec<(Block, How)>,
) {
    let before = proposal.made.len();
    let allowed = batch.iter().filter(|&&(_, site, (rule, _))| proposal.may(context, rule, site));
    let plans: Vec<_> = allowed.map(|&(header, _, (_, how))| (header, how)).collect();
    if plans.is_empty() || proposal.unfold(context, function, How::step(plans.clone())) {
        return done.extend(plans);
    }
    proposal.made.truncate(before);
    match *batch {
        [(_, site, _)] => proposal.keep(context, site, || format!("its loop as it is: {}", How::REFUSAL)),
        _ => batch
            .chunks(batch.len().div_ceil(2))
            .for_each(|half| unfold_all(context, function, proposal, half, done)),
    }
}
