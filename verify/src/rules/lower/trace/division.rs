//! Division by a constant, as a multiplication. A solver takes minutes to see that the two agree, so this is trusted.
//!
//! With `m = ceil(2^k / d)`, the quotient is `x * m >> k` if `m * d - 2^k`, times the greatest `|x|`, is at most
//! `2^k` (Granlund and Montgomery, "Division by invariant integers using multiplication", theorems 4.2 and 5.1).

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits};

use super::{Lemma, Tracer};
use crate::term::{Ranges, Term, Terms};

/// The multiplier, and the least shift past the high half that meets the theorem for `|x| <= 2^digits`. The
/// multiplier has at most `room` bits.
fn reciprocal(divisor: &Bits, digits: u32, room: u32) -> Option<(Bits, u32)> {
    let (width, wide) = (divisor.width(), divisor.resize(2 * divisor.width() + 1));
    let one = Bits::new(wide.width(), 1);
    (0..=divisor.active_bits()).find_map(|shift| {
        let multiplier = one.shl(width + shift).udiv(&wide).add(&one);
        let error = multiplier.mul(&wide).sub(&one.shl(width + shift));
        let is_exact = !one.shl(width + shift - digits).ult(&error);
        (is_exact && multiplier.active_bits() <= room).then_some((multiplier, shift))
    })
}

impl Terms {
    /// `dividend op divisor`, where that is defined.
    pub(super) fn divided(&self, op: BinaryOp, dividend: Term, divisor: &Bits) -> Option<Term> {
        let quotient = match op {
            _ if divisor.abs().active_bits() < 2 => return None,
            BinaryOp::URem if divisor.count_ones() == 1 => return None,
            BinaryOp::UDiv | BinaryOp::URem => self.unsigned_quotient(dividend, divisor)?,
            _ if divisor.is_negative() => {
                self.sub(self.like(dividend, 0), self.signed_quotient(dividend, &divisor.neg())?)
            }
            _ => self.signed_quotient(dividend, divisor)?,
        };
        let remainder =
            || self.add(self.binary(BinaryOp::Mul, quotient, self.constant(divisor.neg())), dividend);
        Some(if matches!(op, BinaryOp::URem | BinaryOp::SRem) { remainder() } else { quotient })
    }

    /// It takes the multiplier's low bits.
    fn high_product(&self, sign: Sign, value: Term, multiplier: &Bits) -> Term {
        let width = self.width(value);
        let [a, b] =
            [value, self.constant(multiplier.resize(width))].map(|it| self.resize(sign, it, 2 * width));
        self.extract(self.binary(BinaryOp::Mul, a, b), width, width)
    }

    fn unsigned_quotient(&self, dividend: Term, divisor: &Bits) -> Option<Term> {
        self.short_quotient(dividend, divisor, divisor.width())
    }

    /// For a dividend below 2^`digits`.
    fn short_quotient(&self, dividend: Term, divisor: &Bits, digits: u32) -> Option<Term> {
        let down = |value, count| self.shifted_down(value, count);
        if divisor.count_ones() == 1 {
            return Some(down(dividend, divisor.trailing_zeros()));
        }
        let (multiplier, shift) = reciprocal(divisor, digits, divisor.width() + 1)?;
        let high = self.high_product(Sign::Unsigned, dividend, &multiplier);
        Some(match multiplier.bit(divisor.width()) {
            true => down(self.add(down(self.sub(dividend, high), 1), high), shift.checked_sub(1)?),
            false => down(high, shift),
        })
    }

    fn signed_quotient(&self, dividend: Term, magnitude: &Bits) -> Option<Term> {
        let top = magnitude.width() - 1;
        let down = |value, count: u32| self.binary(BinaryOp::AShr, value, self.like(value, count.into()));
        if magnitude.count_ones() == 1 {
            let (shift, fill) = (magnitude.trailing_zeros(), down(dividend, top));
            let bias = self.shifted_down(if shift == 1 { dividend } else { fill }, top + 1 - shift);
            return Some(down(self.add(dividend, bias), shift));
        }
        let (multiplier, shift) = reciprocal(magnitude, top, top + 1)?;
        let high = self.high_product(Sign::Signed, dividend, &multiplier);
        let high = if multiplier.bit(top) { self.add(high, dividend) } else { high };
        Some(self.add(down(high, shift), self.shifted_down(high, top)))
    }
}

impl Tracer<'_> {
    /// A back end may use a smaller multiplier if the dividend has few bits, or once it has shifted out the divisor's
    /// factors of two.
    pub(super) fn note_other_quotients(&mut self, dividend: Term, divisor: &Bits) {
        let (t, width) = (self.t, divisor.width());
        if !self.is_source() || self.world.is_described() || divisor.count_ones() < 2 {
            return;
        }
        let Some(own) = t.unsigned_quotient(dividend, divisor) else { return };
        let most = Ranges::new(t, &[]).of(dividend, Sign::Unsigned)[1];
        let least_digits = (i128::BITS - most.leading_zeros()).max(divisor.active_bits());
        for (zeros, digits) in (least_digits..=width).flat_map(|it| [(0, it), (divisor.trailing_zeros(), it)])
        {
            let shifted = if zeros == 0 { dividend } else { t.shifted_down(dividend, zeros) };
            let other = t.short_quotient(shifted, &divisor.lshr(zeros), digits - zeros);
            self.trace.synonyms.extend(other.filter(|&it| it != own).map(|it| (it, own)));
        }
    }

    /// A back end tests whether both operands of a long division fit 32 bits, since a short one is quicker.
    pub(super) fn note_short_division(&mut self, op: BinaryOp, a: Term, b: Term) {
        let t = self.t;
        if self.is_source() && !self.world.is_described() {
            let unsigned =
                if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv) { BinaryOp::UDiv } else { BinaryOp::URem };
            let short =
                t.resize(Sign::Unsigned, t.binary(unsigned, t.extract(a, 0, 32), t.extract(b, 0, 32)), 64);
            let is_short = t.and(t.is_zero(t.extract(t.or(a, b), 32, 32)), t.not(t.is_zero(b)));
            let formula = t.implies(is_short, t.eq(t.binary(op, a, b), short));
            self.trace.lemmas.push(Lemma { reach: self.at.reach, steps: 0, formula });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives how many of the divisions were expanded.
    fn agrees_with_division(numbers: &[Bits]) -> usize {
        let (t, mut expanded) = (Terms::new(true), 0);
        for op in [BinaryOp::UDiv, BinaryOp::URem, BinaryOp::SDiv, BinaryOp::SRem] {
            for (x, d) in numbers.iter().flat_map(|x| numbers.iter().map(move |d| (x, d))) {
                let Some(result) = t.divided(op, t.constant(x.clone()), d) else { continue };
                assert_eq!(t.value(result), Some(x.apply(op, d)), "{x:?} {op:?} {d:?}");
                expanded += 1;
            }
        }
        expanded
    }

    #[test]
    fn every_small_division_is_exact() {
        assert!(agrees_with_division(&Vec::from_iter((0..128).map(|it| Bits::new(7, it)))) > 4 * 128 * 120);
    }

    #[test]
    fn every_short_quotient_is_exact() {
        let t = Terms::new(true);
        for (digits, d) in (2..=7).flat_map(|digits| (3..1 << digits).map(move |d| (digits, d))) {
            for x in 0..1 << digits {
                let quotient = t.short_quotient(t.int(7, x), &Bits::new(7, d), digits);
                assert!(quotient.is_none_or(|it| it == t.int(7, x / d)), "{x} / {d} in {digits} bits");
            }
        }
    }

    #[test]
    fn wide_divisions_are_exact_at_the_edges() {
        for width in [32, 64] {
            let near = |it: Bits| [-8, -3, -1, 0, 1, 5, 7].map(|by| it.add(&Bits::from_i64(width, by)));
            let edges = [
                Bits::zero(width),
                Bits::sign_mask(width),
                Bits::new(width, 640),
                Bits::new(width, 1_000_000),
            ];
            assert!(agrees_with_division(&edges.map(near).concat()) > 4 * 28 * 20);
        }
    }
}
