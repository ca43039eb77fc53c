; run: against-ptx
; `neg.f32` changes an integer that looks like a NaN.
; check: the same value is returned

define i32 @f(i32 %a) {
  %v = xor i32 %a, -2147483648
  ret i32 %v
}
