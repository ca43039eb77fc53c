//! NVVM's arithmetic that has a form for each float format and set of modifiers, and its narrowing conversions.

use super::pure;
use crate::intrinsics::Intrinsic;

macro_rules! extrema {
    ($ftz:literal, $suffix:literal, $type:literal, $value:literal, $since:literal) => {
        extrema!($ftz, $suffix, $type, $value:
            "" "" $since,
            ".nan" ".NaN" 80,
            ".xorsign.abs" ".xorsign.abs" 86,
            ".nan.xorsign.abs" ".NaN.xorsign.abs" 86)
    };
    ($ftz:literal, $suffix:literal, $type:literal, $value:literal:
     $($words:literal $modifiers:literal $since:literal),*) => {
        &[$(
            extrema!("min", $ftz, $words, $suffix, $modifiers, $type, $value).since($since),
            extrema!("max", $ftz, $words, $suffix, $modifiers, $type, $value).since($since),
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
    ($type:literal, $value:literal: $($modifiers:literal $since:literal),*) => {
        &[$(pure(
            concat!("nvvm.fma.rn", $modifiers, $type),
            concat!($value, "(", $value, ", ", $value, ", ", $value, ")"),
            concat!("fma.rn", $modifiers, $type, " $0, $1, $2, $3;"),
        ).since($since)),*]
    };
}

/// From `float` to a 16-bit format. `$since` is for the forms that only round.
macro_rules! narrowing {
    ($name:literal, $signature:literal, $rest:literal, $since:literal) => {
        narrowing!($name, $signature, $rest:
            ".rn" $since 0, ".rn.relu" 80 0, ".rn.satfinite" 80 81, ".rn.relu.satfinite" 80 81,
            ".rz" $since 0, ".rz.relu" 80 0, ".rz.satfinite" 80 81, ".rz.relu.satfinite" 80 81)
    };
    ($name:literal, $signature:literal, $rest:literal: $($modifiers:literal $since:literal $version:literal),*) => {
        &[$(pure(concat!("nvvm.", $name, $modifiers), $signature, concat!("cvt", $modifiers, $rest))
            .since($since)
            .version($version)),*]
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
            )
            .since(89),
            pure(
                concat!("nvvm.f16x2.to.", $type, ".rn", $relu),
                "i16(<2 x half>)",
                concat!("cvt.rn.satfinite", $relu, ".", $type, ".f16x2 $0, $1;"),
            )
            .since(89),
            pure(
                concat!("nvvm.", $type, ".to.f16x2.rn", $relu),
                "<2 x half>(i16)",
                concat!("cvt.rn", $relu, ".f16x2.", $type, " $0, $1;"),
            )
            .since(89),
        ]
    };
}

/// LLVM also names `.ftz` and `.sat` for `bfloat`, which PTX lacks.
pub(super) const ROWS: &[&[Intrinsic]] = &[
    extrema!("", ".f", ".f32", "float", 70),
    extrema!(".ftz", ".f", ".f32", "float", 70),
    extrema!("", ".f16", ".f16", "half", 80),
    extrema!(".ftz", ".f16", ".f16", "half", 80),
    extrema!("", ".f16x2", ".f16x2", "<2 x half>", 80),
    extrema!(".ftz", ".f16x2", ".f16x2", "<2 x half>", 80),
    extrema!("", ".bf16", ".bf16", "bfloat", 80),
    extrema!("", ".bf16x2", ".bf16x2", "<2 x bfloat>", 80),
    fused!(".f16", "half": "" 70, ".ftz" 70, ".sat" 70, ".ftz.sat" 70, ".relu" 80, ".ftz.relu" 80),
    fused!(".f16x2", "<2 x half>": "" 70, ".ftz" 70, ".sat" 70, ".ftz.sat" 70, ".relu" 80, ".ftz.relu" 80),
    fused!(".bf16", "bfloat": "" 80, ".relu" 80),
    fused!(".bf16x2", "<2 x bfloat>": "" 80, ".relu" 80),
    UNARY,
    narrowing!("f2f16", "half(float)", ".f16.f32 $0, $1;", 70),
    narrowing!("f2bf16", "bfloat(float)", ".bf16.f32 $0, $1;", 80),
    narrowing!("ff2f16x2", "<2 x half>(float, float)", ".f16x2.f32 $0, $1, $2;", 80),
    narrowing!("ff2bf16x2", "<2 x bfloat>(float, float)", ".bf16x2.f32 $0, $1, $2;", 80),
    narrowing!("f2tf32", "i32(float)", ".tf32.f32 $0, $1;":
        ".rna" 80 0, ".rna.satfinite" 80 81, ".rn" 90 0, ".rn.relu" 90 0, ".rz" 90 0, ".rz.relu" 90 0),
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
    pure("nvvm.fabs.bf16", BFLOAT, "abs.bf16 $0, $1;").since(80),
    pure("nvvm.fabs.v2bf16", BFLOATS, "abs.bf16x2 $0, $1;").since(80),
    pure("nvvm.neg.bf16", BFLOAT, "neg.bf16 $0, $1;").since(80),
    pure("nvvm.neg.bf16x2", BFLOATS, "neg.bf16x2 $0, $1;").since(80),
    pure("nvvm.ex2.approx.f16", HALF, "ex2.approx.f16 $0, $1;").since(75),
    pure("nvvm.ex2.approx.v2f16", HALVES, "ex2.approx.f16x2 $0, $1;").since(75),
    pure("nvvm.ex2.approx.ftz.bf16", BFLOAT, "ex2.approx.ftz.bf16 $0, $1;").since(90),
    pure("nvvm.ex2.approx.ftz.v2bf16", BFLOATS, "ex2.approx.ftz.bf16x2 $0, $1;").since(90),
];
