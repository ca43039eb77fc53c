//! Objects: where they lie, and what those that never change hold.

use cranelift_entity::EntityRef;
use smallvec::smallvec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, BinaryOp, Constant, ConstantKind, Inst, Op, Type, Value};

use super::{Machine, Outcome, Role, World};
use crate::model::{Data, Lane, Lanes, Memory, Place, Pointer};
use crate::term::{Name, Term};

/// A larger initializer is left unknown.
const MAX_KNOWN_LANES: u64 = 64;

#[derive(Clone, Copy)]
pub(super) struct Object {
    /// A generic address.
    pub base: Term,
    pub size: Term,
    pub is_immortal: bool,
    /// The memory to read it from, if it never changes.
    pub contents: Option<Memory>,
}

impl Object {
    pub fn mortal(base: Term, size: Term) -> Self {
        Self { base, size, is_immortal: false, contents: None }
    }
}

impl World<'_> {
    /// What is true of any object, for the one that `term` is the address of: it fits in its address space,
    /// and fills no more than half of all addresses.
    pub fn axiom_about(&self, term: Term) -> Option<Term> {
        let (t, layout) = (self.terms, &self.surroundings.module.layout);
        let &(provenance, Object { base, size, .. }) = self.objects.borrow().get(&term)?;
        let fits = |space: AddrSpace| {
            let start = t.sub(base, t.to_generic(t.int(64, 0), space));
            let last = t.int(64, u64::MAX >> (64 - layout.pointer_width(space)));
            let fits = t.and(
                t.at_most(Sign::Unsigned, start, last),
                t.at_most(Sign::Unsigned, size, t.sub(last, start)),
            );
            t.implies(t.is_in_space(provenance, space), fits)
        };
        let spaces =
            [AddrSpace::GENERIC, AddrSpace::GLOBAL, AddrSpace::SHARED, AddrSpace::CONSTANT, AddrSpace::LOCAL];
        // An alloca that is too large is never made, and says nothing of the paths that do not make it.
        let is_possible = t.at_most(Sign::Unsigned, size, t.int(64, 1 << 15));
        let is_vouched_for = t.or(
            is_possible,
            t.truth(t.eq(size, t.apply(Name::Model("size"), 64, &[provenance])) == Term::TRUE),
        );
        let is_null = if self.is_null_valid { Term::FALSE } else { t.is_zero(base) };
        Some(t.implies(
            is_vouched_for,
            t.and(t.not(t.or(is_null, t.is_negative(size))), t.all(spaces.map(fits))),
        ))
    }

    pub(super) fn constant_memory(&self) -> Memory {
        self.memories.arbitrary(self.terms.apply(Name::Model("constant memory"), 32, &[]))
    }
}

impl<R: Role> Machine<'_, R> {
    /// `address` is the object's in its own space.
    pub(super) fn add_object(&mut self, provenance: Term, address: Term, object: Object) {
        self.objects.insert(provenance, object);
        self.world.initialised.borrow_mut().extend([(address, true), (object.base, true)]);
        self.world.objects.borrow_mut().insert(address, (provenance, object));
    }

    pub(super) fn alloca(&mut self, inst: Inst, element: &Type, align: u64, count: Lane) -> Outcome<Lanes> {
        let (t, ty) = (self.terms, &self.function[inst].ty);
        self.require(self.world.is_well_defined(count))?;
        let number = (self.params.len() + inst.index()) as u32;
        let provenance = self.new_object(inst, false);
        let bits = self.aligned_address(Name::Numbered("alloca", number), self.width_of(ty), align);
        let each = t.int(64, self.world.surroundings.module.layout.alloc_size(element));
        let size = t.binary(BinaryOp::Mul, t.resize(Sign::Unsigned, count.bits, 64), each);
        let is_literal = matches!(self.function[inst].op, Op::Alloca { count: Value::Const(_), .. });
        if !is_literal || !t.is_constant(size) {
            // This names the size in the source, and so holds the target to it.
            self.require(t.eq(size, t.apply(Name::Numbered("size of alloca", number), 64, &[])))?;
        }
        let base = t.to_generic(bits, ty.address_space().unwrap_or_default());
        let is_immortal = !self.side.marked.contains(&inst);
        self.add_object(provenance, bits, Object { is_immortal, ..Object::mortal(base, size) });
        Ok(smallvec![Lane { provenance, ..t.plain(bits) }])
    }

    /// Whether `len` bytes from a generic address lie in the object.
    pub(super) fn in_bounds(&self, provenance: Term, address: Term, len: Term) -> Term {
        let t = self.terms;
        let Object { base, size, .. } = self.objects.get(&provenance).copied().unwrap_or_else(|| {
            let [base, size] = ["base", "size"].map(|what| t.apply(Name::Model(what), 64, &[provenance]));
            self.world.objects.borrow_mut().insert(base, (provenance, Object::mortal(base, size)));
            Object::mortal(base, size)
        });
        let offset = t.sub(address, base);
        t.and(t.at_most(Sign::Unsigned, offset, size), t.at_most(Sign::Unsigned, len, t.sub(size, offset)))
    }

    /// A memory that holds a constant global, as far as its initializer is plain.
    pub(super) fn constant_contents(&mut self, start: Pointer, initializer: Option<&Constant>) -> Memory {
        let unknown = self.world.constant_memory();
        let mut is_plain = true;
        initializer.inspect(|it| {
            it.walk(&mut |part| {
                is_plain &= !matches!(part.kind, ConstantKind::Undef | ConstantKind::Address(_))
            })
        });
        let is_small = |it: &&Constant| {
            it.ty.lane_count() <= MAX_KNOWN_LANES
                && it.ty.lane_types().iter().all(|lane| self.width_of(lane) <= 128)
        };
        let Some(initializer) = initializer.filter(|_| is_plain).filter(is_small) else { return unknown };
        let lanes = self.constant(initializer);
        let write = |memory, (extent, data): (_, Data)| {
            self.world.memories.write(Place::default(), memory, extent, data)
        };
        self.writes_of(start, &initializer.ty, &lanes).into_iter().fold(unknown, write)
    }
}
