//! Value numbering: one table over operations and their operands, scoped by dominance.
//!
//! `early-cse` follows memory only as far as the nearest join. `gvn` looks through joins and loops, takes parts of
//! stored values, knows equal phis, and removes loads that are redundant on some paths.

mod hoist;
mod loads;
mod partial;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::analysis::{Escapes, Flow};
use veriptx_ir::{
    Attachments, Bits, Block, Constant, Flags, FloatOp, Function, Inst, InstData, Op, Type, Value,
};
use veriptx_verify::Rule;
use veriptx_verify::rules::known_space_test;

pub use self::hoist::GvnHoist;
use self::loads::{Loads, Source};
use super::simplify::inserted_member;
use super::{Context, Pass, graph};
use crate::analysis::alias::{Aliasing, Clobbers};
use crate::analysis::memory_ssa::{Access, MemorySsa};
use crate::analysis::undef::Undefs;
use crate::analysis::{cost, fold};
use crate::rewrite::{Edit, Proposal};

/// How many instructions with one key are tried, the latest first.
const MAX_CANDIDATES: usize = 8;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Gvn {
    pub is_early: bool,
}

impl Gvn {
    pub fn early() -> Self {
        Self { is_early: true }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    ty: Type,
    fast_math: Flags,
    /// The metadata that makes poison or undefined behaviour.
    promises: Attachments,
    scope: Scope,
}

#[derive(PartialEq, Eq, Hash)]
enum Scope {
    Anywhere,
    /// A phi's.
    Block(Block),
    /// The last write that a load may see.
    Memory(Access),
    /// That of a loop's phi that steps by this operation, in which the phi is the first operand.
    Counter(Block, Op, Flags),
    /// Anywhere, with just these flags.
    Flags(Flags),
}

fn key(data: &InstData, scope: Scope) -> Key {
    let mut op = data.op.clone();
    match &mut op {
        Op::Binary { op, lhs, rhs } if op.is_commutative() && *lhs > *rhs => std::mem::swap(lhs, rhs),
        Op::FloatBinary { op: FloatOp::Add | FloatOp::Mul, lhs, rhs } if *lhs > *rhs => {
            std::mem::swap(lhs, rhs)
        }
        Op::IntCompare { predicate, lhs, rhs } if *lhs > *rhs => {
            std::mem::swap(lhs, rhs);
            *predicate = predicate.swapped();
        }
        Op::Phi { incoming } => incoming.sort_unstable(),
        Op::Load { access, .. } => access.align = 1,
        Op::Call(call) => (call.tail, call.attributes.function) = (None, Default::default()),
        _ => {}
    }
    let mut promises = data.metadata.clone();
    promises.remove(&["dbg", "tbaa", "alias.scope", "noalias", "prof"]);
    Key {
        op,
        ty: data.ty.clone(),
        fast_math: data.flags.without(data.flags.without(Flags::FAST)),
        promises,
        scope,
    }
}

struct Numbering<'a> {
    is_early: bool,
    context: Context<'a>,
    flow: &'a Flow,
    source: &'a Function,
    /// Its operands are renumbered as the walk comes to them.
    function: &'a mut Function,
    loads: Loads<'a>,
    proposal: Proposal,
    table: FxHashMap<Key, SmallVec<[(Block, Inst); 1]>>,
    numbers: SecondaryMap<Inst, Option<Value>>,
    edits: Vec<Edit>,
}

impl Numbering<'_> {
    fn number(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.numbers[inst]).unwrap_or(value)
    }

    fn visit(&mut self, block: Block, inst: Inst) {
        self.function
            .map_operands(inst, |value| value.as_inst().and_then(|it| self.numbers[it]).unwrap_or(value));
        let found = self.simplify(block, inst).or_else(|| self.look_up(block, inst));
        if let Some((_, with)) = found.filter(|it| self.proposal.may(self.context, it.0, inst)) {
            self.numbers[inst] = Some(with);
            self.edits.push(Edit::Replace { inst, with });
        }
    }

    fn simplify(&mut self, block: Block, inst: Inst) -> Option<(&'static str, Value)> {
        let (function, data) = (&*self.function, &self.function[inst]);
        let is_open = matches!(data.op, Op::Phi { .. }) && self.flow.is_in_irreducible_cycle(block);
        if let Some(value) = fold::identity(function, inst, data).or_else(|| inserted_member(function, inst))
        {
            return (!is_open).then_some(("identity", value));
        }
        let answer = || known_space_test(self.context.module, self.source, inst).map(Bits::from_bool);
        let number = fold::integer(data, |it| function.as_int(it).cloned()).or_else(answer);
        let constant = number.map(Constant::int).or_else(|| fold::part(function, data))?;
        Some(("constant", self.function.constant(constant)))
    }

    fn look_up(&mut self, block: Block, inst: Inst) -> Option<(&'static str, Value)> {
        let data = &self.function[inst];
        let (rule, key) = match data.op {
            Op::Phi { .. } if self.is_early => return None,
            Op::Phi { .. } if self.flow.starts_cycle(block) => {
                ("equal-counter", self.counter_key(block, inst)?)
            }
            Op::Phi { .. } => ("equal-phi", key(data, Scope::Block(block))),
            Op::Load { .. } => match self.loads.source(inst)? {
                Source::Memory(write) => ("redundant-load", key(data, Scope::Memory(write))),
                Source::Store { store, value, offset } => {
                    self.proposal.hints.reuses(inst, store, offset);
                    let value = self.number(value);
                    return Some((
                        "forwarded",
                        loads::take_part(self.function, &mut self.edits, inst, value, offset),
                    ));
                }
            },
            _ if cost::is_pure(self.function, inst) => ("redundant", key(data, Scope::Anywhere)),
            _ => return None,
        };
        let earlier = self.table.entry(key).or_default();
        let mut candidates = earlier.iter().rev().take(MAX_CANDIDATES);
        let Some(&(_, leader)) = candidates.find(|it| self.flow.dominators.dominates(it.0, block)) else {
            earlier.push((block, inst));
            return None;
        };
        let extra = self.function[leader].flags.without(self.function[inst].flags);
        if !extra.is_empty() {
            self.proposal.may(self.context, "common-flags", leader).then_some(())?;
            self.function[leader].flags = self.function[leader].flags.without(extra);
        }
        if rule == "redundant-load" {
            self.proposal.hints.reuses(inst, leader, 0);
        }
        Some((rule, leader.into()))
    }

    /// Two phis of a loop are equal if they start alike and take the same step.
    fn counter_key(&self, header: Block, phi: Inst) -> Option<Key> {
        let (function, it) = (&*self.function, self.flow.loop_at(header)?);
        let (start, next) =
            (it.incoming(function, phi, false)?, it.incoming(function, phi, true)?.as_inst()?);
        let Op::Binary { op, lhs, rhs: rhs @ Value::Const(_) } = function[next].op else { return None };
        let scope = Scope::Counter(header, Op::Binary { op, lhs: rhs, rhs }, function[next].flags);
        (lhs == phi.into()).then(|| Key { op: Op::Freeze { value: start }, ..key(&function[phi], scope) })
    }
}

impl Pass for Gvn {
    fn name(&self) -> &'static str {
        if self.is_early { "early-cse" } else { "gvn" }
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (flow, source, module) = (context.flow(function), function.clone(), context.module);
        let aliasing =
            Aliasing::new(module, context.effects, &source, &flow.cfg, &Escapes::new(module, &source));
        let ssa = MemorySsa::new(&source, &flow.cfg, &flow.dominators, &aliasing);
        let undefs = Undefs::new(module, &source);
        let clobbers = Clobbers { module, function: &source, aliasing: &aliasing, undefs: &undefs };
        let loads = Loads::new(clobbers, &flow, &ssa, self.is_early);
        let (table, numbers, edits) = Default::default();
        let mut this = Numbering {
            is_early: self.is_early,
            context,
            flow: &flow,
            source: &source,
            function,
            loads,
            proposal: Proposal::by_rule(Rule::ReplaceInTurn),
            table,
            numbers,
            edits,
        };
        for &block in flow.blocks() {
            source[block].insts.iter().for_each(|&inst| this.visit(block, inst));
        }
        let Numbering { mut proposal, mut edits, .. } = this;
        if proposal.made.is_empty() && !self.is_early {
            edits = partial::eliminate(context, clobbers, &flow, function, &mut proposal);
        }
        if !proposal.made.is_empty() {
            proposal.edit(function, &edits);
            graph::remove_unused_in_turn(context, function, &mut proposal);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        let common = ["constant", "identity", "redundant", "redundant-load", "forwarded", "common-flags"];
        [&common[..], if self.is_early { &[] } else { &["equal-phi", "equal-counter", "partial-load"] }]
            .concat()
    }

    fn rounds(&self) -> usize {
        6
    }
}
