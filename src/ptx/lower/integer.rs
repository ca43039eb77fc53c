//! Integer arithmetic and comparisons.
//!
//! [`Code::binary`] and [`Code::compare`] take the width of the integers. The rest work on whole registers.

use veriptx_ir::{BinaryOp, IntPredicate};

use crate::ptx::code::{Class, Code, Operand, Sign, low_mask};

impl Code {
    pub fn binary(&mut self, op: BinaryOp, width: u32, lhs: Operand, rhs: Operand) -> Operand {
        use BinaryOp::*;
        let sign = if matches!(op, SDiv | SRem | AShr) { Sign::Signed } else { Sign::Unsigned };
        match op {
            And => self.and(lhs, rhs),
            Or => self.or(lhs, rhs),
            Xor => self.xor(lhs, rhs),
            Add | Sub if width == 1 => self.xor(lhs, rhs),
            Mul if width == 1 => self.and(lhs, rhs),
            // One bit can only be divided by one, and shifted by nothing.
            URem | SRem if width == 1 => Operand::FALSE,
            _ if width == 1 => lhs,
            Add => self.add(lhs, rhs),
            Sub => self.sub(lhs, rhs),
            Mul => self.mul(lhs, rhs),
            Shl => {
                let amount = self.cast_int(Sign::Unsigned, width, 32, rhs);
                self.shift_left(lhs, amount)
            }
            LShr | AShr => {
                let (value, amount) =
                    (self.extend(sign, width, lhs), self.cast_int(Sign::Unsigned, width, 32, rhs));
                let result = self.shift_right(sign, value, amount);
                self.note_extended(result, sign, width);
                result
            }
            UDiv | SDiv | URem | SRem => {
                let (lhs, rhs) = (self.extend(sign, width, lhs), self.extend(sign, width, rhs));
                self.divide(sign, matches!(op, URem | SRem), width, lhs, rhs)
            }
        }
    }

    pub fn compare(&mut self, predicate: IntPredicate, width: u32, lhs: Operand, rhs: Operand) -> Operand {
        use IntPredicate::*;
        let is_equality = matches!(predicate, Eq | Ne);
        if width == 1 && is_equality {
            let differ = self.xor(lhs, rhs);
            return if predicate == Ne { differ } else { self.not(differ) };
        }
        let is_signed = predicate.is_signed()
            || is_equality
                && !self.is_extended(Sign::Unsigned, width, lhs)
                && self.is_extended(Sign::Signed, width, lhs);
        let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
        let bits = register_bits(width);
        let [lhs, rhs] = [lhs, rhs].map(|operand| self.cast_int(sign, width, bits, operand));
        let relation = match predicate {
            Eq => "eq",
            Ne => "ne",
            Ult | Slt => "lt",
            Ule | Sle => "le",
            Ugt | Sgt => "gt",
            Uge | Sge => "ge",
        };
        self.set_predicate(relation, sign, lhs, rhs)
    }

    pub fn set_predicate(&mut self, relation: &str, sign: Sign, lhs: Operand, rhs: Operand) -> Operand {
        match lhs.bits() {
            128 => self.compare_wide(relation, sign, lhs, rhs),
            bits => self.compute(Class::Pred, format_args!("setp.{relation}.{sign}{bits}"), &[lhs, rhs]),
        }
    }

    pub fn add(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => Operand::immediate(lhs.class(), a.wrapping_add(b)),
            (Some(0), _) => rhs,
            (_, Some(0)) => lhs,
            _ if lhs.class() == Class::B128 => self.with_carry("add", lhs, rhs),
            _ => self.compute(lhs.class(), format_args!("add.s{}", lhs.bits()), &[lhs, rhs]),
        }
    }

    pub fn sub(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => Operand::immediate(lhs.class(), a.wrapping_sub(b)),
            (Some(0), _) => self.compute(rhs.class(), format_args!("neg.s{}", rhs.bits()), &[rhs]),
            _ if lhs.class() == Class::B128 => self.with_carry("sub", lhs, rhs),
            _ => self.compute(lhs.class(), format_args!("sub.s{}", lhs.bits()), &[lhs, rhs]),
        }
    }

    pub fn negate(&mut self, value: Operand) -> Operand {
        let zero = self.constant(value.class(), 0);
        self.sub(zero, value)
    }

    pub fn mul(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => Operand::immediate(lhs.class(), a.wrapping_mul(b)),
            (Some(_), None) => self.mul(rhs, lhs),
            (_, Some(0)) => rhs,
            (_, Some(factor)) if factor.is_power_of_two() => {
                self.shift_left(lhs, Operand::u32(factor.ilog2()))
            }
            _ => self.compute(lhs.class(), format_args!("mul.lo.s{}", lhs.bits()), &[lhs, rhs]),
        }
    }

    /// `lhs * rhs + addend`, in 64 bits at most. Factors narrower than the addend are extended by `sign`.
    pub fn multiply_add(&mut self, sign: Sign, lhs: Operand, rhs: Operand, addend: Operand) -> Operand {
        let (class, bits) = (addend.class(), lhs.bits());
        if rhs.known() == Some(1) || lhs.known().is_some() && rhs.known().is_some() {
            let [lhs, rhs] = [lhs, rhs].map(|factor| self.cast_int(sign, bits, class.bits(), factor));
            let product = self.mul(lhs, rhs);
            return self.add(addend, product);
        }
        let part = if bits < class.bits() { "wide" } else { "lo" };
        // ptxas makes up to four instructions of these as a `mad`. Finishing fuses those that it leaves whole.
        let product = match addend.known() {
            _ if bits == 64 && rhs.known().is_some_and(u64::is_power_of_two) => self.mul(lhs, rhs),
            known if known == Some(0) || bits < class.bits() => {
                self.compute(class, format_args!("mul.{part}.{sign}{bits}"), &[lhs, rhs])
            }
            _ => return self.compute(class, format_args!("mad.lo.{sign}{bits}"), &[lhs, rhs, addend]),
        };
        self.add(addend, product)
    }

    pub fn and(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => Operand::immediate(lhs.class(), a & b),
            (Some(_), None) => self.and(rhs, lhs),
            (_, Some(0)) => rhs,
            (_, Some(mask)) if mask == low_mask(mask.trailing_ones()) => {
                self.extend(Sign::Unsigned, mask.trailing_ones(), lhs)
            }
            (_, Some(mask)) => {
                let result = self.compute(lhs.class(), format_args!("and.{}", lhs.class()), &[lhs, rhs]);
                self.note_extended(result, Sign::Unsigned, mask.ilog2() + 1);
                result
            }
            _ => self.bitwise("and", Self::and, lhs, rhs),
        }
    }

    pub fn or(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => Operand::immediate(lhs.class(), a | b),
            (Some(_), None) => self.or(rhs, lhs),
            (_, Some(0)) => lhs,
            (_, Some(mask)) if mask == low_mask(rhs.bits()) => rhs,
            _ => self.bitwise("or", Self::or, lhs, rhs),
        }
    }

    pub fn xor(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => Operand::immediate(lhs.class(), a ^ b),
            (Some(_), None) => self.xor(rhs, lhs),
            (_, Some(0)) => lhs,
            (_, Some(mask)) if mask == low_mask(rhs.bits()) => {
                self.compute(lhs.class(), format_args!("not.{}", lhs.class()), &[lhs])
            }
            _ => self.bitwise("xor", Self::xor, lhs, rhs),
        }
    }

    pub fn not(&mut self, value: Operand) -> Operand {
        let ones = self.constant(value.class(), u128::MAX);
        self.xor(value, ones)
    }

    fn bitwise(
        &mut self,
        opcode: &str,
        on_halves: fn(&mut Self, Operand, Operand) -> Operand,
        lhs: Operand,
        rhs: Operand,
    ) -> Operand {
        match lhs.class() {
            Class::B128 => self.by_halves(lhs, rhs, on_halves),
            class => self.compute(class, format_args!("{opcode}.{class}"), &[lhs, rhs]),
        }
    }

    /// As in PTX, `amount` has 32 bits, and one that is too great shifts everything out.
    pub fn shift_left(&mut self, value: Operand, amount: Operand) -> Operand {
        let class = value.class();
        match (value.known(), amount.known()) {
            (Some(0), _) | (_, Some(0)) => value,
            (Some(bits), Some(count)) => Operand::immediate(class, bits.unbounded_shl(count as u32)),
            (_, Some(count)) if count >= class.bits().into() => self.constant(class, 0),
            _ if class == Class::B128 => self.shift_left_wide(value, amount),
            _ => self.compute(class, format_args!("shl.{class}"), &[value, amount]),
        }
    }

    pub fn shift_right(&mut self, sign: Sign, value: Operand, amount: Operand) -> Operand {
        let (class, bits) = (value.class(), value.bits());
        match (sign, value.known(), amount.known()) {
            (_, Some(0), _) | (_, _, Some(0)) => value,
            (Sign::Unsigned, _, Some(count)) if count >= bits.into() => self.constant(class, 0),
            (Sign::Unsigned, Some(known), Some(count)) => Operand::immediate(class, known >> count),
            _ if class == Class::B128 => self.shift_right_wide(sign, value, amount),
            (_, _, count) => {
                let result = self.compute(class, format_args!("shr.{sign}{bits}"), &[value, amount]);
                if let Some(count) = count.filter(|&count| count < bits.into()) {
                    let known = self.facts.extended.get(&value).filter(|known| known.0 == sign);
                    let width = known.map_or(bits, |known| known.1);
                    self.note_extended(result, sign, width.saturating_sub(count as u32).max(1));
                    if class == Class::B32 && count.is_multiple_of(8) {
                        self.facts.bytes.insert(result, (value, count as u32 / 8));
                    }
                }
                result
            }
        }
    }

    /// `width` bits from `start` on, extended with zeros. The value has 32 or 64 bits.
    pub fn extract_field(&mut self, value: Operand, start: Operand, width: u32) -> Operand {
        let opcode = format_args!("bfe.u{}", value.bits());
        let field = self.compute(value.class(), opcode, &[value, start, Operand::u32(width)]);
        self.note_extended(field, Sign::Unsigned, width);
        field
    }

    /// `value` with `width` bits from `start` on replaced by the lowest of `field`.
    pub fn insert_field(&mut self, value: Operand, field: Operand, start: Operand, width: u32) -> Operand {
        let class = value.class();
        if let (Some(value), Some(field), Some(start)) = (value.known(), field.known(), start.known()) {
            let mask = low_mask(width) << start;
            return Operand::immediate(class, value & !mask | field << start & mask);
        }
        self.compute(class, format_args!("bfi.{class}"), &[field, value, start, Operand::u32(width)])
    }
}

/// The width at which arithmetic on `width` bits is done.
pub(super) fn register_bits(width: u32) -> u32 {
    Class::fitting(width.max(32)).bits()
}
