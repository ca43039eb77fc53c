//! Flags on instructions.

use std::ops::BitOr;

/// The flags that make poison, and the fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Implies `nusw`, which is not set beside it.
    pub const INBOUNDS: Self = Self(1);
    pub const NUSW: Self = Self(1 << 1);
    pub const NUW: Self = Self(1 << 2);
    pub const NSW: Self = Self(1 << 3);
    pub const EXACT: Self = Self(1 << 4);
    pub const DISJOINT: Self = Self(1 << 5);
    pub const NNEG: Self = Self(1 << 6);
    pub const SAMESIGN: Self = Self(1 << 7);
    pub const REASSOC: Self = Self(1 << 8);
    pub const NNAN: Self = Self(1 << 9);
    pub const NINF: Self = Self(1 << 10);
    pub const NSZ: Self = Self(1 << 11);
    pub const ARCP: Self = Self(1 << 12);
    pub const CONTRACT: Self = Self(1 << 13);
    pub const AFN: Self = Self(1 << 14);
    /// Every fast-math flag.
    pub const FAST: Self = Self(0x7f << 8);

    /// Each flag with its spelling, in the order that LLVM prints them.
    pub const KEYWORDS: [(Self, &str); 15] = [
        (Self::INBOUNDS, "inbounds"),
        (Self::NUSW, "nusw"),
        (Self::NUW, "nuw"),
        (Self::NSW, "nsw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::NNEG, "nneg"),
        (Self::SAMESIGN, "samesign"),
        (Self::REASSOC, "reassoc"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
        (Self::ARCP, "arcp"),
        (Self::CONTRACT, "contract"),
        (Self::AFN, "afn"),
    ];

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, all: Self) -> bool {
        self.0 & all.0 == all.0
    }

    pub fn intersects(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn without(self, dropped: Self) -> Self {
        Self(self.0 & !dropped.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
