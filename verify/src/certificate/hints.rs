//! The certificate of a change to one function.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use veriptx_ir::{Bits, Block, Inst, OrderedMap, Value};

use super::Copies;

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
    copies: Option<Arc<Copies>>,
    pub(crate) nans: Nans,
    /// Whether those of `idle_writes` that are in loops are proved with no induction.
    pub(crate) presumes_nothing: bool,
    rule: Rule,
    replacements: FxHashMap<Inst, Value>,
    wholes: FxHashMap<Inst, (Inst, u64)>,
    reused: FxHashMap<Inst, (Inst, u64)>,
    joined: OrderedMap<Inst, Vec<Inst>>,
    sunk: OrderedMap<Inst, Vec<Inst>>,
    dissolved: OrderedMap<Inst, Vec<u64>>,
    registers: FxHashMap<Inst, Vec<Value>>,
    trackers: FxHashMap<Inst, Inst>,
    /// The loops whose invariants have to be found. With none, all loops are searched if `guesses` is set.
    searched: Vec<Block>,
    /// Whether the tactic is asked for invariants, and values are matched only where they are used.
    pub(crate) guesses: bool,
    /// Whether to cut at each value that is only guessed to be the source's, where that takes no effort.
    pub(crate) probes: bool,
}

/// What is claimed of one value of the source, wherever it is not poison.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    pub bits: Vec<[Bits; 2]>,
    pub range: Option<[Bits; 2]>,
}

/// Which NaN an arithmetic operation gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nans {
    /// The same for the same operands, so that unchanged code is the same terms wherever it moves.
    #[default]
    ByOperands,
    /// Any, at each instruction anew.
    Chosen,
}

/// The rule that a change is checked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Both functions are executed symbolically, memory and all. It takes any change, and needs few hints.
    #[default]
    Simulate,
    /// Only values change, each for a reason that holds of the source: edges, writes and events stay. Each change is
    /// checked by itself. One of another kind sends the whole function to [`Self::Simulate`].
    Replace,
    /// The same, for changes of which each builds on those before it. Facts and masks are not used.
    ReplaceInTurn,
    /// Only edges change, with the phis and the `select`s that go with them, and loops that do nothing may go. No
    /// instruction is there twice.
    Copy,
    /// Calls give way to copies of their callees, and nothing else changes.
    Inline,
    /// The calls of itself with which a function ends become a loop, and nothing else changes.
    Tail,
}

impl Hints {
    /// For a target that no pass stands behind.
    #[doc(hidden)]
    pub fn unaided() -> Self {
        Self { guesses: true, probes: true, ..Self::default() }
    }

    /// As [`Self::unaided`], with cuts only at operands. That is slower, but tries harder at each cut.
    pub fn unaided_and_patient() -> Self {
        Self { guesses: true, ..Self::default() }
    }

    /// Claims that `inst` has the same value on both sides in the bits of `masks`, one mask for each lane.
    /// On a phi at the head of a loop, this is the loop's invariant. With no claim, all bits are tried.
    pub fn agree_on_bits(&mut self, inst: Inst, masks: Vec<Bits>) {
        self.masks.insert(inst, masks);
    }

    /// Claims that the target's `new` has the value of the source's `old`, truncated, extended with zeros, or cast
    /// to another address space.
    /// A mask of `new` limits this claim too. Of writes, it claims that `new` does a part of what `old` did.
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

    /// Says what each block of the target does of the source, and so chooses [`Rule::Copy`].
    #[doc(hidden)]
    pub fn copies(&mut self, copies: Copies) {
        (self.rule, self.copies) = (Rule::Copy, Some(copies.into()));
    }

    /// The same claims, with no induction on the writes that change nothing, and with NaNs as `nans` says.
    #[doc(hidden)]
    pub fn relaxed(&self, nans: Nans) -> Self {
        Self { nans, presumes_nothing: true, ..self.clone() }
    }

    /// Chooses the rule.
    pub fn by_rule(&mut self, rule: Rule) {
        self.rule = rule;
    }

    /// Claims that `new` refines the source's `old`, in the bits that [`Self::agree_on_bits`] says of `old`, and takes
    /// its place wherever the target has left it out.
    pub fn replaces(&mut self, old: Inst, new: Value) {
        self.replacements.insert(old, new);
    }

    /// Claims that the target's load `new` reads the bytes from `offset` on of the source's load `whole`, next to it.
    pub fn loads_part_of(&mut self, new: Inst, whole: Inst, offset: u64) {
        self.wholes.insert(new, (whole, offset));
    }

    /// Claims that the source's `load` reads the bytes from `offset` on of an `earlier` load or store, and that they
    /// have not changed since. That takes [`Rule::ReplaceInTurn`], and [`Self::replaces`] says what takes its place.
    pub fn reuses(&mut self, load: Inst, earlier: Inst, offset: u64) {
        self.reused.insert(load, (earlier, offset));
    }

    /// Claims that the source's `load` [gives way](Self::replaces) to a phi of its block, whose entries are the values of
    /// `accesses`, in order. Each is of the same bytes, which stay as they are until the load. One that is new is a
    /// load at the end of a block that leads nowhere else. That takes [`Rule::ReplaceInTurn`].
    pub fn reuses_on_edges(&mut self, load: Inst, accesses: Vec<Inst>) {
        self.joined.insert(load, accesses);
    }

    /// Claims that the target's `store`, at the start of its block, takes the place of `olds`: one at the end of each
    /// predecessor, in order. That takes [`Rule::Replace`], and no other kind of change.
    pub fn sinks(&mut self, store: Inst, olds: Vec<Inst>) {
        self.sunk.insert(store, olds);
    }

    /// Claims that the target has registers in place of `alloca`: one for each slice between two of the offsets in
    /// `cuts`, which ascend. That takes [`Rule::ReplaceInTurn`].
    pub fn dissolves(&mut self, alloca: Inst, cuts: Vec<u64>) {
        self.dissolved.insert(alloca, cuts);
    }

    /// Claims that these values of the target hold the slices that the source's `read` loads, or copies out, in order.
    pub fn reads_registers(&mut self, read: Inst, registers: Vec<Value>) {
        self.registers.insert(read, registers);
    }

    /// Claims that a loop's new `phi` has the value that the source computes at `old` in the same iteration, from the
    /// loop's phis and from what the loop does not change.
    pub fn tracks(&mut self, phi: Inst, old: Inst) {
        self.trackers.insert(phi, old);
    }

    pub(crate) fn tracked_by(&self, phi: Inst) -> Option<Inst> {
        self.trackers.get(&phi).copied()
    }

    /// Says that the proof needs invariants of the loop at `header`, which are to be searched for: bounds on its
    /// counters, phis that are equal, and memory that stays as it is or that a phi stands for.
    pub fn needs_invariants(&mut self, header: Block) {
        self.guesses = true;
        self.searched.push(header);
    }

    #[doc(hidden)]
    pub fn unfolding(&self) -> Option<&Copies> {
        self.copies.as_deref()
    }

    #[doc(hidden)]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub(crate) fn is_in_turn(&self) -> bool {
        self.rule == Rule::ReplaceInTurn
    }

    pub(crate) fn replacement(&self, old: Inst) -> Option<Value> {
        self.replacements.get(&old).copied()
    }

    pub(crate) fn replacement_count(&self) -> usize {
        self.replacements.len()
    }

    pub(crate) fn whole_of(&self, new: Inst) -> Option<(Inst, u64)> {
        self.wholes.get(&new).copied()
    }

    pub(crate) fn reused_by(&self, load: Inst) -> Option<(Inst, u64)> {
        self.reused.get(&load).copied()
    }

    pub(crate) fn joined(&self) -> impl Iterator<Item = (Inst, &[Inst])> {
        self.joined.iter().map(|(&load, accesses)| (load, &accesses[..]))
    }

    pub(crate) fn sunk(&self) -> impl Iterator<Item = (Inst, &[Inst])> {
        self.sunk.iter().map(|(&store, olds)| (store, &olds[..]))
    }

    pub(crate) fn is_joined(&self, load: Inst) -> bool {
        self.joined.contains_key(&load)
    }

    pub(crate) fn dissolved(&self) -> impl Iterator<Item = (Inst, &[u64])> {
        self.dissolved.iter().map(|(&alloca, cuts)| (alloca, &cuts[..]))
    }

    pub(crate) fn registers_of(&self, read: Inst) -> &[Value] {
        self.registers.get(&read).map_or(&[], |it| it)
    }

    /// Whether it claims that an access became others.
    pub(crate) fn splits_accesses(&self) -> bool {
        !self.dissolved.is_empty() || !self.wholes.is_empty()
    }

    /// Whether no pass stands behind the target.
    #[doc(hidden)]
    pub fn is_unaided(&self) -> bool {
        self.guesses && self.searched.is_empty()
    }

    pub(crate) fn searches(&self, header: Block) -> bool {
        self.searched.is_empty() || self.searched.contains(&header)
    }

    #[doc(hidden)]
    pub fn idle_writes(&self) -> &[Inst] {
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
