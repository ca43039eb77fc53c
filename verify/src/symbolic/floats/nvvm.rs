//! The intrinsics of NVVM that are one of LLVM's own operations, where the function treats denormals as they do.

use smallvec::smallvec;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Attribute, Call, CastOp, Flags, FloatOp, Function};

use crate::model::Lanes;
use crate::symbolic::{Machine, Role};
use crate::term::{FloatOperation, Format, Rounding};

/// Whether `function` flushes the denormals of `float`, or else of `double`. `None` if it has any other licence.
fn flushes(function: &Function, is_float: bool) -> Option<bool> {
    let set = &function.attributes.function;
    let is_loose = set.iter().any(|it| {
        matches!(it, Attribute::Text(key, value) if key.ends_with("fp-math") && value.as_str() == "true")
    });
    match set.text("denormal-fp-math-f32").filter(|_| is_float).or(set.text("denormal-fp-math")) {
        _ if is_loose || set.has("strictfp") => None,
        None | Some("ieee" | "ieee,ieee") => Some(false),
        Some("preserve-sign" | "preserve-sign,preserve-sign") if is_float => Some(true),
        _ => None,
    }
}

impl<R: Role> Machine<'_, R> {
    /// `None` unless `call` is such an intrinsic.
    pub(in crate::symbolic) fn as_own_operation(
        &mut self,
        call: &Call,
        flags: Flags,
        args: &[Lanes],
    ) -> Option<Lanes> {
        let (name, ty) = (call.callee.name()?.strip_prefix("llvm.nvvm.")?, &call.signature.result);
        let (stem, suffix) = name.rsplit_once('.')?;
        let is_flushed = flushes(self.function, Format::of(ty)?.fraction == 23)?;
        let cast = match (stem, suffix) {
            ("i2f" | "i2d" | "ll2f" | "ll2d", "rn") => Some(CastOp::SiToFp),
            ("ui2f" | "ui2d" | "ull2f" | "ull2d", "rn") => Some(CastOp::UiToFp),
            (_, "f" | "d") => None,
            _ => return None,
        };
        if let Some(cast) = cast {
            return flags.is_empty().then(|| self.cast(cast, flags, &call.signature.params[0], ty, &args[0]));
        }
        // Only `sqrt.f` goes by the function's mode.
        let stem = if is_flushed && stem != "sqrt" { stem.strip_suffix(".ftz")? } else { stem };
        let operation = match stem {
            "fma.rn" => FloatOperation::Fma,
            "sqrt" | "sqrt.rn" => FloatOperation::Sqrt,
            "div.rn" | "rcp.rn" => FloatOperation::Binary(FloatOp::Div),
            "floor" => FloatOperation::ToWhole(Rounding::Down),
            "ceil" => FloatOperation::ToWhole(Rounding::Up),
            "trunc" => FloatOperation::ToWhole(Rounding::TowardZero),
            _ => return None,
        };
        let one = self.terms.plain(self.terms.int(self.width_of(ty), Format::of(ty)?.power_of_two(0)));
        let operands = Vec::from_iter(
            (stem == "rcp.rn").then(|| smallvec![one]).into_iter().chain(args.iter().cloned()),
        );
        Some(self.float_operation(operation, flags, ty, ty, &operands))
    }
}
