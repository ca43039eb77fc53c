//! What a campaign has covered.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use veriptx_verify::Verdict;

use crate::passes::{self, Pass};
use crate::report::Report;

/// How many of the rules that never fired are named.
const MAX_NAMED: usize = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    pub programs: u64,
    /// Those that tested nothing: text that is refused, a kernel that faults, a mutant that behaves the same.
    pub wasted: u64,
    pub rewrites: u64,
    /// The rewrites that were dropped as `unknown`.
    pub undecided: u64,
    /// The functions whose PTX was not proved.
    pub unproved_ptx: u64,
    /// The steps of LLVM that were audited, and those of them that were not decided.
    pub steps: u64,
    pub undecided_steps: u64,
    /// How often each `pass/rule` fired. One of `simplify` fires when it makes two values equal.
    pub fired: BTreeMap<String, u64>,
}

impl Tally {
    /// Rules that only made two values equal are counted if the pipeline debugs `simplify-rules`.
    pub fn count(&mut self, report: &Report) {
        for (_, rewrite) in report.rewrites() {
            self.rewrites += 1;
            self.undecided += u64::from(rewrite.verdict == Verdict::Unknown);
            *self.fired.entry(format!("{}/{}", rewrite.pass, rewrite.rule)).or_default() += 1;
        }
        for (pass, counters) in report.functions.iter().flat_map(|function| &function.counters) {
            for (name, count) in counters.iter().filter(|counter| *counter.1 > 0) {
                *self.fired.entry(format!("{pass}/{name}")).or_default() += count;
            }
        }
    }

    /// The rules of the built-in passes that have not fired.
    pub fn silent_rules(&self) -> Vec<String> {
        all_rules().into_iter().filter(|rule| !self.fired.contains_key(rule)).collect()
    }
}

fn all_rules() -> Vec<String> {
    let rules =
        |pass: Box<dyn Pass>| pass.rules().into_iter().map(move |rule| format!("{}/{rule}", pass.name()));
    passes::all().into_iter().flat_map(rules).collect()
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        self.programs += other.programs;
        self.wasted += other.wasted;
        self.rewrites += other.rewrites;
        self.undecided += other.undecided;
        self.unproved_ptx += other.unproved_ptx;
        self.steps += other.steps;
        self.undecided_steps += other.undecided_steps;
        other.fired.iter().for_each(|(rule, count)| *self.fired.entry(rule.clone()).or_default() += count);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} programs, {} wasted", self.programs, self.wasted)?;
        if self.unproved_ptx > 0 {
            write!(f, "; the PTX of {} functions undecided", self.unproved_ptx)?;
        }
        if self.steps > 0 {
            write!(f, "; {} steps of LLVM, {} undecided", self.steps, self.undecided_steps)?;
        }
        if self.rewrites == 0 {
            return Ok(());
        }
        let (silent, rules) = (self.silent_rules(), all_rules().len());
        write!(
            f,
            "; {} rewrites, {} undecided; {} of {rules} rules fired",
            self.rewrites,
            self.undecided,
            rules - silent.len()
        )?;
        let named = &silent[..silent.len().min(MAX_NAMED)];
        match silent.len() {
            0 => Ok(()),
            1..=MAX_NAMED => write!(f, ", all but {}", named.join(", ")),
            _ => write!(f, ", and not {} and others", named.join(", ")),
        }
    }
}
