; run: miscompile
; A multiplier that is one too small is wrong for few dividends.
; miscompile: refuted: -858993459 => -858993460

define i32 @tenth(i32 %a) {
  %q = udiv i32 %a, 10
  ret i32 %q
}

define i64 @seventh(i64 %a) {
  %q = sdiv i64 %a, -7
  %r = urem i64 %a, 7
  %s = xor i64 %q, %r
  ret i64 %s
}
