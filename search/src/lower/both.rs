//! Two sources of claims as one.

use veriptx_verify::rules::lower::{Accepts, Bond, Claims, Equality, Lane, Partner, Piece};
use veriptx_verify::term::Term;

/// The second is asked what the first does not know.
pub(super) struct Both<A, B>(pub A, pub B);

impl<A: Claims, B: Claims> Claims for Both<A, B> {
    fn value(&mut self, term: Term, meaning: Term, accepts: Accepts<'_, Equality>) -> bool {
        self.0.value(term, meaning, accepts) || self.1.value(term, meaning, accepts)
    }

    fn path(&mut self, reach: Term, accepts: Accepts<'_, Term>) -> bool {
        self.0.path(reach, accepts) || self.1.path(reach, accepts)
    }

    fn reached(&mut self, reach: Term) {
        self.0.reached(reach);
        self.1.reached(reach);
    }

    fn may_be(&mut self, old: Lane, new: Term) -> bool {
        self.0.may_be(old, new) && self.1.may_be(old, new)
    }

    fn read(&mut self, read: Piece<'_>, accepts: Accepts<'_, Partner>) -> bool {
        self.0.read(read, accepts) || self.1.read(read, accepts)
    }

    fn ordered(&mut self, piece: Piece<'_>, due: Partner) -> Vec<Partner> {
        [self.0.ordered(piece, due), self.1.ordered(piece, due)].concat()
    }

    fn bonds(&mut self, loops: [usize; 2]) -> Vec<Bond> {
        [self.0.bonds(loops), self.1.bonds(loops)].concat()
    }
}
