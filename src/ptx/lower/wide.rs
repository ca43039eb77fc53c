//! 128-bit arithmetic, on 64-bit halves. PTX can only move a 128-bit register.

use crate::ptx::code::{Class, Code, Operand, Sign};

impl Code {
    /// `opcode` is `add` or `sub`.
    pub(super) fn with_carry(&mut self, opcode: &str, lhs: Operand, rhs: Operand) -> Operand {
        let ([a, b], [c, d]) = (self.unpack(lhs), self.unpack(rhs));
        if self.keeps_carry {
            let step = |code: &mut Self, x, y| if opcode == "add" { code.add(x, y) } else { code.sub(x, y) };
            let (low, high) = (step(self, a, c), step(self, b, d));
            let (less, more) = if opcode == "add" { (low, a) } else { (a, c) };
            let carries = self.set_predicate("lt", Sign::Unsigned, less, more);
            let carry = self.resize(carries, Class::B64);
            let high = step(self, high, carry);
            return self.pack([low, high]);
        }
        let [low, high] = [self.register(Class::B64), self.register(Class::B64)];
        // One piece of text, since the carry flag ties the two together.
        let text = format!("{opcode}.cc.s64 {low}, {a}, {c};\n\t{opcode}c.s64 {high}, {b}, {d};");
        self.value(text, &[low, high], &[a, b, c, d]);
        self.pack([low, high])
    }

    pub(super) fn compare_wide(&mut self, relation: &str, sign: Sign, lhs: Operand, rhs: Operand) -> Operand {
        let ([lhs_low, lhs_high], [rhs_low, rhs_high]) = (self.unpack(lhs), self.unpack(rhs));
        let is_tie = self.set_predicate("eq", sign, lhs_high, rhs_high);
        let by_low = self.set_predicate(relation, Sign::Unsigned, lhs_low, rhs_low);
        let by_high = self.set_predicate(relation, sign, lhs_high, rhs_high);
        self.select(is_tie, by_low, by_high)
    }

    /// `64 - amount` and `amount - 64`. The one that is negative reads as huge, and shifts everything out.
    fn crossing_amounts(&mut self, amount: Operand) -> (Operand, Operand) {
        (self.sub(Operand::u32(64), amount), self.sub(amount, Operand::u32(64)))
    }

    pub(super) fn shift_left_wide(&mut self, value: Operand, amount: Operand) -> Operand {
        let [low, high] = self.unpack(value);
        let (short, long) = self.crossing_amounts(amount);
        let (spilled, moved) = (self.shift_right(Sign::Unsigned, low, short), self.shift_left(low, long));
        let crossing = self.or(spilled, moved);
        let [low, high] = [low, high].map(|half| self.shift_left(half, amount));
        let high = self.or(high, crossing);
        self.pack([low, high])
    }

    pub(super) fn shift_right_wide(&mut self, sign: Sign, value: Operand, amount: Operand) -> Operand {
        if sign == Sign::Signed {
            // Complementing a negative number before and after shifts ones in.
            let fill = self.sign_fill(value);
            let complemented = self.xor(value, fill);
            let shifted = self.shift_right_wide(Sign::Unsigned, complemented, amount);
            return self.xor(shifted, fill);
        }
        let [low, high] = self.unpack(value);
        let (short, long) = self.crossing_amounts(amount);
        let (spilled, moved) = (self.shift_left(high, short), self.shift_right(sign, high, long));
        let crossing = self.or(spilled, moved);
        let [low, high] = [low, high].map(|half| self.shift_right(sign, half, amount));
        let low = self.or(low, crossing);
        self.pack([low, high])
    }

    /// All ones if `value` is negative, and else zero.
    pub(super) fn sign_fill(&mut self, value: Operand) -> Operand {
        let [_, high] = self.unpack(value);
        let fill = self.shift_right(Sign::Signed, high, Operand::u32(63));
        self.pack([fill, fill])
    }
}
