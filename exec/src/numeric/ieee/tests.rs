use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Single};

use super::Arithmetic::*;
use super::*;
use crate::cell::low_bits;

const DIRECTED: [Round; 3] = [Round::TowardZero, Round::TowardNegative, Round::TowardPositive];

/// Any 64 bits, but often with the long runs that make zeros, subnormals, infinities and ties.
fn patterns() -> impl Strategy<Value = u64> {
    prop_oneof![
        any::<u64>(),
        (any::<u64>(), 0..64u32, 0..64u32).prop_map(|(bits, a, b)| bits & !(low_bits(a) ^ low_bits(b))),
        (any::<u64>(), 0..64u32, 0..64u32).prop_map(|(bits, a, b)| bits | (low_bits(a) ^ low_bits(b))),
        (any::<u64>(), 0..4u32)
            .prop_map(|(bits, edge)| bits & 1 << 63 | [0, 0x7ff, 0x7f8, 0x3ff][edge as usize] << 52),
    ]
}

/// Three operands. The last is often close to the first, or to the product of the others, so that sums cancel.
fn operands(format: Format, [a, b, c]: [u64; 3]) -> [u64; 3] {
    let [a, b, any] = [a, b, c].map(|bits| bits >> (64 - format.width()));
    let product = format.narrow(-format.widen(a) * format.widen(b), NEAREST);
    match c % 4 {
        0 => [a, b, product ^ c >> 2 & 1],
        1 => [a, a ^ format.sign_bit() ^ c >> 2 & 3, any],
        _ => [a, b, any],
    }
}

/// The library's own operations in the format itself, which round once by another route than ours.
fn direct<F: Float>(op: Arithmetic, format: Format, round: Round, args: [u64; 3]) -> u64 {
    let [a, b, _] = args.map(|bits| F::from_bits(bits.into()));
    let result = match op {
        Add => a.add_r(b, round),
        Sub => a.sub_r(b, round),
        Mul => a.mul_r(b, round),
        _ => a.div_r(b, round),
    };
    if result.value.is_nan() { format.nan() } else { result.value.to_bits() as u64 }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_host_agrees_with_software(bits in [patterns(), patterns(), patterns()]) {
        for format in [Format::Half, Format::BFloat, Format::Single, Format::Double] {
            let args = operands(format, bits);
            for op in [Add, Sub, Mul, Div, Rem, Fma, Sqrt] {
                let (host, soft) = (arithmetic(op, format, NEAREST), soft::arithmetic(op, format, NEAREST));
                prop_assert_eq!(host(&args), soft(&args), "{:?} {:?} {:x?}", op, format, args);
            }
            let double = f64::from_bits(bits[0]);
            prop_assert_eq!(format.narrow(double, NEAREST), soft::narrow(format, double, NEAREST));
            for integer in [bits[0].into(), (bits[0] as i64 >> (bits[1] % 64)).into()] {
                prop_assert_eq!(format.round_integer(integer, NEAREST), soft::round_integer(format, integer, NEAREST));
            }
        }
    }

    #[test]
    fn a_detour_through_quads_rounds_once(bits in [patterns(), patterns(), patterns()], mode in 0..4usize) {
        let round = *DIRECTED.get(mode).unwrap_or(&NEAREST);
        let references: [(_, fn(_, _, _, _) -> _); 4] = [
            (Format::Half, direct::<Half>),
            (Format::BFloat, direct::<BFloat>),
            (Format::Single, direct::<Single>),
            (Format::Double, direct::<Double>),
        ];
        for (format, reference) in references {
            let args = operands(format, bits);
            for op in [Add, Sub, Mul, Div] {
                let expected = reference(op, format, round, args);
                prop_assert_eq!(arithmetic(op, format, round)(&args), Some(expected), "{:?} {:?} {:x?}", op, format, args);
            }
        }
    }

    #[test]
    fn directed_roots_enclose_the_root(bits in 1..0x7f80_0000u64) {
        let [toward_zero, down, up] =
            DIRECTED.map(|round| arithmetic(Sqrt, Format::Single, round)(&[bits]).unwrap());
        // The square of a float is exact in a double.
        let square = |root| Format::Single.widen(root) * Format::Single.widen(root);
        let value = Format::Single.widen(bits);
        prop_assert_eq!(toward_zero, down);
        prop_assert!(square(down) <= value && value <= square(up));
        prop_assert_eq!(up - down, u64::from(square(down) != value));
    }
}

#[test]
fn every_short_encoding_is_classified_and_survives_a_double() {
    fn check<F: Float>(format: Format) {
        for bits in 0..1 << format.width() {
            let (value, class) = (F::from_bits(bits.into()), format.class(bits));
            assert_eq!(
                [Class::Zero, Class::Subnormal, Class::Infinite, Class::Nan].map(|wanted| class == wanted),
                [value.is_zero(), value.is_denormal(), value.is_infinite(), value.is_nan()]
            );
            let expected = if value.is_nan() { format.nan() } else { bits };
            assert_eq!(format.narrow(format.widen(bits), NEAREST), expected, "{format:?} {bits:#x}");
        }
        assert_eq!(format.narrow(format.largest(), NEAREST), F::largest().to_bits() as u64);
        assert_eq!(format.widen(format.one()), 1.0);
    }
    check::<Float8E4M3FN>(Format::E4M3);
    check::<Float8E5M2>(Format::E5M2);
    check::<Half>(Format::Half);
    check::<BFloat>(Format::BFloat);
}
