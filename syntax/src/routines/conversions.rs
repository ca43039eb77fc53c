//! Conversions that PTX lacks. Each rounds once.

use veriptx_ir::{CastOp, FloatKind, Op, Type};

use super::floats::{Format, rounded_once};
use super::halves::magnitude;
use super::{Site, resize};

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
            width @ ..=64 => to_bfloat(op == CastOp::SiToFp, width),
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

/// From an integer that `float` may not hold.
fn to_bfloat(is_signed: bool, width: u32) -> String {
    let (bits, size) = if width > 32 { (64, "ll") } else { (32, "i") };
    let (prefix, extension) = if is_signed { ("", "sext") } else { ("u", "zext") };
    let rounded =
        rounded_once(FloatKind::BFloat, |mode| format!("@llvm.nvvm.{prefix}{size}2f.{mode}(i{bits} %x)"));
    format!("{}\n{rounded}", resize("x", extension, "%a", width, bits))
}

/// Converts the leading 64 bits, with any that are lost below them gathered in the last, and scales.
fn from_wide(is_signed: bool, width: u32, to: Format) -> String {
    let (ty, [widening, narrowing]) =
        (to.kind, if to.width == 16 { ["fpext", "fptrunc"] } else { ["bitcast"; 2] });
    let (via, bits, bias, fraction) =
        if to.width == 64 { ("double", 64, 1023, 52) } else { ("float", 32, 127, 23) };
    format!(
        "{}
         %zeros = call i64 @llvm.ctlz(i64 %a.high, i1 false)
         %up = and i64 %zeros, 63
         %down = xor i64 %up, 63
         %raised = shl i64 %a.high, %up
         %halved = lshr i64 %a.low, 1
         %crossing = lshr i64 %halved, %down
         %leading = or i64 %raised, %crossing
         %lost = shl i64 %a.low, %up
         %is_inexact = icmp ne i64 %lost, 0
         %sticky = zext i1 %is_inexact to i64
         %odd = or i64 %leading, %sticky
         %is_short = icmp eq i64 %a.high, 0
         %kept = select i1 %is_short, i64 %a.low, i64 %odd
         %rounded = uitofp i64 %kept to {ty}
         %digits = {widening} {ty} %rounded to {via}
         %biased = sub i64 {}, %zeros
         {}
         %power = shl i{bits} %exponent, {fraction}
         %sign = select i1 %a.is_negative, i{bits} {}, i{bits} 0
         %signed = or i{bits} %power, %sign
         %scale = bitcast i{bits} %signed to {via}
         %product = fmul {via} %digits, %scale
         %r = {narrowing} {via} %product to {ty}
         ret {ty} %r",
        magnitude('a', width, is_signed),
        bias + 64,
        resize("exponent", "zext", "%biased", 64, bits),
        1u64 << (bits - 1),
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
    } else if width <= 16 {
        // Both bounds are floats, and a NaN gives way to the lower one.
        let ([floor, ceiling], sign) =
            ([least as f64, most as f64].map(f64::to_bits), if is_signed { 's' } else { 'u' });
        format!(
            "%raised = call {via} @llvm.maximumnum({via} %x, {via} 0x{floor:016X})
             %lowered = call {via} @llvm.minimumnum({via} %raised, {via} 0x{ceiling:016X})
             %clamped = fpto{sign}i {via} %lowered to {int}"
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
    if width <= 16 && !is_signed {
        return format!("{}\n{clamped}\nret {int} %clamped", widen(from, via));
    }
    format!(
        "{}
         {clamped}
         %is_nan = fcmp uno {via} %x, %x
         %r = select i1 %is_nan, {int} 0, {int} %clamped
         ret {int} %r",
        widen(from, via)
    )
}
