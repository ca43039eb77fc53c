//! NVVM's arithmetic that has a form for each float format and set of modifiers, and its narrowing conversions.

use super::pure;
use crate::intrinsics::Intrinsic;

macro_rules! extrema {
    ($ftz:literal, $suffix:literal, $type:literal, $value:literal) => {
        extrema!($ftz, $suffix, $type, $value:
            "" "",
            ".nan" ".NaN",
            ".xorsign.abs" ".xorsign.abs",
            ".nan.xorsign.abs" ".NaN.xorsign.abs")
    };
    ($ftz:literal, $suffix:literal, $type:literal, $value:literal:
     $($words:literal $modifiers:literal),*) => {
        &[$(
            extrema!("min", $ftz, $words, $suffix, $modifiers, $type, $value),
            extrema!("max", $ftz, $words, $suffix, $modifiers, $type, $value),
        )*]
    };
    ($op:literal, $ftz:literal, $words:literal, $suffix:literal, $modifiers:literal, $type:literal,
     $value:literal) => {
        pure(
            concat!("nvvm.f", $op, $ftz, $words, $suffix),
            concat!($value, "(", $value, ", ", $value, ")"),
            concat!($op, $ftz, $modifiers, $type, " $0, $1, $2;"),
        )
    };
}

macro_rules! fused {
    ($type:literal, $value:literal: $($modifiers:literal),*) => {
        &[$(pure(
            concat!("nvvm.fma.rn", $modifiers, $type),
            concat!($value, "(", $value, ", ", $value, ", ", $value, ")"),
            concat!("fma.rn", $modifiers, $type, " $0, $1, $2, $3;"),
        )),*]
    };
}

/// From `float` to a 16-bit format.
macro_rules! narrowing {
    ($name:literal, $signature:literal, $rest:literal) => {
        narrowing!($name, $signature, $rest:
            ".rn", ".rn.relu", ".rn.satfinite", ".rn.relu.satfinite",
            ".rz", ".rz.relu", ".rz.satfinite", ".rz.relu.satfinite")
    };
    ($name:literal, $signature:literal, $rest:literal: $($modifiers:literal),*) => {
        &[$(pure(concat!("nvvm.", $name, $modifiers), $signature, concat!("cvt", $modifiers, $rest))),*]
    };
}

/// To and from a pair of 8-bit floats.
macro_rules! bytes {
    ($type:literal, $relu:literal) => {
        &[
            pure(
                concat!("nvvm.ff.to.", $type, ".rn", $relu),
                "i16(float, float)",
                concat!("cvt.rn.satfinite", $relu, ".", $type, ".f32 $0, $1, $2;"),
            ),
            pure(
                concat!("nvvm.f16x2.to.", $type, ".rn", $relu),
                "i16(<2 x half>)",
                concat!("cvt.rn.satfinite", $relu, ".", $type, ".f16x2 $0, $1;"),
            ),
            pure(
                concat!("nvvm.", $type, ".to.f16x2.rn", $relu),
                "<2 x half>(i16)",
                concat!("cvt.rn", $relu, ".f16x2.", $type, " $0, $1;"),
            ),
        ]
    };
}

/// LLVM also names `.ftz` and `.sat` for `bfloat`, which PTX lacks.
pub(super) const ROWS: &[&[Intrinsic]] = &[
    extrema!("", ".f", ".f32", "float"),
    extrema!(".ftz", ".f", ".f32", "float"),
    extrema!("", ".f16", ".f16", "half"),
    extrema!(".ftz", ".f16", ".f16", "half"),
    extrema!("", ".f16x2", ".f16x2", "<2 x half>"),
    extrema!(".ftz", ".f16x2", ".f16x2", "<2 x half>"),
    extrema!("", ".bf16", ".bf16", "bfloat"),
    extrema!("", ".bf16x2", ".bf16x2", "<2 x bfloat>"),
    fused!(".f16", "half": "", ".ftz", ".sat", ".ftz.sat", ".relu", ".ftz.relu"),
    fused!(".f16x2", "<2 x half>": "", ".ftz", ".sat", ".ftz.sat", ".relu", ".ftz.relu"),
    fused!(".bf16", "bfloat": "", ".relu"),
    fused!(".bf16x2", "<2 x bfloat>": "", ".relu"),
    UNARY,
    narrowing!("f2f16", "half(float)", ".f16.f32 $0, $1;"),
    narrowing!("f2bf16", "bfloat(float)", ".bf16.f32 $0, $1;"),
    narrowing!("ff2f16x2", "<2 x half>(float, float)", ".f16x2.f32 $0, $1, $2;"),
    narrowing!("ff2bf16x2", "<2 x bfloat>(float, float)", ".bf16x2.f32 $0, $1, $2;"),
    narrowing!("f2tf32", "i32(float)", ".tf32.f32 $0, $1;":
        ".rna", ".rna.satfinite", ".rn", ".rn.relu", ".rz", ".rz.relu",
        ".rn.satfinite", ".rn.relu.satfinite", ".rz.satfinite", ".rz.relu.satfinite"),
    bytes!("e4m3x2", ""),
    bytes!("e4m3x2", ".relu"),
    bytes!("e5m2x2", ""),
    bytes!("e5m2x2", ".relu"),
];

const HALF: &str = "half(half)";
const HALVES: &str = "<2 x half>(<2 x half>)";
const BFLOAT: &str = "bfloat(bfloat)";
const BFLOATS: &str = "<2 x bfloat>(<2 x bfloat>)";

const UNARY: &[Intrinsic] = &[
    pure("nvvm.fabs.f16", HALF, "abs.f16 $0, $1;"),
    pure("nvvm.fabs.v2f16", HALVES, "abs.f16x2 $0, $1;"),
    pure("nvvm.fabs.ftz.f16", HALF, "abs.ftz.f16 $0, $1;"),
    pure("nvvm.fabs.ftz.v2f16", HALVES, "abs.ftz.f16x2 $0, $1;"),
    pure("nvvm.fabs.bf16", BFLOAT, "abs.bf16 $0, $1;"),
    pure("nvvm.fabs.v2bf16", BFLOATS, "abs.bf16x2 $0, $1;"),
    pure("nvvm.neg.bf16", BFLOAT, "neg.bf16 $0, $1;"),
    pure("nvvm.neg.bf16x2", BFLOATS, "neg.bf16x2 $0, $1;"),
    pure("nvvm.ex2.approx.f16", HALF, "ex2.approx.f16 $0, $1;"),
    pure("nvvm.ex2.approx.v2f16", HALVES, "ex2.approx.f16x2 $0, $1;"),
    pure("nvvm.ex2.approx.ftz.bf16", BFLOAT, "ex2.approx.ftz.bf16 $0, $1;"),
    pure("nvvm.ex2.approx.ftz.v2bf16", BFLOATS, "ex2.approx.ftz.bf16x2 $0, $1;"),
];
