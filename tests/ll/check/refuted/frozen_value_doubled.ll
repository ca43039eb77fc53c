; run: check
; verdict: refuted
; No value is odd once it is added to itself.
define i32 @src() {
  %v = freeze i32 poison
  %r = add i32 %v, %v
  ret i32 %r
}
define i32 @tgt() {
  ret i32 5
}
