//! The warnings and the printed text of a run, in an order that does not depend on how the blocks were interleaved.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Plan;
use super::clock::Epoch;
use crate::finding::{Fault, Finding, Problem, Site};

const MAX_WARNINGS: usize = 100;
/// Output past this is dropped, as the driver drops what does not fit its buffer.
const MAX_PRINTED: usize = 64 << 20;

struct Warning {
    by: Epoch,
    message: String,
    other: Option<(Epoch, Site)>,
}

#[derive(Default)]
pub(super) struct Notes {
    /// Of each kind at each instruction, the first in the lowest block.
    warnings: FxHashMap<(Problem, Site), Warning>,
    /// By block.
    printed: BTreeMap<u32, String>,
    printed_bytes: usize,
}

impl Notes {
    #[cold]
    pub fn warn(
        &mut self,
        problem: Problem,
        (by, site): (Epoch, Site),
        other: Option<(Epoch, Site)>,
        message: impl FnOnce() -> String,
    ) {
        if self.warnings.get(&(problem, site)).is_none_or(|known| by.block < known.by.block) {
            self.warnings.insert((problem, site), Warning { by, message: message(), other });
        }
    }

    pub fn print(&mut self, block: u32, text: &str) {
        if !self.is_full() {
            self.printed.entry(block).or_default().push_str(text);
            self.printed_bytes += text.len();
        }
    }

    pub fn is_full(&self) -> bool {
        self.printed_bytes >= MAX_PRINTED
    }

    pub fn merge(&mut self, other: Self) {
        for ((problem, site), Warning { by, message, other }) in other.warnings {
            self.warn(problem, (by, site), other, || message);
        }
        other.printed.iter().for_each(|(&block, text)| self.print(block, text));
    }

    pub fn finish(self, plan: &Plan<'_>) -> (Vec<Finding>, String) {
        let mut warnings = Vec::from_iter(self.warnings);
        warnings.sort_by_key(|&((problem, site), _)| (site, problem as u8));
        let finding = |((problem, site), Warning { by, message, other })| {
            let other = other.map(|(epoch, site)| (plan.shape.number(epoch), site));
            plan.finding(plan.shape.number(by), site, Fault { problem, message, other, lane: None })
        };
        (warnings.into_iter().take(MAX_WARNINGS).map(finding).collect(), self.printed.into_values().collect())
    }
}
