//! Loop versioning. Where only possible aliasing keeps an access in a loop, a run-time test of the addresses chooses
//! between a loop without it and the original.

use cranelift_entity::EntityRef;
use veriptx_ir::analysis::{Flow, Loop, constant_offset};
use veriptx_ir::{
    BinaryOp, Bits, CastOp, Constant, Function, Inst, InstData, IntPredicate, Op, OrderedSet, Type, Value,
};
use veriptx_search::{Counter, Guard, Induction, Reshaping};

use super::licm::Motion;
use super::{form, promotion};
use crate::analysis::alias::Clobbers;
use crate::analysis::cost;
use crate::analysis::uniformity::Uniformity;
use crate::passes::graph::{self, LoopMarks};
use crate::passes::{Context, OptionVisitor, Pass, PassOption};
use crate::rewrite::Proposal;

const DISABLE: &str = "llvm.loop.licm_versioning.disable";

/// With a counter of 32 bits and a stride below this, no length wraps in 64.
const MAX_STRIDE: u64 = 1 << 30;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoopVersioning {
    pub enabled: bool,
    /// The least percentage of the loop's loads and stores that are to one place in every iteration.
    pub invariant_threshold: usize,
    pub max_depth: usize,
    pub max_checks: usize,
    /// How many pairs of accesses are compared in search of one test that serves both.
    pub merge_limit: usize,
    pub annotates: bool,
}

impl Default for LoopVersioning {
    fn default() -> Self {
        Self {
            enabled: true,
            invariant_threshold: 25,
            max_depth: 2,
            max_checks: 8,
            merge_limit: 100,
            annotates: false,
        }
    }
}

/// The bytes that an access touches: `size` from `base + offset + stride * counter` on.
#[derive(Clone, Copy, PartialEq)]
struct Reach {
    base: Value,
    offset: i64,
    size: u64,
    stride: u64,
}

impl Reach {
    fn of(motion: &Motion<'_>, counter: &Counter, inst: Inst) -> Result<Self, String> {
        let (function, layout) = (motion.clobbers.function, &motion.context.module.layout);
        let unknown =
            || format!("the addresses of {} are not known", motion.context.place_of(function, inst));
        let (pointer, location) = motion.clobbers.place(inst).ok_or_else(unknown)?;
        let ((base, offset), size) =
            (constant_offset(layout, function, pointer), location.size().ok_or_else(unknown)?);
        if motion.is_fixed(base) {
            return Ok(Self { base, offset, size, stride: 0 });
        }
        let Some(Op::Gep { element, base, indices }) = function.definition(base) else {
            return Err(unknown());
        };
        let index = match (&indices[..], indices.first().and_then(|&it| function.definition(it))) {
            ([_], Some(&Op::Cast { op: CastOp::SExt | CastOp::ZExt, value })) | (&[value], _) => value,
            _ => return Err(unknown()),
        };
        if index != counter.phi.into() || !motion.is_fixed(*base) {
            return Err(unknown());
        }
        let stride = Some(layout.alloc_size(element)).filter(|it| (1..MAX_STRIDE).contains(it));
        Ok(Self { base: *base, offset, size, stride: stride.ok_or("a stride does not fit")? })
    }

    /// One reach that holds both, if they move together.
    fn merged(self, other: Self) -> Option<Self> {
        let offset = self.offset.min(other.offset);
        let end = (self.offset + self.size as i64).max(other.offset + other.size as i64);
        ((self.base, self.stride) == (other.base, other.stride)).then_some(Self {
            offset,
            size: (end - offset) as u64,
            ..self
        })
    }
}

struct Plan {
    /// The pairs of accesses that the guard shows to be apart.
    tested: Vec<(Inst, Inst)>,
    guard: Guard,
}

impl LoopVersioning {
    /// `None` if aliasing keeps nothing in the loop.
    fn plan(&self, motion: &Motion<'_>) -> Option<Result<Plan, String>> {
        let Clobbers { function, undefs, .. } = motion.clobbers;
        let rivals = |inst: Inst| match function[inst].op {
            Op::Load { pointer, access }
                if access.is_plain() && motion.is_fixed(pointer) && motion.sure.contains(inst) =>
            {
                let twins = motion.twins_of(inst);
                let is_written = twins.iter().any(|&it| matches!(function[it].op, Op::Store { .. }));
                motion.clobbers_of(inst).filter(|_| !is_written && !undefs.may_be(inst.into())).collect()
            }
            _ if motion.is_promotable(inst) => motion.rivals_of(inst),
            _ => Vec::new(),
        };
        let pairs =
            motion.accesses.iter().flat_map(|&inst| rivals(inst).into_iter().map(move |rival| (inst, rival)));
        let tested: Vec<(Inst, Inst)> = pairs.collect::<OrderedSet<_>>().into_iter().collect();
        (!tested.is_empty())
            .then(|| Ok(Plan { guard: self.guard(motion, &self.counter(motion)?, &tested)?, tested }))
    }

    /// The loop's counter, if the loop is one to make two of.
    fn counter(&self, motion: &Motion<'_>) -> Result<Counter, String> {
        let (context, function, it) = (motion.context, motion.clobbers.function, motion.it);
        let ensure = |holds: bool, otherwise: &str| if holds { Ok(()) } else { Err(otherwise.to_owned()) };
        ensure(!context.is_for_size(function), "the function is `optsize`")?;
        let is_disabled =
            it.mark(context.module, function).is_some_and(|mark| mark.property(DISABLE).is_some());
        ensure(!is_disabled, "it is marked `llvm.loop.licm_versioning.disable`")?;
        ensure(
            !it.insts(function).any(|inst| context.is_unique(function, inst)),
            "it has a convergent operation",
        )?;
        let uniformity = Uniformity::new(function, it.flow);
        let mut inner = it.blocks.iter().filter(|block| !it.latches().contains(block));
        ensure(
            !inner.any(|&block| uniformity.diverges_at(function, block)),
            "its control flow is divergent",
        )?;
        let is_shallow = it.is_innermost() && it.flow.cycles.enclosing(it.header).count() <= self.max_depth;
        ensure(is_shallow, "it has a loop inside, or is deeper than `licm-versioning-max-depth-threshold`")?;

        let counts_up =
            |it: &Counter| it.step.is_one() && matches!(it.predicate, IntPredicate::Slt | IntPredicate::Ult);
        let counter = it.counter(function, |value| motion.is_fixed(value)).filter(counts_up);
        let counter = counter.ok_or("its trip count cannot be computed")?;
        ensure(it.trip_count(function, 1).is_none(), "its trip count is one or less")?;
        ensure(counter.step.width() <= 32, "a stride does not fit: the counter has more than 32 bits")?;

        let pointers: Vec<Value> =
            motion.accesses.iter().filter_map(|&inst| Some(motion.clobbers.place(inst)?.0)).collect();
        let of_accesses =
            100 * pointers.iter().filter(|&&it| motion.is_fixed(it)).count() / pointers.len().max(1);
        let is_invariant =
            |&inst: &Inst| motion.clobbers.place(inst).is_some_and(|place| motion.is_fixed(place.0));
        let of_all = 100 * it.insts(function).filter(is_invariant).count()
            / cost::size_of(function, it.insts(function)).max(1);
        let too_few = format!(
            "{of_accesses}% of its accesses are invariant ({of_all}% of its instructions), which is below `licm-versioning-invariant-threshold`"
        );
        ensure(of_accesses >= self.invariant_threshold, &too_few)?;
        Ok(counter)
    }

    fn guard(
        &self,
        motion: &Motion<'_>,
        counter: &Counter,
        tested: &[(Inst, Inst)],
    ) -> Result<Guard, String> {
        let (function, layout) = (motion.clobbers.function, &motion.context.module.layout);
        let (mut checks, mut comparisons): (Vec<[Reach; 2]>, _) = (Vec::new(), 0..self.merge_limit);
        for &(fixed, other) in tested {
            let [fixed, other] = [Reach::of(motion, counter, fixed)?, Reach::of(motion, counter, other)?];
            let ty = function.type_of(fixed.base);
            if ty != function.type_of(other.base) || layout.scalar_width(ty) != 64 {
                return Err("two of its pointers cannot be compared".into());
            }
            if fixed.base == other.base && other.stride == 0 {
                return Err("two of its accesses overlap".into());
            }
            let mut earlier = checks.iter_mut().zip(&mut comparisons).map(|it| it.0);
            let joint = |[a, b]: [Reach; 2]| {
                let direct = fixed.merged(a).zip(other.merged(b));
                direct.or(other.merged(a).zip(fixed.merged(b))).map(<[Reach; 2]>::from)
            };
            if earlier.find_map(|check| joint(*check).map(|both| *check = both)).is_none() {
                checks.push([fixed, other]);
            }
        }
        match checks.len() > self.max_checks {
            true => Err(format!(
                "it needs {} tests, which is above `runtime-memory-check-threshold`",
                checks.len()
            )),
            false => Ok(Writer { draft: function.clone(), guard: Guard::default() }.write(counter, &checks)),
        }
    }
}

/// Writes a guard, with the ids that its instructions will have.
struct Writer {
    draft: Function,
    guard: Guard,
}

impl Writer {
    fn push(&mut self, op: Op, ty: Type) -> Value {
        self.guard.code.push((op.clone(), ty.clone()));
        self.draft.create_inst(InstData::new(op, ty)).into()
    }

    fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.push(Op::Binary { op, lhs, rhs }, self.draft.type_of(lhs).clone())
    }

    fn with_number(&mut self, op: BinaryOp, lhs: Value, number: i64) -> Value {
        let constant = Constant::int(Bits::from_i64(64, number));
        self.guard.constants.push(constant.clone());
        let rhs = self.draft.constant(constant);
        self.binary(op, lhs, rhs)
    }

    /// Each test is of a distance, modulo 2^64, so no sum in it can wrap into a wrong answer.
    fn write(mut self, counter: &Counter, checks: &[[Reach; 2]]) -> Guard {
        use BinaryOp::*;
        // With a counter that is never negative, it does not matter how an index extends it.
        let width = counter.step.width();
        self.guard.constants.push(Constant::zero(Type::Int(width)));
        let zero = self.draft.constant(Constant::zero(Type::Int(width)));
        let is_natural = self
            .push(Op::IntCompare { predicate: IntPredicate::Sge, lhs: counter.start, rhs: zero }, Type::BOOL);
        let runs = self.push(
            Op::IntCompare { predicate: IntPredicate::Slt, lhs: counter.start, rhs: counter.bound },
            Type::BOOL,
        );
        // Each part is frozen alone, so that one which is poison does not cast doubt on the others.
        let counts = self.binary(And, is_natural, runs);
        let mut all = self.push(Op::Freeze { value: counts }, Type::BOOL);
        let [start, bound] = [counter.start, counter.bound]
            .map(|value| self.push(Op::Cast { op: CastOp::SExt, value }, Type::I64));
        let count = self.binary(Sub, bound, start);
        for &[fixed, moving] in checks {
            let [ours, theirs] = [fixed, moving]
                .map(|it| self.push(Op::Cast { op: CastOp::PtrToInt, value: it.base }, Type::I64));
            let skipped = self.with_number(Mul, start, moving.stride as i64);
            let first = self.binary(Add, theirs, skipped);
            let distance = self.binary(Sub, ours, first);
            let lhs = self.with_number(Add, distance, fixed.offset - moving.offset + fixed.size as i64 - 1);
            let length = self.with_number(Mul, count, moving.stride as i64);
            let rhs =
                self.with_number(Add, length, (moving.size + fixed.size) as i64 - moving.stride as i64 - 1);
            let is_apart = self.push(Op::IntCompare { predicate: IntPredicate::Uge, lhs, rhs }, Type::BOOL);
            let is_apart = self.push(Op::Freeze { value: is_apart }, Type::BOOL);
            all = self.binary(And, all, is_apart);
        }
        self.guard
    }
}

impl LoopVersioning {
    /// Makes the two loops, and moves out of the first what the guard allows.
    fn version(
        &self,
        context: Context<'_>,
        function: &mut Function,
        it: &Loop<'_>,
        plan: Plan,
        proposal: &mut Proposal,
    ) {
        let (header, old_blocks) = (it.header, function.layout.iter().map(|block| block.index()).max());
        let step = Reshaping::Version { header, guard: plan.guard };
        if !proposal.reshape(context, function, "versioned", it.site(function), step) {
            return proposal
                .keep(context, it.site(function), || "one loop: a test would capture a parameter".into());
        }
        proposal.hints.needs_invariants(header);
        let flow = Flow::new(function);
        let mut marks = LoopMarks::new(function, &flow);
        for (rule, block, sources) in flow.loop_at(header).iter().flat_map(form::flaws) {
            graph::split_predecessors(function, block, &sources, rule);
        }
        let (flow, source, mut parents) = (Flow::new(function), function.clone(), function.parents());
        for copy in flow.loops().filter(|it| it.header == header || Some(it.header.index()) > old_blocks) {
            marks.set(context.module, copy.header, DISABLE, DISABLE);
        }
        marks.restore(context.module, function);
        let Some(fast) = flow.loop_at(header) else { return };
        Clobbers::with(context.module, context.effects, &source, &flow.cfg, |clobbers| {
            if let Some(mut motion) = Motion::new(context, clobbers, function, &fast, &mut parents) {
                motion.tested = &plan.tested;
                motion.hoist(function, proposal);
                promotion::promote(&motion, function, proposal);
            }
        });
        if self.annotates {
            proposal.keep(context, it.site(&source), || {
                "no `!noalias` on the fast loop: the validator has no model of it".into()
            });
        }
    }
}

impl Pass for LoopVersioning {
    fn name(&self) -> &'static str {
        "loop-versioning-licm"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::default(), context.flow(function));
        if flow.cycles.is_empty() {
            return proposal;
        }
        let mut parents = function.parents();
        let chosen = Clobbers::with(context.module, context.effects, function, &flow.cfg, |clobbers| {
            flow.loops().find_map(|it| {
                match self.plan(&Motion::new(context, clobbers, function, &it, &mut parents)?)? {
                    Ok(plan) => Some((it, plan)),
                    Err(why) => {
                        proposal.keep(context, it.site(function), || format!("one loop: {why}"));
                        None
                    }
                }
            })
        });
        if let Some((it, plan)) = chosen {
            self.version(context, function, &it, plan, &mut proposal);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["versioned", "hoisted-load", "promoted"]
    }

    fn rounds(&self) -> usize {
        8
    }

    fn is_enabled(&self) -> bool {
        self.enabled
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        visit(PassOption::switch(
            "enable-loop-versioning-licm",
            &mut self.enabled,
            "Make a second loop for pointers that do not alias",
        ));
        let help = "Least percentage of a loop's accesses that are invariant";
        visit(PassOption::count(
            "licm-versioning-invariant-threshold",
            &mut self.invariant_threshold,
            0..=100,
            help,
        ));
        visit(PassOption::count(
            "licm-versioning-max-depth-threshold",
            &mut self.max_depth,
            0..=100,
            "Deepest loop that is versioned",
        ));
        visit(PassOption::count(
            "runtime-memory-check-threshold",
            &mut self.max_checks,
            0..=100,
            "Tests of addresses in one guard",
        ));
        let help = "Comparisons in search of tests that can be merged";
        visit(PassOption::count("memory-check-merge-threshold", &mut self.merge_limit, 0..=10_000, help));
        let help =
            "Ask for !noalias on the fast loop. No proof covers it, so a remark says that it is left out";
        visit(PassOption::switch("loop-version-annotate-no-alias", &mut self.annotates, help));
    }
}
