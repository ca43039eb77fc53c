//! Values as bytes in memory. A byte and its mask are coded as a [`Cell`] is.

use std::ops::Range;

use crate::cell::{Cell, low_bits};
use crate::program::Slot;
use crate::register::Register;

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
#[inline(always)]
fn bits_at(bytes: &[u8], start: u64, width: u32) -> u64 {
    let bytes = &bytes[(start / 8) as usize..(start + u64::from(width)).div_ceil(8) as usize];
    let whole = match *bytes {
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => {
            let whole = bytes.iter().rev().fold(0u128, |high, &byte| high << 8 | u128::from(byte));
            return (whole >> (start % 8)) as u64 & low_bits(width);
        }
    };
    whole >> (start % 8) & low_bits(width)
}

impl View<'_> {
    /// `width` is at most 64.
    #[inline(always)]
    pub fn cell(self, start: u64, width: u32) -> Cell {
        let cell = self.bits(start, width);
        if cell.is_poison() { Cell::POISON } else { cell }
    }

    /// Up to eight bytes, with poison in just those that have it.
    #[inline(always)]
    pub fn raw(self, offset: usize, len: usize) -> Cell {
        self.bits(8 * offset as u64, 8 * len as u32)
    }

    #[inline(always)]
    fn bits(self, start: u64, width: u32) -> Cell {
        let undef = if self.undef.is_empty() { 0 } else { bits_at(self.undef, start, width) };
        Cell { bits: bits_at(self.data, start, width), undef }
    }

    #[inline]
    pub fn is_defined(self) -> bool {
        match *self.undef {
            [] | [0, 0] | [0, 0, 0, 0] => true,
            _ => self.undef.iter().fold(0, |all, mask| all | mask) == 0,
        }
    }

    /// Sets `lane` of the registers of each part of a value.
    #[inline(always)]
    pub fn unpack<const N: usize>(self, parts: &[(u64, Slot)], registers: &mut [Register<N>], lane: usize) {
        for &(start, slot) in parts {
            match slot.width {
                ..=64 => registers[slot.first as usize].set(lane, self.cell(start, slot.width)),
                _ => self.unpack_wide(start, slot.width, &mut registers[slot.registers()], lane),
            }
        }
    }

    fn unpack_wide<const N: usize>(self, start: u64, width: u32, words: &mut [Register<N>], lane: usize) {
        let cells =
            (0..width).step_by(64).map(|low| self.cell(start + u64::from(low), (width - low).min(64)));
        let is_poison = cells.clone().any(Cell::is_poison);
        words
            .iter_mut()
            .zip(cells)
            .for_each(|(word, cell)| word.set(lane, if is_poison { Cell::POISON } else { cell }));
    }
}

impl Bytes {
    pub fn view(&self) -> View<'_> {
        View { data: &self.data, undef: &self.undef }
    }

    #[inline(always)]
    pub fn part(&self, span: Range<usize>) -> View<'_> {
        View { data: &self.data[span.clone()], undef: self.undef.get(span).unwrap_or(&[]) }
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

    /// `len` bytes that hold `lane` of `parts`. The rest is uninitialised, but for the spare bits of a part's last byte.
    #[inline(always)]
    pub fn pack<const N: usize>(
        &mut self,
        len: u64,
        parts: &[(u64, Slot)],
        registers: &[Register<N>],
        lane: usize,
    ) -> View<'_> {
        // Most values are defined, and whole bytes with nothing between them.
        self.data.clear();
        for &(start, Slot { first, width }) in parts {
            let (register, end) = (&registers[first as usize], self.data.len());
            if width > 64 || start != 8 * end as u64 || register.tainted >> lane & 1 == 1 {
                self.data.clear();
                break;
            }
            self.data.extend(register.bits[lane].to_le_bytes());
            self.data.truncate(end + width.div_ceil(8) as usize);
        }
        if self.data.len() as u64 == len {
            return View { data: &self.data, undef: &[] };
        }
        self.fill(len, Cell::uninitialised(8));
        for &(start, slot) in parts {
            for (low, word) in (0..).step_by(64).zip(&registers[slot.registers()]) {
                self.put(start + u64::from(low), (slot.width - low).min(64), word.get(lane));
            }
        }
        self.view()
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
