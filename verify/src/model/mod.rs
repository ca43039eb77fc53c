//! Values, pointers and memories, as terms.

mod coverage;
mod memory;
mod pointer;

use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Scalar};

pub use self::coverage::unmodelled;
pub(crate) use self::coverage::unmodelled_values;
pub use self::memory::Place;
pub(crate) use self::memory::{Data, Extent, Found, Memories, MemoryNode};
pub(crate) use self::pointer::{ObjectKind, PROVENANCE_WIDTH, Pointer};
pub(crate) use crate::term::Memory;
use crate::term::{Term, Terms};

/// Which sources of `undef` a value may depend on, as a set hashed to 64 bits. Empty for most values.
pub(crate) type Origins = u64;

/// One scalar of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lane {
    pub bits: Term,
    pub poison: Term,
    /// The object that a pointer may reach. Zero for an integer, and for a pointer made from one.
    pub provenance: Term,
    pub undef: Origins,
}

/// A value of any type, flattened.
pub(crate) type Lanes = SmallVec<[Lane; 1]>;

impl Lane {
    pub fn scalar(self) -> Scalar<Term> {
        Scalar { bits: self.bits, poison: self.poison }
    }

    pub fn with_scalar(self, Scalar { bits, poison }: Scalar<Term>) -> Self {
        Self { bits, poison, ..self }
    }
}

impl Terms {
    /// A lane that is neither poison nor a pointer.
    pub(crate) fn plain(&self, bits: Term) -> Lane {
        Lane { bits, poison: Term::FALSE, provenance: self.int(PROVENANCE_WIDTH, 0), undef: 0 }
    }

    /// A lane as one term: its provenance, over its poison, over its bits.
    pub(crate) fn pack(&self, lane: Lane) -> Term {
        self.concat(self.concat(lane.provenance, lane.poison), lane.bits)
    }

    pub fn packed_width(bits: u32) -> u32 {
        PROVENANCE_WIDTH + 1 + bits
    }

    pub(crate) fn unpack(&self, packed: Term) -> Lane {
        let width = self.width(packed) - Self::packed_width(0);
        Lane {
            bits: self.extract(packed, 0, width),
            poison: self.extract(packed, width, 1),
            provenance: self.extract(packed, width + 1, PROVENANCE_WIDTH),
            undef: 0,
        }
    }

    /// The lane of the first arm whose condition holds, or else of the last.
    pub(crate) fn lane_cases(&self, arms: &[(Term, Lane)]) -> Lane {
        let part =
            |get: fn(&Lane) -> Term| self.cases(arms.iter().map(|(condition, lane)| (*condition, get(lane))));
        Lane {
            bits: part(|lane| lane.bits),
            poison: part(|lane| lane.poison),
            provenance: part(|lane| lane.provenance),
            undef: arms.iter().fold(0, |origins, (_, lane)| origins | lane.undef),
        }
    }
}
