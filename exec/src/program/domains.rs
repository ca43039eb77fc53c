//! The two concrete [`Domain`]s: a fast one for defined words of up to 64 bits, and one for everything.

use std::cell::RefCell;

use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Scalar, Sign};
use veriptx_ir::{BinaryOp, Bits};

use crate::cell::{Cell, low_bits};
use crate::program::Slot;
use crate::register::Register;

pub(super) trait Concrete: Domain {
    fn get<const N: usize>(&self, registers: &[Register<N>], lane: usize, slot: Slot) -> Scalar<Self::Word>;
    fn put<const N: usize>(
        &self,
        registers: &mut [Register<N>],
        lane: usize,
        slot: Slot,
        value: Scalar<Self::Word>,
    );
    /// The low 64 bits, if the word is defined.
    fn known(&self, word: Self::Word) -> Option<u64>;
}

pub(super) struct Narrow;

#[derive(Clone, Copy)]
pub(super) struct Word {
    value: u64,
    width: u32,
}

impl Word {
    #[inline(always)]
    fn new(width: u32, value: u64) -> Self {
        Self { value: value & low_bits(width), width }
    }

    #[inline(always)]
    fn read(self, sign: Sign) -> i128 {
        let spare = 64 - self.width;
        if sign == Sign::Signed { ((self.value << spare) as i64 >> spare).into() } else { self.value.into() }
    }
}

impl Narrow {
    #[inline(always)]
    pub fn scalar(width: u32, value: u64) -> Scalar<Word> {
        Scalar { bits: Word { value, width }, poison: Word { value: 0, width: 1 } }
    }

    /// `None` is poison.
    #[inline(always)]
    pub fn bits(scalar: Scalar<Word>) -> Option<u64> {
        (scalar.poison.value == 0).then_some(scalar.bits.value)
    }
}

impl Domain for Narrow {
    type Word = Word;

    #[inline(always)]
    fn constant(&self, value: Bits) -> Word {
        Word::new(value.width(), value.to_u64().unwrap_or(0))
    }

    #[inline(always)]
    fn int(&self, width: u32, value: u64) -> Word {
        Word::new(width, value)
    }

    #[inline(always)]
    fn width(&self, word: Word) -> u32 {
        word.width
    }

    #[inline(always)]
    fn binary(&self, op: BinaryOp, a: Word, b: Word) -> Word {
        let (x, y) = (a.value, b.value);
        let value = match op {
            BinaryOp::Add => x.wrapping_add(y),
            BinaryOp::Sub => x.wrapping_sub(y),
            BinaryOp::Mul => x.wrapping_mul(y),
            BinaryOp::And => x & y,
            BinaryOp::Or => x | y,
            BinaryOp::Xor => x ^ y,
            BinaryOp::Shl => x.unbounded_shl(y.min(64) as u32),
            BinaryOp::LShr => x.unbounded_shr(y.min(64) as u32),
            BinaryOp::AShr => (a.read(Sign::Signed) as i64 >> y.min(63)) as u64,
            BinaryOp::UDiv if y != 0 => x / y,
            BinaryOp::URem if y != 0 => x % y,
            _ => return by_bits(op, a, b),
        };
        Word::new(a.width, value)
    }

    #[inline(always)]
    fn not(&self, word: Word) -> Word {
        Word::new(word.width, !word.value)
    }

    #[inline(always)]
    fn any(&self, truths: impl IntoIterator<Item = Word>) -> Word {
        let mut value = 0;
        for truth in truths {
            value |= truth.value;
        }
        Word { value, width: 1 }
    }

    #[inline(always)]
    fn eq(&self, a: Word, b: Word) -> Word {
        self.truth(a.value == b.value)
    }

    #[inline(always)]
    fn less(&self, sign: Sign, a: Word, b: Word) -> Word {
        self.truth(a.read(sign) < b.read(sign))
    }

    #[inline(always)]
    fn ite(&self, condition: Word, then: Word, otherwise: Word) -> Word {
        if condition.value != 0 { then } else { otherwise }
    }

    #[inline(always)]
    fn extract(&self, word: Word, low: u32, width: u32) -> Word {
        Word::new(width, word.value >> low)
    }

    #[inline(always)]
    fn concat(&self, high: Word, low: Word) -> Word {
        Word { value: high.value << low.width | low.value, width: high.width + low.width }
    }

    #[inline(always)]
    fn sign_extend(&self, word: Word, width: u32) -> Word {
        Word::new(width, word.read(Sign::Signed) as u64)
    }

    #[inline(always)]
    fn overflows(&self, op: BinaryOp, sign: Sign, a: Word, b: Word) -> Word {
        let (x, y) = (a.read(sign), b.read(sign));
        let exact = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            // Only an unsigned product can pass 2^127, and it then differs from its low half all the same.
            _ => x.wrapping_mul(y),
        };
        self.truth(exact != Word::new(a.width, exact as u64).read(sign))
    }
}

#[inline(never)]
fn by_bits(op: BinaryOp, a: Word, b: Word) -> Word {
    Narrow.constant(Bits::new(a.width, a.value).apply(op, &Bits::new(b.width, b.value)))
}

impl Concrete for Narrow {
    #[inline(always)]
    fn get<const N: usize>(&self, registers: &[Register<N>], lane: usize, slot: Slot) -> Scalar<Word> {
        Self::scalar(slot.width, registers[slot.first as usize].bits[lane])
    }

    #[inline(always)]
    fn put<const N: usize>(
        &self,
        registers: &mut [Register<N>],
        lane: usize,
        slot: Slot,
        value: Scalar<Word>,
    ) {
        registers[slot.first as usize].set(lane, Self::bits(value).map_or(Cell::POISON, Cell::defined));
    }

    #[inline(always)]
    fn known(&self, word: Word) -> Option<u64> {
        Some(word.value)
    }
}

/// Words of any width, each with a mask of its uninitialised bits. The mask follows the bits wherever that is
/// cheap to get right, so that masking or shifting them away leaves a defined value.
#[derive(Default)]
pub(super) struct Shadowed(RefCell<Vec<(Bits, Bits)>>);

impl Shadowed {
    fn word(&self, bits: Bits, undef: Bits) -> usize {
        let mut words = self.0.borrow_mut();
        words.push((&bits & &!&undef, undef));
        words.len() - 1
    }

    fn parts(&self, word: usize) -> (Bits, Bits) {
        self.0.borrow()[word].clone()
    }

    fn truth_unless(&self, value: bool, is_open: bool) -> usize {
        self.word(Bits::from_bool(value), Bits::from_bool(is_open))
    }
}

impl Domain for Shadowed {
    type Word = usize;

    fn constant(&self, value: Bits) -> usize {
        let undef = Bits::zero(value.width());
        self.word(value, undef)
    }

    fn width(&self, word: usize) -> u32 {
        self.0.borrow()[word].0.width()
    }

    fn binary(&self, op: BinaryOp, a: usize, b: usize) -> usize {
        let ((x, x_undef), (y, y_undef)) = (self.parts(a), self.parts(b));
        let (either, width) = (&x_undef | &y_undef, x.width());
        let undef = match op {
            _ if either.is_zero() => either,
            BinaryOp::And => &either & &(&(&x | &x_undef) & &(&y | &y_undef)),
            BinaryOp::Or => &either & &!&(&x | &y),
            BinaryOp::Xor => either,
            BinaryOp::Mul if (&x | &x_undef).is_zero() || (&y | &y_undef).is_zero() => Bits::zero(width),
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => !&Bits::low_mask(width, either.trailing_zeros()),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if y_undef.is_zero() => x_undef.apply(op, &y),
            _ => Bits::ones(width),
        };
        self.word(x.apply(op, &y), undef)
    }

    fn eq(&self, a: usize, b: usize) -> usize {
        let ((x, x_undef), (y, y_undef)) = (self.parts(a), self.parts(b));
        let either = &x_undef | &y_undef;
        self.truth_unless(x == y, !either.is_zero() && (&x ^ &y).is_subset_of(&either))
    }

    fn less(&self, sign: Sign, a: usize, b: usize) -> usize {
        let flip =
            if sign == Sign::Signed { Bits::sign_mask(self.width(a)) } else { Bits::zero(self.width(a)) };
        let [(x_least, x_most), (y_least, y_most)] = [a, b].map(|word| {
            let (bits, undef) = self.parts(word);
            (&(&bits ^ &flip) & &!&undef, &(&bits ^ &flip) | &undef)
        });
        let always = x_most.ult(&y_least);
        self.truth_unless(always, !always && x_least.ult(&y_most))
    }

    fn ite(&self, condition: usize, then: usize, otherwise: usize) -> usize {
        match self.known(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => {
                let ((x, x_undef), (y, y_undef)) = (self.parts(then), self.parts(otherwise));
                let undef = &(&x ^ &y) | &(&x_undef | &y_undef);
                self.word(x, undef)
            }
        }
    }

    fn extract(&self, word: usize, low: u32, width: u32) -> usize {
        let (bits, undef) = self.parts(word);
        self.word(bits.extract(low, width), undef.extract(low, width))
    }

    fn concat(&self, high: usize, low: usize) -> usize {
        let (high, low) = (self.parts(high), self.parts(low));
        self.word(high.0.concat(&low.0), high.1.concat(&low.1))
    }

    fn sign_extend(&self, word: usize, width: u32) -> usize {
        let (bits, undef) = self.parts(word);
        self.word(bits.sresize(width), undef.sresize(width))
    }
}

impl Concrete for Shadowed {
    fn get<const N: usize>(&self, registers: &[Register<N>], lane: usize, slot: Slot) -> Scalar<usize> {
        let cells: SmallVec<[Cell; 2]> = registers[slot.registers()].iter().map(|it| it.get(lane)).collect();
        if cells[0].is_poison() {
            return Scalar { bits: self.int(slot.width, 0), poison: self.truth(true) };
        }
        let join = |part: fn(&Cell) -> u64| match &cells[..] {
            [only] => Bits::new(slot.width, part(only)),
            _ => Bits::from_le_bytes(
                slot.width,
                &cells.iter().flat_map(|cell| part(cell).to_le_bytes()).collect::<Vec<_>>(),
            ),
        };
        Scalar { bits: self.word(join(|cell| cell.bits), join(|cell| cell.undef)), poison: self.truth(false) }
    }

    fn put<const N: usize>(
        &self,
        registers: &mut [Register<N>],
        lane: usize,
        slot: Slot,
        value: Scalar<usize>,
    ) {
        let (mut bits, mut undef) = self.parts(value.bits);
        // What is poison only for some values of an uninitialised operand counts as uninitialised.
        if self.known(value.poison).is_none() {
            (bits, undef) = (Bits::zero(slot.width), Bits::ones(slot.width));
        }
        for (low, word) in (0..).step_by(64).zip(&mut registers[slot.registers()]) {
            let [bits, undef] = [&bits, &undef].map(|part| part.extract(low, 64).to_u64().unwrap_or(0));
            word.set(
                lane,
                if self.known(value.poison) == Some(1) { Cell::POISON } else { Cell { bits, undef } },
            );
        }
    }

    fn known(&self, word: usize) -> Option<u64> {
        let (bits, undef) = self.parts(word);
        bits.resize(64).to_u64().filter(|_| undef.is_zero())
    }
}
