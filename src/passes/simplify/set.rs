//! Sets of the members of one region, each in one number.

use std::ops::{BitAnd, BitOr, Sub};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Set(u128);

impl Set {
    pub const CAPACITY: usize = u128::BITS as usize;

    pub fn of(index: usize) -> Self {
        Self(1 << index)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    /// In rising order, so operands come before their users.
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lowest = self.0.trailing_zeros() as usize;
            self.0 &= self.0.checked_sub(1)?;
            Some(lowest)
        })
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices.into_iter().map(Self::of).fold(Self::default(), Self::bitor)
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Set {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
