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

/// From A, B transposed, C and `k` to D. Each is given row by row, and may be several matrices that are stacked.
pub type Product = Box<dyn Fn(&[Cell], &[Cell], &[Cell], usize) -> Vec<Cell> + Send + Sync>;

struct Operands {
    a: Fragment,
    b: Fragment,
    c: Fragment,
    d: Fragment,
}

pub fn decode(is_wmma: bool, modifiers: &mut Modifiers<'_>, counts: (usize, usize)) -> Option<Matrix> {
    let Operands { a, b, c, d } = Operands::decode(is_wmma, modifiers)?;
    if counts != (a.registers + b.registers + c.registers, d.registers)
        || a.number.width() != b.number.width()
    {
        return None;
    }
    let product = product([a.number, b.number, c.number, d.number], modifiers)?;
    Some(Matrix::Multiply(Box::new(move |lanes: &Fragments| {
        let addends = c.gather(lanes, a.registers + b.registers);
        let result = product(&a.gather(lanes, 0), &b.gather(lanes, a.registers), &addends, a.columns);
        d.scatter(|row, column| result[row * d.columns + column])
    })))
}

/// For the types of A, B, C and D.
pub fn product(numbers: [Number; 4], modifiers: &mut Modifiers<'_>) -> Option<Product> {
    match numbers {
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
            Some(multiply([a, b], 32, Integer::decode, move |row, column, c| {
                Some(finish(S32, zip(row, column).fold(S32.decode(c), |sum, (&a, &b)| sum + product(a, b))))
            }))
        }
        _ if numbers == [Number::Float(Format::Double); 4] => {
            let fma =
                ieee::arithmetic(Arithmetic::Fma, Format::Double, modifiers.rounding().unwrap_or(NEAREST));
            Some(multiply(
                [(), ()],
                64,
                |(), bits| bits,
                move |row, column, c| zip(row, column).try_fold(c, |sum, (&a, &b)| fma(&[a, b, sum])),
            ))
        }
        // The manual leaves the order and the rounding open. Each product is exact in a double.
        [Number::Float(a), Number::Float(b), Number::Float(from), Number::Float(to)]
            if a != Format::Double =>
        {
            Some(multiply([a, b], to.width(), Format::widen, move |row, column, c| {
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
}

/// `read` decodes the elements of A and B, given their `types`. `dot` makes an element of D, of `width` bits, from a row of
/// A, a column of B and an element of C.
fn multiply<Ty: Copy + Send + Sync + 'static, T: 'static>(
    types: [Ty; 2],
    width: u32,
    read: impl Fn(Ty, u64) -> T + Send + Sync + 'static,
    dot: impl Fn(&[T], &[T], u64) -> Option<u64> + Send + Sync + 'static,
) -> Product {
    Box::new(move |a, b, addends, k| {
        let [(a, rows), (b, columns)] = [(a, types[0]), (b, types[1])].map(|(cells, ty)| {
            (
                Vec::from_iter(cells.iter().map(|cell| read(ty, cell.bits))),
                Vec::from_iter(cells.chunks(k).map(worst)),
            )
        });
        let n = addends.len() / rows.len();
        let (rows_per_product, mut result) =
            (addends.len() / columns.len(), Vec::with_capacity(addends.len()));
        for (i, (row, addends)) in zip(a.chunks(k), addends.chunks(n)).enumerate() {
            let first = i / rows_per_product * n;
            let element = |((column, &state), &addend): ((&[T], &Definedness), &Cell)| match rows[i]
                .max(state)
                .max(worst(&[addend]))
            {
                Definedness::Defined => dot(row, column, addend.bits).map_or(Cell::POISON, Cell::defined),
                Definedness::Uninitialised => Cell::uninitialised(width),
                Definedness::Poison => Cell::POISON,
            };
            result.extend(zip(zip(b[first * k..].chunks(k), &columns[first..]), addends).map(element));
        }
        result
    })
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
