//! Floats and matrices: the operations whose meaning is arithmetic, and needs no thread or memory.

use super::cell::Cell;
use crate::{AtomicOp, Flags, Op, Type};

/// An operation on scalars of up to 64 bits, floats as their encodings. `None` is poison.
pub(super) type Scalar = Box<dyn Fn(&[u64]) -> Option<u64> + Send + Sync>;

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

/// `fadd` to `frem`, `fneg`, `fcmp`, and the casts to and from floats.
pub(super) fn instruction<V>(_op: &Op<V>, _form: Form<'_>) -> Option<Scalar> {
    None
}

/// One lane of an LLVM intrinsic that works lane by lane, by the name of its row in the table.
pub(super) fn intrinsic(_row: &str, _form: Form<'_>) -> Option<Scalar> {
    None
}

/// From the old contents and the operand to the new contents, for an `atomicrmw` on floats of type `ty`.
/// `in_global` is whether the address is in global memory.
pub(super) fn atomic(_op: AtomicOp, _ty: &Type, _in_global: bool) -> Option<Scalar> {
    None
}

/// A PTX primitive that computes on one thread's registers: one function of all arguments for each result.
pub(super) fn primitive(_mnemonic: &str, _arguments: usize, _results: usize) -> Option<Vec<Scalar>> {
    None
}

/// A PTX primitive that a whole warp performs on matrices.
pub(super) enum Matrix {
    /// From each lane's arguments to each lane's results.
    Multiply(Box<dyn Fn(&[Vec<Cell>; 32]) -> [Vec<Cell>; 32] + Send + Sync>),
    /// `ldmatrix`, `stmatrix`, `wmma.load` or `wmma.store`. The first argument is the address, and the next
    /// `stored` are the data. The function gives the pieces that a lane moves, from the stride if there is one.
    Transfer { stored: usize, pieces: Box<dyn Fn(u32, Option<u64>) -> Vec<Piece> + Send + Sync> },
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

/// `None` if the mnemonic is not known, or does not have so many arguments and results.
pub(super) fn matrix(_mnemonic: &str, _arguments: usize, _results: usize) -> Option<Matrix> {
    None
}
