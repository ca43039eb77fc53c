//! The unfoldings of a loop: peeling, unrolling and rotation.
//!
//! An instance of a convergent operation is named by its site and by the iterations of the loops round it. Here
//! a block is copied as a part of one loop, and which copy runs follows from the number of the iteration alone.
//! So the instances correspond one to one, whatever the thread's data.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{self, Flow, LoopMark};
use veriptx_ir::{Bits, Block, Function, Inst, InstData, Metadata, Op, Type};

use super::copier::{MAX_COPIED, Route};
use super::tidy::{Constants, rename_predecessor};
use super::variant::{MAX_LOOPS, Variant};

const MAX_TRIP_COUNT: usize = 128;

/// What becomes of the iterations beyond a bound.
#[derive(Clone, Copy)]
pub(crate) enum Beyond {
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

/// A loop of a variant.
pub(crate) struct Loop<'v, 'm> {
    pub variant: &'v Variant<'m>,
    flow: Rc<Flow>,
    pub header: Block,
    /// In reverse postorder.
    pub blocks: Vec<Block>,
}

impl<'m> Variant<'m> {
    /// Outer loops come before those inside them.
    pub fn headers(&self) -> Vec<Block> {
        self.cycles().iter().filter(|(_, it)| it.entries.len() == 1).map(|(_, it)| it.entries[0]).collect()
    }

    /// The loop at each of `headers`.
    pub fn loops_at(
        &self,
        headers: impl IntoIterator<Item = Block>,
    ) -> impl Iterator<Item = Option<Loop<'_, 'm>>> {
        let flow = Rc::new(Flow::new(&self.function));
        headers.into_iter().map(move |header| {
            Some(Loop { variant: self, blocks: flow.loop_at(header)?.blocks, flow: flow.clone(), header })
        })
    }

    pub fn loop_at(&self, header: Block) -> Option<Loop<'_, 'm>> {
        self.loops_at([header]).next()?
    }

    pub fn loops(&self) -> impl Iterator<Item = Loop<'_, 'm>> {
        self.loops_at(self.headers()).flatten()
    }

    /// Unfolds several loops at once. None may be inside another.
    pub fn unfold_loops(&self, plans: &[(Block, Unfolding)]) -> Option<Self> {
        let headers = || plans.iter().map(|plan| plan.0);
        let (mut split, mut starts, mut marks) = (self.clone(), Vec::new(), Vec::new());
        for (it, plan) in self.loops_at(headers()).zip(plans) {
            let it = it?;
            starts.push(if plan.1 == Unfolding::Rotate {
                Some(it.prepare_rotation(&mut split, &mut marks)?)
            } else {
                None
            });
            // The copies are in one loop fewer, and the originals are not.
            if matches!(plan.1, Unfolding::Peel(_)) {
                it.expect_one_loop_fewer(&mut split);
            }
        }
        for (branch, mark) in marks {
            let metadata = &mut Rc::make_mut(&mut split.function)[branch].metadata;
            metadata.remove(&[LoopMark::KIND]);
            metadata.0.extend(mark.map(|mark| (LoopMark::KIND.into(), mark)));
        }
        let mut owners = SecondaryMap::<Block, Option<usize>>::new();
        for (index, it) in split.loops_at(headers()).enumerate() {
            it?.blocks.iter().all(|&block| owners[block].replace(index).is_none()).then_some(())?;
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
        let mut unfolded = split.unfold(route)?.tidy();
        unfolded.convergent.extend(&self.convergent);
        unfolded.unique.clone_from(&self.unique);
        Some(unfolded)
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

impl<'m> Loop<'_, 'm> {
    pub fn shape(&self) -> analysis::Loop<'_> {
        self.flow.loop_at(self.header).expect("it was found there")
    }

    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks.iter().flat_map(|&block| self.variant.function[block].insts.iter().copied())
    }

    pub fn size(&self) -> usize {
        self.variant.size_of(&self.blocks)
    }

    /// How many loops it is in, itself too.
    pub fn depth(&self) -> usize {
        self.flow.cycles.enclosing(self.header).count()
    }

    /// How many accesses and calls it has.
    pub fn effects(&self) -> usize {
        let ops = self.insts().map(|inst| &self.variant.function[inst].op);
        ops.filter(|op| op.access().is_some() || op.as_call().is_some()).count()
    }

    pub fn tests_at_the_bottom(&self) -> bool {
        let shape = self.shape();
        shape.latches().into_iter().any(|latch| shape.leaves_at(latch))
    }

    /// A guess at the most iterations that the loop starts, by running what is constant in it.
    pub fn trip_count(&self) -> Option<usize> {
        let (function, shape, mut constants) = (&*self.variant.function, self.shape(), Constants::default());
        let tests: Vec<Block> = shape.tests().collect();
        (1..=MAX_TRIP_COUNT.min(MAX_COPIED / self.size() + 1)).find(|&iteration| {
            let start = |phi| {
                (phi, shape.incoming(function, phi, iteration > 1).and_then(|it| constants.get(function, it)))
            };
            let starts: Vec<(Inst, Option<Bits>)> = function.phis(self.header).map(start).collect();
            let skipped = starts.len();
            starts.into_iter().for_each(|(phi, value)| constants.0[phi] = value);
            for inst in self.insts().skip(skipped) {
                constants.0[inst] = constants.evaluate(function, inst);
            }
            tests
                .iter()
                .filter_map(|&test| constants.destination(function, test))
                .any(|to| !shape.contains(to))
        })
    }

    pub fn unfold(&self, how: Unfolding) -> Option<Variant<'m>> {
        self.variant.unfold_loops(&[(self.header, how)])
    }

    /// Replaces the loop by its first `bound` iterations.
    pub fn flatten(&self, bound: usize, beyond: Beyond) -> Option<Variant<'m>> {
        let shape = self.shape();
        let route = |copy, from, to| match beyond {
            _ if !(shape.contains(from) && shape.contains(to)) => Route::Copy(0),
            _ if to != self.header => Route::Copy(copy),
            _ if copy + 1 < bound => Route::Copy(copy + 1),
            Beyond::Halt => Route::Halt,
            Beyond::Undefined => Route::Undefined,
        };
        let mut variant = self.variant.clone();
        self.expect_one_loop_fewer(&mut variant);
        Some(variant.unfold(route)?.tidy())
    }

    fn convergent(&self) -> impl Iterator<Item = (Inst, usize)> {
        self.insts().filter_map(|inst| Some((inst, *self.variant.convergent.get(&inst)?)))
    }

    /// Has `variant` expect the loop's convergent operations to leave it.
    fn expect_one_loop_fewer(&self, variant: &mut Variant<'_>) {
        variant.convergent.extend(self.convergent().map(|(inst, depth)| (inst, depth - 1)));
        variant.renames_instances |= self.convergent().next().is_some();
    }

    /// Gives the block of `split`, a copy of the variant, at which the rotated loop will start, and notes the mark that
    /// its test is to have.
    fn prepare_rotation(
        &self,
        split: &mut Variant<'_>,
        marks: &mut Vec<(Inst, Option<Metadata>)>,
    ) -> Option<Block> {
        let (Flow { cfg, cycles, .. }, shape) = (&*self.flow, self.shape());
        let test = shape.tests().next()?;
        let mut inside = cfg.successors(test).iter().copied().filter(|&to| shape.contains(to));
        let mut start = inside.next().filter(|&to| to != self.header && inside.next().is_none())?;
        if cycles.entered_at(start).is_some() {
            // Two loops with one header would be one loop.
            let mut function = Function::clone(&split.function);
            start = split_edge(&mut function, test, start)?;
            split.step_to(function, None);
        }
        // The test will close the loop, so it takes the loop's mark, unless that would speak of another loop too.
        let is_alone =
            cfg.successors(test).iter().all(|&to| shape.contains(to) || cycles.entered_at(to).is_none());
        let mark = LoopMark::of(&self.variant.function, cfg, cycles, shape.cycle).filter(|_| is_alone);
        marks.push((*split.function[test].insts.last()?, mark.cloned()));
        Some(start)
    }
}

/// `None` unless there is one such edge.
pub(crate) fn split_edge(function: &mut Function, from: Block, to: Block) -> Option<Block> {
    let (middle, last) = (function.create_block(None), *function[from].insts.last()?);
    let mut edges = function[last].op.blocks_mut().into_iter().filter(|it| **it == to);
    *edges.next().filter(|_| edges.next().is_none())? = middle;
    drop(edges);
    function.append(middle, InstData::new(Op::Jump { target: to }, Type::Void));
    function.layout.push(middle);
    rename_predecessor(function, to, from, middle);
    Some(middle)
}
