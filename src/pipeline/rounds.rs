//! Runs one pass on one function, round after round, and keeps what is proved.

use std::time::{Duration, Instant};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use veriptx_ir::{Function, Inst, Op};
use veriptx_search::Prover;
use veriptx_verify::{Failure, Hints, Validated};

use super::admit;
use super::journal::Journal;
use crate::analysis::cache::FunctionAnalyses;
use crate::passes::{Context, Pass};
use crate::report::Obligation;
use crate::rewrite::{self, Permit, Proposal, Refused};

/// How many changes of one round may fail before the rest is given up. Each costs a search.
const MAX_FAILED_CHANGES: usize = 6;

/// What the pipeline keeps of one symbol.
pub(super) struct Unit {
    pub journal: Journal,
    pub analyses: FunctionAnalyses,
    /// The passes that have found nothing to do since it last changed.
    pub idle: FxHashSet<&'static str>,
    /// No pass pays for these again.
    pub refused: Refused,
    /// The budget of its proofs is in proportion to the most instructions that it has had.
    pub greatest_size: usize,
    pub spent: u64,
    /// The time in passes and in the validator, since it was last collected.
    pub working: Duration,
    /// The part of that in the validator.
    pub proving: Duration,
}

impl Unit {
    pub fn new(journal: Journal) -> Self {
        let (analyses, idle, refused, working, proving) = Default::default();
        Self { journal, analyses, idle, refused, greatest_size: 0, spent: 0, working, proving }
    }

    fn propose(
        &self,
        pass: &dyn Pass,
        context: Context<'_>,
        source: &Function,
        limit: usize,
    ) -> (Function, Proposal) {
        let mut draft = source.clone();
        let context = Context {
            permit: Permit { limit, refused: Some(&self.refused) },
            analyses: Some(&self.analyses),
            ..context
        };
        let mut proposal = pass.propose(context, &mut draft);
        proposal.rewrites.retain(|it| it.site().is_none_or(|site| !self.refused.contains(&(it.rule, site))));
        proposal.add_claims();
        if !proposal.made.is_empty() {
            rewrite::settle_records(&mut draft);
        }
        (draft, proposal)
    }

    fn note_change(&mut self, pass: &dyn Pass, context: Context<'_>, round: usize, function: &Function) {
        if context.wants_remarks && round > 1 && round == pass.rounds() {
            self.journal.remark_on(
                function,
                pass.name(),
                format!("what more rounds might find: the pass stops after {round}"),
            );
        }
        self.idle.clear();
        self.analyses.invalidate(pass.keeps_control_flow());
    }

    /// Follows a function whose instructions may have got new `ids`.
    fn renumber(&mut self, ids: Option<SecondaryMap<Inst, Option<Inst>>>) {
        let Some(ids) = ids else { return };
        self.refused = self.refused.iter().filter_map(|&(rule, site)| Some((rule, ids[site]?))).collect();
        self.analyses.invalidate(false);
    }

    pub fn run_proved(
        &mut self,
        pass: &dyn Pass,
        context: Context<'_>,
        validator: &Prover<'_>,
        original: &Function,
    ) -> Option<Validated<Function>> {
        let (mut changed, context) = (None::<Validated<Function>>, Context { is_proving: true, ..context });
        for round in 1..=pass.rounds() {
            let attempt = Round {
                pass,
                context,
                validator,
                source: changed.as_deref().unwrap_or(original),
                proved: changed.as_ref(),
            };
            let (draft, proposal) = self.propose(pass, context, attempt.source, usize::MAX);
            let (started, first) = (Instant::now(), self.journal.report.rewrites.len());
            let result = match proposal.made.is_empty() {
                true => attempt.admit_edits(self, &draft, proposal),
                false => attempt.admit_changes(self, draft, proposal),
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
            self.note_change(pass, context, round, &proved);
            changed = Some(proved);
        }
        self.renumber(changed.as_mut()?.compact());
        changed
    }

    pub fn run_unproved(
        &mut self,
        pass: &dyn Pass,
        context: Context<'_>,
        original: &Function,
    ) -> Option<Function> {
        let mut changed: Option<Function> = None;
        for round in 1..=pass.rounds() {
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
            self.note_change(pass, context, round, &result);
            changed = Some(result);
        }
        self.renumber(changed.as_mut()?.compact());
        changed
    }
}

struct Round<'a> {
    pass: &'a dyn Pass,
    context: Context<'a>,
    validator: &'a Prover<'a>,
    source: &'a Function,
    /// `source`, if an earlier round made it.
    proved: Option<&'a Validated<Function>>,
}

impl Round<'_> {
    fn prove(
        &self,
        source: Option<&Validated<Function>>,
        target: Function,
        hints: &Hints,
    ) -> Result<Validated<Function>, Failure> {
        self.validator.prove(source.or(self.proved), target, hints)
    }

    fn prove_steps(&self, draft: &Function, proposal: &mut Proposal) -> Result<Validated<Function>, Failure> {
        let mut steps = std::mem::take(&mut proposal.steps).into_iter();
        let last =
            steps.try_fold(None, |last, (step, hints)| self.prove(last.as_ref(), step, &hints).map(Some))?;
        match last {
            Some(last) if has_same_code(&last, draft) => Ok(last),
            last => self.prove(last.as_ref(), draft.clone(), &proposal.hints),
        }
    }

    fn admit_edits(
        &self,
        unit: &mut Unit,
        draft: &Function,
        proposal: Proposal,
    ) -> Option<Validated<Function>> {
        let refute = |target: &Function, failure| self.validator.refute(self.source, target, failure);
        let admitted = admit::admit(
            draft,
            &proposal.rewrites,
            |target| self.prove(None, target, &proposal.hints),
            refute,
        );
        let dropped = proposal.rewrites.iter().zip(&admitted.failures).filter(|it| it.1.is_some());
        unit.refused.extend(dropped.filter_map(|(it, _)| Some((it.rule, it.site()?))));
        let outcomes = admitted.failures.into_iter().map(|failure| (failure.is_none(), failure));
        unit.journal.record(self.pass, self.context, draft, proposal, outcomes);
        admitted.result
    }

    /// Changes that were made in place cannot be taken apart. If some fail, the pass is run again without those.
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
            let failure = match self.prove_steps(&draft, &mut proposal) {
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
            let gives_up = attempt > MAX_FAILED_CHANGES;
            let Culprits { draft: wrong, proposal: culprits, failure } = match gives_up {
                true => {
                    let why = format!("too many of this round's {} changes failed", proposal.made.len());
                    Culprits { draft, proposal, failure: Failure::unknown(why) }
                }
                false => self.blame(unit, Culprits { draft, proposal, failure }),
            };
            unit.refused.extend(culprits.made.iter().filter_map(|it| Some((it.rule, it.site()?))));
            unit.journal.record(
                self.pass,
                self.context,
                &wrong,
                culprits,
                std::iter::repeat((false, Some(failure))),
            );
            if gives_up {
                break;
            }
            (draft, proposal) = unit.propose(self.pass, self.context, self.source, usize::MAX);
        }
        None
    }

    /// Keeps the changes that the failure names. If it names none, the pass is run with fewer, to find the first that fails.
    fn blame(&self, unit: &Unit, mut found: Culprits) -> Culprits {
        let suspects: FxHashSet<Inst> = found.failure.suspects.iter().copied().collect();
        let is_named = |change: &rewrite::Rewrite| change.sites().any(|it| suspects.contains(&it));
        if found.failure.is_exact && found.proposal.made.iter().any(is_named) {
            found.proposal.made.retain(is_named);
        } else {
            let (mut good, mut bad) = (0, found.proposal.made.len());
            while bad - good > 1 {
                let middle = good.midpoint(bad);
                let (draft, mut proposal) = unit.propose(self.pass, self.context, self.source, middle);
                match (!proposal.made.is_empty()).then(|| self.prove_steps(&draft, &mut proposal)) {
                    Some(Err(failure)) => (bad, found) = (middle, Culprits { draft, proposal, failure }),
                    _ => good = middle,
                }
            }
            found.proposal.made.drain(..found.proposal.made.len() - 1);
        }
        if found.proposal.made.len() == 1 {
            found.failure = self.validator.refute(self.source, &found.draft, found.failure);
        }
        found
    }
}

/// A function that was not proved, with the changes that may be at fault.
struct Culprits {
    draft: Function,
    proposal: Proposal,
    failure: Failure,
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

/// Whether a pass has done nothing since its latest step.
fn has_same_code(step: &Function, draft: &Function) -> bool {
    step.layout == draft.layout
        && step.attributes == draft.attributes
        && step.layout.iter().all(|&block| step[block].insts == draft[block].insts)
        && step.insts().all(|inst| step[inst] == draft[inst])
}
