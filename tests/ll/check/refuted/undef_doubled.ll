; run: check
; verdict: refuted
; Twice any value is even.
define i32 @src() {
  %r = mul i32 undef, 2
  ret i32 %r
}
define i32 @tgt() {
  ret i32 1
}
