; run: check
; verdict: unknown | bounded | proved
; One choice divides by zero, so the source allows anything.
define i32 @src() {
  %v = freeze i32 poison
  %d = xor i32 %v, 77777
  %q = udiv i32 0, %d
  %r = and i32 %q, 0
  ret i32 %r
}
define i32 @tgt() {
  ret i32 9
}
