//! Removes a copy by giving its two sides one register, if neither is written while the other is live.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Instruction, Label, Operand, Part, Role};

/// The steps that may be spent for each instruction. Past that, copies stay.
const EFFORT: usize = 32;

/// Instruction `i` reads at the moment `2 * i`, and writes at the next.
type Moments = Range<usize>;

/// Straight-line code, which control enters only at the top.
struct Stretch {
    moments: Moments,
    predecessors: Vec<usize>,
}

#[derive(Default)]
struct Mentions {
    reads: Vec<usize>,
    writes: Vec<usize>,
    /// The reads by asm that also writes it, and may do so before it has read its other operands.
    clobbers: Vec<usize>,
}

/// Registers that have become one.
struct Family {
    /// When one of them is live, in order.
    life: Vec<Moments>,
    writes: Vec<usize>,
    /// Whether it carries a phi round a loop. It then keeps its name, from whose order `check` makes guesses.
    is_carried: bool,
}

impl Family {
    fn is_live(&self, moment: usize) -> bool {
        self.life.get(self.life.partition_point(|it| it.end <= moment)).is_some_and(|it| it.start <= moment)
    }

    fn with(&self, other: &Self) -> Self {
        Self {
            life: in_order([&self.life[..], &other.life].concat()),
            writes: [&self.writes[..], &other.writes].concat(),
            is_carried: self.is_carried || other.is_carried,
        }
    }
}

/// The register that each has been merged into.
#[derive(Default)]
pub(super) struct Names(FxHashMap<Operand, Operand>);

impl Names {
    pub fn of(&self, register: Operand) -> Operand {
        std::iter::successors(Some(register), |it| self.0.get(it).copied()).last().unwrap_or(register)
    }
}

/// `cyclic` has the register of each phi at the entry of a cycle, and the blocks of that cycle.
pub(super) fn coalesce(
    instructions: &mut Vec<Instruction>,
    carried: &FxHashSet<Operand>,
    cyclic: &[(Operand, Range<usize>)],
) -> Names {
    let copy = |instruction: &Instruction| match (&instruction.role, &instruction.reads[..]) {
        (Role::Copy, &[source @ Operand::Register(..)]) => Some([instruction.writes[0], source]),
        _ => None,
    };
    let copies: Vec<_> = instructions.iter().filter_map(copy).collect();
    let mut names = Names::default();
    if copies.is_empty() {
        return names;
    }
    let (stretches, mentions) = (stretches(instructions), mentions(instructions, &copies));
    let (mut families, mut effort) = (FxHashMap::default(), EFFORT * instructions.len());
    for &register in copies.iter().flatten() {
        if !families.contains_key(&register)
            && let Some(mentions) = mentions.get(&register)
            && let Some(life) = life(&stretches, mentions, &mut effort)
        {
            families.insert(
                register,
                Family {
                    life,
                    writes: [&mentions.writes[..], &mentions.clobbers].concat(),
                    is_carried: carried.contains(&register),
                },
            );
        }
    }

    // A loop's own copies go first, since they run most often.
    let (hot, cold): (Vec<&[Operand; 2]>, Vec<_>) =
        copies.iter().partition(|copy| carried.contains(&copy[1]));
    let (warm, cold): (Vec<&[Operand; 2]>, Vec<_>) =
        cold.into_iter().partition(|copy| carried.contains(&copy[0]));
    for sides in hot.into_iter().chain(warm.into_iter().rev()).chain(cold) {
        let [target, source] = sides.map(|register| names.of(register));
        let (Some(a), Some(b)) = (families.get(&target), families.get(&source)) else { continue };
        let Some(left) = effort.checked_sub(a.writes.len() + b.writes.len()) else { break };
        effort = left;
        // A copy from the other side leaves both with one value.
        let disturbs = |writer: &Family, other: &Family, name| {
            let is_harmless =
                |write: usize| copy(&instructions[write / 2]).is_some_and(|it| names.of(it[1]) == name);
            writer.writes.iter().any(|&write| other.is_live(write) && !is_harmless(write))
        };
        if !(target == source
            || (a.is_carried && b.is_carried)
            || disturbs(a, b, source)
            || disturbs(b, a, target))
        {
            let [kept, lost] = if a.is_carried { [target, source] } else { [source, target] };
            families.insert(kept, a.with(b));
            families.remove(&lost);
            names.0.insert(lost, kept);
        }
    }

    for instruction in instructions.iter_mut() {
        for operand in instruction.writes.iter_mut().chain(&mut instruction.reads) {
            let (old, new) = (*operand, names.of(*operand));
            if old != new {
                *operand = new;
                instruction.text = renamed(&instruction.text, &old.to_string(), &new.to_string());
            }
        }
    }
    let is_idle =
        |instruction: &Instruction| copy(instruction).is_some_and(|[target, source]| target == source);
    let unchanged = unchanged(instructions.iter().filter(|it| !is_idle(it)), cyclic, &names);
    let keeps_phi = |it: &Instruction| {
        unchanged.get(&it.writes[0]).into_iter().flatten().any(|cycle| cycle.contains(&it.block))
    };
    instructions.retain(|instruction| {
        !is_idle(instruction) || (instruction.part == Part::Exit && keeps_phi(instruction))
    });
    names
}

/// The cycles in which nothing writes the register of one of their phis. Its copy to itself stays there, since the proof
/// needs a phi on both sides. ptxas drops it.
fn unchanged<'i>(
    instructions: impl Iterator<Item = &'i Instruction>,
    cyclic: &[(Operand, Range<usize>)],
    names: &Names,
) -> FxHashMap<Operand, Vec<Range<usize>>> {
    let mut writes: FxHashMap<_, Vec<usize>> = cyclic.iter().map(|it| (names.of(it.0), Vec::new())).collect();
    for instruction in instructions {
        for register in &instruction.writes {
            writes.get_mut(register).into_iter().for_each(|blocks| blocks.push(instruction.block));
        }
    }
    let mut unchanged = FxHashMap::<_, Vec<_>>::default();
    for (register, cycle) in cyclic.iter().map(|it| (names.of(it.0), &it.1)) {
        let blocks = &writes[&register];
        if blocks.get(blocks.partition_point(|&it| it < cycle.start)).is_none_or(|it| !cycle.contains(it)) {
            unchanged.entry(register).or_default().push(cycle.clone());
        }
    }
    unchanged
}

fn stretches(instructions: &[Instruction]) -> Vec<Stretch> {
    let runs = instructions.chunk_by(|one, next| {
        !matches!(one.role, Role::Branch { .. }) && !matches!(next.role, Role::Label(_))
    });
    let (mut stretches, mut places, mut start) = (Vec::new(), FxHashMap::<Label, usize>::default(), 0);
    for run in runs.clone() {
        if let Role::Label(label) = run[0].role {
            places.insert(label, stretches.len());
        }
        stretches.push(Stretch { moments: start..start + 2 * run.len(), predecessors: Vec::new() });
        start += 2 * run.len();
    }
    for (index, run) in runs.enumerate() {
        let (targets, runs_on) = match &run[run.len() - 1].role {
            Role::Branch { targets, runs_on } => (&targets[..], *runs_on),
            _ => (&[][..], true),
        };
        let next = Some(index + 1).filter(|&next| runs_on && next < stretches.len());
        for successor in targets.iter().map(|target| places[target]).chain(next) {
            stretches[successor].predecessors.push(index);
        }
    }
    stretches
}

/// Of the registers in `copies`, less those that free text defines. One that asm is given and overwrites stays, since
/// ptxas serialises `wgmma` if its accumulators are copied on the way.
fn mentions(instructions: &[Instruction], copies: &[[Operand; 2]]) -> FxHashMap<Operand, Mentions> {
    let mut all: FxHashMap<_, _> = copies.iter().flatten().map(|&it| (it, Mentions::default())).collect();
    for (index, instruction) in instructions.iter().enumerate() {
        for register in &instruction.reads {
            all.get_mut(register).into_iter().for_each(|it| it.reads.push(2 * index));
        }
        for register in &instruction.writes {
            let Some(mentions) = all.get_mut(register) else { continue };
            match instruction.role {
                Role::Effect
                    if !mentions.writes.is_empty() && mentions.reads.last() == Some(&(2 * index)) =>
                {
                    mentions.clobbers.push(2 * index);
                    mentions.writes.push(2 * index + 1);
                }
                Role::Value | Role::Effect => _ = all.remove(register),
                _ => mentions.writes.push(2 * index + 1),
            }
        }
    }
    all
}

/// When a register is live or is written, found by walking back from each read.
fn life(stretches: &[Stretch], mentions: &Mentions, effort: &mut usize) -> Option<Vec<Moments>> {
    let Mentions { reads, writes, .. } = mentions;
    let mut life: Vec<_> = writes.iter().map(|&write| write..write + 1).collect();
    let (mut pending, mut seen): (Vec<_>, _) =
        (reads.iter().map(|read| read + 1).collect(), FxHashSet::default());
    while let Some(end) = pending.pop() {
        *effort = effort.checked_sub(1)?;
        let stretch = &stretches[stretches.partition_point(|it| it.moments.end < end)];
        let write = writes[..writes.partition_point(|&write| write < end)].last();
        let write = write.copied().filter(|write| stretch.moments.contains(write));
        life.push(write.unwrap_or(stretch.moments.start)..end);
        if write.is_none() {
            let unseen = stretch.predecessors.iter().filter(|&&it| seen.insert(it));
            pending.extend(unseen.map(|&it| stretches[it].moments.end));
        }
    }
    Some(in_order(life))
}

/// Sorts the spans, and joins those that touch.
fn in_order(mut life: Vec<Moments>) -> Vec<Moments> {
    life.sort_by_key(|it| it.start);
    life.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    life
}

fn renamed(text: &str, old: &str, new: &str) -> String {
    let mut parts = text.split(old);
    let first = parts.next().unwrap_or_default().to_owned();
    let goes_on = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    parts.fold(first, |text, rest| text + if goes_on(rest) { old } else { new } + rest)
}
