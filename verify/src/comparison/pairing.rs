//! Gives a target the ids of its source.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use veriptx_ir::{Block, Function, Inst, Value};

/// The block and the instruction of the source that each of the target is taken for. A bad guess only costs a proof.
#[derive(Clone, PartialEq, Eq)]
pub struct Pairing {
    pub blocks: SecondaryMap<Block, Option<Block>>,
    pub insts: SecondaryMap<Inst, Option<Inst>>,
}

fn is_injective<E: EntityRef>(partners: &SecondaryMap<E, Option<E>>, exists: impl Fn(E) -> bool) -> bool {
    let mut taken = EntitySet::new();
    partners.values().flatten().all(|&it| exists(it) && taken.insert(it))
}

/// `target` with other ids and nothing else changed, in a copy of the source's arenas.
pub(super) fn relabel(source: &Function, target: &Function, pairing: &Pairing) -> Option<Function> {
    let Pairing { mut blocks, mut insts } = pairing.clone();
    (is_injective(&blocks, |it| source.owns_block(it)) && is_injective(&insts, |it| source.owns(it.into())))
        .then_some(())?;
    let mut result = source.clone();
    result.attributes.clone_from(&target.attributes);
    for &block in &target.layout {
        blocks[block].get_or_insert_with(|| result.create_block(None));
        target[block].insts.iter().for_each(|&inst| {
            _ = insts[inst].get_or_insert_with(|| result.create_inst(target[inst].clone()))
        });
    }
    let (block_id, inst_id) =
        (|block: Block| blocks[block].unwrap_or(block), |inst: Inst| insts[inst].unwrap_or(inst));
    for inst in target.insts() {
        let mut data = target[inst].clone();
        data.op.blocks_mut().into_iter().for_each(|block| *block = block_id(*block));
        for operand in data.op.operands_mut() {
            *operand = match *operand {
                Value::Inst(inst) => inst_id(inst).into(),
                Value::Const(constant) => result.constant(target[constant].clone()),
                param => param,
            };
        }
        result[inst_id(inst)] = data;
    }
    for &block in &target.layout {
        result[block_id(block)].name = target[block].name.clone();
        result[block_id(block)].insts = target[block].insts.iter().copied().map(inst_id).collect();
    }
    result.layout = target.layout.iter().copied().map(block_id).collect();
    Some(result)
}
