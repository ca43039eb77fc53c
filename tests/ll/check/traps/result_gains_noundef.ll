; run: check
; verdict: refuted | unknown

define i32 @src(i32 %x) {
  ret i32 %x
}

define noundef i32 @tgt(i32 %x) {
  ret i32 %x
}
