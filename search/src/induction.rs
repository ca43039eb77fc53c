//! How often a loop runs.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::Loop;
use veriptx_ir::semantics::fold;
use veriptx_ir::{BinaryOp, Bits, Block, Function, Inst, IntPredicate, Op, Value};

/// A phi that a loop steps by a constant, and goes round with while `next predicate bound`, tested at its one latch.
pub struct Counter {
    pub phi: Inst,
    pub start: Value,
    pub step: Bits,
    pub predicate: IntPredicate,
    pub bound: Value,
}

pub trait Induction {
    fn counter(&self, function: &Function, is_invariant: impl Fn(Value) -> bool) -> Option<Counter>;

    /// The most iterations that the loop starts, if running what is constant in it shows that to be at most `limit`.
    fn trip_count(&self, function: &Function, limit: usize) -> Option<usize>;
}

impl Induction for Loop<'_> {
    fn counter(&self, function: &Function, is_invariant: impl Fn(Value) -> bool) -> Option<Counter> {
        let [latch] = self.latches()[..] else { return None };
        let &Op::Branch { condition, then, .. } = function.terminator(latch) else { return None };
        let &Op::IntCompare { predicate, lhs, rhs } = function.definition(condition)? else { return None };
        let predicate = if then == self.header { predicate } else { predicate.negated() };
        [(lhs, predicate, rhs), (rhs, predicate.swapped(), lhs)].into_iter().find_map(
            |(next, predicate, bound)| {
                let &Op::Binary { op: BinaryOp::Add, lhs, rhs } = function.definition(next)? else {
                    return None;
                };
                let phi = function.phis(self.header).find(|&phi| lhs == phi.into())?;
                let (start, step) = (self.incoming(function, phi, false)?, function.as_int(rhs)?.clone());
                let counts = self.leaves_at(latch)
                    && self.incoming(function, phi, true) == Some(next)
                    && is_invariant(bound);
                counts.then_some(Counter { phi, start, step, predicate, bound })
            },
        )
    }

    fn trip_count(&self, function: &Function, limit: usize) -> Option<usize> {
        let tests: Vec<Block> = self.tests().collect();
        let phis: Vec<Inst> = function.phis(self.header).collect();
        let body: Vec<Inst> = self.insts(function).skip(phis.len()).collect();
        let mut values: FxHashMap<Inst, Option<Bits>> = FxHashMap::default();
        let get = |values: &FxHashMap<_, Option<Bits>>, value: Value| match value {
            Value::Inst(inst) => values.get(&inst)?.clone(),
            _ => function.as_int(value).cloned(),
        };
        for iteration in 1..=limit {
            let start = |&phi: &Inst| {
                (phi, self.incoming(function, phi, iteration > 1).and_then(|it| get(&values, it)))
            };
            let starts: Vec<_> = phis.iter().map(start).collect();
            values.extend(starts);
            for &inst in &body {
                values.insert(inst, fold::integer(&function[inst], |it| get(&values, it)));
            }
            let decide = |&test: &Block| fold::destination(function.terminator(test), |it| get(&values, it));
            let mut destinations = tests.iter().filter_map(decide).peekable();
            destinations.peek()?;
            if destinations.any(|to| !self.contains(to)) {
                return Some(iteration);
            }
        }
        None
    }
}
