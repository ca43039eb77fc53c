//! `tailcallelim`: a function that ends in a call of itself loops instead, and so needs no stack for that.

use veriptx_ir::{Block, Function, InstData, Op, Type, Value};
use veriptx_verify::Rule;
use veriptx_verify::rules::copy::{may_loop, tail_call};

use super::graph::{self, last_of};
use super::{Context, Pass};
use crate::rewrite::{Proposal, Reshaping};

pub struct TailCallElimination;

/// The edge from a block that ends in a call of `function` to one that only returns its result, as front ends write it.
fn shared_return(function: &Function, block: Block) -> Option<(Block, Block)> {
    let (&[.., inst, _], &Op::Jump { target }) = (&function[block].insts[..], function.terminator(block))
    else {
        return None;
    };
    (function[inst].op.as_call()?.callee.name() == Some(&function.name)).then_some(())?;
    let is_result = match (&function[target].insts[..], function.terminator(target)) {
        ([_], Op::Return { value: None }) => true,
        (&[phi, _], &Op::Return { value }) => {
            value == Some(phi.into()) && graph::incoming(function, phi, block) == Some(inst.into())
        }
        _ => false,
    };
    is_result.then_some((block, target))
}

/// Makes a loop of the calls that end `tails`.
fn close_loop(function: &mut Function, tails: &[Block]) {
    let (header, entry) = (function.entry(), function.create_block(Some("start".into())));
    let phis = Vec::from_iter(function.params().collect::<Vec<_>>().into_iter().map(|param| {
        let ty = function.type_of(param).clone();
        function.create_inst(InstData::new(Op::Phi { incoming: vec![(entry, param)] }, ty))
    }));
    for inst in function.insts().collect::<Vec<_>>() {
        function.map_operands(inst, |it| {
            if let Value::Param(index) = it { phis[index as usize].into() } else { it }
        });
    }
    for &block in tails {
        let args = tail_call(function, block).map(|it| it.1.args.clone()).unwrap_or_default();
        for (&phi, arg) in phis.iter().zip(args) {
            if let Op::Phi { incoming } = &mut function[phi].op {
                incoming.push((block, arg));
            }
        }
        let kept = function[block].insts.len() - 2;
        function[block].insts.truncate(kept);
    }
    function[header].insts.splice(..0, phis);
    function.layout.insert(0, entry);
    for &block in tails.iter().chain([&entry]) {
        function.append(block, InstData::new(Op::Jump { target: header }, Type::Void));
    }
}

impl Pass for TailCallElimination {
    fn name(&self) -> &'static str {
        "tailcallelim"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let mut proposal = Proposal::by_rule(Rule::Tail);
        let is_last =
            |&&it: &&Block| tail_call(function, it).is_some() || shared_return(function, it).is_some();
        let Some(&first) = function.layout.iter().find(is_last) else { return proposal };
        let site = last_of(function, first);
        if !may_loop(context.module, context.effects, function) {
            proposal.keep(context, site, || {
                "recursive: it has an alloca, a `byval` or a convergent operation".into()
            });
        } else if proposal.may(context, "looped", site) {
            let shared = Vec::from_iter(function.layout.iter().filter_map(|&it| shared_return(function, it)));
            if !shared.is_empty() && !proposal.unfold(context, function, Reshaping::Duplicate(shared)) {
                return Proposal::default();
            }
            let tails = Vec::from_iter(
                function.layout.iter().copied().filter(|&it| tail_call(function, it).is_some()),
            );
            close_loop(function, &tails);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["looped"]
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }
}
