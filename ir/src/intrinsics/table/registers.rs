//! Special registers, and questions about addresses.

use super::ptx;
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;
use crate::intrinsics::Register::*;

/// The row that reads a 32-bit register, which PTX may spell otherwise than LLVM does.
macro_rules! register {
    ($name:expr, $kind:expr) => {
        register!($name, $kind, $name)
    };
    ($name:expr, $kind:expr, $spelling:expr) => {
        ptx(concat!("nvvm.read.ptx.sreg.", $name), "i32()", $kind, concat!("mov.u32 $0, %", $spelling, ";"))
    };
}

macro_rules! environment {
    ($($number:literal)*) => { &[$(register!(concat!("envreg", $number), Register(Other))),*] };
}

pub const ROWS: &[&[Intrinsic]] = &[
    LAUNCH,
    CLUSTER,
    CHANGING,
    ADDRESSES,
    environment!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31),
];

const LAUNCH: &[Intrinsic] = &[
    register!("tid.x", Register(Tid(0))),
    register!("tid.y", Register(Tid(1))),
    register!("tid.z", Register(Tid(2))),
    register!("ntid.x", Register(Ntid(0))),
    register!("ntid.y", Register(Ntid(1))),
    register!("ntid.z", Register(Ntid(2))),
    register!("ctaid.x", Register(Ctaid(0))),
    register!("ctaid.y", Register(Ctaid(1))),
    register!("ctaid.z", Register(Ctaid(2))),
    register!("nctaid.x", Register(Nctaid(0))),
    register!("nctaid.y", Register(Nctaid(1))),
    register!("nctaid.z", Register(Nctaid(2))),
    register!("tid.w", Register(Other)),
    register!("ntid.w", Register(Other)),
    register!("ctaid.w", Register(Other)),
    register!("nctaid.w", Register(Other)),
    register!("laneid", Register(LaneId)),
    ptx("nvvm.read.ptx.sreg.warpsize", "i32()", Register(WarpSize), "mov.u32 $0, WARP_SZ;"),
    register!("lanemask.eq", Register(Other), "lanemask_eq"),
    register!("lanemask.le", Register(Other), "lanemask_le"),
    register!("lanemask.lt", Register(Other), "lanemask_lt"),
    register!("lanemask.ge", Register(Other), "lanemask_ge"),
    register!("lanemask.gt", Register(Other), "lanemask_gt"),
    register!("gridid", Register(Other)),
    register!("dynamic_smem_size", Register(Other)),
    register!("total_smem_size", Register(Other)),
];

const CLUSTER: &[Intrinsic] = &[
    register!("clusterid.x", Register(Other)),
    register!("clusterid.y", Register(Other)),
    register!("clusterid.z", Register(Other)),
    register!("nclusterid.x", Register(Other)),
    register!("nclusterid.y", Register(Other)),
    register!("nclusterid.z", Register(Other)),
    register!("cluster.ctaid.x", Register(Other), "cluster_ctaid.x"),
    register!("cluster.ctaid.y", Register(Other), "cluster_ctaid.y"),
    register!("cluster.ctaid.z", Register(Other), "cluster_ctaid.z"),
    register!("cluster.nctaid.x", Register(Other), "cluster_nctaid.x"),
    register!("cluster.nctaid.y", Register(Other), "cluster_nctaid.y"),
    register!("cluster.nctaid.z", Register(Other), "cluster_nctaid.z"),
    register!("clusterid.w", Register(Other)),
    register!("nclusterid.w", Register(Other)),
    register!("cluster.ctaid.w", Register(Other), "cluster_ctaid.w"),
    register!("cluster.nctaid.w", Register(Other), "cluster_nctaid.w"),
    register!("cluster.ctarank", Register(Other), "cluster_ctarank"),
    register!("cluster.nctarank", Register(Other), "cluster_nctarank"),
    register!("aggr_smem_size", Register(Other)),
    ptx("nvvm.is_explicit_cluster", "i1()", Register(Other), "mov.pred $0, %is_explicit_cluster;"),
];

/// Besides clocks and counters, those that a thread may find changed after it is preempted.
const CHANGING: &[Intrinsic] = &[
    register!("warpid", Volatile),
    register!("nwarpid", Volatile),
    register!("smid", Volatile),
    register!("nsmid", Volatile),
    register!("clock", Volatile),
    register!("pm0", Volatile),
    register!("pm1", Volatile),
    register!("pm2", Volatile),
    register!("pm3", Volatile),
    register!("globaltimer.lo", Volatile, "globaltimer_lo"),
    ptx("nvvm.read.ptx.sreg.clock64", "i64()", Volatile, "mov.u64 $0, %clock64;"),
    ptx("nvvm.read.ptx.sreg.globaltimer", "i64()", Volatile, "mov.u64 $0, %globaltimer;"),
];

const ADDRESSES: &[Intrinsic] = &[
    ptx("nvvm.isspacep.global", "i1(ptr)", Pure, "isspacep.global $0, $1;"),
    ptx("nvvm.isspacep.shared", "i1(ptr)", Pure, "isspacep.shared $0, $1;"),
    ptx("nvvm.isspacep.local", "i1(ptr)", Pure, "isspacep.local $0, $1;"),
    ptx("nvvm.isspacep.const", "i1(ptr)", Pure, "isspacep.const $0, $1;"),
    ptx("nvvm.isspacep.shared.cluster", "i1(ptr)", Pure, "isspacep.shared::cluster $0, $1;"),
    ptx("nvvm.getctarank", "i32(ptr)", Pure, "getctarank.u64 $0, $1;"),
    // It gives a pointer into another block's memory, which is no function of its argument's provenance.
    ptx("nvvm.mapa", "ptr(ptr, i32)", Volatile, "mapa.u64 $0, $1, $2;"),
];
