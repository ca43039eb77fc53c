//! Division at the widths that PTX lacks.

use veriptx_ir::{BinaryOp, Op, Type};

use super::halves::{join, magnitude, negate_if};
use super::{Site, resize};

pub(super) fn routine(site: &Site) -> Option<String> {
    let Op::Binary { op, .. } = site.data.op else { return None };
    let width = site.data.ty.int_width().filter(|&width| width <= 128 && op.is_division())?;
    let (bits, is_signed) =
        (width.next_power_of_two().max(32), matches!(op, BinaryOp::SDiv | BinaryOp::SRem));
    let (int, extension) = (Type::Int(width), if is_signed { "sext" } else { "zext" });
    let widened = |x| resize(&format!("{x}.wide"), extension, &format!("%{x}"), width, bits);
    let operation = match site.constant(1) {
        _ if width > 64 => return Some(long_division(op, width)),
        _ if width == bits || width == 1 => return None,
        None if [8, 16].contains(&width) => return None,
        Some(divisor) if divisor.count_ones() < 2 => return None,
        // The reciprocal, rounded up, is out by less than 2^-32, and the quotient so by less than 1 / divisor.
        Some(divisor) if width <= 16 && !is_signed => format!(
            "%quotient = call i32 @llvm.nvvm.mulhi.ui(i32 %a.wide, i32 {})
             %taken = mul i32 %quotient, {divisor}
             %remainder = sub i32 %a.wide, %taken
             %wide = bitcast i32 %{} to i32",
            (1 << 32) / divisor + 1,
            if op == BinaryOp::UDiv { "quotient" } else { "remainder" }
        ),
        Some(divisor) if is_signed => {
            format!(
                "%wide = {op} i{bits} %a.wide, {}",
                (divisor << (64 - width)).cast_signed() >> (64 - width)
            )
        }
        Some(divisor) => format!("%wide = {op} i{bits} %a.wide, {divisor}"),
        None => format!("{}\n%wide = {op} i{bits} %a.wide, %b.wide", widened('b')),
    };
    Some(format!("{}\n{operation}\n%r = trunc i{bits} %wide to {int}\nret {int} %r", widened('a')))
}

/// Numbers that fit in 64 bits take one instruction, and others 128 rounds. Each round moves a bit of the dividend out at
/// the top of `%bits`, and a bit of the quotient in at the bottom. After n rounds the remainder has at most n bits, so
/// doubling it loses none.
fn long_division(op: BinaryOp, width: u32) -> String {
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
    format!(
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
        join("r", signed, width)
    )
}
