//! Bounds on the phis at the heads of loops: counters that a test stops, and values that are bounded anyway.

use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::{BinaryOp, Block, Inst, IntPredicate, Op, Type, Value};

use super::conditions::Comparison;
use super::fact::Fact;
use super::{KnownBits, Range};

struct Counter<'k> {
    known: &'k KnownBits<'k>,
    cfg: &'k Cfg,
    dominators: &'k Dominators,
    header: Block,
    phi: Value,
    start: Range,
}

impl KnownBits<'_> {
    /// `is_latch` tells the predecessors whose values are not analysed yet.
    pub(super) fn bound_loop_phi(
        &self,
        (cfg, dominators): (&Cfg, &Dominators),
        header: Block,
        phi: Inst,
        is_latch: impl Fn(Block) -> bool,
    ) -> Option<Fact> {
        let data = &self.function[phi];
        let (Op::Phi { incoming }, Type::Int(2..)) = (&data.op, &data.ty) else { return None };
        let edges =
            incoming.iter().copied().filter(|&(from, value)| cfg.is_reachable(from) && value != phi.into());
        let (back, forward): (Vec<_>, Vec<_>) = edges.partition(|edge| is_latch(edge.0));
        let hull = |edges: &[(Block, Value)]| {
            edges.iter().map(|edge| self.range_ahead(edge.1)).reduce(|a, b| Some(a?.either(b?)))?
        };
        let start = hull(&forward)?;
        let counter = Counter { known: self, cfg, dominators, header, phi: phi.into(), start };
        let counted = if let [(latch, next)] = back[..] { counter.range(latch, next) } else { None };
        Some(Fact::nothing(&data.ty).within(counted.or_else(|| Some(start.either(hull(&back)?)))))
    }
}

impl Counter<'_> {
    /// The values that it takes, if it only rises and is tested, at the latch or at the header, before it can wrap.
    fn range(&self, latch: Block, next: Value) -> Option<Range> {
        let (start, step) = (self.start, self.step_to(next)?);
        let (test, is_at_top) = match Comparison::on_edge(self.known.function, latch, self.header, next) {
            Some(test) => (test, false),
            None => (self.test_at_top(latch)?, true),
        };
        let bound = self.known.range_ahead(test.bound)?;
        // Counting up by one cannot jump over a fixed end.
        let stops_at_end =
            step.greatest == 1 && bound.least == bound.greatest && start.greatest < bound.least;
        let predicate = if test.predicate == IntPredicate::Ne && stops_at_end {
            IntPredicate::Slt
        } else {
            test.predicate
        };
        let passing = Range::satisfying(predicate, bound)?.greatest;
        let before_step = if is_at_top { passing } else { passing.max(start.greatest) };
        let after_step = Range::new(start.width, start.least, before_step + step.greatest)?.greatest;
        Range::new(start.width, start.least, if is_at_top { after_step } else { passing }.max(start.greatest))
    }

    /// What `next` adds to the phi, if that is never negative.
    fn step_to(&self, next: Value) -> Option<Range> {
        let &Op::Binary { op: BinaryOp::Add, lhs, rhs } = self.known.function.definition(next)? else {
            return None;
        };
        let (_, step) = [(lhs, rhs), (rhs, lhs)].into_iter().find(|operands| operands.0 == self.phi)?;
        self.known.range_ahead(step).filter(|step| step.least >= 0)
    }

    fn test_at_top(&self, latch: Block) -> Option<Comparison> {
        let Self { cfg, dominators, header, .. } = *self;
        let leads_on =
            |&&body: &&Block| cfg.predecessors(body) == [header] && dominators.dominates(body, latch);
        let body = if latch == header { latch } else { *cfg.successors(header).iter().find(leads_on)? };
        Comparison::on_edge(self.known.function, header, body, self.phi)
    }
}
