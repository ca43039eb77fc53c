//! An audit in a gate: LLVM compiles the file, and what is proved of its steps is recorded.

use std::collections::BTreeMap;

use veriptx_search::Solver;
use veriptx_verify::Verdict;

use super::Entry;
use crate::audit::Audit;
use crate::report::AuditStep;

pub(super) struct Audited {
    pub kernel: String,
    pub audit: Audit,
}

impl Audited {
    /// With the reason for the worst verdict other than `proved`.
    pub fn run(&self, solver: &Solver) -> (Entry, Option<String>) {
        // Steps share the solver's answers, so their cost is repeatable only in sequence.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(|error| error.to_string());
        let audit = || self.audit.kernel(&self.kernel, solver, |_| {}).map_err(|error| error.to_string());
        let outcome = pool.and_then(|pool| pool.install(audit));
        let mut entry = Entry::new(Verdict::Unknown, solver.statistics().cost);
        let report = match outcome {
            Ok(report) => report,
            Err(why) => {
                entry.unproved_steps = Some(BTreeMap::from([("all".into(), 1)]));
                return (entry, Some(why));
            }
        };
        let name = |step: &AuditStep| format!("{}/{}", step.tool, step.pass);
        let counts = entry.unproved_steps.insert(BTreeMap::new());
        for step in report.steps.iter().filter(|it| it.verdict != Verdict::Proved) {
            *counts.entry(name(step)).or_default() += 1;
        }
        (entry.verdict, entry.llvm) = (report.verdict(), report.llvm.clone());
        let worst = report.steps.iter().find(|it| it.verdict == entry.verdict);
        (entry, worst.and_then(|it| Some(format!("{}: {}", name(it), it.reason.as_ref()?))))
    }
}
