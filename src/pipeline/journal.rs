//! Builds the report on one function, round by round.

use rustc_hash::FxHashMap;
use veriptx_ir::{Function, Inst};
use veriptx_verify::{Failure, Verdict};

use crate::passes::{Context, Pass};
use crate::report::{FunctionReport, Remark, RewriteReport};
use crate::rewrite::Proposal;

pub(super) struct Journal {
    pub report: FunctionReport,
    /// What each pass said last of the instructions that it keeps. Earlier reasons may have gone since.
    kept: FxHashMap<&'static str, Vec<(Inst, Remark)>>,
}

impl Journal {
    pub fn new(function: &Function) -> Self {
        let mut this = Self::of_symbol(&function.name);
        this.report.unmodelled = function.verbatim.as_ref().map(|verbatim| verbatim.construct.clone());
        this
    }

    pub fn of_symbol(name: &str) -> Self {
        let (name, (unmodelled, rewrites, remarks, counters, debug)) = (name.into(), Default::default());
        let report = FunctionReport {
            name,
            unmodelled,
            assumptions: Default::default(),
            rewrites,
            remarks,
            counters,
            debug,
            obligations: Vec::new(),
            ptx: None,
            ptx_reason: None,
            ptx_counterexample: None,
        };
        Self { report, kept: FxHashMap::default() }
    }

    /// `outcomes` says of each rewrite whether it was applied, and why it is not proved.
    pub fn record(
        &mut self,
        pass: &dyn Pass,
        context: Context<'_>,
        function: &Function,
        proposal: Proposal,
        outcomes: impl Iterator<Item = (bool, Option<Failure>)>,
    ) {
        let (pass, mut counters) = (pass.name(), proposal.counters);
        let line = |inst: Inst| Some(function[inst].line).filter(|&line| line != 0);
        let remark = |inst: Inst, rule, message| Remark {
            line: line(inst),
            source: context.source_of(function, inst),
            pass,
            rule,
            message,
        };
        for (rewrite, (applied, failure)) in proposal.made.into_iter().chain(proposal.rewrites).zip(outcomes)
        {
            let (rule, site) = (rewrite.rule, rewrite.site());
            if let Some(site) = site.filter(|_| applied && context.wants_remarks) {
                let message = rewrite.remark.unwrap_or_else(|| "rewritten".into());
                self.report.remarks.push(remark(site, Some(rule), message));
            }
            counters.extend(rewrite.counters.into_iter().filter(|_| applied));
            self.record_one(pass, rule, site.and_then(line), (applied, failure));
        }
        for (name, count) in counters.into_iter().filter(|counter| counter.1 != 0) {
            *self.report.counters.entry(pass).or_default().entry(name).or_default() += count;
        }
        let kept = proposal.kept.into_iter().map(|(inst, why)| (inst, remark(inst, None, why)));
        self.kept.insert(pass, kept.collect());
        self.report.debug.extend(proposal.debug);
    }

    /// Says why something stays, of the whole function.
    pub fn remark_on(&mut self, function: &Function, pass: &'static str, message: String) {
        let line = Some(function.line).filter(|&line| line != 0);
        self.report.remarks.push(Remark { line, source: None, pass, rule: None, message });
    }

    pub fn record_one(
        &mut self,
        pass: &'static str,
        rule: &'static str,
        line: Option<u32>,
        (applied, failure): (bool, Option<Failure>),
    ) {
        let verdict = failure.as_ref().map_or(Verdict::Proved, |failure| failure.verdict);
        self.report.rewrites.push(RewriteReport {
            pass,
            rule,
            verdict,
            applied,
            reason: failure.map(|it| it.reason),
            line,
        });
    }

    /// `function` is what the passes made of it.
    pub fn close(mut self, function: &Function) -> FunctionReport {
        let parents = function.parents();
        let kept = self.kept.into_values().flatten().filter(|(inst, _)| parents[*inst].is_some());
        self.report.remarks.extend(kept.map(|(_, remark)| remark));
        self.report.remarks.sort();
        self.report.remarks.dedup();
        self.report
    }
}
