//! JUnit XML, which CI systems show as tests.

pub(crate) struct Case {
    pub class: String,
    pub name: String,
    pub problem: Option<Problem>,
}

pub(crate) struct Problem {
    /// Otherwise it is an error: the test could not tell.
    pub is_failure: bool,
    pub kind: String,
    pub message: String,
}

pub(crate) fn suite(name: &str, cases: &[Case]) -> String {
    let case = |Case { class, name, problem }: &Case| {
        let start = format!("    <testcase classname=\"{}\" name=\"{}\"", escaped(class), escaped(name));
        match problem {
            None => start + "/>\n",
            Some(Problem { is_failure, kind, message }) => {
                let tag = if *is_failure { "failure" } else { "error" };
                format!("{start}><{tag} type=\"{kind}\" message=\"{}\"/></testcase>\n", escaped(message))
            }
        }
    };
    let count = |wanted| cases.iter().flat_map(|it| &it.problem).filter(|it| it.is_failure == wanted).count();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"{name}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
        cases.len(),
        count(true),
        count(false),
        cases.iter().map(case).collect::<String>()
    )
}

/// XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
