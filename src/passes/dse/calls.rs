//! Calls whose only effect is to write an alloca that nothing reads.

use veriptx_ir::Function;
use veriptx_ir::analysis::Cfg;
use veriptx_verify::Rule;
use veriptx_verify::rules::unread_calls;

use crate::analysis::uses::{Users, reachable_insts};
use crate::passes::Context;
use crate::rewrite::{Edit, Proposal, Rewrite};

/// `None` if there is no such call. They go in a round of their own, since a call is an event to the other rules' proof.
pub(super) fn remove_unread(context: Context<'_>, function: &Function, cfg: &Cfg) -> Option<Proposal> {
    let calls = Some(unread_calls(context.module, function)).filter(|it| !it.is_empty())?;
    let (users, mut proposal) = (Users::new(function, cfg), Proposal::by_rule(Rule::Replace));
    let dead = reachable_insts(function, cfg).filter(|it| calls.contains(it) && users.of(*it).is_empty());
    proposal.rewrites.extend(dead.map(|it| Rewrite::new("unread-call", vec![Edit::Erase(it)])));
    Some(proposal).filter(|it| !it.rewrites.is_empty())
}
