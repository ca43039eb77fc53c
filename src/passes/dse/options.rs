//! The options of DSE, with the names, defaults and ranges of NVIDIA's compiler.

use crate::passes::{OptionVisitor, PassOption};

/// The pass, and its options. The limits keep its time linear: a write that reaches one stays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dse {
    pub enabled: bool,
    /// Without it, a write is compared only with the rest of its block.
    pub crosses_blocks: bool,
    /// Whether each load is linked to its nearest clobber, which keeps it out of the scans of other writes.
    pub optimizes_memory_ssa: bool,
    /// Whether overwrites are tracked by byte, for `overwritten-by-parts` and `trimmed`.
    pub tracks_parts: bool,
    /// Whether stores are folded and merged.
    pub merges: bool,
    /// Later writes that are tracked by byte, for one write. Past it, only complete overwrites count.
    pub partial_store_limit: usize,
    /// Accesses looked at for one write.
    pub scan_limit: usize,
    /// Steps from one definition or phi of MemorySSA to the next, for one write.
    pub walk_limit: usize,
    /// Moves into another block, to show that every path overwrites.
    pub path_check_limit: usize,
    /// The steps that a move into another block costs besides its own.
    pub other_block_cost: usize,
}

impl Default for Dse {
    fn default() -> Self {
        Self {
            enabled: true,
            crosses_blocks: true,
            optimizes_memory_ssa: true,
            tracks_parts: true,
            merges: true,
            partial_store_limit: 100,
            scan_limit: 150,
            walk_limit: 90,
            path_check_limit: 50,
            other_block_cost: 0,
        }
    }
}

impl Dse {
    #[rustfmt::skip]
    pub(super) fn visit_options(&mut self, visit: OptionVisitor<'_>) {
        use PassOption as O;
        visit(O::switch("enable-dse", &mut self.enabled, "Run dse"));
        visit(O::opposite("disable-DeadStoreEliminationPass", &mut self.enabled, "Do not run dse"));
        visit(O::switch("enable-dse-memoryssa", &mut self.crosses_blocks, "Look beyond a write's own block"));
        visit(O::switch("dse-optimize-memoryssa", &mut self.optimizes_memory_ssa, "Cache each load's nearest clobber"));
        visit(O::switch("enable-dse-partial-overwrite-tracking", &mut self.tracks_parts, "Track overwrites by byte, and trim"));
        visit(O::switch("enable-dse-partial-store-merging", &mut self.merges, "Fold and merge stores"));
        visit(O::opposite("dse-memoryssa-no-partial-store-merging", &mut self.merges, "Do not fold or merge stores"));
        visit(O::count("dse-memoryssa-partial-store-limit", &mut self.partial_store_limit, 1..=1000, "Stores tracked by byte at once"));
        visit(O::count("dse-memoryssa-scanlimit", &mut self.scan_limit, 10..=500, "Accesses scanned for one write"));
        visit(O::count("dse-memoryssa-walklimit", &mut self.walk_limit, 10..=200, "Steps along MemorySSA for one write"));
        visit(O::count("dse-memoryssa-path-check-limit", &mut self.path_check_limit, 10..=150, "Blocks visited for one write"));
        visit(O::count("dse-memoryssa-otherbbs-cost", &mut self.other_block_cost, 0..=usize::MAX, "Extra cost of a step into another block"));
    }
}
