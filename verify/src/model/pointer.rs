//! Provenance and addresses.
//!
//! A byte of memory is named by a provenance and a generic address. A provenance is 32 bits:
//!
//! ```text
//!  31        30 .. 28        27 .. 26   25 .. 0
//!  present   address space   kind       number
//! ```
//!
//! So that two objects differ is most often plain from constant bits, with no solver and no axiom. A pointer
//! made from an integer has none, and takes that of whichever object is at its address when it is used.

use veriptx_ir::AddrSpace;
use veriptx_ir::semantics::{Domain, Sign};

use super::Lane;
use crate::term::{Name, Term, Terms};

pub(crate) const PROVENANCE_WIDTH: u32 = 32;
const NUMBER_WIDTH: u32 = 26;
const KIND_WIDTH: u32 = 2;
const SPACE_WIDTH: u32 = 3;
const SPACE_SHIFT: u32 = NUMBER_WIDTH + KIND_WIDTH;
/// A cluster pointer reaches this block's shared memory (3) or another block's (7). No other space ends in two ones.
const CLUSTER_WIDTH: u32 = 2;

#[derive(Clone, Copy)]
pub(crate) enum ObjectKind {
    /// It was there before the call: a global, or what an ordinary argument points to.
    Outside = 0,
    /// What a `noalias` argument points to.
    Restricted = 1,
    /// An `alloca` or a `byval` copy, which ends with the call.
    Frame = 2,
}

/// The name of one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    pub provenance: Term,
    pub address: Term,
}

impl Terms {
    /// The provenance of object `number`, or of any object of its kind where that is `None`.
    /// `identity` names what is unknown about it.
    pub(crate) fn provenance(
        &self,
        space: AddrSpace,
        kind: ObjectKind,
        number: Option<u32>,
        identity: u32,
    ) -> Term {
        let unknown = |what, width| self.apply(Name::Numbered(what, identity), width, &[]);
        let space = match self.space_code(space) {
            Some(code) => self.with_low_bits(unknown("space", SPACE_WIDTH), code),
            None => unknown("space", SPACE_WIDTH),
        };
        let number = number
            .map_or_else(|| unknown("object", NUMBER_WIDTH), |number| self.int(NUMBER_WIDTH, number.into()));
        self.concat(self.concat(Term::TRUE, space), self.concat(self.int(KIND_WIDTH, kind as u64), number))
    }

    /// The low bits of the space of every object that a pointer to `space` can reach.
    fn space_code(&self, space: AddrSpace) -> Option<Term> {
        match space {
            AddrSpace::CLUSTER_SHARED => Some(self.int(CLUSTER_WIDTH, AddrSpace::SHARED.0.into())),
            _ => space.is_exclusive().then(|| self.int(SPACE_WIDTH, space.0.into())),
        }
    }

    fn with_low_bits(&self, term: Term, low: Term) -> Term {
        match self.width(term) - self.width(low) {
            0 => low,
            high => self.concat(self.extract(term, self.width(low), high), low),
        }
    }

    /// Whether an object can be reached through a pointer to `space`.
    pub fn is_in_space(&self, provenance: Term, space: AddrSpace) -> Term {
        self.space_code(space)
            .map_or(Term::TRUE, |code| self.eq(self.extract(provenance, SPACE_SHIFT, self.width(code)), code))
    }

    fn is_of_kind(&self, provenance: Term, kind: ObjectKind) -> Term {
        self.eq(self.extract(provenance, NUMBER_WIDTH, KIND_WIDTH), self.int(KIND_WIDTH, kind as u64))
    }

    pub fn is_in_frame(&self, provenance: Term) -> Term {
        self.is_of_kind(provenance, ObjectKind::Frame)
    }

    pub fn is_restricted(&self, provenance: Term) -> Term {
        self.is_of_kind(provenance, ObjectKind::Restricted)
    }

    pub fn has_provenance(&self, provenance: Term) -> Term {
        self.is_negative(provenance)
    }

    /// Where `space` starts among generic addresses. Casts keep alignment, so that is a round number.
    pub fn window(&self, space: AddrSpace) -> Term {
        // ptxas counts the addresses of parameters from the first, wherever that is.
        let zeros = if space == AddrSpace::PARAM { 4 } else { 16 };
        match space {
            AddrSpace::GENERIC => self.int(64, 0),
            _ => self.concat(self.apply(Name::Window(space), 64 - zeros, &[]), self.int(zeros, 0)),
        }
    }

    pub fn to_generic(&self, address: Term, space: AddrSpace) -> Term {
        self.add(self.resize(Sign::Unsigned, address, 64), self.window(space))
    }

    /// `addrspacecast`. It names the same byte only if that is in the new space.
    pub(crate) fn cast_pointer(
        &self,
        lane: Lane,
        [from, to]: [AddrSpace; 2],
        width: u32,
        life: Term,
    ) -> Lane {
        let Pointer { provenance, address } = self.settle(lane, from, life);
        let same_byte = self.resize(Sign::Unsigned, self.sub(address, self.window(to)), width);
        if to == AddrSpace::GENERIC {
            return Lane { bits: same_byte, ..lane };
        }
        let fits = if to.is_exclusive() { self.is_in_space(provenance, to) } else { Term::FALSE };
        let stray = self.apply(Name::Numbered("cast to", to.0), width, &[address]);
        Lane { bits: self.ite(fits, same_byte, stray), provenance, ..lane }
    }

    /// The byte that a pointer to `space` names. With no provenance, that depends on `life`, since addresses are reused.
    pub(crate) fn settle(&self, lane: Lane, space: AddrSpace, life: Term) -> Pointer {
        let address = self.to_generic(lane.bits, space);
        let present = self.has_provenance(lane.provenance);
        if present == Term::TRUE {
            return Pointer { provenance: lane.provenance, address };
        }
        let found = self.apply(Name::Model("object at"), PROVENANCE_WIDTH - 1, &[address, life]);
        let object = self.ite(present, self.extract(lane.provenance, 0, PROVENANCE_WIDTH - 1), found);
        Pointer { provenance: self.concat(Term::TRUE, object), address }
    }

    /// `provenance`, written so that its space is plain. It is the same wherever [`Self::is_in_space`] holds.
    pub fn assuming_space(&self, provenance: Term, space: AddrSpace) -> Term {
        let Some(code) = self.space_code(space) else { return provenance };
        let code = self.with_low_bits(self.extract(provenance, SPACE_SHIFT, SPACE_WIDTH), code);
        self.concat(self.concat(Term::TRUE, code), self.extract(provenance, 0, SPACE_SHIFT))
    }

    pub(crate) fn offset(&self, pointer: Pointer, bytes: u64) -> Pointer {
        Pointer { address: self.add(pointer.address, self.int(64, bytes)), ..pointer }
    }

    pub fn is_aligned(&self, address: Term, align: u64) -> Term {
        match align.trailing_zeros().min(self.width(address)) {
            0 => Term::TRUE,
            bits => {
                // So all the aligned offsets from one pointer ask the same.
                let (base, offset) = self.split_offset(address);
                let rest = self.constant(offset.resize(bits).resize(offset.width()));
                self.is_zero(self.extract(base.map_or(rest, |base| self.add(base, rest)), 0, bits))
            }
        }
    }
}
