//! LLVM's instructions and intrinsics on floats.

#[cfg(test)]
mod tests;

use std::cmp::Ordering::{Greater, Less};

use veriptx_ir::{AtomicOp, CastOp, Flags, FloatOp, FloatPredicate, Op, Type};

use super::ieee::{self, Arithmetic, Class, Format, Integer, NEAREST, Number, Predicate, Round};
use super::scalar::{binary, flushing, unary};
use super::{Form, Scalar};

/// `fadd` to `frem`, `fneg`, `fcmp`, and the casts to and from floats.
pub fn instruction<V>(op: &Op<V>, form: Form<'_>) -> Option<Scalar> {
    let format = Format::of(form.operand);
    let operation = match *op {
        Op::FloatBinary { op, .. } => {
            let op = match op {
                FloatOp::Add => Arithmetic::Add,
                FloatOp::Sub => Arithmetic::Sub,
                FloatOp::Mul => Arithmetic::Mul,
                FloatOp::Div => Arithmetic::Div,
                FloatOp::Rem => Arithmetic::Rem,
            };
            form.flushing(ieee::arithmetic(op, format?, NEAREST))
        }
        Op::FloatNeg { .. } => {
            let sign = format?.sign_bit();
            unary(move |a| a ^ sign)
        }
        Op::FloatCompare { predicate, .. } => {
            let (number, predicate) = (Number::Float(format?), outcomes(predicate));
            form.flushing(binary(move |a, b| predicate.holds(number.compare(a, b)).into()))
        }
        Op::Cast { op, .. } => cast(op, form)?,
        _ => return None,
    };
    Some(form.checked(operation))
}

/// One lane of an LLVM intrinsic that works lane by lane, by the name of its row in the table.
pub fn intrinsic(row: &str, form: Form<'_>) -> Option<Scalar> {
    let format = Format::of(form.operand);
    let operation = match row {
        "convert.from.fp16" => resize(Format::Half, Format::of(form.result)?),
        "convert.to.fp16" => resize(format?, Format::Half),
        _ => float_intrinsic(row, format?, form)?,
    };
    Some(form.checked(operation))
}

/// From the old contents and the operand to the new contents, for an `atomicrmw` on floats of type `ty`.
/// `in_global` is whether the address is in global memory.
pub fn atomic(op: AtomicOp, ty: &Type, in_global: bool) -> Option<Scalar> {
    let format = Format::of(ty)?;
    Some(match op {
        AtomicOp::FAdd => {
            // `atom.global.add.f32` flushes, whatever the function's mode.
            let flushed = (in_global && format == Format::Single).then_some(format);
            flushing(ieee::arithmetic(Arithmetic::Add, format, NEAREST), flushed, flushed)
        }
        AtomicOp::FSub => ieee::arithmetic(Arithmetic::Sub, format, NEAREST),
        AtomicOp::FMin | AtomicOp::FMinimum => ieee::extremum(format, Less, op == AtomicOp::FMinimum),
        AtomicOp::FMax | AtomicOp::FMaximum => ieee::extremum(format, Greater, op == AtomicOp::FMaximum),
        _ => return None,
    })
}

fn float_intrinsic(row: &str, format: Format, form: Form<'_>) -> Option<Scalar> {
    let integral = |round| ieee::through_double(format, ieee::integral(round));
    let operation = match row {
        // These three look only at bits, and so never flush.
        "fabs" => return Some(unary(move |a| format.abs(a))),
        "copysign" => return Some(binary(move |a, b| format.copy_sign(a, b))),
        "is.fpclass" => return Some(binary(move |a, mask| mask >> class_bit(format, a) & 1)),
        "sqrt" | "nvvm.sqrt.f" => ieee::arithmetic(Arithmetic::Sqrt, format, NEAREST),
        "fma" | "fmuladd" => ieee::arithmetic(Arithmetic::Fma, format, NEAREST),
        "canonicalize" => resize(format, format),
        "floor" => integral(Round::TowardNegative),
        "ceil" => integral(Round::TowardPositive),
        "trunc" => integral(Round::TowardZero),
        "rint" | "nearbyint" | "roundeven" => integral(NEAREST),
        "round" => integral(Round::NearestTiesToAway),
        "exp2" => ieee::through_double(format, libm::exp2),
        "log2" => ieee::through_double(format, libm::log2),
        "tanh" => ieee::through_double(format, libm::tanh),
        "sin" => ieee::through_double(format, libm::sin),
        "cos" => ieee::through_double(format, libm::cos),
        "minnum" | "minimumnum" | "minimum" => ieee::extremum(format, Less, row == "minimum"),
        "maxnum" | "maximumnum" | "maximum" => ieee::extremum(format, Greater, row == "maximum"),
        "fptosi.sat" | "fptoui.sat" => {
            let to = Integer::of(form.result, row == "fptosi.sat")?;
            unary(move |a| to.saturate(format.widen(a) as i128))
        }
        _ => return None,
    };
    Some(form.flushing(operation))
}

fn cast(op: CastOp, form: Form<'_>) -> Option<Scalar> {
    Some(match op {
        CastOp::FpTrunc | CastOp::FpExt => {
            let (from, to) = (Format::of(form.operand)?, Format::of(form.result)?);
            let has_short_side = from.width().min(to.width()) == 16;
            if has_short_side { resize(from, to) } else { form.flushing(resize(from, to)) }
        }
        CastOp::FpToSi | CastOp::FpToUi => {
            let (from, to) = (Format::of(form.operand)?, Integer::of(form.result, op == CastOp::FpToSi)?);
            Box::new(move |args| {
                let value = from.widen(*args.first()?);
                if value.is_nan() { None } else { to.encode(value as i128) }
            })
        }
        CastOp::SiToFp | CastOp::UiToFp => {
            let (from, to) = (Integer::of(form.operand, op == CastOp::SiToFp)?, Format::of(form.result)?);
            let nonnegative = if form.flags.contains(Flags::NNEG) { 1 << (from.width - 1) } else { 0 };
            Box::new(move |args| {
                let &bits = args.first().filter(|&bits| bits & nonnegative == 0)?;
                Some(to.round_integer(from.decode(bits), NEAREST))
            })
        }
        _ => return None,
    })
}

fn resize(from: Format, to: Format) -> Scalar {
    unary(move |a| to.narrow(from.widen(a), NEAREST))
}

fn outcomes(predicate: FloatPredicate) -> Predicate {
    use FloatPredicate::*;
    let ordered = match predicate {
        False | Uno => 0,
        Oeq | Ueq => Predicate::EQUAL,
        Ogt | Ugt => Predicate::GREATER,
        Oge | Uge => Predicate::GREATER | Predicate::EQUAL,
        Olt | Ult => Predicate::LESS,
        Ole | Ule => Predicate::LESS | Predicate::EQUAL,
        One | Une => Predicate::LESS | Predicate::GREATER,
        Ord | True => Predicate::LESS | Predicate::EQUAL | Predicate::GREATER,
    };
    let unordered = matches!(predicate, Uno | Ueq | Ugt | Uge | Ult | Ule | Une | True);
    Predicate(ordered | if unordered { Predicate::UNORDERED } else { 0 })
}

/// The bit of the mask of `is.fpclass` that stands for the value.
fn class_bit(format: Format, bits: u64) -> u32 {
    let from_zero = match format.class(bits) {
        Class::Nan => return format.is_quiet(bits).into(),
        Class::Zero => 0,
        Class::Subnormal => 1,
        Class::Normal => 2,
        Class::Infinite => 3,
    };
    if format.is_negative(bits) { 5 - from_zero } else { 6 + from_zero }
}

impl Form<'_> {
    fn flushing(self, operation: Scalar) -> Scalar {
        let flushed = |ty: &Type| (self.flushes && *ty == Type::F32).then_some(Format::Single);
        flushing(operation, flushed(self.operand), flushed(self.result))
    }

    /// `operation`, but poison where an operand or the result breaks `nnan` or `ninf`.
    fn checked(self, operation: Scalar) -> Scalar {
        if !self.flags.intersects(Flags::NNAN | Flags::NINF) {
            return operation;
        }
        let (flags, operand, result) = (self.flags, Format::of(self.operand), Format::of(self.result));
        let allows = move |format: Option<Format>, bits| match format.map(|format| format.class(bits)) {
            Some(Class::Nan) => !flags.contains(Flags::NNAN),
            Some(Class::Infinite) => !flags.contains(Flags::NINF),
            _ => true,
        };
        Box::new(move |args| {
            operation(args)
                .filter(|&bits| allows(result, bits) && args.iter().all(|&arg| allows(operand, arg)))
        })
    }
}
