//! Modules, calls and control flow, and the form of the IR that they become.

use veriptx_ir::{Module, Op};
use veriptx_syntax::{ptx, text};

use crate::{SAMPLE, assert_holds, kernel, run};

fn read(body: &str) -> Module {
    ptx::parse(&kernel(body)).unwrap()
}

#[test]
fn the_sample_computes_what_its_comments_say() {
    let expected = [55, 120, 24, 0x3_0000_0001, 6, 0x3f00_0000, 0xffff_ffff, 11, 101, 9, 77, 2];
    assert_eq!(run(&ptx::parse(SAMPLE).unwrap(), &[0; 12]), expected);
}

#[test]
fn declarations_take_the_form_that_llvm_gives_them() {
    let module = ptx::parse(SAMPLE).unwrap();
    assert_holds(
        &module,
        &[
            "@dynamic = external addrspace(3) global [0 x i8], align 16",
            "<{ [1 x i8] c\"\\07\", i64 ptrtoint (ptr addrspace(1) @grid to i64) }>",
            "@tile = internal addrspace(3) global [16 x i8] undef, align 8",
            "@synonym = alias i32 (i32), ptr @factorial",
            r#"[8 x i8] @swap(ptr byval([8 x i8]) align 8 "ptx.passing"="8" %both, i32 "ptx.passing"="0" %extra)"#,
            r#"define ptx_kernel void @k(i64 "ptx.ptr"="1,8" %buffer)"#,
            "%stack = alloca [16 x i8], align 8",
            "$L__loop",
            "phi i32",
            "\"nvvm.maxntid\"=\"64,1,1\" \"nvvm.minctasm\"=\"2\"",
        ],
    );
    let printed = module.to_string();
    assert_eq!(text::parse(&printed).unwrap().to_string(), printed);
}

#[test]
fn instructions_know_their_line_and_their_source() {
    let module = ptx::parse(SAMPLE).unwrap();
    let function = &module.functions["k"];
    let place_of = |written: &str| {
        let line = SAMPLE.lines().position(|line| line.contains(written)).unwrap() as u32 + 1;
        let inst = function.insts().find(|&inst| function[inst].line == line).unwrap();
        module.source_location(&function[inst].metadata).map(|place| (place.file, place.line, place.column))
    };
    assert_eq!(place_of("cvta.to.global"), Some(("kernel.cu", 7, 3)));
    assert_eq!(place_of("st.global.u32 [out], %r0"), Some(("helpers.h", 9, 1)));
}

#[test]
fn only_registers_that_are_read_get_phis() {
    let module =
        read("mov.u32 r0, 0; L: add.u32 r1, r0, 1; mov.u32 r0, r1; setp.lt.u32 p0, r1, r2; @p0 bra L;");
    let function = &module.functions["k"];
    assert_eq!(function.insts().filter(|&inst| matches!(function[inst].op, Op::Phi { .. })).count(), 1);
    assert_holds(&module, &["icmp ult i32 %r1, undef"]);
}

#[test]
fn a_loop_may_be_entered_in_two_places() {
    let body = "ld.u32 r0, [out]; mov.u32 r1, 0; setp.eq.u32 p0, r0, 0; @p0 bra B;
        A: add.u32 r1, r1, 1;
        B: add.u32 r1, r1, 10; setp.lt.u32 p0, r1, 25; @p0 bra A; st.u32 [out], r1;";
    assert_eq!([0, 1].map(|start| run(&read(body), &[start])[0]), [32, 33]);
}

#[test]
fn accesses_keep_their_manner() {
    for (instruction, expected) in [
        (
            "ld.global.L1::evict_last.v4.u32 {r0, _, r2, r3}, [d0]",
            "load <4 x i32>, ptr addrspace(1) %1, align 16",
        ),
        ("ld.global.nc.L2::cache_hint.u8 r0, [d0], d1", "align 1, !invariant.load"),
        ("ld.volatile.shared.u16 h0, [r0]", "load volatile i16, ptr addrspace(3)"),
        (
            "ld.acquire.cta.v2.u64 {d0, d1}, [d2]",
            "load atomic i128, ptr %1 syncscope(\"block\") acquire, align 16",
        ),
        ("st.mmio.relaxed.sys.u32 [d0], 1", "store atomic volatile i32 1, ptr %1 monotonic"),
        ("atom.inc.u32 r0, [d0], 5", "atomicrmw uinc_wrap ptr %1, i32 5 syncscope(\"device\") monotonic"),
        ("red.release.sys.add.noftz.f16x2 [d0], r0", "atomicrmw fadd ptr %1, <2 x half> %2 release, align 4"),
        (
            "atom.acq_rel.cluster.cas.b64 d0, [d1], 1, 2",
            "i64 1, i64 2 syncscope(\"cluster\") acq_rel acquire",
        ),
        ("membar.gl", "fence syncscope(\"device\") seq_cst"),
        ("fence.cta", "fence syncscope(\"block\") acq_rel"),
    ] {
        assert_holds(&read(&format!("{instruction};")), &[expected]);
    }
}

#[test]
fn what_llvm_cannot_say_is_a_primitive() {
    for (instruction, expected) in [
        ("add.f32 r0, r1, r2", "fadd contract float"),
        ("add.rn.f64 d0, d1, d2", "fadd double"),
        ("add.rz.f32 r0, r1, 1.0", "call i32 @llvm.ptx.add.rz.f32(i32 undef, i32 1065353216)"),
        ("cvt.rzi.s8.f32 r0, r1", "call i8 @llvm.ptx.cvt.rzi.s8.f32(i32 undef)"),
        (
            "shfl.sync.up.b32 r0, 7, 1, 0, -1",
            "{ i32, i1 } @llvm.ptx.shfl.sync.up.b32(i32 7, i32 1, i32 0, i32 -1)",
        ),
        ("mov.pred p1, 0; bar.red.or.pred p0, 1, !p1", "call i1 @llvm.ptx.bar.red.or.pred(i32 1, i1 true)"),
        ("bar.sync 0; bar.sync 1, 64", "call void @\"llvm.ptx.bar.sync/"),
        (
            "cp.async.ca.shared.global [r0], [d0], 4, p0",
            "(ptr addrspace(3) %1, ptr addrspace(1) %2, i32 4, i1 undef)",
        ),
        ("mov.u32 r0, %lanemask_lt", "call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()"),
        ("mov.u32 r0, %reserved_smem_offset_1", "call i32 @llvm.ptx.sreg.reserved_smem_offset_1()"),
    ] {
        assert_holds(&read(&format!("{instruction};")), &[expected]);
    }
    assert_eq!(ptx::primitive("llvm.ptx.bar.sync/void(i32,i32)"), Some("bar.sync"));
}
