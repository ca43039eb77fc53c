//! Guesses which allocas of the source the target has kept. An optimizer keeps their order.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::underlying_object;
use veriptx_ir::{Function, Inst, Op};

/// Beyond this, the first of each type are taken.
const MAX_TABLE: usize = 1 << 20;
/// What it is worth to pair two at all, in uses that differ.
const REWARD: usize = 1000;

/// Each alloca, with how often it is loaded, stored to, and otherwise used.
fn profiles(function: &Function) -> Vec<(Inst, [usize; 3])> {
    let mut counts = FxHashMap::<Inst, [usize; 3]>::default();
    for op in function.insts().map(|inst| &function[inst].op) {
        let kind = match op {
            Op::Load { .. } => 0,
            Op::Store { .. } => 1,
            _ => 2,
        };
        let objects = op.operands().into_iter().filter_map(|&it| underlying_object(function, it).as_inst());
        objects.for_each(|it| counts.entry(it).or_default()[kind] += 1);
    }
    let allocas = function.insts().filter(|&it| matches!(function[it].op, Op::Alloca { .. }));
    allocas.map(|it| (it, counts.get(&it).copied().unwrap_or_default())).collect()
}

/// Pairs of a source's and a target's, the last first.
pub(super) fn paired([source, target]: [&Function; 2]) -> Vec<[Inst; 2]> {
    let (old, new) = (profiles(source), profiles(target));
    if old.len() * new.len() > MAX_TABLE {
        return Vec::new();
    }
    let worth = |i: usize, j: usize| {
        let (a, b) = (&source[old[i].0], &target[new[j].0]);
        let (Op::Alloca { element, .. }, Op::Alloca { element: other, .. }) = (&a.op, &b.op) else {
            return None;
        };
        let change: usize = old[i].1.iter().zip(new[j].1).map(|(a, b)| a.abs_diff(b)).sum();
        let is_named_alike = a.name.is_some() && a.name == b.name;
        (element == other)
            .then(|| REWARD.saturating_sub(change).max(1) + REWARD * usize::from(is_named_alike))
    };
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for (i, j) in (0..old.len()).flat_map(|i| (0..new.len()).map(move |j| (i, j))) {
        best[i + 1][j + 1] =
            best[i][j + 1].max(best[i + 1][j]).max(worth(i, j).map_or(0, |it| it + best[i][j]));
    }
    let (mut i, mut j, mut pairs) = (old.len(), new.len(), Vec::new());
    while i > 0 && j > 0 {
        if best[i][j] == best[i - 1][j] {
            i -= 1;
        } else if best[i][j] == best[i][j - 1] {
            j -= 1;
        } else {
            (i, j) = (i - 1, j - 1);
            pairs.push([old[i].0, new[j].0]);
        }
    }
    pairs
}
