//! Prints a body, without the instructions that nothing needs.

use std::fmt;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Class, Code, Instruction, Location, Operand, Role};

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{{")?;
        for (class, count) in Class::ALL.into_iter().zip(self.register_counts) {
            if count > 0 {
                writeln!(f, "\t.reg .{class} {}<{count}>;", class.prefix())?;
            }
        }
        for local in &self.locals {
            writeln!(f, "\t{local}")?;
        }
        let mut last_location = None;
        for instruction in needed(&self.instructions) {
            if let Some(location @ Location { file, line, column }) = instruction.location
                && last_location.replace(location) != Some(location)
            {
                writeln!(f, "\t.loc {file} {line} {column}")?;
            }
            let indent = if instruction.role == Role::Label { "" } else { "\t" };
            writeln!(f, "{indent}{}", instruction.text)?;
        }
        writeln!(f, "}}")
    }
}

/// The labels, the effects, and whatever writes a register that a needed instruction reads.
fn needed(instructions: &[Instruction]) -> impl Iterator<Item = &Instruction> {
    let mut writers: FxHashMap<Operand, SmallVec<[usize; 2]>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        if instruction.role == Role::Value {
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
    instructions.iter().zip(is_needed).filter_map(|(instruction, keep)| keep.then_some(instruction))
}
