//! Saved logs, which need no LLVM.

use super::{Folder, stdout, verdicts};
use crate::{in_scratch, stderr};

const BYSTANDER: &str = "define i32 @other(ptr %p) {\n  %v = load i32, ptr %p, align 4, !range !0\n  ret i32 %v\n}\n\n!0 = !{i32 0, i32 8}\n";

fn function(body: &str) -> String {
    format!("define i32 @f(i32 %x) {{\n  %r = {body}\n  ret i32 %r\n}}\n")
}

fn module(body: &str) -> String {
    format!("; ModuleID = 'k.ll'\ntarget triple = \"nvptx64-nvidia-cuda\"\n\n{}\n{BYSTANDER}", function(body))
}

fn log_of(start: &str, steps: &[(&str, String)]) -> String {
    let step = |(pass, text): &(&str, String)| {
        format!(
            "*** IR Dump After DCEPass on f omitted because no change ***\n*** IR Dump After {pass} on f ***\n{text}"
        )
    };
    format!("*** IR Dump At Start ***\n{start}{}", steps.iter().map(step).collect::<String>())
}

/// Only the step in the middle is wrong.
fn planted(show: fn(&str) -> String) -> String {
    let steps = [("APass", "add i32 %x, %x"), ("BPass", "shl i32 %x, 2"), ("CPass", "mul i32 %x, 4")];
    log_of(&module("mul i32 %x, 2"), &steps.map(|(pass, body)| (pass, show(body))))
}

const UP_TO_THE_FAULT: [&str; 2] = ["APass proved", "BPass refuted"];

#[test]
fn a_fault_in_the_middle_is_blamed_on_its_pass() {
    let folder = Folder::of("k.log", planted(module));
    let said = stdout(&folder.run("audit k.log", 1));
    assert!(said.starts_with("   1 proved  opt APass on @f\n   2 refuted opt BPass on @f: @f: "), "{said}");
    assert!(
        said.contains("opt's BPass is wrong at step 2, on line 33 of the log") && said.contains("inputs:"),
        "{said}"
    );
    assert!(!said.contains("CPass"));

    folder.run("check k-BPass/before.ll k-BPass/after.ll", 1);
    assert!(!folder.read("k-BPass/before.ll").contains("@other"));
    // A second run replaces nothing.
    folder.write("k-BPass/report.txt", "mine");
    assert_eq!(verdicts(&folder.audit("k.log -k", 1)), ["APass proved", "BPass refuted", "CPass proved"]);
    assert_eq!(folder.read("k-BPass/report.txt"), "mine");
    assert!(folder.read("k-BPass.2/report.txt").contains("veriptx check before.ll after.ll"));
}

#[test]
fn a_log_is_read_as_people_save_it() {
    let log = planted(module);
    let utf16 =
        |text: &str| Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let warning = "k.cu:3:1: warning: loop not unrolled [-Wpass-failed]\n    3 | for (;;) {\n      | ^\n1 warning generated.\n";
    let of_host = "*** IR Dump At Start ***\n; ModuleID = 'k'\ntarget triple = \"x86_64-linux\"\n";
    for saved in [
        format!("\u{FEFF}{}", log.replace('\n', "\r\n")).into_bytes(),
        utf16(&format!(
            "opt : {}",
            log.replacen('\n', "\nAt line:1 char:1\n+ opt -O3 k.ll\n    + CategoryInfo : x\n", 1)
        )),
        log.replace("*** IR Dump After DCE", &format!("{warning}*** IR Dump After DCE")).into_bytes(),
        log.replace("  ret i32 %r", "warning: <unknown>:0:0: ignoring\n  ret i32 %r").into_bytes(),
        format!("$ opt -passes=x k.ll\n{}", log.replace("*** IR", "; *** IR").trim_end()).into_bytes(),
        format!("{of_host}{log}").into_bytes(),
        planted(function).into_bytes(),
    ] {
        assert_eq!(verdicts(&Folder::of("k.txt", saved).audit("k.txt", 1)), UP_TO_THE_FAULT);
    }
}

#[test]
fn a_log_with_no_start_needs_its_kernel() {
    let log = planted(module);
    let folder = Folder::of("k.log", &log[log.find("*** IR Dump After APass").unwrap()..]);
    folder.write("k.ll", module("mul i32 %x, 2"));
    assert_eq!(verdicts(&folder.audit("k.log", 1)), ["APass unknown", "BPass refuted"]);
    assert_eq!(verdicts(&folder.audit("k.ll --log k.log", 1)), UP_TO_THE_FAULT);
}

#[test]
fn a_log_that_cannot_be_used_says_why() {
    let (start, log) = (module("mul i32 %x, 2"), planted(module));
    let after = |text: &str| log_of(&start, &[("APass", text.into())]);
    for (log, why) in [
        (after(BYSTANDER), "without the attributes, metadata and variables"),
        (after("\n; Preheader:\n  br label %loop\n"), "only a loop"),
        (after("-  %r = mul i32 %x, 2\n+  %r = shl i32 %x, 1\n"), "or a diff"),
        (log[..log.find("shl i32").unwrap()].into(), "cut short"),
        (log_of(&start, &[]), "shows no pass"),
        (log.replace("nvptx64-nvidia-cuda", "x86_64-linux"), "no IR for nvptx64"),
    ] {
        let output = in_scratch("audit -", log);
        assert!(output.status.code() == Some(2) && stderr(&output).contains(why), "{}", stderr(&output));
    }
}

#[test]
fn a_pass_that_printed_nothing_is_a_suspect_too() {
    let unseen =
        "*** IR Pass LoopDeletionPass invalidated ***\n*** IR Pass PassManager<Loop> invalidated ***\n";
    let log = planted(module).replace("*** IR Dump After BPass", &format!("{unseen}*** IR Dump After BPass"));
    assert!(stdout(&in_scratch("audit -", log)).contains("opt's BPass or LoopDeletionPass is wrong"));
}

#[test]
fn only_what_a_step_can_affect_is_judged() {
    let start = format!(
        "{}@k = constant i32 1\ndefine i32 @g() {{\n  %v = load i32, ptr @k\n  ret i32 %v\n}}\n",
        module("mul i32 %x, 2")
    );
    for (from, to, judged, status) in [
        ("mul i32 %x, 2", "shl i32 %x, 1", "f", 0),
        // The functions' own text stays the same.
        ("i32 0, i32 8", "i32 0, i32 4", "other", 1),
        ("constant i32 1", "constant i32 2", "g", 1),
    ] {
        let renumbered = start.replace(from, to).replace("!0", "!7");
        let steps = Folder::of("k.log", log_of(&start, &[("APass", renumbered)])).audit("k.log", status);
        let names = Vec::from_iter(steps[0]["functions"].as_array().unwrap().iter().map(|it| &it["name"]));
        assert_eq!(names, [judged]);
    }
    for addition in ["module asm \"x\"\n", "@new = global i32 0\n"] {
        Folder::of("k.log", log_of(&start, &[("APass", format!("{start}{addition}"))])).audit("k.log", 3);
    }
    assert!(
        Folder::of("k.log", log_of(&start, &[("APass", start.replace("!0", "!7"))]))
            .audit("k.log", 0)
            .is_empty()
    );
}

#[test]
fn a_function_may_be_abandoned_only_if_nothing_can_call_it() {
    let caller = "define i32 @g() {\n  %v = call i32 @h()\n  ret i32 %v\n}\n";
    for (linkage, caller, status) in
        [("linkonce_odr", "", 3), ("internal", "", 0), ("weak_odr", "", 1), ("internal", caller, 1)]
    {
        let with =
            |body| format!("{}define {linkage} i32 @h() {{\n  {body}\n}}\n{caller}", module("mul i32 %x, 2"));
        Folder::of("k.log", log_of(&with("ret i32 1"), &[("InlinerPass", with("unreachable"))]))
            .audit("k.log", status);
    }
    let with =
        |header, body| format!("{}define {header} i32 @h() {{\n  {body}\n}}\n", module("mul i32 %x, 2"));
    let emptied = ("InlinerPass", with("linkonce_odr", "unreachable"));
    let refilled = [emptied.clone(), ("APass", with("linkonce_odr", "ret i32 2"))];
    Folder::of("k.log", log_of(&with("linkonce_odr", "ret i32 1"), &refilled)).audit("k.log", 3);
    let steps = [emptied, ("GlobalDCEPass", module("mul i32 %x, 2"))];
    Folder::of("k.log", log_of(&with("linkonce_odr", "ret i32 1"), &steps)).audit("k.log", 0);
    let calling = with("internal", "ret i32 1") + caller;
    let promising = with("internal range(i32 7, 8)", "unreachable") + "define i32 @g() {\n  ret i32 7\n}\n";
    Folder::of("k.log", log_of(&calling, &[("APass", promising)])).audit("k.log", 1);
    let hidden = [("APass", with("internal", "unreachable"))];
    Folder::of("k.log", log_of(&with("", "ret i32 1"), &hidden)).audit("k.log", 1);
}

#[test]
fn a_last_pass_that_printed_nothing_is_not_proved() {
    let log = log_of(&module("mul i32 %x, 2"), &[]) + "*** IR Pass LoopDeletionPass invalidated ***\n";
    for log in [log.clone(), log + &log_of(&module("mul i32 %x, 2"), &[])] {
        let said = stdout(&Folder::of("k.log", log).run("audit k.log", 3));
        assert!(said.contains("does not show what LoopDeletionPass did"), "{said}");
    }
}

#[test]
fn no_change_hides_in_what_looks_like_something_else() {
    let labelled = |[a, b]: [&str; 2]| {
        let blocks = format!("{a}:   ; preds = %0\n  ret i32 1\n{b}:   ; preds = %0\n  ret i32 2\n");
        format!(
            "; ModuleID = 'k'\ndefine i32 @f(i1 %c) {{\n  br i1 %c, label %note, label %warning\n{blocks}}}\n"
        )
    };
    let swapped = [("APass", labelled(["warning", "note"]))];
    Folder::of("k.log", log_of(&labelled(["note", "warning"]), &swapped)).audit("k.log", 1);

    let asking = |name| {
        let variables =
            format!("@t = internal constant ptr @s\n@s = private constant [12 x i8] c\"{name}\\00\"\n");
        let call = function("call i32 @__nvvm_reflect(ptr @s)");
        format!(
            "; ModuleID = 'k'\n{variables}define void @a() {{\n  ret void\n}}\n{call}declare i32 @__nvvm_reflect(ptr)\n"
        )
    };
    let misspelt = [("APass", asking("__CUDA_ARCX"))];
    Folder::of("k.log", log_of(&asking("__CUDA_ARCH"), &misspelt)).audit("k.log", 1);

    let tagged = |ty| {
        let types = "!1 = distinct !{!\"int\", !3}\n!2 = distinct !{!\"int\", !3}\n!3 = !{!\"root\"}\n";
        let store = "define void @f(ptr %p) {\n  store i32 1, ptr %p, !tbaa !0\n  ret void\n}\n";
        format!("; ModuleID = 'k'\n{store}!0 = !{{!{ty}, !{ty}, i64 0}}\n{types}")
    };
    Folder::of("k.log", log_of(&tagged(1), &[("APass", tagged(2))])).audit("k.log", 3);

    let assuming = |bundle| {
        format!(
            "; ModuleID = 'k'\ndefine void @f(ptr %p) {{\n  call void @llvm.assume(i1 true){bundle}\n  ret void\n}}\n"
        )
    };
    let log = format!(
        "*** IR Dump After Early CSE (early-cse) ***\n{}",
        assuming(r#" [ "align"(ptr %p, i64 64) ]"#)
    );
    let folder = Folder::of("k.log", log);
    folder.write("k.ll", assuming(""));
    folder.audit("k.ll --log k.log", 3);

    let bounded = |size| {
        let kernel = "define ptx_kernel void @k(ptr %p) {\n  store i32 1, ptr %p\n  ret void\n}\n";
        let annotation =
            format!("!nvvm.annotations = !{{!0}}\n!0 = !{{ptr @k, !\"maxntidx\", i32 {size}}}\n");
        format!("; ModuleID = 'k'\ndefine void @a() {{\n  ret void\n}}\n{kernel}{annotation}")
    };
    Folder::of("k.log", log_of(&bounded(256), &[("APass", bounded(1))])).audit("k.log", 3);

    let with_asm = |[a, b]: [&str; 2]| {
        format!("{}module asm \"{a} = 1\"\nmodule asm \"{b} = 2\"\n", module("mul i32 %x, 2"))
    };
    let before = with_asm(["a", "b"]);
    let after = with_asm(["b", "a"]).replace("b = 1", "b = 2").replace("a = 2", "a = 1");
    Folder::of("k.log", log_of(&before, &[("APass", after)])).audit("k.log", 3);
}

#[test]
fn reports_hold_each_step_and_names_stay_text() {
    let folder = Folder::of("k.log", planted(module).replace("@f(", "@\"<b>\\1B&\"("));
    let output = folder.run("audit k.log --junit k.xml --report k.html", 1);
    let (xml, page) = (folder.read("k.xml"), folder.read("k.html"));
    assert!(
        xml.contains(r#"tests="2" failures="1" errors="0""#) && xml.contains("2 BPass on @&quot;&lt;b&gt;"),
        "{xml}"
    );
    assert!(page.contains("BPass is wrong at step 2") && !page.contains("<b>"));
    assert!(!output.stdout.contains(&0x1B));
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::of("k.log", planted(module));
    for arguments in
        ["--report k.log", "--junit k.log", "--report r --junit r", "--save k.log/in", "--report - --junit -"]
    {
        assert_eq!(stdout(&folder.run(&format!("audit k.log {arguments}"), 2)), "");
    }
    assert_eq!(folder.read("k.log"), planted(module));
}
