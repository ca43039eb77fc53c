//! What the command does with files, streams and exit statuses.

mod audit;
mod cache;
mod cc;
mod cuda;
mod inputs;
mod outputs;
mod page;
mod sizes;
mod terminal;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

const EXAMPLE: &str = include_str!("../../examples/particles.ll");

fn veriptx(folder: &Path, arguments: &str, stdin: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    command.current_dir(folder).args(arguments.split_whitespace());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A run that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    child.wait_with_output().unwrap()
}

fn in_scratch(arguments: &str, stdin: impl AsRef<[u8]>) -> Output {
    veriptx(tempfile::tempdir().unwrap().path(), arguments, stdin.as_ref())
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// Whether a test that needs `program` can run. In CI it must.
fn has(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed");
        eprintln!("{program} is not installed, so a test is left out");
    }
    is_there
}

#[test]
fn the_readme_shows_what_the_example_prints() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("examples")).unwrap();
    fs::write(folder.path().join("examples/particles.ll"), EXAMPLE).unwrap();
    let command = "opt examples/particles.ll --passes=dse,bdce -o particles.ptx";
    let output = veriptx(folder.path(), command, b"");
    assert!(output.status.success());
    assert!(
        include_str!("../../README.md").contains(&format!("$ ./x {command}\n{}", stderr(&output))),
        "{}",
        stderr(&output)
    );
    let assembled =
        Command::new("ptxas").current_dir(&folder).args(["-arch=sm_80", "particles.ptx"]).status();
    assert!(assembled.expect("ptxas is on PATH under ./x test").success());
}

#[test]
fn the_report_lists_every_rewrite() {
    let output = in_scratch("opt - -o out.ptx --passes=dse,bdce --atomics=cuda --report -", EXAMPLE);
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["schema"], 1);
    assert_eq!(report["assumptions"][0], "atomics=cuda");
    let function = &report["functions"][0];
    assert_eq!(function["name"], "spawn");
    assert!(function["ptx"].is_string());
    let first = &function["rewrites"][0];
    assert_eq!([&first["pass"], &first["rule"], &first["verdict"]], ["dse", "overwritten", "proved"]);
    let line = EXAMPLE.lines().nth(first["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(line.trim_start().starts_with("store"), "{line}");
}

#[test]
fn a_failed_run_leaves_the_old_output_and_nothing_else() {
    let unknown_intrinsic = "define void @f() {\n  call void @llvm.nvvm.nothing()\n  ret void\n}\ndeclare void @llvm.nvvm.nothing()\n";
    for (arguments, input, place) in [
        ("opt - -o out", "define i32 @f() {\n  ret i32 %x\n}\n", "<stdin>:2:11"),
        ("opt - -o out --emit=ptx", unknown_intrinsic, "<stdin>:2:3"),
        ("opt - -o out --report missing/report.json", EXAMPLE, "missing/report.json"),
        ("opt - -o out --emit=ptx --no-validate", EXAMPLE, "validated"),
        ("opt - -o out --passes=dse,nothing", EXAMPLE, "`nothing`"),
        ("opt absent.ll -o out", "", "absent.ll"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("out"), "old").unwrap();
        let output = veriptx(folder.path(), arguments, input.as_bytes());
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(stderr(&output).contains(place), "{}", stderr(&output));
        assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn strict_validation_fails_where_the_default_drops() {
    // With a budget of nothing, no rewrite that needs z3 is proved.
    let dropped = in_scratch("opt - --solver-budget 1", EXAMPLE);
    assert!(dropped.status.success() && stderr(&dropped).contains("not proved, so dropped"));
    assert!(String::from_utf8_lossy(&dropped.stdout).contains("ashr"));
    let strict = in_scratch("opt - --solver-budget 1 --validate=strict", EXAMPLE);
    assert_eq!((strict.status.code(), strict.stdout.len()), (Some(3), 0));
}

#[test]
fn output_is_the_same_for_any_number_of_jobs() {
    let function = |n| {
        format!(
            "define i8 @f{n}(i32 %x) {{\n  %a = or i32 %x, {}\n  %b = trunc i32 %a to i8\n  ret i8 %b\n}}\n",
            n << 7
        )
    };
    let module: String = (0..24).map(function).collect();
    let [one, many] = ["1", "4"].map(|jobs| in_scratch(&format!("opt - --report - -j {jobs}"), &module));
    assert!(one.status.success() && stderr(&one).contains("12 of 12"), "{}", stderr(&one));
    assert_eq!(one.stdout, many.stdout);
}

#[test]
fn a_function_with_no_model_passes_through() {
    let looping_alloca = "define void @f() {\n  br label %loop\nloop:\n  %a = alloca i8\n  store i8 0, ptr %a\n  br label %loop\n}\n";
    let output = in_scratch("opt -", looping_alloca);
    assert!(String::from_utf8_lossy(&output.stdout).contains("store i8 0"));
    assert!(stderr(&output).contains("@f is unchanged: no model of an alloca in a loop"));
}

#[test]
fn check_reports_counterexamples_and_unpaired_functions() {
    let scratch = tempfile::tempdir().unwrap();
    let [before, after] = [("before", 1, "old"), ("after", 2, "new")].map(|(name, result, extra)| {
        let path = scratch.path().join(name);
        let text = format!(
            "define i32 @f(i32 %x) {{\n  ret i32 {result}\n}}\ndefine void @{extra}() {{\n  ret void\n}}\n"
        );
        std::fs::write(&path, text).unwrap();
        path
    });
    let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_veriptx"));
    let output =
        check.arg("check").args([before, after]).args(["-j", "2", "--report", "-"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let counterexample = &report["functions"][0]["counterexample"];
    assert_eq!(counterexample["target"]["line"], 2);
    assert_eq!(counterexample["threads"][0]["inputs"], serde_json::json!([{"name": "%x", "value": "0"}]));
    assert_eq!(report["functions"][1]["verdict"], "unknown");
    assert_eq!([&report["only_in_source"][0], &report["only_in_target"][0]], ["old", "new"]);
}

#[test]
fn the_printed_pipeline_does_what_its_level_does() {
    let printed = in_scratch("opt -O3 --print-pipeline", "");
    let list = String::from_utf8_lossy(&printed.stdout);
    assert!(
        list.contains("loop-unroll")
            && !String::from_utf8_lossy(&in_scratch("opt --print-pipeline", "").stdout)
                .contains("loop-unroll")
    );
    let [by_level, by_list] = ["-O3", &format!("--passes={list}")]
        .map(|it| in_scratch(&format!("opt - --no-validate {}", it.trim()), EXAMPLE));
    assert!(by_level.status.success() && by_level.stdout == by_list.stdout);
}

#[test]
fn a_run_can_be_cut_short_watched_and_timed() {
    let run = |flags: &str| in_scratch(&format!("opt - --no-validate {flags}"), EXAMPLE);
    let output = run("--passes=dse,bdce -opt-bisect-limit=1 -print-after=dse -time-passes");
    for line in
        ["BISECT: running pass (1) dse", "BISECT: NOT running pass (2) bdce", "IR Dump After dse", "wall ms"]
    {
        assert!(stderr(&output).contains(line), "{}", stderr(&output));
    }
    assert_eq!(output.stdout, run("--passes=dse,bdce --disable-pass=bdce").stdout);
    assert_ne!(output.stdout, run("--passes=dse,bdce").stdout);
}

#[test]
fn times_are_split_and_name_the_slowest_proofs() {
    let printed = stderr(&in_scratch("opt - -q --passes=dse,bdce --emit=ptx --time-passes --stats", EXAMPLE));
    let row =
        |end: &str| Vec::from_iter(printed.lines().find(|it| it.ends_with(end)).unwrap().split_whitespace());
    let queries = |pass: &str| row(pass)[3].parse::<u64>().unwrap();
    assert!(queries("  bdce") > 0);
    assert_eq!(queries("  dse") + queries("  bdce") + queries("  ptx"), queries("  total"));
    assert_eq!(row(" queries")[0], row("  total")[3]);
    assert!(printed.contains("ptx in @spawn") && printed.contains("bdce in @spawn: "), "{printed}");
}

#[test]
fn ptx_that_is_not_proved_is_written_only_on_request() {
    // A wide sum takes two instructions and a carry, and with a budget of nothing z3 cannot follow them.
    let sum = b"define i128 @f(i128 %x, i128 %n) {\n  %y = add i128 %x, %n\n  ret i128 %y\n}\n";
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let opt = |flags| veriptx(folder.path(), &format!("opt - -O0 -o k.ptx --solver-budget 1 {flags}"), sum);
    fs::write(folder.path().join("k.ptx"), "old").unwrap();
    assert_eq!((opt("--report k.json").status.code(), &*read("k.ptx")), (Some(3), "old"));
    assert!(read("k.json").contains(r#""ptx": "unknown""#));
    assert_eq!(opt("--allow-unproved-ptx --validate=strict").status.code(), Some(2));
    let allowed = opt("--allow-unproved-ptx -q");
    assert!(allowed.status.success() && stderr(&allowed).contains("the PTX of @f is not proved"));
    assert!(read("k.ptx").contains(".func"));
}

#[test]
fn check_does_not_pass_having_judged_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let data = |value| format!("@t = addrspace(1) global i32 {value}\n");
    fs::write(folder.path().join("target.ll"), data(2)).unwrap();
    for source in ["", &data(1), "declare void @f()", "define internal void @f() {\n  ret void\n}"] {
        let output = veriptx(folder.path(), "check - target.ll", source.as_bytes());
        assert!(
            output.status.code() == Some(3) && stderr(&output).contains("no function to judge"),
            "{source}"
        );
    }
}

#[test]
fn a_verdict_lists_what_it_rests_on() {
    let assumptions = |arguments: &str, text: &str| {
        let report: serde_json::Value = serde_json::from_slice(&in_scratch(arguments, text).stdout).unwrap();
        let listed = report["functions"][0]["assumptions"].as_array().unwrap().iter();
        Vec::from_iter(listed.map(|it| it.as_str().unwrap().to_owned())).join(" ")
    };
    let pair = |signature: &str, body: &str| {
        ["@src", "@tgt"]
            .map(|name| format!("define {} {{\n {body}\n}}\n", signature.replace('@', name)))
            .concat()
    };
    assert_eq!(assumptions("check - --report -", &pair("i32 @()", "ret i32 1")), "");
    let doubles = pair("float @(float %x)", "%y = fadd float %x, %x\n ret float %y");
    assert_eq!(assumptions("check - --report -", &doubles), "no-undef-inputs repeatable-nans");
    let inlined = "define ptx_kernel void @k(ptr noalias %p) {\n call void @f(ptr %p)\n ret void\n}\n\
                   define linkonce_odr void @f(ptr %p) {\n store i8 0, ptr %p\n ret void\n}";
    let listed = assumptions("opt - -o out.ll --report -", inlined);
    assert!(
        ["no-data-races", "restrict-arguments", "one-definition"].iter().all(|it| listed.contains(it)),
        "{listed}"
    );
}

#[test]
fn ptx_with_only_variables_is_proved_too() {
    assert!(in_scratch("opt - --emit=ptx", "@g = addrspace(1) global i32 7\n").status.success());
    // PTX has no way to zero shared memory.
    let zeroed = in_scratch("opt - --emit=ptx", "@g = addrspace(3) global i32 0\n");
    assert_eq!((zeroed.status.code(), zeroed.stdout.len()), (Some(3), 0), "{}", stderr(&zeroed));
}
