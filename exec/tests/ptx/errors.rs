//! What the reader refuses, and where it points.

use veriptx_syntax::ptx::parse;

use crate::{HEADER, kernel};

/// Each case is a text, the part of it that is blamed, and a part of the message.
#[track_caller]
fn check(wrap: impl Fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    for (piece, blamed, message) in cases {
        let text = wrap(piece);
        let error = parse(&text).err().unwrap_or_else(|| panic!("`{piece}` was accepted"));
        assert!(error.message.contains(message), "{piece}: {error}");
        assert_eq!(&text[error.span], *blamed, "{piece}");
    }
}

#[test]
fn an_error_has_a_line_and_a_column() {
    let error = parse(&kernel("/* é\n */ ret; frobnicate.b32 r0;")).unwrap_err();
    assert_eq!(error.to_string(), "6:10: unknown instruction `frobnicate.b32`");
    assert_eq!(parse("").unwrap_err().to_string(), "1:1: expected `.version`, not the end of the text");
}

#[test]
fn a_modifier_is_never_ignored() {
    for mnemonic in [
        "add.sat.u32 r0, r1, r2",
        "add.s32.s32 r0, r1, r2",
        "add.cc.u16 h0, h1, h2",
        "add.fast.f32 r0, r1, r2",
        "mul.s32 r0, r1, r2",
        "mul.wide.s64 d0, d1, d2",
        "mad.lo.sat.s32 r0, r1, r2, r3",
        "div.f32 r0, r1, r2",
        "setp.lt.b32 p0, r1, r2",
        "setp.lt.ftz.f64 p0, d1, d2",
        "cvt.rn.s32.s16 r0, h0",
        "ld.relaxed.u32 r0, [d0]",
        "ld.release.gpu.u32 r0, [d0]",
        "st.const.u32 [d0], r0",
        "atom.add.b32 r0, [d0], 1",
        "shfl.sync.b32 r0, r1, 1, 0, -1",
        "vote.sync.all.any.pred p0, p1, -1",
        "bra.far L",
    ] {
        let statement = format!("{mnemonic};");
        check(
            |statement| kernel(&format!("L: {statement}")),
            &[(&statement, &statement, "unknown instruction")],
        );
    }
}

#[test]
fn operands_must_fit() {
    for (statement, message) in [
        ("add.s32 r0, r1;", "takes 3 operands, not 2"),
        ("setp.eq.s32;", "takes 3 operands, not 0"),
        ("add.s32 r0, r1, d0;", "expected a register of 32 bits, not a register of 64 bits"),
        ("add.s32 r8, r1, r2;", "`r8` is not declared"),
        ("mov.u32 r0, %unheard_of;", "`%unheard_of` is not declared"),
        ("mov.f32 r0, 1;", "does not suit the type"),
        ("mov.b32 r0, {r1, r2};", "expected a register of 16 bits"),
        ("mov.u32 1, r0;", "a register to write to"),
        ("@r0 ret;", "expected a predicate"),
        ("ld.u64 r0, [d0];", "expected a register of 64 bits"),
        ("ld.v4.u32 {r0, r1}, [d0];", "expected 4 elements, not 2"),
        ("ld.param.u64 d0, [buffer+4];", "past the end of `buffer`"),
        ("ld.shared.u64 d0, [buffer];", "in another state space"),
        ("lop3.b32 r0, r1, r2, r3, r4;", "is a constant"),
        ("bra nowhere;", "not a label in scope"),
        ("call k, (d0);", "a kernel cannot be called"),
        ("call missing;", "`missing` is not declared"),
    ] {
        check(kernel, &[(statement, statement, message)]);
    }
}

#[test]
fn bodies() {
    check(
        kernel,
        &[
            ("{ L: } bra L;", "bra L;", "not a label in scope"),
            ("L: L:", "L:", "declared twice"),
            (".reg .b32 x, x;", "x", "declared twice"),
            ("mov.u32 r0, 1 / 0;", "1 / 0", "no value"),
            ("mov.u64 d0, 18446744073709551616;", "18446744073709551616", "not a valid constant"),
            ("mov.u32 r0, #;", "#", "expected"),
            ("{", "", "the end of the text"),
        ],
    );
}

#[test]
fn modules() {
    check(
        |text| format!("{HEADER}{text}"),
        &[
            (".address_size 32", ".address_size 32", "only 64-bit"),
            (".global .b8 a; .global .b8 a;", "a", "defined twice"),
            (".func f() {} .func f() {}", "f", "defined twice"),
            (".func f(); .func f(.param .b32 x) {}", "f", "declared otherwise"),
            (".global .align 3 .b8 a;", "3", "a power of two"),
            (".global .b8 a[2] = {1, 2, 3};", "3", "too many elements"),
            (".shared .b8 a[1] = {1};", "a", "cannot have an initializer"),
            (".global .u64 a = b;", "a", "`b` is not declared"),
            (".global .b8 a[1] = {0xFF00(a)};", "a", "4 or 8 bytes, in order"),
            (".func f(); .func g(); .alias f, g;", ".alias f, g", "not a function that is defined here"),
            ("/* never closed", "/* never closed", "expected a declaration"),
        ],
    );
}
