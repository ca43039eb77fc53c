//! All that is known of one value, and what the knowledge rests on.

use smallvec::SmallVec;
use veriptx_ir::{Inst, Type};

use super::lanes::each_lane;
use super::{Known, Lanes, Range};

#[derive(Clone, PartialEq)]
pub(super) struct Fact {
    pub lanes: Lanes<Known>,
    /// For all lanes together. `None` past 64 bits.
    pub range: Option<Range>,
    /// The length of the chain of instructions that it rests on.
    pub depth: u8,
    /// The loop phis whose bounds it rests on.
    pub premises: SmallVec<[Inst; 2]>,
}

impl Fact {
    pub fn nothing(ty: &Type) -> Self {
        Self::of_lanes(each_lane(ty, Known::nothing))
    }

    pub fn of_lanes(lanes: Lanes<Known>) -> Self {
        let range = lanes.iter().map(Range::of_known).reduce(|a, b| Some(a?.either(b?))).flatten();
        Self { lanes, range, depth: 0, premises: SmallVec::new() }
    }

    pub fn says_nothing(&self) -> bool {
        self.lanes.iter().all(|lane| lane.mask().is_zero())
            && self.range.is_none_or(|it| Some(it) == Range::full(it.width))
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        (&self.lanes, self.range) == (&other.lanes, other.range)
    }

    pub fn with_known(self, known: &Known) -> Self {
        let lanes = self.lanes.iter().map(|lane| lane.both(known)).collect();
        Self { lanes, ..self }.within(Range::of_known(known))
    }

    pub fn within(mut self, range: Option<Range>) -> Self {
        if let Some((old, new)) = self.range.zip(range).filter(|(old, new)| old.width == new.width) {
            let known = self.range.insert(old.both(new)).known();
            self.lanes.iter_mut().for_each(|lane| *lane = lane.both(&known));
        }
        self
    }

    /// Notes that it follows from `others`.
    pub fn resting_on<'f>(mut self, others: impl IntoIterator<Item = &'f Self>) -> Self {
        for other in others {
            self.depth = self.depth.max(other.depth);
            self.premises.extend(other.premises.iter().copied());
        }
        self.premises.sort();
        self.premises.dedup();
        self
    }
}
