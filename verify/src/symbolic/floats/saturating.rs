//! The conversions to an integer that give the nearest one that there is, and no poison.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Bits, Call, CastOp, Type};

use super::is_ieee;
use crate::model::{Lane, Lanes};
use crate::symbolic::{Machine, Role};
use crate::term::{FloatFunction, FloatOperation, Format, Name, Rounding};

/// With whether a NaN gives the sign bit alone, and not 0. PTX's does if either side has 64 bits.
fn conversion(name: &str) -> Option<(Sign, Rounding, bool)> {
    let (kind, rounding) = match Vec::from_iter(name.split('.'))[..] {
        ["llvm", "fptosi", "sat", ..] => return Some((Sign::Signed, Rounding::TowardZero, false)),
        ["llvm", "fptoui", "sat", ..] => return Some((Sign::Unsigned, Rounding::TowardZero, false)),
        ["llvm", "nvvm", kind, "rn"] => (kind, Rounding::TiesToEven),
        ["llvm", "nvvm", kind, "rz"] => (kind, Rounding::TowardZero),
        ["llvm", "nvvm", kind, "rm"] => (kind, Rounding::Down),
        ["llvm", "nvvm", kind, "rp"] => (kind, Rounding::Up),
        _ => return None,
    };
    match kind {
        "f2i" | "f2ll" | "d2i" | "d2ll" => Some((Sign::Signed, rounding, kind != "f2i")),
        "f2ui" | "f2ull" | "d2ui" | "d2ull" => Some((Sign::Unsigned, rounding, kind != "f2ui")),
        _ => None,
    }
}

impl<R: Role> Machine<'_, R> {
    /// `None` unless `call` is such a conversion.
    pub(in crate::symbolic) fn saturating_conversion(
        &mut self,
        call: &Call,
        args: &[Lanes],
    ) -> Option<Lanes> {
        let (sign, rounding, marks_nan) =
            conversion(call.callee.name()?).filter(|_| is_ieee(self.function))?;
        let (from, to) = (call.signature.params.first()?.scalar(), call.signature.result.scalar());
        let (format, width) = (Format::of(from)?, to.int_width().filter(|&it| it <= 128)?);
        let (cast, least) = match sign {
            Sign::Signed => (CastOp::FpToSi, Bits::sign_mask(width)),
            Sign::Unsigned => (CastOp::FpToUi, Bits::zero(width)),
        };
        let name = |operation, to: &Type| {
            Name::Float(FloatFunction { operation, from: from.clone(), to: to.clone() })
        };
        Some(self.lanewise(args, |this, lanes, undef| {
            let (t, float) = (this.terms, this.world.choices.without_nan_choice(lanes[0].bits));
            let whole = match rounding {
                Rounding::TowardZero => float,
                _ => t.apply(name(FloatOperation::ToWhole(rounding), from), t.width(float), &[float]),
            };
            let exact = t.apply(name(FloatOperation::Cast(cast), to), width, &[whole]);
            let nearest = t.ite(t.is_negative(float), t.constant(least.clone()), t.constant(!&least));
            let number = t.ite(t.fits_integer(format, whole, sign, width), exact, nearest);
            let of_nan = if marks_nan { Bits::sign_mask(width) } else { Bits::zero(width) };
            let bits = t.ite(t.is_nan(format, float), t.constant(of_nan), number);
            Lane { poison: lanes[0].poison, undef, ..t.plain(bits) }
        }))
    }
}
