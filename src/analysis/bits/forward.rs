//! Known bits of one lane, and how each operation carries them to its result.
//!
//! A fact holds whenever the value is not poison. Flags are not consulted, so a fact survives their loss.

use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{BinaryOp, Bits};

use super::LaneOp;

#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    pub zeros: Bits,
    pub ones: Bits,
}

impl Known {
    pub fn nothing(width: u32) -> Self {
        Self { zeros: Bits::zero(width), ones: Bits::zero(width) }
    }

    pub fn constant(value: Bits) -> Self {
        Self { zeros: !&value, ones: value }
    }

    /// The high bits that all values from `least` to `greatest` share. A range that wraps says nothing.
    pub fn between(least: &Bits, greatest: &Bits) -> Self {
        let count = if greatest.ult(least) { 0 } else { (least ^ greatest).leading_zeros() };
        let shared = Bits::high_mask(least.width(), count);
        Self::constant(least.clone()).map(|bits| bits & &shared)
    }

    fn at_most(greatest: &Bits) -> Self {
        Self::between(&Bits::zero(greatest.width()), greatest)
    }

    pub fn width(&self) -> u32 {
        self.zeros.width()
    }

    /// The bits that are known, one way or the other.
    pub fn mask(&self) -> Bits {
        &self.zeros | &self.ones
    }

    pub fn as_constant(&self) -> Option<&Bits> {
        self.mask().is_ones().then_some(&self.ones)
    }

    /// The exponent, if this is a constant power of two.
    pub fn as_power_of_two(&self) -> Option<u32> {
        self.as_constant().filter(|value| value.count_ones() == 1).map(Bits::trailing_zeros)
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.greatest().trailing_zeros()
    }

    fn greatest(&self) -> Bits {
        !&self.zeros
    }

    /// What is known of a value that is one of the two.
    pub fn either(&self, other: &Self) -> Self {
        Self { zeros: &self.zeros & &other.zeros, ones: &self.ones & &other.ones }
    }

    /// What is known of a value that both describe. They can only disagree on poison, and then `self` holds.
    pub fn both(&self, other: &Self) -> Self {
        let unknown = !&self.mask();
        Self { zeros: &self.zeros | &(&other.zeros & &unknown), ones: &self.ones | &(&other.ones & &unknown) }
    }

    pub fn not(&self) -> Self {
        Self { zeros: self.ones.clone(), ones: self.zeros.clone() }
    }

    /// Applies an operation that only moves, copies or forgets bits.
    fn map(&self, operation: impl Fn(&Bits) -> Bits) -> Self {
        Self { zeros: operation(&self.zeros), ones: operation(&self.ones) }
    }

    /// Applies an operation that moves bits and fills the rest with zeros.
    fn map_filling(&self, operation: impl Fn(&Bits) -> Bits) -> Self {
        Self { zeros: !&operation(&self.greatest()), ones: operation(&self.ones) }
    }

    /// The `join` of `shift(start, n)` over each amount `n` that this may be. Shifts compose, so each unknown
    /// bit of the amount costs one step. Amounts from the width up make poison, and may be left out.
    pub fn over_amounts<T>(&self, start: &T, shift: impl Fn(&T, u32) -> T, join: impl Fn(&T, &T) -> T) -> T {
        let known = self.mask();
        let bits = (0..u32::BITS).take_while(|&bit| 1 << bit < self.width());
        let unknown = bits.filter(|&bit| !known.bit(bit));
        unknown.fold(shift(start, self.ones.to_count()), |all, bit| join(&all, &shift(&all, 1 << bit)))
    }
}

impl LaneOp {
    /// What is known of a result of `width` bits.
    pub fn known(self, width: u32, operands: &[Known]) -> Known {
        match (self, operands) {
            (Self::Binary(op), [lhs, rhs]) => binary(op, lhs, rhs),
            (Self::Resize(width), [value]) => value.map_filling(|bits| bits.resize(width)),
            (Self::SignExtend(width), [value]) => value.map(|bits| bits.sresize(width)),
            (Self::Select, [_, then, otherwise]) => then.either(otherwise),
            (Self::Intrinsic(op), _) => intrinsic(op, width, operands),
            _ => Known::nothing(width),
        }
    }
}

fn binary(op: BinaryOp, lhs: &Known, rhs: &Known) -> Known {
    let shifted = |shift: fn(&Known, u32) -> Known| rhs.over_amounts(lhs, shift, Known::either);
    match (op, rhs.as_power_of_two()) {
        (BinaryOp::And, _) => Known { zeros: &lhs.zeros | &rhs.zeros, ones: &lhs.ones & &rhs.ones },
        (BinaryOp::Or, _) => Known { zeros: &lhs.zeros & &rhs.zeros, ones: &lhs.ones | &rhs.ones },
        (BinaryOp::Xor, _) => {
            let known = &lhs.mask() & &rhs.mask();
            Known::constant(&lhs.ones ^ &rhs.ones).map(|bits| bits & &known)
        }
        (BinaryOp::Add, _) => sum(lhs, rhs),
        (BinaryOp::Sub, _) => sum(&lhs.not(), rhs).not(),
        (BinaryOp::Mul, _) => product(lhs, rhs),
        (BinaryOp::Shl, _) => shifted(|value, count| value.map_filling(|bits| bits.shl(count))),
        (BinaryOp::LShr, _) => shifted(|value, count| value.map_filling(|bits| bits.lshr(count))),
        (BinaryOp::AShr, _) => shifted(|value, count| value.map(|bits| bits.ashr(count))),
        (BinaryOp::UDiv, Some(exponent)) => lhs.map_filling(|bits| bits.lshr(exponent)),
        (BinaryOp::UDiv, None) => Known::at_most(&lhs.greatest()),
        (BinaryOp::URem, Some(exponent)) => {
            lhs.map_filling(|bits| bits & &Bits::low_mask(lhs.width(), exponent))
        }
        (BinaryOp::URem, None) => Known::at_most(&lhs.greatest()).both(&Known::at_most(&rhs.greatest())),
        (BinaryOp::SDiv | BinaryOp::SRem, _) => Known::nothing(lhs.width()),
    }
}

/// Carries grow with the operands, so one that is the same in the least and the greatest sum is known.
fn sum(lhs: &Known, rhs: &Known) -> Known {
    let (least, greatest) = (lhs.ones.add(&rhs.ones), lhs.greatest().add(&rhs.greatest()));
    let known = &(&lhs.mask() & &rhs.mask()) & &!&(&least ^ &greatest);
    Known::constant(least).map(|bits| bits & &known)
}

fn product(lhs: &Known, rhs: &Known) -> Known {
    let width = lhs.width();
    // Above its trailing zeros, each operand has a run of known bits. The shorter run decides the product's.
    let run = |value: &Known| (!&value.mask()).trailing_zeros() - value.trailing_zeros();
    let exact = Bits::low_mask(width, lhs.trailing_zeros() + rhs.trailing_zeros() + run(lhs).min(run(rhs)));
    let low = Known::constant(lhs.ones.mul(&rhs.ones)).map(|bits| bits & &exact);
    let active = lhs.greatest().active_bits() + rhs.greatest().active_bits();
    low.both(&Known::at_most(&Bits::low_mask(width, active)))
}

fn intrinsic(op: IntegerOp, width: u32, operands: &[Known]) -> Known {
    match (op, operands) {
        (IntegerOp::Bswap, [value]) => value.map(Bits::swap_bytes),
        (IntegerOp::BitReverse, [value]) => value.map(Bits::reverse_bits),
        (IntegerOp::Ctlz | IntegerOp::Cttz | IntegerOp::Ctpop, _) => {
            Known::at_most(&Bits::new(width, width.into()))
        }
        (IntegerOp::UMin, [lhs, rhs]) => {
            lhs.either(rhs).both(&Known::at_most(&lhs.greatest())).both(&Known::at_most(&rhs.greatest()))
        }
        (IntegerOp::UMax | IntegerOp::SMin | IntegerOp::SMax, [lhs, rhs]) => lhs.either(rhs),
        _ => Known::nothing(width),
    }
}
