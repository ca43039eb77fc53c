//! Two sources of claims as one.

use veriptx_verify::rules::lower::{Accepts, Access, Bond, Claims, Equality, Lane, Partner, Read};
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

    fn read(&mut self, read: Read<'_>, accepts: Accepts<'_, Partner>) -> bool {
        self.0.read(read, accepts) || self.1.read(read, accepts)
    }

    fn piece(&mut self, old: &Access, address: Term, next: u64) -> u64 {
        let likely = self.0.piece(old, address, next);
        self.1.piece(old, address, likely)
    }

    fn bonds(&mut self, loops: [usize; 2]) -> Vec<Bond> {
        [self.0.bonds(loops), self.1.bonds(loops)].concat()
    }
}
