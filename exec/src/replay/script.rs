//! The world of a replay: arguments, objects, and what everyone else does.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use veriptx_ir::{AddrSpace, Constant, Function, Global, Module, OrderedMap, Placement, Symbol, Type};

use super::Cell;
use crate::address::{name_of, space_of, window};
use crate::finding::Site;
use crate::program::constant_bytes;

/// The first slot of local memory that is kept for the thread's own stack.
pub(super) const FIRST_STACK_SLOT: u64 = 2048;
const MAX_INITIALIZER_BYTES: u64 = 1 << 16;

/// Each object has a slot of the address range to itself, so an address names the object that it is in or near.
fn slot_bits(space: AddrSpace) -> u32 {
    if space == AddrSpace::GLOBAL { 44 } else { 20 }
}

#[derive(Clone, Debug)]
pub struct Object {
    pub name: Arc<str>,
    /// The generic address that offsets are counted from.
    pub base: u64,
    pub extent: Range<u64>,
    /// Whether it is a global variable, whose size is not the script's to choose.
    pub is_variable: bool,
    /// No one writes it.
    pub is_constant: bool,
    /// Only a `noalias` argument points to it.
    pub is_exclusive: bool,
    /// This thread alone may write it.
    pub is_stable: bool,
    /// For the source, and for the target.
    pub(super) initializers: [Option<Arc<[u8]>>; 2],
}

impl Object {
    /// A large object in slot `number` of `space`, with room on both sides of its base.
    pub fn new(name: &str, space: AddrSpace, number: u64) -> Option<Self> {
        let (space, bits) = (space_of(window(space)), slot_bits(space_of(window(space))));
        let base = window(space) + (number.checked_add(1).filter(|&it| it < 2 * FIRST_STACK_SLOT)? << bits);
        let base = base + (1 << (bits - 2));
        Some(Self {
            name: name.into(),
            base,
            extent: base - (1 << 12)..base + (1 << (bits - 4)),
            is_variable: false,
            is_constant: space == AddrSpace::CONSTANT,
            is_exclusive: false,
            is_stable: false,
            initializers: [None, None],
        })
    }

    /// With `size` bytes, and no better aligned than it must be.
    pub(super) fn sized(self, size: u64, align: u64) -> Option<Self> {
        let base = self.base.checked_add(align.max(1))?;
        let end = base.checked_add(size).filter(|&end| Self::slot_of(end) == self.slot())?;
        base.is_multiple_of(align.max(1)).then_some(Self { base, extent: base..end, ..self })
    }

    /// Names the object that a generic address is in or near.
    pub fn slot_of(address: u64) -> u64 {
        let bits = slot_bits(space_of(address));
        address >> bits << bits
    }

    pub fn slot(&self) -> u64 {
        Self::slot_of(self.base)
    }

    pub fn space(&self) -> AddrSpace {
        space_of(self.base)
    }

    pub fn space_name(&self) -> &'static str {
        name_of(self.space())
    }

    /// The generic address that a pointer of `space` stands for.
    pub fn generic(space: AddrSpace, pointer: u64) -> u64 {
        pointer.wrapping_add(window(space))
    }

    /// A pointer of `space` to the base.
    pub fn pointer(&self, space: AddrSpace) -> u64 {
        self.base.wrapping_sub(window(space))
    }

    pub fn is_on_stack(address: u64) -> bool {
        space_of(address) == AddrSpace::LOCAL && (address as u32 >> 20) as u64 >= FIRST_STACK_SLOT
    }
}

/// What a global variable holds in a replay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// Whatever the script says.
    Any,
    /// Its initializer, if it has one. Nothing writes it.
    Initializer,
    /// Its initializer at first, as in the first launch.
    Initial,
}

/// The global variables that some functions name, each at one address for all of them.
#[derive(Default)]
pub struct Variables {
    by_name: OrderedMap<Symbol, Object>,
}

impl Variables {
    /// `None` if a name means different things in the source's and the target's module, or a variable cannot be laid
    /// out, or `contents` cannot say what it holds. Initializers and alignments may differ.
    pub fn new(
        modules: [&Module; 2],
        functions: &[(&Module, &Function)],
        contents: impl Fn(&Global) -> Option<Contents>,
    ) -> Option<Self> {
        let mut named: OrderedMap<&Symbol, &Module> = OrderedMap::default();
        for &(module, function) in functions {
            let operands = function.insts().flat_map(|inst| function[inst].op.operands());
            for constant in operands.filter_map(|&operand| function.as_constant(operand)) {
                constant.for_each_global(|name| _ = named.entry(name).or_insert(module));
            }
        }
        let (mut this, mut next, mut constants) = (Self::default(), 0, Vec::new());
        let meaning = |module: &Module, name| {
            let blank = |global: &Global| Global {
                initializer: global.initializer.as_ref().map(|_| Constant::zero(Type::I8)),
                placement: Placement { align: None, ..global.placement.clone() },
                metadata: Default::default(),
                line: 0,
                ..global.clone()
            };
            (module.globals.get(name).map(blank), module.functions.get_index_of(name))
        };
        while let Some((&name, &module)) = named.get_index(next) {
            next += 1;
            let mut others = modules.iter().map(|it| meaning(it, name)).filter(|it| *it != (None, None));
            if others.any(|other| other != meaning(module, name)) || next as u64 > FIRST_STACK_SLOT / 2 {
                return None;
            }
            let Some(global) = module.globals.get(name) else { continue };
            let versions = modules.map(|it| it.globals.get(name).map_or((module, global), |own| (it, own)));
            let mut object = Self::lay_out(module, versions.map(|it| it.1), next as u64)?;
            let contents = contents(global)?;
            object.is_constant |= contents == Contents::Initializer;
            for (side, (module, global)) in versions.into_iter().enumerate() {
                if let Some(initializer) = global.initializer.as_ref().filter(|_| contents != Contents::Any) {
                    initializer.for_each_global(|name| _ = named.entry(name).or_insert(module));
                    constants.push((side, module, global, initializer));
                }
            }
            this.by_name.insert(name.clone(), object);
        }
        for (side, module, global, initializer) in constants {
            (module.layout.alloc_size(&initializer.ty) <= MAX_INITIALIZER_BYTES).then_some(())?;
            let bytes = constant_bytes(module, &|name| this.address_of(name), initializer).ok()?;
            // What an initializer leaves open would be a free choice.
            let mut is_open = false;
            initializer.walk(&mut |it| {
                is_open |=
                    matches!(it.kind, veriptx_ir::ConstantKind::Undef | veriptx_ir::ConstantKind::Poison)
            });
            this.by_name[&global.name].initializers[side] = Some((!is_open).then_some(bytes)?.into());
        }
        Some(this)
    }

    fn lay_out(module: &Module, versions @ [global, _]: [&Global; 2], number: u64) -> Option<Object> {
        if global.is_dynamic_shared() {
            let object = Object::new("dynamic shared memory", global.space, 0)?;
            return Some(Object { extent: object.base..object.extent.end, is_variable: true, ..object });
        }
        let (layout, ty) = (&module.layout, Some(&global.ty).filter(|ty| ty.is_sized())?);
        let object = Object::new(&format!("@{}", global.name), global.space, number)?;
        // The definition of an array that is declared with no length is somewhere else.
        let size = Some(layout.alloc_size(ty)).filter(|&size| size > 0 || global.initializer.is_some());
        let aligns = versions.map(|it| it.placement.align.unwrap_or_else(|| layout.preferred_align(ty)));
        let align = aligns[0].max(aligns[1]);
        Some(Object { is_variable: true, ..object.sized(size.unwrap_or(1 << 16), align)? })
    }

    pub(super) fn address_of(&self, name: &Symbol) -> Option<u64> {
        Some(self.by_name.get(name)?.base)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.by_name.values()
    }

    /// The slots from this one on are free in every address space.
    pub const FIRST_FREE_SLOT: u64 = FIRST_STACK_SLOT / 2 + 1;
}

/// One cell of the result of one execution of a `freeze`. No other choice changes what it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice {
    pub(super) site: Site,
    pub(super) occurrence: u32,
    pub(super) cell: u32,
}

#[derive(Clone, Debug)]
pub struct Script {
    /// A cell for each 64 bits of each lane of each parameter.
    pub arguments: Vec<Cell>,
    /// By [`Object::slot`].
    pub objects: BTreeMap<u64, Object>,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub block_index: [u32; 3],
    /// The thread's number in its block.
    pub thread: u32,
    /// Memory is made of these 64-bit words, and so is whatever others write or answer. There is at least one.
    pub words: Vec<Cell>,
    /// Decides which word goes where.
    pub seed: u64,
    /// Whether other threads and callees change memory.
    pub others_write: bool,
    /// The number of an event that never returns.
    pub stops_at: Option<usize>,
    /// Bit `n` is the way that the source goes at its `n`th branch on a free choice.
    pub choices: u32,
    /// The bits of the source's choices that are not left open.
    pub fixed: BTreeMap<Choice, Cell>,
    pub max_steps: u64,
}

impl Script {
    /// An arbitrary number that depends on the seed and on `key` alone.
    pub(super) fn draw(&self, key: impl Hash) -> u64 {
        fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.seed, key))).u64(..)
    }

    pub(super) fn word(&self, key: impl Hash) -> Cell {
        let index = self.draw(key) % self.words.len().max(1) as u64;
        self.words.get(index as usize).copied().unwrap_or_default()
    }

    /// The byte at `address`, in the version of memory that `era` names.
    pub(super) fn byte(&self, era: u64, address: u64) -> Cell {
        match self.word((era, address / 8)) {
            Cell::POISON => Cell::POISON,
            word => Cell::defined(word.bits >> (address % 8 * 8) & 0xff),
        }
    }

    pub fn thread_index(&self) -> [u32; 3] {
        let [x, y, _] = self.block.map(|size| size.max(1));
        [self.thread % x, self.thread / x % y, self.thread / x / y]
    }
}
