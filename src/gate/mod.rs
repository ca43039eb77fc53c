//! The proof-regression gate: a folder of things that must keep their verdicts, and a baseline of what they had.

mod audit;
mod baseline;
mod directives;
mod items;
mod kernel;
mod normaliser;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, io};

use rayon::prelude::*;
use veriptx_search::Solver;
use veriptx_verify::Verdict;
use veriptx_verify::solver::SolverOptions;

pub use self::baseline::{Baseline, Entry, SCHEMA};
use self::items::Item;
use crate::report::junit::{self, Case, Problem};

/// A cost has regressed if it is this many times what it was.
const COST_FACTOR: u64 = 3;
/// Costs below this count as this, since a query or two more would triple them.
const LEAST_COST: u64 = 10_000;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}{}: {message}", path.display(), line.map_or(String::new(), |line| format!(":{line}")))]
    Malformed { path: PathBuf, line: Option<u32>, message: String },
}

/// One of several equal parts of a gate, written `2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let (number, count): (usize, _) = numbers
            .filter(|(number, count)| (1..=*count).contains(number))
            .ok_or("expected I/N, with I from 1 to N")?;
        Ok(Self { index: number - 1, count })
    }
}

/// Why the gate fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Regression {
    /// It is not what the file expects, or what the baseline has.
    ChangedVerdict,
    /// What was proved no longer is, or is gone.
    LostProof,
    /// A rule, or any other item, that the baseline has no proof of.
    NoProof,
    CostTripled,
}

impl fmt::Display for Regression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ChangedVerdict => "changed verdict",
            Self::LostProof => "lost proof",
            Self::NoProof => "no proof",
            Self::CostTripled => "cost tripled",
        })
    }
}

/// What became of one item.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub name: String,
    /// `None` for something that is missing.
    pub entry: Option<Entry>,
    pub regression: Option<(Regression, String)>,
    /// Why a new baseline cannot accept it, as with a wrong verdict, or a rule that is not proved.
    objection: Option<(Regression, String)>,
}

impl Outcome {
    /// Accepts all that a new baseline can.
    pub fn bless(&mut self) {
        self.regression = self.objection.clone();
    }
}

pub fn junit(outcomes: &[Outcome]) -> String {
    let case = |Outcome { name, regression, .. }: &Outcome| {
        let (class, name) = name.rsplit_once('/').unwrap_or(("proofs", name));
        let problem = regression.clone().map(|(kind, message)| Problem {
            is_failure: true,
            kind: kind.to_string(),
            message,
        });
        Case { class: class.into(), name: name.into(), problem }
    };
    junit::suite("veriptx prove", &Vec::from_iter(outcomes.iter().map(case)))
}

pub struct Gate {
    /// In the order of their names.
    items: Vec<Item>,
    /// The rules of passes that some kernel must use, each as `pass/rule`.
    required_rules: Vec<String>,
    files: Vec<PathBuf>,
}

impl Gate {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let mut gate = items::find(folder)?;
        gate.items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(gate)
    }

    /// The files that it was read from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The number of its items.
    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// Proves the items of `shard` on rayon's current pool, and compares them with `baseline`. Each item gets a solver
    /// of its own. With a worker process, its cost then depends on nothing else that ran.
    /// `on_start` is told how many items have been started before one, how many there are, and its name.
    pub fn run(
        &self,
        baseline: &Baseline,
        shard: Shard,
        options: &SolverOptions,
        on_start: impl Fn(usize, usize, &str) + Sync,
    ) -> Vec<Outcome> {
        let started = AtomicUsize::new(0);
        let compares_costs = baseline.z3 == veriptx_verify::solver::z3_version();
        let items: Vec<&Item> = self.items.iter().skip(shard.index).step_by(shard.count).collect();
        let run = |item: &&Item| {
            on_start(started.fetch_add(1, Ordering::Relaxed), items.len(), &item.name);
            let (entry, reason) = item.prove(Solver::new(options.clone()));
            let (objection, old) = (objection(item, &entry), baseline.entries.get(&item.name));
            let unmet = item.expected.filter(|&expected| expected != entry.verdict);
            let regression = match old {
                _ if entry.ptx == Some(Verdict::Refuted) => objection.clone(),
                Some(old) if unmet.is_none_or(|expected| old.verdict == expected) => {
                    compare(old, &entry, compares_costs)
                }
                _ => {
                    objection.clone().or(Some((Regression::NoProof, "the baseline does not have it".into())))
                }
            };
            let explain =
                |(kind, why)| (kind, reason.iter().fold(why, |why, reason| format!("{why}: {reason}")));
            let (regression, objection) = (regression.map(explain), objection.map(explain));
            Outcome { name: item.name.clone(), entry: Some(entry), regression, objection }
        };
        let mut outcomes: Vec<Outcome> = items.par_iter().with_max_len(1).map(run).collect();
        if shard.index == 0 {
            let missing = self.missing(baseline, &outcomes);
            outcomes.extend(missing);
        }
        outcomes
    }

    /// The items that only the baseline has, and the rules that no kernel uses.
    fn missing(&self, baseline: &Baseline, outcomes: &[Outcome]) -> Vec<Outcome> {
        let missing = |name: &String, kind, why: &str| Outcome {
            name: name.clone(),
            entry: None,
            regression: Some((kind, why.into())),
            objection: (kind != Regression::LostProof).then(|| (kind, why.into())),
        };
        let exists = |name: &String| self.items.binary_search_by(|item| item.name.cmp(name)).is_ok();
        let gone = baseline.entries.keys().filter(|name| !exists(name));
        // What other shards run is judged by the baseline.
        let current = |item: &Item| match outcomes.iter().find(|outcome| outcome.name == item.name) {
            Some(outcome) => outcome.entry.as_ref(),
            None => baseline.entries.get(&item.name),
        };
        let entries: Vec<&Entry> = self.items.iter().filter_map(current).collect();
        let unused = self.required_rules.iter().filter(|&rule| !entries.iter().any(|it| it.count(rule) > 0));
        let gone = gone
            .map(|name| missing(name, Regression::LostProof, "the baseline has it, and the folder does not"));
        gone.chain(
            unused.map(|rule| {
                missing(rule, Regression::NoProof, "no kernel has a proved rewrite by this rule")
            }),
        )
        .collect()
    }
}

/// What is wrong with `entry`, whatever any baseline says.
fn objection(item: &Item, entry: &Entry) -> Option<(Regression, String)> {
    let kind = if item.is_rule() { Regression::NoProof } else { Regression::ChangedVerdict };
    match item.expected {
        _ if entry.ptx == Some(Verdict::Refuted) => Some((kind, "its PTX is refuted".into())),
        Some(expected) if expected != entry.verdict => {
            Some((kind, format!("it is {}, and must be {expected}", entry.verdict)))
        }
        None if entry.verdict == Verdict::Refuted => {
            Some((kind, "it is refuted, and does not say `; expect: refuted`".into()))
        }
        _ => None,
    }
}

fn compare(old: &Entry, new: &Entry, compares_costs: bool) -> Option<(Regression, String)> {
    // An entry of version 1 says nothing of these.
    let unproved = old.ptx.and_then(|_| new.unproved_ptx.difference(&old.unproved_ptx).next());
    let unmodelled =
        old.ptx.and_then(|_| new.unmodelled.iter().find(|it| !old.unmodelled.contains_key(it.0)));
    let unproved_before =
        |pass| old.unproved_steps.as_ref().and_then(|it| it.get(pass)).copied().unwrap_or(0);
    let unproved_steps = new.unproved_steps.iter().flatten().find(|it| *it.1 > unproved_before(it.0));
    if old.kind() != new.kind() {
        Some((Regression::LostProof, format!("{} became {}", old.kind(), new.kind())))
    } else if old.verdict != new.verdict {
        let is_lost = old.verdict == Verdict::Proved && new.verdict != Verdict::Refuted;
        let kind = if is_lost { Regression::LostProof } else { Regression::ChangedVerdict };
        Some((kind, format!("it was {}, and is {}", old.verdict, new.verdict)))
    } else if let Some((pass, count)) = unproved_steps {
        Some((
            Regression::LostProof,
            format!("{pass} had {} unproved steps, and has {count}", unproved_before(pass)),
        ))
    } else if let Some((name, construct)) = unmodelled {
        Some((
            Regression::LostProof,
            format!("@{name} is no longer optimized, for want of a model of {construct}"),
        ))
    } else if let Some(name) = unproved {
        Some((Regression::LostProof, format!("the PTX of @{name} is no longer proved")))
    } else if let Some((rule, before)) =
        old.rewrites.iter().flatten().find(|&(rule, &before)| new.count(rule) < before)
    {
        Some((
            Regression::LostProof,
            format!("{rule} was proved {before} times, and now {}", new.count(rule)),
        ))
    } else {
        let has_tripled = compares_costs
            && old.llvm == new.llvm
            && new.cost >= old.cost.max(LEAST_COST).saturating_mul(COST_FACTOR);
        has_tripled
            .then(|| (Regression::CostTripled, format!("it took {} units, and takes {}", old.cost, new.cost)))
    }
}
