//! The gate fails for each of its reasons, and says which.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const RIGHT: &str = include_str!("../proofs/pairs/bits/identity_under_hash_rounds.ll");
const WRONG: &str = include_str!("../proofs/pairs/bits/return_demands_bits.ll");
const KERNEL: &str = include_str!("../proofs/kernels/dead_stores.ll");

struct Folder(TempDir);

impl Folder {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn blessed() -> Self {
        let folder = Self::of(&[("right.ll", RIGHT), ("wrong.ll", WRONG), ("kernel.ll", KERNEL)]);
        folder.gives("--bless", 0, "3 items");
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit_baseline(&self, edit: impl FnOnce(&mut Value)) {
        let mut baseline = serde_json::from_str(&self.read("baseline.json")).unwrap();
        edit(&mut baseline);
        self.write("baseline.json", &baseline.to_string());
    }

    #[track_caller]
    fn gives(&self, flags: &str, status: i32, message: &str) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
        let output = command
            .current_dir(&self.0)
            .args(["prove", "."])
            .args(flags.split_whitespace())
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains(message), "{}: {said}", output.status);
    }
}

fn unlabelled(pair: &str) -> String {
    pair.replace("; expect:", "; was")
}

#[test]
fn the_baseline_is_the_same_for_any_number_of_jobs() {
    let folder = Folder::blessed();
    let first = folder.read("baseline.json");
    folder.gives("", 0, "0 failed");
    folder.gives("--bless -j1", 0, "wrote");
    assert_eq!(folder.read("baseline.json"), first);
}

#[test]
fn a_changed_verdict_fails() {
    let folder = Folder::blessed();
    folder.write("right.ll", &unlabelled(WRONG));
    folder.write("wrong.ll", &unlabelled(RIGHT));
    folder.gives("", 1, "changed verdict: right.ll: it was proved, and is refuted");
    folder.gives("", 1, "changed verdict: wrong.ll: it was refuted, and is proved");
    folder.gives("--bless", 1, "right.ll: it is refuted, and does not say `; expect: refuted`");
    folder.write("right.ll", WRONG);
    folder.gives("--bless", 0, "wrote");
    folder.gives("", 0, "0 failed");
}

#[test]
fn a_kernel_keeps_its_ptx_proof_and_its_model() {
    let kernel = |body: &str| format!("; passes: dse\ndefine void @k(ptr %p) {{\n {body}\n ret void\n}}\n");
    let folder = Folder::of(&[("k.ll", &kernel(""))]);
    folder.gives("--bless", 0, "wrote");
    assert!(folder.read("baseline.json").contains(r#""ptx":"proved""#));
    folder.write("k.ll", &(kernel("call void @llvm.nvvm.nothing()") + "declare void @llvm.nvvm.nothing()"));
    folder.gives("", 1, "lost proof: k.ll: the PTX of @k is no longer proved: there is no PTX");
    folder.write("k.ll", &kernel("%x = va_arg ptr %p, i32"));
    folder.gives("", 1, "lost proof: k.ll: @k is no longer optimized, for want of a model of va_arg");
    folder.gives("--bless", 0, "wrote");
    assert!(folder.read("baseline.json").contains(r#""unmodelled":{"k":"va_arg"}"#));
    folder.gives("", 0, "0 failed");
}

#[test]
fn a_misspelt_directive_is_an_error_and_prose_is_not() {
    let with = |comment: &str| Folder::of(&[("a.ll", &format!("; {comment}\n{}", unlabelled(RIGHT)))]);
    for comment in [
        "expected: refuted",
        "exepct: refutd",
        "expect refuted",
        "Expects: proved, since nothing reads it",
        "pass: dse",
        "passes=dse,bdce",
        "asume: block=256",
        "assumption: grid=1,1,1",
    ] {
        with(comment).gives("--bless", 2, "a.ll:1: this looks like a misspelt directive");
    }
    for comment in [
        "why: refuted",
        "Expected: unknown callees keep the store",
        "except: the last lane",
        "assumes: n > 0",
        "passes a pointer, and returns",
        "Function Attrs: nounwind",
    ] {
        with(comment).gives("--bless", 0, "wrote");
    }
}

#[test]
fn a_verdict_that_the_file_rules_out_cannot_be_blessed() {
    let folder = Folder::blessed();
    let before = folder.read("baseline.json");
    folder.write("wrong.ll", &RIGHT.replace("expect: proved", "expect: refuted"));
    folder.gives("--bless", 1, "changed verdict: wrong.ll");
    assert_eq!(folder.read("baseline.json"), before);
}

#[test]
fn a_lost_proof_fails() {
    let folder = Folder::blessed();
    folder.gives("--solver-budget 1", 1, "lost proof: right.ll: it was proved, and is unknown");
    folder.write("kernel.ll", &KERNEL.replace("store i32 0, ptr %flags\n  store i32 %a", "store i32 %a"));
    folder.gives("", 1, "lost proof: kernel.ll: dse/overwritten was proved 1 times, and now 0");
    folder.write("right.ll", &RIGHT.replace("@src", "@one").replace("@tgt", "@two"));
    folder.gives("", 1, "lost proof: right.ll: a pair became a kernel");
    fs::remove_file(folder.0.path().join("right.ll")).unwrap();
    folder.gives("", 1, "lost proof: right.ll: the baseline has it");
}

#[test]
fn a_rule_with_no_proof_fails() {
    let folder = Folder::blessed();
    folder.write("new.ll", RIGHT);
    folder.gives("", 1, "no proof: new.ll: the baseline does not have it");
    folder.write("built-in.txt", "passes\n");
    folder.gives("--bless", 1, "no proof: bdce/narrowed-phi: no kernel has a proved rewrite");
    folder.write("built-in.txt", "normaliser\n");
    folder.gives("--bless --solver-budget 1", 1, "no proof: normaliser/Cancel: it is unknown");
}

#[test]
fn a_tripled_cost_fails_under_the_same_z3() {
    let folder = Folder::blessed();
    let mut cost = 0;
    folder.edit_baseline(|baseline| cost = baseline["entries"]["right.ll"]["cost"].as_u64().unwrap());
    folder.edit_baseline(|baseline| baseline["entries"]["right.ll"]["cost"] = json!(cost / 3 + 1));
    folder.gives("", 0, "0 failed");
    folder.edit_baseline(|baseline| baseline["entries"]["right.ll"]["cost"] = json!(cost / 3));
    folder.gives("", 1, "cost tripled: right.ll");
    folder.edit_baseline(|baseline| baseline["z3"] = json!("4.0"));
    folder.gives("", 0, "costs are not compared");
}

#[test]
fn shards_cover_each_item_once_in_junit() {
    let folder = Folder::blessed();
    folder.write("z<&>.ll", RIGHT);
    folder.gives("--shard 1/2 --junit 1.xml", 0, "2 items");
    folder.gives("--shard 2/2 --junit 2.xml", 1, "2 items");
    let both = folder.read("1.xml") + &folder.read("2.xml");
    for name in ["kernel.ll", "right.ll", "wrong.ll", "z&lt;&amp;&gt;.ll"] {
        assert_eq!(both.matches(&format!("name=\"{name}\"")).count(), 1, "{both}");
    }
    assert!(
        both.contains("tests=\"2\" failures=\"1\"") && both.contains("<failure type=\"no proof\""),
        "{both}"
    );
    folder.gives("--shard 3/2", 2, "expected I/N");
}

#[test]
fn bad_input_is_named_and_loses_nothing() {
    Folder::of(&[]).gives("--bless", 2, "holds no .ll file");
    Folder::of(&[("a.ll", RIGHT)]).gives("", 2, "write one with --bless");
    Folder::of(&[("a.ll", "\ndefine")]).gives("--bless", 2, "a.ll:2:");
    Folder::of(&[("a.ll", "; expect: prooved")]).gives("--bless", 2, "a.ll:1: expected proved");
    Folder::of(&[("a.ll", "  ;passes : des")]).gives("--bless", 2, "no pass named `des`");
    Folder::of(&[("a.ll", "")]).gives("--bless", 2, "defines no function");
    Folder::of(&[("a.ll", &RIGHT.replace("@tgt", "@tgt2"))]).gives("--bless", 2, "only one of @src and @tgt");
    Folder::of(&[("a.ll", &format!(";; Expect: refuted\n{RIGHT}"))]).gives(
        "--bless",
        2,
        "a.ll:2: an earlier line",
    );
    Folder::of(&[("built-in.txt", "rules")]).gives("--bless", 2, "built-in.txt:1: expected simplify");
    for (text, message) in [("{\"schema\": 3}", "version 3"), ("{\"schema\": 1,", "this is no baseline")] {
        let folder = Folder::of(&[("a.ll", RIGHT), ("baseline.json", text)]);
        folder.gives("--bless", 2, message);
        assert_eq!(folder.read("baseline.json"), text);
    }
}

/// The release that wrote version 1 blessed these files, the refuted pair with no `expect` too.
#[test]
fn a_baseline_of_version_1_opens() {
    let (baseline, wrong) = (include_str!("gate-schema-1.json"), unlabelled(WRONG));
    let folder = Folder::of(&[
        ("kernel.ll", KERNEL),
        ("right.ll", RIGHT),
        ("wrong.ll", &wrong),
        ("baseline.json", baseline),
    ]);
    folder.gives("", 0, "the baseline does not guard PTX");
    folder
        .edit_baseline(|baseline| baseline["entries"]["kernel.ll"]["rewrites"]["dse/overwritten"] = json!(2));
    folder.gives("", 1, "dse/overwritten was proved 2 times, and now 1");
    folder.write("wrong.ll", WRONG);
    folder.gives("--bless", 0, "wrote");
    assert!(folder.read("baseline.json").starts_with(r#"{"schema": 2,"#));
}
