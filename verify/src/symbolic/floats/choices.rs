//! What a float operation may choose: a result within its latitude, to fuse or not, and which NaN to give.
//!
//! Each choice of the target is an unknown of its own. The source may choose as it likes, so it chooses what is
//! likely to match: it follows an instruction of the target, or repeats an earlier choice, or else is exact. A bad
//! guess loses a proof, and nothing more, as long as it stays within what the source's instruction allows.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Block, ConstantKind, Flags, FloatOp, Inst, InstData, Metadata, Module, Op, Type, Value};

use super::Arguments;
use crate::certificate::Nans;
use crate::model::Lanes;
use crate::symbolic::{Machine, Purpose, Role, Side, Site};
use crate::term::{FloatOperation, Format, Latitude, Name, Term};

/// A result that may be any NaN, if it is one.
#[derive(Clone, Copy)]
pub(crate) struct NanChoice {
    /// The same number, with the NaN that its operands give.
    pub value: Term,
    pub format: Format,
    pub is_of_source: bool,
    /// The loop in each iteration of which the choice is made.
    pub header: Option<Block>,
}

/// The instruction of the target that one of the source chooses like.
#[derive(Clone, Copy)]
struct Leader {
    inst: Inst,
    latitude: Latitude,
    fusion: Option<Fusion>,
}

/// How a sum takes in a product.
#[derive(Clone, Copy)]
struct Fusion {
    operation: FloatOperation,
    factors: [Value; 2],
    addend: usize,
    /// Those that the product and the sum both have.
    flags: Flags,
}

pub(crate) struct Choices {
    pub nans: Nans,
    leaders: FxHashMap<Inst, Leader>,
    /// The latest choice of the source, for each operation and operands.
    made: RefCell<FxHashMap<(Name, Arguments), (Latitude, Term)>>,
    nan_choices: RefCell<FxHashMap<Term, NanChoice>>,
}

fn common(a: Flags, b: Flags) -> Flags {
    a.without(a.without(b))
}

pub(super) fn relaxing(flags: Flags) -> Latitude {
    Latitude { flags: common(flags, Flags::FAST).without(Flags::NNAN | Flags::NINF), error: None }
}

fn latitude(module: &Module, data: &InstData) -> Latitude {
    let bound = |node| match module.node(node)?.operands().next()? {
        Metadata::Constant(constant) => match &constant.kind {
            ConstantKind::Scalar(bits) if bits.width() == 32 => bits.to_u64(),
            _ => None,
        },
        _ => None,
    };
    let Some(operation) = FloatOperation::of(&data.op) else { return relaxing(data.flags) };
    let flags = if operation.is_on_sign() { common(data.flags, Flags::NSZ) } else { data.flags };
    Latitude {
        error: data.metadata.get("fpmath").map(|node| bound(node).unwrap_or(u64::MAX)),
        ..relaxing(flags)
    }
}

/// Whether both functions have `inst`, as the same operation.
fn is_kept(source: &Side<'_>, target: &Side<'_>, inst: Inst) -> bool {
    let kind = |side: &Side<'_>| {
        let op = &side.function[inst].op;
        (op.opcode(), op.as_call().and_then(|call| call.callee.name().cloned()))
    };
    source.parents[inst].is_some() && target.parents[inst].is_some() && kind(source) == kind(target)
}

/// How the sum `inst` may become `operation`, which needs `contract` on it and on a product.
fn fusion(source: &Side<'_>, target: &Side<'_>, inst: Inst) -> Option<impl Fn(FloatOperation) -> Fusion> {
    let function = source.function;
    let contractible = |inst: Inst, wanted| {
        let data = &function[inst];
        let is_wanted = matches!(data.op, Op::FloatBinary { op, .. } if op == wanted);
        (is_wanted && data.flags.contains(Flags::CONTRACT)).then(|| [0, 1].map(|i| *data.op.operands()[i]))
    };
    let terms = contractible(inst, FloatOp::Add)?;
    let product = |position: usize| {
        let product = terms[position].as_inst().filter(|&it| source.parents[it] == source.parents[inst])?;
        Some((product, contractible(product, FloatOp::Mul)?, 1 - position))
    };
    // Of two products, the one that the target no longer has is the one that it fused.
    let (product, factors, addend) =
        (0..2).filter_map(product).min_by_key(|it| is_kept(source, target, it.0))?;
    let flags = common(function[inst].flags, function[product].flags);
    Some(move |operation| Fusion { operation, factors, addend, flags })
}

impl Choices {
    pub fn new(module: &Module, [source, target]: [&Side<'_>; 2], nans: Nans) -> Self {
        let leader =
            |inst, fusion| Leader { inst, latitude: latitude(module, &target.function[inst]), fusion };
        // New fused operations are matched with the sums that are gone, in order, loop by loop.
        let mut fused: FxHashMap<Option<Block>, VecDeque<(Inst, FloatOperation)>> = FxHashMap::default();
        for inst in target.function.insts() {
            if let Some(operation @ (FloatOperation::Fma | FloatOperation::MulAdd)) =
                FloatOperation::of(&target.function[inst].op)
                && let Some(block) = target.parents[inst].filter(|_| !is_kept(source, target, inst))
            {
                fused.entry(target.header_of(block)).or_default().push_back((inst, operation));
            }
        }
        let follow = |inst: Inst| {
            let (data, block) = (&source.function[inst], source.parents[inst]?);
            if latitude(module, data).is_none() && data.op.intrinsic().is_none() {
                return None;
            }
            if !is_kept(source, target, inst) {
                let fusion = fusion(source, target, inst)?;
                let (new, operation) = fused.get_mut(&source.header_of(block))?.pop_front()?;
                return Some((inst, leader(new, Some(fusion(operation)))));
            }
            // The source can repeat a choice in each iteration, but cannot follow one that is made more often.
            let is_round_source = |header| {
                source.cycles.enclosing(block).any(|cycle| source.cycles[cycle].entries[0] == header)
            };
            target
                .header_of(target.parents[inst]?)
                .is_none_or(is_round_source)
                .then(|| (inst, leader(inst, None)))
        };
        let leaders = source.function.insts().filter_map(follow).collect();
        Self { nans, leaders, made: RefCell::default(), nan_choices: RefCell::default() }
    }

    pub fn nan_choice(&self, bits: Term) -> Option<NanChoice> {
        self.nan_choices.borrow().get(&bits).copied()
    }

    /// The same number as `bits`, or else some NaN.
    pub fn without_nan_choice(&self, bits: Term) -> Term {
        self.nan_choice(bits).map_or(bits, |choice| choice.value)
    }
}

impl<R: Role> Machine<'_, R> {
    /// The instruction in hand, unless `operation` is only that of a constant expression in it.
    fn performer(&self, operation: FloatOperation) -> Option<Inst> {
        let Site::Inst(inst) = self.site else { return None };
        (FloatOperation::of(&self.function[inst].op) == Some(operation)).then_some(inst)
    }

    pub(super) fn latitude(&self, operation: FloatOperation, flags: Flags) -> Latitude {
        let module = self.world.surroundings.module;
        self.performer(operation).map_or(relaxing(flags), |inst| latitude(module, &self.function[inst]))
    }

    /// The fused operation that the source does in place of this one, with its flags and operands.
    pub(super) fn fused(
        &mut self,
        operation: FloatOperation,
        operands: &[Lanes],
    ) -> Option<(FloatOperation, Flags, [Lanes; 3])> {
        let inst = self.performer(operation).filter(|_| R::IS_SOURCE)?;
        let Fusion { operation, factors, addend, flags } = self.world.choices.leaders.get(&inst)?.fusion?;
        let [a, b] = factors.map(|factor| self.operand(factor));
        Some((operation, flags, [a, b, operands[addend].clone()]))
    }

    /// Gives the part of `allowed` that is used, and adds the choice, if there is one, to `arguments`.
    pub(super) fn choose_within(
        &mut self,
        name: &Name,
        allowed: Latitude,
        always_chooses: bool,
        arguments: &mut Arguments,
    ) -> Latitude {
        if allowed.is_none() && !always_chooses {
            return allowed;
        }
        let (latitude, choice) = match self.site {
            Site::Inst(inst) if R::IS_SOURCE => self.follow(inst, (name.clone(), arguments.clone()), allowed),
            Site::Inst(inst) => (allowed, self.unknown_of(inst, Purpose::Latitude, 32)),
            _ => (allowed, self.terms.unknown(32)),
        };
        arguments.extend((always_chooses || !latitude.is_none()).then_some(choice));
        latitude
    }

    fn follow(&mut self, inst: Inst, operation: (Name, Arguments), allowed: Latitude) -> (Latitude, Term) {
        let choices = &self.world.choices;
        let Some(leader) = choices.leaders.get(&inst) else {
            let earlier = choices.made.borrow().get(&operation).copied().filter(|it| it.0.is_within(allowed));
            return earlier.unwrap_or_else(|| (Latitude::default(), self.terms.int(32, 0)));
        };
        let latitude = Latitude {
            flags: common(allowed.flags, leader.latitude.flags),
            error: leader.latitude.error.min(allowed.error),
        };
        let choice = (latitude, self.unknown_of(leader.inst, Purpose::Latitude, 32));
        choices.made.borrow_mut().insert(operation, choice);
        choice
    }

    /// The result of arithmetic, whose NaN is `value`'s or one of its own.
    pub(super) fn with_nan_choice(&mut self, ty: &Type, value: Term) -> Term {
        let (t, choices) = (self.terms, &self.world.choices);
        let (Nans::Chosen, Some(format), Site::Inst(inst)) = (choices.nans, Format::of(ty), self.site) else {
            return value;
        };
        let bits = t.with_any_nan(format, value, t.unknown(t.width(value)));
        let header = self.side.parents[inst].and_then(|block| self.side.header_of(block));
        if bits != value {
            let choice = NanChoice { value, format, is_of_source: R::IS_SOURCE, header };
            choices.nan_choices.borrow_mut().insert(bits, choice);
        }
        bits
    }
}
