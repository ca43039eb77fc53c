//! The `; twins: SUFFIX` directive, which lets one file test many rules.
//!
//! A function whose name ends in the suffix must be left alone. In any other, a remark must name the rule that
//! the function is named after.

use serde_json::Value;

pub fn check(suffix: &str, report: &str) -> Result<(), String> {
    let report: Value = serde_json::from_str(report).map_err(|error| error.to_string())?;
    let functions = report["functions"].as_array().ok_or("the report lists no functions")?;
    for function in functions {
        let name = function["name"].as_str().ok_or("a function has no name")?;
        let (rewrites, remarks) = (&function["rewrites"], &function["remarks"]);
        let names_the_rule = |remark: &Value| {
            remark["message"]
                .as_str()
                .is_some_and(|message| message.split([' ', ',']).any(|word| word == name))
        };
        if name.ends_with(suffix) {
            if rewrites.as_array().is_none_or(|rewrites| !rewrites.is_empty()) {
                return Err(format!("@{name} was rewritten: {rewrites}"));
            }
        } else if !remarks.as_array().into_iter().flatten().any(names_the_rule) {
            return Err(format!("`{name}` did not fire: {remarks}"));
        }
    }
    Ok(())
}
