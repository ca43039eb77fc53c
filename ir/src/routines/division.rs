//! Division of integers of more than 64 bits.

use super::halves::{magnitude, negate_if};
use super::{Site, resize};
use crate::{BinaryOp, Op};

/// Numbers that fit in 64 bits take one instruction, and others 128 rounds. Each round moves a bit of the dividend out at
/// the top of `%bits`, and a bit of the quotient in at the bottom. After n rounds the remainder has at most n bits, so
/// doubling it loses none.
pub(super) fn routine(site: &Site) -> Option<String> {
    let Op::Binary { op, .. } = site.data.op else { return None };
    let width = site.data.ty.int_width().filter(|width| (65..=128).contains(width) && op.is_division())?;
    let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    let (short, result, other_sign) = match op {
        BinaryOp::UDiv | BinaryOp::SDiv => ("udiv", "quotient", "%b.is_negative"),
        _ => ("urem", "remainder", "false"),
    };
    let (sign, signed) = match is_signed {
        true => (negate_if("signed", "unsigned", "%is_negative"), "signed"),
        false => (String::new(), "unsigned"),
    };
    let double = |to, from, carry| {
        format!(
            "%{to}.carry = lshr i64 {carry}, 63
             %{to}.doubled = shl i64 {from}, 1
             %{to} = or i64 %{to}.doubled, %{to}.carry\n"
        )
    };
    Some(format!(
        "{}
         {}
         %either = or i64 %a.high, %b.high
         %is_short = icmp eq i64 %either, 0
         br i1 %is_short, label %short, label %again
         short:
         %narrow = {short} i64 %a.low, %b.low
         br label %done
         again:
         %bits.low = phi i64 [ %a.low, %entry ], [ %quotient.low, %again ]
         %bits.high = phi i64 [ %a.high, %entry ], [ %quotient.high, %again ]
         %rest.low = phi i64 [ 0, %entry ], [ %remainder.low, %again ]
         %rest.high = phi i64 [ 0, %entry ], [ %remainder.high, %again ]
         %round = phi i32 [ 128, %entry ], [ %left, %again ]
         {}%borrows = icmp ult i64 %partial.low, %b.low
         %is_tie = icmp eq i64 %partial.high, %b.high
         %is_below = icmp ult i64 %partial.high, %b.high
         %is_less = select i1 %is_tie, i1 %borrows, i1 %is_below
         %borrow = zext i1 %borrows to i64
         %reduced.low = sub i64 %partial.low, %b.low
         %difference = sub i64 %partial.high, %b.high
         %reduced.high = sub i64 %difference, %borrow
         %remainder.low = select i1 %is_less, i64 %partial.low, i64 %reduced.low
         %remainder.high = select i1 %is_less, i64 %partial.high, i64 %reduced.high
         %digit = select i1 %is_less, i64 0, i64 1
         %shifted = shl i64 %bits.low, 1
         %quotient.low = or i64 %shifted, %digit
         %left = sub i32 %round, 1
         %has_more = icmp ne i32 %left, 0
         br i1 %has_more, label %again, label %done
         done:
         %unsigned.low = phi i64 [ %narrow, %short ], [ %{result}.low, %again ]
         %unsigned.high = phi i64 [ 0, %short ], [ %{result}.high, %again ]
         %is_negative = xor i1 %a.is_negative, {other_sign}
         {sign}
         %half = insertelement <2 x i64> zeroinitializer, i64 %{signed}.low, i32 0
         %pair = insertelement <2 x i64> %half, i64 %{signed}.high, i32 1
         %whole = bitcast <2 x i64> %pair to i128
         {}
         ret i{width} %r",
        magnitude('a', width, is_signed),
        magnitude('b', width, is_signed),
        [
            double("partial.high", "%rest.high", "%rest.low"),
            double("partial.low", "%rest.low", "%bits.high"),
            double("quotient.high", "%bits.high", "%bits.low"),
        ]
        .concat(),
        resize("r", "zext", "%whole", 128, width)
    ))
}
