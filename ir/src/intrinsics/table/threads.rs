//! What threads do together: shuffles, votes, barriers, fences, asynchronous copies and matrix operations.

use super::{ptx, row};
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;

const fn warp(name: &'static str, signature: &'static str, text: &'static str) -> Intrinsic {
    ptx(name, signature, Collective, text)
}

const fn sync(name: &'static str, signature: &'static str, text: &'static str) -> Intrinsic {
    ptx(name, signature, Synchronise, text)
}

/// An instruction from before `sm_70`, which named no lanes: those that are active take part.
macro_rules! unmasked {
    ($name:expr, $signature:literal, $instruction:expr) => {
        warp(
            $name,
            $signature,
            concat!("{ .reg .b32 %lanes; activemask.b32 %lanes; ", $instruction, ", %lanes; }"),
        )
    };
}

/// A name that ends in `p` also gives whether the source lane was in range.
macro_rules! shuffles {
    ($mode:literal) => {
        &[
            shuffles!($mode, "i32", "i32(i32, i32, i32, i32)", "$0, $2, $3, $4, $1"),
            shuffles!($mode, "f32", "float(i32, float, i32, i32)", "$0, $2, $3, $4, $1"),
            shuffles!($mode, "i32p", "{i32, i1}(i32, i32, i32, i32)", "$0|$1, $3, $4, $5, $2"),
            shuffles!($mode, "f32p", "{float, i1}(i32, float, i32, i32)", "$0|$1, $3, $4, $5, $2"),
            shuffles!(unmasked $mode, "i32", "i32(i32, i32, i32)", "$0, $1, $2, $3"),
            shuffles!(unmasked $mode, "f32", "float(float, i32, i32)", "$0, $1, $2, $3"),
            shuffles!(unmasked $mode, "i32p", "{i32, i1}(i32, i32, i32)", "$0|$1, $2, $3, $4"),
            shuffles!(unmasked $mode, "f32p", "{float, i1}(float, i32, i32)", "$0|$1, $2, $3, $4"),
        ]
    };
    (unmasked $mode:literal, $type:literal, $signature:literal, $operands:literal) => {
        unmasked!(
            concat!("nvvm.shfl.", $mode, ".", $type),
            $signature,
            concat!("shfl.sync.", $mode, ".b32 ", $operands)
        )
    };
    ($mode:literal, $type:literal, $signature:literal, $operands:literal) => {
        warp(
            concat!("nvvm.shfl.sync.", $mode, ".", $type),
            $signature,
            concat!("shfl.sync.", $mode, ".b32 ", $operands, ";"),
        )
    };
}

macro_rules! reducing_barriers {
    ($op:literal, $result:literal, $type:literal) => {
        reducing_barriers!($op, $result, $type:
            ".aligned.all" BlockBarrier "bar" "" "",
            ".aligned.count" Synchronise "bar" "i32, " ", $3",
            ".all" Synchronise "barrier" "" "",
            ".count" Synchronise "barrier" "i32, " ", $3")
    };
    ($op:literal, $result:literal, $type:literal:
     $($form:literal $kind:ident $opcode:literal $count:literal $last:literal),*) => {
        &[$(ptx(
            concat!("nvvm.barrier.cta.red.", $op, $form),
            concat!($result, "(i32, ", $count, "i1)"),
            $kind,
            concat!($opcode, ".red.", $op, ".", $type, " $0, $1, $2", $last, ";"),
        )),*]
    };
}

/// The operations on an `mbarrier` object, through a generic or a `.shared` address.
macro_rules! mbarriers {
    ($space:literal) => {
        mbarriers!($space:
            "mbarrier.init" "void(ptr, i32)" "mbarrier.init" "[$0], $1",
            "mbarrier.inval" "void(ptr)" "mbarrier.inval" "[$0]",
            "mbarrier.arrive" "i64(ptr)" "mbarrier.arrive" "$0, [$1]",
            "mbarrier.arrive.noComplete" "i64(ptr, i32)" "mbarrier.arrive.noComplete" "$0, [$1], $2",
            "mbarrier.arrive.drop" "i64(ptr)" "mbarrier.arrive_drop" "$0, [$1]",
            "mbarrier.arrive.drop.noComplete" "i64(ptr, i32)" "mbarrier.arrive_drop.noComplete" "$0, [$1], $2",
            "mbarrier.test.wait" "i1(ptr, i64)" "mbarrier.test_wait" "$0, [$1], $2",
            "cp.async.mbarrier.arrive" "void(ptr)" "cp.async.mbarrier.arrive" "[$0]",
            "cp.async.mbarrier.arrive.noinc" "void(ptr)" "cp.async.mbarrier.arrive.noinc" "[$0]")
    };
    ($space:literal: $($name:literal $signature:literal $opcode:literal $operands:literal),*) => {
        &[$(sync(concat!("nvvm.", $name, $space), $signature, concat!($opcode, $space, ".b64 ", $operands, ";"))),*]
    };
}

macro_rules! wmma {
    ($geometry:literal) => {
        &[
            row(concat!("nvvm.wmma.", $geometry, ".load.*"), "", CollectiveLoad),
            row(concat!("nvvm.wmma.", $geometry, ".store.*"), "", CollectiveStore),
            row(concat!("nvvm.wmma.", $geometry, ".mma.*"), "", Collective),
        ]
    };
}

pub(super) const ROWS: &[&[Intrinsic]] = &[
    shuffles!("up"),
    shuffles!("down"),
    shuffles!("bfly"),
    shuffles!("idx"),
    WARP,
    BARRIERS,
    reducing_barriers!("popc", "i32", "u32"),
    reducing_barriers!("and", "i1", "pred"),
    reducing_barriers!("or", "i1", "pred"),
    FENCES,
    COPIES,
    mbarriers!(""),
    mbarriers!(".shared"),
    MATRICES,
    wmma!("m16n16k16"),
    wmma!("m32n8k16"),
    wmma!("m8n32k16"),
    wmma!("m16n16k8"),
    wmma!("m8n8k4"),
    wmma!("m8n8k32"),
    wmma!("m8n8k128"),
];

const WARP: &[Intrinsic] = &[
    warp("nvvm.activemask", "i32()", "activemask.b32 $0;"),
    warp("nvvm.vote.ballot.sync", "i32(i32, i1)", "vote.sync.ballot.b32 $0, $2, $1;"),
    warp("nvvm.vote.all.sync", "i1(i32, i1)", "vote.sync.all.pred $0, $2, $1;"),
    warp("nvvm.vote.any.sync", "i1(i32, i1)", "vote.sync.any.pred $0, $2, $1;"),
    warp("nvvm.vote.uni.sync", "i1(i32, i1)", "vote.sync.uni.pred $0, $2, $1;"),
    unmasked!("nvvm.vote.ballot", "i32(i1)", "vote.sync.ballot.b32 $0, $1"),
    unmasked!("nvvm.vote.all", "i1(i1)", "vote.sync.all.pred $0, $1"),
    unmasked!("nvvm.vote.any", "i1(i1)", "vote.sync.any.pred $0, $1"),
    unmasked!("nvvm.vote.uni", "i1(i1)", "vote.sync.uni.pred $0, $1"),
    warp("nvvm.match.any.sync.i32", "i32(i32, i32)", "match.any.sync.b32 $0, $2, $1;"),
    warp("nvvm.match.all.sync.i32p", "{i32, i1}(i32, i32)", "match.all.sync.b32 $0|$1, $3, $2;"),
    warp("nvvm.match.any.sync.i64", "i32(i32, i64)", "match.any.sync.b64 $0, $2, $1;"),
    warp("nvvm.match.all.sync.i64p", "{i32, i1}(i32, i64)", "match.all.sync.b64 $0|$1, $3, $2;"),
    warp("nvvm.redux.sync.add", "i32(i32, i32)", "redux.sync.add.s32 $0, $1, $2;"),
    warp("nvvm.redux.sync.min", "i32(i32, i32)", "redux.sync.min.s32 $0, $1, $2;"),
    warp("nvvm.redux.sync.max", "i32(i32, i32)", "redux.sync.max.s32 $0, $1, $2;"),
    warp("nvvm.redux.sync.umin", "i32(i32, i32)", "redux.sync.min.u32 $0, $1, $2;"),
    warp("nvvm.redux.sync.umax", "i32(i32, i32)", "redux.sync.max.u32 $0, $1, $2;"),
    warp("nvvm.redux.sync.and", "i32(i32, i32)", "redux.sync.and.b32 $0, $1, $2;"),
    warp("nvvm.redux.sync.or", "i32(i32, i32)", "redux.sync.or.b32 $0, $1, $2;"),
    warp("nvvm.redux.sync.xor", "i32(i32, i32)", "redux.sync.xor.b32 $0, $1, $2;"),
    warp("nvvm.elect.sync", "{i32, i1}(i32)", "elect.sync $0|$1, $2;"),
];

const BARRIERS: &[Intrinsic] = &[
    ptx("nvvm.barrier.cta.sync.aligned.all", "void(i32)", BlockBarrier, "bar.sync $0;"),
    sync("nvvm.barrier.cta.sync.all", "void(i32)", "barrier.sync $0;"),
    sync("nvvm.barrier.cta.sync.aligned.count", "void(i32, i32)", "bar.sync $0, $1;"),
    sync("nvvm.barrier.cta.sync.count", "void(i32, i32)", "barrier.sync $0, $1;"),
    sync("nvvm.barrier.cta.arrive.aligned.count", "void(i32, i32)", "bar.arrive $0, $1;"),
    sync("nvvm.barrier.cta.arrive.count", "void(i32, i32)", "barrier.arrive $0, $1;"),
    sync("nvvm.bar.warp.sync", "void(i32)", "bar.warp.sync $0;"),
    sync("nvvm.barrier.cluster.arrive", "void()", "barrier.cluster.arrive;"),
    sync("nvvm.barrier.cluster.arrive.aligned", "void()", "barrier.cluster.arrive.aligned;"),
    sync("nvvm.barrier.cluster.arrive.relaxed", "void()", "barrier.cluster.arrive.relaxed;"),
    sync("nvvm.barrier.cluster.arrive.relaxed.aligned", "void()", "barrier.cluster.arrive.relaxed.aligned;"),
    sync("nvvm.barrier.cluster.wait", "void()", "barrier.cluster.wait;"),
    sync("nvvm.barrier.cluster.wait.aligned", "void()", "barrier.cluster.wait.aligned;"),
    sync("nvvm.griddepcontrol.wait", "void()", "griddepcontrol.wait;"),
    sync("nvvm.griddepcontrol.launch.dependents", "void()", "griddepcontrol.launch_dependents;"),
    // A thread sleeps in order to let others write.
    sync("nvvm.nanosleep", "void(i32)", "nanosleep.u32 $0;"),
    ptx("nvvm.exit", "void()", Exit, "exit;"),
];

const FENCES: &[Intrinsic] = &[
    sync("nvvm.membar.cta", "void()", "membar.cta;"),
    sync("nvvm.membar.gl", "void()", "membar.gl;"),
    sync("nvvm.membar.sys", "void()", "membar.sys;"),
    sync("nvvm.fence.proxy.alias", "void()", "fence.proxy.alias;"),
    sync("nvvm.fence.sc.cluster", "void()", "fence.sc.cluster;"),
    sync("nvvm.fence.mbarrier_init.release.cluster", "void()", "fence.mbarrier_init.release.cluster;"),
    sync("nvvm.fence.proxy.async", "void()", "fence.proxy.async;"),
    sync("nvvm.fence.proxy.async.global", "void()", "fence.proxy.async.global;"),
    sync("nvvm.fence.proxy.async.shared_cta", "void()", "fence.proxy.async.shared::cta;"),
    sync("nvvm.fence.proxy.async.shared_cluster", "void()", "fence.proxy.async.shared::cluster;"),
    // Relaxed, at block or system scope.
    row("nvvm.atomic.*", "", Synchronise),
];

const COPIES: &[Intrinsic] = &[
    sync("nvvm.cp.async.ca.shared.global.4", "void(ptr, ptr)", "cp.async.ca.shared.global [$0], [$1], 4;"),
    sync(
        "nvvm.cp.async.ca.shared.global.4.s",
        "void(ptr, ptr, i32)",
        "cp.async.ca.shared.global [$0], [$1], 4, $2;",
    ),
    sync("nvvm.cp.async.ca.shared.global.8", "void(ptr, ptr)", "cp.async.ca.shared.global [$0], [$1], 8;"),
    sync(
        "nvvm.cp.async.ca.shared.global.8.s",
        "void(ptr, ptr, i32)",
        "cp.async.ca.shared.global [$0], [$1], 8, $2;",
    ),
    sync("nvvm.cp.async.ca.shared.global.16", "void(ptr, ptr)", "cp.async.ca.shared.global [$0], [$1], 16;"),
    sync(
        "nvvm.cp.async.ca.shared.global.16.s",
        "void(ptr, ptr, i32)",
        "cp.async.ca.shared.global [$0], [$1], 16, $2;",
    ),
    sync("nvvm.cp.async.cg.shared.global.16", "void(ptr, ptr)", "cp.async.cg.shared.global [$0], [$1], 16;"),
    sync(
        "nvvm.cp.async.cg.shared.global.16.s",
        "void(ptr, ptr, i32)",
        "cp.async.cg.shared.global [$0], [$1], 16, $2;",
    ),
    sync("nvvm.cp.async.commit.group", "void()", "cp.async.commit_group;"),
    sync("nvvm.cp.async.wait.group", "void(imm i32)", "cp.async.wait_group $0;"),
    sync("nvvm.cp.async.wait.all", "void()", "cp.async.wait_all;"),
    sync("nvvm.cp.async.bulk.commit.group", "void()", "cp.async.bulk.commit_group;"),
    sync("nvvm.cp.async.bulk.wait.group", "void(imm i32)", "cp.async.bulk.wait_group $0;"),
    sync("nvvm.cp.async.bulk.wait.group.read", "void(imm i32)", "cp.async.bulk.wait_group.read $0;"),
    sync("nvvm.mbarrier.pending.count", "i32(i64)", "mbarrier.pending_count.b64 $0, $1;"),
];

const MATRICES: &[Intrinsic] = &[
    row("nvvm.ldmatrix.*", "", CollectiveLoad),
    row("nvvm.stmatrix.*", "", CollectiveStore),
    row("nvvm.mma.*", "", Collective),
];
