//! Writes of what memory holds already: a walk backward through MemorySSA.

use rustc_hash::FxHashSet;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Constant, ConstantKind, DataLayout, Function, Inst, Op, Type, Value};

use super::Memory;
use crate::analysis::alias::{Location, Overlap};
use crate::analysis::memory_ssa::{Access, AccessKind};

/// What a store or a `memset` writes. Equal contents are equal bytes, wherever one write covers the other.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Stored(Value),
    /// The same byte throughout.
    Filled(Value),
    FilledWithConstant(u8),
}

impl Content {
    fn of(function: &Function, write: Inst) -> Option<Self> {
        let op = &function[write].op;
        let (content, value) = match (op, op.intrinsic()) {
            (&Op::Store { value, .. }, _) => (Self::Stored(value), value),
            (Op::Call(call), Some(Kind::Memset)) => {
                call.args.get(1).map(|&byte| (Self::Filled(byte), byte))?
            }
            _ => return None,
        };
        Some(function.as_constant(value).and_then(repeated_byte).map_or(content, Self::FilledWithConstant))
    }

    fn value(self) -> Option<Value> {
        match self {
            Self::Stored(value) | Self::Filled(value) => Some(value),
            Self::FilledWithConstant(_) => None,
        }
    }
}

/// The byte that a number, or a vector of numbers, is made of.
fn repeated_byte(constant: &Constant) -> Option<u8> {
    match (&constant.ty, &constant.kind) {
        (_, ConstantKind::Scalar(bits)) if bits.width().is_multiple_of(8) => {
            let bytes = bits.to_le_bytes();
            bytes.first().copied().filter(|first| bytes.iter().all(|byte| byte == first))
        }
        (Type::Vector(_), ConstantKind::Zero) => repeated_byte(&constant.member(0)?),
        (Type::Vector(_), ConstantKind::Members(lanes)) if lanes.iter().all(|lane| *lane == lanes[0]) => {
            repeated_byte(lanes.first()?)
        }
        _ => None,
    }
}

/// Padding is not loaded and is stored as `undef`, which the poison that may be there now does not refine.
fn has_padding(layout: &DataLayout, ty: &Type) -> bool {
    const MAX_LANES: u64 = 256;
    let bits_of_values = || layout.leaves(ty).iter().map(|(_, leaf)| layout.bit_size(leaf)).sum::<u64>();
    ty.lane_count() > MAX_LANES || Some(bits_of_values()) != layout.store_size(ty).checked_mul(8)
}

impl Memory<'_> {
    /// If `write` changes nothing, the earlier writes that make it so.
    pub(super) fn no_op_witnesses(&self, write: Inst) -> Option<Vec<Inst>> {
        let location = self.aliasing.footprint(write).written.as_ref()?;
        if location.size() == Some(0) || self.reads_all_of(write, location) {
            return Some(Vec::new());
        }
        let content = Content::of(self.function, write)?;
        let loaded_from = self.state_loaded_from(content, location);

        let start = self.ssa.access(write, location)?;
        let (mut witnesses, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = self.ssa.inputs(start).to_vec();
        while let Some(access) = pending.pop() {
            if Some(access) == loaded_from || !seen.insert(access) {
                continue;
            }
            let is_passable = match self.ssa.kind(access) {
                AccessKind::Def(inst) if inst != write && self.leaves_content(inst, location, content) => {
                    witnesses.push(inst);
                    continue;
                }
                AccessKind::Def(inst) => inst == write || !self.aliasing.footprint(inst).may_change(location),
                AccessKind::Phi => {
                    !self.aliasing.renews(self.ssa.block(access), location.leaves().chain(content.value()))
                }
                AccessKind::Entry | AccessKind::Use(_) => false,
            };
            let inputs = self.ssa.inputs(access);
            if !is_passable || seen.len() > self.limits.walk_limit || inputs.len() > self.limits.scan_limit {
                return None;
            }
            pending.extend(inputs);
        }
        Some(witnesses)
    }

    /// Whether `inst` reads the very bytes of `location`, and no others.
    fn reads_all_of(&self, inst: Inst, location: &Location) -> bool {
        let is_same = |read: &Location| {
            [location.overlap(read), read.overlap(location)] == [Overlap::Whole, Overlap::Whole]
        };
        self.aliasing.footprint(inst).read_locations().iter().any(is_same)
    }

    /// The definition of memory that `content` was loaded from, if it was loaded from `location`.
    fn state_loaded_from(&self, content: Content, location: &Location) -> Option<Access> {
        let Content::Stored(Value::Inst(load)) = content else { return None };
        let is_whole = !has_padding(self.layout, &self.function[load].ty);
        let is_plain_load = matches!(self.function[load].op, Op::Load { access, .. } if access.is_plain());
        let access = self
            .ssa
            .access(load, location)
            .filter(|_| is_plain_load && is_whole && self.reads_all_of(load, location))?;
        self.ssa.inputs(access).first().copied()
    }

    fn leaves_content(&self, inst: Inst, location: &Location, content: Content) -> bool {
        let written = self.aliasing.footprint(inst).written.as_ref();
        written.is_some_and(|written| location.overlap(written) == Overlap::Whole)
            && Content::of(self.function, inst) == Some(content)
    }
}
