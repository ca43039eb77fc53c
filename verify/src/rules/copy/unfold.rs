//! The `copy` rule, for a target whose blocks are copies of the source's.
//!
//! Each block of the target *runs* a path of the source, and each of its edges leads to a run of the block that the
//! source goes to, or is cut. So the two run in lockstep, and one thing is left to show: that each operand holds what
//! the source's instruction gave when it was last executed. That value is read off the first way into a block, and then
//! has to arrive on all the others too, which is an induction on the steps of a run.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Flow, LoopMark, ModuleEffects, underlying_object};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::fold;
use veriptx_ir::{BinaryOp, Bits, Block, CastOp, Function, Inst, InstData, Module, Op, Value};

use super::meetings;
use crate::certificate::{Copies, Run};
use crate::rules::instructions::is_phi;
use crate::symbolic::{ADVISORY_METADATA, UNCOPIABLE_METADATA};

/// What is to be shown of the original and its unfolding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// The unfolding refines the original.
    Forwards,
    /// The original refines the unfolding, which so keeps every promise.
    Backwards,
}

/// What the caller has to answer for.
#[derive(Default)]
pub(crate) struct Unfolded {
    /// Each edge of the original that is cut, and the block of the unfolding that it leads to.
    pub cuts: Vec<(Block, Block, Block)>,
    /// Whether an instance of a convergent operation goes by another id or iteration than it did.
    pub renames: bool,
}

struct Checker<'a> {
    module: &'a Module,
    source: &'a Function,
    target: &'a Function,
    flow: Flow,
    parents: SecondaryMap<Inst, Option<Block>>,
    copies: &'a Copies,
    direction: Direction,
    /// The value of each instruction of the source that has just one copy.
    sole: SecondaryMap<Inst, Option<Value>>,
    has_duplicates: bool,
    /// What an instruction of the source holds, as far as a block has been checked.
    latest: FxHashMap<(Block, Inst), Value>,
    /// What an instruction of the source must hold, or a phi of it must get, on every edge to a block.
    owed: Vec<(Block, Inst, Value, Debt)>,
    /// The instructions of the target that have been checked.
    seen: FxHashSet<Inst>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Debt {
    Held,
    Incoming,
}

/// `None` unless the rule holds, up to the cuts. Both functions are well formed, and have one interface.
pub(crate) fn check(
    module: &Module,
    effects: &ModuleEffects,
    [source, target]: [&Function; 2],
    copies: &Copies,
    direction: Direction,
) -> Option<Unfolded> {
    let flow = Flow::new(target);
    let first = *copies.0[target.entry()].as_ref()?.path.first()?;
    (source.shares_constants_with(target)
        && first == source.entry()
        && flow.blocks().len() == target.layout.len())
    .then_some(())?;

    let (mut sole, mut counts, mut allocas) =
        (SecondaryMap::new(), SecondaryMap::<Inst, usize>::new(), Vec::new());
    let laid_out: FxHashSet<Block> = source.layout.iter().copied().collect();
    for run in flow.blocks().iter().filter_map(|&block| copies.0[block].as_ref()) {
        run.path.iter().all(|block| laid_out.contains(block)).then_some(())?;
        for (&inst, &value) in run.path.iter().flat_map(|&block| &source[block].insts).zip(&run.values) {
            counts[inst] += 1;
            sole[inst] = (counts[inst] == 1).then_some(value);
            (target.owns(value) && (counts[inst] == 1 || !is_noduplicate(module, source, inst)))
                .then_some(())?;
            allocas.extend(matches!(source[inst].op, Op::Alloca { .. }).then_some([inst.into(), value]));
        }
    }
    let [old, new] = [source, target].map(mortal_objects);
    let is_as_mortal = |[ours, theirs]: &[Value; 2]| {
        old.contains(ours) == new.contains(theirs) || old.contains(ours) == (direction == Direction::Forwards)
    };
    allocas.iter().all(is_as_mortal).then_some(())?;

    let (has_duplicates, parents) = (counts.values().any(|&count| count > 1), target.parents());
    let (latest, owed, seen) = Default::default();
    let mut this = Checker {
        module,
        source,
        target,
        flow,
        parents,
        copies,
        direction,
        sole,
        has_duplicates,
        latest,
        owed,
        seen,
    };
    let mut cuts = Vec::new();
    for block in this.flow.blocks().to_vec() {
        match &copies.0[block] {
            Some(run) => this.check_run(block, run, &mut cuts)?,
            None => {
                matches!(target[block].insts[..], [it] if target[it].op == Op::Unreachable).then_some(())?
            }
        }
    }
    this.settle()?;
    let original = Flow::new(source);
    (direction == Direction::Backwards || this.has_true_marks(&original)).then_some(())?;
    let renames = meetings::check(module, effects, (source, &original), &this.flow, copies)?;
    Some(Unfolded { cuts, renames })
}

impl Checker<'_> {
    /// The value of the target that holds the source's `value`, as far as `block` has been checked.
    fn current(&mut self, block: Block, value: Value) -> Option<Value> {
        let Value::Inst(inst) = value else { return self.target.owns(value).then_some(value) };
        // The one copy dominates this place, as its original does.
        if let Some(value) = self.sole[inst] {
            return Some(value);
        }
        let (mut at, mut passed) = (block, Vec::new());
        let found = loop {
            if let Some(&found) = self.latest.get(&(at, inst)) {
                break found;
            }
            passed.push(at);
            if let Some(&(_, phi)) = self.copies.0[at].as_ref()?.carried.iter().find(|it| it.0 == inst) {
                break (self.parents[phi] == Some(at) && is_plain_phi(&self.target[phi]))
                    .then_some(phi.into())?;
            }
            let earlier = |from: &Block| self.flow.rank(*from) < self.flow.rank(at);
            at = self.flow.cfg.predecessors(at).iter().copied().find(earlier)?;
        };
        for at in passed {
            self.latest.insert((at, inst), found);
            self.owed.push((at, inst, found, Debt::Held));
        }
        Some(found)
    }

    fn settle(&mut self) -> Option<()> {
        while let Some((block, inst, value, debt)) = self.owed.pop() {
            for from in self.flow.cfg.predecessors(block).to_vec() {
                let last = *self.copies.0[from].as_ref()?.path.last()?;
                let theirs =
                    if debt == Debt::Held { inst.into() } else { incoming(self.source, inst, last)? };
                let ours = match value.as_inst().filter(|&it| self.parents[it] == Some(block)) {
                    Some(phi) => incoming(self.target, phi, from)?,
                    None => value,
                };
                (self.current(from, theirs)? == ours).then_some(())?;
            }
        }
        Some(())
    }

    /// Whether `value` has been computed on every way to the instruction of `block` that is being checked.
    fn is_available(&self, block: Block, value: Value) -> bool {
        let dominates =
            |inst| self.parents[inst].is_some_and(|home| self.flow.dominators.dominates(home, block));
        value.as_inst().is_none_or(|inst| self.seen.contains(&inst) && dominates(inst))
    }

    fn check_run(&mut self, block: Block, run: &Run, cuts: &mut Vec<(Block, Block, Block)>) -> Option<()> {
        let (source, target, mut values) = (self.source, self.target, run.values.iter().copied());
        let mut rest = &target[block].insts[target.phis(block).count()..];
        self.seen.extend(target.phis(block));
        for (position, &model) in run.path.iter().enumerate() {
            let mut phis = Vec::new();
            for (phi, value) in source.phis(model).zip(values.by_ref()) {
                let copy = value.as_inst().filter(|&it| position == 0 && self.parents[it] == Some(block));
                let keeps_promises = match copy {
                    Some(copy) => is_phi(target, copy) && self.has_like_promises(&source[phi], &target[copy]),
                    None => is_plain_phi(&source[phi]) && self.is_available(block, value),
                };
                match position.checked_sub(1) {
                    None => self.owed.push((block, phi, value, Debt::Incoming)),
                    Some(before) => (self.current(block, incoming(source, phi, run.path[before])?)? == value)
                        .then_some(())?,
                }
                phis.push(keeps_promises.then_some(((block, phi), value))?);
            }
            let (&last, body) = source[model].insts.get(phis.len()..)?.split_last()?;
            self.latest.extend(phis);
            for &inst in body {
                let (old, value) = (self.translate(block, inst)?, values.next()?);
                match rest.split_off(..usize::from(rest.first().is_some_and(|&it| value == it.into())))? {
                    &[copy] => (self.is_copy(&old, &target[copy]) && self.seen.insert(copy)).then_some(())?,
                    _ => self.may_be_left_out(block, &old, value).then_some(())?,
                }
                self.latest.insert((block, inst), value);
            }

            let (mut old, _) = (self.translate(block, last)?, values.next()?);
            let next = run.path.get(position + 1);
            if (next.is_some() || matches!(target.terminator(block), Op::Jump { .. }))
                && let Some(target) = fold::destination(&old.op, |it| target.as_int(it).cloned())
            {
                old.op = Op::Jump { target };
            }
            if let Some(&target) = next {
                let jump = InstData::new(Op::Jump { target }, old.ty.clone());
                self.is_copy(&old, &jump).then_some(())?;
                continue;
            }
            let &[end] = rest else { return None };
            for (theirs, ours) in old.op.blocks_mut().into_iter().zip(target[end].op.successors()) {
                match &self.copies.0[ours] {
                    Some(run) => (run.path.first() == Some(theirs)).then_some(())?,
                    None => cuts.push((model, *theirs, ours)),
                }
                *theirs = ours;
            }
            return self.is_copy(&old, &target[end]).then_some(());
        }
        None
    }

    /// The source's `inst`, with the target's operands.
    fn translate(&mut self, block: Block, inst: Inst) -> Option<InstData> {
        let mut data = self.source[inst].clone();
        for operand in data.op.operands_mut() {
            *operand = self.current(block, *operand)?;
        }
        Some(data)
    }

    fn is_copy(&self, old: &InstData, new: &InstData) -> bool {
        old.op == new.op && self.has_like_promises(old, new)
    }

    fn has_like_promises(&self, old: &InstData, new: &InstData) -> bool {
        let is_forwards = self.direction == Direction::Forwards;
        let (less, more) = if is_forwards { (new, old) } else { (old, new) };
        let is_kept = |entry: &(veriptx_ir::Symbol, _)| match entry.0.as_str() {
            kind if ADVISORY_METADATA.contains(&kind) => true,
            // Its branch may no longer close a loop, so it cannot stand for the original's promise.
            LoopMark::KIND => is_forwards && new.op.is_terminator(),
            "tbaa" | "tbaa.struct" => more.metadata.0.contains(entry),
            kind if is_forwards && self.has_duplicates && UNCOPIABLE_METADATA.contains(&kind) => false,
            _ => more.metadata.0.contains(entry),
        };
        (&old.ty, old.flags) == (&new.ty, new.flags) && less.metadata.0.iter().all(is_kept)
    }

    /// Whether `old` gives `value`, and does nothing else.
    fn may_be_left_out(&self, block: Block, old: &InstData, value: Value) -> bool {
        let target = self.target;
        let is_twin = |twin: Inst| {
            is_repeatable(old)
                && is_repeatable(&target[twin])
                && self.is_copy(old, &target[twin])
                && self.is_available(block, value)
        };
        let folded = || fold::integer(old, |it| target.as_int(it).cloned());
        old.metadata.0.is_empty()
            && old.op.as_call().is_none()
            && (unchanged_operand(target, old) == Some(value)
                || value.as_inst().is_some_and(is_twin)
                || target.as_int(value).is_some_and(|bits| folded().as_ref() == Some(bits)))
    }

    /// Whether each loop that has to make progress stays within one of the source that has to.
    fn has_true_marks(&self, original: &Flow) -> bool {
        let must_progress = |header: Block| {
            let blocks = self.flow.loop_at(header)?.blocks;
            let runs = blocks.iter().filter_map(|&it| self.copies.0[it].as_ref());
            let models: Vec<Block> = runs.flat_map(|run| &run.path).copied().collect();
            let mut around = original.cycles.enclosing(*models.first()?);
            let cycle = around.find(|&cycle| models.iter().all(|&it| original.cycles.contains(cycle, it)))?;
            let mark = LoopMark::of(self.source, &original.cfg, &original.cycles, cycle)?;
            LoopMark::new(self.module, mark).must_progress().then_some(())
        };
        self.flow.blocks().iter().all(|&block| {
            let Some(mark) = LoopMark::at(self.target, block).map(|it| LoopMark::new(self.module, it)) else {
                return true;
            };
            let mut closed = self
                .flow
                .cfg
                .successors(block)
                .iter()
                .filter(|&&to| self.flow.cycles.is_back_edge(block, to));
            mark.is_otherwise_advice()
                && (!mark.must_progress()
                    || self.source.attributes.function.has("mustprogress")
                    || (!self.flow.is_in_irreducible_cycle(block)
                        && closed.all(|&it| must_progress(it).is_some())))
        })
    }
}

fn incoming(function: &Function, phi: Inst, from: Block) -> Option<Value> {
    let Op::Phi { incoming } = &function[phi].op else { return None };
    Some(incoming.iter().find(|entry| entry.0 == from)?.1)
}

/// Whether `data` is a phi that promises nothing of the value that it passes on.
pub fn is_plain_phi(data: &InstData) -> bool {
    matches!(data.op, Op::Phi { .. }) && data.flags.is_empty() && data.metadata.0.is_empty()
}

pub fn is_noduplicate(module: &Module, function: &Function, inst: Inst) -> bool {
    function[inst].op.as_call().is_some_and(|call| {
        let callee = call.callee.name().and_then(|name| module.functions.get(name));
        call.attributes.function.has("noduplicate")
            || callee.is_some_and(|it| it.attributes.function.has("noduplicate"))
    })
}

/// The objects that are dead until their lifetime starts, even if that is never reached.
pub fn mortal_objects(function: &Function) -> FxHashSet<Value> {
    let ops = function.insts().map(|inst| &function[inst].op);
    let starts = ops.filter(|op| op.intrinsic() == Some(Kind::LifetimeStart));
    starts.map(|op| underlying_object(function, *op.operands()[0])).collect()
}

/// Whether `data` always gives the same for the same operands.
pub fn is_repeatable(data: &InstData) -> bool {
    let is_exact = match data.op {
        Op::Binary { .. } | Op::IntCompare { .. } | Op::Gep { .. } => true,
        Op::Select { .. } => data.flags.is_empty(),
        Op::Cast { op, .. } => matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt),
        _ => false,
    };
    is_exact && data.metadata.0.is_empty()
}

/// The operand that `data` gives as it is, whatever its flags.
pub fn unchanged_operand(function: &Function, data: &InstData) -> Option<Value> {
    use BinaryOp::*;
    let is = |value: Value, test: fn(&Bits) -> bool| function.as_int(value).is_some_and(test);
    let operand = match data.op {
        Op::Binary { op: Add | Sub | Or | Xor | Shl | LShr | AShr, lhs, rhs } if is(rhs, Bits::is_zero) => {
            lhs
        }
        Op::Binary { op: Add | Or | Xor, lhs, rhs } if is(lhs, Bits::is_zero) => rhs,
        Op::Gep { base, ref indices, .. } if indices.iter().all(|&index| is(index, Bits::is_zero)) => base,
        _ => return None,
    };
    data.metadata.0.is_empty().then_some(operand)
}
