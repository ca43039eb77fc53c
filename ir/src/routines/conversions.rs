//! Conversions that PTX lacks. Each rounds once.

use super::floats::{Format, rounded_once};
use super::{Site, resize};
use crate::{CastOp, FloatKind, Op, Type};

pub(super) fn routine(site: &Site, arch: u32) -> Option<String> {
    let (from, to) = (site.operand_type(0)?.scalar(), site.data.ty.scalar());
    let is_bfloat = to.float_kind() == Some(FloatKind::BFloat);
    let width = from.int_width().or(to.int_width()).filter(|&width| width <= 128);
    Some(match (&site.data.op, site.intrinsic()) {
        (&Op::Cast { op: op @ (CastOp::SiToFp | CastOp::UiToFp), .. }, _) => match width? {
            width if width <= 64 && (!is_bfloat || arch >= 90) => return None,
            ..=24 => {
                format!("%exact = {op} {from} %a to float\n%r = fptrunc float %exact to {to}\nret {to} %r")
            }
            width => from_wide(op == CastOp::SiToFp, width, Format::of(to)?),
        },
        (Op::Cast { op: CastOp::FpToSi | CastOp::FpToUi, .. }, _) if width? > 64 => {
            format!("{}\n{}\nret {to} %whole", widen(Format::of(from)?, "double"), to_wide(width?))
        }
        (Op::Cast { op: CastOp::FpTrunc, .. }, _) if is_bfloat => match from.float_kind()? {
            FloatKind::Double if arch < 90 => {
                rounded_once(FloatKind::BFloat, |mode| format!("@llvm.nvvm.d2f.{mode}(double %a)"))
            }
            FloatKind::Single if arch < 80 => UPPER_HALF.into(),
            _ => return None,
        },
        (_, Some(name @ ("fptosi.sat" | "fptoui.sat"))) => {
            saturate(name == "fptosi.sat", Format::of(from)?, width?)
        }
        (_, Some("convert.from.fp16")) => {
            format!("%half = bitcast i16 %a to half\n%r = fpext half %half to {to}\nret {to} %r")
        }
        (_, Some("convert.to.fp16")) => {
            format!("%half = fptrunc {from} %a to half\n%r = bitcast half %half to i16\nret i16 %r")
        }
        _ => return None,
    })
}

/// From `float` to `bfloat`, with ties to even.
const UPPER_HALF: &str = "
    %bits = bitcast float %a to i32
    %upper = lshr i32 %bits, 16
    %is_odd = and i32 %upper, 1
    %bias = add i32 %is_odd, 32767
    %sum = add i32 %bits, %bias
    %rounded = lshr i32 %sum, 16
    %is_nan = fcmp uno float %a, %a
    %chosen = select i1 %is_nan, i32 32767, i32 %rounded
    %short = trunc i32 %chosen to i16
    %r = bitcast i16 %short to bfloat
    ret bfloat %r";

/// Defines `%x` as the operand in the type `wide`.
fn widen(from: Format, wide: &str) -> String {
    format!(
        "%x = {} {} %a to {wide}",
        if from.kind.keyword() == wide { "bitcast" } else { "fpext" },
        from.kind
    )
}

/// Converts the leading bits, with any that are lost below them gathered in the last, and scales. For a 16-bit float they
/// are so few that `float` holds them exactly.
fn from_wide(is_signed: bool, width: u32, to: Format) -> String {
    let (int, ty, kept) = (Type::Int(width), to.kind, if to.width == 16 { 24 } else { 64 });
    let (via, bits, bias, fraction) =
        if to.width == 64 { ("double", 64, 1023, 52) } else { ("float", 32, 127, 23) };
    let spare = width - kept;
    format!(
        "%is_negative = icmp {} {int} %a, 0
         %negated = sub {int} 0, %a
         %magnitude = select i1 %is_negative, {int} %negated, {int} %a
         %zeros = call {int} @llvm.ctlz({int} %magnitude, i1 false)
         {}
         %unused = call i32 @llvm.umin(i32 %count, i32 {spare})
         %dropped = sub i32 {spare}, %unused
         {}
         %leading = lshr {int} %magnitude, %shift
         %restored = shl {int} %leading, %shift
         %is_inexact = icmp ne {int} %restored, %magnitude
         %sticky = zext i1 %is_inexact to i{kept}
         %short = trunc {int} %leading to i{kept}
         %odd = or i{kept} %short, %sticky
         %digits = uitofp i{kept} %odd to {via}
         %biased = add i32 %dropped, {bias}
         {}
         %power = shl i{bits} %exponent, {fraction}
         %sign = select i1 %is_negative, i{bits} {}, i{bits} 0
         %signed = or i{bits} %power, %sign
         %scale = bitcast i{bits} %signed to {via}
         %product = fmul {via} %digits, %scale
         %r = {} {via} %product to {ty}
         ret {ty} %r",
        if is_signed { "slt" } else { "ult" },
        resize("count", "zext", "%zeros", width, 32),
        resize("shift", "zext", "%dropped", 32, width),
        resize("exponent", "zext", "%biased", 32, bits),
        1u64 << (bits - 1),
        if to.width == 16 { "fptrunc" } else { "bitcast" },
    )
}

/// Defines `%whole` as the `double` `%x` rounded towards zero, if that fits in `width` bits, which are more than 64.
fn to_wide(width: u32) -> String {
    let int = Type::Int(width);
    format!(
        "%bits = bitcast double %x to i64
         %fraction = and i64 %bits, {}
         %digits = or i64 %fraction, {}
         %upper = lshr i64 %bits, 52
         %exponent = and i64 %upper, 2047
         %excess = call i64 @llvm.usub.sat(i64 %exponent, i64 1075)
         %lack = call i64 @llvm.usub.sat(i64 1075, i64 %exponent)
         %up = call i64 @llvm.umin(i64 %excess, i64 {})
         %down = call i64 @llvm.umin(i64 %lack, i64 63)
         %lowered = lshr i64 %digits, %down
         %wide = zext i64 %lowered to {int}
         %shift = zext i64 %up to {int}
         %magnitude = shl {int} %wide, %shift
         %negated = sub {int} 0, %magnitude
         %is_negative = icmp slt i64 %bits, 0
         %whole = select i1 %is_negative, {int} %negated, {int} %magnitude",
        (1u64 << 52) - 1,
        1u64 << 52,
        width - 1
    )
}

/// `llvm.fptosi.sat` and `llvm.fptoui.sat`. PTX's `cvt` saturates at 32 and 64 bits, but not every form gives 0 for a NaN.
fn saturate(is_signed: bool, from: Format, width: u32) -> String {
    let (int, digits) = (Type::Int(width), width - u32::from(is_signed));
    let most = u128::MAX.unbounded_shr(128 - digits);
    let least = if is_signed { -1i128 << digits } else { 0 };
    let via = if from.width == 64 || width > 64 { "double" } else { "float" };
    let clamped = if width > 64 {
        let [floor, ceiling] = [least as f64, 2f64.powi(digits as i32)].map(f64::to_bits);
        format!(
            "{}
             %is_low = fcmp olt double %x, 0x{floor:016X}
             %is_high = fcmp oge double %x, 0x{ceiling:016X}
             %raised = select i1 %is_low, {int} {least}, {int} %whole
             %clamped = select i1 %is_high, {int} {most}, {int} %raised",
            to_wide(width)
        )
    } else {
        let (bits, size) = if width > 32 { (64, "ll") } else { (32, "i") };
        let (prefix, sign) = if is_signed { ("", 's') } else { ("u", 'u') };
        let conversion = format!("call i{bits} @llvm.nvvm.{}2{prefix}{size}.rz({via} %x)", &via[..1]);
        match width == bits {
            true => format!("%clamped = {conversion}"),
            false => format!(
                "%whole = {conversion}
                 %lowered = call i{bits} @llvm.{sign}min(i{bits} %whole, i{bits} {most})
                 %raised = call i{bits} @llvm.{sign}max(i{bits} %lowered, i{bits} {least})
                 %clamped = trunc i{bits} %raised to {int}"
            ),
        }
    };
    format!(
        "{}
         {clamped}
         %is_nan = fcmp uno {via} %x, %x
         %r = select i1 %is_nan, {int} 0, {int} %clamped
         ret {int} %r",
        widen(from, via)
    )
}
