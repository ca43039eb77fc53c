//! Decides what happens to each write, on a view of the function in which the earlier decisions are made.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{Function, Inst, Op, Value};
use veriptx_verify::Hints;

use super::fate::Fate;
use super::merge::{Merge, Merger};
use super::trim::Trim;
use super::{Memory, bytes};
use crate::analysis::alias::Alignments;
use crate::analysis::uses::{Users, is_removable, operand_insts};
use crate::passes::Context;
use crate::passes::builder::Builder;
use crate::rewrite::{Edit, Rewrite};

/// A rewrite whose new instructions are not made yet, since the analyses borrow the function.
pub(super) struct Plan {
    write: Inst,
    change: Change,
    /// The writes that go, and what was computed for them alone.
    erased: Vec<Inst>,
    remark: Option<String>,
}

pub(super) enum Change {
    NeverRead,
    Overwritten(Inst),
    OverwrittenByParts(Vec<Inst>),
    NoOp,
    /// The write takes in some later stores, and stores these bytes.
    Folded(Vec<Inst>, Vec<u8>),
    Trimmed(Trim),
    /// The write is the last member.
    Merged(Merge),
}

pub(super) struct Sweep<'f> {
    pub memory: Memory<'f>,
    users: Users,
    /// The writes that some plan removes or changes.
    touched: FxHashSet<Inst>,
    pub plans: Vec<Plan>,
    pub hints: Hints,
    pub kept: Vec<(Inst, String)>,
}

impl<'f> Sweep<'f> {
    pub fn new(memory: Memory<'f>, users: Users) -> Self {
        let (touched, plans, hints, kept) = Default::default();
        Self { memory, users, touched, plans, hints, kept }
    }

    /// Plans the rules that make a write go, and gives the fates of the others.
    /// `unread` are the writes to shared memory that no thread loads.
    pub fn remove(&mut self, writes: &[Inst], unread: &FxHashSet<Inst>) -> Vec<(Inst, Fate)> {
        // No-ops are found before anything goes, so that none depends on another rewrite being kept.
        let no_ops: Vec<_> =
            writes.iter().filter_map(|&write| Some((write, self.memory.no_op_witnesses(write)?))).collect();
        for &write in writes.iter().filter(|write| unread.contains(write)) {
            self.plan(write, Change::NeverRead);
        }
        // Going backward, a write no longer meets the dead ones after it, nor the loads that fed those.
        let (mut fates, mut refilled) = (Vec::new(), FxHashMap::default());
        let idle: FxHashSet<Inst> = no_ops.iter().map(|no_op| no_op.0).collect();
        for &write in writes.iter().rev() {
            let Some(fate) = self.memory.fate(write) else { continue };
            let is_dead = fate.needed.is_zero();
            if is_dead && !fate.ends_by_parts {
                self.plan(write, fate.overwriter.map_or(Change::NeverRead, Change::Overwritten));
            } else if let Some(fold) =
                (!idle.contains(&write)).then(|| self.memory.fold_into(write, &fate, &refilled)).flatten()
            {
                refilled.insert(write, fold.bytes.clone());
                self.plan(write, Change::Folded(fold.guests, fold.bytes));
            } else if is_dead && self.memory.options.tracks_parts {
                self.plan(write, Change::OverwrittenByParts(fate.parts.iter().map(|part| part.0).collect()));
            } else {
                fates.push((write, fate));
            }
        }
        // Of two equal stores, each makes the other needless, and one has to stay.
        let touched = self.touched.clone();
        for (write, witnesses) in no_ops {
            if !witnesses.iter().chain([&write]).any(|inst| touched.contains(inst)) {
                self.plan(write, Change::NoOp);
                self.hints.changes_nothing(write);
            }
        }
        fates
    }

    /// Plans the rules that give writes other sizes.
    pub fn reshape(&mut self, fates: &[(Inst, Fate)]) {
        let Memory { options, context, function, cfg, aliasing, .. } = self.memory;
        let alignments = Alignments::new(context.module, function, aliasing);
        let mut merger = Merger::new(&self.memory, &alignments);
        let trims = fates.iter().filter(|_| options.tracks_parts);
        let trims: Vec<_> = trims
            .filter_map(|(write, fate)| Some((*write, self.memory.trim(*write, fate, &alignments)?)))
            .collect();
        let shrinking: FxHashSet<Inst> =
            trims.iter().map(|trim| trim.0).filter(|&write| function[write].op.as_call().is_none()).collect();
        for &block in cfg.reverse_postorder().iter().filter(|_| options.merges) {
            merger.scan(block, |write| !shrinking.contains(&write));
        }
        let Merger { merges, missed, .. } = merger;
        if context.wants_remarks {
            self.kept = self.memory.explain_kept(fates, &missed);
        }
        // A merge may take its constant from the bytes that a `memset` would lose, or leave it none.
        if merges.is_empty() {
            trims.into_iter().for_each(|(write, trim)| self.plan(write, Change::Trimmed(trim)));
        }
        for merge in merges {
            if let Some(last) = merge.members.last() {
                self.plan(last.store, Change::Merged(merge));
            }
        }
    }

    fn plan(&mut self, write: Inst, change: Change) {
        let erased = match &change {
            Change::Trimmed(_) => Vec::new(),
            Change::Folded(guests, _) => self.with_orphans(guests, &[]),
            Change::Merged(merge) => {
                let stores: Vec<Inst> = merge.members.iter().map(|member| member.store).collect();
                let values = merge.members.iter().filter_map(|member| member.value);
                let reused: Vec<Value> = values.chain(merge.anchor().map(|anchor| anchor.0)).collect();
                self.with_orphans(&stores, &reused).into_iter().filter(|&inst| inst != write).collect()
            }
            _ => self.with_orphans(&[write], &[]),
        };
        erased.iter().for_each(|&inst| self.memory.ssa.remove(inst));
        self.touched.extend(erased.iter().chain([&write]));
        let remark = self.memory.context.wants_remarks.then(|| self.memory.explain(&change));
        self.plans.push(Plan { write, change, erased, remark });
    }

    /// `writes`, and then what was computed for them alone and is not `reused`.
    fn with_orphans(&self, writes: &[Inst], reused: &[Value]) -> Vec<Inst> {
        let Memory { context: Context { module, effects, .. }, function, .. } = self.memory;
        let mut lost_uses: FxHashMap<Inst, usize> = FxHashMap::default();
        let (mut all, mut next) = (writes.to_vec(), 0);
        while let Some(&inst) = all.get(next) {
            next += 1;
            for operand in operand_insts(function, inst).filter(|&it| !reused.contains(&it.into())) {
                let lost = lost_uses.entry(operand).or_default();
                *lost += 1;
                if *lost == self.users.of(operand).len() && is_removable(module, effects, function, operand) {
                    all.push(operand);
                }
            }
        }
        all
    }
}

impl Plan {
    pub fn into_rewrite(self, function: &mut Function) -> Rewrite {
        let mut builder = Builder::new(function, self.write);
        let (rule, counters) = match &self.change {
            Change::NeverRead => ("never-read", vec![("NumDeadStores", 1)]),
            Change::Overwritten(_) => ("overwritten", vec![("NumDeadStores", 1)]),
            Change::OverwrittenByParts(_) => {
                ("overwritten-by-parts", vec![("NumDeadStores", 1), ("NumPartialOverwrites", 1)])
            }
            Change::NoOp => ("no-op", vec![("NumDeadStores", 1), ("NumRedundantStores", 1)]),
            Change::Folded(guests, stored) => {
                if let Op::Store { value, .. } = builder.function[self.write].op {
                    let to = builder
                        .function
                        .constant(bytes::to_constant(builder.function.type_of(value), stored));
                    builder.edits.push(Edit::SetOperand { inst: self.write, position: 0, to });
                }
                ("folded", vec![("NumMergedStores", guests.len() as u64)])
            }
            Change::Trimmed(trim) => {
                trim.build(&mut builder);
                ("trimmed", vec![("NumPartialOverwrites", 1)])
            }
            Change::Merged(merge) => {
                merge.build(&mut builder);
                ("merged", vec![("NumMergedStores", merge.members.len() as u64 - 1)])
            }
        };
        builder.edits.extend(self.erased.into_iter().map(Edit::Erase));
        Rewrite { remark: self.remark, counters, ..Rewrite::new(rule, builder.edits) }
    }
}
