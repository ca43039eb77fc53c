//! Pieces of routines on integers of 65 to 128 bits. They work on 64-bit halves, as PTX does, which keeps their proofs short.

use super::resize;

/// Defines `%{name}.low` and `%{name}.high` as the halves of the operand `%{x}`.
pub(super) fn split(x: char, name: &str, width: u32, is_signed: bool) -> String {
    format!(
        "{}
         %{x}.pair = bitcast i128 %{x}.whole to <2 x i64>
         %{name}.low = extractelement <2 x i64> %{x}.pair, i32 0
         %{name}.high = extractelement <2 x i64> %{x}.pair, i32 1",
        resize(&format!("{x}.whole"), if is_signed { "sext" } else { "zext" }, &format!("%{x}"), width, 128)
    )
}

/// Defines `%{name}` from the halves of `from`.
pub(super) fn join(name: &str, from: &str, width: u32) -> String {
    format!(
        "%{name}.half = insertelement <2 x i64> zeroinitializer, i64 %{from}.low, i32 0
         %{name}.pair = insertelement <2 x i64> %{name}.half, i64 %{from}.high, i32 1
         %{name}.whole = bitcast <2 x i64> %{name}.pair to i128
         {}",
        resize(name, "zext", &format!("%{name}.whole"), 128, width)
    )
}

/// Defines `%{x}.low` and `%{x}.high` as the magnitude of the operand `%{x}`, and `%{x}.is_negative`.
pub(super) fn magnitude(x: char, width: u32, is_signed: bool) -> String {
    let (name, given) = (x.to_string(), format!("{x}.given"));
    match is_signed {
        true => format!(
            "{}\n%{x}.is_negative = icmp slt i64 %{given}.high, 0\n{}",
            split(x, &given, width, true),
            negate_if(&name, &given, &format!("%{x}.is_negative"))
        ),
        false => format!("{}\n%{x}.is_negative = bitcast i1 false to i1", split(x, &name, width, false)),
    }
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
