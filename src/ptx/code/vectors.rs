//! Joins accesses to neighbouring bytes, two at a time, wherever the lower one is aligned for both.
//!
//! A load moves up to its neighbour and a store down to its own, so their operands are still ready. Either may pass
//! accesses that it cannot overlap, but stores keep their order, as the proof demands.

use rustc_hash::FxHashMap;

use super::access::Access;
use super::{Instruction, Operand, Parts, Role, low_mask};

/// In bytes: `.v4.b32` or `.v2.b64`.
pub const WIDEST_ACCESS: u64 = 16;
const MAX_ELEMENTS: usize = 4;
/// How many accesses one may pass, and how many of those may be stores. The proof looks only so far.
const MAX_PASSED: usize = 96;
const MAX_PASSED_STORES: usize = 16;

/// One access, or several that have been joined.
struct Group {
    access: Access,
    /// The instruction in whose place it stands.
    home: usize,
    /// Its first member, counted among the accesses of the run.
    first: usize,
    /// The highest place that a load may move to, counted likewise. `usize::MAX` if it keeps its place among the others.
    earliest: usize,
    /// Whether it follows a store of the same operation. The proof allows no other load until that is complete.
    is_sequel: bool,
    parts: Parts,
}

fn is_boundary(instruction: &Instruction) -> bool {
    !matches!(instruction.role, Role::Computation | Role::Value | Role::Access(_))
}

/// Marks each load whose bytes another reads too, even a dead one. If it moved, a proof with no certificate could not tell the two apart.
pub(super) fn mark_twins(instructions: &mut [Instruction]) {
    for run in instructions.split_mut(is_boundary) {
        let loads = run.iter_mut().filter_map(|instruction| match &mut instruction.role {
            Role::Access(access) if !access.writes => Some(access),
            _ => None,
        });
        let mut earlier: Vec<&mut Box<Access>> = Vec::new();
        for load in loads {
            for other in earlier.iter_mut().rev().take(MAX_PASSED) {
                if other.memory.base == load.memory.base && other.may_overlap(load) {
                    (other.has_twin, load.has_twin) = (true, true);
                }
            }
            earlier.push(load);
        }
    }
}

pub(super) fn join(instructions: &mut Vec<Instruction>) {
    instructions.split_mut(is_boundary).for_each(join_in_run);
    instructions.retain(|instruction| !instruction.text.is_empty());
}

/// Empties the text of each access that another now does.
fn join_in_run(run: &mut [Instruction]) {
    let accesses = run.iter().enumerate().filter_map(|(home, instruction)| match &instruction.role {
        Role::Access(access) => Some((home, &**access)),
        _ => None,
    });
    let (homes, accesses): (Vec<_>, Vec<_>) = accesses.unzip();
    if accesses.len() < 2 {
        return;
    }
    let mut last_store = None;
    let group = |(index, &access): (usize, &&Access)| {
        let operation = Some(run[homes[index]].operation);
        let is_sequel = last_store == operation;
        last_store = if access.writes { operation } else { last_store };
        let earliest = if is_sequel { usize::MAX } else { earliest(&accesses, index) };
        let parts = run[homes[index]].parts.clone();
        Some(Group { access: access.clone(), home: homes[index], first: index, earliest, is_sequel, parts })
    };
    let mut groups: Vec<_> = accesses.iter().enumerate().map(group).collect();
    let sizes = || (0..WIDEST_ACCESS.ilog2()).map(|power| 1 << power);
    sizes().for_each(|size| join_loads(&mut groups, size));
    sizes().for_each(|size| join_stores(&mut groups, size));

    homes.iter().for_each(|&home| run[home].text.clear());
    for Group { access, home, parts, .. } in groups.into_iter().flatten() {
        let (instruction, (writes, reads)) = (&mut run[home], access.operands());
        (instruction.writes, instruction.reads) = (writes.into(), reads[..].into());
        (instruction.text, instruction.parts) = (access.to_string(), parts);
        instruction.role = Role::Access(Box::new(access));
    }
}

/// How far up a load may move.
fn earliest(accesses: &[&Access], index: usize) -> usize {
    let (load, first) = (accesses[index], index.saturating_sub(MAX_PASSED));
    if load.writes || load.has_twin {
        return usize::MAX;
    }
    let mut stores = (first..index).rev().filter(|&other| accesses[other].writes).enumerate();
    let obstacle =
        stores.find(|&(count, other)| count == MAX_PASSED_STORES || load.may_overlap(accesses[other]));
    obstacle.map_or(first, |(_, other)| other + 1)
}

fn join_loads(groups: &mut [Option<Group>], size: i64) {
    // The latest load of each pair, by the pair's first byte, that waits for the other.
    let mut waiting = FxHashMap::<(String, i64, bool), usize>::default();
    for index in 0..groups.len() {
        let is_candidate = |group: &&Group| group.earliest != usize::MAX && group.access.size() == size;
        let Some(later) = groups[index].as_ref().filter(is_candidate) else { continue };
        let (base, offset) = (later.access.memory.base.clone(), later.access.memory.offset);
        let is_low = later.access.align >= 2 * size as u64;
        let start = if is_low { offset } else { offset - size };
        let partner = waiting.remove(&(base.clone(), start, !is_low));
        let joined = partner.filter(|&partner| later.earliest <= partner).and_then(|partner| {
            let earlier = groups[partner].as_ref()?;
            let [low, high] = if is_low { [later, earlier] } else { [earlier, later] };
            let (access, earliest) = (pair(&low.access, &high.access)?, earlier.earliest.max(later.earliest));
            let parts = low.parts.iter().chain(&high.parts).copied().collect();
            Some((partner, Group { access, earliest, parts, ..*earlier }))
        });
        match joined {
            Some((partner, group)) => (groups[partner], groups[index]) = (Some(group), None),
            None => _ = waiting.insert((base, start, is_low), index),
        }
    }
}

fn join_stores(groups: &mut [Option<Group>], size: i64) {
    let mut previous: Option<usize> = None;
    for index in 0..groups.len() {
        let Some(high) = groups[index].as_ref().filter(|group| group.access.writes) else { continue };
        let Some(before) = previous.replace(index) else { continue };
        let Some(low) = groups[before].as_ref().filter(|low| low.access.size() == size) else { continue };
        let may_pass = |load: &Group| {
            !low.is_sequel && load.earliest != usize::MAX && !low.access.may_overlap(&load.access)
        };
        if index - low.first <= MAX_PASSED
            && groups[before + 1..index].iter().flatten().all(may_pass)
            && let Some(access) = pair(&low.access, &high.access)
        {
            let (first, is_sequel) = (low.first, low.is_sequel);
            (groups[index], groups[before]) =
                (Some(Group { access, first, is_sequel, parts: Parts::new(), ..*high }), None);
        }
    }
}

/// One access that does both.
fn pair(low: &Access, high: &Access) -> Option<Access> {
    let are_halves = (&low.opcode, &low.memory.base, low.end(), low.size())
        == (&high.opcode, &high.memory.base, high.memory.offset, high.size());
    if !are_halves || low.align < 2 * low.size() as u64 {
        return None;
    }
    if let (Some(first), Some(second)) = (constant(low), constant(high)) {
        let (bits, half) = (first | second << (8 * low.size()), 8 * low.size() as u32);
        let width = (2 * half).min(32);
        let word = |index| Operand::u32((bits >> (32 * index)) as u32);
        return Some(Access { width, elements: (0..2 * half / width).map(word).collect(), ..low.clone() });
    }
    let elements = low.elements.iter().chain(&high.elements).copied();
    // ptxas wants the registers of a vector to be of one size.
    let class = low.elements[0].class();
    let is_uniform = elements.clone().all(|element| element.class() == class);
    let is_alike = (low.width, low.extension) == (high.width, high.extension);
    (is_alike && is_uniform && elements.clone().count() <= MAX_ELEMENTS)
        .then(|| Access { elements: elements.collect(), ..low.clone() })
}

/// All the bits that a store writes, if they are known.
fn constant(access: &Access) -> Option<u128> {
    let push = |bits: u128, element: &Operand| {
        Some(bits << access.width | u128::from(element.known()? & low_mask(access.width)))
    };
    access.elements.iter().rev().try_fold(0, push)
}
