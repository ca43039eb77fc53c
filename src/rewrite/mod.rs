//! How a pass says what it would change.

mod context;
mod edits;

use veriptx_ir::{Function, Inst, Symbol};
pub use veriptx_search::{Reshaping, Unfolding};
use veriptx_verify::rules::interface::ModuleEdit;
use veriptx_verify::{Hints, Rule};

pub use self::context::Context;
pub use self::edits::{Edit, Rewrite, apply};
pub(crate) use self::edits::{edit, settle_records};

/// What a pass would do to one function. It has `rewrites` or it has `made` changes, and never both.
#[derive(Default)]
#[non_exhaustive]
pub struct Proposal {
    /// Any subset may be applied, in the order given.
    pub rewrites: Vec<Rewrite>,
    /// The changes that the pass has made to its function in place, each after [`Self::may`] allowed it.
    pub made: Vec<Rewrite>,
    /// Claims that should hold whichever rewrites are applied.
    pub hints: Hints,
    /// Why an instruction has to stay, if the context wants remarks.
    pub kept: Vec<(Inst, String)>,
    /// The work that the pass did, under the names that `--stats` shows.
    pub counters: Vec<(&'static str, u64)>,
    /// Lines on the topics that the context debugs.
    pub debug: Vec<String>,
    /// What the function was on the way to the changes that were `made`, each with the hints that lead to it. `hints`
    /// then lead on from the last.
    pub(crate) steps: Vec<(Function, Hints)>,
}

/// The rewrites that were not proved, by their rules and their sites.
pub(crate) type Refused = rustc_hash::FxHashSet<(&'static str, Inst)>;

/// Which changes a pass may make in place. The pipeline narrows this to find one that is not proved.
#[derive(Clone, Copy)]
pub(crate) struct Permit<'p> {
    pub limit: usize,
    pub refused: Option<&'p Refused>,
}

impl Proposal {
    /// An empty one, whose changes are to be checked by `rule`.
    pub fn by_rule(rule: Rule) -> Self {
        let mut this = Self::default();
        this.hints.by_rule(rule);
        this
    }

    /// Makes `edits` in place, and claims of each value that takes another's place that it refines it.
    pub fn edit(&mut self, function: &mut Function, edits: &[Edit]) {
        edits.iter().for_each(|it| it.add_claim(&mut self.hints));
        edit(function, edits);
    }

    /// Claims the same of the edits of its rewrites.
    pub fn add_claims(&mut self) {
        self.rewrites.iter().flat_map(|it| &it.edits).for_each(|it| it.add_claim(&mut self.hints));
    }

    /// Has `function`, as it is now, proved by the hints so far. What follows is proved against that, by `rule`.
    pub fn end_step(&mut self, context: Context<'_>, function: &mut Function, rule: Rule) {
        let hints = std::mem::replace(&mut self.hints, Self::by_rule(rule).hints);
        if context.is_proving {
            settle_records(function);
            self.steps.push((function.clone(), hints));
        }
    }

    /// Asks to make a change in place, and notes it if so. The function must be right after each, given those before.
    pub fn may(&mut self, context: Context<'_>, rule: &'static str, site: Inst) -> bool {
        let is_allowed = self.made.len() < context.permit.limit
            && context.permit.refused.is_none_or(|it| !it.contains(&(rule, site)));
        self.made.extend(is_allowed.then(|| Rewrite { at: vec![site], ..Rewrite::new(rule, Vec::new()) }));
        is_allowed
    }

    /// Gives `function` another shape, if the kernel would take it. It must be as the pass got it, but for earlier steps.
    pub(crate) fn unfold(&mut self, context: Context<'_>, function: &mut Function, how: Reshaping) -> bool {
        let Some(mut steps) = how.apply(context.module, context.effects, function) else { return false };
        let last =
            if context.is_proving { steps.last().map(|it| it.0.clone()) } else { steps.pop().map(|it| it.0) };
        self.steps.extend(steps.into_iter().filter(|_| context.is_proving));
        last.map(|last| *function = last).is_some()
    }

    /// Gives `function` another shape, as one change and with its certificate. False if it has to stay as it is. It must
    /// be as the pass got it, but for earlier steps.
    pub fn reshape(
        &mut self,
        context: Context<'_>,
        function: &mut Function,
        rule: &'static str,
        site: Inst,
        step: Reshaping,
    ) -> bool {
        let before = self.made.len();
        let is_made = self.may(context, rule, site) && self.unfold(context, function, step);
        self.made.truncate(before + usize::from(is_made));
        is_made
    }

    /// Words the remark on the latest change.
    pub fn explain(&mut self, context: Context<'_>, remark: impl FnOnce() -> String) {
        if let Some(change) = self.made.last_mut() {
            change.remark = context.wants_remarks.then(remark);
        }
    }

    /// Says why `inst` has to stay as it is.
    pub fn keep(&mut self, context: Context<'_>, inst: Inst, why: impl FnOnce() -> String) {
        self.kept.extend(context.wants_remarks.then(|| (inst, why())));
    }
}

/// A change to the module.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModuleRewrite {
    pub rule: &'static str,
    /// The function or variable that reports list it under.
    pub symbol: Symbol,
    pub edit: ModuleEdit,
}

impl ModuleRewrite {
    pub fn new(rule: &'static str, symbol: Symbol, edit: ModuleEdit) -> Self {
        Self { rule, symbol, edit }
    }
}
