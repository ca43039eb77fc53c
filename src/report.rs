//! What a run proposed, and what became of it. Serialized, this is the `--report` file.

use serde::{Serialize, Serializer};
use veriptx_verify::{Counterexample, Judgement, Verdict};

/// The version of the report format. Fields are added without changing it.
pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub schema: u32,
    /// What the result relies on besides the input, such as `atomics=cuda`.
    pub assumptions: Vec<String>,
    /// Every function that the module defines.
    pub functions: Vec<FunctionReport>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    pub name: String,
    /// The construct with no model that made the function pass through unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmodelled: Option<String>,
    /// Every rewrite that was proposed.
    pub rewrites: Vec<RewriteReport>,
    /// The verdict on the PTX, where PTX was emitted.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_verdict")]
    pub ptx: Option<Verdict>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RewriteReport {
    pub pass: &'static str,
    pub rule: &'static str,
    #[serde(serialize_with = "verdict")]
    pub verdict: Verdict,
    /// Why it is not proved.
    pub reason: Option<String>,
    /// Whether it is in the output.
    pub applied: bool,
    /// The line of the input that was rewritten.
    pub line: Option<u32>,
}

impl Report {
    pub(crate) fn new(functions: Vec<FunctionReport>) -> Self {
        Self { schema: SCHEMA, assumptions: Vec::new(), functions }
    }

    /// Every rewrite, with the function that it is in.
    pub fn rewrites(&self) -> impl Iterator<Item = (&FunctionReport, &RewriteReport)> {
        self.functions
            .iter()
            .flat_map(|function| function.rewrites.iter().map(move |rewrite| (function, rewrite)))
    }
}

/// The `--report` file of `check`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    pub schema: u32,
    pub functions: Vec<FunctionVerdict>,
    /// The functions that the source defines and the target does not.
    pub only_in_source: Vec<String>,
    pub only_in_target: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionVerdict {
    pub name: String,
    #[serde(serialize_with = "verdict")]
    pub verdict: Verdict,
    /// Why it is not proved.
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
}

impl CheckReport {
    pub fn new(
        judgements: impl IntoIterator<Item = (String, Judgement)>,
        only_in_source: Vec<String>,
        only_in_target: Vec<String>,
    ) -> Self {
        let entry = |(name, Judgement { verdict, reason, counterexample, .. })| FunctionVerdict {
            name,
            verdict,
            reason,
            counterexample,
        };
        Self {
            schema: SCHEMA,
            functions: judgements.into_iter().map(entry).collect(),
            only_in_source,
            only_in_target,
        }
    }
}

fn verdict<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(verdict)
}

fn optional_verdict<S: Serializer>(verdict: &Option<Verdict>, serializer: S) -> Result<S::Ok, S::Error> {
    verdict.map(|verdict| verdict.to_string()).serialize(serializer)
}
