//! The other ways to memory: textures, surfaces, uniform loads and prefetches.

use super::{ptx, row};
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;

pub(super) const ROWS: &[&[Intrinsic]] = &[TEXTURES, UNIFORM_LOADS, PREFETCHES];

/// A handle may stand for any memory, and no kind says less than that they all may read and write it.
const TEXTURES: &[Intrinsic] = &[
    row("nvvm.tex.*", "", Synchronise),
    row("nvvm.tld4.*", "", Synchronise),
    row("nvvm.suld.*", "", Synchronise),
    row("nvvm.sust.*", "", Synchronise),
    row("nvvm.txq.*", "", Synchronise),
    row("nvvm.suq.*", "", Synchronise),
    row("nvvm.istypep.*", "", Synchronise),
    ptx("nvvm.texsurf.handle.internal", "i64(ptr)", Pure, "mov.u64 $0, $1;"),
];

const UNIFORM_LOADS: &[Intrinsic] = &[
    row("nvvm.ldu.global.i", "I(ptr, i32)", CollectiveLoad),
    row("nvvm.ldu.global.f", "F(ptr, i32)", CollectiveLoad),
    row("nvvm.ldu.global.p", "ptr(ptr, i32)", CollectiveLoad),
];

const fn prefetch(name: &'static str, text: &'static str) -> Intrinsic {
    ptx(name, "void(ptr)", Volatile, text)
}

const PREFETCHES: &[Intrinsic] = &[
    prefetch("nvvm.prefetch.L1", "prefetch.L1 [$0];"),
    prefetch("nvvm.prefetch.L2", "prefetch.L2 [$0];"),
    prefetch("nvvm.prefetch.global.L1", "prefetch.global.L1 [$0];"),
    prefetch("nvvm.prefetch.global.L2", "prefetch.global.L2 [$0];"),
    prefetch("nvvm.prefetch.global.L2.evict.last", "prefetch.global.L2::evict_last [$0];"),
    prefetch("nvvm.prefetch.global.L2.evict.normal", "prefetch.global.L2::evict_normal [$0];"),
    prefetch("nvvm.prefetch.local.L1", "prefetch.local.L1 [$0];"),
    prefetch("nvvm.prefetch.local.L2", "prefetch.local.L2 [$0];"),
    prefetch("nvvm.prefetchu.L1", "prefetchu.L1 [$0];"),
];
