//! All that is known of one value.

use veriptx_ir::Type;

use super::lanes::each_lane;
use super::{Known, Lanes, Range};

#[derive(Clone)]
pub(super) struct Fact {
    pub lanes: Lanes<Known>,
    /// For all lanes together. `None` past 64 bits.
    pub range: Option<Range>,
}

impl Fact {
    pub fn nothing(ty: &Type) -> Self {
        Self::of_lanes(each_lane(ty, Known::nothing))
    }

    pub fn of_lanes(lanes: Lanes<Known>) -> Self {
        let range = lanes.iter().map(Range::of_known).reduce(|a, b| Some(a?.either(b?))).flatten();
        Self { lanes, range }
    }

    pub fn says_nothing(&self) -> bool {
        self.lanes.iter().all(|lane| lane.mask().is_zero())
            && self.range.is_none_or(|it| Some(it) == Range::full(it.width))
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
}
