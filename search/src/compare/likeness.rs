//! How unlike two functions look. It guides the search for shapes, where a failed proof would cost far more.

use std::hash::BuildHasher;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use veriptx_ir::analysis::{Cfg, Cycles, Visit};
use veriptx_ir::{Block, Function, Inst, Op, Value};

/// Hashes of each instruction: by itself, with its operands, and with theirs and the access or call before it.
pub(super) struct Looks {
    pub marks: Vec<(Block, [u64; 3])>,
    counts: FxHashMap<u64, usize>,
    /// The accesses and calls.
    pub effects: usize,
}

impl Looks {
    pub fn new(function: &Function) -> Self {
        let cycles = Cycles::new(&Cfg::new(function));
        let (mut this, mut depth, mut previous) =
            (Self { marks: Vec::new(), counts: FxHashMap::default(), effects: 0 }, 0, 0);
        let mut outlines = SecondaryMap::<Inst, [u64; 2]>::new();
        for &visit in cycles.walk() {
            let block = match visit {
                Visit::Block(block) => block,
                Visit::Enter(_) | Visit::Leave(_) => {
                    depth += if matches!(visit, Visit::Enter(_)) { 1 } else { -1 };
                    continue;
                }
            };
            for (position, &inst) in function[block].insts.iter().enumerate() {
                let (data, op) = (&function[inst], &function[inst].op);
                let place = matches!(op, Op::Alloca { .. }).then_some(position);
                let own = FxBuildHasher.hash_one((
                    op.opcode(),
                    &data.ty,
                    op.as_call().and_then(|it| it.callee.name()),
                    place,
                ));
                let with = |level: usize| {
                    let operands = op.operands().into_iter().filter(|_| !matches!(op, Op::Phi { .. }));
                    let look = |&value: &Value| match value {
                        Value::Inst(inst) => FxBuildHasher.hash_one(outlines[inst][level]),
                        Value::Const(constant) => FxBuildHasher.hash_one(&function[constant]),
                        Value::Param(index) => FxBuildHasher.hash_one(index),
                    };
                    operands.map(look).fold(own, u64::wrapping_add)
                };
                let (near, far) = (with(0), with(1));
                outlines[inst] = [own, near];
                let has_effect = op.access().is_some() || op.as_call().is_some();
                let context = if has_effect { std::mem::replace(&mut previous, far) } else { 0 };
                this.effects += usize::from(has_effect);
                if !matches!(op, Op::Jump { .. }) {
                    let marks = [(0, own, 0), (1, near, 0), (2, far, context)]
                        .map(|it| FxBuildHasher.hash_one((it, depth)));
                    marks.iter().for_each(|&mark| *this.counts.entry(mark).or_default() += 1);
                    this.marks.push((block, marks));
                }
            }
        }
        this
    }

    /// How many more of `mark` it has than `other`.
    pub fn surplus(&self, other: &Self, mark: u64) -> usize {
        let count = |it: &Self| it.counts.get(&mark).copied().unwrap_or(0);
        count(self).saturating_sub(count(other))
    }

    pub fn distance(&self, other: &Self) -> usize {
        [(self, other), (other, self)]
            .iter()
            .flat_map(|(a, b)| a.counts.keys().map(|&it| a.surplus(b, it)))
            .sum()
    }
}
