; run: check
; verdict: refuted
; The quotient is unsigned.

define i64 @src(i64 %x, i64 %y) {
  %rest = srem i64 %x, %y
  ret i64 %rest
}

define i64 @tgt(i64 %x, i64 %y) {
  %a = freeze i64 %x
  %b = freeze i64 %y
  %quotient = udiv i64 %a, %b
  %multiple = mul i64 %quotient, %b
  %rest = sub i64 %a, %multiple
  ret i64 %rest
}
