//! Launch files, and the executor as a library.

use veriptx::ir::exec::{self, Options};
use veriptx::ir::text::parse;
use veriptx::launch::LaunchFile;

fn launch(rest: &str) -> String {
    format!(r#"{{"kernel": "k", "grid": 1, "block": [8, 1, 1], {rest}}}"#)
}

#[test]
fn a_complaint_names_its_field() {
    let buffer = |fields: &str| launch(&format!(r#""args": [{{"name": "a", {fields}}}]"#));
    for (text, complaint) in [
        ("[]".into(), "the launch: expected an object, found a list of 0"),
        (r#"{"kernel": "k", "grid": 1}"#.into(), "block: this field is missing"),
        (
            r#"{"kernel": "k", "grid": [1, -1], "block": 1}"#.into(),
            "grid[1]: expected an integer from 0 to 4294967295, found -1",
        ),
        (launch(r#""shared": 4"#), "shared: there is no such field here"),
        (launch(r#""schema": 2, "new": 1"#), "schema: expected version 1"),
        (launch(r#""rtol": -1"#), "rtol: expected a number that is not negative"),
        (launch(r#""expect": {"b": []}"#), "expect.b: no buffer has this name"),
        (
            launch(r#""args": [{"name": "a", "buffer": "u8", "len": 2}], "expect": {"a": [1]}"#),
            "expect.a: expected the buffer's 2 values",
        ),
        (
            buffer(r#""buffer": "u8", "data": [1, 256]"#),
            "args[0].data[1]: expected an integer from 0 to 255, found 256",
        ),
        (buffer(r#""buffer": "i32", "data": [1.5]"#), "args[0].data[0]: expected an integer"),
        (
            buffer(r#""buffer": "f32", "data": [1e300]"#),
            "args[0].data[0]: expected a number that fits in f32",
        ),
        (buffer(r#""buffer": "f128", "len": 1"#), "args[0].buffer: expected i8, u8"),
        (
            buffer(r#""buffer": "u64", "len": 4000000000"#),
            "args[0].len: the buffers would take more than 2 GiB",
        ),
        (buffer(r#""buffer": "u8", "data": [1], "len": 2"#), "args[0].len: expected 1, the length of `data`"),
        (buffer(r#""scalar": "i32""#), "args[0].value: this field is missing"),
        (buffer(r#""value": 1"#), "args[0]: an argument needs `buffer`, `scalar` or `bytes`"),
        ("{\n\"kernel\": }".into(), "this is not JSON"),
    ] {
        let error = LaunchFile::parse(&text).unwrap_err().to_string();
        assert!(error.starts_with(complaint), "{text}: {error}");
    }
}

#[test]
fn numbers_come_back_as_they_went_in() {
    let module = parse("define ptx_kernel void @k(ptr %a, ptr %b, ptr %c) {\n ret void\n}").unwrap();
    let args = r#""args": [{"name": "NaN \" big", "buffer": "u64", "data": [18446744073709551615, 3.0]},
        {"name": "small", "buffer": "i8", "data": [-128, 127]},
        {"name": "floats", "buffer": "f32", "data": [0.1, -0.0, 1e-45, NaN, "inf", -Infinity]}]"#;
    let file = LaunchFile::parse(&launch(args)).unwrap();
    let shown = file.show_buffers(&exec::run(&module, &file.launch, &Options::default()).unwrap());
    let wanted = r#"{"NaN \" big": [18446744073709551615, 3],
 "small": [-128, 127],
 "floats": [0.1, -0.0, 1e-45, "NaN", "Infinity", "-Infinity"]}"#;
    assert_eq!(shown, wanted);
}

#[test]
fn floats_compare_within_the_tolerance_and_other_buffers_must_not_change() {
    let module =
        parse("define ptx_kernel void @k(ptr %a) {\n store float 100.0, ptr %a\n ret void\n}").unwrap();
    let compare = |rest: &str| {
        let file = LaunchFile::parse(&launch(&format!(
            r#""args": [{{"name": "a", "buffer": "f32", "len": 1}}], {rest}"#
        )))
        .unwrap();
        file.compare(&exec::run(&module, &file.launch, &Options::default()).unwrap()).is_ok()
    };
    assert!(compare(r#""expect": {"a": [100.5]}, "rtol": 0.01"#));
    assert!(!compare(r#""expect": {"a": [100.5]}, "rtol": 0.001"#));
    assert!(!compare(r#""expect": {}"#));
}

#[test]
fn the_seed_decides_the_order_of_threads() {
    let tickets = "define ptx_kernel void @k(ptr %counter, ptr %out) {
        %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        %ticket = atomicrmw add ptr %counter, i32 1 monotonic
        %slot = getelementptr i32, ptr %out, i32 %ticket
        store i32 %tid, ptr %slot
        ret void
    }";
    let args = r#""args": [{"name": "counter", "buffer": "i32", "len": 1}, {"name": "out", "buffer": "i32", "len": 8}]"#;
    let (module, file) = (parse(tickets).unwrap(), LaunchFile::parse(&launch(args)).unwrap());
    let order = |seed| {
        let mut options = Options::default();
        options.seed = seed;
        file.show_buffers(&exec::run(&module, &file.launch, &options).unwrap())
    };
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn the_example_gives_its_answer() {
    let file = LaunchFile::parse(include_str!("../examples/particles.json")).unwrap();
    let outcome = exec::run(
        &parse(include_str!("../examples/particles.ll")).unwrap(),
        &file.launch,
        &Options::default(),
    )
    .unwrap();
    assert!(file.has_expectations() && outcome.fault.is_none() && outcome.warnings.is_empty());
    assert_eq!(file.compare(&outcome), Ok(()));
}
