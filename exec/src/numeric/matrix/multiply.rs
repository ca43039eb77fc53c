//! `mma` and `wmma.mma`: D = A × B + C.

use std::iter::zip;

use super::fragment::{Fragment, HALF};
use super::{Shape, is_row_major};
use crate::cell::Cell;
use crate::numeric::ieee::{self, Arithmetic, Format, Integer, NEAREST, Number};
use crate::numeric::mnemonic::Modifiers;
use crate::numeric::{Fragments, Matrix};

const S32: Integer = Integer { width: 32, signed: true };

type IntegerProduct = fn(i128, i128) -> i128;

struct Operands {
    a: Fragment,
    b: Fragment,
    c: Fragment,
    d: Fragment,
}

pub fn decode(is_wmma: bool, modifiers: &mut Modifiers<'_>, counts: (usize, usize)) -> Option<Matrix> {
    let operands = Operands::decode(is_wmma, modifiers)?;
    let Operands { a, b, c, d } = &operands;
    if counts != (a.registers + b.registers + c.registers, d.registers)
        || a.number.width() != b.number.width()
    {
        return None;
    }
    match [a.number, b.number, c.number, d.number] {
        [Number::Integer(a), Number::Integer(b), Number::Integer(S32), Number::Integer(S32)]
            if a.width <= 8 =>
        {
            let product = match a.width == 1 && modifiers.flag("popc") {
                true => {
                    modifiers.one_of::<IntegerProduct>(&[("and", |a, b| a & b), ("xor", |a, b| a ^ b)])?
                }
                false => |a, b| a * b,
            };
            let finish = if modifiers.flag("satfinite") { Integer::saturate } else { Integer::wrap };
            Some(operands.multiply([a, b], Integer::decode, move |row, column, c| {
                Some(finish(S32, zip(row, column).fold(S32.decode(c), |sum, (&a, &b)| sum + product(a, b))))
            }))
        }
        numbers if numbers == [Number::Float(Format::Double); 4] => {
            let fma =
                ieee::arithmetic(Arithmetic::Fma, Format::Double, modifiers.rounding().unwrap_or(NEAREST));
            Some(operands.multiply(
                [(), ()],
                |(), bits| bits,
                move |row, column, c| zip(row, column).try_fold(c, |sum, (&a, &b)| fma(&[a, b, sum])),
            ))
        }
        // The manual leaves the order and the rounding open. Each product is exact in a double.
        [Number::Float(a), Number::Float(b), Number::Float(from), Number::Float(to)]
            if a != Format::Double =>
        {
            Some(operands.multiply([a, b], Format::widen, move |row, column, c| {
                Some(to.narrow(zip(row, column).fold(from.widen(c), |sum, (a, b)| sum + a * b), NEAREST))
            }))
        }
        _ => None,
    }
}

impl Operands {
    fn decode(is_wmma: bool, modifiers: &mut Modifiers<'_>) -> Option<Self> {
        let Shape { m, n, k } = modifiers.take(Shape::parse)?;
        let (a_by_rows, b_by_rows) = (is_row_major(modifiers)?, is_row_major(modifiers)?);
        let [d, a, b, c] = match std::iter::from_fn(|| modifiers.number()).collect::<Vec<_>>()[..] {
            [d, c] if is_wmma => [d, HALF, HALF, c],
            [d, a, b, c] => [d, a, b, c],
            _ => return None,
        };
        if !is_wmma && (m, n, k, a, b) == (8, 8, 4, HALF, HALF) {
            return [c, d].iter().all(|&number| matches!(number, HALF | Number::Float(Format::Single))).then(
                || Self {
                    a: Fragment::stacked_multiplicand(a_by_rows),
                    b: Fragment::stacked_multiplicand(!b_by_rows),
                    c: Fragment::stacked_accumulator(c),
                    d: Fragment::stacked_accumulator(d),
                },
            );
        }
        // The layouts that `wmma` names are those of memory, which its loads have already undone.
        if !is_wmma && (!a_by_rows || b_by_rows) {
            return None;
        }
        Some(Self {
            a: Fragment::multiplicand(a, m, k, is_wmma)?,
            b: Fragment::multiplicand(b, n, k, is_wmma)?,
            c: Fragment::accumulator(c, m, n)?,
            d: Fragment::accumulator(d, m, n)?,
        })
    }

    /// `read` decodes the elements of A and B, given their `types`. `dot` makes an element of D from a row of
    /// A, a column of B and an element of C.
    fn multiply<Ty: Copy + Send + Sync + 'static, T: 'static>(
        self,
        types: [Ty; 2],
        read: fn(Ty, u64) -> T,
        dot: impl Fn(&[T], &[T], u64) -> Option<u64> + Send + Sync + 'static,
    ) -> Matrix {
        let Self { a, b, c, d } = self;
        Matrix::Multiply(Box::new(move |lanes: &Fragments| {
            let lines = |fragment: &Fragment, first, ty| -> Vec<(Vec<T>, Definedness)> {
                let line =
                    |cells: &[Cell]| (cells.iter().map(|cell| read(ty, cell.bits)).collect(), worst(cells));
                fragment.gather(lanes, first).chunks(fragment.columns).map(line).collect()
            };
            let (rows, columns) = (lines(&a, 0, types[0]), lines(&b, a.registers, types[1]));
            let addends = c.gather(lanes, a.registers + b.registers);
            let rows_per_product = rows.len() * d.columns / columns.len();
            d.scatter(|i, j| {
                let (row, column) = (&rows[i], &columns[i / rows_per_product * d.columns + j]);
                let addend = addends[i * d.columns + j];
                match row.1.max(column.1).max(worst(&[addend])) {
                    Definedness::Defined => {
                        dot(&row.0, &column.0, addend.bits).map_or(Cell::POISON, Cell::defined)
                    }
                    Definedness::Uninitialised => Cell::uninitialised(d.number.width()),
                    Definedness::Poison => Cell::POISON,
                }
            })
        }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Definedness {
    Defined,
    Uninitialised,
    Poison,
}

fn worst(cells: &[Cell]) -> Definedness {
    if cells.iter().all(|cell| cell.is_defined()) {
        Definedness::Defined
    } else if cells.iter().any(|cell| cell.is_poison()) {
        Definedness::Poison
    } else {
        Definedness::Uninitialised
    }
}
