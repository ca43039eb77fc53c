//! Values as bytes in memory. A byte and its mask are coded as a [`Cell`] is.

use crate::cell::{Cell, low_bits};
use crate::program::Slot;

#[derive(Clone, Default)]
pub(crate) struct Bytes {
    pub data: Vec<u8>,
    pub undef: Vec<u8>,
}

/// `undef` is empty if every byte is defined.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub data: &'a [u8],
    pub undef: &'a [u8],
}

/// Up to 64 bits, from bit `start` on.
#[inline]
fn bits_at(bytes: &[u8], start: u64, width: u32) -> u64 {
    let bytes = &bytes[(start / 8) as usize..(start + u64::from(width)).div_ceil(8) as usize];
    let whole = match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rev().fold(0u128, |high, &byte| high << 8 | u128::from(byte)),
    };
    (whole >> (start % 8)) as u64 & low_bits(width)
}

impl View<'_> {
    /// `width` is at most 64.
    #[inline]
    pub fn cell(self, start: u64, width: u32) -> Cell {
        let undef = if self.undef.is_empty() { 0 } else { bits_at(self.undef, start, width) };
        let cell = Cell { bits: bits_at(self.data, start, width), undef };
        if cell.is_poison() { Cell::POISON } else { cell }
    }

    #[inline]
    pub fn unpack(self, lanes: &[(u64, Slot)], registers: &mut [Cell]) {
        for &(start, slot) in lanes {
            if slot.width <= 64 {
                registers[slot.first as usize] = self.cell(start, slot.width);
                continue;
            }
            let cells = &mut registers[slot.registers()];
            for (low, cell) in (0..).step_by(64).zip(&mut *cells) {
                *cell = self.cell(start + u64::from(low), (slot.width - low).min(64));
            }
            if cells.iter().any(|cell| cell.is_poison()) {
                cells.fill(Cell::POISON);
            }
        }
    }
}

impl Bytes {
    pub fn view(&self) -> View<'_> {
        View { data: &self.data, undef: &self.undef }
    }

    pub fn assign(&mut self, view: View<'_>) {
        view.data.clone_into(&mut self.data);
        view.undef.clone_into(&mut self.undef);
        self.undef.resize(view.data.len(), 0);
    }

    /// `len` copies of the low byte of `cell`.
    pub fn fill(&mut self, len: u64, cell: Cell) {
        for (bytes, value) in [(&mut self.data, cell.bits), (&mut self.undef, cell.undef)] {
            bytes.clear();
            bytes.resize(len as usize, value as u8);
        }
    }

    /// Becomes `len` bytes that hold `lanes`. The rest is uninitialised, but for the spare bits of a lane's last byte.
    #[inline]
    pub fn pack(&mut self, len: u64, lanes: &[(u64, Slot)], registers: &[Cell]) {
        self.fill(len, Cell::uninitialised(8));
        for &(start, slot) in lanes {
            for (low, &cell) in (0..).step_by(64).zip(&registers[slot.registers()]) {
                self.put(start + u64::from(low), (slot.width - low).min(64), cell);
            }
        }
    }

    /// Lanes are put in order, so one that starts a byte clears it.
    #[inline]
    pub fn put(&mut self, start: u64, width: u32, cell: Cell) {
        let (span, shift) =
            ((start / 8) as usize..(start + u64::from(width)).div_ceil(8) as usize, start % 8);
        for (bytes, value) in [(&mut self.data, cell.bits), (&mut self.undef, cell.undef)] {
            let bytes = &mut bytes[span.clone()];
            let kept = u128::from(u64::from(bytes[0]) & low_bits(shift as u32));
            let shifted = if cell.is_poison() { u128::MAX } else { u128::from(value) << shift | kept };
            bytes.iter_mut().zip(shifted.to_le_bytes()).for_each(|(byte, new)| *byte = new);
        }
    }
}
