//! The families whose members have one signature. `#1` stands for what was chosen in the name's first braces.

use super::{alternatives, row};
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::{self, *};

/// The name, the signature and the PTX.
type Pattern = (&'static str, &'static str, &'static str);

pub(super) fn add(rows: &mut Vec<Intrinsic>) {
    let groups: [(Kind, &[Pattern]); 7] = [
        (Pure, CONVERSIONS),
        (Volatile, QUERIES),
        (
            Collective,
            &[(
                "redux.sync.f{min|max}{|.abs}{|.NaN}",
                "float(float, i32)",
                "redux.sync.#1#2#3.f32 $0, $1, $2;",
            )],
        ),
        (Synchronise, MBARRIERS),
        (Synchronise, BULK),
        (Synchronise, TENSOR_MEMORY),
        (Synchronise, OTHERS),
    ];
    for (kind, patterns) in groups {
        for &(name, signature, ptx) in patterns {
            for (name, chosen) in alternatives(name) {
                let fill = |text: &str| {
                    (1..)
                        .zip(&chosen)
                        .fold(text.to_owned(), |text, (number, it)| text.replace(&format!("#{number}"), it))
                };
                rows.push(row(&name, fill(signature), kind, fill(ptx)));
            }
        }
    }
}

#[rustfmt::skip]
const CONVERSIONS: &[Pattern] = &[
    ("ff.to.{e2m3x2|e3m2x2}.rn{|.relu}.satfinite", "i16(float, float)", "cvt.rn.satfinite#2.#1.f32 $0, $1, $2;"),
    ("{e2m3x2|e3m2x2}.to.f16x2.rn{|.relu}", "<2 x half>(i16)", "cvt.rn#2.f16x2.#1 $0, $1;"),
    ("ff.to.e2m1x2.rn{|.relu}.satfinite", "i16(float, float)",
     "{ .reg .b8 %pair; cvt.rn.satfinite#1.e2m1x2.f32 %pair, $1, $2; cvt.u16.u8 $0, %pair; }"),
    ("e2m1x2.to.f16x2.rn{|.relu}", "<2 x half>(i16)", "{ .reg .b8 %pair; cvt.u8.u16 %pair, $1; cvt.rn#1.f16x2.e2m1x2 $0, %pair; }"),
    ("ff.to.ue8m0x2.{rz|rp}{|.satfinite}", "i16(float, float)", "cvt.#1#2.ue8m0x2.f32 $0, $1, $2;"),
    ("bf16x2.to.ue8m0x2.{rz|rp}{|.satfinite}", "i16(<2 x bfloat>)", "cvt.#1#2.ue8m0x2.bf16x2 $0, $1;"),
    ("ue8m0x2.to.bf16x2", "<2 x bfloat>(i16)", "cvt.rn.bf16x2.ue8m0x2 $0, $1;"),
    // The last operand holds the random bits of a stochastic rounding.
    ("ff2f16x2.rs{|.relu}{|.satfinite}", "<2 x half>(float, float, i32)", "cvt.rs#1#2.f16x2.f32 $0, $1, $2, $3;"),
    ("ff2bf16x2.rs{|.relu}{|.satfinite}", "<2 x bfloat>(float, float, i32)", "cvt.rs#1#2.bf16x2.f32 $0, $1, $2, $3;"),
    ("f32x4.to.{e4m3x4|e5m2x4|e2m3x4|e3m2x4}.rs{|.relu}.satfinite", "<4 x i8>(<4 x float>, i32)", "cvt.rs#2.satfinite.#1.f32 $0, {$1}, $2;"),
    ("f32x4.to.e2m1x4.rs{|.relu}.satfinite", "i16(<4 x float>, i32)", "cvt.rs#1.satfinite.e2m1x4.f32 $0, {$1}, $2;"),
];

#[rustfmt::skip]
const QUERIES: &[Pattern] = &[
    ("clusterlaunchcontrol.query_cancel.is_canceled", "i1(i128)", "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 $0, $1;"),
    ("clusterlaunchcontrol.query_cancel.get_first_ctaid.{x|y|z}", "i32(i128)",
     "clusterlaunchcontrol.query_cancel.get_first_ctaid::#1.b32.b128 $0, $1;"),
    ("mapa.shared.cluster", "ptr(p3, i32)", "mapa.shared::cluster.<1?u32|u64> $0, $1, $2;"),
    ("getctarank.shared.cluster", "i32(ptr)", "getctarank.shared::cluster.<1?u32|u64> $0, $1;"),
    ("pm.event.mask", "void(imm i16)", "pmevent.mask $0;"),
];

#[rustfmt::skip]
const MBARRIERS: &[Pattern] = &[
    ("mbarrier.{arrive|arrive.drop=arrive_drop}{|.expect.tx=.expect_tx}{=.release|.relaxed}.scope.{cta|cluster}.space.cta",
     "i64(p3, i32)", "mbarrier.#1#2#3.#4.shared.b64 $0, [$1], $2;"),
    ("mbarrier.{arrive|arrive.drop=arrive_drop}{|.expect.tx=.expect_tx}{=.release|.relaxed}.scope.{cta|cluster}.space.cluster",
     "void(p7, i32)", "mbarrier.#1#2#3.#4.shared::cluster.b64 _, [$0], $1;"),
    ("mbarrier.{expect|complete}.tx.scope.{cta|cluster}.space.cta", "void(p3, i32)", "mbarrier.#1_tx.relaxed.#2.shared.b64 [$0], $1;"),
    ("mbarrier.{expect|complete}.tx.scope.{cta|cluster}.space.cluster", "void(p7, i32)",
     "mbarrier.#1_tx.relaxed.#2.shared::cluster.b64 [$0], $1;"),
    ("mbarrier.{test|try}.wait{=.acquire|.relaxed}.scope.{cta|cluster}.space.cta", "i1(p3, i64)",
     "mbarrier.#1_wait#2.#3.shared.b64 $0, [$1], $2;"),
    ("mbarrier.{test|try}.wait.parity{=.acquire|.relaxed}.scope.{cta|cluster}.space.cta", "i1(p3, i32)",
     "mbarrier.#1_wait.parity#2.#3.shared.b64 $0, [$1], $2;"),
    ("mbarrier.try.wait.tl{=.acquire|.relaxed}.scope.{cta|cluster}.space.cta", "i1(p3, i64, i32)",
     "mbarrier.try_wait#1.#2.shared.b64 $0, [$1], $2, $3;"),
    ("mbarrier.try.wait.parity.tl{=.acquire|.relaxed}.scope.{cta|cluster}.space.cta", "i1(p3, i32, i32)",
     "mbarrier.try_wait.parity#1.#2.shared.b64 $0, [$1], $2, $3;"),
];

/// Before LLVM 21, a pointer into the cluster's shared memory was one to `addrspace(3)`.
#[rustfmt::skip]
const BULK: &[Pattern] = &[
    ("cp.async.bulk.global.to.shared.cluster", "void(ptr, p3, p1, i32, i16, i64, imm i1, imm i1)",
     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes<6?|.multicast::cluster><7?|.L2::cache_hint> \
      [$0], [$2], $3, [$1]<6?|, $4><7?|, $5>;"),
    ("cp.async.bulk.global.to.shared.cta", "void(p3, p3, p1, i32, i64, imm i1)",
     "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes<5?|.L2::cache_hint> [$0], [$2], $3, [$1]<5?|, $4>;"),
    ("cp.async.bulk.shared.cta.to.cluster", "void(ptr, p3, p3, i32)",
     "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [$0], [$2], $3, [$1];"),
    ("cp.async.bulk.shared.cta.to.global", "void(p1, p3, i32, i64, imm i1)",
     "cp.async.bulk.global.shared::cta.bulk_group<4?|.L2::cache_hint> [$0], [$1], $2<4?|, $3>;"),
    ("cp.async.bulk.shared.cta.to.global.bytemask", "void(p1, p3, i32, i64, imm i1, i16)",
     "cp.async.bulk.global.shared::cta.bulk_group<4?|.L2::cache_hint>.cp_mask [$0], [$1], $2<4?|, $3>, $5;"),
    ("cp.async.bulk.prefetch.L2", "void(p1, i32, i64, imm i1)", "cp.async.bulk.prefetch.L2.global<3?|.L2::cache_hint> [$0], $1<3?|, $2>;"),
    ("st.bulk{|.shared.cta=.shared::cta}", "void(ptr, i64, imm i64)", "st.bulk#1 [$0], $1, $2;"),
    ("prefetch.tensormap{.p0=|.p4=.const|.p101=.param}", "void(ptr)", "prefetch#1.tensormap [$0];"),
    ("tensormap.replace.global.address{.p1=.global|.p3=.shared::cta}", "void(ptr, i64)",
     "tensormap.replace.tile.global_address#1.b1024.b64 [$0], $1;"),
    ("tensormap.replace.rank{.p1=.global|.p3=.shared::cta}", "void(ptr, i32)", "tensormap.replace.tile.rank#1.b1024.b32 [$0], $1;"),
    ("tensormap.replace.global.stride{.p1=.global|.p3=.shared::cta}", "void(ptr, imm i32, i64)",
     "tensormap.replace.tile.global_stride#1.b1024.b64 [$0], $1, $2;"),
    ("tensormap.replace.{box.dim=box_dim|global.dim=global_dim|element.stride=element_stride}{.p1=.global|.p3=.shared::cta}",
     "void(ptr, imm i32, i32)", "tensormap.replace.tile.#1#2.b1024.b32 [$0], $1, $2;"),
    ("tensormap.replace.{elemtype|interleave.layout=interleave_layout|swizzle.mode=swizzle_mode|\
      swizzle.atomicity=swizzle_atomicity|fill.mode=fill_mode}{.p1=.global|.p3=.shared::cta}",
     "void(ptr, imm i32)", "tensormap.replace.tile.#1#2.b1024.b32 [$0], $1;"),
];

#[rustfmt::skip]
const TENSOR_MEMORY: &[Pattern] = &[
    ("tcgen05.alloc{|.shared=.shared::cta}.cg{1|2}", "void(ptr, i32)", "tcgen05.alloc.cta_group::#2.sync.aligned#1.b32 [$0], $1;"),
    ("tcgen05.dealloc.cg{1|2}", "void(p6, i32)", "tcgen05.dealloc.cta_group::#1.sync.aligned.b32 $0, $1;"),
    ("tcgen05.relinq.alloc.permit.cg{1|2}", "void()", "tcgen05.relinquish_alloc_permit.cta_group::#1.sync.aligned;"),
    ("tcgen05.commit{|.shared=.shared::cluster}.cg{1|2}", "void(ptr)", "tcgen05.commit.cta_group::#2.mbarrier::arrive::one#1.b64 [$0];"),
    ("tcgen05.commit.mc{|.shared=.shared::cluster}.cg{1|2}", "void(ptr, i16)",
     "tcgen05.commit.cta_group::#2.mbarrier::arrive::one#1.multicast::cluster.b64 [$0], $1;"),
    ("tcgen05.fence.{before|after}.thread.sync", "void()", "tcgen05.fence::#1_thread_sync;"),
    ("tcgen05.wait.{ld|st}", "void()", "tcgen05.wait::#1.sync.aligned;"),
    ("tcgen05.shift.down.cg{1|2}", "void(p6)", "tcgen05.shift.cta_group::#1.down [$0];"),
    ("tcgen05.cp.{128x256b|4x256b|128x128b|32x128b_warpx4=32x128b.warpx4|64x128b_warpx2_02_13=64x128b.warpx2::02_13|\
      64x128b_warpx2_01_23=64x128b.warpx2::01_23}{|.b6x16_p32=.b8x16.b6x16_p32|.b4x16_p64=.b8x16.b4x16_p64}.cg{1|2}",
     "void(p6, i64)", "tcgen05.cp.cta_group::#3.#1#2 [$0], $1;"),
];

#[rustfmt::skip]
const OTHERS: &[Pattern] = &[
    ("wgmma.{fence|commit_group}.sync.aligned", "void()", "wgmma.#1.sync.aligned;"),
    ("wgmma.wait_group.sync.aligned", "void(imm i64)", "wgmma.wait_group.sync.aligned $0;"),
    ("setmaxnreg.{inc|dec}.sync.aligned.u32", "void(imm i32)", "setmaxnreg.#1.sync.aligned.u32 $0;"),
    ("applypriority{|.global}.L2.evict.normal", "void(ptr, imm i64)", "applypriority#1.L2::evict_normal [$0], $1;"),
    ("discard{|.global}.L2", "void(ptr, imm i64)", "discard#1.L2 [$0], $1;"),
    ("clusterlaunchcontrol.try_cancel.async{|.multicast=.multicast::cluster::all}.shared", "void(p3, p3)",
     "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes#1.b128 [$0], [$1];"),
    ("fence{|.proxy.async_generic=.proxy.async::generic}.acquire.sync_restrict.space.cluster.scope.cluster", "void()",
     "fence#1.acquire.sync_restrict::shared::cluster.cluster;"),
    ("fence{|.proxy.async_generic=.proxy.async::generic}.release.sync_restrict.space.cta.scope.cluster", "void()",
     "fence#1.release.sync_restrict::shared::cta.cluster;"),
    ("fence.proxy.tensormap_generic.release.{cta|cluster|gpu|sys}", "void()", "fence.proxy.tensormap::generic.release.#1;"),
    ("fence.proxy.tensormap_generic.acquire.{cta|cluster|gpu|sys}", "void(p0, imm i32)",
     "fence.proxy.tensormap::generic.acquire.#1 [$0], $1;"),
];
