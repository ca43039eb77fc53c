//! When each feature of PTX came, and which targets have it, after the notes of the PTX ISA manual.
//!
//! A rule gives words, a version times ten, and targets. It applies to a statement that has all the words, where `a|b` is
//! either and `!a` is one that it lacks. The words of a statement are those of its mnemonic or its directives, its special registers, the target's own
//! name, and these: `THREE` or `FOUR` for so many operands, `SINK` if the first is `_`, `PREDICATE` if the last may be
//! one, and `MASK` for a byte of an address in an initializer.

const TENSOR_MEMORY: &str = "100f 101f";
const BLACKWELL: &str = "100f 101f 120f";

#[rustfmt::skip]
pub const RULES: &[(&str, u32, &str)] = &[
    // Declarations and control.
    ("common", 50, ""), ("brx|branchtargets", 60, ""), ("alias", 63, ""), ("noreturn", 64, ""), ("MASK", 71, ""),
    ("alloca|stacksave|stackrestore", 73, "52"), ("nanosleep", 63, "70"), ("b128", 83, "70"), ("b128 sys", 84, ""),
    ("explicitcluster|reqnctapercluster|maxclusterrank|griddepcontrol|mapa|getctarank", 78, "90"),
    ("blocksareclusters", 90, "90"), ("elect", 80, "90"), ("setmaxnreg", 80, "90a 100f 101f 120f"),
    ("clusterlaunchcontrol", 86, "100"), ("multicast::cluster::all", 86, BLACKWELL),
    ("%total_smem_size|%dynamic_smem_size", 41, ""), ("%aggr_smem_size", 81, "90"), ("%current_graph_exec", 80, ""),
    ("%reserved_smem_offset_begin|%reserved_smem_offset_end|%reserved_smem_offset_cap", 76, "80"),
    ("%reserved_smem_offset_0|%reserved_smem_offset_1", 76, "80"), ("%clock_hi", 50, ""),
    ("%clusterid|%nclusterid|%cluster_ctaid|%cluster_nctaid|%cluster_ctarank|%cluster_nctarank", 78, "90"),
    ("%is_explicit_cluster", 78, "90"),

    // Integers.
    ("dp2a|dp4a", 50, "61"), ("fns", 60, ""), ("lop3", 43, ""), ("lop3 and|or", 82, "70"), ("bmsk|szext", 76, "70"),
    ("cc|addc|subc|madc s64|u64", 43, ""), ("u16x2|s16x2", 80, "90"), ("relu s32", 80, "90"),
    ("pack cvt", 65, "72"), ("pack cvt u4|s4|u2|s2", 65, "75"),

    // Floats.
    ("add|sub|mul|fma|set|setp f16|f16x2", 42, "53"), ("neg f16|f16x2", 60, "53"), ("abs f16|f16x2", 65, "53"),
    ("set f16|f16x2 u16|u32|s16|s32", 65, ""), ("min|max f16|f16x2|NaN", 70, "80"), ("xorsign", 72, "86"),
    ("tanh", 70, "75"), ("ex2 f16|f16x2", 70, "75"), ("bf16|bf16x2|tf32|relu", 70, "80"), ("oob", 81, "90"),
    ("add|sub|mul|set|setp|tanh|ex2 bf16|bf16x2", 78, "90"), ("min|max f32 FOUR", 88, "100"), ("f32x2", 86, "100"),
    ("add|sub|fma f32 f16|bf16", 86, "100"),
    ("cvt f16x2", 70, "80"), ("cvt bf16 f32", 71, ""), ("cvt satfinite f16|f16x2|bf16|bf16x2|tf32 f32", 81, "80"),
    ("cvt bf16 f16|f64|u8|s8|u16|s16|u32|s32|u64|s64|rni|rzi|rmi|rpi|rm|rp|ftz", 78, "90"),
    ("cvt tf32 rn|rz", 78, "90"), ("cvt tf32 rn|rz satfinite", 86, "100"),
    ("e4m3x2|e5m2x2", 78, "89"), ("e4m3x2|e5m2x2 sm_89", 81, ""), ("e2m1x2|e2m3x2|e3m2x2|ue8m0x2", 86, BLACKWELL),
    ("e4m3x2|e5m2x2|e2m1x2|e2m3x2|e3m2x2 bf16x2", 92, ""), ("e2m1x2|e2m3x2|e3m2x2 f16x2 satfinite", 91, ""),
    ("rs|e2m1x4|e2m3x4|e3m2x4|e4m3x4|e5m2x4", 87, "100a 103a"),

    // Memory.
    ("relaxed|acquire|release|acq_rel|weak|fence", 60, "70"), ("mmio", 82, "70"), ("volatile local", 91, ""),
    ("shared::cta", 78, ""), ("shared::cluster|cluster", 78, "90"), ("param::entry|param::func", 83, ""),
    ("cvta|isspacep param", 77, "70"), ("v8 ld|st", 88, "100"), ("v4 ld|st b64|u64|s64|f64", 88, "100"),
    ("L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate", 74, "70"),
    ("L2::64B|L2::128B", 74, "75"), ("L2::256B|L2::cache_hint|createpolicy|applypriority|discard", 74, "80"),
    ("L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last", 74, "80"),
    ("L2::evict_normal|L2::evict_first|L2::evict_last ld|st", 88, "100"), ("prefetch tensormap", 80, "90"),
    ("atom|red cta|gpu|sys|f64", 50, "60"), ("atom|red f16x2", 62, "60"), ("atom|red f16|b16", 63, "70"),
    ("atom|red v2|v4|v8", 81, "90"), ("atom b128", 83, "90"), ("multimem", 81, "90"),
    ("multimem e4m3|e5m2|e4m3x2|e5m2x2|e4m3x4|e5m2x4|acc::f16", 86, ""),
    ("st|red async", 81, "90"), ("st|red async release", 87, "100"), ("st bulk", 86, "100"),
    ("proxy", 75, "70"), ("proxy async", 80, "90"), ("mbarrier_init", 80, "90"), ("tensormap::generic", 83, "90"),
    ("fence acquire|release !proxy !mbarrier_init", 86, "90"), ("async::generic", 86, "90"),
    ("sync_restrict::shared::cta|sync_restrict::shared::cluster", 86, "90"),
    ("tensormap replace", 83, "90a 100f 101f 120f"), ("swizzle_atomicity", 86, BLACKWELL),

    // Warps and barriers.
    ("shfl|vote sync", 60, ""), ("barrier|warp", 60, ""), ("bar|barrier cta", 78, ""), ("activemask", 62, ""),
    ("barrier relaxed|acquire|release", 80, ""), ("match", 60, "70"), ("redux", 70, "80"), ("redux f32", 86, "100f"),
    ("mbarrier", 70, "80"), ("arrive|arrive_drop mbarrier THREE !noComplete", 78, "90"), ("mbarrier parity|SINK", 71, ""), ("mbarrier cta|cluster|acquire|release", 80, ""),
    ("try_wait", 78, "90"), ("expect_tx|complete_tx", 80, "90"), ("mbarrier shared::cluster", 80, ""),
    ("arrive|arrive_drop|test_wait|try_wait mbarrier relaxed", 86, "90"),

    // Asynchronous copies.
    ("cp", 70, "80"), ("cp ca|cg FOUR PREDICATE", 75, ""), ("bulk", 80, "90"), ("cp_mask", 86, "100"),
    ("bulk shared::cta global mbarrier::complete_tx::bytes", 86, ""),
    ("tile::gather4|tile::scatter4|im2col::w|im2col::w::128", 86, "100"),
    ("tile::gather4|im2col::w shared::cluster|prefetch", 86, TENSOR_MEMORY),
    ("tile::scatter4|im2col::w::128|cta_group::1|cta_group::2", 86, TENSOR_MEMORY),

    // Matrices.
    ("wmma", 63, "70"), ("wmma s8|u8|s32", 63, "72"), ("wmma s4|u4|b1|m8n8k32|m8n8k128", 63, "75"),
    ("wmma f64|m16n16k8", 70, "80"), ("wmma|mma and", 71, "80"),
    ("mma", 64, "70"), ("mma m16n8k8|m8n8k16|m8n8k32", 65, "75"), ("mma m8n8k128", 70, "75"),
    ("mma f64|m16n8k4|m16n8k16|m16n8k32|m16n8k64|m16n8k128|m16n8k256", 70, "80"),
    ("mma f64 m16n8k4|m16n8k8|m16n8k16", 78, "90"), ("mma sp", 71, "80"), ("sp::ordered_metadata", 85, "80"),
    ("mma e4m3|e5m2", 84, "89"), ("mma e4m3|e5m2 m16n8k16|f16", 87, ""),
    ("mma sync kind::f8f6f4|kind::mxf8f6f4|kind::mxf4|kind::mxf4nvf4", 87, "120f"),
    ("sp::ordered_metadata kind::mxf4|kind::mxf4nvf4", 87, "120a 121a"),
    ("ldmatrix", 65, "75"), ("movmatrix", 78, "75"), ("stmatrix", 78, "90"), ("ldmatrix|stmatrix b8|b8x16", 86, BLACKWELL),
    ("wgmma", 80, "90a"), ("wgmma sp", 82, ""), ("wgmma s8 u8", 84, ""),
    ("tcgen05", 86, TENSOR_MEMORY), ("tcgen05 kind::mxf4nvf4", 87, ""), ("tcgen05 block16|block32", 88, ""),
    ("tcgen05 block_scale !scale_vec::1X !scale_vec::2X !scale_vec::4X", 88, ""),
    ("tcgen05 kind::i8", 86, "100a 101a 110a"), ("tcgen05 shift", 86, "100a 101a 103a 110a"),
    ("tcgen05 sp kind::mxf4|kind::mxf4nvf4", 86, "100a 101a 103a 110a"), ("tcgen05 ld red", 88, "101f 103f"),

    // Textures.
    ("tex grad cube|acube", 43, ""), ("txq num_samples|num_mipmap_levels|array_size", 41, ""), ("suq array_size", 41, ""),
];

/// The other words that we know, none of which needs more than the oldest target, or than the words that it goes with.
pub const ALWAYS: &str = "
    reg local shared global const param align pragma pred b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64 v2 v4
    add sub mul mad mul24 mad24 sad div rem abs neg min max popc clz bfind brev bfe bfi testp copysign fma rcp sqrt rsqrt
    sin cos lg2 ex2 set setp selp slct and or xor not cnot shf shl shr mov shfl prmt ld ldu st prefetch prefetchu
    isspacep cvta cvt bra call ret exit bar membar atom red vote trap brkpt pmevent tex tld4 txq suld sust suq
    vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2
    vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4 po shr7 shr15
    lo hi wide sat rn rna rz rm rp rni rzi rmi rpi ftz noftz approx full shiftamt l r clamp wrap to uni nc volatile
    eq ne lt le gt ge ls hs equ neu ltu leu gtu geu num nan finite infinite number notanumber normal subnormal
    f4e b4e rc8 ecl ecr rc16 up down bfly idx all any ballot gl sc cas exch inc dec ca cg cs lu cv wb wt L1 L2
    sync aligned arrive wait launch_dependents fractional range init inval noComplete noinc pending_count
    commit_group wait_group wait_all read tensor reduce 1d 2d 3d 4d 5d tile im2col im2col_no_offs bulk_group
    multicast::cluster cp_fenceproxy b1024 global_address rank box_dim global_dim global_stride element_stride elemtype
    interleave_layout swizzle_mode fill_mode load store a b c d row col trans x1 x2 x4 x8 x16 x32 x64 x128 m8n8 m16n16
    m8n16 m16n8 mma_async e2m1 e2m3 e3m2 ue8m0 ue4m3 block_scale scale_vec::1X scale_vec::2X scale_vec::4X
    alloc dealloc relinquish_alloc_permit commit mbarrier::arrive::one wait::ld wait::st fence::before_thread_sync
    fence::after_thread_sync kind::f16 kind::tf32 ws 16x64b 16x128b 16x256b 32x32b 16x32bx2 pack::16b unpack::16b
    128x256b 4x256b 128x128b 64x128b 32x128b warpx4 warpx2::02_13 warpx2::01_23 b6x16_p32 b4x16_p64
    try_cancel query_cancel is_canceled get_first_ctaid get_first_ctaid::x get_first_ctaid::y get_first_ctaid::z
    ld_reduce acc::f32 ashift
";
