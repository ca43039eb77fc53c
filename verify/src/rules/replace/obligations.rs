//! The `replace` rule: values give way to others, are computed elsewhere, or go.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, Bits, Block, FloatOp, Inst, Op, Type, Value};

use super::Accesses;
use super::claims::{Claims, Lemma};
use super::goal::{Goal, Statement};
use super::lockstep::{Lockstep, Place, Side};
use super::motion::Motion;
use super::operations::has_meaning;
use super::promote::Promotion;
use crate::rules::instructions::{
    cannot_break_a_promise, gives_same_value, is_phi, is_removable, is_same_operation, may_divide_badly,
    promises_no_more,
};
use crate::rules::{known_space_test, unread_calls};

struct Lister<'a> {
    lockstep: &'a Lockstep<'a>,
    claims: &'a Claims<'a>,
    /// The lemma that these are the goals of.
    lemma: Option<Lemma>,
    goals: Vec<Goal>,
}

/// What has to be proved of the claims. `None` if something was changed that this rule does not cover.
pub(super) fn goals(
    lockstep: &Lockstep<'_>,
    claims: &Claims<'_>,
    promotion: &Promotion<'_>,
) -> Option<(Vec<Goal>, Accesses)> {
    let (mut this, mut motion) = (Lister::new(lockstep, claims, None), Motion::new(lockstep, claims));
    let unread = LazyCell::new(|| unread_calls(lockstep.module, lockstep.source));
    let mut on_edges = FxHashSet::default();
    for (load, accesses) in claims.hints.joined() {
        motion.is_joined(load, claims.replacement(load)?.as_inst()?, accesses)?;
        on_edges.extend(accesses.iter().copied());
    }
    for &block in lockstep.cfg.reverse_postorder() {
        for &old in lockstep.source[block].insts.iter().filter(|&&it| !lockstep.is_kept(it)) {
            (promotion.removes(old)
                || is_removable(lockstep.module, lockstep.effects, lockstep.source, old)
                || unread.contains(&old))
            .then_some(())?;
            let is_open = |&new: &Value| !promotion.gives(old, new) && !claims.hints.is_joined(old);
            if let Some(new) = claims.replacement(old).filter(is_open) {
                let reused = claims.hints.reused_by(old).map(|_| motion.reused(old, new));
                let (address, is_settled) = reused.unwrap_or(Some((None, false)))?;
                address.into_iter().try_for_each(|it| this.at(old, it))?;
                if !is_settled {
                    this.refines(new, old, old)?;
                }
            }
        }
        for &inst in &lockstep.target[block].insts {
            match lockstep.place(Side::Source, inst) {
                Some(here) if here.block == block => this.kept(inst, here)?,
                Some(old) => {
                    let is_congruent = is_same_operation(&lockstep.target[inst], &lockstep.source[inst])
                        && this.has_covered_operands(inst, inst);
                    (is_congruent && motion.may_move(inst, old, lockstep.place(Side::Target, inst)?))
                        .then_some(())?;
                }
                None if promotion.adds(inst) || on_edges.contains(&inst) => {}
                None => this.added(inst)?,
            }
        }
    }
    let is_rewritten = claims.hints.splits_accesses() || motion.has_looked_at_memory();
    Some((this.goals, if is_rewritten { Accesses::Rewritten } else { Accesses::Kept }))
}

pub(super) fn goals_of_lemma(
    lockstep: &Lockstep<'_>,
    claims: &Claims<'_>,
    lemma: Lemma,
) -> Option<Vec<Goal>> {
    let mut this = Lister::new(lockstep, claims, Some(lemma));
    match lemma {
        Lemma::StandsFor(new) => this.refines(new.into(), claims.stands_for(new)?, new)?,
        Lemma::Fact(inst) if is_phi(lockstep.source, inst) => {
            for (from, value) in this.entries(inst)? {
                this.on_edge(inst, from, Statement::Fact { value, of: inst })?;
            }
        }
        Lemma::Fact(inst) => this.at(inst, Statement::Fact { value: inst.into(), of: inst })?,
    }
    Some(this.goals)
}

impl<'a> Lister<'a> {
    fn new(lockstep: &'a Lockstep<'a>, claims: &'a Claims<'a>, lemma: Option<Lemma>) -> Self {
        Self { lockstep, claims, lemma, goals: Vec::new() }
    }

    fn at(&mut self, site: Inst, statement: Statement) -> Option<()> {
        let here = self.lockstep.place(Side::Source, site)?;
        if self.lockstep.is_live(here.block) {
            self.goals.push(Goal { site, here, towards: None, statement, lemma: self.lemma });
        }
        Some(())
    }

    fn on_edge(&mut self, phi: Inst, from: Block, statement: Statement) -> Option<()> {
        let (here, towards) =
            (self.lockstep.end_of(from)?, Some(self.lockstep.place(Side::Source, phi)?.block));
        self.goals.push(Goal { site: phi, here, towards, statement, lemma: self.lemma });
        Some(())
    }

    /// Those of the source's `phi` that can be taken.
    fn entries(&self, phi: Inst) -> Option<Vec<(Block, Value)>> {
        let Op::Phi { incoming } = &self.lockstep.source[phi].op else { return None };
        let block = self.lockstep.place(Side::Source, phi)?.block;
        Some(incoming.iter().copied().filter(|entry| self.lockstep.is_live_edge(entry.0, block)).collect())
    }

    /// Whether the claims cover each operand of `old` by that of `new`.
    fn has_covered_operands(&self, new: Inst, old: Inst) -> bool {
        let (ours, theirs) =
            (self.lockstep.target[new].op.operands(), self.lockstep.source[old].op.operands());
        ours.len() == theirs.len()
            && ours.into_iter().zip(theirs).all(|(&new, &old)| self.claims.covers(new, old))
    }

    /// The same the other way round, of a float sum or product.
    fn has_swapped_operands(&self, new: Inst, old: Inst) -> bool {
        matches!((&self.lockstep.target[new].op, &self.lockstep.source[old].op),
            (&Op::FloatBinary { op: FloatOp::Add | FloatOp::Mul, lhs, rhs }, &Op::FloatBinary { lhs: a, rhs: b, .. })
                if self.claims.covers(lhs, b) && self.claims.covers(rhs, a))
    }

    /// `new` is to refine `old`, in the mask of `masked`.
    fn refines(&mut self, new: Value, old: Inst, masked: Inst) -> Option<()> {
        let (lockstep, here) = (self.lockstep, self.lockstep.place(Side::Source, old)?);
        let home = new.as_inst().and_then(|new| lockstep.place(Side::Target, new));
        let beside = new.as_inst().filter(|_| home.is_some_and(|it| it.block == here.block));
        if is_phi(lockstep.source, old) {
            let twin = beside.filter(|&it| is_phi(lockstep.target, it));
            if twin.is_some() || (beside.is_none() && lockstep.is_ready(new, here)) {
                return self.refines_phi(new, twin, old, masked);
            }
        }
        // An open result has to be chosen no later than the source's, or one choice would serve for several.
        let is_congruent = |new: Inst| {
            gives_same_value(&lockstep.target[new], &lockstep.source[old])
                && lockstep.is_ready(new.into(), here)
                && (self.has_covered_operands(new, old) || self.has_swapped_operands(new, old))
        };
        // A row may settle a NaN, so it shows no lemma, which says that two values that both stay are equal.
        let is_rewritten =
            || self.lemma.is_none() && lockstep.is_ready(new, here) && self.claims.is_rewriting(new, old);
        let is_answer = |answer| lockstep.target.as_int(new) == Some(&Bits::from_bool(answer));
        if new.as_inst().is_some_and(is_congruent)
            || is_rewritten()
            || known_space_test(lockstep.module, lockstep.source, old).is_some_and(is_answer)
        {
            return Some(());
        }
        self.at(old, Statement::Value { new, old, masked })
    }

    /// On each edge, `new` is the entry of `twin`, or else stays as it is.
    fn refines_phi(&mut self, new: Value, twin: Option<Inst>, old: Inst, masked: Inst) -> Option<()> {
        let Lockstep { source, target, .. } = *self.lockstep;
        twin.is_none_or(|twin| promises_no_more(&target[twin], &source[old])).then_some(())?;
        for (position, (from, entry)) in self.entries(old)?.into_iter().enumerate() {
            let new = match twin.map(|twin| &target[twin].op) {
                Some(Op::Phi { incoming }) => {
                    incoming.get(position).into_iter().chain(incoming).find(|it| it.0 == from)?.1
                }
                _ => new,
            };
            if !self.claims.covers(new, entry) {
                self.on_edge(
                    old,
                    from,
                    Statement::Operand { new, old: entry, masked: Some(masked), offset: 0 },
                )?;
            }
        }
        Some(())
    }

    fn kept(&mut self, inst: Inst, here: Place) -> Option<()> {
        let Lockstep { source, target, .. } = *self.lockstep;
        let (new, old) = (&target[inst], &source[inst]);
        (new.ty == old.ty).then_some(())?;
        let is_same = is_same_operation(new, old);
        if is_same && self.has_covered_operands(inst, inst) {
            return Some(());
        }
        if is_phi(source, inst) {
            return self.refines_phi(inst.into(), Some(inst), inst, inst);
        }
        if has_meaning(target, inst) && has_meaning(source, inst) {
            let was_defined = old.op.as_call().is_some_and(|it| it.attributes.result.has("noundef"));
            cannot_break_a_promise(target, inst, was_defined && self.claims.is_whole(inst.into()))
                .then_some(())?;
            self.at(inst, Statement::Value { new: inst.into(), old: inst, masked: inst })?;
            return if is_division(&new.op) {
                self.at(inst, Statement::Defined { new: inst, old: Some(inst) })
            } else {
                Some(())
            };
        }
        // Even a marker that never runs says which object is dead on entry.
        let marks_life = matches!(old.op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd));
        (is_same && !marks_life).then_some(())?;
        for (position, (&ours, &theirs)) in new.op.operands().into_iter().zip(old.op.operands()).enumerate() {
            let types = [target.type_of(ours), source.type_of(theirs)];
            (types[0] == types[1] || names_space(&new.op, position, types)).then_some(())?;
            if !self.claims.covers(ours, theirs) && self.lockstep.is_live(here.block) {
                self.at(inst, Statement::Operand { new: ours, old: theirs, masked: None, offset: 0 })?;
            }
        }
        Some(())
    }

    fn added(&mut self, new: Inst) -> Option<()> {
        let (lockstep, data) = (self.lockstep, &self.lockstep.target[new]);
        let place = lockstep.place(Side::Target, new)?;
        if let Op::Load { pointer, access } = data.op {
            return self.part_of_load(new, pointer, access, place);
        }
        let is_plain_phi = is_phi(lockstep.target, new) && data.flags.is_empty();
        // Nothing is known of such a value, unless it is part of a row of the table.
        let is_arithmetic = matches!(data.op, Op::FloatBinary { .. } | Op::FloatCompare { .. })
            || data
                .op
                .as_call()
                .and_then(|it| it.callee.intrinsic())
                .is_some_and(|it| it.name.starts_with("nvvm.rsqrt."));
        let may_be_added = is_arithmetic && !lockstep.target.attributes.function.has("strictfp");
        ((is_plain_phi || may_be_added || has_meaning(lockstep.target, new))
            && cannot_break_a_promise(lockstep.target, new, false))
        .then_some(())?;
        if !may_divide_badly(lockstep.target, new) {
            return Some(());
        }
        // The source's division excuses this one if no event can come between.
        let is_near = |&old: &Inst| {
            lockstep
                .place(Side::Source, old)
                .is_some_and(|it| it.block == place.block && it.point <= place.point)
        };
        let old = self.claims.stands_for(new).into_iter().chain(self.claims.originals(new)).find(is_near);
        let first = *lockstep.source[lockstep.source.entry()].insts.first()?;
        self.at(old.unwrap_or(first), Statement::Defined { new, old })
    }

    /// A load of some of the bytes that the source loads at the same point.
    fn part_of_load(
        &mut self,
        new: Inst,
        pointer: Value,
        access: veriptx_ir::Access,
        place: Place,
    ) -> Option<()> {
        let Lockstep { module, source, target, .. } = *self.lockstep;
        let (whole, offset) = self.claims.hints.whole_of(new)?;
        let here = self.lockstep.place(Side::Source, whole)?;
        let Op::Load { pointer: old, access: theirs } = source[whole].op else { return None };
        let bytes = |ty: &Type| {
            matches!(ty, Type::Int(width) if width % 8 == 0).then(|| module.layout.store_size(ty))
        };
        let is_within = offset.checked_add(bytes(&target[new].ty)?)? <= bytes(&source[whole].ty)?;
        let is_aligned = access.align <= 1 << (theirs.align | offset).trailing_zeros();
        let is_beside = (here.block, here.point) == (place.block, place.point)
            && self.claims.hints.dissolved().next().is_none();
        let is_plain = access.is_plain()
            && theirs.is_plain()
            && crate::rules::instructions::has_plain_value(&target[new]);
        (is_within && is_aligned && is_beside && is_plain && target.type_of(pointer) == source.type_of(old))
            .then_some(())?;
        self.at(whole, Statement::Operand { new: pointer, old, masked: None, offset })
    }
}

fn is_division(op: &Op) -> bool {
    matches!(op, Op::Binary { op, .. } if op.is_division())
}

/// Whether the operand at `position` is the pointer of a plain access, which was generic and now names its space.
fn names_space(op: &Op, position: usize, types: [&Type; 2]) -> bool {
    let [&Type::Ptr(space), &Type::PTR] = types else { return false };
    let is_pointer = match op {
        Op::Load { access, .. } => access.is_plain(),
        Op::Store { access, .. } => access.is_plain() && position == 1 && space != AddrSpace::CONSTANT,
        _ => false,
    };
    is_pointer && space.is_exclusive()
}
