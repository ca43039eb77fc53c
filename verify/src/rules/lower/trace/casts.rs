//! Casts between a state space and the generic addresses.
//!
//! Each space is a window among those, but `cvta` of an address outside the window is undefined. So a cast of the
//! target adds or takes off the window's start only on the paths on which the source has that pointer in that space.
//! If the source makes the same cast of some other pointer, both get one unknown. Any other gives an unknown of its own.
//!
//! The IR's cast to generic is a sum, wherever the pointer is. So is `cvta`, but for shared memory, where ptxas keeps
//! only 32 bits. There it needs a pointer that is sure to be in the window, or that has no more bits. With no certificate,
//! `cvta.global` is taken for a sum on every path.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, CastOp, Inst, Op, Type, Value};

use super::{Definition, Tracer};
use crate::rules::lower::data::{Lane, Lanes};
use crate::term::Term;

/// How many paths are remembered for one pointer.
const MAX_PATHS: usize = 64;

/// Why a pointer is taken to be in a space.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::rules::lower) enum Evidence {
    /// It is the start of an object there.
    Object,
    /// It is accessed there. That says nothing until the events before the access have returned.
    Access,
    /// It was cast from there, or computed from such a pointer. That need not be reversible.
    Cast,
}

/// A path condition, and the index of the source's next step there.
type Path = (Term, usize);

/// Pointers are generic here.
#[derive(Default)]
pub(in crate::rules::lower) struct Casts {
    /// Pointers of the source, with a space, and the path conditions under which they are known to be in it.
    within: FxHashMap<(Term, AddrSpace, Evidence), SmallVec<[Path; 1]>>,
    /// What the source's casts to a space gave, where it did not know the space.
    narrowed: FxHashMap<(Term, AddrSpace), Term>,
}

impl Casts {
    /// The path conditions under each of which a `cvta` in this direction is linear at the generic `pointer`.
    /// The source is past each event before its step `passed`.
    pub fn paths_within(
        &self,
        pointer: Term,
        space: AddrSpace,
        to_generic: bool,
        passed: usize,
    ) -> SmallVec<[Term; 2]> {
        let paths = |evidence| self.within.get(&(pointer, space, evidence)).into_iter().flatten();
        let is_sum = to_generic && !matches!(space, AddrSpace::SHARED | AddrSpace::CLUSTER_SHARED);
        let accesses = paths(Evidence::Access).filter(|it| is_sum || it.1 <= passed);
        let casts = paths(Evidence::Cast).filter(|_| is_sum);
        paths(Evidence::Object).chain(accesses).chain(casts).map(|it| it.0).collect()
    }

    pub fn narrowed(&self, pointer: Term, space: AddrSpace) -> Option<Term> {
        self.narrowed.get(&(pointer, space)).copied()
    }
}

impl Tracer<'_> {
    /// The cast of an address that is in its window.
    pub(super) fn cast_pointer(&self, address: Term, from: AddrSpace, to: &Type) -> Term {
        let (t, space) = (self.t, to.address_space().unwrap_or_default());
        let mut wide = t.resize(Sign::Unsigned, address, 64);
        if from != space {
            wide = t.sub(t.add(wide, self.world.window(from)), self.world.window(space));
        }
        t.resize(Sign::Unsigned, wide, self.width_of(to))
    }

    /// On this path the source has the generic `pointer`, and it is in `space`.
    pub(super) fn note_within(&mut self, pointer: Term, space: AddrSpace) {
        self.note_within_if(self.at.reach, pointer, space, Evidence::Object);
    }

    pub(super) fn note_within_if(
        &mut self,
        reach: Term,
        pointer: Term,
        space: AddrSpace,
        evidence: Evidence,
    ) {
        if self.is_source() && space != AddrSpace::GENERIC {
            let paths =
                self.trace.casts.within.entry((pointer, self.world.space(space), evidence)).or_default();
            if paths.len() < MAX_PATHS && !paths.iter().any(|it| it.0 == reach || it.0 == Term::TRUE) {
                paths.push((reach, self.trace.steps.len()));
            }
        }
    }

    /// The space that the source's generic `pointer` is known to point into.
    pub(super) fn space_of(&self, pointer: Value) -> Option<AddrSpace> {
        let origin = self.origins.filter(|_| *self.function.type_of(pointer) == Type::PTR)?.of(pointer)?;
        Some(origin.space).filter(|&it| it != AddrSpace::GENERIC)
    }

    pub(super) fn note_pointer(&mut self, pointer: Value, lanes: &[Lane]) {
        if let (Some(space), [lane]) = (self.space_of(pointer), lanes) {
            // A constant is the same on every path.
            let reach = if matches!(pointer, Value::Const(_)) { Term::TRUE } else { self.at.reach };
            let is_object = matches!(pointer, Value::Param(_))
                || matches!(self.function.definition(pointer), Some(Op::Alloca { .. }));
            self.note_within_if(
                reach,
                lane.bits,
                space,
                if is_object { Evidence::Object } else { Evidence::Cast },
            );
        }
    }

    /// Where the source's phi or select of pointers into one space takes `undef`, that is the space's first address.
    pub(super) fn settle_undefined(&self, choice: Inst, lanes: &mut [Lane]) {
        if let ([lane], true) = (lanes, self.is_source())
            && [lane.poison, lane.undef].contains(&Term::TRUE)
            && let Some(space) = self.space_of(choice.into())
        {
            lane.bits = self.world.window(space);
        }
    }

    /// `addrspacecast`. `operand` is `None` in a constant.
    pub(super) fn cast_lanes(
        &mut self,
        operand: Option<Value>,
        lanes: &[Lane],
        [from, to]: [&Type; 2],
    ) -> Lanes {
        let spaces = [from, to].map(|it| self.world.space(it.address_space().unwrap_or_default()));
        let cast = |lane: &Lane| {
            let bits = match self.is_source() {
                true => self.cast_in_source(operand, lane.bits, spaces),
                false => self.cast_in_target(operand, lane.bits, spaces),
            };
            lane.map(self.t.resize(Sign::Unsigned, bits, self.width_of(to)))
        };
        lanes.iter().map(cast).collect()
    }

    fn cast_in_source(&mut self, operand: Option<Value>, address: Term, [from, to]: [AddrSpace; 2]) -> Term {
        let (world, pointer) = (self.world, self.cast_pointer(address, from, &Type::PTR));
        self.note_within_if(
            if operand.is_some() { self.at.reach } else { Term::TRUE },
            pointer,
            from,
            Evidence::Cast,
        );
        let linear = self.t.sub(pointer, world.window(to));
        if to == AddrSpace::GENERIC || to == from {
            return linear;
        }
        let paths = self.trace.casts.paths_within(pointer, to, false, usize::MAX);
        let is_known = operand.and_then(|it| self.space_of(it)).map(|it| world.space(it)) == Some(to)
            || paths.iter().any(|&it| it == Term::TRUE || it == self.at.reach);
        if let Some(result) = is_known.then_some(linear).or(self.trace.casts.narrowed(pointer, to)) {
            return result;
        }
        let unknown = self.define(64, Definition::Like(linear));
        self.trace.zeros.casts.insert(unknown, linear);
        self.trace.casts.narrowed.insert((pointer, to), unknown);
        unknown
    }

    /// The reader also casts the address of a variable, which is in its window.
    fn cast_in_target(&mut self, operand: Option<Value>, address: Term, [from, to]: [AddrSpace; 2]) -> Term {
        let (t, address) = (self.t, self.t.resize(Sign::Unsigned, address, 64));
        let linear = t.sub(t.add(address, self.world.window(from)), self.world.window(to));
        let definition = operand.and_then(|it| self.function.definition(it));
        let is_short = to == AddrSpace::GENERIC && t.extract(address, 32, 32) == t.int(32, 0);
        // Another back end may step a global address round a loop, through values that the source never has.
        let is_sum = [from, to] == [AddrSpace::GLOBAL, AddrSpace::GENERIC] && !self.world.is_described();
        if is_short || is_sum || !matches!(definition, Some(Op::Cast { op: CastOp::IntToPtr, .. })) {
            return linear;
        }
        let to_generic = to == AddrSpace::GENERIC;
        let space = if to_generic { from } else { to };
        self.define(64, Definition::Cast { address, linear, space, to_generic, reach: self.at.reach })
    }
}
