//! What each integer and address operation means, written once for concrete and for symbolic values.
//!
//! The functions here work on one lane. They give its bits and whether it is poison, after LLVM's LangRef.

pub mod fold;
mod intrinsics;
mod operators;

pub use self::intrinsics::integer_intrinsic;
pub use self::operators::{
    advance, atomic_update, binary, compare, division_is_undefined, int_cast, outside_range, select,
};
use crate::{BinaryOp, Bits};

/// One lane of a value. Its bits mean nothing where it is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar<W> {
    pub bits: W,
    pub poison: W,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Unsigned,
    Signed,
}

/// Bit-vectors with SMT-LIB's total operations. A truth value is a word of one bit.
pub trait Domain: Sized {
    type Word: Copy;

    fn constant(&self, value: Bits) -> Self::Word;
    fn width(&self, word: Self::Word) -> u32;
    fn binary(&self, op: BinaryOp, a: Self::Word, b: Self::Word) -> Self::Word;
    fn eq(&self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn less(&self, sign: Sign, a: Self::Word, b: Self::Word) -> Self::Word;
    fn ite(&self, condition: Self::Word, then: Self::Word, otherwise: Self::Word) -> Self::Word;
    /// `width` bits, from bit `low` up.
    fn extract(&self, word: Self::Word, low: u32, width: u32) -> Self::Word;
    fn concat(&self, high: Self::Word, low: Self::Word) -> Self::Word;
    /// `width` is more than the word's.
    fn sign_extend(&self, word: Self::Word, width: u32) -> Self::Word;

    /// Whether an addition, subtraction or multiplication wraps. Means what [`overflow_by_widening`] does.
    fn overflows(&self, op: BinaryOp, sign: Sign, a: Self::Word, b: Self::Word) -> Self::Word {
        overflow_by_widening(self, op, sign, a, b)
    }

    fn int(&self, width: u32, value: u64) -> Self::Word {
        self.constant(Bits::new(width, value))
    }

    /// A constant as wide as `other`.
    fn like(&self, other: Self::Word, value: u64) -> Self::Word {
        self.int(self.width(other), value)
    }

    fn truth(&self, value: bool) -> Self::Word {
        self.int(1, value.into())
    }

    fn not(&self, word: Self::Word) -> Self::Word {
        self.binary(BinaryOp::Xor, word, self.constant(Bits::ones(self.width(word))))
    }

    fn and(&self, a: Self::Word, b: Self::Word) -> Self::Word {
        self.binary(BinaryOp::And, a, b)
    }

    fn or(&self, a: Self::Word, b: Self::Word) -> Self::Word {
        self.binary(BinaryOp::Or, a, b)
    }

    fn add(&self, a: Self::Word, b: Self::Word) -> Self::Word {
        self.binary(BinaryOp::Add, a, b)
    }

    fn sub(&self, a: Self::Word, b: Self::Word) -> Self::Word {
        self.binary(BinaryOp::Sub, a, b)
    }

    fn any(&self, truths: impl IntoIterator<Item = Self::Word>) -> Self::Word {
        truths.into_iter().reduce(|a, b| self.or(a, b)).unwrap_or_else(|| self.truth(false))
    }

    fn all(&self, truths: impl IntoIterator<Item = Self::Word>) -> Self::Word {
        truths.into_iter().reduce(|a, b| self.and(a, b)).unwrap_or_else(|| self.truth(true))
    }

    fn implies(&self, premise: Self::Word, conclusion: Self::Word) -> Self::Word {
        self.or(self.not(premise), conclusion)
    }

    fn ne(&self, a: Self::Word, b: Self::Word) -> Self::Word {
        self.not(self.eq(a, b))
    }

    fn at_most(&self, sign: Sign, a: Self::Word, b: Self::Word) -> Self::Word {
        self.not(self.less(sign, b, a))
    }

    fn is_zero(&self, word: Self::Word) -> Self::Word {
        self.eq(word, self.like(word, 0))
    }

    fn is_negative(&self, word: Self::Word) -> Self::Word {
        self.extract(word, self.width(word) - 1, 1)
    }

    /// Truncates, or extends as `sign` says.
    fn resize(&self, sign: Sign, word: Self::Word, width: u32) -> Self::Word {
        let old = self.width(word);
        match sign {
            _ if width == old => word,
            _ if width < old => self.extract(word, 0, width),
            Sign::Unsigned => self.concat(self.int(width - old, 0), word),
            Sign::Signed => self.sign_extend(word, width),
        }
    }
}

/// The definition of overflow: the exact result does not survive truncation.
pub fn overflow_by_widening<D: Domain>(d: &D, op: BinaryOp, sign: Sign, a: D::Word, b: D::Word) -> D::Word {
    let width = d.width(a);
    let wide = if op == BinaryOp::Mul { 2 * width } else { width + 1 };
    let exact = d.binary(op, d.resize(sign, a, wide), d.resize(sign, b, wide));
    d.ne(exact, d.resize(sign, d.extract(exact, 0, width), wide))
}

impl Bits {
    /// `op` on two constants, as [`Domain::binary`] means it.
    #[inline]
    pub fn apply(&self, op: BinaryOp, other: &Self) -> Self {
        match op {
            BinaryOp::Add => self.add(other),
            BinaryOp::Sub => self.sub(other),
            BinaryOp::Mul => self.mul(other),
            BinaryOp::UDiv => self.udiv(other),
            BinaryOp::SDiv => self.sdiv(other),
            BinaryOp::URem => self.urem(other),
            BinaryOp::SRem => self.srem(other),
            BinaryOp::Shl => self.shl(other.to_count()),
            BinaryOp::LShr => self.lshr(other.to_count()),
            BinaryOp::AShr => self.ashr(other.to_count()),
            BinaryOp::And => self & other,
            BinaryOp::Or => self | other,
            BinaryOp::Xor => self ^ other,
        }
    }
}
