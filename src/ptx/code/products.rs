//! Makes one `mad.wide` of a product and its only sum.
//!
//! From that form ptxas makes one instruction, where from the two it may make two and hold more registers. But it takes
//! apart a `mad.wide` whose product is shared, or whose base is computed, so those stay as they are outside loops.

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::{Instruction, Operand};

fn gives_a_base(instruction: &Instruction) -> bool {
    ["ld.param", "cvta", "mov.u64"].iter().any(|opcode| instruction.text.starts_with(opcode))
}

pub(super) fn fuse(instructions: &mut Vec<Instruction>, blocks: &Blocks) {
    let (mut writers, mut readers) = (FxHashMap::default(), FxHashMap::<Operand, usize>::default());
    for (index, instruction) in instructions.iter().enumerate() {
        writers.extend(instruction.writes.iter().map(|&register| (register, index)));
        instruction.reads.iter().for_each(|&read| *readers.entry(read).or_default() += 1);
    }
    for index in 0..instructions.len() {
        let sum = &instructions[index];
        let (true, &[base, addend]) = (sum.floats && sum.text.starts_with("add.s64"), &sum.reads[..]) else {
            continue;
        };
        let Some(&origin) = writers.get(&addend).filter(|_| readers[&addend] == 1) else { continue };
        let (product, in_loop) = (&instructions[origin], blocks.nestings[sum.block].cycle.is_some());
        let Some(ty) = product.text.strip_prefix("mul.wide.").and_then(|it| it.split(' ').next()) else {
            continue;
        };
        let is_plain = in_loop || writers.get(&base).is_some_and(|&it| gives_a_base(&instructions[it]));
        if let (true, &[a, b]) =
            (is_plain && product.floats && product.block == sum.block, &product.reads[..])
        {
            let text = format!("mad.wide.{ty} {}, {a}, {b}, {base};", sum.writes[0]);
            (instructions[index].text, instructions[index].reads) = (text, [a, b, base].into());
            instructions[origin].text.clear();
        }
    }
    instructions.retain(|instruction| !instruction.text.is_empty());
}
