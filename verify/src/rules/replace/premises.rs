//! What is known of the source's values at a goal: facts, promises, `assume`s and the branches that lead there.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{Domain, Sign, outside_range};
use veriptx_ir::{BinaryOp, Block, Function, Inst, Op, Type, Value};

use super::claims::Lemma;
use super::expression::Expressions;
use super::lockstep::{Lockstep, Side};
use super::operations::Lane;
use crate::rules::instructions::is_never_poison;
use crate::term::Term;

/// How many blocks above a goal have their branches looked at.
const MAX_DOMINATORS: usize = 64;
/// A `switch` with more says nothing.
pub const MAX_CASES: usize = 64;
/// How many instructions of a condition are opened.
const MAX_CONDITION_SIZE: usize = 32;

/// A truth value of the source, down to the values that it compares.
struct Condition {
    opened: SmallVec<[Inst; 4]>,
    /// All that it mentions, itself first.
    values: SmallVec<[Value; 8]>,
}

impl Condition {
    fn new(source: &Function, condition: Value) -> Self {
        let mut this = Self { opened: SmallVec::new(), values: SmallVec::from_elem(condition, 1) };
        let mut next = 0;
        while let Some(&value) = this.values.get(next).filter(|_| this.opened.len() < MAX_CONDITION_SIZE) {
            let is_part = |&inst: &Inst| match source[inst].op {
                Op::Binary { op: BinaryOp::And, rhs, .. } if source.as_int(rhs).is_some() => true,
                Op::IntCompare { .. } | Op::Binary { .. } | Op::Select { .. } => {
                    source[inst].ty == Type::BOOL
                }
                _ => false,
            };
            if let Some(inst) = value.as_inst().filter(is_part) {
                this.opened.push(inst);
                this.values.extend(
                    source[inst]
                        .op
                        .operands()
                        .into_iter()
                        .copied()
                        .filter(|it| !matches!(it, Value::Const(_))),
                );
            }
            next += 1;
        }
        this
    }
}

/// For each value, the conditions about it that are assumed before any event follows it. They hold wherever it is
/// used, since the source is undefined otherwise before anything can be seen.
pub(super) struct Assumes(FxHashMap<Value, Vec<Value>>);

impl Assumes {
    pub fn new(lockstep: &Lockstep<'_>) -> Self {
        let Lockstep { module, effects, source, .. } = *lockstep;
        let (mut found, is_assume) = (FxHashMap::<Value, Vec<Value>>::default(), |&it: &Inst| {
            source[it].op.intrinsic() == Some(Kind::Assume)
        });
        for &block in
            lockstep.cfg.reverse_postorder().iter().filter(|&&it| source[it].insts.iter().any(is_assume))
        {
            let (mut recent, mut has_params) = (EntitySet::new(), block == source.entry());
            for &inst in &source[block].insts {
                if effects.of(module, source, inst).is_event {
                    recent.clear();
                    has_params = false;
                } else if is_assume(&inst) {
                    let condition = *source[inst].op.operands()[0];
                    let is_recent = |it: &Value| it.as_inst().map_or(has_params, |it| recent.contains(it));
                    let subjects = Condition::new(source, condition).values.into_iter().filter(is_recent);
                    subjects.for_each(|subject| found.entry(subject).or_default().push(condition));
                }
                recent.insert(inst);
            }
        }
        Self(found)
    }
}

impl Expressions<'_> {
    /// Whether a lane has the bits and the range that are claimed of `inst`.
    pub fn fits_fact(&self, inst: Inst, index: usize, lane: Lane) -> Term {
        let (t, width) = (self.t, self.t.width(lane.bits));
        let is_integer = self.proof.lockstep.source[inst].ty.int_width().is_some();
        let Some(fact) = self.proof.claims.hints.claims_of(inst).filter(|_| is_integer) else {
            return Term::TRUE;
        };
        let is_sized = |pair: &&[veriptx_ir::Bits; 2]| pair.iter().all(|it| it.width() == width);
        let bits = fact.bits.get(index).filter(is_sized).map(|pair| {
            let [mask, value] = pair.clone().map(|it| t.constant(it));
            t.eq(t.and(lane.bits, mask), value)
        });
        let range = fact.range.as_ref().filter(is_sized).map(|pair| {
            let [least, most] = pair.clone().map(|it| t.constant(it));
            t.and(t.at_most(Sign::Signed, least, lane.bits), t.at_most(Sign::Signed, lane.bits, most))
        });
        t.all(bits.into_iter().chain(range))
    }

    /// Whether a lane of `value` keeps what the hardware and its annotations promise. It is poison otherwise.
    fn keeps_promises(&self, value: Value, bits: Term) -> Term {
        let (t, &Lockstep { module, source, .. }) = (self.t, self.proof.lockstep);
        let data = value.as_inst().map(|inst| &source[inst]);
        let attributes = match value {
            Value::Param(index) => Some(source.attributes.param(index as usize)),
            _ => data.and_then(|it| it.op.as_call()).map(|call| &call.attributes.result),
        };
        let stated = attributes.and_then(|it| it.range()).map(|(low, high)| vec![low, high]);
        let marked = data.filter(|it| matches!(it.op, Op::Load { .. } | Op::Call(_)));
        let marked = marked.and_then(|it| module.attached_ints(&it.metadata, "range"));
        let ranges = stated
            .into_iter()
            .chain(marked)
            .filter(|bounds| bounds.iter().all(|it| it.width() == t.width(bits)));
        let is_within = |bounds: Vec<_>| {
            t.any(bounds.chunks_exact(2).map(|it| t.not(outside_range(t, bits, it[0], it[1]))))
        };
        let register = data.and_then(|it| match it.op.intrinsic()? {
            Kind::Register(register) => register.bounds_in(source),
            _ => None,
        });
        let register = register.map(|(least, most)| {
            t.and(
                t.at_most(Sign::Unsigned, t.like(bits, least), bits),
                t.at_most(Sign::Unsigned, bits, t.like(bits, most)),
            )
        });
        t.all(ranges.map(is_within).chain(register))
    }

    fn holds(&mut self, condition: Value, truth: bool) -> Term {
        let (t, parts) = (self.t, Condition::new(self.proof.lockstep.source, condition).opened);
        self.opened.extend(parts.into_iter().map(|inst| (Side::Source, inst)));
        let lane = self.lane(Side::Source, condition, 0, None);
        t.and(t.not(lane.poison), t.eq(lane.bits, t.truth(truth)))
    }

    /// The edges that were taken last out of their blocks, on every way to the goal.
    fn taken(&self, towards: Option<Block>) -> impl Iterator<Item = (Block, Block)> {
        let Lockstep { cfg, dominators, .. } = self.proof.lockstep;
        let above =
            std::iter::successors(Some(self.here.block), |&it| dominators.parent(it)).take(MAX_DOMINATORS);
        let edges =
            above.filter_map(|to| <[Block; 1]>::try_from(cfg.predecessors(to)).ok().map(|[from]| (from, to)));
        towards.map(|to| (self.here.block, to)).into_iter().chain(edges)
    }

    /// That the `switch` of `from` went to `to`, if what it tests is shown. That too is undefined of poison or `undef`.
    fn switched(&self, (from, to): (Block, Block)) -> Option<Term> {
        let (t, Op::Switch { value, default, cases }) = (self.t, self.proof.lockstep.source.terminator(from))
        else {
            return None;
        };
        let lane = self.shown.iter().find(|it| it.0 == *value && cases.len() <= MAX_CASES)?.2;
        let others = cases.iter().filter(|it| (it.1 == to) != (*default == to));
        let is_listed = t.any(others.map(|it| t.eq(lane.bits, t.constant(it.0.clone()))));
        Some(t.and(t.not(lane.poison), if *default == to { t.not(is_listed) } else { is_listed }))
    }

    /// The conditions that the branches above have decided, and that mention what is shown. A branch on poison or
    /// `undef` is undefined, so each holds of every use.
    fn decided(&self, towards: Option<Block>) -> Vec<(Value, bool)> {
        let source = self.proof.lockstep.source;
        let decision = |(from, to)| match *source.terminator(from) {
            Op::Branch { condition, then, otherwise } if then != otherwise => Some((condition, to == then)),
            _ => None,
        };
        let is_relevant = |&(condition, _): &(Value, bool)| {
            Condition::new(source, condition)
                .values
                .iter()
                .any(|&value| self.shown.iter().any(|it| it.0 == value))
        };
        self.taken(towards).filter_map(decision).filter(is_relevant).collect()
    }

    /// All that is known of the values that are shown. `site` is the instruction at the goal, and `has_own_fact` says
    /// whether the fact about that one may be used.
    pub fn premises(&mut self, towards: Option<Block>, site: Inst, has_own_fact: bool) -> Vec<Term> {
        let (t, proof) = (self.t, self.proof);
        if self.home != Side::Source {
            return Vec::new();
        }
        let is_own = |inst: Inst| inst == site && towards.is_none();
        let here = self.here;
        let is_computed =
            |value: Value| value.as_inst().is_none_or(|it| proof.lockstep.precedes(it, here) || is_own(it));
        let mut premises: Vec<Term> =
            self.decided(towards).into_iter().map(|(it, truth)| self.holds(it, truth)).collect();
        premises.extend(self.taken(towards).filter_map(|it| self.switched(it)));
        let assumed =
            self.shown.iter().filter(|it| is_computed(it.0)).filter_map(|it| proof.assumes.0.get(&it.0));
        for condition in assumed.flatten().copied().collect::<Vec<_>>() {
            premises.push(self.holds(condition, true));
        }
        for (value, index, lane) in self.shown.clone().into_iter().filter(|it| is_computed(it.0)) {
            let claimed = value
                .as_inst()
                .filter(|&it| proof.claims.stands(Lemma::Fact(it)) && (has_own_fact || !is_own(it)));
            let fact = claimed.map_or(Term::TRUE, |it| self.fits_fact(it, index, lane));
            self.lemmas.extend(claimed.filter(|_| fact != Term::TRUE).map(Lemma::Fact));
            if is_never_poison(proof.lockstep.module, proof.lockstep.source, value) {
                premises.push(t.not(lane.poison));
            }
            premises.push(t.or(lane.poison, t.and(fact, self.keeps_promises(value, lane.bits))));
        }
        premises.retain(|&it| it != Term::TRUE);
        premises
    }
}
