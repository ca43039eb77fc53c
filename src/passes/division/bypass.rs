//! `bypass-slow-division`: a test sends operands that fit 32 bits to a division of that width, which is several times
//! as fast.

use veriptx_ir::{BinaryOp, Block, CastOp, Function, Inst, InstData, IntPredicate, Op, Type, Value};
use veriptx_verify::rules::is_never_poison;
use veriptx_verify::{Hints, Rule};

use super::operands;
use crate::analysis::undef::Undefs;
use crate::analysis::uses::reachable_insts;
use crate::passes::builder::Builder;
use crate::passes::graph::{self, LoopMarks};
use crate::passes::{Context, Pass};
use crate::rewrite::{Edit, Proposal};

pub struct BypassSlowDivision;

const LIMIT: u64 = 1 << 32;

/// Whether the branch that ends `before` is such a test already.
fn is_tested(function: &Function, before: &[Block]) -> bool {
    let &[from] = before else { return false };
    let &Op::Branch { condition, .. } = function.terminator(from) else { return false };
    matches!(function.definition(condition), Some(&Op::IntCompare { rhs, .. })
        if function.as_int(rhs).and_then(|it| it.to_u64()) == Some(LIMIT))
}

fn fits(builder: &mut Builder<'_>, lhs: Value) -> Value {
    let rhs = builder.int(64, LIMIT);
    builder.insert(Op::IntCompare { predicate: IntPredicate::Ult, lhs, rhs }, Type::BOOL).into()
}

/// A division on the way for short operands, and the test of both that leads there.
struct Short {
    division: Inst,
    test: Inst,
}

/// Parts `block` at the division `inst`, which becomes a phi of two copies.
fn fork(function: &mut Function, block: Block, inst: Inst, is_defined: bool) -> Option<Short> {
    let Op::Binary { op, lhs, rhs } = function[inst].op else { return None };
    let position = function[block].insts.iter().position(|&it| it == inst)?;
    let rest = function[block].insts.split_off(position);
    let [fast, slow, join] =
        ["short", "long", "divided"].map(|name| function.create_block(Some(name.into())));
    let mut builder = Builder::new(function, inst);
    // A divisor that is poison is undefined anyway.
    let lhs = if is_defined { lhs } else { builder.insert(Op::Freeze { value: lhs }, Type::I64).into() };
    let [a, b] = [lhs, rhs].map(|it| fits(&mut builder, it));
    let test = builder.insert(Op::Binary { op: BinaryOp::And, lhs: a, rhs: b }, Type::BOOL);
    builder.insert(Op::Branch { condition: test.into(), then: fast, otherwise: slow }, Type::Void);
    let ending = builder.take();
    let copies = [fast, slow].map(|way| {
        let copy = builder.insert(Op::Binary { op, lhs, rhs }, Type::I64);
        builder.function[way].insts.push(copy);
        builder.function.append(way, InstData::new(Op::Jump { target: join }, Type::Void));
        (way, Value::from(copy))
    });
    function[block].insts.extend(ending);
    function[join].insts = rest;
    (function[inst].op, function[inst].records) = (Op::Phi { incoming: copies.into() }, Vec::new());
    for to in function.terminator(join).successors() {
        graph::rename_predecessor(function, to, block, join);
    }
    let after = function.layout.iter().position(|&it| it == block)? + 1;
    function.layout.splice(after..after, [fast, slow, join]);
    Some(Short { division: copies[0].1.as_inst()?, test })
}

/// Divides in 32 bits, with no signs. The validator reads a bound from a test of each operand, but one of both is cheaper.
fn shorten(function: &mut Function, hints: &mut Hints, Short { division, test }: Short) -> Vec<Edit> {
    let Op::Binary { op, lhs, rhs } = function[division].op else { return Vec::new() };
    let op = if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv) { BinaryOp::UDiv } else { BinaryOp::URem };
    let mut builder = Builder::new(function, test);
    let either = builder.insert(Op::Binary { op: BinaryOp::Or, lhs, rhs }, Type::I64);
    let both_fit = fits(&mut builder, either.into());
    builder.before = division;
    let [lhs, rhs] = [lhs, rhs].map(|it| builder.cast(CastOp::Trunc, it, Type::I32));
    let short = builder.insert(Op::Binary { op, lhs, rhs }, Type::I32);
    hints.stands_for(short, division);
    let with = builder.cast(CastOp::ZExt, short.into(), Type::I64);
    let replacements = [Edit::Replace { inst: division, with }, Edit::Replace { inst: test, with: both_fit }];
    builder.edits.into_iter().chain(replacements).collect()
}

impl Pass for BypassSlowDivision {
    fn name(&self) -> &'static str {
        "bypass-slow-division"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        use BinaryOp::*;
        let (mut proposal, flow, source) = (Proposal::default(), context.flow(function), function.clone());
        let divides =
            |it| Some((it, operands(&source, it, [UDiv, SDiv]).or(operands(&source, it, [URem, SRem]))?.1));
        let divisions = Vec::from_iter(
            reachable_insts(&source, &flow.cfg).filter(|&it| source[it].ty == Type::I64).filter_map(divides),
        );
        if divisions.is_empty() || context.is_for_size(&source) || context.must_keep_edges(&source, &flow) {
            return proposal;
        }
        let (parents, undefs, mut short) =
            (source.parents(), Undefs::new(context.module, &source), Vec::new());
        // From the end, so that each is still in its block.
        for &(inst, args @ [dividend, _]) in divisions.iter().rev() {
            let known = source.as_int(dividend).and_then(|it| it.to_u64());
            if let Some(block) = parents[inst].filter(|&it| !is_tested(&source, flow.cfg.predecessors(it)))
                && known.is_none_or(|it| it < LIMIT)
                && !args.iter().any(|&it| undefs.may_be(it))
                && proposal.may(context, "short", inst)
            {
                let is_defined = known.is_some() || is_never_poison(context.module, &source, dividend);
                short.extend(fork(function, block, inst, is_defined));
            }
        }
        if !short.is_empty() {
            LoopMarks::new(&source, &flow).restore(context.module, function);
            // Otherwise a write that is now in another block would be taken for a new one.
            let homes = function.parents();
            let moved = source.insts().filter(|&it| homes[it] != parents[it] && source[it].ty == Type::Void);
            moved.for_each(|it| proposal.hints.stands_for(it, it));
            proposal.end_step(context, function, Rule::Replace);
            let edits =
                Vec::from_iter(short.into_iter().flat_map(|it| shorten(function, &mut proposal.hints, it)));
            proposal.edit(function, &edits);
            graph::remove_unused(context, function);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["short"]
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }
}
