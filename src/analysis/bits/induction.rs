//! Bounds on the phis at the heads of loops. The validator proves each by induction, from a hint.

use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::{BinaryOp, Block, Inst, IntPredicate, Op, Type, Value};

use super::conditions::Comparison;
use super::fact::Fact;
use super::{KnownBits, Range};

/// A phi, and what its bounds rest on so far.
struct Induction<'k> {
    known: &'k KnownBits<'k>,
    phi: Inst,
    header: Block,
    grounds: Vec<Fact>,
}

impl KnownBits<'_> {
    /// `is_back_edge` tells the predecessors whose values are not analysed yet.
    pub(super) fn bound_loop_phi(
        &self,
        (cfg, dominators): (&Cfg, &Dominators),
        header: Block,
        phi: Inst,
        is_back_edge: impl Fn(Block) -> bool,
    ) -> Option<Fact> {
        let data = &self.function()[phi];
        let (Op::Phi { incoming }, Type::Int(2..)) = (&data.op, &data.ty) else { return None };
        let mut induction = Induction { known: self, phi, header, grounds: Vec::new() };
        let edges = || incoming.iter().copied().filter(|edge| cfg.is_reachable(edge.0));
        let starts = edges().filter(|edge| !is_back_edge(edge.0)).map(|edge| induction.range_of(edge.1));
        let start = starts.reduce(|a, b| Some(a?.either(b?)))??;
        let (mut range, mut greatest_step) = (start, 0);
        for (latch, value) in edges().filter(|&(from, value)| is_back_edge(from) && value != phi.into()) {
            let step = induction.step_to(value);
            let counted =
                step.and_then(|step| induction.counted((cfg, dominators), start, step, latch, value));
            greatest_step = greatest_step.max(counted.and(step).map_or(0, |step| step.greatest));
            range = range.either(counted.or_else(|| induction.range_of(value))?);
        }
        // A counter that could wrap would fall below its start. A test at the top stops it before that step.
        let is_tested_at_top = edges().all(|(from, value)| {
            !is_back_edge(from) || Comparison::on_edge(self.function(), from, header, value).is_none()
        });
        if !is_tested_at_top {
            Range::new(range.width, range.least, range.greatest + greatest_step)?;
        }
        let mut fact = Fact::nothing(&data.ty).within(Some(range)).resting_on(&induction.grounds);
        fact.premises.push(phi);
        Some(Fact { depth: 0, ..fact })
    }
}

impl Induction<'_> {
    fn range_of(&mut self, value: Value) -> Option<Range> {
        let fact = self.known.ahead_of_time(value);
        let range = fact.range;
        self.grounds.push(fact);
        range
    }

    /// What `next` adds to the phi, if that is never negative.
    fn step_to(&mut self, next: Value) -> Option<Range> {
        let &Op::Binary { op: BinaryOp::Add, lhs, rhs } = self.known.function().definition(next)? else {
            return None;
        };
        let step = [(lhs, rhs), (rhs, lhs)].into_iter().find(|operands| operands.0 == self.phi.into())?.1;
        self.range_of(step).filter(|step| step.least >= 0)
    }

    /// The values that a counter takes round the edge from `latch`, if a test bounds it there or at the header.
    fn counted(
        &mut self,
        (cfg, dominators): (&Cfg, &Dominators),
        start: Range,
        step: Range,
        latch: Block,
        next: Value,
    ) -> Option<Range> {
        let function = self.known.function();
        let at_top = || {
            let leads_on = |&&body: &&Block| {
                cfg.predecessors(body) == [self.header] && dominators.dominates(body, latch)
            };
            let body = if latch == self.header {
                latch
            } else {
                *cfg.successors(self.header).iter().find(leads_on)?
            };
            Comparison::on_edge(function, self.header, body, self.phi.into())
        };
        let (test, lag) = match Comparison::on_edge(function, latch, self.header, next) {
            Some(test) => (test, 0),
            None => (at_top()?, step.greatest),
        };
        let bound = self.range_of(test.bound)?;
        // Counting up by one cannot jump over a fixed end.
        let stops_at_end =
            step.greatest == 1 && bound.least == bound.greatest && start.greatest < bound.least;
        let predicate = if test.predicate == IntPredicate::Ne && stops_at_end {
            IntPredicate::Slt
        } else {
            test.predicate
        };
        let ceiling = Range::satisfying(predicate, bound)?.greatest + lag;
        Range::new(start.width, start.least, ceiling.max(start.least))
    }
}
