//! The expressions of one goal, as terms over their leaves.
//!
//! The leaves are values of one side, the *home* side. A value of the other is shown as the one that a claim relates it to:
//!
//! - At home in the source, a value of the target is the source's, with other bits outside its mask. That may be less
//!   defined than it is, which only makes the target harder to prove.
//! - At home in the target, a value of the source is the target's. That may be more defined than it is, so no fact
//!   about the source is used.
//!
//! Each use of a value that may be `undef` picks its bits anew. While *all* picks have to be covered, a second use is
//! therefore a variable of its own. The source's picks are ours to make, and follow those.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Bits, Constant, ConstantKind, Inst, Op, OrderedMap, Type, Value};

use super::Context;
use super::claims::Lemma;
use super::lockstep::{Place, Side};
use super::operations::{
    Lane, Operation, has_meaning, ieee_result, is_exact, is_routing, joined, lane_type, route, space_tag,
};
use crate::model::PROVENANCE_WIDTH;
use crate::term::{Term, Terms};

/// An instruction of one side and the position of an operand, or the goal itself.
pub(super) type Use = Option<(Side, Inst, usize)>;

pub(super) struct Expressions<'a> {
    pub proof: &'a Context<'a>,
    pub t: &'a Terms,
    pub here: Place,
    pub home: Side,
    /// The instructions that are shown as their operations.
    pub opened: FxHashSet<(Side, Inst)>,
    /// Whether all picks of `undef` have to be covered, as in the target. Those expressions come first.
    pub covers_all: bool,
    /// An instruction at `here` whose claim by `stands_for` may be used.
    pub own: Option<Inst>,
    /// The instructions that could be opened, and whether the new and the old expression reach them.
    pub leaves: OrderedMap<(Side, Inst), (bool, bool)>,
    /// Each lane of a value of the source that is shown.
    pub shown: Vec<(Value, usize, Lane)>,
    /// What the source would have been undefined without.
    pub given: Vec<Term>,
    /// What the target's last opened instruction would be undefined with.
    pub is_undefined: Term,
    pub lemmas: SmallVec<[Lemma; 4]>,
    lanes: FxHashMap<(Side, Value, usize, Option<Use>), Lane>,
    pub first_uses: FxHashMap<(Side, Value), Use>,
    /// The uses that pick anew. That goes for all their lanes, which may share one `undef`.
    later_uses: FxHashSet<(Side, Value, Use)>,
    loose_bits: FxHashMap<(Value, usize, Option<Use>), Term>,
    constants: FxHashMap<Constant, Lane>,
}

impl<'a> Expressions<'a> {
    pub fn new(proof: &'a Context<'a>, t: &'a Terms, here: Place, opened: FxHashSet<(Side, Inst)>) -> Self {
        let home = if proof.claims.hints.is_in_turn() { Side::Target } else { Side::Source };
        let (leaves, shown, given, lemmas, lanes, first_uses, loose_bits, constants) = Default::default();
        Self {
            proof,
            t,
            here,
            home,
            opened,
            covers_all: true,
            own: None,
            leaves,
            shown,
            given,
            is_undefined: Term::FALSE,
            lemmas,
            lanes,
            first_uses,
            later_uses: FxHashSet::default(),
            loose_bits,
            constants,
        }
    }

    pub fn width(&self, ty: &Type) -> u32 {
        self.proof.lockstep.module.layout.scalar_width(ty)
    }

    fn variable(&self, ty: &Type, lane: usize) -> Lane {
        let (t, ty) = (self.t, lane_type(ty, lane).unwrap_or(&Type::BOOL));
        let provenance = ty.holds_pointer().then(|| t.unknown(PROVENANCE_WIDTH));
        Lane { bits: t.unknown(self.width(ty)), poison: t.unknown(1), provenance }
    }

    /// `Some` for a use that picks anew.
    fn pick(&mut self, side: Side, value: Value, by: Use) -> Option<Use> {
        if self.covers_all
            && *self.first_uses.entry((side, value)).or_insert(by) != by
            && self.proof.lockstep.may_be_undef(side, value)
        {
            self.later_uses.insert((side, value, by));
        }
        self.later_uses.contains(&(side, value, by)).then_some(by)
    }

    pub fn lane(&mut self, mut side: Side, mut value: Value, mut lane: usize, mut by: Use) -> Lane {
        let (lockstep, claims) = (self.proof.lockstep, &self.proof.claims);
        // A long chain of insertions is followed with no recursion, and with nothing remembered.
        let pick = loop {
            if side != self.home {
                match (side, value) {
                    (Side::Target, Value::Inst(new)) => {
                        if let Some(found) = self.as_source(new, lane, by) {
                            return found;
                        }
                    }
                    (Side::Target, _) if lockstep.source.owns(value) => side = Side::Source,
                    (Side::Target, _) => {}
                    (Side::Source, _) => {
                        let is_usable =
                            |&new: &Value| claims.is_whole(value) && lockstep.is_ready(new, self.here);
                        let is_earlier = value.as_inst().is_none_or(|old| lockstep.precedes(old, self.here));
                        if let Some(new) = claims.counterpart(value).filter(is_usable).filter(|_| is_earlier)
                        {
                            (side, value) = (Side::Target, new);
                        }
                    }
                }
            }
            let (function, pick) = (lockstep.function(side), self.pick(side, value, by));
            let is_passed =
                |&inst: &Inst| pick.is_none() && is_routing(function, inst) && !self.has_fact(side, inst);
            let Some(inst) = value.as_inst().filter(is_passed) else { break pick };
            let Some((position, from)) = route(function, inst, lane) else {
                return self.poison(&function[inst].ty);
            };
            (value, lane, by) = (*function[inst].op.operands()[position], from, Some((side, inst, position)));
        };
        let function = lockstep.function(side);
        let is_opened = |inst: Inst| {
            self.opened.contains(&(side, inst))
                || is_routing(function, inst)
                || (side, self.home) == (Side::Target, Side::Source)
        };
        let inst = value.as_inst().filter(|&inst| pick.is_none() && has_meaning(function, inst));
        let opened = inst.filter(|&inst| is_opened(inst));
        if let Some(leaf) = inst.filter(|_| opened.is_none()) {
            let reached = self.leaves.entry((side, leaf)).or_default();
            *if self.covers_all { &mut reached.0 } else { &mut reached.1 } = true;
        }
        if let Some(&known) = self.lanes.get(&(side, value, lane, pick)) {
            return known;
        }
        let found = match (opened, function.as_constant(value)) {
            (Some(inst), _) => stacker::maybe_grow(128 << 10, 1 << 20, || self.open(side, inst, lane)),
            (_, Some(constant)) => self.constant(constant, lane),
            _ => None,
        };
        let found = found.unwrap_or_else(|| self.variable(function.type_of(value), lane));
        self.lanes.insert((side, value, lane, pick), found);
        self.shown.extend((side == Side::Source).then_some((value, lane, found)));
        found
    }

    fn has_fact(&self, side: Side, inst: Inst) -> bool {
        side == Side::Source && self.proof.claims.hints.claims_of(inst).is_some()
    }

    fn poison(&self, ty: &Type) -> Lane {
        Lane { poison: Term::TRUE, ..Lane::plain(self.t.int(self.width(ty), 0)) }
    }

    /// Whether the source's expression plainly uses `old`.
    fn mentions(&self, old: Inst) -> bool {
        let source = self.proof.lockstep.source;
        let uses = |user: Inst| source[user].op.operands().contains(&&old.into());
        self.opened.iter().any(|&(side, user)| side == Side::Source && uses(user))
    }

    /// The target's `new`, by a claim about a value that the source has computed.
    fn as_source(&mut self, new: Inst, lane: usize, by: Use) -> Option<Lane> {
        let (lockstep, claims, t) = (self.proof.lockstep, &self.proof.claims, self.t);
        let is_earlier = |old: &Inst| lockstep.precedes(*old, self.here);
        let is_earlier_or_own = |old: &Inst| is_earlier(old) || self.own == Some(*old);
        let originals: SmallVec<[Inst; 2]> = claims.originals(new).filter(is_earlier).collect();
        let mentioned = originals
            .iter()
            .take(if originals.len() > 1 { usize::MAX } else { 0 })
            .find(|&&it| self.mentions(it));
        let twin = claims.stands_for(new).filter(is_earlier_or_own);
        match (mentioned.or(originals.first()), twin) {
            (Some(&old), None) => Some(self.as_claimed(new.into(), old, old, lane, by)),
            (_, Some(old)) if self.relates(&lockstep.target[new].ty, &lockstep.source[old].ty) => {
                self.lemmas.push(Lemma::StandsFor(new));
                Some(self.as_claimed(new.into(), old, new, lane, by))
            }
            _ => self.as_part(new, lane, by).map(|it| Lane {
                bits: t.resize(Sign::Unsigned, it.bits, self.width(&lockstep.target[new].ty)),
                ..it
            }),
        }
    }

    /// The bytes from those of a new load on, in what the source loads.
    pub fn as_part(&mut self, new: Inst, lane: usize, by: Use) -> Option<Lane> {
        let (lockstep, t) = (self.proof.lockstep, self.t);
        let is_part =
            matches!(lockstep.target[new].op, Op::Load { .. }) && lockstep.place(Side::Source, new).is_none();
        let (whole, offset) =
            self.proof.claims.hints.whole_of(new).filter(|_| is_part && !self.proof.promotion.adds(new))?;
        let is_loaded =
            lockstep.precedes(whole, self.here) || lockstep.place(Side::Source, whole) == Some(self.here);
        let loaded = is_loaded.then(|| self.lane(Side::Source, whole.into(), lane, by))?;
        Some(Lane {
            bits: t.extract(loaded.bits, 8 * offset as u32, self.width(&lockstep.target[new].ty)),
            ..loaded
        })
    }

    /// Whether a value of type `new` can stand for one of type `old`.
    pub fn relates(&self, new: &Type, old: &Type) -> bool {
        let are_integers =
            new.int_width().is_some() && old.int_width().is_some() && new.vector_len() == old.vector_len();
        let is_specific = matches!(new, Type::Ptr(space) if space.is_exclusive() && self.width(new) == 64)
            && *old == Type::PTR;
        new == old || are_integers || is_specific
    }

    /// A lane of type `old`, as one of the type `new` that [`Self::relates`] to it.
    pub fn converted(&self, lane: Lane, new: &Type, old: &Type) -> Lane {
        let t = self.t;
        match new.address_space() {
            _ if new == old => lane,
            Some(space) => Lane {
                bits: t.sub(lane.bits, t.window(space)),
                provenance: Some(t.sub(lane.object(t), space_tag(t, space))),
                ..lane
            },
            None => Lane { bits: t.resize(Sign::Unsigned, lane.bits, self.width(new)), ..lane },
        }
    }

    /// The runs of bits that the claim of `masked` is about, and those between them: from where, how many, and which.
    pub fn runs(
        &self,
        masked: Option<Inst>,
        ty: &Type,
        lane: usize,
        width: u32,
    ) -> SmallVec<[(u32, u32, bool); 3]> {
        let hints = self.proof.claims.hints;
        let mask = masked
            .filter(|_| ty.int_width().is_some())
            .map_or_else(|| Bits::ones(width), |it| hints.mask(it, lane, width));
        let (mut runs, mut low) = (SmallVec::new(), 0);
        while low < width {
            let is_claimed = mask.bit(low);
            let count =
                (if is_claimed { !&mask } else { mask.clone() }).lshr(low).trailing_zeros().min(width - low);
            runs.push((low, count, is_claimed));
            low += count;
        }
        runs
    }

    /// The target's `new`, which is claimed to refine `old` in the mask of `masked`.
    pub fn as_claimed(&mut self, new: Value, old: Inst, masked: Inst, lane: usize, by: Use) -> Lane {
        let (lockstep, t) = (self.proof.lockstep, self.t);
        let ty =
            if lockstep.target.owns(new) { lockstep.target.type_of(new) } else { &lockstep.source[old].ty };
        let theirs = self.lane(Side::Source, old.into(), lane, by);
        let theirs = self.converted(theirs, ty, &lockstep.source[old].ty);
        let (width, runs) = (t.width(theirs.bits), self.runs(Some(masked), ty, lane, t.width(theirs.bits)));
        if matches!(runs[..], [(_, _, true)]) {
            return theirs;
        }
        let pick = self.pick(Side::Target, new, by);
        let loose = *self.loose_bits.entry((new, lane, pick)).or_insert_with(|| t.unknown(width));
        let piece = |(low, count, is_claimed)| {
            Lane::plain(t.extract(if is_claimed { theirs.bits } else { loose }, low, count))
        };
        Lane { bits: joined(t, runs.into_iter().map(piece), width).bits, ..theirs }
    }

    /// A lane of `inst` as its operation, whatever is claimed of it.
    pub fn open(&mut self, side: Side, inst: Inst, lane: usize) -> Option<Lane> {
        let (lockstep, t) = (self.proof.lockstep, self.t);
        let function = lockstep.function(side);
        let (data, operands) = (&function[inst], function[inst].op.operands());
        let mut operand =
            |position: usize, lane: usize| self.operand(side, inst, position, *operands[position], lane);
        if is_routing(function, inst) {
            return Some(
                route(function, inst, lane)
                    .map(|(position, lane)| operand(position, lane))
                    .unwrap_or_else(|| self.poison(&data.ty)),
            );
        }
        let types = operands.iter().map(|&&it| function.type_of(it)).collect();
        let operation = Operation { op: &data.op, flags: data.flags, ty: &data.ty, types };
        let (result, is_undefined) =
            is_exact(&data.op).then(|| operation.lane((t, &lockstep.module.layout), lane, operand))??;
        match side {
            Side::Source => self.given.extend((is_undefined != Term::FALSE).then(|| t.not(is_undefined))),
            Side::Target => self.is_undefined = is_undefined,
        }
        Some(result)
    }

    /// Where the source has another operand in the same place, the claim about that one is the one that counts.
    fn operand(&mut self, side: Side, user: Inst, position: usize, value: Value, lane: usize) -> Lane {
        let (lockstep, by) = (self.proof.lockstep, Some((side, user, position)));
        let theirs = ((side, self.home) == (Side::Target, Side::Source) && lockstep.is_kept(user))
            .then(|| lockstep.source[user].op.operands().get(position)?.as_inst())
            .flatten();
        match theirs.filter(|&old| {
            self.proof.claims.replacement(old) == Some(value) && lockstep.precedes(old, self.here)
        }) {
            Some(old) => self.as_claimed(value, old, old, lane, by),
            None => self.lane(side, value, lane, by),
        }
    }

    /// One result that the source's `old` may give, for an instruction that may give others too. That is no value to
    /// reason from, but a constant that equals it may stand for `old`.
    pub fn one_result(&mut self, old: Inst, lane: usize) -> Option<Lane> {
        let (lockstep, t) = (self.proof.lockstep, self.t);
        let (source, data) = (lockstep.source, &lockstep.source[old]);
        let operands = data.op.operands().into_iter().enumerate();
        let x: Vec<Lane> = operands
            .map(|(position, &it)| self.lane(Side::Source, it, lane, Some((Side::Source, old, position))))
            .collect();
        match data.op {
            Op::Freeze { .. } => Some(Lane { poison: Term::FALSE, ..x[0] }),
            _ => {
                let arguments =
                    x.iter().map(|it| t.is_constant(it.bits).then_some(it.bits)).collect::<Option<_>>()?;
                ieee_result(t, &lockstep.module.layout, source, data, arguments).map(Lane::plain)
            }
        }
    }

    /// `None` for what is a variable.
    fn constant(&mut self, constant: &Constant, mut lane: usize) -> Option<Lane> {
        let (t, ty) = (self.t, lane_type(&constant.ty, lane)?);
        let zero = Lane::plain(t.int(self.width(ty), 0));
        match &constant.kind {
            ConstantKind::Scalar(bits) => Some(Lane::plain(t.constant(bits.clone()))),
            ConstantKind::Zero => Some(zero),
            ConstantKind::Poison => Some(self.poison(ty)),
            ConstantKind::Undef if self.covers_all => Some(Lane::plain(t.unknown(self.width(ty)))),
            ConstantKind::Undef => Some(zero),
            ConstantKind::Bytes(bytes) => Some(Lane::plain(t.int(8, (*bytes.get(lane)?).into()))),
            ConstantKind::Members(members) => {
                let holds_lane = |it: &&Constant| {
                    lane.checked_sub(it.ty.lane_count() as usize).map(|rest| lane = rest).is_none()
                };
                let member = members.iter().find(holds_lane)?;
                self.constant(member, lane)
            }
            ConstantKind::Address(_) => {
                let address = self.constants.get(constant).copied().unwrap_or_else(|| self.variable(ty, 0));
                Some(
                    *self
                        .constants
                        .entry(constant.clone())
                        .or_insert(Lane { poison: Term::FALSE, ..address }),
                )
            }
            ConstantKind::Expr(expr) => {
                let (parts, layout) = (expr.op.operands(), &self.proof.lockstep.module.layout);
                let types = parts.iter().map(|part| &part.ty).collect();
                let operation = Operation { op: &expr.op, flags: expr.flags, ty: &constant.ty, types };
                let part = |position: usize, lane| {
                    self.constant(parts[position], lane)
                        .unwrap_or_else(|| self.variable(&parts[position].ty, lane))
                };
                Some(is_exact(&expr.op).then(|| operation.lane((t, layout), lane, part))??.0)
            }
        }
    }
}
