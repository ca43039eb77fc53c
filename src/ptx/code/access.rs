//! A load or a store, kept in parts so that neighbours can be joined.

use std::fmt;

use smallvec::SmallVec;

use super::{List, Operand, Sign};

/// A memory operand: a register or a symbol, and an offset.
#[derive(Clone)]
pub struct Memory {
    pub base: String,
    pub register: Option<Operand>,
    pub offset: i64,
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            0 => write!(f, "[{}]", self.base),
            offset => write!(f, "[{}+{offset}]", self.base),
        }
    }
}

/// Accesses to two different banks never overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bank {
    Global,
    Shared,
    Private,
    ReadOnly,
}

#[derive(Clone)]
pub struct Access {
    /// Up to the state space, such as `ld.global.nc`.
    pub opcode: String,
    pub writes: bool,
    /// How a load fills registers that are wider than its elements.
    pub extension: Option<Sign>,
    /// Of each element, in bits.
    pub width: u32,
    pub elements: SmallVec<[Operand; 4]>,
    pub memory: Memory,
    pub align: u64,
    pub bank: Option<Bank>,
    /// Whether a load near this one reads some of the same bytes.
    pub has_twin: bool,
}

impl Access {
    pub(super) fn size(&self) -> i64 {
        self.elements.len() as i64 * i64::from(self.width / 8)
    }

    pub(super) fn end(&self) -> i64 {
        self.memory.offset + self.size()
    }

    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        match (self.bank, other.bank) {
            (Some(own), Some(other)) if own != other => false,
            _ if self.memory.base != other.memory.base => true,
            _ => self.memory.offset < other.end() && other.memory.offset < self.end(),
        }
    }

    /// The operands that it writes, and those that it reads.
    pub(super) fn operands(&self) -> (&[Operand], SmallVec<[Operand; 5]>) {
        let (written, stored) = self.elements.split_at(if self.writes { 0 } else { self.elements.len() });
        (written, stored.iter().copied().chain(self.memory.register).collect())
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opcode, width, memory, .. } = self;
        let (vector, list) = match self.elements.len() {
            1 => (String::new(), List(&self.elements).to_string()),
            count => (format!(".v{count}"), format!("{{{}}}", List(&self.elements))),
        };
        match self.extension {
            _ if self.writes => write!(f, "{opcode}{vector}.b{width} {memory}, {list};"),
            Some(sign) => write!(f, "{opcode}{vector}.{sign}{width} {list}, {memory};"),
            None => write!(f, "{opcode}{vector}.b{width} {list}, {memory};"),
        }
    }
}
