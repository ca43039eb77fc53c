//! Edits, and how they are made.

use cranelift_entity::SecondaryMap;
use veriptx_ir::{Constant, Function, Inst, InstData, Op, Value};
use veriptx_verify::Hints;

use crate::analysis::promises::drop_promises;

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
    pub(super) fn add_claim(&self, hints: &mut Hints) {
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
