//! Sparse conditional constant propagation, after Wegman and Zadeck: values are taken to be constant, and edges to
//! be dead, until they are shown not to be.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Flow, Loop, constant_offset, global_offset};
use veriptx_ir::{Bits, Block, Constant, ConstantKind, Function, Inst, Module, Op, Value};
use veriptx_search::{Induction, Unfolding};
use veriptx_verify::Rule;

use super::loops::unfold_loops;
use super::{Context, Pass};
use crate::analysis::fold;
use crate::analysis::uses::{Users, reachable_insts};
use crate::rewrite::{Edit, Proposal};

/// The validator knows what no larger constant holds.
const MAX_KNOWN_LANES: u64 = 64;

pub struct Sccp;

#[derive(Clone, Default, PartialEq)]
enum Level {
    #[default]
    Unseen,
    Constant(Bits),
    Varying,
}

struct Solver<'f> {
    function: &'f Function,
    levels: SecondaryMap<Inst, Level>,
    edges: FxHashSet<(Block, Block)>,
    reached: EntitySet<Block>,
    pending: Vec<Inst>,
}

impl Solver<'_> {
    fn level(&self, value: Value) -> Level {
        match value {
            Value::Inst(inst) => self.levels[inst].clone(),
            _ => self.function.as_int(value).cloned().map_or(Level::Varying, Level::Constant),
        }
    }

    fn known(&self, value: Value) -> Option<Bits> {
        if let Level::Constant(bits) = self.level(value) { Some(bits) } else { None }
    }

    fn evaluate(&self, block: Block, inst: Inst) -> Level {
        let data = &self.function[inst];
        if let Op::Phi { incoming } = &data.op {
            let taken = incoming.iter().filter(|edge| self.edges.contains(&(edge.0, block)));
            return taken.map(|edge| self.level(edge.1)).fold(Level::Unseen, |a, b| match (a, b) {
                (Level::Unseen, other) | (other, Level::Unseen) => other,
                (a, b) if a == b => a,
                _ => Level::Varying,
            });
        }
        let waits = data.op.operands().into_iter().any(|&it| self.level(it) == Level::Unseen);
        if waits {
            Level::Unseen
        } else {
            fold::integer(data, |it| self.known(it)).map_or(Level::Varying, Level::Constant)
        }
    }

    fn solve(&mut self, flow: &Flow) {
        let (function, parents) = (self.function, self.function.parents());
        let users = Users::new(function, &flow.cfg);
        self.reached.insert(function.entry());
        self.pending.extend(function[function.entry()].insts.iter().rev());
        while let Some(inst) = self.pending.pop() {
            let Some(block) = parents[inst].filter(|&block| self.reached.contains(block)) else { continue };
            let (op, level) = (&function[inst].op, self.evaluate(block, inst));
            if level != Level::Unseen && op.is_terminator() {
                let only = fold::destination(op, |it| self.known(it));
                for to in op.successors().into_iter().filter(|&to| only.is_none_or(|only| only == to)) {
                    if self.edges.insert((block, to)) {
                        let count =
                            if self.reached.insert(to) { usize::MAX } else { function.phis(to).count() };
                        self.pending.extend(function[to].insts.iter().take(count).rev());
                    }
                }
            } else if level != self.levels[inst] && self.levels[inst] != Level::Varying {
                self.levels[inst] = if self.levels[inst] == Level::Unseen { level } else { Level::Varying };
                self.pending.extend(users.of(inst));
            }
        }
    }
}

/// What `inst` loads from a constant variable.
fn loaded(module: &Module, function: &Function, inst: Inst) -> Option<Constant> {
    let (data, layout) = (&function[inst], &module.layout);
    let Op::Load { pointer, access } = data.op else { return None };
    let (base, offset) = constant_offset(layout, function, pointer);
    let (name, start) = global_offset(layout, function.as_constant(base).filter(|_| access.is_plain())?)?;
    let is_fixed =
        |it: &&veriptx_ir::Global| it.constant && !it.externally_initialized && !it.linkage.is_replaceable();
    let mut part = module.globals.get(name).filter(is_fixed)?.initializer.clone()?;
    let mut is_plain = part.ty.lane_count() <= MAX_KNOWN_LANES
        && layout.pointer_width(function.type_of(base).address_space()?) == 64;
    part.walk(&mut |it| is_plain &= !matches!(it.kind, ConstantKind::Undef | ConstantKind::Address(_)));
    let mut offset = u64::try_from(start.checked_add(offset)?).ok().filter(|_| is_plain)?;
    while part.ty.is_aggregate() {
        let starts = (0..part.ty.member_count())
            .filter_map(|index| Some((index, layout.member_offset(&part.ty, index)?)));
        let (index, start) = starts.take_while(|it| it.1 <= offset).last()?;
        (part, offset) = (part.member(index)?, offset - start);
    }
    let is_whole = offset == 0 && part.ty == data.ty && layout.scalar_width(&data.ty).is_multiple_of(8);
    (is_whole && matches!(part.kind, ConstantKind::Scalar(_))).then_some(part)
}

impl Pass for Sccp {
    fn name(&self) -> &'static str {
        "sccp"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::ReplaceInTurn), context.flow(function));
        // The phis of a loop that never comes round are constant for want of a second iteration.
        let peel = |function: &Function, it: &Loop<'_>, _: &mut Proposal| {
            it.trip_count(function, 1).map(|_| ("one-iteration", Unfolding::Peel(1)))
        };
        if !unfold_loops(context, function, &mut proposal, peel).is_empty() {
            return proposal;
        }
        let (levels, edges, reached, pending) = Default::default();
        let mut solver = Solver { function, levels, edges, reached, pending };
        solver.solve(&flow);
        let constant = |inst: Inst| Some((inst, "constant", Constant::int(solver.known(inst.into())?)));

        let found = reachable_insts(function, &flow.cfg).filter_map(|inst| {
            constant(inst)
                .or_else(|| Some((inst, "constant", fold::part(function, &function[inst])?)))
                .or_else(|| Some((inst, "float", fold::float(function, &function[inst])?)))
                .or_else(|| Some((inst, "load", loaded(context.module, function, inst)?)))
        });
        let allowed = found.filter(|&(inst, rule, _)| proposal.may(context, rule, inst));
        let (loads, values): (Vec<_>, Vec<_>) = allowed.partition(|it| it.1 == "load");
        let mut replace = |(inst, _, constant)| Edit::Replace { inst, with: function.constant(constant) };
        let [loads, values]: [Vec<Edit>; 2] =
            [loads, values].map(|it| it.into_iter().map(&mut replace).collect());
        proposal.edit(function, &values);
        if !loads.is_empty() {
            proposal.end_step(context, function, Rule::Simulate);
            proposal.edit(function, &loads);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["constant", "float", "load", "one-iteration"]
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn rounds(&self) -> usize {
        16
    }
}
