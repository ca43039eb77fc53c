//! `veriptx audit`.

mod live;
mod logs;

use std::fs;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

use crate::{stderr, veriptx};

struct Folder(TempDir);

impl Folder {
    fn of(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(name, contents);
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Output {
        let output = veriptx(self.0.path(), arguments, b"");
        assert_eq!(output.status.code(), Some(status), "{}{}", stdout(&output), stderr(&output));
        output
    }

    /// The steps of the report.
    #[track_caller]
    fn audit(&self, arguments: &str, status: i32) -> Vec<Value> {
        let output = self.run(&format!("audit --report - {arguments}"), status);
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["steps"].as_array().unwrap().clone()
    }
}

fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into()
}

/// Each step as its pass and its verdict.
fn verdicts(steps: &[Value]) -> Vec<String> {
    steps
        .iter()
        .map(|it| format!("{} {}", it["pass"].as_str().unwrap(), it["verdict"].as_str().unwrap()))
        .collect()
}
