//! Chooses a block for each instruction that floats: above all its readers, outside as many loops as its operands
//! allow, and otherwise where it is skipped most often (Click, "Global code motion, global value numbering").

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::{Instruction, Operand, Part};

/// `phis` has the block of each register that a phi's predecessors write.
pub(super) fn place(instructions: &mut [Instruction], blocks: &Blocks, phis: &FxHashMap<Operand, usize>) {
    if blocks.len() == 1 {
        return;
    }
    // Of two blocks that dominate a third, the later is the lower.
    let mut highest = phis.clone();
    for instruction in instructions.iter() {
        let operands = instruction.reads.iter().filter_map(|read| highest.get(read).copied());
        let block = if instruction.floats { operands.max().unwrap_or(0) } else { instruction.block };
        instruction.writes.iter().for_each(|&register| _ = highest.entry(register).or_insert(block));
    }
    let mut lowest = FxHashMap::<Operand, usize>::default();
    for instruction in instructions.iter_mut().rev() {
        if instruction.floats {
            let (result, home) = (instruction.writes[0], instruction.block);
            instruction.block = choose(blocks, highest[&result], lowest[&result], home);
            // A reader in its new block was written after it, if that block was, and otherwise has moved there too.
            instruction.part = match instruction.block.cmp(&home) {
                std::cmp::Ordering::Less => Part::Hoisted,
                std::cmp::Ordering::Equal => instruction.part,
                std::cmp::Ordering::Greater => Part::Sunk,
            };
        }
        for &read in &instruction.reads {
            let block = instruction.block;
            lowest.entry(read).and_modify(|it| *it = blocks.common_dominator(*it, block)).or_insert(block);
        }
    }
    instructions.sort_by_key(|instruction| (instruction.block, instruction.part));
}

fn choose(blocks: &Blocks, highest: usize, lowest: usize, home: usize) -> usize {
    let nesting = |block: usize| &blocks.nestings[block];
    let (mut block, mut above) = (lowest, lowest);
    while let Some(cycle) = &nesting(above).cycle {
        above = nesting(cycle.start).dominator;
        if above < highest || above == cycle.start || !blocks.dominates(above, block) {
            break;
        }
        // One loop may lead straight into the next, and is no better a place.
        let other = &nesting(above).cycle;
        if other.as_ref().is_none_or(|other| other.contains(&lowest) || other.contains(&home)) {
            block = above;
        }
    }
    // Sinking that saves nothing would only keep the operands live for longer.
    while block != home && blocks.dominates(home, block) && !nesting(block).is_optional {
        let above = nesting(block).dominator;
        if nesting(above).cycle != nesting(block).cycle {
            break;
        }
        block = above;
    }
    block
}
