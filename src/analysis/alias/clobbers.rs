//! Which writes miss a read so plainly that the validator needs no solver to see it.
//!
//! A load may be reused or moved past any number of those.

use veriptx_ir::analysis::{Cfg, Escapes, ModuleEffects, constant_offset, underlying_object};
use veriptx_ir::{AddrSpace, Function, Inst, Module, Op, Value};

use super::location::Object;
use super::{Aliasing, Location, Overlap};
use crate::analysis::undef::Undefs;

/// Alias analysis, as questions about the instructions of one function.
#[derive(Clone, Copy)]
pub struct Clobbers<'f> {
    pub(crate) module: &'f Module,
    pub(crate) function: &'f Function,
    pub(crate) aliasing: &'f Aliasing,
    pub(crate) undefs: &'f Undefs<'f>,
}

impl Clobbers<'_> {
    /// Calls `work` with those of `function`.
    pub(crate) fn with<T>(
        module: &Module,
        effects: &ModuleEffects,
        function: &Function,
        cfg: &Cfg,
        work: impl FnOnce(Clobbers<'_>) -> T,
    ) -> T {
        let aliasing = Aliasing::new(module, effects, function, cfg, &Escapes::new(module, function));
        work(Clobbers { module, function, aliasing: &aliasing, undefs: &Undefs::new(module, function) })
    }
}

impl<'f> Clobbers<'f> {
    /// The pointer and the bytes of a plain load or store.
    pub(crate) fn place(&self, inst: Inst) -> Option<(Value, &'f Location)> {
        let (&pointer, _) = self.function[inst].op.access().filter(|(_, access)| access.is_plain())?;
        let footprint = self.aliasing.footprint(inst);
        Some((pointer, footprint.written.as_ref().or(footprint.only_read())?))
    }

    /// How many bytes after the place of the access `from` that of `to` starts.
    pub fn distance(&self, from: Inst, to: Inst) -> Option<i64> {
        let (from, to, layout) = (self.place(from)?, self.place(to)?, &self.module.layout);
        let distance = from.1.distance_to(to.1)?;
        // A narrow pointer wraps before it is made generic.
        let has_one_base = || {
            let mut bases = self.aliasing.bases.borrow_mut();
            let [ours, theirs] = [from.0, to.0]
                .map(|it| *bases.entry(it).or_insert_with(|| constant_offset(layout, self.function, it).0));
            let are_constant = [ours, theirs].iter().all(|it| matches!(it, Value::Const(_)));
            from.1.pointer.address.width() == 64 && (ours == theirs || are_constant)
        };
        (from.0 == to.0 || has_one_base()).then_some(distance)
    }

    /// Whether nothing writes the bytes of `read` while the kernel runs.
    pub fn is_unchanging(&self, read: Inst) -> bool {
        self.place(read).is_some_and(|(_, location)| match &location.pointer.object {
            &Object::Restricted(index) => {
                self.function.is_kernel() && self.function.attributes.param(index as usize).has("readonly")
            }
            _ => location.pointer.space == AddrSpace::CONSTANT,
        })
    }

    /// Whether `inst` leaves the bytes of the plain access `other` as they are.
    pub fn misses(&self, inst: Inst, other: Inst) -> bool {
        self.misses_object(inst, other) || self.are_apart(inst, other)
    }

    fn misses_object(&self, inst: Inst, other: Inst) -> bool {
        let (footprint, Some((_, location))) = (self.aliasing.footprint(inst), self.place(other)) else {
            return false;
        };
        let may_overlap = |changed| location.overlap_by_object(changed) != Overlap::None;
        self.is_unchanging(other)
            || !(footprint.lets_others_change(location) || footprint.changed_locations().any(may_overlap))
    }

    /// Whether two plain accesses are at a distance at which they share no byte.
    pub fn are_apart(&self, a: Inst, b: Inst) -> bool {
        let overlap = || Some(self.place(a)?.1.overlap(self.place(b)?.1));
        overlap() == Some(Overlap::None) && self.distance(a, b).is_some()
    }

    /// Whether `inst` may read the bytes of the plain access `other`.
    pub fn may_read(&self, inst: Inst, other: Inst) -> bool {
        self.place(other).is_none_or(|(_, location)| {
            let mut read = self.aliasing.footprint(inst).read_locations().iter();
            self.aliasing.publishes(inst, location)
                || (read.any(|it| location.overlap_by_object(it) != Overlap::None)
                    && !self.are_apart(inst, other))
        })
    }

    /// [`Self::misses`] in every iteration of a loop, in which `is_fixed` tells the values that stay the same.
    pub(crate) fn always_misses(&self, inst: Inst, other: Inst, is_fixed: impl Fn(Value) -> bool) -> bool {
        let (function, Some((_, location))) = (self.function, self.place(other)) else { return false };
        if matches!(function[inst].op, Op::Store { pointer, access, .. } if access.is_plain() && is_fixed(pointer))
        {
            return self.misses(inst, other);
        }
        // Of a pointer that is not plainly into one object, the validator knows only the type.
        let is_followed = |&&pointer: &&Value| {
            let object = function.definition(underlying_object(function, pointer));
            let space = function.type_of(pointer).address_space();
            object.is_none_or(|op| matches!(op, Op::Alloca { .. }))
                || space.is_none_or(|space| !space.may_overlap(location.pointer.space))
        };
        let (footprint, operands) = (self.aliasing.footprint(inst), function[inst].op.operands());
        let written =
            if matches!(function[inst].op, Op::Store { .. }) { &operands[1..] } else { &operands[..] };
        let is_separate = location.pointer.object.is_hidden()
            || footprint.changed_locations().all(|changed| changed.pointer.object.is_hidden());
        self.misses_object(inst, other)
            && (is_separate || self.is_unchanging(other) || written.iter().all(is_followed))
    }
}
