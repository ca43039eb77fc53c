//! The meaning of the integer intrinsics.

use super::Sign::{Signed, Unsigned};
use super::{Domain, Scalar, Sign};
use crate::BinaryOp::{self, Add, LShr, Mul, Shl, Sub, URem};
use crate::Bits;
use crate::intrinsics::IntegerOp;

/// One lane of the result, and its overflow bit if the intrinsic returns one.
/// `args` are as many as the intrinsic's signature says.
pub fn integer_intrinsic<D: Domain>(
    d: &D,
    op: IntegerOp,
    args: &[Scalar<D::Word>],
) -> (Scalar<D::Word>, Option<D::Word>) {
    use IntegerOp::*;
    let arg = |index: usize| args[index].bits;
    let (x, width) = (arg(0), d.width(arg(0)));
    let mut poison = d.any(args.iter().map(|arg| arg.poison));
    let mut poison_if_flagged = |condition| poison = d.or(poison, d.and(arg(1), condition));
    let mut overflow = None;
    let mut checked = |op: BinaryOp, sign: Sign| {
        overflow = Some(d.overflows(op, sign, x, arg(1)));
        d.binary(op, x, arg(1))
    };
    let bit = |index: u32| d.extract(x, index, 1);
    let reversed = |piece: u32| {
        (1..width / piece)
            .fold(d.extract(x, 0, piece), |high, i| d.concat(high, d.extract(x, i * piece, piece)))
    };
    let bits = match op {
        Abs => {
            poison_if_flagged(d.eq(x, d.constant(Bits::sign_mask(width))));
            d.ite(d.is_negative(x), d.sub(d.like(x, 0), x), x)
        }
        SMin => d.ite(d.less(Signed, x, arg(1)), x, arg(1)),
        SMax => d.ite(d.less(Signed, x, arg(1)), arg(1), x),
        UMin => d.ite(d.less(Unsigned, x, arg(1)), x, arg(1)),
        UMax => d.ite(d.less(Unsigned, x, arg(1)), arg(1), x),
        Ctlz | Cttz => {
            poison_if_flagged(d.is_zero(x));
            let position = |count: u32| if op == Cttz { count } else { width - 1 - count };
            let count_or = |rest, count: u32| d.ite(bit(position(count)), d.like(x, count.into()), rest);
            (0..width).rev().fold(d.like(x, width.into()), count_or)
        }
        Ctpop => (0..width).fold(d.like(x, 0), |sum, i| d.add(sum, d.resize(Unsigned, bit(i), width))),
        Bswap => reversed(8),
        BitReverse => reversed(1),
        Fshl | Fshr => {
            let amount = d.resize(Unsigned, d.binary(URem, arg(2), d.like(x, width.into())), 2 * width);
            let (shift, low) = if op == Fshl { (Shl, width) } else { (LShr, 0) };
            d.extract(d.binary(shift, d.concat(x, arg(1)), amount), low, width)
        }
        UAddSat => saturating(d, Add, Unsigned, x, arg(1)),
        SAddSat => saturating(d, Add, Signed, x, arg(1)),
        USubSat => saturating(d, Sub, Unsigned, x, arg(1)),
        SSubSat => saturating(d, Sub, Signed, x, arg(1)),
        UAddOverflow => checked(Add, Unsigned),
        SAddOverflow => checked(Add, Signed),
        USubOverflow => checked(Sub, Unsigned),
        SSubOverflow => checked(Sub, Signed),
        UMulOverflow => checked(Mul, Unsigned),
        SMulOverflow => checked(Mul, Signed),
        Prmt => permute_bytes(d, d.concat(arg(1), x), arg(2)),
        SMul24 | UMul24 => {
            let low_24 =
                |word| d.resize(if op == SMul24 { Signed } else { Unsigned }, d.extract(word, 0, 24), width);
            d.binary(Mul, low_24(x), low_24(arg(1)))
        }
        SMulHi | UMulHi => {
            let wide = |word| d.resize(if op == SMulHi { Signed } else { Unsigned }, word, 2 * width);
            d.extract(d.binary(Mul, wide(x), wide(arg(1))), width, width)
        }
    };
    (Scalar { bits, poison }, overflow)
}

fn saturating<D: Domain>(d: &D, op: BinaryOp, sign: Sign, x: D::Word, y: D::Word) -> D::Word {
    let least = d.constant(Bits::sign_mask(d.width(x)));
    let limit = match (sign, op) {
        (Signed, _) => d.ite(d.is_negative(x), least, d.not(least)),
        (Unsigned, Sub) => d.like(x, 0),
        (Unsigned, _) => d.not(d.like(x, 0)),
    };
    d.ite(d.overflows(op, sign, x, y), limit, d.binary(op, x, y))
}

/// Each of the selector's four low nibbles picks one of eight bytes, and its top bit spreads that byte's sign.
fn permute_bytes<D: Domain>(d: &D, bytes: D::Word, selector: D::Word) -> D::Word {
    let pick = |nibble: u32| {
        let offset = d.concat(d.extract(selector, 4 * nibble, 3), d.int(3, 0));
        let byte = d.extract(d.binary(LShr, bytes, d.resize(Unsigned, offset, 64)), 0, 8);
        d.ite(d.extract(selector, 4 * nibble + 3, 1), d.sign_extend(d.is_negative(byte), 8), byte)
    };
    (1..4).fold(pick(0), |low, nibble| d.concat(pick(nibble), low))
}
