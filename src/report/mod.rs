//! What a run proposed, and what became of it. Serialized, this is the `--report` file.

mod audit;
pub mod html;
pub(crate) mod junit;
mod premises;
mod rules;
mod times;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Serialize, Serializer};
use veriptx_ir::Module;
use veriptx_search::{Counterexample, Judgement};
use veriptx_verify::Verdict;

pub use self::audit::{AuditReport, AuditStep, Pair, Tool};
pub use self::premises::Premise;
pub(crate) use self::premises::Premises;
pub(crate) use self::times::Start;
pub use self::times::{Obligation, PassTime};

/// The name under which the times of PTX are listed among those of passes.
pub const PTX: &str = "ptx";

/// The version of the report format. Fields are added without changing it.
pub const SCHEMA: u32 = 1;

/// The `--report` file of `opt`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub schema: u32,
    /// What the result relies on besides the input, such as `atomics=cuda`.
    pub assumptions: Vec<String>,
    /// Every function that the result defines.
    pub functions: Vec<FunctionReport>,
    /// The other symbols that have rewrites: variables, and functions that were removed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<FunctionReport>,
    /// Why the PTX is not proved, if the module has only variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptx_reason: Option<String>,
    /// The PTX, if not all of it is proved. The page shows it, since the reasons name its lines.
    #[serde(skip)]
    pub(crate) unproved_ptx: Option<String>,
    /// What `--print-after` and `--opt-bisect-limit` print.
    #[serde(skip)]
    pub log: Vec<String>,
    /// Each run of a pass, in order.
    #[serde(skip)]
    pub times: Vec<PassTime>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    pub name: String,
    /// The construct with no model that made the function pass through unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmodelled: Option<String>,
    /// The assumptions of the model that its proofs rest on, besides those of the whole report.
    pub assumptions: BTreeSet<Premise>,
    /// Every rewrite that was proposed.
    pub rewrites: Vec<RewriteReport>,
    /// What was done and what had to stay, in the order of the input. Empty unless they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    /// Such as `NumDeadStores`, for each pass. Those that are zero are left out.
    pub counters: BTreeMap<&'static str, BTreeMap<&'static str, u64>>,
    /// The lines that `-debug-only` asked for.
    #[serde(skip)]
    pub debug: Vec<String>,
    #[serde(skip)]
    pub obligations: Vec<Obligation>,
    /// The verdict on the PTX, where PTX was emitted.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_verdict")]
    pub ptx: Option<Verdict>,
    /// Why that is not `proved`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptx_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptx_counterexample: Option<Counterexample>,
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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The line of the input.
    pub line: Option<u32>,
    /// `file:line` in the program that the input was compiled from, if it has debug info.
    pub source: Option<String>,
    pub pass: &'static str,
    /// The rule that was applied, or `None` if the remark is on something that stays.
    pub rule: Option<&'static str>,
    pub message: String,
}

impl Report {
    pub(crate) fn new(assumptions: Vec<String>, functions: Vec<FunctionReport>) -> Self {
        Self {
            schema: SCHEMA,
            assumptions,
            functions,
            others: Vec::new(),
            ptx_reason: None,
            unproved_ptx: None,
            log: Vec::new(),
            times: Vec::new(),
        }
    }

    /// Gives each function the assumptions that it had in the input, before its callees were inlined.
    pub(crate) fn resting_on(mut self, premises: &Premises) -> Self {
        let all = self.functions.iter_mut().chain(&mut self.others);
        all.for_each(|it| it.assumptions.extend(premises.of(&it.name)));
        self
    }

    /// Records what [`crate::ptx::prove`] gave.
    pub fn add_ptx_verdicts(&mut self, verdicts: Vec<(String, Judgement)>) {
        let mut verdicts: BTreeMap<_, _> = verdicts.into_iter().collect();
        for function in &mut self.functions {
            let judgement =
                verdicts.remove(&function.name).unwrap_or_else(|| Judgement::unknown("it has no PTX"));
            function.obligations.push(Obligation { pass: PTX, rewrites: 0..0, time: judgement.time });
            function.ptx = Some(judgement.verdict);
            (function.ptx_reason, function.ptx_counterexample) = (judgement.reason, judgement.counterexample);
        }
    }

    /// Keeps the PTX that the verdicts are on, unless all are `proved`.
    pub(crate) fn keep_unproved_ptx(&mut self, text: &str) {
        let is_proved = self.functions.iter().all(|it| it.ptx == Some(Verdict::Proved));
        self.unproved_ptx = (!is_proved || self.ptx_reason.is_some()).then(|| text.into());
    }

    /// Every rewrite, with the function that it is in.
    pub fn rewrites(&self) -> impl Iterator<Item = (&FunctionReport, &RewriteReport)> {
        self.functions
            .iter()
            .chain(&self.others)
            .flat_map(|function| function.rewrites.iter().map(move |rewrite| (function, rewrite)))
    }
}

/// The `--report` file of `check`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    pub schema: u32,
    /// What the verdicts rely on besides the inputs, such as `fp-contract=fast`.
    pub assumptions: Vec<String>,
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
    /// The assumptions of the model that the verdict rests on, besides those of the whole report.
    pub assumptions: BTreeSet<Premise>,
    #[serde(skip)]
    pub time: Duration,
}

impl CheckReport {
    pub(crate) fn new(
        judgements: impl IntoIterator<Item = (String, Judgement)>,
        only_in_source: Vec<String>,
        only_in_target: Vec<String>,
    ) -> Self {
        let entry = |(name, Judgement { verdict, reason, counterexample, time, .. })| FunctionVerdict {
            name,
            verdict,
            reason,
            counterexample,
            assumptions: BTreeSet::new(),
            time,
        };
        Self {
            schema: SCHEMA,
            assumptions: Vec::new(),
            functions: judgements.into_iter().map(entry).collect(),
            only_in_source,
            only_in_target,
        }
    }

    /// Adds to each verdict what the function of its name in `module` brings into a proof.
    pub(crate) fn resting_on(mut self, module: &Module) -> Self {
        let premises = Premises::new(module);
        self.functions.iter_mut().for_each(|it| it.assumptions.extend(premises.of(&it.name)));
        self
    }

    /// The verdict on the whole. It is `proved` only if something was judged, and all of that is proved.
    pub fn verdict(&self) -> Verdict {
        worst(self.functions.iter().map(|function| function.verdict)).unwrap_or(Verdict::Unknown)
    }
}

fn worst(verdicts: impl Iterator<Item = Verdict>) -> Option<Verdict> {
    verdicts.max_by_key(|&it| (it == Verdict::Refuted, it))
}

fn verdict<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(verdict)
}

fn optional_verdict<S: Serializer>(verdict: &Option<Verdict>, serializer: S) -> Result<S::Ok, S::Error> {
    verdict.map(|verdict| verdict.to_string()).serialize(serializer)
}
