//! Good input: what is read, and how it is printed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use veriptx_ir::print::Names;
use veriptx_ir::{Bits, Callee, Constant, ConstantKind, FloatKind, Type};

use crate::{CANONICAL, read};

fn initializer(text: &str) -> Constant {
    read(&format!("@g = global {text}")).globals["g"].initializer.clone().unwrap()
}

#[test]
fn canonical_text_prints_unchanged() {
    let printed = read(CANONICAL).to_string();
    printed.lines().zip(CANONICAL.lines()).for_each(|(printed, written)| assert_eq!(printed, written));
    assert_eq!(printed, CANONICAL);
}

#[test]
fn blanks_and_comments_change_nothing() {
    for line_end in ["\r\n", "\r", "\t", " ; \"comment\n", " /* ; */ "] {
        assert_eq!(read(&CANONICAL.replace('\n', line_end)).to_string(), CANONICAL, "{line_end:?}");
    }
}

#[test]
fn constants_have_many_spellings() {
    for (written, printed) in [
        ("i8 255", "i8 -1"),
        ("i8 257", "i8 1"),
        ("i1 1", "i1 true"),
        ("i16 u0xFF", "i16 255"),
        ("i16 s0xFF", "i16 -1"),
        ("float zeroinitializer", "float 0.000000e+00"),
        ("i8* zeroinitializer", "ptr null"),
        ("[2x i8] [i8 1, i8 2]", "[2 x i8] [i8 1, i8 2]"),
        (r#"[3 x i8] c"\\\q""#, r#"[3 x i8] c"\\\\q""#),
        ("<2 x i8> <i8 0, i8 0>", "<2 x i8> zeroinitializer"),
        ("ptr getelementptr inbounds nusw (i8, ptr @g)", "ptr getelementptr inbounds (i8, ptr @g)"),
    ] {
        assert_eq!(initializer(written).to_string(), printed);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn floats_keep_every_bit(bits: u128, exponent_ones: bool, short in -1e6f32..1e6) {
        for &kind in FloatKind::ALL {
            let any = Bits::from_u128(kind.width(), bits);
            let special = &any | &Bits::high_mask(kind.width(), if exponent_ones { 12 } else { 0 });
            let round = Bits::new(kind.width(), short.round().to_bits().into());
            for bits in [special, round] {
                let constant = Constant { ty: Type::Float(kind), kind: ConstantKind::Scalar(bits) };
                prop_assert_eq!(initializer(&constant.to_string()), constant);
            }
        }
    }
}

#[test]
fn lines_are_recorded() {
    let module = read("; one\n@g = global i8 0\n\ndefine void @f() {\r\n  fence acquire\n\n  ret void\n}");
    let function = &module.functions["f"];
    assert_eq!((module.globals["g"].line, function.line), (2, 4));
    assert_eq!(function.insts().map(|inst| function[inst].line).collect::<Vec<_>>(), [5, 7]);
}

#[test]
fn the_triple_chooses_a_missing_layout() {
    let width = |text| read(text).layout.scalar_width(&Type::PTR);
    assert_eq!(width(""), 64);
    assert_eq!(width(r#"target triple = "nvptx-nvidia-cuda""#), 32);
    assert_eq!(width(r#"target datalayout = "e" target triple = "nvptx-nvidia-cuda""#), 64);
}

#[test]
fn only_a_function_is_called_directly() {
    let module =
        read("define void @f() { call void @f() call void @a() ret void } @a = alias void (), ptr @f");
    let function = &module.functions["f"];
    let callees: Vec<_> =
        function.insts().filter_map(|inst| Some(&function[inst].op.as_call()?.callee)).collect();
    assert!(matches!(callees[..], [Callee::Direct(..), Callee::Indirect(_)]), "{callees:?}");
}

#[test]
fn an_instruction_keeps_the_last_attachment_of_a_kind() {
    let printed = read("define void @f() { ret void, !a !{i8 1}, !a !{i8 2} }").to_string();
    assert!(printed.contains("ret void, !a !{i8 2}\n"), "{printed}");
}

#[test]
fn names_show_single_parts() {
    let mut module = read("define i8 @f(i8) { top: %x = call i8 @f(i8 %0) cold, !a !{} ret i8 7 }");
    let function = &mut module.functions["f"];
    let (entry, insts) = (function.entry(), function.insts().collect::<Vec<_>>());
    let copy = function.create_inst(function[insts[0]].clone());
    function[entry].insts.insert(1, copy);

    let names = Names::new(function);
    assert_eq!(names.inst(insts[0]), "%x = call i8 @f(i8 %0) cold");
    assert_eq!(names.value(copy.into()), "%1", "the second bearer of a name is numbered");
    assert_eq!(names.value(*function[insts[1]].op.operands()[0]), "7");
    assert_eq!(names.block(entry), "%top");
}

#[test]
fn what_the_ir_cannot_hold_is_kept_as_text() {
    for (construct, function) in [
        ("`indirectbr`", "define void @f(ptr %p) { indirectbr ptr %p, [] }"),
        ("`blockaddress`", "define ptr @f() { br label %b b: ret ptr blockaddress(@f, %b) }"),
        ("an operand bundle", r#"define void @f() { call void @g() [ "deopt"(i32 1) ] ret void }"#),
        ("`vscale`", "define <vscale x 2 x i8> @f() { ret <vscale x 2 x i8> undef }"),
        ("`token`", "define void @f() { %t = call token @llvm.experimental.convergence.anchor() ret void }"),
        ("`target`", r#"declare void @f(target("spirv.Image")) "a"="b""#),
        ("the syncscope `agent`", r#"define void @f() { fence syncscope("agent") acquire ret void }"#),
        ("`prefix`", "define void @f() prefix { i8 } { i8 1 } { ret void }"),
        ("`gc`", r#"define void @f() gc "shadow-stack" { ret void }"#),
        ("`inrange`", "define ptr @f() { ret ptr getelementptr inrange(0, 4) (i8, ptr @g, i64 1) }"),
    ] {
        let module = read(&format!("{function}\n@after = global i8 0\ndefine void @g() {{ ret void }}"));
        let verbatim = module.functions["f"].verbatim.as_ref().expect(function);
        assert_eq!((&*verbatim.construct, &*verbatim.text), (construct, function));
        assert!(module.globals.contains_key("after") && module.functions["g"].has_body());
    }
}

#[test]
fn a_verbatim_kernel_keeps_its_annotation() {
    let module = read(
        r#"define void @k() gc "x" { ret void } !nvvm.annotations = !{!0} !0 = !{ptr @k, !"kernel", i32 1}"#,
    );
    assert!(module.functions["k"].is_kernel());
    assert!(read(&module.to_string()).functions["k"].is_kernel());
}
