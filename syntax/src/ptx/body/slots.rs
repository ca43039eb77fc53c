//! Registers that stand for the bytes of an alloca. `$local2_8` is the *slot* at byte 8 of array 2.
//!
//! A register is a cell that only its own name reaches, so any may be read as a part of an array that has no name. The
//! proof then matches its reads and writes with the IR's accesses.
//!
//! ptxas itself turns `.local` arrays into registers, so a proof must also know which are safe from that, or start filled.

use rustc_hash::FxHashMap;
use veriptx_ir::ssa::Register;
use veriptx_ir::{Access, AddrSpace, Inst, Op, Type, Value};

use super::{Binding, Body};
use crate::ptx::syntax::Operand;
use crate::ptx::{marks, variables};

/// The size and the alignment of every such array, in bytes.
pub const SLOT_ARRAY_BYTES: u64 = 2048;

#[derive(Clone, Copy)]
struct Slot {
    array: Value,
    offset: u64,
    /// Whether it has had its first value, which stands for what the array starts with.
    is_started: bool,
}

#[derive(Default)]
pub(super) struct Slots {
    all: FxHashMap<Register, Slot>,
    /// The number of the latest array, its address, and the end of its latest slot.
    latest: Option<(u64, Value, u64)>,
    /// How many bytes of each `.local` array have had their first value.
    filled: FxHashMap<Inst, u64>,
}

fn place(name: &str) -> Option<(u64, u64)> {
    let (number, offset) = name.strip_prefix("$local")?.split_once('_')?;
    Some((number.parse().ok()?, offset.parse().ok()?))
}

impl Body<'_> {
    pub(super) fn declare_slot(&mut self, name: &str, register: Register) {
        let size = u64::from(self.registers.width(register) / 8);
        let fits = |it: &(u64, u64)| size > 0 && it.1 <= SLOT_ARRAY_BYTES - size;
        let Some((number, offset)) = place(name).filter(fits).filter(|_| self.is_to_be_proved()) else {
            return;
        };
        let array = match self.slots.latest {
            Some((latest, array, end)) if latest == number && end <= offset => array,
            _ => self.allocate(variables::bytes(SLOT_ARRAY_BYTES), SLOT_ARRAY_BYTES, None),
        };
        self.slots.latest = Some((number, array, offset + size));
        self.slots.all.insert(register, Slot { array, offset, is_started: false });
    }

    /// `None` if `register` is no slot.
    pub(super) fn read_slot(&mut self, register: Register) -> Option<Value> {
        let slot = *self.slots.all.get(&register)?;
        let pointer = self.slot_address(slot);
        let ty = Type::Int(self.registers.width(register));
        Some(self.code.emit(Op::Load { pointer, access: Access::plain(1) }, ty))
    }

    /// `None` if `register` is no slot.
    pub(super) fn write_slot(&mut self, register: Register, value: Value) -> Option<()> {
        let slot = *self.slots.all.get(&register)?;
        let is_in_entry = self.code.block() == self.code.function().entry();
        if !slot.is_started && is_in_entry && self.code.known(value).is_some() {
            self.slots.all.insert(register, Slot { is_started: true, ..slot });
        } else {
            let pointer = self.slot_address(slot);
            self.code.emit(Op::Store { value, pointer, access: Access::plain(1) }, Type::Void);
        }
        Some(())
    }

    /// The `.local` array that `address` names, its size and the offset, if this is the entry of PTX that is to be proved.
    fn array_at_entry(&mut self, address: &Operand) -> Option<(Inst, u64, u64)> {
        let &Operand::Address(Some(name), offset) = address else { return None };
        let always_runs = self.guard.is_none() && self.code.block() == self.code.function().entry();
        (self.is_to_be_proved() && always_runs).then_some(())?;
        let Binding::Memory(object) = self.binding(name)? else { return None };
        Some((object.pointer.as_inst().filter(|_| object.space == AddrSpace::LOCAL)?, object.size, offset))
    }

    /// Notes a `prefetch.local.L1`. ptxas keeps that, and so keeps its array in memory.
    pub fn pin_array(&mut self, address: &Operand) {
        if let Some((array, _, 0)) = self.array_at_entry(address) {
            self.code.function_mut()[array].metadata.remove(&[marks::LOOSE]);
        }
    }

    /// Takes a store of `lanes`, `size` bytes in all, for the next part of what an array starts with. `None` unless
    /// they are constants, and the function has done nothing yet.
    pub fn fill_array(&mut self, address: &Operand, lanes: &[Value], size: u64) -> Option<()> {
        let (array, whole, offset) = self.array_at_entry(address)?;
        lanes.iter().all(|&it| self.code.known(it).is_some()).then_some(())?;
        let (mut function, filled) = (self.code.function_mut(), self.slots.filled.entry(array).or_default());
        let is_first =
            function[function.entry()].insts.iter().all(|&it| matches!(function[it].op, Op::Cast { .. }));
        let is_aligned =
            matches!(function[array].op, Op::Alloca { align, .. } if (align | offset) % size == 0);
        (is_first && is_aligned && offset == *filled && size <= whole - offset).then_some(())?;
        *filled += size;
        if *filled == whole {
            function[array].metadata.remove(&[marks::LOOSE]);
        }
        Some(())
    }

    fn slot_address(&mut self, slot: Slot) -> Value {
        // ptxas may give each read of an unset register another value.
        if !slot.is_started {
            self.doubt("a slot that does not start as a constant");
        }
        self.advance(slot.array, slot.offset)
    }
}
