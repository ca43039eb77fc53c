//! Division of integers of more than 64 bits.

use super::Site;
use crate::{BinaryOp, Op};

pub(super) fn routine(site: &Site) -> Option<String> {
    let Op::Binary { op, .. } = site.data.op else { return None };
    let int = site.data.ty.scalar();
    let width = int.int_width().filter(|width| (65..=128).contains(width))?;
    let signed = |unsigned, negates| {
        let magnitude = |x| {
            format!(
                "%{x}.is_negative = icmp slt {int} %{x}, 0
                 %{x}.negated = sub {int} 0, %{x}
                 %{x}.magnitude = select i1 %{x}.is_negative, {int} %{x}.negated, {int} %{x}\n"
            )
        };
        format!(
            "{}%magnitude = {unsigned} {int} %a.magnitude, %b.magnitude
             %is_negative = xor i1 %a.is_negative, {negates}
             %negated = sub {int} 0, %magnitude
             %r = select i1 %is_negative, {int} %negated, {int} %magnitude
             ret {int} %r",
            ['a', 'b'].map(magnitude).concat()
        )
    };
    // Each round moves a bit of the dividend out at the top of `%bits`, and a bit of the quotient in at the bottom. After
    // n rounds the remainder has at most n bits, so doubling it loses none.
    let long_division = |result| {
        format!(
            "%either = or {int} %a, %b
             %is_short = icmp ult {int} %either, {}
             br i1 %is_short, label %short, label %again
             short:
             %x = trunc {int} %a to i64
             %y = trunc {int} %b to i64
             %narrow = {op} i64 %x, %y
             %widened = zext i64 %narrow to {int}
             br label %done
             again:
             %bits = phi {int} [ %a, %entry ], [ %quotient, %again ]
             %rest = phi {int} [ 0, %entry ], [ %remainder, %again ]
             %round = phi i32 [ {width}, %entry ], [ %left, %again ]
             %top = lshr {int} %bits, {}
             %doubled = shl {int} %rest, 1
             %partial = or {int} %doubled, %top
             %fits = icmp uge {int} %partial, %b
             %reduced = sub {int} %partial, %b
             %remainder = select i1 %fits, {int} %reduced, {int} %partial
             %digit = zext i1 %fits to {int}
             %shifted = shl {int} %bits, 1
             %quotient = or {int} %shifted, %digit
             %left = sub i32 %round, 1
             %has_more = icmp ne i32 %left, 0
             br i1 %has_more, label %again, label %done
             done:
             %r = phi {int} [ %widened, %short ], [ {result}, %again ]
             ret {int} %r",
            1u128 << 64,
            width - 1
        )
    };
    Some(match op {
        BinaryOp::UDiv => long_division("%quotient"),
        BinaryOp::URem => long_division("%remainder"),
        BinaryOp::SDiv => signed("udiv", "%b.is_negative"),
        BinaryOp::SRem => signed("urem", "false"),
        _ => return None,
    })
}
