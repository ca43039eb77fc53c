//! The options of the passes: each changes what is done, and takes LLVM's spellings.

use std::io::Write;
use std::process::{Command, Stdio};

use veriptx::ir::text;
use veriptx::pipeline::Pipeline;

/// The rules that fire, with an option set or not.
fn rules(pass: &str, option: Option<(&str, &str)>, source: &str) -> Vec<&'static str> {
    let mut pipeline = Pipeline::parse(pass).unwrap();
    option.into_iter().for_each(|(name, value)| pipeline.set_option(name, value).unwrap());
    let (_, report) = pipeline.run_unproved(text::parse(source).unwrap()).unwrap();
    report.rewrites().map(|(_, rewrite)| rewrite.rule).collect()
}

#[track_caller]
fn assert_stops(pass: &str, option: (&str, &str), rule: &str, source: &str) {
    assert!(rules(pass, None, source).contains(&rule), "`{rule}` does not fire by default");
    assert!(!rules(pass, Some(option), source).contains(&rule), "`{rule}` still fires with {option:?}");
}

/// A dead store to `%p`, with `count` pieces of code before its overwrite.
fn overwritten_after(count: usize, piece: impl Fn(usize) -> String) -> String {
    let between: String = (0..count).map(|index| piece(index) + "\n").collect();
    format!(
        "define void @f(ptr noalias %p, ptr %q, i1 %c) {{\nstore i32 1, ptr %p\n{between}store i32 2, ptr %p\nret void\n}}"
    )
}

fn other_store(index: usize) -> String {
    format!("%q{index} = getelementptr i64, ptr %q, i64 {index}\nstore i8 0, ptr %q{index}")
}

fn other_load(index: usize) -> String {
    format!("%x{index} = load i32, ptr %q")
}

fn new_block(index: usize) -> String {
    format!("br label %b{index}\nb{index}:\n{}", other_store(index))
}

#[test]
fn dse_can_be_switched_off() {
    let source = overwritten_after(0, other_store);
    assert_stops("dse", ("enable-dse", "false"), "overwritten", &source);
    assert_stops("dse", ("disable-DeadStoreEliminationPass", "true"), "overwritten", &source);
}

#[test]
fn without_memory_ssa_dse_stays_in_each_block() {
    let off = ("enable-dse-memoryssa", "false");
    assert_stops("dse", off, "overwritten", &overwritten_after(1, new_block));
    assert_eq!(rules("dse", Some(off), &overwritten_after(1, other_store)), ["overwritten"]);
}

#[test]
fn cached_clobbers_keep_other_loads_out_of_the_scan() {
    assert_stops(
        "dse",
        ("dse-optimize-memoryssa", "false"),
        "overwritten",
        &overwritten_after(200, other_load),
    );
}

#[test]
fn a_write_that_reaches_a_limit_stays() {
    let (stores, blocks) = (overwritten_after(11, other_store), overwritten_after(11, new_block));
    assert_stops("dse", ("dse-memoryssa-scanlimit", "11"), "overwritten", &stores);
    assert_stops("dse", ("dse-memoryssa-walklimit", "10"), "overwritten", &stores);
    assert_stops("dse", ("dse-memoryssa-path-check-limit", "10"), "overwritten", &blocks);
    assert_stops("dse", ("dse-memoryssa-otherbbs-cost", "8"), "overwritten", &blocks);
    for just_enough in [
        ("dse-memoryssa-scanlimit", "12"),
        ("dse-memoryssa-walklimit", "11"),
        ("dse-memoryssa-path-check-limit", "11"),
        ("dse-memoryssa-otherbbs-cost", "7"),
    ] {
        assert_eq!(rules("dse", Some(just_enough), &blocks), ["overwritten"], "{just_enough:?}");
    }
}

const BY_PARTS: &str = "
    define void @f(ptr %p, i64 %x, i32 %y) {
      %high = getelementptr i8, ptr %p, i64 4
      store i64 %x, ptr %p
      store i32 %y, ptr %p, align 8
      store i32 %y, ptr %high
      ret void
    }";

#[test]
fn tracking_by_byte_can_be_limited_or_switched_off() {
    let long_fill = "
        define void @f(ptr %p, i128 %x) {
          call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 64, i1 false)
          store i128 %x, ptr %p
          ret void
        }";
    let off = ("enable-dse-partial-overwrite-tracking", "false");
    assert_stops("dse", off, "overwritten-by-parts", BY_PARTS);
    assert_stops("dse", off, "trimmed", long_fill);
    assert_stops("dse", ("dse-memoryssa-partial-store-limit", "1"), "overwritten-by-parts", BY_PARTS);
}

#[test]
fn folding_and_merging_can_be_switched_off() {
    let foldable = "define void @f(ptr %p) {\nstore i32 0, ptr %p\nstore i8 1, ptr %p\nret void\n}";
    for off in [("enable-dse-partial-store-merging", "0"), ("dse-memoryssa-no-partial-store-merging", "1")] {
        assert_stops("dse", off, "merged", BY_PARTS);
        assert_stops("dse", off, "folded", foldable);
    }
}

#[test]
fn bdce_can_be_switched_off_or_kept_to_short_functions() {
    let source = "define i8 @f(i32 %x) {\n%y = or i32 %x, 256\n%z = trunc i32 %y to i8\nret i8 %z\n}";
    for off in [("enable-bdce", "false"), ("disable-bdce", "true"), ("bdce-max-instructions", "2")] {
        assert_stops("bdce", off, "needless-operation", source);
    }
    assert_eq!(rules("bdce", Some(("bdce-max-instructions", "3")), source), ["needless-operation"]);
}

#[test]
fn a_value_that_needs_too_many_visits_has_all_its_bits_demanded() {
    // Demand climbs from bit 0 to bit 15, a bit with each visit.
    let source = "
        define i1 @f(i32 %x, i1 %again) {
        entry:
          %seed = or i32 %x, 65536
          br label %loop
        loop:
          %bits = phi i32 [ %seed, %entry ], [ %masked, %loop ]
          %shifted = lshr i32 %bits, 1
          %masked = and i32 %shifted, 32767
          br i1 %again, label %loop, label %exit
        exit:
          %last = trunc i32 %bits to i1
          ret i1 %last
        }";
    assert!(rules("bdce", Some(("bdce-max-iterations", "20")), source).contains(&"needless-operation"));
    assert_eq!(rules("bdce", None, source), [""; 0]);
}

/// The exit status and standard error of `veriptx opt` on a function with one dead store.
fn command(options: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    command.args(["opt", "-"]).args(options.split_whitespace());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // A run that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(overwritten_after(11, other_store).as_bytes());
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn options_take_one_dash_or_two_with_mllvm_or_without() {
    for (options, is_removed) in [
        ("-enable-dse=false", false),
        ("--enable-dse=0", false),
        ("-mllvm -disable-DeadStoreEliminationPass", false),
        ("-mllvm=--dse-memoryssa-walklimit=10", false),
        ("-dse-memoryssa-walklimit 10", false),
        ("-passes=bdce", false),
        ("-disable-DeadStoreEliminationPass -mllvm -enable-dse", true),
        ("-enable-dse -disable-DeadStoreEliminationPass", false),
        ("-dse-memoryssa-walklimit=10 -dse-memoryssa-walklimit=200", true),
    ] {
        let (status, message) = command(options);
        assert_eq!(
            (status, message.contains("1 overwritten")),
            (Some(0), is_removed),
            "{options}: {message}"
        );
    }
}

#[test]
fn a_value_outside_its_range_is_an_error() {
    for (options, complaint) in [
        ("-dse-memoryssa-scanlimit=9", "takes a number from 10 to 500, not `9`"),
        ("-dse-memoryssa-scanlimit=501", "from 10 to 500"),
        ("-dse-memoryssa-walklimit=201", "from 10 to 200"),
        ("-dse-memoryssa-path-check-limit=151", "from 10 to 150"),
        ("-O0 -dse-memoryssa-partial-store-limit=0", "from 1 to 1000"),
        ("-dse-memoryssa-otherbbs-cost=-1", "a number from 0"),
        ("-enable-dse=maybe", "true or false"),
        ("--bdce-narrow=some", "profitable or all"),
        ("-debug-only=gvn", "the topics are demanded-bits, bdce"),
        ("-mllvm -dse-no-such-option", "dse-no-such-option"),
        ("--assume block=0", "X is between 1 and 1024"),
        ("--assume block=32,32,2", "at most 1024 threads"),
        ("--assume grid=1,65536", "Y is between 1 and 65535"),
        ("--assume arg-align=12", "a power of two"),
        ("--assume block=1,2,3,4", "expected block=X,Y,Z"),
        ("--assume block=32 --assume block=64", "assume either"),
    ] {
        let (status, message) = command(options);
        assert!(status == Some(2) && message.contains(complaint), "{options}: {message}");
    }
}
