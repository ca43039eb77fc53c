//! Inline asm and NVVM's intrinsics, replaced by their meaning.

use veriptx_ir::intrinsics::{self, Kind};
use veriptx_ir::{Module, wellformed};
use veriptx_syntax::{ptx, text};

use crate::{assert_holds, run};

fn expand(text: &str) -> Module {
    let module = ptx::expand(&text::parse(text).unwrap());
    wellformed::check_module(&module).unwrap();
    module
}

fn kernel(body: &str) -> Module {
    expand(&format!("define ptx_kernel void @k(ptr %out) {{\nentry:\n{body}\nret void\n}}"))
}

/// What `body` leaves in `%result`, which has type `ty`.
fn result(ty: &str, body: &str) -> u64 {
    run(&kernel(&format!("{body}\nstore {ty} %result, ptr %out")), &[0])[0]
}

#[test]
fn operands_of_every_kind() {
    let cases = [
        ("i32", r#""mad.lo.s32 $0, $0, ${2:x}, ${3:n};", "=r,0,r,n"(i32 6, i32 7, i32 2)"#, 40),
        ("i8", r#""selp.b16 $0, $1, 0, $2;", "=c,h,b"(i16 511, i1 true)"#, 0xff),
        ("<2 x i16>", r#""add.u32 $0, $1, 1;", "=r,r"(<2 x i16> <i16 -1, i16 2>)"#, 0x3_0000),
        ("float", r#""add.rz.f32 $0, $1, $1;", "=f,f"(float 1.0)"#, 0x4000_0000),
        ("{i32, i32}", r#""mov.b64 {$1, $0}, $2;", "=r,=r,l"(i64 4294967298)"#, 0x2_0000_0001),
        ("i32", r#""st.u32 [$1], 9; ld.u32 $0, [$1];", "=r,l,~{memory}"(ptr %out)"#, 9),
    ];
    for (ty, asm, expected) in cases {
        assert_eq!(result(ty, &format!("%result = call {ty} asm {asm}")), expected, "{asm}");
    }
}

#[test]
fn shared_memory_by_name_and_by_short_pointer() {
    let module = expand(
        r#"@tile = internal addrspace(3) global [2 x i32] undef, align 4
        define ptx_kernel void @k(ptr %out) {
          call void asm sideeffect "st.shared.u32 [$0+4], 5;", "r"(ptr addrspace(3) @tile)
          %x = call i32 asm sideeffect "ld.shared.u32 $0, [tile+4];", "=r"()
          store i32 %x, ptr %out
          ret void
        }"#,
    );
    assert_eq!(run(&module, &[0]), [5]);
}

#[test]
fn a_loop_inside_asm_splits_its_block() {
    let body = r#"br label %loop
        loop:
        %x = phi i32 [1, %entry], [%result, %loop]
        %result = call i32 asm "{ .reg .pred p; .reg .b32 n; mov.b32 n, 3; $$L${:uid}: add.u32 $0, $0, $0; sub.u32 n, n, 1; setp.ne.u32 p, n, 0; @p bra $$L${:uid}; }", "=r,0"(i32 %x)
        %again = icmp ult i32 %result, 100
        br i1 %again, label %loop, label %done
        done:"#;
    assert_eq!(result("i32", body), 512);
}

#[test]
fn the_carry_and_registers_pass_from_one_asm_to_the_next() {
    let body = r#"call void asm sideeffect "{ .reg .b32 kept; add.cc.u32 kept, $0, 5;", "r"(i32 -1)
        br label %next
        next:
        %result = call i32 asm sideeffect "addc.u32 $0, kept, 10; }", "=r"()"#;
    assert_eq!(result("i32", body), 15);
}

#[test]
fn what_is_not_known_stays_whole() {
    for asm in ["st.u32 [$0], 1; L: frobnicate;", "st.u32 [$0], $1;", "st.u32 [$0], 1", "bra ELSEWHERE;"] {
        let known = r#"call void asm sideeffect "ELSEWHERE: membar.cta;", ""()"#;
        let module = kernel(&format!("{known}\ncall void asm sideeffect \"{asm}\", \"l\"(ptr %out)"));
        assert_holds(&module, &["fence", asm]);
        assert!(!module.to_string().contains("store"), "{module}");
    }
}

#[test]
fn new_instructions_stand_where_the_call_stood() {
    let module = expand(
        "define void @f() {\ncall void asm sideeffect \"\\0A\\0Amembar.cta;\", \"\"(), !dbg !0\nret void\n}
        !0 = !DILocation(line: 8, scope: !1)
        !1 = distinct !DISubprogram(name: \"f\", file: !2)
        !2 = !DIFile(filename: \"f.cu\", directory: \"\")",
    );
    let function = &module.functions["f"];
    let fence = &function[function.insts().next().unwrap()];
    assert_eq!((fence.op.opcode(), fence.line), ("fence", 2));
    assert_eq!(module.source_location(&fence.metadata).unwrap().line, 8);
}

#[test]
fn asm_keeps_denormals_in_a_function_that_flushes_them() {
    let module = expand(
        r#"define ptx_kernel void @k(ptr %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
          %x = call {i32, i32} asm "add.rn.f32 $0, $2, $2; set.gt.u32.f32 $1, $2, 0.0;", "=r,=r,r"(i32 1)
          store {i32, i32} %x, ptr %out
          ret void
        }"#,
    );
    assert_eq!(run(&module, &[0]), [0xffff_ffff_0000_0002]);
}

#[test]
fn every_row_with_ptx_is_replaced_unless_it_has_a_meaning_of_its_own() {
    // Few generated rows have a meaning in `run`. The `intrinsics` suite holds them against llc.
    for row in intrinsics::all().filter(|row| row.ptx.is_some() && !row.is_generated) {
        let (result, params) = row.signature.trim_end_matches(')').split_once('(').unwrap();
        let params = params.split(", ").filter(|word| !word.is_empty());
        let args: Vec<_> =
            params.map(|ty| format!("{} zeroinitializer", ty.trim_start_matches("imm "))).collect();
        let module = kernel(&format!("call {result} @llvm.{}({})", row.name, args.join(", ")));
        let function = &module.functions["k"];
        let is_there = function
            .insts()
            .any(|inst| function[inst].op.as_call().is_some_and(|call| call.callee.intrinsic() == Some(row)));
        let stays = matches!(row.kind, Kind::Integer(_) | Kind::Register(_) | Kind::Exit)
            || row.name.contains("sreg");
        assert_eq!(is_there, stays, "{module}");
    }
}

#[test]
fn families_spell_their_instruction() {
    for (call, expected) in [
        (
            "{i32, i32} @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x2.trans.b16.p3(ptr addrspace(3) null)",
            "@llvm.ptx.ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16(ptr addrspace(3)",
        ),
        (
            "void @llvm.nvvm.wmma.m8n8k4.store.d.row.stride.f64.p0(ptr %out, double 0.0, double 0.0, i32 8)",
            "@llvm.ptx.wmma.store.d.sync.aligned.row.m8n8k4.f64(ptr %1, i64 0, i64 0, i32 8)",
        ),
        (
            "{i32, i32} @llvm.nvvm.mma.m8n8k16.row.col.s8.u8(i32 1, i32 2, i32 3, i32 4)",
            "@llvm.ptx.mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32(i32 1, i32 2, i32 3, i32 4)",
        ),
        (
            "i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p0(ptr %out, i32 3)",
            "atomicrmw max ptr %1, i32 3 syncscope(\"block\") monotonic",
        ),
    ] {
        assert_holds(&kernel(&format!("call {call}")), &[expected]);
    }
}
