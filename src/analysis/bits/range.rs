//! Ranges of integers, and how each operation carries them to its result. They say what known bits cannot:
//! that a value is below 96, or is a small negative number.
//!
//! As with known bits, a range holds whenever the value is not poison, and flags are not consulted.

use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::semantics::Sign;
use veriptx_ir::{BinaryOp, Bits, IntPredicate};

use super::{Known, LaneOp};

/// Products of two bounds must fit in an `i128`.
const MAX_WIDTH: u32 = 64;

/// The signed values from `least` to `greatest`, of an integer of `width` bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i128,
    pub greatest: i128,
    pub width: u32,
}

impl Range {
    pub fn full(width: u32) -> Option<Self> {
        let half = (1..=MAX_WIDTH).contains(&width).then(|| 1 << (width - 1))?;
        Some(Self { least: -half, greatest: half - 1, width })
    }

    /// `None` if it is empty, or some of it would wrap.
    pub fn new(width: u32, least: i128, greatest: i128) -> Option<Self> {
        let full = Self::full(width)?;
        (full.least <= least && least <= greatest && greatest <= full.greatest).then_some(Self {
            least,
            greatest,
            width,
        })
    }

    pub fn between(least: &Bits, greatest: &Bits) -> Option<Self> {
        Self::new(least.width(), least.to_i64()?.into(), greatest.to_i64()?.into())
    }

    pub fn of_known(known: &Known) -> Option<Self> {
        let open_sign = &Bits::sign_mask(known.width()) & &!&known.mask();
        Self::between(&(&known.ones | &open_sign), &(&!&known.zeros & &!&open_sign))
    }

    /// The values `x` for which `x predicate y` holds for some `y` of `other`, if they are a range.
    pub fn satisfying(predicate: IntPredicate, other: Self) -> Option<Self> {
        use IntPredicate::*;
        let full = Self::full(other.width)?;
        let (least, greatest) = match predicate {
            Eq => (other.least, other.greatest),
            Slt | Sle => (full.least, other.greatest - i128::from(predicate == Slt)),
            Sgt | Sge => (other.least + i128::from(predicate == Sgt), full.greatest),
            Ult | Ule if other.least >= 0 => (0, other.greatest - i128::from(predicate == Ult)),
            _ => return None,
        };
        Self::new(other.width, least, greatest)
    }

    pub fn bounds(self) -> [Bits; 2] {
        [self.least, self.greatest].map(|bound| Bits::from_i64(self.width, bound as i64))
    }

    pub fn known(self) -> Known {
        let [least, greatest] = self.bounds();
        Known::between(&least, &greatest)
    }

    /// Whether each value is the extension of its low `width` bits.
    pub fn fits(self, sign: Sign, width: u32) -> bool {
        match sign {
            Sign::Signed => Self::new(width, self.least, self.greatest).is_some(),
            Sign::Unsigned => self.least >= 0 && self.greatest.unbounded_shr(width) == 0,
        }
    }

    pub fn either(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest), ..self }
    }

    /// Two ranges of one value can only be apart if it is poison, and then `self` holds.
    pub fn both(self, other: Self) -> Self {
        Self::new(self.width, self.least.max(other.least), self.greatest.min(other.greatest)).unwrap_or(self)
    }

    /// For an operation that is monotonic in each operand while the other is fixed.
    fn corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Option<Self> {
        let results =
            [self.least, self.greatest].map(|a| [other.least, other.greatest].map(|b| operation(a, b)));
        let results = results.as_flattened();
        Self::new(self.width, *results.iter().min()?, *results.iter().max()?)
    }
}

impl LaneOp {
    /// The range of a result of `width` bits, if the operands' ranges give one.
    pub(super) fn range(self, width: u32, operands: &[Range]) -> Option<Range> {
        use IntegerOp::*;
        match (self, operands) {
            (Self::Binary(op), &[lhs, rhs]) => binary(op, lhs, rhs),
            (Self::Compare(predicate), &[lhs, rhs]) => {
                let truth = -i128::from(decide(predicate, lhs, rhs)?);
                Range::new(1, truth, truth)
            }
            (Self::Resize(_), &[value]) if value.least < 0 && width > value.width => None,
            (Self::Resize(_) | Self::SignExtend(_), &[value]) => {
                Range::new(width, value.least, value.greatest)
            }
            (Self::Select, &[_, then, otherwise]) => Some(then.either(otherwise)),
            (Self::Intrinsic(op @ (SMin | SMax | UMin | UMax)), &[lhs, rhs]) => match op {
                SMin => lhs.corners(rhs, i128::min),
                SMax => lhs.corners(rhs, i128::max),
                UMin => at_most_either(lhs, rhs),
                _ => Some(lhs.either(rhs)),
            },
            _ => None,
        }
    }
}

/// The range of something that is, unsigned, no more than `lhs` and no more than `rhs`.
fn at_most_either(lhs: Range, rhs: Range) -> Option<Range> {
    Range::new(lhs.width, 0, [lhs, rhs].iter().filter(|it| it.least >= 0).map(|it| it.greatest).min()?)
}

fn binary(op: BinaryOp, lhs: Range, rhs: Range) -> Option<Range> {
    let width = lhs.width;
    // Any other amount makes poison, and a divisor of zero is undefined behaviour.
    let amount =
        || Range::new(width, rhs.least, rhs.greatest.min(i128::from(width) - 1)).filter(|it| it.least >= 0);
    let divisor = || Range::new(width, rhs.least.max(1), rhs.greatest).filter(|_| rhs.least >= 0);
    match op {
        BinaryOp::Add => lhs.corners(rhs, |a, b| a + b),
        BinaryOp::Sub => lhs.corners(rhs, |a, b| a - b),
        // Known bits bound such a product nearly as well, and the solver proves those far sooner.
        BinaryOp::Mul if [lhs, rhs].iter().all(|it| (0..it.greatest).contains(&it.least)) => None,
        BinaryOp::Mul => lhs.corners(rhs, |a, b| a * b),
        BinaryOp::Shl => lhs.corners(amount()?, |a, b| a << b),
        BinaryOp::LShr | BinaryOp::UDiv if lhs.least < 0 => None,
        BinaryOp::LShr | BinaryOp::AShr => lhs.corners(amount()?, |a, b| a >> b),
        BinaryOp::UDiv | BinaryOp::SDiv => lhs.corners(divisor()?, |a, b| a / b),
        BinaryOp::URem => at_most_either(
            lhs,
            divisor().map_or(lhs, |it| Range { least: 0, greatest: it.greatest - 1, width }),
        ),
        BinaryOp::SRem => {
            let most = (rhs.least.abs().max(rhs.greatest.abs()) - 1).max(0);
            Range::new(width, lhs.least.clamp(-most, 0), lhs.greatest.clamp(0, most))
        }
        BinaryOp::And => at_most_either(lhs, rhs),
        BinaryOp::Or | BinaryOp::Xor => None,
    }
}

pub fn decide(predicate: IntPredicate, lhs: Range, rhs: Range) -> Option<bool> {
    use IntPredicate::*;
    let less =
        |a: Range, b: Range| (a.greatest < b.least || a.least >= b.greatest).then_some(a.greatest < b.least);
    match predicate {
        Eq | Ne => (lhs.greatest < rhs.least || rhs.greatest < lhs.least).then_some(predicate == Ne),
        _ if !predicate.is_signed() && lhs.least.min(rhs.least) < 0 => None,
        Slt | Ult => less(lhs, rhs),
        Sgt | Ugt => less(rhs, lhs),
        Sge | Uge => less(lhs, rhs).map(|truth| !truth),
        Sle | Ule => less(rhs, lhs).map(|truth| !truth),
    }
}
