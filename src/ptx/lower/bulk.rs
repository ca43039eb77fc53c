//! `memset` and `memcpy`: straight-line code when they are short, and else loops.

use super::memory::Piece;
use super::{Address, Lanes, Manner};
use crate::ptx::code::{Class, Code, Operand, Sign, WIDEST_ACCESS};

/// The most stores that are written out.
const MAX_UNROLLED: u64 = 32;
/// The most registers that are loaded before they are stored, unless the two sides may overlap.
const MAX_IN_FLIGHT: u64 = 8;

/// Where the bytes come from.
#[derive(Clone)]
enum Source {
    /// Four copies of one byte.
    Pattern(Operand),
    Memory(Address),
}

/// A write of a run of bytes. The manner's alignment holds of both sides.
#[derive(Clone)]
pub struct Transfer {
    target: Address,
    source: Source,
    manner: Manner,
}

impl Transfer {
    pub fn copy(target: Address, source: Address, manner: Manner) -> Self {
        Self { target, source: Source::Memory(source), manner }
    }

    pub fn fill(code: &mut Code, target: Address, byte: Operand, manner: Manner) -> Self {
        let byte = code.extend(Sign::Unsigned, 8, byte);
        Self { target, source: Source::Pattern(code.mul(byte, Operand::u32(0x0101_0101))), manner }
    }

    /// The bytes that one access moves.
    fn step(&self) -> u64 {
        self.manner.align.min(WIDEST_ACCESS)
    }

    fn moved(&self, mut shift: impl FnMut(&Address) -> Address) -> Self {
        let source = match &self.source {
            Source::Memory(address) => Source::Memory(shift(address)),
            pattern => pattern.clone(),
        };
        Self { target: shift(&self.target), source, manner: self.manner }
    }

    /// Moves `size` bytes with no loop. Every load comes before the first store, so the sides may overlap.
    pub fn unrolled(&self, code: &mut Code, size: u64) {
        let fetch = |piece: Piece| match &self.source {
            Source::Pattern(word) => (piece, Lanes::from_elem(*word, piece.count as usize)),
            Source::Memory(source) => (piece, code.load_piece(piece, Class::B32, source, self.manner)),
        };
        let fetched: Vec<_> = Piece::cover(size, self.step(), 32).map(fetch).collect();
        for (piece, elements) in fetched {
            code.store_piece(piece, &self.target, self.manner, &elements);
        }
    }

    /// Like [`Self::unrolled`], in fewer registers, for two sides that are apart or are the same.
    fn in_batches(&self, code: &mut Code, size: u64) {
        // Volatile accesses keep their order, in which the reads come first.
        if self.manner.volatile {
            return self.unrolled(code, size);
        }
        let batch = MAX_IN_FLIGHT * self.step().min(4);
        for start in (0..size).step_by(batch as usize) {
            self.moved(|address| address.plus(start)).unrolled(code, batch.min(size - start));
        }
    }

    /// Moves as many bytes as the 64-bit `size` says, between two sides that are apart or are the same.
    pub fn run(&self, code: &mut Code, size: Operand) {
        code.claims.step(self.step());
        if let Some(size) = size.known().filter(|size| size / self.step() <= MAX_UNROLLED) {
            return self.in_batches(code, size);
        }
        let (start, tail) = (Operand::u64(0), code.and(size, Operand::u64(self.step().wrapping_neg())));
        self.repeat(code, start, tail, self.step());
        match (tail.known(), size.known()) {
            (Some(tail), Some(size)) => self.moved(|address| address.plus(tail)).unrolled(code, size - tail),
            _ => self.repeat(code, tail, size, 1),
        }
    }

    /// A loop over the bytes between two offsets, `step` at a time.
    fn repeat(&self, code: &mut Code, from: Operand, to: Operand, step: u64) {
        if from == to {
            return;
        }
        let skip = from.known().and(to.known()).is_none().then(|| code.label());
        if let Some(skip) = skip {
            let is_empty = code.set_predicate("eq", Sign::Unsigned, from, to);
            code.branch(is_empty, true, skip);
        }
        let offset = code.variable(from);
        let again = code.here();
        let next = code.add(offset, Operand::u64(step));
        let mut here = self.moved(|address| {
            let position = code.resize(offset, address.class());
            code.advance(address, step, |code, base| code.add(base, position))
        });
        here.manner.align = here.manner.align.min(step);
        here.unrolled(code, step);
        let is_unfinished = code.set_predicate("ne", Sign::Unsigned, next, to);
        code.assign(offset, next);
        code.branch(is_unfinished, true, again);
        if let Some(skip) = skip {
            code.place(skip);
        }
    }
}
