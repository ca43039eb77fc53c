//! `Bits` against arithmetic on unbounded integers, at widths on both sides of the machine word.

use num_bigint::{BigInt, Sign};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use veriptx_ir::Bits;

fn unsigned(bits: &Bits) -> BigInt {
    BigInt::from_bytes_le(Sign::Plus, &bits.to_le_bytes())
}

fn signed(bits: &Bits) -> BigInt {
    let (value, modulus) = (unsigned(bits), BigInt::from(1) << bits.width());
    if &value * 2 >= modulus { value - modulus } else { value }
}

fn wrap(width: u32, value: BigInt) -> Bits {
    let low: BigInt = value & ((BigInt::from(1) << width) - 1);
    Bits::from_le_bytes(width, &low.to_bytes_le().1)
}

/// Two values of one width, often near zero or near the sign bit.
fn pairs() -> impl Strategy<Value = (Bits, Bits)> {
    let widths = prop_oneof![1..=200u32, prop::sample::select(&[1, 8, 32, 63, 64, 65, 128])];
    widths.prop_flat_map(|width| {
        let value = prop_oneof![
            any::<[u8; 25]>().prop_map(move |bytes| Bits::from_le_bytes(width, &bytes)),
            (-2..3).prop_map(move |small: i32| wrap(width, small.into())),
            (-1..2).prop_map(move |small: i32| wrap(width, (BigInt::from(1) << (width - 1)) + small)),
        ];
        (value.clone(), value)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn arithmetic((a, b) in pairs()) {
        let (width, x, y) = (a.width(), unsigned(&a), unsigned(&b));
        prop_assert_eq!(a.add(&b), wrap(width, &x + &y));
        prop_assert_eq!(a.sub(&b), wrap(width, &x - &y));
        prop_assert_eq!(a.mul(&b), wrap(width, &x * &y));
        prop_assert_eq!(a.neg(), wrap(width, -&x));
        prop_assert_eq!(a.abs(), wrap(width, signed(&a).magnitude().clone().into()));
        prop_assert_eq!(a.ult(&b), x < y);
        prop_assert_eq!(a.slt(&b), signed(&a) < signed(&b));
    }

    #[test]
    fn division((a, b) in pairs()) {
        let expected = if b.is_zero() {
            // SMT-LIB's answers.
            [(-1).into(), unsigned(&a), if a.is_negative() { 1 } else { -1 }.into(), unsigned(&a)]
        } else {
            let (x, y) = (unsigned(&a), unsigned(&b));
            [&x / &y, x % y, signed(&a) / signed(&b), signed(&a) % signed(&b)]
        };
        prop_assert_eq!([a.udiv(&b), a.urem(&b), a.sdiv(&b), a.srem(&b)], expected.map(|value| wrap(a.width(), value)));
    }

    #[test]
    fn logic_and_shifts((a, b) in pairs(), count in 0..220u32) {
        let (width, x, y) = (a.width(), unsigned(&a), unsigned(&b));
        prop_assert_eq!(&a & &b, wrap(width, &x & &y));
        prop_assert_eq!(&a | &b, wrap(width, &x | &y));
        prop_assert_eq!(&a ^ &b, wrap(width, &x ^ &y));
        prop_assert_eq!(!&a, wrap(width, !&x));
        prop_assert_eq!(a.shl(count), wrap(width, &x << count));
        prop_assert_eq!(a.lshr(count), wrap(width, &x >> count));
        prop_assert_eq!(a.ashr(count), wrap(width, signed(&a) >> count));
        prop_assert_eq!(Bits::low_mask(width, count), wrap(width, (BigInt::from(1) << count) - 1));
        prop_assert_eq!(Bits::high_mask(width, count), Bits::low_mask(width, count).reverse_bits());
    }

    #[test]
    fn changes_of_width((a, b) in pairs(), width in 1..200u32, low in 0..200u32) {
        prop_assert_eq!(a.resize(width), wrap(width, unsigned(&a)));
        prop_assert_eq!(a.sresize(width), wrap(width, signed(&a)));
        prop_assert_eq!(a.extract(low, width), wrap(width, unsigned(&a) >> low));
        prop_assert_eq!(a.concat(&b), wrap(2 * a.width(), (unsigned(&a) << b.width()) + unsigned(&b)));
    }

    #[test]
    fn counts_and_conversions((a, _) in pairs()) {
        let digits = format!("{:0width$b}", unsigned(&a), width = a.width() as usize);
        let reversed: String = digits.chars().rev().collect();
        let zeros_before = |digits: &str| digits.find('1').unwrap_or(digits.len()) as u32;
        prop_assert_eq!(a.leading_zeros(), zeros_before(&digits));
        prop_assert_eq!(a.trailing_zeros(), zeros_before(&reversed));
        prop_assert_eq!(a.count_ones() as usize, digits.matches('1').count());
        prop_assert_eq!(Some(a.reverse_bits()), Bits::parse(a.width(), &reversed, 2));
        prop_assert_eq!(a.to_u64(), unsigned(&a).try_into().ok());
        prop_assert_eq!(a.to_u128(), unsigned(&a).try_into().ok());
        prop_assert_eq!(a.to_i64(), signed(&a).try_into().ok());
        prop_assert_eq!(a.to_signed_string(), signed(&a).to_string());
        prop_assert_eq!(Bits::parse(a.width(), &a.to_signed_string(), 10), Some(a));
    }

    #[test]
    fn machine_integers(value: u128) {
        prop_assert_eq!(Bits::from_u128(128, value).swap_bytes().to_u128(), Some(value.swap_bytes()));
        prop_assert_eq!(Bits::new(32, value as u64).swap_bytes().to_u64(), Some((value as u32).swap_bytes().into()));
        prop_assert_eq!(signed(&Bits::from_i64(100, value as i64)), (value as i64).into());
    }
}
