//! Follows an optimizer that has unrolled a loop whose count is not constant, and left the odd iterations to a copy.
//!
//! The source is given a counter of its own, and forks that test it as the target does. Both ways of a fork lead to the same
//! place, so that changes nothing. One of them is then led into the copy.

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{Flow, LoopMark};
use veriptx_ir::{BinaryOp, Bits, Block, Constant, Function, Inst, InstData, IntPredicate, Op, Type, Value};
use veriptx_verify::comparison::Pair;
use veriptx_verify::rules::copy::is_repeatable;

use super::pairing::values_of;
use crate::unfold::{Loop, Route, Variant, split_edge};

const MAX_FACTOR: u64 = 64;
/// How far the target's count of iterations is followed, to values that the source has.
const MAX_DEPTH: u32 = 12;

/// What the target does with one loop.
#[derive(Clone, Copy)]
pub(super) struct Remainder {
    /// The target's count of all iterations.
    count: Value,
    factor: u64,
    /// Whether the odd iterations come before the others.
    is_first: bool,
    /// The target's loop that does the others.
    header: Block,
}

/// `value`, as `count % factor`.
fn as_remainder(function: &Function, value: Value) -> Option<(Value, u64)> {
    let &Op::Binary { op, lhs, rhs } = function.definition(value)? else { return None };
    let factor = match (op, function.as_int(rhs)?.to_u64()?) {
        (BinaryOp::And, mask) => mask.checked_add(1).filter(|it| it.is_power_of_two())?,
        (BinaryOp::URem, factor) => factor,
        _ => return None,
    };
    (2..=MAX_FACTOR).contains(&factor).then_some((lhs, factor))
}

/// The remainders that `target` tests against zero, next to a loop.
pub(super) fn remainders(target: &Function) -> Vec<Remainder> {
    let flow = Flow::new(target);
    let of_block = |&block: &Block| {
        let &Op::Branch { condition, .. } = target.terminator(block) else { return None };
        let &Op::IntCompare { predicate: IntPredicate::Eq | IntPredicate::Ne, lhs, rhs } =
            target.definition(condition)?
        else {
            return None;
        };
        let (count, factor) =
            as_remainder(target, lhs).filter(|_| target.as_int(rhs).is_some_and(Bits::is_zero))?;
        // The whole iterations come first if they are counted up to the rest of the count.
        let rest = Op::Binary { op: BinaryOp::Sub, lhs: count, rhs: lhs };
        let is_first = !target.insts().any(|it| target[it].op == rest);
        let around = flow.cycles.innermost(block);
        let is_beside = |it: &&Block| {
            flow.cycles.entered_at(**it).is_some_and(|cycle| flow.cycles[cycle].parent == around)
        };
        let (before, after) = flow.blocks().split_at(flow.rank(block));
        let header = match is_first {
            true => after.iter().filter(is_beside).nth(usize::from(factor > 2)),
            false => before.iter().rfind(is_beside),
        };
        Some(Remainder { count, factor, is_first, header: *header? })
    };
    flow.blocks().iter().filter_map(of_block).collect()
}

/// Adds instructions to the end of a block of the source.
struct Builder<'a> {
    function: &'a mut Function,
    block: Block,
}

impl Builder<'_> {
    fn push(&mut self, data: InstData) -> Value {
        let inst = self.function.create_inst(data);
        let insts = &mut self.function[self.block].insts;
        insts.insert(insts.len() - 1, inst);
        inst.into()
    }

    fn number(&mut self, like: Value, number: u64) -> Value {
        let width = self.function.type_of(like).int_width().unwrap_or(1);
        self.function.constant(Constant::int(Bits::new(width, number)))
    }

    fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.push(InstData::new(Op::Binary { op, lhs, rhs }, self.function.type_of(lhs).clone()))
    }

    fn compare(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.push(InstData::new(Op::IntCompare { predicate, lhs, rhs }, Type::BOOL))
    }

    /// The target's `value`, made of those that `known` gives.
    fn import(
        &mut self,
        target: &Function,
        value: Value,
        known: &dyn Fn(Inst) -> Option<Inst>,
        depth: u32,
    ) -> Option<Value> {
        let inst = match value {
            Value::Inst(inst) => inst,
            Value::Const(constant) => return Some(self.function.constant(target[constant].clone())),
            Value::Param(_) => return Some(value),
        };
        if let Some(own) = known(inst) {
            return Some(own.into());
        }
        let mut data = InstData { name: None, ..target[inst].clone() };
        data.metadata.0.clear();
        let is_pure = is_repeatable(&data)
            || matches!(data.op, Op::Freeze { .. } | Op::Cast { .. })
            || matches!(data.op.intrinsic(), Some(veriptx_ir::intrinsics::Kind::Integer(_)));
        for operand in data.op.operands_mut() {
            *operand = self.import(target, *operand, known, depth.checked_sub(1).filter(|_| is_pure)?)?;
        }
        is_pure.then(|| self.push(data))
    }

    /// Has the block, which ends in a jump, go by a new block if `condition` holds. That is given.
    fn fork(&mut self, condition: Value) -> Option<Block> {
        let &Op::Jump { target } = self.function.terminator(self.block) else { return None };
        let (join, detour) =
            (split_edge(self.function, self.block, target)?, self.function.create_block(None));
        self.function.layout.push(detour);
        self.function.append(detour, InstData::new(Op::Jump { target: join }, Type::Void));
        let last = *self.function[self.block].insts.last()?;
        self.function[last].op = Op::Branch { condition, then: detour, otherwise: join };
        Some(detour)
    }
}

impl Remainder {
    /// The source with its counter, and the detours in front of the loop and at its end.
    fn forked(
        self,
        it: &Loop<'_, '_>,
        target: &Function,
        known: &SecondaryMap<Inst, Option<Inst>>,
    ) -> Option<(Function, [Block; 2])> {
        let (shape, source) = (it.shape(), &*it.variant.function);
        let (&[before], &[latch]) = (&shape.entering()[..], &shape.latches()[..]) else { return None };
        let (flow, parents, mut function) = (Flow::new(source), source.parents(), source.clone());
        let last = *function[latch].insts.last()?;
        function[last].metadata.remove(&[LoopMark::KIND]);
        let [front, back] = [before, latch].map(|from| split_edge(&mut function, from, it.header));
        let (front, back) = (front?, back?);

        let known = |inst| {
            known[inst].filter(|&it| parents[it].is_some_and(|it| flow.dominators.dominates(it, before)))
        };
        let mut code = Builder { function: &mut function, block: front };
        let count = code.import(target, self.count, &known, MAX_DEPTH)?;
        let [zero, one, most, factor] = [0, 1, self.factor - 1, self.factor].map(|it| code.number(count, it));
        let odd = match self.factor.is_power_of_two() {
            true => code.binary(BinaryOp::And, count, most),
            false => code.binary(BinaryOp::URem, count, factor),
        };
        let (limit, skips) = if self.is_first {
            (odd, code.compare(IntPredicate::Eq, odd, zero))
        } else {
            let repeats = code.binary(BinaryOp::Sub, count, one);
            (code.binary(BinaryOp::Sub, count, odd), code.compare(IntPredicate::Ult, repeats, most))
        };

        let ty = code.function.type_of(count).clone();
        let counter = code.function.create_inst(InstData::new(Op::Phi { incoming: Vec::new() }, ty));
        code.function[it.header].insts.insert(0, counter);
        code.block = back;
        let next = code.binary(BinaryOp::Add, counter.into(), one);
        code.function[counter].op = Op::Phi { incoming: vec![(front, zero), (back, next)] };
        let is_done = code.compare(IntPredicate::Eq, next, limit);
        let onward = code.fork(is_done)?;
        code.block = front;
        let detours = [code.fork(skips)?, onward];
        Some((function, detours))
    }

    /// `variant` with the loop at `header` as two, one after the other.
    fn split<'m>(
        self,
        variant: &Variant<'m>,
        header: Block,
        [skip, onward]: [Block; 2],
    ) -> Option<Variant<'m>> {
        let (it, factor) = (variant.loop_at(header)?, self.factor as usize);
        let shape = it.shape();
        // The copies of the whole iterations are numbered from 0, and that of the odd ones comes after them.
        let (first, second) = if self.is_first { (factor, 0) } else { (0, factor) };
        // These two are for the block after a detour.
        let (is_leaving, is_entering) = (factor + 1, factor + 2);
        let route = |copy: usize, from, to| {
            Route::Copy(match () {
                () if from == skip => is_entering,
                () if from == onward
                    && (copy + 1 == factor || copy == factor)
                    && (copy == factor) == self.is_first =>
                {
                    is_leaving
                }
                () if !shape.contains(to) => 0,
                () if to != header => copy,
                () if copy > factor => second,
                () if !shape.contains(from) => first,
                () if copy < factor => (copy + 1) % factor,
                () if factor == 2 => return Route::Halt,
                () => factor,
            })
        };
        Some(variant.unfold(route)?.tidy())
    }

    /// `goal`, with the source's loop that is most like this one of the target split likewise.
    pub fn follow<'c, 'm>(
        self,
        goal: &Pair<'c>,
        source: &Variant<'m>,
        prove: impl FnOnce(&Pair<'c>) -> Option<veriptx_verify::comparison::Refinement>,
    ) -> Option<(Pair<'c>, Variant<'m>)> {
        let target = goal.functions()[1];
        let known = values_of(&source.module.layout, [&source.function, target]);
        let (flow, parents) = (Flow::new(target), source.function.parents());
        let homes =
            Vec::from_iter(flow.loop_at(self.header)?.insts(target).filter_map(|it| parents[known[it]?]));
        let shared = |it: &Loop<'_, 'm>| {
            let count = homes.iter().filter(|home| it.blocks.contains(home)).count();
            (count, std::cmp::Reverse(it.size()))
        };
        let it = source.loops().max_by_key(shared)?;
        let (function, detours) = self.forked(&it, target, &known)?;
        let forked = Variant::new(source.module, source.effects, function)?;
        let split = self.split(&forked, it.header, detours)?;
        Some((goal.by_way_of(Function::clone(&forked.function), prove)?, split))
    }
}
