//! Which values may differ between the threads of a warp.

use cranelift_entity::EntitySet;
use veriptx_ir::intrinsics::{Kind, Register};
use veriptx_ir::{Block, Function, Inst, Op, Value};

use super::uses::{Users, reachable_insts};
use veriptx_ir::analysis::Flow;

pub struct Uniformity {
    divergent: EntitySet<Inst>,
}

impl Uniformity {
    pub fn new(function: &Function, flow: &Flow) -> Self {
        let (users, parents) = (Users::new(function, &flow.cfg), function.parents());
        let is_source = |&inst: &Inst| {
            let op = &function[inst].op;
            match (op, op.intrinsic()) {
                (_, Some(Kind::Register(it))) => {
                    matches!(it, Register::Tid(_) | Register::LaneId | Register::Other)
                }
                (Op::Alloca { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }, _) => true,
                (Op::Call(_), kind) if !matches!(kind, Some(Kind::Integer(_) | Kind::Pure)) => true,
                // Only a kernel's threads are sure to have the same arguments.
                _ => !function.is_kernel() && op.operands().iter().any(|it| matches!(it, Value::Param(_))),
            }
        };
        let mut pending: Vec<Inst> = reachable_insts(function, &flow.cfg).filter(is_source).collect();
        let mut divergent = EntitySet::new();
        while let Some(inst) = pending.pop() {
            if divergent.insert(inst) {
                pending.extend(users.of(inst));
                let branching = parents[inst].filter(|_| function[inst].op.is_terminator());
                pending.extend(
                    branching.into_iter().flat_map(|it| joins(flow, it)).flat_map(|it| function.phis(it)),
                );
            }
        }
        Self { divergent }
    }

    /// Whether threads may leave `block` by different edges.
    pub fn diverges_at(&self, function: &Function, block: Block) -> bool {
        function[block].insts.last().is_some_and(|&last| self.divergent.contains(last))
    }
}

/// The blocks where threads that part at `block` may meet with different values.
fn joins(flow: &Flow, block: Block) -> impl Iterator<Item = Block> {
    flow.dominators.children(block).iter().copied().filter(|&it| flow.cfg.predecessors(it).len() > 1)
}
