; run: check
; verdict: proved
; A remainder is what its quotient leaves.

define i64 @src(i64 %x, i64 %y) {
  %rest = srem i64 %x, %y
  ret i64 %rest
}

define i64 @tgt(i64 %x, i64 %y) {
  %a = freeze i64 %x
  %b = freeze i64 %y
  %quotient = sdiv i64 %a, %b
  %multiple = mul i64 %quotient, %b
  %rest = sub i64 %a, %multiple
  ret i64 %rest
}
