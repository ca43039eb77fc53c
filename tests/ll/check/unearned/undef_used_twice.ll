; run: check
; verdict: unknown | bounded | proved
; Each use of what comes from undef chooses anew.
define i32 @src() {
  %v = add i32 undef, 1
  %r = add i32 %v, %v
  ret i32 %r
}
define i32 @tgt() {
  ret i32 5
}
