//! What a failure says, and which instructions it points at. Nothing here bears on soundness.

use veriptx_ir::Inst;

use super::Checker;
use crate::Failure;
use crate::model::Place;
use crate::rules::simulate::holes::Hole;
use crate::solver::Doubt;
use crate::symbolic::Site;

impl Checker<'_> {
    pub(super) fn inst_at(&self, place: Place) -> Option<Inst> {
        match self.trace.sites.get(place.0 as usize)? {
            Site::Inst(inst) => Some(*inst),
            _ => None,
        }
    }

    fn describe(&self, site: Site) -> String {
        let function = self.target.function;
        let on_line = |line: u32| if line == 0 { String::new() } else { format!(" on line {line}") };
        match site {
            Site::Entry => "on entry".into(),
            Site::Return => "at the return".into(),
            Site::Inst(inst) => {
                format!("at the {}{}", function[inst].op.opcode(), on_line(function[inst].line))
            }
            Site::Join(block) | Site::Head(block) | Site::Latch(block) => {
                format!(
                    "at the loop{}",
                    on_line(function[block].insts.first().map_or(0, |&inst| function[inst].line))
                )
            }
        }
    }

    pub(super) fn failure(&self, site: Site, what: &str, doubt: Doubt) -> Failure {
        let why = match doubt {
            None => "z3 found what may be a counterexample".into(),
            Some(limit) => limit.to_string(),
        };
        // A rewrite shows at the instruction that it edits, or at a user of one that it removes.
        let mut suspects = self.suspects.clone();
        suspects.extend(if let Site::Inst(inst) = site { Some(inst) } else { None });
        let in_source = suspects.iter().filter(|&&inst| self.source.parents[inst].is_some());
        let operands: Vec<_> = in_source.flat_map(|&inst| self.source.function[inst].op.operands()).collect();
        suspects.extend(operands.into_iter().filter_map(|operand| operand.as_inst()));
        self.prover.tactic.note_failure(self.terms);
        Failure {
            suspects,
            ..Failure::unknown(format!("{}, it is not proved that {what}: {why}", self.describe(site)))
        }
    }

    pub(super) fn memory_failure(&self, site: Site, hole: Hole, doubt: Doubt) -> Failure {
        let write = self.inst_at(hole.place);
        let what = match write.map(|write| self.source.function[write].line) {
            Some(line @ 1..) => format!("memory is the same where line {line} writes it"),
            _ => "memory is the same".into(),
        };
        let mut failure = self.failure(site, &what, doubt);
        failure.suspects.extend(write);
        failure
    }
}
