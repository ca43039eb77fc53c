//! Writes of what memory holds already: a walk backward through MemorySSA.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::Allocator;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Constant, DataLayout, Function, Inst, Op, Type, Value};

use super::{Memory, bytes};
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

/// The byte that a number, a vector of numbers or a null pointer is made of.
fn repeated_byte(constant: &Constant) -> Option<u8> {
    if matches!(constant.ty, Type::Ptr(_)) && *constant == Constant::zero(constant.ty.clone()) {
        return Some(0);
    }
    let bytes = bytes::of_constant(constant)?;
    bytes.first().copied().filter(|first| bytes.iter().all(|byte| byte == first))
}

/// Padding is not loaded and is stored as `undef`, which the poison that may be there now does not refine.
fn has_padding(layout: &DataLayout, ty: &Type) -> bool {
    const MAX_LANES: u64 = 256;
    let bits_of_values = || layout.leaves(ty).iter().map(|(_, leaf)| layout.bit_size(leaf)).sum::<u64>();
    ty.lane_count() > MAX_LANES || Some(bits_of_values()) != layout.store_size(ty).checked_mul(8)
}

/// What a definition means to a walk that meets it.
pub(super) enum Backward {
    Arrived,
    Blocked,
    Passed,
}

impl Memory<'_> {
    /// If `write` changes nothing, the earlier writes that make it so.
    pub(super) fn no_op_witnesses(&self, write: Inst) -> Option<Vec<Inst>> {
        let location = self.written(write)?;
        if location.size() == Some(0) || self.reads_all_of(write, location) {
            return Some(Vec::new());
        }
        let content = Content::of(self.function, write)?;
        let judge = |inst| match self.leaves_content(inst, location, content) {
            true => Some(Backward::Arrived),
            false => self.is_aligned_twin(inst, write).then_some(Backward::Passed),
        };
        self.walk_back(write, content.value(), self.state_loaded_from(content, location), judge)
    }

    /// The definitions that every path to `write` comes from, with no change to its bytes, nor to `value`, on the way.
    /// A path may also come from the state `goal`. A definition that `judge` says nothing of is judged by aliasing.
    pub(super) fn walk_back(
        &self,
        write: Inst,
        value: Option<Value>,
        goal: Option<Access>,
        judge: impl Fn(Inst) -> Option<Backward>,
    ) -> Option<Vec<Inst>> {
        let (options, location) = (self.options, self.written(write)?);
        let start = self.ssa.access(write, location)?;
        let (mut origins, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = self.ssa.inputs(start).to_vec();
        while let Some(access) = pending.pop() {
            if Some(access) == goal || !seen.insert(access) {
                continue;
            }
            self.walked.set(self.walked.get() + 1);
            let block = self.ssa.block(access);
            let is_passable = match self.ssa.kind(access) {
                kind if !options.crosses_blocks
                    && (block != self.ssa.block(start) || kind == AccessKind::Phi) =>
                {
                    false
                }
                AccessKind::Def(inst) if inst == write => true,
                AccessKind::Def(inst) => match judge(inst) {
                    Some(Backward::Arrived) => {
                        origins.push(inst);
                        continue;
                    }
                    Some(Backward::Blocked) => false,
                    Some(Backward::Passed) => true,
                    None => !self.aliasing.may_change(inst, location),
                },
                AccessKind::Phi => !self.aliasing.renews(block, location.leaves().chain(value)),
                AccessKind::Entry | AccessKind::Use(_) => false,
            };
            let inputs = self.ssa.inputs(access);
            if !is_passable || seen.len() > options.walk_limit || inputs.len() > options.scan_limit {
                return None;
            }
            pending.extend(inputs);
        }
        Some(origins)
    }

    /// Whether two stores are of one value, and are aligned to its size. They then write the same bytes, or none in common.
    fn is_aligned_twin(&self, a: Inst, b: Inst) -> bool {
        let stored = |inst: Inst| {
            let Op::Store { value, access, .. } = self.function[inst].op else { return None };
            let size = self.written(inst)?.size()?;
            (size.is_power_of_two() && access.align >= size && !self.undefs.may_be(value)).then_some(value)
        };
        stored(a).is_some_and(|it| stored(b) == Some(it))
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
        let is_whole = !has_padding(&self.context.module.layout, &self.function[load].ty);
        let is_plain_load = matches!(self.function[load].op, Op::Load { access, .. } if access.is_plain());
        let access = self
            .ssa
            .access(load, location)
            .filter(|_| is_plain_load && is_whole && self.reads_all_of(load, location))?;
        self.ssa.inputs(access).first().copied()
    }

    fn leaves_content(&self, inst: Inst, location: &Location, content: Content) -> bool {
        if location.heap_block() == Some(inst) {
            let allocator =
                self.function[inst].op.as_call().and_then(|call| Allocator::of(self.context.module, call));
            return allocator == Some(Allocator::Calloc) && content == Content::FilledWithConstant(0);
        }
        self.written(inst).is_some_and(|written| location.overlap(written) == Overlap::Whole)
            && Content::of(self.function, inst) == Some(content)
    }
}
