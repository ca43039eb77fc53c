//! `--report FILE.html`, as Chromium shows it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::{EXAMPLE, has, veriptx};

const HOSTILE: &str = "<img src=x onerror=alert(1)></pre>&amp;";

/// What `page.js` finds in the page that the command writes.
fn inspect(arguments: &str, input: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    veriptx(folder.path(), &format!("{arguments} --report page.html"), input.as_bytes());
    let path = folder.path().join("page.html");
    let page = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("{page}<script>{}</script>", include_str!("page.js"))).unwrap();

    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
                 --disable-sync --window-size=1400,900 --user-data-dir=profile --dump-dom";
    // Chromium's sandbox refuses root.
    let as_root = (fs::metadata(&path).unwrap().uid() == 0).then_some("--no-sandbox");
    let output =
        Command::new("chromium").current_dir(&folder).args(flags.split(' ')).args(as_root).arg(path).output();
    let dom = String::from_utf8(output.unwrap().stdout).unwrap();
    let found = dom.split_once("<script>").unwrap().1.split_once("</script>").unwrap().0;
    let found: Value = serde_json::from_str(found).unwrap();
    assert_eq!(
        (&found["deadLinks"], &found["foreign"], &found["sideBySide"]),
        (&json!([]), &json!([]), &json!(true))
    );
    found
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn each_rewrite_leads_to_its_line_and_its_rule() {
    if !has("chromium") {
        return;
    }
    let found =
        inspect("opt - --passes=dse,bdce --emit=ptx --assume block=64", &format!("{EXAMPLE}\n; {HOSTILE}"));
    assert_eq!(found["panes"], json!(["<stdin>", "optimized", "PTX"]));
    assert!(
        text(&found["row"]).contains("dse\toverwritten\tproved") && text(&found["row"]).contains(" ms"),
        "{found}"
    );
    let [line, rule] = [0, 1].map(|index| &found["followed"][index]);
    assert!(text(&line["text"]).trim().starts_with("store") && line["isVisible"] == true, "{line}");
    assert!(text(&rule["text"]).contains("a later one covers it") && rule["isVisible"] == true, "{rule}");
    assert!(text(&found["text"]).contains("block=64,1,1") && text(&found["text"]).contains(HOSTILE));
}

#[test]
fn a_counterexample_is_shown_with_its_names_escaped() {
    if !has("chromium") {
        return;
    }
    let half = |name, op| {
        format!(
            "define i8 @{name}(i8 %\"{HOSTILE}\") {{\n  %r = {op} i8 %\"{HOSTILE}\", 1\n  ret i8 %r\n}}\n"
        )
    };
    let found = inspect("check -", &(half("src", "add") + &half("tgt", "sub")));
    assert_eq!(found["panes"], json!(["<stdin>", "@tgt"]));
    assert!(text(&found["text"]).contains("1 refuted"));
    assert!(text(&found["counterexample"]).contains(HOSTILE), "{found}");
}
