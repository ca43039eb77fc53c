//! The intrinsics that LLVM has for every target.

use super::{ptx, row};
use crate::intrinsics::IntegerOp::*;
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;

pub(super) const ROWS: &[&[Intrinsic]] = &[INTEGERS, FLOATS, REDUCTIONS, MARKERS, MEMORY, CONTROL];

const INTEGERS: &[Intrinsic] = &[
    row("abs", "I(I, imm i1)", Integer(Abs)),
    row("smin", "I(I, I)", Integer(SMin)),
    row("smax", "I(I, I)", Integer(SMax)),
    row("umin", "I(I, I)", Integer(UMin)),
    row("umax", "I(I, I)", Integer(UMax)),
    row("ctlz", "I(I, imm i1)", Integer(Ctlz)),
    row("cttz", "I(I, imm i1)", Integer(Cttz)),
    row("ctpop", "I(I)", Integer(Ctpop)),
    row("bswap", "I(I)", Integer(Bswap)),
    row("bitreverse", "I(I)", Integer(BitReverse)),
    row("fshl", "I(I, I, I)", Integer(Fshl)),
    row("fshr", "I(I, I, I)", Integer(Fshr)),
    row("uadd.sat", "I(I, I)", Integer(UAddSat)),
    row("sadd.sat", "I(I, I)", Integer(SAddSat)),
    row("usub.sat", "I(I, I)", Integer(USubSat)),
    row("ssub.sat", "I(I, I)", Integer(SSubSat)),
    row("uadd.with.overflow", "_(I, I)", Integer(UAddOverflow)),
    row("sadd.with.overflow", "_(I, I)", Integer(SAddOverflow)),
    row("usub.with.overflow", "_(I, I)", Integer(USubOverflow)),
    row("ssub.with.overflow", "_(I, I)", Integer(SSubOverflow)),
    row("umul.with.overflow", "_(I, I)", Integer(UMulOverflow)),
    row("smul.with.overflow", "_(I, I)", Integer(SMulOverflow)),
    row("scmp", "T(I, I)", Pure),
    row("ucmp", "T(I, I)", Pure),
];

const FLOATS: &[Intrinsic] = &[
    row("sqrt", "F(F)", Pure),
    row("fabs", "F(F)", Pure),
    row("canonicalize", "F(F)", Pure),
    row("floor", "F(F)", Pure),
    row("ceil", "F(F)", Pure),
    row("trunc", "F(F)", Pure),
    row("rint", "F(F)", Pure),
    row("nearbyint", "F(F)", Pure),
    row("round", "F(F)", Pure),
    row("roundeven", "F(F)", Pure),
    row("exp2", "F(F)", Pure),
    row("log2", "F(F)", Pure),
    row("sin", "F(F)", Pure),
    row("cos", "F(F)", Pure),
    row("tanh", "F(F)", Pure),
    row("copysign", "F(F, F)", Pure),
    row("minnum", "F(F, F)", Pure),
    row("maxnum", "F(F, F)", Pure),
    row("minimum", "F(F, F)", Pure),
    row("maximum", "F(F, F)", Pure),
    row("minimumnum", "F(F, F)", Pure),
    row("maximumnum", "F(F, F)", Pure),
    row("fma", "F(F, F, F)", Pure),
    row("fmuladd", "F(F, F, F)", Pure),
    row("fptosi.sat", "I(F)", Pure),
    row("fptoui.sat", "I(F)", Pure),
    row("convert.from.fp16", "F(i16)", Pure),
    row("convert.to.fp16", "i16(F)", Pure),
    row("is.fpclass", "_(F, imm i32)", Pure),
];

const REDUCTIONS: &[Intrinsic] = &[
    row("vector.reduce.add", "_(I)", Pure),
    row("vector.reduce.mul", "_(I)", Pure),
    row("vector.reduce.and", "_(I)", Pure),
    row("vector.reduce.or", "_(I)", Pure),
    row("vector.reduce.xor", "_(I)", Pure),
    row("vector.reduce.smin", "_(I)", Pure),
    row("vector.reduce.smax", "_(I)", Pure),
    row("vector.reduce.umin", "_(I)", Pure),
    row("vector.reduce.umax", "_(I)", Pure),
    row("vector.reduce.fmin", "_(F)", Pure),
    row("vector.reduce.fmax", "_(F)", Pure),
    row("vector.reduce.fminimum", "_(F)", Pure),
    row("vector.reduce.fmaximum", "_(F)", Pure),
    row("vector.reduce.fadd", "_(_, F)", Pure),
    row("vector.reduce.fmul", "_(_, F)", Pure),
];

const MARKERS: &[Intrinsic] = &[
    row("expect", "I(I, I)", Expect),
    row("expect.with.probability", "I(I, I, imm double)", Expect),
    row("assume", "void(i1)", Assume),
    row("experimental.noalias.scope.decl", "void(metadata)", Annotation),
    row("donothing", "void()", Annotation),
    row("sideeffect", "void()", Volatile),
    // What these two give depends on what the compiler knows, and so is no function of their arguments.
    row("is.constant", "i1(T)", Volatile),
    row("objectsize", "int(ptr, imm i1, imm i1, imm i1)", Volatile),
];

const MEMORY: &[Intrinsic] = &[
    row("lifetime.start", "void(ptr)", LifetimeStart),
    row("lifetime.end", "void(ptr)", LifetimeEnd),
    row("memcpy", "void(ptr, ptr, int, imm i1)", Memcpy),
    row("memcpy.inline", "void(ptr, ptr, int, imm i1)", Memcpy),
    row("memmove", "void(ptr, ptr, int, imm i1)", Memmove),
    row("memset", "void(ptr, i8, int, imm i1)", Memset),
    row("memset.inline", "void(ptr, i8, int, imm i1)", Memset),
    // No kind says just what these do to memory and provenance, so they have stronger ones.
    row("ptrmask", "T(T, I)", Volatile),
    row("va_start", "void(ptr)", Synchronise),
    row("va_copy", "void(ptr, ptr)", Synchronise),
    row("va_end", "void(ptr)", Synchronise),
    row("stacksave", "ptr()", Synchronise),
    row("stackrestore", "void(ptr)", Synchronise),
];

const CONTROL: &[Intrinsic] = &[
    ptx("trap", "void()", Exit, "trap;"),
    ptx("debugtrap", "void()", Synchronise, "brkpt;"),
    ptx("readcyclecounter", "i64()", Volatile, "mov.u64 $0, %clock64;"),
    ptx("readsteadycounter", "i64()", Volatile, "mov.u64 $0, %globaltimer;"),
];
