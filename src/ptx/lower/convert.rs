//! Conversions to and from floats. Each rounds once.

use veriptx_ir::FloatPredicate;

use super::Float;
use super::integer::register_bits;
use crate::ptx::code::{Class, Code, Operand, Sign};

const TWO_TO_THE_64: f64 = (1u128 << 64) as f64;

impl Code {
    pub fn convert_float(&mut self, from: Float, to: Float, value: Operand) -> Operand {
        use Float::*;
        match (from, to) {
            _ if from == to => value,
            (BF16, _) => {
                let single = self.pack([Operand::immediate(Class::B16, 0), value]);
                self.without_flushing(|code| code.convert_float(F32, to, single))
            }
            (F32, BF16) if !self.arch.has(80) => self.round_to_bfloat(value),
            (F16 | F64, BF16) => self.without_flushing(|code| {
                let single = match from {
                    F16 => code.convert_float(from, F32, value),
                    _ => code.round_to_odd(|code, mode| {
                        code.compute_float(Class::B32, format_args!("cvt.{mode}.f32.f64"), &[value])
                    }),
                };
                code.convert_float(F32, to, single)
            }),
            _ => {
                let rounding = if to.class() < from.class() { ".rn" } else { "" };
                let ftz = if from.is_short() || to.is_short() || !self.flushes { "" } else { ".ftz" };
                self.compute_float(to.class(), format_args!("cvt{rounding}{ftz}.{to}.{from}"), &[value])
            }
        }
    }

    /// Rounds a `float` to its upper half, with ties to even.
    fn round_to_bfloat(&mut self, value: Operand) -> Operand {
        let is_odd = self.extract_field(value, Operand::u32(16), 1);
        let bias = self.add(is_odd, Operand::u32(0x7fff));
        let rounded = self.add(value, bias);
        let [_, upper] = self.unpack(rounded);
        let is_nan = self.float_compare(FloatPredicate::Uno, Float::F32, value, value);
        self.select(is_nan, Operand::immediate(Class::B16, 0x7fff), upper)
    }

    /// A `float` whose last bit is set if it is inexact, so that rounding it again to fewer digits is right.
    /// `operation` computes it in a given rounding mode.
    pub(super) fn round_to_odd(&mut self, operation: impl Fn(&mut Self, &str) -> Operand) -> Operand {
        let [down, up, truncated, nearest] = ["rm", "rp", "rz", "rn"].map(|mode| operation(self, mode));
        let is_inexact = self.float_compare(FloatPredicate::One, Float::F32, down, up);
        let odd = self.or(truncated, Operand::u32(1));
        self.select(is_inexact, odd, nearest)
    }

    pub fn int_to_float(&mut self, sign: Sign, width: u32, to: Float, value: Operand) -> Operand {
        let bits = register_bits(width);
        let value = self.cast_int(sign, width, bits, value);
        let convert = |code: &mut Self, mode: &str, to: Float| match bits {
            128 => code.wide_to_float(mode, sign, to, value),
            _ => code.compute_here(to.class(), format_args!("cvt.{mode}.{to}.{sign}{bits}"), &[value]),
        };
        if to == Float::BF16 || to == Float::F16 && bits == 128 {
            let single = self.round_to_odd(|code, mode| convert(code, mode, Float::F32));
            return self.convert_float(Float::F32, to, single);
        }
        convert(self, "rn", to)
    }

    /// Converts the leading 63 bits, with any that are lost below them gathered in the last, and scales.
    fn wide_to_float(&mut self, mode: &str, sign: Sign, to: Float, value: Operand) -> Operand {
        let fill = if sign == Sign::Signed { self.sign_fill(value) } else { self.constant(Class::B128, 0) };
        let digits = self.xor(value, fill);
        let zeros = self.leading_zeros(digits);
        let zeros = self.minimum(Sign::Unsigned, 32, zeros, Operand::u32(65));
        let dropped = self.sub(Operand::u32(65), zeros);
        let leading = self.shift_right(sign, value, dropped);
        let restored = self.shift_left(leading, dropped);
        let is_inexact = self.set_predicate("ne", sign, restored, value);
        let [leading, sticky] = [leading, is_inexact].map(|part| self.resize(part, Class::B64));
        let leading = self.or(leading, sticky);
        let rounded = self.compute_here(to.class(), format_args!("cvt.{mode}.{to}.s64"), &[leading]);
        let (bias, fraction_bits) = if to == Float::F64 { (1023, 52) } else { (127, 23) };
        let exponent = self.add(dropped, Operand::u32(bias));
        let exponent = self.resize(exponent, to.class());
        let scale = self.shift_left(exponent, Operand::u32(fraction_bits));
        self.arithmetic(format_args!("mul.{mode}"), to, &[rounded, scale])
    }

    /// Rounds towards zero. Up to 64 bits, a number that does not fit the *register* gives the nearest that does.
    pub fn float_to_int(&mut self, sign: Sign, from: Float, width: u32, value: Operand) -> Operand {
        let bits = register_bits(width);
        let whole = if bits == 128 {
            let double = self.convert_float(from, Float::F64, value);
            self.double_to_wide(sign, double)
        } else {
            let ty = if from == Float::BF16 { Float::F32 } else { from };
            let (value, ftz) = (self.convert_float(from, ty, value), self.ftz(ty));
            self.compute_float(Class::fitting(bits), format_args!("cvt.rzi{ftz}.{sign}{bits}.{ty}"), &[value])
        };
        self.cast_int(sign, bits, width, whole)
    }

    fn double_to_wide(&mut self, sign: Sign, value: Operand) -> Operand {
        let ty = Float::F64;
        let magnitude = self.float_abs(ty, value);
        let scaled = self.arithmetic("mul.rn", ty, &[magnitude, ty.literal(TWO_TO_THE_64.recip())]);
        let high = self.float_to_int(Sign::Unsigned, ty, 64, scaled);
        let taken = self.int_to_float(Sign::Unsigned, 64, ty, high);
        let rest = self.fused_multiply_add(ty, [taken, ty.literal(-TWO_TO_THE_64), magnitude]);
        let low = self.float_to_int(Sign::Unsigned, ty, 64, rest);
        let whole = self.pack([low, high]);
        if sign == Sign::Unsigned {
            return whole;
        }
        let fill = self.shift_right(sign, value, Operand::u32(63));
        let fill = self.pack([fill, fill]);
        self.apply_sign(fill, whole)
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`, to at most 64 bits.
    pub fn float_to_int_saturating(
        &mut self,
        sign: Sign,
        from: Float,
        width: u32,
        value: Operand,
    ) -> Operand {
        let bits = register_bits(width);
        let class = Class::fitting(bits);
        let mut whole = self.float_to_int(sign, from, bits, value);
        if width < bits {
            let limit = 1u64 << (width - u32::from(sign == Sign::Signed));
            whole = self.minimum(sign, bits, whole, Operand::immediate(class, limit - 1));
            if sign == Sign::Signed {
                whole = self.maximum(sign, bits, whole, Operand::immediate(class, limit.wrapping_neg()));
            }
        }
        // What `cvt` makes of a NaN depends on the types.
        let is_nan = self.float_compare(FloatPredicate::Uno, from, value, value);
        let whole = self.select(is_nan, Operand::immediate(class, 0), whole);
        self.cast_int(sign, bits, width, whole)
    }
}
