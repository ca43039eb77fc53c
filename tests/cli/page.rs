//! `--report FILE.html`, as Chromium shows it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::{EXAMPLE, has, veriptx};

const HOSTILE: &str = "<img src=x onerror=alert(1)></pre>&amp;";
/// With no budget, z3 cannot show that this is `urem i32 %x, 7`.
const REMAINDER: &str = "%q = udiv i32 %x, 7\n  %m = mul i32 %q, 7\n  %v = sub i32 %x, %m";
const WIDE: u32 = 1400;
const NARROW: u32 = 500;

/// What `page.js` finds in the page that the command writes. `None` if there is no Chromium.
fn inspect(arguments: &str, files: &[(&str, &str)], width: u32) -> Option<Value> {
    has("chromium").then_some(())?;
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    veriptx(folder.path(), &format!("{arguments} --report page.html"), b"");
    let path = folder.path().join("page.html");
    let page = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("{page}<script>{}</script>", include_str!("page.js"))).unwrap();

    let flags = format!(
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
         --disable-sync --window-size={width},900 --user-data-dir=profile --dump-dom"
    );
    // Chromium's sandbox refuses root.
    let as_root = (fs::metadata(&path).unwrap().uid() == 0).then_some("--no-sandbox");
    let output =
        Command::new("chromium").current_dir(&folder).args(flags.split(' ')).args(as_root).arg(path).output();
    let dom = String::from_utf8(output.unwrap().stdout).unwrap();
    let found = dom.split_once("<script>").unwrap().1.split_once("</script>").unwrap().0;
    let found: Value = serde_json::from_str(found).unwrap();

    let faults = ["deadLinks", "foreign", "repeatedIds", "overflows"].map(|it| &found[it]);
    assert_eq!(json!(faults), json!([[], [], 0, false]));
    for line in list(&found["followed"]) {
        assert!(line["isVisible"] == true && line["linksBack"] == true, "{line}");
    }
    list(&found["rewrites"]).iter().for_each(|line| assert_eq!(line["isVisible"], true, "{line}"));
    Some(found)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One field of each line that links lead to.
fn each<'a>(lines: &'a Value, field: &str) -> Vec<&'a str> {
    list(lines).iter().map(|line| text(&line[field])).collect()
}

/// What LLVM prints as `@f` goes through these bodies, one for each pass.
fn log_of(bodies: &[&str]) -> String {
    let dump = |(when, body)| {
        format!(
            "*** IR Dump {when} ***\n; ModuleID = 'k.ll'\ntarget triple = \"nvptx64-nvidia-cuda\"\n\n\
             define void @f(ptr %p, i32 %x) {{\n  {body}\n  store i32 %v, ptr %p\n  ret void\n}}\n"
        )
    };
    ["At Start", "After APass on f", "After BPass on f"].into_iter().zip(bodies).map(dump).collect()
}

/// Lines that no pass changes.
fn padding(count: usize) -> String {
    "  fence seq_cst\n".repeat(count)
}

#[test]
fn rewrites_are_grouped_by_pass_and_lead_to_their_lines() {
    let input = format!("{EXAMPLE}\n; {HOSTILE}");
    let arguments = "opt k.ll --passes=bdce,dse -o k.ptx --assume block=64";
    let Some(found) = inspect(arguments, &[("k.ll", &input)], WIDE) else { return };
    assert_eq!(found["sections"], json!(["Passes", "Code", "PTX", "Assumptions"]));
    assert_eq!(found["passes"], json!(["bdce", "dse", "ptx"]));
    let lines = each(&found["rewrites"], "text");
    assert!(lines[0].contains(" = and ") && lines[lines.len() - 1].starts_with("store"), "{lines:?}");
    for expected in ["a later one covers it", " ms", "block=64,1,1", HOSTILE] {
        assert!(text(&found["text"]).contains(expected), "{expected}");
    }
}

#[test]
fn sides_stay_level_after_a_removed_line_and_the_unchanged_middle_is_folded() {
    let input = format!(
        "define i32 @f(ptr %0, i32 %1) {{\n  %3 = add i32 %1, 0\n{}  %4 = xor i32 %1, 5\n{}  \
         %5 = add i32 %4, 0\n  ret i32 %5\n}}\n",
        padding(150),
        padding(150)
    );
    let Some(found) = inspect("opt k.ll --passes=early-cse", &[("k.ll", &input)], WIDE) else { return };
    // The `xor` is only renumbered. The `ret` has another operand, and the output adds a data layout.
    assert_eq!(found["changed"], json!(["a2", "a304", "a305", "b305", "b1"]));
    assert_eq!(found["marked"], json!(["%5", "%3"]));
    let folded = list(&found["folded"]);
    assert_eq!((&folded[..2], folded.len()), (&[json!("a6"), json!("b7")][..], 2 * 295 + 1));
}

#[test]
fn a_link_opens_the_folds_over_a_function_that_was_inlined() {
    let input = format!(
        "define internal i32 @inner(i32 %x) alwaysinline {{\n{}  %y = add i32 %x, 0\n  ret i32 %y\n}}\n\
         define i32 @f(i32 %x) {{\n  %r = call i32 @inner(i32 %x)\n  ret i32 %r\n}}\n",
        padding(400)
    );
    for width in [WIDE, NARROW] {
        let arguments = "opt k.ll --passes=always-inline,early-cse,globaldce";
        let Some(found) = inspect(arguments, &[("k.ll", &input)], width) else { return };
        assert!(list(&found["folded"]).contains(&json!("a402")));
        assert!(each(&found["rewrites"], "id").contains(&"a402"), "{}", found["rewrites"]);
    }
}

#[test]
fn a_dropped_rewrite_comes_first_and_leads_to_its_line() {
    let input =
        "define i32 @f(i32 %x) {\n  %low = and i32 %x, 65535\n  %r = and i32 %low, 255\n  ret i32 %r\n}\n";
    let arguments = "opt k.ll --passes=bdce --solver-budget 1";
    let Some(found) = inspect(arguments, &[("k.ll", input)], WIDE) else { return };
    assert_eq!(found["sections"][0], "Failures");
    assert_eq!(found["failures"], json!(["unknown bdce needless-mask was dropped in @f"]));
    assert_eq!(each(&found["followed"], "id"), ["a2"]);
}

#[test]
fn rewrites_with_no_proof_are_one_failure() {
    let Some(found) = inspect("opt k.ll --no-validate", &[("k.ll", EXAMPLE)], NARROW) else { return };
    let [failure] = list(&found["failures"]) else { panic!("{}", found["failures"]) };
    assert!(text(failure).ends_with("rewrites applied with no proof"), "{failure}");
}

#[test]
fn ptx_that_is_withheld_is_shown_at_the_line_where_its_proof_stopped() {
    // With no budget, z3 cannot follow the carry of a wide sum.
    let sum = "define i128 @f(i128 %x, i128 %n) {\n  %y = add i128 %x, %n\n  ret i128 %y\n}\n";
    let Some(found) = inspect("opt k.ll -O0 -o k.ptx --solver-budget 1", &[("k.ll", sum)], WIDE) else {
        return;
    };
    assert_eq!(found["failures"], json!(["unknown The PTX is not proved in @f"]));
    assert!(text(&found["text"]).contains("This PTX was not written"));
    let line = &found["followed"][0];
    assert!(text(&line["id"]).starts_with('c') && text(&line["text"]).ends_with(';'), "{line}");
}

#[test]
fn a_counterexample_leads_to_both_halves_of_a_pair_with_its_names_escaped() {
    let half = |name, op| {
        format!(
            "define i8 @{name}(i8 %\"{HOSTILE}\") {{\n  %r = {op} i8 %\"{HOSTILE}\", 1\n  ret i8 %r\n}}\n"
        )
    };
    let pair = half("src", "add") + &half("tgt", "sub");
    let Some(found) = inspect("check pair.ll", &[("pair.ll", &pair)], WIDE) else { return };
    assert_eq!(each(&found["followed"], "id"), ["a3", "b7"]);
    assert_eq!(each(&found["followed"], "beside"), ["b7", "a3"]);
    assert_eq!(found["marked"], json!(["@src", "@tgt", "add", "sub"]));
    let text = text(&found["text"]);
    assert!(text.contains("1 refuted") && text.contains(&format!("%\"{HOSTILE}\" = ")), "{text}");
}

#[test]
fn check_leads_to_the_side_that_a_reason_names_and_lists_what_is_refuted_first() {
    let function = |name: &str, body: &str| {
        format!(
            "define void @\"{name}\"(ptr %p, i64 %x, i64 %y) {{\n  %v = {body}\n  store i64 %v, ptr %p\n  ret void\n}}\n"
        )
    };
    let hard = "mul i64 %x, %y\n  %q = udiv i64 %v, 7\n  %m = mul i64 %q, 7\n  %r = urem i64 %v, 7\n  %w = add i64 %m, %r";
    let source = function("hard", hard).replace("store i64 %v", "store i64 %w")
        + &function("gone", "add i64 %x, 1")
        + &function(HOSTILE, "add i64 %x, 1");
    let target = function(HOSTILE, "add i64 %x, 2") + &function("hard", "mul i64 %x, %y");
    let files = [("a.ll", &*source), ("b.ll", &*target)];
    let Some(found) = inspect("check a.ll b.ll --solver-budget 1", &files, NARROW) else { return };
    assert_eq!(found["failures"][0], format!("refuted The target is wrong in @{HOSTILE}"));
    // The source's store in @hard, and the first line of @gone.
    assert!(each(&found["followed"], "id").ends_with(&["a7", "a10"]), "{}", found["followed"]);
}

#[test]
fn audit_leads_to_the_lines_of_the_wrong_step_and_of_no_other() {
    let log = log_of(&[REMAINDER, "%v = urem i32 %x, 7", "%v = urem i32 %x, 8"]);
    let Some(found) = inspect("audit k.log --solver-budget 1", &[("k.log", &log)], WIDE) else { return };
    assert_eq!(found["sections"], json!(["Failures", "Steps", "Code", "Assumptions"]));
    assert_eq!(
        found["failures"],
        json!(["refuted BPass is wrong at step 2 in @f", "unknown APass is not proved at step 1 in @f"])
    );
    assert_eq!(each(&found["followed"], "text"), ["store i32 %v, ptr %p"; 2]);
    assert_eq!(found["marked"], json!(["7", "8"]));
}

#[test]
fn audit_shows_a_step_that_is_not_decided_if_none_is_wrong() {
    let log = log_of(&[REMAINDER, "%v = urem i32 %x, 7"]);
    let Some(found) = inspect("audit k.log --solver-budget 1", &[("k.log", &log)], WIDE) else { return };
    assert_eq!(found["failures"], json!(["unknown APass is not proved at step 1 in @f"]));
    assert_eq!(each(&found["followed"], "text"), ["store i32 %v, ptr %p"]);
}
