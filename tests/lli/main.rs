//! Random programs give the same results in our executor as in LLVM's lli, from their IR and from our PTX.
//!
//! The programs have no undefined behaviour, and depend on nothing that LLVM leaves to the target.
//! `LLI_SEEDS=100` tries that many of each kind.

mod control;
mod floats;
mod integers;
mod memory;
mod program;
mod types;
mod vectors;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::program::Program;
use crate::types::{FLOATS, Type};

const STEPS: usize = 120;

#[derive(PartialEq)]
enum Forms {
    Ir,
    IrAndPtx,
}

fn output(command: &mut Command) -> Vec<u8> {
    let done = command.output().expect("the command starts");
    assert!(done.status.success(), "{command:?}: {}\n{}", done.status, String::from_utf8_lossy(&done.stderr));
    done.stdout
}

fn lli() -> Command {
    let mut command = Command::new("lli-22");
    command.arg("-O0");
    if cfg!(target_arch = "x86_64") {
        // These instructions flush subnormals as they round to `bfloat`.
        command.arg("-mattr=-avx512bf16,-avxneconvert");
    }
    command
}

fn veriptx() -> Command {
    Command::new(env!("CARGO_BIN_EXE_veriptx"))
}

fn run(file: &Path, launch: &Path) -> Vec<u64> {
    let printed = output(veriptx().arg("run").arg(file).arg("--launch").arg(launch));
    let mut buffers: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    serde_json::from_value(buffers["out"].take()).unwrap()
}

/// The files of a program that fails are kept.
fn compare(program: &Program, forms: &Forms) {
    let folder = tempfile::tempdir().unwrap().keep();
    let [host, ir, ptx, launch] =
        ["host.ll", "gpu.ll", "gpu.ptx", "launch.json"].map(|name| folder.join(name));
    let arguments = json!([
        {"name": "in", "buffer": "u64", "data": program.inputs},
        {"name": "out", "buffer": "u64", "len": program.results.len()},
    ]);
    let one_thread = json!({"kernel": "test", "grid": [1, 1, 1], "block": [1, 1, 1], "args": arguments});
    fs::write(&launch, one_thread.to_string()).unwrap();
    fs::write(&host, program.for_host()).unwrap();
    fs::write(&ir, program.for_gpu()).unwrap();

    let printed = output(lli().arg(&host));
    let expected: Vec<_> = printed.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
    assert_eq!(expected.len(), program.results.len());
    let check = |file: &Path| {
        let found = run(file, &launch);
        assert_eq!(found.len(), expected.len());
        for ((found, expected), origin) in found.iter().zip(&expected).zip(&program.results) {
            assert!(
                found == expected,
                "{}: {found:#x}, but {expected:#x} in lli, from {origin}",
                file.display()
            );
        }
    };
    check(&ir);
    if *forms == Forms::IrAndPtx {
        output(veriptx().args(["opt", "--passes=", "--emit=ptx", "-o"]).arg(&ptx).arg(&ir));
        check(&ptx);
    }
    fs::remove_dir_all(folder).unwrap();
}

fn agree(forms: Forms, step: impl Fn(&mut Program)) {
    if lli().arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "lli-22 is not installed");
        // The test harness would swallow `eprintln!`.
        let notice = b"lli-22 is not installed, so nothing was compared with it\n";
        return std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
    }
    for seed in 0..std::env::var("LLI_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let mut program = Program::new(seed);
        (0..STEPS).for_each(|_| step(&mut program));
        compare(&program, &forms);
    }
}

#[test]
fn integers() {
    agree(Forms::IrAndPtx, |program| {
        let ty = program.integer_type();
        integers::step(program, ty);
    });
}

#[test]
fn integers_too_wide_for_ptx() {
    agree(Forms::Ir, |program| {
        let ty = Type::int(program.pick(&[129, 160, 192, 255, 256]));
        if program.rng.u8(..4) == 0 {
            floats::wide_conversion(program, ty)
        } else {
            integers::step(program, ty)
        }
    });
}

#[test]
fn floats() {
    agree(Forms::IrAndPtx, |program| {
        let ty = program.pick(&FLOATS);
        floats::step(program, ty);
    });
}

#[test]
fn vectors() {
    agree(Forms::IrAndPtx, vectors::step);
}

#[test]
fn control_flow() {
    agree(Forms::IrAndPtx, |program| control::step(program, 2));
}

#[test]
fn memory() {
    agree(Forms::IrAndPtx, memory::step);
}
