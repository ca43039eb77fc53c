//! Simplifies the control-flow graph: folds branches, joins blocks, and turns short arms into selects.
//!
//! Loops keep their headers and their blocks, so convergent operations keep their instances. Only a branch on a
//! constant can change that, and the validator folds those in loops itself.

use cranelift_entity::EntitySet;
use veriptx_ir::analysis::Flow;
use veriptx_ir::{Block, Constant, Function, Inst, InstData, IntPredicate, Op, Type, Value};
use veriptx_search::Reshaping;
use veriptx_verify::Rule;

use super::choices::may_choose_alloca;
use super::graph::{self, LoopMarks, incoming, last_of};
use super::{Context, OptionVisitor, Pass, PassOption};
use crate::analysis::{cost, fold};
use crate::rewrite::{Edit, Proposal};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimplifyCfg {
    /// The most instructions, selects included, that take the place of a branch.
    pub speculation_limit: usize,
}

impl Default for SimplifyCfg {
    fn default() -> Self {
        Self { speculation_limit: 5 }
    }
}

fn known_destination(function: &Function, block: Block) -> Option<Block> {
    fold::destination(function.terminator(block), |value| function.as_int(value).cloned())
}

/// Replaces the phis that have no choice to make.
fn needless_phis(
    context: Context<'_>,
    function: &Function,
    flow: &Flow,
    proposal: &mut Proposal,
) -> Vec<Edit> {
    let blocks = flow.blocks().iter().filter(|&&block| !flow.is_in_irreducible_cycle(block));
    let replace = |inst| Some(Edit::Replace { inst, with: fold::identity(function, inst, &function[inst])? });
    let edits = blocks.flat_map(|&block| function.phis(block)).filter_map(replace);
    edits.filter(|edit| proposal.may(context, "one-value", edit.site())).collect()
}

impl Pass for SimplifyCfg {
    fn name(&self) -> &'static str {
        "simplifycfg"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, mut flow) = (Proposal::default(), context.flow(function));
        let in_loop = |&&block: &&Block| {
            flow.cycles.innermost(block).is_some() && known_destination(function, block).is_some()
        };
        if let Some(&block) = flow.blocks().iter().find(in_loop)
            && proposal.reshape(
                context,
                function,
                "constant-branch",
                last_of(function, block),
                Reshaping::Fold,
            )
        {
            flow = Flow::new(function).into();
        }
        let mut proved = proposal.made.len();
        let dead = function.layout.iter().copied().find(|&block| !flow.cfg.is_reachable(block));
        if dead.is_some_and(|block| !proposal.may(context, "unreachable", last_of(function, block))) {
            return proposal;
        }
        let (marks, keeps_edges) =
            (LoopMarks::new(function, &flow), context.must_keep_edges(function, &flow));
        // Each change is a step of the proof. A step is ended only once it is known that another follows.
        let mut begin_step =
            |function: &mut Function, proposal: &mut Proposal, made: usize, rule| match std::mem::replace(
                &mut proved,
                made,
            ) < made
            {
                true => proposal.end_step(context, function, rule),
                false => proposal.hints.by_rule(rule),
            };
        if dead.is_some() {
            let reshaped = proposal.made.len() - 1;
            begin_step(function, &mut proposal, reshaped, Rule::Copy);
            graph::remove_unreachable(function);
        }
        // Each sweep can undo one level of nesting.
        loop {
            let before = proposal.made.len();
            let edits = needless_phis(context, function, &flow, &mut proposal);
            if !edits.is_empty() {
                begin_step(function, &mut proposal, before, Rule::ReplaceInTurn);
                proposal.edit(function, &edits);
            }
            let (made, mut source, busy) = (proposal.made.len(), None, EntitySet::new());
            let mut sweep = Sweep {
                options: self,
                context,
                function,
                source: &mut source,
                flow: &flow,
                proposal: &mut proposal,
                busy,
            };
            flow.blocks().iter().filter(|_| !keeps_edges).for_each(|&block| sweep.visit(block));
            if let Some(mut source) = source {
                begin_step(&mut source, &mut proposal, made, Rule::Copy);
                graph::remove_unreachable(function);
                flow = Flow::new(function).into();
                marks.restore_in(context.module, function, &flow);
            }
            if proposal.made.len() == before {
                break;
            }
        }
        if !proposal.made.is_empty() {
            graph::remove_unused_in_turn(context, function, &mut proposal);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec![
            "constant-branch",
            "unreachable",
            "one-way",
            "one-case",
            "one-value",
            "joined",
            "bypassed",
            "select",
            "common-destination",
        ]
    }

    /// A branch in a loop that has become constant is folded at the start of the next.
    fn rounds(&self) -> usize {
        4
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        let help = "Instructions that may run on both ways of a branch, so that it can go";
        visit(PassOption::count("phi-node-folding-threshold", &mut self.speculation_limit, 0..=100, help));
    }
}

struct Sweep<'a> {
    options: &'a SimplifyCfg,
    context: Context<'a>,
    function: &'a mut Function,
    /// The function as it was when the sweep began, from its first change on.
    source: &'a mut Option<Function>,
    /// That of the source.
    flow: &'a Flow,
    proposal: &'a mut Proposal,
    /// The blocks whose edges have changed since.
    busy: EntitySet<Block>,
}

impl Sweep<'_> {
    fn visit(&mut self, block: Block) {
        if self.busy.contains(block) {
            return;
        }
        let rules: [fn(&mut Self, Block) -> Option<()>; 5] =
            [Self::fold_branch, Self::join, Self::bypass, Self::select, Self::merge_conditions];
        rules.iter().find_map(|rule| rule(self, block));
    }

    /// Asks for a change to the edges of `blocks`.
    fn claim(&mut self, rule: &'static str, blocks: &[Block]) -> Option<()> {
        let is_free = blocks.iter().all(|&block| !self.busy.contains(block));
        (is_free && self.may(rule, blocks[0])).then(|| self.busy.extend(blocks.iter().copied()))
    }

    fn may(&mut self, rule: &'static str, block: Block) -> bool {
        let is_allowed = self.proposal.may(self.context, rule, last_of(self.function, block));
        if is_allowed {
            self.source.get_or_insert_with(|| self.function.clone());
        }
        is_allowed
    }

    fn around(&self, block: Block) -> Vec<Block> {
        [&[block], self.flow.cfg.successors(block)].concat()
    }

    fn fold_branch(&mut self, block: Block) -> Option<()> {
        let (last, successors) = (last_of(self.function, block), self.flow.cfg.successors(block));
        let known =
            known_destination(self.function, block).filter(|_| self.flow.cycles.innermost(block).is_none());
        let (rule, op) = match (&self.function[last].op, known, successors) {
            (Op::Jump { .. }, ..) => return None,
            (_, Some(target), _) => ("constant-branch", Op::Jump { target }),
            (_, _, &[target]) => ("one-way", Op::Jump { target }),
            (Op::Switch { value, default, cases }, ..) => {
                let mut others = cases.iter().filter(|case| case.1 != *default).cloned();
                let (case, then) = others.next().filter(|_| others.next().is_none())?;
                drop(others);
                let (lhs, otherwise) = (*value, *default);
                self.claim("one-case", &self.around(block))?;
                let rhs = self.function.constant(Constant::int(case));
                let condition =
                    self.append(block, Op::IntCompare { predicate: IntPredicate::Eq, lhs, rhs }, Type::BOOL);
                graph::set_terminator(self.function, block, Op::Branch { condition, then, otherwise });
                return Some(());
            }
            _ => return None,
        };
        self.claim(rule, &self.around(block))?;
        graph::set_terminator(self.function, block, op);
        Some(())
    }

    /// Adds an instruction before the terminator.
    fn append(&mut self, block: Block, op: Op, ty: Type) -> Value {
        let line = self.function[last_of(self.function, block)].line;
        let inst = self.function.create_inst(InstData { line, ..InstData::new(op, ty) });
        let insts = &mut self.function[block].insts;
        insts.insert(insts.len() - 1, inst);
        inst.into()
    }

    /// Takes in each block that only this one leads to.
    fn join(&mut self, block: Block) -> Option<()> {
        let mut has_joined = false;
        while let &Op::Jump { target } = self.function.terminator(block)
            && self.flow.cfg.predecessors(target).len() == 1
            && (has_joined || !self.busy.contains(block))
            && !self.busy.contains(target)
            && self.function.phis(target).next().is_none()
            && self.may("joined", block)
        {
            let rest = std::mem::take(&mut self.function[target].insts);
            self.function[block].insts.pop();
            self.function[block].insts.extend(rest);
            for &next in self.flow.cfg.successors(target) {
                graph::rename_predecessor(self.function, next, target, block);
            }
            self.busy.extend([block, target]);
            has_joined = true;
        }
        has_joined.then(|| self.busy.extend(self.function.terminator(block).successors()))
    }

    /// Leads the predecessors of an empty block straight to its successor.
    fn bypass(&mut self, block: Block) -> Option<()> {
        let (function, flow) = (&*self.function, self.flow);
        let &Op::Jump { target } = function.terminator(block) else { return None };
        let (sources, own): (_, Vec<Inst>) = (flow.cfg.predecessors(block), function.phis(block).collect());
        let is_empty = function[block].insts.len() == own.len() + 1 && !sources.is_empty();
        // A preheader stays, and so does a latch that gathers several edges.
        let is_in_the_way =
            !flow.starts_cycle(target) || (flow.cycles.is_back_edge(block, target) && sources.len() == 1);
        (is_empty && is_in_the_way && !flow.starts_cycle(block) && !self.busy.contains(target))
            .then_some(())?;
        // Its own phis must have no use but the successor's, which holds if it dominates nothing.
        (own.is_empty() || flow.dominators.children(block).is_empty() && !flow.starts_cycle(target))
            .then_some(())?;
        let through = |phi: Inst, from: Block| {
            let value = incoming(function, phi, block)?;
            value
                .as_inst()
                .filter(|it| own.contains(it))
                .map_or(Some(value), |it| incoming(function, it, from))
        };
        let mut entries = Vec::new();
        for (phi, &from) in function.phis(target).flat_map(|phi| sources.iter().map(move |from| (phi, from)))
        {
            let value = through(phi, from)
                .filter(|&it| incoming(function, phi, from).is_none_or(|direct| direct == it))?;
            let edges = function.terminator(from).successors().into_iter().filter(|&to| to == block);
            entries.extend(edges.map(|_| (phi, (from, value))));
        }
        // On an edge of its own, a phi's copy runs only where it is needed.
        let leaves_loop =
            sources.iter().any(|&from| flow.cycles.innermost(from) != flow.cycles.innermost(block));
        (entries.is_empty() || !leaves_loop).then_some(())?;
        self.claim("bypassed", &[&[block, target], sources].concat())?;
        graph::edit_phis(self.function, target, |phi, edges| {
            edges.extend(entries.iter().filter(|it| it.0 == phi).map(|it| it.1))
        });
        for &from in sources {
            let last = last_of(self.function, from);
            self.function[last]
                .op
                .blocks_mut()
                .into_iter()
                .filter(|to| **to == block)
                .for_each(|to| *to = target);
        }
        Some(())
    }

    /// The instructions of `arm`, if only `block` leads to it and they may all run there.
    fn speculated(&self, block: Block, arm: Block) -> Option<Vec<Inst>> {
        let (_, body) = self.function[arm].insts.split_last()?;
        let is_safe = body.iter().all(|&inst| cost::is_speculatable(self.function, inst));
        (is_safe && self.flow.cfg.predecessors(arm) == [block]).then(|| body.to_vec())
    }

    fn hoist(&mut self, block: Block, arm: Block) {
        let count = self.function[arm].insts.len() - 1;
        let (body, end) = (
            self.function[arm].insts.drain(..count).collect::<Vec<_>>(),
            self.function[block].insts.len() - 1,
        );
        self.function[block].insts.splice(end..end, body);
    }

    /// A triangle or a diamond.
    fn select(&mut self, block: Block) -> Option<()> {
        let &Op::Branch { condition, then, otherwise } = self.function.terminator(block) else { return None };
        let leads_to =
            |arm| if let Op::Jump { target } = *self.function.terminator(arm) { Some(target) } else { None };
        let (join, ends) = match (leads_to(then), leads_to(otherwise)) {
            (Some(join), _) if join == otherwise => (join, [then, block]),
            (_, Some(join)) if join == then => (join, [block, otherwise]),
            (Some(join), other) if other == Some(join) => (join, [then, otherwise]),
            _ => return None,
        };
        let arms: Vec<Block> = ends.into_iter().filter(|&end| end != block).collect();
        let code = arms.iter().map(|&arm| self.speculated(block, arm)).collect::<Option<Vec<_>>>()?.concat();
        let choice = |phi| {
            Some((phi, [incoming(self.function, phi, ends[0])?, incoming(self.function, phi, ends[1])?]))
        };
        let choices: Vec<(Inst, [Value; 2])> = self.function.phis(join).map(choice).collect::<Option<_>>()?;
        let selects = || choices.iter().filter(|(_, [a, b])| a != b);
        let size = cost::size_of(self.function, code)
            + selects().map(|it| self.function[it.0].ty.lane_count() as usize).sum::<usize>();
        (size <= self.options.speculation_limit).then_some(())?;
        (!selects().any(|it| may_choose_alloca(self.context, self.function, it.0))).then_some(())?;
        self.claim("select", &[&[block, join], &arms[..]].concat())?;

        arms.iter().for_each(|&arm| self.hoist(block, arm));
        let mut chosen = Vec::new();
        for (phi, [then, otherwise]) in choices {
            let ty = self.function[phi].ty.clone();
            let value = if then == otherwise {
                then
            } else {
                self.append(block, Op::Select { condition, then, otherwise }, ty)
            };
            chosen.push(value);
        }
        let last = last_of(self.function, block);
        (self.function[last].op, self.function[last].flags) = (Op::Jump { target: join }, Default::default());
        self.function[last].metadata.remove(&["prof", "unpredictable"]);
        let mut chosen = chosen.into_iter();
        graph::edit_phis(self.function, join, |_, edges| {
            edges.retain(|edge| edge.0 != block);
            edges.extend(chosen.next().map(|value| (block, value)));
        });
        Some(())
    }

    /// `a && b` and `a || b`, where the second test is cheap.
    fn merge_conditions(&mut self, block: Block) -> Option<()> {
        let &Op::Branch { condition: first, then, otherwise } = self.function.terminator(block) else {
            return None;
        };
        let fits = |&(next, common): &(Block, Block)| {
            let is_short =
                self.speculated(block, next).is_some_and(|code| cost::size_of(self.function, code) <= 1);
            let agree = |phi| incoming(self.function, phi, block) == incoming(self.function, phi, next);
            let is_alike = self.flow.cycles.innermost(next) == self.flow.cycles.innermost(block);
            let ways = self.flow.cfg.successors(next);
            is_short
                && is_alike
                && ways.len() == 2
                && ways.contains(&common)
                && self.function.phis(common).all(agree)
        };
        let (next, common) = [(then, otherwise), (otherwise, then)].into_iter().find(fits)?;
        let &Op::Branch { condition: second, then: on_true, otherwise: on_false } =
            self.function.terminator(next)
        else {
            return None;
        };
        self.claim("common-destination", &[block, next, on_true, on_false])?;
        self.hoist(block, next);
        // A select, since the second condition may be poison where the first decides.
        let decided = self.function.constant(Constant::int(veriptx_ir::Bits::from_bool(common == on_true)));
        let [then, otherwise] = if next == then { [second, decided] } else { [decided, second] };
        let condition = self.append(block, Op::Select { condition: first, then, otherwise }, Type::BOOL);
        graph::rename_predecessor(
            self.function,
            if common == on_true { on_false } else { on_true },
            next,
            block,
        );
        let last = last_of(self.function, block);
        self.function[last].op = Op::Branch { condition, then: on_true, otherwise: on_false };
        Some(())
    }
}
