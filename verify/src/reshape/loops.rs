//! The unfoldings of a loop: peeling, unrolling and rotation.
//!
//! An instance of a convergent operation is named by its site and by the iterations of the loops round it. Here
//! a block is copied as a part of one loop, and which copy runs follows from the number of the iteration alone.
//! So the instances correspond one to one, whatever the thread's data.

use std::cell::OnceCell;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{Cfg, Cycle, Cycles, Dominators, LoopMark};
use veriptx_ir::{Bits, Block, Inst, InstData, Op, Type, Value};

use super::tidy::{Constants, rename_predecessor};
use super::unfold::{MAX_COPIED, Route};
use super::variant::{MAX_LOOPS, Variant};

const MAX_TRIP_COUNT: usize = 128;

/// What becomes of the iterations beyond a bound.
#[derive(Clone, Copy)]
pub(super) enum Beyond {
    /// They excuse nothing in a source, and are not looked at in a target.
    Halt,
    /// They are assumed away in a source, and have to be shown not to happen in a target.
    Undefined,
}

/// What is done to one loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unfolding {
    /// Puts so many iterations in front of it.
    Peel(usize),
    /// Makes one iteration of so many, with all their exits.
    Unroll(usize),
    /// Starts it just after its first test, which moves to the bottom and leaves a copy in front.
    Rotate,
}

/// A cycle with one entry.
pub(super) struct Loop<'v> {
    pub variant: &'v Variant,
    pub cfg: Rc<Cfg>,
    pub cycles: Rc<Cycles>,
    dominators: Rc<OnceCell<Dominators>>,
    pub cycle: Cycle,
    pub header: Block,
}

impl Variant {
    /// Outer loops come before those inside them.
    pub fn headers(&self) -> Vec<Block> {
        self.cycles().iter().filter(|(_, it)| it.entries.len() == 1).map(|(_, it)| it.entries[0]).collect()
    }

    /// The loop at each of `headers`.
    pub fn loops_at(
        &self,
        headers: impl IntoIterator<Item = Block>,
    ) -> impl Iterator<Item = Option<Loop<'_>>> {
        let cfg = Rc::new(Cfg::new(&self.function));
        let (cycles, dominators) = (Rc::new(Cycles::new(&cfg)), Rc::<OnceCell<_>>::default());
        headers.into_iter().map(move |header| {
            let cycle = cycles.entered_at(header).filter(|&cycle| cycles[cycle].entries.len() == 1)?;
            Some(Loop {
                variant: self,
                cfg: cfg.clone(),
                cycles: cycles.clone(),
                dominators: dominators.clone(),
                cycle,
                header,
            })
        })
    }

    pub fn loop_at(&self, header: Block) -> Option<Loop<'_>> {
        self.loops_at([header]).next()?
    }

    pub fn loops(&self) -> impl Iterator<Item = Loop<'_>> {
        self.loops_at(self.headers()).flatten()
    }

    /// Unfolds several loops at once. None may be inside another.
    pub fn unfold_loops(&self, plans: &[(Block, Unfolding)]) -> Option<Self> {
        let headers = || plans.iter().map(|plan| plan.0);
        let (mut split, mut starts) = (self.clone(), Vec::new());
        for (it, plan) in self.loops_at(headers()).zip(plans) {
            let it = it?;
            starts.push(if plan.1 == Unfolding::Rotate {
                Some(it.prepare_rotation(&mut split)?)
            } else {
                None
            });
            // The copies are in one loop fewer, and the originals are not.
            if matches!(plan.1, Unfolding::Peel(_)) {
                it.expect_one_loop_fewer(&mut split);
            }
        }
        let mut owners = SecondaryMap::<Block, Option<usize>>::new();
        for (index, it) in split.loops_at(headers()).enumerate() {
            it?.blocks().iter().all(|&block| owners[block].replace(index).is_none()).then_some(())?;
        }
        let route = |copy: usize, from, to| {
            let Some(owner) = owners[to] else { return Route::Copy(0) };
            let (is_entering, is_repeating) = (owners[from] != Some(owner), to == plans[owner].0);
            Route::Copy(match plans[owner].1 {
                Unfolding::Peel(count) if is_entering => count,
                Unfolding::Peel(_) if is_repeating => copy.saturating_sub(1),
                Unfolding::Unroll(_) if is_entering => 0,
                Unfolding::Unroll(factor) if is_repeating => (copy + 1) % factor.max(1),
                Unfolding::Rotate if starts[owner] == Some(to) => 0,
                Unfolding::Rotate if is_entering => 1,
                _ => copy,
            })
        };
        // A convergent operation may not move across the edge of a loop that is rotated.
        for &block in
            split.function.layout.iter().filter(|&&it| owners[it].is_some_and(|it| starts[it].is_some()))
        {
            split
                .unique
                .extend(split.function[block].insts.iter().filter(|it| split.convergent.contains_key(it)));
        }
        let mut unfolded = split.unfold(route)?;
        unfolded.convergent.extend(&self.convergent);
        unfolded.unique.clone_from(&self.unique);
        unfolded.tidy()
    }

    /// Applies `step` until it has nothing to do. `None` if that takes too long, or the result is too large.
    pub fn repeat(&self, step: impl Fn(&Self) -> Option<Self>) -> Option<Self> {
        let mut current = self.clone();
        for _ in 0..=MAX_LOOPS {
            let Some(next) = step(&current) else { return Some(current) };
            current = Some(next)
                .filter(|it| it.size() <= self.size() + MAX_COPIED && it.loop_count() <= MAX_LOOPS)?;
        }
        None
    }

    /// Unrolls every loop `bound` times.
    pub fn loop_free(&self, bound: usize, beyond: Beyond) -> Option<Self> {
        self.repeat(|it| it.loops().next()?.flatten(bound, beyond)).filter(|it| it.loop_count() == 0)
    }
}

impl Loop<'_> {
    pub fn blocks(&self) -> &[Block] {
        &self.cycles[self.cycle].blocks
    }

    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks().iter().flat_map(|&block| self.variant.function[block].insts.iter().copied())
    }

    pub fn size(&self) -> usize {
        self.variant.size_of(self.blocks())
    }

    pub fn contains(&self, block: Block) -> bool {
        self.cycles.contains(self.cycle, block)
    }

    pub fn latches(&self) -> impl Iterator<Item = Block> {
        self.cfg.predecessors(self.header).iter().copied().filter(|&from| self.contains(from))
    }

    fn exits_at(&self, block: Block) -> bool {
        self.cfg.successors(block).iter().any(|&to| !self.contains(to))
    }

    pub fn tests_at_the_bottom(&self) -> bool {
        self.latches().any(|latch| self.exits_at(latch))
    }

    /// The blocks that may leave the loop, and that run exactly once in each whole iteration, in order.
    pub fn tests(&self) -> Vec<Block> {
        let dominators = self.dominators.get_or_init(|| Dominators::new(&self.cfg));
        let is_test = |&block: &Block| {
            self.cycles.innermost(block) == Some(self.cycle)
                && self.exits_at(block)
                && self.latches().all(|latch| dominators.dominates(block, latch))
        };
        let mut tests: Vec<Block> = self.blocks().iter().copied().filter(is_test).collect();
        tests.sort_by(|&a, &b| dominators.dominates(b, a).cmp(&dominators.dominates(a, b)));
        tests
    }

    /// The one value that `phi` gets on the edges from inside the loop, or else on the others.
    pub fn incoming(&self, phi: Inst, from_inside: bool) -> Option<Value> {
        let Op::Phi { incoming } = &self.variant.function[phi].op else { return None };
        let mut values = incoming.iter().filter(|it| self.contains(it.0) == from_inside).map(|it| it.1);
        values.next().filter(|&first| values.all(|other| other == first))
    }

    /// A guess at the most iterations that the loop starts, by running what is constant in it.
    pub fn trip_count(&self) -> Option<usize> {
        let (function, tests, mut constants) = (&self.variant.function, self.tests(), Constants::new());
        let body: Vec<Block> =
            self.cfg.reverse_postorder().iter().copied().filter(|&it| self.contains(it)).collect();
        (1..=MAX_TRIP_COUNT.min(MAX_COPIED / self.size() + 1)).find(|&iteration| {
            let start =
                |phi| (phi, self.incoming(phi, iteration > 1).and_then(|it| constants.get(function, it)));
            let starts: Vec<(Inst, Option<Bits>)> = function.phis(self.header).map(start).collect();
            let skipped = starts.len();
            starts.into_iter().for_each(|(phi, value)| constants.values[phi] = value);
            for &inst in body.iter().flat_map(|&block| &function[block].insts).skip(skipped) {
                constants.values[inst] = constants.evaluate(function, inst);
            }
            tests
                .iter()
                .filter_map(|&test| constants.destination(function, test))
                .any(|to| !self.contains(to))
        })
    }

    pub fn unfold(&self, how: Unfolding) -> Option<Variant> {
        self.variant.unfold_loops(&[(self.header, how)])
    }

    /// Replaces the loop by its first `bound` iterations.
    pub fn flatten(&self, bound: usize, beyond: Beyond) -> Option<Variant> {
        let route = |copy, from, to| match beyond {
            _ if !(self.contains(from) && self.contains(to)) => Route::Copy(0),
            _ if to != self.header => Route::Copy(copy),
            _ if copy + 1 < bound => Route::Copy(copy + 1),
            Beyond::Halt => Route::Halt,
            Beyond::Undefined => Route::Undefined,
        };
        let mut variant = self.variant.clone();
        self.expect_one_loop_fewer(&mut variant);
        variant.unfold(route)?.tidy()
    }

    fn convergent(&self) -> impl Iterator<Item = (Inst, usize)> {
        self.insts().filter_map(|inst| Some((inst, *self.variant.convergent.get(&inst)?)))
    }

    /// Has `variant` expect the loop's convergent operations to leave it.
    fn expect_one_loop_fewer(&self, variant: &mut Variant) {
        variant.convergent.extend(self.convergent().map(|(inst, depth)| (inst, depth - 1)));
        variant.renames_instances |= self.convergent().next().is_some();
    }

    /// Gives the block of `split`, a copy of the variant, at which the rotated loop will start.
    fn prepare_rotation(&self, split: &mut Variant) -> Option<Block> {
        let test = *self.tests().first()?;
        let mut inside = self.cfg.successors(test).iter().copied().filter(|&to| self.contains(to));
        let mut start = inside.next().filter(|&to| to != self.header && inside.next().is_none())?;
        if self.cycles.entered_at(start).is_some() {
            // Two loops with one header would be one loop.
            start = split.split_edge(test, start)?;
        }
        // The test will close the loop, so it takes the loop's mark, unless that would speak of another loop too.
        let is_alone = self
            .cfg
            .successors(test)
            .iter()
            .all(|&to| self.contains(to) || self.cycles.entered_at(to).is_none());
        let mark =
            LoopMark::of(&self.variant.function, &self.cfg, &self.cycles, self.cycle).filter(|_| is_alone);
        let branch = *split.function[test].insts.last()?;
        split.function[branch].metadata.remove(&[LoopMark::KIND]);
        split.function[branch].metadata.0.extend(mark.map(|mark| (LoopMark::KIND.into(), mark.clone())));
        Some(start)
    }
}

impl Variant {
    /// `None` unless there is one such edge.
    pub(super) fn split_edge(&mut self, from: Block, to: Block) -> Option<Block> {
        let function = &mut self.function;
        let (middle, last) = (function.create_block(None), *function[from].insts.last()?);
        let mut edges = function[last].op.blocks_mut().into_iter().filter(|it| **it == to);
        *edges.next().filter(|_| edges.next().is_none())? = middle;
        drop(edges);
        function.append(middle, InstData::new(Op::Jump { target: to }, Type::Void));
        function.layout.push(middle);
        rename_predecessor(function, to, from, middle);
        Some(middle)
    }
}
