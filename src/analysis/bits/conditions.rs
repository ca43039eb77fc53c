//! What a comparison says of a value, where it is known to hold: after an `assume`, or on an edge of a branch.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::Cfg;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{BinaryOp, Block, Function, Inst, IntPredicate, Op, Value};

use super::fact::Fact;
use super::{Known, Range};

/// How many `and`s of conditions are taken apart.
const MAX_CONJUNCTS: usize = 8;

/// `subject predicate bound`.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub subject: Value,
    pub predicate: IntPredicate,
    pub bound: Value,
}

impl Comparison {
    /// What holds if `condition` is `truth`, with either operand as the subject.
    fn implied_by(function: &Function, condition: Value, truth: bool) -> impl Iterator<Item = Self> {
        let both = match function.definition(condition) {
            Some(&Op::IntCompare { predicate, lhs, rhs }) => {
                let predicate = if truth { predicate } else { predicate.negated() };
                Some([
                    Self { subject: lhs, predicate, bound: rhs },
                    Self { subject: rhs, predicate: predicate.swapped(), bound: lhs },
                ])
            }
            _ => None,
        };
        both.into_iter().flatten()
    }

    /// What is known of `subject` on the edge from one block to another.
    pub fn on_edge(function: &Function, from: Block, to: Block, subject: Value) -> Option<Self> {
        let &Op::Branch { condition, then, otherwise } = function.terminator(from) else { return None };
        Self::implied_by(function, condition, to == then)
            .find(|it| it.subject == subject && then != otherwise)
    }
}

/// The `assume`s that are sure to run once their subjects are computed, and so hold at every use of those.
#[derive(Default)]
pub(super) struct Assumed {
    comparisons: FxHashMap<Value, Vec<Comparison>>,
    /// The instructions that state them. They would fold to `true`, and take the knowledge with them.
    statements: FxHashSet<Inst>,
}

impl Assumed {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut this = Self::default();
        let assumes = |&block: &Block| {
            function[block].insts.iter().any(|&it| function[it].op.intrinsic() == Some(Kind::Assume))
        };
        for block in cfg.reverse_postorder().iter().copied().filter(assumes) {
            // The values that were computed since the last instruction that may not return.
            let mut recent: FxHashSet<Value> =
                function.params().filter(|_| block == function.entry()).collect();
            for &inst in &function[block].insts {
                match (&function[inst].op, function[inst].op.intrinsic()) {
                    (Op::Call(call), Some(Kind::Assume)) => this.note(function, call.args[0], &recent),
                    (_, Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_) | Kind::Annotation)) => {}
                    (Op::Call(_) | Op::Fence(_), _) => recent.clear(),
                    (op, _) if op.access().is_some_and(|(_, access)| !access.is_plain()) => recent.clear(),
                    _ => {}
                }
                recent.insert(inst.into());
            }
        }
        this
    }

    fn note(&mut self, function: &Function, condition: Value, recent: &FxHashSet<Value>) {
        let mut conjuncts = vec![condition];
        for index in 0..MAX_CONJUNCTS {
            let Some(&condition) = conjuncts.get(index) else { break };
            self.statements.extend(condition.as_inst());
            if let Some(&Op::Binary { op: BinaryOp::And, lhs, rhs }) = function.definition(condition) {
                conjuncts.extend([lhs, rhs]);
            }
            for comparison in Comparison::implied_by(function, condition, true) {
                let subject = masked(function, comparison).map_or(comparison.subject, |(subject, _)| subject);
                self.statements
                    .extend(comparison.subject.as_inst().filter(|_| subject != comparison.subject));
                if recent.contains(&subject) && function.as_int(comparison.bound).is_some() {
                    self.comparisons.entry(subject).or_default().push(comparison);
                }
            }
        }
    }

    pub fn is_statement(&self, inst: Inst) -> bool {
        self.statements.contains(&inst)
    }

    /// `fact`, and what is assumed of `value`.
    pub fn add_to(&self, function: &Function, value: Value, fact: Fact) -> Fact {
        self.comparisons.get(&value).into_iter().flatten().fold(fact, |fact, &comparison| {
            let bound = function.as_int(comparison.bound).and_then(|bound| Range::between(bound, bound));
            match masked(function, comparison) {
                Some((_, known)) => fact.with_known(&known),
                None => fact.within(bound.and_then(|bound| Range::satisfying(comparison.predicate, bound))),
            }
        })
    }
}

/// The `x` of `x & mask == bits`, and what that says of it.
fn masked(function: &Function, comparison: Comparison) -> Option<(Value, Known)> {
    let &Op::Binary { op: BinaryOp::And, lhs, rhs } = function.definition(comparison.subject)? else {
        return None;
    };
    let (mask, bits) = (function.as_int(rhs)?, function.as_int(comparison.bound)?);
    (comparison.predicate == IntPredicate::Eq)
        .then(|| (lhs, Known { zeros: mask & &!bits, ones: mask & bits }))
}
