//! Products go through the layouts, as the manual writes them out for each shape, and must equal the plain sum.

use std::array::from_fn;

use super::*;
use crate::cell::{Cell, low_bits};
use crate::numeric::Fragments;
use crate::numeric::ieee::{NEAREST, Number};

/// From a lane's group, its place in the group and the index of an element, to a row and a column.
type Layout = fn(usize, usize, usize) -> (usize, usize);

const ACCUMULATOR: Layout = |g, t, i| (g + i / 2 * 8, t * 2 + i % 2);

/// A matrix of small whole numbers, so that every product is exact.
#[derive(Clone, Copy)]
struct Sample {
    number: Number,
    seed: usize,
}

impl Sample {
    /// A, B and C, of the types that end a mnemonic.
    fn of(types: &str) -> [Self; 3] {
        let (_, mut modifiers) = Modifiers::split(types).unwrap();
        from_fn(|seed| Self { number: modifiers.number().unwrap(), seed })
    }

    fn value(self, (row, column): (usize, usize)) -> i128 {
        let hash =
            ((row * 263 + column * 3 + self.seed + 1) as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match self.number {
            Number::Integer(integer) => integer.decode(hash >> 48),
            Number::Float(_) => i128::from(hash >> 60) - 8,
        }
    }

    fn encode(self, value: i128) -> u64 {
        match self.number {
            Number::Integer(integer) => integer.wrap(value),
            Number::Float(format) => format.round_integer(value, NEAREST),
        }
    }

    fn registers(self, values: impl Iterator<Item = i128>) -> Vec<Cell> {
        let width = self.number.width();
        let pack = |values: &[i128]| {
            values.iter().rev().fold(0, |bits: u64, &v| bits.unbounded_shl(width) | self.encode(v))
        };
        values.collect::<Vec<_>>().chunks((32 / width).max(1) as usize).map(pack).map(Cell::defined).collect()
    }

    /// The bytes of a matrix whose lines are `stride` elements apart.
    fn in_memory(self, by_rows: bool, stride: usize, value: impl Fn((usize, usize)) -> i128) -> Vec<u8> {
        let place =
            |index| if by_rows { (index / stride, index % stride) } else { (index % stride, index / stride) };
        let words = self.registers((0..32 * stride).map(place).map(value));
        let len = self.number.width().max(32) as usize / 8;
        words.iter().flat_map(|word| word.bits.to_le_bytes().into_iter().take(len)).collect()
    }
}

fn reference([a, b, c]: [Sample; 3], k: usize, xors: bool, (i, j): (usize, usize)) -> i128 {
    let product = |x, y| if xors { x ^ y } else { x * y };
    c.value((i, j)) + (0..k).map(|along| product(a.value((i, along)), b.value((along, j)))).sum::<i128>()
}

fn multiply(mnemonic: &str, lanes: &Fragments, results: usize) -> Fragments {
    let Some(Matrix::Multiply(multiply)) = matrix(mnemonic, lanes[0].len(), results) else {
        panic!("{mnemonic} is not known")
    };
    multiply(lanes)
}

fn load(
    mnemonic: &str,
    results: usize,
    memory: &[u8],
    address: fn(u32) -> u64,
    stride: Option<u64>,
) -> Fragments {
    let Some(Matrix::Transfer { stored: 0, pieces }) =
        matrix(mnemonic, 1 + usize::from(stride.is_some()), results)
    else {
        panic!("{mnemonic} is not known")
    };
    from_fn(|lane| {
        let mut registers = vec![Cell::default(); results];
        for piece in pieces(lane as u32, stride) {
            let bytes = &memory[(address(piece.address_of) + piece.offset) as usize..][..piece.len as usize];
            registers[piece.register].bits |=
                bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)) << piece.shift;
        }
        registers
    })
}

fn check_mma(shape: &str, types: &[&str], a: Layout, b: Layout) {
    let Shape { m, n, k } = Shape::parse(shape).unwrap();
    for types in types {
        let samples = Sample::of(types);
        let places = |layout: Layout, size: usize, lane: usize| {
            (0..size / 32).map(move |i| layout(lane / 4, lane % 4, i))
        };
        let lanes = from_fn(|lane| {
            let layouts = samples.iter().zip([(a, m * k), (b, k * n), (ACCUMULATOR, m * n)]);
            layouts
                .flat_map(|(sample, (layout, size))| {
                    sample.registers(places(layout, size, lane).map(|at| sample.value(at)))
                })
                .collect()
        });
        let sum = |at| reference(samples, k, types.contains("xor"), at);
        let expected: Fragments =
            from_fn(|lane| samples[2].registers(places(ACCUMULATOR, m * n, lane).map(sum)));
        let mnemonic = format!("mma.sync.aligned.{shape}.row.col.{types}");
        assert_eq!(multiply(&mnemonic, &lanes, expected[0].len()), expected, "{mnemonic}");
    }
}

#[test]
fn every_dense_shape_multiplies() {
    let halves = ["f32.f16.f16.f32", "f16.f16.f16.f16", "f32.bf16.bf16.f32"];
    let wide = ["f64.f64.f64.f64", "f32.tf32.tf32.f32"];
    let bytes = ["s32.s8.s8.s32", "s32.u8.s8.s32"];
    let nibbles = ["s32.s4.u4.s32", "s32.u4.u4.s32"];
    let bits = ["s32.b1.b1.s32.xor.popc", "s32.b1.b1.s32.and.popc"];
    check_mma("m8n8k4", &wide[..1], |g, t, _| (g, t), |g, t, _| (t, g));
    check_mma("m16n8k4", &wide, |g, t, i| (g + i * 8, t), |g, t, _| (t, g));
    check_mma("m16n8k8", &wide, |g, t, i| (g + i % 2 * 8, t + i / 2 * 4), |g, t, i| (t + i * 4, g));
    check_mma("m16n8k16", &wide[..1], |g, t, i| (g + i % 2 * 8, t + i / 2 * 4), |g, t, i| (t + i * 4, g));
    check_mma("m16n8k8", &halves, |g, t, i| (g + i / 2 * 8, t * 2 + i % 2), |g, t, i| (t * 2 + i, g));
    check_mma(
        "m16n8k16",
        &halves,
        |g, t, i| (g + (i & 2) * 4, t * 2 + i % 2 + i / 4 * 8),
        |g, t, i| (t * 2 + i % 2 + i / 2 * 8, g),
    );
    check_mma("m8n8k16", &bytes, |g, t, i| (g, t * 4 + i), |g, t, i| (t * 4 + i, g));
    check_mma("m16n8k16", &bytes, |g, t, i| (g + i / 4 * 8, t * 4 + i % 4), |g, t, i| (t * 4 + i, g));
    check_mma(
        "m16n8k32",
        &bytes,
        |g, t, i| (g + (i & 4) * 2, t * 4 + i % 4 + i / 8 * 16),
        |g, t, i| (t * 4 + i % 4 + i / 4 * 16, g),
    );
    check_mma("m8n8k32", &nibbles, |g, t, i| (g, t * 8 + i), |g, t, i| (t * 8 + i, g));
    check_mma("m16n8k32", &nibbles, |g, t, i| (g + (i & 8), t * 8 + i % 8), |g, t, i| (t * 8 + i, g));
    check_mma(
        "m16n8k64",
        &nibbles,
        |g, t, i| (g + (i & 8), t * 8 + i % 8 + i / 16 * 32),
        |g, t, i| (t * 8 + i % 8 + i / 8 * 32, g),
    );
    check_mma("m8n8k128", &bits, |g, t, i| (g, t * 32 + i), |g, t, i| (t * 32 + i, g));
    check_mma("m16n8k128", &bits, |g, t, i| (g + i / 32 * 8, t * 32 + i % 32), |g, t, i| (t * 32 + i, g));
    check_mma(
        "m16n8k256",
        &bits,
        |g, t, i| (g + (i & 32) / 4, t * 32 + i % 32 + i / 64 * 128),
        |g, t, i| (t * 32 + i % 32 + i / 32 * 128, g),
    );
}

#[test]
fn the_oldest_shape_does_four_products() {
    let by_lane: Layout = |high, lane, i| (lane % 4 + high, i);
    let by_index: Layout = |high, lane, i| (i + high, lane % 4);
    let of_floats: Layout = |high, lane, i| ((lane & 1) + (i & 2) + high, (i & 4) + (lane & 2) + (i & 1));
    for (layouts, types, [a, b, c]) in [
        ("row.col", "f16.f16.f16.f16", [by_lane, by_lane, by_lane]),
        ("col.row", "f32.f16.f16.f32", [by_index, by_index, of_floats]),
    ] {
        let samples = |lane: usize| {
            Sample::of(types).map(|sample| Sample { seed: sample.seed + lane / 4 % 4 * 100, ..sample })
        };
        let places = |layout: Layout, len, lane| (0..len).map(move |i| layout(lane / 16 * 4, lane, i));
        let lanes = from_fn(|lane| {
            let [x, y, z] = samples(lane);
            [
                x.registers(places(a, 4, lane).map(|at| x.value(at))),
                y.registers(places(b, 4, lane).map(|(column, row)| y.value((row, column)))),
                z.registers(places(c, 8, lane).map(|at| z.value(at))),
            ]
            .concat()
        });
        let expected: Fragments = from_fn(|lane| {
            samples(lane)[2].registers(places(c, 8, lane).map(|at| reference(samples(lane), 4, false, at)))
        });
        assert_eq!(
            multiply(&format!("mma.sync.aligned.m8n8k4.{layouts}.{types}"), &lanes, expected[0].len()),
            expected
        );
    }
}

#[test]
fn wmma_multiplies_from_memory_to_memory() {
    const STRIDE: usize = 128;
    for (shape, types, registers, layouts) in [
        ("m16n16k16", "f32.f16.f16.f32", [8, 8, 8], ["row", "col", "row"]),
        ("m32n8k16", "f16.f16.f16.f16", [8, 8, 4], ["col", "row", "col"]),
        ("m8n32k16", "f32.bf16.bf16.f32", [2, 8, 8], ["row", "row", "col"]),
        ("m32n8k16", "s32.s8.s8.s32", [4, 1, 8], ["col", "col", "row"]),
        ("m16n16k8", "f32.tf32.tf32.f32", [4, 4, 8], ["col", "row", "row"]),
        ("m8n8k4", "f64.f64.f64.f64", [1, 1, 2], ["row", "row", "col"]),
        ("m8n8k32", "s32.u4.u4.s32", [1, 1, 2], ["row", "col", "row"]),
        ("m8n8k128", "s32.b1.b1.s32.xor.popc", [1, 1, 2], ["row", "col", "col"]),
    ] {
        let (samples, names) = (Sample::of(types), types.split('.').collect::<Vec<_>>());
        let Shape { m, n, k } = Shape::parse(shape).unwrap();
        let fragments: [_; 3] = from_fn(|index| {
            let (sample, layout, name) = (samples[index], layouts[index], ["a", "b", "c"][index]);
            let memory = sample.in_memory(layout == "row", STRIDE, |at| sample.value(at));
            let mnemonic =
                format!("wmma.load.{name}.sync.aligned.{layout}.{shape}.global.{}", names[index + 1]);
            load(&mnemonic, registers[index], &memory, |_| 0, Some(STRIDE as u64))
        });
        let lanes = from_fn(|lane| fragments.iter().flat_map(|fragment| fragment[lane].clone()).collect());
        let types_said = types.replace("f16.f16.f", "f");
        let mnemonic = format!("wmma.mma.sync.aligned.{}.{}.{shape}.{types_said}", layouts[0], layouts[1]);
        let product = multiply(&mnemonic, &lanes, registers[2]);

        // With no stride, the stores fill just the matrix.
        let mnemonic = format!("wmma.store.d.sync.aligned.col.{shape}.{}", names[0]);
        let Some(Matrix::Transfer { pieces, .. }) = matrix(&mnemonic, 1 + registers[2], 0) else { panic!() };
        let mut memory = vec![0; m * n * samples[2].number.width() as usize / 8];
        for (lane, registers) in (0..).zip(&product) {
            for piece in pieces(lane, None) {
                let bytes = (registers[piece.register].bits >> piece.shift).to_le_bytes();
                memory[piece.offset as usize..][..piece.len as usize]
                    .copy_from_slice(&bytes[..piece.len as usize]);
            }
        }
        let expected = samples[2].in_memory(false, m, |at| reference(samples, k, types.contains("xor"), at));
        assert_eq!(memory, expected[..memory.len()], "{shape} {types}");
    }
}

#[test]
fn ldmatrix_deals_out_rows_or_columns() {
    // Each element is its own index, and lanes point to the rows in reverse.
    let memory: Vec<_> = (0..256u16).flat_map(u16::to_le_bytes).collect();
    let address = |lane| u64::from(31 - lane) * 16;
    let element = |matrix: u64, row: u64, column: u64| (31 - (matrix * 8 + row)) * 8 + column;
    let plain = load("ldmatrix.sync.aligned.m8n8.x4.shared.b16", 4, &memory, address, None);
    let transposed = load("ldmatrix.sync.aligned.m8n8.x2.trans.b16", 2, &memory, address, None);
    assert_eq!(plain[22][3].bits, element(3, 5, 4) | element(3, 5, 5) << 16);
    assert_eq!(transposed[22][1].bits, element(1, 4, 5) | element(1, 5, 5) << 16);
    assert!(matches!(
        matrix("stmatrix.sync.aligned.m8n8.x2.b16", 3, 0),
        Some(Matrix::Transfer { stored: 2, .. })
    ));
}

#[test]
fn only_what_an_undefined_element_feeds_is_undefined() {
    let mut lanes: Fragments = from_fn(|_| vec![Cell::default(); 8]);
    // A's row 9, and B's column 3.
    lanes[4][1] = Cell::POISON;
    lanes[12][4] = Cell { bits: 0, undef: 1 << 20 };
    let product = multiply("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16", &lanes, 2);
    for (lane, registers) in product.iter().enumerate() {
        let upper = Cell { bits: 0, undef: if lane % 4 == 1 { low_bits(16) << 16 } else { 0 } };
        assert_eq!(registers, &[upper, if lane / 4 == 1 { Cell::POISON } else { upper }]);
    }
}

#[test]
fn integer_sums_wrap_unless_they_saturate() {
    let lanes = from_fn(|_| [0x0101_0101, 0x0101_0101, 0x7fff_ffff, 0].map(Cell::defined).to_vec());
    let first = |mnemonic| multiply(mnemonic, &lanes, 2)[0][0].bits;
    assert_eq!(first("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32"), 0x8000_000f);
    assert_eq!(first("mma.sync.aligned.m8n8k16.row.col.satfinite.s32.s8.s8.s32"), 0x7fff_ffff);
}

#[test]
fn what_is_not_understood_is_refused() {
    for (mnemonic, arguments, results) in [
        ("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", 9, 4),
        ("mma.sync.aligned.m16n8k16.col.col.f32.f16.f16.f32", 10, 4),
        ("mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", 10, 4),
        ("mma.sync.aligned.m16n8k1.row.col.f32.f16.f16.f32", 4, 4),
        ("wmma.load.a.sync.aligned.col.m8n8k32.s4", 1, 1),
        ("ldmatrix.sync.aligned.m8n8.x4.b16", 1, 2),
    ] {
        assert!(matrix(mnemonic, arguments, results).is_none(), "{mnemonic}");
    }
}
