//! Compiles the instructions that touch memory.
//!
//! An atomic update is a load, some arithmetic and a store, which one lane at a time runs.

use smallvec::SmallVec;
use veriptx_ir::{
    Access, AddrSpace, AtomicOp, Atomicity, BinaryOp, Bits, DataLayout, Flags, IntPredicate, Op, Ordering,
    Scope, Type, Value,
};

use super::compile::{Compiled, Compiler};
use super::{Action, IntegerKind, Manner, Operation, Slot, Transfer};
use crate::address::space_of;
use crate::numeric::{self, Scalar};

/// The bit at which each lane of a `ty` starts in memory.
pub(crate) fn lay_out(layout: &DataLayout, ty: &Type, slots: &[Slot]) -> SmallVec<[(u64, Slot); 1]> {
    let starts = layout.leaves(ty).into_iter().flat_map(|(offset, leaf)| {
        let width = u64::from(layout.scalar_width(&leaf));
        (0..leaf.lane_count()).map(move |lane| 8 * offset + lane * width)
    });
    starts.zip(slots.iter().copied()).collect()
}

impl Compiler<'_> {
    pub fn space(&self, pointer: Value) -> AddrSpace {
        self.function.type_of(pointer).address_space().unwrap_or_default()
    }

    pub fn transfer(&self, pointer: u32, manner: Manner, ty: &Type, slots: &[Slot]) -> Transfer {
        Transfer {
            pointer,
            manner,
            len: self.module.layout.store_size(ty),
            lanes: lay_out(&self.module.layout, ty, slots),
            guard: None,
        }
    }

    /// Takes `size` bytes of the thread's stack.
    pub fn allocate(&mut self, size: u64, align: u64) -> Slot {
        let (to, count) = (self.temporary(64), self.literal(&Bits::new(64, 1)).first);
        self.emit(Operation::Allocate { to, space: AddrSpace::GENERIC, size, count, align });
        to
    }

    pub fn offset(&mut self, pointer: Slot, bytes: u64) -> Slot {
        let bytes = self.literal(&Bits::new(pointer.width, bytes));
        self.compute(IntegerKind::Binary(BinaryOp::Add), pointer.width, &[pointer, bytes])
    }

    pub fn access(&mut self, op: &Op, ty: &Type, to: &[Slot]) -> Compiled {
        let function = self.function;
        let manner = |pointer: Value, access: &Access, is_update: bool| {
            let volatile =
                access.volatile.then_some(Atomicity { ordering: Ordering::Relaxed, scope: Scope::System });
            let space = function.type_of(pointer).address_space().unwrap_or_default();
            Manner { space, align: access.align, atomic: access.atomic.or(volatile), is_update }
        };
        let start = self.code.operations.len();
        if matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg { .. }) {
            self.emit(Operation::Serial { len: 0 });
        }
        match *op {
            Op::Alloca { ref element, count, align } => {
                let (size, count) = (self.module.layout.alloc_size(element), self.register(count)?);
                self.emit(Operation::Allocate {
                    to: to[0],
                    space: ty.address_space().unwrap_or_default(),
                    size,
                    count,
                    align,
                });
            }
            Op::Load { pointer, ref access } => {
                let address = self.register(pointer)?;
                self.emit(Operation::Load(self.transfer(address, manner(pointer, access, false), ty, to)));
            }
            Op::Store { value, pointer, ref access } => {
                let (address, slots) = (self.register(pointer)?, self.value(value)?);
                self.emit(Operation::Store(self.transfer(
                    address,
                    manner(pointer, access, false),
                    function.type_of(value),
                    &slots,
                )));
            }
            Op::AtomicRmw { op, pointer, value, ref access } => {
                let (address, manner, operands) =
                    (self.value(pointer)?[0], manner(pointer, access, true), self.value(value)?);
                self.emit(Operation::Load(self.transfer(address.first, manner, ty, to)));
                let new = self.temporaries(ty)?;
                for ((&new, &old), &operand) in new.iter().zip(to).zip(&operands) {
                    match op {
                        AtomicOp::Xchg => self.copy(&[new], &[operand]),
                        _ if ty.float_kind().is_none() => {
                            self.integer(IntegerKind::Atomic(op), Flags::NONE, new, &[old, operand])
                        }
                        _ => self.scalar(
                            float_update(op, ty.scalar(), manner.space),
                            op.keyword(),
                            new,
                            &[old, operand, address],
                        )?,
                    }
                }
                self.emit(Operation::Store(self.transfer(address.first, manner, ty, &new)));
            }
            Op::CmpXchg { pointer, expected, new, ref access, .. } => {
                let (address, manner, ty) =
                    (self.register(pointer)?, manner(pointer, access, true), function.type_of(new));
                let (expected, new) = (self.value(expected)?[0], self.value(new)?);
                self.emit(Operation::Load(self.transfer(address, manner, ty, &to[..1])));
                self.integer(IntegerKind::Compare(IntPredicate::Eq), Flags::NONE, to[1], &[to[0], expected]);
                self.emit(Operation::Store(Transfer {
                    guard: Some(to[1].first),
                    ..self.transfer(address, manner, ty, &new)
                }));
            }
            Op::Fence(atomicity) => self.request(Action::Fence(atomicity), &[], &[])?,
            Op::VaArg { list } => {
                let (address, manner, layout) =
                    (self.register(list)?, Manner::plain(self.space(list), 1), &self.module.layout);
                let cursor = self.temporary(64);
                self.emit(Operation::Load(self.transfer(address, manner, &Type::I64, &[cursor])));
                let (past, mask) = (
                    self.offset(cursor, layout.align(ty) - 1),
                    self.literal(&Bits::new(64, layout.align(ty).wrapping_neg())),
                );
                let start = self.compute(IntegerKind::Binary(BinaryOp::And), 64, &[past, mask]);
                self.emit(Operation::Load(self.transfer(
                    start.first,
                    Manner::plain(AddrSpace::GENERIC, 1),
                    ty,
                    to,
                )));
                let next = self.offset(start, layout.alloc_size(ty));
                self.emit(Operation::Store(self.transfer(address, manner, &Type::I64, &[next])));
            }
            _ => return Err(format!("`{}`", op.opcode())),
        }
        if let [Operation::Serial { len }, update @ ..] = &mut self.code.operations[start..] {
            *len = update.len() as u32;
        }
        if op.access().is_some_and(|(_, access)| !access.is_plain()) {
            self.emit(Operation::Yield);
        }
        Ok(())
    }
}

/// Takes the address as a third argument, since global memory flushes denormals and shared memory does not.
fn float_update(op: AtomicOp, ty: &Type, space: AddrSpace) -> Option<Scalar> {
    let (elsewhere, in_global) = (numeric::atomic(op, ty, false)?, numeric::atomic(op, ty, true)?);
    Some(Box::new(move |args| {
        let (&address, operands) = args.split_last()?;
        let space = if space == AddrSpace::GENERIC { space_of(address) } else { space };
        if space == AddrSpace::GLOBAL { in_global(operands) } else { elsewhere(operands) }
    }))
}
