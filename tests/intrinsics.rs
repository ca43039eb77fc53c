//! Every row of the intrinsic table that has its own PTX is emitted, and assembled for the oldest GPU that it names.

use std::collections::BTreeMap;
use std::process::Command;

use veriptx::verify::Validated;
use veriptx::{ir, ptx};
use veriptx_ir::intrinsics::{self, Intrinsic};

/// A pointer in the space that the name implies: `cp.async...shared.global` takes one of each.
fn pointer_type(name: &str, position: usize) -> &'static str {
    match position {
        _ if name.contains("isspacep") || !name.contains(".shared") => "ptr",
        0 => "ptr addrspace(3)",
        _ => "ptr addrspace(1)",
    }
}

/// A function that calls the intrinsic with registers and then with constants, and keeps both results.
fn caller(row: &Intrinsic, number: usize) -> String {
    let (result, params) = row.signature.trim_end_matches(')').split_once('(').expect("a signature");
    let (mut formals, mut registers, mut constants) = (vec!["ptr %out".to_owned()], Vec::new(), Vec::new());
    for (position, word) in params.split(", ").filter(|word| !word.is_empty()).enumerate() {
        let ty =
            if word == "ptr" { pointer_type(row.name, position) } else { word.trim_start_matches("imm ") };
        // Barriers count threads in whole warps, and nothing else minds.
        let constant = if ty == "i32" && position > 0 && row.name.contains("barrier") {
            "32"
        } else {
            "zeroinitializer"
        };
        formals.push(format!("{ty} %a{position}"));
        constants.push(format!(
            "{ty} {}",
            if row.name.contains("pending") { format!("%a{position}") } else { constant.into() }
        ));
        registers.push(if word.starts_with("imm ") {
            format!("{ty} 1")
        } else {
            format!("{ty} %a{position}")
        });
    }
    let call = |(args, value): (Vec<String>, &str)| {
        let call = format!("call {result} @llvm.{}({})", row.name, args.join(", "));
        match result {
            "void" => format!("{call}\n"),
            _ => format!("{value} = {call}\nstore volatile {result} {value}, ptr %out\n"),
        }
    };
    let body = [(registers, "%r"), (constants, "%c")].map(call).concat();
    format!("define void @f{number}({}) {{\n{body}ret void\n}}\n", formals.join(", "))
}

#[test]
fn ptxas_assembles_every_template() {
    let mut modules: BTreeMap<(u32, u32), String> = BTreeMap::new();
    for (number, row) in intrinsics::all().filter(|row| row.ptx.is_some()).enumerate() {
        modules.entry((row.since, row.version)).or_default().push_str(&caller(row, number));
    }
    let scratch = tempfile::tempdir().unwrap();
    for ((since, _), text) in modules {
        let mut options = ptx::Options::default();
        options.arch = format!("sm_{since}").parse().unwrap();
        let module = Validated::new(ir::text::parse(&text).unwrap()).unwrap();
        let file = scratch.path().join("rows.ptx");
        std::fs::write(&file, ptx::emit(&module, &options).unwrap().text).unwrap();
        let mut ptxas = Command::new("ptxas");
        ptxas
            .arg(format!("-arch={}", options.arch))
            .args(["-c", "-O0", "-o"])
            .arg(scratch.path().join("rows.o"));
        let output = ptxas.arg(&file).output().expect("ptxas is on PATH, where `./x test` puts it");
        assert!(output.status.success(), "sm_{since}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn each_row_is_found_by_its_own_name() {
    for row in intrinsics::all() {
        let name = format!("llvm.{}", row.name.replace('*', "member"));
        assert!(intrinsics::lookup(&name).is_some_and(|found| std::ptr::eq(found, row)), "{name}");
    }
}

#[test]
fn an_older_gpu_is_refused_by_name() {
    let mut options = ptx::Options::default();
    options.arch = "sm_70".parse().unwrap();
    for row in intrinsics::all().filter(|row| row.ptx.is_some() && row.since > 70) {
        let module = Validated::new(ir::text::parse(&caller(row, 0)).unwrap()).unwrap();
        let error = ptx::emit(&module, &options).unwrap_err().to_string();
        let expected =
            format!("`llvm.{}` needs sm_{} or newer, and the target is sm_70", row.name, row.since);
        assert!(error.contains(&expected), "{error}");
    }
}
