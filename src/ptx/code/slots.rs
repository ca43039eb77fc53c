//! Keeps a local array in registers, its *slots*, if every access to it is at a constant offset.
//!
//! `sroa` must leave one whose bytes are copied in and out, since a value of the IR has one poison and one provenance for
//! all its bytes. A register has neither.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::Range;

use rustc_hash::FxHashMap;
use veriptx_syntax::ptx::SLOT_ARRAY_BYTES;

use super::{Access, Class, Code, Instruction, List, Operand, Parts, Role, Sign, low_mask};

const PREFIX: &str = "$local";

/// An array in local memory.
pub(super) struct Local {
    name: String,
    size: u64,
    align: u64,
    /// Their bytes, in order. There are none while it is in memory.
    slots: Vec<Range<u64>>,
}

impl Local {
    pub fn new(number: usize, size: u64, align: u64) -> Self {
        Self { name: format!("{PREFIX}{number}"), size: size.max(1), align, slots: Vec::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn slot_name(&self, slot: &Range<u64>) -> String {
        format!("{}_{}", self.name, slot.start)
    }

    fn slots_in(&self, bytes: &Range<u64>) -> &[Range<u64>] {
        let position = |offset| self.slots.partition_point(|it| it.start < offset);
        &self.slots[position(bytes.start)..position(bytes.end)]
    }
}

/// The declaration, as indented lines.
impl Display for Local {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.slots.is_empty() {
            return writeln!(f, "\t.local .align {} .b8 {}[{}];", self.align, self.name, self.size);
        }
        self.slots.iter().try_for_each(|slot| {
            let (name, bits) = (self.slot_name(slot), bits_of(slot));
            writeln!(f, "\t.reg .b{bits} {name};\n\t{}", resize(&name, bits, 0, bits.max(16), Sign::Unsigned))
        })
    }
}

/// The name of the array in memory that `line` declares.
pub fn declared_array(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("\t.local ")?.rsplit_once(' ')?.1.split_once('[')?;
    name.starts_with(PREFIX).then_some(name)
}

fn bits_of(bytes: &Range<u64>) -> u32 {
    8 * (bytes.end - bytes.start) as u32
}

fn resize(to: impl Display, to_bits: u32, from: impl Display, from_bits: u32, sign: Sign) -> String {
    match to_bits == from_bits {
        true => format!("mov.b{to_bits} {to}, {from};"),
        false => format!("cvt.{sign}{to_bits}.{sign}{from_bits} {to}, {from};"),
    }
}

/// Each element with its bytes. The offset is not negative.
fn elements(access: &Access) -> impl Iterator<Item = (Operand, Range<u64>)> {
    let size = u64::from(access.width / 8);
    let starts = (0..).map(move |index| access.memory.offset as u64 + index * size);
    access.elements.iter().zip(starts).map(move |(&element, start)| (element, start..start + size))
}

/// Slots such that each of `runs` is one, two or four of one size, which is what `mov` packs.
fn cut(runs: &BTreeSet<(u64, u64)>) -> Option<Vec<Range<u64>>> {
    let mut cuts: BTreeSet<u64> = runs.iter().flat_map(|&(start, end)| [start, end]).collect();
    let mut count = 0;
    while std::mem::replace(&mut count, cuts.len()) < cuts.len() {
        for &(start, end) in runs {
            let step = 1 << cuts.range(start..=end).fold(0, |all, it| all | (it - start)).trailing_zeros();
            (end - start <= (4 * step).min(8)).then_some(())?;
            cuts.extend((start..end).step_by(step as usize));
        }
    }
    let slots = |&(start, end): &(u64, u64)| cuts.range(start..end).zip(cuts.range(start + 1..=end));
    Some(BTreeSet::from_iter(runs.iter().flat_map(slots)).into_iter().map(|(&a, &b)| a..b).collect())
}

/// Those of `parts` that have some of `bytes`, which are counted from the start of the load.
fn parts_in(parts: &Parts, bytes: Range<u64>) -> Parts {
    let mut end = 0;
    let clipped = parts.iter().map(|&(operation, size)| {
        end += size;
        (operation, end.min(bytes.end).saturating_sub((end - size).max(bytes.start)))
    });
    clipped.filter(|it| it.1 > 0).collect()
}

impl Code {
    pub(super) fn keep_arrays_in_slots(&mut self) {
        let fit = self.locals.iter().enumerate().filter(|(_, it)| it.size.max(it.align) <= SLOT_ARRAY_BYTES);
        let mut runs: FxHashMap<usize, BTreeSet<(u64, u64)>> =
            fit.map(|it| (it.0, BTreeSet::new())).collect();
        if runs.is_empty() {
            return;
        }
        for instruction in &self.instructions {
            if let Some((number, access)) = self.array_access(instruction) {
                let own = elements(access).map(|it| (it.1.start, it.1.end));
                runs.entry(number).and_modify(|it| it.extend(own));
                continue;
            }
            let mentions = instruction.text.split(PREFIX).skip(1);
            for number in
                mentions.filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
            {
                runs.remove(&number);
            }
        }
        for (number, runs) in runs {
            self.locals[number].slots = cut(&runs).unwrap_or_default();
        }
        for instruction in std::mem::take(&mut self.instructions) {
            match self.array_access(&instruction).filter(|it| !self.locals[it.0].slots.is_empty()) {
                Some((number, access)) => self.access_slots(number, access, &instruction),
                None => self.instructions.push(instruction),
            }
        }
    }

    /// If it accesses bytes of an array by its name, the number of that.
    fn array_access<'i>(&self, instruction: &'i Instruction) -> Option<(usize, &'i Access)> {
        let Role::Access(access) = &instruction.role else { return None };
        let number: usize = access.memory.base.strip_prefix(PREFIX)?.parse().ok()?;
        let bytes = 0..=self.locals.get(number)?.size as i64;
        (bytes.contains(&access.memory.offset) && bytes.contains(&access.end())).then_some((number, access))
    }

    /// Adds the moves that stand for `access`, which `original` makes.
    fn access_slots(&mut self, number: usize, access: &Access, original: &Instruction) {
        let (first, width) = (self.instructions.len(), access.width);
        for (element, bytes) in elements(access) {
            let local = &self.locals[number];
            let slots = local.slots_in(&bytes).to_vec();
            let names = Vec::from_iter(slots.iter().map(|it| local.slot_name(it)));
            let sign = access.extension.unwrap_or(Sign::Unsigned);
            if access.writes {
                self.store_in_slots(&names, width, element);
                continue;
            }
            let start = bytes.start - access.memory.offset as u64;
            let (text, loaded) = match &names[..] {
                [name] => (resize(element, element.bits(), name, width, sign), element),
                _ => {
                    let whole = self.exact_register(element, width);
                    (format!("mov.b{width} {whole}, {{{}}};", List(&names)), whole)
                }
            };
            self.push(Role::Effect, text, &[loaded], &[]).parts =
                parts_in(&original.parts, start..start + bytes.end - bytes.start);
            if loaded != element {
                self.effect(resize(element, element.bits(), loaded, width, sign), &[element], &[loaded]);
            }
        }
        for added in &mut self.instructions[first..] {
            (added.block, added.part) = (original.block, original.part);
            (added.location, added.operation) = (original.location, original.operation);
        }
    }

    fn store_in_slots(&mut self, names: &[String], width: u32, element: Operand) {
        let bits = width / names.len() as u32;
        if let Some(known) = element.known() {
            for (name, index) in names.iter().zip(0..) {
                let part = Operand::immediate(Class::fitting(bits), known >> (index * bits) & low_mask(bits));
                self.effect(resize(name, bits, part, part.bits(), Sign::Unsigned), &[], &[]);
            }
        } else if let [name] = names {
            self.effect(resize(name, width, element, element.bits(), Sign::Unsigned), &[], &[element]);
        } else {
            let whole = self.exact_register(element, width);
            if whole != element {
                self.effect(
                    resize(whole, width, element, element.bits(), Sign::Unsigned),
                    &[whole],
                    &[element],
                );
            }
            self.effect(format!("mov.b{width} {{{}}}, {whole};", List(names)), &[], &[whole]);
        }
    }

    /// `register` if it has just `width` bits, and otherwise a new one that has.
    fn exact_register(&mut self, register: Operand, width: u32) -> Operand {
        if register.bits() == width { register } else { self.register(Class::fitting(width)) }
    }
}
