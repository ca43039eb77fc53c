//! A goal of a search, and the steps that lead from it to others.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Flow};
use veriptx_ir::{Block, Function, Inst, Module, Op, wellformed};

use super::pairing::{self, Pairing};
use super::{Comparison, marks};
use crate::certificate::Copies;
use crate::rules::copy::unfold::{self, Direction, Unfolded};
use crate::rules::copy::{always_progresses, edges, inline, without_loop_marks};
use crate::rules::interface::metadata::detached;
use crate::rules::interface::{compare_headers, compare_objects};
use crate::rules::simulate;
use crate::symbolic::Surroundings;
use crate::validated::new_state;
use crate::verdict::Outcome;
use crate::{Failure, Hints, Tactic, unmodelled};

#[derive(Clone)]
pub struct Shape {
    pub function: Rc<Function>,
    /// The block beyond which this says nothing of the original. There a source excuses nothing, and a target is not
    /// looked at.
    pub halt: Option<Block>,
}

/// A function in its next shape.
#[derive(Clone)]
pub struct Reshape {
    pub shape: Shape,
    /// With none, only edges change.
    pub copies: Option<Rc<Copies>>,
}

/// A source and a target, both well formed and with a model. To prove them is to prove those that they were made from.
#[derive(Clone)]
pub struct Pair<'c> {
    comparison: &'c Comparison<'c>,
    goal: u64,
    shapes: [Shape; 2],
    /// Whether an instance of a convergent operation goes by another name than when the goal was set.
    renames: bool,
}

/// The proof of a goal.
pub struct Refinement {
    goal: u64,
    /// The convergent operations of the source and of the target that correspond, unless some were renamed.
    meetings: Option<Vec<[Inst; 2]>>,
}

impl<'c> Pair<'c> {
    pub(super) fn new(comparison: &'c Comparison<'c>, functions: [Function; 2]) -> Self {
        let shapes = functions.map(|function| Shape { function: function.into(), halt: None });
        Self { comparison, goal: new_state(), shapes, renames: false }
    }

    pub(super) fn is_proved_by(&self, refinement: &Refinement) -> bool {
        refinement.goal == self.goal
    }

    pub fn module(&self) -> &'c Module {
        &self.comparison.joint
    }

    pub fn functions(&self) -> [&Function; 2] {
        self.shapes.each_ref().map(|it| &*it.function)
    }

    /// A goal of its own, whose proof says nothing of this one.
    pub fn unrelated(&self, shapes: [Shape; 2]) -> Option<Self> {
        shapes.iter().all(|it| self.is_sound(&it.function)).then(|| Self {
            goal: new_state(),
            shapes,
            ..self.clone()
        })
    }

    fn is_sound(&self, function: &Function) -> bool {
        let module = &self.comparison.joint;
        wellformed::check_function(module, function).is_ok() && unmodelled(module, function).is_none()
    }

    /// With nothing said of the target's loops, if the source keeps all that they promise. With `is_bounded`, only
    /// executions that end count, and the goal is another.
    pub fn without_loop_marks(&self, is_bounded: bool) -> Option<Self> {
        let (module, [source, target], mut next) = (&self.comparison.joint, self.functions(), self.clone());
        let progresses = is_bounded || (self.shapes[0].halt.is_none() && always_progresses(module, source));
        next.shapes[1].function = without_loop_marks(module, target, progresses)?.into();
        next.goal = if is_bounded { new_state() } else { self.goal };
        Some(next)
    }

    fn check_step(&self, side: usize, Reshape { shape: new, copies }: &Reshape) -> Option<Unfolded> {
        let (old, Comparison { joint, effects, .. }) = (&self.shapes[side], self.comparison);
        let (before, after) = (&*old.function, &*new.function);
        (self.is_sound(after) && compare_headers(before, after).is_ok()).then_some(())?;
        let Some(copies) = copies else {
            let [source, target] = if side == 0 { [before, after] } else { [after, before] };
            let is_kept = |halt| {
                [source, target].iter().all(|it| Cfg::new(it).is_reachable(halt) && it[halt].insts.len() == 1)
            };
            (old.halt == new.halt
                && new.halt.is_none_or(is_kept)
                && compare_objects(joint, source, target).is_ok())
            .then_some(())?;
            return edges::check(joint, effects, [source, target]).map(|()| Unfolded::default());
        };
        let is_halt_copied =
            copies.0.values().flatten().flat_map(|run| &run.path).any(|&it| Some(it) == old.halt);
        (!is_halt_copied && new.halt.is_none_or(|halt| copies.0[halt].is_none())).then_some(())?;
        unfold::check(
            joint,
            effects,
            [before, after],
            copies,
            [Direction::Forwards, Direction::Backwards][side],
        )
    }

    /// Gives the source (0) or the target (1) its next shape.
    pub fn reshaped(self, side: usize, step: &Reshape) -> Option<Self> {
        self.with_cuts(side, step, |_, _| false)
    }

    /// A source is cut only at its halt. A target is cut where it then has to be shown not to go, and halts only where
    /// it did, or where `may_halt` says.
    fn with_cuts(
        mut self,
        side: usize,
        step: &Reshape,
        may_halt: impl Fn(Block, Block) -> bool,
    ) -> Option<Self> {
        let Unfolded { cuts, renames } = self.check_step(side, step)?;
        let is_allowed = |(from, to, end): (Block, Block, Block)| match Some(end) == step.shape.halt {
            true => side == 0 || Some(to) == self.shapes[side].halt || may_halt(from, to),
            false => side == 1,
        };
        cuts.into_iter().all(is_allowed).then_some(())?;
        self.shapes[side] = step.shape.clone();
        self.renames |= renames;
        Some(self)
    }

    /// With `middle` for its source, once `prove` has shown that to refine the present one.
    pub fn by_way_of(
        &self,
        middle: Function,
        prove: impl FnOnce(&Self) -> Option<Refinement>,
    ) -> Option<Self> {
        (self.shapes[0].halt.is_none() && compare_headers(&self.shapes[0].function, &middle).is_ok())
            .then_some(())?;
        let middle = Shape { function: middle.into(), halt: None };
        let first = self.unrelated([self.shapes[0].clone(), middle.clone()])?;
        first.is_proved_by(&prove(&first)?).then(|| self.renamed(middle))
    }

    /// With a source in which some calls have given way to their callees, as the `inline` rule reads it.
    pub fn inlined(&self, source: Function) -> Option<Self> {
        let (Comparison { joint, effects, .. }, old) = (self.comparison, &self.shapes[0]);
        (old.halt.is_none() && self.is_sound(&source) && compare_headers(&old.function, &source).is_ok())
            .then_some(())?;
        inline::check(joint, effects, [&old.function, &source])?;
        // What came from the callees has to lose the marks that the target has lost.
        let mut both = [detached(joint, &source), self.functions()[1].clone()];
        marks::drop_what_is_true(joint, effects, &mut both);
        let [source, _] = both;
        Some(self.renamed(Shape { function: source.into(), halt: None }))
    }

    fn renamed(&self, source: Shape) -> Self {
        Self { shapes: [source, self.shapes[1].clone()], renames: true, ..self.clone() }
    }

    /// Proves the target for each way that its `branch` may go. `case` gives the target that halts on all the others.
    pub fn by_cases(
        &self,
        branch: Block,
        mut case: impl FnMut(Block) -> Option<Reshape>,
        mut prove: impl FnMut(Block, Self) -> Option<Refinement>,
    ) -> Option<Refinement> {
        let flow = Flow::new(&self.shapes[1].function);
        // An execution passes the branch at most once, so it is whole in some case.
        (flow.cycles.innermost(branch).is_none() && !flow.cfg.successors(branch).is_empty()).then_some(())?;
        let (mut meetings, mut partners) = (Vec::new(), [FxHashMap::default(), FxHashMap::default()]);
        for &way in flow.cfg.successors(branch) {
            let (goal, halts) = (new_state(), |from, to| from == branch && to != way);
            let pair = Self { goal, renames: false, ..self.clone() }.with_cuts(1, &case(way)?, halts)?;
            meetings.extend(prove(way, pair).filter(|it| it.goal == goal)?.meetings?);
        }
        // Each case is proved for one thread, and threads in different cases still have to meet.
        let is_one_to_one =
            |both: &[Inst; 2]| (0..2).all(|side| *partners[side].entry(both[side]).or_insert(*both) == *both);
        meetings
            .iter()
            .all(is_one_to_one)
            .then(|| Refinement { goal: self.goal, meetings: (!self.renames).then_some(meetings) })
    }

    /// Proves the two as they are, in lockstep.
    pub fn simulate(&self, pairing: &Pairing, hints: &Hints, tactic: &dyn Tactic) -> Outcome<Refinement> {
        let (Comparison { joint: module, effects, shared, z3, .. }, [source, target]) =
            (self.comparison, self.functions());
        let paired = pairing::relabel(source, target, pairing).filter(|_| hints.is_unaided());
        let paired = paired.ok_or_else(|| Failure::unknown("the two functions could not be paired"))?;
        wellformed::check_function(module, &paired)
            .map_err(|malformed| Failure::unknown(malformed.message))?;
        let halt = target.layout.iter().zip(&paired.layout).find(|it| Some(*it.0) == self.shapes[1].halt);
        let surroundings =
            Surroundings { module, effects, shared, halts: [self.shapes[0].halt, halt.map(|it| *it.1)] };
        // The source's objects may lie wherever the target's do.
        let mut source = source.clone();
        for inst in target.insts().filter_map(|it| Some((it, pairing.insts[it]?))).collect::<Vec<_>>() {
            if let Op::Alloca { align: greater, .. } = target[inst.0].op
                && let Op::Alloca { align, .. } = &mut source[inst.1].op
            {
                *align = greater.max(*align);
            }
        }
        simulate::refines(surroundings, [&source, &paired], hints, (tactic, z3.options().normalise))?
            .covers_annotations_of(&paired)?;
        let meetings =
            paired.insts().zip(target.insts()).filter(|it| effects.of(module, target, it.1).convergent);
        Ok(Refinement {
            goal: self.goal,
            meetings: (!self.renames).then(|| meetings.map(Into::into).collect()),
        })
    }
}
