//! LLVM's integer intrinsics, where no routine has replaced them.

use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{BinaryOp, IntPredicate};

use super::integer::register_bits;
use crate::ptx::code::{Class, Code, Operand, Sign};

impl Code {
    /// One lane of the result, and for an operation that reports overflow its flag.
    /// `None` for an operation whose row in the table has its PTX.
    pub fn integer_intrinsic(
        &mut self,
        op: IntegerOp,
        width: u32,
        args: &[Operand],
    ) -> Option<(Operand, Option<Operand>)> {
        use IntegerOp::*;
        let is_signed =
            matches!(op, SMin | SMax | SAddSat | SSubSat | SAddOverflow | SSubOverflow | SMulOverflow);
        let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
        let flagged = |(value, overflows)| Some((value, Some(overflows)));
        let value = match (op, args) {
            _ if width > 64 && !matches!(op, Bswap | BitReverse) => return None,
            (Abs, &[value, _]) => self.absolute(width, value),
            (SMin | UMin, &[a, b]) => self.minimum(sign, width, a, b),
            (SMax | UMax, &[a, b]) => self.maximum(sign, width, a, b),
            (Ctlz, &[value, _]) => {
                self.count(width, value, Self::leading_zeros, register_bits(width) - width)
            }
            (Cttz, &[value, _]) => {
                let reversed = self.reverse(1, width, value);
                self.count(width, reversed, Self::leading_zeros, register_bits(width) - width)
            }
            (Ctpop, &[value]) => self.count(width, value, Self::population, 0),
            (Bswap, &[value]) => self.reverse(8, width, value),
            (BitReverse, &[value]) => self.reverse(1, width, value),
            (Fshl | Fshr, &[high, low, amount]) => self.funnel_shift(op == Fshl, width, high, low, amount),
            (UAddSat | SAddSat, &[a, b]) => self.saturating(BinaryOp::Add, sign, width, a, b),
            (USubSat | SSubSat, &[a, b]) => self.saturating(BinaryOp::Sub, sign, width, a, b),
            (UAddOverflow | SAddOverflow, &[a, b]) => {
                return flagged(self.checked(BinaryOp::Add, sign, width, a, b));
            }
            (USubOverflow | SSubOverflow, &[a, b]) => {
                return flagged(self.checked(BinaryOp::Sub, sign, width, a, b));
            }
            (UMulOverflow | SMulOverflow, &[a, b]) if width <= 32 => {
                return flagged(self.checked_mul(sign, width, a, b));
            }
            _ => return None,
        };
        Some((value, None))
    }

    pub fn is_less(&mut self, sign: Sign, width: u32, lhs: Operand, rhs: Operand) -> Operand {
        self.compare(
            if sign == Sign::Signed { IntPredicate::Slt } else { IntPredicate::Ult },
            width,
            lhs,
            rhs,
        )
    }

    fn is_negative(&mut self, width: u32, value: Operand) -> Operand {
        let zero = self.constant(value.class(), 0);
        self.is_less(Sign::Signed, width, value, zero)
    }

    fn absolute(&mut self, width: u32, value: Operand) -> Operand {
        let value = self.extend(Sign::Signed, width, value);
        match value.class() {
            Class::Pred => value,
            class => self.compute(class, format_args!("abs.s{}", class.bits()), &[value]),
        }
    }

    pub fn minimum(&mut self, sign: Sign, width: u32, a: Operand, b: Operand) -> Operand {
        self.extremum("min", sign, width, a, b)
    }

    pub fn maximum(&mut self, sign: Sign, width: u32, a: Operand, b: Operand) -> Operand {
        self.extremum("max", sign, width, a, b)
    }

    fn extremum(&mut self, opcode: &str, sign: Sign, width: u32, a: Operand, b: Operand) -> Operand {
        if a.class() == Class::Pred {
            let is_less = self.is_less(sign, width, a, b);
            return if opcode == "min" { self.select(is_less, a, b) } else { self.select(is_less, b, a) };
        }
        let operands = [a, b].map(|operand| self.extend(sign, width, operand));
        let result = self.compute(a.class(), format_args!("{opcode}.{sign}{}", a.bits()), &operands);
        self.note_extended(result, sign, width);
        result
    }

    /// What `counter` finds in the whole register, less the `excess` that its padding accounts for.
    fn count(
        &mut self,
        width: u32,
        value: Operand,
        counter: fn(&mut Self, Operand) -> Operand,
        excess: u32,
    ) -> Operand {
        let value = self.cast_int(Sign::Unsigned, width, register_bits(width), value);
        let count = counter(self, value);
        let count = self.add(count, Operand::u32(excess.wrapping_neg()));
        self.cast_int(Sign::Unsigned, 32, width, count)
    }

    fn leading_zeros(&mut self, value: Operand) -> Operand {
        self.compute(Class::B32, format_args!("clz.{}", value.class()), &[value])
    }

    fn population(&mut self, value: Operand) -> Operand {
        self.compute(Class::B32, format_args!("popc.{}", value.class()), &[value])
    }

    /// Reverses the order of the bits (`unit` is 1) or of the bytes (8).
    fn reverse(&mut self, unit: u32, width: u32, value: Operand) -> Operand {
        let class = value.class();
        let reversed = match (unit, class) {
            (_, Class::Pred) => return value,
            (1, Class::B32 | Class::B64) => self.compute(class, format_args!("brev.{class}"), &[value]),
            (_, Class::B32) => {
                self.compute(class, "prmt.b32", &[value, Operand::u32(0), Operand::u32(0x0123)])
            }
            _ => {
                let [low, high] = self.unpack(value).map(|half| self.reverse(unit, half.bits(), half));
                self.pack([high, low])
            }
        };
        self.shift_right(Sign::Unsigned, reversed, Operand::u32(class.bits() - width))
    }

    fn funnel_shift(
        &mut self,
        is_left: bool,
        width: u32,
        high: Operand,
        low: Operand,
        amount: Operand,
    ) -> Operand {
        match width {
            1 => return if is_left { high } else { low },
            32 => {
                let opcode = if is_left { "shf.l.wrap.b32" } else { "shf.r.wrap.b32" };
                return self.compute(Class::B32, opcode, &[low, high, amount]);
            }
            _ => {}
        }
        // The width is a power of two.
        let amount = self.resize(amount, Class::B32);
        let amount = self.and(amount, Operand::u32(width - 1));
        let rest = self.sub(Operand::u32(width), amount);
        let (left, right) = if is_left { (amount, rest) } else { (rest, amount) };
        let low = self.extend(Sign::Unsigned, width, low);
        let (high, low) = (self.shift_left(high, left), self.shift_right(Sign::Unsigned, low, right));
        self.or(high, low)
    }

    /// A sum or a difference, and whether it overflows.
    fn checked(
        &mut self,
        op: BinaryOp,
        sign: Sign,
        width: u32,
        a: Operand,
        b: Operand,
    ) -> (Operand, Operand) {
        let result = self.binary(op, width, a, b);
        // Adding what is not negative gives no less, and subtracting it no more.
        let (before, after) = if op == BinaryOp::Add { (a, result) } else { (result, a) };
        let went_back = self.is_less(sign, width, after, before);
        let should_go_back = if sign == Sign::Signed { self.is_negative(width, b) } else { Operand::FALSE };
        (result, self.xor(went_back, should_go_back))
    }

    pub(super) fn saturating(
        &mut self,
        op: BinaryOp,
        sign: Sign,
        width: u32,
        a: Operand,
        b: Operand,
    ) -> Operand {
        let class = a.class();
        if (op, sign) == (BinaryOp::Sub, Sign::Unsigned) {
            let larger = self.maximum(sign, width, a, b);
            return self.binary(op, width, larger, b);
        }
        let (result, overflows) = self.checked(op, sign, width, a, b);
        let limit = if sign == Sign::Signed {
            let least = 1u128 << (width - 1);
            let (least, greatest) = (self.constant(class, least), self.constant(class, least - 1));
            let is_negative = self.is_negative(width, a);
            self.select(is_negative, least, greatest)
        } else {
            self.constant(class, u128::MAX)
        };
        self.select(overflows, limit, result)
    }

    fn checked_mul(&mut self, sign: Sign, width: u32, a: Operand, b: Operand) -> (Operand, Operand) {
        let result = self.binary(BinaryOp::Mul, width, a, b);
        let [a, b, kept] = [a, b, result].map(|operand| self.cast_int(sign, width, 2 * width, operand));
        let product = self.mul(a, b);
        (result, self.compare(IntPredicate::Ne, 2 * width, product, kept))
    }
}
