//! Input as people have it.

use std::fs;
use std::process::Command;

use crate::{EXAMPLE, has, in_scratch, stderr, veriptx};

const LAUNCH: &str = include_str!("../../examples/particles.json");

#[test]
fn every_encoding_gives_the_same_result() {
    let clean = in_scratch("opt - --passes=dse", EXAMPLE).stdout;
    assert!(!clean.is_empty());
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(unit).collect();
    let forms: [Vec<u8>; 5] = [
        EXAMPLE.replace('\n', "\r\n").into(),
        format!("\u{feff}{EXAMPLE}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"; caf\xe9\n", EXAMPLE.as_bytes()].concat(),
    ];
    for form in forms {
        assert_eq!(in_scratch("opt - --passes=dse", form).stdout, clean);
    }
    for comment in ["", "; ends here\r", "/*/ \" */", "; /*\n", "/* ; */"] {
        let input = [comment.as_bytes(), b"@s = constant [4 x i8] c\";\xe9\"\n"].concat();
        let in_a_string = in_scratch("opt - --passes=dse", input);
        assert!(stderr(&in_a_string).contains("is not UTF-8"), "{comment}: {}", stderr(&in_a_string));
    }
}

#[test]
fn ptx_and_launch_files_may_have_those_encodings_too() {
    let (folder, ptx) = (tempfile::tempdir().unwrap(), in_scratch("opt - -O0 --emit=ptx", EXAMPLE).stdout);
    let run = |ptx: &[u8], launch: &[u8]| {
        fs::write(folder.path().join("launch.json"), launch).unwrap();
        let output = veriptx(folder.path(), "run - --launch launch.json", ptx);
        assert!(output.status.success(), "{}", stderr(&output));
        output.stdout
    };
    let from_powershell = |text: &str| {
        Vec::from_iter(
            format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes),
        )
    };
    let clean = run(&ptx, LAUNCH.as_bytes());
    assert_eq!(run(&from_powershell(str::from_utf8(&ptx).unwrap()), &from_powershell(LAUNCH)), clean);
    assert_eq!(run(&[b"// caf\xe9\n", &ptx[..], b"/* \"\n \xe9 */"].concat(), LAUNCH.as_bytes()), clean);
}

#[test]
fn bitcode_is_read_like_its_text() {
    if !has("llvm-as-22") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), EXAMPLE).unwrap();
    assert!(Command::new("llvm-as-22").current_dir(&folder).arg("in.ll").status().unwrap().success());
    let bitcode = fs::read(folder.path().join("in.bc")).unwrap();
    let ptx = |input: &str| veriptx(folder.path(), &format!("opt {input} -O0 --emit=ptx"), &bitcode).stdout;
    assert!(!ptx("in.ll").is_empty() && ptx("in.bc") == ptx("in.ll") && ptx("-") == ptx("in.ll"));
    assert!(stderr(&in_scratch("opt -", &bitcode[..100])).contains("cannot read the bitcode in <stdin>"));
}

#[test]
fn several_modules_become_one() {
    let folder = tempfile::tempdir().unwrap();
    let kernel = |name: &str| {
        format!(
            "define ptx_kernel void @{name}(ptr %p) {{\n  %x = call i32 @helper()\n  store i32 %x, ptr %p\n  ret void\n}}\n"
        )
    };
    fs::write(folder.path().join("a.ll"), kernel("first") + "declare i32 @helper()").unwrap();
    fs::write(folder.path().join("b.ll"), kernel("second") + "define i32 @helper() {\n  ret i32 77\n}")
        .unwrap();
    for inputs in ["a.ll b.ll", "b.ll a.ll"] {
        let ptx = String::from_utf8(veriptx(folder.path(), &format!("opt {inputs} --emit=ptx"), b"").stdout)
            .unwrap();
        assert!(
            ptx.contains(".entry first") && ptx.contains(".entry second") && !ptx.contains("call"),
            "{ptx}"
        );
    }
    assert!(
        stderr(&veriptx(folder.path(), "opt a.ll a.ll", b"")).contains("an earlier input defines @first too")
    );
}

#[test]
fn input_of_another_kind_gets_advice() {
    let for_the_host = "target triple = \"x86_64-pc-linux-gnu\"\ndefine void @f() {\n  ret void\n}";
    let twice = EXAMPLE.repeat(2);
    for (input, advice) in [
        (&include_bytes!("../../examples/particles.cu")[..], "ends in .cu"),
        (include_bytes!("../../examples/numba/export.py"), "Numba or Triton"),
        (b"module {\n  tt.func public @k() {", "`llir`"),
        (b".version 8.0\n.target sm_80\n", "veriptx check KERNEL.ll KERNEL.ptx"),
        (b"\x7fELF\x02\x01\xff", "-emit-llvm"),
        (for_the_host.as_bytes(), "compile the device code"),
        (twice.as_bytes(), "several modules"),
    ] {
        let output = in_scratch("opt - --emit=ptx", input);
        assert!(output.status.code() == Some(2) && stderr(&output).contains(advice), "{}", stderr(&output));
    }
}

#[test]
fn a_huge_file_of_any_kind_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("huge")).unwrap().set_len((1 << 30) + 1).unwrap();
    for arguments in ["opt huge", "check - huge", "run - --launch huge"] {
        assert!(stderr(&veriptx(folder.path(), arguments, b"")).contains("larger than 1 GiB"), "{arguments}");
    }
}

#[test]
fn an_empty_file_is_a_module_and_gets_a_warning() {
    let output = in_scratch("opt - -q", "\n");
    assert!(output.status.success() && stderr(&output).contains("<stdin> is empty"));
}
