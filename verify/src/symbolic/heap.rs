//! `malloc` and `calloc`. Each is an event that gives a new object.

use veriptx_ir::analysis::Allocator;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{AddrSpace, Inst};

use super::{Machine, Partition, Role};
use crate::model::{Data, Extent, Lane, Pointer};
use crate::term::Term;

impl<R: Role> Machine<'_, R> {
    /// Whether an offset has taken `pointer` out of its object and made it null. `free` then leaves the object alone.
    pub(super) fn is_stray_null(&self, pointer: Lane) -> Term {
        let (t, Pointer { provenance, address }) = (self.terms, self.settle(pointer, AddrSpace::GENERIC));
        let zero = t.int(64, 0);
        t.and(t.eq(address, zero), t.not(self.in_bounds(provenance, address, zero)))
    }

    /// The pointer that the call gives, from the arbitrary `reply`. It may be null, and then reaches nothing.
    pub(super) fn allocate(&mut self, inst: Inst, allocator: Allocator, reply: Lane) -> Lane {
        let t = self.terms;
        // In a loop each call makes another object, and no one number can stand for them all.
        let repeats = self.side.parents[inst].is_none_or(|block| self.side.header_of(block).is_some());
        let provenance = match repeats {
            true => t.concat(Term::TRUE, t.extract(reply.provenance, 0, t.width(reply.provenance) - 1)),
            false => self.new_object(inst, true),
        };
        let data = match allocator {
            Allocator::Calloc => Data::Splat(t.plain(t.int(8, 0))),
            _ => Data::Same(self.new_contents(Partition::OPEN)),
        };
        self.overwrite(Partition::OPEN, Extent::Object(provenance), data);
        Lane { provenance, ..t.plain(reply.bits) }
    }
}
