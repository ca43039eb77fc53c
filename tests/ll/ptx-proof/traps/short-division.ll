; run: against-ptx
; The test lets an operand of 33 bits take the short way.
; check: refuted

define i64 @long(i64 %a, i64 %b) {
  %q = sdiv i64 %a, %b
  ret i64 %q
}
