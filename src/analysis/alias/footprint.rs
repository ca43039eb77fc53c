//! The memory that one instruction may read and change.

use veriptx_ir::analysis::Region;

use super::Location;

/// Other threads count: an event reads what it publishes to them, and changes what they may write.
#[derive(Clone, Debug)]
pub struct Footprint {
    /// The destination of a plain store, `memset`, `memcpy` or `memmove`, which it writes in full.
    pub written: Option<Location>,
    /// The object whose life it ends.
    pub ended: Option<Location>,
    pub is_event: bool,
    pub(super) passes_on_addresses: bool,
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
        is_event: false,
        passes_on_addresses: false,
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

    /// The one location that it reads, if it does nothing else.
    pub fn only_read(&self) -> Option<&Location> {
        self.read.first().filter(|_| self.pieces().count() == 1)
    }

    /// Whether it touches memory, or is an event.
    pub fn matters(&self) -> bool {
        self.is_event || self.pieces().next().is_some()
    }

    /// Whether it may read `location` other than through its operands, if others know of the object.
    pub(super) fn publishes(&self, location: &Location) -> bool {
        location.is_in(self.publishes) || location.is_in(self.changes)
    }

    /// The same, for changing it.
    pub(super) fn lets_others_change(&self, location: &Location) -> bool {
        // A release changes nothing itself, but it may hand the bytes to another thread.
        location.is_in(self.changes)
            || (self.publishes == Region::Everything && location.is_in(self.publishes))
    }

    pub(crate) fn changed_locations(&self) -> impl Iterator<Item = &Location> {
        self.written.iter().chain(&self.ended).chain(&self.changed)
    }

    /// Each piece of memory that it touches, and whether it may change it.
    /// `None` is memory that no operand names.
    pub fn pieces(&self) -> impl Iterator<Item = (Option<&Location>, bool)> {
        let is_wide = |region| !matches!(region, Region::Nothing | Region::Operands);
        let unnamed =
            self.is_last || self.passes_on_addresses || is_wide(self.publishes) || is_wide(self.changes);
        let read = self.read.iter().map(|location| (Some(location), false));
        let changed = self.changed_locations().map(|location| (Some(location), true));
        let defines = is_wide(self.changes) || self.publishes == Region::Everything;
        changed.chain(read).chain(unnamed.then_some((None, defines)))
    }
}
