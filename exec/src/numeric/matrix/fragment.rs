//! Which element of a matrix each lane holds where.
//!
//! B is always taken transposed, `n` by `k`, which gives it the same layouts as A.

use crate::cell::{Cell, low_bits};
use crate::numeric::Fragments;
use crate::numeric::ieee::{Format, Number};

pub const HALF: Number = Number::Float(Format::Half);

/// The layout of one matrix over a warp.
pub struct Fragment {
    pub number: Number,
    pub rows: usize,
    pub columns: usize,
    /// How many registers each lane has.
    pub registers: usize,
    /// Lane by lane, the row and column of each element, from the low bits of the first register.
    places: Vec<(usize, usize)>,
}

/// Where a lane holds an element, and where in the matrix that belongs.
pub struct Element {
    pub register: usize,
    pub shift: u32,
    pub row: usize,
    pub column: usize,
}

fn per_register(number: Number) -> usize {
    (32 / number.width()).max(1) as usize
}

impl Fragment {
    /// `place` is given a lane and the index of one of its `len` elements.
    fn new(
        number: Number,
        (rows, columns): (usize, usize),
        len: usize,
        place: impl Fn(usize, usize) -> (usize, usize),
    ) -> Self {
        let places = (0..32 * len).map(|index| place(index / len, index % len)).collect();
        Self { number, rows, columns, registers: len / per_register(number), places }
    }

    /// The layout behind nearly all of the manual's figures. The matrix is cut into tiles of eight rows, counted
    /// downwards first. Four lanes share each row of a tile, and hold `run` elements each. If `len` is more
    /// than a lane's share, the elements repeat.
    fn tiled(number: Number, rows: usize, columns: usize, run: usize, len: Option<usize>) -> Option<Self> {
        let (share, tiles_down) = (rows * columns / 32, rows / 8);
        let place = |lane: usize, index: usize| {
            let tile = index % share / run;
            (tile % tiles_down * 8 + lane / 4, (tile / tiles_down * 4 + lane % 4) * run + index % run)
        };
        let fits = columns.is_multiple_of(4 * run) && run.is_multiple_of(per_register(number));
        fits.then(|| Self::new(number, (rows, columns), len.unwrap_or(share), place))
    }

    /// A or B. In `wmma`, those of halves have eight registers whatever the shape.
    pub fn multiplicand(number: Number, rows: usize, k: usize, is_wmma: bool) -> Option<Self> {
        let len = (is_wmma && number == HALF).then_some(16);
        let fits = len.is_none_or(|len| rows * k <= 32 * len);
        Self::tiled(number, rows, k, per_register(number), len).filter(|_| fits)
    }

    /// C or D.
    pub fn accumulator(number: Number, m: usize, n: usize) -> Option<Self> {
        Self::tiled(number, m, n, 2, None)
    }

    /// A or B of `mma.m8n8k4` on halves, which does four products at once. Their matrices are stacked here.
    pub fn stacked_multiplicand(runs_along_k: bool) -> Self {
        Self::new(HALF, (32, 4), 4, |lane, index| match runs_along_k {
            true => (first_stacked_row(lane) + lane % 4, index),
            false => (first_stacked_row(lane) + index, lane % 4),
        })
    }

    pub fn stacked_accumulator(number: Number) -> Self {
        Self::new(number, (32, 8), 8, |lane, index| match number {
            HALF => (first_stacked_row(lane) + lane % 4, index),
            _ => (first_stacked_row(lane) + (lane & 1) + (index & 2), (lane & 2) + (index & 5)),
        })
    }

    pub fn elements(&self, lane: usize) -> impl DoubleEndedIterator<Item = Element> {
        let (packed, width) = (per_register(self.number), self.number.width());
        let places = &self.places[lane * self.registers * packed..][..self.registers * packed];
        places.iter().enumerate().map(move |(index, &(row, column))| Element {
            register: index >> packed.trailing_zeros(),
            shift: (index & (packed - 1)) as u32 * width,
            row,
            column,
        })
    }

    /// The matrix, row by row, from the registers that start at `first`. Of repeated elements, the first counts.
    pub fn gather(&self, lanes: &Fragments, first: usize) -> Vec<Cell> {
        let mut matrix = vec![Cell::default(); self.rows * self.columns];
        let mask = low_bits(self.number.width());
        for (lane, registers) in lanes.iter().enumerate() {
            for Element { register, shift, row, column } in self.elements(lane).rev() {
                let Cell { bits, undef } = registers.get(first + register).copied().unwrap_or(Cell::POISON);
                matrix[row * self.columns + column] =
                    Cell { bits: bits >> shift & mask, undef: undef >> shift & mask };
            }
        }
        matrix
    }

    /// Each lane's registers, from the element at each row and column.
    pub fn scatter(&self, element: impl Fn(usize, usize) -> Cell) -> Fragments {
        std::array::from_fn(|lane| {
            let mut registers = vec![Cell::default(); self.registers];
            for Element { register, shift, row, column } in self.elements(lane) {
                let (part, whole) = (element(row, column), &mut registers[register]);
                *whole = match part.is_poison() {
                    true => Cell::POISON,
                    false => Cell {
                        bits: whole.bits | part.bits << shift,
                        undef: whole.undef | part.undef << shift,
                    },
                };
            }
            registers
        })
    }
}

/// Four lanes of the lower half of the warp hold the first four rows of a product, and the four lanes that are
/// sixteen further on hold the rest.
fn first_stacked_row(lane: usize) -> usize {
    lane / 4 % 4 * 8 + lane / 16 * 4
}
