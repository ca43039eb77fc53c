//! Comparing two modules: a name in the target must mean what it does in the source.

use veriptx::ir::text::parse;
use veriptx_search::{Comparer, Solver};
use veriptx_verify::Verdict;

fn is_proved(source: &str, target: &str) -> bool {
    let (source, target, solver) = (parse(source).unwrap(), parse(target).unwrap(), Solver::default());
    Comparer::new(&source, &target, &solver).unwrap().judge("f", "f").verdict == Verdict::Proved
}

#[test]
fn a_changed_initializer_is_seen() {
    let module = |value| {
        format!("@c = constant i32 {value}\ndefine i32 @f() {{\n %v = load i32, ptr @c\n ret i32 %v\n}}")
    };
    assert!(is_proved(&module(1), &module(1)));
    assert!(!is_proved(&module(1), &module(2)));
}

#[test]
fn attributes_may_be_dropped_and_not_added() {
    let module = |own, callee| {
        format!(
            "declare void @g(i32 {callee})\ndefine void @f(i32 {own} %x) {{\n call void @g(i32 %x)\n ret void\n}}"
        )
    };
    assert!(is_proved(&module("noundef", "noundef"), &module("", "")));
    assert!(!is_proved(&module("", ""), &module("noundef", "")));
    assert!(!is_proved(&module("", ""), &module("", "noundef")));
}

#[test]
fn metadata_is_compared_by_content_and_not_by_number() {
    let module = |id, end| {
        format!(
            "define i8 @f(ptr %p) {{\n %v = load i8, ptr %p, !range !{id}\n ret i8 %v\n}}\n!{id} = !{{i8 0, i8 {end}}}"
        )
    };
    assert!(is_proved(&module(0, 9), &module(5, 9)));
    assert!(!is_proved(&module(0, 9), &module(0, 8)));
}

/// The new call is to the target itself, and never returns.
#[test]
fn a_call_to_a_body_is_not_speculated() {
    let module =
        |call| format!("define i32 @f(i32 %x) speculatable memory(none) {{\n {call}\n ret i32 %x\n}}");
    assert!(!is_proved(&module(""), &module("%unused = call i32 @f(i32 %x)")));
}

#[test]
fn an_assumption_that_the_reader_drops_is_not_overlooked() {
    let module = |call| format!("define void @f(ptr %p) {{\n {call}\n ret void\n}}");
    let assumes = module(r#"call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]"#);
    assert!(is_proved(&assumes, &module("")));
    assert!(!is_proved(&module(""), &assumes));
}

#[test]
fn a_callee_may_not_become_replaceable() {
    let module = |linkage| {
        format!(
            "define {linkage} void @g() {{\n ret void\n}}\ndefine void @f() {{\n call void @g()\n ret void\n}}"
        )
    };
    assert!(is_proved(&module(""), &module("")));
    assert!(!is_proved(&module(""), &module("weak")));
}

#[test]
fn every_name_is_compared() {
    let module = |value| {
        format!(
            "@a = constant i32 1\n@b = constant i32 2\n@c = constant i32 {value}\n\
             define [3 x ptr] @f() {{\n ret [3 x ptr] [ptr @a, ptr @b, ptr @c]\n}}"
        )
    };
    assert!(is_proved(&module(3), &module(3)));
    assert!(!is_proved(&module(3), &module(4)));
}

#[test]
fn what_stands_outside_the_functions_is_compared() {
    let with = |rest: &str| {
        format!("define void @f() {{\n ret void\n}}\ndefine void @g() {{\n ret void\n}}\n{rest}")
    };
    let flag =
        |value| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 4, !\"nvvm-reflect-ftz\", i32 {value}}}");
    let managed = "@v = global i32 1\n!nvvm.annotations = !{!0}\n!0 = !{ptr @v, !\"managed\", i32 1}";
    let table =
        |name| format!("@table = global ptr @{name}\ndefine internal void @{name}() {{\n ret void\n}}");
    let used = |value| {
        format!(
            "@v = internal global i32 {value}\n@llvm.used = appending global [1 x ptr] [ptr @v], section \"llvm.metadata\""
        )
    };
    let constructors = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] \
                        [{ i32, ptr, ptr } { i32 0, ptr @g, ptr null }]";
    for (source, target) in [
        ("@v = global i32 1", "@v = global i32 2"),
        ("@v = global i32 1", ""),
        ("@v = global i32 1, align 8", "@v = global i32 1, align 4"),
        ("@v = weak global i32 1, align 4", "@v = weak global i32 1, align 16"),
        ("@p = global ptr @v\n@v = internal global i32 1", "@p = global ptr @v\n@v = internal global i32 2"),
        ("@a = alias void (), ptr @f", "@a = alias void (), ptr @g"),
        ("module asm \"one\"", "module asm \"two\""),
        (&flag(0), &flag(1)),
        (managed, "@v = global i32 1"),
        (&table("old"), &table("new")),
        ("", constructors),
        ("target triple = \"nvptx64-nvidia-cuda\"", "target triple = \"nvptx64-nvidia-nvcl\""),
        ("!unheard.of = !{!0}\n!0 = !{i32 1}", ""),
        ("", "@added = global i32 1"),
        ("", "define void @added() {\n ret void\n}"),
        ("@v = linkonce_odr global i32 1", "@v = linkonce_odr global i32 2"),
        ("@v = global i32 1", "@v = global i32 1, !absolute_symbol !0\n!0 = !{i64 0, i64 256}"),
        (&used(1), &used(2)),
        (&used(1), "@v = internal global i32 1"),
        ("$v = comdat any\n@v = global i32 1, comdat", "$v = comdat largest\n@v = global i32 1, comdat"),
    ] {
        assert!(is_proved(&with(source), &with(source)), "{source}");
        assert!(!is_proved(&with(source), &with(target)), "{source}\n{target}");
    }
    assert!(is_proved(&with("@v = internal global i32 1"), &with("")));
    assert!(is_proved(
        &with("@v = global i32 1, align 4"),
        &with("@v = local_unnamed_addr global i32 1, align 16")
    ));
}

#[test]
fn a_callee_may_not_gain_a_body_that_is_not_read() {
    let module = |callee| format!("{callee}\ndefine void @f() {{\n call void @g()\n ret void\n}}");
    assert!(!is_proved(
        &module("declare void @g()"),
        &module("define void @g() gc \"any\" {\n unreachable\n}")
    ));
}

#[test]
fn a_kernel_may_not_go_even_if_it_is_internal() {
    let verdicts = |convention| {
        let source = parse(&format!("define internal {convention} void @k() {{\n ret void\n}}")).unwrap();
        let report = veriptx::check::modules(&source, &parse("").unwrap(), &Solver::default()).unwrap();
        Vec::from_iter(report.functions.iter().map(|it| it.verdict))
    };
    assert_eq!((verdicts(""), verdicts("ptx_kernel")), (vec![], vec![Verdict::Unknown]));
}

#[test]
fn a_variable_that_only_assembly_names_is_compared() {
    let module = |variable| {
        format!(
            "{variable}\ndefine i32 @f() {{\n %v = call i32 asm sideeffect \"ld.global.u32 $0, [tbl];\", \"=r\"()\n ret i32 %v\n}}"
        )
    };
    let source = module("@tbl = internal addrspace(1) global i32 1");
    assert!(is_proved(&source, &source));
    assert!(!is_proved(&source, &module("@tbl = internal addrspace(1) global i32 2")));
    assert!(!is_proved(&source, &module("")));
}

#[test]
fn an_address_that_is_compared_stays_significant() {
    let module = |mark, body| {
        format!(
            "define void @a() {mark} {{\n ret void\n}}\ndefine void @b() {mark} {{\n ret void\n}}\ndefine i1 @f() {{\n {body}\n}}"
        )
    };
    let (compares, calls) = ("%c = icmp eq ptr @a, @b\n ret i1 %c", "call void @a()\n ret i1 false");
    assert!(is_proved(&module("unnamed_addr", compares), &module("", compares)));
    assert!(!is_proved(&module("", compares), &module("unnamed_addr", compares)));
    assert!(!is_proved(&module("", compares), &module("local_unnamed_addr", compares)));
    assert!(is_proved(&module("", calls), &module("local_unnamed_addr", calls)));
}

#[test]
fn a_function_keeps_its_placement_and_how_it_is_compiled() {
    let module = |words| format!("define void @f() {words} {{\n ret void\n}}\n!0 = !{{i32 1}}");
    for (source, target) in [
        ("align 64", "align 4"),
        ("", "section \"other\""),
        ("naked", ""),
        ("nobuiltin", ""),
        ("", "!unheard.of !0"),
    ] {
        assert!(is_proved(&module(source), &module(source)), "{source}");
        assert!(!is_proved(&module(source), &module(target)), "{source}, {target}");
    }
    assert!(is_proved(&module("noinline align 4"), &module("align 64")));
}

#[test]
fn a_variable_that_was_optimized_away_refutes_nothing() {
    let verdict = |source: &str, target: &str| {
        let (source, target, solver) = (parse(source).unwrap(), parse(target).unwrap(), Solver::default());
        Comparer::new(&source, &target, &solver).unwrap().judge("f", "f").verdict
    };
    let with = |body| format!("@g = internal addrspace(1) global i32 7\ndefine i32 @f() {{\n {body}\n}}");
    let returning = |value| format!("define i32 @f() {{\n ret i32 {value}\n}}");
    let reads = with("%v = load i32, ptr addrspace(1) @g\n ret i32 %v");
    assert_ne!(verdict(&reads, &returning(7)), Verdict::Refuted);
    assert_eq!(verdict(&reads, &returning(8)), Verdict::Refuted);
    assert_ne!(
        verdict(&with("store i32 1, ptr addrspace(1) @g\n ret i32 7"), &returning(7)),
        Verdict::Refuted
    );
}

#[test]
fn a_distinct_bound_on_the_error_is_read_as_any_other() {
    let module = |bound| {
        format!(
            "define float @f(float %a) {{\n %v = fdiv float 3.0, %a, !fpmath !0\n ret float %v\n}}\n!0 = distinct !{{float {bound}}}"
        )
    };
    assert!(is_proved(&module("1.0"), &module("1.0")));
    assert!(!is_proved(&module("1.0"), &module("64.0")));
}

#[test]
fn no_variable_is_exported_under_the_name_of_an_internal_function() {
    let module = |other| format!("define void @f() {{\n ret void\n}}\n{other}");
    let source = module("define internal void @h() {\n ret void\n}");
    assert!(is_proved(&source, &module("")));
    assert!(!is_proved(&source, &module("@h = global i32 5")));
}

#[test]
fn a_loop_mark_that_llvm_ignores_promises_nothing() {
    let spinning = |nodes| {
        format!(
            "define void @f(i1 %c) {{\n br label %l\nl:\n br i1 %c, label %l, label %x, !llvm.loop !0\nx:\n ret void\n}}\n{nodes}"
        )
    };
    let is_removed = |nodes| is_proved(&spinning(nodes), "define void @f(i1 %c) {\n ret void\n}");
    assert!(is_removed("!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.mustprogress\"}"));
    assert!(!is_removed("!0 = !{!1}\n!1 = !{!\"llvm.loop.mustprogress\"}"));
    assert!(!is_removed("!0 = distinct !{!0, !1}\n!1 = distinct !{!1, !\"llvm.loop.mustprogress\"}"));
}

#[test]
fn variables_that_asm_may_compare_keep_their_addresses() {
    let module = |mark| {
        format!(
            "@a = internal {mark} constant i32 1\ndefine i1 @f() {{\n %c = call i1 asm \"setp.eq.u64 $0, a, 0;\", \"=b\"()\n ret i1 %c\n}}"
        )
    };
    assert!(is_proved(&module(""), &module("")));
    assert!(!is_proved(&module(""), &module("unnamed_addr")));
}
