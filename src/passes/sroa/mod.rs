//! Scalar replacement of aggregates: an alloca whose every access is at a constant offset becomes registers.
//!
//! It is cut wherever an access starts or ends, so that no register holds bytes with different poison. What was
//! uninitialised becomes zero, which spares every later pass the `undef`.

mod promote;
mod slices;
mod touches;

use cranelift_entity::EntitySet;
use veriptx_ir::{Constant, ConstantKind, Function, Inst, Op};
use veriptx_verify::Rule;

use self::slices::Slicing;
use super::{Context, Pass, graph};
use crate::rewrite::Proposal;

pub struct Sroa;

/// Front ends build an aggregate by inserting into `undef`, which makes the validator doubt all its members.
fn fill_aggregates(context: Context<'_>, function: &mut Function, proposal: &mut Proposal) -> bool {
    for inst in function.insts().collect::<Vec<_>>() {
        if let Op::InsertValue { aggregate, .. } = function[inst].op
            && function.as_constant(aggregate).is_some_and(|it| it.kind == ConstantKind::Undef)
            && proposal.may(context, "zeroed", inst)
        {
            let to = function.constant(Constant::zero(function[inst].ty.clone()));
            *function[inst].op.operands_mut()[0] = to;
        }
    }
    !proposal.made.is_empty()
}

impl Pass for Sroa {
    fn name(&self) -> &'static str {
        "sroa"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::ReplaceInTurn), context.flow(function));
        if fill_aggregates(context, function, &mut proposal) {
            return proposal;
        }
        let mut objects = touches::survey(context, function, &flow, &mut proposal);
        let slicing = loop {
            let unfit = match Slicing::new(context.module, function, &objects) {
                Err(unfit) => unfit,
                Ok(slicing) => {
                    proposal.made.clear();
                    let refused =
                        objects.keys().copied().filter(|&alloca| !proposal.may(context, "promoted", alloca));
                    let refused: Vec<(Inst, &str)> =
                        refused.map(|alloca| (alloca, "it is not proved")).collect();
                    if refused.is_empty() {
                        break slicing;
                    }
                    refused
                }
            };
            let mut gone = EntitySet::new();
            for (alloca, why) in unfit {
                gone.insert(alloca);
                proposal.keep(context, alloca, || format!("in memory: {why}"));
            }
            objects.retain(|&alloca, _| !gone.contains(alloca));
        };
        for (change, object) in proposal.made.iter_mut().zip(objects.values()) {
            change.at.extend(object.touches.iter().map(|it| it.inst));
        }
        if !objects.is_empty() {
            graph::remove_unreachable(function);
            match promote::promote(context.module, function, &flow, &objects, &slicing, &mut proposal.hints) {
                Some(()) => graph::remove_unused_in_turn(context, function, &mut proposal),
                None => proposal.made.clear(),
            }
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["promoted", "zeroed"]
    }

    /// An alloca whose address was kept in another no longer escapes once that one is gone.
    fn rounds(&self) -> usize {
        12
    }
}
