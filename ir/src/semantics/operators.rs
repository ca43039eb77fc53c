//! The meaning of LLVM's integer instructions, and of `getelementptr`.

use super::Sign::{Signed, Unsigned};
use super::{Domain, Scalar, Sign};
use crate::{AtomicOp, BinaryOp, Bits, CastOp, Flags, GepStep, IntPredicate};

/// The kinds of wrapping that `flags` turn into poison.
#[inline(always)]
fn forbidden_wraps(flags: Flags) -> impl Iterator<Item = Sign> + Clone {
    let signed = flags.intersects(Flags::NSW | Flags::NUSW | Flags::INBOUNDS);
    [Signed, Unsigned][usize::from(!signed)..1 + usize::from(flags.contains(Flags::NUW))].iter().copied()
}

fn truncation_loses<D: Domain>(d: &D, sign: Sign, word: D::Word, width: u32) -> D::Word {
    d.ne(word, d.resize(sign, d.resize(sign, word, width), d.width(word)))
}

/// A division's result counts only where [`division_is_undefined`] is false.
#[inline(always)]
pub fn binary<D: Domain>(
    d: &D,
    op: BinaryOp,
    flags: Flags,
    a: Scalar<D::Word>,
    b: Scalar<D::Word>,
) -> Scalar<D::Word> {
    use BinaryOp::*;
    let (x, y) = (a.bits, b.bits);
    let bits = d.binary(op, x, y);
    let mut poison = d.or(a.poison, b.poison);
    let mut poison_if = |condition| poison = d.or(poison, condition);
    let exact = flags.contains(Flags::EXACT);
    if matches!(op, Shl | LShr | AShr) {
        poison_if(d.less(Unsigned, d.like(y, (d.width(y) - 1).into()), y));
    }
    match op {
        Add | Sub | Mul => forbidden_wraps(flags).for_each(|sign| poison_if(d.overflows(op, sign, x, y))),
        Shl => forbidden_wraps(flags)
            .for_each(|sign| poison_if(d.ne(x, d.binary(if sign == Signed { AShr } else { LShr }, bits, y)))),
        LShr | AShr if exact => poison_if(d.ne(x, d.binary(Shl, bits, y))),
        UDiv if exact => poison_if(d.not(d.is_zero(d.binary(URem, x, y)))),
        SDiv if exact => poison_if(d.not(d.is_zero(d.binary(SRem, x, y)))),
        Or if flags.contains(Flags::DISJOINT) => poison_if(d.not(d.is_zero(d.and(x, y)))),
        _ => {}
    }
    Scalar { bits, poison }
}

/// Whether a division or remainder has immediate undefined behaviour. Poison may stand for any value here.
pub fn division_is_undefined<D: Domain>(
    d: &D,
    op: BinaryOp,
    a: Scalar<D::Word>,
    b: Scalar<D::Word>,
) -> D::Word {
    let by_zero = d.or(b.poison, d.is_zero(b.bits));
    if matches!(op, BinaryOp::UDiv | BinaryOp::URem) {
        return by_zero;
    }
    let is_least = d.or(a.poison, d.eq(a.bits, d.constant(Bits::sign_mask(d.width(a.bits)))));
    d.or(by_zero, d.and(is_least, d.is_zero(d.not(b.bits))))
}

#[inline(always)]
pub fn compare<D: Domain>(
    d: &D,
    predicate: IntPredicate,
    flags: Flags,
    a: Scalar<D::Word>,
    b: Scalar<D::Word>,
) -> Scalar<D::Word> {
    use IntPredicate::*;
    let (x, y, sign) = (a.bits, b.bits, if predicate.is_signed() { Signed } else { Unsigned });
    let bits = match predicate {
        Eq => d.eq(x, y),
        Ne => d.ne(x, y),
        Ult | Slt => d.less(sign, x, y),
        Ule | Sle => d.at_most(sign, x, y),
        Ugt | Sgt => d.less(sign, y, x),
        Uge | Sge => d.at_most(sign, y, x),
    };
    let mut poison = d.or(a.poison, b.poison);
    if flags.contains(Flags::SAMESIGN) {
        poison = d.or(poison, d.ne(d.is_negative(x), d.is_negative(y)));
    }
    Scalar { bits, poison }
}

/// `trunc`, `zext` or `sext`. Any other cast resizes as unsigned, as those between pointers and integers do.
#[inline(always)]
pub fn int_cast<D: Domain>(
    d: &D,
    op: CastOp,
    flags: Flags,
    a: Scalar<D::Word>,
    width: u32,
) -> Scalar<D::Word> {
    let bits = d.resize(if op == CastOp::SExt { Signed } else { Unsigned }, a.bits, width);
    let lost = forbidden_wraps(flags).map(|sign| truncation_loses(d, sign, a.bits, width));
    let negative = flags.contains(Flags::NNEG).then(|| d.is_negative(a.bits));
    Scalar { bits, poison: d.any([a.poison].into_iter().chain(lost).chain(negative)) }
}

/// The arm that is not chosen may be poison.
#[inline]
pub fn select<D: Domain>(
    d: &D,
    condition: Scalar<D::Word>,
    then: Scalar<D::Word>,
    otherwise: Scalar<D::Word>,
) -> Scalar<D::Word> {
    Scalar {
        bits: d.ite(condition.bits, then.bits, otherwise.bits),
        poison: d.or(condition.poison, d.ite(condition.bits, then.poison, otherwise.poison)),
    }
}

/// Whether `word` is outside the wrapping range from `low` up to `high`. Equal bounds make an empty range.
pub fn outside_range<D: Domain>(d: &D, word: D::Word, low: &Bits, high: &Bits) -> D::Word {
    d.at_most(Unsigned, d.constant(high.sub(low)), d.sub(word, d.constant(low.clone())))
}

/// The address that a `getelementptr` gives. `in_bounds` says whether an address is in the base pointer's
/// object, or just past it.
#[inline]
pub fn advance<D: Domain>(
    d: &D,
    flags: Flags,
    base: Scalar<D::Word>,
    indices: impl IntoIterator<Item = (GepStep, Scalar<D::Word>)>,
    in_bounds: impl Fn(D::Word) -> D::Word,
) -> Scalar<D::Word> {
    let (width, wraps) = (d.width(base.bits), forbidden_wraps(flags));
    let inbounds = flags.contains(Flags::INBOUNDS);
    // No object wraps, or fills half of all addresses. So a sum that stays in one can wrap only by going down.
    let is_confined = inbounds && width == 64;
    let Scalar { bits: mut address, mut poison } = base;
    let (mut total, mut moves) = (d.int(width, 0), d.truth(false));
    let mut strays = if inbounds { d.not(in_bounds(address)) } else { d.truth(false) };
    for (step, index) in indices {
        poison = d.or(poison, index.poison);
        let offset = match step {
            GepStep::Field(offset) => d.int(width, offset),
            GepStep::Scaled(size) => {
                let (count, size) = (d.resize(Signed, index.bits, width), d.int(width, size));
                for sign in wraps.clone() {
                    if d.width(index.bits) > width {
                        poison = d.or(poison, truncation_loses(d, sign, index.bits, width));
                    }
                    poison = d.or(
                        poison,
                        match sign {
                            Unsigned if is_confined => d.and(d.is_negative(count), d.not(d.is_zero(size))),
                            _ => d.overflows(BinaryOp::Mul, sign, count, size),
                        },
                    );
                }
                d.binary(BinaryOp::Mul, count, size)
            }
        };
        let next = d.add(address, offset);
        for sign in wraps.clone().filter(|_| !is_confined) {
            // The address is unsigned either way: adding a negative offset must carry, and any other must not.
            let carries = d.overflows(BinaryOp::Add, Unsigned, address, offset);
            let wrapped = if sign == Signed { d.ne(carries, d.is_negative(offset)) } else { carries };
            poison = d.any([poison, wrapped, d.overflows(BinaryOp::Add, sign, total, offset)]);
        }
        if inbounds {
            moves = d.or(moves, d.not(d.is_zero(index.bits)));
            strays = d.or(strays, d.not(in_bounds(next)));
        }
        (address, total) = (next, d.add(total, offset));
    }
    Scalar { bits: address, poison: d.or(poison, d.and(moves, strays)) }
}

/// What an `atomicrmw` on integers leaves in memory. `None` for an operation on floats.
pub fn atomic_update<D: Domain>(d: &D, op: AtomicOp, old: D::Word, operand: D::Word) -> Option<D::Word> {
    let below = |sign| d.less(sign, old, operand);
    Some(match op {
        AtomicOp::Xchg => operand,
        AtomicOp::Add => d.add(old, operand),
        AtomicOp::Sub => d.sub(old, operand),
        AtomicOp::And => d.and(old, operand),
        AtomicOp::Nand => d.not(d.and(old, operand)),
        AtomicOp::Or => d.or(old, operand),
        AtomicOp::Xor => d.binary(BinaryOp::Xor, old, operand),
        AtomicOp::Max => d.ite(below(Signed), operand, old),
        AtomicOp::Min => d.ite(below(Signed), old, operand),
        AtomicOp::UMax => d.ite(below(Unsigned), operand, old),
        AtomicOp::UMin => d.ite(below(Unsigned), old, operand),
        AtomicOp::UIncWrap => d.ite(below(Unsigned), d.add(old, d.like(old, 1)), d.like(old, 0)),
        AtomicOp::UDecWrap => {
            d.ite(d.or(d.is_zero(old), d.less(Unsigned, operand, old)), operand, d.sub(old, d.like(old, 1)))
        }
        AtomicOp::USubCond => d.ite(below(Unsigned), old, d.sub(old, operand)),
        AtomicOp::USubSat => d.ite(below(Unsigned), d.like(old, 0), d.sub(old, operand)),
        AtomicOp::FAdd
        | AtomicOp::FSub
        | AtomicOp::FMax
        | AtomicOp::FMin
        | AtomicOp::FMaximum
        | AtomicOp::FMinimum => return None,
    })
}
