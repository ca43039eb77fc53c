//! The intrinsic table: one row gives an intrinsic its signature, its effects and its PTX.
//!
//! The table overrides declarations, which front ends get wrong in both directions. An intrinsic with no
//! row is an unknown call, and has no PTX.

pub mod generated;
mod integer;
pub mod matrix;
mod signature;
mod table;
pub mod template;
pub mod texture;

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(crate) use self::signature::words;
pub use self::signature::{mangle, overloaded_types, type_suffix};

#[derive(Debug)]
pub struct Intrinsic {
    /// The name after `llvm.`, without the types that LLVM appends to an overloaded name.
    /// One that ends in `.*` stands for a family whose names spell out the instruction.
    pub name: &'static str,
    /// `result(param, ...)`, or empty to accept any. Besides LLVM's scalar types, `I` is one integer or vector
    /// of integers, `F` one float or vector of floats, `T` one type of any kind, `int` any scalar integer,
    /// `ptr` a pointer to any space, `p3` one to `addrspace(3)`, and `_` anything. `imm` before a type demands a constant.
    pub signature: &'static str,
    pub kind: Kind,
    /// The PTX. `$0` and on stand for the fields of the result, if any, and then for the arguments.
    /// `None` where the emitter selects instructions by kind, type or name.
    pub ptx: Option<&'static str>,
    /// Whether it is of the [`generated`] families, whose PTX has to be [instantiated](Self::instantiate) for each call.
    pub is_generated: bool,
}

/// What an intrinsic does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Integer arithmetic, lane by lane, with a meaning in [`crate::semantics`].
    Integer(IntegerOp),
    /// Any other function of the arguments alone. It has no undefined behaviour.
    Pure,
    /// A special register that does not change while the thread runs.
    Register(Register),
    /// Returns its first argument.
    Expect,
    Assume,
    /// Says something to optimizers or debuggers, and does nothing.
    Annotation,
    LifetimeStart,
    LifetimeEnd,
    Memcpy,
    Memmove,
    Memset,
    /// An event that neither publishes nor changes memory, such as reading a clock.
    Volatile,
    /// A convergent event on registers: a shuffle, a vote, `mma`.
    Collective,
    /// A convergent event that reads through other lanes' addresses, in the space of its first argument.
    CollectiveLoad,
    /// The same, for writes.
    CollectiveStore,
    /// A barrier that all threads of the block reach at one instruction.
    BlockBarrier,
    /// Any other barrier, a fence, or an asynchronous operation: it publishes all memory and may change it.
    Synchronise,
    /// Ends the thread or the kernel.
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerOp {
    Abs,
    SMin,
    SMax,
    UMin,
    UMax,
    Ctlz,
    Cttz,
    Ctpop,
    Bswap,
    BitReverse,
    Fshl,
    Fshr,
    UAddSat,
    SAddSat,
    USubSat,
    SSubSat,
    UAddOverflow,
    SAddOverflow,
    USubOverflow,
    SSubOverflow,
    UMulOverflow,
    SMulOverflow,
    /// PTX's `prmt.b32` in its default mode.
    Prmt,
    /// The low 32 bits of the product of two 24-bit values.
    SMul24,
    UMul24,
    /// The high half of the full product.
    SMulHi,
    UMulHi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    /// `threadIdx`, on axis 0, 1 or 2.
    Tid(u8),
    /// `blockDim`.
    Ntid(u8),
    /// `blockIdx`.
    Ctaid(u8),
    /// `gridDim`.
    Nctaid(u8),
    LaneId,
    WarpSize,
    /// One whose value we know nothing of.
    Other,
}

impl Register {
    /// The least and the greatest value on any launch, from the PTX manual's chapter on special registers.
    pub fn bounds(self) -> Option<(u64, u64)> {
        let block = |axis: u8| if axis == 2 { 64 } else { 1024 };
        let grid = |axis: u8| if axis == 0 { 0x7fff_ffff } else { 0xffff };
        match self {
            Self::Tid(axis) => Some((0, block(axis) - 1)),
            Self::Ntid(axis) => Some((1, block(axis))),
            Self::Ctaid(axis) => Some((0, grid(axis) - 1)),
            Self::Nctaid(axis) => Some((1, grid(axis))),
            Self::LaneId => Some((0, 31)),
            Self::WarpSize => Some((32, 32)),
            Self::Other => None,
        }
    }
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Intrinsic {}

impl Hash for Intrinsic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Every row of the table.
pub fn all() -> impl Iterator<Item = &'static Intrinsic> {
    table::rows().chain(generated::rows())
}

/// The rows that read a special register, or ask about an address.
pub fn registers() -> impl Iterator<Item = &'static Intrinsic> {
    table::registers::ROWS.iter().copied().flatten()
}

type Index = FxHashMap<&'static str, &'static Intrinsic>;

/// The row for a function's whole name, such as `llvm.smin.i32`.
pub fn lookup(name: &str) -> Option<&'static Intrinsic> {
    fn index(rows: impl Iterator<Item = &'static Intrinsic>) -> Index {
        rows.map(|row| (row.name.trim_end_matches(".*"), row)).collect()
    }
    static WRITTEN: LazyLock<Index> = LazyLock::new(|| index(table::rows()));
    static GENERATED: LazyLock<Index> = LazyLock::new(|| index(generated::rows()));

    let stem = name.strip_prefix("llvm.")?;
    let written = find(&WRITTEN, stem);
    // Most programs use no generated row, and need not wait for them.
    let may_be_generated = stem.starts_with("nvvm.") && written.is_none_or(|row| row.name.ends_with('*'));
    may_be_generated.then(|| GENERATED.get(stem).copied()).flatten().or(written)
}

fn find(rows: &Index, mut stem: &str) -> Option<&'static Intrinsic> {
    // Any other suffix, such as `.ftz`, would make it another intrinsic.
    let mut only_types_cut = true;
    loop {
        if let Some(row) = rows.get(stem).filter(|row| only_types_cut || row.name.ends_with(".*")) {
            return Some(row);
        }
        let (shorter, suffix) = stem.rsplit_once('.')?;
        only_types_cut &= is_mangled_type(suffix);
        stem = shorter;
    }
}

/// Whether `suffix` is how LLVM spells a scalar, vector or pointer in a name: `i32`, `v2bf16`, `p3`.
fn is_mangled_type(suffix: &str) -> bool {
    let after_number = |text: &'_ str, prefix: &str| {
        let digits = text.strip_prefix(prefix)?;
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < digits.len()).then_some(text.len() - rest.len())
    };
    let scalar = &suffix[after_number(suffix, "v").unwrap_or(0)..];
    ["i", "f", "bf", "p"].iter().any(|prefix| after_number(scalar, prefix) == Some(scalar.len()))
}
