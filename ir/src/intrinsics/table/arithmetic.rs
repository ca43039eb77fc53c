//! NVVM's arithmetic and conversions, each of which is one instruction.

use super::{ptx, pure, row};
use crate::intrinsics::IntegerOp::*;
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;

/// A row for each rounding mode, which stands where `*` does in the name and in the PTX.
macro_rules! rounded {
    ($head:literal * $tail:literal, $signature:expr, $opcode:literal * $rest:literal) => {
        rounded!(["rn" "rz" "rm" "rp"] $head, $tail, $signature, $opcode, $rest)
    };
    ([$($mode:literal)*] $head:literal, $tail:literal, $signature:expr, $opcode:literal, $rest:literal) => {
        &[$(pure(concat!($head, $mode, $tail), $signature, concat!($opcode, $mode, $rest))),*]
    };
}

/// A row whose constant argument `$flag` chooses between two instructions. ptxas keeps only that one.
macro_rules! either {
    ($name:expr, $signature:literal, $flag:literal, $off:literal / $on:literal, $types:expr, $sources:literal) => {
        pure(
            $name,
            $signature,
            concat!(
                "{ .reg .b32 %off, %on; ",
                $off,
                $types,
                " %off, ",
                $sources,
                "; ",
                $on,
                $types,
                " %on, ",
                $sources,
                "; selp.b32 $0, %on, %off, ",
                $flag,
                "; }"
            ),
        )
    };
}

macro_rules! two_way_dot_product {
    ($a:literal, $b:literal) => {
        either!(
            concat!("nvvm.idp2a.", $a, ".", $b),
            "i32(i32, i32, imm i1, i32)",
            "$3",
            "dp2a.lo" / "dp2a.hi",
            concat!(".", $a, "32.", $b, "32"),
            "$1, $2, $4"
        )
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
    CONVERSIONS,
    rounded!("nvvm.add." * ".f", F2, "add." * ".f32 $0, $1, $2;"),
    rounded!("nvvm.add." * ".ftz.f", F2, "add." * ".ftz.f32 $0, $1, $2;"),
    rounded!("nvvm.add." * ".sat.f", F2, "add." * ".sat.f32 $0, $1, $2;"),
    rounded!("nvvm.add." * ".ftz.sat.f", F2, "add." * ".ftz.sat.f32 $0, $1, $2;"),
    rounded!("nvvm.add." * ".d", D2, "add." * ".f64 $0, $1, $2;"),
    rounded!("nvvm.mul." * ".f", F2, "mul." * ".f32 $0, $1, $2;"),
    rounded!("nvvm.mul." * ".ftz.f", F2, "mul." * ".ftz.f32 $0, $1, $2;"),
    rounded!("nvvm.mul." * ".d", D2, "mul." * ".f64 $0, $1, $2;"),
    rounded!("nvvm.div." * ".f", F2, "div." * ".f32 $0, $1, $2;"),
    rounded!("nvvm.div." * ".ftz.f", F2, "div." * ".ftz.f32 $0, $1, $2;"),
    rounded!("nvvm.div." * ".d", D2, "div." * ".f64 $0, $1, $2;"),
    rounded!("nvvm.fma." * ".f", F3, "fma." * ".f32 $0, $1, $2, $3;"),
    rounded!("nvvm.fma." * ".ftz.f", F3, "fma." * ".ftz.f32 $0, $1, $2, $3;"),
    rounded!("nvvm.fma." * ".sat.f", F3, "fma." * ".sat.f32 $0, $1, $2, $3;"),
    rounded!("nvvm.fma." * ".ftz.sat.f", F3, "fma." * ".ftz.sat.f32 $0, $1, $2, $3;"),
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
    pure("nvvm.prmt.ecl", I2, "prmt.b32.ecl $0, $1, 0, $2;"),
    pure("nvvm.prmt.ecr", I2, "prmt.b32.ecr $0, $1, 0, $2;"),
    pure("nvvm.prmt.rc8", I2, "prmt.b32.rc8 $0, $1, 0, $2;"),
    pure("nvvm.prmt.rc16", I2, "prmt.b32.rc16 $0, $1, 0, $2;"),
    pure("nvvm.mulhi.s", "i16(i16, i16)", "mul.hi.s16 $0, $1, $2;"),
    pure("nvvm.mulhi.us", "i16(i16, i16)", "mul.hi.u16 $0, $1, $2;"),
    pure("nvvm.sad.s", "i16(i16, i16, i16)", "sad.s16 $0, $1, $2, $3;"),
    pure("nvvm.sad.us", "i16(i16, i16, i16)", "sad.u16 $0, $1, $2, $3;"),
    pure("nvvm.sad.ll", "i64(i64, i64, i64)", "sad.s64 $0, $1, $2, $3;"),
    pure("nvvm.sad.ull", "i64(i64, i64, i64)", "sad.u64 $0, $1, $2, $3;"),
    pure("nvvm.sad.i", I3, "sad.s32 $0, $1, $2, $3;"),
    pure("nvvm.sad.ui", I3, "sad.u32 $0, $1, $2, $3;"),
    pure("nvvm.fns", I3, "fns.b32 $0, $1, $2, $3;"),
    pure("nvvm.fshl.clamp.i32", I3, "shf.l.clamp.b32 $0, $2, $1, $3;"),
    pure("nvvm.fshr.clamp.i32", I3, "shf.r.clamp.b32 $0, $2, $1, $3;"),
    pure("nvvm.bmsk.clamp", I2, "bmsk.clamp.b32 $0, $1, $2;"),
    pure("nvvm.bmsk.wrap", I2, "bmsk.wrap.b32 $0, $1, $2;"),
    pure("nvvm.sext.clamp", I2, "szext.clamp.s32 $0, $1, $2;"),
    pure("nvvm.sext.wrap", I2, "szext.wrap.s32 $0, $1, $2;"),
    pure("nvvm.zext.clamp", I2, "szext.clamp.u32 $0, $1, $2;"),
    pure("nvvm.zext.wrap", I2, "szext.wrap.u32 $0, $1, $2;"),
    either!("nvvm.flo.s.i32", "i32(i32, imm i1)", "$2", "bfind" / "bfind.shiftamt", ".s32", "$1"),
    either!("nvvm.flo.s.i64", "i32(i64, imm i1)", "$2", "bfind" / "bfind.shiftamt", ".s64", "$1"),
    either!("nvvm.flo.u.i32", "i32(i32, imm i1)", "$2", "bfind" / "bfind.shiftamt", ".u32", "$1"),
    either!("nvvm.flo.u.i64", "i32(i64, imm i1)", "$2", "bfind" / "bfind.shiftamt", ".u64", "$1"),
    two_way_dot_product!("s", "s"),
    two_way_dot_product!("s", "u"),
    two_way_dot_product!("u", "s"),
    two_way_dot_product!("u", "u"),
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
    pure("nvvm.floor.ftz.f", F1, "cvt.rmi.ftz.f32.f32 $0, $1;"),
    pure("nvvm.ceil.ftz.f", F1, "cvt.rpi.ftz.f32.f32 $0, $1;"),
    pure("nvvm.trunc.ftz.f", F1, "cvt.rzi.ftz.f32.f32 $0, $1;"),
    pure("nvvm.round.ftz.f", F1, "cvt.rni.ftz.f32.f32 $0, $1;"),
    pure("nvvm.saturate.ftz.f", F1, "cvt.ftz.sat.f32.f32 $0, $1;"),
    // This one alone flushes denormals where its function does.
    row("nvvm.sqrt.f", F1, Pure),
    pure("nvvm.rcp.approx.ftz.f", F1, "rcp.approx.ftz.f32 $0, $1;"),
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

const CONVERSIONS: &[Intrinsic] = &[
    pure("nvvm.d2i.lo", "i32(double)", "mov.b64 {$0, _}, $1;"),
    pure("nvvm.d2i.hi", "i32(double)", "mov.b64 {_, $0}, $1;"),
    pure("nvvm.lohi.i2d", "double(i32, i32)", "mov.b64 $0, {$1, $2};"),
    pure("nvvm.f2h.rn", "i16(float)", "cvt.rn.f16.f32 $0, $1;"),
    pure("nvvm.f2h.rn.ftz", "i16(float)", "cvt.rn.ftz.f16.f32 $0, $1;"),
    pure("nvvm.move.i16", "i16(i16)", "mov.b16 $0, $1;"),
    pure("nvvm.move.i32", "i32(i32)", "mov.b32 $0, $1;"),
    pure("nvvm.move.i64", "i64(i64)", "mov.b64 $0, $1;"),
    pure("nvvm.move.float", F1, "mov.b32 $0, $1;"),
    pure("nvvm.move.double", D1, "mov.b64 $0, $1;"),
];
