//! Registers that stand for the bytes of an alloca. `$local2_8` is the *slot* at byte 8 of array 2.
//!
//! A register is a cell that only its own name reaches, so any may be read as a part of an array that has no name. The
//! proof then matches its reads and writes with the IR's accesses.

use rustc_hash::FxHashMap;
use veriptx_ir::ssa::Register;
use veriptx_ir::{Access, Op, Type, Value};

use super::Body;
use crate::ptx::variables;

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

    fn slot_address(&mut self, slot: Slot) -> Value {
        // ptxas may give each read of an unset register another value.
        if !slot.is_started {
            self.doubt("a slot that does not start as a constant");
        }
        self.advance(slot.array, slot.offset)
    }
}
