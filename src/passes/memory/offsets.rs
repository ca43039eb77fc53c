//! Reassociates addresses: what changes least is added first, and the constant last.
//!
//! The first part then leaves its loop, accesses at different constants share the rest, and the constant costs
//! nothing in `[register+offset]`. What stays in the loop is one `mad.wide`.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Flow, constant_offset};
use veriptx_ir::{BinaryOp, Block, CastOp, Flags, Function, GepStep, Inst, Module, Op, Type, Value};
use veriptx_verify::Rule;

use crate::analysis::fold::constant_last;
use crate::analysis::undef::Undefs;
use crate::analysis::uses::reachable_insts;
use crate::passes::builder::Builder;
use crate::passes::{Context, Pass, graph};
use crate::rewrite::{Edit, Proposal};

/// How many instructions of an index are looked through.
const MAX_DEPTH: usize = 5;

/// The largest scale and offset. They fit an immediate.
const MAX_BYTES: i64 = 1 << 23;

pub struct SeparateOffsets;

/// An integer, extended to the width of a pointer, times some bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    value: Value,
    is_signed: bool,
    scale: i64,
}

#[derive(Default)]
struct Sum {
    terms: Vec<Term>,
    offset: i64,
    /// Whether it is more than the instruction was.
    is_gain: bool,
}

struct Splitter<'f> {
    module: &'f Module,
    function: &'f Function,
    /// In how many loops each value may change.
    depths: SecondaryMap<Inst, usize>,
}

impl Splitter<'_> {
    fn depth(&self, value: Value) -> usize {
        value.as_inst().map_or(0, |inst| self.depths[inst])
    }

    /// `term` in parts, if one of them is a constant, or changes less often than the rest.
    fn split(&self, term: Term, fuel: usize) -> Sum {
        let parts = fuel.checked_sub(1).and_then(|fuel| self.parts(term, fuel));
        parts.filter(|sum| sum.is_gain).unwrap_or(Sum { terms: vec![term], ..Sum::default() })
    }

    fn parts(&self, term: Term, fuel: usize) -> Option<Sum> {
        let number = |value| {
            let bits = self.function.as_int(value)?;
            (if term.is_signed { bits.sresize(64) } else { bits.resize(64) })
                .to_i64()
                .filter(|it| it.abs_diff(0) < MAX_BYTES as u64)
        };
        if let Some(number) = number(term.value) {
            return Some(Sum { terms: Vec::new(), offset: number * term.scale, is_gain: true });
        }
        let data = &self.function[term.value.as_inst()?];
        let is_wide = data.ty.int_width()? == 64;
        // An extension only distributes over arithmetic that does not wrap.
        let is_exact = is_wide || data.flags.contains(if term.is_signed { Flags::NSW } else { Flags::NUW });
        let scaled = |value, factor: i64| {
            let scale = term.scale.checked_mul(factor).filter(|it| (1..MAX_BYTES).contains(it))?;
            Some(self.split(Term { value, scale, ..term }, fuel))
        };
        match data.op {
            Op::Cast { op: CastOp::SExt, value } if term.is_signed => scaled(value, 1),
            Op::Cast { op: CastOp::ZExt, value } => {
                let signed = data
                    .flags
                    .contains(Flags::NNEG)
                    .then(|| self.split(Term { value, is_signed: true, ..term }, fuel));
                signed
                    .filter(|it| it.is_gain)
                    .or_else(|| Some(self.split(Term { value, is_signed: false, ..term }, fuel)))
            }
            Op::Binary { op: op @ BinaryOp::Mul, lhs, rhs } if is_exact => {
                let (value, factor) = constant_last(op, lhs, rhs);
                scaled(value, number(factor)?)
            }
            Op::Binary { op: BinaryOp::Shl, lhs, rhs } if is_exact => {
                scaled(lhs, 1i64.checked_shl(number(rhs)?.try_into().ok()?)?)
            }
            Op::Binary { op: BinaryOp::Sub, lhs, rhs } if is_exact => {
                let (offset, sum) = (number(rhs)? * term.scale, scaled(lhs, 1)?);
                Some(Sum { offset: sum.offset - offset, is_gain: true, ..sum })
            }
            Op::Binary { op, lhs, rhs }
                if (op == BinaryOp::Add && is_exact) || data.flags.contains(Flags::DISJOINT) =>
            {
                let (a, b) = (scaled(lhs, 1)?, scaled(rhs, 1)?);
                let is_gain = a.is_gain || b.is_gain || self.depth(lhs) != self.depth(rhs);
                Some(Sum { terms: [a.terms, b.terms].concat(), offset: a.offset + b.offset, is_gain })
            }
            _ => None,
        }
    }

    /// The base of `gep`, and what is added to it.
    fn address(&self, gep: Inst) -> Option<(Value, Sum)> {
        let (function, layout) = (self.function, &self.module.layout);
        let (Op::Gep { element, base, indices }, &Type::Ptr(space)) = (&function[gep].op, &function[gep].ty)
        else {
            return None;
        };
        let (root, offset) = constant_offset(layout, function, *base);
        let mut sum = Sum { terms: Vec::new(), offset, is_gain: root != *base };
        let steps = layout.gep_steps(element, indices.iter().map(|&it| function.as_int(it)?.to_u64()))?;
        for (step, &value) in steps.into_iter().zip(indices) {
            match step {
                GepStep::Field(bytes) => sum.offset = sum.offset.checked_add_unsigned(bytes)?,
                GepStep::Scaled(size) => {
                    let scale = i64::try_from(size).ok().filter(|it| (1..MAX_BYTES).contains(it))?;
                    function.type_of(value).int_width().filter(|&width| width <= 64)?;
                    let part = self.split(Term { value, is_signed: true, scale }, MAX_DEPTH);
                    sum.is_gain |= part.is_gain && function.as_int(value).is_none();
                    sum.terms.extend(part.terms);
                    sum.offset = sum.offset.checked_add(part.offset)?;
                }
            }
        }
        let has_parts = sum.terms.iter().any(|it| self.depth(it.value) != self.depth(sum.terms[0].value));
        sum.is_gain |= !sum.terms.is_empty() && (sum.offset != 0 || has_parts);
        sum.terms.sort_by_key(|term| self.depth(term.value));
        let fits = layout.pointer_width(space) == 64 && sum.offset.abs_diff(0) < MAX_BYTES as u64;
        fits.then_some((root, sum))
    }
}

fn depths(function: &Function, flow: &Flow) -> SecondaryMap<Inst, usize> {
    let mut depths = SecondaryMap::<Inst, usize>::new();
    let depth_of = |block: Block| flow.cycles.enclosing(block).count();
    for (block, &inst) in
        flow.blocks().iter().flat_map(|&block| function[block].insts.iter().map(move |it| (block, it)))
    {
        let operands =
            crate::analysis::uses::operand_insts(function, inst).map(|it| depths[it]).max().unwrap_or(0);
        let is_movable = crate::analysis::cost::is_speculatable(function, inst);
        depths[inst] = if is_movable { operands.min(depth_of(block)) } else { depth_of(block) };
    }
    depths
}

impl Pass for SeparateOffsets {
    fn name(&self) -> &'static str {
        "separate-const-offset-from-gep"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        let splitter = Splitter { module: context.module, function, depths: depths(function, &flow) };
        let undefs = Undefs::new(context.module, function);
        let plans = reachable_insts(function, &flow.cfg)
            .filter_map(|gep| Some((gep, splitter.address(gep).filter(|it| it.1.is_gain)?)));
        let mut plans: Vec<_> = plans.filter(|it| !undefs.may_be(it.0.into())).collect();
        // The emitter folds a constant by itself. It is worth a rewrite where that shows two addresses to be neighbours.
        let mut sharers: FxHashMap<(Value, Vec<Term>), usize> = FxHashMap::default();
        let plain = reachable_insts(function, &flow.cfg).filter_map(|gep| splitter.address(gep));
        plain.for_each(|(root, sum)| *sharers.entry((root, sum.terms)).or_default() += 1);
        plans.retain(|(gep, (root, sum))| {
            let leaves_loop =
                sum.terms.iter().any(|it| splitter.depth(it.value) != splitter.depth(sum.terms[0].value));
            let is_shared = sum.terms.is_empty() || sharers[&(*root, sum.terms.clone())] > 1;
            (leaves_loop || is_shared) && proposal.may(context, "separated", *gep)
        });
        let mut edits = Vec::new();
        for (gep, (mut pointer, sum)) in plans {
            let (ty, mut builder) = (function[gep].ty.clone(), Builder::new(function, gep));
            for Term { value, is_signed, scale } in sum.terms {
                let indices =
                    vec![builder.cast(if is_signed { CastOp::SExt } else { CastOp::ZExt }, value, Type::I64)];
                let element = if scale == 1 { Type::I8 } else { Type::array(scale as u64, Type::I8) };
                pointer = builder.insert(Op::Gep { element, base: pointer, indices }, ty.clone()).into();
            }
            let with = builder.offset(pointer, sum.offset);
            edits.extend(builder.edits.into_iter().chain([Edit::Replace { inst: gep, with }]));
        }
        proposal.edit(function, &edits);
        graph::remove_unused(context, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["separated"]
    }

    /// A constant moves out past one `getelementptr` in each.
    fn rounds(&self) -> usize {
        3
    }
}
