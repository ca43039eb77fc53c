//! `DataLayout` against the answers of LLVM 22.

use veriptx_ir::{DataLayout, GepStep, Type};
use veriptx_syntax::text;

fn ty(written: &str) -> Type {
    text::parse(&format!("@g = external global {written}")).unwrap().globals["g"].ty.clone()
}

/// Each row is a type, its size in an array, its alignment, and that of an `alloca`.
#[track_caller]
fn check(layout: &DataLayout, rows: &[(&str, u64, u64, u64)]) {
    for &row in rows {
        let ty = ty(row.0);
        assert_eq!((row.0, layout.alloc_size(&ty), layout.align(&ty), layout.preferred_align(&ty)), row);
    }
}

#[test]
fn nvptx64() {
    let rows = [
        ("i1", 1, 1, 1),
        ("i24", 4, 4, 4),
        ("i33", 8, 8, 8),
        ("i64", 8, 8, 8),
        ("i65", 16, 16, 16),
        ("i128", 16, 16, 16),
        ("i300", 64, 32, 32),
        ("half", 2, 2, 2),
        ("double", 8, 8, 8),
        ("x86_fp80", 16, 16, 16),
        ("ptr", 8, 8, 8),
        ("ptr addrspace(3)", 8, 8, 8),
        ("ptr addrspace(6)", 4, 4, 4),
        ("<2 x i8>", 2, 2, 2),
        ("<3 x float>", 16, 16, 16),
        ("<9 x i1>", 2, 2, 2),
        ("<4 x double>", 32, 32, 32),
        ("[3 x i24]", 12, 4, 4),
        ("[0 x i64]", 0, 8, 8),
        ("{}", 0, 1, 8),
        ("{ i8, i64, i8 }", 24, 8, 8),
        ("<{ i8, i64 }>", 9, 1, 8),
        ("{ i8, { i16, i8 }, [2 x ptr addrspace(3)] }", 24, 8, 8),
    ];
    check(&DataLayout::default(), &rows);
}

#[test]
fn specifications_override_the_defaults() {
    let rows = [
        ("i1", 1, 1, 1),
        ("i24", 4, 4, 4),
        ("i33", 8, 4, 8),
        ("i64", 8, 4, 8),
        ("i65", 12, 4, 8),
        ("i128", 16, 4, 8),
        ("i300", 40, 4, 8),
        ("half", 2, 2, 2),
        ("double", 8, 4, 4),
        ("x86_fp80", 16, 16, 16),
        ("ptr", 8, 8, 8),
        ("ptr addrspace(3)", 4, 4, 4),
        ("ptr addrspace(6)", 8, 8, 8),
        ("<2 x i8>", 2, 2, 2),
        ("<3 x float>", 16, 16, 16),
        ("<9 x i1>", 2, 2, 2),
        ("<4 x double>", 32, 32, 32),
        ("[3 x i24]", 12, 4, 4),
        ("[0 x i64]", 0, 4, 8),
        ("{}", 0, 2, 4),
        ("{ i8, i64, i8 }", 16, 4, 4),
        ("<{ i8, i64 }>", 9, 1, 4),
        ("{ i8, { i16, i8 }, [2 x ptr addrspace(3)] }", 16, 4, 4),
    ];
    check(&DataLayout::parse("e-p3:32:32-i16:16:64-f64:32-v128:64:128-a:16:32").unwrap(), &rows);
}

#[test]
fn a_store_leaves_out_the_padding_of_a_scalar() {
    let sizes = ["i1", "i24", "x86_fp80", "<3 x float>", "{ i32, i8 }"]
        .map(|t| DataLayout::default().store_size(&ty(t)));
    assert_eq!(sizes, [1, 3, 10, 12, 8]);
}

#[test]
fn offsets() {
    let (layout, record) = (DataLayout::default(), ty("{ i8, [2 x <3 x i16>], <{ i8, i32 }> }"));
    let offsets: Vec<_> = layout.leaves(&record).into_iter().map(|(offset, _)| offset).collect();
    assert_eq!(offsets, [0, 8, 16, 24, 25]);
    let steps = vec![GepStep::Scaled(32), GepStep::Field(8), GepStep::Scaled(8), GepStep::Scaled(2)];
    assert_eq!(layout.gep_steps(&record, [None, Some(1), None, None]), Some(steps));
    assert_eq!(layout.gep_steps(&record, [None, None]), None);
}

#[test]
fn sizes_saturate() {
    assert_eq!(DataLayout::default().alloc_size(&ty("{ i8, [9999999999 x [9999999999 x i64]] }")), u64::MAX);
}

#[test]
fn what_cannot_be_modelled_is_refused() {
    for text in ["E", "p:24:32", "p:64:64:64:32", "i32:3", "i32", "x", "é"] {
        assert!(DataLayout::parse(text).is_err(), "{text}");
    }
}
