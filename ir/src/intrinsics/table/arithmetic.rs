//! NVVM's arithmetic and conversions, each of which is one instruction.

use super::ptx;
use crate::intrinsics::IntegerOp::*;
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;

const fn pure(name: &'static str, signature: &'static str, text: &'static str) -> Intrinsic {
    ptx(name, signature, Pure, text)
}

/// A row for each rounding mode, which stands where `*` does in the name and in the PTX.
macro_rules! rounded {
    ($head:literal * $tail:literal, $signature:expr, $opcode:literal * $rest:literal) => {
        rounded!(["rn" "rz" "rm" "rp"] $head, $tail, $signature, $opcode, $rest)
    };
    ([$($mode:literal)*] $head:literal, $tail:literal, $signature:expr, $opcode:literal, $rest:literal) => {
        &[$(pure(concat!($head, $mode, $tail), $signature, concat!($opcode, $mode, $rest))),*]
    };
}

const F1: &str = "float(float)";
const F2: &str = "float(float, float)";
const F3: &str = "float(float, float, float)";
const D1: &str = "double(double)";
const D2: &str = "double(double, double)";
const D3: &str = "double(double, double, double)";
const I2: &str = "i32(i32, i32)";
const I3: &str = "i32(i32, i32, i32)";

pub(super) const ROWS: &[&[Intrinsic]] = &[
    INTEGERS,
    FLOATS,
    SHORT_FLOATS,
    CONVERSIONS,
    rounded!("nvvm.add." * ".f", F2, "add." * ".f32 $0, $1, $2;"),
    rounded!("nvvm.add." * ".ftz.f", F2, "add." * ".ftz.f32 $0, $1, $2;"),
    rounded!("nvvm.add." * ".d", D2, "add." * ".f64 $0, $1, $2;"),
    rounded!("nvvm.mul." * ".f", F2, "mul." * ".f32 $0, $1, $2;"),
    rounded!("nvvm.mul." * ".ftz.f", F2, "mul." * ".ftz.f32 $0, $1, $2;"),
    rounded!("nvvm.mul." * ".d", D2, "mul." * ".f64 $0, $1, $2;"),
    rounded!("nvvm.div." * ".f", F2, "div." * ".f32 $0, $1, $2;"),
    rounded!("nvvm.div." * ".ftz.f", F2, "div." * ".ftz.f32 $0, $1, $2;"),
    rounded!("nvvm.div." * ".d", D2, "div." * ".f64 $0, $1, $2;"),
    rounded!("nvvm.fma." * ".f", F3, "fma." * ".f32 $0, $1, $2, $3;"),
    rounded!("nvvm.fma." * ".ftz.f", F3, "fma." * ".ftz.f32 $0, $1, $2, $3;"),
    rounded!("nvvm.fma." * ".d", D3, "fma." * ".f64 $0, $1, $2, $3;"),
    rounded!("nvvm.rcp." * ".f", F1, "rcp." * ".f32 $0, $1;"),
    rounded!("nvvm.rcp." * ".ftz.f", F1, "rcp." * ".ftz.f32 $0, $1;"),
    rounded!("nvvm.rcp." * ".d", D1, "rcp." * ".f64 $0, $1;"),
    rounded!("nvvm.sqrt." * ".f", F1, "sqrt." * ".f32 $0, $1;"),
    rounded!("nvvm.sqrt." * ".ftz.f", F1, "sqrt." * ".ftz.f32 $0, $1;"),
    rounded!("nvvm.sqrt." * ".d", D1, "sqrt." * ".f64 $0, $1;"),
    rounded!("nvvm.f2i." * "", "i32(float)", "cvt." * "i.s32.f32 $0, $1;"),
    rounded!("nvvm.f2i." * ".ftz", "i32(float)", "cvt." * "i.ftz.s32.f32 $0, $1;"),
    rounded!("nvvm.i2f." * "", "float(i32)", "cvt." * ".f32.s32 $0, $1;"),
    rounded!("nvvm.f2ui." * "", "i32(float)", "cvt." * "i.u32.f32 $0, $1;"),
    rounded!("nvvm.f2ui." * ".ftz", "i32(float)", "cvt." * "i.ftz.u32.f32 $0, $1;"),
    rounded!("nvvm.ui2f." * "", "float(i32)", "cvt." * ".f32.u32 $0, $1;"),
    rounded!("nvvm.f2ll." * "", "i64(float)", "cvt." * "i.s64.f32 $0, $1;"),
    rounded!("nvvm.f2ll." * ".ftz", "i64(float)", "cvt." * "i.ftz.s64.f32 $0, $1;"),
    rounded!("nvvm.ll2f." * "", "float(i64)", "cvt." * ".f32.s64 $0, $1;"),
    rounded!("nvvm.f2ull." * "", "i64(float)", "cvt." * "i.u64.f32 $0, $1;"),
    rounded!("nvvm.f2ull." * ".ftz", "i64(float)", "cvt." * "i.ftz.u64.f32 $0, $1;"),
    rounded!("nvvm.ull2f." * "", "float(i64)", "cvt." * ".f32.u64 $0, $1;"),
    rounded!("nvvm.d2i." * "", "i32(double)", "cvt." * "i.s32.f64 $0, $1;"),
    rounded!("nvvm.i2d." * "", "double(i32)", "cvt." * ".f64.s32 $0, $1;"),
    rounded!("nvvm.d2ui." * "", "i32(double)", "cvt." * "i.u32.f64 $0, $1;"),
    rounded!("nvvm.ui2d." * "", "double(i32)", "cvt." * ".f64.u32 $0, $1;"),
    rounded!("nvvm.d2ll." * "", "i64(double)", "cvt." * "i.s64.f64 $0, $1;"),
    rounded!("nvvm.ll2d." * "", "double(i64)", "cvt." * ".f64.s64 $0, $1;"),
    rounded!("nvvm.d2ull." * "", "i64(double)", "cvt." * "i.u64.f64 $0, $1;"),
    rounded!("nvvm.ull2d." * "", "double(i64)", "cvt." * ".f64.u64 $0, $1;"),
    rounded!("nvvm.d2f." * "", "float(double)", "cvt." * ".f32.f64 $0, $1;"),
    rounded!("nvvm.d2f." * ".ftz", "float(double)", "cvt." * ".ftz.f32.f64 $0, $1;"),
];

const INTEGERS: &[Intrinsic] = &[
    ptx("nvvm.prmt", I3, Integer(Prmt), "prmt.b32 $0, $1, $2, $3;"),
    ptx("nvvm.mul24.i", I2, Integer(SMul24), "mul24.lo.s32 $0, $1, $2;"),
    ptx("nvvm.mul24.ui", I2, Integer(UMul24), "mul24.lo.u32 $0, $1, $2;"),
    ptx("nvvm.mulhi.i", I2, Integer(SMulHi), "mul.hi.s32 $0, $1, $2;"),
    ptx("nvvm.mulhi.ui", I2, Integer(UMulHi), "mul.hi.u32 $0, $1, $2;"),
    ptx("nvvm.mulhi.ll", "i64(i64, i64)", Integer(SMulHi), "mul.hi.s64 $0, $1, $2;"),
    ptx("nvvm.mulhi.ull", "i64(i64, i64)", Integer(UMulHi), "mul.hi.u64 $0, $1, $2;"),
    pure("nvvm.prmt.f4e", I3, "prmt.b32.f4e $0, $1, $2, $3;"),
    pure("nvvm.prmt.b4e", I3, "prmt.b32.b4e $0, $1, $2, $3;"),
    pure("nvvm.sad.i", I3, "sad.s32 $0, $1, $2, $3;"),
    pure("nvvm.sad.ui", I3, "sad.u32 $0, $1, $2, $3;"),
    pure("nvvm.fns", I3, "fns.b32 $0, $1, $2, $3;"),
    pure("nvvm.fshl.clamp.i32", I3, "shf.l.clamp.b32 $0, $2, $1, $3;"),
    pure("nvvm.fshr.clamp.i32", I3, "shf.r.clamp.b32 $0, $2, $1, $3;"),
    pure("nvvm.bmsk.clamp", I2, "bmsk.clamp.b32 $0, $1, $2;"),
    pure("nvvm.bmsk.wrap", I2, "bmsk.wrap.b32 $0, $1, $2;"),
    pure("nvvm.idp4a.s.s", I3, "dp4a.s32.s32 $0, $1, $2, $3;"),
    pure("nvvm.idp4a.s.u", I3, "dp4a.s32.u32 $0, $1, $2, $3;"),
    pure("nvvm.idp4a.u.s", I3, "dp4a.u32.s32 $0, $1, $2, $3;"),
    pure("nvvm.idp4a.u.u", I3, "dp4a.u32.u32 $0, $1, $2, $3;"),
];

const FLOATS: &[Intrinsic] = &[
    pure("nvvm.div.full", F2, "div.full.f32 $0, $1, $2;"),
    pure("nvvm.div.approx.f", F2, "div.approx.f32 $0, $1, $2;"),
    pure("nvvm.sqrt.approx.f", F1, "sqrt.approx.f32 $0, $1;"),
    pure("nvvm.rsqrt.approx.f", F1, "rsqrt.approx.f32 $0, $1;"),
    pure("nvvm.sin.approx.f", F1, "sin.approx.f32 $0, $1;"),
    pure("nvvm.cos.approx.f", F1, "cos.approx.f32 $0, $1;"),
    pure("nvvm.lg2.approx.f", F1, "lg2.approx.f32 $0, $1;"),
    pure("nvvm.ex2.approx.f32", F1, "ex2.approx.f32 $0, $1;"),
    pure("nvvm.fabs.f32", F1, "abs.f32 $0, $1;"),
    pure("nvvm.fmin.f", F2, "min.f32 $0, $1, $2;"),
    pure("nvvm.fmax.f", F2, "max.f32 $0, $1, $2;"),
    pure("nvvm.floor.f", F1, "cvt.rmi.f32.f32 $0, $1;"),
    pure("nvvm.ceil.f", F1, "cvt.rpi.f32.f32 $0, $1;"),
    pure("nvvm.trunc.f", F1, "cvt.rzi.f32.f32 $0, $1;"),
    pure("nvvm.round.f", F1, "cvt.rni.f32.f32 $0, $1;"),
    pure("nvvm.saturate.f", F1, "cvt.sat.f32.f32 $0, $1;"),
    pure("nvvm.div.full.ftz", F2, "div.full.ftz.f32 $0, $1, $2;"),
    pure("nvvm.div.approx.ftz.f", F2, "div.approx.ftz.f32 $0, $1, $2;"),
    pure("nvvm.sqrt.approx.ftz.f", F1, "sqrt.approx.ftz.f32 $0, $1;"),
    pure("nvvm.rsqrt.approx.ftz.f", F1, "rsqrt.approx.ftz.f32 $0, $1;"),
    pure("nvvm.sin.approx.ftz.f", F1, "sin.approx.ftz.f32 $0, $1;"),
    pure("nvvm.cos.approx.ftz.f", F1, "cos.approx.ftz.f32 $0, $1;"),
    pure("nvvm.lg2.approx.ftz.f", F1, "lg2.approx.ftz.f32 $0, $1;"),
    pure("nvvm.ex2.approx.ftz.f32", F1, "ex2.approx.ftz.f32 $0, $1;"),
    pure("nvvm.fabs.ftz.f32", F1, "abs.ftz.f32 $0, $1;"),
    pure("nvvm.fmin.ftz.f", F2, "min.ftz.f32 $0, $1, $2;"),
    pure("nvvm.fmax.ftz.f", F2, "max.ftz.f32 $0, $1, $2;"),
    pure("nvvm.floor.ftz.f", F1, "cvt.rmi.ftz.f32.f32 $0, $1;"),
    pure("nvvm.ceil.ftz.f", F1, "cvt.rpi.ftz.f32.f32 $0, $1;"),
    pure("nvvm.trunc.ftz.f", F1, "cvt.rzi.ftz.f32.f32 $0, $1;"),
    pure("nvvm.round.ftz.f", F1, "cvt.rni.ftz.f32.f32 $0, $1;"),
    pure("nvvm.saturate.ftz.f", F1, "cvt.ftz.sat.f32.f32 $0, $1;"),
    pure("nvvm.sqrt.f", F1, "sqrt.rn.f32 $0, $1;"),
    pure("nvvm.rcp.approx.ftz.f", F1, "rcp.approx.ftz.f32 $0, $1;"),
    pure("nvvm.fmin.nan.f", F2, "min.NaN.f32 $0, $1, $2;").since(80),
    pure("nvvm.fmax.nan.f", F2, "max.NaN.f32 $0, $1, $2;").since(80),
    pure("nvvm.rcp.approx.ftz.d", D1, "rcp.approx.ftz.f64 $0, $1;"),
    pure("nvvm.rsqrt.approx.d", D1, "rsqrt.approx.f64 $0, $1;"),
    pure("nvvm.rsqrt.approx.ftz.d", D1, "rsqrt.approx.ftz.f64 $0, $1;"),
    pure("nvvm.fabs.f64", D1, "abs.f64 $0, $1;"),
    pure("nvvm.fmin.d", D2, "min.f64 $0, $1, $2;"),
    pure("nvvm.fmax.d", D2, "max.f64 $0, $1, $2;"),
    pure("nvvm.floor.d", D1, "cvt.rmi.f64.f64 $0, $1;"),
    pure("nvvm.ceil.d", D1, "cvt.rpi.f64.f64 $0, $1;"),
    pure("nvvm.trunc.d", D1, "cvt.rzi.f64.f64 $0, $1;"),
    pure("nvvm.round.d", D1, "cvt.rni.f64.f64 $0, $1;"),
    pure("nvvm.saturate.d", D1, "cvt.sat.f64.f64 $0, $1;"),
];

const SHORT_FLOATS: &[Intrinsic] = &[
    pure("nvvm.fma.rn.f16", "half(half, half, half)", "fma.rn.f16 $0, $1, $2, $3;"),
    pure("nvvm.fma.rn.relu.f16", "half(half, half, half)", "fma.rn.relu.f16 $0, $1, $2, $3;").since(80),
    pure("nvvm.fmin.f16", "half(half, half)", "min.f16 $0, $1, $2;").since(80),
    pure("nvvm.fmax.f16", "half(half, half)", "max.f16 $0, $1, $2;").since(80),
    pure(
        "nvvm.fma.rn.f16x2",
        "<2 x half>(<2 x half>, <2 x half>, <2 x half>)",
        "fma.rn.f16x2 $0, $1, $2, $3;",
    ),
    pure(
        "nvvm.fma.rn.relu.f16x2",
        "<2 x half>(<2 x half>, <2 x half>, <2 x half>)",
        "fma.rn.relu.f16x2 $0, $1, $2, $3;",
    )
    .since(80),
    pure("nvvm.fmin.f16x2", "<2 x half>(<2 x half>, <2 x half>)", "min.f16x2 $0, $1, $2;").since(80),
    pure("nvvm.fmax.f16x2", "<2 x half>(<2 x half>, <2 x half>)", "max.f16x2 $0, $1, $2;").since(80),
    pure("nvvm.fma.rn.bf16", "bfloat(bfloat, bfloat, bfloat)", "fma.rn.bf16 $0, $1, $2, $3;").since(80),
    pure("nvvm.fma.rn.relu.bf16", "bfloat(bfloat, bfloat, bfloat)", "fma.rn.relu.bf16 $0, $1, $2, $3;")
        .since(80),
    pure("nvvm.fmin.bf16", "bfloat(bfloat, bfloat)", "min.bf16 $0, $1, $2;").since(80),
    pure("nvvm.fmax.bf16", "bfloat(bfloat, bfloat)", "max.bf16 $0, $1, $2;").since(80),
    pure(
        "nvvm.fma.rn.bf16x2",
        "<2 x bfloat>(<2 x bfloat>, <2 x bfloat>, <2 x bfloat>)",
        "fma.rn.bf16x2 $0, $1, $2, $3;",
    )
    .since(80),
    pure(
        "nvvm.fma.rn.relu.bf16x2",
        "<2 x bfloat>(<2 x bfloat>, <2 x bfloat>, <2 x bfloat>)",
        "fma.rn.relu.bf16x2 $0, $1, $2, $3;",
    )
    .since(80),
    pure("nvvm.fmin.bf16x2", "<2 x bfloat>(<2 x bfloat>, <2 x bfloat>)", "min.bf16x2 $0, $1, $2;").since(80),
    pure("nvvm.fmax.bf16x2", "<2 x bfloat>(<2 x bfloat>, <2 x bfloat>)", "max.bf16x2 $0, $1, $2;").since(80),
    pure("nvvm.ex2.approx.f16", "half(half)", "ex2.approx.f16 $0, $1;").since(75),
    pure("nvvm.ex2.approx.v2f16", "<2 x half>(<2 x half>)", "ex2.approx.f16x2 $0, $1;").since(75),
];

const CONVERSIONS: &[Intrinsic] = &[
    pure("nvvm.d2i.lo", "i32(double)", "mov.b64 {$0, _}, $1;"),
    pure("nvvm.d2i.hi", "i32(double)", "mov.b64 {_, $0}, $1;"),
    pure("nvvm.lohi.i2d", "double(i32, i32)", "mov.b64 $0, {$1, $2};"),
    pure("nvvm.f2h.rn", "i16(float)", "cvt.rn.f16.f32 $0, $1;"),
    pure("nvvm.f2h.rn.ftz", "i16(float)", "cvt.rn.ftz.f16.f32 $0, $1;"),
    pure("nvvm.f2bf16.rn", "bfloat(float)", "cvt.rn.bf16.f32 $0, $1;").since(80),
    pure("nvvm.ff2f16x2.rn", "<2 x half>(float, float)", "cvt.rn.f16x2.f32 $0, $1, $2;").since(80),
    pure("nvvm.ff2bf16x2.rn", "<2 x bfloat>(float, float)", "cvt.rn.bf16x2.f32 $0, $1, $2;").since(80),
    pure("nvvm.f2bf16.rz", "bfloat(float)", "cvt.rz.bf16.f32 $0, $1;").since(80),
    pure("nvvm.ff2f16x2.rz", "<2 x half>(float, float)", "cvt.rz.f16x2.f32 $0, $1, $2;").since(80),
    pure("nvvm.ff2bf16x2.rz", "<2 x bfloat>(float, float)", "cvt.rz.bf16x2.f32 $0, $1, $2;").since(80),
    pure("nvvm.f2bf16.rn.relu", "bfloat(float)", "cvt.rn.relu.bf16.f32 $0, $1;").since(80),
    pure("nvvm.ff2f16x2.rn.relu", "<2 x half>(float, float)", "cvt.rn.relu.f16x2.f32 $0, $1, $2;").since(80),
    pure("nvvm.ff2bf16x2.rn.relu", "<2 x bfloat>(float, float)", "cvt.rn.relu.bf16x2.f32 $0, $1, $2;")
        .since(80),
    pure("nvvm.f2bf16.rz.relu", "bfloat(float)", "cvt.rz.relu.bf16.f32 $0, $1;").since(80),
    pure("nvvm.ff2f16x2.rz.relu", "<2 x half>(float, float)", "cvt.rz.relu.f16x2.f32 $0, $1, $2;").since(80),
    pure("nvvm.ff2bf16x2.rz.relu", "<2 x bfloat>(float, float)", "cvt.rz.relu.bf16x2.f32 $0, $1, $2;")
        .since(80),
    pure("nvvm.f2tf32.rna", "i32(float)", "cvt.rna.tf32.f32 $0, $1;").since(80),
    pure("nvvm.ff.to.e4m3x2.rn", "i16(float, float)", "cvt.rn.satfinite.e4m3x2.f32 $0, $1, $2;").since(89),
    pure("nvvm.f16x2.to.e4m3x2.rn", "i16(<2 x half>)", "cvt.rn.satfinite.e4m3x2.f16x2 $0, $1;").since(89),
    pure("nvvm.e4m3x2.to.f16x2.rn", "<2 x half>(i16)", "cvt.rn.f16x2.e4m3x2 $0, $1;").since(89),
    pure("nvvm.ff.to.e5m2x2.rn", "i16(float, float)", "cvt.rn.satfinite.e5m2x2.f32 $0, $1, $2;").since(89),
    pure("nvvm.f16x2.to.e5m2x2.rn", "i16(<2 x half>)", "cvt.rn.satfinite.e5m2x2.f16x2 $0, $1;").since(89),
    pure("nvvm.e5m2x2.to.f16x2.rn", "<2 x half>(i16)", "cvt.rn.f16x2.e5m2x2 $0, $1;").since(89),
];
