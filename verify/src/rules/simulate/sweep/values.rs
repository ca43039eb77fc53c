//! Cuts at values: prove that the target's value refines the source's, and go on from the source's term.
//!
//! That replaces a value by one that is no more defined, and every instruction is monotonic, so what is proved
//! afterwards holds of the real target too.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits, CastOp, Inst, Op, Type, Value};

use super::Checker;
use crate::Hints;
use crate::model::{Lane, Lanes};
use crate::rules::simulate::prover::Purpose;
use crate::symbolic::{Point, Sampling, Side};
use crate::term::Term;

/// The instructions that changed, and the users of those that are claimed to agree on only some bits.
pub(super) fn affected(source: &Side<'_>, target: &Side<'_>, hints: &Hints) -> EntitySet<Inst> {
    let function = target.function;
    let mut users: SecondaryMap<Inst, SmallVec<[Inst; 2]>> = SecondaryMap::new();
    for inst in function.insts() {
        let operands = function[inst].op.operands().into_iter().filter_map(|operand| operand.as_inst());
        operands.filter(|&operand| hints.is_partial(operand)).for_each(|operand| users[operand].push(inst));
    }
    let is_changed =
        |&inst: &Inst| source.parents[inst].is_none() || source.function[inst].op != function[inst].op;
    let (mut pending, mut affected): (Vec<Inst>, _) =
        (function.insts().filter(is_changed).collect(), EntitySet::new());
    while let Some(inst) = pending.pop() {
        if affected.insert(inst) {
            pending.extend(users[inst].iter().copied());
        }
    }
    affected
}

impl Checker<'_> {
    /// Whether `new` refines `old`, in all bits or in those of `mask`.
    pub(super) fn refines(&self, old: Lane, new: Lane, mask: Option<&Bits>) -> Term {
        let t = self.terms;
        self.keeps_bases.set(self.keeps_bases.get() && old.provenance == new.provenance);
        // The source may take any value for an `undef`, which is still no poison.
        let is_undef = self.world.wholly_undef_if(old);
        if is_undef == Term::TRUE {
            return t.not(new.poison);
        }
        let masked = |bits| mask.map_or(bits, |mask| t.and(bits, t.constant(mask.clone())));
        let agree = |old, new| t.eq(masked(old), masked(new));
        // A value that is compared whole is used once, so the solver may see where it was loaded from. The other
        // side may be computed from the opaque value instead.
        let are_equal = t.or(agree(t.revealed(old.bits), t.revealed(new.bits)), agree(old.bits, new.bits));
        let is_defined =
            if self.plainly_implies(new.poison, old.poison) { Term::TRUE } else { t.not(new.poison) };
        let have_none = t.not(t.or(t.has_provenance(old.provenance), t.has_provenance(new.provenance)));
        let same_object = t.or(t.eq(old.provenance, new.provenance), have_none);
        t.or(old.poison, t.and(is_defined, t.or(is_undef, t.and(are_equal, same_object))))
    }

    /// Whether every disjunct of `premise` is one of `conclusion`'s, as after dropping a flag.
    fn plainly_implies(&self, premise: Term, conclusion: Term) -> bool {
        const MAX_DISJUNCTS: usize = 64;
        if premise == conclusion || premise == Term::FALSE {
            return true;
        }
        let mut allowed = vec![conclusion];
        for index in 0..MAX_DISJUNCTS {
            allowed.extend(
                allowed
                    .get(index)
                    .and_then(|&term| self.terms.operands_of(BinaryOp::Or, term))
                    .into_iter()
                    .flatten(),
            );
        }
        let mut pending = vec![premise];
        for _ in 0..MAX_DISJUNCTS {
            let Some(term) = pending.pop() else { return true };
            if !allowed.contains(&term) {
                let Some(parts) = self.terms.operands_of(BinaryOp::Or, term) else { return false };
                pending.extend(parts);
            }
        }
        false
    }

    /// The source's lane in the bits of `mask`, and anything in the others.
    pub(super) fn blend(&self, old: Lane, new: Lane, mask: &Bits) -> Lane {
        if mask.is_ones() {
            return old;
        }
        let t = self.terms;
        let (kept, free) = (t.constant(mask.clone()), t.constant(!mask));
        self.prover.share_lane(old);
        Lane {
            bits: t.or(t.and(old.bits, kept), t.and(t.unknown(mask.width()), free)),
            undef: old.undef | new.undef,
            ..old
        }
    }

    /// A lane of the source's `inst`, as one of the target's `new`: in its address space, or else of its `width`.
    pub(super) fn converted(&self, (inst, lane): (Inst, Lane), new: Inst, sign: Sign, width: u32) -> Lane {
        match (&self.source.function[inst].ty, &self.target.function[new].ty) {
            (&Type::Ptr(from), &Type::Ptr(to)) if from != to => {
                // A claim is proved, so any objects will do here.
                self.terms.cast_pointer(lane, [from, to], width, self.terms.int(32, 0))
            }
            _ => Lane { bits: self.terms.resize(sign, lane.bits, width), ..lane },
        }
    }

    pub(super) fn have_one_shape(&self, old: &Lanes, new: &Lanes) -> bool {
        old.len() == new.len()
            && old.iter().zip(new).all(|(old, new)| self.terms.width(old.bits) == self.terms.width(new.bits))
    }

    /// Whether the source's values at `inst` are in the past. One from a loop ahead stands for any iteration, and
    /// must not get into an obligation that the first iteration alone may discharge.
    pub(super) fn is_in_the_past(&self, at: Point, inst: Inst) -> bool {
        let purpose = if self.hints.is_unaided() { Purpose::Probe } else { Purpose::Addresses };
        self.trace.steps[inst].at.is_some_and(|there| {
            self.prover.prove(at, self.place, there.is_past(self.terms, at), purpose).is_ok()
        })
    }

    /// Whether the source gets to `inst` whenever the target is at `at`. It is known to be no later than that.
    fn source_has_passed(&self, at: Point, inst: Inst) -> bool {
        self.trace.steps[inst].at.is_some_and(|there| {
            there.reach == at.reach
                || self.prover.prove(at, self.place, there.reach, Purpose::Addresses).is_ok()
        })
    }

    /// Replaces `new` by `old`, which the source has at `inst`, as far as `mask` goes, if that is proved.
    fn cut(
        &self,
        (at, inst): (Point, Inst),
        mut old: Lane,
        new: &mut Lane,
        mask: impl Fn() -> Bits,
        is_probe: bool,
    ) -> bool {
        // A `noundef` that cleared the source's mark says nothing on a path that does not pass it.
        if new.undef & !old.undef != 0 && !self.source_has_passed(at, inst) {
            old.undef |= new.undef;
        }
        if (Lane { undef: old.undef, ..*new }) == old {
            *new = old;
            return true;
        }
        // Only a value that is always poison could be cut then, and a pass has no use for that.
        if !self.hints.guesses
            && self.terms.distance(old.bits, new.bits).is_some_and(|it| !it.is_zero())
            && mask().is_ones()
        {
            return false;
        }
        // With equal bits only poison is at stake, and no bit needs to be given up.
        let mask = if old.bits == new.bits { Bits::ones(self.terms.width(old.bits)) } else { mask() };
        let is_choice =
            matches!(self.source.function[inst].op, Op::Phi { .. }) && !self.trace.states.is_empty();
        let purpose = if is_choice {
            Purpose::Choice
        } else if is_probe {
            Purpose::Probe
        } else {
            Purpose::Local
        };
        let is_proved = self.is_same_address((at, inst), old, *new)
            || self.prover.prove(at, self.place, self.refines(old, *new, Some(&mask)), purpose).is_ok();
        if is_proved {
            *new = self.blend(old, *new, &mask);
        }
        is_proved
    }

    /// Whether `new` is the address that the source's `getelementptr` gives, unless an index is poison. That spares
    /// the solver the rest of the address's poison, which is most of the work.
    fn is_same_address(&self, (at, inst): (Point, Inst), old: Lane, new: Lane) -> bool {
        let (t, step) = (self.terms, &self.trace.steps[inst]);
        let is_result = matches!(self.source.function[inst].op, Op::Gep { .. })
            && matches!(step.result[..], [it] if it.poison == old.poison);
        if !is_result || old.provenance != new.provenance {
            return false;
        }
        let excuse = t.any(step.operands[1..].iter().flatten().map(|index| index.poison));
        let goal = t.or(excuse, t.eq(old.bits, new.bits));
        self.plainly_implies(new.poison, old.poison)
            && (t.difference(old.bits, new.bits, excuse).is_some_and(|it| it.is_zero())
                || (!self.hints.guesses && self.prover.prove(at, self.place, goal, Purpose::Sums).is_ok()))
    }

    /// Cuts at the operands of an instruction that is likely to need all their bits. A cut at its result would
    /// show the solver the whole operation, and some have no result.
    pub(super) fn match_operands(&mut self, at: Point, inst: Inst, operands: &mut [Lanes]) {
        let op = &self.target.function[inst].op;
        let is_left_alone = match op {
            Op::Binary { op, .. } if op.is_division() || *op == BinaryOp::Mul => self.hints.is_partial(inst),
            Op::Binary { .. } | Op::IntCompare { .. } | Op::Select { .. } => true,
            Op::Cast { op, .. } => {
                matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt) || self.hints.is_partial(inst)
            }
            Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::Shuffle { .. } => true,

            _ => matches!(op.intrinsic(), Some(Kind::Integer(_))),
        };
        let is_probe =
            self.hints.probes && op.access().is_none() && op.as_call().is_none() && !op.is_terminator();
        let before = &self.trace.steps[inst].operands;
        // A lifetime marker is the one instruction that does more with a pointer than with poison.
        let is_marker = matches!(op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd));
        // A branch that has a new condition and other edges is another branch.
        let is_new = |value: &&Value| value.as_inst().is_some_and(|it| self.source.parents[it].is_none());
        if !self.hints.guesses
            && op.is_terminator()
            && self.source.parents[inst].is_some()
            && self.source.function[inst].op.successors() != op.successors()
            && op.operands().iter().any(is_new)
        {
            return;
        }
        if is_marker
            || before[..] == *operands
            || (is_left_alone && !self.hints.guesses)
            || before.len() != operands.len()
            || !self.is_in_the_past(at, inst)
        {
            return;
        }
        let (source, target) = (self.source.function, self.target.function);
        for (((old, new), value), was) in
            before.iter().zip(operands).zip(op.operands()).zip(source[inst].op.operands())
        {
            // A load through another space then reads the same term.
            if let (&Type::Ptr(from), &Type::Ptr(to), Op::Load { .. }) =
                (source.type_of(*was), target.type_of(*value), op)
                && from != to
                && self.hints.guesses
            {
                let (t, width) = (self.terms, self.terms.width(new[0].bits));
                let cast = t.cast_pointer(old[0], [from, to], width, t.int(32, 0));
                self.cut((at, inst), cast, &mut new[0], || Bits::ones(width), is_probe);
            }
            if old == new || source.type_of(*was).address_space() != target.type_of(*value).address_space() {
                continue;
            }
            // A constant has to stay one, since it may pick a field.
            let is_candidate = match *value {
                Value::Inst(operand) => !self.diverged.contains(operand),
                Value::Param(_) => true,
                Value::Const(_) => !matches!(op, Op::Gep { .. }),
            };
            if is_candidate && self.have_one_shape(old, new) {
                for (&old, new) in old.iter().zip(new) {
                    // A branch may have its edges the other way round.
                    let edges = [&source[inst].op, op].map(|it| it.successors());
                    let is_turned = matches!(op, Op::Branch { .. })
                        && (new.bits == self.terms.not(old.bits)
                            || edges[0].iter().zip(edges[1].iter().rev()).any(|(a, b)| a == b));
                    let old = if is_turned && old.bits != new.bits {
                        Lane { bits: self.terms.not(old.bits), ..old }
                    } else {
                        old
                    };
                    self.cut((at, inst), old, new, || Bits::ones(self.terms.width(old.bits)), is_probe);
                }
            }
        }
    }

    /// Bytes are compared one by one too, so a new store of what may be `undef` stores anything.
    pub(super) fn resample_stored(&self, inst: Inst, operands: &mut [Lanes]) {
        let op = &self.target.function[inst].op;
        if (matches!(op, Op::Store { .. }) || op.intrinsic() == Some(Kind::Memset))
            && self.trace.steps[inst].operands[..] != *operands
        {
            let value = &mut operands[usize::from(op.as_call().is_some())];
            for lane in value.iter_mut().filter(|lane| lane.undef != 0) {
                lane.bits = self.terms.unknown(self.terms.width(lane.bits));
            }
        }
    }

    /// Cuts at a value that is only guessed to be the source's `old`, or its negation.
    fn probe(&self, place: (Point, Inst), old: Lane, new: &mut Lane) {
        let (t, width) = (self.terms, self.terms.width(old.bits));
        // One that is less often poison may also stand for another value, so it is cut only where it is used.
        let is_plain = |old: Lane| old.bits == new.bits && self.plainly_implies(new.poison, old.poison);
        let both = [old].into_iter().chain((width == 1).then(|| Lane { bits: t.not(old.bits), ..old }));
        let [was, is] = [self.source, self.target].map(|it| &it.function[place.1]);
        if was.ty == is.ty && old.undef | new.undef == 0 && !both.clone().any(is_plain) {
            both.into_iter().any(|old| self.cut(place, old, new, || Bits::ones(width), true));
        }
    }

    pub(super) fn match_result(&mut self, at: Point, inst: Inst, result: &mut Lanes) {
        // Lanes that share an `undef` have samples of this instruction, which is no longer the source's.
        if result.len() > 1
            && (self.source.parents[inst].is_none()
                || self.source.function[inst].op != self.target.function[inst].op)
        {
            self.world.decorrelate(result, Sampling::NewLanes);
        }
        let original = self.hints.original(inst);
        let before = &match original {
            Some(old) => {
                let convert = |(&lane, new): (&Lane, &Lane)| {
                    self.converted((old, lane), inst, Sign::Unsigned, self.terms.width(new.bits))
                };
                self.trace.steps[old].result.iter().zip(result.iter()).map(convert).collect()
            }
            None => self.trace.steps[inst].result.clone(),
        };
        if self.hints.probes
            && before != result
            && self.have_one_shape(before, result)
            && self.is_in_the_past(at, inst)
        {
            before.iter().zip(result.iter_mut()).for_each(|(&old, new)| self.probe((at, inst), old, new));
        }
        if self.hints.guesses
            || before == result
            || !self.have_one_shape(before, result)
            || !self.is_in_the_past(at, original.unwrap_or(inst))
        {
            return;
        }
        // After one cut fails, those that follow from it would each be a hopeless query.
        let operands = self.target.function[inst].op.operands();
        if operands
            .iter()
            .filter_map(|operand| operand.as_inst())
            .any(|operand| self.diverged.contains(operand))
        {
            self.diverged.insert(inst);
            return;
        }
        let mut lanes = before.iter().zip(result).enumerate();
        if !lanes.all(|(lane, (&old, new))| {
            self.cut(
                (at, original.unwrap_or(inst)),
                old,
                new,
                || self.hints.mask(inst, lane, self.terms.width(old.bits)),
                false,
            )
        }) {
            self.diverged.insert(inst);
            self.suspects.push(inst);
        }
        original
            .into_iter()
            .flat_map(|old| &self.trace.steps[old].result)
            .for_each(|&it| self.prover.share_lane(it));
    }
}
