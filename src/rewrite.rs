//! How a pass says what it would change.

use cranelift_entity::SecondaryMap;
use veriptx_ir::{Attribute, AttributeList, Constant, Flags, Function, Inst, InstData, Op, Symbol, Value};
use veriptx_search::Reshaping;
use veriptx_verify::rules::interface::ModuleEdit;
use veriptx_verify::{Hints, Rule};

use crate::passes::Context;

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
    pub(crate) fn add_claims(&mut self) {
        self.rewrites.iter().flat_map(|it| &it.edits).for_each(|it| it.add_claim(&mut self.hints));
    }

    /// Has `function`, as it is now, proved by the hints so far. What follows is proved against that, by `rule`.
    pub(crate) fn end_step(&mut self, context: Context<'_>, function: &mut Function, rule: Rule) {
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

    /// [`Self::unfold`], as one change.
    pub(crate) fn reshape(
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

/// Edits that stand or fall together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewrite {
    /// The name in reports, such as `overwritten`.
    pub rule: &'static str,
    /// The first is at the instruction that reports show.
    pub edits: Vec<Edit>,
    /// What it does and why, if the context wants remarks.
    pub remark: Option<String>,
    /// What it adds to the counters of `--stats`, if it is applied.
    pub counters: Vec<(&'static str, u64)>,
    /// Where a change that was made in place is: first the instruction that reports show.
    pub(crate) at: Vec<Inst>,
}

impl Rewrite {
    pub fn new(rule: &'static str, edits: Vec<Edit>) -> Self {
        Self { rule, edits, remark: None, counters: Vec::new(), at: Vec::new() }
    }

    /// The instruction that reports show.
    pub fn site(&self) -> Option<Inst> {
        self.sites().next()
    }

    pub(crate) fn sites(&self) -> impl Iterator<Item = Inst> {
        self.at.iter().copied().chain(self.edits.iter().map(Edit::site))
    }
}

/// One change to a function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edit {
    /// Removes an instruction. Any use that remains becomes poison.
    Erase(Inst),
    /// Removes an instruction, and gives its uses another value.
    Replace { inst: Inst, with: Value },
    /// Sets one operand, counted as in `Op::operands`.
    SetOperand { inst: Inst, position: usize, to: Value },
    /// Gives an instruction another operation and flags, under the same id and name.
    /// It overrides earlier edits of that instruction.
    Redefine { inst: Inst, as_data: Box<InstData> },
    /// Drops the flags, attributes and metadata that make promises about an instruction's operands or result.
    DropPromises(Inst),
    /// Places a detached instruction. It stays there even if `before` is removed.
    Insert { inst: Inst, before: Inst },
}

impl Edit {
    fn add_claim(&self, hints: &mut Hints) {
        if let Self::Replace { inst, with } = *self {
            hints.replaces(inst, with);
        }
    }

    /// The instruction of the original function that this edit is at.
    pub fn site(&self) -> Inst {
        match *self {
            Self::Erase(inst) | Self::DropPromises(inst) => inst,
            Self::Replace { inst, .. } | Self::SetOperand { inst, .. } | Self::Redefine { inst, .. } => inst,
            Self::Insert { before, .. } => before,
        }
    }
}

/// A copy of `function` with `rewrites` applied, made in time linear in both.
pub fn apply<'r>(function: &Function, rewrites: impl IntoIterator<Item = &'r Rewrite>) -> Function {
    let mut result = function.clone();
    edit(&mut result, rewrites.into_iter().flat_map(|rewrite| &rewrite.edits));
    result
}

/// The same, in place.
pub(crate) fn edit<'e>(result: &mut Function, edits: impl IntoIterator<Item = &'e Edit>) {
    let mut edits = edits.into_iter().peekable();
    if edits.peek().is_none() {
        return;
    }
    let mut removed: SecondaryMap<Inst, Option<Value>> = SecondaryMap::new();
    let mut inserted: SecondaryMap<Inst, Vec<Inst>> = SecondaryMap::new();
    for edit in edits {
        match *edit {
            Edit::Erase(inst) => removed[inst] = Some(inst.into()),
            Edit::Replace { inst, with } => removed[inst] = Some(with),
            Edit::SetOperand { inst, position, to } => {
                if let Some(operand) = result[inst].op.operands_mut().into_iter().nth(position) {
                    *operand = to;
                }
            }
            Edit::Redefine { inst, ref as_data } => {
                let old = &mut result[inst];
                (old.op, old.ty, old.flags) = (as_data.op.clone(), as_data.ty.clone(), as_data.flags);
            }
            Edit::DropPromises(inst) => drop_promises(&mut result[inst]),
            Edit::Insert { inst, before } => inserted[before].push(inst),
        }
    }

    for block in result.layout.clone() {
        if result[block].insts.iter().all(|&it| removed[it].is_none() && inserted[it].is_empty()) {
            continue;
        }
        // Debug records mark a place, so those of a removed instruction pass to the next.
        let (mut records, mut insts) = (Vec::new(), Vec::new());
        for old in std::mem::take(&mut result[block].insts) {
            for &inst in inserted.get(old).into_iter().flatten().chain([&old]) {
                if !records.is_empty() || !result[inst].records.is_empty() {
                    records.append(&mut result[inst].records);
                    if removed[inst].is_none() {
                        result[inst].records = std::mem::take(&mut records);
                    }
                }
                insts.extend(removed[inst].is_none().then_some(inst));
            }
        }
        result[block].insts = insts;
    }

    let is_gone = |value: &Value| value.as_inst().is_some_and(|it| removed[it].is_some());
    let is_stale = |&inst: &Inst| {
        !result[inst].records.is_empty() || result[inst].op.operands().into_iter().any(is_gone)
    };
    for inst in result.insts().filter(is_stale).collect::<Vec<_>>() {
        let mut uses: Vec<Value> = values_mut(&mut result[inst]).map(|value| *value).collect();
        uses.iter_mut().for_each(|value| *value = survivor(result, &mut removed, *value));
        values_mut(&mut result[inst]).zip(uses).for_each(|(old, new)| *old = new);
    }
}

/// Mends the debug records of a function that was changed in place: those that name what is gone no longer know it.
pub(crate) fn settle_records(function: &mut Function) {
    let recorded: Vec<Inst> = function.insts().filter(|&inst| !function[inst].records.is_empty()).collect();
    let parents = if recorded.is_empty() { return } else { function.parents() };
    for inst in recorded {
        let mut records = std::mem::take(&mut function[inst].records);
        for value in records.iter_mut().flat_map(|record| record.values_mut()) {
            if let Some(gone) = value.as_inst().filter(|&it| parents[it].is_none()) {
                *value = function.constant(Constant::poison(function[gone].ty.clone()));
            }
        }
        if !matches!(function[inst].op, Op::Phi { .. }) {
            function[inst].records = records;
        }
    }
}

fn values_mut(data: &mut InstData) -> impl Iterator<Item = &mut Value> {
    data.op.operands_mut().into_iter().chain(data.records.iter_mut().flat_map(|record| record.values_mut()))
}

/// Follows replacements to a value that remains, or to poison if they end nowhere, and shortens the chain.
fn survivor(function: &mut Function, removed: &mut SecondaryMap<Inst, Option<Value>>, start: Value) -> Value {
    let (mut value, mut chain) = (start, Vec::new());
    while let Some((inst, next)) = value.as_inst().and_then(|inst| Some((inst, removed[inst]?))) {
        // A link that was passed points to itself, as an erased instruction does, so a cycle ends here too.
        value =
            if next == value { function.constant(Constant::poison(function[inst].ty.clone())) } else { next };
        removed[inst] = Some(inst.into());
        chain.push(inst);
    }
    chain.into_iter().for_each(|inst| removed[inst] = Some(value));
    value
}

const PROMISING_METADATA: [&str; 2] = ["range", "noundef"];

/// Whether `attribute` says something of an integer that a change to some of its bits could make false.
fn is_promise(attribute: &Attribute) -> bool {
    match attribute {
        Attribute::Range(..) => true,
        Attribute::Flag(name) => **name == *"noundef",
        _ => false,
    }
}

pub(crate) fn has_promise(attributes: &AttributeList) -> bool {
    attributes.params.iter().chain([&attributes.result]).flat_map(|set| set.iter()).any(is_promise)
}

/// Whether [`Edit::DropPromises`] would change anything.
pub(crate) fn makes_promises(data: &InstData) -> bool {
    !data.flags.is_empty()
        || PROMISING_METADATA.iter().any(|kind| data.metadata.get(kind).is_some())
        || data.op.as_call().is_some_and(|call| has_promise(&call.attributes))
}

fn drop_promises(data: &mut InstData) {
    data.flags = Flags::NONE;
    data.metadata.remove(&PROMISING_METADATA);
    if let Op::Call(call) = &mut data.op {
        let attributes = &mut call.attributes;
        for set in attributes.params.iter_mut().chain([&mut attributes.result]) {
            *set = set.filtered(|attribute| !is_promise(attribute));
        }
    }
}
