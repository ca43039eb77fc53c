; run: against-ptx
; `cvta` of a number that is no shared address is undefined, and need not add anything.
; check: the same value is returned
define i64 @f(i64 %x) {
  ret i64 %x
}
