; run: miscompile
; A long division has a short way, and a remainder comes from its quotient.
; miscompile: not proved: sub.s32 %r5, %r1, %r4 => sub.s32 %r5, %r4, %r1

define i64 @long(i64 %a, i64 %b) {
  %q = sdiv i64 %a, %b
  ret i64 %q
}

define i32 @pair(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  %r = srem i32 %a, %b
  %both = xor i32 %q, %r
  ret i32 %both
}
