//! The memory that one instruction may read and change.

use veriptx_ir::analysis::Region;

use super::{Location, Overlap};

/// Other threads count: an event reads what it publishes to them, and changes what they may write.
#[derive(Clone, Debug)]
pub struct Footprint {
    /// The destination of a plain store, `memset`, `memcpy` or `memmove`, which it writes in full.
    pub written: Option<Location>,
    /// The object whose life it ends.
    pub ended: Option<Location>,
    pub(super) read: Vec<Location>,
    /// What else it may change through its operands.
    pub(super) changed: Vec<Location>,
    pub(super) publishes: Region,
    pub(super) changes: Region,
    /// The function does nothing after it, so all but the stack is left for others to see.
    pub(super) is_last: bool,
}

impl Footprint {
    pub(super) const EMPTY: Self = Self {
        written: None,
        ended: None,
        read: Vec::new(),
        changed: Vec::new(),
        publishes: Region::Nothing,
        changes: Region::Nothing,
        is_last: false,
    };

    /// What it reads through its operands.
    pub fn read_locations(&self) -> &[Location] {
        &self.read
    }

    /// Whether it may read `location` other than through its operands.
    pub fn publishes(&self, location: &Location) -> bool {
        location.is_in(self.publishes)
            || location.is_in(self.changes)
            || (self.is_last && location.outlives_function())
    }

    /// Whether the bytes of `location` may be different after it, given that no leaf has changed.
    pub fn may_change(&self, location: &Location) -> bool {
        // A release changes nothing itself, but it may hand the bytes to another thread.
        let is_released = self.publishes == Region::Everything && location.is_in(self.publishes);
        is_released
            || location.is_in(self.changes)
            || self.changed_locations().any(|changed| location.overlap(changed) != Overlap::None)
    }

    fn changed_locations(&self) -> impl Iterator<Item = &Location> {
        self.written.iter().chain(&self.ended).chain(&self.changed)
    }

    /// Each piece of memory that it touches, and whether it may change it.
    /// `None` is memory that no operand names.
    pub fn pieces(&self) -> impl Iterator<Item = (Option<&Location>, bool)> {
        let is_wide = |region| !matches!(region, Region::Nothing | Region::Operands);
        let unnamed = self.is_last || is_wide(self.publishes) || is_wide(self.changes);
        let read = self.read.iter().map(|location| (Some(location), false));
        let changed = self.changed_locations().map(|location| (Some(location), true));
        let defines = is_wide(self.changes) || self.publishes == Region::Everything;
        changed.chain(read).chain(unnamed.then_some((None, defines)))
    }
}
