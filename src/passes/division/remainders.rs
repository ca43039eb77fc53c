//! `div-rem-pairs`: one division gives both the quotient and the remainder.

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{BinaryOp, Block, Function, Inst, Op, Value};
use veriptx_verify::Rule;

use super::operands;
use crate::analysis::undef::Undefs;
use crate::analysis::uses::reachable_insts;
use crate::passes::builder::Builder;
use crate::passes::{Context, Pass};
use crate::rewrite::{Edit, Proposal};

pub struct DivRemPairs;

/// Whether the second of `insts` is sure to run once the first has, though it comes later in `block`.
fn follows_closely(context: Context<'_>, function: &Function, block: Block, insts: [Inst; 2]) -> bool {
    let is_quiet = |&&inst: &&Inst| {
        !context.effects.of(context.module, function, inst).is_event
            && !matches!(function[inst].op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd))
    };
    let after = function[block].insts.iter().skip_while(|&&it| it != insts[0]);
    after.take_while(is_quiet).any(|&it| it == insts[1])
}

impl Pass for DivRemPairs {
    fn name(&self) -> &'static str {
        "div-rem-pairs"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow, source) =
            (Proposal::by_rule(Rule::Replace), context.flow(function), function.clone());
        let insts: Vec<Inst> = reachable_insts(&source, &flow.cfg).collect();
        let all = |ops| {
            let source = &source;
            insts
                .iter()
                .enumerate()
                .filter_map(move |(rank, &it)| Some((operands(source, it, ops)?, (rank, it))))
        };
        let mut divisions: FxHashMap<_, _> = all([BinaryOp::UDiv, BinaryOp::SDiv]).collect();
        let (parents, undefs, mut edits) =
            (source.parents(), Undefs::new(context.module, &source), Vec::new());
        for (key @ (_, args @ [dividend, divisor]), (rank, inst)) in all([BinaryOp::URem, BinaryOp::SRem]) {
            let Some(&(its_rank, quotient)) = divisions.get(&key) else { continue };
            let Some((home, block)) = parents[quotient].zip(parents[inst]) else { continue };
            let is_ready = its_rank < rank && flow.dominators.dominates(home, block);
            if !(is_ready || follows_closely(context, &source, block, [inst, quotient]))
                || args.iter().any(|&it| undefs.may_be(it))
                || !proposal.may(context, "from-quotient", inst)
            {
                continue;
            }
            if !is_ready {
                let insts = &mut function[block].insts;
                insts.retain(|&it| it != quotient);
                insts.insert(insts.iter().position(|&it| it == inst).unwrap_or(0), quotient);
                divisions.insert(key, (rank, quotient));
            }
            let mut builder = Builder::new(function, inst);
            let mut compute = |op, lhs, rhs| {
                Value::from(builder.insert(Op::Binary { op, lhs, rhs }, source[inst].ty.clone()))
            };
            let product = compute(BinaryOp::Mul, quotient.into(), divisor);
            let with = compute(BinaryOp::Sub, dividend, product);
            edits.extend(builder.edits.into_iter().chain([Edit::Replace { inst, with }]));
        }
        proposal.edit(function, &edits);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["from-quotient"]
    }
}
