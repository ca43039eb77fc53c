//! What a pass may tell the validator. A hint is proved before it is used, so a wrong one only costs time.

use rustc_hash::FxHashMap;
use veriptx_ir::{Bits, Inst};

/// Claims about how a target relates to its source.
///
/// The target is taken to be an edited copy of the source: an instruction or block with the same id is
/// the same one. That too is only a claim.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    masks: FxHashMap<Inst, Vec<Bits>>,
    originals: FxHashMap<Inst, Inst>,
    claims: FxHashMap<Inst, Claims>,
    idle_writes: Vec<Inst>,
    /// Whether the validator has to find everything out for itself.
    pub(crate) guesses: bool,
}

/// What is claimed of one value of the source, wherever it is not poison.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    pub bits: Vec<[Bits; 2]>,
    pub range: Option<[Bits; 2]>,
}

impl Hints {
    pub(crate) fn guess() -> Self {
        Self { guesses: true, ..Self::default() }
    }

    /// Claims that `inst` has the same value on both sides in the bits of `masks`, one mask for each lane.
    /// On a phi at the head of a loop, this is the loop's invariant. With no claim, all bits are tried.
    pub fn agree_on_bits(&mut self, inst: Inst, masks: Vec<Bits>) {
        self.masks.insert(inst, masks);
    }

    /// Claims that the target's `new` has the value of the source's `old`, truncated or extended with zeros.
    /// A mask of `new` limits this claim too.
    pub fn stands_for(&mut self, new: Inst, old: Inst) {
        self.originals.insert(new, old);
    }

    /// Claims that each lane of the source's `inst` is poison, or has some bits: a mask, and the value under it.
    pub fn has_bits(&mut self, inst: Inst, lanes: Vec<[Bits; 2]>) {
        self.claims.entry(inst).or_default().bits = lanes;
    }

    /// Claims that each lane of the source's `inst` is poison, or between two signed numbers.
    pub fn stays_within(&mut self, inst: Inst, least: Bits, greatest: Bits) {
        self.claims.entry(inst).or_default().range = Some([least, greatest]);
    }

    /// Claims that `write`, wherever the target leaves it out, stores what its bytes hold already.
    pub fn changes_nothing(&mut self, write: Inst) {
        self.idle_writes.push(write);
    }

    pub(crate) fn idle_writes(&self) -> &[Inst] {
        &self.idle_writes
    }

    pub(crate) fn original(&self, inst: Inst) -> Option<Inst> {
        self.originals.get(&inst).copied()
    }

    pub(crate) fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }

    pub(crate) fn claims_of(&self, inst: Inst) -> Option<&Claims> {
        self.claims.get(&inst)
    }

    pub(crate) fn is_partial(&self, inst: Inst) -> bool {
        self.masks.get(&inst).is_some_and(|masks| !masks.iter().all(Bits::is_ones))
    }

    pub(crate) fn mask(&self, inst: Inst, lane: usize, width: u32) -> Bits {
        let claimed = self.masks.get(&inst).and_then(|masks| masks.get(lane));
        claimed.filter(|mask| mask.width() == width).cloned().unwrap_or_else(|| Bits::ones(width))
    }
}
