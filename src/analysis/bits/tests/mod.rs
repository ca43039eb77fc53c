//! Every transfer function against plain arithmetic: on all inputs at small widths, and on samples at others.

mod precision;
mod ranges;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use veriptx_ir::intrinsics::IntegerOp::*;
use veriptx_ir::{BinaryOp, Bits, IntPredicate};

use super::proofs::{Case, cases};
use super::{Known, LaneOp};

/// `None` for poison or undefined behaviour.
fn evaluate(op: LaneOp, operands: &[Bits]) -> Option<Bits> {
    let width = operands[0].width();
    let count = |count: u32| Bits::new(width, count.into());
    let pick = |first: bool, a: &Bits, b: &Bits| if first { a.clone() } else { b.clone() };
    match (op, operands) {
        (LaneOp::Binary(op), [a, b]) => evaluate_binary(op, a, b),
        (LaneOp::Compare(predicate), [a, b]) => Some(Bits::from_bool(compare(predicate, a, b))),
        (LaneOp::Resize(to), [a]) => Some(a.resize(to)),
        (LaneOp::SignExtend(to), [a]) => Some(a.sresize(to)),
        (LaneOp::Select, [condition, a, b]) => Some(pick(condition.is_one(), a, b)),
        (LaneOp::Intrinsic(op), _) => match (op, operands) {
            (SMin | SMax, [a, b]) => Some(pick(a.slt(b) == (op == SMin), a, b)),
            (UMin | UMax, [a, b]) => Some(pick(a.ult(b) == (op == UMin), a, b)),
            (Abs, [a, strict]) => (strict.is_zero() || *a != Bits::sign_mask(width)).then(|| a.abs()),
            (Ctlz, [a, strict]) => (strict.is_zero() || !a.is_zero()).then(|| count(a.leading_zeros())),
            (Cttz, [a, strict]) => (strict.is_zero() || !a.is_zero()).then(|| count(a.trailing_zeros())),
            (Ctpop, [a]) => Some(count(a.count_ones())),
            (BitReverse, [a]) => Some(a.reverse_bits()),
            (Bswap, [a]) => Some(a.swap_bytes()),
            (Fshl, [a, b, by]) => {
                Some(a.concat(b).shl(by.urem(&count(width)).to_count()).extract(width, width))
            }
            (Fshr, [a, b, by]) => Some(a.concat(b).extract(by.urem(&count(width)).to_count(), width)),
            (SMul24, [a, b]) => Some(a.resize(24).sresize(32).mul(&b.resize(24).sresize(32))),
            (UMul24, [a, b]) => Some(a.resize(24).resize(32).mul(&b.resize(24).resize(32))),
            (Prmt, [a, b, selector]) => {
                let byte = |place: u32| {
                    let byte = b.concat(a).extract(8 * selector.extract(4 * place, 3).to_count(), 8);
                    if selector.bit(4 * place + 3) { byte.ashr(7) } else { byte }
                };
                (0..4).map(byte).reduce(|low, high| high.concat(&low))
            }
            _ => unreachable!("no case has {op:?}"),
        },
        _ => unreachable!("no case has {op:?} with {} operands", operands.len()),
    }
}

fn evaluate_binary(op: BinaryOp, a: &Bits, b: &Bits) -> Option<Bits> {
    let amount = Some(b.to_count()).filter(|&amount| amount < a.width());
    let divides_signed = !(b.is_zero() || b.is_ones() && *a == Bits::sign_mask(a.width()));
    match op {
        BinaryOp::Add => Some(a.add(b)),
        BinaryOp::Sub => Some(a.sub(b)),
        BinaryOp::Mul => Some(a.mul(b)),
        BinaryOp::UDiv => (!b.is_zero()).then(|| a.udiv(b)),
        BinaryOp::URem => (!b.is_zero()).then(|| a.urem(b)),
        BinaryOp::SDiv => divides_signed.then(|| a.sdiv(b)),
        BinaryOp::SRem => divides_signed.then(|| a.srem(b)),
        BinaryOp::Shl => Some(a.shl(amount?)),
        BinaryOp::LShr => Some(a.lshr(amount?)),
        BinaryOp::AShr => Some(a.ashr(amount?)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
    }
}

fn compare(predicate: IntPredicate, a: &Bits, b: &Bits) -> bool {
    use IntPredicate::*;
    let less = if predicate.is_signed() { Bits::slt } else { Bits::ult };
    match predicate {
        Eq => a == b,
        Ne => a != b,
        Ult | Slt => less(a, b),
        Uge | Sge => !less(a, b),
        Ugt | Sgt => less(b, a),
        Ule | Sle => !less(b, a),
    }
}

fn known_in(value: &Bits, mask: &Bits) -> Known {
    Known { zeros: &!value & mask, ones: value & mask }
}

/// Each number whose bits are among those of `mask`.
fn subsets(mask: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(mask), move |&subset| Some(subset.checked_sub(1)? & mask))
}

/// A case in which all the operands together fit in a small number, the first lowest.
struct Table {
    case: Case,
    /// The result for each such number.
    results: Vec<Option<usize>>,
}

impl Table {
    /// Every case at every width at which its operands have six bits or fewer in all, or seven for `select`.
    fn all() -> impl Iterator<Item = Self> {
        let limit = |case: &Case| if case.op == LaneOp::Select { 7 } else { 6 };
        let small =
            (1..=5).flat_map(cases).filter(move |case| case.operands.iter().sum::<u32>() <= limit(case));
        small.map(Self::new)
    }

    fn new(case: Case) -> Self {
        let mut table = Self { case, results: Vec::new() };
        let inputs = 0..1 << table.case.operands.iter().sum::<u32>();
        let result = |input| Some(evaluate(table.case.op, &table.split(input))?.to_count() as usize);
        table.results = inputs.map(result).collect();
        table
    }

    fn split(&self, mut packed: usize) -> Vec<Bits> {
        let take = |&width: &u32| {
            let bits = Bits::new(width, packed as u64);
            packed >>= width;
            bits
        };
        self.case.operands.iter().map(take).collect()
    }

    fn pack(operands: &[Bits]) -> usize {
        operands.iter().rev().fold(0, |packed, bits| packed << bits.width() | bits.to_count() as usize)
    }

    /// Each state of knowledge, with the inputs that fit it and are defined, and their results.
    fn situations(&self) -> impl Iterator<Item = (Vec<Known>, Vec<(usize, usize)>)> {
        let all = self.results.len() - 1;
        subsets(all).flat_map(|mask| subsets(mask).map(move |ones| (mask, ones))).map(move |(mask, ones)| {
            let known = self.split(ones).into_iter().zip(self.split(mask));
            let inputs = subsets(all & !mask).map(|rest| rest | ones);
            let defined = inputs.filter_map(|input| Some((input, self.results[input]?)));
            (known.map(|(ones, mask)| known_in(&ones, &mask)).collect(), defined.collect())
        })
    }

    fn masks(&self) -> impl Iterator<Item = (usize, Bits)> {
        (0..1 << self.case.result).map(|mask| (mask, Bits::new(self.case.result, mask as u64)))
    }
}

#[test]
fn known_bits_hold_for_all_small_inputs() {
    for table in Table::all() {
        for (known, inputs) in table.situations() {
            let claim = table.case.op.known(table.case.result, &known);
            assert!((&claim.zeros & &claim.ones).is_zero(), "{:?} on {known:?}", table.case);
            for (_, result) in inputs {
                let result = Bits::new(table.case.result, result as u64);
                assert_eq!(known_in(&result, &claim.mask()), claim, "{:?} on {known:?}", table.case);
            }
        }
    }
}

#[test]
fn undemanded_bits_change_nothing_for_all_small_inputs() {
    for table in Table::all() {
        for (known, inputs) in table.situations() {
            for (mask, wanted) in table.masks() {
                let free = (table.results.len() - 1) & !Table::pack(&table.case.op.demands(&wanted, &known));
                for &(input, result) in &inputs {
                    let agrees = |flips: usize| {
                        table.results[input ^ flips].is_some_and(|other| (other ^ result) & mask == 0)
                    };
                    assert!(subsets(free).all(agrees), "{:?} on {known:?}, wanting {wanted:?}", table.case);
                }
            }
        }
    }
}

#[test]
fn an_operand_that_passes_through_equals_the_result_for_all_small_inputs() {
    for table in Table::all().filter(|table| matches!(table.case.op, LaneOp::Binary(_))) {
        for (known, inputs) in table.situations() {
            for ((mask, wanted), position) in table.masks().flat_map(|mask| [(mask.clone(), 0), (mask, 1)]) {
                let shift = position as u32 * table.case.result;
                assert!(
                    !table.case.op.passes_through(position, &wanted, &known)
                        || inputs.iter().all(|&(input, result)| (input >> shift ^ result) & mask == 0),
                    "operand {position} of {:?} on {known:?}, wanting {wanted:?}",
                    table.case
                );
            }
        }
    }
}

#[test]
fn ranges_give_only_bits_that_all_their_members_share() {
    for (least, greatest) in (0..32).flat_map(|least| (0..32).map(move |greatest| (least, greatest))) {
        let claim = Known::between(&Bits::new(5, least), &Bits::new(5, greatest));
        let end = if greatest < least { greatest + 32 } else { greatest };
        for member in least..=end {
            assert_eq!(known_in(&Bits::new(5, member), &claim.mask()), claim, "{least}..={greatest}");
        }
    }
}

/// Numbers of the shapes that the transfer functions look for, and others.
fn shaped() -> impl Strategy<Value = u128> {
    let power = |exponent: u32| 1u128 << exponent;
    prop_oneof![
        any::<u128>(),
        Just(u128::MAX),
        0..40u128,
        (0..40u32).prop_map(power),
        (0..40u32, 0..40u32).prop_map(move |(length, shift)| (power(length) - 1) << shift),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn transfer_functions_hold_at_real_widths(
        width in prop::sample::select(vec![7, 8, 16, 24, 32, 32, 64, 96]),
        operands in [(shaped(), shaped(), shaped()), (shaped(), shaped(), shaped()), (shaped(), shaped(), shaped())],
        wanted in shaped(),
    ) {
        for Case { op, operands: widths, result } in cases(width) {
            let column = |pick: fn(&(u128, u128, u128)) -> u128| -> Vec<Bits> {
                widths.iter().zip(&operands).map(|(&width, row)| Bits::from_u128(width, pick(row))).collect()
            };
            let (values, masks, flips) = (column(|row| row.0), column(|row| row.1), column(|row| row.2));
            let Some(before) = evaluate(op, &values) else { continue };
            let known: Vec<Known> = values.iter().zip(&masks).map(|(value, mask)| known_in(value, mask)).collect();
            let claim = op.known(result, &known);
            prop_assert_eq!(known_in(&before, &claim.mask()), claim, "{:?}", op);

            let wanted = Bits::from_u128(result, wanted);
            let demands = op.demands(&wanted, &known);
            let changed: Vec<Bits> = (0..values.len()).map(|i| &values[i] ^ &(&flips[i] & &!&demands[i])).collect();
            let after = evaluate(op, &changed).map(|after| &after & &wanted);
            prop_assert_eq!(after, Some(&before & &wanted), "{:?}", op);
        }
    }
}
