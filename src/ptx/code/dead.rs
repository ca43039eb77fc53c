//! Drops the instructions that nothing needs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Instruction, Operand, Role};

/// Keeps the labels, the effects, and whatever writes a register that a needed instruction reads.
pub(super) fn sweep(instructions: &mut Vec<Instruction>) {
    let mut writers: FxHashMap<Operand, SmallVec<[usize; 2]>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        let only_writes = match &instruction.role {
            Role::Computation | Role::Copy | Role::Value => true,
            Role::Access(access) => !access.writes,
            _ => false,
        };
        if only_writes {
            instruction.writes.iter().for_each(|&register| writers.entry(register).or_default().push(index));
        } else {
            pending.push(index);
        }
    }
    let mut is_needed = vec![false; instructions.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_needed[index], true) {
            pending
                .extend(instructions[index].reads.iter().filter_map(|read| writers.remove(read)).flatten());
        }
    }
    let mut is_needed = is_needed.into_iter();
    instructions.retain(|_| is_needed.next() == Some(true));
}
