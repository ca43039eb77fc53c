//! What has to be proved, and the formulas that say that it is false.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits, Block, Inst, Op, Type, Value};

use super::claims::Lemma;
use super::expression::Expressions;
use super::lockstep::{Lockstep, Place, Side};
use super::operations::{Lane, has_meaning, is_exact, lane_type};
use crate::term::{Term, Terms};

#[derive(Clone)]
pub(super) struct Goal {
    /// The instruction of the source that it is about.
    pub site: Inst,
    /// Where it has to hold. Only claims about what comes before are used.
    pub here: Place,
    /// The block that the terminator at `here` goes to, for a goal on an edge.
    pub towards: Option<Block>,
    pub statement: Statement,
    /// The lemma that it is a part of.
    pub lemma: Option<Lemma>,
}

#[derive(Clone)]
pub(super) enum Statement {
    /// The target's `new` refines what `old` computes, in the mask of `masked`.
    Value { new: Value, old: Inst, masked: Inst },
    /// The target's `new` refines the source's `old`, `offset` bytes further on if they are pointers.
    Operand { new: Value, old: Value, masked: Option<Inst>, offset: u64 },
    /// The source's `old` is `offset` bytes after the target's `new`, which an earlier access has shown not to be poison.
    Address { new: Value, old: Value, offset: u64 },
    /// The source's `value` is poison, or has the bits and the range that are claimed `of` an instruction.
    Fact { value: Value, of: Inst },
    /// The target's division `new` is defined, given that the source's `old` is.
    Defined { new: Inst, old: Option<Inst> },
    /// The target's scalar `new`, extended with zeros, refines `len` bytes.
    Bytes { new: Value, old: Bytes, len: u32 },
}

#[derive(Clone)]
pub(super) enum Bytes {
    Constant(Bits),
    /// Those of a lane of a value, from the byte `from` on.
    Of {
        side: Side,
        value: Value,
        lane: usize,
        from: u32,
    },
}

/// Formulas that must not all be true.
pub(super) type Fault = SmallVec<[Term; 2]>;

impl Goal {
    pub fn describe(&self, lockstep: &Lockstep<'_>) -> String {
        let opcode = lockstep.source[self.site].op.opcode();
        match self.statement {
            Statement::Value { .. } => {
                format!("the new value of the `{opcode}` is not shown to refine the old")
            }
            Statement::Operand { .. } => {
                format!("an operand of the `{opcode}` is not shown to refine the old")
            }
            Statement::Address { .. } => "a load is not shown to read the bytes of an earlier access".into(),
            Statement::Fact { .. } => format!("the bits of the `{opcode}` are not shown"),
            Statement::Defined { .. } => "a division is not shown to be defined".into(),
            Statement::Bytes { .. } => format!("a register is not shown to hold what the `{opcode}` writes"),
        }
    }
}

impl Expressions<'_> {
    /// The ways in which `goal` could be false. `None` if it cannot be stated.
    pub fn faults(&mut self, goal: &Goal) -> Option<Vec<Fault>> {
        let (t, &Lockstep { source, target, .. }) = (self.t, self.proof.lockstep);
        let lanes = |ty: &Type| 0..ty.lane_count() as usize;
        match goal.statement {
            Statement::Value { new, old, masked } => {
                let types = [target.type_of(new), &source[old].ty];
                self.own = Some(old).filter(|_| goal.lemma.is_none());
                self.opened.insert((Side::Source, old));
                let our_lane = |lane| {
                    // Each slice picks its `undef` for itself, even if one register holds several.
                    if self.proof.promotion.removes(old) {
                        self.first_uses.clear();
                    }
                    self.new_value(new, old, goal, lane)
                };
                let ours: Vec<Lane> = lanes(types[0]).map(our_lane).collect::<Option<_>>()?;
                self.covers_all = false;
                let theirs: Vec<Lane> = lanes(types[1]).map(|it| self.old_value(new, old, it)).collect();
                self.compare(types, &ours, &theirs, Some(masked))
            }
            Statement::Operand { new, old, masked, offset } => {
                let types = [target.type_of(new), source.type_of(old)];
                let is_claimed = |&it: &Inst| {
                    self.home == Side::Source
                        && self.proof.claims.counterpart(old) == Some(new)
                        && self.proof.lockstep.precedes(it, self.here)
                };
                let claimed = old.as_inst().filter(is_claimed);
                let our_lane = |lane| match claimed {
                    Some(old) => self.as_claimed(new, old, old, lane, None),
                    None => self.lane(Side::Target, new, lane, None),
                };
                let ours: Vec<Lane> = lanes(types[0]).map(our_lane).collect();
                self.covers_all = false;
                let theirs: Vec<Lane> = lanes(types[1])
                    .map(|it| self.lane(Side::Source, old, it, None).advanced(t, offset))
                    .collect();
                self.compare(types, &ours, &theirs, masked)
            }
            Statement::Address { new, old, offset } => {
                let ours = self.lane(Side::Target, new, 0, None);
                self.covers_all = false;
                let theirs = self.lane(Side::Source, old, 0, None);
                let ours = Lane { poison: Term::FALSE, ..ours.advanced(t, offset) };
                self.compare([target.type_of(new), source.type_of(old)], &[ours], &[theirs], None)
            }
            Statement::Fact { value, of } => {
                self.opened.extend(goal.towards.is_none().then_some((Side::Source, of)));
                let mut fault = |index| {
                    let lane = self.lane(Side::Source, value, index, None);
                    smallvec![t.not(lane.poison), t.not(self.fits_fact(of, index, lane))]
                };
                let faults = lanes(&source[of].ty).map(&mut fault).collect();
                self.covers_all = false;
                Some(faults)
            }
            Statement::Defined { new, old } => {
                let mut fault =
                    |lane| self.open(Side::Target, new, lane).map(|_| smallvec![self.is_undefined]);
                let faults = lanes(&target[new].ty).map(&mut fault).collect();
                self.covers_all = false;
                if let Some(old) = old.filter(|&it| has_meaning(source, it)) {
                    lanes(&source[old].ty).for_each(|lane| _ = self.open(Side::Source, old, lane));
                }
                faults
            }
            Statement::Bytes { new, ref old, len } => {
                let ty = target.type_of(new);
                let ours = self.lane(Side::Target, new, 0, None);
                self.covers_all = false;
                let theirs = match *old {
                    Bytes::Constant(ref bits) => Lane::plain(t.constant(bits.clone())),
                    Bytes::Of { side, value, lane, from } => {
                        let whole = self.lane(side, value, lane, None);
                        let is_pointer = lane_type(self.proof.lockstep.function(side).type_of(value), lane)?
                            .holds_pointer();
                        // A number has no room for a provenance.
                        (!is_pointer || (ty.holds_pointer() && t.width(whole.bits) == 8 * len))
                            .then_some(())?;
                        Lane {
                            bits: t.extract(
                                t.resize(Sign::Unsigned, whole.bits, 8 * (from + len)),
                                8 * from,
                                8 * len,
                            ),
                            ..whole
                        }
                    }
                };
                self.compare(
                    [ty; 2],
                    &[Lane { bits: t.resize(Sign::Unsigned, ours.bits, 8 * len), ..ours }],
                    &[theirs],
                    None,
                )
            }
        }
    }

    /// The claim that is being proved is not used for `new`. Where the certificate reached `new` by way of a value that
    /// is gone too, the claim about that one is.
    fn new_value(&mut self, new: Value, old: Inst, goal: &Goal, lane: usize) -> Option<Lane> {
        let (lockstep, claims) = (self.proof.lockstep, &self.proof.claims);
        if let Some(own) = new.as_inst().filter(|&it| it == old || goal.lemma.is_some()) {
            let has_meaning = has_meaning(lockstep.target, own);
            return if has_meaning {
                self.open(Side::Target, own, lane)
            } else {
                self.as_part(own, lane, None)
            };
        }
        let is_way = |&it: &Inst| {
            self.home == Side::Source
                && claims.counterpart(it.into()) == Some(new)
                && lockstep.precedes(it, self.here)
        };
        Some(match claims.hints.replacement(old).and_then(Value::as_inst).filter(is_way) {
            Some(way) => self.as_claimed(new, way, way, lane, None),
            None => self.lane(Side::Target, new, lane, None),
        })
    }

    fn old_value(&mut self, new: Value, old: Inst, lane: usize) -> Lane {
        let Lockstep { source, target, .. } = *self.proof.lockstep;
        let is_constant = target.as_constant(new).is_some_and(|it| !it.has_undef());
        let data = &source[old];
        let found = match data.op {
            _ if has_meaning(source, old) => None,
            Op::Load { .. }
                if self.home == Side::Target && self.proof.claims.hints.reused_by(old).is_some() =>
            {
                self.reused_load(old, lane)
            }
            Op::Load { .. } => self.promoted_load(old, lane),
            // Its annotations can only leave more open.
            _ if is_exact(&data.op) => self.open(Side::Source, old, lane),
            _ if is_constant
                && (matches!(data.op, Op::Freeze { .. })
                    || crate::term::FloatOperation::of(&data.op).is_some()) =>
            {
                self.one_result(old, lane)
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.lane(Side::Source, old.into(), lane, None))
    }

    fn compare(
        &self,
        [new, old]: [&Type; 2],
        ours: &[Lane],
        theirs: &[Lane],
        masked: Option<Inst>,
    ) -> Option<Vec<Fault>> {
        let (t, mut faults) = (self.t, Vec::new());
        self.relates(new, old).then_some(())?;
        for (index, (&ours, &theirs)) in ours.iter().zip(theirs).enumerate() {
            let theirs = self.converted(theirs, new, old);
            let excuses = reasons(t, theirs.poison);
            let mut new_reasons = Vec::from_iter(reasons(t, ours.poison).difference(&excuses).copied());
            new_reasons.sort();
            let is_equal = ours.bits == theirs.bits
                || t.difference(ours.bits, theirs.bits, theirs.poison).is_some_and(|it| it.is_zero());
            let runs = self
                .runs(masked, new, index, t.width(ours.bits))
                .into_iter()
                .filter(|run| run.2 && !is_equal);
            let differs = runs.map(|(low, count, _)| {
                t.ne(t.extract(ours.bits, low, count), t.extract(theirs.bits, low, count))
            });
            faults.push(smallvec![t.not(theirs.poison), t.any(differs.chain(new_reasons))]);
            // Not even poison becomes a pointer into another object, which attributes may say something of.
            let is_made_up = ours.provenance.is_none() && theirs.poison == Term::TRUE;
            if ours.provenance.or(theirs.provenance).is_some()
                && lane_type(new, index)?.holds_pointer()
                && !is_made_up
            {
                faults.push(smallvec![t.ne(ours.object(t), theirs.object(t))]);
            }
        }
        Some(faults)
    }
}

/// The conditions of which any one makes `poison` true.
fn reasons(t: &Terms, poison: Term) -> FxHashSet<Term> {
    let (mut found, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![poison]);
    while let Some(term) = pending.pop() {
        match t.operands_of(BinaryOp::Or, term) {
            Some(both) => pending.extend(both.into_iter().filter(|&it| seen.insert(it))),
            None => found.extend((term != Term::FALSE).then_some(term)),
        }
    }
    found
}
