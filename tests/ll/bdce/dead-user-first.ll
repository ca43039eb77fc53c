; run: opt --passes=bdce
; The unused division demands nothing, but the `or` keeps its divisor from zero. So the `or` goes only after
; it.
; rewrites: unused needless-operation
; check-not: udiv
; check: trunc i32 %x to i8

define i8 @f(i32 %x) {
  %divisor = or i32 %x, 256
  %quotient = udiv i32 1000, %divisor
  %low = trunc i32 %divisor to i8
  ret i8 %low
}
