//! With LLVM 22, as it is and with a wrapper that miscompiles.

use std::fs;
use std::process::Command;

use super::{Folder, stdout, verdicts};
use crate::{has, stderr};

const KERNEL: &str = include_str!("kernel.ll");
const PASSES: &str =
    "--passes=function(sroa,instcombine<no-verify-fixpoint>,loop(loop-unroll-full),simplifycfg)";

fn kernel() -> Option<Folder> {
    has("opt-22").then(|| Folder::of("k.ll", KERNEL))
}

impl Folder {
    fn script(&self, name: &str, body: &str) {
        // A file that this process has written may still be open in a child of another test, and could not be run.
        self.write("script.txt", format!("#!/usr/bin/env bash\nset -o pipefail\n{body}\n"));
        assert!(
            Command::new("install")
                .current_dir(&self.0)
                .args(["script.txt", name])
                .status()
                .unwrap()
                .success()
        );
    }
}

#[test]
fn every_step_down_to_the_ptx_is_proved_alike_for_any_number_of_jobs() {
    let Some(folder) = kernel() else { return };
    let said = stdout(&folder.run(&format!("audit k.ll {PASSES} -j1"), 0));
    for step in [
        "opt SROAPass on @k\n",
        "opt InstCombinePass on @twice\n",
        "opt LoopFullUnrollPass on @k\n",
        "llc ptx\n",
    ] {
        assert!(said.contains(&format!("proved  {step}")), "{said}");
    }
    // The second of these finds its proofs in the cache.
    for _ in 0..2 {
        assert_eq!(stdout(&folder.run(&format!("audit k.ll {PASSES} -j4 --cache cache"), 0)), said);
    }
    assert!(fs::read_dir(folder.0.path().join("cache/v1")).unwrap().count() > 0);
    assert!(Command::new("llvm-as-22").current_dir(&folder.0).arg("k.ll").status().unwrap().success());
    assert_eq!(stdout(&folder.run(&format!("audit k.bc {PASSES}"), 0)), said);
}

/// A large module is printed in another way.
#[test]
fn the_size_of_the_module_does_not_change_the_steps() {
    let Some(folder) = kernel() else { return };
    folder
        .write("large.ll", format!("{KERNEL}!llvm.ident = !{{!0}}\n!0 = !{{!\"{}\"}}\n", "x".repeat(50_000)));
    let [small, large] =
        ["k.ll", "large.ll"].map(|it| crate::veriptx(folder.0.path(), &format!("audit {it}"), b""));
    let titles =
        |output| Vec::from_iter(stdout(output).lines().map(|it| it.split(':').next().unwrap().to_owned()));
    assert_eq!(titles(&small), titles(&large));
    assert!(
        stdout(&small).contains("InlinerPass") && !stdout(&small).contains("refuted"),
        "{}",
        stdout(&small)
    );
}

#[test]
fn a_pass_that_miscompiles_is_named_and_reduced() {
    let Some(folder) = kernel() else { return };
    folder.script(
        "opt",
        r#"{ opt-22 "$@" 2>&1 >&3 | sed 's/= lshr /= ashr /' >&2; } 3>&1 | sed 's/= lshr /= ashr /'"#,
    );
    let steps = verdicts(&folder.audit(&format!("k.ll {PASSES} --opt ./opt"), 1));
    assert_eq!(steps[steps.len() - 2..], ["SROAPass proved", "InstCombinePass refuted"]);

    folder.run("check k-InstCombinePass/before.ll k-InstCombinePass/after.ll", 1);
    let input = folder.read("k-InstCombinePass/input.ll");
    assert!(
        input.contains("udiv") && input.lines().filter(|it| it.starts_with("  ")).count() <= 5,
        "{input}"
    );
    assert!(folder.read("k-InstCombinePass/report.txt").contains("./opt -S '-passes=instcombine<"));
}

#[test]
fn what_no_dump_shows_is_checked_too() {
    let Some(folder) = kernel() else { return };
    for (tool, body, pass) in [
        ("opt", r#"sed 's/udiv/sdiv/' | opt-22 "$@""#, "input"),
        ("opt", r#"opt-22 "$@" | sed 's/udiv/sdiv/'"#, "output"),
        (
            "opt",
            r#"opt-22 "$@" | sed '/= mul/d; s/ret i32 .*/unreachable/; s/call i32 @twice(i32 \(.*\))/mul i32 \1, 2/'"#,
            "output",
        ),
        ("llc", r#"llc-22 "$@" | sed 's/shr.u32/shr.s32/'"#, "ptx"),
    ] {
        folder.script("wrapper", body);
        let steps = verdicts(&folder.audit(&format!("k.ll --passes=sroa --{tool} ./wrapper"), 1));
        assert_eq!(steps.last(), Some(&format!("{pass} refuted")));
    }
}

#[test]
fn a_fault_at_any_step_of_a_real_log_is_blamed_on_that_step() {
    let Some(folder) = kernel() else { return };
    let arguments =
        [PASSES, "-print-changed", "-print-before-changed", "-print-module-scope", "-disable-output", "k.ll"];
    let log = stderr(&Command::new("opt-22").current_dir(&folder.0).args(arguments).output().unwrap());
    folder.write("k.log", &log);
    let steps = folder.audit("k.log", 0);
    assert!(steps.len() >= 4 && verdicts(&steps).contains(&"LoopFullUnrollPass proved".into()));
    for (index, step) in steps.iter().enumerate() {
        let spoil = |(line, text): (u64, &str)| match line > step["line"].as_u64().unwrap() {
            true => text.replace("store i32 %y", "store i32 %x") + "\n",
            false => format!("{text}\n"),
        };
        folder.write("k.log", (1..).zip(log.lines()).map(spoil).collect::<String>());
        let found = folder.audit("k.log", 1);
        assert_eq!((found.len(), &found[index]["pass"]), (index + 1, &step["pass"]));
    }
}

#[test]
fn a_program_that_fails_is_told_of() {
    let Some(folder) = kernel() else { return };
    assert!(stderr(&folder.run("audit k.ll --passes=nothing", 2)).contains("unknown pass name 'nothing'"));
    assert!(stderr(&folder.run("audit k.ll --opt ./absent", 2)).contains("cannot run ./absent"));
    folder.script("silent", "cat");
    assert!(stderr(&folder.run("audit k.ll --opt ./silent", 2)).contains("printed no IR"));
    folder.script("crash", r#"llc-22 "$@"; echo 'LLVM ERROR: Cannot select' >&2; kill -ABRT $$"#);
    let said = stdout(&folder.run("audit k.ll --passes=sroa --llc ./crash", 3));
    assert!(said.ends_with("unknown llc output: llc failed: LLVM ERROR: Cannot select\n"), "{said}");
}

#[test]
fn a_missing_llvm_gets_one_line_of_advice() {
    let folder = Folder::of("k.ll", KERNEL);
    let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    let output =
        command.current_dir(&folder.0).env("PATH", folder.0.path()).args(["audit", "k.ll"]).output().unwrap();
    let said = stderr(&output);
    assert!(
        output.status.code() == Some(2) && said.lines().count() == 1 && said.contains("install LLVM"),
        "{said}"
    );
}

#[test]
fn cuda_is_compiled_first() {
    if !has("clang++-22") {
        return;
    }
    let folder = Folder::of("k.cu", "__attribute__((global)) void k(int *p) { *p = VALUE; }");
    let steps = folder.audit("k.cu -O1 --no-llc -- -nocudainc -nocudalib --cuda-feature=+ptx70 -DVALUE=1", 0);
    assert!(verdicts(&steps).contains(&"SROAPass proved".into()));
    assert!(
        stderr(&folder.run("audit k.cu -- -nocudainc -nocudalib", 2))
            .contains("undeclared identifier 'VALUE'")
    );
}

#[test]
fn a_gate_holds_an_audit_to_its_baseline() {
    let Some(folder) = kernel() else { return };
    let with =
        |options: &str, extra: &str| folder.write("k.ll", format!("; audit: {options}\n{KERNEL}{extra}"));
    let unproved = |name| {
        format!(
            "define i32 @{name}(ptr %l) {{\n %v = va_arg ptr %l, i32\n %d = add i32 %v, 1\n ret i32 %v\n}}\n"
        )
    };
    with("--passes=dce,sroa --no-llc", &unproved("a"));
    folder.run("prove . --bless", 0);
    assert!(folder.read("baseline.json").contains(r#""unproved_steps":{"opt/DCEPass":1"#));
    folder.run("prove .", 0);
    with("--passes=dce,sroa --no-llc", &(unproved("a") + &unproved("b")));
    assert!(stderr(&folder.run("prove .", 1)).contains("opt/DCEPass had 1 unproved steps, and has 2"));
    with("--level=3", "");
    assert!(stderr(&folder.run("prove .", 2)).contains("not `--level=3`"));
}
