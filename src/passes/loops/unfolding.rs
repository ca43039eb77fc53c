//! Unfolds the loops of a function from the inside out. Each step copies the whole function, so one step takes all the
//! loops that it can.

use cranelift_entity::EntitySet;
use veriptx_ir::{Block, Function, Inst};
use veriptx_verify::{Reshaping, Unfolding};

use crate::analysis::flow::{Flow, Loop};
use crate::passes::Context;
use crate::rewrite::Proposal;

/// What to do to a loop, and under which rule.
pub(in crate::passes) type Plan = (&'static str, Unfolding);

/// Asks `choose` once about each loop, copies included, after those inside it are unfolded. Gives what was done.
pub(in crate::passes) fn unfold_loops(
    context: Context<'_>,
    function: &mut Function,
    proposal: &mut Proposal,
    mut choose: impl FnMut(&Function, &Loop<'_>, &mut Proposal) -> Option<Plan>,
) -> Vec<(Block, Unfolding)> {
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
fn unfold_all(
    context: Context<'_>,
    function: &mut Function,
    proposal: &mut Proposal,
    batch: &[(Block, Inst, Plan)],
    done: &mut Vec<(Block, Unfolding)>,
) {
    let before = proposal.made.len();
    let allowed = batch.iter().filter(|&&(_, site, (rule, _))| proposal.may(context, rule, site));
    let plans: Vec<_> = allowed.map(|&(header, _, (_, how))| (header, how)).collect();
    if plans.is_empty() || proposal.unfold(context, function, Reshaping::Unfold(plans.clone())) {
        return done.extend(plans);
    }
    proposal.made.truncate(before);
    match *batch {
        [(_, site, _)] => proposal.keep(context, site, || {
            "its loop as it is: the copies would be too large, or would change which threads meet".into()
        }),
        _ => batch
            .chunks(batch.len().div_ceil(2))
            .for_each(|half| unfold_all(context, function, proposal, half, done)),
    }
}
