; run: check
; verdict: unknown
; check: different signatures

define i32 @src(i32 %x) {
  ret i32 %x
}

define i32 @tgt(i32 %x, i32 %y) {
  ret i32 %x
}
