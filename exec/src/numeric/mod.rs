//! Floats and matrices: the operations whose meaning is arithmetic, and needs no thread or memory.
//!
//! Each operation is decoded once, into a closure. `ieee` does the arithmetic; `llvm`, `ptx` and `matrix` say
//! which arithmetic an instruction stands for.

mod ieee;
mod llvm;
mod matrix;
mod mnemonic;
mod ptx;
mod scalar;
mod wide;

use veriptx_ir::{Flags, Type};

pub use self::ieee::Format;
pub(super) use self::llvm::{atomic, instruction, intrinsic};
pub(super) use self::matrix::{Tile, WarpgroupProduct, matrix};
pub(super) use self::ptx::{primitive, reduction};
pub(super) use self::wide::{from_shifted, to_shifted};
use super::cell::Cell;

/// An operation on scalars of up to 64 bits, floats as their encodings. `None` is poison.
pub(super) type Scalar = Box<dyn scalar::Function>;

/// The types and modes of one lane of an LLVM operation.
#[derive(Clone, Copy)]
pub(super) struct Form<'t> {
    /// Of the first operand.
    pub operand: &'t Type,
    pub result: &'t Type,
    pub flags: Flags,
    /// Whether the function flushes `float` denormals to zero.
    pub flushes: bool,
}

/// Some registers of each lane of a warp.
type Fragments = [Vec<Cell>; 32];

/// A PTX primitive that a whole warp performs on matrices.
pub(super) enum Matrix {
    /// From each lane's arguments to each lane's results.
    Multiply(Box<dyn Fn(&Fragments) -> Fragments + Send + Sync>),
    Warpgroup(Box<WarpgroupProduct>),
    /// `ldmatrix`, `stmatrix`, `wmma.load` or `wmma.store`. The first argument is the address, and the next
    /// `stored` are the data. The function gives the pieces that a lane moves, from the stride if there is one.
    Transfer {
        stored: usize,
        pieces: Box<dyn Fn(u32, Option<u64>) -> Vec<Piece> + Send + Sync>,
    },
}

/// Some bytes that one lane moves between memory and one of its fragment's registers.
pub(super) struct Piece {
    /// The lane whose address is used, which must be a multiple of `align`.
    pub address_of: u32,
    pub align: u64,
    pub offset: u64,
    pub len: u32,
    /// Counted among the results of a load, or the data of a store.
    pub register: usize,
    /// The bit of the register where the bytes start.
    pub shift: u32,
}
