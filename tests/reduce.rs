//! `veriptx reduce` keeps a failure, and little else.

use std::process::{Command, Output};

use arbitrary::{Arbitrary, Unstructured};
use veriptx::internal::fuzz::Kernel;
use veriptx::internal::reduce;
use veriptx::ir::text::parse;

fn veriptx_reduce(file: &str, flags: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(["reduce", file]).args(flags).output().unwrap()
}

#[test]
fn a_kernel_shrinks_to_what_a_command_looks_for() {
    let output = veriptx_reduce("examples/particles.ll", &["--test", "grep -q 'store float' \"$1\""]);
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && text.contains("store float") && text.lines().count() <= 10,
        "{output:?}"
    );
}

#[test]
fn branches_and_loops_go_too() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut draw = || {
        let bytes: Vec<u8> = (0..300).map(|_| rng.u8(..)).collect();
        Kernel::arbitrary(&mut Unstructured::new(&bytes)).unwrap().text
    };
    let kernels =
        std::iter::repeat_with(&mut draw).filter(|text| text.contains(" phi ") && text.contains(" xor "));
    for text in kernels.take(3) {
        let small = reduce(parse(&text).unwrap(), |module| module.to_string().contains(" xor "));
        assert_eq!(small.definitions().flat_map(|function| function.insts()).count(), 2, "{small}");
    }
}

#[test]
fn a_refuted_pair_stays_refuted() {
    let test = format!("'{}' check \"$1\"; test $? = 1", env!("CARGO_BIN_EXE_veriptx"));
    let output = veriptx_reduce("proofs/pairs/bits/branch_demands_bits.ll", &["--test", &test]);
    let small = parse(&String::from_utf8_lossy(&output.stdout)).unwrap();
    assert!(
        small.definitions().count() == 2 && small.definitions().all(|it| it.insts().count() <= 3),
        "{small}"
    );
}

#[test]
fn an_input_that_does_not_fail_is_an_error() {
    for (flags, message) in [
        (&["--test", "false"][..], "does not exit with 0 on the input"),
        (&["--launch", "examples/particles.json"], "shows no fault"),
    ] {
        let output = veriptx_reduce("examples/particles.ll", flags);
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(message),
            "{output:?}"
        );
    }
}
