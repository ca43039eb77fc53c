//! What a comparison with lli cannot show: poison, flushing, and the choices that LLVM leaves to the target.

use super::*;

const PLAIN: Form = Form { operand: &Type::F32, result: &Type::F32, flags: Flags::NONE, flushes: false };
const NAN: u64 = 0x7fff_ffff;
const MINUS: u64 = 0x8000_0000;

fn single(value: f32) -> u64 {
    value.to_bits().into()
}

fn add(form: Form<'_>, args: [u64; 2]) -> Option<u64> {
    instruction(&Op::FloatBinary { op: FloatOp::Add, lhs: (), rhs: () }, form).unwrap()(&args)
}

fn convert(op: CastOp, form: Form<'_>, bits: u64) -> Option<u64> {
    instruction(&Op::Cast { op, value: () }, form).unwrap()(&[bits])
}

#[test]
fn broken_flags_are_poison() {
    let (nnan, ninf) = (Form { flags: Flags::NNAN, ..PLAIN }, Form { flags: Flags::NINF, ..PLAIN });
    let infinities = [f32::INFINITY, f32::NEG_INFINITY].map(single);
    assert_eq!(add(PLAIN, infinities), Some(NAN));
    assert_eq!(add(nnan, infinities), None);
    assert_eq!(add(ninf, infinities), None);
    assert_eq!(add(ninf, [single(f32::MAX); 2]), None);
    assert_eq!(add(nnan, [single(f32::MAX); 2]), Some(infinities[0]));
    assert_eq!(intrinsic("minnum", nnan).unwrap()(&[NAN, 0]), None);

    let nneg = Form { operand: &Type::I8, flags: Flags::NNEG, ..PLAIN };
    assert_eq!(convert(CastOp::UiToFp, nneg, 127), Some(single(127.0)));
    assert_eq!(convert(CastOp::UiToFp, nneg, 128), None);
}

#[test]
fn conversions_out_of_range_are_poison() {
    let to_byte = |op, value| convert(op, Form { result: &Type::I8, ..PLAIN }, single(value));
    let values = [-129.0, -128.9, -1.0, -0.9, 127.9, 128.0, 256.0, f32::NAN];
    let signed = [None, Some(0x80), Some(0xff), Some(0), Some(127), None, None, None];
    let unsigned = [None, None, None, Some(0), Some(127), Some(128), None, None];
    assert_eq!(values.map(|value| to_byte(CastOp::FpToSi, value)), signed);
    assert_eq!(values.map(|value| to_byte(CastOp::FpToUi, value)), unsigned);
}

#[test]
fn flushing_spares_bit_operations_and_doubles() {
    let flushes = Form { flushes: true, ..PLAIN };
    assert_eq!(add(flushes, [1, 1]), Some(0));
    assert_eq!(intrinsic("ceil", flushes).unwrap()(&[1]), Some(0));
    assert_eq!(intrinsic("fabs", flushes).unwrap()(&[1 | MINUS]), Some(1));
    assert_eq!(add(Form { operand: &Type::F64, result: &Type::F64, ..flushes }, [1, 1]), Some(2));
}

#[test]
fn atomic_sums_of_floats_flush_in_global_memory() {
    let sum = |ty, in_global| atomic(AtomicOp::FAdd, ty, in_global).unwrap()(&[1, 1]);
    assert_eq!([sum(&Type::F32, true), sum(&Type::F32, false), sum(&Type::F64, true)], [0, 2, 2].map(Some));
}

#[test]
fn minnum_orders_zeros_as_the_gpu_does() {
    assert_eq!(intrinsic("minnum", PLAIN).unwrap()(&[0, MINUS]), Some(MINUS));
    assert_eq!(intrinsic("maxnum", PLAIN).unwrap()(&[0, MINUS]), Some(0));
}
