//! Pieces of routines on integers of 65 to 128 bits. They work on 64-bit halves, as PTX does, which keeps their proofs short.

use super::resize;

/// Defines `%{x}.low` and `%{x}.high` as the magnitude of the operand `%{x}`, and `%{x}.is_negative`.
pub(super) fn magnitude(x: char, width: u32, is_signed: bool) -> String {
    let whole =
        resize(&format!("{x}.whole"), if is_signed { "sext" } else { "zext" }, &format!("%{x}"), width, 128);
    let given = if is_signed { format!("{x}.given") } else { x.into() };
    let sign = match is_signed {
        true => format!(
            "icmp slt i64 %{given}.high, 0\n{}",
            negate_if(&x.to_string(), &given, &format!("%{x}.is_negative"))
        ),
        false => "bitcast i1 false to i1".into(),
    };
    format!(
        "{whole}
         %{x}.pair = bitcast i128 %{x}.whole to <2 x i64>
         %{given}.low = extractelement <2 x i64> %{x}.pair, i32 0
         %{given}.high = extractelement <2 x i64> %{x}.pair, i32 1
         %{x}.is_negative = {sign}"
    )
}

/// Defines the halves of `to` as those of `from`, negated if `condition` holds.
pub(super) fn negate_if(to: &str, from: &str, condition: &str) -> String {
    format!(
        "%{to}.minus.low = sub i64 0, %{from}.low
         %{to}.borrows = icmp ne i64 %{from}.low, 0
         %{to}.borrow = sext i1 %{to}.borrows to i64
         %{to}.minus.high = sub i64 %{to}.borrow, %{from}.high
         %{to}.low = select i1 {condition}, i64 %{to}.minus.low, i64 %{from}.low
         %{to}.high = select i1 {condition}, i64 %{to}.minus.high, i64 %{from}.high"
    )
}
