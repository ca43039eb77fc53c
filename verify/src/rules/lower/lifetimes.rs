//! Which allocas are never alive together, and so may have the same bytes of the stack.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::Cfg;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Function, Inst, Op, Value};

pub struct Lifetimes<'f> {
    function: &'f Function,
    cfg: Cfg,
    /// Each alloca whose life a marker starts, and the place of that. Any other alloca is always alive.
    starts: Vec<(Value, Block, usize)>,
}

/// The pointer that `inst` marks, if it is a marker of this kind.
fn marked(function: &Function, inst: Inst, kind: Kind) -> Option<Value> {
    let op = &function[inst].op;
    op.as_call().filter(|_| op.intrinsic() == Some(kind))?.args.last().copied()
}

impl<'f> Lifetimes<'f> {
    pub fn new(function: &'f Function) -> Self {
        let mut starts = Vec::new();
        for &block in &function.layout {
            for (position, &inst) in function[block].insts.iter().enumerate() {
                starts.extend(marked(function, inst, Kind::LifetimeStart).map(|it| (it, block, position)));
            }
        }
        // A marker on any other pointer might start the life of any of them.
        if !starts.iter().all(|it| matches!(function.definition(it.0), Some(Op::Alloca { .. }))) {
            starts.clear();
        }
        Self { function, cfg: Cfg::new(function), starts }
    }

    pub fn are_disjoint(&self, a: Value, b: Value) -> bool {
        a != b && self.ends_before(a, b) && self.ends_before(b, a)
    }

    /// Whether `own` has a start, and each path from one ends its life before that of `other` starts.
    fn ends_before(&self, own: Value, other: Value) -> bool {
        let function = self.function;
        let mut pending = Vec::from_iter(self.starts.iter().filter(|it| it.0 == own).map(|it| (it.1, it.2)));
        let (has_start, mut seen) = (!pending.is_empty(), FxHashSet::default());
        while let Some((block, position)) = pending.pop() {
            let insts = &function[block].insts[position..];
            let end = insts.iter().position(|&it| marked(function, it, Kind::LifetimeEnd) == Some(own));
            let alive = &insts[..end.unwrap_or(insts.len())];
            if alive.iter().any(|&it| marked(function, it, Kind::LifetimeStart) == Some(other)) {
                return false;
            }
            let onward = self.cfg.successors(block).iter().filter(|&&it| end.is_none() && seen.insert(it));
            pending.extend(onward.map(|&it| (it, 0)));
        }
        has_start
    }
}
