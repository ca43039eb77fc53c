//! What each instruction gives on a few small inputs. Those that give the same in two functions are likely to be one.
//!
//! This is no execution. Every block is run once in each round, whichever way the branches go, and a loop's phis come round
//! from the round before. So each value is much as it would be in the first iterations, however the function is laid out.

use std::hash::{BuildHasher, Hash};

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use veriptx_ir::analysis::{Flow, global_offset};
use veriptx_ir::semantics::fold;
use veriptx_ir::{
    Bits, Block, Callee, CastOp, DataLayout, Flags, Function, GepStep, Inst, InstData, Op, Type, Value,
};

const SEEDS: u64 = 2;
const ROUNDS: usize = 3;
/// How far a way is followed from a dominator to a join.
const MAX_WAY: usize = 24;

struct Run<'a> {
    layout: &'a DataLayout,
    function: &'a Function,
    flow: &'a Flow,
    seed: u64,
    round: usize,
    values: SecondaryMap<Inst, u64>,
    memory: FxHashMap<u64, u64>,
    /// Those that both functions have, in one order.
    allocas: &'a [Inst],
}

/// For each instruction, a hash of its values. That of an access is of its addresses.
pub(super) fn samples(
    layout: &DataLayout,
    function: &Function,
    blocks: &[Block],
    allocas: &[Inst],
) -> SecondaryMap<Inst, [u64; 2]> {
    let (flow, mut all) = (&Flow::new(function), SecondaryMap::<Inst, [u64; 2]>::new());
    for seed in 0..SEEDS {
        let (values, memory) = Default::default();
        let mut run = Run { layout, function, flow, seed, round: 0, values, memory, allocas };
        for round in 0..ROUNDS {
            run.round = round;
            for &block in blocks {
                let phis = Vec::from_iter(function.phis(block).map(|phi| run.phi(block, phi)));
                for (position, &inst) in function[block].insts.iter().enumerate() {
                    run.values[inst] = phis.get(position).copied().unwrap_or_else(|| run.evaluate(inst));
                    let address = {
                        let op = &function[inst].op;
                        let pointer = op.access().map(|it| it.0).or_else(|| op.as_call()?.args.first());
                        pointer.map_or(0, |&it| run.get(it))
                    };
                    let [own, place] = all[inst];
                    all[inst] =
                        [(own, run.values[inst]), (place, address)].map(|it| FxBuildHasher.hash_one(it));
                }
            }
        }
    }
    all
}

impl Run<'_> {
    /// Small for a number, so that nothing wraps, and far from any other for a pointer.
    fn any(&self, ty: &Type, key: impl Hash) -> u64 {
        let mixed = (0..2).fold(FxBuildHasher.hash_one((self.seed, key)), |x, _| {
            (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        });
        match *ty {
            Type::Ptr(_) => mixed >> 40 << 24,
            Type::Int(width) => {
                (mixed >> 32) % (1 << width.min(4 + 3 * self.seed as u32)) + u64::from(width > 8)
            }
            _ => mixed,
        }
    }

    fn get(&self, value: Value) -> u64 {
        let ty = self.function.type_of(value);
        match value {
            Value::Inst(inst) => self.values[inst],
            Value::Param(index) => self.any(ty, index),
            Value::Const(constant) => {
                match (self.function.as_int(value), global_offset(self.layout, &self.function[constant])) {
                    (Some(bits), _) => bits.resize(64).to_u64().unwrap_or(0),
                    (_, Some((name, offset))) => self.any(ty, name).wrapping_add_signed(offset),
                    _ => FxBuildHasher.hash_one(&self.function[constant]),
                }
            }
        }
    }

    fn bits(&self, value: Value) -> Option<Bits> {
        let &Type::Int(width) = self.function.type_of(value) else { return None };
        Some(Bits::new(64, self.get(value)).resize(width))
    }

    fn phi(&self, block: Block, phi: Inst) -> u64 {
        let (Op::Phi { incoming }, flow) = (&self.function[phi].op, self.flow) else { return 0 };
        let is_open =
            |from| !flow.starts_cycle(block) || flow.cycles.is_back_edge(from, block) == (self.round > 0);
        let next = |&from: &Block| match self.function.terminator(from) {
            &Op::Jump { target } => Some(target),
            terminator => fold::destination(terminator, |it| self.bits(it)),
        };
        let way = std::iter::successors(flow.dominators.parent(block), next).take(MAX_WAY);
        let from = way.into_iter().find(|it| is_open(*it) && next(it) == Some(block));
        let open = || incoming.iter().filter(|it| is_open(it.0));
        let taken = open().find(|it| Some(it.0) == from).map(|it| self.get(it.1));
        taken.or_else(|| open().map(|it| self.get(it.1)).max()).unwrap_or(0)
    }

    fn evaluate(&mut self, inst: Inst) -> u64 {
        let data = &self.function[inst];
        let signed = |value| self.bits(value).and_then(|it| it.sresize(64).to_u64()).unwrap_or(0);
        let exact = match data.op {
            // An optimizer may know that the sign is clear.
            Op::Cast { op: CastOp::ZExt, value }
                if data.ty == Type::Int(64) && *self.function.type_of(value) == Type::Int(32) =>
            {
                Some(signed(value))
            }
            Op::Cast {
                op: CastOp::AddrSpaceCast | CastOp::Bitcast | CastOp::PtrToInt | CastOp::IntToPtr,
                value,
            }
            | Op::Freeze { value } => Some(self.get(value)),
            Op::Select { condition, then, otherwise } => {
                Some(self.get(if self.get(condition) == 0 { otherwise } else { then }))
            }
            Op::Gep { ref element, base, ref indices } => {
                let steps = self.layout.gep_steps(element, indices.iter().map(|&it| Some(signed(it))));
                let offset = |(step, &index): (GepStep, &Value)| match step {
                    GepStep::Field(bytes) => bytes,
                    GepStep::Scaled(size) => size.wrapping_mul(signed(index)),
                };
                steps
                    .map(|it| it.into_iter().zip(indices).map(offset).fold(self.get(base), u64::wrapping_add))
            }
            Op::Alloca { .. } => {
                Some(self.any(&data.ty, self.allocas.iter().position(|&it| it == inst).ok_or(inst)))
            }
            Op::Load { pointer, .. } => {
                let address = self.get(pointer);
                Some(self.memory.get(&address).copied().unwrap_or_else(|| self.any(&data.ty, address)))
            }
            Op::Store { value, pointer, .. } => {
                self.memory.insert(self.get(pointer), self.get(value));
                return self.get(value);
            }
            _ if matches!(data.ty, Type::Int(_)) => {
                let plain =
                    InstData { flags: Flags::NONE, ..InstData::new(data.op.clone(), data.ty.clone()) };
                fold::integer(&plain, |it| self.bits(it)).and_then(|it| it.to_u64())
            }
            _ => None,
        };
        exact.unwrap_or_else(|| {
            let callee = data.op.as_call().map(|it| match &it.callee {
                Callee::Direct(name, _) => name.as_str(),
                Callee::Asm(asm) => &asm.text,
                Callee::Indirect(_) => "",
            });
            let operands = data.op.operands().into_iter().map(|&it| FxBuildHasher.hash_one(self.get(it)));
            self.any(&data.ty, (data.op.opcode(), callee, operands.fold(0, u64::wrapping_add)))
        })
    }
}
