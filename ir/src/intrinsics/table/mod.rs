//! The rows of the intrinsic table.
//!
//! Proofs trust a row's [`Kind`], so where there is doubt it is the one with the stronger effect.

mod arithmetic;
mod formats;
mod llvm;
mod memory;
mod primitives;
pub mod registers;
mod threads;

use super::{Intrinsic, Kind};

pub(super) fn rows() -> impl Iterator<Item = &'static Intrinsic> {
    [
        llvm::ROWS,
        arithmetic::ROWS,
        formats::ROWS,
        memory::ROWS,
        registers::ROWS,
        threads::ROWS,
        primitives::ROWS,
    ]
    .into_iter()
    .flatten()
    .copied()
    .flatten()
}

/// A row whose instructions the emitter selects.
const fn row(name: &'static str, signature: &'static str, kind: Kind) -> Intrinsic {
    Intrinsic { name, signature, kind, ptx: None, is_generated: false }
}

/// A row that is always the same PTX.
const fn ptx(name: &'static str, signature: &'static str, kind: Kind, ptx: &'static str) -> Intrinsic {
    Intrinsic { ptx: Some(ptx), ..row(name, signature, kind) }
}

const fn pure(name: &'static str, signature: &'static str, text: &'static str) -> Intrinsic {
    ptx(name, signature, Kind::Pure, text)
}
