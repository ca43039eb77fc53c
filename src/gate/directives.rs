//! The comments of a gate's file that say what to do with it, such as `; expect: refuted`.

use veriptx_ir::Assumption;
use veriptx_verify::Verdict;
use veriptx_verify::rules::lower::Atomics;

use super::items::Fault;
use crate::audit::Audit;
use crate::pipeline::Pipeline;

const NAMES: [&str; 4] = ["expect", "passes", "assume", "audit"];
/// A word within this many edits of a directive's name, or with this many of its first letters, may be meant for it.
const MAX_EDITS: usize = 2;
const STEM_LEN: usize = 4;

#[derive(Default)]
pub(super) struct Directives {
    pub expected: Option<Verdict>,
    pub passes: Option<String>,
    pub assumptions: Vec<Assumption>,
    pub audit: Option<Audit>,
}

impl Directives {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut this = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            let Some(comment) = line.trim_start().strip_prefix(';') else { continue };
            this.read(comment.trim_start_matches([';', ' ', '\t'])).map_err(|why| (Some(number), why))?;
        }
        Ok(this)
    }

    fn read(&mut self, comment: &str) -> Result<(), String> {
        let (word, rest) = comment.split_at(comment.find([':', '=', ' ', '\t']).unwrap_or(comment.len()));
        let (word, has_colon) = (word.to_lowercase(), rest.trim_start().starts_with(':'));
        let value = rest.trim_start();
        let value = value.strip_prefix([':', '=']).unwrap_or(value).trim();
        match word.as_str() {
            "expect" if has_colon && self.expected.is_some() => {
                return Err("an earlier line expects a verdict too".into());
            }
            "passes" if has_colon && self.passes.is_some() => {
                return Err("an earlier line lists passes too".into());
            }
            "audit" if has_colon && suits(value, "audit") && self.audit.is_some() => {
                return Err("an earlier line asks for an audit too".into());
            }
            "audit" if has_colon && suits(value, "audit") => self.audit = Some(audit(value)?),
            "expect" if has_colon => self.expected = Some(value.parse()?),
            "passes" if has_colon => {
                Pipeline::parse(value).map_err(|error| error.to_string())?;
                self.passes = Some(value.into());
            }
            "assume" if has_colon => {
                self.assumptions.push(value.parse().map_err(|error| format!("{error}"))?)
            }
            _ => {
                if let Some(name) =
                    NAMES.into_iter().find(|name| resembles(&word, name) && suits(value, name))
                {
                    return Err(format!(
                        "this looks like a misspelt directive: write `; {name}: {value}`, or reword it"
                    ));
                }
            }
        }
        Ok(())
    }
}

/// `options` are those of the command that say what is audited.
fn audit(options: &str) -> Result<Audit, String> {
    let mut audit = Audit::default();
    for option in options.split_whitespace() {
        match (option.split_once('=').unwrap_or((option, "")), option.strip_prefix("-O")) {
            (_, Some(level)) => audit.level = level.parse()?,
            (("--passes", list), _) => audit.passes = Some(list.into()),
            (("--arch", name), _) => audit.arch = Some(name.parse().map_err(|error| format!("{error}"))?),
            (("--no-llc", ""), _) => audit.runs_llc = false,
            (("--atomics", "cuda"), _) => audit.atomics = Atomics::Cuda,
            (("--fp-contract", "fast"), _) => audit.contracts_fast = true,
            _ => {
                let known = "-O, --passes=, --arch=, --no-llc, --atomics=cuda or --fp-contract=fast";
                return Err(format!("expected {known}, not `{option}`"));
            }
        }
    }
    Ok(audit)
}

fn resembles(word: &str, name: &str) -> bool {
    word.starts_with(&name[..STEM_LEN]) || strsim::osa_distance(word, name) <= MAX_EDITS
}

/// Whether `value` is what follows the directive `name`, and so no prose.
fn suits(value: &str, name: &str) -> bool {
    match name {
        "expect" => {
            let clause = value.split([',', ';', '.', '(']).next().unwrap_or_default().trim().to_lowercase();
            let verdicts = [Verdict::Proved, Verdict::Bounded, Verdict::Refuted, Verdict::Unknown];
            verdicts.iter().any(|verdict| strsim::osa_distance(&clause, &verdict.to_string()) <= 1)
        }
        "passes" => {
            value.split(',').any(|pass| !pass.trim().is_empty() && Pipeline::parse(pass.trim()).is_ok())
        }
        "audit" => value.starts_with("-O") || value.starts_with("--"),
        _ => value.parse::<Assumption>().is_ok(),
    }
}
