//! Integer division. The hardware has none, and ptxas calls its general routine even for a constant divisor.
//!
//! To divide by a constant, multiply by its reciprocal rounded up, as `ceil(2^(bits + shift) / divisor)`, and
//! drop `bits + shift` bits. That is exact if the rounding error, times the greatest dividend, stays below
//! `2^(bits + shift)` (Granlund and Montgomery, "Division by invariant integers using multiplication").

use crate::ptx::code::{Code, Operand, Sign, low_mask};

/// The multiplier and the least shift that serve for dividends of `digits` bits, in a register of `bits`.
/// The divisor is no power of two. The multiplier may need one bit more than `digits`.
fn reciprocal(divisor: u64, digits: u32, bits: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let candidate = |shift: u32| {
        let multiplier = (u128::MAX >> (128 - bits - shift)) / divisor + 1;
        let error = multiplier.wrapping_mul(divisor) & u128::MAX >> (128 - bits - shift);
        (multiplier, error <= 1 << (bits + shift - digits))
    };
    let most = divisor.ilog2() + 1;
    let shift = (0..most).find(|&shift| candidate(shift).1).unwrap_or(most);
    (candidate(shift).0, shift)
}

impl Code {
    /// Both operands are extended from `width` bits.
    pub(super) fn divide(
        &mut self,
        sign: Sign,
        wants_remainder: bool,
        width: u32,
        lhs: Operand,
        rhs: Operand,
    ) -> Operand {
        let class = lhs.class();
        let quotient = match (sign, rhs.known()) {
            (_, None | Some(0)) => {
                // Dividing by zero is undefined if it runs, but ptxas refuses the constant even if it does not.
                let (opcode, rhs) = (if wants_remainder { "rem" } else { "div" }, self.in_register(rhs));
                return self.compute_here(
                    class,
                    format_args!("{opcode}.{sign}{}", class.bits()),
                    &[lhs, rhs],
                );
            }
            (Sign::Unsigned, Some(divisor)) if wants_remainder && divisor.is_power_of_two() => {
                return self.and(lhs, Operand::immediate(class, divisor - 1));
            }
            (Sign::Unsigned, Some(divisor)) => self.unsigned_quotient(width, lhs, divisor),
            (Sign::Signed, Some(divisor)) if divisor >> (class.bits() - 1) == 0 => {
                self.signed_quotient(lhs, divisor)
            }
            (Sign::Signed, Some(divisor)) => {
                let quotient = self.signed_quotient(lhs, divisor.wrapping_neg() & low_mask(class.bits()));
                self.negate(quotient)
            }
        };
        if !wants_remainder {
            return quotient;
        }
        let minus_divisor = self.negate(rhs);
        self.multiply_add(Sign::Signed, quotient, minus_divisor, lhs)
    }

    fn high_product(&mut self, sign: Sign, value: Operand, multiplier: u128) -> Operand {
        let multiplier = self.constant(value.class(), multiplier);
        self.compute(value.class(), format_args!("mul.hi.{sign}{}", value.bits()), &[value, multiplier])
    }

    fn unsigned_quotient(&mut self, width: u32, dividend: Operand, divisor: u64) -> Operand {
        let sign = Sign::Unsigned;
        if divisor.is_power_of_two() {
            return self.shift_right(sign, dividend, Operand::u32(divisor.ilog2()));
        }
        let (multiplier, shift) = reciprocal(divisor, width, dividend.bits());
        let high = self.high_product(sign, dividend, multiplier);
        if multiplier >> dividend.bits() == 0 {
            return self.shift_right(sign, high, Operand::u32(shift));
        }
        // The multiplier's extra bit adds the dividend. Halving their difference keeps that sum in range.
        let gap = self.sub(dividend, high);
        let half_gap = self.shift_right(sign, gap, Operand::u32(1));
        let half_sum = self.add(half_gap, high);
        self.shift_right(sign, half_sum, Operand::u32(shift - 1))
    }

    /// A shift rounds down, and the quotient towards zero, so a negative dividend needs a correction.
    fn signed_quotient(&mut self, dividend: Operand, magnitude: u64) -> Operand {
        let (sign, bits) = (Sign::Signed, dividend.bits());
        if magnitude.is_power_of_two() {
            let shift = magnitude.ilog2();
            let fill =
                if shift == 1 { dividend } else { self.shift_right(sign, dividend, Operand::u32(bits - 1)) };
            let bias = self.shift_right(Sign::Unsigned, fill, Operand::u32(bits - shift));
            let biased = self.add(dividend, bias);
            return self.shift_right(sign, biased, Operand::u32(shift));
        }
        let (multiplier, shift) = reciprocal(magnitude, bits - 1, bits);
        let mut high = self.high_product(sign, dividend, multiplier);
        if multiplier >> (bits - 1) != 0 {
            // It was read as negative.
            high = self.add(high, dividend);
        }
        let rounded_down = self.shift_right(sign, high, Operand::u32(shift));
        let is_negative = self.shift_right(Sign::Unsigned, high, Operand::u32(bits - 1));
        self.add(rounded_down, is_negative)
    }
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn reciprocals_divide_every_small_number_exactly() {
        const BITS: u32 = 9;
        for divisor in (3..1u64 << BITS).filter(|divisor| !divisor.is_power_of_two()) {
            let (multiplier, shift) = reciprocal(divisor, BITS, BITS);
            assert!(multiplier >> (BITS + 1) == 0, "{divisor}");
            for dividend in 0..1u128 << BITS {
                assert_eq!((dividend * multiplier) >> (BITS + shift), dividend / u128::from(divisor));
            }
        }
    }

    #[test]
    fn reciprocals_hold_at_the_full_width() {
        assert_eq!(reciprocal(10, 32, 32), (0xcccc_cccd, 3));
        assert_eq!(reciprocal(7, 32, 32), (0x1_2492_4925, 3));
        assert_eq!(reciprocal(7, 31, 32), (0x9249_2493, 2));
        assert_eq!(reciprocal(u64::MAX - 1, 64, 64), (0x1_0000_0000_0000_0003, 64));
    }
}
