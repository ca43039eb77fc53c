//! Runs one pass on one function, round after round, and keeps what is proved.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use veriptx_ir::{Function, Inst, Op};
use veriptx_verify::{Failure, Validated, Validator};

use super::admit;
use super::journal::Journal;
use crate::analysis::cache::FunctionAnalyses;
use crate::passes::{Context, Pass};
use crate::report::Obligation;
use crate::rewrite::{self, Permit, Proposal};

/// How many changes of one round may fail before the rest is given up. Each costs a search.
const MAX_FAILED_CHANGES: usize = 6;

/// What the pipeline keeps of one symbol.
pub(super) struct Unit {
    pub journal: Journal,
    pub analyses: FunctionAnalyses,
    /// The passes that have found nothing to do since it last changed.
    pub idle: FxHashSet<&'static str>,
    /// The changes that were not proved, by their passes. They are not made again.
    pub refused: Vec<(&'static str, (&'static str, Inst))>,
    /// The time in passes and in the validator, since it was last collected.
    pub working: Duration,
    /// The part of that in the validator.
    pub proving: Duration,
}

impl Unit {
    pub fn new(journal: Journal) -> Self {
        let (analyses, idle, refused, working, proving) = Default::default();
        Self { journal, analyses, idle, refused, working, proving }
    }

    fn propose(
        &self,
        pass: &dyn Pass,
        context: Context<'_>,
        source: &Function,
        limit: usize,
    ) -> (Function, Proposal) {
        let refused: Vec<_> = self.refused.iter().filter(|it| it.0 == pass.name()).map(|it| it.1).collect();
        let mut draft = source.clone();
        let context = Context {
            permit: Permit { limit, refused: &refused },
            analyses: Some(&self.analyses),
            ..context
        };
        let proposal = pass.propose(context, &mut draft);
        if !proposal.made.is_empty() {
            rewrite::settle_records(&mut draft);
        }
        (draft, proposal)
    }

    fn note_change(&mut self, pass: &dyn Pass) {
        self.idle.clear();
        self.analyses.invalidate(pass.keeps_control_flow());
    }

    pub fn run_proved(
        &mut self,
        pass: &dyn Pass,
        context: Context<'_>,
        validator: &Validator<'_>,
        original: &Function,
    ) -> Option<Validated<Function>> {
        let mut changed: Option<Validated<Function>> = None;
        for _ in 0..pass.rounds() {
            let round = Round {
                pass,
                context,
                validator,
                source: changed.as_deref().unwrap_or(original),
                proved: changed.as_ref(),
            };
            let (draft, proposal) = self.propose(pass, context, round.source, usize::MAX);
            let (started, first) = (Instant::now(), self.journal.report.rewrites.len());
            let (result, may_go_on) = match proposal.made.is_empty() {
                true => round.admit_edits(self, &draft, proposal),
                false => (round.admit_changes(self, draft, proposal), true),
            };
            let (time, rewrites) = (started.elapsed(), first..self.journal.report.rewrites.len());
            if !rewrites.is_empty() {
                self.proving += time;
                self.journal.report.obligations.push(Obligation { pass: pass.name(), rewrites, time });
            }
            let Some(proved) = result else {
                self.idle.insert(pass.name());
                break;
            };
            self.note_change(pass);
            changed = Some(proved);
            if !may_go_on {
                break;
            }
        }
        changed
    }

    pub fn run_unproved(
        &mut self,
        pass: &dyn Pass,
        context: Context<'_>,
        original: &Function,
    ) -> Option<Function> {
        let mut changed: Option<Function> = None;
        for _ in 0..pass.rounds() {
            let (draft, proposal) =
                self.propose(pass, context, changed.as_ref().unwrap_or(original), usize::MAX);
            let result = (!proposal.made.is_empty() || !proposal.rewrites.is_empty())
                .then(|| apply_unproved(&draft, &proposal));
            let outcomes = std::iter::repeat((true, Some(Failure::unknown("validation is off"))));
            self.journal.record(pass, context, &draft, proposal, outcomes);
            let Some(result) = result else {
                self.idle.insert(pass.name());
                break;
            };
            self.note_change(pass);
            changed = Some(result);
        }
        changed
    }
}

struct Round<'a> {
    pass: &'a dyn Pass,
    context: Context<'a>,
    validator: &'a Validator<'a>,
    source: &'a Function,
    /// `source`, if an earlier round made it.
    proved: Option<&'a Validated<Function>>,
}

impl Round<'_> {
    fn prove(&self, target: Function, proposal: &Proposal) -> Result<Validated<Function>, Failure> {
        match self.proved {
            Some(source) => self.validator.prove_next(source, target, &proposal.hints),
            None => self.validator.prove(target, &proposal.hints),
        }
    }

    /// Gives the result, and whether another round has a chance: it would propose what was dropped all over again.
    fn admit_edits(
        &self,
        unit: &mut Unit,
        draft: &Function,
        proposal: Proposal,
    ) -> (Option<Validated<Function>>, bool) {
        let refute = |target: &Function, failure| self.validator.refute(self.source, target, failure);
        let admitted =
            admit::admit(draft, &proposal.rewrites, |target| self.prove(target, &proposal), refute);
        let all_proved = admitted.failures.iter().all(Option::is_none);
        let outcomes = admitted.failures.into_iter().map(|failure| (failure.is_none(), failure));
        unit.journal.record(self.pass, self.context, draft, proposal, outcomes);
        (admitted.result, all_proved)
    }

    /// Changes that were made in place cannot be taken apart. If they fail, the pass is run again with fewer, to find
    /// the first that does, and then without that one.
    fn admit_changes(
        &self,
        unit: &mut Unit,
        mut draft: Function,
        mut proposal: Proposal,
    ) -> Option<Validated<Function>> {
        for attempt in 1.. {
            if proposal.made.is_empty() {
                break;
            }
            let failure = match self.prove(draft.clone(), &proposal) {
                Ok(proved) => {
                    unit.journal.record(
                        self.pass,
                        self.context,
                        &draft,
                        proposal,
                        std::iter::repeat((true, None)),
                    );
                    return Some(proved);
                }
                Err(failure) => failure,
            };
            let (all, mut good, mut bad) =
                (proposal.made.len(), 0, (proposal.made.len(), draft, proposal, failure));
            while bad.0 - good > 1 && attempt <= MAX_FAILED_CHANGES {
                let middle = good.midpoint(bad.0);
                let (draft, proposal) = unit.propose(self.pass, self.context, self.source, middle);
                match if proposal.made.is_empty() {
                    Ok(())
                } else {
                    self.prove(draft.clone(), &proposal).map(drop)
                } {
                    Ok(()) => good = middle,
                    Err(failure) => bad = (middle, draft, proposal, failure),
                }
            }
            let (_, wrong, mut culprit, failure) = bad;
            let gives_up = attempt > MAX_FAILED_CHANGES;
            culprit.made.drain(..if gives_up { 0 } else { culprit.made.len() - 1 });
            let failure = match gives_up {
                true => Failure::unknown(format!("too many of this round's {all} changes failed")),
                false => self.validator.refute(self.source, &wrong, failure),
            };
            unit.refused
                .extend(culprit.made.iter().filter_map(|it| Some((self.pass.name(), (it.rule, it.site()?)))));
            unit.journal.record(
                self.pass,
                self.context,
                &wrong,
                culprit,
                std::iter::repeat((false, Some(failure))),
            );
            if gives_up {
                break;
            }
            (draft, proposal) = unit.propose(self.pass, self.context, self.source, usize::MAX);
        }
        None
    }
}

fn apply_unproved(draft: &Function, proposal: &Proposal) -> Function {
    let mut result = rewrite::apply(draft, &proposal.rewrites);
    // With no proof that it is needless, aliasing metadata goes as soon as a write may have been touched.
    let is_write = |inst: Inst| matches!(draft[inst].op, Op::Store { .. } | Op::Call(_));
    let mut sites = proposal.rewrites.iter().flat_map(|rewrite| &rewrite.edits).map(|edit| edit.site());
    if !proposal.made.is_empty() || sites.any(is_write) {
        veriptx_verify::drop_alias_metadata(&mut result);
    }
    result
}
