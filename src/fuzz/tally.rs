//! What a campaign has covered.

use std::collections::BTreeMap;
use std::fmt;

use veriptx_verify::Verdict;

use crate::passes;
use crate::report::Report;

/// How many of the rules that never fired are named.
const MAX_NAMED: usize = 12;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    pub programs: u64,
    /// Those that tested nothing: text that is refused, a kernel that faults, a mutant that behaves the same.
    pub wasted: u64,
    pub rewrites: u64,
    /// The rewrites that were dropped as `unknown`.
    pub undecided: u64,
    /// How often each rule of each pass fired. One of `simplify` fires when it makes two values equal.
    pub fired: BTreeMap<(&'static str, &'static str), u64>,
}

impl Tally {
    pub(super) fn add(&mut self, report: &Report) {
        for (_, rewrite) in report.rewrites() {
            self.rewrites += 1;
            self.undecided += u64::from(rewrite.verdict == Verdict::Unknown);
            *self.fired.entry((rewrite.pass, rewrite.rule)).or_default() += 1;
        }
        for (&pass, counters) in report.functions.iter().flat_map(|function| &function.counters) {
            counters.iter().for_each(|(&name, count)| *self.fired.entry((pass, name)).or_default() += count);
        }
    }

    /// The rules of the built-in passes that have not fired.
    pub fn silent_rules(&self) -> Vec<(&'static str, &'static str)> {
        all_rules().into_iter().filter(|rule| !self.fired.contains_key(rule)).collect()
    }
}

fn all_rules() -> Vec<(&'static str, &'static str)> {
    passes::all().iter().flat_map(|pass| pass.rules().into_iter().map(|rule| (pass.name(), rule))).collect()
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} programs, {} wasted", self.programs, self.wasted)?;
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
        let named: Vec<&str> = silent.iter().take(MAX_NAMED).map(|rule| rule.1).collect();
        match silent.len() {
            0 => Ok(()),
            1..=MAX_NAMED => write!(f, ", all but {}", named.join(", ")),
            _ => write!(f, ", and not {} and others", named.join(", ")),
        }
    }
}
