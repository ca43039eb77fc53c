//! Dead store elimination: writes that neither this thread nor any other can tell from their absence.
//!
//! A round either removes writes or, once none can go, reshapes those that are left. So a write is never
//! trimmed or merged when it could have gone.

mod bytes;
mod calls;
mod fate;
mod fold;
mod merge;
mod no_op;
mod options;
mod pack;
mod remarks;
mod sweep;
mod trim;

use std::cell::{Cell, OnceCell};

use veriptx_ir::analysis::{Cfg, Dominators, Escapes};
use veriptx_ir::{Function, Inst, Value};

pub use self::options::Dse;
use self::sweep::Sweep;
use super::{Context, OptionVisitor, Pass};
use crate::analysis::alias::{Aliasing, Location};
use crate::analysis::bits::{KnownBits, Range};
use crate::analysis::memory_ssa::MemorySsa;
use crate::analysis::undef::Undefs;
use crate::analysis::uses::{Users, reachable_insts};
use crate::rewrite::Proposal;

impl Pass for Dse {
    fn name(&self) -> &'static str {
        "dse"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let cfg = Cfg::new(function);
        if let Some(proposal) = calls::remove_unread(context, function, &cfg) {
            return proposal;
        }
        let dominators = Dominators::new(&cfg);
        let escapes = Escapes::new(context.module, function);
        let aliasing = Aliasing::new(context.module, context.effects, function, &cfg, &escapes);
        let writes: Vec<Inst> = reachable_insts(function, &cfg)
            .filter(|&inst| aliasing.footprint(inst).written.is_some())
            .collect();
        let mut ssa = MemorySsa::new(function, &cfg, &dominators, &aliasing);
        if self.optimizes_memory_ssa {
            ssa.optimize_uses(&aliasing, self.walk_limit);
        }
        // Ranges are worked out only if offsets alone cannot tell two accesses to one object apart.
        let known = OnceCell::new();
        let range_of = &|index| {
            let known = known.get_or_init(|| KnownBits::new(context.module, function, &cfg));
            known.range(index).filter(|_| !known.undefs.may_be(index))
        };
        let (walked, undefs) = (Cell::new(0), Undefs::new(context.module, function));
        let memory = Memory {
            options: self,
            context,
            function,
            cfg: &cfg,
            aliasing: &aliasing,
            range_of,
            ssa,
            walked,
            undefs,
        };

        let mut sweep = Sweep::new(memory, Users::new(function, &cfg));
        let fates = sweep.remove(&writes, &context.shared.unread_writes(context.module, function, &escapes));
        debug_assert!(sweep.memory.ssa.is_consistent(&cfg, &dominators));
        if sweep.plans.is_empty() {
            sweep.reshape(&fates);
        }

        let Sweep { memory: Memory { walked, .. }, plans, mut hints, kept, .. } = sweep;
        if let Some(known) = known.get() {
            known.add_to(&mut hints);
        }
        let rewrites = plans.into_iter().map(|plan| plan.into_rewrite(function)).collect();
        let counters = vec![("MemorySSAWalkCount", walked.get())];
        Proposal { rewrites, hints, kept, counters, ..Proposal::default() }
    }

    fn rules(&self) -> Vec<&'static str> {
        vec![
            "overwritten",
            "overwritten-by-parts",
            "never-read",
            "unread-call",
            "no-op",
            "folded",
            "trimmed",
            "merged",
        ]
    }

    /// A dead store may have been the only escape of an object, or have stood in the way of a no-op.
    /// A merged store may cover a `memset`.
    fn rounds(&self) -> usize {
        8
    }

    fn is_enabled(&self) -> bool {
        self.enabled
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        self.visit_options(visit);
    }
}

/// What the rules consult.
struct Memory<'f> {
    options: &'f Dse,
    context: Context<'f>,
    function: &'f Function,
    cfg: &'f Cfg,
    aliasing: &'f Aliasing,
    /// The range of an index.
    range_of: &'f dyn Fn(Value) -> Option<Range>,
    ssa: MemorySsa,
    /// The accesses that the walks have looked at.
    walked: Cell<u64>,
    /// The validator lets no new store write one of these.
    undefs: Undefs<'f>,
}

impl<'f> Memory<'f> {
    fn written(&self, write: Inst) -> Option<&'f Location> {
        self.aliasing.footprint(write).written.as_ref()
    }

    /// Whether `write` has no metadata that would say something else of other bytes.
    fn can_be_resized(&self, write: Inst) -> bool {
        const HARMLESS: [&str; 7] =
            ["dbg", "DIAssignID", "annotation", "tbaa", "tbaa.struct", "alias.scope", "noalias"];
        self.function[write].metadata.0.iter().all(|(kind, _)| HARMLESS.contains(&kind.as_str()))
    }
}
