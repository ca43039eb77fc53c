//! Correlated value propagation: what the branches above an instruction, and the ranges of its operands, say of it.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Flow, underlying_object};
use veriptx_ir::semantics::Sign;
use veriptx_ir::{
    BinaryOp, Bits, Block, CastOp, Constant, Flags, Function, Inst, IntPredicate, Op, Type, Value,
};
use veriptx_verify::Rule;

use super::{Context, Pass, graph};
use crate::analysis::bits::{KnownBits, Range, decide};
use crate::analysis::fold::constant_last;
use crate::analysis::uses::{operand_insts, reachable_insts};
use crate::rewrite::{Edit, Proposal};

/// How many dominators are consulted. The validator looks little further up a path condition.
const MAX_DOMINATORS: usize = 6;
const MAX_CONDITIONS: usize = 6;

#[derive(Default)]
pub struct CorrelatedPropagation {
    /// It then only settles a condition that a branch above has tested, which needs no ranges and no solver.
    pub is_early: bool,
}

/// Whether a `select` has the condition of some branch.
fn repeats_a_test(function: &Function) -> bool {
    let tested = |&block: &Block| {
        if let Op::Branch { condition, .. } = *function.terminator(block) { Some(condition) } else { None }
    };
    let tested: FxHashSet<Value> = function.layout.iter().filter_map(tested).collect();
    function
        .insts()
        .any(|it| matches!(function[it].op, Op::Select { condition, .. } if tested.contains(&condition)))
}

/// The conditions that the branches above a block have decided.
struct Conditions<'f> {
    function: &'f Function,
    known: &'f KnownBits<'f>,
    decided: Vec<(Value, bool)>,
}

impl<'f> Conditions<'f> {
    fn new(function: &'f Function, flow: &Flow, known: &'f KnownBits<'f>, block: Block) -> Self {
        let mut decided = Vec::new();
        for block in std::iter::successors(Some(block), |&it| flow.dominators.parent(it)).take(MAX_DOMINATORS)
        {
            if let &[from] = flow.cfg.predecessors(block)
                && let &Op::Branch { condition, then, otherwise } = function.terminator(from)
                && then != otherwise
            {
                decided.push((condition, block == then));
            }
        }
        for index in 0..MAX_CONDITIONS {
            let Some(&(condition, truth)) = decided.get(index) else { break };
            let is = |value: Value, truth: bool| function.as_int(value) == Some(&Bits::from_bool(truth));
            let parts = match function.definition(condition) {
                Some(&Op::Binary { op, lhs, rhs })
                    if op == if truth { BinaryOp::And } else { BinaryOp::Or } =>
                {
                    [lhs, rhs]
                }
                Some(&Op::Select { condition, then, otherwise }) if truth && is(otherwise, false) => {
                    [condition, then]
                }
                Some(&Op::Select { condition, then, otherwise }) if !truth && is(then, true) => {
                    [condition, otherwise]
                }
                _ => continue,
            };
            decided.extend(parts.map(|part| (part, truth)));
        }
        // A test of one use of an `undef` says nothing of the next.
        decided.retain(|it| it.0.as_inst().is_some() && !known.undefs.may_be(it.0));
        Self { function, known, decided }
    }

    /// Each comparison that holds, with either operand first.
    fn comparisons(&self) -> impl Iterator<Item = (Value, IntPredicate, Value)> {
        self.decided.iter().flat_map(|&(condition, truth)| {
            let Some(&Op::IntCompare { predicate, lhs, rhs }) = self.function.definition(condition) else {
                return vec![];
            };
            let predicate = if truth { predicate } else { predicate.negated() };
            vec![(lhs, predicate, rhs), (rhs, predicate.swapped(), lhs)]
        })
    }

    fn range(&self, value: Value) -> Option<Range> {
        let bounds = self.comparisons().filter(|it| it.0 == value);
        let bounds =
            bounds.filter_map(|(_, predicate, bound)| Range::satisfying(predicate, self.known.range(bound)?));
        Some(bounds.fold(self.known.range(value)?, Range::both))
    }

    fn compare(&self, lhs: Value, wanted: IntPredicate, rhs: Value) -> Option<bool> {
        use IntPredicate::*;
        let implies = |held, other| {
            held == other
                || matches!(
                    (held, other),
                    (Eq, Ule | Uge | Sle | Sge)
                        | (Ult, Ule | Ne)
                        | (Ugt, Uge | Ne)
                        | (Slt, Sle | Ne)
                        | (Sgt, Sge | Ne)
                )
        };
        let mut held = self.comparisons().filter(|it| (it.0, it.2) == (lhs, rhs)).map(|it| it.1);
        let implied = held.find_map(|held| {
            (implies(held, wanted) || implies(held, wanted.negated())).then(|| implies(held, wanted))
        });
        implied.or_else(|| decide(wanted, self.range(lhs)?, self.range(rhs)?))
    }

    fn are_disjoint(&self, lhs: Value, rhs: Value) -> bool {
        (&self.known.of(lhs)[0].zeros | &self.known.of(rhs)[0].zeros).is_ones()
    }

    /// The one number that `index` can be, by the branches above.
    fn only_value(&self, index: Value) -> Option<Bits> {
        let width = self.function.type_of(index).int_width().filter(|_| !self.known.undefs.may_be(index))?;
        let narrow = match *self.function.definition(index)? {
            Op::Cast { op: CastOp::ZExt | CastOp::SExt, value } => value,
            _ => index,
        };
        let range = self.range(narrow).filter(|it| it.least == it.greatest)?;
        Some(Bits::new(width, range.least.try_into().ok()?))
    }

    /// The flags that `op` could have with no more poison.
    fn harmless_flags(&self, op: &Op) -> Option<Flags> {
        let (op, (lhs, rhs)) = match *op {
            Op::Binary { op, lhs, rhs } => (op, constant_last(op, lhs, rhs)),
            Op::Cast { op: CastOp::ZExt, value } => {
                return (self.known.range(value)?.least >= 0).then_some(Flags::NNEG);
            }
            _ => return None,
        };
        let (a, b) = (self.known.range(lhs)?, self.known.range(rhs)?);
        let by = |factor: i128| [a.least * factor, a.greatest * factor];
        let [least, greatest] = match op {
            BinaryOp::Or => return self.are_disjoint(lhs, rhs).then_some(Flags::DISJOINT),
            BinaryOp::Add if self.are_disjoint(lhs, rhs) => return Some(Flags::NSW | Flags::NUW),
            BinaryOp::Add => [a.least + b.least, a.greatest + b.greatest],
            BinaryOp::Mul if b.least == b.greatest && b.least >= 0 => by(b.least),
            BinaryOp::Shl if b.least == b.greatest && (0..a.width.into()).contains(&b.least) => {
                by(1 << b.least)
            }
            _ => return None,
        };
        Range::new(a.width, least, greatest)?;
        Some(if a.least.min(b.least) >= 0 { Flags::NSW | Flags::NUW } else { Flags::NSW })
    }
}

/// The narrow arithmetic that addresses are made of. With no wrap, its constants can move into the access.
fn indices(function: &Function, flow: &Flow) -> EntitySet<Inst> {
    let mut found = EntitySet::new();
    for inst in reachable_insts(function, &flow.cfg).rev() {
        let passes_on = match function[inst].op {
            Op::Gep { .. } => true,
            Op::Cast { op: CastOp::ZExt | CastOp::SExt, .. }
            | Op::Binary { op: BinaryOp::Add | BinaryOp::Or | BinaryOp::Mul | BinaryOp::Shl, .. } => {
                found.contains(inst)
            }
            _ => false,
        };
        found.extend(operand_insts(function, inst).filter(|_| passes_on));
    }
    found
}

/// The values that are extended. A constant leaves an extension only if it is added.
fn extended(function: &Function, flow: &Flow) -> EntitySet<Inst> {
    let extends =
        |&inst: &Inst| matches!(function[inst].op, Op::Cast { op: CastOp::ZExt | CastOp::SExt, .. });
    let mut found = EntitySet::new();
    found.extend(
        reachable_insts(function, &flow.cfg).filter(extends).flat_map(|it| operand_insts(function, it)),
    );
    found
}

/// What takes the value of an instruction.
#[derive(Clone, Copy)]
struct Uses {
    as_index: bool,
    is_extended: bool,
}

enum Finding {
    Truth(bool),
    Operand(usize, Bits),
    Op(Op, Flags),
    Flags(Flags),
}

fn examine(conditions: &Conditions<'_>, inst: Inst, uses: Uses) -> Option<(&'static str, Finding)> {
    let (function, known) = (conditions.function, conditions.known);
    let data = &function[inst];
    let is_natural = |value| conditions.range(value).is_some_and(|it| it.fits(Sign::Unsigned, it.width - 1));
    match data.op {
        Op::Branch { condition, .. } | Op::Select { condition, .. } => {
            let decided = conditions.decided.iter().find(|it| it.0 == condition)?;
            Some(("known-condition", Finding::Operand(0, Bits::from_bool(decided.1))))
        }
        // A constant index can take an array out of local memory.
        Op::Gep { base, ref indices, .. } if !conditions.decided.is_empty() => {
            let Op::Alloca { .. } = function.definition(underlying_object(function, base))? else {
                return None;
            };
            let mut numbers =
                (1..).zip(indices).filter_map(|(at, &it)| Some((at, conditions.only_value(it)?)));
            numbers.next().map(|(position, number)| ("known-index", Finding::Operand(position, number)))
        }
        _ if !matches!(data.ty, Type::Int(_))
            || known.is_assumption(inst)
            || known.undefs.may_be(inst.into()) =>
        {
            None
        }
        Op::IntCompare { predicate, lhs, rhs } if function.type_of(lhs).int_width().is_some() => {
            Some(("known-comparison", Finding::Truth(conditions.compare(lhs, predicate, rhs)?)))
        }
        Op::Binary { op: op @ (BinaryOp::SDiv | BinaryOp::SRem), lhs, rhs }
            if is_natural(lhs) && is_natural(rhs) =>
        {
            let op = if op == BinaryOp::SDiv { BinaryOp::UDiv } else { BinaryOp::URem };
            Some(("unsigned", Finding::Op(Op::Binary { op, lhs, rhs }, data.flags)))
        }
        Op::Cast { op: CastOp::SExt, value }
            if data.ty == Type::I64 && known.range(value).is_some_and(|it| it.least >= 0) =>
        {
            Some(("unsigned", Finding::Op(Op::Cast { op: CastOp::ZExt, value }, Flags::NNEG)))
        }
        Op::Binary { op: BinaryOp::Xor, lhs, rhs }
            if uses.as_index
                && uses.is_extended
                && data.ty.int_width() >= Some(32)
                && conditions.are_disjoint(lhs, rhs) =>
        {
            let sum = Op::Binary { op: BinaryOp::Add, lhs, rhs };
            Some(("disjoint-sum", Finding::Op(sum, Flags::NSW | Flags::NUW)))
        }
        _ => {
            let is_narrow = data.ty.int_width() < Some(64)
                || matches!(data.op, Op::Cast { .. } | Op::Binary { op: BinaryOp::Or, .. });
            let flags = conditions
                .harmless_flags(&data.op)
                .filter(|&it| uses.as_index && is_narrow && !data.flags.contains(it))?;
            Some(("no-wrap", Finding::Flags(flags)))
        }
    }
}

impl Pass for CorrelatedPropagation {
    fn name(&self) -> &'static str {
        if self.is_early { "early-propagation" } else { "correlated-propagation" }
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        if self.is_early && !repeats_a_test(function) {
            return proposal;
        }
        let (known, indices) =
            (KnownBits::new(context.module, function, &flow.cfg), indices(function, &flow));
        let (extended, mut findings) = (extended(function, &flow), Vec::new());
        for &block in flow.blocks() {
            let conditions = Conditions::new(function, &flow, &known, block);
            for &inst in &function[block].insts {
                let uses = Uses { as_index: indices.contains(inst), is_extended: extended.contains(inst) };
                let found =
                    examine(&conditions, inst, uses).filter(|it| !self.is_early || it.0 == "known-condition");
                findings.extend(found.filter(|it| proposal.may(context, it.0, inst)).map(|it| (inst, it.1)));
            }
        }
        if findings.is_empty() {
            return proposal;
        }
        known.add_to(&mut proposal.hints);
        let mut edits = Vec::new();
        for (inst, finding) in findings {
            let mut number = |bits| function.constant(Constant::int(bits));
            match finding {
                Finding::Truth(it) => edits.push(Edit::Replace { inst, with: number(Bits::from_bool(it)) }),
                Finding::Operand(position, it) => {
                    edits.push(Edit::SetOperand { inst, position, to: number(it) })
                }
                Finding::Op(op, flags) => (function[inst].op, function[inst].flags) = (op, flags),
                Finding::Flags(flags) => function[inst].flags = function[inst].flags | flags,
            }
        }
        proposal.edit(function, &edits);
        graph::remove_unused(context, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        let all =
            ["known-condition", "known-comparison", "known-index", "unsigned", "disjoint-sum", "no-wrap"];
        all[..if self.is_early { 1 } else { all.len() }].into()
    }
}
