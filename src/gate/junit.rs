//! A gate's outcomes as JUnit XML, which CI systems show as tests.

use super::Outcome;

pub fn junit(outcomes: &[Outcome]) -> String {
    let case = |Outcome { name, regression, .. }: &Outcome| {
        let (class, name) = name.rsplit_once('/').unwrap_or(("proofs", name));
        let start = format!("    <testcase classname=\"{}\" name=\"{}\"", escaped(class), escaped(name));
        match regression {
            None => start + "/>\n",
            Some((kind, why)) => {
                format!("{start}><failure type=\"{kind}\" message=\"{}\"/></testcase>\n", escaped(why))
            }
        }
    };
    let failures = outcomes.iter().filter(|outcome| outcome.regression.is_some()).count();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"veriptx prove\" tests=\"{}\" failures=\"{failures}\">\n{}  </testsuite>\n</testsuites>\n",
        outcomes.len(),
        outcomes.iter().map(case).collect::<String>()
    )
}

/// XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
