//! The bits of each operand that some bits of a result depend on.
//!
//! The promise is this: change all operands at once outside their demanded bits, and the instruction, less its
//! flags, keeps the demanded bits of its result and gains no poison or undefined behaviour. Known bits
//! describe the operands before the change, so a known bit that excuses one operand is demanded of the other.

use smallvec::{SmallVec, smallvec};
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{BinaryOp, Bits, IntPredicate};

use super::{Known, LaneOp};

/// One mask for each operand.
type Demands = SmallVec<[Bits; 3]>;

impl LaneOp {
    pub(super) fn demands(self, wanted: &Bits, operands: &[Known]) -> Demands {
        let demands = match (self, operands) {
            (Self::Binary(op), [lhs, rhs]) => binary(op, wanted, lhs, rhs).map(Demands::from_iter),
            (Self::Compare(predicate), [lhs, rhs]) => compare(predicate, lhs, rhs).map(Demands::from_iter),
            (Self::Resize(_), [value]) => Some(smallvec![wanted.resize(value.width())]),
            (Self::SignExtend(_), [value]) => {
                let width = value.width();
                Some(smallvec![with_sign_if(wanted.active_bits() > width, wanted.resize(width))])
            }
            // Even where no bit is wanted, another choice could bring poison.
            (Self::Select, _) => Some(smallvec![Bits::ones(1), wanted.clone(), wanted.clone()]),
            (Self::Intrinsic(op), _) => intrinsic(op, wanted, operands),
            _ => None,
        };
        demands.unwrap_or_else(|| operands.iter().map(|operand| Bits::ones(operand.width())).collect())
    }

    /// Whether the result equals the operand at `position` in the bits of `wanted`.
    pub(super) fn passes_through(self, position: usize, wanted: &Bits, operands: &[Known]) -> bool {
        let (op, kept, other) = match (self, position, operands) {
            (Self::Binary(op), 0, [lhs, rhs]) => (op, lhs, rhs),
            (Self::Binary(op), 1, [lhs, rhs]) if op.is_commutative() => (op, rhs, lhs),
            _ => return false,
        };
        let other_is = |value: u64, bits: &Bits| {
            bits.is_subset_of(&other.mask())
                && (&(&other.ones ^ &Bits::new(bits.width(), value)) & bits).is_zero()
        };
        let all = Bits::ones(wanted.width());
        match op {
            BinaryOp::And => wanted.is_subset_of(&(&other.ones | &kept.zeros)),
            BinaryOp::Or => wanted.is_subset_of(&(&other.zeros | &kept.ones)),
            BinaryOp::Xor => other_is(0, wanted),
            BinaryOp::Add | BinaryOp::Sub => other_is(0, &and_below(wanted)),
            BinaryOp::Mul => other_is(1, &and_below(wanted)),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => other_is(0, &all),
            BinaryOp::UDiv | BinaryOp::SDiv => other_is(1, &all),
            BinaryOp::URem | BinaryOp::SRem => other.as_power_of_two().is_some_and(|exponent| {
                let is_small = kept.zeros.lshr(exponent) == all.lshr(exponent);
                is_small || wanted.active_bits() <= exponent
            }),
        }
    }
}

/// The bits of `mask` and all those below them, from where carries come.
fn and_below(mask: &Bits) -> Bits {
    Bits::low_mask(mask.width(), mask.active_bits())
}

/// The bits of `mask` and all those above them.
fn and_above(mask: &Bits) -> Bits {
    Bits::ones(mask.width()).shl(mask.trailing_zeros())
}

fn with_sign_if(condition: bool, mask: Bits) -> Bits {
    if condition { &mask | &Bits::sign_mask(mask.width()) } else { mask }
}

fn binary(op: BinaryOp, wanted: &Bits, lhs: &Known, rhs: &Known) -> Option<[Bits; 2]> {
    let width = wanted.width();
    // An amount or a divisor is demanded in full, since any of its bits can make the result undefined.
    let of_lhs = |mask: Bits| [mask, Bits::ones(width)];
    let shifted = |back: fn(&Bits, u32) -> Bits| of_lhs(rhs.over_amounts(wanted, back, |a, b| a | b));
    // Where both operands force a bit, the right one, which is the constant if there is one, keeps doing so.
    let forced = |by_lhs: &Bits, by_rhs: &Bits| [wanted & &!by_rhs, wanted & &(by_rhs | &!by_lhs)];
    let positive_exponent = || rhs.as_power_of_two().filter(|&exponent| exponent + 1 < width);
    Some(match op {
        BinaryOp::And => forced(&lhs.zeros, &rhs.zeros),
        BinaryOp::Or => forced(&lhs.ones, &rhs.ones),
        BinaryOp::Xor => [wanted.clone(), wanted.clone()],
        BinaryOp::Add => sum(wanted, lhs, rhs, 0),
        BinaryOp::Sub => sum(wanted, lhs, &rhs.not(), 1),
        BinaryOp::Mul => [factor(wanted, lhs, rhs), factor(wanted, rhs, lhs)],
        BinaryOp::Shl => shifted(Bits::lshr),
        BinaryOp::LShr => shifted(Bits::shl),
        BinaryOp::AShr => shifted(|mask, count| with_sign_if(mask.leading_zeros() < count, mask.shl(count))),
        BinaryOp::UDiv => of_lhs(wanted.shl(rhs.as_power_of_two()?)),
        BinaryOp::URem => of_lhs(wanted & &Bits::low_mask(width, rhs.as_power_of_two()?)),
        // Rounding towards zero adds to a negative dividend, and the carry comes from its lowest bits.
        BinaryOp::SDiv => {
            of_lhs(with_sign_if(true, Bits::low_mask(width, wanted.active_bits() + positive_exponent()?)))
        }
        BinaryOp::SRem => of_lhs(match positive_exponent()? {
            exponent if wanted.active_bits() <= exponent => wanted.clone(),
            exponent => with_sign_if(true, Bits::low_mask(width, exponent)),
        }),
    })
}

/// Demand runs down from each wanted bit as far as a place where the operands are known to be equal: the
/// carry out of that place does not depend on the carry into it.
///
/// On the way, a bit is excused where the other operand's is known to equal the carry in, since two of three decide.
fn sum(wanted: &Bits, lhs: &Known, rhs: &Known, carry: u64) -> [Bits; 2] {
    if *wanted == and_below(wanted) {
        return [wanted.clone(), wanted.clone()];
    }
    let stops = lhs.either(rhs).mask();
    // With the bits reversed, an addition does the running.
    let (from, open) = (wanted.reverse_bits(), !&stops.reverse_bits());
    let reached = wanted | &(&from.add(&(&from | &open)) ^ &open).reverse_bits();
    let carries = |a: &Bits, b: &Bits| &a.add(b).add(&Bits::new(a.width(), carry)) ^ &(a ^ b);
    let carry_in =
        Known { zeros: !&carries(&!&lhs.zeros, &!&rhs.zeros), ones: carries(&lhs.ones, &rhs.ones) };
    [rhs, lhs].map(|other| &reached & &(&(wanted | &stops) | &!&other.either(&carry_in).mask()))
}

/// The other factor's trailing zeros move this one's bits up. This one's own are kept for the other's sake.
fn factor(wanted: &Bits, this: &Known, other: &Known) -> Bits {
    let count = wanted.active_bits();
    Bits::low_mask(
        wanted.width(),
        count.saturating_sub(other.trailing_zeros()).max(this.trailing_zeros().min(count)),
    )
}

/// `x < 16` does not depend on the low four bits of `x`, nor `x > 15`, and `x <s 0` only on the sign.
fn compare(predicate: IntPredicate, lhs: &Known, rhs: &Known) -> Option<[Bits; 2]> {
    use IntPredicate::*;
    // Each order is `a < b` or its negation, with `a` on the left or on the right.
    let lesser = match predicate {
        Eq | Ne => return None,
        Ult | Uge | Slt | Sge => 0,
        Ugt | Ule | Sgt | Sle => 1,
    };
    let (variable, bound) = match (lhs.as_constant(), rhs.as_constant()) {
        (_, Some(bound)) => (0, bound),
        (Some(bound), None) => (1, bound),
        (None, None) => return None,
    };
    let threshold = if variable == lesser { bound.clone() } else { !bound };
    let mut demands = [Bits::ones(bound.width()), Bits::ones(bound.width())];
    demands[variable] = with_sign_if(predicate.is_signed(), and_above(&threshold));
    Some(demands)
}

fn intrinsic(op: IntegerOp, wanted: &Bits, operands: &[Known]) -> Option<Demands> {
    use IntegerOp::*;
    let width = wanted.width();
    Some(match (op, operands) {
        (Bswap, _) => smallvec![wanted.swap_bytes()],
        (BitReverse, _) => smallvec![wanted.reverse_bits()],
        // Low bits decide only between values that are equal above them.
        (SMin | SMax | UMin | UMax, _) => smallvec![and_above(wanted); 2],
        (Abs, [_, least_is_poison]) if least_is_poison.zeros.is_one() => {
            smallvec![with_sign_if(true, and_below(wanted)), Bits::ones(1)]
        }
        // Counting stops at the first bit that is known to be set.
        (Ctlz, [value, _]) => {
            smallvec![Bits::high_mask(width, value.ones.leading_zeros() + 1), Bits::ones(1)]
        }
        (Cttz, [value, _]) => {
            smallvec![Bits::low_mask(width, value.ones.trailing_zeros() + 1), Bits::ones(1)]
        }
        (Fshl | Fshr, [_, _, amount]) => funnel(op == Fshl, wanted, amount),
        (Prmt, [_, _, selector]) => permute(wanted, selector),
        (SMul24 | UMul24, _) => smallvec![Bits::low_mask(width, wanted.active_bits().min(24)); 2],
        _ => return None,
    })
}

fn funnel(is_left: bool, wanted: &Bits, amount: &Known) -> Demands {
    let width = wanted.width();
    // The amount is taken modulo the width.
    let of_amount = Bits::low_mask(width, if width.is_power_of_two() { width.ilog2() } else { width });
    if !of_amount.is_subset_of(&amount.mask()) {
        return smallvec![Bits::ones(width), Bits::ones(width), of_amount];
    }
    let count = amount.ones.urem(&Bits::new(width, width.into())).to_count();
    let left = if is_left { count } else { width - count };
    smallvec![wanted.lshr(left), wanted.shl(width - left), of_amount]
}

/// Each nibble of the selector picks one of eight bytes, and its top bit asks for that byte's sign instead.
fn permute(wanted: &Bits, selector: &Known) -> Demands {
    let (mut sources, mut of_selector) = (Bits::zero(64), Bits::zero(32));
    for byte in 0..4 {
        let bits = wanted.extract(8 * byte, 8);
        if bits.is_zero() {
            continue;
        }
        of_selector = &of_selector | &Bits::new(32, 0xf).shl(4 * byte);
        let (zeros, ones) = (selector.zeros.extract(4 * byte, 4), selector.ones.extract(4 * byte, 4));
        for choice in 0..16 {
            let nibble = Bits::new(4, choice.into());
            if ones.is_subset_of(&nibble) && (&nibble & &zeros).is_zero() {
                let taken = if choice < 8 { bits.clone() } else { Bits::sign_mask(8) };
                sources = &sources | &taken.resize(64).shl(8 * (choice % 8));
            }
        }
    }
    smallvec![sources.extract(0, 32), sources.extract(32, 32), of_selector]
}
