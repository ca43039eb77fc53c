//! `wgmma.mma_async`: D = A × B + D, where each of four warps holds 16 rows of D, and of A if that is in registers.

use super::Shape;
use super::fragment::Fragment;
use super::multiply::{self, Product};
use crate::cell::Cell;
use crate::numeric::Fragments;
use crate::numeric::mnemonic::Modifiers;

pub struct WarpgroupProduct {
    a: Fragment,
    d: Fragment,
    has_a_in_registers: bool,
    product: Product,
}

/// A matrix in shared memory: so many lines of `k` elements, of `width` bits.
#[derive(Clone, Copy)]
pub struct Tile {
    pub lines: usize,
    pub k: usize,
    pub width: u32,
}

/// Those that are the same in all threads. A matrix is a descriptor, and whether it is transposed.
pub struct Operands {
    pub a: Option<(u64, bool)>,
    pub b: (u64, bool),
    accumulates: bool,
    negates: bool,
}

pub fn decode(
    modifiers: &mut Modifiers<'_>,
    (arguments, results): (usize, usize),
) -> Option<WarpgroupProduct> {
    let Shape { m, n, k } = modifiers.take(Shape::of_any_size)?;
    let [d, a, b] = [(); 3].map(|()| modifiers.number());
    let numbers @ [a, b, _, d] = [a?, b?, d?, d?];
    let fits =
        m == 64 && n % 8 == 0 && (8..=256).contains(&n) && k.checked_mul(a.width() as usize) == Some(256);
    let product = multiply::product(numbers, modifiers).filter(|_| fits && a.width() == b.width())?;
    let (is_float, is_half) = (a.format().is_some(), a.width() == 16);
    let (a, d) = (Fragment::multiplicand(a, 16, k, false)?, Fragment::accumulator(d, 16, n)?);
    // After A come B and `scale-d`, then for floats the two signs, and for 16 bits a flag to transpose each descriptor.
    let common = d.registers + 2 + 2 * usize::from(is_float) + usize::from(is_half);
    let has_a_in_registers = arguments == common + a.registers;
    (results == d.registers && (has_a_in_registers || arguments == common + 1 + usize::from(is_half)))
        .then_some(WarpgroupProduct { a, d, has_a_in_registers, product })
}

impl WarpgroupProduct {
    /// How many of the arguments, from the first, are each thread's own.
    pub fn registers(&self) -> usize {
        self.d.registers + if self.has_a_in_registers { self.a.registers } else { 0 }
    }

    pub fn a(&self) -> Tile {
        Tile { lines: 64, k: self.a.columns, width: self.a.number.width() }
    }

    pub fn b(&self) -> Tile {
        Tile { lines: self.d.columns, ..self.a() }
    }

    /// From the rest of the arguments.
    pub fn operands(&self, args: &[u64]) -> Operands {
        let mut args = args.iter().copied();
        let mut next = |is_there: bool| is_there.then(|| args.next()).flatten();
        let (a, b, accumulates) =
            (next(!self.has_a_in_registers), next(true).unwrap_or(0), next(true) != Some(0));
        let [a_is_negated, b_is_negated] = [(); 2].map(|()| next(true).is_some_and(|sign| sign as i32 == -1));
        let [a_flips, b_flips] = [a.is_some(), true].map(|is_there| next(is_there) == Some(1));
        Operands {
            a: a.map(|a| (a, a_flips)),
            b: (b, b_flips),
            accumulates,
            negates: a_is_negated != b_is_negated,
        }
    }

    /// The results of each of the 128 threads.
    pub fn multiply(
        &self,
        operands: &Operands,
        a: Option<Vec<Cell>>,
        b: &[Cell],
        warps: &[Fragments; 4],
    ) -> impl Iterator<Item = Vec<Cell>> {
        let gather =
            |fragment: &Fragment, first| warps.iter().flat_map(|it| fragment.gather(it, first)).collect();
        let mut a: Vec<Cell> = a.unwrap_or_else(|| gather(&self.a, self.d.registers));
        if let Some(format) = self.a.number.format().filter(|_| operands.negates) {
            a.iter_mut().filter(|it| it.is_defined()).for_each(|it| it.bits ^= format.sign_bit());
        }
        let n = self.d.columns;
        let addends = if operands.accumulates { gather(&self.d, 0) } else { vec![Cell::default(); 64 * n] };
        let d = (self.product)(&a, b, &addends, self.a.columns);
        (0..4).flat_map(move |warp| self.d.scatter(|row, column| d[(16 * warp + row) * n + column]))
    }
}
