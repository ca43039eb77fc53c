//! What each rule does, in a line.

use crate::passes::simplify::Rules;

/// Each line is the passes, the rule, and its meaning.
const MEANINGS: &str = include_str!("rules.txt");

/// A rule of the e-graph is shown as it is written.
pub(super) fn describe(pass: &str, rule: &str) -> Option<String> {
    let meaning = |line: &str| {
        let (passes, rest) = line.split_once(' ')?;
        let meaning = rest.strip_prefix(rule)?.strip_prefix(": ")?;
        passes.split(',').any(|it| it == pass).then(|| meaning.to_owned())
    };
    MEANINGS.lines().find_map(meaning).or_else(|| Rules::built_in_text(rule).filter(|_| pass == "simplify"))
}

#[test]
fn every_rule_has_a_description() {
    let passes = crate::passes::all();
    let rules = passes.iter().flat_map(|pass| pass.rules().into_iter().map(|rule| (pass.name(), rule)));
    assert_eq!(Vec::from_iter(rules.filter(|(pass, rule)| describe(pass, rule).is_none())), []);
    assert_eq!(describe("simplify", "sub-self").unwrap(), "(sub x x) => 0");
}
