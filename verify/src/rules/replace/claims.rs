//! What a certificate claims of the values of two functions.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::{Inst, InstData, Value};

use super::lockstep::{Lockstep, Side};
use crate::Hints;
use crate::rules::instructions::may_be_open;

/// A claim that is proved only if another proof uses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Lemma {
    /// The bits and the range of a value of the source.
    Fact(Inst),
    /// That this new instruction of the target stands for one of the source.
    StandsFor(Inst),
}

pub(super) struct Claims<'a> {
    pub lockstep: &'a Lockstep<'a>,
    pub hints: &'a Hints,
    /// The value of the target that takes the place of each instruction that is gone.
    replacements: SecondaryMap<Inst, Option<Value>>,
    /// The same, the other way round.
    replaced: FxHashMap<Inst, SmallVec<[Inst; 1]>>,
    withdrawn: FxHashSet<Lemma>,
}

impl<'a> Claims<'a> {
    pub fn new(lockstep: &'a Lockstep<'a>, hints: &'a Hints) -> Self {
        let (replacements, replaced, withdrawn) = Default::default();
        let mut this = Self { lockstep, hints, replacements, replaced, withdrawn };
        let blocks = lockstep.cfg.reverse_postorder().iter().filter(|&&block| lockstep.is_live(block));
        for &old in blocks.flat_map(|&block| &lockstep.source[block].insts) {
            if let Some(new) = this.resolve(old) {
                this.replacements[old] = Some(new);
                new.as_inst().into_iter().for_each(|new| this.replaced.entry(new).or_default().push(old));
            }
        }
        this
    }

    /// Follows the replacements of `old` to a value that the target has.
    fn resolve(&self, old: Inst) -> Option<Value> {
        let Lockstep { source, target, .. } = *self.lockstep;
        let is_gone = |inst: &Inst| self.lockstep.place(Side::Target, *inst).is_none();
        let next = |value: &Value| {
            let gone = value.as_inst().filter(is_gone)?;
            self.replacements[gone].or(self.hints.replacement(gone))
        };
        let new =
            std::iter::successors(next(&old.into()), next).take(self.hints.replacement_count()).last()?;
        let is_there = target.owns(new) && !new.as_inst().is_some_and(|it| is_gone(&it));
        (is_there && *target.type_of(new) == source[old].ty).then_some(new)
    }

    pub fn replacement(&self, old: Inst) -> Option<Value> {
        self.replacements[old]
    }

    /// The value of the target that is claimed to refine `old`.
    pub fn counterpart(&self, old: Value) -> Option<Value> {
        match old {
            Value::Inst(inst) if self.lockstep.place(Side::Target, inst).is_none() => self.replacement(inst),
            _ => self.lockstep.target.owns(old).then_some(old),
        }
    }

    /// Whether a claim says that `new` refines `old` in all bits.
    pub fn covers(&self, new: Value, old: Value) -> bool {
        self.counterpart(old) == Some(new) && self.is_whole(old)
    }

    /// Whether the claim about `old` is about all its bits. Only an integer has a mask.
    pub fn is_whole(&self, old: Value) -> bool {
        let ty = self.lockstep.source.type_of(old);
        ty.int_width().is_none() || !old.as_inst().is_some_and(|it| self.hints.is_partial(it))
    }

    /// The instructions of the source that `new` is claimed to refine, itself first.
    pub fn originals(&self, new: Inst) -> impl Iterator<Item = Inst> {
        let own = self.lockstep.place(Side::Source, new).map(|_| new);
        own.into_iter().chain(self.replaced.get(&new).into_iter().flatten().copied())
    }

    /// The instruction of the source that `new` has the value of, in another type or in its own bits.
    pub fn stands_for(&self, new: Inst) -> Option<Inst> {
        let is_new = self.lockstep.place(Side::Source, new).is_none() && self.stands(Lemma::StandsFor(new));
        let is_there = |&old: &Inst| is_new && self.lockstep.place(Side::Source, old).is_some();
        // Two values that each refine an open result need not be equal, and the claims would make them so. A NaN is open.
        let is_settled = |old: &InstData| {
            !may_be_open(old) && old.ty.lane_types().iter().all(|it| it.float_kind().is_none())
        };
        self.hints.original(new).filter(is_there).filter(|&old| is_settled(&self.lockstep.source[old]))
    }

    pub fn stands(&self, lemma: Lemma) -> bool {
        !self.withdrawn.contains(&lemma)
    }

    pub fn withdraw(&mut self, lemma: Lemma) {
        self.withdrawn.insert(lemma);
    }
}
