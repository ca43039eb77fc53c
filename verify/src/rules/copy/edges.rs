//! The `copy` rule, for a target that has no instruction twice: blocks are joined, split or bypassed, and branches
//! are folded, merged or turned into `select`s.
//!
//! A *cut point* is a block that both functions have, and that does more in the target than jump. From each, both
//! must make the same accesses and events, on the same operands. Then every way that the source may take to its next
//! cut point is followed. What its branches decide on that way must also decide where the target goes, and what the
//! phis there get. Every cycle has a cut point, unless all that it does is end, so this is an induction on the steps of a run.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Dominators, Flow, LoopMark, ModuleEffects};
use veriptx_ir::{Bits, Block, Function, Inst, IntPredicate, Module, Op, Value};

use super::is_idle;
use crate::rules::instructions::{has_plain_value, is_phi, is_removable, is_speculatable};
use crate::symbolic::{ADVISORY_METADATA, Side, is_true_of_loops};

/// How many edges are passed on all the ways from one cut point, besides one for each instruction that the source has.
const MAX_PASSED: usize = 1 << 16;

/// What a branch or a switch has shown of its operand, which is then neither poison nor `undef`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Decision<'a> {
    Truth(bool),
    Case(&'a Bits),
    NoneOf(&'a [(Bits, Block)]),
}

/// One way from a cut point, up to the end of a block.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Way<'a> {
    block: Block,
    /// The values of the phis that were passed.
    phis: Vec<(Inst, Value)>,
    decided: Vec<(Value, Decision<'a>)>,
}

impl<'a> Way<'a> {
    fn resolve(&self, value: Value) -> Value {
        self.phis.iter().rfind(|it| value == it.0.into()).map_or(value, |it| it.1)
    }

    fn decision(&self, function: &'a Function, value: Value) -> Option<Decision<'a>> {
        let constant = function.as_int(value).map(Decision::Case);
        constant.or_else(|| self.decided.iter().find(|it| it.0 == value).map(|it| it.1))
    }
}

impl Decision<'_> {
    fn equals(self, other: &Bits) -> Option<bool> {
        match self {
            Self::Truth(truth) => Some(truth != other.is_zero()),
            Self::Case(value) => Some(value == other),
            Self::NoneOf(cases) => cases.iter().any(|case| case.0 == *other).then_some(false),
        }
    }

    /// Where `terminator` goes, if this is what is known of its operand.
    fn destination(self, terminator: &Op) -> Option<Block> {
        match (terminator, self) {
            (&Op::Branch { then, otherwise, .. }, _) => {
                Some(if self.equals(&Bits::from_bool(true))? { then } else { otherwise })
            }
            (Op::Switch { default, cases, .. }, Self::NoneOf(excluded)) => {
                cases.iter().map(|it| &it.0).eq(excluded.iter().map(|it| &it.0)).then_some(*default)
            }
            (Op::Switch { default, cases, .. }, _) => Some(
                cases.iter().find(|case| self.equals(&case.0) == Some(true)).map_or(*default, |case| case.1),
            ),
            _ => None,
        }
    }
}

struct Checker<'a> {
    module: &'a Module,
    effects: &'a ModuleEffects,
    source: &'a Side<'a>,
    target: &'a Side<'a>,
    dominators: Dominators,
    /// Of the source, if a loop goes.
    flow: OnceCell<Flow>,
    /// What each phi gets from each block, in the source and in the target.
    entries: [FxHashMap<(Inst, Block), Value>; 2],
}

/// `None` unless the rule shows that the target refines the source. They are well formed, and have one interface.
pub(crate) fn check(module: &Module, effects: &ModuleEffects, functions: [&Function; 2]) -> Option<()> {
    (functions[0].shares_constants_with(functions[1]) && functions[0].entry() == functions[1].entry())
        .then_some(())?;
    let [source, target] = &functions.map(|it| Side::new(module, it));
    let entries = functions.map(|function| {
        let of_phi = |phi: Inst| match &function[phi].op {
            Op::Phi { incoming } => Some(incoming.iter().map(move |&(from, value)| ((phi, from), value))),
            _ => None,
        };
        function.layout.iter().flat_map(|&block| function.phis(block)).filter_map(of_phi).flatten().collect()
    });
    let this = Checker {
        module,
        effects,
        source,
        target,
        flow: OnceCell::new(),
        dominators: Dominators::new(&source.cfg),
        entries,
    };
    for &block in target.cfg.reverse_postorder() {
        this.check_annotations(block)?;
        if this.is_cut_point(block) {
            this.check_exits(block, this.check_body(block)?)?;
        } else {
            this.is_bare(block).then_some(())?;
        }
    }
    Some(())
}

impl<'a> Checker<'a> {
    /// Whether the target's `block` only passes control on, and values through phis that are new.
    fn is_bare(&self, block: Block) -> bool {
        let function = self.target.function;
        let is_passing = |inst: Inst| match function[inst].op {
            Op::Phi { .. } => {
                self.source.parents[inst].is_none()
                    && function[inst].flags.is_empty()
                    && has_plain_value(&function[inst])
            }
            Op::Jump { .. } => true,
            _ => false,
        };
        let starts_cycle =
            [self.source, self.target].iter().any(|side| side.cycles.entered_at(block).is_some());
        block != function.entry() && !starts_cycle && function[block].insts.iter().all(|&it| is_passing(it))
    }

    fn is_cut_point(&self, block: Block) -> bool {
        self.source.cfg.is_reachable(block) && self.target.cfg.is_reachable(block) && !self.is_bare(block)
    }

    /// What the target's `block` says of its loops, and which threads meet in it.
    fn check_annotations(&self, block: Block) -> Option<()> {
        let (source, target, function) = (self.source, self.target, self.target.function);
        let is_true = |(kind, node): &(veriptx_ir::Symbol, _)| {
            ADVISORY_METADATA.contains(&kind.as_str())
                || (**kind == *LoopMark::KIND && is_true_of_loops(self.module, source, target, block, node))
        };
        function[*function[block].insts.last()?].metadata.0.iter().all(is_true).then_some(())?;
        let loops =
            |side: &'a Side<'a>, block| side.cycles.enclosing(block).map(|it| &side.cycles[it].entries);
        let is_reducible = |side: &Side<'_>| side.cycles.iter().all(|(_, it)| it.entries.len() == 1);
        let meets_alike = |inst: Inst| {
            source.parents[inst].is_some_and(|old| loops(source, old).eq(loops(target, block)))
                && is_reducible(source)
                && is_reducible(target)
        };
        let mut meetings =
            function[block].insts.iter().filter(|&&it| self.effects.of(self.module, function, it).convergent);
        meetings.all(|&it| meets_alike(it)).then_some(())
    }

    /// Whether the source's `inst` need not be matched: the target has left it out, or computes it where it likes.
    fn is_loose(&self, inst: Inst) -> bool {
        let source = self.source.function;
        match self.target.parents[inst] {
            None => is_removable(self.module, self.effects, source, inst),
            Some(_) => is_speculatable(source, inst),
        }
    }

    /// The instructions of the source's `block` between its phis and its terminator.
    fn body(&self, block: Block) -> &'a [Inst] {
        let (source, insts) = (self.source.function, &self.source.function[block].insts);
        &insts[source.phis(block).count()..insts.len() - 1]
    }

    /// Matches the instructions of the cut point `block`, and gives how far the source has come with them.
    fn check_body(&self, block: Block) -> Option<Way<'a>> {
        let (source, target) = (self.source.function, self.target.function);
        let (mut way, mut rest) = (Way { block, phis: Vec::new(), decided: Vec::new() }, self.body(block));
        for &inst in target[block].insts.split_last()?.1 {
            let new = &target[inst];
            let Some(home) = self.source.parents[inst] else {
                let is_choice = matches!(new.op, Op::Select { .. } | Op::IntCompare { .. });
                (is_choice && new.flags.is_empty() && has_plain_value(new)).then_some(())?;
                continue;
            };
            let old = &source[inst];
            let is_alike =
                if is_phi(target, inst) { is_phi(source, inst) && home == block } else { new.op == old.op };
            (is_alike && (&new.ty, new.flags, &new.metadata) == (&old.ty, old.flags, &old.metadata))
                .then_some(())?;
            if rest.split_off(..usize::from(rest.first() == Some(&inst)))? == [inst] || is_phi(target, inst) {
                continue;
            }
            if is_speculatable(source, inst) {
                // A free choice is made no later, and so no more often.
                self.dominators.dominates(block, home).then_some(())?;
                continue;
            }
            loop {
                match rest.split_off_first() {
                    Some(&next) if next == inst => break,
                    Some(&next) => self.is_loose(next).then_some(())?,
                    None => {
                        let [(to, _)] = self.exits(&way)[..] else { return None };
                        way = self.enter(&way, to).filter(|_| !self.is_cut_point(to))?;
                        rest = self.body(to);
                    }
                }
            }
        }
        rest.iter().all(|&it| self.is_loose(it)).then_some(way)
    }

    /// The edges that the source may take next, each with what it would decide.
    fn exits(&self, way: &Way<'a>) -> Vec<(Block, Option<(Value, Decision<'a>)>)> {
        let (source, terminator) = (self.source.function, self.source.function.terminator(way.block));
        let Some(operand) = terminator.operands().first().map(|&&it| way.resolve(it)) else {
            return terminator.successors().into_iter().map(|to| (to, None)).collect();
        };
        if let Some(to) = way.decision(source, operand).and_then(|it| it.destination(terminator)) {
            return vec![(to, None)];
        }
        let outcomes = match terminator {
            &Op::Branch { then, otherwise, .. } => {
                vec![(then, Decision::Truth(true)), (otherwise, Decision::Truth(false))]
            }
            Op::Switch { default, cases, .. } => cases
                .iter()
                .map(|it| (it.1, Decision::Case(&it.0)))
                .chain([(*default, Decision::NoneOf(cases))])
                .collect(),
            _ => Vec::new(),
        };
        outcomes.into_iter().map(|(to, decision)| (to, Some((operand, decision)))).collect()
    }

    /// The source's `way`, on through the phis of `to`. That starts no cycle, so no way is endless.
    fn enter(&self, way: &Way<'a>, to: Block) -> Option<Way<'a>> {
        self.source.cycles.entered_at(to).is_none().then_some(())?;
        self.pass_phis(0, way, to)
    }

    fn pass_phis(&self, side: usize, way: &Way<'a>, to: Block) -> Option<Way<'a>> {
        let mut next = Way { block: to, ..way.clone() };
        for phi in [self.source, self.target][side].function.phis(to) {
            next.phis.push((phi, way.resolve(*self.entries[side].get(&(phi, way.block))?)));
        }
        Some(next)
    }

    /// Follows the source on from `start`, and the target from the end of `block`.
    fn check_exits(&self, block: Block, start: Way<'a>) -> Option<()> {
        let (source, ours) = (self.source.function, self.target.function.terminator(block));
        let (mut pending, mut seen, mut room) =
            (vec![start], FxHashSet::default(), MAX_PASSED + source.size());
        let is_choosing = !matches!(ours, Op::Jump { .. }) || self.has_new_choice(block);
        while let Some(way) = pending.pop() {
            let exits = self.exits(&way);
            if exits.is_empty() {
                let mut end = source.terminator(way.block).clone();
                end.operands_mut().into_iter().for_each(|it| *it = way.resolve(*it));
                (end == *ours).then_some(())?;
            }
            for (to, decision) in exits {
                let mut way = way.clone();
                way.decided.extend(decision.filter(|_| is_choosing));
                let mut edges = vec![(way, to)];
                while let Some((way, to)) = edges.pop() {
                    if self.is_cut_point(to) {
                        self.check_arrival(block, &way, to)?;
                    } else if self.source.cycles.entered_at(to).is_some() {
                        edges.extend(self.skip(&way, to)?);
                    } else if let next = self.enter(&way, to)?
                        && seen.insert(next.clone())
                    {
                        self.body(to).iter().all(|&it| self.is_loose(it)).then_some(())?;
                        pending.push(next);
                    }
                    room = room.checked_sub(1)?;
                }
            }
        }
        Some(())
    }

    /// The edges that leave the source's loop at `header`, if the target has nothing of it, and all that it does is end.
    fn skip(&self, way: &Way<'a>, header: Block) -> Option<Vec<(Way<'a>, Block)>> {
        let source = self.source.function;
        let it = self.flow.get_or_init(|| Flow::new(source)).loop_at(header)?;
        let is_gone = it.insts(source).all(|inst| self.target.parents[inst].is_none())
            && !it.blocks.iter().any(|&block| self.is_cut_point(block));
        let edges =
            it.blocks.iter().flat_map(|&from| it.flow.cfg.successors(from).iter().map(move |&to| (from, to)));
        let exits =
            edges.filter(|edge| !it.contains(edge.1)).map(|(block, to)| (Way { block, ..way.clone() }, to));
        (is_gone && is_idle(self.module, self.effects, source, &it)).then(|| exits.collect())
    }

    fn has_new_choice(&self, block: Block) -> bool {
        self.target.function[block].insts.iter().any(|&it| self.source.parents[it].is_none())
    }

    /// The source has come to the cut point `to` by `theirs`. So must the target, from `block`.
    fn check_arrival(&self, block: Block, theirs: &Way<'a>, to: Block) -> Option<()> {
        let target = self.target.function;
        let mut ours = Way { block, phis: Vec::new(), decided: theirs.decided.clone() };
        loop {
            let next = match target.terminator(ours.block) {
                &Op::Jump { target } => target,
                terminator => {
                    self.decide(&ours, **terminator.operands().first()?)?.destination(terminator)?
                }
            };
            if self.is_cut_point(next) {
                let is_same = |phi: Inst| {
                    let [old, new] = [(0, theirs), (1, &ours)].map(|(side, way)| {
                        self.entries[side].get(&(phi, way.block)).map(|&it| way.resolve(it))
                    });
                    old.is_some() && old == new.map(|it| self.chosen(&ours, it))
                };
                return (next == to && target.phis(to).all(is_same)).then_some(());
            }
            ours = self.pass_phis(1, &ours, next).filter(|_| self.is_bare(next))?;
        }
    }

    fn new_operation(&self, value: Value) -> Option<&'a Op> {
        Some(&self.target.function[value.as_inst().filter(|&it| self.source.parents[it].is_none())?].op)
    }

    /// The operand that the target's `value` is, if that is a new `select` which `way` decides.
    fn chosen(&self, way: &Way<'a>, value: Value) -> Value {
        let Some(&Op::Select { condition, then, otherwise }) = self.new_operation(value) else {
            return value;
        };
        let truth =
            way.decision(self.target.function, condition).and_then(|it| it.equals(&Bits::from_bool(true)));
        truth.map_or(value, |truth| if truth { then } else { otherwise })
    }

    fn decide(&self, way: &Way<'a>, value: Value) -> Option<Decision<'a>> {
        let (target, value) = (self.target.function, self.chosen(way, value));
        match self.new_operation(value) {
            Some(&Op::IntCompare { predicate: IntPredicate::Eq, lhs, rhs }) => {
                way.decision(target, lhs)?.equals(target.as_int(rhs)?).map(Decision::Truth)
            }
            _ => way.decision(target, value),
        }
    }
}
