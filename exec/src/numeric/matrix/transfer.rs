//! Moving fragments between registers and memory.

use super::fragment::{Element, Fragment};
use super::{Shape, is_row_major};
use crate::numeric::mnemonic::Modifiers;
use crate::numeric::{Matrix, Piece};

/// `ldmatrix` and `stmatrix`. Each register holds an 8 by 8 matrix, whose rows eight lanes point to.
pub fn rows(stores: bool, modifiers: &mut Modifiers<'_>, counts: (usize, usize)) -> Option<Matrix> {
    let registers = modifiers.one_of(&[("x1", 1), ("x2", 2), ("x4", 4)])?;
    let transposes = modifiers.flag("trans");
    let stored = if stores { registers } else { 0 };
    if !modifiers.flag("m8n8") || !modifiers.flag("b16") || counts != (1 + stored, registers - stored) {
        return None;
    }
    let pieces = move |lane: u32, _| {
        let (group, pair) = (lane / 4 % 8, lane % 4 * 2);
        let piece = |register: usize, row: u32, column: u32, len, shift| {
            let address_of = register as u32 * 8 + row;
            Piece { address_of, align: 16, offset: u64::from(column) * 2, len, register, shift }
        };
        match transposes {
            false => (0..registers).map(|register| piece(register, group, pair, 4, 0)).collect(),
            true => (0..registers)
                .flat_map(|register| [0, 1].map(|half| piece(register, pair + half, group, 2, 16 * half)))
                .collect(),
        }
    };
    Some(Matrix::Transfer { stored, pieces: Box::new(pieces) })
}

/// `wmma.load` and `wmma.store`.
pub fn tile(modifiers: &mut Modifiers<'_>, (arguments, results): (usize, usize)) -> Option<Matrix> {
    let stores = modifiers.one_of(&[("load", false), ("store", true)])?;
    let Shape { m, n, k } = modifiers.take(Shape::parse)?;
    let (by_rows, number) = (is_row_major(modifiers)?, modifiers.number()?);
    let (fragment, by_rows) = match (stores, modifiers.take(|word| word.parse::<char>().ok())?) {
        (false, 'a') => (Fragment::multiplicand(number, m, k, true)?, by_rows),
        (false, 'b') => (Fragment::multiplicand(number, n, k, true)?, !by_rows),
        (false, 'c') | (true, 'd') => (Fragment::accumulator(number, m, n)?, by_rows),
        _ => return None,
    };
    let (stored, width) = (if stores { fragment.registers } else { 0 }, number.width());
    let counts_fit = results == fragment.registers - stored && (1 + stored..=2 + stored).contains(&arguments);
    if !counts_fit || (width < 8 && !by_rows) {
        return None;
    }

    let align = (fragment.registers as u64 * u64::from(width.max(32) / 8)).min(32);
    // Neighbours in a register are neighbours in a row, so rows move a register at a time.
    let piece_width = if by_rows { width.max(32) } else { width };
    let pieces = move |lane: u32, stride: Option<u64>| {
        let packed = if by_rows { fragment.columns } else { fragment.rows };
        let stride = stride.map_or(packed as u64, |stride| u64::from(stride as u32));
        let piece = |Element { register, shift, row, column }| {
            let (line, along) = if by_rows { (row, column) } else { (column, row) };
            let offset = (line as u64 * stride + along as u64) * u64::from(width) / 8;
            Piece { address_of: lane, align, offset, len: piece_width / 8, register, shift }
        };
        fragment
            .elements(lane as usize)
            .filter(|element| element.shift % piece_width == 0)
            .map(piece)
            .collect()
    };
    Some(Matrix::Transfer { stored, pieces: Box::new(pieces) })
}
