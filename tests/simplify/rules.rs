use std::fs;
use std::path::Path;

use rayon::prelude::*;
use veriptx::internal::Rules;
use veriptx::verify::{Solver, Verdict};

/// The obligations that fail, and how.
fn failures(rules: &Rules) -> Vec<(String, Verdict)> {
    let (solver, obligations) = (Solver::default(), Vec::from_iter(rules.obligations()));
    let outcomes = obligations.par_iter().with_max_len(8).map(|it| (it.name(), it.prove(&solver)));
    outcomes.filter_map(|(name, outcome)| Some((name, outcome.err()?.verdict))).collect()
}

#[track_caller]
fn assert_refuted(text: &str, expected: &[&str]) {
    let expected: Vec<_> = expected.iter().map(|name| (name.to_string(), Verdict::Refuted)).collect();
    assert_eq!(failures(&Rules::parse(text).unwrap()), expected);
}

#[test]
fn every_rule_is_proved() {
    assert_eq!(failures(Rules::built_in()), []);
}

#[test]
fn every_rule_has_a_file_test_and_a_twin() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ll/simplify/rules");
    let files = fs::read_dir(folder).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let text: String = files.filter(|text| text.contains("; twins: .not\n")).collect();
    let definitions: Vec<_> = text.lines().filter(|line| line.starts_with("define ")).collect();
    let wanted = Rules::built_in().names().flat_map(|rule| [format!("@{rule}("), format!("@{rule}.not(")]);
    let missing: Vec<_> = wanted.filter(|name| !definitions.iter().any(|line| line.contains(name))).collect();
    assert!(missing.is_empty(), "no function is named {missing:?}");
}

#[test]
fn obligations_name_each_choice_of_widths() {
    let rules = Rules::parse("a: (and x x) => x  b: (zext (trunc:8 x)) => (and x 255)").unwrap();
    let names: Vec<_> = rules.obligations().map(|obligation| obligation.name()).collect();
    let expected = "a/i1 a/i8 a/i16 a/i32 a/i64 a/applies b/i16,i8 b/i32,i8 b/i64,i8 b/applies";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn a_rule_is_refuted_at_the_widths_where_it_is_wrong() {
    assert_refuted("r: (sub x y) => (add x y)", &["r/i8", "r/i16", "r/i32", "r/i64"]);
    assert_refuted("r: (and x 255) => x", &["r/i16", "r/i32", "r/i64"]);
    assert_refuted("r: (slt x 1) => (sle x 0)", &["r/i1"]);
}

#[test]
fn one_bad_constant_refutes_a_rule() {
    assert_refuted("r: (ule x:64 C) => (ult x (add C 1))", &["r/i64"]);
    assert_refuted("r: (ule x:64 C) => (ult x (add C 1)) if (ne C -1)", &[]);
}

#[test]
fn cases_cover_every_amount() {
    let wrong_at = |amount: u32| format!("r: (shl x:8 K) => (xor (shl x K) (zext (eq K {amount})))");
    for amount in [0, 7, 8, 9, 255] {
        assert_refuted(&wrong_at(amount), &["r/i8"]);
    }
    assert_refuted("r: (sdiv x:8 2^K) => (ashr x K)", &["r/i8"]);
}

#[test]
fn known_bits_may_be_any_of_the_true_ones() {
    assert_refuted("r: (and x:32 C) => x if (eq (or (zeros x) C) -1)", &[]);
    assert_refuted("r: (and x:32 C) => 0 if (eq (and (ones x) C) 0)", &["r/i32"]);
}

#[test]
fn a_condition_that_is_never_true_is_no_proof() {
    assert_refuted("r: (add x C) => x if (ult C 0)", &["r/applies"]);
    assert_refuted("r: (add x y) => x if (eq (zeros x) -1) (ne (ones x) 0)", &["r/applies"]);
}

#[test]
fn malformed_rules_are_errors() {
    let nested = format!("r: {}x", "(abs ".repeat(1000));
    let cases = [
        ("r: (zext x) => x", "well typed at no width"),
        ("r: (add x:8 y:16) => x", "well typed at no width"),
        ("r: (add x:7 0) => x", "well typed at no width"),
        ("r: (add x 0) => y", "does not bind `y`"),
        ("r: (add x 0) => (trunc (zext x))", "does not settle every width"),
        ("r: (add x y) => x if (eq y 0)", "only ask of constants and known bits"),
        ("r: (add C D) => C", "an operation on some value"),
        ("r: (add x) => x", "there is no `add`"),
        ("r: (add x 0) => x  r: (or x 0) => x", "another rule has this name"),
        ("r: (add x 0) x", "expected `=>`"),
        ("r: (add x 0", "expected a word"),
        ("let (not x) = (xor x -1)  r: (not x x) => x", "takes 1 operands"),
        (&nested, "nested too deeply"),
    ];
    for (text, expected) in cases {
        let message = Rules::parse(text).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(message.starts_with("in `r`: ") && message.contains(expected), "{text}: {message}");
    }
}
