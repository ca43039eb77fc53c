//! Dead store elimination: writes that neither this thread nor any other can tell from their absence.

mod fate;
mod no_op;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Dominators, Escapes};
use veriptx_ir::{DataLayout, Function, Inst};
use veriptx_verify::Hints;

use self::fate::Fate;
use super::{Context, Pass};
use crate::analysis::alias::Aliasing;
use crate::analysis::memory_ssa::MemorySsa;
use crate::analysis::uses::{Users, is_removable, operand_insts, reachable_insts};
use crate::rewrite::{Edit, Proposal, Rewrite};

/// The pass, and the limits that keep its time linear. A write that reaches one stays.
#[derive(Clone, Debug)]
pub struct Dse {
    /// Accesses looked at for one write.
    pub scan_limit: usize,
    /// Steps from one definition or phi of MemorySSA to the next, for one write.
    pub walk_limit: usize,
    /// The steps that a move into another block costs besides its own.
    pub other_block_cost: usize,
    /// Moves into another block, to show that every path overwrites.
    pub path_check_limit: usize,
    /// Later writes that are tracked by byte, for one write. Past it, only complete overwrites count.
    pub partial_store_limit: usize,
}

impl Default for Dse {
    fn default() -> Self {
        Self {
            scan_limit: 150,
            walk_limit: 90,
            other_block_cost: 0,
            path_check_limit: 50,
            partial_store_limit: 100,
        }
    }
}

impl Pass for Dse {
    fn name(&self) -> &'static str {
        "dse"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let function = &*function;
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let escapes = Escapes::new(context.module, function);
        let aliasing = Aliasing::new(context.module, context.effects, function, &cfg, &escapes);
        let writes: Vec<Inst> = reachable_insts(function, &cfg)
            .filter(|&inst| aliasing.footprint(inst).written.is_some())
            .collect();
        let ssa = MemorySsa::new(function, &cfg, &dominators, &aliasing);
        let memory = Memory { limits: self, layout: &context.module.layout, function, aliasing, ssa };
        let users = Users::new(function, &cfg);
        let mut sweep = Sweep { context, memory, users, erased: FxHashSet::default(), rewrites: Vec::new() };

        // No-ops are found before anything goes, so that none depends on another rewrite being kept.
        let no_ops: Vec<_> =
            writes.iter().filter_map(|&write| Some((write, sweep.memory.no_op_witnesses(write)?))).collect();

        let unread = context.shared.unread_writes(context.module, function, &escapes);
        for &write in writes.iter().filter(|write| unread.contains(write)) {
            sweep.erase(write, "never-read");
        }
        // Going backward, a write no longer meets the dead ones after it, nor the loads that fed those.
        for &write in writes.iter().rev() {
            match sweep.memory.fate(write) {
                Some(Fate::NeverRead) => sweep.erase(write, "never-read"),
                Some(Fate::Overwritten) => sweep.erase(write, "overwritten"),
                Some(Fate::OverwrittenByParts) => sweep.erase(write, "overwritten-by-parts"),
                None => {}
            }
        }
        // Of two equal stores, each makes the other needless, and one has to stay.
        let dead = sweep.erased.clone();
        let mut hints = Hints::default();
        for (write, witnesses) in no_ops {
            if !dead.contains(&write) && !witnesses.iter().any(|witness| dead.contains(witness)) {
                sweep.erase(write, "no-op");
                hints.changes_nothing(write);
            }
        }

        debug_assert!(sweep.memory.ssa.is_consistent(&cfg, &dominators));
        Proposal { rewrites: sweep.rewrites, hints, ..Proposal::default() }
    }

    /// A dead store may have been the only escape of an object, or have stood in the way of a no-op.
    fn rounds(&self) -> usize {
        4
    }
}

/// What the walks consult.
struct Memory<'f> {
    limits: &'f Dse,
    layout: &'f DataLayout,
    function: &'f Function,
    aliasing: Aliasing,
    ssa: MemorySsa,
}

/// The function as it will be once the rewrites so far are made.
struct Sweep<'f> {
    context: Context<'f>,
    memory: Memory<'f>,
    users: Users,
    erased: FxHashSet<Inst>,
    rewrites: Vec<Rewrite>,
}

impl Sweep<'_> {
    /// Erases `write`, and what was computed for it alone.
    fn erase(&mut self, write: Inst, rule: &'static str) {
        let (Context { module, effects, .. }, function) = (self.context, self.memory.function);
        let mut lost_uses: FxHashMap<Inst, usize> = FxHashMap::default();
        let (mut edits, mut pending) = (Vec::new(), vec![write]);
        while let Some(inst) = pending.pop() {
            edits.push(Edit::Erase(inst));
            self.erased.insert(inst);
            self.memory.ssa.remove(inst);
            for operand in operand_insts(function, inst) {
                let lost = lost_uses.entry(operand).or_default();
                *lost += 1;
                if *lost == self.users.of(operand).len() && is_removable(module, effects, function, operand) {
                    pending.push(operand);
                }
            }
        }
        self.rewrites.push(Rewrite::new(rule, edits));
    }
}
