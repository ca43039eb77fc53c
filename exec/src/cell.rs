//! Up to 64 bits of a running thread's value, with which of them are defined.

/// A bit that is set in `undef` was never initialised, and is zero in `bits`. Poison is the one exception.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub bits: u64,
    pub undef: u64,
}

impl Cell {
    pub const POISON: Self = Self { bits: u64::MAX, undef: u64::MAX };

    pub fn defined(bits: u64) -> Self {
        Self { bits, undef: 0 }
    }

    /// `width` bits, none of them initialised.
    pub fn uninitialised(width: u32) -> Self {
        Self { bits: 0, undef: low_bits(width) }
    }

    pub fn is_defined(self) -> bool {
        self.undef == 0
    }

    pub fn is_poison(self) -> bool {
        self.bits & self.undef != 0
    }
}

/// A mask of `width` bits, or of all 64.
pub(super) fn low_bits(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}
