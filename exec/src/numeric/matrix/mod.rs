//! The matrix instructions of a warp: `mma`, `wmma`, `ldmatrix` and `stmatrix`, and of four: `wgmma`.

mod fragment;
mod multiply;
#[cfg(test)]
mod tests;
mod transfer;
mod warpgroup;

pub use self::warpgroup::{Tile, WarpgroupProduct};
use super::Matrix;
use super::mnemonic::Modifiers;

/// A is `m` by `k`, B is `k` by `n`, and C and D are `m` by `n`.
#[derive(Clone, Copy)]
struct Shape {
    m: usize,
    n: usize,
    k: usize,
}

/// `None` if the mnemonic is not known, or does not have so many arguments and results.
pub fn matrix(mnemonic: &str, arguments: usize, results: usize) -> Option<Matrix> {
    let (opcode, mut modifiers) = Modifiers::split(mnemonic)?;
    // The state space is in the type of the address.
    for said_elsewhere in ["sync", "aligned", "global", "shared", "shared::cta"] {
        modifiers.flag(said_elsewhere);
    }
    let counts = (arguments, results);
    let matrix = match opcode {
        "ldmatrix" | "stmatrix" => transfer::rows(opcode == "stmatrix", &mut modifiers, counts),
        "mma" => multiply::decode(false, &mut modifiers, counts),
        "wmma" if modifiers.flag("mma") => multiply::decode(true, &mut modifiers, counts),
        "wmma" => transfer::tile(&mut modifiers, counts),
        "wgmma" if modifiers.flag("mma_async") => {
            warpgroup::decode(&mut modifiers, counts).map(|it| Matrix::Warpgroup(Box::new(it)))
        }
        _ => None,
    };
    matrix.filter(|_| modifiers.is_empty())
}

impl Shape {
    fn of_any_size(word: &str) -> Option<Self> {
        let (m, rest) = word.strip_prefix('m')?.split_once('n')?;
        let (n, k) = rest.split_once('k')?;
        Some(Self { m: m.parse().ok()?, n: n.parse().ok()?, k: k.parse().ok()? })
    }

    /// One that a warp can hold.
    fn parse(word: &str) -> Option<Self> {
        let shape = Self::of_any_size(word)?;
        let sides = [shape.m, shape.n].iter().all(|side| matches!(side, 8 | 16 | 32));
        (sides && shape.k.is_power_of_two() && shape.k <= 256).then_some(shape)
    }
}

/// Takes `.row` or `.col`, and says whether it was the first.
fn is_row_major(modifiers: &mut Modifiers<'_>) -> Option<bool> {
    modifiers.one_of(&[("row", true), ("col", false)])
}
