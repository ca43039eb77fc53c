; run: check
; verdict: refuted
; The source gives 1 or 2.
define i32 @src() {
  %r = select i1 undef, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt() {
  ret i32 3
}
