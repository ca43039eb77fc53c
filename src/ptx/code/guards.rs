//! Replaces a branch round a short block with a guard on its accesses.

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::{Instruction, Label, Operand, Part, Role};

/// A warp that enters the block saves the branch, and one that would have skipped it loses at most as much.
const MAX_GUARDED: usize = 2;

/// Comes last, since the other steps take every write to be unconditional.
pub(super) fn predicate(instructions: &mut Vec<Instruction>, blocks: &Blocks) {
    let (mut jumps, mut writes) =
        (FxHashMap::<Label, usize>::default(), FxHashMap::<Operand, usize>::default());
    for instruction in instructions.iter() {
        if let Role::Branch { targets, .. } = &instruction.role {
            targets.iter().for_each(|&target| *jumps.entry(target).or_default() += 1);
        }
        instruction.writes.iter().for_each(|&register| *writes.entry(register).or_default() += 1);
    }
    for index in 0..instructions.len() {
        // The proof finds the targets of a switch by their labels.
        if blocks.nestings[instructions[index].block].ends_in_switch {
            continue;
        }
        let Some(length) = detour(&instructions[index..], &jumps, &writes) else { continue };
        let [branch, label, arm @ ..] = &mut instructions[index..index + 2 + length] else { continue };
        let guard = format!("@{}{} ", if branch.text.starts_with("@!") { "" } else { "!" }, branch.reads[0]);
        for instruction in arm.iter_mut().filter(|it| !it.floats) {
            instruction.text.insert_str(0, &guard);
        }
        branch.text.clear();
        label.text.clear();
    }
    instructions.retain(|instruction| !instruction.text.is_empty());
}

/// The length of the block that the first instruction skips, if that block can be guarded and has no other way in.
fn detour(
    instructions: &[Instruction],
    jumps: &FxHashMap<Label, usize>,
    writes: &FxHashMap<Operand, usize>,
) -> Option<usize> {
    let [branch, label, rest @ ..] = instructions else { return None };
    let (Role::Branch { targets, runs_on: true }, Role::Label(entry)) = (&branch.role, &label.role) else {
        return None;
    };
    // Arithmetic must be able to do without a guard: the proof reads one as a `select`, and may not match that to a phi.
    let is_plain = |instruction: &&Instruction| match instruction.role {
        Role::Access(_) => !instruction.writes.contains(&branch.reads[0]),
        _ => instruction.floats && writes[&instruction.writes[0]] == 1,
    };
    // ptxas makes one instruction of this product and its sum.
    let is_scaled = matches!(rest, [product, sum, ..] if product.text.starts_with("mul.wide") && sum.text.starts_with("add"));
    let length = rest.iter().take(MAX_GUARDED + usize::from(is_scaled)).take_while(is_plain).count();
    let meets = matches!(rest.get(length)?.role, Role::Label(next) if next == targets[0]);
    // The proof reads each guard as a branch of its own.
    let has_one_guard = rest[..length].iter().filter(|it| !it.floats).count() <= 1;
    (meets && has_one_guard && length > 0 && label.part == Part::Head && !jumps.contains_key(entry))
        .then_some(length)
}
