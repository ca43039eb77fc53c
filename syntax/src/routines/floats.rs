//! Float arithmetic that PTX lacks.
//!
//! A routine stands in a function that may flush denormal `float`s. So where that would be wrong, it works on the bits, in
//! `double`, or with NVVM's intrinsics, which flush only if their names say so.

use veriptx_ir::{Flags, FloatKind, FloatOp, Op, Type};

use super::{Site, resize};

/// One of the four float types of PTX.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub kind: FloatKind,
    pub width: u32,
    pub fraction: u32,
}

impl Format {
    pub fn of(ty: &Type) -> Option<Self> {
        let kind = ty.float_kind()?;
        let fraction = match kind {
            FloatKind::Half => 10,
            FloatKind::BFloat => 7,
            FloatKind::Single => 23,
            FloatKind::Double => 52,
            _ => return None,
        };
        Some(Self { kind, width: kind.width(), fraction })
    }

    pub fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    pub fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction)
    }
}

pub(super) fn routine(site: &Site, arch: u32) -> Option<String> {
    let format = Format::of(site.operand_type(0)?)?;
    let (ty, is_short) = (format.kind, format.width == 16);
    let name = match site.data.op {
        Op::FloatBinary { op: FloatOp::Rem, .. } => return Some(remainder(format)),
        Op::FloatBinary { .. } | Op::FloatCompare { .. } => site.data.op.opcode(),
        _ => site.intrinsic()?,
    };
    // Before sm_53 there is no arithmetic on `half`, and before sm_80 no conversion to `bfloat`.
    let lacks_type = if ty == FloatKind::Half { arch < 53 } else { is_short && arch < 80 };
    Some(match name {
        "is.fpclass" => classify(format, site.constant(1)?),
        "nvvm.sqrt.f" => "%r = call float @llvm.sqrt(float %a)\nret float %r".into(),
        "canonicalize" => format!("%r = fmul {ty} %a, 1.0\nret {ty} %r"),
        "maximum" | "minimum" if ty == FloatKind::Double || arch < 80 => format!(
            "%number = call {ty} @llvm.{name}num({ty} %a, {ty} %b)
             %has_nan = fcmp uno {ty} %a, %b
             %r = select i1 %has_nan, {ty} +qnan, {ty} %number
             ret {ty} %r"
        ),
        "round" | "tanh" if is_short => in_wider(site, name, "float")?,
        // Rounding the sum towards zero keeps a number just short of a half from reaching it.
        "round" => format!(
            "%half = call {ty} @llvm.copysign({ty} 0.5, {ty} %a)
             %sum = call {ty} @llvm.nvvm.add.rz.{}({ty} %a, {ty} %half)
             %r = call {ty} @llvm.trunc({ty} %sum)
             ret {ty} %r",
            if ty == FloatKind::Double { 'd' } else { 'f' }
        ),
        _ if !lacks_type => return None,
        "fma" | "fmuladd" => format!(
            "%x = fpext {ty} %a to float
             %y = fpext {ty} %b to float
             %z = fpext {ty} %c to float
             {}",
            rounded_once(ty, |mode| format!("@llvm.nvvm.fma.{mode}.f(float %x, float %y, float %z)"))
        ),
        "fcmp" if ty == FloatKind::BFloat => return None,
        "exp2" => in_wider(site, "nvvm.ex2.approx.f32", "float")?,
        "log2" | "sin" | "cos" => in_wider(site, name, "float")?,
        "fadd" | "fsub" | "fmul" | "fdiv" | "fcmp" | "sqrt" | "floor" | "ceil" | "trunc" | "rint"
        | "nearbyint" | "roundeven" | "minnum" | "maxnum" | "minimumnum" | "maximumnum" => {
            // A denormal `bfloat` is a denormal `float`.
            in_wider(site, name, if ty == FloatKind::BFloat { "double" } else { "float" })?
        }
        _ => return None,
    })
}

/// The operation in a type with over twice the digits, so that rounding twice gives what rounding once does.
fn in_wider(site: &Site, name: &str, wide: &str) -> Option<String> {
    let (ty, names) = (site.operand_type(0)?.scalar(), ('a'..).take(site.data.op.operands().len()));
    let widen: String =
        names.clone().map(|it| format!("%wide.{it} = fpext {ty} %{it} to {wide}\n")).collect();
    let operation = match site.data.op {
        Op::FloatCompare { predicate, .. } => {
            return Some(format!("{widen}%r = fcmp {predicate} {wide} %wide.a, %wide.b\nret i1 %r"));
        }
        Op::FloatBinary { .. } => format!("{name} {wide} %wide.a, %wide.b"),
        _ => {
            let args: Vec<_> = names.map(|it| format!("{wide} %wide.{it}")).collect();
            let flags = if site.data.flags.contains(Flags::AFN) { "afn" } else { "" };
            format!("call {flags} {wide} @llvm.{name}({})", args.join(", "))
        }
    };
    Some(format!("{widen}%wide = {operation}\n%r = fptrunc {wide} %wide to {ty}\nret {ty} %r"))
}

/// Returns, as a 16-bit float, what `call` computes as a `float` in a given rounding mode. The `float` is rounded to
/// odd: its last bit is set if it is inexact, so that the second rounding sees that.
pub(super) fn rounded_once(ty: FloatKind, call: impl Fn(&str) -> String) -> String {
    let bits = |mode| {
        format!("%{mode}.float = call float {}\n%{mode} = bitcast float %{mode}.float to i32\n", call(mode))
    };
    format!(
        "{}%difference = xor i32 %rm, %rp
         %unsigned = and i32 %difference, 2147483647
         %is_inexact = icmp ne i32 %unsigned, 0
         %sticky = zext i1 %is_inexact to i32
         %odd = or i32 %rz, %sticky
         %single = bitcast i32 %odd to float
         %r = fptrunc float %single to {ty}
         ret {ty} %r",
        ["rm", "rp", "rz"].map(bits).concat()
    )
}

/// C's `fmod`, which is exact: the remainder of the significands, with the dividend's shifted up a few bits at a time.
fn remainder(format: Format) -> String {
    let Format { kind: ty, width, fraction } = format;
    let (bits, sign, infinity) = (width.max(32), format.sign(), format.infinity());
    let (int, room, magnitude) = (Type::Int(bits), bits - fraction - 1, sign - 1);
    // A product with one flushes where the function does.
    let flush = |value| match ty {
        FloatKind::Single => format!("fmul float {value}, 1.0"),
        _ => format!("bitcast {ty} {value} to {ty}"),
    };
    // The number is `%x.digits` times 2 to the `%x.scale`, in units of the least denormal.
    let take_apart = |x: &str, operand| {
        format!(
            "%{x}.float = {}
             %{x}.bits = bitcast {ty} %{x}.float to i{width}
             {}
             %{x} = and {int} %{x}.signed, {magnitude}
             %{x}.exponent = lshr {int} %{x}, {fraction}
             %{x}.normal = call {int} @llvm.umax({int} %{x}.exponent, {int} 1)
             %{x}.scale = sub {int} %{x}.normal, 1
             %{x}.above = shl {int} %{x}.scale, {fraction}
             %{x}.digits = sub {int} %{x}, %{x}.above",
            flush(operand),
            resize(&format!("{x}.signed"), "zext", &format!("%{x}.bits"), width, bits)
        )
    };
    format!(
        "{}
         {}
         %y.less = sub {int} %y, 1
         %is_divisor = icmp ult {int} %y.less, {infinity}
         %is_finite = icmp ult {int} %x, {infinity}
         %is_defined = and i1 %is_divisor, %is_finite
         %untouched = select i1 %is_defined, {int} %x, {int} {magnitude}
         %fits = icmp uge {int} %x, %y
         %divides = and i1 %is_defined, %fits
         %gap = sub {int} %x.scale, %y.scale
         br i1 %divides, label %again, label %done
         again:
         %rest = phi {int} [ %x.digits, %entry ], [ %next, %again ]
         %left = phi {int} [ %gap, %entry ], [ %later, %again ]
         %step = call {int} @llvm.umin({int} %left, {int} {room})
         %raised = shl {int} %rest, %step
         %next = urem {int} %raised, %y.digits
         %later = sub {int} %left, %step
         %has_more = icmp ne {int} %later, 0
         br i1 %has_more, label %again, label %normalise
         normalise:
         %zeros = call {int} @llvm.ctlz({int} %next, i1 false)
         %wanted = sub {int} %zeros, {room}
         %shift = call {int} @llvm.umin({int} %wanted, {int} %y.scale)
         %digits = shl {int} %next, %shift
         %scale = sub {int} %y.scale, %shift
         %above = shl {int} %scale, {fraction}
         %sum = add {int} %above, %digits
         %is_zero = icmp eq {int} %next, 0
         %packed = select i1 %is_zero, {int} 0, {int} %sum
         br label %done
         done:
         %unsigned = phi {int} [ %untouched, %entry ], [ %packed, %normalise ]
         %sign = and {int} %x.signed, {sign}
         %signed = or {int} %unsigned, %sign
         {}
         %exact = bitcast i{width} %bits to {ty}
         %r = {}
         ret {ty} %r",
        take_apart("x", "%a"),
        take_apart("y", "%b"),
        resize("bits", "zext", "%signed", bits, width),
        flush("%exact")
    )
}

/// `llvm.is.fpclass`. Read as unsigned integers, the floats of each class and sign make one range.
fn classify(format: Format, classes: u64) -> String {
    // `isnan`, `isinf`, `isfinite` and their opposites are one comparison, which flushing does not change.
    let predicates =
        [(0x3, "uno"), (0x3fc, "ord"), (0x204, "oeq"), (0x1fb, "une"), (0x1f8, "one"), (0x207, "ueq")];
    if let Some((_, predicate)) = predicates.iter().find(|it| it.0 == classes && format.width >= 32) {
        let ty = format.kind;
        return format!(
            "%size = call {ty} @llvm.fabs({ty} %a)\n%r = fcmp {predicate} {ty} %size, +inf\nret i1 %r"
        );
    }
    let (int, sign, infinity, normal) =
        (Type::Int(format.width), format.sign(), format.infinity(), 1 << format.fraction);
    let quiet = infinity + normal / 2;
    // The bits of `classes` for the positive and the negative ones, and the range of their magnitudes.
    let ranges = [
        (6, 5, 0, 1),
        (7, 4, 1, normal),
        (8, 3, normal, infinity),
        (9, 2, infinity, infinity + 1),
        (0, 0, infinity + 1, quiet),
        (1, 1, quiet, sign),
    ];
    let mut text =
        format!("%bits = bitcast {} %a to {int}\n%magnitude = and {int} %bits, {}\n", format.kind, sign - 1);
    let mut found = "false".to_owned();
    for (positive, negative, start, end) in ranges {
        let (tested, first) = match (classes >> positive & 1, classes >> negative & 1) {
            (0, 0) => continue,
            (1, 1) => ("%magnitude", start),
            (1, _) => ("%bits", start),
            _ => ("%bits", sign + start),
        };
        text += &format!(
            "%distance{positive} = sub {int} {tested}, {first}
             %is{positive} = icmp ult {int} %distance{positive}, {}
             %any{positive} = or i1 %is{positive}, {found}\n",
            end - start
        );
        found = format!("%any{positive}");
    }
    format!("{text}ret i1 {found}")
}
