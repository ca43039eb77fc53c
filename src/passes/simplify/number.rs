//! Constants that can be copied, and the shared semantics computed on them.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits};

/// At most 128 bits, which a funnel shift of 64 needs on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Number {
    pub width: u32,
    pub value: u128,
}

impl Number {
    pub fn of(bits: &Bits) -> Self {
        Self { width: bits.width(), value: bits.to_u128().unwrap_or_default() }
    }

    pub fn bits(self) -> Bits {
        Bits::from_u128(self.width, self.value)
    }

    /// The exponent, if this is a power of two.
    pub fn exponent(self) -> Option<Self> {
        self.value.is_power_of_two().then(|| Self { value: self.value.ilog2().into(), ..self })
    }
}

pub(super) struct Numbers;

impl Domain for Numbers {
    type Word = Number;

    fn constant(&self, value: Bits) -> Number {
        Number::of(&value)
    }

    fn width(&self, word: Number) -> u32 {
        word.width
    }

    fn binary(&self, op: BinaryOp, a: Number, b: Number) -> Number {
        Number::of(&a.bits().apply(op, &b.bits()))
    }

    fn eq(&self, a: Number, b: Number) -> Number {
        self.truth(a == b)
    }

    fn less(&self, sign: Sign, a: Number, b: Number) -> Number {
        self.truth(if sign == Sign::Signed { a.bits().slt(&b.bits()) } else { a.value < b.value })
    }

    fn ite(&self, condition: Number, then: Number, otherwise: Number) -> Number {
        if condition.value == 1 { then } else { otherwise }
    }

    fn extract(&self, word: Number, low: u32, width: u32) -> Number {
        Number::of(&word.bits().extract(low, width))
    }

    fn concat(&self, high: Number, low: Number) -> Number {
        Number { width: high.width + low.width, value: high.value << low.width | low.value }
    }

    fn sign_extend(&self, word: Number, width: u32) -> Number {
        Number::of(&word.bits().sresize(width))
    }
}
