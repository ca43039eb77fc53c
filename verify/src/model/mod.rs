//! Values, pointers and memories, as terms.

mod float;
mod memory;
mod pointer;

use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Scalar};
use veriptx_ir::{AddrSpace, Attribute, Flags, Op, Signature, Symbol, Type};

pub(crate) use self::float::{FloatFunction, FloatOperation, Format, Latitude, Rounding};
pub(crate) use self::memory::{Data, Extent, Memories, Memory, MemoryNode, Place};
pub(crate) use self::pointer::{ObjectKind, PROVENANCE_WIDTH, Pointer};
use crate::term::{Term, Terms};

/// The name of an uninterpreted function. A proof holds for every meaning of these, the true one included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    /// One of the model's own, such as the bounds of an object.
    Model(&'static str),
    /// The same, for one numbered thing: a parameter, an object, a partition.
    Numbered(&'static str, u32),
    /// Where an address space lies among generic addresses.
    Window(AddrSpace),
    /// A float operation whose result IEEE 754 fixes, but for the bits of a NaN.
    Float(FloatFunction),
    /// Any other float operation.
    OpenFloat(FloatFunction, Latitude),
    /// The effect of a flag on a value of this type.
    Operation(&'static str, Flags, Type),
    /// Whether a conversion between these types gives poison.
    Poison(&'static str, Type, Type),
    Intrinsic(Symbol, Flags, Arc<Signature>),
    /// What a call that only computes a value gives, or whether it is defined. The types are its arguments'.
    Call(&'static str, Flags, Rc<(Op, Vec<Type>)>),
    /// Whether a scalar of this type breaks an attribute that is left uninterpreted.
    Attribute(Attribute, Type),
    /// An instruction of PTX, by its mnemonic.
    Ptx(Symbol),
    /// The address of a variable or function of PTX.
    Symbol(Symbol),
}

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
    pub fn plain(&self, bits: Term) -> Lane {
        Lane { bits, poison: Term::FALSE, provenance: self.int(PROVENANCE_WIDTH, 0), undef: 0 }
    }

    /// A lane as one term: its provenance, over its poison, over its bits.
    pub fn pack(&self, lane: Lane) -> Term {
        self.concat(self.concat(lane.provenance, lane.poison), lane.bits)
    }

    pub fn packed_width(bits: u32) -> u32 {
        PROVENANCE_WIDTH + 1 + bits
    }

    pub fn unpack(&self, packed: Term) -> Lane {
        let width = self.width(packed) - Self::packed_width(0);
        Lane {
            bits: self.extract(packed, 0, width),
            poison: self.extract(packed, width, 1),
            provenance: self.extract(packed, width + 1, PROVENANCE_WIDTH),
            undef: 0,
        }
    }

    /// The lane of the first arm whose condition holds, or else of the last.
    pub fn lane_cases(&self, arms: &[(Term, Lane)]) -> Lane {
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
