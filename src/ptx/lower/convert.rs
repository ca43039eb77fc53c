//! The conversions to and from floats that PTX has. The others have been replaced by routines.

use super::Float;
use super::integer::register_bits;
use crate::ptx::code::{Class, Code, Operand, Sign};

impl Code {
    pub fn convert_float(&mut self, from: Float, to: Float, value: Operand) -> Operand {
        match from {
            _ if from == to => value,
            Float::BF16 => {
                let single = self.pack([Operand::immediate(Class::B16, 0), value]);
                self.without_flushing(|code| code.convert_float(Float::F32, to, single))
            }
            _ => {
                let rounding = if to.class() < from.class() { ".rn" } else { "" };
                let ftz = if from.is_short() || to.is_short() || !self.flushes { "" } else { ".ftz" };
                self.compute_float(to.class(), format_args!("cvt{rounding}{ftz}.{to}.{from}"), &[value])
            }
        }
    }

    pub fn int_to_float(&mut self, sign: Sign, width: u32, to: Float, value: Operand) -> Operand {
        let bits = register_bits(width);
        let value = self.cast_int(sign, width, bits, value);
        self.compute_here(to.class(), format_args!("cvt.rn.{to}.{sign}{bits}"), &[value])
    }

    /// Rounds towards zero.
    pub fn float_to_int(&mut self, sign: Sign, from: Float, width: u32, value: Operand) -> Operand {
        let (bits, ty) = (register_bits(width), if from == Float::BF16 { Float::F32 } else { from });
        let (value, ftz) = (self.convert_float(from, ty, value), self.ftz(ty));
        let whole = self.compute_float(
            Class::fitting(bits),
            format_args!("cvt.rzi{ftz}.{sign}{bits}.{ty}"),
            &[value],
        );
        self.cast_int(sign, bits, width, whole)
    }
}
