//! The `--report` file of `audit`.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use veriptx_verify::Verdict;

use super::junit::{self, Case, Problem};
use super::{CheckReport, FunctionVerdict, SCHEMA, verdict, worst};

/// How many of the symbols that a step changed are named in its title.
const MAX_NAMED: usize = 2;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    pub schema: u32,
    /// The version of `opt`, and what was run. A saved log has neither.
    pub llvm: Option<String>,
    pub commands: Vec<String>,
    /// What the verdicts rely on besides the input, such as `atomics=cuda`.
    pub assumptions: Vec<String>,
    /// Those that changed the module, in order.
    pub steps: Vec<AuditStep>,
    /// What `opt` wrote, if it came to its end with another text.
    #[serde(skip)]
    pub optimized: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tool {
    Opt,
    Llc,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditStep {
    /// From 1.
    pub number: usize,
    pub tool: Tool,
    /// As LLVM names it, or `input`, `output` or `ptx`.
    pub pass: String,
    /// The passes before it whose results LLVM did not print, and which may have made the change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen_passes: Vec<String>,
    /// Of a saved log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The functions and variables that it changed, added or removed, as LLVM spells them.
    pub changed: Vec<String>,
    #[serde(serialize_with = "verdict")]
    pub verdict: Verdict,
    /// Why it is not proved.
    pub reason: Option<String>,
    /// Those that the change can affect.
    pub functions: Vec<FunctionVerdict>,
    /// A listener gets this with each step that is not proved. The report keeps it for the first that is refuted,
    /// and for the first of the others.
    #[serde(skip)]
    pub pair: Option<Pair>,
    #[serde(skip)]
    pub time: Duration,
}

/// The module before and after a step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pair {
    pub before: String,
    pub after: String,
    /// Whether `after` is PTX.
    pub is_ptx: bool,
}

impl Pair {
    /// Each text, with a name for its file.
    pub fn files(&self) -> [(&'static str, &str); 2] {
        [("before.ll", &self.before), (if self.is_ptx { "after.ptx" } else { "after.ll" }, &self.after)]
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Opt => "opt",
            Self::Llc => "llc",
        })
    }
}

impl AuditStep {
    pub(crate) fn new(tool: Tool, pass: String, unseen_passes: Vec<String>, line: Option<u32>) -> Self {
        let (number, changed, reason, functions, pair, time) = Default::default();
        Self {
            number,
            tool,
            pass,
            unseen_passes,
            line,
            changed,
            verdict: Verdict::Unknown,
            reason,
            functions,
            pair,
            time,
        }
    }

    pub(crate) fn record(&mut self, changed: Vec<String>, report: CheckReport) {
        (self.changed, self.verdict) = (changed, report.verdict());
        self.reason = match report.functions.iter().find(|it| it.verdict == self.verdict) {
            Some(it) => it.reason.as_ref().map(|why| format!("@{}: {why}", it.name)),
            None => Some("there is no function to judge".into()),
        };
        self.functions = report.functions;
    }

    /// The first function that it got wrong.
    pub fn refuted(&self) -> Option<&FunctionVerdict> {
        self.functions.iter().find(|it| it.verdict == Verdict::Refuted)
    }

    /// The pass, and any other that may have taken the step.
    pub fn suspects(&self) -> String {
        self.unseen_passes.iter().fold(self.pass.clone(), |all, other| format!("{all} or {other}"))
    }

    /// Such as `SROAPass on @f`.
    pub fn title(&self) -> String {
        let (named, others) = self.changed.split_at(self.changed.len().min(MAX_NAMED));
        match (named.join(", @"), others.len()) {
            _ if named.is_empty() => self.suspects(),
            (names, 0) => format!("{} on @{names}", self.suspects()),
            (names, others) => format!("{} on @{names} and {others} more", self.suspects()),
        }
    }
}

impl AuditReport {
    pub(crate) fn new(assumptions: Vec<String>, steps: Vec<AuditStep>) -> Self {
        Self { schema: SCHEMA, llvm: None, commands: Vec::new(), assumptions, steps, optimized: None }
    }

    /// The worst of the steps'. A compilation that changes nothing is right.
    pub fn verdict(&self) -> Verdict {
        worst(self.steps.iter().map(|it| it.verdict)).unwrap_or(Verdict::Proved)
    }

    pub fn first_wrong(&self) -> Option<&AuditStep> {
        self.steps.iter().find(|it| it.verdict == Verdict::Refuted)
    }

    /// The step whose two sides the page shows: the first that is wrong, or else the first that is not proved.
    pub fn first_failure(&self) -> Option<&AuditStep> {
        self.first_wrong().or_else(|| self.steps.iter().find(|it| it.pair.is_some()))
    }

    /// JUnit XML, with a test for each step. One that is refuted fails, and one that is not decided is an error.
    pub fn junit(&self, name: &str) -> String {
        let case = |step: &AuditStep| Case {
            class: format!("{name}.{}", step.tool),
            name: format!("{} {}", step.number, step.title()),
            problem: step.reason.clone().map(|message| Problem {
                is_failure: step.verdict == Verdict::Refuted,
                kind: step.verdict.to_string(),
                message,
            }),
        };
        junit::suite("veriptx audit", &Vec::from_iter(self.steps.iter().map(case)))
    }
}
