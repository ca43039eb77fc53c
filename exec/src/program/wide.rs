//! Compiles conversions between floats and integers of more than 64 bits.

use veriptx_ir::intrinsics::IntegerOp::{Abs, Ctlz, USubSat};
use veriptx_ir::{BinaryOp, Bits, CastOp, Flags, IntPredicate, Type};

use super::IntegerKind::{Binary, Cast, Compare, Intrinsic, Select};
use super::Slot;
use super::compile::{Compiled, Compiler};
use crate::numeric;

impl Compiler<'_> {
    /// Keeps the leading 64 bits of the magnitude, and sets the last of them if any of the rest is set.
    pub fn wide_to_float(&mut self, op: CastOp, flags: Flags, from: Slot, ty: &Type, to: Slot) -> Compiled {
        let width = from.width;
        let (no, zero) = (self.literal(&Bits::zero(1)), self.literal(&Bits::zero(width)));
        let (magnitude, negative) = match op {
            CastOp::SiToFp => (
                self.compute(Intrinsic(Abs), width, &[from, no]),
                self.compute(Compare(IntPredicate::Slt), 1, &[from, zero]),
            ),
            _ => {
                let checked = self.temporary(width);
                self.integer(Cast(CastOp::ZExt), flags.without(Flags::FAST), checked, &[from]);
                (checked, no)
            }
        };
        let spare = self.literal(&Bits::new(width, u64::from(width - 64)));
        let zeros = self.compute(Intrinsic(Ctlz), width, &[magnitude, no]);
        let shift = self.compute(Intrinsic(USubSat), width, &[spare, zeros]);
        let leading = self.compute(Binary(BinaryOp::LShr), width, &[magnitude, shift]);
        let restored = self.compute(Binary(BinaryOp::Shl), width, &[leading, shift]);
        let lost = self.compute(Compare(IntPredicate::Ne), 1, &[restored, magnitude]);
        let sticky = self.compute(Cast(CastOp::ZExt), width, &[lost]);
        let word = self.compute(Binary(BinaryOp::Or), width, &[leading, sticky]);
        let [word, shift] = [word, shift].map(|slot| self.compute(Cast(CastOp::Trunc), 64, &[slot]));
        self.scalar(numeric::from_shifted(ty.scalar()), "a conversion", to, &[word, shift, negative])
    }

    pub fn float_to_wide(
        &mut self,
        signed: bool,
        saturates: bool,
        from: Slot,
        ty: &Type,
        to: Slot,
    ) -> Compiled {
        let functions = numeric::to_shifted(ty.scalar(), to.width, signed, saturates);
        let parts @ [word, shift, is_too_large] = [64, 64, 1].map(|width| self.temporary(width));
        for (function, part) in functions.ok_or("a conversion of this float")?.into_iter().zip(parts) {
            self.scalar(Some(function), "a conversion", part, &[from])?;
        }
        let [word, shift] = [word, shift].map(|slot| self.compute(Cast(CastOp::SExt), to.width, &[slot]));
        let whole = self.compute(Binary(BinaryOp::Shl), to.width, &[word, shift]);
        let largest = self.literal(&Bits::low_mask(to.width, to.width - u32::from(signed)));
        self.integer(Select, Flags::NONE, to, &[is_too_large, largest, whole]);
        Ok(())
    }
}
