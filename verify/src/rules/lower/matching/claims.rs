//! What the matcher needs to be told: which part of the source each part of the target stands for.
//!
//! The answers come from the emitter's certificate or from a search, and are not trusted. Each is offered to a function
//! that proves it, and only that function keeps it.

use veriptx_ir::AddrSpace;

use crate::rules::lower::data::Lane;
use crate::rules::lower::trace::Traced;
use crate::symbolic::Point;
use crate::term::Term;

/// Says whether a claim is proved. The last that is, counts.
pub type Accepts<'c, T> = &'c mut dyn FnMut(T) -> bool;

/// The low bits of a term of the target, plus `bias`, are `value`.
#[derive(Clone, Copy)]
pub struct Equality {
    pub value: Term,
    pub bias: Term,
    /// For an edge of a switch: the condition for reaching the switch, and what it tests.
    pub switch: Option<[Term; 2]>,
}

/// Part of an access of the target.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub step: &'a Traced,
    /// This and `address` are in the source's terms.
    pub at: Point,
    pub address: Term,
    /// How many of its bytes lie below `address`, and how many follow there.
    pub done: u64,
    pub left: u64,
}

/// A piece starts `offset` bytes into the access that this step of the source makes.
#[derive(Clone, Copy)]
pub struct Partner {
    pub step: usize,
    pub offset: u64,
}

/// The bits from `low` up of a register that the target carries round a loop are a lane of the source, as an address in
/// `space`. One register may hold several lanes of a vector.
#[derive(Clone, Copy)]
pub struct Bond {
    pub old: usize,
    pub new: usize,
    pub low: u32,
    pub space: AddrSpace,
}

/// Those that take [`Accepts`] say whether it did.
pub trait Claims {
    /// `meaning` is `term` with its operands in the source's terms.
    fn value(&mut self, term: Term, meaning: Term, accepts: Accepts<'_, Equality>) -> bool;

    /// A path condition of the source that equals `reach`, which is not one of them.
    fn path(&mut self, reach: Term, accepts: Accepts<'_, Term>) -> bool;

    /// The target has been found on this path of the source.
    fn reached(&mut self, _reach: Term) {}

    /// Whether it is worth asking if a branch on `new` is one on `old`.
    fn may_be(&mut self, old: Lane, new: Term) -> bool;

    fn read(&mut self, read: Piece<'_>, accepts: Accepts<'_, Partner>) -> bool;

    /// What a write or a volatile read may stand for, the likeliest first. `due` is what comes next in the source.
    fn ordered(&mut self, piece: Piece<'_>, due: Partner) -> Vec<Partner>;

    /// For a loop of the source and one of the target, the likeliest first.
    fn bonds(&mut self, loops: [usize; 2]) -> Vec<Bond>;
}
