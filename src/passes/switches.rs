//! `switch-to-select`: a `switch` that only chooses values becomes arithmetic, so that the threads of a warp do not part.
//! `simplifycfg` then removes its edges.

use veriptx_ir::analysis::Cfg;
use veriptx_ir::{BinaryOp, Bits, Block, CastOp, Constant, Function, Inst, IntPredicate, Op, Type, Value};
use veriptx_verify::Rule;
use veriptx_verify::rules::replace::MAX_CASES;

use super::builder::Builder;
use super::choices::may_choose_alloca;
use super::graph::{self, incoming, last_of};
use super::{Context, Pass};
use crate::analysis::undef::Undefs;
use crate::rewrite::Proposal;

/// The most `select`s that take the place of one `switch`.
const MAX_SELECTS: usize = 12;

pub struct SwitchToSelect;

/// What one phi takes.
struct Table {
    phi: Inst,
    /// In the order of their numbers.
    cases: Vec<(Bits, Value)>,
    default: Value,
}

impl Table {
    /// The first value and the step, if the cases follow each other and so do their values.
    fn line(&self, function: &Function) -> Option<(Bits, Bits)> {
        let values: Vec<&Bits> = self.cases.iter().map(|it| function.as_int(it.1)).collect::<Option<_>>()?;
        let step = values.get(1)?.sub(values[0]);
        let is_straight = self.cases.windows(2).all(|it| it[1].0.sub(&it[0].0).is_one())
            && values.windows(2).all(|it| it[1].sub(it[0]) == step);
        is_straight.then(|| (values[0].clone(), step))
    }

    fn compute(&self, builder: &mut Builder<'_>, tested: Value) -> Value {
        let (ty, own) = (builder.function[self.phi].ty.clone(), builder.function.type_of(tested).clone());
        let number = |builder: &mut Builder<'_>, bits: Bits| builder.function.constant(Constant::int(bits));
        let choose = |builder: &mut Builder<'_>, (predicate, lhs, bound), then, otherwise| {
            let rhs = number(builder, bound);
            let condition = builder.insert(Op::IntCompare { predicate, lhs, rhs }, Type::BOOL).into();
            Value::from(builder.insert(Op::Select { condition, then, otherwise }, ty.clone()))
        };
        let Some((first, step)) = self.line(builder.function) else {
            let cases = self.cases.iter().filter(|it| it.1 != self.default);
            return cases.fold(self.default, |rest, it| {
                choose(builder, (IntPredicate::Eq, tested, it.0.clone()), it.1, rest)
            });
        };
        let binary = |builder: &mut Builder<'_>, op, lhs, bits, ty: &Type| {
            let rhs = number(builder, bits);
            Value::from(builder.insert(Op::Binary { op, lhs, rhs }, ty.clone()))
        };
        let (least, most) = (&self.cases[0].0, &self.cases[self.cases.len() - 1].0);
        let position = binary(builder, BinaryOp::Sub, tested, least.clone(), &own);
        let resize = if own.int_width() > ty.int_width() { CastOp::Trunc } else { CastOp::ZExt };
        let count = builder.cast(resize, position, ty.clone());
        let distance = binary(builder, BinaryOp::Mul, count, step, &ty);
        let value = binary(builder, BinaryOp::Add, distance, first, &ty);
        choose(builder, (IntPredicate::Ule, position, most.sub(least)), value, self.default)
    }
}

/// The blocks through which the `switch` of `block` comes to one join, and what it chooses there.
fn tables(
    context: Context<'_>,
    function: &Function,
    cfg: &Cfg,
    block: Block,
) -> Option<(Vec<Block>, Block, Vec<Table>)> {
    let Op::Switch { default, cases, .. } = function.terminator(block) else { return None };
    let edge = |to: Block| match *function.terminator(to) {
        Op::Jump { target } if function[to].insts.len() == 1 && cfg.predecessors(to) == [block] => {
            (to, target)
        }
        _ => (block, to),
    };
    let (ways, joins): (Vec<_>, Vec<_>) = cfg.successors(block).iter().map(|&it| edge(it)).unzip();
    let join = joins[0];
    (cases.len() <= MAX_CASES && joins.iter().all(|&it| it == join)).then_some(())?;
    let table = |phi: Inst| {
        let value = |to: Block| incoming(function, phi, edge(to).0);
        let mut cases: Vec<_> =
            cases.iter().map(|it| Some((it.0.clone(), value(it.1)?))).collect::<Option<_>>()?;
        cases.sort_by_key(|it| it.0.to_i64());
        let is_scalar = function[phi].ty.lane_count() == 1 && !may_choose_alloca(context, function, phi);
        is_scalar.then_some(Table { phi, cases, default: value(*default)? })
    };
    let mut tables: Vec<Table> = function.phis(join).map(table).collect::<Option<_>>()?;
    tables.retain(|it| it.cases.iter().any(|case| case.1 != it.default));
    let cost = |it: &Table| it.line(function).map_or(it.cases.len(), |_| 2);
    (1..=MAX_SELECTS).contains(&tables.iter().map(cost).sum()).then_some((ways, join, tables))
}

impl Pass for SwitchToSelect {
    fn name(&self) -> &'static str {
        "switch-to-select"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        let is_switch = |&&it: &&Block| matches!(function.terminator(it), Op::Switch { .. });
        // Each test of a value that may be `undef` could see another.
        let undefs = Undefs::new(context.module, function);
        let is_settled = |&&it: &&Block| !undefs.may_be(*function.terminator(it).operands()[0]);
        for &block in Vec::from_iter(flow.blocks().iter().filter(is_switch).filter(is_settled)) {
            let (site, &Op::Switch { value, .. }) = (last_of(function, block), function.terminator(block))
            else {
                continue;
            };
            let found =
                tables(context, function, &flow.cfg, block).filter(|_| proposal.may(context, "table", site));
            let Some((ways, join, tables)) = found else { continue };
            let mut builder = Builder::new(function, site);
            let chosen = Vec::from_iter(tables.iter().map(|it| (it.phi, it.compute(&mut builder, value))));
            let (code, end) = (builder.take(), function[block].insts.len() - 1);
            function[block].insts.splice(end..end, code);
            graph::edit_phis(function, join, |phi, edges| {
                for &(_, value) in chosen.iter().filter(|it| it.0 == phi) {
                    edges.iter_mut().filter(|it| ways.contains(&it.0)).for_each(|it| it.1 = value);
                }
            });
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["table"]
    }
}
