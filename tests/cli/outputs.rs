//! No output harms an input, another output, a stream or the terminal.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::{EXAMPLE, stderr};

const FILES: [(&str, &str); 4] = [
    ("in.ll", EXAMPLE),
    ("lib.ll", "define void @helper() {\n  ret void\n}\n"),
    ("launch.json", include_str!("../../examples/particles.json")),
    ("gate/pair.ll", "define void @src() {\n  ret void\n}\ndefine void @tgt() {\n  ret void\n}\n"),
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("gate")).unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(path(name), text).unwrap());
    symlink("in.ll", path("soft.ll")).unwrap();
    symlink("new.ll", path("dangling.ll")).unwrap();
    fs::hard_link(path("in.ll"), path("hard.ll")).unwrap();
    folder
}

/// In `script`, `v` is veriptx.
fn shell(folder: &TempDir, script: &str) -> Output {
    let script = format!("v() {{ \"$0\" \"$@\"; }}; {script}");
    Command::new("sh")
        .current_dir(folder)
        .args(["-c", &script, env!("CARGO_BIN_EXE_veriptx")])
        .output()
        .unwrap()
}

#[track_caller]
fn assert_refused(script: &str, message: &str) {
    let folder = folder();
    let output = shell(&folder, script);
    assert!(
        output.status.code() == Some(2) && stderr(&output).contains(message),
        "{script}: {}",
        stderr(&output)
    );
    for (name, text) in FILES {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text, "{script}");
    }
    assert!(!folder.path().join("new.ll").exists(), "{script}");
}

#[test]
fn no_output_replaces_an_input() {
    for script in [
        "v opt in.ll -o in.ll",
        "v opt in.ll -o gate/../in.ll",
        "v opt in.ll -o soft.ll",
        "v opt soft.ll -o hard.ll",
        "v opt in.ll -o new.ll --report in.ll",
        "v opt - -o in.ll <in.ll",
        "v opt in.ll >>in.ll",
        "v opt in.ll lib.ll -o lib.ll",
        "v opt in.ll --link lib.ll -o lib.ll",
        "v check in.ll lib.ll --report lib.ll",
        "v check gate/pair.ll >>gate/pair.ll",
        "v run in.ll --launch launch.json >>launch.json",
        "v reduce in.ll --test true -o in.ll",
        "v reduce in.ll --launch launch.json -o launch.json",
        "v prove gate --bless --junit gate/pair.ll",
        "v prove gate --bless && v prove gate --junit gate/baseline.json",
    ] {
        assert_refused(script, "would change the input");
    }
}

#[test]
fn no_output_replaces_another() {
    for script in [
        "v opt in.ll -o new.ll --report ./new.ll",
        "v opt in.ll -o new.ll --report dangling.ll",
        "v opt lib.ll -o in.ll --report hard.ll",
        "v check gate/pair.ll --report log >log",
        "v prove gate --bless --junit gate/baseline.json",
    ] {
        assert_refused(script, "two outputs would go to one file");
    }
}

#[test]
fn an_output_is_checked_before_the_input_is_read() {
    for (script, message) in [
        ("v opt absent.ll -o nowhere/out.ll", "cannot write nowhere/out.ll"),
        ("v opt absent.ll -o new.ll/", "cannot write new.ll/"),
        ("v opt absent.ll -o gate", "it is a folder"),
        ("v opt absent.ll -o out.cubin", "give that to ptxas"),
        ("v opt absent.ll --emit=ptx -o out.O", "give that to ptxas"),
        ("v opt absent.ll -o out.bc", "llvm-as"),
        ("v check absent.ll --report kernel.cu", "no source code"),
        ("v reduce absent.ll -o in.ll/out.ll", "cannot write in.ll/out.ll"),
        ("v reduce absent.ll -o out.ptx", "writes LLVM IR"),
        ("v prove gate --junit nowhere/out.xml", "cannot write nowhere/out.xml"),
    ] {
        assert_refused(script, message);
    }
}

#[test]
fn a_redirected_stream_keeps_its_other_lines() {
    for (output, stream) in [
        ("/dev/stdout", "1>"),
        ("/dev/stdout", "1>>"),
        ("log", "1>"),
        ("/dev/stderr", "2>"),
        ("/dev/fd/3", "3>>"),
    ] {
        let (folder, number) = (folder(), &stream[..1]);
        shell(
            &folder,
            &format!(
                "{{ echo FIRST >&{number}; v opt lib.ll -q -o {output}; echo LAST >&{number}; }} {stream}log"
            ),
        );
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(
            log.starts_with("FIRST\n") && log.contains("@helper") && log.ends_with("}\nLAST\n"),
            "{output}: {log}"
        );
    }
}

#[test]
fn a_link_stays_a_link() {
    let folder = folder();
    assert!(shell(&folder, "v opt lib.ll -o dangling.ll --report /dev/null").status.success());
    assert!(folder.path().join("dangling.ll").is_symlink() && folder.path().join("new.ll").is_file());
}

#[test]
fn no_text_of_the_input_acts_on_the_terminal() {
    let folder = folder();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let name = r#"@"f\1B[31m\C2\9B\0A@g: proved\0A""#;
    let function = |value| {
        format!(
            "define ptx_kernel void {name}(ptr %p) {{\n store i8 0, ptr %p\n store i8 {value}, ptr %p\n ret void\n}}\n"
        )
    };
    write("one.ll", &function(1));
    write("two.ll", &function(2));
    write("gate/\x1b[31m.ll", &function(1));
    write("\x1b[31m.ll", "define \x1b[31m\u{9b} ; \x07");
    write("absent.json", r#"{"kernel": "\u001b[31m", "grid": [1], "block": [1], "args": []}"#);
    for script in [
        "v opt one.ll --remarks --stats --time-passes --print-after=all --opt-bisect-limit=-1 -o out.ll",
        "v opt one.ll -o out.ptx",
        "v opt ?*31m.ll",
        "v check one.ll two.ll",
        "v check one.ll lib.ll",
        "v check one.ll two.ll ?*31m.ll",
        "v run one.ll --launch absent.json",
        "v reduce ?*31m.ll",
        "echo '{\"schema\": 1, \"z3\": \"\", \"entries\": {}}' >gate/baseline.json; v prove gate",
    ] {
        let output = shell(&folder, script);
        let (verdicts, messages) = (String::from_utf8_lossy(&output.stdout), stderr(&output));
        let printed = format!("{verdicts}{messages}");
        assert!(printed.contains(".ll") || printed.contains("[31m"), "{script}: {printed}");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{script}: {printed:?}");
        assert!(!verdicts.contains("\n@g: proved"), "{script}: {verdicts}");
    }
}
