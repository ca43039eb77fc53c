//! The rows of the intrinsic table.

use super::IntegerOp::*;
use super::Intrinsic;
use super::Kind::{self, *};
use super::Register::*;

const fn row(name: &'static str, signature: &'static str, kind: Kind) -> Intrinsic {
    Intrinsic { name, signature, kind, ptx: None }
}

const fn ptx(name: &'static str, signature: &'static str, kind: Kind, ptx: &'static str) -> Intrinsic {
    Intrinsic { name, signature, kind, ptx: Some(ptx) }
}

macro_rules! register {
    ($name:literal, $which:expr) => {
        ptx(
            concat!("nvvm.read.ptx.sreg.", $name),
            "i32()",
            Register($which),
            concat!("mov.u32 $0, %", $name, ";"),
        )
    };
}

pub(super) static GROUPS: &[&[Intrinsic]] =
    &[INTEGERS, FLOATS, MARKERS, REGISTERS, COLLECTIVES, SYNCHRONISATION];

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
    ptx("nvvm.prmt", "i32(i32, i32, i32)", Integer(Prmt), "prmt.b32 $0, $1, $2, $3;"),
    ptx("nvvm.mul24.i", "i32(i32, i32)", Integer(SMul24), "mul24.lo.s32 $0, $1, $2;"),
    ptx("nvvm.mul24.ui", "i32(i32, i32)", Integer(UMul24), "mul24.lo.u32 $0, $1, $2;"),
    ptx("nvvm.mulhi.i", "i32(i32, i32)", Integer(SMulHi), "mul.hi.s32 $0, $1, $2;"),
    ptx("nvvm.mulhi.ui", "i32(i32, i32)", Integer(UMulHi), "mul.hi.u32 $0, $1, $2;"),
    ptx("nvvm.mulhi.ll", "i64(i64, i64)", Integer(SMulHi), "mul.hi.s64 $0, $1, $2;"),
    ptx("nvvm.mulhi.ull", "i64(i64, i64)", Integer(UMulHi), "mul.hi.u64 $0, $1, $2;"),
];

const FLOATS: &[Intrinsic] = &[
    row("sqrt", "F(F)", Pure),
    row("fabs", "F(F)", Pure),
    row("fma", "F(F, F, F)", Pure),
    row("minnum", "F(F, F)", Pure),
    row("maxnum", "F(F, F)", Pure),
    ptx("nvvm.div.full", "float(float, float)", Pure, "div.full.f32 $0, $1, $2;"),
];

const MARKERS: &[Intrinsic] = &[
    row("expect", "I(I, I)", Expect),
    row("assume", "void(i1)", Assume),
    row("experimental.noalias.scope.decl", "void(metadata)", Annotation),
    row("donothing", "void()", Annotation),
    row("lifetime.start", "void(ptr)", LifetimeStart),
    row("lifetime.end", "void(ptr)", LifetimeEnd),
    row("memcpy", "void(ptr, ptr, int, imm i1)", Memcpy),
    row("memcpy.inline", "void(ptr, ptr, int, imm i1)", Memcpy),
    row("memmove", "void(ptr, ptr, int, imm i1)", Memmove),
    row("memset", "void(ptr, i8, int, imm i1)", Memset),
    row("memset.inline", "void(ptr, i8, int, imm i1)", Memset),
    ptx("trap", "void()", Exit, "trap;"),
    ptx("nvvm.exit", "void()", Exit, "exit;"),
];

const REGISTERS: &[Intrinsic] = &[
    register!("tid.x", Tid(0)),
    register!("tid.y", Tid(1)),
    register!("tid.z", Tid(2)),
    register!("ntid.x", Ntid(0)),
    register!("ntid.y", Ntid(1)),
    register!("ntid.z", Ntid(2)),
    register!("ctaid.x", Ctaid(0)),
    register!("ctaid.y", Ctaid(1)),
    register!("ctaid.z", Ctaid(2)),
    register!("nctaid.x", Nctaid(0)),
    register!("nctaid.y", Nctaid(1)),
    register!("nctaid.z", Nctaid(2)),
    register!("laneid", LaneId),
    ptx("nvvm.read.ptx.sreg.warpsize", "i32()", Register(WarpSize), "mov.u32 $0, WARP_SZ;"),
    ptx("nvvm.read.ptx.sreg.lanemask.lt", "i32()", Register(Other), "mov.u32 $0, %lanemask_lt;"),
    ptx("nvvm.read.ptx.sreg.clock", "i32()", Volatile, "mov.u32 $0, %clock;"),
    ptx("nvvm.isspacep.global", "i1(ptr)", Pure, "isspacep.global $0, $1;"),
    ptx("nvvm.isspacep.shared", "i1(ptr)", Pure, "isspacep.shared $0, $1;"),
    ptx("nvvm.isspacep.local", "i1(ptr)", Pure, "isspacep.local $0, $1;"),
];

const COLLECTIVES: &[Intrinsic] = &[
    ptx("nvvm.activemask", "i32()", Collective, "activemask.b32 $0;"),
    ptx("nvvm.vote.ballot.sync", "i32(i32, i1)", Collective, "vote.sync.ballot.b32 $0, $2, $1;"),
    ptx("nvvm.shfl.sync.down", "T(i32, T, i32, i32)", Collective, "shfl.sync.down.b32 $0, $2, $3, $4, $1;"),
    row("nvvm.ldmatrix.*", "", CollectiveLoad),
    row("nvvm.stmatrix.*", "", CollectiveStore),
];

const SYNCHRONISATION: &[Intrinsic] = &[
    ptx("nvvm.barrier.cta.sync.aligned.all", "void(i32)", BlockBarrier, "bar.sync $0;"),
    ptx("nvvm.barrier.cta.sync.all", "void(i32)", Synchronise, "barrier.sync $0;"),
    ptx("nvvm.bar.warp.sync", "void(i32)", Synchronise, "bar.warp.sync $0;"),
    ptx("nvvm.membar.gl", "void()", Synchronise, "membar.gl;"),
];
