//! Strength reduction: a product of a counter and an invariant becomes a sum that the loop carries.

use veriptx_ir::analysis::Loop;
use veriptx_ir::{BinaryOp, Function, Inst, InstData, Op, Value};
use veriptx_verify::Rule;

use crate::analysis::undef::Undefs;
use crate::analysis::uses::Users;
use crate::passes::builder::Builder;
use crate::passes::graph::{self, last_of};
use crate::passes::{Context, Pass};
use crate::rewrite::{self, Edit, Proposal};

/// Each takes a register for the whole loop.
const MAX_PER_LOOP: usize = 4;

pub struct LoopReduce;

/// `counter * factor + addend`, which `last` gives.
struct Product {
    members: Vec<Inst>,
    last: Inst,
    start: Value,
    step: Value,
    factor: Value,
    addend: Option<Value>,
}

/// The other operand of `inst`, if that is an `op` of `known`.
fn other_operand(function: &Function, inst: Inst, wanted: BinaryOp, known: Inst) -> Option<Value> {
    let Op::Binary { op, lhs, rhs } = function[inst].op else { return None };
    [(lhs, rhs), (rhs, lhs)]
        .into_iter()
        .find(|pair| op == wanted && pair.0 == known.into())
        .map(|pair| pair.1)
}

fn products(function: &Function, it: &Loop<'_>, users: &Users, undefs: &Undefs<'_>) -> Vec<Product> {
    let parents = function.parents();
    let is_fixed = |value: &Value| {
        value.as_inst().and_then(|inst| parents[inst]).is_none_or(|block| !it.contains(block))
    };
    let always_runs = |inst: Inst| parents[inst].is_some_and(|block| it.always_passes(block));
    let mut found = Vec::new();
    for phi in
        function.phis(it.header).filter(|&phi| matches!(function[phi].ty, veriptx_ir::Type::Int(32 | 64)))
    {
        let next = it.incoming(function, phi, true).and_then(Value::as_inst);
        let step = next
            .and_then(|next| other_operand(function, next, BinaryOp::Add, phi))
            .filter(|it| function.as_int(*it).is_some());
        let Some((start, step)) = it.incoming(function, phi, false).zip(step) else { continue };
        for &product in users.of(phi).iter().filter(|&&user| always_runs(user)) {
            // `mad` and addresses take a constant factor for nothing.
            let factor = other_operand(function, product, BinaryOp::Mul, phi).filter(is_fixed);
            let Some(factor) = factor.filter(|it| function.as_int(*it).is_none()) else { continue };
            let sum = <[Inst; 1]>::try_from(users.of(product)).ok().filter(|&[sum]| always_runs(sum));
            let sum = sum.and_then(|[sum]| {
                Some((sum, other_operand(function, sum, BinaryOp::Add, product).filter(is_fixed)?))
            });
            let (last, addend) = (sum.map_or(product, |it| it.0), sum.map(|it| it.1));
            if !undefs.may_be(last.into()) {
                found.push(Product { members: vec![product, last], last, start, step, factor, addend });
            }
        }
    }
    found.truncate(MAX_PER_LOOP);
    found
}

impl Pass for LoopReduce {
    fn name(&self) -> &'static str {
        "loop-reduce"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        let (users, undefs) = (Users::new(function, &flow.cfg), Undefs::new(context.module, function));
        let mut plans = Vec::new();
        for it in flow.loops() {
            if let (Some(preheader), &[latch]) = (it.preheader(), &it.latches()[..]) {
                plans.extend(
                    products(function, &it, &users, &undefs)
                        .into_iter()
                        .map(|plan| (plan, [preheader, it.header, latch])),
                );
            }
        }
        // A product that has overflowed is poison for one iteration, and a sum for ever. So flags go in a round of
        // their own.
        let flagged: Vec<Inst> = plans
            .iter()
            .flat_map(|it| it.0.members.clone())
            .filter(|&it| !function[it].flags.is_empty())
            .collect();
        for &inst in &flagged {
            if !function[inst].flags.is_empty() && proposal.may(context, "wrapping", inst) {
                function[inst].flags = Default::default();
            }
        }
        let mut edits = Vec::new();
        for (Product { last, start, step, factor, addend, .. }, [preheader, header, latch]) in plans {
            if !flagged.is_empty() || !proposal.may(context, "product", last) {
                continue;
            }
            let (ty, is_unit) =
                (function[last].ty.clone(), function.as_int(step).is_some_and(|it| it.is_one()));
            let phi = function.create_inst(InstData::new(Op::Phi { incoming: Vec::new() }, ty.clone()));
            let (closing, top) = (last_of(function, latch), function[header].insts[0]);
            let mut builder = Builder::new(function, last_of(function, preheader));
            let binary = |builder: &mut Builder<'_>, op, lhs, rhs| {
                Value::from(builder.insert(Op::Binary { op, lhs, rhs }, ty.clone()))
            };
            let first = binary(&mut builder, BinaryOp::Mul, start, factor);
            let first = addend.map_or(first, |addend| binary(&mut builder, BinaryOp::Add, first, addend));
            let stride = if is_unit { factor } else { binary(&mut builder, BinaryOp::Mul, step, factor) };
            builder.before = closing;
            let next = binary(&mut builder, BinaryOp::Add, phi.into(), stride);
            edits.append(&mut builder.edits);
            edits.extend([
                Edit::Insert { inst: phi, before: top },
                Edit::Replace { inst: last, with: phi.into() },
            ]);
            let back = function
                .terminator(latch)
                .successors()
                .into_iter()
                .filter(|&to| to == header)
                .map(|_| (latch, next));
            function[phi].op = Op::Phi { incoming: [(preheader, first)].into_iter().chain(back).collect() };
            proposal.hints.by_rule(Rule::Simulate);
            proposal.hints.tracks(phi, last);
        }
        rewrite::edit(function, &edits);
        graph::remove_unused(context, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["wrapping", "product"]
    }

    fn rounds(&self) -> usize {
        2
    }
}
