//! Bad input. In each case, `«` and `»` mark the span that the error must have.

use veriptx_syntax::text::parse;

#[track_caller]
fn check(marked: &str, message: &str) {
    let source = marked.replace(['«', '»'], "");
    let Err(error) = parse(&source) else { panic!("accepted: {marked}") };
    let (before, rest) = source.split_at(error.span.start);
    let (span, after) = rest.split_at(error.span.len());
    assert_eq!(format!("{before}«{span}»{after}"), marked, "{error}");
    assert!(error.message.contains(message), "{marked}\n{error}");
}

#[track_caller]
fn check_modules(cases: &[(&str, &str)]) {
    cases.iter().for_each(|(module, message)| check(module, message));
}

#[track_caller]
fn check_bodies(cases: &[(&str, &str)]) {
    for (body, message) in cases {
        let header = "define void @f(i32 %x, float %y, ptr %p, <2 x i8> %v, { i8, i1 } %s, i1 %c)";
        check(&format!("{header} {{\n{body}\nret void\n}}"), message);
    }
}

#[test]
fn columns_count_characters() {
    let error = parse("\r\n@\"é\" = global\tï").unwrap_err();
    assert_eq!(error.to_string(), "2:15: expected a type, found `ï`");
}

#[test]
#[rustfmt::skip]
fn syntax() {
    check_modules(&[
        ("«#include» <stdint.h>", "expected LLVM IR"),
        ("source_filename = «\"»k.cu", "never closed"),
        ("«/*» comment", "never closed"),
        ("@g = global i32«»\n\n", "found the end of the input"),
        ("@g = «variable» i32 0", "`global` or `constant`"),
        ("@g = global i8 0, align «3»", "power of two"),
        ("«@\"\\FF\"» = global i8 0", "not UTF-8"),
        ("target datalayout = «\"E-i64:64\"»", "big-endian"),
        ("declare void @f(i32 «i32»)", "`,` or `)`"),
        ("attributes #0 = { «fast» }", "a function attribute"),
        ("declare void @f() memory(«heap»: read)", "a kind of memory"),
        ("define void @f() {\n  fence acquire\n«}»", "a terminator"),
        ("define void @f() gc \"x\" { ret void«»", "expected `}`"),
        ("declare void @f(token «]»", "expected `)`"),
        ("define void @f() gc \"x\" «declare» void @g()", "expected `{`"),
        ("@g = global ptr «blockaddress»(@f, %b)", "not supported"),
        ("%t = type { <«vscale» x 1 x i8> }", "not supported"),
    ]);
    check_bodies(&[
        ("%a = «frobnicate» i32 %x", "expected an instruction"),
        ("%a = icmp «less» i32 %x, 0", "a predicate"),
        ("%a = tail «add» i32 %x, 0", "`call`"),
        ("«%a» = store i32 0, ptr %p", "no result"),
        ("%a = load atomic i32, ptr %p acquire\n«ret» void\nb:", "`, align`"),
        ("«#dbg_value»(i32 %x)", "debug record"),
    ]);
}

#[test]
#[rustfmt::skip]
fn names() {
    check_modules(&[
        ("@g = global ptr «@h»", "is not defined"),
        ("@g = global «%t» zeroinitializer", "not a defined type"),
        ("@g = global i8 0, !a «!3»", "is not defined"),
        ("@g = global i8 0, comdat(«$c»)", "not defined"),
        ("define void @f() gc \"x\" { call void «@g»() ret void }", "is not defined"),
        ("@f = global i8 0 declare void «@f»()", "defined twice"),
        ("%t = type {} «%t» = type {}", "defined twice"),
        ("!0 = !{} «!0» = !{}", "defined twice"),
        ("attributes #0 = { cold } attributes «#0» = { hot }", "defined twice"),
        ("«@a» = alias i8, ptr @b @b = alias i8, ptr @a", "cycle"),
        ("declare internal void «@f»()", "cannot be `internal`"),
        ("define void «@llvm.f»() { ret void }", "cannot have a body"),
    ]);
    check_bodies(&[
        ("%a = add i32 «%b», 1", "`%b` is not defined"),
        ("br label «%nowhere»", "is not defined"),
        ("«%x» = add i32 1, 1", "defined twice"),
        ("«%0» = add i32 1, 1", "the next free number is 1"),
        ("br label «%x»", "is a value"),
        ("br label %b b: %a = add i32 «%b», 1", "is a block"),
        ("%a = add i32 %b, 1 «%b» = add i8 1, 1", "has type `i8`, but is used as `i32`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn types_and_constants() {
    check_modules(&[
        ("%t = type { [2 x «%t»] }", "contains itself"),
        ("@g = external global «i0»", "1 to 65536 bits"),
        ("@g = external global [2 x «void»]", "not the type of a value"),
        ("@g = external global «<0 x i8>»", "1 to 4096 elements"),
        ("@g = external global «<2 x {}>»", "a vector holds"),
        ("@g = external global «i8 (i8)»", "a function type"),
        ("%t = type opaque «@g» = global %t undef", "has no size"),
        ("@g = global i32 «1.0»", "a value of type `i32`"),
        ("@g = global i32 «null»", "a value of type `i32`"),
        ("@g = global float «1»", "a value of type `float`"),
        ("@g = global float «0x3FB999999999999A»", "a value of type `float`"),
        ("@g = global [2 x i8] «[i8 1]»", "has 2 members, not 1"),
        ("@g = global { i8 } «{ i1 true }»", "has type `i1`, not `i8`"),
        ("@g = global [2 x i8] «c\"abc\"»", "not of type"),
        ("@g = global i8 «splat (i8 1)»", "not of type"),
        ("@g = global i64 «@g»", "not of type `i64`"),
        ("@g = global i64 «ptrtoint (ptr @g to i32)»", "has type `i32`, not `i64`"),
        ("@g = global i64 «zext (i8 1 to i64)»", "no constant `zext`"),
        ("«@g» = addrspace(1) global ptr @g", "has type `ptr addrspace(1)`, not `ptr`"),
        ("@g = addrspace(1) global i8 0 «!0» = !{ptr @g}", "has type `ptr addrspace(1)`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn operations() {
    check_bodies(&[
        ("%a = add i64 «%x», 1", "has type `i32`, not `i64`"),
        ("«%a = add float %y, %y»", "takes integers"),
        ("«%a = fadd i32 %x, %x»", "takes floats"),
        ("«%a = icmp eq float %y, %y»", "integers or pointers"),
        ("«%a = and nsw i32 %x, 1»", "the flag `nsw`"),
        ("«%a = select nnan i1 %c, i32 0, i32 1»", "the flag `nnan`"),
        ("«%a = select i32 %x, i32 0, i32 1»", "the condition"),
        ("«%a = select i1 %c, i32 0, i8 1»", "the last operand"),
        ("«%a = trunc i32 %x to i32»", "cannot turn"),
        ("«%a = zext <2 x i8> %v to i32»", "cannot turn"),
        ("«%a = bitcast ptr %p to i64»", "cannot turn"),
        ("«%a = bitcast ptr %p to ptr addrspace(1)»", "cannot turn"),
        ("«%a = addrspacecast ptr %p to ptr»", "cannot turn"),
        ("«%a = getelementptr i8, i32 %x»", "takes a pointer"),
        ("«%a = getelementptr i8, ptr %p, float %y»", "an index is an integer"),
        ("«%a = getelementptr i8, ptr %p, i32 0, i32 0»", "nothing inside"),
        ("«%a = getelementptr { i8 }, ptr %p, i32 0, i32 %x»", "names a field"),
        ("«%a = getelementptr { i8 }, ptr %p, i32 0, i64 0»", "names a field"),
        ("«%a = getelementptr { i8 }, ptr %p, i32 0, i32 1»", "names a field"),
        ("«%a = getelementptr [1 x i8], ptr %p, <2 x i8> %v, <1 x i8> undef»", "differ in length"),
        ("«%a = extractelement i32 %x, i32 0»", "takes a vector"),
        ("«%a = insertelement <2 x i8> %v, i32 %x, i32 0»", "the element"),
        ("«%a = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>»", "beyond the 4"),
        ("%a = shufflevector <2 x i8> %v, <2 x i8> %v, «<1 x i8> <i8 0>»", "`i32` numbers"),
        ("%a = extractvalue «{ i8, i1 } %s, 2»", "no such member"),
        ("«%a = extractvalue <2 x i8> %v, 0»", "not an array or struct"),
        ("«%a = insertvalue { i8, i1 } %s, i8 0, 1»", "the member"),
    ]);
}

#[test]
#[rustfmt::skip]
fn memory() {
    check_bodies(&[
        ("«%a = load i8, i32 %x»", "takes a pointer"),
        ("«%a = alloca i8, float %y»", "an integer count"),
        ("store i8 0, ptr %p, align «0»", "power of two"),
        ("«%a = load atomic i32, ptr %p release, align 4»", "cannot be `release`"),
        ("«store atomic i32 0, ptr %p acquire, align 4»", "cannot be `acquire`"),
        ("«store atomic i24 0, ptr %p monotonic, align 4»", "cannot work on `i24`"),
        ("«%a = atomicrmw add ptr %p, float %y monotonic»", "cannot work on `float`"),
        ("«%a = atomicrmw fadd ptr %p, i32 %x monotonic»", "cannot work on `i32`"),
        ("«%a = atomicrmw or ptr %p, i32 %x unordered»", "cannot be `unordered`"),
        ("«%a = cmpxchg ptr %p, i32 0, i8 1 seq_cst seq_cst»", "the new value"),
        ("«%a = cmpxchg ptr %p, i32 0, i32 1 seq_cst release»", "a failure cannot be"),
        ("«fence monotonic»", "a fence cannot be"),
    ]);
}

#[test]
#[rustfmt::skip]
fn control_flow() {
    check_modules(&[("define void @f() { top: «br label %top» }", "the entry block")]);
    check_bodies(&[
        ("«ret i32 0»", "returns `i32`, but the function returns `void`"),
        ("«br i32 %x, label %b, label %b» b:", "the condition"),
        ("«switch i32 %x, label %b [i8 1, label %b]» b:", "a case has type `i8`"),
        ("«switch i32 %x, label %b [i32 1, label %b i32 1, label %b]» b:", "listed twice"),
        ("«%a = add i32 %a, 1»", "`%a` does not dominate"),
        ("«%a = add i32 %b, 1» %b = add i32 1, 1", "`%b` does not dominate"),
        ("br label %b dead: %d = add i8 1, 1 br label %b b: «store i8 %d, ptr %p»", "does not dominate"),
        ("br label %b b: «%a = phi i8 [%a, %0]»", "does not dominate"),
        ("br label %b b: fence acquire «%a = phi i8 [0, %0]»", "start of its block"),
        ("br i1 %c, label %b, label %b b: «%a = phi i8 [0, %0]»", "no entry for an edge from `%0`"),
        ("br label %b b: «%a = phi i8 [0, %0], [0, %b]»", "no edge from `%b`"),
        ("br i1 %c, label %b, label %b b: «%a = phi i8 [0, %0], [1, %0]»", "two different values"),
    ]);
}

#[test]
#[rustfmt::skip]
fn calls() {
    check_modules(&[
        ("declare void «@f»(metadata)", "a parameter cannot be"),
        ("declare i8 @llvm.x() define void @f() { «call void @llvm.x()» ret void }", "declared as `i8 ()`"),
    ]);
    check_bodies(&[
        ("«call void (i32) %p()»", "takes 1 arguments, not 0"),
        ("«call void (i32, ...) %p(i8 0)»", "an argument has type `i8`"),
        ("«call void %p(metadata !{})»", "only an intrinsic"),
        ("«%a = call i32 @llvm.smin.i32(i32 %x, i8 0)»", "`llvm.smin` is `I(I, I)`"),
        ("«%a = call i32 @llvm.sqrt.i32(i32 %x)»", "`llvm.sqrt` is"),
        ("«%a = call i32 @llvm.abs.i32(i32 %x, i1 %c)»", "must be a constant"),
        ("«%a = call i8 @llvm.bswap.i8(i8 0)»", "even number of bytes"),
        ("«%a = call { i8, i8 } @llvm.uadd.with.overflow.i8(i8 0, i8 0)»", "not `{ i8, i1 }`"),
        ("«call void @llvm.lifetime.start.p0(ptr %p)»", "takes an `alloca`"),
        ("«call void (i32) @llvm.nvvm.bar.sync()»", "takes 1 arguments"),
        ("«%a = call float @llvm.nvvm.bitcast.i2f(i8 0)»", "cannot turn"),
    ]);
}

#[test]
#[rustfmt::skip]
fn annotations() {
    check_modules(&[
        ("declare void «@f»(i32 range(i8 0, 1))", "does not apply to `i32`"),
        ("declare void «@f»(i8 range(i8 1, 1))", "are equal"),
        ("declare void «@f»(ptr align 3)", "power of two"),
        ("declare void «@f»(i32 byval(i32))", "does not apply to `i32`"),
        ("%t = type opaque declare void «@f»(ptr byval(%t))", "has no size"),
        ("declare nonnull i32 «@f»()", "does not apply"),
        ("declare noundef void «@f»()", "does not apply"),
    ]);
    check_bodies(&[
        ("«call void %p(float zeroext %y)»", "does not apply"),
        ("«%a = load i8, ptr %p», !range !{i32 0, i32 1}", "bounds of type `i8`"),
        ("«%a = load i8, ptr %p», !range !{i8 0}", "pairs"),
        ("«%a = add i8 0, 0», !range !{i8 0, i8 1}", "loads and calls"),
        ("«%a = load ptr, ptr %p», !align !{i32 4}", "one `i64`"),
        ("«%a = load ptr, ptr %p», !align !{i64 3}", "power of two"),
        ("«%a = load i8, ptr %p», !nonnull !{}", "loads of pointers"),
    ]);
}
